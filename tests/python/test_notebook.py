"""The notebook runs on whatever it is pointed at. Its cells run here in one process, which is quicker than a kernel."""

import contextlib
import io
import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
from rookswap_results import load

ROOT = Path(__file__).parent.parent.parent
STORED = ROOT / "tests/stored"
CELLS = json.loads((ROOT / "scripts/results.ipynb").read_text(encoding="utf-8"))["cells"]
# The notebook's own question reads no files, and runs with the whole notebook.
CODE = "\n".join("".join(it["source"]) for it in CELLS if it["cell_type"] == "code" and not it["metadata"].get("tags"))
plt.switch_backend("agg")


def figures(*places: Path) -> dict[str, list[str]]:
    """The labels of the curves under each figure's title."""
    found = {}

    def show() -> None:
        figure = plt.gcf()
        found[figure.get_suptitle()] = [line.get_label() for axes in figure.axes for line in axes.lines]
        plt.close(figure)

    names = {"ROOKSWAP_RESULTS": os.pathsep.join(map(str, places))}
    quiet = contextlib.redirect_stdout(io.StringIO())
    with mock.patch.dict(os.environ, names), mock.patch.object(plt, "show", show), quiet:
        exec(CODE, {})  # noqa: S102
    return found


class Notebook(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def test_a_table_alone_of_any_piece_or_with_nothing_settled(self) -> None:
        kings = self.write("kings", "rows,cols,piece,w,b\n3,2,king,8,9\n3,3,king,12,13\n")
        self.assertEqual(figures(kings), {"Fewest plies, alternating rule": ["3 rows"]})
        self.assertEqual(figures(self.write("open.csv", "rows,cols,plies,status\n9,9,,skipped\n")), {})

    def test_a_puzzles_census_is_not_the_rooks(self) -> None:
        found = figures(STORED / "census-v2.csv", STORED / "census-v1.csv", STORED / "summary-v2.csv")
        self.assertEqual(found["rook, alternating rule"], ["2 columns"])
        self.assertEqual(found["king, alternating rule"], ["3 columns (partial)"])
        self.assertIn("unknown origin (census-v1.csv), alternating rule", found)
        self.assertTrue(any(title.startswith("puzzle guarini") for title in found), found)

    def test_puzzles_and_wrapped_boards_have_their_own_names(self) -> None:
        places = [STORED / "table-v4.csv", STORED / "census-v6.csv"]
        self.assertIn("rook on a cylinder, alternating rule", figures(*places))
        self.assertEqual(load(places).swaps["subject"].nunique(), 4)

    def test_a_folders_files_are_known_by_their_content(self) -> None:
        (self.folder / "below").mkdir()
        shutil.copy(STORED / "census-v3.csv", self.folder / "below/table.csv")
        shutil.copy(STORED / "table-v2.csv", self.folder / "census.txt")
        self.write("notes.csv", "name,value\nrows,3\n")
        found = figures(self.folder)
        self.assertLessEqual({"Shortest lines, alternating rule", "rook, alternating rule"}, found.keys())

    def test_files_fill_each_other_or_their_clash_is_named(self) -> None:
        header, count = "rows,cols,piece,rule,plies,status,solutions\n", 10**30 + 1
        self.write("a.csv", "rows,cols,piece,rule,plies,status\n3,3,king,free,,bounded\n4,3,king,free,18,exact\n")
        self.write("b.csv", f"{header}3,3,king,free,12,exact,{count}\n")
        swaps = load([self.folder]).swaps
        self.assertEqual((list(swaps["status"]), swaps["solutions"][0]), (["exact", "exact"], count))
        self.write("c.csv", f"{header}3,3,king,free,12,exact,{count + 1}\n")
        with self.assertRaisesRegex(ValueError, "c.csv: .*solutions.* in .*b.csv"):
            load([self.folder])

    def test_a_place_without_results_is_named(self) -> None:
        with self.assertRaisesRegex(ValueError, "notes.txt is no"):
            load([self.write("notes.txt", "nothing\n")])
        with self.assertRaisesRegex(FileNotFoundError, "there is no"):
            load([self.folder])
