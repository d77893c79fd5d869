"""Conway's Game of Life on the infinite plane, with numpy arrays in and out.

- `step` runs a bounded board or a million of them, and `explain` shows why each cell lives or dies.
- A `Pattern` is cells on the plane as a value: read, run, placed, drawn and analysed.
- A `Universe` holds such cells and changes in place.
- `search` runs random soups, and counts what they leave in a `Haul`.

x grows rightward and y downward, so an array is indexed `[y, x]`.
"""

from . import _native
from ._boards import Explanation, explain, game_of_life, step
from ._image import Image
from ._plane import Pattern, Universe, names
from ._search import Haul, search

__all__ = [
    "Explanation",
    "Haul",
    "Image",
    "Pattern",
    "Universe",
    "explain",
    "game_of_life",
    "names",
    "search",
    "step",
]
__version__: str = _native.VERSION

# Pickles hold these names, and must outlast the private modules.
for _class in (Explanation, Haul, Image, Pattern, Universe):
    _class.__module__ = __name__
