"""Loads rookswap's CSV files into pandas with every count intact.

They take comma-separated files. `rookswap merge FILE` prints one from any other spelling.
"""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

LENGTHS = [f"{length}{bound}" for length in ("w", "b", "plies") for bound in ("", "_min", "_max")]
SMALL_NUMBERS = [*LENGTHS, "max_ply", "goal_ply", "home_rows", "solutions_check"]
COUNTS = ["configs", "reachable", "antipodes", "solutions"]
FIRST_COLUMNS = {*LENGTHS, "rows", "cols", "configs", "rule", "status", "log10_configs", "method", "version"}
FACTS = ["reachable", "max_ply", "antipodes", "solutions", "solutions_check"]
# What made a fact or a census. Each group is ours only if it is whole, and has its facts beside it.
FACT_CREDITS: dict[tuple[str, ...], set[str]] = {
    ("census_method", "census_seconds"): {"reachable", "max_ply", "antipodes"},
    ("solutions_method", "solutions_seconds"): {"solutions"},
}
CENSUS_CREDITS: dict[tuple[str, ...], set[str]] = {("method", "seconds", "version"): {"piece", "puzzle"}}
CREDIT_FORMS = {
    "method": "bfs|bound|hashed|both",
    "seconds": r"\d+\.?\d*(e[+-]?\d+)?",
    "version": r"(?!0\.1\.0$)\d.*\..*\..*",
}
CREDITS = [name for group in FACT_CREDITS | CENSUS_CREDITS for name in group]
PLAIN_ROOKS = {"piece": "rook", "home_rows": "1", "safe": "false"}
USUAL = {"rule": "alternating", **PLAIN_ROOKS}
WHOLE = r"\d+"
PIECE_NAMES = (
    "rook|knight|bishop|queen|king|wazir|ferz|dabbaba|alfil|camel|zebra|nightrider|archbishop|chancellor|amazon"
)
BETZA = r"([fbsj]*[WFDNAHCZGRBQK]\d*)+"
FINGERPRINT = "p[0-9a-f]{16}"
# What each column takes, in lower case.
FORMS = dict.fromkeys([*SMALL_NUMBERS, *COUNTS, "count"], (WHOLE, "a whole number, written out")) | {
    "rule": ("alternating|free", "alternating or free"),
    "piece": (f"{PIECE_NAMES}|{BETZA}", "the name of a piece, or Betza's notation"),
    "wrap": ("cylinder|torus", "cylinder or torus"),
    "safe": ("true|false", "true or false"),
    "complete": ("true|false", "true or false"),
}
SWAP_WORD = r"(rook|knight|bishop|queen|king|row|rule|move|piece|swap)s?|alternating|free|safe|plain|home|variant|is"
FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
CHECK_PRIME = 999_983

Row = dict[str, str]


def _lines(path: Path) -> tuple[list[str], dict[int, Row]]:
    """The header, and the rows by their line, without titles, comments and captions."""
    header: list[str] = []
    rows = {}
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        reader = csv.reader(file)
        for cells in reader:
            filled = [cell for cell in cells if cell.strip()]
            if not header:
                names = [re.sub(r"[\s.-]+", "_", cell.strip().lower()) for cell in cells]
                if {"rows", "cols"} <= set(names):
                    ours = {*FORMS, *FIRST_COLUMNS, *CREDITS, "puzzle", "fingerprint"}
                    header = [name if name in ours else cell for name, cell in zip(names, cells, strict=True)]
            elif len(cells) == len(header) and cells[header.index("rows")].strip().isdigit():
                rows[reader.line_num] = dict(zip(header, cells, strict=True))
            elif filled and not filled[0].startswith("#") and (len(filled) > 1 or filled[0][0].isdigit()):
                raise ValueError(f"{path}, line {reader.line_num}: the line does not fit the header")
    if not header or len(set(header) - {""}) < len([name for name in header if name]):
        raise ValueError(f"{path}: no line names the columns rows and cols, and each column once, between commas")
    return header, rows


