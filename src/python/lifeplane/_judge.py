"""Tests somebody's own step against ours."""

from __future__ import annotations

import json
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native
from ._arguments import check_texts, natural

Cells: TypeAlias = list[list[int]] | set[tuple[int, int]]

# The seconds allowed for one case. The first call may have to compile something.
PATIENCE, FIRST_PATIENCE = 2, 20


@dataclass(frozen=True, repr=False)
class Report:
    """How a solution has done. It prints as the smallest wrong case, with the reason for each wrong cell.

    Attributes:
        cases: How many were tried. A crash or a hang ends the trial early.
        wrong: How many of them got a wrong answer.
        case: The smallest board or set that the solution gets wrong, or None.
        expected: Its next generation.
        got: The solution's answer. It is None too after a crash or a hang.
    """

    cases: int
    wrong: int
    case: Cells | None
    expected: Cells | None
    got: Cells | None
    _text: str = ""

    def __repr__(self) -> str:
        return self._text


def judge(
    solution: Callable[[Any], Any], *, edges: str = "dead", rule: str | None = None, seed: int = 0
) -> Report:
    """Tries a function on over a thousand cases, and shrinks one that it gets wrong.

    Args:
        solution: Gets a board as a list of lists, or with infinite edges a set of (x, y). It returns the
            next generation, or changes its argument as LeetCode asks. Where Python has `signal.setitimer`,
            a call that hangs on the main thread is stopped after some seconds.
        edges: "dead", "wrap" or "infinite".
        rule: The one that the solution follows. The default is Life.
        seed: Chooses the random cases.
    """
    check_texts(edges=edges, rule=rule)
    if not callable(solution):
        raise TypeError(f"the solution is a function, and not {solution!r}")
    is_set, patience = edges.lower() == "infinite", FIRST_PATIENCE

    def cells(listed: Any) -> Any:
        return {(x, y) for x, y in listed} if is_set and listed is not None else listed

    def solve(cases: list[str]) -> tuple[str, str]:
        nonlocal patience
        answers: list[str] = []
        try:
            with _alarm() as set_alarm:
                for case in cases:
                    set_alarm(patience)
                    result = solution(argument := cells(json.loads(case)))
                    answers.append(json.dumps(argument if result is None else result, default=_plain))
                    patience = PATIENCE
        except _TooSlow:
            waited, patience = patience, PATIENCE
            return "hang", f"It had no answer after {waited} seconds, and was stopped."
        except (Exception, SystemExit) as error:
            return "crash", _describe(error)
        return "output", "\n".join(answers)

    text, fields = _native.judge(solve, edges, rule, natural("seed", seed))
    found = json.loads(fields)
    case, expected, got = (cells(found.get(key)) for key in ("case", "expected", "got"))
    return Report(found["cases"], found["wrong"], case, expected, got, text)


def _plain(value: Any) -> Any:
    """Converts what JSON cannot encode: arrays, numpy's numbers, sets and generators."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def _describe(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    lines = "".join(traceback.format_list(frames[-3:])).rstrip()
    return f"It raised {type(error).__name__}: {error}\n{lines}"


class _TooSlow(BaseException):
    """Stops a slow solution. It is a BaseException so that the solution's `except Exception` misses it."""


@contextmanager
def _alarm() -> Iterator[Callable[[float], object]]:
    """Yields a function that sets a timer, in seconds, to raise `_TooSlow`, where timers are available."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield lambda _seconds: None
        return

    def ring(*_: object) -> None:
        raise _TooSlow

    timer, handler = signal.setitimer(signal.ITIMER_REAL, 0), signal.signal(signal.SIGALRM, ring)
    try:
        yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        signal.setitimer(signal.ITIMER_REAL, *timer)
