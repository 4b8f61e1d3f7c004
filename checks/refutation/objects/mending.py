"""Brings a model to satisfy the hypotheses, by changing a cell that a failed one has read."""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from flint import arb, fmpq

from specbound.checks.refutation.objects import analysis, moves, symbols
from specbound.checks.refutation.objects.drawing import distinct, fractions
from specbound.checks.refutation.objects.evaluation import ObjectEvaluator, Occurrence
from specbound.checks.refutation.objects.model import ELSE, Cell, Members, Model, NewCoin, key_of
from specbound.checks.refutation.objects.plan import PROPERTIES
from specbound.checks.refutation.screen import Budget
from specbound.numerics.terms.objects import arrays, numbers
from specbound.numerics.terms.objects.functions import Curve, as_vector
from specbound.numerics.terms.objects.numbers import ZERO, Number
from specbound.numerics.terms.rigorous import Undecided, Undefined, balls
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import COMPARISONS, Term

Result = TypeVar("Result")
Move = Callable[[Model], bool]
_PASSES = 5
_MOVES_TRIED = 10
_SECANT_STEPS = 4
_FARTHEST = 10**4
_FACTORS = fractions("1/2 1/4 1/10 2 4 10 -1 1/100")


def evaluated(at: ObjectEvaluator, compute: Callable[[ObjectEvaluator], Result]) -> Result | None:
    """None if it has no value, or none that is known."""
    while True:
        try:
            return compute(at)
        except NewCoin:
            at.remembered.clear()
        except (Undecided, Undefined, RecursionError):
            return None


def value_at(place: Occurrence, at: ObjectEvaluator) -> Any:
    return at.value(place.term, place.bound)


def satisfied(
    model: Model, subject: Callable[[ObjectEvaluator], Result], budget: Budget, repairs: int
) -> tuple[Result | None, Model] | None:
    """A model near this one in which every check seems to hold, after the subject's value there."""
    for _ in range(_PASSES):
        for check in model.plan.screened:
            while not _still_holds(model, check):
                at = ObjectEvaluator(model, budget)
                if evaluated(at, partial(value_at, Occurrence(check, {}, False))):
                    model.verified[check] = at.cells_read, _state(model, at.cells_read)
                    break
                repairs -= 1
                if repairs < 0 or budget.left <= 0:
                    return None
                model = _mended(model, at.unmet or Occurrence(check, {}, False), budget)
        value = evaluated(ObjectEvaluator(model, budget), subject)
        if all(_still_holds(model, check) for check in model.plan.screened):
            return value, model
    return None


def _state(model: Model, cells: set[Cell]) -> list[Any]:
    """All that a formula which has read these cells can depend on."""
    rows = [model.rows.get(cell.symbol) for cell in cells if cell.row is ELSE]
    return [*map(model.cells.get, cells), *rows, *model.coins.values()]


def _still_holds(model: Model, check: Term) -> bool:
    if check not in model.verified:
        return False
    cells, before = model.verified[check]
    now = _state(model, cells)
    return len(now) == len(before) and all(map(operator.is_, now, before))


def _failure(model: Model, place: Occurrence, budget: Budget) -> ObjectEvaluator | None:
    at = ObjectEvaluator(model, budget, is_closed=place.is_closed)
    return None if evaluated(at, partial(value_at, place)) else at


def _mended(model: Model, place: Occurrence, budget: Budget) -> Model:
    at = _failure(model, place, budget)
    cells = [] if at is None else [cell for cell in model.cells if cell in at.cells_read]
    if not cells:
        # The hypothesis needs this formula to be false, or fails for another reason.
        cells, model = [cell for cell in model.cells if cell.symbol in place.term.free], model.copied()
        if cells:
            moves.redraw(model, [model.drawer.random.choice(cells)])
        return model
    mender = _Mender(model, place, cells, budget)
    for _, move in zip(range(_MOVES_TRIED), mender.moves(), strict=False):
        changed = model.copied()
        with suppress(Undecided, Undefined, NewCoin):
            if move(changed) and _failure(changed, place, budget) is None:
                return changed
    changed = model.copied()
    moves.redraw(changed, [model.drawer.random.choice(cells)])
    return changed


