"""Conway's Game of Life on the infinite plane, with numpy arrays in and out.

- `step` runs a bounded board or a million of them, and `explain` shows why each cell lives or dies.
- `judge` tests a step of your own, and finds the smallest case that it gets wrong.
- `populations` and `fates` measure such boards as they run, and `picture` draws them.
- `reverse` finds starts that become such boards, or proves that there are none.
- A `Pattern` is cells on the plane as a value: read, run, placed, drawn and analysed.
- A `Universe` holds such cells and changes in place.
- `search` runs random soups, and counts what they leave in a `Haul`.

x grows rightward and y downward, so an array is indexed `[y, x]`.
"""

from . import _native
from ._boards import Explanation, explain, game_of_life, picture, step
from ._haul import Haul
from ._image import Image
from ._judge import Report, judge
from ._measures import Fates, fates, populations
from ._pattern import TURNS, Pattern, names
from ._reverse import Starts, reverse
from ._rules import rule_counts, rule_from_counts
from ._search import search
from ._universe import Universe

__all__ = [
    "TURNS",
    "Explanation",
    "Fates",
    "Haul",
    "Image",
    "Pattern",
    "Report",
    "Starts",
    "Universe",
    "explain",
    "fates",
    "game_of_life",
    "judge",
    "names",
    "picture",
    "populations",
    "reverse",
    "rule_counts",
    "rule_from_counts",
    "search",
    "step",
]
__version__: str = _native.VERSION

# Pickles record the module of a class, so give the public one: private modules may be renamed.
for _class in (Explanation, Fates, Haul, Image, Pattern, Report, Starts, Universe):
    _class.__module__ = __name__
