"""Running boards backward."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_boards, check_texts, natural, naturals, optional
from ._cells import as_bytes, refuse_stray
from ._progress import ProgressLine


@dataclass(frozen=True, eq=False)
class Starts:
    """The result of `reverse`. A board that is neither found nor impossible is undecided.

    Attributes:
        boards: The starts, in the shape and dtype of the input. One that was not found is all 0.
        found: For each board, whether running its start forward gives it.
        impossible: For each board, whether it is proved to have no start.
    """

    boards: NDArray[Any]
    found: NDArray[np.bool_]
    impossible: NDArray[np.bool_]


def reverse(
    boards: ArrayLike,
    generations: ArrayLike = 1,
    *,
    edges: str | None = None,
    rule: str | None = None,
    effort: int | None = None,
    threads: int = 0,
    progress: bool | None = None,
) -> Starts:
    """For each board a start that becomes it in `generations`, or a proof that there is none.

    After Ctrl-C, the `KeyboardInterrupt` has what was found so far as its attribute `starts`.

    Args:
        boards: 0 and 1 in the shape (..., H, W).
        generations: How many to go back, or a number for each board.
        edges: "dead" or "wrap". For the plane, use `Pattern.predecessor`.
        rule: As for `step`.
        effort: The work after which a board is undecided. The default, 200,000, takes about 20 seconds.
        threads: The most to use, each with a board of its own. 0 is one for each core.
        progress: As for `fates`.
    """
    check_texts(edges=edges, rule=rule)
    if edges is not None and edges.lower() == "infinite":
        raise ValueError("a start on the plane may be larger than its board: use Pattern.predecessor")
    array = as_boards(boards)
    each = np.ascontiguousarray(np.broadcast_to(naturals("generations", generations), array.shape[:-2]))
    limits = optional("effort", effort), None, natural("threads", threads)
    earlier, results = np.zeros(array.shape, np.uint8), np.zeros(array.shape[:-2], np.int8)

    def so_far() -> Starts:
        return Starts(earlier.astype(array.dtype), np.asarray(results > 0), np.asarray(results < 0))

    line = ProgressLine(results.size, progress)
    try:
        _native.reverse(as_bytes(array, array), each, (earlier, results), (edges, rule), limits, line.show)
    except ValueError as error:
        refuse_stray(array, error)
    except KeyboardInterrupt as interrupt:
        interrupt.starts = so_far()  # type: ignore[attr-defined]
        raise
    finally:
        line.clear()
    return so_far()
