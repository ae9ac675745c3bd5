"""Finds tables and censuses by their content, and joins them so that each result stands once."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from rookswap_csv import COUNTS, LENGTHS, read_censuses, read_table

ROOT = Path(__file__).parent.parent
HEAD_BYTES = 1 << 16
SUBJECT = ["subject", "rule", "rows", "cols"]
# Each frame has at least these, whatever its files had.
NUMBERS = {
    "table": [*LENGTHS, *COUNTS, "max_ply"],
    "census": ["ply", "count", "goal_ply"],
    "summary": ["configs", "reachable", "max_ply", "antipodes"],
}


@dataclass
class Results:
    """A frame may be empty. Its column `subject` says what stands on the board, as in `safe king` or `puzzle guarini`."""

    swaps: pd.DataFrame
    censuses: pd.DataFrame
    summaries: pd.DataFrame
    files: dict[Path, str | None]


def kind_of(path: Path) -> str | None:
    """`table`, `census` or `summary`, as its header says."""
    with open(path, "rb") as file:
        head = file.read(HEAD_BYTES).decode("utf-8-sig", errors="replace")
    for line in head.lower().splitlines():
        names = {re.sub(r"[\s.-]+", "_", name.strip(' "')) for name in line.split(",")}
        if {"rows", "cols"} <= names:
            if {"ply", "count"} <= names and "plies" not in names:
                return "census"
            if names & {"w", "b", "plies"}:
                return "table"
            if {"reachable", "max_ply"} <= names:
                return "summary"
    return None


def _files(places: Iterable[Path]) -> dict[Path, str | None]:
    files: dict[Path, str | None] = {}
    for place in places:
        if place.is_dir():
            # A backup holds what was replaced, and a hidden file may be half written.
            found = (path for path in sorted(place.rglob("*")) if path.is_file() and ".bak" not in path.suffixes)
            files |= {path: kind_of(path) for path in found if "/." not in f"/{path.relative_to(place).as_posix()}"}
        elif files.setdefault(place, kind_of(place)) is None:
            raise ValueError(f"{place} is no comma-separated table or census; `rookswap merge FILE` prints one")
    return files


def _subjects(frame: pd.DataFrame, path: Path) -> list[str]:
    def name(piece: object, home_rows: object, safe: object, wrap: object, puzzle: object, fingerprint: object) -> str:
        prefix = "safe " if safe is True else ""
        board = f" on a {wrap}" if isinstance(wrap, str) else ""
        if isinstance(puzzle, str) and not isinstance(piece, str):
            return f"{prefix}puzzle {puzzle}{board}" + (f" ({fingerprint})" if isinstance(fingerprint, str) else "")
        if isinstance(piece, str):
            return prefix + piece + board + ("" if home_rows == 1 else f" ({home_rows} home rows)")
        # The first release wrote a puzzle's census like the rooks'.
        return f"unknown origin ({path.name})"

    naming = frame.reindex(columns=["piece", "home_rows", "safe", "wrap", "puzzle", "fingerprint"])
    return [name(*cells) for cells in zip(*(naming[column].tolist() for column in naming), strict=True)]


def _read(path: Path, kind: str) -> pd.DataFrame:
    frame = read_table(path) if kind == "table" else read_censuses([path])
    usual = {"rule": "alternating", "status": None, "complete": None} | dict.fromkeys(NUMBERS[kind])
    frame = frame.assign(**{name: value for name, value in usual.items() if name not in frame})
    if kind == "table":
        # Without a status, a length that is missing may be the lesser.
        frame = frame.astype(dict.fromkeys(LENGTHS, "Int64"))
        frame["plies"] = frame["plies"].fillna(frame[["w", "b"]].min(axis="columns", skipna=False))
    # As objects, large counts stay whole beside a file that lacks them.
    return frame.assign(subject=_subjects(frame, path), file=str(path)).astype(dict.fromkeys(NUMBERS[kind], object))


def _joined(files: dict[Path, str | None], kind: str) -> pd.DataFrame:
    """Files fill each other's empty cells, and the one that proves most goes first. Raises if they disagree."""
    frames = [_read(path, kind) for path, found in files.items() if found == kind]
    if not any(len(frame) for frame in frames):
        return pd.DataFrame(columns=[*SUBJECT, *NUMBERS[kind], "piece", "home_rows", "safe", "status", "complete"])
    rows, key = pd.concat(frames, ignore_index=True), [*SUBJECT, "ply"] if kind == "census" else SUBJECT
    is_final = rows["status"].isin(["exact", "unreachable"]) | rows["complete"].isin([True])
    # Bounds, and the totals of a partial census, may differ and yet be true.
    claims = rows[is_final] if kind == "summary" else rows
    for name in [
        name for name in NUMBERS[kind] if name not in ("ply", "goal_ply") and name[-4:] not in ("_min", "_max")
    ]:
        values = claims.dropna(subset=name).drop_duplicates([*key, name])
        for subject, clash in values[values.duplicated(key, keep=False)].groupby(key):
            sources = " and ".join(f"{value} in {file}" for value, file in zip(clash[name], clash["file"], strict=True))
            raise ValueError(f"{' '.join(map(str, subject))}: {name} is {sources}")
    ordered = pd.concat([rows[is_final], rows[~is_final]]).drop(columns="file")
    joined = ordered.groupby(key, as_index=False).first()
    return joined.astype({name: "Int64" for name in NUMBERS[kind] if name not in [*COUNTS, "count"]})


def load(places: Iterable[Path] | None = None) -> Results:
    """Takes folders, with all below them, and files. By default ROOKSWAP_RESULTS lists them, or else it is results/."""
    named = [Path(name) for name in os.environ.get("ROOKSWAP_RESULTS", "").split(os.pathsep) if name]
    places = list(places or named or [ROOT / "results"])
    files = _files(places)
    if not any(files.values()):
        raise FileNotFoundError(f"there is no comma-separated table or census in {', '.join(map(str, places))}")
    return Results(_joined(files, "table"), _joined(files, "census"), _joined(files, "summary"), files)


def published_boards() -> set[tuple[int, int]]:
    """The rows and columns of the published table, which is of plain rooks under the alternating rule."""
    table = read_table(ROOT / "data/published.csv")
    return set(zip(table["rows"], table["cols"], strict=True))
