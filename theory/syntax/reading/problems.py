"""What only a whole problem can show: errors, and warnings of a likely misreading."""

from collections.abc import Iterable, Iterator, Sequence

from specbound import InputError
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, subterms, var
from specbound.theory.syntax.printing import show

_E = var("e")


def show_briefly(term: Term) -> str:
    text = show(term)
    return text if len(text) <= 200 else text[:200] + "..."


def conjuncts(claim: Term) -> list[Term]:
    """The links of a chain, or else the claim itself."""
    return list(claim.args) if claim.op == "chain" else [claim]


def refuse_unindexed(indices: Iterable[Term], term: Term) -> None:
    """Where `k` takes all values, the plain name `x_k` was surely meant as `x[k]`."""
    for index in indices:
        for name in _subscripted_by(index, term):
            raise InputError(_not_a_family(name))


def problem_of(claim: Term, assume: Sequence[Term], constants: Iterable[str]) -> Problem:
    """Checks what no single formula can: the place of `<~`, and the names of its constants."""
    if claim.op == "chain" and any(link.op == "lesssim" for link in claim.args):
        raise InputError("a chain cannot hold <~; state that link as a claim of its own")
    problem = Problem(claim, tuple(assume))
    refuse_unmoving(problem)
    names = list(constants)
    for name in names:
        if all(name != used for used, _ in problem.free):
            raise InputError(f"the constant {name} is not a variable of the claim")
    return Problem(claim, tuple(assume), tuple(dict.fromkeys(names)))


def _subscripted_by(variable: Term, expression: Term) -> list[str]:
    return sorted(name for name, arity in expression.free if not arity and name.endswith(f"_{variable.name}"))


def refuse_unmoving(problem: Problem) -> None:
    """Given `y == x^2`, `x` cannot move while `y` is fixed, so everything would be monotone in `x`."""
    if problem.claim.op not in ("increasing", "decreasing"):
        return
    expression, variable = problem.claim.args
    if variable.op != "sym":
        raise InputError(f"monotonicity is in a variable, not in {show_briefly(variable)}")
    if variable.symbol not in expression.free and (names := _subscripted_by(variable, expression)):
        raise InputError(_not_a_family(names[0]))
    for formula in problem.assume:
        if variable.symbol in formula.free and any(term.op == "eq" for term in subterms(formula)):
            raise InputError(
                f"{show_briefly(formula)} keeps {variable.name} from moving while the other variables "
                "are fixed; write the definition out in the claim"
            )


def reading_warnings(problem: Problem) -> list[str]:
    """Where the problem, as read, is probably not what was meant."""
    return list(dict.fromkeys([*problem.notes, *_warnings(problem)]))


def _not_a_family(name: str) -> str:
    stem, _, label = name.rpartition("_")
    return f"{name} does not depend on the index {label}; write {stem}[{label}] for a family"


def _warnings(problem: Problem) -> Iterator[str]:
    formulas = (problem.claim, *problem.assume)
    terms = [term for formula in formulas for term in subterms(formula)]
    free = problem.free
    variables = {name for name, arity in free if not arity}
    if any(term.op == "pow" and term.args[0] is _E for term in terms):
        yield "e is read as a variable; write exp(...) for the exponential"
    elif "e" in variables and not any(_E in formula.args[:1] for formula in problem.assume):
        yield "e is read as a variable; write exp(1) for Euler's number"
    for name in sorted(variables):
        if len(name) > 1 and set(name) <= variables:
            yield f"{name} is read as one variable; write {'*'.join(name)} for the product"
        stem, _, label = name.rpartition("_")
        if label.isdigit() and (stem, 1) in free:
            yield f"{name} is read as a variable; write {stem}[{label}] for the member of the family"
        if name.lower() in ("inf", "infinity", "oo", "nan"):
            yield f"{name} is read as a real variable; only a sum's upper limit can be infinite"
    for binder in (term for term in terms if term.op in ("lambda", "forall")):
        for name, _ in sorted(binder.free):
            if name.endswith(f"_{binder.name}") and name in variables:
                yield _not_a_family(name)
    if problem.claim.op in ("increasing", "decreasing"):
        expression, moving = problem.claim.args
        yield from map(_not_a_family, _subscripted_by(moving, expression))
        if moving.symbol not in expression.free:
            yield f"the expression does not depend on {moving.name}"
    for formula in problem.assume:
        for member in (term for term in subterms(formula) if term.op == "sym" and term.args):
            index = member.args[0]
            if index.op == "sym" and index.symbol in formula.free - problem.claim.free:
                text = show(formula)
                yield f"{text} is assumed for one {index.name} only; write forall({index.name}, {text})"
    if problem.constants and problem.claim.op != "lesssim":
        yield "constants matter only to a claim with <~"
