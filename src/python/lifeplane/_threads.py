"""Short jobs that release the GIL, on several threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Thread
from typing import TypeVar

Job = TypeVar("Job")

# The jobs are bound by memory, which more threads would only wait for.
MOST_THREADS = 8


def share_out(work: Callable[[Job], None], jobs: Iterable[Job], threads: int) -> None:
    """Does each job on one of `threads`, or for 0 of the cores. The calling thread works too."""
    waiting, errors = deque(jobs), list[BaseException]()

    def take_jobs() -> None:
        try:
            while True:
                try:
                    job = waiting.popleft()
                except IndexError:
                    return
                work(job)
        except BaseException as error:
            waiting.clear()
            errors.append(error)

    helpers: list[Thread] = []
    # If the system starts no more threads, fewer do the work.
    with suppress(RuntimeError):
        for _ in range(min(threads or os.cpu_count() or 1, MOST_THREADS, len(waiting)) - 1):
            (helper := Thread(target=take_jobs)).start()
            helpers.append(helper)
    take_jobs()
    for helper in helpers:
        helper.join()
    if errors:
        raise errors[0]
