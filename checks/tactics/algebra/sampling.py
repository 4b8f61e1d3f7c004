"""Points of a context's region, in floats. They prune false subgoals and suggest steps, but prove nothing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

from specbound.checks.tactics.algebra import atom_facts, hypotheses, integers, normal_form, signs
from specbound.checks.tactics.core.arrays import Array, np
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import assumed
from specbound.checks.tactics.core.polynomials import Atom, Monomial, Poly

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

    def moved(self, leaf: Atom, values: Estimate) -> SamplePoints:
        return SamplePoints({**self.leaves, leaf: values}, self.size)

    def _atom(self, atom: Atom) -> Estimate:
        if atom not in self._atoms and atom.body:
            self._atoms[atom] = self._big_operator(atom, *atom.body)
        if atom not in self._atoms:
            self._atoms[atom] = self._apply(atom.kind, [self.estimate(argument) for argument in atom.args])
        return self._atoms[atom]

    def _big_operator(self, atom: Atom, index: Atom, body: Poly) -> Estimate:
        """Short sums and products term by term, and integrals by the tanh-sinh rule. Others are NaN."""
        low, high = (self.estimate(limit)[0][:, None] for limit in atom.args)
        places, weights = _quadrature()
        nodes = low + (high - low) * places if atom.kind == "integral" else low + np.arange(_LONGEST_SUM)
        count = nodes.shape[1]
        leaves = {leaf: (np.repeat(v, count), np.repeat(e, count)) for leaf, (v, e) in self.leaves.items()}
        inner = SamplePoints({**leaves, index: (nodes.ravel(), abs(nodes.ravel()) * _ROUNDING)}, nodes.size)
        values, errors = (part.reshape(nodes.shape) for part in inner.estimate(body))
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
        if kind in ("base", "abs", "min", "max"):
            return {"base": x, "abs": abs(x), "min": np.minimum(x, y), "max": np.maximum(x, y)}[kind], dx + dy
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

    def _monomial(self, monomial: Monomial) -> Estimate:
        """Exponentials are merged, since each alone may overflow."""
        if monomial not in self._monomials:
            value, error, exponent = np.ones(self.size), np.full(self.size, _ROUNDING), np.zeros(self.size)
            # A factor that rounds to zero, as log(1 + 1e-20) does, still has its error.
            reach = value
            for atom, power in monomial:
                x, dx = self.estimate(atom.args[0]) if atom.kind == "exp" else self._atom(atom)
                weight = _as_float(power)
                if atom.kind == "exp":
                    exponent, error = exponent + weight * x, error + abs(weight) * dx
                else:
                    value = value * (x if power == 1 else x**weight)
                    reach = reach * np.where(x == 0, dx, abs(x)) ** weight
                    error = error + abs(weight) * dx / np.maximum(abs(x), 1e-300)
            growth = np.where(exponent > -700, np.exp(exponent), np.nan)
            # Beyond this a first-order error means nothing.
            value = np.where((error > 1e-3) & (value != 0), np.nan, value * growth)
            self._monomials[monomial] = value, np.where(value == 0, reach * growth, abs(value) * error)
        return self._monomials[monomial]

    def estimate(self, poly: Poly) -> Estimate:
        value, error = np.zeros(self.size), np.zeros(self.size)
        with np.errstate(all="ignore"):
            for monomial, coefficient in poly:
                (part, part_error), weight = self._monomial(monomial), _as_float(coefficient)
                value, error = value + part * weight, error + part_error * abs(weight)
        return value, error

    def signs(self, poly: Poly) -> Array:
        """At each point 1 or -1 where the sign is clear, and otherwise 0."""
        value, error = self.estimate(poly)
        return np.where(abs(value) > _SAFETY * error + 1e-280, np.sign(value), 0)

    def refute(self, poly: Poly) -> bool:
        return bool((self.signs(poly) < 0).any())

    def touch_zero(self, poly: Poly) -> bool:
        """Whether a short sum of leaves is zero at a point, and not through cancellation."""
        value, error = self.estimate(poly)
        return (
            all(map(is_leaf, poly.atoms)) and len(poly) <= 2 and bool(((value == 0) & (error < 1e-14)).any())
        )

    def direction(self, poly: Poly) -> int:
        """The one sign that the sum takes, or 0 if it takes both."""
        found = self.signs(poly)
        return -1 if not (found > 0).any() and (found < 0).any() else 0 if (found < 0).any() else 1

    def inside(self, constraints: Sequence[PolyBound]) -> Any:
        kept = np.ones(self.size, dtype=bool)
        for known in constraints:
            value, error = self.estimate(known.poly)
            near = abs(value) <= 4 * error
            clear = value > _SAFETY * error
            kept &= np.isfinite(value) & {"lt": clear, "le": clear | near, "eq": near}[known.relation]
        return kept


def is_leaf(atom: Atom) -> bool:
    """Whether samples treat the atom as an unknown, as they do with any operator that they cannot compute."""
    return not atom.is_explicit


def _leaves(poly: Poly) -> list[Atom]:
    found = {atom for atom in poly.atoms if is_leaf(atom)}
    for atom in set(poly.atoms) - found:
        found.update(
            *map(_leaves, atom.args), set(_leaves(atom.body[1])) - {atom.body[0]} if atom.body else ()
        )
    return sorted(found)


def _draw(random: np.random.Generator, low: Array, high: Array, whole: bool) -> Array:
    """Points between the limits: at them, near them, far from them, and in between."""
    size = len(low)
    scale = random.choice([1.5, 4.0, 9.0, 40.0], size, p=[0.5, 0.28, 0.14, 0.08])
    offset = np.exp(np.maximum(random.uniform(-1, 1, size) * scale, -14)) * (random.random(size) > 0.12)
    coin = random.random(size) < 0.5
    reach = np.where(random.random(size) < 0.5, 1, np.maximum(1e-3, np.minimum(abs(low), abs(high))))
    share = offset / (1 + offset)
    both = np.where(coin, low + (high - low) * share, high - (high - low) * share)
    one = np.where(np.isfinite(low), low + offset * reach, high - offset * reach)
    value = np.where(np.isfinite(low) & np.isfinite(high), both, one)
    value = np.where(np.isfinite(low) | np.isfinite(high), value, np.where(coin, offset, -offset))
    return np.clip(np.round(value), np.ceil(low - 1e-9), np.floor(high + 1e-9)) if whole else value


def _generate(ctx: Context, leaves: list[Atom], constraints: list[PolyBound]) -> SamplePoints:
    """Gibbs sampling: each leaf in turn is drawn between the limits that are linear in it."""
    random, blank = np.random.default_rng(0), np.full(_POINTS, np.nan)
    limits: dict[Atom, list[tuple[Poly, Poly, str]]] = {leaf: [] for leaf in leaves}
    for known in constraints:
        for leaf in _leaves(known.poly):
            parts = known.poly.linear_in(leaf)
            if parts and leaf not in _leaves(parts[0]) + _leaves(parts[1]):
                limits[leaf].append((*parts, known.relation))
    whole = {leaf for leaf in leaves if integers.whole(ctx, leaf.term)}
    # A leaf that some constraint cannot limit is drawn before the leaves that it does limit.
    unlimited = {
        leaf: sum(leaf in _leaves(k.poly) for k in constraints) - len(limits[leaf]) for leaf in leaves
    }
    current = best = SamplePoints(dict.fromkeys(leaves, (blank, blank)), _POINTS)
    kept = np.zeros(_POINTS, dtype=bool)
    for sweep in range(5):
        ctx.effort.spend(10 * len(leaves) + 4 * len(constraints))
        for leaf in sorted(leaves, key=lambda leaf: -unlimited[leaf]):
            low, high = np.full(_POINTS, -np.inf), np.full(_POINTS, np.inf)
            for slope_poly, rest_poly, relation in limits[leaf]:
                slope, rest = current.estimate(slope_poly)[0], current.estimate(rest_poly)[0]
                low = np.fmax(low, np.where((slope > 0) | (relation == "eq"), -rest / slope, np.nan))
                high = np.fmin(high, np.where((slope < 0) | (relation == "eq"), -rest / slope, np.nan))
            values = np.where(kept, current.leaves[leaf][0], _draw(random, low, high, leaf in whole))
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
    wanted = {leaf for poly in polys for leaf in _leaves(poly)}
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
