"""Cells on the infinite plane: at rest in a `Pattern`, and running in a `Universe`."""

from __future__ import annotations

import json
import operator
import os
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FilePath, Window, as_boards, as_window, check_texts, natural, optional
from ._cells import as_bytes
from ._image import Image

Counts: TypeAlias = NDArray[np.unsignedinteger[Any]]
Source: TypeAlias = "FilePath | ArrayLike | set[tuple[int, int]] | Pattern | Universe"


def names(word: str | None = None) -> list[str]:
    """The best-known built-in patterns, or all whose name or apgcode has `word` in it."""
    return _native.names(word)


def _counts(frames: tuple[NDArray[np.uint8], list[int]]) -> Counts:
    data, (*shape, size) = frames
    return data.view(f"<u{size}").reshape(shape)


def _look(
    zoom: int | None, scale: int | None, theme: str, fps: float | None = None
) -> tuple[int | None, int | None, str, float | None]:
    check_texts(theme=theme)
    return optional("zoom", zoom), optional("scale", scale), theme, fps


def _state(state: int) -> int:
    if natural("state", state) > 6:
        raise ValueError(f"the states of LifeHistory are 0 to 6, and not {state}")
    return state


class _Cells:
    """What patterns and universes share. None of it changes them.

    A window is (x, y, width, height). A series has a frame after 0, `every`, 2 * `every`, ...
    generations and after the last.
    """

    _cells: _native.Pattern | _native.Universe

    def _pattern(self) -> _native.Pattern:
        return self._cells if isinstance(self._cells, _native.Pattern) else self._cells.to_pattern()

    def _universe(self) -> _native.Universe:
        return self._cells if isinstance(self._cells, _native.Universe) else _native.Universe(self._cells)

    def _film(
        self,
        generations: int,
        every: int | None,
        window: Window | None,
        follow: bool,
        track: bool,
        *,
        margin: int | None = None,
        loop: bool = False,
        is_gif: bool = False,
    ) -> _native.Film:
        if follow and (track or loop):
            raise ValueError("follow goes with neither track nor loop, which move the window themselves")
        margin = None if margin is None else natural("margin", margin)
        every = None if every is None and is_gif else natural("every", cast(int, every), 1)
        window = None if window is None else as_window(window)
        motion = bool(follow), bool(track), bool(loop), is_gif
        return self._universe().film(natural("generations", generations), every, window, margin, motion)

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._cells.population()

    @property
    def generation(self) -> int:
        """The generation that the cells belong to."""
        return self._cells.generation()

    @property
    def bounds(self) -> Window | None:
        """The smallest (x, y, width, height) that holds every live cell, or None if there is none."""
        return self._cells.bounds()

    @property
    def rule(self) -> str:
        """The rule, such as "B3/S23". Under B0, the cells are those that differ from the background."""
        return self._cells.rule()

    @property
    def has_history(self) -> bool:
        """Whether it keeps the states of LifeHistory."""
        return self._pattern().has_history()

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

    def cells(self) -> NDArray[np.int64]:
        """The live cells as rows of x and y, in no promised order. There may be up to 2^26."""
        return self._universe().cells().reshape(-1, 2)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The same as `cells`, as tuples."""
        return ((x, y) for x, y in self.cells().tolist())

    def __contains__(self, cell: tuple[int, int]) -> bool:
        """Whether the cell (x, y) is alive."""
        try:
            x, y = map(operator.index, cell)
        except (TypeError, ValueError):
            raise TypeError(f"a cell is a pair of integers, x and y, and not {cell!r}") from None
        return max(abs(x), abs(y)) < 2**63 and self._cells.get(x, y)

    def window(self, x: int, y: int, width: int, height: int, *, zoom: int = 1) -> Counts:
        """A part of the plane, as `uint8` in the shape (height, width).

        With `zoom`, each value is the number of live cells in a square of that side, in an unsigned
        type that holds it.
        """
        frames = self._universe().window(as_window((x, y, width, height)), natural("zoom", zoom, 1))
        array: Counts = _counts(frames)[0]
        return array

    def to_array(self, *, zoom: int = 1) -> Counts:
        """The `window` that is just its `bounds`."""
        return self.window(*self.bounds or (0, 0, 0, 0), zoom=zoom)

    def film(
        self,
        generations: int,
        *,
        every: int = 1,
        window: Window | None = None,
        zoom: int = 1,
        follow: bool = False,
        track: bool = False,
    ) -> Counts:
        """The coming generations through a window, in the shape (T, H, W).

        Args:
            generations: How many to run.
            every: A frame is taken after 0, `every`, 2 * `every`, ... of them, and after the last.
            window: (x, y, width, height). The default is `bounds_over` the run.
            zoom: Each value counts the live cells in a square of this side.
            follow: Moves the window along with the middle of the bounding box.
            track: Moves it at the velocity of a spaceship, puffer or rake.
        """
        return _counts(self._film(generations, every, window, follow, track).frames(natural("zoom", zoom, 1)))

    def heat_map(
        self,
        generations: int,
        *,
        every: int = 1,
        window: Window | None = None,
        zoom: int = 1,
        follow: bool = False,
        track: bool = False,
    ) -> NDArray[np.integer[Any]]:
        """The sum of the frames of that `film`, the present one too: how often each cell lives.

        It takes no memory for the frames. Its type is `int64`, or `uint64` if that would not hold it.
        """
        frames = self._film(generations, every, window, follow, track).sum(natural("zoom", zoom, 1))
        array: Counts = _counts(frames)[0]
        return array.astype(np.int64) if int(array.max(initial=0)) < 2**63 else array

    def bounds_over(
        self, generations: int, *, every: int = 1, follow: bool = False, track: bool = False
    ) -> Window:
        """The smallest window that holds every frame of that `film`, or one cell if nothing lives.

        On a bounded grid it is the grid, unless it is to `follow` or the frames would have over 2^32 cells.
        """
        return self._film(generations, every, None, follow, track).window()

    def stats(
        self,
        generations: int,
        *,
        every: int = 1,
        window: Window | None = None,
        follow: bool = False,
        track: bool = False,
    ) -> list[dict[str, Any]]:
        """For each frame of that `film`: generation, population, and x, y, width and height of the bounds."""
        keys = ("generation", "population", "x", "y", "width", "height")
        return [
            dict(zip(keys, (generation, population, *(bounds or [None] * 4)), strict=True))
            for generation, population, bounds in self._film(
                generations, every, window, follow, track
            ).stats()
        ]

    def picture(
        self,
        *,
        window: Window | None = None,
        zoom: int | None = None,
        scale: int | None = None,
        margin: int = 0,
        theme: str = "dark",
    ) -> Image:
        """A PNG of `window`, or of all live cells and marks, with `margin` more cells on each side.

        Each square of `zoom` by `zoom` cells is `scale` pixels wide. By default they are what fits.
        `theme` is "dark" or "light".
        """
        window = None if window is None else as_window(window)
        return Image(self._universe().png(window, natural("margin", margin), _look(zoom, scale, theme)))

    def animation(
        self,
        generations: int = 0,
        *,
        every: int | None = None,
        window: Window | None = None,
        zoom: int | None = None,
        scale: int | None = None,
        follow: bool = False,
        track: bool = False,
        loop: bool = False,
        margin: int | None = None,
        theme: str = "dark",
        fps: float | None = None,
        hold: float | None = None,
    ) -> Image:
        """That `film` as a GIF, drawn like a `picture`. Without `every` it has at most 301 frames.

        It shows 14 frames a second, or `fps`, up to 50. With `loop` it runs `generations` first, and then
        shows one period without a seam: of an oscillator, a tracked spaceship, or a gun, puffer or rake
        whose streams have filled the window. The first and the last frame stand for `hold` seconds.
        """
        film = self._film(generations, every, window, follow, track, margin=margin, loop=loop, is_gif=True)
        still = self.picture(window=window, theme=theme)
        return Image(film.gif(_look(zoom, scale, theme, fps), hold))._with_still(still)

    def save(self, path: FilePath, *, window: Window | None = None) -> None:
        """Writes the cells, or those in `window`, whole or not at all.

        The extension names the format: .rle, .mc, .cells, .lif, .json, .csv or .npy, each also with
        .gz, or .png.
        """
        if os.fspath(path).lower().endswith(".png"):
            self.picture(window=window).save(path)
            return
        pattern = self._pattern()
        pattern.save(path, None if window is None else as_window(window))
        if pattern.has_history() and not os.fspath(path).lower().removesuffix(".gz").endswith(
            (".rle", ".mc")
        ):
            message = f"{os.fspath(path)} has only the live cells: .rle, .mc and .png have the marks too"
            warnings.warn(message, stacklevel=2)

    def analyze(self, max_generations: int = 10**6, *, memory: int | None = None) -> dict[str, Any]:
        """What the cells are or become: the record that `lifeplane analyze --json` prints.

        Its "kind" is "undecided" if that cannot be shown within `max_generations` and `memory` bytes.
        """
        limits = natural("max_generations", max_generations), optional("memory", memory)
        record: dict[str, Any] = json.loads(self._pattern().analyze(*limits))
        return record

    def objects(self) -> list[dict[str, Any]]:
        """The still lifes, oscillators and spaceships in it now: what `lifeplane objects --json` prints."""
        records: list[dict[str, Any]] = json.loads(self._pattern().objects())
        return records

    def find(self, needle: Source) -> list[dict[str, Any]]:
        """Each place where `needle` stands alone, in any orientation and phase: what `lifeplane find` lists.

        A record has "x", "y", "width", "height" and "placement". The needle's text followed by that
        placement is a `Pattern` of just those cells.
        """
        records: list[dict[str, Any]] = json.loads(self._pattern().find(Pattern(needle)._cells))
        return records

    def _repr_png_(self) -> bytes:
        return bytes(self.picture())

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: population {self.population}, generation {self.generation}, "
            f"bounds {self.bounds}, rule {self.rule}>"
        )


class Pattern(_Cells):
    """Live cells at their places on the plane, with a rule, a generation and notes. It never changes.

    `|`, `&` and `-` combine the cells of two, and keep the rest of the first. `==` and `hash` take in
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
        # With a folder in front, a path that is missing cannot be taken for a name.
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
        """The pattern of these pairs of x and y: the way back from `cells`."""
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
        """A new pattern, so many generations later. A `Universe` can limit the threads and the memory."""
        return self._of(self._cells.advanced(natural("generations", generations)))

    def rewind(self, generations: int = 1) -> Pattern:
        """A new pattern, so many generations earlier, if it is made of objects that have not met since."""
        return self._of(self._cells.rewound(natural("generations", generations)))

    def predecessor(
        self, generations: int = 1, *, margin: int | None = None, effort: int | None = None
    ) -> Pattern:
        """Any pattern that becomes this one in `generations`, within `margin` cells of its bounds.

        `effort` is as for `reverse`. If none is found, the `ValueError` says whether that is proved.
        """
        limits = optional("effort", effort), None if margin is None else natural("margin", margin), 1
        return self._of(_native.predecessor(self._cells, natural("generations", generations), limits))

    def replace(self, needle: Source, new: Source) -> Pattern:
        """With `new` in each place that `find` lists for `needle`.

        `new` is drawn in the needle's coordinates, and is run, turned and moved as that was.
        """
        others = Pattern(needle), Pattern(new)
        return self._of(self._cells.replaced(*(other._cells for other in others)))

    def with_state(self, cells: Source, state: int) -> Pattern:
        """With the live cells of `cells` put in a state of LifeHistory, from 0 to 6."""
        return self._of(self._cells.with_state(Pattern(cells)._cells, _state(state)))

    def without_history(self) -> Pattern:
        """Its live cells alone."""
        return self._of(self._cells.with_history(False))

    def translated(self, dx: int, dy: int) -> Pattern:
        """Moved `dx` to the right and `dy` down."""
        return self._of(self._cells.translated(dx, dy))

    def turned(self, turn: str) -> Pattern:
        """Turned about the cell 0,0.

        `turn` is "rot90" (clockwise), "rot180", "rot270", "flip-x" (x becomes -x), "flip-y", "swap-xy"
        or "swap-xy-flip".
        """
        check_texts(turn=turn)
        return self._of(self._cells.turned(turn))

    def cropped(self, x: int, y: int, width: int, height: int) -> Pattern:
        """Only the cells inside that window, at the same places."""
        return self._of(self._cells.cropped(as_window((x, y, width, height))))

    def same_cells(self, other: Pattern | Universe) -> bool:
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


class Universe(_Cells):
    """Cells on the plane that change in place.

    Whatever ends a call, Ctrl-C too, the cells are exactly those of `generation`, and the run can go
    on. A call that meets another thread's change raises `RuntimeError`.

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
        """Runs so many generations."""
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
