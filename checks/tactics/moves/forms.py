"""Shows that a form is nonnegative where its variables are, by successive difference substitution.

The variables are sorted by cases. Where x <= y, the variable y gives way to the difference y - x. That goes
on until no coefficient is negative. Each form on the way is proved as a statement of its own, so the kernel
expands one substitution at a time, and cases that are symmetric share a proof.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from flint import fmpq, fmpq_mpoly

from specbound.checks.tactics.core.context import Effort
from specbound.checks.tactics.core.facts import (
    Fact,
    assumed,
    by_cases,
    combine,
    instantiate,
    introduce,
    negation,
)
from specbound.checks.tactics.core.polynomials import fraction
from specbound.theory.logic.terms import Term, as_term, forall, node

_MAX_COMPARISONS = 24
# A thousand terms take most of a second to write out and check.
_MAX_TERMS_IN_ALL = 4_000


@dataclass(frozen=True)
class _Comparison:
    """A step of an insertion sort: the variable at `item` meets the one at `place` of the sorted ones."""

    item: int = 1
    place: int = 0

    def outcomes(self, size: int) -> Iterator[_Outcome]:
        order = list(range(size))
        next_item = _Comparison(self.item + 1) if self.item + 1 < size else _Comparison()
        onward = _Comparison(self.item, self.place + 1) if self.place + 1 < self.item else next_item
        yield _Outcome(self.place, self.item, tuple(order), onward)
        order.insert(self.place, order.pop(self.item))
        yield _Outcome(self.item, self.place, tuple(order), next_item)


@dataclass(frozen=True)
class _Outcome:
    """`larger` gives way to its excess over `smaller`, and the variables are then listed in this `order`."""

    smaller: int
    larger: int
    order: tuple[int, ...]
    following: _Comparison

    def applied_to(self, poly: fmpq_mpoly) -> fmpq_mpoly:
        variables = poly.context().gens()
        values = [variables[self.order.index(old)] for old in range(len(variables))]
        values[self.larger] += values[self.smaller]
        return poly.compose(*values)


@dataclass(frozen=True, eq=False)
class Settled:
    """A form with the two cases that show it to be nonnegative, or with none if its coefficients do."""

    poly: fmpq_mpoly
    cases: tuple[tuple[_Outcome, Settled], ...] = ()


def _is_negative_at_a_corner(poly: fmpq_mpoly) -> bool:
    size = poly.context().nvars()
    return any(poly(*[int(place == corner) for place in range(size)]) < 0 for corner in range(size))


class Subdivision:
    """`terms` counts those of all the forms that it has met, which says how long a proof will be."""

    def __init__(self, effort: Effort) -> None:
        self.effort, self.terms = effort, 0
        self._settled: dict[str, Settled] = {}

    def settle(self, poly: fmpq_mpoly) -> Settled | None:
        return self._settle(poly, _Comparison(), _MAX_COMPARISONS)

    def _settle(self, poly: fmpq_mpoly, comparison: _Comparison, left: int) -> Settled | None:
        key = str(poly)
        if key in self._settled:
            return self._settled[key]
        self.terms += len(poly)
        self.effort.spend(2 + len(poly) // 8)
        cases = []
        if any(coefficient < 0 for coefficient in poly.coeffs()):
            if self.terms > _MAX_TERMS_IN_ALL or not left or _is_negative_at_a_corner(poly):
                return None
            for outcome in comparison.outcomes(poly.context().nvars()):
                settled = self._settle(outcome.applied_to(poly), outcome.following, left - 1)
                if settled is None:
                    return None
                cases.append((outcome, settled))
        return self._settled.setdefault(key, Settled(poly, tuple(cases)))


def _nested(terms: Mapping[tuple[int, ...], fmpq], variables: Sequence[Term]) -> Term:
    """Horner's scheme, which is short, and cheap to expand once a variable has become a difference."""
    if not variables:
        return as_term(fraction(terms[()]))
    by_power: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for vector, coefficient in terms.items():
        by_power.setdefault(int(vector[0]), {})[vector[1:]] = coefficient
    x, powers = variables[0], sorted(by_power, reverse=True)
    result = None
    for own, lower in zip(powers, [*powers[1:], 0], strict=True):
        inner = _nested(by_power[own], variables[1:])
        result = inner if result is None else result + inner
        result = result * x ** (own - lower) if own > lower else result
    assert result is not None
    return result


def written_out(root: Settled, variables: Sequence[Term]) -> Fact:
    """That the form is nonnegative for all nonnegative values of these new variables."""

    def from_coefficients(form: Settled, given: list[Fact], claim: Term) -> Fact:
        @cache
        def power(position: int, exponent: int) -> Fact:
            factors = [given[position]] * exponent
            return Fact(
                node("le", 0, variables[position] ** exponent), "combine", products=[(Fraction(1), factors)]
            )

        products = [
            (fraction(coefficient), [power(position, int(e)) for position, e in enumerate(vector) if e])
            for vector, coefficient in form.poly.terms()
        ]
        return Fact(claim, "combine", products=products)

    def from_cases(form: Settled, given: list[Fact], claim: Term) -> Fact:
        first, arms = form.cases[0][0], []
        condition = variables[first.smaller] <= variables[first.larger]
        for (outcome, inner), formula in zip(form.cases, (condition, negation(condition)), strict=True):
            case, excess = assumed(formula), variables[outcome.larger] - variables[outcome.smaller]
            premises = [
                combine(node("le", 0, excess), case) if old == outcome.larger else given[old]
                for old in outcome.order
            ]
            values = [premise.formula.args[1] for premise in premises]
            arms.append((case, combine(claim, instantiate(statement(inner), values, premises))))
        return by_cases(*arms)

    @cache
    def statement(form: Settled) -> Fact:
        given = [assumed(node("le", 0, x)) for x in variables]
        claim = node("le", 0, _nested(form.poly.to_dict(), variables))
        proof = (from_cases if form.cases else from_coefficients)(form, given, claim)
        return introduce(forall(variables, [fact.formula for fact in given], claim), given, proof)

    return statement(root)
