"""Cells on the infinite plane, as a value."""

from __future__ import annotations

import json
import os
import warnings
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FilePath, Window, as_boards, as_window, check_texts, natural, optional
from ._cells import as_bytes
from ._looking import _Cells

Source: TypeAlias = "FilePath | ArrayLike | set[tuple[int, int]] | _Cells"

TURNS: tuple[str, ...] = tuple(_native.turns())
"""The names of the eight rotations and reflections, for `Pattern.turned`."""


def names(word: str | None = None) -> list[str]:
    """The best-known built-in patterns, or all whose name or apgcode has `word` in it."""
    return _native.names(word)


def _state(state: int) -> int:
    if natural("state", state) > 6:
        raise ValueError(f"the states of LifeHistory are 0 to 6, and not {state}")
    return state


class _Plane(_Cells):
    """The methods of patterns and universes that make a `Pattern` on their way."""

    def in_state(self, state: int) -> Pattern:
        """The cells that are in one state of LifeHistory, as the live cells of a plain pattern.

        1 is alive, 2 once alive, 3 and 4 marked and alive or dead, 5 alive since the start, and 6 a wall.
        """
        return Pattern._of(self._pattern().in_state(_state(state)))

    def states(self, window: Window | None = None) -> NDArray[np.uint8]:
        """The state of each cell of `window`, from 0 to 6. The default holds all that are not 0."""
        now = Pattern._of(self._pattern())
        shown = as_window(window or now._cells.extent() or (0, 0, 0, 0))
        return np.asarray(sum(state * now.in_state(state).window(*shown) for state in range(1, 7)), np.uint8)

    def find(self, needle: Source) -> list[dict[str, Any]]:
        """Each place where `needle` stands alone, in any orientation and phase: what `lifeplane find` lists.

        A record has "x", "y", "width", "height" and "placement". The needle's text followed by that
        placement is a `Pattern` of just those cells.
        """
        records: list[dict[str, Any]] = json.loads(self._pattern().find(Pattern(needle)._cells))
        return records


