"""The notebook's loaders read a row as the swap that it is, or raise."""

import tempfile
import unittest
from pathlib import Path

import pandas as pd
from rookswap_csv import plain_rooks, read_censuses, read_table

TESTS = Path(__file__).parent.parent
STORED = (TESTS / "stored/table-v2.csv").read_text()


def table(text, read=read_table):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "t.csv"
        path.write_text(text)
        return read(path)


def census(text):
    return table(text, lambda path: read_censuses([path]))


def without(*columns, name="table-v2.csv"):
    return pd.read_csv(TESTS / "stored" / name, dtype=str).drop(columns=list(columns)).to_csv(index=False)


class Loaders(unittest.TestCase):
    def test_puzzles_and_wrapped_boards_are_no_plain_rooks(self):
        rows = read_table(TESTS / "stored/table-v4.csv")
        self.assertEqual(list(rows["piece"].fillna("")), ["rook", "fWfjD", "", ""])
        self.assertEqual(list(rows["puzzle"].dropna()), ["black-first", "wheel"])
        self.assertTrue(plain_rooks(rows).empty)
        self.assertTrue(plain_rooks(read_censuses([TESTS / "stored/census-v6.csv"])).empty)

    def test_a_released_tables_own_wrap_is_no_result(self):
        header, *lines = STORED.splitlines()
        rows = table(f"{header},wrap,puzzle\n" + "".join(f"{line},torus,mine\n" for line in lines))
        self.assertEqual((set(rows["wrap_note"]), set(rows["puzzle_note"])), ({"torus"}, {"mine"}))
        self.assertEqual(len(plain_rooks(rows)), len(plain_rooks(table(STORED))))

    def test_a_deleted_column_turns_no_piece_into_a_rook(self):
        for columns in [["safe"], ["home_rows"], ["home_rows", "safe"], ["home_rows", "safe", "solutions_check"]]:
            self.assertEqual(list(table(without(*columns))["piece"]), list(table(STORED)["piece"]))
        with self.assertRaisesRegex(ValueError, "line 4: .* names no piece"):
            table(without("piece"))

    def test_a_cell_in_doubt_is_named(self):
        for text, cause in [
            ("rows,cols,piece,plies\n3,3,king,12\n4,3,knigth,16\n", "line 3: piece is 'knigth'"),
            ("rows,cols,pieces,w_min\n3,3,king,12\n", "line 2: pieces is 'king'"),
            ("rows,cols,piece,safe,plies\n5,4,bishop,PRAWDA,36\n", "line 2: safe is 'PRAWDA'"),
            ("rows,cols,piece,free,plies\n5,3,bishop,true,16\n", "line 2: free is 'true'"),
            ("rows,cols,piece,variant,w,b\n5,4,bishop,safe,36,37\n", "line 2: variant is 'safe'"),
            ("rows,cols,piece,home,plies\n5,3,king,2,40\n", "line 2: home is '2'"),
            ("rows,cols,piece,rules,plies\n5,3,bishop,free moves,16\n", "line 2: rules is 'free moves'"),
            ("puzzle,rows,cols,plies\nguarini,3,3,16\n", "line 2: puzzle is 'guarini'"),
            ("rows,cols,plies,solutions\n3,3,16,48.000\n", "line 2: solutions is '48.000'"),
            (STORED.replace(",48,48", ",49,48"), "line 3: solutions 49"),
        ]:
            with self.assertRaisesRegex(ValueError, cause):
                table(text)

    def test_the_first_releases_table_keeps_the_users_columns_apart(self):
        rooks = plain_rooks(read_table(TESTS / "data/tables/awkward/released-with-own-columns.csv"))
        self.assertEqual((list(rooks["piece_note"]), "solutions" in rooks), (["king"], False))

    def test_a_deleted_column_mislabels_no_census(self):
        for column in ["piece", "safe", "home_rows", "rule", "puzzle"]:
            with self.assertRaisesRegex(ValueError, f"its {column} is gone"):
                census(without(column, name="census-v5.csv"))

    def test_credit_is_read_and_a_users_column_is_none(self):
        credited = table(without(name="table-v3.csv"))
        self.assertEqual((credited["solutions_method"][0], credited["census_seconds"].dtype), ("both", float))
        self.assertEqual(census(without(name="census-v5.csv"))["method"][0], "bfs")
        for frame, name in [
            (table(without("census_seconds", name="table-v3.csv")), "census_method"),
            (census(without("version", name="census-v5.csv")), "seconds"),
            (census(without(name="census-v5.csv").replace("bfs", "by hand")), "method"),
        ]:
            self.assertEqual((name in frame, f"{name}_note" in frame), (False, True))

    def test_titles_and_comments_are_no_rows(self):
        self.assertTrue(table(f"Table 2, rows and more\n{STORED}# 3x3 disputed, by A\n").equals(table(STORED)))

    def test_every_stored_file_opens(self):
        self.assertEqual(len(plain_rooks(read_table(TESTS / "stored/table-v1.csv"))), 7)
        for path in [*TESTS.glob("stored/census-v*.csv"), *TESTS.glob("stored/summary-v*.csv")]:
            self.assertEqual(len(read_censuses([path])), len(path.read_text().splitlines()) - 1)
