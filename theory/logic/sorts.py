"""The sorts of terms. Part of the trusted base.

Besides the sorts named here, any other lower-case word is an abstract sort, of which nothing is known.
In the signature and in laws, a word that starts with an apostrophe is a variable for a sort.
"""

from collections.abc import Mapping
from typing import TypeAlias

Sort: TypeAlias = str
# The sorts of a symbol's indices and then of its value. The empty tuple says that all are real.
Sorts: TypeAlias = tuple[Sort, ...]

REAL, VECTOR, MATRIX = "real", "vector", "matrix"
# An element of an abstract set, such as a hypothesis or an outcome.
POINT = "point"
# A formula is also an event. A claim is what only a whole problem may state, such as a `<~`.
FORMULA, CLAIM = "formula", "claim"

ANY, OTHER, THIRD = "'a", "'b", "'c"
ARRAY, LINEAR, EUCLIDEAN, EUCLIDEAN_TOO = "'array", "'linear", "'euclidean", "'euclidean_too"
_RANGES = {
    ARRAY: (VECTOR, MATRIX),
    LINEAR: (REAL, VECTOR, MATRIX),
    EUCLIDEAN: (REAL, VECTOR),
    EUCLIDEAN_TOO: (REAL, VECTOR),
}


def set_of(element: Sort) -> Sort:
    return f"set of {element}"


def law_of(outcome: Sort) -> Sort:
    """The sort of probability distributions."""
    return f"law of {outcome}"


def function_of(argument: Sort, value: Sort) -> Sort:
    """The sort of a `lambda`. No symbol has it: an unknown function is a symbol with indices."""
    return f"{argument} -> {value}"


def fits(pattern: Sort, sort: Sort, chosen: dict[Sort, Sort]) -> bool:
    """Whether the pattern is the sort, once its variables are as `chosen`. New choices are recorded."""
    patterns, parts = pattern.split(" -> "), sort.split(" -> ")
    if len(patterns) > 1 or len(parts) > 1:
        pairs = zip(patterns, parts, strict=False)
        return len(patterns) == len(parts) and all(fits(*pair, chosen) for pair in pairs)
    wrapper, apostrophe, word = pattern.partition("'")
    if not apostrophe or not sort.startswith(wrapper):
        return pattern == sort
    variable, choice = apostrophe + word, sort.removeprefix(wrapper)
    is_allowed = choice in _RANGES[variable] if variable in _RANGES else choice not in (FORMULA, CLAIM)
    return is_allowed and chosen.setdefault(variable, choice) == choice


def filled(pattern: Sort, chosen: Mapping[Sort, Sort]) -> Sort:
    return " ".join(chosen.get(word, word) for word in pattern.split(" "))
