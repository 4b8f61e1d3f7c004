"""The values of sums at many points at once, in floats, with an estimate of their rounding error."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

from specbound.checks.tactics.core.arrays import Array, np
from specbound.checks.tactics.core.context import PolyBound
from specbound.checks.tactics.core.polynomials import Atom, Exponent, Monomial, Poly

# Values, with an estimate of their rounding error.
Estimate: TypeAlias = tuple[Array, Array]

ROUNDING = 4e-16
_SAFETY = 200
_LONGEST_SUM = 48


@cache
def _quadrature() -> tuple[Array, Array]:
    """The nodes in (0, 1) and the weights of the tanh-sinh rule."""
    steps = np.arange(-32, 21) / 7
    nodes = 1 / (1 + np.exp(-np.pi * np.sinh(steps)))
    return nodes, np.pi * np.cosh(steps) * nodes / (1 + np.exp(np.pi * np.sinh(steps))) / 7


def as_float(value: object) -> float:
    try:
        return float(value)  # type: ignore[arg-type]
    except OverflowError:
        return float("nan")


class SamplePoints:
    def __init__(self, leaves: dict[Atom, Estimate], size: int) -> None:
        self.leaves, self.size = leaves, size
        self._atoms, self._monomials = dict(leaves), dict[Monomial, Estimate]()
        self._factors: dict[tuple[Atom, Exponent], Estimate] = {}
        self._sums: dict[Poly, Estimate] = {}

    def moved(self, leaf: Atom, values: Estimate) -> SamplePoints:
        return SamplePoints({**self.leaves, leaf: values}, self.size)

    def _atom(self, atom: Atom) -> Estimate:
        if atom not in self._atoms and atom.body:
            self._atoms[atom] = self._big_operator(atom, *atom.body)
        if atom not in self._atoms:
            self._atoms[atom] = self._apply(atom.kind, [self._sum(argument) for argument in atom.args])
        return self._atoms[atom]

    def _big_operator(self, atom: Atom, index: Atom, body: Poly) -> Estimate:
        """Short sums and products term by term, and integrals by the tanh-sinh rule. Others are NaN."""
        low, high = (self._sum(limit)[0][:, None] for limit in atom.args)
        places, weights = _quadrature()
        nodes = low + (high - low) * places if atom.kind == "integral" else low + np.arange(_LONGEST_SUM)
        count = nodes.shape[1]
        leaves = {leaf: (np.repeat(v, count), np.repeat(e, count)) for leaf, (v, e) in self.leaves.items()}
        inner = SamplePoints({**leaves, index: (nodes.ravel(), abs(nodes.ravel()) * ROUNDING)}, nodes.size)
        values, errors = (part.reshape(nodes.shape) for part in inner._sum(body))
        if atom.kind == "integral":
            parts = np.where(nodes > low, values, 0) * weights * (high - low)
            coarse, result = 2 * parts[:, ::2].sum(axis=1), parts.sum(axis=1)
            error = abs(result - coarse) + abs(parts[:, 0]) + 1e-12 * abs(parts).sum(axis=1)
            return np.where(error < 1e-4 * abs(result), result, np.nan), error
        used, short = nodes <= high, (high - low)[:, 0] < _LONGEST_SUM
        if atom.kind == "sum":
            result, error = np.where(used, values, 0).sum(axis=1), np.where(used, errors, 0).sum(axis=1)
        else:
            result = np.where(used, values, 1).prod(axis=1)
            error = abs(result) * np.where(used, errors / np.maximum(abs(values), 1e-300), 0).sum(axis=1)
        return np.where(short, result, np.nan), error

    def _apply(self, kind: str, arguments: list[Estimate]) -> Estimate:
        if kind == "pi":
            return np.full(self.size, np.pi), np.full(self.size, ROUNDING)
        (x, dx), (y, dy) = arguments[0], arguments[-1]
        if kind in ("base", "abs"):
            return abs(x) if kind == "abs" else x, dx + dy
        if kind in ("min", "max"):
            return (np.minimum if kind == "min" else np.maximum)(x, y), dx + dy
        if kind in ("floor", "ceil"):
            value = getattr(np, kind)(x)
            return value, np.where(abs(x - np.round(x)) > _SAFETY * dx, 0, 1 + dx)
        if kind == "log":
            return np.log(x), dx / abs(x) + ROUNDING * abs(np.log(x))
        if kind == "div":
            return 1 / y, dy / y**2
        if kind == "exp":
            return np.exp(x), np.exp(x) * (dx + ROUNDING)
        exponent = {"sqrt": np.full(self.size, 0.5), "pow": y}[kind]
        # A power that underflows would pass for an exact zero.
        value = np.where((x != 0) & (abs(x**exponent) < 1e-280), np.nan, x**exponent)
        return value, abs((abs(x) + dx) ** exponent - abs(value)) + abs(value) * (ROUNDING + dy)

    def _factor(self, atom: Atom, power: Exponent) -> Estimate:
        """The power with its relative error. For an exponential, the logarithm of the power."""
        if (atom, power) not in self._factors:
            weight = as_float(power)
            if atom.kind == "exp":
                x, dx = self._sum(atom.args[0])
                self._factors[atom, power] = weight * x, abs(weight) * dx
            else:
                x, dx = self._atom(atom)
                error = abs(weight) * dx / np.maximum(abs(x), 1e-300)
                self._factors[atom, power] = x if power == 1 else x**weight, error
        return self._factors[atom, power]

    def _reach(self, monomial: Monomial) -> Array:
        """How large the product may be where it rounds to zero, as one with log(1 + 1e-20) does."""
        reach = np.ones(self.size)
        for atom, power in monomial:
            if atom.kind != "exp":
                x, dx = self._atom(atom)
                reach = reach * np.where(x == 0, dx, abs(x)) ** as_float(power)
        return reach

    def _monomial(self, monomial: Monomial) -> Estimate:
        """Exponentials are merged, since each alone may overflow."""
        value, exponent = None, None
        error: Array | float = ROUNDING
        for atom, power in monomial:
            part, part_error = self._factor(atom, power)
            error = error + part_error
            if atom.kind == "exp":
                exponent = part if exponent is None else exponent + part
            else:
                value = part if value is None else value * part
        value = np.ones(self.size) if value is None else value
        growth = 1.0 if exponent is None else np.where(exponent > -700, np.exp(exponent), np.nan)
        grown = value if exponent is None else value * growth
        # Beyond this a first-order error means nothing.
        unreliable = error > 1e-3
        if np.count_nonzero(unreliable):
            grown = np.where(unreliable & (value != 0), np.nan, grown)
        if np.count_nonzero(grown) == self.size:
            return grown, abs(grown) * error
        return grown, np.where(grown == 0, self._reach(monomial) * growth, abs(grown) * error)

    def _sum(self, poly: Poly) -> Estimate:
        known = self._sums.get(poly)
        if known is None:
            for monomial, coefficient in poly.terms.items():
                if monomial not in self._monomials:
                    self._monomials[monomial] = self._monomial(monomial)
                (value, error), weight = self._monomials[monomial], as_float(coefficient)
                value = value if weight == 1 else value * weight
                error = error if abs(weight) == 1 else error * abs(weight)
                known = (value, error) if known is None else (known[0] + value, known[1] + error)
            known = self._sums[poly] = known or (np.zeros(self.size), np.zeros(self.size))
        return known

    def estimate(self, poly: Poly) -> Estimate:
        """The arrays are shared, and must not be changed."""
        with np.errstate(all="ignore"):
            return self._sum(poly)

    def signs(self, poly: Poly) -> Array:
        """At each point 1 or -1 where the sign is clear, and otherwise 0."""
        value, error = self.estimate(poly)
        return np.where(abs(value) > _SAFETY * error + 1e-280, np.sign(value), 0)

    def _takes_sign(self, poly: Poly, sign: int) -> bool:
        value, error = self.estimate(poly)
        return bool(np.count_nonzero((value if sign > 0 else -value) > _SAFETY * error + 1e-280))

    def refute(self, poly: Poly) -> bool:
        return self._takes_sign(poly, -1)

    def touch_zero(self, poly: Poly) -> bool:
        """Whether a short sum of leaves is zero at a point, and not through cancellation."""
        if len(poly) > 2 or not all(map(is_leaf, poly.atoms)):
            return False
        value, error = self.estimate(poly)
        return bool(((value == 0) & (error < 1e-14)).any())

    def direction(self, poly: Poly) -> int:
        """The one sign that the sum takes, or 0 if it takes both."""
        if not self._takes_sign(poly, -1):
            return 1
        return 0 if self._takes_sign(poly, 1) else -1

    def inside(self, constraints: Sequence[PolyBound]) -> Any:
        """Which points satisfy them all."""
        kept = np.ones(self.size, dtype=bool)
        for known in constraints:
            value, error = self.estimate(known.poly)
            holds = abs(value) <= 4 * error if known.relation == "eq" else value > _SAFETY * error
            if known.relation == "le":
                holds |= abs(value) <= 4 * error
            kept &= np.isfinite(value) & holds
        return kept


def is_leaf(atom: Atom) -> bool:
    """Whether samples treat the atom as an unknown, as they do with any operator that they cannot compute."""
    return not atom.is_explicit
