"""The bounded problem: m by n boards."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _results
from ._arguments import as_boards, as_bytes, check_texts, natural, refuse_stray
from ._threads import share_out

# Boards are stepped in batches that yield about so many cells. That bounds what is copied for other
# types and strides, and how long Ctrl-C waits for the copies.
BATCH_CELLS = 1 << 25

# A short run cuts each of them into so many.
SMALL_BATCHES = 16

# In generations, and in cells.
SHORT_RUN, SMALL_BOARD = 16, 1 << 16
BYTE: np.dtype[Any] = np.dtype(np.uint8)

Batch: TypeAlias = tuple[int | slice, ...]


def step(
    boards: ArrayLike,
    generations: int = 1,
    *,
    edges: str | None = None,
    rule: str | None = None,
    every: int | None = None,
    engine: str = "auto",
    threads: int = 0,
) -> NDArray[Any]:
    """The boards `generations` later, as a new array of the same shape and dtype.

    Args:
        boards: 0 and 1 in the shape (..., H, W), with any numeric dtype and any strides.
        generations: How many to run.
        edges: What lies beyond the border: "dead" cells, the other side ("wrap"), or the rest of
            the plane ("infinite"). The default is "dead", or the grid that the rule names.
        rule: Such as "B36/S23" or "HighLife". The default is Life. Under B0 too, 1 is a live cell.
        every: Gives a frame after 0, `every`, 2 * `every`, ... generations and after the last, in
            the shape (..., T, H, W).
        engine: "auto", "sparse", "tiles" or "hashlife". All give the same cells.
        threads: The most to use. 0 is one for each core.
    """
    # For a short run of a small board, the checks of `_step_any` would take longer than the step.
    is_short = every is None and type(generations) is int and generations < SHORT_RUN
    if is_short and type(boards) is np.ndarray and boards.dtype is BYTE and boards.size < SMALL_BOARD:
        later: NDArray[Any] = np.empty(shape := boards.shape, BYTE)
        try:
            if len(shape) == 2 or (len(shape) == 3 and shape[2] > 1):
                _native.step(boards, later, generations, None, edges, rule, engine, threads)
                return later
        except (TypeError, ValueError, OverflowError):
            pass  # The checks say what is wrong, or put the cells in order.
    return _step_any(
        as_boards(boards), natural("generations", generations), every, edges, rule, engine, threads
    )


def _step_any(
    array: NDArray[Any],
    generations: int,
    every: int | None,
    edges: str | None,
    rule: str | None,
    engine: str,
    threads: int,
) -> NDArray[Any]:
    check_texts(edges=edges, rule=rule, engine=engine)
    shape, frames = array.shape, 1
    if array.ndim > 2 and shape[-1] == 1 and min(shape[-3:-1]) > 1:
        message = f"these are boards of {shape[-2]} by 1: if the last axis is a channel, pass boards[..., 0]"
        warnings.warn(message, stacklevel=3)
    if every is not None:
        every = natural("every", every, 1)
        frames = -(-generations // every) + 1
        shape = (*shape[:-2], frames, *shape[-2:])
    later = _results.empty(shape, array.dtype)
    options, threads = (generations, every, edges, rule, engine), natural("threads", threads)

    def step_batch(batch: Batch, threads: int) -> None:
        cells, room = as_bytes(array[batch], array), later[batch]
        if room.itemsize == 1:
            _native.step(cells, room.view(np.uint8), *options, threads)
        else:
            stepped = np.empty(room.shape, np.uint8)
            _native.step(cells, stepped, *options, threads)
            room[...] = stepped

    if not later.size:
        # There is nothing to step, but the options may be wrong.
        none = np.empty((0, *shape[-2:]), np.uint8)
        _native.step(none, none.copy(), *options, threads)
        return later
    each, small = frames * math.prod(shape[-2:]), BATCH_CELLS // SMALL_BATCHES
    try:
        if generations < SHORT_RUN and engine == "auto" and each <= small < later.size:
            # It is all copying, so each thread takes batches through from end to end, in its own cache.
            share_out(lambda batch: step_batch(batch, 1), _batches(array.shape[:-2], small // each), threads)
        else:
            for batch in _batches(array.shape[:-2], max(1, BATCH_CELLS // each)):
                step_batch(batch, threads)
    except ValueError as error:
        # A batch does not know which board of the whole it starts with.
        refuse_stray(array, error)
    return later


def _batches(sides: tuple[int, ...], most: int) -> Iterator[Batch]:
    """Indices that cut an array with these leading sides into parts of at most so many boards."""
    if math.prod(sides) <= most:
        yield ()
    elif together := most // math.prod(sides[1:]):
        yield from ((slice(first, first + together),) for first in range(0, sides[0], together))
    else:
        yield from ((index, *rest) for index in range(sides[0]) for rest in _batches(sides[1:], most))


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

    def __repr__(self) -> str:
        fates = {1: "lives", 0: ".", -1: "dies", -2: "born"}
        tables = {
            f"step {self.number}": [" ".join(map(str, row)) for row in self.before],
            "neighbours": [" ".join(map(str, row)) for row in self.neighbours],
            "fate": [" ".join(f"{fates[mark]:5}" for mark in row) for row in self.marks],
            "after": [" ".join(map(str, row)) for row in self.after],
        }
        columns = [[title, *rows] for title, rows in tables.items()]
        padded = [[line.ljust(max(map(len, column[:2]))) for line in column] for column in columns]
        return "".join("    ".join(parts).rstrip() + "\n" for parts in zip(*padded, strict=True))


def explain(
    board: ArrayLike, generations: int = 1, *, edges: str = "dead", rule: str | None = None
) -> list[Explanation]:
    """Each of the first `generations` steps of one small board. The arguments are as for `step`."""
    check_texts(edges=edges, rule=rule)
    array = as_boards(board)
    steps = _native.explain(as_bytes(array, array), natural("generations", generations), edges, rule)
    return [
        Explanation(number, *np.array(cells, np.int8).T.reshape(4, *array.shape))
        for number, cells in enumerate(steps, 1)
    ]
