"""Bounds the tail of a series whose terms are like a power of the index times a geometric sequence."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from flint import arb

from specbound.numerics.terms.rigorous import balls
from specbound.numerics.terms.rigorous.balls import ONE, ZERO, Undecided, Undefined, Value, to_ball
from specbound.theory.logic.terms import Term

if TYPE_CHECKING:
    from specbound.numerics.terms.rigorous.values import Evaluator


class _TailEnvelope(NamedTuple):
    """At each index k of the tail, the value is c * k^power * ratio^k for some c in the ball."""

    c: arb
    power: Fraction = ZERO
    ratio: Value = ONE

    def times(self, other: _TailEnvelope) -> _TailEnvelope:
        return _TailEnvelope(
            self.c * other.c, self.power + other.power, balls.multiply(self.ratio, other.ratio)
        )

    def raised(self, exponent: Fraction) -> _TailEnvelope:
        c = to_ball(balls.power(self.c, exponent))
        return _TailEnvelope(c, self.power * exponent, balls.power(self.ratio, exponent))


def tail(outer: Evaluator, binder: Term, first: int) -> arb:
    """Encloses the sum from `first >= 2` on, and so shows that it converges. Otherwise `Undecided`."""
    try:
        c, power, ratio = _Tail(outer, binder, first).envelope(binder.args[0])
    except Undefined:
        raise Undecided from None
    start, s = arb(first), to_ball(power)
    if ratio == 1 and power < -1:
        return c * (start ** (s + 1)).union((start - 1) ** (s + 1)) / -(s + 1)
    shrinking = to_ball(ratio) * (1 + 1 / start) ** s.max(0)
    if not shrinking < 1:
        raise Undecided
    return c * arb(0).union(start**s * to_ball(ratio) ** start / (1 - shrinking))


class _Tail:
    def __init__(self, outer: Evaluator, binder: Term, first: int) -> None:
        self.outer, self.index, self.first = outer, binder.symbol, first

    def envelope(self, term: Term) -> _TailEnvelope:
        if self._is_fixed(term):
            return _TailEnvelope(to_ball(self.outer.value(term)))
        match term.op, term.args:
            case "sym", ():
                return _TailEnvelope(arb(1), ONE)
            case "neg", (operand,):
                return _TailEnvelope(arb(-1)).times(self.envelope(operand))
            case "mul", (left, right):
                return self.envelope(left).times(self.envelope(right))
            case "div", (top, bottom):
                return self.envelope(top).times(self._reciprocal(bottom))
            case "add" | "sub", (left, right):
                return self._sum(self.envelope(left), self.envelope(right if term.op == "add" else -right))
            case "sqrt", (operand,):
                return self.envelope(operand).raised(Fraction(1, 2))
            case "exp", (exponent,):
                return self._geometric(balls.exp(ONE), exponent)
            case "pow", (base, exponent) if self._is_fixed(base):
                return self._geometric(self.outer.value(base), exponent)
            case "pow", (base, exponent) if self._is_fixed(exponent):
                if isinstance(value := self.outer.value(exponent), Fraction):
                    return self.envelope(base).raised(value)
        raise Undecided

    def _is_fixed(self, term: Term) -> bool:
        return self.index not in term.free

    def _reciprocal(self, term: Term) -> _TailEnvelope:
        if term.op == "mul":
            return self._reciprocal(term.args[0]).times(self._reciprocal(term.args[1]))
        if term.op == "factorial" and term.args[0].op == "sym" and term.args[0].symbol == self.index:
            # k! >= first! * first^(k - first)
            largest = arb(self.first) ** self.first / arb.fac_ui(self.first)
            return _TailEnvelope(arb(0).union(largest), ZERO, Fraction(1, self.first))
        return self.envelope(term).raised(-ONE)

    def _sum(self, a: _TailEnvelope, b: _TailEnvelope) -> _TailEnvelope:
        order = balls.sign(balls.subtract(a.ratio, b.ratio)) or balls.sign(a.power - b.power)
        if order == 0:
            return a._replace(c=a.c + b.c)
        large, small = (a, b) if order > 0 else (b, a)
        power, ratio = to_ball(small.power - large.power), to_ball(balls.divide(small.ratio, large.ratio))
        if not power + self.first * ratio.log() <= 0:  # Otherwise the share of the smaller one only falls.
            raise Undecided
        share = arb(0).union(arb(self.first) ** power * ratio**self.first)
        return large._replace(c=large.c + small.c * share)

    def _geometric(self, base: Value, exponent: Term) -> _TailEnvelope:
        if not self._is_affine(exponent):
            raise Undecided
        offset, after = (self.outer.binding(self.index, k).value(exponent) for k in (ZERO, ONE))
        c, ratio = balls.power(base, offset), balls.power(base, balls.subtract(after, offset))
        if balls.sign(ratio) == 0:
            raise Undecided
        return _TailEnvelope(to_ball(c) * (1 if base > 0 else arb(0, 1)), ZERO, abs(ratio))

    def _is_affine(self, term: Term) -> bool:
        if self._is_fixed(term) or not term.args:
            return True
        factors = {"mul": term.args, "div": term.args[1:]}.get(term.op, ())
        is_linear = term.op in ("add", "sub", "neg") or any(map(self._is_fixed, factors))
        return is_linear and all(map(self._is_affine, term.args))
