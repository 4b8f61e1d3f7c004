"""Taking logarithms, exponentiating, and the tangent bounds of both functions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import lcm

from flint import fmpq

from specbound.checks.tactics.algebra import hypotheses, lemmas, normal_form, ring, signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for
from specbound.checks.tactics.core.facts import assumed, axiom, by_cases
from specbound.checks.tactics.core.polynomials import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Scalar,
    raised,
    single,
    times,
    total,
)
from specbound.checks.tactics.core.readable import readable_term
from specbound.checks.tactics.moves import cases
from specbound.theory.logic.terms import exp, log, node
from specbound.theory.syntax.printing import show

_MAX_POWER = 24


def _by_logarithms(goal: Goal, larger: Poly, smaller: Poly) -> Reduction:
    """`smaller <= larger` from their logarithms. If `smaller` may not be positive, that case is trivial."""
    ctx, relation, formula = goal.ctx, relation_for(goal.strict), cases.statement(goal)
    x, y = log(smaller.term), log(larger.term)
    evident = signs.bound(ctx, larger, True) and signs.bound(ctx, smaller, True)
    trivial, positive = assumed(smaller.term <= 0), assumed(node("lt", 0, smaller.term))
    top = goal.like(larger, True)
    promise = cases.promise(top)
    inner = ctx if evident else hypotheses.extend(ctx, [promise.fact, positive])

    if not evident and (same := Goal.stated(inner, formula)).poly == goal.poly:
        same.rule_out()

    def finish(_: PolyBound, ordered: PolyBound) -> PolyBound:
        premise = ring.restate(inner, ordered.fact, node(relation, x, y))
        fact = ring.restate(inner, axiom(f"exp_{relation}", premise, x=x, y=y), formula)
        if not evident:
            fact = by_cases(
                (trivial, ring.conclude(ctx, formula, [(1, [promise.fact]), (1, [trivial])])),
                (positive, fact),
            )
        return goal.from_fact(fact)

    return Reduction([top, Goal.stated(inner, node(relation, x, y))], finish, "compare the logarithms")


def _transcendental(poly: Poly) -> dict[Monomial, Poly]:
    """The coefficient of each product of exponentials and roots that is not constant."""
    groups: dict[Monomial, Poly] = {}
    for monomial, coefficient in poly:
        inner = tuple((a, e if a.kind == "exp" else e % 1) for a, e in monomial if a.term.free)
        inner = tuple((a, e) for a, e in inner if e)
        groups[inner] = groups.get(inner, ZERO) + single(times(monomial, raised(inner, -1)), coefficient)
    return groups


def _has_plain_sum(goal: Goal) -> bool:
    """A logarithm would only hide a sum or an integral in which the goal is linear."""
    return any(atom.kind in ("sum", "integral") and goal.poly.linear_in(atom) for atom in goal.poly.atoms)


def compare_monomials(goal: Goal) -> Iterator[Reduction]:
    """Both sides are products, up to a positive sum in front of an exponential or a root."""
    groups, (larger, smaller) = _transcendental(goal.poly), lemmas.sides(goal.poly)
    two_products = len(goal.poly) == 2 or len(_transcendental(larger)) == len(_transcendental(smaller)) == 1
    if (
        two_products
        and any(groups)
        and (len(groups) == 2 or len(goal.poly) == 2)
        and not _has_plain_sum(goal)
        and signs.bound(goal.ctx, larger, True)
        and signs.bound(goal.ctx, smaller, True)
    ):
        yield _by_logarithms(goal, larger, smaller)


def isolate(goal: Goal) -> Iterator[Reduction]:
    """Put one exponential or root alone on its side, or else the positive terms, and take logarithms."""
    if _has_plain_sum(goal):
        return
    groups, tried = _transcendental(goal.poly), set()
    splits = [lemmas.sides(goal.poly)] if any(groups) or len(goal.poly) == 2 else []
    for inner, coefficient in groups.items() if len(groups) <= 3 else ():
        part, direction = coefficient.shifted(inner), goal.samples.direction(coefficient)
        if inner and direction:
            splits.insert(0, (part, part - goal.poly) if direction > 0 else (goal.poly - part, -part))
    for larger, smaller in splits:
        if larger and smaller and larger not in tried and not goal.like(larger, True).hopeless:
            tried.add(larger)
            yield _by_logarithms(goal, larger, smaller)


def free_a_logarithm(goal: Goal) -> Iterator[Reduction]:
    """Exponentiate so that one logarithm, whose weight is a number, gives up its argument."""
    slopes = [
        parts[0].value for a in goal.poly.atoms if a.kind == "log" and (parts := goal.poly.linear_in(a))
    ]
    for weight in dict.fromkeys(abs(slope) for slope in slopes if slope) if len(goal.poly) <= 6 else ():
        yield from _by_exponentials(goal, goal.poly * (1 / weight), 1 / weight)


def _by_exponentials(goal: Goal, scaled: Poly, scale: Scalar) -> Iterator[Reduction]:
    ctx, relation = goal.ctx, relation_for(goal.strict)
    larger, smaller = lemmas.sides(scaled)
    x, y = exp(smaller.term), exp(larger.term)

    def finish(ordered: PolyBound) -> PolyBound:
        premises = (
            axiom("exp_positive", x=smaller.term),
            ring.restate(ctx, ordered.fact, node(relation, x, y)),
        )
        fact = axiom(f"log_{relation}", *premises, x=x, y=y)
        inverses = [
            (sign * (ONE * (1 / scale)).term, axiom("log_exp", x=side.term))
            for sign, side in ((1, larger), (-1, smaller))
        ]
        return goal.from_fact(ring.conclude(ctx, cases.statement(goal), [(1 / scale, [fact])], inverses))

    yield Reduction([Goal.stated(ctx, node(relation, x, y))], finish, "compare the exponentials")


def exponentiate(goal: Goal) -> Iterator[Reduction]:
    """A combination of logarithms with rational weights compares two products."""
    weights = [c for m, c in goal.poly if len(m) == 1 and m[0][1] == 1 and m[0][0].kind == "log"]
    if not weights or len(weights) + (() in goal.poly.terms) < len(goal.poly):
        return
    least = min(abs(weight) for weight in weights)
    scale = lcm(*[int((weight / least).q) for weight in weights]) / least
    if max(abs(weight) for weight in weights) * scale <= _MAX_POWER:
        yield from _by_exponentials(goal, goal.poly * scale, scale)


def _tangent(goal: Goal, weight: Poly, point: Poly) -> Reduction:
    """Subtract `weight * (point - 1 - log(point))`, which is nonnegative."""
    ctx, x = goal.ctx, point.term
    slack = (point - 1 - normal_form.normalize(ctx, log(x))).tidy
    rest = (goal.poly - weight * slack).tidy
    distinct = signs.nonzero(ctx, point - 1) if goal.strict and rest.vanishes else None

    def finish(positive: PolyBound, weighted: PolyBound, remainder: PolyBound) -> PolyBound:
        if distinct:
            square = axiom("square_positive", distinct, x=(point - 1).term, y=0)
            apart = axiom("ne_of_square", ring.restate(ctx, square, node("lt", 0, (x - 1) ** 2)), x=x, y=1)
            fact = axiom("log_tangent_strict", positive.fact, apart, x=x)
        else:
            fact = axiom("log_tangent", positive.fact, x=x)
        return ring.derived(ctx, goal.poly, [(1, [weighted, ring.as_bound(ctx, fact)]), (1, [remainder])])

    subgoals = [
        goal.like(point, True),
        goal.like(weight, bool(distinct)),
        goal.like(rest, goal.strict and not distinct),
    ]
    return Reduction(subgoals, finish, f"by log(y) <= y - 1 at y = {show(readable_term(x))}")


def _log_groups(ctx: Context, poly: Poly) -> Iterator[tuple[Poly, Monomial]]:
    """Ways to read part of the sum as `coefficient * log(monomial)`."""
    logs = [a for a in poly.atoms if a.kind == "log" and signs.strict_sign(ctx, a.args[0]) > 0]
    slopes = {atom: parts[0] for atom in logs if (parts := poly.linear_in(atom))}

    def merged(members: dict[Atom, Scalar]) -> Monomial:
        return normal_form.exp_monomial(ctx, total(atom.poly * weight for atom, weight in members.items()))

    classes: dict[Poly, dict[Atom, fmpq]] = {}
    for atom, slope in slopes.items():
        classes.setdefault(slope * (1 / slope.lead[1]), {})[atom] = slope.lead[1]
    for unit, members in classes.items():
        varying = [atom for atom in members if atom.term.free]
        subsets = [
            list(members),
            varying,
            *map(list, combinations(varying, 2)),
            *[[atom] for atom in varying],
        ]
        for subset in subsets[:9]:
            for scale in dict.fromkeys(abs(members[atom]) for atom in subset if atom.term.free):
                yield unit * scale, merged({atom: members[atom] / scale for atom in subset})
    # Logarithms whose coefficients differ can still pair up, as in (x + 1) log(x + 1) - x log(x).
    for first, second in combinations([atom for atom in slopes if atom.term.free][:4], 2):
        for own, other in ((first, second), (second, first)):
            yield slopes[own], merged({own: 1, other: -1})


def tangents(goal: Goal) -> Iterator[Reduction]:
    ctx, seen = goal.ctx, set()
    for coefficient, monomial in _log_groups(ctx, goal.poly):
        direction = goal.samples.direction(coefficient)
        point, weight = single(raised(monomial, -direction)).tidy, coefficient * direction
        if direction and monomial and all(-8 <= e <= 8 for _, e in monomial) and (point, weight) not in seen:
            seen.add((point, weight))
            yield _tangent(goal, weight, point)
    groups = _transcendental(goal.poly)
    for inner, coefficient in groups.items() if len(groups) <= 4 else ():
        if goal.samples.direction(coefficient) <= 0:
            continue
        for other in [*groups, ()] if () not in groups else groups:
            if other != inner:
                point = single(times(inner, raised(other, -1)))
                yield _tangent(goal, coefficient.shifted(other), point)
