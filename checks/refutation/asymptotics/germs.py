"""Functions of t for all large t, as a few leading terms and a bound O(m) on the rest.

A monomial is exp(c1*m1 + c2*m2 + ...), where the c are constants and the m are monomials that tend to
infinity. The recursion ends at `_FLOOR`, which stands for log(log(log(log(t)))): it is below every
monomial that tends to infinity, and occurs only in such exponents.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key, lru_cache
from typing import TypeAlias

from specbound.checks.refutation.asymptotics import constants
from specbound.checks.refutation.asymptotics.constants import Constant, rational
from specbound.numerics.terms.rigorous import Undecided, Undefined

Monomial: TypeAlias = frozenset[tuple["Monomial | None", Constant]]
_FLOOR = None
_UNIT: Monomial = frozenset()
_KEPT_TERMS = 6
_SERIES_ORDER = 4


@lru_cache(maxsize=1 << 14)
def _times(first: Monomial, second: Monomial) -> Monomial:
    exponent = dict(first)
    for monomial, weight in second:
        exponent[monomial] = exponent[monomial] + weight if monomial in exponent else weight
    return frozenset(item for item in exponent.items() if item[1].parts)


def _inverse(monomial: Monomial) -> Monomial:
    return frozenset((inner, -weight) for inner, weight in monomial)


@lru_cache(maxsize=1 << 14)
def compare(first: Monomial | None, second: Monomial | None) -> int:
    """1 if first/second tends to infinity, -1 if it tends to 0, and 0 if they are the same."""
    if first is None or second is None:
        return (first is not None) - (second is not None)
    exponent = dict(_times(first, _inverse(second)))
    if not exponent:
        return 0
    return _nonzero_sign(exponent[max(exponent, key=_BY_GROWTH)])


_BY_GROWTH = cmp_to_key(compare)


def _nonzero_sign(constant: Constant) -> int:
    sign = constants.sign(constant)
    if not sign:
        raise Undecided
    return sign


@dataclass(frozen=True)
class Germ:
    """The sum of `terms`, fastest first, plus O(`error`). With no error the sum is exact."""

    terms: tuple[tuple[Monomial, Constant], ...] = ()
    error: Monomial | None = None

    def __add__(self, other: Germ) -> Germ:
        return _collect([*self.terms, *other.terms], [self.error, other.error])

    def __neg__(self) -> Germ:
        return Germ(tuple((monomial, -weight) for monomial, weight in self.terms), self.error)

    def __sub__(self, other: Germ) -> Germ:
        return self + -other

    def __mul__(self, other: Germ) -> Germ:
        products = [(_times(m, n), a * b) for m, a in self.terms for n, b in other.terms]
        pairs = [(self.error, other.size), (other.error, self.size)]
        return _collect(products, [_times(m, n) for m, n in pairs if m is not None and n is not None])

    @property
    def size(self) -> Monomial | None:
        """A monomial m such that the germ is O(m), or None if it is zero."""
        return self.terms[0][0] if self.terms else self.error

    @property
    def constant(self) -> Constant | None:
        if self.error is not None or any(monomial for monomial, _ in self.terms):
            return None
        return self.terms[0][1] if self.terms else rational(0)

    @property
    def rational(self) -> Fraction | None:
        return None if self.constant is None else self.constant.rational

    def sign(self) -> int:
        """The sign for all large t. If it is not zero, the germ has exactly the order of its `size`."""
        if self.terms:
            return _nonzero_sign(self.terms[0][1])
        if self.error is not None:
            raise Undecided
        return 0

    def split(self) -> tuple[Germ, Constant, Germ]:
        """The part that tends to infinity, the constant, and the part that tends to 0."""
        if self.error is not None and compare(self.error, _UNIT) >= 0:
            raise Undecided
        large, small = ([t for t in self.terms if compare(t[0], _UNIT) == side] for side in (1, -1))
        return Germ(tuple(large)), dict(self.terms).get(_UNIT, rational(0)), Germ(tuple(small), self.error)


def _collect(terms: Iterable[tuple[Monomial, Constant]], errors: Iterable[Monomial | None]) -> Germ:
    weights: dict[Monomial, Constant] = {}
    for monomial, weight in terms:
        weights[monomial] = weights[monomial] + weight if monomial in weights else weight
    error = max(errors, key=_BY_GROWTH, default=None)
    kept = [monomial for monomial in weights if weights[monomial].parts and compare(monomial, error) > 0]
    kept.sort(key=_BY_GROWTH, reverse=True)
    if len(kept) > _KEPT_TERMS:
        error = kept[_KEPT_TERMS]
    return Germ(tuple((monomial, weights[monomial]) for monomial in kept[:_KEPT_TERMS]), error)


def constant(value: Constant | Fraction | int) -> Germ:
    return _collect([(_UNIT, value if isinstance(value, Constant) else rational(value))], [])


def _power_series(coefficients: list[Fraction], small: Germ) -> Germ:
    """An analytic function of something that tends to 0. Horner's rule starts from the remainder, O(1)."""
    total = Germ(error=_UNIT)
    for coefficient in reversed(coefficients):
        total = total * small + constant(coefficient)
    return total


def exp(x: Germ) -> Germ:
    large, middle, small = x.split()
    leading = Germ(((frozenset(large.terms), constants.exp(middle)),))
    return leading * _power_series([Fraction(1, math.factorial(n)) for n in range(_SERIES_ORDER)], small)


def log(x: Germ) -> Germ:
    if x.sign() <= 0:
        raise Undefined
    monomial, weight = x.terms[0]
    exponent = [(inner, factor) for inner, factor in monomial if inner is not _FLOOR]
    if len(exponent) < len(monomial):
        raise Undecided
    logarithm = constants.log(weight)
    small = Germ(x.terms[1:], x.error) * Germ(((_inverse(monomial), constants.exp(-logarithm)),))
    coefficients = [Fraction((-1) ** (n + 1), n) if n else Fraction(0) for n in range(_SERIES_ORDER)]
    return _collect(exponent, []) + constant(logarithm) + _power_series(coefficients, small)


def power(base: Germ, exponent: Germ) -> Germ:
    whole = exponent.rational
    if whole is not None and whole.denominator == 1 and 0 <= whole <= _KEPT_TERMS:
        return math.prod([base] * int(whole), start=constant(1))
    if base.sign() > 0:
        return exp(exponent * log(base))
    if base.sign() == 0:
        if exponent.sign() < 0:
            raise Undefined
        return base
    if whole is None or whole.denominator != 1:
        raise Undecided
    return constant(-1 if whole % 2 else 1) * power(-base, exponent)


def _parameter() -> Germ:
    monomial: Monomial = frozenset([(_FLOOR, rational(1))])
    for _ in range(3):
        monomial = frozenset([(monomial, rational(1))])
    return Germ(((monomial, rational(1)),))


PARAMETER = _parameter()
