"""Real constants in a normal form, so that those equal by the laws of powers and logarithms cancel.

A constant is a rational combination of products of rational powers of atoms. An atom is a closed term
that is not taken apart. It is zero only if it cancels exactly; any other sign comes from Arb. A variable
inside an atom stands for an unknown number in [0, 1], and a sign holds for all its values.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeAlias
from weakref import WeakKeyDictionary

from flint import arb, fmpz

from specbound.numerics.terms import rigorous
from specbound.numerics.terms.rigorous import Undecided, Undefined
from specbound.theory.logic import terms
from specbound.theory.logic.terms import Term, as_term

_Product: TypeAlias = frozenset[tuple[Term, Fraction]]
_MOST_PARTS = 200
_LARGEST_POWER = 64
_FACTORED_BITS = 64
_MOST_BITS = 8192


@dataclass(frozen=True)
class Constant:
    parts: frozenset[tuple[_Product, Fraction]]

    @property
    def rational(self) -> Fraction | None:
        if any(product for product, _ in self.parts):
            return None
        return sum((weight for _, weight in self.parts), Fraction(0))

    def __add__(self, other: Constant) -> Constant:
        return _collect([*self.parts, *other.parts])

    def __neg__(self) -> Constant:
        return Constant(frozenset((product, -weight) for product, weight in self.parts))

    def __mul__(self, other: Constant) -> Constant:
        products = [_times(p, q, a * b) for p, a in self.parts for q, b in other.parts]
        return _collect(part for product in products for part in product.parts)


def rational(value: Fraction | int) -> Constant:
    return _collect([(frozenset(), Fraction(value))])


def atom(term: Term) -> Constant:
    """A term that is known to be defined."""
    return _collect([(frozenset([(term, Fraction(1))]), Fraction(1))])


def _collect(parts: Iterable[tuple[_Product, Fraction]]) -> Constant:
    weights: dict[_Product, Fraction] = {}
    for product, weight in parts:
        weights[product] = weights[product] + weight if product in weights else weight
    longest = max((max(abs(weight.numerator), weight.denominator) for weight in weights.values()), default=0)
    if len(weights) > _MOST_PARTS or longest.bit_length() > _MOST_BITS:
        raise Undecided
    return Constant(frozenset(part for part in weights.items() if part[1]))


def _times(first: _Product, second: _Product, weight: Fraction) -> Constant:
    if not first or not second:
        return _collect([(first | second, weight)])
    exponents = dict(first)
    for base, exponent in second:
        exponents[base] = exponents.get(base, Fraction(0)) + exponent
    return _product(exponents, weight)


def _product(exponents: dict[Term, Fraction], weight: Fraction) -> Constant:
    """Whole powers of numbers and of sums are multiplied out: sqrt(2)^2 is 2."""
    kept, sums = [], []
    for base, exponent in exponents.items():
        whole = math.floor(exponent)
        if base.op == "num" and abs(whole) <= _LARGEST_POWER**2:
            weight, exponent = weight * base.value**whole, exponent - whole
        elif base.op == "abs" and 0 < whole <= _LARGEST_POWER:
            sums += [_written[base.args[0]]] * whole
            exponent -= whole
        if exponent:
            kept.append((base, exponent))
    return reduce(Constant.__mul__, sums, _collect([(frozenset(kept), weight)]))


# The constant that each term made by `_as_term` stands for.
_written: WeakKeyDictionary[Term, Constant] = WeakKeyDictionary()


def _as_term(constant: Constant) -> Term:
    """Terms are interned, so sorting by identity gives equal constants the same term while it lives."""
    summands = [
        math.prod(sorted((base**exponent for base, exponent in product), key=id), start=as_term(weight))
        for product, weight in constant.parts
    ]
    term = sum(sorted(summands, key=id), as_term(0))
    _written[term] = constant
    return term


@lru_cache(maxsize=1 << 12)
def sign(constant: Constant) -> int:
    if constant.rational is not None:
        return rigorous.sign(constant.rational)
    term = _as_term(constant)
    point = dict.fromkeys(term.free, arb(0.5, 0.5))
    try:
        return rigorous.sign(rigorous.enclose(term, point, 64))
    except Undecided:
        return rigorous.sign(rigorous.enclose(term, point, 256))


def _prime_powers(value: Fraction) -> list[tuple[Term, int]]:
    powers = []
    for part, side in ((value.numerator, 1), (value.denominator, -1)):
        factors = fmpz(part).factor() if part.bit_length() <= _FACTORED_BITS else [(part, 1)]
        powers += [(as_term(int(prime)), side * count) for prime, count in factors]
    return powers


def _positive_factors(constant: Constant) -> dict[Term, Fraction]:
    """A positive constant as a product of powers of positive atoms. `abs` marks one that stays whole."""
    if sign(constant) <= 0:
        raise Undefined
    (product, weight), *others = constant.parts
    if others or any(sign(atom(base)) < 0 for base, _ in product):
        return {abs(_as_term(constant)): Fraction(1)}
    exponents = dict(product)
    for prime, count in _prime_powers(weight):
        exponents[prime] = exponents.get(prime, Fraction(0)) + count
    return exponents


def log(constant: Constant) -> Constant:
    total = rational(0)
    for base, exponent in _positive_factors(constant).items():
        total += rational(exponent) * (_written[base.args[0]] if base.op == "exp" else atom(terms.log(base)))
    return total


def exp(constant: Constant) -> Constant:
    exponents: dict[Term, Fraction] = {}
    for product, weight in constant.parts:
        base = terms.exp(_as_term(Constant(frozenset([(product, Fraction(1))]))))
        if len(product) == 1:
            ((only, exponent),) = product
            base = only.args[0] if only.op == "log" and exponent == 1 else base
        exponents[base] = weight
    return _product(exponents, Fraction(1))


def floor(constant: Constant) -> int:
    value = constant.rational
    if value is None:
        term = terms.floor(_as_term(constant))
        value = rigorous.enclose(term, dict.fromkeys(term.free, arb(0.5, 0.5)), 256)
    if not isinstance(value, Fraction):
        raise Undecided
    return math.floor(value)
