"""The bounded problem: m by n boards."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _results
from ._arguments import as_boards, as_bytes, check_texts, natural, refuse_stray

# Other types and strides are converted in batches that yield about so many cells. That bounds what is
# copied, and how long Ctrl-C waits for the copies.
BATCH_CELLS = 1 << 25

BYTE: np.dtype[Any] = np.dtype(np.uint8)

Batch: TypeAlias = tuple[int | slice, ...]
Options: TypeAlias = tuple[int, int | None, str | None, str | None, str, int]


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
    array = as_boards(boards)
    shape = array.shape
    if shape[-1] == 1 and array.ndim > 2 and min(shape[-3:-1]) > 1:
        message = f"these are boards of {shape[-2]} by 1: if the last axis is a channel, pass boards[..., 0]"
        warnings.warn(message, stacklevel=2)
    if every is not None:
        frames = _native.frames(natural("generations", generations), natural("every", every, 1))
        shape = (*shape[:-2], frames, *shape[-2:])
    later = _results.empty(shape, array.dtype)
    try:
        if array.dtype is BYTE and array.flags.c_contiguous:
            _native.step(array, later, generations, every, edges, rule, engine, threads)
        else:
            _step_converted(array, later, (generations, every, edges, rule, engine, threads))
    except (TypeError, ValueError, OverflowError) as error:
        # These checks take longer than the step of a small board, so they only name the cause.
        check_texts(edges=edges, rule=rule, engine=engine)
        natural("generations", generations)
        natural("threads", threads)
        if isinstance(error, ValueError):
            refuse_stray(array, error)
        raise
    return later


def _step_converted(array: NDArray[Any], later: NDArray[Any], options: Options) -> None:
    """Fills `later` by way of bytes in C order."""
    cells_each = max(1, math.prod(later.shape[array.ndim - 2 :]))
    for batch in _batches(array.shape[:-2], max(1, BATCH_CELLS // cells_each)):
        cells, room = as_bytes(array[batch], array), later[batch]
        if room.itemsize == 1:
            _native.step(cells, room.view(np.uint8), *options)
        else:
            stepped = np.empty(room.shape, np.uint8)
            _native.step(cells, stepped, *options)
            room[...] = stepped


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
