"""A point of the region at which the claim has no value, and the hypothesis that would exclude it."""

from dataclasses import dataclass
from functools import partial

from flint import ctx

from specbound.checks.refutation.families import instances
from specbound.checks.refutation.region import Recipe, Region
from specbound.checks.refutation.screen import PRECISION, Budget
from specbound.checks.refutation.search import is_about_numbers, sample_region
from specbound.checks.refutation.witnesses import Witness, confirmed, simplified, step_number, written
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, enclose, truth
from specbound.theory.logic.domains import obligations
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import operator
from specbound.theory.logic.terms import Term, integer, node
from specbound.theory.syntax.printing import show

_SECONDS = 0.05


@dataclass(frozen=True)
class UndefinedPoint:
    """`term` has no value at `witness`, which satisfies the assumptions. `needs` would give it one."""

    term: Term
    needs: Term
    witness: dict[str, str]
    explanation: str


def find_undefined(problem: Problem, deadline: float) -> UndefinedPoint | None:
    if not obligations(problem.claim):
        return None
    if not is_about_numbers(problem):
        from specbound.checks.refutation import objects

        fault = objects.find_fault(problem, Budget(deadline, _SECONDS))
        return None if fault is None else _described(*fault)
    budget = Budget(deadline, _SECONDS)
    with ctx.workprec(PRECISION):
        cases = instances(problem)
        for position, case in enumerate(cases):
            claim = case.problem.claim
            links = claim.args if claim.op == "chain" else (claim,)
            sides = [side for link in links for side in link.args if side.op != "lambda"]
            found = _search(case.problem, sides, budget.share(1 / (len(cases) - position)))
            if found is not None:
                term, needs, point = found
                witness = {name: written(value) for name, value in (case.fixed | point).items()}
                return _described(term, needs, witness)
    return None


def _described(term: Term, needs: Term, witness: dict[str, str]) -> UndefinedPoint:
    place = ", ".join(f"{name} = {value}" for name, value in witness.items())
    where = f" at {place}" if place else ""
    return UndefinedPoint(term, needs, witness, f"{show(term)} is undefined{where}; it needs {show(needs)}")


def _search(problem: Problem, sides: list[Term], budget: Budget) -> tuple[Term, Term, Witness] | None:
    total = sum(sides[1:], sides[0])
    compiled = {}

    def suspect(region: Region, recipe: Recipe) -> bool:
        if region not in compiled:
            compiled[region] = region.screen.compile(total, region.names)
        values = region.locate(recipe, step_number(region))
        return values is not None and not region.screen.is_finite(compiled[region](*values))

    for region, recipe in sample_region(problem, sides, budget):
        if suspect(region, recipe):
            plain = simplified(region, recipe, partial(suspect, region), budget)
            for candidate in (plain, recipe):
                witness = confirmed(region, candidate, [], budget.deadline)
                fault = None if witness is None else _fault(total, witness, budget)
                if witness is not None and fault is not None:
                    return *fault, witness
    return None


def _fault(term: Term, witness: Witness, budget: Budget) -> tuple[Term, Term] | None:
    try:
        point = {name: enclose(value, {}) for name, value in witness.items()}
        enclose(term, point, 128, Budget(budget.deadline, _SECONDS).wall_end)
    except Undefined as error:
        assert error.term is not None
        return error.term, _hypothesis(error.term, point)
    except Undecided:
        pass
    return None


def _hypothesis(term: Term, point: dict[str, object]) -> Term:
    first, last = term.args[0], term.args[-1]
    if term.op == "div":
        return node("ne", last, 0)
    if term.op in ("sum", "product"):
        low = term.args[1]
        known = all(name in point for name, _ in low.free)
        return integer(low if known and enclose(low, point) != enclose(node("floor", low), point) else last)
    if term.op == "series":
        return integer(last)
    if term.op in ("factorial", "binomial"):
        conditions = operator(term.op).domain(*term.args)
        testable = [each for each in conditions if all(name in point for name, _ in each.free)]
        return next((each for each in testable if truth(each, point) is Truth.FALSE), conditions[-1])
    if term.op == "pow" and last.op == "num" and last.value.denominator == 1:
        return node("ne", first, 0)
    return (
        first >= 0
        if term.op == "sqrt" or (term.op == "pow" and last.op == "num" and last.value > 0)
        else first > 0
    )
