"""What the search for models is used for."""

from functools import partial
from itertools import cycle

from flint import ctx

from specbound.checks.refutation.objects.describing import explanation_of, witness_of
from specbound.checks.refutation.objects.evaluation import ObjectEvaluator, Occurrence
from specbound.checks.refutation.objects.goals import goals_of
from specbound.checks.refutation.objects.mending import evaluated, value_at
from specbound.checks.refutation.objects.model import Model
from specbound.checks.refutation.objects.search import ModelSearch, violation
from specbound.checks.refutation.screen import Budget
from specbound.numerics.terms.rigorous import Undefined
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import operator
from specbound.theory.logic.terms import Term, eq, node

_PRECISION = 128
_DESCRIBING_SECONDS = 0.3
_TURN_SECONDS = 0.4


def find_counterexample(problem: Problem, budget: Budget, seed: int) -> tuple[dict[str, str], str] | None:
    """A witness, and what the two sides are there."""
    searches = [(goal, ModelSearch(goal, partial(violation, goal.claim), seed)) for goal in goals_of(problem)]
    turn = min(budget.left / max(len(searches), 1), _TURN_SECONDS)
    with ctx.workprec(_PRECISION):
        for goal, search in cycle(searches):
            if budget.left <= 0:
                break
            model = search.run(Budget(budget.deadline, min(turn, budget.left)))
            if model is not None:
                rest = Budget(budget.deadline, _DESCRIBING_SECONDS)
                return witness_of(model, rest), explanation_of(model, goal.claim, rest)
    return None


def find_model(assumptions: tuple[Term, ...], budget: Budget) -> dict[str, str] | None:
    with ctx.workprec(_PRECISION):
        model = ModelSearch(Problem(eq(0, 0), assumptions), lambda at: 1.0).run(budget, is_plain=False)
        return None if model is None else witness_of(model, Budget(budget.deadline, _DESCRIBING_SECONDS))


def find_fault(problem: Problem, budget: Budget) -> tuple[Term, Term, dict[str, str]] | None:
    """A subterm of the claim that has no value in a model, the condition that it lacks, and the model."""
    links = problem.claim.args if problem.claim.op == "chain" else (problem.claim,)
    goals = [goal for link in links for goal in goals_of(Problem(link, problem.assume))]
    with ctx.workprec(_PRECISION):
        for position, goal in enumerate(goals):
            search = ModelSearch(goal, partial(_undefinedness, goal.claim))
            model = search.run(budget.share(1 / (len(goals) - position)))
            if model is not None:
                rest = Budget(budget.deadline, _DESCRIBING_SECONDS)
                at = ObjectEvaluator(model.copied(), rest, is_closed=True)
                evaluated(at, partial(_undefinedness, goal.claim))
                needs = None if at.fault is None else _missing_condition(model, at.fault, rest)
                if at.fault is not None and needs is not None:
                    return at.fault.term, needs, witness_of(model, rest)
    return None


def _undefinedness(claim: Term, at: ObjectEvaluator) -> float:
    try:
        at.value(claim, {})
    except Undefined:
        return 1.0
    return -1.0


def _missing_condition(model: Model, fault: Occurrence, budget: Budget) -> Term | None:
    at, term = ObjectEvaluator(model.copied(), budget, is_closed=True), fault.term
    for condition in operator(term.op).domain(*term.args) if term.op not in ("sym", "forall") else ():
        if evaluated(at, partial(value_at, fault._replace(term=condition))) is False:
            if condition.op != "power_defined":
                return condition
            base, exponent = condition.args
            if exponent.op == "num" and exponent.value.denominator == 1:
                return node("ne", base, 0)
            return base >= 0 if exponent.op == "num" and exponent.value > 0 else base > 0
    return None
