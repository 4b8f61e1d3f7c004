"""Sums, products and integrals as terms without them, exact up to unknown quantities in [0, 1].

The summand must be a sum of shapes c * x^a * l(x)^k * exp(b*x), where l is affine in log(x).
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from specbound.numerics.rigorous import Undecided
from specbound.theory.terms import Sum, Term, apply, as_term, exp, log, maximum, minimum, substitute, var

if TYPE_CHECKING:
    from specbound.checks.refutation.asymptotics.limits import Limits

_ZERO, _ONE = as_term(0), as_term(1)
_WRITTEN_OUT = 24


@dataclass(frozen=True)
class _Shape:
    """c * x^a * (offset + slope*log(x))^k * exp(b*x), where `line` is (offset, slope)."""

    c: Term = _ONE
    a: Term = _ZERO
    b: Term = _ZERO
    k: Term = _ZERO
    line: tuple[Term, Term] | None = None

    def times(self, other: _Shape) -> _Shape:
        if self.line and other.line and self.line != other.line:
            raise Undecided
        sums = self.a + other.a, self.b + other.b, self.k + other.k
        return _Shape(self.c * other.c, *sums, self.line or other.line)

    def to_the(self, exponent: Term) -> _Shape:
        return _Shape(self.c**exponent, self.a * exponent, self.b * exponent, self.k * exponent, self.line)

    def logarithm(self, x: Term) -> Term:
        return self.line[0] + self.line[1] * log(x) if self.line else _ONE

    def at(self, x: Term) -> Term:
        """The value without the factors c and exp(b*x)."""
        return x**self.a * self.logarithm(x) ** self.k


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
    return _Range(limits, *_shifted(binder, low, high)).total(term.op)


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


class _Range:
    """One body between two limits, with low < high."""

    def __init__(self, limits: Limits, x: Term, body: Term, low: Term, high: Term) -> None:
        self.limits, self.x, self.body, self.low, self.high = limits, x, body, low, high

    def total(self, op: str) -> Term:
        if self.limits.sign(self.low) < 0:
            raise Undecided
        method = self._integral if op == "integral" else self._sum
        return sum((shape.c * method(shape, self.low, self.high) for shape in self._shapes(self.body)), _ZERO)

    def _vanish(self, *terms: Term) -> bool:
        return all([self.limits.sign(term) == 0 for term in terms])

    def _shapes(self, term: Term) -> list[_Shape]:
        """Shapes that add up to the term strictly between the limits, where x and each l(x) are positive."""
        if self.x.symbol not in term.free:
            return [_Shape(c=term)]
        if term is self.x:
            return [_Shape(a=_ONE)]
        first, second = term.args[0], term.args[-1]
        match term.op:
            case "add":
                return self._shapes(first) + self._shapes(second)
            case "sub":
                return self._shapes(first) + self._shapes(-second)
            case "neg":
                return [replace(shape, c=-shape.c) for shape in self._shapes(first)]
            case "mul":
                return [one.times(other) for one in self._shapes(first) for other in self._shapes(second)]
            case "div":
                return self._shapes(first * second**-1)
            case "sqrt":
                return self._shapes(first ** Fraction(1, 2))
            case "pow" if self.x.symbol not in second.free:
                return [self._single(first).to_the(second)]
            case "pow":
                return self._shapes(exp(second * log(first)))
            case "exp":
                return [self._exponential(first)]
            case "log":
                return self._logarithm(self._single(first))
        raise Undecided

    def _single(self, term: Term) -> _Shape:
        shape, *others = self._shapes(term)
        if others:
            raise Undecided
        return shape

    def _exponential(self, exponent: Term) -> _Shape:
        result = _Shape()
        for shape in self._shapes(exponent):
            constant = self._vanish(shape.a)
            if not (self._vanish(shape.b, shape.k) and (constant or self._vanish(shape.a - 1))):
                raise Undecided
            result = result.times(_Shape(c=exp(shape.c)) if constant else _Shape(b=shape.c))
        return result

    def _logarithm(self, inner: _Shape) -> list[_Shape]:
        if not self._vanish(inner.k):
            raise Undecided
        if self._vanish(inner.a):
            return [_Shape(c=log(inner.c)), _Shape(c=inner.b, a=_ONE)]
        shape = _Shape(k=_ONE, line=(log(inner.c), inner.a))
        ends = [self.limits.sign(shape.logarithm(self.high))]
        from_zero = self._vanish(self.low)
        ends.append(self.limits.sign(-inner.a if from_zero else shape.logarithm(self.low)))
        if min(ends) < 0 or not self._vanish(inner.b):
            raise Undecided
        return [shape]

    def _integral(self, shape: _Shape, low: Term, high: Term) -> Term:
        rise = shape.a + 1
        if not self._vanish(shape.b):
            if not self._vanish(shape.a, shape.k):
                raise Undecided
            return (exp(shape.b * high) - exp(shape.b * low)) / shape.b
        if shape.line is None or self._vanish(shape.k):
            return log(high) - log(low) if self._vanish(rise) else (high**rise - low**rise) / rise
        if self._vanish(rise):
            return self._over_x(shape, low, high)
        offset, slope = shape.line
        turn = exp((2 * abs(shape.k * slope / rise) - offset) / slope)
        cut = minimum(maximum(turn, low), high)
        near, far = ((low, cut), (cut, high))[:: self.limits.sign(slope)]
        return self._near(shape, *near) + self._far(shape, *far)

    def _over_x(self, shape: _Shape, low: Term, high: Term) -> Term:
        """The integral of l(x)^k / x."""
        assert shape.line is not None
        start, stop, k = shape.logarithm(low), shape.logarithm(high), shape.k + 1
        return (log(stop) - log(start) if self._vanish(k) else (stop**k - start**k) / k) / shape.line[1]

    def _near(self, shape: _Shape, low: Term, high: Term) -> Term:
        """Where l is small: by the mean value theorem, x^(a+1) comes out at some point in between."""
        if self.limits.order(low, high) == 0:
            return _ZERO
        somewhere = low * (high / low) ** self.limits.unknown()
        return somewhere ** (shape.a + 1) * self._over_x(shape, low, high)

    def _far(self, shape: _Shape, low: Term, high: Term) -> Term:
        """Where l >= 2|k*slope/(a+1)|, the slope of x*f(x)/(a+1) is between f/2 and 3f/2."""
        if self.limits.order(low, high) == 0:
            return _ZERO
        vanishes_at_start = self._vanish(low) and self.limits.sign(shape.a + 1) > 0
        start = _ZERO if vanishes_at_start else low * shape.at(low)
        factor = Fraction(2, 3) * 3 ** self.limits.unknown()
        return factor * (high * shape.at(high) - start) / (shape.a + 1)

    def _sum(self, shape: _Shape, low: Term, high: Term, peeled: int = 0) -> Term:
        if self._vanish(shape.a, shape.k):
            if self._vanish(shape.b):
                return high - low + 1
            return (exp(shape.b * (high + 1)) - exp(shape.b * low)) / (exp(shape.b) - 1)
        if not self._vanish(shape.b) or peeled > _WRITTEN_OUT or self.limits.order(low, high) > 0:
            raise Undecided
        # The slope has the sign of a*l(x) + k*slope, which is monotone in x.
        bend = shape.k * shape.line[1] if shape.line else _ZERO
        signs = {self.limits.sign(shape.a * shape.logarithm(end) + bend) for end in (low, high)}
        if {-1, 1} <= signs or self._vanish(low):
            return shape.at(low) + self._sum(shape, low + 1, high, peeled + 1)
        # A monotone sum exceeds its integral by something between its first and its last term.
        first, last = shape.at(low), shape.at(high)
        excess = minimum(first, last) + self.limits.unknown() * abs(last - first)
        return self._integral(shape, low, high) + excess
