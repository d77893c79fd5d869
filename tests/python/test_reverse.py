import lifeplane as lp
import numpy as np
import pytest


def test_starts_run_forward_to_their_boards() -> None:
    cells = np.random.default_rng(1).integers(0, 2, (2, 3, 8, 9))
    deltas = np.array([1, 2, 0])
    stops = lp.step(cells, 4 + deltas, edges="wrap")
    starts = lp.reverse(stops, deltas, edges="wrap")
    assert starts.found.shape == (2, 3) and starts.found.all() and not starts.impossible.any()
    assert starts.boards.dtype == stops.dtype
    assert (lp.step(starts.boards, deltas, edges="wrap") == stops).all()


def test_a_board_without_a_start_is_impossible() -> None:
    starts = lp.reverse([[1, 0], [0, 0]])
    assert starts.impossible and not starts.found and not starts.boards.any()


def test_a_predecessor_is_a_pattern_or_an_error_that_says_why() -> None:
    name = lp.Pattern("text:Hi")
    assert name.predecessor().advance().same_cells(name)
    with pytest.raises(ValueError, match="Garden of Eden"):
        lp.Pattern("2o!", rule="B/S0").predecessor()
    with pytest.raises(ValueError, match="within the margin"):
        lp.Pattern("o!").predecessor(margin=0)
