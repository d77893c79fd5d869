"""Rules as lists of numbers. Everywhere else a rule is a text."""

from collections.abc import Iterable

from . import _native
from ._arguments import check_texts, natural


def rule_from_counts(birth: Iterable[int], survival: Iterable[int]) -> str:
    """The rule under which a cell is born, and survives, with these numbers of live neighbours."""
    born, surviving = ([natural("a count", count) for count in counts] for counts in (birth, survival))
    return _native.rule_from_counts(born, surviving)


def rule_counts(rule: str) -> tuple[list[int], list[int]]:
    """The inverse of `rule_from_counts`: ([3], [2, 3]) for Life."""
    check_texts(rule=rule)
    counts = _native.rule_counts(rule)
    if counts is None:
        raise ValueError(f"under {rule} it matters which neighbours live, and not only how many")
    return list(counts[0]), list(counts[1])
