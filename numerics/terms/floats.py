"""Terms as fast functions of Python floats, for searches. The values only suggest."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from specbound.numerics.terms.closures import Arithmetic, compile_with, natural_number, whole_number
from specbound.numerics.terms.estimates import Estimates
from specbound.theory.logic.terms import Symbol, Term


def compile_term(term: Term, names: Sequence[str | Symbol]) -> Callable[..., float]:
    """The term as a function with one argument for each name: a float, or for a family a callable.

    It returns NaN where the term is undefined, and an infinity on overflow.

    >>> from specbound.theory.logic.terms import log, variables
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


def _factorial(n: float) -> float:
    return math.inf if natural_number(n) > 170 else float(math.factorial(int(n)))


def _binomial(n: float, k: float) -> float:
    fewer = min(natural_number(k), natural_number(n) - int(k))
    return math.inf if fewer > 520 else to_float(Fraction(math.comb(int(n), int(k))))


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
    "factorial": _factorial,
    "binomial": _binomial,
    "floor": lambda x: float(math.floor(x)),
    "ceil": lambda x: float(math.ceil(x)),
    "min": lambda a, b: a if a <= b or a != a else b,
    "max": lambda a, b: a if a >= b or a != a else b,
    **Estimates(_exp, math.log, whole_number, float).operations,
}
