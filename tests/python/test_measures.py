import tracemalloc
from pathlib import Path
from typing import Any

import lifeplane as lp
import naive
import numpy as np
import pytest

CELLS = np.random.default_rng(2).integers(0, 2, (2, 3, 7, 9), np.uint8)
EDGES = ("dead", "wrap", "infinite")


def naive_film(boards: np.ndarray, times: list[int], edges: str) -> np.ndarray:
    return np.stack([naive.step(boards, generations, edges) for generations in times], -3)


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize("edges", EDGES)
def test_listed_times_populations_and_damage_are_the_naive_ones(edges: str) -> None:
    film, other = (naive_film(boards, [4, 0, 1], edges) for boards in (CELLS, CELLS[0]))
    assert np.array_equal(lp.step(CELLS, at=[4, 0, 1], edges=edges), film)
    counts = lp.populations(CELLS.astype(float), at=[4, 0, 1], edges=edges)
    assert (counts.dtype, counts.tolist()) == (np.int8, film.sum((-2, -1)).tolist())
    damage = lp.populations(CELLS, at=[4, 0, 1], edges=edges, against=CELLS[0])
    assert np.array_equal(damage, (film != other).sum((-2, -1)))
    assert lp.populations(CELLS[0, 0], 4, edges=edges) == film[0, 0, 0].sum()


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize("edges", EDGES)
def test_generations_are_broadcast_over_the_leading_axes(edges: str) -> None:
    film = naive_film(CELLS, list(range(6)), edges)
    for deltas in ([[5, 0, 2], [1, 1, 4]], [3, 0, 5], np.array([[2], [5]], np.int8)):
        each = np.broadcast_to(deltas, (2, 3))
        wanted = np.take_along_axis(film, each[..., None, None, None], 2)[:, :, 0]
        assert np.array_equal(lp.step(CELLS, deltas, edges=edges), wanted)
        assert np.array_equal(lp.populations(CELLS, deltas, edges=edges), wanted.sum((-2, -1)))
    assert np.array_equal(lp.step(CELLS[0, 0], range(6), edges=edges), film[0, 0])


@pytest.mark.usefixtures("batches")
def test_a_window_fills_any_array(tmp_path: Path) -> None:
    wanted = naive.step(np.pad(CELLS, [(0, 0), (0, 0), (2, 2), (3, 3)]), 6, "infinite")
    mapped = np.lib.format.open_memmap(tmp_path / "out.npy", "w+", np.uint8, wanted.shape)
    for out in (None, mapped, np.ones(wanted.shape, np.float32), np.ones(wanted.shape, bool, order="F")):
        later = lp.step(CELLS, 6, edges="infinite", window=(-3, -2, 15, 11), out=out)
        assert np.array_equal(later, wanted)
        assert out is None or later is out


@pytest.mark.usefixtures("batches")
def test_out_may_be_the_boards_or_overlap_them() -> None:
    boards = CELLS.copy()
    assert np.array_equal(lp.step(boards, 2, out=boards), naive.step(CELLS, 2))
    boards = CELLS.copy()
    assert np.array_equal(lp.step(boards, 2, out=boards[::-1, ::-1]), naive.step(CELLS, 2))


