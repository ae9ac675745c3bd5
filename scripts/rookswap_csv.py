"""Loads rookswap's CSV files into pandas with every count intact."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

LENGTHS = [f"{length}{bound}" for length in ("w", "b", "plies") for bound in ("", "_min", "_max")]
SMALL_NUMBERS = [*LENGTHS, "max_ply", "goal_ply", "home_rows", "solutions_check"]
COUNTS = ["configs", "reachable", "antipodes", "solutions"]
ARMY = ["piece", "home_rows", "safe"]
NEWER_COLUMNS = [*ARMY, "reachable", "max_ply", "antipodes", "solutions", "solutions_check"]
CHECK_PRIME = 999_983


def _header(path: Path) -> list[str]:
    return list(pd.read_csv(path, nrows=0, encoding_errors="replace").columns)


def _read(path: Path, own_columns: Iterable[str] = ()) -> pd.DataFrame:
    """`own_columns` are a user's own that bear a name of ours. Each is read as NAME_note."""
    names = [f"{name}_note" if name in own_columns else name for name in _header(path)]
    types = dict.fromkeys([*COUNTS, "version", "piece", "puzzle", "fingerprint"], "str")
    types |= dict.fromkeys(SMALL_NUMBERS, "Int64") | dict.fromkeys(["safe", "complete"], "boolean")
    # Only an empty cell is missing: a puzzle may be called NA.
    frame = pd.read_csv(
        path,
        header=0,
        names=names,
        dtype=types | {"count": "int64"},
        keep_default_na=False,
        na_values=[""],
        encoding_errors="replace",
    )
    # Counts outgrow 64 bits, and `int` refuses one that a spreadsheet has rounded to 4.99728E+09.
    for name in frame.columns.intersection(COUNTS):
        frame[name] = pd.Series([None if pd.isna(text) else int(text) for text in frame[name]], dtype=object)
    return frame


def read_table(path: Path) -> pd.DataFrame:
    """Gives counts as Python integers or None, and lengths as integers that may be missing.

    A table without `piece`, `home_rows` and `safe` is of plain rooks, and gets those columns.
    """
    if not set(ARMY) <= set(_header(path)):
        return _read(path, NEWER_COLUMNS).assign(piece="rook", home_rows=1, safe=False)
    table = _read(path)
    if {"solutions", "solutions_check"} <= set(table.columns):
        for count, check in zip(table["solutions"], table["solutions_check"], strict=True):
            if count is not None and pd.notna(check) and count % CHECK_PRIME != check:
                raise ValueError(f"{path}: solutions {count} was rounded or changed")
    return table


def read_censuses(paths: Iterable[Path]) -> pd.DataFrame:
    """Joins censuses, or summaries, into one frame. `count` is a 64-bit integer, and the totals are as in a table.

    A census of unknown origin has no `piece`, `puzzle`, `complete` or `goal_ply`.
    """
    censuses = [_read(path) for path in sorted(paths)]
    if not censuses:
        raise FileNotFoundError("no census files were found")
    joined = pd.concat(censuses, ignore_index=True)
    return joined.reindex(columns=joined.columns.union([*ARMY, "puzzle", "complete", "goal_ply"], sort=False))


def plain_rooks(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of the plain rook swap."""
    is_plain = frame["piece"].eq("rook") & frame["home_rows"].eq(1) & frame["safe"].eq(False)
    return frame[is_plain.fillna(False).astype(bool)]
