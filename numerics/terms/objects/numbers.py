"""The entries of objects. Python's `+`, `-` and `*` work on any mixture of them, and enclose the result."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from flint import arb, fmpq

from specbound.numerics.terms.objects.polynomials import Polynomial, atom, to_term
from specbound.numerics.terms.rigorous import Undecided, Undefined, Value, balls
from specbound.theory.logic.terms import node

# An `fmpq`, an Arb ball, or a `Polynomial` in unknowns.
Number: TypeAlias = Any
ZERO, ONE = fmpq(0), fmpq(1)
_HIGHEST_EXPANDED_POWER = 4
_EXACT_BITS = 2048
_RATIONAL: dict[str, Callable[..., Number]] = {"abs": abs, "min": min, "max": max}


def from_value(value: Value) -> Number:
    return fmpq(value.numerator, value.denominator) if isinstance(value, Fraction) else value


def to_value(number: Number) -> Value:
    if isinstance(number, Polynomial):
        raise Undecided
    return number if isinstance(number, arb) else Fraction(int(number.p), int(number.q))


def to_integer(number: Number) -> int:
    is_whole = isinstance(number, fmpq) and number.q == 1
    return int(number.p) if is_whole else balls.to_integer(to_value(number))


def to_position(number: Number) -> int:
    """An index or a dimension, which starts at 1."""
    if to_integer(number) < 1:
        raise Undefined
    return to_integer(number)


def apply(op: str, *operands: Number) -> Number:
    """A real operator. With unknowns among the operands, the caller answers for its being defined."""
    if not operands:
        return balls.OPERATIONS[op]()
    first, last = operands[0], operands[-1]
    if type(first) is type(last) is fmpq:
        if op in _RATIONAL:
            return _RATIONAL[op](*operands)
        if op == "div" and last != 0:
            return first / last
        if op == "pow" and last == 2:
            return multiply(first, first)
    if not isinstance(first, Polynomial) and not isinstance(last, Polynomial):
        return from_value(balls.OPERATIONS[op](*map(to_value, operands)))
    if op == "div":
        return first * (atom(1 / to_term(last)) if isinstance(last, Polynomial) else apply(op, ONE, last))
    if op == "pow" and isinstance(last, fmpq) and last.q == 1 and 0 < last <= _HIGHEST_EXPANDED_POWER:
        return first if last == 1 else first * apply(op, first, last - 1)
    return atom(node(op, *map(to_term, operands)))


divide, power, exp, maximum, minimum = (partial(apply, op) for op in ("div", "pow", "exp", "max", "min"))


def absolute(number: Number) -> Number:
    return apply("abs", number) if isinstance(number, Polynomial) else abs(number)


def root(square: Number) -> Number:
    """The square root of a number that is known not to be negative."""
    if isinstance(square, arb) and not square > 0:
        return arb(0).union(square.abs_upper().sqrt())
    return apply("sqrt", square)


def multiply(x: Number, y: Number) -> Number:
    """A long fraction becomes a ball, so that a recurrence cannot make exact arithmetic hang."""
    product = x * y
    return arb(product) if isinstance(product, fmpq) and product.height_bits() > _EXACT_BITS else product
