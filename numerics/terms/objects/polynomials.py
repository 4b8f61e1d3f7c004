"""Numbers that depend on unknowns: polynomials with rational coefficients, in atoms that are terms."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq

from specbound.numerics.terms.rigorous import Undecided
from specbound.theory.logic.terms import Term, as_term

# Atoms with repeats, in a fixed order.
Monomial: TypeAlias = tuple[Term, ...]
_MOST_MONOMIALS = 400


class Polynomial:
    """Never constant: an operation whose unknowns cancel returns an `fmpq`."""

    def __init__(self, coefficients: dict[Monomial, fmpq]) -> None:
        self.coefficients = coefficients

    def __add__(self, other: Any) -> Any:
        return _collected([*self.coefficients.items(), *_coefficients(other).items()])

    def __mul__(self, other: Any) -> Any:
        return _collected(
            (tuple(sorted(left + right, key=id)), a * b)
            for left, a in self.coefficients.items()
            for right, b in _coefficients(other).items()
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    @property
    def atoms(self) -> list[Term]:
        return list(dict.fromkeys(factor for monomial in self.coefficients for factor in monomial))

    @property
    def degree(self) -> int:
        return max(map(len, self.coefficients))

    def at(self, values: Mapping[Term, Any]) -> Any:
        """With these values for some of the atoms."""
        return sum(
            math.prod([values[each] if each in values else atom(each) for each in monomial], start=factor)
            for monomial, factor in self.coefficients.items()
        )

    def derivative(self, variable: Term) -> Any:
        """Other atoms count as constants."""
        return _collected(
            (monomial[:place] + monomial[place + 1 :], factor)
            for monomial, factor in self.coefficients.items()
            for place, each in enumerate(monomial)
            if each is variable
        )


def atom(term: Term) -> Polynomial:
    return Polynomial({(term,): fmpq(1)})


def to_term(number: Any) -> Term:
    summands = []
    for monomial, factor in _coefficients(number).items():
        factors = [as_term(Fraction(int(factor.p), int(factor.q)))] * (factor != 1 or not monomial)
        for each in dict.fromkeys(monomial):
            factors.append(each if monomial.count(each) == 1 else each ** monomial.count(each))
        summands.append(math.prod(factors[1:], start=factors[0]))
    return sum(summands[1:], summands[0])


def _coefficients(number: Any) -> dict[Monomial, fmpq]:
    if isinstance(number, Polynomial):
        return number.coefficients
    if not isinstance(number, fmpq | int):
        raise Undecided  # A ball is no coefficient.
    return {(): fmpq(number)}


def _collected(summands: Iterable[tuple[Monomial, fmpq]]) -> Any:
    total: dict[Monomial, fmpq] = {}
    for monomial, factor in summands:
        total[monomial] = total.get(monomial, 0) + factor
    total = {monomial: factor for monomial, factor in total.items() if factor != 0}
    if len(total) > _MOST_MONOMIALS:
        raise Undecided
    return Polynomial(total) if any(total) else total.get((), fmpq(0))
