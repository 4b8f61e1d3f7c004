"""Interval arithmetic over a subdivision, for an inequality with room to spare on a bounded region."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from specbound.checks.kernel.enclosure import sufficient_precision
from specbound.checks.tactics.algebra import signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, assumed, by_cases, negation, weakened
from specbound.checks.tactics.core.polynomials import Atom, fraction
from specbound.checks.tactics.moves import bounding
from specbound.theory.logic.terms import Term, as_term, canonical, node

_MAX_BOXES = 150
_MAX_VARIABLES = 2
# For each variable, the facts `low <= x` and `x <= high`.
Box = dict[Term, tuple[Fact, Fact]]


def _limits(ctx: Context, x: Atom) -> tuple[Fact, Fact] | None:
    numbers = [
        (side, fraction(limit.value)) for side, limit in bounding.limits(ctx, x) if limit.value is not None
    ]
    lows, highs = ([value for side, value in numbers if side == wanted] for wanted in (1, -1))
    if not lows or not highs or max(lows) > min(highs):
        return None
    below, above = signs.compare(ctx, node("le", max(lows), x.term)), signs.compare(ctx, x.term <= min(highs))
    if not below or not above:
        return None
    return below, above


def _ends(facts: tuple[Fact, Fact]) -> tuple[Fraction, Fraction]:
    return canonical(facts[0].formula).args[0].value, canonical(facts[1].formula).args[1].value


def _cover(ctx: Context, term: Term, box: Box, budget: list[int], level: int) -> Fact | None:
    ctx.effort.spend(20)
    ends = {x: _ends(facts) for x, facts in box.items()}
    if sufficient_precision(as_term(0), term, True, ends):
        return Fact(node("lt", 0, term), "enclose", [fact for facts in box.values() for fact in facts])
    budget[0] -= 1
    if budget[0] < 0 or level > 16:
        return None
    x = list(box)[level % len(box)]
    left = assumed(x <= sum(ends[x]) / Fraction(2))
    right = assumed(negation(left.formula))
    first = _cover(ctx, term, {**box, x: (box[x][0], left)}, budget, level + 1)
    second = first and _cover(ctx, term, {**box, x: (weakened(right), box[x][1])}, budget, level + 1)
    return by_cases((left, first), (right, second)) if first and second else None


def subdivide(goal: Goal) -> Iterator[Reduction]:
    variables = [atom for atom in goal.poly.deep_atoms if atom.kind == "sym"]
    term = signs.enclosable(goal.poly)
    if term is None or not 0 < len(variables) <= _MAX_VARIABLES or not goal.samples.signs(goal.poly).all():
        return
    box = {x.term: limits for x in variables if (limits := _limits(goal.ctx, x))}
    if len(box) == len(variables) and (fact := _cover(goal.ctx, term, box, [_MAX_BOXES], 0)):
        yield Reduction([], lambda: goal.from_fact(fact), "by interval arithmetic over a subdivision")
