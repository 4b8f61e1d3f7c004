"""The general moves of the search, in the order in which they are tried. A cost is a share of the depth."""

from specbound.checks.tactics.goal_tree import Move
from specbound.checks.tactics.moves import algebra, bounding, cases, logarithms, primitives, sliding

ALL = (
    Move(cases.piecewise, 0, opens_big_operators=True),
    Move(algebra.factor, 0, opens_big_operators=True),
    Move(primitives.termwise, 0, opens_big_operators=True),
    Move(logarithms.exponentiate, 0, opens_big_operators=True),
    Move(logarithms.compare_monomials, 0, opens_big_operators=True),
    Move(cases.zero_bases, 1, opens_big_operators=True),
    Move(primitives.closed_form, 1, opens_big_operators=True),
    Move(primitives.telescope, 1, opens_big_operators=True),
    Move(algebra.complete_square, 1),
    Move(logarithms.tangents, 1),
    Move(logarithms.isolate, 1, opens_big_operators=True),
    Move(bounding.dominate, 1),
    Move(bounding.substitute_bound, 1, opens_big_operators=True),
    Move(sliding.slide, 1),
    Move(cases.in_hypotheses, 1, opens_big_operators=True),
    Move(primitives.peel, 1, opens_big_operators=True),
    Move(algebra.round_up, 2),
    Move(bounding.drop_term, 2),
    Move(cases.on_signs, 2, opens_big_operators=True),
)
