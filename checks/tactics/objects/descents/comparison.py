"""A comparison as the descents see it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from specbound.checks.tactics.core.caching import cached_property
from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.core.polynomials import Poly
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.instances.gathering import Gathering
from specbound.theory.logic.terms import Term, node

Prove: TypeAlias = Callable[[ProofScope, Term], Fact | None]
Findings: TypeAlias = Iterator[list[Fact]]


def sides_of(gap: Poly) -> tuple[Poly, Poly]:
    """The smaller and the larger side of `0 <= gap`, with positive coefficients."""
    return Poly({m: -c for m, c in gap if c < 0}), Poly({m: c for m, c in gap if c > 0})


@dataclass
class Comparison:
    """`prove` is for its subgoals, and `given` holds the hypotheses that bear on it."""

    scope: ProofScope
    formula: Term
    prove: Prove
    given: Gathering

    @property
    def is_equation(self) -> bool:
        return self.formula.op == "eq"

    @cached_property
    def gaps(self) -> list[Poly]:
        """The larger side minus the smaller: as written, which keeps squares whole, and in normal form."""
        small, large = oriented(self.formula).args
        return list(dict.fromkeys([self.scope.expand(large - small), normal(self.scope, large - small)]))

    def between(self, small: Term, large: Term) -> Term:
        """A subgoal with the same relation, though never a strict one."""
        return node("eq" if self.is_equation else "le", small, large)

    def from_gap(self, gap: Poly) -> Term:
        return self.between(*[side.term for side in sides_of(gap)])
