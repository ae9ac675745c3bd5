"""Exact answers to swap puzzles: sweeps, shortest lines and whole tables of distances.

    import rookswap

    table = rookswap.sweep(rookswap.Puzzle.published())

`solve`, `census`, `sweep` and `distances` share these arguments:

method
    "auto", "bfs", "bound", "hashed" or "both", as far as the command has them.
threads
    By default one for each core.
memory, disk
    Budgets for the memory and for the work folder, in bytes or as in "8G".
work_dir
    A folder for checkpoints and for what exceeds the memory. A stopped search goes on from there.
time_limit
    Seconds, after which the search returns what it has proved.
progress
    True shows a bar in a notebook, and False none. A function is called with a text and the share that is done.

A search lets other threads run, and Ctrl-C stops it. Notes and warnings go to the logger "rookswap".
"""

from . import _core
from ._core import Puzzle, table_kind
from ._distances import Distances
from ._errors import ContradictionError, LimitError
from ._frames import read_table
from ._searches import census, distances, solve, sweep
from ._solution import Solution

__version__ = _core.VERSION
__all__ = [
    "ContradictionError",
    "Distances",
    "LimitError",
    "Puzzle",
    "Solution",
    "census",
    "distances",
    "read_table",
    "solve",
    "sweep",
    "table_kind",
]
