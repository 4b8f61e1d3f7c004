"""Points of a context's region, in floats. They prune false subgoals and suggest steps, but prove nothing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count
from typing import Any, TypeAlias

from specbound.checks.tactics.algebra import atom_facts, hypotheses, integers, normal_form, signs
from specbound.checks.tactics.core.arrays import Array, np
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import assumed
from specbound.checks.tactics.core.polynomials import Atom, Exponent, Monomial, Poly

# Values, with an estimate of their rounding error.
Estimate: TypeAlias = tuple[Array, Array]

# The least work that drawing samples counts for. A search that is allowed less never loads numpy.
SETTING_UP = 40
_POINTS = 320
_ROUNDING = 4e-16
_SAFETY = 200
_MAX_LEAVES = 40
_LONGEST_SUM = 48


@cache
def _quadrature() -> tuple[Array, Array]:
    """The nodes in (0, 1) and the weights of the tanh-sinh rule."""
    steps = np.arange(-32, 21) / 7
    nodes = 1 / (1 + np.exp(-np.pi * np.sinh(steps)))
    return nodes, np.pi * np.cosh(steps) * nodes / (1 + np.exp(np.pi * np.sinh(steps))) / 7


def _as_float(value: object) -> float:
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
        inner = SamplePoints({**leaves, index: (nodes.ravel(), abs(nodes.ravel()) * _ROUNDING)}, nodes.size)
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
            return np.full(self.size, np.pi), np.full(self.size, _ROUNDING)
        (x, dx), (y, dy) = arguments[0], arguments[-1]
        if kind in ("base", "abs"):
            return abs(x) if kind == "abs" else x, dx + dy
        if kind in ("min", "max"):
            return (np.minimum if kind == "min" else np.maximum)(x, y), dx + dy
        if kind in ("floor", "ceil"):
            value = getattr(np, kind)(x)
            return value, np.where(abs(x - np.round(x)) > _SAFETY * dx, 0, 1 + dx)
        if kind == "log":
            return np.log(x), dx / abs(x) + _ROUNDING * abs(np.log(x))
        if kind == "div":
            return 1 / y, dy / y**2
        if kind == "exp":
            return np.exp(x), np.exp(x) * (dx + _ROUNDING)
        exponent = {"sqrt": np.full(self.size, 0.5), "pow": y}[kind]
        # A power that underflows would pass for an exact zero.
        value = np.where((x != 0) & (abs(x**exponent) < 1e-280), np.nan, x**exponent)
        return value, abs((abs(x) + dx) ** exponent - abs(value)) + abs(value) * (_ROUNDING + dy)

    def _factor(self, atom: Atom, power: Exponent) -> Estimate:
        """The power with its relative error. For an exponential, the logarithm of the power."""
        if (atom, power) not in self._factors:
            weight = _as_float(power)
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
                reach = reach * np.where(x == 0, dx, abs(x)) ** _as_float(power)
        return reach

    def _monomial(self, monomial: Monomial) -> Estimate:
        """Exponentials are merged, since each alone may overflow."""
        value, exponent = None, None
        error: Array | float = _ROUNDING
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
                (value, error), weight = self._monomials[monomial], _as_float(coefficient)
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
        kept = np.ones(self.size, dtype=bool)
        for known in constraints:
            value, error = self._sum(known.poly)
            holds = abs(value) <= 4 * error if known.relation == "eq" else value > _SAFETY * error
            if known.relation == "le":
                holds |= abs(value) <= 4 * error
            kept &= np.isfinite(value) & holds
        return kept


def is_leaf(atom: Atom) -> bool:
    """Whether samples treat the atom as an unknown, as they do with any operator that they cannot compute."""
    return not atom.is_explicit


def _leaves(poly: Poly) -> set[Atom]:
    found = set()
    for atom in poly.atoms:
        if is_leaf(atom):
            found.add(atom)
            continue
        for argument in atom.args:
            found |= _leaves(argument)
        if atom.body:
            found |= _leaves(atom.body[1]) - {atom.body[0]}
    return found


@cache
def _chances(draw: int) -> tuple[Array, Any, Any]:
    """The random part of the draw with this number: offsets, and two coins for each point."""
    random = np.random.Generator(np.random.PCG64(0).advance(draw * 5 * _POINTS))
    scale = random.choice([1.5, 4.0, 9.0, 40.0], _POINTS, p=[0.5, 0.28, 0.14, 0.08])
    offset = np.exp(np.maximum(random.uniform(-1, 1, _POINTS) * scale, -14)) * (random.random(_POINTS) > 0.12)
    return offset, random.random(_POINTS) < 0.5, random.random(_POINTS) < 0.5


def _draw(draw: int, low: Array, high: Array, whole: bool) -> Array:
    """Points between the limits: at them, near them, far from them, and in between."""
    offset, coin, is_absolute = _chances(draw)
    has_low, has_high = np.isfinite(low), np.isfinite(high)
    reach = offset * np.where(is_absolute, 1, np.maximum(1e-3, np.minimum(abs(low), abs(high))))
    value = np.where(has_low, low + reach, np.where(has_high, high - reach, np.where(coin, offset, -offset)))
    if np.count_nonzero(has_both := has_low & has_high):
        inward = (high - low) * (offset / (1 + offset))
        value = np.where(has_both, np.where(coin, low + inward, high - inward), value)
    return np.clip(np.round(value), np.ceil(low - 1e-9), np.floor(high + 1e-9)) if whole else value


@lru_cache(maxsize=1024)
def _linear_parts(poly: Poly, leaf: Atom) -> tuple[Poly, Poly] | None:
    """The slope and the rest, if neither holds the leaf."""
    parts = poly.linear_in(leaf)
    return parts if parts and leaf not in _leaves(parts[0]) | _leaves(parts[1]) else None


def _limits(points: SamplePoints, constraints: list[tuple[Poly, Poly, str]]) -> tuple[Array, Array]:
    """The range that is left to a leaf by constraints `0 <= slope * leaf + rest`."""
    low, high = np.full(_POINTS, -np.inf), np.full(_POINTS, np.inf)
    for slope_poly, rest_poly, relation in constraints:
        is_number = slope_poly.value is not None
        slope = _as_float(slope_poly.value) if is_number else points.estimate(slope_poly)[0]
        root = -points.estimate(rest_poly)[0] / slope
        if relation == "eq":
            low, high = np.fmax(low, root), np.fmin(high, root)
        elif is_number:
            low, high = (np.fmax(low, root), high) if slope > 0 else (low, np.fmin(high, root))
        else:
            low = np.fmax(low, np.where(slope > 0, root, np.nan))
            high = np.fmin(high, np.where(slope < 0, root, np.nan))
    return low, high


def _generate(ctx: Context, leaves: list[Atom], constraints: list[PolyBound]) -> SamplePoints:
    """Gibbs sampling: each leaf in turn is drawn between the limits that are linear in it."""
    draws, blank = count(), np.full(_POINTS, np.nan)
    limits: dict[Atom, list[tuple[Poly, Poly, str]]] = {leaf: [] for leaf in leaves}
    unlimited = dict.fromkeys(leaves, 0)
    for known in constraints:
        for leaf in _leaves(known.poly):
            if parts := _linear_parts(known.poly, leaf):
                limits[leaf].append((*parts, known.relation))
            else:
                unlimited[leaf] += 1
    whole = {leaf for leaf in leaves if integers.whole(ctx, leaf.term)}
    current = best = SamplePoints(dict.fromkeys(leaves, (blank, blank)), _POINTS)
    kept = np.zeros(_POINTS, dtype=bool)
    for sweep in range(5):
        ctx.effort.spend(10 * len(leaves) + 4 * len(constraints))
        # A leaf that some constraint cannot limit is drawn before the leaves that it does limit.
        for leaf in sorted(leaves, key=lambda leaf: -unlimited[leaf]):
            values = _draw(next(draws), *_limits(current, limits[leaf]), leaf in whole)
            values = np.where(kept, current.leaves[leaf][0], values) if sweep else values
            current = current.moved(leaf, (values, abs(values) * (0 if leaf in whole else _ROUNDING)))
        kept, best = current.inside(constraints), current
        if kept.sum() > _POINTS * 0.6:
            break
        if sweep % 2:
            current = SamplePoints(
                {a: (np.where(kept, v, np.nan), e) for a, (v, e) in current.leaves.items()}, _POINTS
            )
    return SamplePoints({leaf: (v[kept], e[kept]) for leaf, (v, e) in best.leaves.items()}, int(kept.sum()))


def samples(ctx: Context, *polys: Poly) -> SamplePoints:
    """Points at which these sums can be evaluated. There are none if the region was too hard to hit."""
    wanted = set[Atom]().union(*map(_leaves, polys))
    known = ctx.passing.get(samples)
    if known is None or not wanted <= known.leaves.keys():
        ctx.effort.spend(SETTING_UP)
        constraints = hypotheses.bounds(ctx)
        wanted |= set(
            known.leaves if known else [leaf for bound in constraints for leaf in _leaves(bound.poly)]
        )
        for leaf in sorted(wanted):
            # The body of a sum or an integral may still hold a variable that has since been given a value.
            if leaf.term in ctx.unfolded:
                gap = leaf.poly - normal_form.normalize(ctx, leaf.term)
                constraints.append(PolyBound(gap, "eq", assumed))
                continue
            signed = (
                signs.sign(ctx, leaf.poly) if leaf.args or leaf.kind != "sym" or ctx.definitions else None
            )
            constraints += [*(atom_facts.about(ctx, leaf) or ()), *(signed[1:] if signed else ())]
        leaves = sorted(wanted.union(*[_leaves(bound.poly) for bound in constraints]))
        if len(leaves) > _MAX_LEAVES:
            known = SamplePoints(dict.fromkeys(leaves, (np.zeros(0), np.zeros(0))), 0)
        else:
            with np.errstate(all="ignore"):
                known = _generate(ctx, leaves, constraints)
        ctx.passing[samples] = known
    return known
