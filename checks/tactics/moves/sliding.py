"""Sliding a variable to an endpoint or a stationary point, along which the derivative keeps one sign."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from specbound.checks.tactics.algebra import hypotheses, normal_form, ring, sampling, scopes, signs, sum_forms
from specbound.checks.tactics.analysis import calculus
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction, complexity
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.arrays import np
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for
from specbound.checks.tactics.core.facts import Fact, axiom, by_cases
from specbound.checks.tactics.core.polynomials import ONE, ZERO, Atom, Poly, raised, single, times
from specbound.checks.tactics.core.readable import readable_term
from specbound.checks.tactics.moves import bounding, cases
from specbound.theory.logic.terms import Term, exp, function, log, node, substitute
from specbound.theory.syntax.printing import show


def root(ctx: Context, poly: Poly, x: Atom, depth: int = 4) -> Poly | None:
    """Where the sum vanishes, as a function of the other variables, if that can be read off."""
    groups = poly.cleared[0].grouped(lambda atom: x.term.symbol in atom.term.free)
    varying = [inner for inner in groups if inner]
    if not varying or not depth:
        return None
    if all(len(inner) == 1 and inner[0][0].kind == "log" and inner[0][1] == 1 for inner in varying):
        scaled = bounding.quotient(ctx, poly.cleared[0], groups[varying[0]])
        return (
            None
            if scaled is None
            else root(ctx, normal_form.normalize(ctx, exp(scaled.term)) - 1, x, depth - 1)
        )
    if len(groups) != 2:
        return None
    (first, u), (second, v) = sorted(groups.items(), key=lambda item: -len(item[0]))
    ratio, value = single(times(first, raised(second, -1))), bounding.quotient(ctx, -v, u)
    if value is None or ratio.atom == x:
        return value
    if not signs.bound(ctx, value, True) or not signs.bound(ctx, ratio, True):
        return None
    logs = normal_form.normalize(ctx, log(ratio.term) - log(value.term))
    if len(first) == 1 and not second and first[0][0].kind != "exp":
        inner = normal_form.normalize(ctx, value.term ** (1 / Fraction(first[0][1])))
        return root(ctx, first[0][0].poly - inner, x, depth - 1)
    parts = logs.linear_in(normal_form.normalize(ctx, log(x.term)).atom or x)
    if parts and x.term.symbol not in parts[0].free | parts[1].free:
        exponent = bounding.quotient(ctx, -parts[1], parts[0])
        return None if exponent is None else normal_form.normalize(ctx, exp(exponent.term))
    return root(ctx, logs, x, depth - 1)


def _anchors(goal: Goal, x: Atom, slope: Poly) -> list[Poly]:
    ctx, symbol = goal.ctx, x.term.symbol
    _, content, sums = slope.factors
    zeros = [*[part for part, _ in sums], *[atom.args[0] - 1 for atom, _ in content if atom.kind == "log"]]
    found = [
        root(ctx, poly, x)
        for poly in [*[k.poly for k in hypotheses.bounds(ctx)], *zeros]
        if symbol in poly.free
    ]
    others = [atom.poly for atom in goal.poly.deep_atoms if atom.kind == "sym" and atom != x]
    return list(dict.fromkeys(poly for poly in [*found, ZERO, ONE, *others] if poly is not None))


def _divisors(goal: Goal, x: Atom) -> list[Poly]:
    """Dividing by one of these may leave a simpler derivative: it frees a logarithm or an exponential."""
    symbol, found = x.term.symbol, [ONE]
    for atom in goal.poly.atoms:
        parts = goal.poly.linear_in(atom) if atom.kind == "log" and symbol in atom.term.free else None
        if parts and symbol in parts[0].free:
            found.append(parts[0])
    groups = goal.poly.grouped(lambda atom: symbol in atom.term.free)
    if len(groups) <= 4 and any(a.kind == "exp" or e.denominator != 1 for inner in groups for a, e in inner):
        found += [single(inner) for inner in groups if inner]
    elif len(groups) <= 3 and ((x, 1),) in groups:
        found.append(x.poly)
    oriented = [poly * signs.strict_sign(goal.ctx, poly) for poly in found]
    return [poly for poly in dict.fromkeys(oriented) if poly]


def _transported(span: sum_forms.Range, x: Term, ctx: Context) -> Context:
    """The interval's context, in which the moving point has the hypotheses that x has."""
    about_x = [hypothesis for hypothesis in ctx.hypotheses if x.symbol in hypothesis.fact.formula.free]
    moved = [subgoals.evident(span.ctx, substitute(h.fact.formula, {x.symbol: span.index})) for h in about_x]
    inner = hypotheses.extend(span.ctx, [fact for fact in moved if fact])
    if not all(moved):
        return inner
    return hypotheses.keeping(inner, [h for h in inner.hypotheses if x.symbol not in h.fact.formula.free])


