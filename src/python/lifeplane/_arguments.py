"""Checks of what callers pass: counts, and arrays of cells."""

import operator
import os
from collections.abc import Mapping
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

FilePath: TypeAlias = str | os.PathLike[str]
Window: TypeAlias = tuple[int, int, int, int]


def natural(name: str, value: SupportsIndex, least: int = 0) -> int:
    """`value` as an integer from `least` to 2^64 - 1."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, such as 10**6, and not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, and not {number}")
    if number >> 64:
        raise OverflowError(f"{name} must be below 2**64")
    return number


def optional(name: str, value: int | None) -> int | None:
    """`value` as an integer of at least 1, or None."""
    return None if value is None else natural(name, value, 1)


def naturals(name: str, values: ArrayLike) -> NDArray[np.uint64]:
    """`values` as an array of non-negative integers."""
    array = np.asarray(values)
    if array.dtype.kind in "fO" and not isinstance(values, np.ndarray):
        # numpy makes floats of a list with both small integers and some from 2^63 on.
        exact = np.asarray(values, object)
        return np.array([natural(name, value) for value in exact.flat], np.uint64).reshape(exact.shape)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers below 2**64, and not of the type {array.dtype}")
    if array.size and array.min() < 0:
        raise ValueError(f"{name} must be at least 0, and not {array.min()}")
    return np.array(array, np.uint64, order="C")


def as_window(window: Window) -> Window:
    x, y, width, height = window
    return x, y, natural("width", width), natural("height", height)


def check_texts(**arguments: object) -> None:
    """Raises TypeError unless each argument is a string or None."""
    for name, value in arguments.items():
        if not isinstance(value, str | None):
            raise TypeError(f"{name} must be a text, and not {value!r}")


def as_boards(boards: ArrayLike) -> NDArray[Any]:
    """An array of numbers with the shape (..., H, W). An array is not copied."""
    try:
        array = np.asarray(boards)
    except ValueError:
        _refuse_ragged(boards)
        raise
    if array.dtype.kind not in "biufcO" or (array.dtype == object and array.ndim == 0):
        raise TypeError(_why_no_cells(boards, array))
    if array.ndim < 2:
        raise ValueError(f"a board has 2 dimensions, not {array.ndim}")
    return array


def _why_no_cells(given: object, array: NDArray[Any]) -> str:
    if isinstance(given, str):
        return "a text is no array of cells: give a list of lists, or read it with np.load or Pattern"
    if isinstance(given, set | frozenset):
        return "a set is no array of cells: `Pattern` takes it as pairs of x and y, and `advance` runs that"
    if hasattr(given, "advance"):
        return f"a {type(given).__name__} is no array of cells: `advance` runs it, and `window` gives one"
    if array.ndim == 0 or isinstance(given, Mapping):
        return f"{type(given).__name__} is no array of cells"
    return f"cells are the numbers 0 and 1, and not of the type {array.dtype}"


def _refuse_ragged(rows: Any) -> None:
    widths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for number, width in enumerate(widths, 1):
        if width != widths[0]:
            message = f"row {number}: this row has {width} values, but the first has {widths[0]}"
            raise ValueError(message) from None
