"""The arithmetic that a person does after putting numbers into a formula. Order and grouping stay."""

from __future__ import annotations

import math
import operator
from fractions import Fraction
from functools import lru_cache, reduce

from specbound.theory.logic.terms import Term, as_term, sqrt

_ZERO, _ONE = as_term(0), as_term(1)
_ON_NUMBERS = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs")},
    **{"min": min, "max": max, "floor": math.floor, "ceil": math.ceil},
}
# A power with more bits than this stays a power, which is shorter.
_LONGEST_POWER = 32


@lru_cache(maxsize=1 << 14)
def worked_out(term: Term) -> Term:
    """The term without `8*1*1`, `x^1`, `min(N, N)` and the like. Where it had a value, it keeps it."""
    if not term.args:
        return term
    term = term.with_args(map(worked_out, term.args))
    if term.op in _ON_NUMBERS and all(arg.op == "num" for arg in term.args):
        return as_term(_ON_NUMBERS[term.op](*(arg.value for arg in term.args)))
    rule = _RULES.get(term.op)
    return rule(term) if rule else term


def _sum(term: Term) -> Term:
    left, right = term.args
    if left is right:
        return _product(2 * left)
    return right if left is _ZERO else left if right is _ZERO else term


def _difference(term: Term) -> Term:
    left, right = term.args
    return left if right is _ZERO else _ZERO if left is right else -right if left is _ZERO else term


@lru_cache(maxsize=1 << 10)
def _factors(term: Term) -> tuple[Term, ...]:
    return _factors(term.args[0]) + _factors(term.args[1]) if term.op == "mul" else (term,)


def _product(term: Term) -> Term:
    factors = _factors(term)
    numbers = [factor.value for factor in factors if factor.op == "num"]
    coefficient = math.prod(numbers, start=Fraction(1))
    if not numbers or (len(numbers) == 1 and coefficient not in (0, 1) and factors[0].op == "num"):
        return term
    others = [factor for factor in factors if factor.op != "num"]
    if coefficient == 0 or not others:
        return as_term(coefficient)
    return reduce(operator.mul, others if coefficient == 1 else [as_term(coefficient), *others])


def _quotient(term: Term) -> Term:
    top, bottom = term.args
    if bottom is _ZERO:
        return term
    if top.op == bottom.op == "num":
        return as_term(top.value / bottom.value)
    if top.op == "mul" and top.args[1] is bottom:
        return top.args[0]
    if bottom.op == "num" and _factors(top)[0].op == "num":
        cancelled = _factors(top)[0].value / bottom.value
        if cancelled.denominator == 1:
            return _product(top * (1 / bottom.value))
    return top if bottom is _ONE or top is _ZERO else term


def _power(term: Term) -> Term:
    base, exponent = term.args
    if exponent is _ZERO or base is _ONE:
        return _ONE
    if exponent is _ONE:
        return base
    if exponent is as_term(Fraction(1, 2)):
        return _root(sqrt(base))
    if base is _ZERO and exponent.op == "num":
        return _ZERO if exponent.value > 0 else term
    if base.op == exponent.op == "num" and exponent.value.denominator == 1:
        bits = max(abs(base.value.numerator), base.value.denominator).bit_length() * abs(exponent.value)
        return as_term(base.value ** int(exponent.value)) if bits <= _LONGEST_POWER else term
    return term


def _root(term: Term) -> Term:
    (inner,) = term.args
    if inner.op != "num" or inner.value < 0:
        return term
    root = Fraction(math.isqrt(inner.value.numerator), math.isqrt(inner.value.denominator))
    return as_term(root) if root**2 == inner.value else term


def _extremum(term: Term) -> Term:
    return term.args[0] if term.args[0] is term.args[1] else term


_RULES = {
    "add": _sum,
    "sub": _difference,
    "mul": _product,
    "div": _quotient,
    "pow": _power,
    "sqrt": _root,
    "min": _extremum,
    "max": _extremum,
    "log": lambda term: _ZERO if term.args[0] is _ONE else term,
    "exp": lambda term: _ONE if term.args[0] is _ZERO else term,
}
