"""Cells on the infinite plane that change in place."""

from __future__ import annotations

from . import _native
from ._arguments import as_window, check_texts, natural, optional
from ._pattern import Pattern, Source, _Plane


class Universe(_Plane):
    """Cells on the plane that change in place.

    However a call ends, even by Ctrl-C, the cells are exactly those of `generation`, and the run can go
    on. A call made while another thread is changing the universe raises `RuntimeError`.

    Args:
        *parts: A `Pattern`, or what that takes. None is an empty plane.
        rule: Replaces the pattern's own.
        history: As for a `Pattern`. Marks run on "hashlife", whatever the engine.
        engine: "auto", "sparse", "tiles" or "hashlife". All give the same cells.
        threads: The most to use. 0 is one for each core.
        memory: The bytes that a run may use. The default is 4 GiB, or half of what there is if less.
    """

    _cells: _native.Universe

    def __init__(
        self,
        *parts: Source,
        rule: str | None = None,
        history: bool = False,
        engine: str = "auto",
        threads: int = 0,
        memory: int | None = None,
    ) -> None:
        check_texts(engine=engine)
        tuning = engine, natural("threads", threads), optional("memory", memory)
        self.__setstate__((Pattern(*parts, rule=rule, history=history), tuning))

    def advance(self, generations: int = 1) -> None:
        """Runs the cells forward by `generations`."""
        self._cells.advance(natural("generations", generations))

    def get(self, x: int, y: int) -> bool:
        """Whether that cell is alive."""
        return self._cells.get(x, y)

    def set(self, x: int, y: int, alive: bool | int = True) -> None:
        """Makes that cell alive or dead."""
        if alive not in (0, 1):
            raise ValueError(f"{alive!r} is not a cell: only 0 and 1 are")
        self._cells.set(x, y, bool(alive))

    def place(self, pattern: Source, x: int = 0, y: int = 0) -> None:
        """Adds the live cells of a pattern, with its 0,0 at x,y."""
        self._cells.place(Pattern(pattern)._cells, x, y)

    def erase(self, x: int, y: int, width: int, height: int) -> None:
        """Kills the cells inside that window."""
        self._cells.erase(as_window((x, y, width, height)))

    def to_pattern(self) -> Pattern:
        """The present state, as a value."""
        return Pattern._of(self._cells.to_pattern())

    def __getstate__(self) -> tuple[Pattern, tuple[str, int, int | None]]:
        return self.to_pattern(), self._tuning

    def __setstate__(self, state: tuple[Pattern, tuple[str, int, int | None]]) -> None:
        pattern, self._tuning = state
        self._cells = _native.Universe(pattern._cells)
        self._cells.tune(*self._tuning)
