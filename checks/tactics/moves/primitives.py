"""Sums and integrals: term by term, or against a primitive that telescopes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add

from specbound.checks.tactics.algebra import normal_form, ring, signs, sum_forms
from specbound.checks.tactics.analysis import calculus, integrals, majorants
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import PolyBound
from specbound.checks.tactics.core.facts import Fact, axiom
from specbound.checks.tactics.core.polynomials import ONE, Atom, Poly, total
from specbound.checks.tactics.moves import bounding, sliding
from specbound.theory.logic.terms import BIG_OPERATORS, Term, apply, as_term, function, node, substitute

_TAIL_FACTORS = (2, 3, 4, 10)
# A sum is compared with the integral over the step before each index, after it, or around it.
_SHIFTS = (1, 0, Fraction(1, 2))


@dataclass(frozen=True)
class _Shape:
    """The goal is `scale * (rest + a sum of weight * atom)`, with atoms over one range and `scale > 0`."""

    goal: Goal
    scale: PolyBound
    weights: dict[Atom, Poly]
    rest: Poly

    @property
    def first(self) -> Term:
        return next(iter(self.weights)).term

    @property
    def span(self) -> sum_forms.Range:
        return sum_forms.range_of(self.goal.ctx, self.first)

    @property
    def pieces(self) -> list[Term]:
        return [
            weight.term * apply(atom.term.args[0], self.span.index) for atom, weight in self.weights.items()
        ]

    @property
    def body(self) -> Term:
        return reduce(add, self.pieces)

    def over(self, body: Term) -> Term:
        return self.first.with_args([function(self.span.index, body), *self.first.args[1:]])


def _shapes(goal: Goal) -> Iterator[_Shape]:
    ctx, ranges = goal.ctx, dict[tuple[str, tuple[Term, ...]], dict[Atom, Poly]]()
    for atom in goal.poly.atoms:
        parts = goal.poly.linear_in(atom) if atom.kind in ("sum", "integral") else None
        if parts:
            ranges.setdefault((atom.kind, atom.term.args[1:]), {})[atom] = parts[0]
    for weights in ranges.values():
        if any(atom in weight.atoms for weight in weights.values() for atom in weights):
            continue
        signed = signs.sign(ctx, next(iter(weights.values()))) if len(weights) == 1 else None
        scale = signed[1] if signed and signed[1].strict else ring.UNIT
        inverse = bounding.quotient(ctx, ONE, scale.poly) or ONE
        rest = goal.poly - total(atom.poly * weight for atom, weight in weights.items())
        scaled = {a: ONE * signed[0] if scale is not ring.UNIT and signed else w for a, w in weights.items()}
        yield _Shape(goal, scale, scaled, (rest * inverse).tidy)


def _sum_above(
    shape: _Shape, primitive: Term | None, pointwise: Fact
) -> tuple[Fact, list[tuple[int, Fact]]] | None:
    ctx, span, whole = shape.goal.ctx, shape.span, shape.over(shape.body)
    limits = sum_forms.whole_limits(ctx, whole)
    if limits is None:
        return None
    if primitive is None:
        return sum_forms.law("nonnegative", whole, *limits, span.everywhere(pointwise)), []
    counted = subgoals.shallow(ctx, whole.args[1] <= whole.args[2] + 1)
    lower = shape.over(pointwise.formula.args[0])
    above = sum_forms.law("le", lower, *limits, span.everywhere(pointwise), g=whole.args[0])
    value = counted and axiom(
        "sum_telescope", *limits, counted, f=primitive, a=whole.args[1], b=whole.args[2]
    )
    return (above, [(-1, value)]) if value else None


def _integral_above(
    shape: _Shape, primitive: Term, pointwise: Fact
) -> tuple[Fact, list[tuple[Term, Fact]]] | None:
    ctx, span, (low, high) = shape.goal.ctx, shape.span, shape.first.args[1:]
    smaller, larger = (shape.over(side) for side in pointwise.formula.args)
    # A lone integral with weight -1 stands on the smaller side, and needs no linearity.
    flip = list(shape.weights.values()) == [-ONE]
    own, other = (smaller, larger) if flip else (larger, smaller)
    known = integrals.fundamental(
        ctx,
        function(span.index, -apply(primitive, span.index)) if flip else primitive,
        other.args[0],
        low,
        high,
    )
    exists = known and subgoals.shallow(ctx, node("integrable", *own.args))
    if not known or not exists:
        return None
    both = (exists, known[0]) if flip else (known[0], exists)
    above = sum_forms.law("le", smaller, *both, span.everywhere(pointwise), g=larger.args[0])
    equations = [(as_term(1 if flip else -1), known[1])]
    for position, (atom, weight) in enumerate(
        () if [*shape.weights.values()] in ([ONE], [-ONE]) else shape.weights.items()
    ):
        values = {"a": low, "b": high, "g": function(span.index, shape.pieces[position])}
        laws = [
            calculus.by_axiom(
                ctx, "integral_scale", subgoals.shallow, f=atom.term.args[0], c=weight.term, **values
            )
        ]
        if position:
            before = function(span.index, reduce(add, shape.pieces[:position]))
            laws.append(calculus.by_axiom(ctx, "integral_add", subgoals.shallow, f=before, **values))
        if not all(laws):
            return None
        equations += [(as_term(1), law) for law in laws if law]
    return above, equations


def _against(shape: _Shape, primitive: Term | None) -> Reduction | None:
    """The body is at least the primitive's change, so the whole is at least the difference of its ends."""
    goal, span, (low, high), is_sum = shape.goal, shape.span, shape.first.args[1:], shape.first.op == "sum"
    ctx, x, change, ends = goal.ctx, span.index, as_term(0), as_term(0)
    if primitive is not None:
        ends = apply(primitive, high + 1 if is_sum else high) - apply(primitive, low)
        change = apply(primitive, x + 1) - apply(primitive, x)
    remainder = goal.like((shape.rest + normal_form.normalize(ctx, ends)).tidy)
    has_next = any(atom.kind in BIG_OPERATORS for atom in remainder.poly.atoms)
    if remainder.hopeless or (remainder.fails_at_samples and not has_next):
        return None
    formula = change <= shape.body
    if not is_sum:
        primitive = function(x, 0) if primitive is None else primitive
        slope = calculus.slope(
            span.ctx, normal_form.normalize(span.ctx, apply(primitive, x)), integrals.index_atom(span)
        )
        if slope is None:
            return None
        raw, weights = apply(shape.first.args[0], x), list(shape.weights.values())
        formula = (
            raw <= (-slope).term
            if weights == [-ONE]
            else slope.term <= (raw if weights == [ONE] else shape.body)
        )

    def finish(rest: PolyBound, each: PolyBound) -> PolyBound | None:
        pointwise = ring.restate(
            span.ctx, each.with_note("for each term" if is_sum else "for the integrand").fact, formula
        )
        found = (
            _sum_above(shape, primitive, pointwise)
            if is_sum or primitive is None
            else _integral_above(shape, primitive, pointwise)
        )
        if found is None:
            return None
        scaled = shape.rest + total(atom.poly * weight for atom, weight in shape.weights.items())
        products = [(1, [found[0]]), (1, [rest.fact])]
        whole = PolyBound(
            scaled, rest.relation, lambda stated: ring.conclude(ctx, stated, products, found[1])
        )
        return ring.derived(ctx, goal.poly, [(1, [shape.scale, whole])])

    note = f"compare the {shape.first.op} " + (
        "term by term" if ends.op == "num" else "with one that telescopes"
    )
    return Reduction([remainder, Goal.stated(span.ctx, formula)], finish, note)


