"""Rigorous integrals, and sums too long to add up, through Arb's complex quadrature."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import acb, arb, ctx

from specbound.numerics.terms.rigorous import balls, endpoints
from specbound.numerics.terms.rigorous.balls import Undecided, Undefined, Value, to_ball
from specbound.theory.logic.terms import Term

if TYPE_CHECKING:
    from specbound.numerics.terms.rigorous.values import Evaluator

_MOST_PIECES = 4000
_SHRINK = 16
_NARROWEST = Fraction(1, 2**2000)


class Integrand:
    """A function term with its parameters fixed."""

    def __init__(self, outer: Evaluator, binder: Term) -> None:
        self.outer, self.symbol, self.body = outer, binder.symbol, binder.args[0]

    def real(self, x: Value) -> arb:
        try:
            return to_ball(self.outer.binding(self.symbol, x).value(self.body))
        except Undefined:
            raise Undecided from None  # One bad point, such as an end, need not spoil an integral.

    def continued(self, z: acb) -> acb:
        """The values of a function that is analytic on `z` and equals the integrand on its real points."""
        self.outer.check_deadline()
        return self._continue(self.body, z)

    def _continue(self, term: Term, z: acb) -> acb:
        if self.symbol not in term.free:
            try:
                return acb(to_ball(self.outer.value(term)))
            except Undefined:
                raise Undecided from None
        if term.op == "sym" and not term.args:
            return z
        if term.op not in _ANALYTIC:
            raise Undecided
        value = _ANALYTIC[term.op](*[self._continue(argument, z) for argument in term.args])
        if not value.is_finite():
            raise Undecided
        return value

    def __call__(self, z: acb, analytic: bool) -> acb:
        try:
            return self.continued(z) if analytic else acb(self.real(z.real))
        except Undecided:
            return acb(arb.nan())


def _right_half(z: acb) -> acb:
    """Off the branch cut, and positive on the real line, as the real function requires."""
    if not z.real > 0:
        raise Undecided
    return z


def _power(base: acb, exponent: acb) -> acb:
    if exponent.is_exact() and exponent.imag.is_zero() and exponent.real.is_integer():
        return base**exponent
    return (exponent * _right_half(base).log()).exp()


def _floor(z: acb) -> acb:
    if z.real.contains_integer():
        raise Undecided
    return acb(z.real.floor())


_ANALYTIC: dict[str, Callable[..., acb]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": _power,
    "sqrt": lambda z: _right_half(z).sqrt(),
    "log": lambda z: _right_half(z).log(),
    "exp": lambda z: z.exp(),
    "abs": lambda z: z * balls.sign(z.real),
    "floor": _floor,
    "ceil": lambda z: -_floor(-z),
    "min": lambda a, b: a if balls.sign((a - b).real) < 0 else b,
    "max": lambda a, b: a if balls.sign((a - b).real) > 0 else b,
}


def integral(f: Integrand, low: Value, high: Value) -> Value:
    """Encloses the integral, which may be improper at either end. A divergent one is `Undecided`."""
    direction = balls.sign(balls.subtract(high, low))
    if direction <= 0:
        return -integral(f, high, low) if direction else balls.ZERO
    middle = balls.midpoint(balls.divide(balls.add(low, high), Fraction(2)))
    halves = [(low, 1), (high, -1)]
    # Arb's default absolute tolerance would leave no correct digit of a tiny integral.
    tolerance = max(_rough_size(f, end, middle) for end, _ in halves) * _accuracy()
    return sum(_from_end(f, end, middle, direction, tolerance) for end, direction in halves)


def _accuracy() -> arb:
    """The relative error aimed at: large at first, since most comparisons are not close."""
    return arb(2) ** -(ctx.prec // 4 if ctx.prec <= 64 else ctx.prec // 2)


def _rough_size(f: Integrand, end: Value, middle: Fraction) -> arb:
    anchor = balls.midpoint(end)
    step, sizes = middle - anchor, [arb(0)]
    smallest = min(abs(step), abs(anchor) or balls.ONE) / 256
    while abs(step) > smallest and len(sizes) < _MOST_PIECES:
        size = abs(f(acb(to_ball(anchor + step)), False)) * to_ball(abs(step))
        sizes.append(size.mid() if size.is_finite() else arb(0))
        step /= _SHRINK
    return max(sizes)


def _from_end(f: Integrand, end: Value, middle: Fraction, direction: int, tolerance: arb) -> arb:
    """The integral between `end` and `middle`, in pieces that shrink to the scale of the end itself."""
    anchor = balls.midpoint(end)
    reach, total = abs(middle - anchor), arb(0)
    singular = isinstance(end, Fraction) and not _is_regular(f, end)
    for _ in range(_MOST_PIECES):
        outer = anchor + direction * reach
        if singular:
            rest = endpoints.improper_part(f, anchor, direction, reach)
            exhausted = reach < abs(anchor) / 2 ** (ctx.prec - 16) or reach < _NARROWEST
            if rest is not None and (exhausted or rest.rad() <= tolerance):
                return total + rest
            if exhausted or (rest is None and reach < min(abs(middle), balls.ONE) / 2**100):
                break
        elif reach <= _SHRINK * (abs(anchor) or 1):
            return total + direction * _proper(f, end, outer, tolerance)
        reach /= _SHRINK
        total += direction * _proper(f, anchor + direction * reach, outer, tolerance)
    raise Undecided


def _is_regular(f: Integrand, x: Fraction) -> bool:
    try:
        f.real(to_ball(x) + arb(0, 1) * to_ball(abs(x) or balls.ONE) * arb(2) ** (8 - ctx.prec))
    except Undecided:
        return False
    return True


def _proper(f: Integrand, a: Value, b: Value, tolerance: arb) -> arb:
    result = acb.integral(
        f, to_ball(a), to_ball(b), rel_tol=_accuracy(), abs_tol=tolerance, eval_limit=40 * ctx.prec
    )
    if not result.is_finite():
        raise Undecided
    return result.real


def smooth_sum(f: Integrand, first: int, last: int, ends: int) -> arb:
    """The sum from `first + ends` to `last - ends`, by the midpoint rule.

    A term is the integral over its unit cell, less 1/24 of its second difference, up to max|f''''|/250.
    The differences telescope, and Cauchy's estimate gives |f''''| <= 24M/R^4 if |f| <= M within a
    distance R. Blocks grow with their distance from the ends.
    """
    start, stop = first + ends, last - ends
    if (last - first).bit_length() > 1100:
        raise Undecided
    with ctx.workprec(max(ctx.prec, 32 + max(abs(first), abs(last)).bit_length())):
        error, position = arb(0), start
        while position <= stop:
            length = min(max(min(position - first, last - position) // 4, 1), stop - position + 1)
            centre = to_ball(position + Fraction(length - 1, 2))
            bounds = []
            for radius in (arb(length) / 2, arb(1) / 2):
                box = acb(centre + arb(0, 1) * (arb(length + 1) / 2 + radius), arb(0, 1) * radius)
                try:
                    bounds.append((length * f.continued(box).abs_upper() / (10 * radius**4)).upper())
                except Undecided:
                    continue
            if not bounds:
                raise Undecided
            error += min(bounds)
            position += length
    a, b, c, d = (f.real(Fraction(k)) for k in (start - 1, start, stop, stop + 1))
    cells = to_ball(integral(f, start - Fraction(1, 2), stop + Fraction(1, 2)))
    return cells - (a - b - c + d) / 24 + arb(0, 1) * error