def _value(row: Row, name: str) -> str:
    """In lower case but for Betza's notation, and without the fraction that pandas gives a small whole number."""
    if name == "piece" and re.fullmatch(BETZA, row.get(name, "").strip()):
        return row[name].strip()
    text = row.get(name, "").strip().lower()
    return text.removesuffix(".0") if name in SMALL_NUMBERS else text


def _frame(path: Path, header: list[str], rows: dict[int, Row], own_columns: Iterable[str] = ()) -> pd.DataFrame:
    """`own_columns` are a user's own that bear a name of ours. Each is read as NAME_note."""
    own = set(own_columns)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(f"{name}_note" if name in own else name for name in header)
    for line, row in rows.items():
        for name in FORMS.keys() & row.keys() - own:
            form, expected = FORMS[name]
            if _value(row, name) and not re.fullmatch(form, _value(row, name)):
                remedy = f"if the column is your own, name it {name}_note"
                raise ValueError(f"{path}, line {line}: {name} is {row[name]!r}, which is not {expected}; {remedy}")
        writer.writerow(_value(row, name) if name in FORMS.keys() - own else row[name] for name in header)
    types = dict.fromkeys([*COUNTS, "version", "piece", "wrap", "puzzle", "fingerprint", "goal_fingerprint"], "str")
    types |= {name: "float64" if name.endswith("seconds") else "str" for name in CREDITS}
    types |= dict.fromkeys(SMALL_NUMBERS, "Int64") | dict.fromkeys(["safe", "complete"], "boolean")
    text.seek(0)
    # Only an empty cell is missing: a puzzle may be called NA.
    frame = pd.read_csv(text, dtype=types | {"count": "int64"}, keep_default_na=False, na_values=[""])
    # Counts outgrow 64 bits.
    for name in frame.columns.intersection(COUNTS):
        frame[name] = pd.Series([None if pd.isna(count) else int(count) for count in frame[name]], dtype=object)
    return frame


def _own_credits(header: list[str], rows: dict[int, Row], credits: dict[tuple[str, ...], set[str]]) -> list[str]:
    """The names of credit that are the user's own here, by the rule of docs/reference.md."""

    def fits(name: str) -> bool:
        form = CREDIT_FORMS[name.rpartition("_")[2]]
        return name in header and all(re.fullmatch(f"|{form}", _value(row, name)) for row in rows.values())

    own = [group for group, facts in credits.items() if facts.isdisjoint(header) or not all(map(fits, group))]
    return [name for group in own for name in group]


def _own_wrap(header: list[str], rows: dict[int, Row], is_written: bool, has_versions: bool) -> list[str]:
    """`wrap`, if by the rule of docs/reference.md it is the user's own."""
    if "wrap" not in header or not is_written:
        return []
    versions = {row.get("version") for row in rows.values() if row["wrap"] and has_versions} - {"", None}
    is_in_place = header[header.index("wrap") + 1 :][:1] == ["safe"]
    return [] if versions - {"0.1.0"} or not versions and is_in_place else ["wrap"]


def _is_puzzle(row: Row) -> bool:
    return not row.get("piece") and re.fullmatch(FINGERPRINT, _value(row, "fingerprint")) is not None


def _fits_rook_theorem(row: Row) -> bool:
    """Whether its lengths may be those of docs/proofs.md."""
    rows, cols = int(row["rows"]), int(row["cols"])
    if rows <= 2 or cols == 1:
        return not _value(row, "plies")
    w = 4 if rows == 3 and cols <= 5 else 2
    b = 5 if rows == 3 and cols <= 3 else 1 if rows >= 5 and cols >= 3 else 3
    plies = (1 if rows >= 5 else 2) if _value(row, "rule") == "free" else min(w, b)
    lengths = {"w": w, "b": b, "plies": plies}
    fits = all(_value(row, name) in ("", str(4 * cols + more)) for name, more in lengths.items())
    return fits and _value(row, "status") != "unreachable"