def _by_mean_value(shape: _Shape, primitive: Term) -> Reduction | None:
    """As `_against`, for a sum whose body is at least the primitive's slope all along each step."""
    direct, span = _against(shape, primitive), shape.span
    if direct is None:
        return None
    k, (remainder, each) = span.index, direct.subgoals
    step = sum_forms.between(span.ctx, "open", k, k + 1)
    f = function(step.index, step.index * shape.body - apply(primitive, step.index))
    derivative = not each.hopeless and calculus.smooth(
        step.ctx, "derivative", f, step.index, subgoals.evident
    )
    if not derivative:
        return None
    rate = derivative.formula.args[2]

    def finish(rest: PolyBound, rising: PolyBound) -> PolyBound | None:
        if (continuous := calculus.continuous_on(span.ctx, "closed", f, k, k + 1)) is None:
            return None
        slope = ring.restate(
            step.ctx, rising.with_note("the term against the slope").fact, node("le", 0, rate)
        )
        premises = (
            ring.conclude(span.ctx, k <= k + 1, [(1, [])]),
            continuous,
            *map(step.everywhere, (derivative, slope)),
        )
        fact = axiom("mean_value", *premises, f=f, g=function(step.index, rate), a=k, b=k + 1)
        return direct.finish(rest, each.from_fact(fact))

    return Reduction(
        [remainder, Goal.stated(step.ctx, node("le", 0, rate))], finish, "compare the sum with an integral"
    )


