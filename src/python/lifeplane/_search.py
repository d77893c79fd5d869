"""Soup searches, in this process or on an executor."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import partial
from itertools import islice
from threading import Thread

from . import _native
from ._arguments import FilePath, check_texts, natural
from ._haul import Haul

# A search is cut into about USUAL_SHARDS shards, within these sizes. Small shards waste time, since each
# measures its own ten longest lifespans. Large ones are a problem because a running shard cannot be stopped.
USUAL_SHARDS, SMALLEST_SHARD, LARGEST_SHARD = 64, 500, 20_000

# How long a search that has ended waits for its shards to be cancelled.
CANCEL_SECONDS = 0.2


def search(
    seed: str | None = None,
    count: int | None = None,
    *,
    seconds: float | None = None,
    first: int = 0,
    symmetry: str | None = None,
    rule: str | None = None,
    path: FilePath | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
    shard_size: int | None = None,
    in_flight: int = 256,
) -> Haul:
    """Runs Catagolue's random soups, and counts what they leave.

    After Ctrl-C, the `KeyboardInterrupt` has the soups so far as its attribute `haul`.

    Args:
        seed: A soup's id is this text and its number. The default is a random one, or that of the file,
            which then also gives the defaults of `symmetry` and `rule`.
        count: How many soups. Without it, the search runs until Ctrl-C.
        seconds: Ends the search after so long, with the soups so far.
        first: The number of the first soup.
        symmetry: Such as "D8_1". The default is "C1".
        rule: Any without B0, on the unbounded plane. The default is Life.
        path: The haul is saved there about every minute, and however the search ends. The same call
            goes on from the file, and a larger `count` extends it.
        threads: The most to use. 0 is one for each core. That is the default, but for a shard it is 1.
        executor: Runs the search in shards. The haul is the same as without it.
        shard_size: The soups in a shard. The default is from 500 to 20,000.
        in_flight: The most shards that the executor has at a time. It should exceed the worker count.
    """
    check_texts(seed=seed, symmetry=symmetry, rule=rule)
    seconds = math.inf if seconds is None else seconds
    if not seconds >= 0:
        raise ValueError(f"seconds must be at least 0, and not {seconds}")
    first, count = natural("first", first), None if count is None else natural("count", count)
    threads = int(executor is not None) if threads is None else natural("threads", threads)
    haul = Haul() if path is None else Haul._of(_native.Haul.open(path))
    like = haul if seed is None else Haul()
    symmetry = like.symmetry if symmetry is None else symmetry
    rule = like.rule if rule is None else rule
    if seed is None:
        seed = _native.Search.seed_after(haul._haul)
    plan = _native.Search(seed, first, count, symmetry, rule, threads)
    try:
        if executor is None or count == haul.soups:
            plan.run(haul._haul, path, seconds)
            return haul
        plan.check(haul._haul)
        start, end = first + haul.soups, 2**64 - 1 if count is None else first + count
        usual = min(max((end - start) // USUAL_SHARDS, SMALLEST_SHARD), LARGEST_SHARD)
        size = usual if shard_size is None else natural("shard_size", shard_size, 1)
        # A shard cannot be stopped from here, so it gets the time limit too.
        run = partial(search, seed, seconds=seconds, symmetry=symmetry, rule=rule, threads=threads)
        shards = (partial(run, min(size, end - at), first=at) for at in range(start, end, size))
        flying: list[Future[Haul]] = []
        most, deadline = natural("in_flight", in_flight, 1), time.monotonic() + seconds
        try:
            _gather(haul, path, _in_order(executor, shards, flying, most, deadline))
        finally:
            _cancel(flying)
        return haul
    except KeyboardInterrupt as interrupt:
        interrupt.haul = haul  # type: ignore[attr-defined]
        raise


def _gather(haul: Haul, path: FilePath | None, more: Iterator[Haul]) -> None:
    """Adds `more` to `haul` in place, and keeps its file up to date."""
    saver = None if path is None else _native.Saver(path, haul._haul)
    try:
        for part in more:
            haul._haul = (haul + part)._haul
            if saver:
                saver.save_if_due(haul._haul)
    finally:
        if path is not None:
            haul.save(path)


def _cancel(futures: list[Future[Haul]]) -> None:
    """Cancels on a background thread, since on a cluster each future takes a round trip to the scheduler."""
    thread = Thread(target=lambda: [future.cancel() for future in futures], daemon=True)
    thread.start()
    thread.join(CANCEL_SECONDS)


def _in_order(
    executor: Executor,
    shards: Iterator[Callable[[], Haul]],
    flying: list[Future[Haul]],
    most: int,
    deadline: float,
) -> Iterator[Haul]:
    """Runs the shards, and yields their hauls without a gap, so that a search can go on from their sum.

    A haul that comes early is added to those that wait behind the nearest shard still `flying`.
    """
    behind: dict[Future[Haul], Haul] = {}
    while True:
        flying.extend(map(executor.submit, islice(shards, most - len(flying))))
        if not flying:
            return
        # The timeout lets Ctrl-C through on Windows, where a wait cannot be interrupted.
        wait(flying, timeout=0.25, return_when=FIRST_COMPLETED)
        done = {future for future in flying if future.done()}
        # After the deadline a shard may have ended early, which would leave a gap in the soups.
        if time.monotonic() >= deadline:
            return
        earlier: Future[Haul] | None = None
        for future in list(flying):
            if future not in done:
                earlier = future
                continue
            flying.remove(future)
            haul = future.result() + behind.pop(future, Haul())
            if earlier is None:
                yield haul
            else:
                behind[earlier] = behind.get(earlier, Haul()) + haul
