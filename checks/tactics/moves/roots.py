"""Removing square roots."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from specbound.checks.tactics.algebra import lemmas, normal_form, ring, signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for
from specbound.checks.tactics.core.facts import axiom
from specbound.checks.tactics.core.library import by_lemma
from specbound.checks.tactics.core.polynomials import ZERO, Atom, Poly, power, single
from specbound.theory.logic.terms import node

_HALF = Fraction(1, 2)
_MAX_TERMS = 8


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


def _squared(goal: Goal, larger: Poly, smaller: Poly) -> Iterator[Reduction]:
    ctx, x, y, relation = goal.ctx, smaller.term, larger.term, relation_for(goal.strict)
    name = "strictly-below-by-squares" if goal.strict else "below-by-squares"
    squares = normal_form.normalize(ctx, y**2 - x**2)
    opened, added = _with_squares_opened(ctx, squares)

    def finish(nonnegative: PolyBound, ordered: PolyBound) -> PolyBound:
        restored = ring.derived(ctx, squares, [(1, [ordered])], [(-factor, each) for factor, each in added])
        premises = (
            ring.restate(ctx, nonnegative.fact, node("le", 0, y)),
            ring.restate(ctx, restored.fact, node(relation, x**2, y**2)),
        )
        return goal.from_fact(by_lemma(name, *premises, x=x, y=y))

    if ctx.effort.may_use(name) and _radicals(opened) < _radicals(goal.poly):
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
