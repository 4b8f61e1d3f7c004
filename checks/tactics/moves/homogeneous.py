"""Using up a hypothesis that only fixes the scale of the variables, such as `a*b + b*c + c*a == 3`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from specbound.checks.tactics.algebra import hypotheses, ring, signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.polynomials import ZERO, Exponent, Poly, single, total
from specbound.checks.tactics.moves import cones, roots
from specbound.checks.tactics.moves.forms import Subdivision

_MAX_STEPS = 9


def _by_degree(poly: Poly) -> dict[Exponent, Poly]:
    parts: dict[Exponent, Poly] = {}
    for monomial, coefficient in poly:
        degree = sum(exponent for atom, exponent in monomial if atom.term.free)
        parts[degree] = parts.get(degree, ZERO) + single(monomial, coefficient)
    return parts


@dataclass(frozen=True)
class _Scale:
    """`known.poly == side * (high - low)`, for forms whose degrees differ by `step`. `low` is positive."""

    known: PolyBound
    side: int
    high: Poly
    low: PolyBound
    step: Exponent


def _scales(goal: Goal) -> Iterator[_Scale]:
    for known in hypotheses.bounds(goal.ctx):
        parts = _by_degree(known.poly)
        is_polynomial = all(atom.kind == "sym" for atom in known.poly.atoms) and min(parts, default=-1) >= 0
        if is_polynomial and len(parts) == 2 and max(parts) > 1 and known.poly.free == goal.poly.free:
            signed = signs.sign(goal.ctx, parts[min(parts)])
            if signed and signed[1].strict:
                side = -signed[0]
                yield _Scale(known, side, parts[max(parts)] * side, signed[1], max(parts) - min(parts))


def _as_form(ctx: Context, poly: Poly, scale: _Scale, subdivision: Subdivision) -> PolyBound | None:
    """Raise each part to the top degree by factors `high/low`. The degrees must differ by whole steps."""
    parts, high, low = _by_degree(poly), scale.high, scale.low.poly
    steps = {part: int((max(parts) - degree) / scale.step) for degree, part in parts.items()}
    most = max(steps.values(), default=0)
    if most > _MAX_STEPS:
        return None
    form = total(part * high**count * low ** (most - count) for part, count in steps.items())
    bound = cones.nonnegative(ctx, form.tidy, subdivision)
    if bound is None or not most:
        return bound
    # What was added is a multiple of the hypothesis.
    multiplier = total(
        part * high**each * low ** (most - 1 - each) * -scale.side
        for part, count in steps.items()
        for each in range(count)
    )
    multiple = poly * low**most
    if scale.known.relation == "eq":
        result = ring.derived(ctx, multiple, [(1, [bound])], [(multiplier, scale.known)])
    elif weight := cones.nonnegative(ctx, multiplier, subdivision):
        result = ring.derived(ctx, multiple, [(1, [bound]), (1, [weight, scale.known])])
    else:
        return None
    return ring.divided(ctx, poly, ring.product_bound(ctx, *[scale.low] * most), result)


def _at_every_scale(goal: Goal, poly: Poly, scale: _Scale, subdivision: Subdivision) -> PolyBound | None:
    ctx, classes = goal.ctx, dict[Exponent, Poly]()
    for degree, part in _by_degree(poly).items():
        classes[degree % scale.step] = classes.get(degree % scale.step, ZERO) + part
    if len(classes) == 1:
        return _as_form(ctx, poly, scale, subdivision)
    if len(classes) > 2 or 2 * (max(classes) - min(classes)) != scale.step:
        return None
    # The two classes are half a step apart, so their squares are a whole one.
    for larger in classes.values():
        smaller = larger - poly
        squares = (larger * larger - smaller * smaller).tidy
        if goal.samples.refute(larger) or goal.samples.refute(squares):
            continue
        nonnegative = _as_form(ctx, larger, scale, subdivision)
        if nonnegative and (ordered := _as_form(ctx, squares, scale, subdivision)):
            return roots.by_squares(ctx, nonnegative, smaller, ordered)
    return None


def homogenize(goal: Goal) -> Iterator[Reduction | int]:
    for scale in _scales(goal) if cones.is_worth_trying(goal) else ():
        parts, subdivision = cones.without_content(goal.ctx, goal.poly), Subdivision(goal.ctx.effort)
        if parts and (bound := _at_every_scale(goal, parts[1], scale, subdivision)):
            result = ring.derived(goal.ctx, goal.poly, [(1, [parts[0], bound])])
            note = "make the inequality homogeneous, and take cases on the order of the variables"
            yield from cones.offered(goal, result, subdivision, note)
