"""Converts any array of cells to the bytes that the Rust library takes, one batch of boards at a time."""

import math
from collections.abc import Iterator
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Boards go to the library in batches of about this many cells. That bounds what is copied for other
# types and strides, and how long Ctrl-C waits for the copies.
BATCH_CELLS = 1 << 25

Batch: TypeAlias = tuple[int | slice, ...]


def batches(sides: tuple[int, ...], most: int) -> Iterator[Batch]:
    """Indices that cut an array with the leading dimensions `sides` into parts of at most `most` boards."""
    if math.prod(sides) <= most:
        yield ()
    elif together := most // math.prod(sides[1:]):
        yield from ((slice(first, first + together),) for first in range(0, sides[0], together))
    else:
        yield from ((index, *rest) for index in range(sides[0]) for rest in batches(sides[1:], most))


def as_bytes(part: NDArray[Any], whole: NDArray[Any]) -> NDArray[np.uint8]:
    """`part` of `whole` as bytes in C order. The values of a `uint8` array are not checked here."""
    if part.dtype.char in "B?":
        cells = np.ascontiguousarray(part).view(np.uint8)
        # A bool array may hold any non-zero byte for true. Pillow uses 255.
        return (cells != 0).view(np.uint8) if part.dtype == bool and cells.max(initial=0) > 1 else cells
    live: NDArray[np.bool_] = np.equal(part, 1, order="C")
    if np.count_nonzero(live) + np.count_nonzero(part == 0) != part.size:
        refuse_stray(whole, ValueError("the cells changed while they were read"))
    return live.view(np.uint8)


def check_cells(boards: NDArray[Any]) -> None:
    """Raises a `ValueError` for the first value that is neither 0 nor 1, if there is one."""
    before = 0
    for batch in batches(boards.shape, BATCH_CELLS) if boards.dtype != bool else ():
        part = boards[batch]
        if part.dtype != np.uint8 or part.max(initial=0) > 1:
            is_stray = (part != 0) & (part != 1)
            if is_stray.any():
                raise ValueError(_describe_stray(boards, before + int(is_stray.argmax()))) from None
        before += part.size


def refuse_stray(boards: NDArray[Any], otherwise: ValueError) -> NoReturn:
    check_cells(boards)
    raise otherwise


def _describe_stray(boards: NDArray[Any], at: int) -> str:
    height, width = boards.shape[-2:]
    board = f"board {at // (height * width) + 1}: " if boards.ndim > 2 else ""
    place = f"{board}row {at // width % height + 1}, column {at % width + 1}"
    index = [int(side) for side in np.unravel_index(at, boards.shape)]
    return f"{place}: {boards.item(at)!r} is not a cell: only 0 and 1 are (index {index})"
