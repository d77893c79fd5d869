"""What an earlier release pickled still loads."""

import pickle
from pathlib import Path

import lifeplane as lp

SAVED = Path(__file__).parents[1] / "data/saved"


def test_pickles_of_version_1() -> None:
    values = pickle.loads((SAVED / "pickle-1/values.pickle").read_bytes())
    assert values["pattern"] == lp.Pattern("gosper-glider-gun").advance(10**15)
    assert values["haul"] == lp.search("k_saved", 200)

    universe = values["universe"]
    assert (universe.generation, universe.to_pattern().author) == (300, "Charles Corderman")
    universe.advance(5206 - 300)
    assert universe.population == 633


def test_pickles_with_marks() -> None:
    values = pickle.loads((SAVED / "pickle-marks-1/marks.pickle").read_bytes())
    states = [[0, 2, 2, 2, 0, 0], [2, 1, 4, 2, 0, 0], [2, 2, 1, 1, 4, 0], [0, 1, 1, 0, 0, 6]]
    assert values["pattern"].states().tolist() == states
    assert values["universe"].states().tolist() == values["pattern"].advance(2).states().tolist()
