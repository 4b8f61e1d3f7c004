"""The search for a model: draw one, mend it, climb towards a violation, make it plain, and confirm it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from random import Random
from typing import Any

from flint import arb, fmpq

from specbound.checks.refutation.objects import moves
from specbound.checks.refutation.objects.confirmation import confirmed
from specbound.checks.refutation.objects.drawing import Drawer, fractions
from specbound.checks.refutation.objects.evaluation import ObjectEvaluator
from specbound.checks.refutation.objects.mending import evaluated, satisfied
from specbound.checks.refutation.objects.model import Cell, Members, Model
from specbound.checks.refutation.objects.plan import DrawingPlan
from specbound.checks.refutation.screen import Budget
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.functions import Curve
from specbound.numerics.terms.objects.numbers import ZERO
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term

# Positive just where the model seems to be what is sought, and higher where it seems closer.
Height = Callable[[ObjectEvaluator], float]
_NOWHERE = -math.inf
_PLAIN_NUMBERS = fractions("1 0 2 -1 1/2 3 4 1/4 10 1/10")
_PLAIN_ENTRIES = fractions("0 1 -1 2 1/2 -2 3")
_FINISHING_SECONDS = 0.25
_PLAINING_SECONDS = 0.2
_FIRST_PAUSE_SECONDS = 0.1


def violation(claim: Term, at: ObjectEvaluator) -> float:
    """How far the claim is from failing, relative to its sides. A tie that holds leads nowhere."""
    if not at.value(claim, {}):
        return 1.0
    if claim.op not in ("le", "lt", "ge", "gt"):
        return _NOWHERE
    left, right = (arb(at.value(side, {})) for side in claim.args)
    closeness = float((abs(left - right) / abs(left).max(abs(right))).mid())
    return -closeness if closeness > 1e-12 else _NOWHERE


class ModelSearch:
    """Looks for a model of the problem's assumptions with a positive `height`."""

    def __init__(self, problem: Problem, height: Height, seed: int = 0) -> None:
        self.plan, self.random = DrawingPlan(problem.assume, [problem.claim]), Random(seed)
        self._height = height
        self._attempts = count()
        self._pause = Budget(math.inf, _FIRST_PAUSE_SECONDS)
        self._feasible: list[tuple[float, Model]] = []
        self._repairs = 12 + 3 * len(self.plan.checks)

    def run(self, budget: Budget, is_plain: bool = True) -> Model | None:
        """Goes on from where the last run stopped."""
        while budget.left > 0:
            for model in self._attempt(budget):
                if (found := self._confirmed(model, budget)) is not None:
                    plain = self._plainer(found, Budget(budget.deadline, _PLAINING_SECONDS * is_plain))
                    return found if plain is found else self._confirmed(plain, budget, True) or found
        return None

    def _confirmed(self, model: Model, budget: Budget, is_last: bool = False) -> Model | None:
        """The prover is slow, and other models may not need it, so it is called only now and then."""
        finishing = Budget(budget.deadline, max(min(budget.left, 1), _FINISHING_SECONDS))
        may_prove = is_last or self._pause.left <= 0
        proving = Budget(budget.deadline, _FINISHING_SECONDS * may_prove)
        found = confirmed(model, [self._is_found], finishing, proving)
        if may_prove:
            self._pause = Budget(math.inf, 2 * (_FINISHING_SECONDS - proving.left))
        return found

    def _is_found(self, at: ObjectEvaluator) -> bool:
        return self._height(at) > 0

    def _measured(self, model: Model, budget: Budget, repairs: int) -> tuple[float, Model] | None:
        mended = satisfied(model, self._height, budget, repairs)
        if mended is None:
            return None
        height, model = mended
        return _NOWHERE if height is None else height, model

    def _attempt(self, budget: Budget) -> Iterator[Model]:
        """Early attempts are timid and short. Every few of the later ones climbs for long."""
        attempt = next(self._attempts)
        boldness = 0 if attempt < 8 else self.random.choice([0, 1, 1] if attempt < 40 else [0, 1, 1, 2, 2])
        patience = attempt // 6 if attempt < 24 else self.random.choice([0, 0, 3, 3, 10, 20, 60])
        best = self._measured(Model(Drawer(self.plan, self.random, boldness)), budget, self._repairs)
        if best is not None:
            self._feasible.append(best)
        elif self._feasible:  # Models are hard to come by, so go on from a known one.
            best, patience = self.random.choice(self._feasible), max(patience, 6)
        failures = 0
        while best is not None and budget.left > 0:
            if best[0] > 0:
                self._feasible = [known for known in self._feasible if known[0] <= 0]
                yield best[1]
            if best[0] > 0 or failures >= patience or not best[1].cells:
                return
            varied, failures = best[1].copied(), failures + 1
            symbol = self.random.choice(list(dict.fromkeys(cell.symbol for cell in varied.cells)))
            if moves.vary(
                varied, self.random.choice([cell for cell in varied.cells if cell.symbol == symbol])
            ):
                if self.random.random() < 0.4:
                    moves.lower_ceilings(varied)
                # Mending seldom helps, and costs more than a look at the height.
                hope = (
                    evaluated(ObjectEvaluator(varied, budget), self._height)
                    if self.plan.screened
                    else math.inf
                )
                is_worse = hope is not None and hope < best[0]
                found = None if is_worse else self._measured(varied, budget, self._repairs // 3)
                if found is not None and found[0] >= best[0]:
                    # Creeping towards a tie is no progress.
                    failures = max(failures - 4, 0) if -1e-3 > found[0] > 0.9 * best[0] else failures
                    best = found

    def _plainer(self, model: Model, budget: Budget) -> Model:
        """Give each cell in turn the plainest content with which the model still serves. Sizes come first."""
        for _ in range(model.width - 1):
            changed = moves.without_first_coordinate(model)
            found = budget.left > 0 and self._measured(changed, budget, 0)
            model = found[1] if found and found[0] > 0 else model
        for cell in sorted(model.cells, key=lambda cell: cell.symbol not in self.plan.sizes):
            positions = len(arrays.entries(model.cells[cell])) if moves.is_linear(model, cell) else 1
            for position in range(positions):
                for content in _plainer_contents(model, cell, position):
                    if budget.left <= 0:
                        return model
                    changed = model.copied()
                    found = moves.change(changed, cell, content) and self._measured(changed, budget, 0)
                    if found and found[0] > 0:
                        model = found[1]
                        break
        return model


def _plainer_contents(model: Model, cell: Cell, position: int) -> Iterator[Any]:
    content = model.cells[cell]
    if isinstance(content, Curve):
        plainer = [replace(content, height=ZERO, centre=(ZERO,)), replace(content, height=ZERO)]
        yield from (curve for curve in plainer if curve != content)
    elif isinstance(content, Members) and len(content) > 1:
        yield from (Members(content[:i] + content[i + 1 :]) for i in range(len(content)))
    elif moves.sort_in(model, cell).startswith("law of") and type(content) is tuple and max(content) > 1:
        yield (1,) * len(content)
    elif moves.is_linear(model, cell) and position < len(entries := arrays.entries(content)):
        current = entries[position]
        plain = _PLAIN_ENTRIES if isinstance(content, tuple) else _PLAIN_NUMBERS
        rounded = [fmpq((current * grid).round(), grid) for grid in (1, 10, 100)]
        for number in (*plain, *rounded):
            if number == current:
                return
            yield moves.with_entry(content, position, number)
