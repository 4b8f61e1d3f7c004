"""The value of a symbol at some indices: from its rule, or from a cell of the model."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import fmpq

from specbound.checks.refutation.objects.definitions import Recurrence
from specbound.checks.refutation.objects.model import ELSE, Cell, Law, key_of, shape_of_content
from specbound.checks.refutation.objects.plan import is_abstract
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.numbers import from_value
from specbound.numerics.terms.objects.polynomials import Polynomial
from specbound.numerics.terms.rigorous import Undecided
from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR
from specbound.theory.logic.terms import Symbol

if TYPE_CHECKING:
    from specbound.checks.refutation.objects.evaluation import ObjectEvaluator

_DEEPEST = 24


def value_of(at: ObjectEvaluator, symbol: Symbol, indices: list[Any]) -> Any:
    indices = list(map(at.settled, indices)) if at.case else indices
    if (rule := at.plan.rules.get(symbol)) is not None:
        value = _by_rule(at, rule, indices)
        if value is not None:
            return value
    cell, sort = cell_at(at, symbol, indices), at.plan.sorts[symbol][-1]
    if sort.startswith("law of ") and is_abstract(sort.removeprefix("law of ")):
        return _tosses(at, cell, sort.removeprefix("law of "))
    content, place = read(at, cell, indices), at.model.drawer.formulas.get(symbol)
    return content if place is None else content(indices[place])


def cell_at(at: ObjectEvaluator, symbol: Symbol, indices: list[Any]) -> Cell:
    """The argument of a function that is given by a formula plays no part."""
    if not indices:
        return Cell(symbol)
    sorts, argument = at.plan.sorts[symbol], at.model.drawer.formulas.get(symbol)
    places = [place for place in range(len(indices)) if place != argument]
    row = _row(at, symbol, [indices[place] for place in places if not is_abstract(sorts[place])])
    points = {place: indices[place] for place in places if is_abstract(sorts[place])}
    if (outcome := at.plan.independent.get(symbol)) is not None:
        member = points.pop(outcome)
        coin = at.model.coin_of(sorts[outcome], Cell(symbol, row, (*points.values(),)))
        points[outcome] = at.model.face(member, coin)
    return Cell(symbol, row, (*points.values(),))


def read(at: ObjectEvaluator, cell: Cell, indices: list[Any]) -> Any:
    """A cell that is empty is filled. While the model is open, one of the wrong shape is refitted."""
    model, content = at.model, at.model.cells.get(cell)
    at.cells_read.add(cell)
    has_shape = at.plan.sorts[cell.symbol][-1].endswith((VECTOR, MATRIX))
    shape = shape_of(at, cell.symbol, indices) if has_shape else ()
    if content is None:
        model.put(cell, model.drawer.draw(cell, shape, model))
    elif has_shape and not at.is_closed and shape_of_content(content) != shape:
        model.put(cell, model.drawer.refitted(cell, content, shape, model))
    return model.cells[cell]


def shape_of(at: ObjectEvaluator, symbol: Symbol, indices: list[Any]) -> tuple[int, ...]:
    variables, sizes = at.plan.shape(symbol)
    bound = {variable: index for variable, index in zip(variables, indices, strict=True) if variable}
    with at.deeper(_DEEPEST):
        return tuple(at.dimension(at.value(size, bound)) for size in sizes)


def _row(at: ObjectEvaluator, symbol: Symbol, indices: list[Any]) -> tuple[Any, ...]:
    listed = at.model.rows.get(symbol, ())
    if not any(map(has_unknowns, indices)):
        row = tuple(map(key_of, indices))
        return ELSE if row and at.is_closed and row not in listed else row
    for row in listed:
        if all(at.equal(index, from_key(key)) for index, key in zip(indices, row, strict=True)):
            return row
    return ELSE


def has_unknowns(value: Any) -> bool:
    return any(map(has_unknowns, value)) if isinstance(value, tuple) else isinstance(value, Polynomial)


def from_key(key: Any) -> Any:
    if isinstance(key, frozenset):
        raise Undecided
    return tuple(map(from_key, key)) if isinstance(key, tuple) else from_value(Fraction(key))


def _tosses(at: ObjectEvaluator, law: Cell, sort: str) -> Law:
    """The cell for each coin holds the odds of its faces."""
    model = at.model
    cells = [law._replace(points=(*law.points, coin)) for coin in range(model.coin_count(sort))]
    odds = [read(at, cell, []) for cell in cells]
    whole = math.prod(map(sum, odds))
    return Law(
        (member, fmpq(math.prod(each[model.face(member, coin)] for coin, each in enumerate(odds)), whole))
        for member in model.members(sort)
    )


def _by_rule(at: ObjectEvaluator, rule: Recurrence, indices: list[Any]) -> Any:
    """None where the rule does not apply."""
    symbol = rule.member.symbol
    try:
        key = symbol, *map(key_of, indices)
    except Undecided:
        key = None
    if key in at.remembered:
        return at.remembered[key]
    bound = {
        variable: index - int(shift) if shift else index
        for variable, shift, index in zip(rule.variables, rule.shifts, indices, strict=True)
    }
    with at.deeper(_DEEPEST):
        if not all(at.value(premise, bound) for premise in rule.premises):
            return None
        if rule.is_recurrence and has_unknowns(indices[rule.time or 0]):
            return _any_value(at, symbol, indices)
        value = at.value(rule.value, bound)
    if key is not None:
        at.remembered[key] = value
    return value


def _any_value(at: ObjectEvaluator, symbol: Symbol, indices: list[Any]) -> Any:
    """Of a recurrence at an unknown step, only the shape is known."""
    sort = at.plan.sorts[symbol][-1]
    if sort not in (REAL, VECTOR, MATRIX):
        raise Undecided
    for known, place, value in at.unknown_steps:
        if known == symbol and all(map(_plainly_equal, place, indices)):
            return value
    value = at.unknown(() if sort == REAL else shape_of(at, symbol, indices))
    at.unknown_steps.append((symbol, indices, value))
    return value


def _plainly_equal(x: Any, y: Any) -> bool:
    return all(isinstance(each, fmpq | int) and each == 0 for each in arrays.entries(arrays.minus(x, y)))