def _arm(goal: Goal, ctx: Context, value: Poly, x: Term, anchor: Poly, side: int) -> Reduction | None:
    """`value >= 0` where x lies on one side of the anchor. Its `finish` returns a bound in `ctx`."""
    low, high = (anchor.term, x) if side > 0 else (x, anchor.term)
    f = function(x, value.term if side > 0 else -value.term)
    at_anchor = substitute(value.term, {x.symbol: anchor.term})
    strict_slope = goal.strict and normal_form.normalize(ctx, at_anchor).vanishes
    start = Goal.stated(ctx, node(relation_for(goal.strict and not strict_slope), 0, at_anchor))
    order = Goal.stated(ctx, node(relation_for(strict_slope), low, high))
    if start.hopeless:
        return None
    span = sum_forms.between(ctx, "open", low, high)
    inner = _transported(span, x, ctx)
    derivative = calculus.smooth(inner, "derivative", f, span.index, subgoals.at_depth(0))
    if derivative is None:
        return None
    rate = derivative.formula.args[2]
    slope = Goal.stated(inner, node(relation_for(strict_slope), 0, rate))

    def finish(ordered: PolyBound, first: PolyBound, rising: PolyBound) -> PolyBound | None:
        continuous = calculus.continuous_on(ctx, "closed", f, low, high)
        if continuous is None:
            return None
        relation = relation_for(strict_slope)
        premises = (
            ring.restate(ctx, ordered.fact, node(relation, low, high)),
            continuous,
            span.everywhere(derivative),
            span.everywhere(
                ring.restate(
                    inner,
                    rising.with_note("the derivative at " + span.index.name).fact,
                    node(relation, 0, rate),
                )
            ),
        )
        name = "mean_value_strict" if strict_slope else "mean_value"
        fact = axiom(name, *premises, f=f, g=function(span.index, rate), a=low, b=high)
        products = [(1, [fact]), (1, [first.with_note("the value at the starting point").fact])]
        return PolyBound(
            value, relation_for(goal.strict), lambda formula: ring.conclude(ctx, formula, products)
        )

    return Reduction([order, start, slope], finish)


def _towards(goal: Goal, divisor: Poly, value: Poly, x: Term, anchor: Poly, side: int) -> Reduction | None:
    ctx = goal.ctx
    splits: list[tuple[Fact | None, Context, int]] = [(None, ctx, side)]
    if not side:
        arms = zip(scopes.arms(ctx, x <= anchor.term), (-1, 1), strict=True)
        splits = [(case, inner, direction) for (case, inner), direction in arms]
    parts = []
    for _, inner, direction in splits:
        part = _arm(goal, inner, value, x, anchor, direction)
        if part is None:
            return None
        parts.append(part)

    def finish(*bounds: PolyBound) -> PolyBound | None:
        results = [part.finish(*bounds[3 * i : 3 * i + 3]) for i, part in enumerate(parts)]
        positive, proved = signs.bound(ctx, divisor, True), [result for result in results if result]
        if not positive or len(proved) < len(parts):
            return None
        pairs = [(case, result.fact) for (case, _, _), result in zip(splits, proved, strict=True) if case]
        whole = PolyBound(value, proved[0].relation, lambda _: by_cases(*pairs)) if pairs else proved[0]
        return ring.derived(ctx, goal.poly, [(1, [positive, whole])])

    return Reduction(
        [subgoal for part in parts for subgoal in part.subgoals],
        finish,
        f"by the sign of the derivative in {x.name}, from {x.name} = {show(readable_term(anchor.term))}",
    )


def between_two_points(goal: Goal) -> Iterator[Reduction]:
    """`F(y) - F(x)` with x <= y, which is what a claim of monotonicity asks."""
    ctx, variables = goal.ctx, [atom for atom in goal.poly.deep_atoms if atom.kind == "sym" and not atom.args]
    for known in hypotheses.bounds(ctx):
        if (
            len(known.poly) == 2
            and len(pair := [atom for atom in known.poly.atoms if atom in variables]) == 2
        ):
            y, x = pair if known.poly == pair[0].poly - pair[1].poly else pair[::-1]
            mixed = any(
                {x.term.symbol, y.term.symbol} <= single(monomial).free for monomial in goal.poly.terms
            )
            if known.poly == y.poly - x.poly and not mixed and goal.samples.size:
                same = normal_form.normalize(ctx, substitute(goal.poly.term, {y.term.symbol: x.term}))
                if same.vanishes and calculus.slope(ctx, goal.poly, y):
                    yield from filter(None, [_towards(goal, ONE, goal.poly, y.term, x.poly, 1)])
                    return


def slide(goal: Goal) -> Iterator[Reduction | int]:
    ctx, candidates, peaks = goal.ctx, [], []
    if not goal.samples.size:
        return
    for x in goal.poly.deep_atoms:
        nested = any(x.term.symbol in atom.term.free for atom in goal.poly.atoms if atom != x)
        if x.kind != "sym" or x.args or (not nested and goal.poly.linear_in(x)):
            continue
        for divisor in _divisors(goal, x):
            value = bounding.quotient(ctx, goal.poly, divisor)
            slope = None if value is None else calculus.slope(ctx, value, x)
            if value is None or not slope:
                continue
            for anchor in _anchors(goal, x, slope):
                points = sampling.samples(ctx, value, anchor)
                offsets = points.signs(x.poly - anchor)
                trend = offsets * points.signs(slope)
                if (trend <= 0).all() and (offsets < 0).any() and (offsets > 0).any() and divisor == ONE:
                    peaks.append(x.term <= anchor.term)
                if (trend < 0).any() or not offsets.any():
                    continue
                there = points.moved(x, points.estimate(anchor))
                if np.isfinite(there.estimate(value)[0]).mean() > 0.4 and not there.refute(value):
                    side = points.direction(x.poly - anchor)
                    expected = max(complexity(slope), complexity(anchor - x.poly)) + 2 * (not side)
                    candidates.append((expected, divisor, value, x, anchor, side))
    for expected, divisor, value, x, anchor, side in sorted(candidates, key=lambda candidate: candidate[0])[
        :8
    ]:
        yield expected
        if reduction := _towards(goal, divisor, value, x.term, anchor, side):
            yield reduction
    # On either side of a maximum the goal slides to an endpoint.
    yield from (cases.on(goal, condition) for condition in peaks[:1])
