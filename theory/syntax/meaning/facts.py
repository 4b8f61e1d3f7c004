"""What is known of the symbols of a text, and what was guessed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from specbound.theory.logic.sorts import Sort
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.meaning.names import Names
from specbound.theory.syntax.meaning.usage import Usage

# A place that has a sort: a symbol's name, its number of indices, and the number of one of them or else
# VALUE.
Slot: TypeAlias = tuple[str, int, int]
VALUE = -1
# In place of a number of indices: however many arguments the function is given.
APPLIED = -1


class Guess(NamedTuple):
    """`kind` is function, factor, family, index, power, sort, random, constant, reach or norm."""

    stem: str
    kind: str
    text: str


@dataclass(frozen=True, eq=False)
class Facts:
    """With `is_strict`, which is for a claim that a user states, most of what would be a guess is refused.

    `declared`, `functions`, `values`, `random`, `constant` and `dimensions` were stated. The rest is
    inferred:
    `sorts`, of which the `guessed` ones follow from no rule; `seems_random`; and `drawn`, the subjects of
    partial means.
    """

    is_strict: bool = True
    names: Names = field(default_factory=Names)
    usage: Usage = field(default_factory=Usage)
    declared: Mapping[Slot, Sort] = field(default_factory=dict)
    functions: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    constant: frozenset[str] = frozenset()
    dimensions: Mapping[str, Term] = field(default_factory=dict)
    domains: Mapping[str, Term] = field(default_factory=dict)
    sorts: Mapping[Slot, Sort] = field(default_factory=dict)
    guessed: frozenset[Slot] = frozenset()
    seems_random: frozenset[str] = frozenset()
    drawn: frozenset[str] = frozenset()
