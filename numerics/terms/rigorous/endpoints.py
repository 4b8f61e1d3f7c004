"""Bounds an integrand near a singular end by C * h^s * log(1/h)^k, where h is the distance to the end."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from flint import arb, fmpq, fmpq_poly

from specbound.numerics.terms.rigorous import balls
from specbound.numerics.terms.rigorous.balls import ONE, ZERO, Undecided, Undefined, to_ball
from specbound.theory.logic.terms import Term

if TYPE_CHECKING:
    from specbound.numerics.terms.rigorous.quadrature import Integrand

_Quotient: TypeAlias = tuple[fmpq_poly, fmpq_poly]


class _Envelope(NamedTuple):
    """For each h in (0, reach], the value is c * h^s * log(1/h)^k for some c in the ball."""

    c: arb
    s: Fraction = ZERO
    k: Fraction = ZERO


def improper_part(f: Integrand, end: Fraction, direction: int, reach: Fraction) -> arb | None:
    """Encloses the integral over the points within `reach` of the end, if it is shown to converge."""
    if reach > Fraction(1, 4):
        return None
    near = _Near(f, end, direction, reach)
    try:
        c, s, k = near.envelope(f.body)
        if s <= -1:
            return None
        # Give up a little of the power of h, so that it absorbs the logarithm.
        spare = min((s + 1) / 2, abs(k) * 2 / balls.midpoint(near.depth))
        rise = to_ball(s + 1 - spare)
        return c * near.range(_Envelope(arb(1), spare, k)) * to_ball(reach) ** rise / rise
    except (Undecided, Undefined):
        return None


class _Near:
    def __init__(self, f: Integrand, end: Fraction, direction: int, reach: Fraction) -> None:
        self.f, self.reach = f, to_ball(reach)
        self.variable = fmpq_poly([fmpq(end.numerator, end.denominator), direction])
        self.depth = -self.reach.log()

    def range(self, envelope: _Envelope) -> arb:
        c, s, k = envelope
        if s == k == 0:
            return c
        # h^s * log(1/h)^k rises from 0 for as long as s * log(1/h) >= k.
        if s < 0 or not to_ball(s) * self.depth >= to_ball(k):
            raise Undecided
        return c * arb(0).union(self.reach ** to_ball(s) * self.depth ** to_ball(k))

    def envelope(self, term: Term) -> _Envelope:
        if self.f.symbol not in term.free:
            return _Envelope(to_ball(self.f.outer.value(term)))
        quotient = self._quotient(term)
        if quotient is not None:
            return self._of_quotient(*quotient)
        if term.op in ("sym", "factorial", "binomial") or term.op not in balls.OPERATIONS:
            raise Undecided
        a, b = self.envelope(term.args[0]), self.envelope(term.args[-1]) if term.args[1:] else None
        if term.op in ("neg", "abs"):
            return a._replace(c=-a.c if term.op == "neg" else abs(a.c))
        if term.op == "log":
            return self._log_near_one(term.args[0], a) or self._log(a)
        exponent = self._exponent(term)
        if exponent is not None:
            return _Envelope(to_ball(balls.power(a.c, exponent)), a.s * exponent, a.k * exponent)
        if b is None or term.op == "pow":
            arguments = [a] if b is None else [a, b]
            return _Envelope(to_ball(balls.OPERATIONS[term.op](*map(self.range, arguments))))
        return self._binary(term.op, a, b)

    def _binary(self, op: str, a: _Envelope, b: _Envelope) -> _Envelope:
        if op == "mul":
            return _Envelope(a.c * b.c, a.s + b.s, a.k + b.k)
        if op == "div":
            return _Envelope(to_ball(balls.divide(a.c, b.c)), a.s - b.s, a.k - b.k)
        top = self._dominant([a, b])
        scaled = [self.range(_Envelope(c, s - top.s, k - top.k)) for c, s, k in (a, b)]
        return top._replace(c=to_ball(balls.OPERATIONS[op](*scaled)))

    def _dominant(self, parts: list[_Envelope]) -> _Envelope:
        return min(parts, key=lambda part: (part.s, -part.k))

    def _sum(self, parts: list[_Envelope]) -> _Envelope:
        top = self._dominant(parts)
        return top._replace(c=sum(self.range(_Envelope(c, s - top.s, k - top.k)) for c, s, k in parts))

    def _log_near_one(self, argument: Term, a: _Envelope) -> _Envelope | None:
        """By the mean value theorem, log(y) = (y - 1)/z for some z between 1 and y."""
        quotient = self._quotient(argument)
        if quotient is None:
            return None
        excess = self._of_quotient(quotient[0] - quotient[1], quotient[1])
        if excess.s <= 0:
            return None
        return self._binary("div", excess, _Envelope(self.range(a).union(arb(1))))

    def _log(self, a: _Envelope) -> _Envelope:
        parts = [_Envelope(to_ball(balls.log(a.c)))]
        if a.s:
            parts.append(_Envelope(-to_ball(a.s), ZERO, ONE))
        if a.k:  # log(u) lies between 0 and sqrt(u) for u = log(1/h) >= 1.
            parts.append(_Envelope(arb(0).union(to_ball(a.k)), ZERO, Fraction(1, 2)))
        return self._sum(parts)

    def _exponent(self, term: Term) -> Fraction | None:
        if term.op == "pow" and self.f.symbol not in term.args[1].free:
            exponent = self.f.outer.value(term.args[1])
            return exponent if isinstance(exponent, Fraction) else None
        return Fraction(1, 2) if term.op == "sqrt" else None

    def _quotient(self, term: Term) -> _Quotient | None:
        """The term as an exact rational function of h, so that 1 - x vanishes exactly at the end 1."""
        one = fmpq_poly([1])
        if self.f.symbol not in term.free:
            value = self.f.outer.value(term)
            return (one * value.numerator, one * value.denominator) if isinstance(value, Fraction) else None
        if term.op == "sym" and not term.args:
            return self.variable, one
        if term.op not in ("add", "sub", "mul", "div", "pow") or term.size > 40:
            return None
        first, second = map(self._quotient, term.args)
        if first is None or second is None:
            return None
        (a, b), (c, d) = first, second
        if term.op == "pow":
            small = d == 1 and c.degree() == 0 and 0 < c[0] * max(a.degree(), b.degree(), 1) <= 16
            return (a ** int(c[0]), b ** int(c[0])) if small and c[0].q == 1 else None
        if term.op == "div":
            # The factor d stays on both sides, so that its zeros still make the term undefined.
            return a * d * d, b * c * d
        return (a * c if term.op == "mul" else a * d + c * b if term.op == "add" else a * d - c * b), b * d

    def _of_quotient(self, *quotient: fmpq_poly) -> _Envelope:
        top, bottom = (
            [_Envelope(arb(c), Fraction(s)) for s, c in enumerate(polynomial.coeffs()) if c != 0]
            for polynomial in quotient
        )
        zero = [_Envelope(arb(0))]
        return self._binary("div", self._sum(top or zero), self._sum(bottom or zero))
