"""Finds tables and censuses by their content, and names what each row is of."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import rookswap

ROOT = Path(__file__).parent.parent
NAMING = ["piece", "home_rows", "safe", "wrap", "puzzle", "fingerprint"]
# Each frame has at least these, whatever its files had.
COLUMNS = {
    "table": ["configs", "w", "b", "plies", "plies_min", "plies_max", "status", "reachable", "solutions"],
    "census": ["ply", "count", "complete", "goal_ply"],
    "summary": ["configs", "complete", "reachable", "max_ply", "antipodes"],
}


@dataclass
class Results:
    """A frame may be empty. Its column `subject` says what stands on the board, as in `safe king` or `puzzle guarini`."""

    swaps: pd.DataFrame
    censuses: pd.DataFrame
    summaries: pd.DataFrame
    files: dict[Path, str | None]


def _files(places: Iterable[Path]) -> dict[Path, str | None]:
    files: dict[Path, str | None] = {}
    for place in places:
        if place.is_dir():
            # A backup holds what was replaced, and a hidden file may be half written.
            found = (path for path in sorted(place.rglob("*")) if path.is_file() and ".bak" not in path.suffixes)
            shown = (path for path in found if "/." not in f"/{path.relative_to(place).as_posix()}")
            files |= {path: rookswap.table_kind(path) for path in shown}
        elif files.setdefault(place, rookswap.table_kind(place)) is None:
            raise ValueError(f"{place} is no table or census")
    return files


def _named(frame: pd.DataFrame, unknown: str) -> pd.DataFrame:
    def name(piece: object, home_rows: object, safe: object, wrap: object, puzzle: object, fingerprint: object) -> str:
        prefix = "safe " if safe is True else ""
        board = f" on a {wrap}" if isinstance(wrap, str) else ""
        if isinstance(piece, str):
            return prefix + piece + board + ("" if home_rows == 1 else f" ({home_rows} home rows)")
        if isinstance(puzzle, str):
            return f"{prefix}puzzle {puzzle}{board}" + (f" ({fingerprint})" if isinstance(fingerprint, str) else "")
        return unknown

    naming = frame.reindex(columns=NAMING)
    return frame.assign(subject=[name(*cells) for cells in zip(*(naming[it].tolist() for it in NAMING), strict=True)])


def _joined(files: dict[Path, str | None], kind: str) -> pd.DataFrame:
    paths = [path for path, found in files.items() if found == kind]
    # The first release wrote a puzzle's census like the rooks', so such files stand apart.
    alone = {path: rookswap.read_table(path) for path in paths if kind != "table"}
    unnamed = {path: frame for path, frame in alone.items() if "piece" not in frame}
    frames = [_named(frame, f"unknown origin ({path.name})") for path, frame in unnamed.items()]
    if named := [path for path in paths if path not in unnamed]:
        frames.insert(0, _named(rookswap.read_table(*named), "unknown origin"))
    joined = pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
    wanted = ["subject", "rule", "rows", "cols", *NAMING, *COLUMNS[kind]]
    return joined.assign(**{name: None for name in wanted if name not in joined})


def load(places: Iterable[Path] | None = None) -> Results:
    """Takes folders, with all below them, and files. By default ROOKSWAP_RESULTS lists them, or else it is results/."""
    named = [Path(name) for name in os.environ.get("ROOKSWAP_RESULTS", "").split(os.pathsep) if name]
    places = list(places or named or [ROOT / "results"])
    files = _files(places)
    if not any(files.values()):
        raise FileNotFoundError(f"there is no table or census in {', '.join(map(str, places))}")
    return Results(_joined(files, "table"), _joined(files, "census"), _joined(files, "summary"), files)
