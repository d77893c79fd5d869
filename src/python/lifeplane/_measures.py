"""Questions about a whole stack, answered without its frames."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _results
from ._arguments import Window, as_boards, natural
from ._cells import BATCH_CELLS, Batch, as_bytes, batches, refuse_stray
from ._progress import ProgressLine
from ._runs import Run, checked, warn_of_channel


def _batches(boards: NDArray[Any]) -> Iterator[Batch]:
    """Batches larger than those of `step`, since no frames are unpacked. They keep more threads busy."""
    return batches(boards.shape[:-2], max(1, 4 * BATCH_CELLS // max(1, math.prod(boards.shape[-2:]))))


def populations(
    boards: ArrayLike,
    generations: int | ArrayLike = 0,
    *,
    edges: str | None = None,
    rule: str | None = None,
    every: int | None = None,
    at: ArrayLike | None = None,
    window: Window | None = None,
    against: ArrayLike | None = None,
    engine: str = "auto",
    threads: int = 0,
) -> NDArray[np.signedinteger[Any]]:
    """Counts the live cells in each frame that `step` would give for these arguments. No frame is kept.

    The shape is (...), or (..., T) with `every` or `at`. The type is the smallest signed one that
    holds a full board, so `np.diff` does not wrap around.

    Args:
        against: Other boards, of a shape that broadcasts to that of `boards`. They run too, and the
            cells that differ are counted.
    """
    array = as_boards(boards)
    warn_of_channel(array)
    run = Run(array, (generations, 0), every, at, (edges, rule, engine, threads, window))
    array, others = run.boards, None if against is None else _alike(as_boards(against), run.boards)
    counts = _results.empty(run.sides, np.min_scalar_type(-1 - math.prod(run.frame)).newbyteorder("<"))
    for batch in _batches(array):
        cells = as_bytes(array[batch], array)
        other_cells = None if others is None else as_bytes(others[batch], others)
        room = counts[(*batch, ...)].reshape(-1).view(np.uint8)
        try:
            _native.populations(cells, other_cells, room, run.when(batch), run.options)
        except ValueError as error:
            refuse_stray(others if others is not None and cells.max(initial=0) <= 1 else array, error)
    return counts


def _alike(others: NDArray[Any], boards: NDArray[Any]) -> NDArray[Any]:
    message = f"boards of the shape {boards.shape} cannot be compared with those of the shape {others.shape}"
    if others.shape[-2:] != boards.shape[-2:]:
        raise ValueError(message)
    try:
        return np.broadcast_to(others, boards.shape)
    except ValueError:
        raise ValueError(message) from None


@dataclass(frozen=True, eq=False)
class Fates:
    """What each board of a stack becomes. The arrays have the stack's leading shape.

    Attributes:
        lifespan: The generation at which the cycle begins, or with infinite edges from which the
            objects never meet again. -1 for a board that is undecided or grows for ever.
        period: The period of the final state, or the least that all its objects share. It is 1 for a dead
            board, and 0 for an undecided one.
        population: The population at the lifespan, or else where the search stopped.
        kind: The verdicts of `Pattern.analyze`, such as "dies", "stabilizes" or "puffer".
        census: With infinite edges, the final objects of all decided boards by apgcode, commonest first.
    """

    lifespan: NDArray[np.int64]
    period: NDArray[np.int64]
    population: NDArray[np.int64]
    kind: NDArray[np.str_]
    census: dict[str, int]


def fates(
    boards: ArrayLike,
    *,
    edges: str | None = None,
    rule: str | None = None,
    max_generations: int = 10**6,
    threads: int = 0,
    progress: bool | None = None,
) -> Fates:
    """The exact lifespan, period and last population of each board.

    `boards`, `edges`, `rule` and `threads` are as for `step`.

    Args:
        max_generations: A board that has not settled by then is undecided, and has the lifespan -1.
        progress: Whether a long call counts the boards on standard error. By default it does on a
            terminal and in a notebook.
    """
    array = as_boards(boards)
    warn_of_channel(array)
    options, limit = (
        checked((edges, rule, "auto", threads, None)),
        natural("max_generations", max_generations),
    )
    table, kind = np.empty((*array.shape[:-2], 4), np.int64), np.empty(array.shape[:-2], "U10")
    census: Counter[str] = Counter()
    line = ProgressLine(kind.size, progress)
    try:
        for batch in _batches(array):
            rows = table[batch]
            kinds, objects = _native.fates(as_bytes(array[batch], array), rows, limit, options, line.show)
            kind[batch] = np.array(kinds, str)[rows[..., 3]]
            census.update(dict(objects))
            line.before += rows.size // 4
    except ValueError as error:
        refuse_stray(array, error)
    finally:
        line.clear()
    lifespan, period, population = (table[..., column].copy() for column in range(3))
    return Fates(lifespan, period, population, kind, dict(census.most_common()))
