"""What a claim means: the formulas that a proof of it must reach, given the assumptions.

The logic is total, so `1/0` is some number. A claim is nevertheless proved only together with
obligations which show that no such value is ever used.
"""

from collections.abc import Collection, Iterator

from specbound.checks.kernel.proof import Rejected, demand
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import (
    BIG_OPERATORS,
    Symbol,
    Term,
    apply,
    forall,
    fresh_name,
    implies,
    integer,
    node,
    substitute,
    var,
)
from specbound.theory.logic.work import spend


def is_natural_literal(term: Term) -> bool:
    return term.op == "num" and term.value.denominator == 1 and term.value >= 0


def _range_obligations(term: Term) -> Iterator[Term]:
    summand, low, high = term.args
    index = var(fresh_name(summand.name, term.free))
    inside = [low < index, index <= high]
    if term.op == "integral":
        yield node("integrable", *term.args)
    elif term.op != "integrable":
        inside = [integer(index), low <= index, index <= high]
        yield from (integer(low), integer(high))
    for obligation in obligations(apply(summand, index)):
        yield forall([index], inside, obligation)


def _own_obligations(term: Term) -> Iterator[Term]:
    if term.op == "div" and not (term.args[1].op == "num" and term.args[1].value != 0):
        yield node("ne", term.args[1], 0)
    elif term.op == "log":
        yield node("lt", 0, term.args[0])
    elif term.op == "sqrt":
        yield node("le", 0, term.args[0])
    elif term.op == "pow" and not is_natural_literal(term.args[1]):
        yield node("power_defined", *term.args)
    elif term.op in (*BIG_OPERATORS, "integrable"):
        yield from _range_obligations(term)
    elif term.op in ("continuous", "derivative"):
        yield from obligations(apply(*term.args[:2]))


def obligations(term: Term) -> list[Term]:
    """Formulas which together say that the term is defined, those of inner subterms first."""
    if term.op == "forall":
        return [term.with_args([inner]) for inner in obligations(term.args[0])]
    if term.op == "implies":
        return [implies(term.args[:1], inner) for inner in obligations(term.args[1])]
    inner = [found for argument in term.args if argument.op != "lambda" for found in obligations(argument)]
    spend(2 + len(inner) // 4)
    return list(dict.fromkeys([*inner, *_own_obligations(term)]))


def _monotonicity(problem: Problem) -> Term:
    expression, variable = problem.claim.args
    later = var(fresh_name(variable.name, problem.free))
    moved = {variable.symbol: later}
    region = [substitute(given, moved) for given in problem.assume if variable.symbol in given.free]
    after = substitute(expression, moved)
    ordered = expression <= after if problem.claim.op == "increasing" else after <= expression
    return forall([later], [*region, variable <= later], ordered)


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