def termwise(goal: Goal) -> Iterator[Reduction]:
    for shape in _shapes(goal):
        yield from filter(None, [_against(shape, None)])


def _from_the_bound(shape: _Shape) -> Iterator[Term]:
    """The other side as a function of one limit, which amounts to induction or a derivative in it."""
    span, (low, high) = shape.span, shape.first.args[1:]
    for limit, sign in ((high + 1 if shape.first.op == "sum" else high, -1), (low, 1)):
        position = normal_form.normalize(span.ctx, limit - span.index)
        for atom in position.deep_atoms:
            if atom.kind == "sym" and not atom.args and atom.term.symbol in shape.rest.free:
                value = sliding.root(span.ctx, position, atom)
                if value is not None:
                    yield function(
                        span.index, substitute((shape.rest * sign).term, {atom.term.symbol: value.term})
                    )


def _comparisons(shape: _Shape) -> Iterator[Reduction | None]:
    span, x, (low, high), is_sum = shape.span, shape.span.index, shape.first.args[1:], shape.first.op == "sum"
    # A root or a logarithm that vanishes at a limit has a normal form only strictly inside the range.
    inside = sum_forms.between(shape.goal.ctx, "open", low, high) if not is_sum else span
    body = normal_form.normalize(inside.ctx, shape.body)

    def antiderivatives(slope: Poly) -> Iterator[Reduction | None]:
        if (exact := integrals.antiderivative(inside, slope)) is None:
            return
        primitives = [function(x, apply(exact, x - shift)) for shift in _SHIFTS] if is_sum else [exact]
        yield from (_by_mean_value(shape, primitive) for primitive in primitives[:2] if is_sum)
        yield from (_against(shape, primitive) for primitive in primitives)

    mean = None
    if not any(atom.body for atom in shape.rest.atoms):
        yield from (_against(shape, primitive) for primitive in _from_the_bound(shape))
        length = normal_form.normalize(shape.goal.ctx, high - low + int(is_sum))
        mean = bounding.quotient(shape.goal.ctx, -shape.rest, length)
    if mean is not None:
        yield _against(shape, function(x, mean.term * x))
    yield from antiderivatives(body) if is_sum else ()
    for end in (low, high):
        yield _against(shape, function(x, substitute(shape.body, {x.symbol: end}) * x))
    if is_sum and any(atom.kind == "exp" for atom in body.atoms):
        yield from (_against(shape, function(x, -factor * shape.body)) for factor in _TAIL_FACTORS)
    if mean is not None and not is_sum and signs.bound(shape.goal.ctx, -mean, True):
        # Cauchy-Schwarz, in the form |y| <= (y^2 / m + m) / 2.
        tangent = normal_form.normalize(inside.ctx, (shape.body**2 / mean.term + mean.term) / 2)
        yield from antiderivatives(tangent)
    for simpler in majorants.below(inside, body, low, high):
        yield from antiderivatives(simpler)


def telescope(goal: Goal) -> Iterator[Reduction]:
    for shape in _shapes(goal):
        yield from filter(None, _comparisons(shape))
