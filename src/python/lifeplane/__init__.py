"""Conway's Game of Life on the infinite plane, with numpy arrays in and out.

- `step` runs a bounded board or a million of them, and `explain` shows why each cell lives or dies.
- `populations` and `fates` measure such boards as they run, and `picture` draws them.
- A `Pattern` is cells on the plane as a value: read, run, placed, drawn and analysed.
- A `Universe` holds such cells and changes in place.
- `search` runs random soups, and counts what they leave in a `Haul`.

x grows rightward and y downward, so an array is indexed `[y, x]`.
"""

from . import _native
from ._boards import Explanation, explain, game_of_life, picture, step
from ._image import Image
from ._measures import Fates, fates, populations
from ._plane import Pattern, Universe, names
from ._rules import rule_counts, rule_from_counts
from ._search import Haul, search

__all__ = [
    "Explanation",
    "Fates",
    "Haul",
    "Image",
    "Pattern",
    "Universe",
    "explain",
    "fates",
    "game_of_life",
    "names",
    "picture",
    "populations",
    "rule_counts",
    "rule_from_counts",
    "search",
    "step",
]
__version__: str = _native.VERSION

# Pickles hold these names, and must outlast the private modules.
for _class in (Explanation, Fates, Haul, Image, Pattern, Universe):
    _class.__module__ = __name__