def _names_another_swap(row: Row, name: str, column: str | None = None) -> bool:
    """Whether a cell, read as the column `name`, says something other than what holds without that column."""
    text = _value(row, column or name)
    return text != USUAL[name] and re.fullmatch(FORMS[name][0], text) is not None


def _describes_another_swap(row: Row, name: str, column: str) -> bool:
    """The same for a cell in the commands' own words, as in `free` = `true`, `variant` = `safe` and `home` = `2`."""
    key, text = column.lower(), _value(row, column)
    if name == "home_rows" and "home" in re.findall("[a-z]+", key):
        return _names_another_swap(row, name, column)
    phrase, holds = (key, FLAGS[text]) if text in FLAGS else (text, True)
    words = re.findall("[a-z]+", phrase)
    if not all(re.fullmatch(SWAP_WORD, word) for word in words):
        return False
    if name == "home_rows":
        return "home" in words and re.findall(WHOLE, phrase) not in ([], ["1"])
    if name == "safe":
        return holds and "safe" in words
    values = [word.removesuffix("s") for word in words]
    return any(re.fullmatch(FORMS[name][0], value) and (value != USUAL[name]) == holds for value in values)


def _is_of_first_release(header: list[str], rows: list[Row]) -> bool:
    """By the rule of docs/reference.md. Any later name in such a table's header is the user's own."""
    if not FIRST_COLUMNS <= set(header) or len(PLAIN_ROOKS.keys() & header) > 1 or "solutions_check" in header:
        return False
    others = [row for row in rows if any(_names_another_swap(row, name) for name in PLAIN_ROOKS)]
    return all(row["version"] in ("", "0.1.0") and _fits_rook_theorem(row) for row in rows) and (
        not others or any(row["plies"] for row in others)
    )


def _check_naming(path: Path, header: list[str], rows: dict[int, Row]) -> None:
    """Raises unless the usual value holds for each column that names the swap and is missing."""
    is_ours = FIRST_COLUMNS <= set(header)
    for line, row in rows.items():
        if _is_puzzle(row) and not row.get("puzzle"):
            raise ValueError(f"{path}, line {line}: its puzzle is gone; put it back")
        if _is_puzzle(row):
            continue
        if row.get("puzzle") and not (is_ours and row.get("piece")):
            raise ValueError(f"{path}, line {line}: puzzle is {row['puzzle']!r}, and the row has no fingerprint")
        is_plain = not any(_names_another_swap(row, name) for name in PLAIN_ROOKS)
        if not row.get("piece") and (
            is_ours and not is_plain or is_plain and not (row.get("wrap") or _fits_rook_theorem(row))
        ):
            raise ValueError(f"{path}, line {line}: this is no plain rook swap, and it names no piece")
    for name in USUAL.keys() - header:
        for column in [column for column in header if column not in FORMS and not column.endswith("_note")]:
            is_named_alike = name.replace("_", "").rstrip("s") in re.sub("[^a-z]", "", column.lower())
            reads_alike = all(re.fullmatch(f"|{FORMS[name][0]}", _value(row, column)) for row in rows.values())
            is_suspect = is_named_alike or name in ("piece", "rule") and reads_alike
            for line, row in rows.items():
                if is_suspect and _names_another_swap(row, name, column) or _describes_another_swap(row, name, column):
                    remedy = f"name the column {name}, or if it is your own, {column}_note"
                    raise ValueError(f"{path}, line {line}: {column} is {row[column]!r}; {remedy}")


