"""From the readings of a claim and its assumptions to one problem."""

from collections.abc import Iterable, Iterator, Sequence

from specbound import InputError
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, node, substitute, subterms, var
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import building
from specbound.theory.syntax.reading.notation import Reading

_E = var("e")


def _located(reading: Reading) -> list[tuple[Term, int | None]]:
    return [(part.content, part.position) for part in reading.parts if isinstance(part.content, Term)]


def sole(reading: Reading) -> Term:
    (term, _), *others = _located(reading)
    if others:
        raise reading.source.error("expected one formula; give any hypotheses as assumptions", others[0][1])
    return term


def expression_of(reading: Reading) -> Term:
    if not building.is_number(term := sole(reading)):
        raise reading.source.error("expected an expression, not a statement", reading.parts[0].position)
    return term


def claim_of(reading: Reading) -> Term:
    claim, position = sole(reading), reading.parts[0].position
    if claim.op == "member":
        links = building.conjuncts(claim)
        if len(links) == 1 or len(links) == 2 and links[0].op != "integer":
            return links[0] if len(links) == 1 else node("chain", *links)
    if building.is_number(claim) or claim.op in ("lambda", "member"):
        raise reading.source.error(
            f"expected a claim such as a <= b, but read {show_briefly(claim)}", position
        )
    if any(term.op in ("chain", "member") for term in subterms(claim) if term is not claim):
        raise reading.source.error("a quantified claim concludes one comparison, not a chain", position)
    return claim


def show_briefly(term: Term) -> str:
    text = "a set" if term.op == "member" else show(term)
    return text if len(text) <= 200 else text[:200] + "..."


def assumptions_of(reading: Reading) -> list[Term]:
    """The formulas of a list such as `a, b > 0, 0 < p <= 2`."""
    source, formulas = reading.source, []
    sharing: list[Term] = []
    previous = None
    for term, position in _located(reading):
        if term.op == "sym":
            sharing.append(term)
            continue
        links = building.conjuncts(term)
        if any(link.op not in building.FORMULAS for link in links):
            raise source.error("an assumption is a comparison, a chain of them or integer(...)", position)
        if previous is not None and _may_share_bounds(previous, links[0] if links else term):
            both = f"bounds on both {show(previous.args[1])} and {show(links[0].args[0])}"
            raise source.ambiguous(both, "two separate assumptions", position, "give them one at a time")
        for variable in sharing:
            subject = term.args[0]
            is_shared = term.op in ("member", *COMPARISONS) and subject.op == "sym" and not subject.args
            if not is_shared or any(link.args.count(subject) != 1 for link in links):
                raise source.error(f"cannot tell what is assumed of {show(variable)}", position)
            # Only the subject changes: `a, b <= 2*b` bounds `a` by `2*b`.
            formulas += [
                link.with_args(variable if side is subject else side for side in link.args) for link in links
            ]
        formulas += links
        sharing, previous = [], term
    if sharing:
        raise source.error(f"nothing is assumed of {show(sharing[-1])}", reading.parts[-1].position)
    return formulas


def _may_share_bounds(first: Term, second: Term) -> bool:
    """Whether these are the halves of `0 < a, b < 1`."""
    if not any({first.op, second.op} <= direction for direction in ({"le", "lt"}, {"ge", "gt"})):
        return False
    a, b = first.args[1], second.args[0]
    return a.op == b.op == "sym" and a is not b and first.args[0].op != "sym"


def indexed_in(readings: Iterable[Reading]) -> dict[Term, Term]:
    return {name: member for reading in readings for name, member in reading.indexed.items()}


def harmonized(
    terms: Sequence[Term], readings: Sequence[Reading], families: Iterable[Symbol] = ()
) -> list[Term]:
    """The terms, with each symbol meaning the same in all: beside `a[k]`, the LaTeX `a_1` is `a[1]`."""
    free = frozenset(families).union(*[term.free for term in terms])
    if _E.symbol in free and any(reading.uses_euler for reading in readings):
        raise InputError(
            "ambiguous: e is Euler's number in LaTeX and a variable in plain text, and both occur; "
            "write exp(1) for the number, or rename the variable"
        )
    indexed = indexed_in(readings)
    for name, member in indexed.items():
        digits = name.name.rpartition("_")[2]
        if (
            name.symbol in free
            and digits.isdigit()
            and len(digits) > 1
            and (member.name, len(digits)) in free
        ):
            raise InputError(f"ambiguous: {name.name} may have one index or several; put commas between them")
    members = {name.symbol: member for name, member in indexed.items() if member.symbol in free}
    return [substitute(term, members) for term in terms]


def varying_with(indices: Iterable[Term], term: Term, readings: Sequence[Reading]) -> Term:
    """The term for all values of the indices, so that the LaTeX `x_k` is `x[k]`."""
    indices = set(indices)
    indexed = indexed_in(readings).items()
    term = substitute(term, {name.symbol: member for name, member in indexed if indices & set(member.args)})
    for index in indices:
        for name in _subscripted_by(index, term):
            raise InputError(_not_a_family(name))
    return term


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


def constants_of(reading: Reading) -> list[str]:
    for term, position in _located(reading):
        if term.op != "sym" or term.args:
            raise reading.source.error("a constant is the name of a variable", position)
    return [term.name for term, _ in _located(reading)]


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
