"""Sums of products of rational powers of positive quantities: all the algebra that a regime needs.

sympy could do this, but the derivation is imported by every run of `verify`, and sympy would neither
start quickly nor keep `sqrt(r*N)` in one piece. The kernel confirms the results.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from specbound.theory.logic.terms import Term, as_term, sqrt, subterms

# Bases with their exponents. A numeric base has an exponent strictly between 0 and 1.
Monomial: TypeAlias = frozenset[tuple[Term, Fraction]]
# Monomials with their coefficients, in the order in which they were written.
Powers: TypeAlias = dict[Monomial, Fraction]

ONE: Monomial = frozenset()
_HALF = Fraction(1, 2)
_LARGEST_EXPONENT = 8
_TRIAL_DIVISORS = range(2, 200)
# The order in which factors are conventionally written; other names come first.
_NAME_ORDER = ("L", "r", "F", "N", "C_M", "C_V", "C_QK", "rho")


def collect(term: Term, distribute: bool = True) -> Powers:
    """The term in this form. Whatever is not a sum, product or rational power is kept as a base."""
    if (value := rational(term)) is not None:
        return {ONE: value} if value else {}
    parts = (collect(arg, distribute) for arg in term.args)
    if term.op == "add":
        return add(parts)
    if term.op in ("mul", "div"):
        left, right = parts if distribute else map(grouped, parts)
        return multiply(left, right if term.op == "mul" else power(right, Fraction(-1)))
    if term.op == "sqrt":
        return power(next(parts), _HALF)
    if term.op == "pow":
        exponent = rational(term.args[1])
        if rational(term.args[0]) == 1:
            return {ONE: Fraction(1)}
        if exponent is not None and abs(exponent) <= _LARGEST_EXPONENT:
            return power(next(parts), exponent)
    return base(fold(term))


def tidy(term: Term) -> Term:
    """The same value with numbers and like factors merged, and brackets left unopened."""
    return write(collect(term, distribute=False))


def rational(term: Term) -> Fraction | None:
    """The value of a term made of numbers and the four operations."""
    if term.op == "num":
        return term.value
    if term.op not in ("add", "sub", "mul", "div", "neg") or term.free:
        return None
    values = [rational(arg) for arg in term.args]
    if None in values or (term.op == "div" and not values[1]):
        return None
    return getattr(operator, "truediv" if term.op == "div" else term.op)(*values)


def fold(term: Term) -> Term:
    """The term with its rational parts worked out."""
    value = rational(term)
    return term.with_args(map(fold, term.args)) if value is None else as_term(value)


def base(term: Term) -> Powers:
    return {frozenset({(term, Fraction(1))}): Fraction(1)}


def add(summands: Iterable[Powers]) -> Powers:
    total: Powers = {}
    for summand in summands:
        for monomial, coefficient in summand.items():
            total[monomial] = total.get(monomial, Fraction(0)) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def multiply(left: Powers, right: Powers) -> Powers:
    return add(_product(a * b, [*x, *y]) for x, a in left.items() for y, b in right.items())


def power(powers: Powers, exponent: Fraction) -> Powers:
    if exponent == 1:
        return powers
    coefficient, monomial = factored(powers)
    if coefficient <= 0:
        return base(write(powers) ** exponent)
    factors = [*monomial, *_factor(coefficient.numerator, 1), *_factor(coefficient.denominator, -1)]
    return _product(Fraction(1), [(factor, old * exponent) for factor, old in factors])


def factored(powers: Powers) -> tuple[Fraction, Monomial]:
    """One product: what the summands share, times the sum of what is left of them as a new base."""
    if len(powers) <= 1:
        return next(((coefficient, monomial) for monomial, coefficient in powers.items()), (Fraction(0), ONE))
    exponents = [dict(monomial) for monomial in powers]
    shared = {
        factor: min(each[factor] for each in exponents)
        for factor in exponents[0]
        if all(factor in each for each in exponents)
    }
    inverse = [(factor, -exponent) for factor, exponent in shared.items()]
    left = add(_product(coefficient, [*monomial, *inverse]) for monomial, coefficient in powers.items())
    total = reduce(operator.add, (write_monomial(*summand) for summand in left.items()))
    return Fraction(1), frozenset({*shared.items(), (total, Fraction(1))})


def grouped(powers: Powers) -> Powers:
    coefficient, monomial = factored(powers)
    return {monomial: coefficient}


def write(powers: Powers) -> Term:
    coefficient, monomial = factored(powers)
    return write_monomial(monomial, coefficient)


def write_monomial(monomial: Monomial, coefficient: Fraction = Fraction(1)) -> Term:
    """Factors with the same fractional exponent share it, as in `sqrt(r*N)`, except sums over layers."""
    groups: dict[tuple[Fraction, bool], list[Term]] = {}
    for factor, exponent in sorted(monomial, key=lambda pair: _position(pair[0])):
        groups.setdefault((exponent, _position(factor)[0] == 3), []).append(factor)
    factors = [as_term(coefficient)] * (coefficient != 1 or not monomial)
    written: list[tuple[int, Term]] = []
    for (exponent, _), bases in groups.items():
        if numbers := [each.value for each in bases if each.op == "num"]:
            bases = [as_term(math.prod(numbers)), *bases[len(numbers) :]]
        if exponent == 1:
            written += [(_position(each)[0], each) for each in bases]
        else:
            product = reduce(operator.mul, bases)
            written.append(
                (_position(bases[0])[0], sqrt(product) if exponent == _HALF else product**exponent)
            )
    return reduce(operator.mul, factors + [factor for _, factor in sorted(written, key=lambda pair: pair[0])])


def without(monomial: Monomial, factor: Term) -> Monomial:
    return frozenset(pair for pair in monomial if pair[0] is not factor)


def _position(factor: Term) -> tuple[int, int, str]:
    """Numbers, then variables, then brackets, and last whatever depends on the depth through rho."""
    if factor.op == "num":
        return 0, 0, repr(factor)
    if factor.op == "sym":
        return 1, _NAME_ORDER.index(factor.name) if factor.name in _NAME_ORDER else -1, repr(factor)
    geometric = any(part.op == "sum" for part in subterms(factor)) or ("rho", 0) in factor.free
    return 3 if geometric else 2, 0, repr(factor)


def _factor(number: int, sign: int) -> Iterable[tuple[Term, Fraction]]:
    """Small primes and a cofactor, which is enough to take the roots that are worth taking."""
    for divisor in _TRIAL_DIVISORS:
        while number % divisor == 0:
            number //= divisor
            yield as_term(divisor), Fraction(sign)
    if number > 1:
        root = math.isqrt(number)
        yield (as_term(root), Fraction(2 * sign)) if root**2 == number else (as_term(number), Fraction(sign))


def _product(coefficient: Fraction, factors: Iterable[tuple[Term, Fraction]]) -> Powers:
    exponents: dict[Term, Fraction] = {}
    for factor, exponent in factors:
        exponents[factor] = exponents.get(factor, Fraction(0)) + exponent
    for number in [factor for factor in exponents if factor.op == "num"]:
        whole, fraction = divmod(exponents[number], 1)
        coefficient *= number.value**whole
        exponents[number] = fraction
    return {frozenset(pair for pair in exponents.items() if pair[1]): coefficient}
