"""Small random changes to a model."""

from dataclasses import replace
from typing import Any

from flint import fmpq

from specbound.checks.refutation.objects.drawing import distinct, fractions
from specbound.checks.refutation.objects.model import Cell, Law, Members, Model
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.functions import Curve, Layer
from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR

_FACTORS = fractions("2 2 1/2 1/2 -1 3/2 3/4 10 1/10")
_STEPS = fractions("1 -1 1/2 -1/2 1/10 -1/10")


def sort_in(model: Model, cell: Cell) -> str:
    """The sort of the cell's content, or "function"."""
    return "function" if cell.symbol in model.drawer.formulas else model.plan.sorts[cell.symbol][-1]


def is_linear(model: Model, cell: Cell) -> bool:
    return sort_in(model, cell) in (REAL, VECTOR, MATRIX)


def shape_in(model: Model, cell: Cell) -> tuple[int, ...]:
    sort, content = model.plan.sorts[cell.symbol][-1], model.cells[cell]
    if not sort.endswith((VECTOR, MATRIX)):
        return ()
    while type(content) is not tuple or isinstance(content, Law):
        content = (
            content.offset
            if isinstance(content, Layer)
            else content[0][0]
            if isinstance(content, Law)
            else content[0]
        )
    return (len(content),) if sort.endswith(VECTOR) else (len(content), len(content[0]))


def change(model: Model, cell: Cell, content: Any) -> bool:
    """Refuses a number outside the plain bounds on its symbol."""
    if sort_in(model, cell) == REAL and not (
        isinstance(content, fmpq) and model.drawer.allows(cell, content)
    ):
        return False
    if cell.symbol in model.plan.sizes and model.coins and content < model.cells[cell]:
        model.coins = {}
    model.put(cell, content)
    return True


def redraw(model: Model, cell: Cell) -> bool:
    return change(model, cell, model.drawer.fresh(cell, shape_in(model, cell), model))


def rescale(model: Model, cells: list[Cell], factor: fmpq) -> bool:
    for cell in cells:
        content = model.cells[cell]
        if isinstance(content, Curve):
            parts = {name: factor * getattr(content, name) for name in ("factor", "bowl", "cone", "height")}
            content = replace(content, **parts)
        elif isinstance(content, Layer):
            content = Layer(content.profile, factor * content.factor, arrays.scale(factor, content.offset))
        elif sort_in(model, cell) in ("set of real", "set of vector", "set of matrix"):
            content = distinct([arrays.scale(factor, member) for member in content])
        elif sort_in(model, cell) in ("law of real", "law of vector", "law of matrix"):
            content = Law((arrays.scale(factor, outcome), chance) for outcome, chance in content)
        elif is_linear(model, cell):
            content = arrays.scale(factor, content)
        else:
            return False
        if not change(model, cell, content):
            return False
    return True


def with_entry(content: Any, position: int, number: fmpq) -> Any:
    """The number, vector or matrix with one of its `entries` replaced."""
    if not isinstance(content, tuple):
        return number
    length = len(arrays.entries(content[0]))
    part, rest = divmod(position, length)
    return (*content[:part], with_entry(content[part], rest, number), *content[part + 1 :])


def vary(model: Model, cell: Cell) -> bool:
    """Some change to the cell, or to its whole family. False if none was made."""
    random, content = model.drawer.random, model.cells[cell]
    kind = random.random()
    family = [other for other in model.cells if other.symbol == cell.symbol]
    if kind < 0.2:
        return rescale(model, family, random.choice(_FACTORS))
    if kind < 0.3:
        return rescale(model, [cell], random.choice(_FACTORS))
    if kind < 0.4 and is_linear(model, cell):
        peers = [other for other in model.cells if sort_in(model, other) == sort_in(model, cell)]
        return change(model, cell, model.cells[random.choice(peers)])
    if kind < 0.75 and is_linear(model, cell):
        entries = arrays.entries(content)
        position = random.randrange(len(entries))
        number = random.choice([entries[position] + random.choice(_STEPS), model.drawer.entry()])
        return change(model, cell, with_entry(content, position, number))
    if kind < 0.6 and isinstance(content, Members) and len(content) > 1:
        return change(model, cell, Members(random.sample(content, len(content) - 1)))
    return redraw(model, cell)


def without_first_coordinate(model: Model) -> Model:
    """Every dimension above 1 falls by 1."""
    smaller = model.copied()
    dimensions = [
        model.plan.dimension,
        *[size for shape in model.plan.shapes.values() for size in shape.sizes],
    ]
    for cell, content in model.cells.items():
        if sort_in(model, cell) in (VECTOR, MATRIX):
            smaller.put(cell, _without_first(content))
        elif (
            any(cell.symbol in size.free for size in dimensions)
            and sort_in(model, cell) == REAL
            and content > 1
        ):
            smaller.put(cell, content - 1)
    return smaller


def _without_first(array: Any) -> Any:
    return tuple(map(_without_first, array[1:] or array)) if isinstance(array, tuple) else array
