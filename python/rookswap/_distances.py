"""A table of distances."""

import secrets

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core
from ._frames import frame


def _side(to_play: str | None) -> str | None:
    """pandas has several values for an empty cell."""
    return to_play if isinstance(to_play, str) or not pd.isna(to_play) else None


class Distances:
    """The fewest plies from each configuration to the goal, with either side to play at the end. See `distances`.

    A position is a FEN board or record. White plays where neither that nor `to_play` says, and under the free rule the
    side means nothing. A table that is not `complete` raises a ValueError for what it cannot tell.
    """

    def __init__(self, puzzle: _core.Puzzle, table: _core.Distances) -> None:
        self.puzzle = puzzle
        self._table = table

    def __len__(self) -> int:
        return self._table.configs

    def __repr__(self) -> str:
        extent = "" if self.complete else f", below {len(self.counts)} plies"
        return f"<Distances of {len(self):,} configurations{extent}>"

    @property
    def complete(self) -> bool:
        """False if a time limit or `max_ply` ended its search. What `counts` leaves out is then only farther than that."""
        return self._table.complete

    @property
    def counts(self) -> list[int]:
        """How many configurations have each distance, from 0."""
        return list(self._table.counts)

    @property
    def array(self) -> NDArray[np.uint8] | NDArray[np.uint16]:
        """An entry for each configuration, read-only and with no copy.

        It is uint8, or uint16 past 254 plies. The type's maximum means that there is no line.
        """
        return np.asarray(self._table)

    def plies(self, position: str, to_play: str | None = None) -> int | None:
        """The distance of a position, or None if it has no line."""
        return self._table.plies(position, _side(to_play))

    def index(self, position: str, to_play: str | None = None) -> int:
        """The place of a position in `array`."""
        return self._table.index(position, _side(to_play))

    def position(self, index: int) -> str:
        """The position at a place in `array`. It names the side to play if that is black, or if black moves first."""
        return self._table.position(index)

    def at(self, plies: int, limit: int | None = None) -> pd.DataFrame:
        """The configurations at a distance, or the first of them, with the columns plies, to_play and position."""
        return frame(self._table.list(plies, False, None, limit))

    def hardest(self, limit: int | None = None) -> pd.DataFrame:
        """The same for the greatest distance."""
        return frame(self._table.list(None, True, None, limit))

    def sample(self, plies: int | None = None, n: int = 1, seed: int | None = None) -> pd.DataFrame:
        """The same for `n` at a distance, or at any, drawn uniformly and without repeats. All, if there are no more.

        A seed draws the same ones as in the command.
        """
        return frame(self._table.list(plies, False, (n, secrets.randbits(64) if seed is None else seed), None))
