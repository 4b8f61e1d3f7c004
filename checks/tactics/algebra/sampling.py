"""Points of a context's region, in floats. They prune false subgoals and suggest steps, but prove nothing."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import count
from typing import Any

from specbound.checks.tactics.algebra import atom_facts, hypotheses, integers, normal_form, signs
from specbound.checks.tactics.algebra.sample_points import ROUNDING, SamplePoints, as_float, is_leaf
from specbound.checks.tactics.core.arrays import Array, np
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import assumed
from specbound.checks.tactics.core.polynomials import Atom, Poly

__all__ = ["SETTING_UP", "SamplePoints", "is_leaf", "samples"]

# The least work that drawing samples counts for. A search that is allowed less never loads numpy.
SETTING_UP = 40
_POINTS = 320
_MAX_LEAVES = 40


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
        slope = as_float(slope_poly.value) if is_number else points.estimate(slope_poly)[0]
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
            current = current.moved(leaf, (values, abs(values) * (0 if leaf in whole else ROUNDING)))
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
