"""A summand or integrand in terms of shapes c * x^a * l(x)^k * exp(b*x), where l is affine in log(x)."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from specbound.numerics.terms.rigorous import Undecided, Undefined
from specbound.theory.logic.terms import Term, as_term, exp, log, maximum, minimum

if TYPE_CHECKING:
    from specbound.checks.refutation.asymptotics.limits import Limits

_ZERO, _ONE = as_term(0), as_term(1)


@dataclass(frozen=True)
class Shape:
    """c * x^a * (offset + slope*log(x))^k * exp(b*x), where `line` is (offset, slope)."""

    c: Term = _ONE
    a: Term = _ZERO
    b: Term = _ZERO
    k: Term = _ZERO
    line: tuple[Term, Term] | None = None

    def times(self, other: Shape) -> Shape:
        if self.line and other.line and self.line != other.line:
            raise Undecided
        sums = self.a + other.a, self.b + other.b, self.k + other.k
        return Shape(self.c * other.c, *sums, self.line or other.line)

    def to_the(self, exponent: Term) -> Shape:
        return Shape(self.c**exponent, self.a * exponent, self.b * exponent, self.k * exponent, self.line)

    def logarithm(self, x: Term) -> Term:
        return self.line[0] + self.line[1] * log(x) if self.line else _ONE

    def at(self, x: Term) -> Term:
        """The value without the factors c and exp(b*x)."""
        return x**self.a * self.logarithm(x) ** self.k


class Bracket(NamedTuple):
    """0 < shape <= the term <= spread * shape strictly between the limits. The shape has no exponential."""

    shape: Shape
    spread: Term = _ONE

    def times(self, other: Bracket) -> Bracket:
        return Bracket(self.shape.times(other.shape), self.spread * other.spread)


class Shapes:
    """Reads terms in `x` between two limits, with 0 <= low < high."""

    def __init__(self, limits: Limits, x: Term, low: Term, high: Term) -> None:
        self.limits, self.x, self.low, self.high = limits, x, low, high

    def vanish(self, *terms: Term) -> bool:
        return all([self.limits.sign(term) == 0 for term in terms])

    def exact(self, term: Term) -> list[Shape]:
        """Shapes that add up to the term strictly between the limits, where x and each l(x) are positive."""
        if self.x.symbol not in term.free:
            return [Shape(c=term)]
        if term is self.x:
            return [Shape(a=_ONE)]
        first, second = term.args[0], term.args[-1]
        match term.op:
            case "add":
                return self.exact(first) + self.exact(second)
            case "sub":
                return self.exact(first) + self.exact(-second)
            case "neg":
                return [replace(shape, c=-shape.c) for shape in self.exact(first)]
            case "mul":
                return [one.times(other) for one in self.exact(first) for other in self.exact(second)]
            case "div":
                return self.exact(first * second**-1)
            case "sqrt":
                return self.exact(first ** Fraction(1, 2))
            case "pow" if self.x.symbol not in second.free:
                return [self._single(first).to_the(second)]
            case "pow":
                return self.exact(exp(second * log(first)))
            case "exp":
                return [self._exponential(first)]
            case "log":
                return self._logarithm(self._single(first))
        raise Undecided

    def _single(self, term: Term) -> Shape:
        shape, *others = self.exact(term)
        if others:
            raise Undecided
        return shape

    def _exponential(self, exponent: Term) -> Shape:
        result = Shape()
        for shape in self.exact(exponent):
            constant = self.vanish(shape.a)
            if not (self.vanish(shape.b, shape.k) and (constant or self.vanish(shape.a - 1))):
                raise Undecided
            result = result.times(Shape(c=exp(shape.c)) if constant else Shape(b=shape.c))
        return result

    def _logarithm(self, inner: Shape) -> list[Shape]:
        if not self.vanish(inner.k):
            raise Undecided
        if self.vanish(inner.a):
            return [Shape(c=log(inner.c)), Shape(c=inner.b, a=_ONE)]
        shape = Shape(k=_ONE, line=(log(inner.c), inner.a))
        ends = [self.limits.sign(shape.logarithm(self.high))]
        from_zero = self.vanish(self.low)
        ends.append(self.limits.sign(-inner.a if from_zero else shape.logarithm(self.low)))
        if min(ends) < 0 or not self.vanish(inner.b):
            raise Undecided
        return [shape]

    def bracket(self, term: Term) -> Bracket:
        """For a positive term that is a shape only up to a factor."""
        with suppress(Undecided, Undefined):
            shape = self._single(term)
            if self.limits.sign(shape.c) > 0:
                ends = exp(shape.b * self.low), exp(shape.b * self.high)
                least = replace(shape, c=shape.c * minimum(*ends), b=_ZERO)
                return Bracket(least, maximum(*ends) / minimum(*ends))
        if self.x.symbol not in term.free or term is self.x:
            raise Undecided
        first, second = term.args[0], term.args[-1]
        match term.op:
            case "mul":
                return self.bracket(first).times(self.bracket(second))
            case "div":
                return self.bracket(first * second**-1)
            case "sqrt":
                return self.bracket(first ** Fraction(1, 2))
            case "pow" if self.x.symbol not in second.free:
                shape, spread = self.bracket(first)
                least = shape if self.limits.sign(second) >= 0 else replace(shape, c=shape.c * spread)
                return Bracket(least.to_the(second), spread ** abs(second))
            case "add" | "max" | "min":
                return self._merged(term.op, self.bracket(first), self.bracket(second))
            case "exp":
                most = sum((self._supremum(shape) for shape in self.exact(first)), _ZERO)
                return Bracket(Shape(c=exp(-most)), exp(2 * most))
            case "log":
                return self._bracketed_logarithm(first)
        raise Undecided

    def _supremum(self, shape: Shape) -> Term:
        """The largest size of a power of x, if that stays bounded as the parameter grows."""
        if not self.vanish(shape.b, shape.k):
            raise Undecided
        most = maximum(*[abs(shape.c * end**shape.a) for end in (self.low, self.high)])
        if not self.limits.is_bounded(most):
            raise Undecided
        return most

    def _merged(self, op: str, *both: Bracket) -> Bracket:
        for large, small in (both, both[::-1]):
            with suppress(Undecided, Undefined):
                ratio = self._supremum(small.shape.times(large.shape.to_the(-_ONE)))
                if op != "min":
                    return Bracket(large.shape, large.spread + ratio * small.spread)
                loss = maximum(1, ratio)
                return Bracket(replace(small.shape, c=small.shape.c / loss), small.spread * loss)
        raise Undecided

    def _bracketed_logarithm(self, argument: Term) -> Bracket:
        if argument.op == "add" and _ONE in argument.args:
            with suppress(Undecided, Undefined):  # u/(1+u) <= log(1+u) <= u
                shape, spread = self.bracket(argument.args[argument.args[0] is _ONE])
                loss = 1 + self._supremum(shape) * spread
                return Bracket(replace(shape, c=shape.c / loss), spread * loss)
        inner, spread = self.bracket(argument)
        if self.vanish(inner.a):
            raise Undecided
        (shape,) = self._logarithm(inner)
        least = shape.logarithm(self.low if self.limits.sign(inner.a) > 0 else self.high)
        return Bracket(shape, 1 + log(spread) / least)
