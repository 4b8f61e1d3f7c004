"""Arithmetic on exact fractions and Arb balls that never lets a NaN or an undecided comparison through.

An operation returns an enclosure only if it is defined on the whole of its arguments.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from flint import arb, fmpq, fmpz

from specbound.theory.logic.terms import Term

Value: TypeAlias = Fraction | arb
ZERO, ONE = Fraction(0), Fraction(1)
# A longer fraction becomes a ball, so that no input makes exact arithmetic hang.
_EXACT_BITS = 8192


class Undecided(Exception):
    """The enclosures are too wide to tell, or the term is out of reach."""


class Undefined(Exception):
    """The term certainly has no value. `term` is the smallest subterm that has none."""

    term: Term | None = None


def to_ball(x: Value) -> arb:
    return arb(fmpq(x.numerator, x.denominator)) if isinstance(x, Fraction) else x


def midpoint(x: Value) -> Fraction:
    if isinstance(x, Fraction):
        return x
    mantissa, exponent = map(int, x.mid().man_exp())
    if abs(exponent) > 16 * _EXACT_BITS:
        raise Undecided
    return mantissa * Fraction(2) ** exponent


def sign(x: Value) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Undecided


def is_integer(x: Value) -> bool:
    if isinstance(x, Fraction):
        return x.denominator == 1
    if x.is_integer() or not x.contains_integer():
        return bool(x.is_integer())
    raise Undecided


def to_integer(x: Value) -> int:
    if not is_integer(x):
        raise Undefined
    return int(midpoint(x))


def _bits(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def _finite(x: arb) -> arb:
    if not x.is_finite():
        raise Undecided
    return x


def _exact_or_ball(operation: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    def apply(a: Value, b: Value) -> Value:
        if isinstance(a, Fraction) and isinstance(b, Fraction):
            exact = operation(a, b)
            return exact if _bits(exact) <= _EXACT_BITS else to_ball(exact)
        ball = _finite(operation(to_ball(a), to_ball(b)))
        return ZERO if ball.is_zero() else ball

    return apply


add, subtract, multiply = map(_exact_or_ball, (operator.add, operator.sub, operator.mul))
_quotient = _exact_or_ball(operator.truediv)


def divide(a: Value, b: Value) -> Value:
    if sign(b) == 0:
        raise Undefined
    return _quotient(a, b)


def power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return _integer_power(base, exponent.numerator)
    if base > 0:
        root = _exact_root(base, exponent.denominator) if isinstance(exponent, Fraction) else None
        if root is not None:
            return _integer_power(root, exponent.numerator)
        return ONE if base == 1 else _positive_power(to_ball(base), to_ball(exponent))
    if isinstance(base, arb) and base >= 0 and exponent > 0 and not base.is_zero():
        return arb(0).union(to_ball(power(base.upper(), exponent)))
    if sign(base) == 0 and sign(exponent) > 0:
        return ZERO
    return _integer_power(base, to_integer(exponent))


def _positive_power(base: arb, exponent: arb) -> arb:
    if base.rel_accuracy_bits() < 8:  # On a wide ball, Arb's own power spills over zero.
        return _finite((base.lower() ** exponent).union(base.upper() ** exponent))
    return _finite(base**exponent)


def _integer_power(base: Value, exponent: int) -> Value:
    if exponent == 0 or base == 1:
        return ONE
    if exponent < 0:
        return _integer_power(divide(ONE, base), -exponent)
    if base == 0:
        return ZERO
    if isinstance(base, Fraction) and _bits(base) * exponent <= _EXACT_BITS:
        return base**exponent
    ball = to_ball(base)
    if ball > 0 or ball < 0:
        size = _positive_power(abs(ball), arb(exponent))
        return -size if ball < 0 and exponent % 2 else size
    size = _finite(ball.abs_upper() ** arb(exponent))
    return size.union(-size if exponent % 2 else arb(0))


def _exact_root(x: Value, degree: int) -> Fraction | None:
    if not isinstance(x, Fraction) or degree > _bits(x):
        return None
    root = Fraction(*[int(fmpz(part).root(degree)) for part in (x.numerator, x.denominator)])
    return root if root**degree == x else None


def log(x: Value) -> Value:
    if sign(x) <= 0:
        raise Undefined
    return ZERO if x == 1 else _finite(to_ball(x).log())


def exp(x: Value) -> Value:
    if isinstance(x, arb) and x.rad() > 0.25:
        return _finite(x.lower().exp().union(x.upper().exp()))
    return ONE if x == 0 else _finite(to_ball(x).exp())


def floor(x: Value) -> Value:
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    ball = _finite(x.floor())
    return midpoint(ball) if ball.is_exact() else ball


def minimum(a: Value, b: Value) -> Value:
    difference = subtract(a, b)
    if difference <= 0:
        return a
    return b if difference >= 0 else to_ball(a).min(to_ball(b))


def _natural(x: Value) -> int:
    if to_integer(x) < 0:
        raise Undefined
    return to_integer(x)


def factorial(n: Value) -> Value:
    count = _natural(n)
    if count * count.bit_length() <= _EXACT_BITS:
        return Fraction(math.factorial(count))
    return _finite(arb(count + 1).gamma())


def binomial(n: Value, k: Value) -> Value:
    count, chosen = _natural(n), _natural(k)
    if min(chosen, count - chosen) * count.bit_length() <= _EXACT_BITS:
        return Fraction(math.comb(count, chosen))
    return divide(factorial(n), multiply(factorial(k), factorial(Fraction(count - chosen))))


OPERATIONS: dict[str, Callable[..., Value]] = {
    "pi": arb.pi,
    "add": add,
    "sub": subtract,
    "mul": multiply,
    "div": divide,
    "neg": operator.neg,
    "pow": power,
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "log": log,
    "exp": exp,
    "abs": abs,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "factorial": factorial,
    "binomial": binomial,
    "min": minimum,
    "max": lambda a, b: -minimum(-a, -b),
}
