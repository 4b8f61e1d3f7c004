"""Sums, products and integrals as terms without them, exact up to unknown quantities in [0, 1]."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from specbound.checks.refutation.asymptotics.shapes import Shape, Shapes
from specbound.numerics.terms.rigorous import Undecided, Undefined
from specbound.theory.logic.terms import (
    Sum,
    Term,
    apply,
    as_term,
    exp,
    log,
    maximum,
    minimum,
    substitute,
    var,
)

if TYPE_CHECKING:
    from specbound.checks.refutation.asymptotics.limits import Limits

_ZERO, _ONE = as_term(0), as_term(1)
_WRITTEN_OUT = 24


def closed_form(term: Term, limits: Limits) -> Term:
    """A term with the same value for all large values of the parameter."""
    binder, low, high = term.args
    if term.op == "integral":
        order = limits.order(low, high)
        if order >= 0:
            return -closed_form(term.with_args([binder, high, low]), limits) if order else _ZERO
    else:
        if not (limits.is_integer(low) and limits.is_integer(high)):
            raise Undecided
        count = 0 if limits.order(low, high) > 0 else limits.germ(high - low + 1).rational
        if count is not None and count <= _WRITTEN_OUT:
            values = [apply(binder, low + step) for step in range(int(count))]
            return sum(values, _ZERO) if term.op == "sum" else math.prod(values, start=_ONE)
        if term.op == "product":
            return exp(Sum(log(binder.args[0]), var(binder.name), low, high))
        for end in (low, high):
            limits.germ(apply(binder, end))
    x, body, low, high = _shifted(binder, low, high)
    return _Range(limits, x, low, high).total(term.op, body)


def _shifted(binder: Term, low: Term, high: Term) -> tuple[Term, Term, Term, Term]:
    """The variable, body and limits, after a shift if the variable occurs only as x + n."""
    x, body = var(binder.name), binder.args[0]
    for shift in (as_term(1), as_term(2)):
        for written in (x + shift, shift + x):
            moved = _replace(body, written, var("#shifted"))
            if x.symbol not in moved.free:
                return x, substitute(moved, {("#shifted", 0): x}), low + shift, high + shift
    return x, body, low, high


def _replace(term: Term, old: Term, new: Term) -> Term:
    if term is old or term.op == "lambda":
        return new if term is old else term
    return term.with_args(_replace(argument, old, new) for argument in term.args)


class _Range(Shapes):
    def total(self, op: str, body: Term) -> Term:
        if self.limits.sign(self.low) < 0:
            raise Undecided
        method = self._integral if op == "integral" else self._sum
        with suppress(Undecided, Undefined):
            return sum((shape.c * method(shape, self.low, self.high) for shape in self.exact(body)), _ZERO)
        shape, spread = self.bracket(body)
        return shape.c * method(shape, self.low, self.high) * spread ** self.limits.unknown()

    def _integral(self, shape: Shape, low: Term, high: Term) -> Term:
        rise = shape.a + 1
        if not self.vanish(shape.b):
            if not self.vanish(shape.a, shape.k):
                raise Undecided
            return (exp(shape.b * high) - exp(shape.b * low)) / shape.b
        if shape.line is None or self.vanish(shape.k):
            return log(high) - log(low) if self.vanish(rise) else (high**rise - low**rise) / rise
        if self.vanish(rise):
            return self._over_x(shape, low, high)
        offset, slope = shape.line
        turn = exp((2 * abs(shape.k * slope / rise) - offset) / slope)
        cut = minimum(maximum(turn, low), high)
        near, far = ((low, cut), (cut, high))[:: self.limits.sign(slope)]
        return self._near(shape, *near) + self._far(shape, *far)

    def _over_x(self, shape: Shape, low: Term, high: Term) -> Term:
        """The integral of l(x)^k / x."""
        assert shape.line is not None
        start, stop, k = shape.logarithm(low), shape.logarithm(high), shape.k + 1
        return (log(stop) - log(start) if self.vanish(k) else (stop**k - start**k) / k) / shape.line[1]

    def _near(self, shape: Shape, low: Term, high: Term) -> Term:
        """Where l is small: by the mean value theorem, x^(a+1) comes out at some point in between."""
        if self.limits.order(low, high) == 0:
            return _ZERO
        somewhere = low * (high / low) ** self.limits.unknown()
        return somewhere ** (shape.a + 1) * self._over_x(shape, low, high)

    def _far(self, shape: Shape, low: Term, high: Term) -> Term:
        """Where l >= 2|k*slope/(a+1)|, the slope of x*f(x)/(a+1) is between f/2 and 3f/2."""
        if self.limits.order(low, high) == 0:
            return _ZERO
        vanishes_at_start = self.vanish(low) and self.limits.sign(shape.a + 1) > 0
        start = _ZERO if vanishes_at_start else low * shape.at(low)
        factor = Fraction(2, 3) * 3 ** self.limits.unknown()
        return factor * (high * shape.at(high) - start) / (shape.a + 1)

    def _sum(self, shape: Shape, low: Term, high: Term, peeled: int = 0) -> Term:
        if self.vanish(shape.a, shape.k):
            if self.vanish(shape.b):
                return high - low + 1
            return (exp(shape.b * (high + 1)) - exp(shape.b * low)) / (exp(shape.b) - 1)
        if not self.vanish(shape.b) or peeled > _WRITTEN_OUT or self.limits.order(low, high) > 0:
            raise Undecided
        # The slope has the sign of a*l(x) + k*slope, which is monotone in x.
        bend = shape.k * shape.line[1] if shape.line else _ZERO
        signs = {self.limits.sign(shape.a * shape.logarithm(end) + bend) for end in (low, high)}
        if {-1, 1} <= signs or self.vanish(low):
            return shape.at(low) + self._sum(shape, low + 1, high, peeled + 1)
        # A monotone sum exceeds its integral by something between its first and its last term.
        first, last = shape.at(low), shape.at(high)
        excess = minimum(first, last) + self.limits.unknown() * abs(last - first)
        return self._integral(shape, low, high) + excess
