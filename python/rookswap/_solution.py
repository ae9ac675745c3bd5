"""What `solve` gives."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Solution:
    """What is proved, with the shortest line that is known. In Jupyter it draws that line.

    status
        "bounded" if a limit ended the search first.
    plies
        The fewest plies. None unless the status is "exact".
    plies_min, plies_max
        No line is shorter than the first, and one has been found that is no longer than the second.
    solutions
        The number of shortest lines, if they were counted.
    moves
        The shortest line known, as in ["a1-b3", ...].
    method
        What proved the lengths: "bfs", "bound", "hashed" or "both".
    reason
        Why there is no line, if that is proved.
    diagrams, svg
        The position after each ply, as text and as a picture.
    """

    status: Literal["exact", "unreachable", "bounded"]
    plies: int | None
    plies_min: int | None
    plies_max: int | None
    solutions: int | None
    moves: list[str] | None
    method: str | None
    reason: str | None
    diagrams: str = field(repr=False)
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg
