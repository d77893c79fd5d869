"""Races the installed Python module against numpy on random boards, and times its measurements of them."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import lifeplane
import numpy as np

# Shape, generations and edges.
WORKLOADS = [
    ((100_000, 32, 32), 1, "wrap"),
    ((100_000, 32, 32), 5, "dead"),
    ((100_000, 32, 32), 100, "wrap"),
    ((100_000, 16, 16), 100, "dead"),
    ((20_000, 25, 25), 20, "infinite"),
    ((1024, 1024), 1, "dead"),
    ((1024, 1024), 2000, "wrap"),
    ((4, 3), 1, "dead"),
]
ROUNDS = 3


def numpy_step(boards: np.ndarray, generations: int, edges: str) -> np.ndarray:
    """Separable sums on bytes, a cache's worth of boards at a time."""
    height, width = boards.shape[-2:]
    stack, margin = boards.reshape(-1, height, width), 1 + generations // 2 * (edges == "infinite")
    result, share = np.empty_like(stack), max(1, 200_000 // ((height + 2 * margin) * (width + 2 * margin)))
    for first in range(0, len(stack), share):
        part = stack[first : first + share]
        cells = np.zeros((len(part), height + 2 * margin, width + 2 * margin), np.uint8)
        window = cells[:, margin:-margin, margin:-margin]
        window[...] = part
        for _ in range(generations):
            if edges == "wrap":
                cells[:, 0], cells[:, -1] = cells[:, -2], cells[:, 1]
                cells[:, :, 0], cells[:, :, -1] = cells[:, :, -2], cells[:, :, 1]
            line, pitch = cells.reshape(-1), cells.shape[2]
            threes = line[:-2] + line[1:-1] + line[2:]
            middle = line[pitch + 1 : -pitch - 1]
            around = threes[: -2 * pitch] + threes[pitch:-pitch] + threes[2 * pitch :] - middle
            middle[...] = (around | middle) == 3
            if edges != "wrap":
                cells[:, 0] = cells[:, -1] = cells[:, :, 0] = cells[:, :, -1] = 0
        result[first : first + share] = window
    return result.reshape(boards.shape)


def seconds(work: Callable[[], object]) -> float:
    """For one call. A short one is repeated."""
    calls, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < 0.05:
        work()
        calls += 1
    return elapsed / calls


def race() -> None:
    print("| Shape | Generations | Edges | numpy (s) | lifeplane (s) | Ratio |\n|---|--:|---|--:|--:|--:|")
    for shape, generations, edges in WORKLOADS:
        boards = np.random.default_rng(0).integers(0, 2, shape, np.uint8)
        pair = [partial(step, boards, generations, edges=edges) for step in (numpy_step, lifeplane.step)]
        assert np.array_equal(pair[0](), pair[1]())
        rounds = [[seconds(work) for work in pair] for _ in range(ROUNDS)]
        theirs, ours = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {shape} | {generations} | {edges} | {theirs:.2g} | {ours:.2g} | {theirs / ours:.1f} |")


def measure() -> None:
    print("\n| Shape | Job | Seconds |\n|---|---|--:|")
    for shape in [(100_000, 32, 32), (2_000, 200, 200)]:
        boards, others = np.random.default_rng(0).integers(0, 2, (2, *shape), np.uint8)
        populations = partial(lifeplane.populations, boards, 300, every=1, edges="wrap")
        jobs = {
            "300 steps": partial(lifeplane.step, boards, 300, edges="wrap"),
            "Their populations": populations,
            "Their damage": partial(populations, against=others),
            "10,000 steps": partial(lifeplane.step, boards, 10_000, edges="wrap"),
            "Fates": partial(lifeplane.fates, boards, edges="wrap"),
        }
        for name, work in jobs.items():
            print(f"| {shape} | {name} | {statistics.median(seconds(work) for _ in range(ROUNDS)):.2g} |")


if __name__ == "__main__":
    race()
    measure()
