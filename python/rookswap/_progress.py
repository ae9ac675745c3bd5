"""What a search tells: to the log, and to a progress bar in a notebook."""

import html
import logging
import sys
import time
from collections.abc import Callable
from typing import Any

Progress = bool | Callable[[str, float], object]
LOGGER = logging.getLogger("rookswap")
SECONDS_BETWEEN_BARS = 0.25


class Watcher:
    def __init__(self, progress: Progress) -> None:
        self.warnings: list[str] = []
        self._progress = progress
        self._drawn_at = time.monotonic()
        self._bar: Any = None

    def close(self) -> None:
        """Takes the bar away."""
        if self._bar is not None:
            self._bar.update({"text/html": "", "text/plain": ""}, raw=True)

    def __call__(self, kind: str, text: str, share: float) -> None:
        if kind == "note":
            LOGGER.info(text)
        elif kind == "warning":
            self.warnings.append(text)
            LOGGER.warning(text)
        elif callable(self._progress):
            self._progress(text, share)
        elif self._progress and time.monotonic() - self._drawn_at > SECONDS_BETWEEN_BARS:
            self._drawn_at = time.monotonic()
            self._draw(text, share)

    def _draw(self, text: str, share: float) -> None:
        bar = {"text/html": f'<progress value="{share}"></progress> {html.escape(text)}', "text/plain": text}
        ipython = sys.modules.get("IPython")
        if self._bar is not None:
            self._bar.update(bar, raw=True)
        elif ipython and hasattr(ipython.get_ipython(), "kernel"):
            self._bar = sys.modules["IPython.display"].display(bar, raw=True, display_id=True)