def test_populations_take_no_memory_for_frames() -> None:
    boards = np.random.default_rng(3).integers(0, 2, (100, 16, 16), np.uint8)
    tracemalloc.start()
    counts = lp.populations(boards, 2000, every=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (counts.shape, counts.dtype) == ((100, 2001), np.int16)
    assert peak < 2 * counts.nbytes


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_fates_are_the_naive_ones(edges: str) -> None:
    fates = lp.fates(CELLS, edges=edges)
    for index in np.ndindex(2, 3):
        found = (fates.lifespan[index], fates.period[index], fates.population[index])
        assert found == naive.fate(CELLS[index], edges)
        assert (fates.kind[index] == "dies") == (fates.population[index] == 0)


@pytest.mark.usefixtures("batches")
def test_fates_on_the_plane_are_the_published_ones() -> None:
    starts = [lp.Pattern(name) for name in ("r-pentomino", "diehard", "gosper-glider-gun", "acorn")]
    boards = np.stack([start.window(*start.bounds[:2], 36, 9) for start in starts])
    fates = lp.fates(boards, edges="infinite", max_generations=2000)
    assert fates.kind.tolist() == ["stabilizes", "dies", "gun", "undecided"]
    assert (fates.lifespan.tolist(), fates.period.tolist()) == ([1103, 130, -1, -1], [4, 1, 30, 0])
    assert fates.population[:2].tolist() == [116, 0]
    assert list(fates.census.items())[:2] == [("xs4_33", 8), ("xq4_153", 6)]


def test_a_long_search_for_fates_shows_its_progress_and_heeds_ctrl_c(monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal:
        text = ""

        def write(self, text: str) -> None:
            self.text += text
            if "boards" in text:
                raise KeyboardInterrupt

        def flush(self) -> None:
            pass

    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr("lifeplane._progress.PROGRESS_DELAY", 0)
    chaos = np.random.default_rng(4).integers(0, 2, (1200, 32, 32))
    with pytest.raises(KeyboardInterrupt):
        lp.fates(chaos, rule="B34/S34", edges="wrap", max_generations=10**15, progress=True)
    assert "of 1,200 boards" in terminal.text


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: lp.step(CELLS, [1, 2]), ValueError, "do not fit"),
        (lambda: lp.step(CELLS, [1, -2, 3]), ValueError, "at least 0"),
        (lambda: lp.step(CELLS, [1.5, 2, 3]), TypeError, "an integer"),
        (lambda: lp.step(CELLS, [1, 2, 3], every=1), TypeError, "one number"),
        (lambda: lp.step(CELLS, 5, at=[1]), TypeError, "takes the place"),
        (lambda: lp.step(CELLS, at=5), ValueError, "a list"),
        (lambda: lp.step(CELLS, window=(0, 0, 1, 1)), ValueError, "infinite edges"),
        (lambda: lp.step(CELLS, out=np.empty(3)), ValueError, r"\(2, 3, 7, 9\)"),
        (lambda: lp.step(CELLS, out=[]), TypeError, "array"),
        (lambda: lp.populations(CELLS, against=CELLS[..., :1, :]), ValueError, "compared"),
        (lambda: lp.populations(CELLS, against=2 * CELLS), ValueError, "2 is not a cell"),
        (lambda: lp.fates(3 * CELLS), ValueError, "3 is not a cell"),
        (lambda: lp.picture(CELLS), ValueError, "one film"),
        (lambda: lp.rule_from_counts([9], []), ValueError, "never 9"),
        (lambda: lp.rule_counts("tlife"), ValueError, "which neighbours"),
        (lambda: "xy" in lp.Pattern("block"), TypeError, "pair of integers"),
    ],
)
def test_a_fault_is_named(call: Any, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        call()


def test_no_boards_and_no_cells_have_nothing_to_count() -> None:
    assert lp.populations(np.zeros((0, 4, 4)), 2, every=1).shape == (0, 3)
    assert lp.populations(np.zeros((2, 0, 4)), 2).tolist() == [0, 0]
    assert lp.step(CELLS, at=[]).shape == (2, 3, 0, 7, 9)
    assert lp.fates(np.zeros((0, 4, 4))).lifespan.shape == (0,)
    assert lp.fates(np.zeros((3, 0)), edges="wrap").kind == "dies"


def test_boards_are_drawn_and_rules_go_to_counts_and_back() -> None:
    assert lp.picture(CELLS[0, 0], scale=3) == lp.Pattern(CELLS[0, 0]).picture(window=(0, 0, 9, 7), scale=3)
    assert lp.picture(CELLS[0]).startswith(b"GIF")
    assert lp.rule_from_counts({6, 3}, range(2, 4)) == "B36/S23"
    assert lp.rule_counts("Day & Night") == ([3, 6, 7, 8], [3, 4, 6, 7, 8])


def test_cells_are_listed_looked_up_and_erased() -> None:
    cells = {(0, 0), (-5, 7), (2**40, 1)}
    pattern = lp.Pattern(cells)
    assert set(pattern) == cells
    assert [cell in pattern for cell in [(-5, 7), (7, -5), (2**70, 0)]] == [True, False, False]
    universe = lp.Universe(pattern)
    universe.erase(-5, 0, 6, 7)
    assert set(universe) == cells - {(0, 0)}


@pytest.mark.parametrize(("width", "dtype"), [(127, np.int8), (128, np.int16), (2**15, np.int32)])
def test_a_falling_curve_has_negative_differences(width, dtype):
    curve = lp.populations(np.ones((1, width), np.uint8), 2, every=1)
    assert (curve.dtype, curve[0], np.diff(curve).tolist()) == (dtype, width, [-2, -2])
