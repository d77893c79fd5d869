"""The result of a soup search."""

from __future__ import annotations

import json
from typing import Any

from . import _native
from ._arguments import FilePath
from ._pattern import Pattern


class Haul:
    """The objects that some soups leave. It does not depend on threads, or on how the work was split.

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
        """The whole haul, as in its file."""
        record: dict[str, Any] = json.loads(self._haul.to_json())
        return record

    @property
    def soups(self) -> int:
        """How many soups were run."""
        return self._haul.soups()

    @property
    def rule(self) -> str:
        """The rule that the soups ran under."""
        return str(self.to_dict()["rule"])

    @property
    def symmetry(self) -> str:
        """The symmetry of the soups."""
        return str(self.to_dict()["symmetry"])

    @property
    def ranges(self) -> list[dict[str, Any]]:
        """The ranges of soups that were run: "seed", "first" and "count"."""
        return list(self.to_dict()["ranges"])

    @property
    def counts(self) -> dict[str, int]:
        """How many of each object the soups leave, by apgcode, commonest first."""
        return {find["apgcode"]: find["count"] for find in self.census}

    @property
    def census(self) -> list[dict[str, Any]]:
        """Each object, commonest first: "apgcode", "name", "count", and some soups' ids as "samples"."""
        return list(self.to_dict()["census"])

    @property
    def rare_finds(self) -> list[dict[str, Any]]:
        """The `census` entries seen once, or at most once in 1,000 soups, with each period's rarest first."""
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
        return f"<Haul: {str(self).splitlines()[0].removesuffix('.')}>"

    def __str__(self) -> str:
        return self._haul.describe().rstrip()

    def __getstate__(self) -> str:
        return self._haul.to_json()

    def __setstate__(self, state: str) -> None:
        self._haul = _native.Haul.from_json(state)
