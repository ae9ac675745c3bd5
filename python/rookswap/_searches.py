"""The searches. The package's docstring has the arguments that they share."""

from collections.abc import Iterable
from contextlib import closing

import pandas as pd

from . import _core
from ._core import Puzzle
from ._distances import Distances
from ._errors import LimitError
from ._frames import Column, StrPath, frame
from ._progress import Progress, Watcher
from ._solution import Solution


def solve(
    puzzle: Puzzle,
    *,
    count: bool = False,
    to_play: str | None = None,
    method: str = "auto",
    threads: int | None = None,
    memory: float | str | None = None,
    work_dir: StrPath | None = None,
    disk: float | str | None = None,
    time_limit: float | None = None,
    progress: Progress = True,
) -> Solution:
    """Finds a shortest line, and with `count` how many there are. `to_play` is the side that must be to play at its end.

    If time or memory runs out, the status is "bounded". `help(rookswap)` has the other arguments.
    """
    with closing(Watcher(progress)) as watcher:
        search = _core.Search(watcher, method, threads, memory, work_dir, disk, time_limit)
        return Solution(**search.solve(puzzle, count, to_play))


def sweep(
    puzzles: Puzzle | Iterable[Puzzle],
    facts: str | Iterable[str] = (),
    out: StrPath | None = None,
    *,
    proofs: StrPath | None = None,
    board_time_limit: float | None = None,
    method: str = "auto",
    threads: int | None = None,
    memory: float | str | None = None,
    work_dir: StrPath | None = None,
    disk: float | str | None = None,
    time_limit: float | None = None,
    progress: Progress = True,
) -> pd.DataFrame:
    """Gives a row for each puzzle, in the table's order and with its columns. `status` says how far each has got.

    `facts` may have "census" and "solutions". `out` is a table to add the rows to: what it has is not computed again,
    and long searches keep their checkpoints beside it. If it cannot be written, the exception has the rows as `results`.
    `proofs` is a folder for a proof of each row, and `board_time_limit` the seconds that one puzzle may take.
    `help(rookswap)` has the other arguments.
    """
    with closing(Watcher(progress)) as watcher:
        search = _core.Search(watcher, method, threads, memory, work_dir, disk, time_limit)
        wanted = [facts] if isinstance(facts, str) else list(facts)
        columns, _, error = search.sweep(_listed(puzzles), wanted, out, proofs, board_time_limit)
    return _results(columns, error)


def census(
    puzzles: Puzzle | Iterable[Puzzle],
    out: StrPath | None = None,
    *,
    max_ply: int | None = None,
    summary: bool = False,
    method: str = "auto",
    threads: int | None = None,
    memory: float | str | None = None,
    work_dir: StrPath | None = None,
    disk: float | str | None = None,
    time_limit: float | None = None,
    progress: Progress = True,
) -> pd.DataFrame:
    """Counts the configurations first reached at each ply from the start, as far as `max_ply`.

    With `summary` each puzzle gets one row of totals. `out` is as for `sweep`. A puzzle that is not finished has no rows,
    and the log says why. `help(rookswap)` has the other arguments.
    """
    with closing(Watcher(progress)) as watcher:
        search = _core.Search(watcher, method, threads, memory, work_dir, disk, time_limit)
        columns, unfinished, error = search.census(_listed(puzzles), max_ply, summary, out)
    results = _results(columns, error)
    if unfinished and results.empty and time_limit is None:
        raise LimitError("; ".join(watcher.warnings))
    return results


def distances(
    puzzle: Puzzle,
    *,
    max_ply: int | None = None,
    method: str = "auto",
    threads: int | None = None,
    memory: float | str | None = None,
    work_dir: StrPath | None = None,
    disk: float | str | None = None,
    time_limit: float | None = None,
    progress: Progress = True,
) -> Distances:
    """Finds every configuration's fewest plies to the goal, as far as `max_ply`, by one search back from the goal.

    It takes a byte for each of `puzzle.configs`. `help(rookswap)` has the other arguments.
    """
    with closing(Watcher(progress)) as watcher:
        search = _core.Search(watcher, method, threads, memory, work_dir, disk, time_limit)
        return Distances(puzzle, search.distances(puzzle, max_ply))


def _listed(puzzles: Puzzle | Iterable[Puzzle]) -> list[Puzzle]:
    return [puzzles] if isinstance(puzzles, Puzzle) else list(puzzles)


def _results(columns: list[Column], error: BaseException | None) -> pd.DataFrame:
    results = frame(columns)
    if error is not None:
        vars(error)["results"] = results
        raise error
    return results
