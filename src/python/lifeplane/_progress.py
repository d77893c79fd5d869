"""The progress of long calls."""

import math
import sys
import time

# In seconds. A shorter call shows no progress.
PROGRESS_DELAY = 1


class ProgressLine:
    """Counts boards on one line of standard error. `before` counts the boards of earlier batches."""

    def __init__(self, boards: int, is_wanted: bool | None) -> None:
        if is_wanted is None:
            is_wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.before, self._boards, self._text = 0, boards, ""
        self._due = time.monotonic() + PROGRESS_DELAY if is_wanted else math.inf

    def show(self, done: int) -> None:
        if time.monotonic() >= self._due:
            self._text = f"{self.before + done:,} of {self._boards:,} boards"
            print(f"\r{self._text}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._text:
            print(f"\r{' ' * len(self._text)}\r", end="", file=sys.stderr, flush=True)
