"""What a claim means: the formulas that a proof of it must reach, given the assumptions."""

from collections.abc import Collection

from specbound.checks.kernel.proof import Rejected, demand
from specbound.theory.logic.domains import obligations
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    eq,
    forall,
    fresh_name,
    generic,
    implies,
    node,
    substitute,
    var,
)
from specbound.theory.logic.work import spend


def _same_elsewhere(member: Term, later: Term, taken: frozenset[Symbol]) -> list[Term]:
    """Two families agree wherever one index differs from that of `member`."""
    stem = fresh_name("j", taken | later.free)
    indices = [var(fresh_name(f"{stem}{place + 1}", taken | later.free)) for place in range(len(member.args))]
    agreement = eq(later.with_args(indices), member.with_args(indices))
    return [
        forall(indices, [node("ne", *pair)], agreement) for pair in zip(indices, member.args, strict=True)
    ]


def _monotonicity(problem: Problem) -> Term:
    expression, variable = problem.claim.args
    later = Term("sym", variable.args, fresh_name(variable.name, problem.free))
    moved = {variable.symbol: generic(*later.symbol)}
    region = [substitute(given, moved) for given in problem.assume if variable.symbol in given.free]
    after = substitute(expression, moved)
    ordered = expression <= after if problem.claim.op == "increasing" else after <= expression
    others = _same_elsewhere(variable, later, problem.free)
    return forall([later], [*region, *others, variable <= later], ordered)


def conclusions(problem: Problem, constant: Term | None = None) -> list[Term]:
    """The claim as formulas, one for each link of a chain."""
    if problem.claim.op in ("increasing", "decreasing"):
        return [_monotonicity(problem)]
    found = []
    for link in problem.claim.args if problem.claim.op == "chain" else [problem.claim]:
        if link.op != "lesssim":
            found.append(link)
        elif constant is None:
            raise Rejected("a claim with <~ needs its constant")
        else:
            found.append(link.args[0] <= constant * link.args[1])
    return found


def goals(problem: Problem, constant: Term | None = None) -> list[Term]:
    """Everything to be shown: that the claim is defined, that its constant is positive, and the claim."""
    found = obligations(problem.claim)
    if constant is not None:
        demand(
            all(name in problem.constants for name, _ in constant.free),
            "the constant of a <~ depends on a variable that was not declared constant",
        )
        found += [*obligations(constant), node("lt", 0, constant)]
    return list(dict.fromkeys([*found, *conclusions(problem, constant)]))


def closure(problem: Problem, conclusion: Term, fixed: Collection[Symbol] = ()) -> Term:
    """The assumptions imply the conclusion, for all values of the symbols that are not `fixed`."""
    body = implies(problem.assume, conclusion)
    spend(3 * (len(problem.assume) + len(body.free)) + len(fixed) // 32)
    return forall(sorted(body.free.difference(fixed)), [], body)
