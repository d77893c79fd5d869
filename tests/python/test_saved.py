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
