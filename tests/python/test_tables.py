"""Tables as frames."""

import io
from math import comb

import pandas as pd
import pytest
import rookswap
from conftest import ROOT
from rookswap import Puzzle

STORED = ROOT / "tests/stored"


def test_the_published_table_is_regenerated():
    table, published = rookswap.sweep(Puzzle.published()), pd.read_csv(ROOT / "data/published.csv", comment="#")
    both = table.merge(published, on=["rows", "cols"])
    assert len(both) == 24
    assert (list(both["w_x"]), list(both["b_x"])) == (list(both["w_y"]), list(both["b_y"]))


def test_the_command_and_python_grow_one_table_in_turn(command, tmp_path, caplog):
    path, guarini = tmp_path / "t.csv", Puzzle.load(ROOT / "puzzles/guarini.toml")
    command("sweep 3x2 --out t.csv")
    caplog.set_level("INFO", "rookswap")
    assert list(rookswap.sweep([Puzzle.swap(3, 2), guarini], out=path)["plies"]) == [12, 16]
    assert "1 of 2 boards are already" in caplog.text
    command("sweep 3x3 --piece king --with solutions --out t.csv")
    rookswap.sweep(Puzzle.swap(3, 3, "king"), facts=["census"], out=path)
    assert "1 of 1 boards are already" in command("sweep 3x3 --piece king --with census,solutions --out t.csv").stderr

    table = rookswap.read_table(path)
    assert list(table.columns) == path.read_text().splitlines()[0].split(",")
    assert (list(table["plies"]), table["puzzle"][2]) == ([12, 12, 16], "guarini")
    assert table["solutions"][1] == rookswap.solve(Puzzle.swap(3, 3, "king"), count=True).solutions
    command(f"check t.csv --puzzle {ROOT}/puzzles/guarini.toml")


def test_counts_are_exact_and_cells_have_their_types():
    table = rookswap.sweep([Puzzle.swap(20, 20, rule="free"), Puzzle.swap(2, 2)])
    assert list(table["configs"]) == [12, comb(400, 20) * comb(380, 20)]
    assert (list(table["status"]), list(table["plies"].isna())) == (["unreachable", "exact"], [True, False])
    kinds = [str(table[name].dtype) for name in ["rows", "plies", "safe", "seconds"]]
    assert kinds == ["int64", "Int64", "boolean", "float64"]


def test_a_census_is_the_commands(command):
    theirs = pd.read_csv(io.StringIO(command("census 3x3 --piece knight").stdout))
    ours = rookswap.census(Puzzle.swap(3, 3, "knight"))
    assert (list(ours.columns), list(ours["count"])) == (list(theirs.columns), list(theirs["count"]))
    assert rookswap.census(Puzzle.swap(3, 3, "knight"), summary=True)["reachable"][0] == ours["count"].sum()
    assert list(rookswap.census(Puzzle.swap(8, 8), max_ply=1)["count"]) == [1, 48]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", sorted(STORED.glob("*.csv")), ids=lambda path: path.name)
def test_every_stored_file_opens(path):
    assert len(rookswap.read_table(path)) == len(path.read_text().splitlines()) - 1
    assert rookswap.table_kind(path) == path.name.split("-")[0]


def test_a_file_reads_as_show_reads_it(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("Table 1\nsize;w;b;who;hours;solutions\n3x2;12;13;Zoë;1,5;\n9x9;38;37;;2;1,23457E+30\n", "utf-16")
    with pytest.warns(UserWarning, match="solutions"):
        table = rookswap.read_table(path)
    assert (table["who"][0], list(table["hours"]), list(table["plies"])) == ("Zoë", [1.5, 2.0], [12, 37])
    assert list(table["solutions"]) == [None, None]


def test_an_error_has_the_commands_message(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("rows,cols,piece,plies\n3,3,king,12\n4,3,knigth,16\n")
    with pytest.raises(ValueError, match="line 3") as raised:
        rookswap.read_table("t.csv")
    assert str(raised.value) in command("show t.csv", 2).stderr


def test_rows_that_a_file_contradicts_are_not_lost(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("rows,cols,piece,plies_min,plies,status\n3,3,king,40,,bounded\n")
    with pytest.raises(rookswap.ContradictionError) as raised:
        rookswap.sweep([Puzzle.swap(3, 3, "king"), Puzzle.swap(3, 2)], out=path)
    assert raised.value.results["plies"][0] == 12