def _shortened(number: Number) -> fmpq:
    if isinstance(number, fmpq) and number.height_bits() < 24:
        return number
    return numbers.from_value(balls.midpoint(numbers.to_value(number)).limit_denominator(10**6))


class _Mender:
    def __init__(self, model: Model, place: Occurrence, cells: list[Cell], budget: Budget) -> None:
        self.model, self.place, self.budget, self.random = model, place, budget, model.drawer.random
        self.term, self.read = place.term, cells
        # Dimensions are read by every vector, and seldom to blame.
        self.cells = [
            cell for cell in cells if cell.symbol not in model.plan.sizes or cell.symbol in self.term.free
        ]
        self.cells = self.cells or cells
        if model.drawer.is_fair and self.random.random() < 0.8:
            plain = [cell for cell in self.cells if not model.drawer.is_balanced(cell)]
            self.cells = plain or self.cells

    def moves(self) -> Iterator[Move]:
        """The moves that this kind of formula calls for, and then random ones."""
        random, sides = self.random, self._sides(self.model)
        if self.term.op == "member":
            yield from random.sample([self._take_member, self._add_member], 2)
        if self.term.op == "eq":
            yield from (partial(self._copy_side, side) for side in random.sample([0, 1], 2))
        if any(isinstance(self.model.cells[cell], Curve) for cell in self.cells) and random.random() < 0.5:
            yield self._centre_function
        if sides is not None and random.random() < 0.8:
            alone = [self._cell_of(self.model, side) for side in self.term.args]
            yield from (partial(self._solve, cell) for cell in random.sample(alone, len(alone)) if cell)
        while True:
            cell, kind = random.choice(self.cells), random.random()
            family = [other for other in self.cells if other.symbol == cell.symbol]
            if kind < 0.35 and sides is not None:
                yield partial(self._solve, cell)
            elif kind < 0.7 and sides is not None:
                yield partial(moves.rescale, cells=family, factor=self._factor(*sides))
            else:
                yield partial(moves.redraw, cells=[cell] if kind < 0.85 else family)

    def _value(self, model: Model, term: Term) -> Any:
        return self._evaluator(model).value(term, self.place.bound)

    def _evaluator(self, model: Model) -> ObjectEvaluator:
        return ObjectEvaluator(model, self.budget, is_closed=self.place.is_closed)

    def _sides(self, model: Model) -> tuple[Number, Number] | None:
        def compute(at: ObjectEvaluator) -> Any:
            values = [at.value(argument, self.place.bound) for argument in self.term.args]
            return analysis.requirement(self.term.op, *values) if self.term.op in PROPERTIES else values

        if self.term.op not in (*COMPARISONS, *PROPERTIES):
            return None
        sides = evaluated(self._evaluator(model), compute)
        if sides is not None and all(type(side) is tuple for side in sides):
            gaps = [gap for gap in arrays.entries(arrays.minus(*sides)) if gap != 0]
            return (gaps[0] if gaps else ZERO), ZERO
        return sides if sides is not None and all(isinstance(side, fmpq | arb) for side in sides) else None

    def _cell_of(self, model: Model, term: Term) -> Cell | None:
        if term.op != "sym" or term.symbol in self.place.bound or term.symbol in model.drawer.formulas:
            return None

        def locate(at: ObjectEvaluator) -> Cell:
            return symbols.cell_at(
                at, term.symbol, [at.value(index, self.place.bound) for index in term.args]
            )

        cell = evaluated(self._evaluator(model), locate)
        return cell if cell in self.read else None

    def _copy_side(self, side: int, model: Model) -> bool:
        cell, value = self._cell_of(model, self.term.args[side]), self._value(model, self.term.args[1 - side])
        key_of(value)  # Cells hold exact objects only.
        return cell is not None and moves.change(model, cell, self._fitted(model, cell, value))

    def _fitted(self, model: Model, cell: Cell, value: Any) -> Any:
        if type(value) is tuple:
            return model.drawer.refitted(cell, value, moves.shape_in(model, cell), model)
        if not moves.is_linear(model, cell) and not isinstance(value, int):
            raise Undecided
        return value

    def _take_member(self, model: Model) -> bool:
        cell, elements = self._cell_of(model, self.term.args[0]), self._value(model, self.term.args[1])
        if cell is None or not isinstance(elements, Members) or not elements:
            return False
        key_of(elements)
        return moves.change(model, cell, self._fitted(model, cell, self.random.choice(elements)))

    def _add_member(self, model: Model) -> bool:
        cell, element = self._cell_of(model, self.term.args[1]), self._value(model, self.term.args[0])
        if cell is None or element == ():
            return False
        return moves.change(model, cell, distinct([*model.cells[cell], element]))

    def _centre_function(self, model: Model) -> bool:
        """Put the centre of a function, where it is often least, at a point of the model."""
        cell = self.random.choice([cell for cell in self.cells if isinstance(model.cells[cell], Curve)])
        sort = model.plan.sorts[cell.symbol][model.drawer.formulas[cell.symbol]]
        points = [model.cells[other] for other in self.cells if moves.sort_in(model, other) == sort]
        if not points:
            return False
        return moves.change(
            model, cell, replace(model.cells[cell], centre=as_vector(self.random.choice(points)))
        )

    def _factor(self, left: Number, right: Number) -> fmpq:
        """The ratio of the sides or its root, which mends a homogeneous formula; or a plain factor."""
        if isinstance(left, fmpq) and isinstance(right, fmpq) and left != 0 and right != 0:
            ratios = [right / left, right / left, left / right]
            exact = [root for ratio in ratios if isinstance(root := numbers.root(abs(ratio)), fmpq)]
            if self.term.op == "eq" or self.random.random() < 0.5:
                return self.random.choice(ratios + exact)
        return self.random.choice(_FACTORS)

    def _solve(self, cell: Cell, model: Model) -> bool:
        """Move one entry to where the sides meet by the secant method, or to a plain number beyond."""
        if not moves.is_linear(model, cell) or (before := self._sides(model)) is None:
            return False
        content = model.cells[cell]
        position = self.random.randrange(len(arrays.entries(content)))
        last = arrays.entries(content)[position]
        root, gap, is_exact = last + 1, before[0] - before[1], True
        for _ in range(_SECANT_STEPS):
            model.put(cell, moves.with_entry(content, position, root))
            if (after := self._sides(model)) is None:
                return False
            last_gap, gap = gap, after[0] - after[1]
            if is_exact := isinstance(gap, fmpq) and gap == 0:
                break
            step = numbers.divide(gap * (root - last), last_gap - gap)
            if not abs(step) < _FARTHEST:
                return False
            last, root = root, _shortened(root + step)
            if abs(step) < abs(root) / 100:
                break
        is_whole = moves.sort_in(model, cell) == REAL and model.drawer.is_whole(cell)
        for number in self._near(root, is_exact, is_whole):
            changed = moves.change(model, cell, moves.with_entry(content, position, number))
            if changed and _failure(model, self.place, self.budget) is None:
                return True
        return False

    def _near(self, root: fmpq, is_exact: bool, is_whole: bool) -> Iterator[fmpq]:
        if self.term.op == "eq" or (is_exact and root.q <= 100):
            yield root
        if self.term.op != "eq":
            grid = (
                1 if is_whole else self.random.choice([1, 2, 4, 10, 10 ** (1 + self.model.drawer.boldness)])
            )
            while 0 < abs(root) * grid < 1 and not is_whole and grid < 10**9:
                grid *= 10
            yield fmpq((root * grid).floor() + 1, grid)
            yield fmpq((root * grid).ceil() - 1, grid)
