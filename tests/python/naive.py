"""Life by its definition, to hold the module against."""

from collections import Counter

import numpy as np

Cells = set[tuple[int, int]]
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def advance(cells: Cells, generations: int) -> Cells:
    for _ in range(generations):
        counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in AROUND)
        cells = {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}
    return cells


def step(boards: np.ndarray, generations: int, edges: str = "dead") -> np.ndarray:
    def padded(cells: np.ndarray, margin: int, mode: str) -> np.ndarray:
        return np.pad(cells, [(0, 0)] * (cells.ndim - 2) + [(margin, margin)] * 2, mode)

    margin = generations if edges == "infinite" else 0
    cells = padded((boards == 1).astype(int), margin, "constant")
    for _ in range(generations):
        ringed = padded(cells, 1, "wrap" if edges == "wrap" else "constant")
        counts = sum(np.roll(ringed, shift, (-2, -1)) for shift in AROUND)[..., 1:-1, 1:-1]
        cells = ((counts == 3) | ((counts == 2) & (cells == 1))).astype(int)
    return cells[..., margin : margin + boards.shape[-2], margin : margin + boards.shape[-1]]


def fate(board: np.ndarray, edges: str) -> tuple[int, int, int]:
    """The lifespan, the period, and the population then."""
    seen: dict[bytes, int] = {}
    board = step(board, 0)
    while board.tobytes() not in seen:
        seen[board.tobytes()] = len(seen)
        board = step(board, 1, edges)
    return seen[board.tobytes()], len(seen) - seen[board.tobytes()], int(board.sum())
