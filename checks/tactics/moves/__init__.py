"""The general moves of the search, in the order in which they are tried. A cost is a share of the depth."""

from specbound.checks.tactics.algebra import ring
from specbound.checks.tactics.analysis.goal_tree import Goal, Move
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.moves import (
    algebra,
    bounding,
    boxes,
    cases,
    logarithms,
    primitives,
    ranges,
    sliding,
)
from specbound.theory.logic.terms import Term

ALL = (
    Move(algebra.linear_arithmetic, 0),
    Move(cases.impossible, 0, opens_big_operators=True),
    Move(cases.piecewise, 0, opens_big_operators=True),
    Move(sliding.between_two_points, 0.5),
    Move(algebra.factor, 0, opens_big_operators=True),
    Move(primitives.termwise, 0, opens_big_operators=True, for_sums=True),
    Move(logarithms.exponentiate, 0, opens_big_operators=True),
    Move(logarithms.compare_monomials, 0, opens_big_operators=True),
    Move(cases.zero_bases, 0.3, opens_big_operators=True),
    Move(cases.logarithms_of_hypotheses, 0.3),
    Move(algebra.collect, 0.3),
    Move(algebra.complete_square, 0.4),
    Move(ranges.closed_form, 0.4, opens_big_operators=True, for_sums=True),
    Move(logarithms.free_a_logarithm, 0.4, opens_big_operators=True),
    Move(logarithms.tangents, 0.5),
    Move(algebra.wide_linear_arithmetic, 0.7),
    Move(primitives.telescope, 0.7, opens_big_operators=True, for_sums=True),
    Move(logarithms.isolate, 0.6, opens_big_operators=True),
    Move(bounding.dominate, 0.8),
    Move(bounding.substitute_bound, 0.8, opens_big_operators=True),
    Move(sliding.slide, 0.9),
    Move(bounding.subtract_hypothesis, 1),
    Move(cases.in_hypotheses, 1, opens_big_operators=True),
    Move(ranges.peel, 0.7, opens_big_operators=True, for_sums=True),
    Move(ranges.split, 0.4, opens_big_operators=True, for_sums=True),
    Move(cases.on_larger_term, 1.3),
    Move(algebra.round_up, 1.5),
    Move(boxes.subdivide, 1.5),
    Move(bounding.drop_term, 2),
    Move(cases.on_signs, 2, opens_big_operators=True),
)


def solve(ctx: Context, formula: Term, depth: float) -> Fact | None:
    result = Goal.stated(ctx, formula).solve(ALL, depth)
    return ring.restate(ctx, result.fact, formula) if result else None
