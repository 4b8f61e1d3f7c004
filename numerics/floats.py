"""Terms as fast functions of Python floats, for searches. The values only suggest."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from specbound.numerics.closures import Arithmetic, compile_with, integer_limits, pieces
from specbound.theory.terms import Symbol, Term

_Function: TypeAlias = Callable[[float], float]
# A longer sum is added term by term near its ends only, and integrated in between.
_DIRECT_TERMS = 400
_END_TERMS = 40


def compile_term(term: Term, names: Sequence[str | Symbol]) -> Callable[..., float]:
    """The term as a function with one argument for each name: a float, or for a family a callable.

    It returns NaN where the term is undefined, and an infinity on overflow.

    >>> from specbound.theory.terms import log, variables
    >>> x, y = variables("x y")
    >>> f = compile_term(x * log(y), ["x", "y"])
    >>> f(3.0, 1.0), f(3.0, 0.0)
    (0.0, nan)
    """
    return compile_with(_FLOATS, term, names)


def to_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _power(base: float, exponent: float) -> float:
    if base != base or exponent != exponent:
        return math.nan
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return -math.inf if base < 0 and exponent % 2 else math.inf


def _exp(x: float) -> float:
    return math.inf if x > 709.78 else math.exp(x)


def _sum(summand: _Function, low: float, high: float) -> float:
    first, last = integer_limits(low, high)
    if last - first < _DIRECT_TERMS:
        return sum([summand(float(k)) for k in range(first, last + 1)], 0.0)
    ends = sum([summand(low + k) + summand(high - k) for k in range(_END_TERMS)])
    start, stop = low + _END_TERMS, high - _END_TERMS
    # Euler-Maclaurin for the midpoint rule, with differences in place of derivatives.
    correction = (summand(start) - summand(start - 1) - summand(stop + 1) + summand(stop)) / 24
    return ends + correction + _integral(summand, start - 0.5, stop + 0.5)


def _product(factor: _Function, low: float, high: float) -> float:
    first, last = integer_limits(low, high)
    if last - first < _DIRECT_TERMS:
        return math.prod([factor(float(k)) for k in range(first, last + 1)], start=1.0)
    return _exp(_sum(lambda k: math.log(factor(k)), low, high))


def _integral(integrand: _Function, low: float, high: float) -> float:
    if not math.isfinite(high - low):
        return math.nan
    if low >= high:
        return 0.0 if low == high else -_integral(integrand, high, low)
    return sum([_piece(integrand, *piece) for piece in pieces(low, high)])


def _piece(integrand: _Function, sign: int, a: float, b: float) -> float:
    if a > 0 and b > 8 * a:
        return _tanh_sinh(lambda u: integrand(sign * math.exp(u)) * math.exp(u), math.log(a), math.log(b))
    return _tanh_sinh(lambda x: integrand(sign * x), a, b)


@cache
def _nodes(level: int) -> list[tuple[float, float]]:
    """The nodes that a halving of the step adds, as a distance from either end of [0, 1] and a weight."""
    step = 0.5**level
    nodes = []
    for count in range(1, int(5 / step) + 1, 2 if level else 1):
        distance = 1 / (1 + math.exp(math.pi * math.sinh(count * step)))
        nodes.append((distance, math.pi * math.cosh(count * step) * distance * (1 - distance)))
    return nodes


def _tanh_sinh(integrand: _Function, a: float, b: float) -> float:
    width = b - a
    total = previous = integrand(a + width / 2) * math.pi / 4
    for level in range(6):
        for distance, weight in _nodes(level):
            left, right = a + width * distance, b - width * distance
            share = weight * ((integrand(left) if left > a else 0) + (integrand(right) if right < b else 0))
            total += share
        estimate = total * 0.5**level
        if level > 1 and abs(estimate - previous) <= 1e-7 * abs(estimate):
            break
        previous = estimate
    # Mass at the outermost node means that the integral diverges, or converges too slowly for floats.
    return math.nan if abs(share) > 1e-3 * abs(estimate) + 1e-30 else estimate * width


_FLOATS: Arithmetic = {
    "undefined": lambda: math.nan,
    "num": to_float,
    "pi": lambda: math.pi,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": _power,
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": _exp,
    "abs": abs,
    "floor": lambda x: float(math.floor(x)),
    "ceil": lambda x: float(math.ceil(x)),
    "min": lambda a, b: a if a <= b or a != a else b,
    "max": lambda a, b: a if a >= b or a != a else b,
    "sum": _sum,
    "product": _product,
    "integral": _integral,
}
