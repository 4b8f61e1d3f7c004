"""The rigorous check of a model that the search suggests."""

from collections.abc import Callable, Sequence
from functools import partial

from specbound.checks.refutation.objects.cases import Case, in_every_case
from specbound.checks.refutation.objects.evaluation import ObjectEvaluator
from specbound.checks.refutation.objects.model import Cell, Model, NewCoin
from specbound.checks.refutation.screen import Budget
from specbound.theory.logic.terms import Term

_ROUNDS = 8


def confirmed(
    model: Model, findings: Sequence[Callable[[ObjectEvaluator], bool]], budget: Budget, proving: Budget
) -> Model | None:
    """The part of the model that matters, if the hypotheses and the findings certainly hold in it.

    Only a round that neither adds to the model nor leaves a cell unread counts.
    """
    model, cells_read = model.restricted(set(model.cells)), set[Cell]()
    tests: list[Callable[[ObjectEvaluator], bool]] = [
        *findings,
        *[partial(_holds, check) for check in model.plan.checks],
    ]

    def run(test: Callable[[ObjectEvaluator], bool], case: Case) -> bool:
        at = ObjectEvaluator(model, budget, case)
        at.cells_read = cells_read
        return test(at)

    for _ in range(_ROUNDS):
        cells_read.clear()
        extent = model.extent
        try:
            if not all(in_every_case(partial(run, test), proving) for test in tests):
                return None
        except NewCoin:
            continue
        if cells_read != model.cells.keys():
            model = model.restricted(cells_read)
        elif model.extent == extent:
            return None if model.has_strays() else model
    return None


def _holds(formula: Term, at: ObjectEvaluator) -> bool:
    return bool(at.value(formula, {}))
