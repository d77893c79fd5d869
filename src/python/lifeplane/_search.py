"""Soup searches, in this process or on an executor."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from functools import partial
from itertools import islice
from threading import Thread
from typing import Any

from . import _native
from ._arguments import FilePath, check_texts, natural
from ._plane import Pattern

# A search is cut into about so many shards, within these sizes. Each shard must measure its own ten
# longest lives, and none can be stopped.
USUAL_SHARDS, SMALLEST_SHARD, LARGEST_SHARD = 64, 500, 20_000

SAVE_SECONDS = 30

# How long a search that has ended waits for its shards to be cancelled.
CANCEL_SECONDS = 0.2

# How much of each list `print` shows.
PRINTED_ROWS = 10


class Haul:
    """What some soups leave. It does not depend on threads, or on how the work was cut.

    Hauls add with `+` and `sum`, which refuse other rules or symmetries, and any soup that both have.
    `Haul()` has no soups, and `Haul.load` reads a file. `print` shows the head of each list.
    """

    def __init__(self) -> None:
        self._haul = _native.Haul()

    @staticmethod
    def _of(native: _native.Haul) -> Haul:
        haul = Haul()
        haul._haul = native
        return haul

    @staticmethod
    def load(path: FilePath) -> Haul:
        """Reads a haul that `save`, `search` or the command line wrote."""
        return Haul._of(_native.Haul.load(path))

    def save(self, path: FilePath) -> None:
        """Writes JSON, whole or not at all. It replaces only a haul whose soups are all in this one."""
        self._haul.save(path)

    def to_dict(self) -> dict[str, Any]:
        """All of it, as in its file."""
        record: dict[str, Any] = json.loads(self._haul.to_json())
        return record

    @property
    def soups(self) -> int:
        """How many soups were run."""
        return self._haul.soups()

    @property
    def rule(self) -> str:
        """The rule that they ran under."""
        return str(self.to_dict()["rule"])

    @property
    def symmetry(self) -> str:
        """Their symmetry."""
        return str(self.to_dict()["symmetry"])

    @property
    def ranges(self) -> list[dict[str, Any]]:
        """Which soups they were: "seed", "first" and "count"."""
        return list(self.to_dict()["ranges"])

    @property
    def counts(self) -> dict[str, int]:
        """How many of each object they leave, by apgcode, commonest first."""
        return {find["apgcode"]: find["count"] for find in self.census}

    @property
    def census(self) -> list[dict[str, Any]]:
        """Each object, commonest first: "apgcode", "name", "count", and some soups' ids as "samples"."""
        return list(self.to_dict()["census"])

    @property
    def rare_finds(self) -> list[dict[str, Any]]:
        """Those of the `census` seen once, or at most once in 1,000 soups: first each period's rarest."""
        finds = {find["apgcode"]: find for find in self.census}
        return [finds[apgcode] for apgcode in self._haul.rare_finds()]

    @property
    def longest(self) -> list[dict[str, Any]]:
        """The ten soups that take longest to settle: "id" and "lifespan"."""
        return list(self.to_dict()["longest"])

    @property
    def undecided(self) -> list[str]:
        """The ids of the first 1,000 soups that explode or outlast their budget."""
        return list(self.to_dict()["undecided"])

    def soup(self, id: str) -> Pattern:
        """The soup of that id, in this haul's symmetry and under its rule."""
        return Pattern(self._haul.soup_name(id), rule=self.rule)

    def __add__(self, other: Haul) -> Haul:
        return self._of(self._haul.plus(other._haul)) if isinstance(other, Haul) else NotImplemented

    def __radd__(self, other: int) -> Haul:
        return self if other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._haul == other._haul if isinstance(other, Haul) else NotImplemented

    def __repr__(self) -> str:
        counts = self.counts
        return (
            f"<Haul: {self.soups:,} soups of {self.symmetry} under {self.rule} "
            f"left {sum(counts.values()):,} objects of {len(counts):,} kinds>"
        )

    def __str__(self) -> str:
        def row(find: dict[str, Any]) -> str:
            return f"{find['count']:12,}  {find['name'] or '-':22}  {find['apgcode']}"

        lists = {
            "census": [row(find) for find in self.census[:PRINTED_ROWS]],
            "rare_finds": [
                f"{row(find)}  in {find['samples'][0]}" for find in self.rare_finds[:PRINTED_ROWS]
            ],
            "longest": [f"{soup['lifespan']:12,}  {soup['id']}" for soup in self.longest],
            "undecided": [f"{'':12}  {id}" for id in self.undecided[:PRINTED_ROWS]],
        }
        return "\n".join(
            [repr(self), *(f"{title}:\n" + "\n".join(rows) for title, rows in lists.items() if rows)]
        )

    def __getstate__(self) -> str:
        return self._haul.to_json()

    def __setstate__(self, state: str) -> None:
        self._haul = _native.Haul.from_json(state)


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
        in_flight: The most shards that the executor has at a time. It should be above its workers.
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
        # A shard cannot be stopped from here, so it ends by itself.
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
    due = time.monotonic()
    try:
        for part in more:
            haul._haul = (haul + part)._haul
            if path is not None and time.monotonic() >= due:
                haul.save(path)
                due = time.monotonic() + SAVE_SECONDS
    finally:
        if path is not None:
            haul.save(path)


def _cancel(futures: list[Future[Haul]]) -> None:
    """On a cluster each takes a message to the scheduler and back, so a thread goes on with the rest."""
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
        # On Windows, only the end of a wait lets Ctrl-C in.
        wait(flying, timeout=0.25, return_when=FIRST_COMPLETED)
        done = {future for future in flying if future.done()}
        # From here on a shard may have ended early, which would leave a gap behind it.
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
