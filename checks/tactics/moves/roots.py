"""Removing roots."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from specbound.checks.tactics.algebra import lemmas, normal_form, ring, signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import axiom
from specbound.checks.tactics.core.library import by_lemma
from specbound.checks.tactics.core.polynomials import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    power,
    raised,
    single,
    times,
    total,
)
from specbound.theory.logic.terms import node

_HALF = Fraction(1, 2)
_MAX_TERMS = 8
_MAX_ROOTS = _MAX_ORDER = 4
_BY_SQUARES = {"le": "below-by-squares", "lt": "strictly-below-by-squares"}


def is_closed_root(atom: Atom) -> bool:
    """The root of something that may be zero. Any other root is a power of its base in normal form."""
    return atom.kind == "pow" and atom.args[1].value is not None and atom.args[1].value * 2 == 1


def defining_equation(ctx: Context, root: Atom) -> PolyBound | None:
    """`0 == base - root^2`."""
    base = root.term.args[0]
    nonnegative = signs.compare(ctx, node("le", 0, base))
    return ring.as_bound(ctx, axiom("sqrt_square", nonnegative, x=base)) if nonnegative else None


def _radicals(poly: Poly) -> int:
    """How many terms have a square root."""
    return sum(
        any(atom.term.free and (is_closed_root(atom) or exponent % 1 == _HALF) for atom, exponent in monomial)
        for monomial, _ in poly
    )


def _with_squares_opened(ctx: Context, poly: Poly) -> tuple[Poly, list[tuple[Poly, PolyBound]]]:
    """The sum with `root^2` replaced by its base, and the multiples of equations that were added to it."""
    added = []
    for root in filter(is_closed_root, reversed(poly.atoms)):
        coefficient, equation = poly.by_power(root).get(2, ZERO), defining_equation(ctx, root)
        if coefficient and equation and equation.poly == root.args[0] - power(root, 2):
            poly = (poly + coefficient * equation.poly).tidy
            added.append((coefficient, equation))
    return poly, added


def by_squares(ctx: Context, larger: PolyBound, smaller: Poly, squares: PolyBound) -> PolyBound:
    """The bound on `larger - smaller`, from those on `larger` and on the difference of their squares."""
    x, y, relation = smaller.term, larger.poly.term, squares.relation
    premises = (
        ring.restate(ctx, larger.fact, node("le", 0, y)),
        ring.restate(ctx, squares.fact, node(relation, x**2, y**2)),
    )
    fact = by_lemma(_BY_SQUARES[relation], *premises, x=x, y=y)
    return PolyBound(larger.poly - smaller, relation, lambda formula: ring.restate(ctx, fact, formula))


def _squared(goal: Goal, larger: Poly, smaller: Poly) -> Iterator[Reduction]:
    ctx = goal.ctx
    squares = normal_form.normalize(ctx, larger.term**2 - smaller.term**2)
    opened, added = _with_squares_opened(ctx, squares)

    def finish(nonnegative: PolyBound, ordered: PolyBound) -> PolyBound:
        restored = ring.derived(ctx, squares, [(1, [ordered])], [(-factor, each) for factor, each in added])
        return by_squares(ctx, nonnegative, smaller, restored)

    if ctx.effort.may_use(_BY_SQUARES["lt"]) and _radicals(opened) < _radicals(goal.poly):
        yield Reduction([goal.like(larger, False), goal.like(opened)], finish, "compare the squares")


def square_both_sides(goal: Goal) -> Iterator[Reduction]:
    if goal.ctx.effort.frugal or not 0 < _radicals(goal.poly) <= 4 or len(goal.poly) > _MAX_TERMS:
        return
    larger, smaller = lemmas.sides(goal.poly)
    if larger and smaller:
        yield from _squared(goal, larger, smaller)
    roots = Poly.of(term for term in goal.poly if _radicals(single(term[0])))
    if roots not in (larger, -smaller) and (direction := goal.samples.direction(roots)):
        rest = goal.poly - roots
        yield from _squared(goal, roots, -rest) if direction > 0 else _squared(goal, rest, -roots)


def raise_to_a_power(goal: Goal) -> Iterator[Reduction]:
    """Remove the power of a sum over a family, as in a norm, by raising both sides to the inverse power."""
    ctx = goal.ctx
    powers = [atom for atom in goal.poly.atoms if atom.kind == "pow" and atom.args[1].free]
    powers = powers if any(inner.kind == "sum" for atom in powers for inner in atom.args[0].atoms) else []
    if ctx.effort.frugal or goal.strict or len(powers) != 1 or not ctx.effort.may_use("root-below"):
        return
    parts, (base, exponent) = goal.poly.linear_in(powers[0]), powers[0].term.args
    signed = signs.sign(ctx, parts[0]) if parts else None
    if not parts or not signed or not signed[1].strict:
        return
    other = normal_form.normalize(ctx, -parts[1].term / parts[0].term).term
    inverse = normal_form.normalize(ctx, 1 / exponent).term
    name = "root-above" if signed[0] > 0 else "root-below"
    ordered = other**inverse <= base if signed[0] > 0 else base <= other**inverse
    premises = [node("le", 0, base), node("le", 0, other), node("lt", 0, exponent), ordered]

    def finish(*bounds: PolyBound) -> PolyBound:
        *signs_, compared = (
            ring.restate(ctx, b.fact, premise) for b, premise in zip(bounds, premises, strict=True)
        )
        same = normal_form.equal(ctx, inverse, 1 / exponent)
        fact = by_lemma(name, *signs_, same, compared, x=base, y=other, p=exponent, q=inverse)
        return ring.derived(ctx, goal.poly, [(1, [signed[1], ring.as_bound(ctx, fact)])])

    yield Reduction(
        [Goal.stated(ctx, premise) for premise in premises], finish, "raise both sides to a power"
    )


def _by_root(poly: Poly) -> dict[Monomial, Poly]:
    """The coefficient of each product of roots. That of `x^(3/2)` is x, and that of `x^(-1/2)` is 1."""
    groups: dict[Monomial, Poly] = {}
    for monomial, coefficient in poly:
        root = tuple((atom, exponent - int(exponent)) for atom, exponent in monomial if exponent % 1)
        root = root if single(root).free else ()
        groups[root] = groups.get(root, ZERO) + single(times(monomial, raised(root, -1)), coefficient)
    return groups


def _above_tangent(ctx: Context, u: Poly, degree: int) -> PolyBound | None:
    """`u^degree >= 1 + degree * (u - 1)`, for a positive u: the difference has a double root at 1."""
    positive = signs.bound(ctx, u, True)
    inverse = signs.bound(ctx, normal_form.normalize(ctx, 1 / u.term), True) if positive else None
    if not positive or not inverse:
        return None
    if degree > 0:
        cofactors = [(degree - 1 - j, [positive] * j) for j in range(degree - 1)]
    else:
        cofactors = [(-degree + 1 - j, [inverse] * j) for j in range(1, -degree + 1)]
    gap = normal_form.normalize(ctx, u.term**degree) - 1 - (u - 1) * degree
    square = signs.square(ctx, u - 1)
    return ring.derived(ctx, gap.tidy, [(weight, [square, *factors]) for weight, factors in cofactors])


def _at_the_mean(
    goal: Goal, terms: list[Poly], weights: list[Poly], rest: Poly, degree: int
) -> Reduction | None:
    """Each term is its weight times a root, and they are compared with `rest`, which is positive."""
    ctx, mean = goal.ctx, rest.term / total(weights).term
    products = []
    for term, weight in zip(terms, weights, strict=True):
        share = normal_form.normalize(ctx, weight.term * mean)
        positive = signs.bound(ctx, share, True)
        ratio = normal_form.normalize(ctx, term.term / (weight.term * mean))
        slack = _above_tangent(ctx, ratio, degree) if positive else None
        if not positive or not slack:
            return None
        products.append((Fraction(1, abs(degree)), [positive, slack]))
    powers = [
        normal_form.normalize(ctx, (term.term / (weight.term * mean)) ** degree * weight.term)
        for term, weight in zip(terms, weights, strict=True)
    ]
    scale = signs.bound(ctx, normal_form.normalize(ctx, mean), True)
    if not scale:
        return None

    def finish(bound: PolyBound) -> PolyBound:
        return ring.derived(ctx, goal.poly, [*products, (Fraction(1, abs(degree)), [scale, bound])])

    return Reduction(
        [goal.like(total(weights) - total(powers))], finish, "by Jensen's inequality for the roots"
    )


def replace_roots_by_tangents(goal: Goal) -> Iterator[Reduction]:
    """Bound a sum of roots by the tangents at the value that each would have if the goal were tight.

    From above this is the Cauchy-Schwarz inequality, and from below it is Hölder's.
    """
    ctx, groups = goal.ctx, _by_root(goal.poly)
    if ctx.effort.frugal or not 3 <= len(groups) <= _MAX_ROOTS + 1:
        return
    order = lcm(*[exponent.denominator for root in groups for _, exponent in root])
    directions = {root: signs.strict_sign(ctx, coefficient) for root, coefficient in groups.items()}
    alone = [root for root in groups if [*directions.values()].count(directions[root]) == 1]
    if order > _MAX_ORDER or len(alone) != 1 or not all(directions.values()):
        return
    side = directions[alone[0]]
    rest = groups.pop(alone[0]).shifted(alone[0]) * side
    coefficients = [coefficient * -side for coefficient in groups.values()]
    terms = [coefficient.shifted(root) for root, coefficient in zip(groups, coefficients, strict=True)]
    choices = [coefficients, [ONE] * len(terms), [(each * each).tidy for each in coefficients]]
    for weights in dict.fromkeys(map(tuple, choices)):
        yield from filter(None, [_at_the_mean(goal, terms, list(weights), rest, order * side)])
