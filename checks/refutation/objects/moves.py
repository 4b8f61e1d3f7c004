"""Small random changes to a model."""

import math
from dataclasses import replace
from typing import Any

from flint import fmpq

from specbound.checks.refutation.objects.drawing import distinct, fractions
from specbound.checks.refutation.objects.model import Cell, Law, Members, Model, shape_of_content
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.functions import Curve, EntrywiseMap
from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR

_FACTORS = fractions("2 2 1/2 1/2 -1 3/2 3/4 10 1/10")
_NEARLY_ONE = fractions("1 1 -1 9/10 3/4")
_STEPS = fractions("1 -1 1/2 -1/2 1/10 -1/10")


def sort_in(model: Model, cell: Cell) -> str:
    """The sort of the cell's content, or "function"."""
    return "function" if cell.symbol in model.drawer.formulas else model.plan.sorts[cell.symbol][-1]


def is_linear(model: Model, cell: Cell) -> bool:
    return sort_in(model, cell) in (REAL, VECTOR, MATRIX)


def shape_in(model: Model, cell: Cell) -> tuple[int, ...]:
    has_shape = model.plan.sorts[cell.symbol][-1].endswith((VECTOR, MATRIX))
    return shape_of_content(model.cells[cell]) if has_shape else ()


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


def redraw(model: Model, cells: list[Cell]) -> bool:
    return all(change(model, cell, model.drawer.fresh(cell, shape_in(model, cell), model)) for cell in cells)


def rescale(model: Model, cells: list[Cell], factor: fmpq) -> bool:
    for cell in cells:
        content = model.cells[cell]
        if isinstance(content, Curve):
            parts = {name: factor * getattr(content, name) for name in ("factor", "bowl", "cone", "height")}
            content = replace(content, **parts)
        elif isinstance(content, EntrywiseMap):
            content = replace(
                content, factor=factor * content.factor, offset=arrays.scale(factor, content.offset)
            )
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
    is_scalable = sort_in(model, cell).endswith((REAL, VECTOR, MATRIX, "function"))
    if cell.symbol in model.plan.sizes and random.random() < 0.97:
        return redraw(model, [cell])  # Large sizes make every later step slow, and the witness long.
    if kind < 0.2 and is_scalable:
        return rescale(model, family, random.choice(_FACTORS))
    if kind < 0.3 and is_scalable:
        return rescale(model, [cell], random.choice(_FACTORS))
    if kind < 0.4 and is_linear(model, cell):
        peers = [other for other in model.cells if sort_in(model, other) == sort_in(model, cell)]
        return change(
            model, cell, arrays.scale(random.choice(_NEARLY_ONE), model.cells[random.choice(peers)])
        )
    if kind < 0.75 and is_linear(model, cell):
        entries = arrays.entries(content)
        position = random.randrange(len(entries))
        number = random.choice([entries[position] + random.choice(_STEPS), model.drawer.entry()])
        return change(model, cell, with_entry(content, position, number))
    if kind < 0.8 and sort_in(model, cell).startswith("law of ") and type(content) is tuple:
        face = random.randrange(len(content))
        odds = [share * random.choice([2, 3, 10]) if i == face else share for i, share in enumerate(content)]
        return change(model, cell, tuple(share // math.gcd(*odds) for share in odds))
    if kind < 0.6 and isinstance(content, Members) and len(content) > 1:
        return change(model, cell, Members(random.sample(content, len(content) - 1)))
    return redraw(model, [cell])


def lower_ceilings(model: Model) -> None:
    """Mending then raises them just far enough."""
    for cell in [cell for cell in model.cells if cell.symbol in model.plan.ceilings - model.plan.sizes]:
        rescale(model, [cell], fmpq(1, 4))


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
