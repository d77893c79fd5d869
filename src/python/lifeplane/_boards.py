"""The bounded problem: m by n boards."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _results
from ._arguments import Window, as_boards, check_texts, natural, optional
from ._cells import BATCH_CELLS, as_bytes, batches, check_cells, refuse_stray
from ._image import Image
from ._runs import Run, warn_of_channel

BYTE: np.dtype[Any] = np.dtype(np.uint8)


def step(
    boards: ArrayLike,
    generations: int | ArrayLike = 1,
    *,
    edges: str | None = None,
    rule: str | None = None,
    every: int | None = None,
    at: ArrayLike | None = None,
    window: Window | None = None,
    out: NDArray[Any] | None = None,
    engine: str = "auto",
    threads: int = 0,
) -> NDArray[Any]:
    """The boards `generations` later, as a new array of the same shape and dtype.

    Args:
        boards: 0 and 1 in the shape (..., H, W), with any numeric dtype and any strides.
        generations: How many to run, or a number for each board, broadcast over the leading axes.
        edges: What lies beyond the border: "dead" cells, the other side ("wrap"), or the rest of
            the plane ("infinite"). The default is "dead", or the grid that the rule names.
        rule: Such as "B36/S23" or "HighLife". The default is Life. Under B0 too, 1 is a live cell.
        every: Gives a frame after 0, `every`, 2 * `every`, ... generations and after the last, in
            the shape (..., T, H, W).
        at: In place of `generations`, a list of them: gives a frame after each, in that same shape.
        window: With infinite edges, the (x, y, width, height) to give. The board's top-left is 0,0.
        out: An array to fill and return, which may be `boards`. If it is memory-mapped, it may be larger
            than memory. A value that is no cell is refused before anything is written.
        engine: "auto", "sparse", "tiles" or "hashlife". All give the same cells.
        threads: The most to use. 0 is one for each core.
    """
    array = as_boards(boards)
    warn_of_channel(array)
    is_plain = type(generations) is int and every is None and at is None and window is None and out is None
    if is_plain and array.dtype is BYTE and array.flags.c_contiguous:
        # The checks below take longer than stepping a small board, so run them only to explain a failure.
        later = _results.empty(array.shape, BYTE)
        try:
            when = (cast(int, generations), None, None, None)
            _native.step(array, later, when, (edges, rule, engine, threads, None))
            return later
        except (TypeError, ValueError, OverflowError):
            pass
    run = Run(array, (generations, 1), every, at, (edges, rule, engine, threads, window))
    shape = (*run.sides, *run.frame)
    if out is None:
        out = _results.empty(shape, array.dtype)
    elif not isinstance(out, np.ndarray) or out.dtype.kind not in "biufc":
        raise TypeError("out must be an array of numbers")
    elif not out.flags.writeable:
        raise ValueError("out is read-only: give an array that can be written")
    elif out.shape != shape:
        raise ValueError(f"out must have the shape {shape}, and this has {out.shape}")
    elif array.ndim > 2:
        # One board is checked whole as it is read, but a stack is written batch by batch.
        check_cells(array)
    _fill(out, run)
    return out


def _layout(array: NDArray[Any]) -> tuple[object, ...]:
    """Equal for two views of the same cells, such as a memory map and the plain array of it."""
    return array.ctypes.data, array.shape, array.strides, array.itemsize


def _fill(later: NDArray[Any], run: Run) -> None:
    """Steps the boards into `later`, converting each batch to bytes in C order."""
    is_in_place = _layout(later) == _layout(run.boards)
    boards = run.boards.copy() if not is_in_place and np.may_share_memory(later, run.boards) else run.boards
    cells_each = max(1, math.prod(later.shape[boards.ndim - 2 :]), math.prod(boards.shape[-2:]))
    for batch in batches(boards.shape[:-2], max(1, BATCH_CELLS // cells_each)):
        cells, room = as_bytes(boards[batch], boards), later[batch]
        is_direct = room.itemsize == 1 and room.flags.c_contiguous and not is_in_place
        stepped = room.view(np.uint8) if is_direct else np.empty(room.shape, np.uint8)
        try:
            _native.step(cells, stepped, run.when(batch), run.options)
        except ValueError as error:
            refuse_stray(boards, error)
        if not is_direct:
            room[...] = stepped


def picture(
    boards: ArrayLike, *, scale: int | None = None, theme: str = "dark", fps: float | None = None
) -> Image:
    """A PNG of a board, or a GIF of a film in the shape (T, H, W), for a notebook or a file.

    Each cell is `scale` pixels wide. By default that is what fits. `theme` is "dark" or "light". A short
    film shows 2 frames a second unless `fps` says otherwise, and a long one up to 14.
    """
    check_texts(theme=theme)
    array = as_boards(boards)
    if array.ndim > 3 or array.size == 0:
        raise ValueError(f"a picture shows one board or one film, and no array of the shape {array.shape}")
    image = Image(_native.draw(as_bytes(array, array), optional("scale", scale), theme, fps))
    return image._with_still(picture(array[0], scale=scale, theme=theme)) if array.ndim == 3 else image


def game_of_life(board: list[list[int]] | NDArray[Any]) -> None:
    """Steps a list of lists by one generation, in place. Everything outside it is dead.

    This is LeetCode 289. After an error the board is as it was.
    """
    if isinstance(board, np.ndarray):
        board[...] = step(board)
        return
    if not isinstance(board, list) or not all(isinstance(row, list) for row in board):
        raise TypeError("only a list of lists or an array can be changed in place: `step` takes the rest")
    if len(set(map(id, board))) < len(board) and any(map(any, board)):
        raise ValueError("some rows are one and the same list, as after [row] * n: copy each row")
    for row, later in zip(board, step(board).tolist() if board else [], strict=True):
        row[:] = later


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """One generation of a board, cell by cell. It prints as tables side by side.

    Attributes:
        number: Which step it is, from 1.
        before: The board before the step.
        neighbours: How many of each cell's neighbours were alive.
        marks: The board between the two passes of the in-place method: -1 is a live cell that
            dies, and -2 a dead one that is born.
        after: The board after the step.
    """

    number: int
    before: NDArray[np.int8]
    neighbours: NDArray[np.int8]
    marks: NDArray[np.int8]
    after: NDArray[np.int8]
    _tables: Sequence[list[str]] = ()

    def __repr__(self) -> str:
        padded = [[line.ljust(max(map(len, table))) for line in table] for table in self._tables]
        return "".join("    ".join(parts).rstrip() + "\n" for parts in zip(*padded, strict=True))


def explain(
    board: ArrayLike, generations: int = 1, *, edges: str = "dead", rule: str | None = None
) -> list[Explanation]:
    """Each of the first `generations` steps of one small board. The arguments are as for `step`."""
    check_texts(edges=edges, rule=rule)
    array = as_boards(board)
    steps = _native.explain(as_bytes(array, array), natural("generations", generations), edges, rule)
    explained: list[Explanation] = []
    for number, (cells, tables) in enumerate(steps, 1):
        before, neighbours, marks, after = np.array(cells, np.int8).T.reshape(4, *array.shape)
        explained.append(Explanation(number, before, neighbours, marks, after, tables))
    return explained
