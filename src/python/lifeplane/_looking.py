"""Looking at cells on the plane: their figures, arrays, films, pictures and files."""

from __future__ import annotations

import json
import operator
import os
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import FilePath, Window, as_window, check_texts, natural, optional
from ._image import Image

Counts: TypeAlias = NDArray[np.unsignedinteger[Any]]


def _counts(frames: tuple[NDArray[np.uint8], list[int]]) -> Counts:
    data, (*shape, size) = frames
    return data.view(f"<u{size}").reshape(shape)


def _look(zoom: int | None, scale: int | None, theme: str) -> dict[str, object]:
    check_texts(theme=theme)
    return {"zoom": optional("zoom", zoom), "scale": optional("scale", scale), "theme": theme}


def _framing(window: Window | None, margin: int | None) -> dict[str, object]:
    return {
        "window": None if window is None else as_window(window),
        "margin": None if margin is None else natural("margin", margin),
    }


class _Cells:
    """The methods that patterns and universes share. None of them changes the cells.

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
        gif: dict[str, object] | None = None,
    ) -> _native.Film:
        if follow and (track or loop):
            raise ValueError("follow goes with neither track nor loop, which move the window themselves")
        times = {
            "generations": natural("generations", generations),
            "every": None if every is None and gif else natural("every", cast(int, every), 1),
        }
        motion = {"follow": bool(follow), "track": bool(track), "loops": bool(loop)}
        return self._universe().film(
            {**times, **_framing(window, margin), **motion, **(gif or {})}, bool(gif)
        )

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

    def cells(self) -> NDArray[np.int64]:
        """The live cells as rows of x and y, in no promised order. There may be up to 2^26."""
        return self._universe().cells().reshape(-1, 2)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The live cells as tuples of x and y."""
        return ((x, y) for x, y in self.cells().tolist())

    def __bool__(self) -> bool:
        """Whether any cell is alive."""
        return self.population > 0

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
        """The cells within `bounds`, as an array like that of `window`."""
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
        """The sum of the frames that `film` would give, the present one too: how often each cell lives.

        It takes no memory for the frames. Its type is `int64`, or `uint64` if that would not hold it.
        """
        frames = self._film(generations, every, window, follow, track).sum(natural("zoom", zoom, 1))
        array: Counts = _counts(frames)[0]
        return array.astype(np.int64) if int(array.max(initial=0)) < 2**63 else array

    def bounds_over(
        self, generations: int, *, every: int = 1, follow: bool = False, track: bool = False
    ) -> Window:
        """The smallest window that holds every frame that `film` would give, or one cell if nothing lives.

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
        """For each frame of a `film`: generation, population, and x, y, width and height of the bounds."""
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
        return Image(self._universe().png(_framing(window, margin) | _look(zoom, scale, theme)))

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
        """The coming generations as a GIF, drawn like a `picture`. Without `every` it has at most 301 frames.

        It shows 14 frames a second, or `fps`, up to 50. With `loop` it runs `generations` first, and then
        shows one period without a seam: of an oscillator, a tracked spaceship, or a gun, puffer or rake
        whose streams have filled the window. The first and the last frame show for `hold` seconds.
        """
        gif = _look(zoom, scale, theme) | {"fps": fps, "hold": hold}
        film = self._film(generations, every, window, follow, track, margin=margin, loop=loop, gif=gif)
        still = self.picture(window=window, theme=theme)
        return Image(film.gif())._with_still(still)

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

    def _repr_png_(self) -> bytes:
        return bytes(self.picture())

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__}: population {self.population}, generation {self.generation}, "
            f"bounds {self.bounds}, rule {self.rule}>"
        )
