"""A claim as formulas without leading quantifiers. A model in which one of them fails refutes the claim."""

from collections.abc import Iterator
from fractions import Fraction

from specbound.checks.kernel.goals import conclusions
from specbound.checks.refutation.objects.plan import PROPERTIES
from specbound.theory.logic.objects import inner, minus, norm, plus, scale
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, apply, eq, forall, fresh_name, node, renamed, var


def goals_of(problem: Problem) -> Iterator[Problem]:
    claim = problem.claim
    if claim.op in ("increasing", "decreasing"):
        yield from goals_of(Problem(conclusions(problem)[0], problem.assume))
    elif claim.op == "chain":
        # The whole chain must be defined, and a side equals itself just where it is.
        for link in claim.args:
            sides = [side for other in claim.args for side in other.args if side not in link.args]
            defined = [eq(side, side) for side in sides if side.op != "lambda"]
            yield from goals_of(Problem(link, (*problem.assume, *defined)))
    elif claim.op == "forall":
        body = renamed(claim, fresh_name(claim.name, problem.free)).args[0]
        yield from goals_of(Problem(body, problem.assume))
    elif claim.op == "implies":
        yield from goals_of(Problem(claim.args[1], (*problem.assume, claim.args[0])))
    elif claim.op in PROPERTIES and claim.op != "differentiable":
        yield from goals_of(Problem(_consequence(claim), problem.assume))
    elif claim.op != "lesssim":
        yield problem


def _consequence(claim: Term) -> Term:
    """What the property says about two points."""
    function, constant = claim.args[0], claim.args[-1]
    x, y = (var(fresh_name(name, claim.free), function.symbol_sorts[0]) for name in "xy")
    at_x, at_y, half = apply(function, x), apply(function, y), Fraction(1, 2)
    if claim.op == "lipschitz":
        return forall([x, y], [], norm(minus(at_x, at_y)) <= constant * norm(minus(x, y)))
    sag = (at_x + at_y) / 2 - apply(function, scale(half, plus(x, y)))
    squared_distance = inner(minus(x, y), minus(x, y))
    formula = {
        "convex": sag >= 0,
        "concave": sag <= 0,
        "strongly_convex": sag >= constant / 8 * squared_distance,
        "smooth": node("abs", sag) <= constant / 8 * squared_distance,
    }[claim.op]
    return forall([x, y], [], formula)
