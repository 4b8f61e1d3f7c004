"""Quick estimates of sums, products and integrals, good to about nine digits, in floats or the like."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

from specbound.numerics.terms.closures import Arithmetic, pieces

_Function: TypeAlias = Callable[[Any], Any]
# A longer sum is added term by term near its ends only, and integrated in between.
_DIRECT_TERMS = 400
_END_TERMS = 40
_FAR_OUT = 10**14


@dataclass(frozen=True)
class Estimates:
    """For one type of number. `whole` gives an int, and `number` undoes it. Failure is a ValueError."""

    exp: _Function
    log: _Function
    whole: Callable[[Any], int]
    number: Callable[[int], Any]

    @property
    def operations(self) -> Arithmetic:
        return {
            "sum": self._sum,
            "product": self._product,
            "integral": self._integral,
            "series": self._series,
        }

    def _listed(self, body: _Function, low: Any, high: Any) -> list[Any] | None:
        first, last = self.whole(low), self.whole(high)
        return (
            [body(self.number(k)) for k in range(first, last + 1)] if last - first < _DIRECT_TERMS else None
        )

    def _sum(self, summand: _Function, low: Any, high: Any) -> Any:
        listed = self._listed(summand, low, high)
        if listed is not None:
            return sum(listed, self.number(0))
        ends = sum([summand(low + k) + summand(high - k) for k in range(_END_TERMS)])
        start, stop = low + _END_TERMS, high - _END_TERMS
        # Euler-Maclaurin for the midpoint rule, with differences in place of derivatives.
        correction = (summand(start) - summand(start - 1) - summand(stop + 1) + summand(stop)) / 24
        return ends + correction + self._integral(summand, start - 0.5, stop + 0.5)

    def _series(self, summand: _Function, start: Any) -> Any:
        head = self._sum(summand, start, start + _END_TERMS)
        more = self._sum(summand, start + _END_TERMS + 1, start + 2 * _END_TERMS)
        if abs(more) < 1e-10 * abs(head):
            return head + more
        total = self._sum(summand, start, start + _FAR_OUT)
        if not abs(summand(start + _FAR_OUT)) * _FAR_OUT <= 1e-3 * abs(total):
            raise ValueError("the series diverges, or nearly")
        return total

    def _product(self, factor: _Function, low: Any, high: Any) -> Any:
        listed = self._listed(factor, low, high)
        if listed is not None:
            return math.prod(listed, start=self.number(1))
        return self.exp(self._sum(lambda k: self.log(factor(k)), low, high))

    def _integral(self, integrand: _Function, low: Any, high: Any) -> Any:
        if not abs(high - low) < math.inf:
            raise ValueError("a limit is undefined")
        if low > high:
            return -self._integral(integrand, high, low)
        parts = pieces(low, high) if low < high else []
        return sum([self._piece(integrand, *piece) for piece in parts], self.number(0))

    def _piece(self, integrand: _Function, sign: int, a: Any, b: Any) -> Any:
        def in_logarithm(u: Any) -> Any:
            x = self.exp(u)
            return integrand(sign * x) * x

        if a > 0 and b > 8 * a:
            return _tanh_sinh(in_logarithm, self.log(a), self.log(b))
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


def _tanh_sinh(integrand: _Function, a: Any, b: Any) -> Any:
    width = b - a
    total = previous = integrand(a + width / 2) * math.pi / 4
    for level in range(6):
        for distance, weight in _nodes(level):
            left, right = a + width * distance, b - width * distance
            share = weight * ((integrand(left) if left > a else 0) + (integrand(right) if right < b else 0))
            total += share
        estimate = total * 0.5**level
        if level > 1 and not abs(estimate - previous) > 1e-7 * abs(estimate):
            break
        previous = estimate
    if abs(share) > 1e-3 * abs(estimate) + 1e-30:
        raise ValueError("there is mass at the outermost node: the integral diverges, or nearly")
    return estimate * width
