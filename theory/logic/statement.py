"""A derivation as data: definitions, quantities, claims and the steps that group them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Literal, TypeAlias

from specbound.theory.logic.hints import Hint
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, eq, forall, function, substitute

Provenance: TypeAlias = Literal["paper", "reconstructed", "extension", "classical"]


@dataclass(frozen=True)
class Definition:
    """`symbol` abbreviates `value`. A family is defined at its index variables, as in `rho[l]`."""

    symbol: Term
    value: Term

    @property
    def formula(self) -> Term:
        return forall(self.symbol.args, [], eq(self.symbol, self.value))


def expand(term: Term, definitions: Iterable[Definition]) -> Term:
    """Write every abbreviation out. A definition may use those listed before it."""
    for definition in reversed(list(definitions)):
        indices = reversed(definition.symbol.args)
        replacement = reduce(lambda body, index: function(index, body), indices, definition.value)
        term = substitute(term, {definition.symbol.symbol: replacement})
    return term


@dataclass(frozen=True)
class Quantity:
    """A named formula that users evaluate, with its domain and the directions in which it is monotone."""

    name: str
    symbol: Term
    value: Term
    provenance: Provenance
    definitions: tuple[Definition, ...] = ()
    hypotheses: tuple[Term, ...] = ()
    increasing: tuple[str, ...] = ()
    decreasing: tuple[str, ...] = ()

    @property
    def expanded(self) -> Term:
        return expand(self.value, self.definitions)


@dataclass(frozen=True)
class Claim:
    """One formula of a step. Other proofs `Use` it by its `name`, which is unique in the derivation.

    `constant` is the constant of a `<~`, and `constants` the variables on which it may depend.
    """

    name: str
    conclusion: Term
    hypotheses: tuple[Term, ...] = ()
    definitions: tuple[Definition, ...] = ()
    proof: tuple[Hint, ...] = ()
    constant: Term | None = None
    constants: tuple[str, ...] = ()

    @property
    def problem(self) -> Problem:
        defined = tuple(definition.formula for definition in self.definitions)
        return Problem(self.conclusion, self.hypotheses + defined, self.constants)


@dataclass(frozen=True)
class Step:
    """A numbered statement. With a `source` it is cited: its claims that have no `proof` are assumed.

    `text` is prose for a reader, with mathematics between dollar signs.
    """

    id: str
    title: str
    provenance: Provenance
    text: str
    claims: tuple[Claim, ...]
    source: str = ""
    quantities: tuple[Quantity, ...] = ()

    @property
    def cited(self) -> tuple[Claim, ...]:
        return tuple(claim for claim in self.claims if self.source and not claim.proof)

    @property
    def derived(self) -> tuple[Claim, ...]:
        return tuple(claim for claim in self.claims if claim.proof or not self.source)
