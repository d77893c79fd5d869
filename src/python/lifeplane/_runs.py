"""What `step`, `populations` and `fates` share: their arguments."""

from __future__ import annotations

import warnings
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Window, as_window, check_texts, natural, naturals, optional
from ._cells import Batch

When: TypeAlias = tuple[int, int | None, NDArray[np.uint64] | None, NDArray[np.uint64] | None]
Options: TypeAlias = tuple[str | None, str | None, str, int, Window | None]


class Run:
    """The checked arguments of a run.

    Attributes:
        boards: Broadcast against the generations, if each board has its own.
        options: The edges, the rule, the engine, the threads and the window.
        sides: The leading dimensions of the result: those of the boards, and for a series the frames.
        frame: The height and the width of what is seen of a board.
    """

    def __init__(
        self,
        boards: NDArray[Any],
        generations_and_default: tuple[int | ArrayLike, int],
        every: int | None,
        at: ArrayLike | None,
        options: Options,
    ) -> None:
        generations, default = generations_and_default
        self.options = checked(options)
        self._generations, self._every = 0, optional("every", every)
        self._at: NDArray[np.uint64] | None = None
        self._each: NDArray[np.uint64] | None = None
        frames: tuple[int, ...] = ()
        is_listed = np.ndim(generations) > 0
        if at is not None:
            if every is not None or is_listed or generations != default:
                raise TypeError("`at` takes the place of `generations` and `every`")
            self._at = naturals("at", at)
            if self._at.ndim != 1:
                raise ValueError("`at` is a list of generations, such as [1, 10, 100]")
            frames = self._at.shape
        elif is_listed:
            if every is not None:
                raise TypeError("`every` needs one number of generations for all boards")
            boards, self._each = _broadcast(boards, naturals("generations", generations))
        else:
            self._generations = natural("generations", cast(int, generations))
            if self._every is not None:
                frames = (_native.frames(self._generations, self._every),)
        window = self.options[-1]
        self.boards = boards
        self.sides = (*boards.shape[:-2], *frames)
        self.frame = boards.shape[-2:] if window is None else (window[3], window[2])

    def when(self, batch: Batch) -> When:
        """The times of a batch of the boards."""
        each = None if self._each is None else np.ascontiguousarray(self._each[batch])
        return self._generations, self._every, self._at, each


def checked(options: Options) -> Options:
    edges, rule, engine, threads, window = options
    check_texts(edges=edges, rule=rule, engine=engine)
    return edges, rule, engine, natural("threads", threads), None if window is None else as_window(window)


def _broadcast(boards: NDArray[Any], each: NDArray[np.uint64]) -> tuple[NDArray[Any], NDArray[np.uint64]]:
    try:
        leading = np.broadcast_shapes(boards.shape[:-2], each.shape)
    except ValueError:
        message = f"generations of the shape {each.shape} do not fit boards of the shape {boards.shape}"
        raise ValueError(message) from None
    if leading != boards.shape[:-2]:
        boards = np.broadcast_to(boards, (*leading, *boards.shape[-2:]))
    return boards, np.broadcast_to(each, leading)


def warn_of_channel(boards: NDArray[Any]) -> None:
    shape = boards.shape
    if shape[-1] == 1 and boards.ndim > 2 and min(shape[-3:-1]) > 1:
        message = f"these are boards of {shape[-2]} by 1: if the last axis is a channel, pass boards[..., 0]"
        warnings.warn(message, stacklevel=3)
