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
    cones,
    homogeneous,
    known_facts,
    logarithms,
    primitives,
    ranges,
    roots,
    series,
    sliding,
    squares,
)
from specbound.theory.logic.terms import Term

_INSTANCES = Move(known_facts.instances, 0.3, for_sums=True, adds_facts=True)
ALL = (
    Move(algebra.linear_arithmetic, 0),
    Move(cases.impossible, 0, adds_facts=True),
    Move(bounding.eliminate_unknown, 0.2, opens_big_operators=True, for_sums=True),
    Move(known_facts.add_up_hypotheses, 0.2, for_sums=True, adds_facts=True),
    Move(roots.raise_to_a_power, 0.2, opens_big_operators=True),
    _INSTANCES,
    Move(algebra.solve_for_a_square, 0),
    Move(cases.each_branch, 0, adds_facts=True),
    Move(cases.piecewise, 0, adds_facts=True),
    Move(sliding.between_two_points, 0.5),
    Move(algebra.factor, 0, opens_big_operators=True),
    Move(primitives.termwise, 0, opens_big_operators=True, for_sums=True),
    Move(logarithms.exponentiate, 0, opens_big_operators=True),
    Move(logarithms.compare_monomials, 0, opens_big_operators=True),
    Move(cones.order_variables, 0.4),
    Move(homogeneous.homogenize, 0.4),
    Move(roots.square_both_sides, 0.2, opens_big_operators=True),
    Move(roots.replace_roots_by_tangents, 0.4),
    Move(known_facts.bounds_on_powers, 0.3),
    Move(cases.zero_bases, 0.3, opens_big_operators=True),
    Move(cases.logarithms_of_hypotheses, 0.3),
    Move(algebra.collect, 0.3),
    Move(algebra.complete_square, 0.4),
    Move(series.series_in_closed_form, 0.3, opens_big_operators=True, for_sums=True),
    Move(series.partial_sums, 0.2, opens_big_operators=True, for_sums=True),
    Move(ranges.closed_form, 0.4, opens_big_operators=True, for_sums=True),
    Move(logarithms.free_a_logarithm, 0.4, opens_big_operators=True),
    Move(logarithms.tangents, 0.5),
    Move(algebra.wide_linear_arithmetic, 0.7),
    Move(primitives.telescope, 0.7, opens_big_operators=True, for_sums=True),
    Move(logarithms.isolate, 0.6, opens_big_operators=True),
    Move(bounding.dominate, 0.8),
    Move(bounding.substitute_bound, 0.8, opens_big_operators=True),
    Move(squares.small_sum_of_squares, 0.9),
    Move(algebra.solve_equation, 0.25),
    Move(squares.large_sum_of_squares, 1.05),
    Move(sliding.slide, 0.9),
    Move(known_facts.bounds_on_functions, 1, for_sums=True),
    Move(bounding.subtract_hypothesis, 1),
    Move(cases.in_hypotheses, 1, opens_big_operators=True),
    Move(ranges.peel, 0.7, opens_big_operators=True, for_sums=True),
    Move(ranges.maybe_empty, 0.8, opens_big_operators=True, for_sums=True),
    Move(ranges.split, 0.4, opens_big_operators=True, for_sums=True),
    Move(cases.on_larger_term, 1.3),
    Move(algebra.round_up, 1.5),
    Move(boxes.subdivide, 1.5),
    Move(bounding.drop_term, 2),
    Move(cases.on_signs, 2, opens_big_operators=True),
)
_FOR_HIDDEN_LINKS = (Move(known_facts.follow_recurrences, 0, adds_facts=True), _INSTANCES)


def solve(ctx: Context, formula: Term, depth: float) -> Fact | None:
    goal = Goal.stated(ctx, formula)
    with ctx.effort.setting(written=[formula, *ctx.effort.written]):
        result = goal.solve(ALL, depth)
        # Samples know nothing of what links the sums, or the members of a family, in the hypotheses.
        if result is None and goal.hopeless:
            result = goal.by_moves(_FOR_HIDDEN_LINKS, ALL, depth)
    return ring.restate(ctx, result.fact, formula) if result else None
