"""The quick arithmetic in which searches run. It only suggests: every result is confirmed afterwards."""

import math
import operator
import time
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, ctx

from specbound.numerics.terms.closures import WITH_LIMITS, Arithmetic, compile_with
from specbound.numerics.terms.estimates import Estimates
from specbound.numerics.terms.floats import compile_term, to_float
from specbound.numerics.terms.rigorous import balls
from specbound.theory.logic.terms import Term, subterms

# A float, or an Arb ball. Every comparison with an undefined one is False.
Number: TypeAlias = Any
PRECISION = 384


class Budget:
    """Ends at a wall-clock deadline, or when some CPU time is spent, so a busy machine searches as far."""

    def __init__(self, deadline: float, seconds: float) -> None:
        self.deadline, self._end = deadline, time.process_time() + seconds
        self._earliest_end = min(deadline, time.monotonic() + seconds)

    @property
    def is_spent(self) -> bool:
        # The clock is ten times as quick to read as the CPU time, which cannot outrun it.
        return time.monotonic() >= self._earliest_end and self.left <= 0

    @property
    def left(self) -> float:
        return min(self._end - time.process_time(), self.deadline - time.monotonic())

    @property
    def wall_end(self) -> float:
        """A deadline for code that knows only the clock, with room for a busy machine."""
        return min(self.deadline, time.monotonic() + 4 * self.left)

    def share(self, fraction: float) -> "Budget":
        return Budget(self.deadline, self.left * fraction)


class Screen:
    """Arb at `PRECISION` bits, which neither overflows nor mistakes rounding for a violation.

    Sums and integrals are only estimated, so they bring `noise`. For speed they are done in floats,
    unless `wide` asks for magnitudes that floats cannot hold.
    """

    def __init__(self, formulas: Iterable[Term], wide: bool = False) -> None:
        estimated = any(map(_is_estimated, formulas))
        self.noise = 1e-9 if estimated else 0.0
        self.in_floats = estimated and not wide

    def compile(self, term: Term, names: Sequence[str]) -> Callable[..., Number]:
        return _compiled(term, tuple(names), None if self.in_floats else ctx.prec)

    def number(self, value: Fraction) -> Number:
        return to_float(value) if self.in_floats else balls.to_ball(value)

    def exp(self, logarithm: float) -> Number:
        return math.exp(min(logarithm, 700)) if self.in_floats else arb(logarithm).exp().mid()

    def is_finite(self, number: Number) -> bool:
        return math.isfinite(number) if self.in_floats else bool(number.is_finite())

    def fraction(self, number: Number) -> Fraction:
        return Fraction(number) if self.in_floats else balls.midpoint(number)

    def settled(self, number: Number) -> Number | None:
        """A number without an error bar: 0 if it is too small to have a sign, None if it is unreliable."""
        if not self.is_finite(number):
            return None
        if self.in_floats:
            return number
        if number > 0 or number < 0:
            return number.mid()
        return arb(0) if number.rad() < 1e-60 else None


@lru_cache(maxsize=1024)
def _is_estimated(term: Term) -> bool:
    return any(part.op in WITH_LIMITS for part in subterms(term))


@lru_cache(maxsize=1024)
def _compiled(term: Term, names: tuple[str, ...], precision: int | None) -> Callable[..., Number]:
    """In floats, or in balls whose constants have Arb's current `precision`."""
    return compile_term(term, names) if precision is None else compile_with(_BALLS, term, names)


def _power(base: arb, exponent: arb) -> arb:
    if not (base.is_finite() and exponent.is_finite()):
        raise ValueError
    return arb(0) if base.is_zero() and exponent > 0 else base**exponent


def _whole(limit: arb) -> int:
    if not (limit.mid().is_integer() and abs(limit) < arb(2) ** 4096):
        raise ValueError
    return int(balls.midpoint(limit))


def _factorial(n: arb) -> arb:
    if _whole(n) < 0:
        raise ValueError
    return (n + 1).gamma()


def _binomial(n: arb, k: arb) -> arb:
    if 0 <= _whole(n) < _whole(k):
        return arb(0)
    return _factorial(n) / (_factorial(k) * _factorial(n - k))


_BALLS: Arithmetic = {
    **{op: getattr(arb, op) for op in ("pi", "sqrt", "log", "exp", "floor", "ceil", "min", "max")},
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs")},
    "undefined": arb.nan,
    "num": balls.to_ball,
    "div": operator.truediv,
    "pow": _power,
    "factorial": _factorial,
    "binomial": _binomial,
    **Estimates(arb.exp, arb.log, _whole, arb).operations,
}