class Pattern(_Plane):
    """Live cells at their places on the plane, with a rule, a generation and notes. It never changes.

    `|`, `&`, `-` and `^` combine the cells of two, and keep the rest of the first. `==` and `hash` take in
    everything; `same_cells` only the cells. `str` gives RLE, or macrocell above 2^24 cells.

    Args:
        *parts: An array of 0 and 1, whose top-left is then at 0,0, or which is centred if `rule` names a
            bounded grid. Or a set of pairs of x and y. Or paths and whatever the command line takes: a
            file, a built-in name, an apgcode, "soup:ID", "text:WORDS", or the text of a pattern. Several
            are united, and "PART@X,Y[,TURN][,+N]" runs, turns and places one. None is an empty plane.
        rule: Replaces the pattern's own. One with two states drops the marks of a text or a file.
        frame: Picks one board of a stack: from 0, or from the end if negative.
        history: Begins a history, which notes the envelope as the cells run. Input in LifeHistory has one.
    """

    _cells: _native.Pattern

    def __init__(
        self, *parts: Source, rule: str | None = None, frame: int | None = None, history: bool = False
    ) -> None:
        check_texts(rule=rule)
        # Put `./` before a relative path, so that a missing file is not taken for a built-in pattern.
        words = [os.path.join(os.curdir, part) if isinstance(part, os.PathLike) else part for part in parts]
        texts = [word for word in words if isinstance(word, str)]
        if len(texts) == len(parts):
            self._cells, remarks = _native.Pattern.read(texts, rule, frame, bool(history))
            for remark in remarks:
                warnings.warn(remark, stacklevel=2)
        elif len(parts) > 1:
            raise TypeError("only texts and paths make a scene: unite other patterns with |")
        elif isinstance(only := words[0], _Cells):
            self._cells = only._pattern() if rule is None else only._pattern().with_rule(rule)
        elif isinstance(only, set | frozenset):
            self._cells = Pattern.from_cells(only, rule=rule)._cells
        else:
            array = as_boards(only)
            if array.shape[1:] == (2,) and isinstance(only, list) and only and isinstance(only[0], tuple):
                message = "these pairs are read as the rows of a board: for places, use Pattern.from_cells"
                warnings.warn(message, stacklevel=2)
            self._cells = _native.Pattern.from_array(as_bytes(array, array), rule, frame)
        if history:
            self._cells = self._cells.with_history(True)

    @staticmethod
    def _of(cells: _native.Pattern) -> Pattern:
        pattern = Pattern.__new__(Pattern)
        pattern._cells = cells
        return pattern

    @staticmethod
    def from_cells(cells: ArrayLike | set[tuple[int, int]], *, rule: str | None = None) -> Pattern:
        """The pattern of these pairs of x and y: the inverse of `cells`."""
        check_texts(rule=rule)
        pairs = np.asarray(list(cells) if isinstance(cells, set | frozenset) else cells)
        if pairs.size and (pairs.dtype.kind not in "iu" or pairs.shape[1:] != (2,) or pairs.max() >= 2**63):
            raise ValueError("cells are pairs of integers, x and y, each of a size below 2**62")
        return Pattern._of(_native.Pattern.from_cells(np.require(pairs, np.int64, ["C", "A"]), rule))

    @property
    def name(self) -> str | None:
        """The name that its file gives it."""
        return self._cells.notes()[0]

    @property
    def author(self) -> str | None:
        """Who found or made it, if that is recorded."""
        return self._cells.notes()[1]

    @property
    def comments(self) -> list[str]:
        """The comments of its file, a line each."""
        return self._cells.notes()[2]

    def advance(self, generations: int = 1) -> Pattern:
        """A new pattern, `generations` later. A `Universe` can limit the threads and the memory."""
        return self._of(self._cells.advanced(natural("generations", generations)))

    def rewind(self, generations: int = 1) -> Pattern:
        """A new pattern, `generations` earlier. The cells must be objects that did not meet in that time."""
        return self._of(self._cells.rewound(natural("generations", generations)))

    def predecessor(
        self, generations: int = 1, *, margin: int | None = None, effort: int | None = None
    ) -> Pattern:
        """Any pattern that becomes this one in `generations`, within `margin` cells of its bounds.

        `effort` is as for `reverse`. If none is found, the `ValueError` says whether none can exist.
        """
        limits = optional("effort", effort), None if margin is None else natural("margin", margin), 1
        return self._of(_native.predecessor(self._cells, natural("generations", generations), limits))

    def replace(self, needle: Source, new: Source) -> Pattern:
        """A copy with `new` in each place that `find` lists for `needle`.

        `new` is drawn in the needle's coordinates, and is run, turned and moved as the needle was.
        """
        others = Pattern(needle), Pattern(new)
        return self._of(self._cells.replaced(*(other._cells for other in others)))

    def with_state(self, cells: Source, state: int) -> Pattern:
        """A copy with the live cells of `cells` put in a state of LifeHistory, from 0 to 6."""
        return self._of(self._cells.with_state(Pattern(cells)._cells, _state(state)))

    def without_history(self) -> Pattern:
        """A copy with only the live cells, and no marks."""
        return self._of(self._cells.with_history(False))

    def translated(self, dx: int, dy: int) -> Pattern:
        """Moved `dx` to the right and `dy` down."""
        return self._of(self._cells.translated(dx, dy))

    def turned(self, turn: str) -> Pattern:
        """Turned about the cell 0,0.

        `turn` is "rot90" (clockwise), "rot180", "rot270", "flip-x" (x becomes -x), "flip-y", "swap-xy"
        or "swap-xy-flip". `TURNS` has these and "identity", for a loop over all eight.
        """
        check_texts(turn=turn)
        return self._of(self._cells.turned(turn))

    def cropped(self, x: int, y: int, width: int, height: int) -> Pattern:
        """Only the cells inside that window, at the same places."""
        return self._of(self._cells.cropped(as_window((x, y, width, height))))

    def same_cells(self, other: _Cells) -> bool:
        """Whether the same cells live at the same places, whatever the rules, generations and notes."""
        return self._cells.same_cells(Pattern(other)._cells)

    def __or__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        if not self._cells.has_rule_of(other._cells):
            raise ValueError(f"the rules differ: {self.rule} and {other.rule}; give one rule for all")
        return self._of(self._cells.union(other._cells))

    def __and__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._cells.intersection(other._cells))

    def __sub__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._cells.difference(other._cells))

    def __xor__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._cells.symmetric_difference(other._cells))

    def __eq__(self, other: object) -> bool:
        return self._cells == other._cells if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._cells)

    def __str__(self) -> str:
        return self._cells.to_text()

    def __getstate__(self) -> str:
        return self._cells.to_json()

    def __setstate__(self, state: str) -> None:
        self._cells = _native.Pattern.from_json(state)