def read_table(path: Path) -> pd.DataFrame:
    """Gives counts as Python integers or None, and lengths as integers that may be missing.

    `piece`, `home_rows` and `safe` are always there, and filled for a swap. A cell that is in doubt raises a ValueError.
    """
    header, rows = _lines(path)
    own_columns = _own_credits(header, rows, FACT_CREDITS)
    if _is_of_first_release(header, list(rows.values())):
        is_own = {name for name in PLAIN_ROOKS for row in rows.values() if _value(row, name) not in ("", USUAL[name])}
        own_columns = [*FACTS, *is_own, *(name for group in FACT_CREDITS for name in group)]
    else:
        _check_naming(path, header, rows)
    own_columns += _own_wrap(header, rows, FIRST_COLUMNS <= set(header), has_versions=True)
    is_swap = [not _is_puzzle(row) for row in rows.values()]
    table = _frame(path, header, rows, own_columns + ["puzzle", "fingerprint"] * all(is_swap))
    usual_values: dict[str, str | int] = {"piece": "rook", "home_rows": 1, "safe": False}
    for name, usual in usual_values.items():
        table[name] = table[name].fillna(usual) if name in table else usual
        if name != "safe" and not all(is_swap):
            table[name] = table[name].where(is_swap)
    if {"solutions", "solutions_check"} <= set(table.columns):
        for line, count, check in zip(rows, table["solutions"], table["solutions_check"], strict=True):
            if count is not None and pd.notna(check) and count % CHECK_PRIME != check:
                raise ValueError(f"{path}, line {line}: solutions {count} does not fit its solutions_check {check}")
    return table


def _check_census_naming(path: Path, header: list[str], rows: dict[int, Row]) -> None:
    """Raises if a column is gone without which a census would pass for another."""
    for line, row in rows.items():
        is_named = row.get("piece") or row.get("puzzle")
        gone = []
        if not is_named and (row.get("home_rows") or row.get("safe") or _value(row, "complete") == "true"):
            gone = ["puzzle" if "piece" in header and not row.get("home_rows") else "piece"]
        elif is_named and "complete" in header:
            needed = ["rule", "safe", *(["home_rows"] if row.get("piece") and int(row["rows"]) >= 4 else [])]
            gone = [name for name in needed if name not in header]
        if gone:
            raise ValueError(f"{path}, line {line}: its {gone[0]} is gone; put it back")


def _read_census(path: Path) -> pd.DataFrame:
    header, rows = _lines(path)
    is_named = "piece" in header or "puzzle" in header
    own_columns = _own_credits(header, rows, CENSUS_CREDITS)
    if is_named:
        _check_census_naming(path, header, rows)
        own_columns += _own_wrap(header, rows, "complete" in header, "version" not in own_columns)
    else:
        own_columns += [*PLAIN_ROOKS, "wrap", "complete", "goal_ply", "antipodes"]
    census = _frame(path, header, rows, own_columns)
    if "piece" in census:
        for name, usual in {"home_rows": 1, "safe": False}.items():
            if name not in census:
                census[name] = pd.Series(usual, census.index, "boolean" if name == "safe" else "Int64")
                census[name] = census[name].where(census["piece"].notna())
    return census


def read_censuses(paths: Iterable[Path]) -> pd.DataFrame:
    """Joins censuses, or summaries, into one frame. `count` is a 64-bit integer, and the totals are as in a table.

    A census of unknown origin has no `piece`, `puzzle`, `complete` or `goal_ply`.
    """
    censuses = [_read_census(path) for path in sorted(paths)]
    if not censuses:
        raise FileNotFoundError("no census files were found")
    joined = pd.concat(censuses, ignore_index=True)
    return joined.reindex(columns=joined.columns.union([*PLAIN_ROOKS, "puzzle", "complete", "goal_ply"], sort=False))


def plain_rooks(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of the plain rook swap."""
    is_plain = frame["piece"].eq("rook") & frame["home_rows"].eq(1) & frame["safe"].eq(False)
    if "wrap" in frame:
        is_plain &= frame["wrap"].isna()
    return frame[is_plain.fillna(False).astype(bool)]
