"""A model in words and numbers, so that a person can check it by hand."""

from typing import Any

from flint import arb, fmpq

from specbound.checks.refutation.objects.evaluation import ObjectEvaluator
from specbound.checks.refutation.objects.mending import evaluated
from specbound.checks.refutation.objects.model import ELSE, Cell, Law, Members, Model
from specbound.checks.refutation.objects.plan import is_abstract
from specbound.checks.refutation.screen import Budget
from specbound.checks.refutation.witnesses import decimal
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.arrays import Vector
from specbound.numerics.terms.objects.functions import MIRROR, PROFILES, Curve, EntrywiseMap
from specbound.numerics.terms.objects.numbers import ONE, ZERO
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, REAL, VECTOR, Sort
from specbound.theory.logic.terms import COMPARISONS, Term, var

_LONGEST_FRACTION_BITS = 24


def written(value: Any, sort: Sort, model: Model) -> str:
    """Exact, unless it is irrational. A cell's key is written like its value."""
    element = sort.partition(" of ")[2]
    if isinstance(value, Law):
        return "{" + ", ".join(f"{written(x, element, model)}: {chance}" for x, chance in value) + "}"
    if isinstance(value, Members | frozenset):
        if sort.startswith("law"):
            return written(Law(sorted(value)), sort, model)
        return "{" + ", ".join(sorted(written(member, element, model) for member in value)) + "}"
    if isinstance(value, tuple):
        return "[" + ", ".join(written(part, REAL, model) for part in value or [0]) + "]"
    if sort == FORMULA:
        return str(value).lower()
    if is_abstract(sort):
        return "#" + "".join(str(model.face(value, coin) + 1) for coin in range(model.coin_count(sort)))
    return decimal(value, 4) if isinstance(value, arb) else str(value)


def witness_of(model: Model, budget: Budget) -> dict[str, str]:
    """One entry for each cell, and for each variable that a hypothesis defines.

    A vector or matrix of which only the shape is stated is left out.
    """
    entries: dict[str, str] = {}
    order = sorted(model.cells, key=lambda cell: (cell.symbol, cell.row is ELSE, str(cell.row), cell.points))
    for cell in (cell for cell in order if cell.symbol in model.plan.mentioned):
        sort, content = model.plan.sorts[cell.symbol][-1], model.cells[cell]
        if isinstance(content, Curve | EntrywiseMap):
            entries[_name(model, cell)] = _formula(model, cell, content)
        elif sort.startswith("law of") and not isinstance(content, Law):
            _add_coin(entries, model, cell)
        else:
            entries[_name(model, cell)] = written(content, sort, model)
    for name, arity in model.plan.rules:
        variable = var(name, model.plan.sorts[name, arity][-1])
        if not arity and (text := _value_text(model, variable, budget)) is not None:
            entries[name] = text
    return entries


def _add_coin(entries: dict[str, str], model: Model, cell: Cell) -> None:
    sort, odds = model.plan.sorts[cell.symbol][-1].removeprefix("law of "), model.cells[cell]
    name = _name(model, cell._replace(points=cell.points[:-1]))
    faces = [
        f"{_face(model, sort, cell.points[-1], face)}: {fmpq(share, sum(odds))}"
        for face, share in enumerate(odds)
    ]
    text = "{" + ", ".join(faces) + "}"
    entries[name] = f"{entries[name]} x {text}" if name in entries else text


def _face(model: Model, sort: Sort, coin: int, face: int) -> str:
    return "#" + "".join(str(face + 1) if each == coin else "*" for each in range(model.coin_count(sort)))


def _name(model: Model, cell: Cell) -> str:
    sorts, argument = model.plan.sorts[cell.symbol][:-1], model.drawer.formulas.get(cell.symbol)
    outcome = model.plan.independent.get(cell.symbol)
    points = list(cell.points if outcome is None else cell.points[:-1])
    row, indices = list(cell.row), []
    for place, sort in enumerate(sorts):
        if place == argument:
            indices.append("u")
        elif place == outcome:
            coin = model.coin_of(sort, cell._replace(points=cell.points[:-1]))
            indices.append(_face(model, sort, coin, cell.points[-1]))
        elif is_abstract(sort):
            indices.append(written(points.pop(0), sort, model))
        else:
            indices.append("else" if cell.row is ELSE else written(row.pop(0), sort, model))
    return f"{cell.symbol[0]}[{', '.join(indices)}]" if indices else cell.symbol[0]


def _formula(model: Model, cell: Cell, function: Curve | EntrywiseMap) -> str:
    is_of_vector = model.plan.sorts[cell.symbol][model.drawer.formulas[cell.symbol]] == VECTOR
    profile = PROFILES[function.profile].text

    def coordinate(place: int, centre: Vector) -> str:
        row = MIRROR[place] if function.oblique and place < 2 else (*[ZERO] * place, ONE)
        names = [f"u_{i + 1}" if is_of_vector else "0" if i else "u" for i in range(len(row))]
        text = _sum([*zip(row, names, strict=True), (-arrays.inner(row, centre), "")])
        return f"({text})" if " " in text else text

    if isinstance(function, EntrywiseMap):
        inputs = [profile.format(coordinate(place, ())) for place in range(len(function.offset))]
        pairs = zip(inputs, function.offset, strict=True)
        return "[" + ", ".join(_sum([(function.factor, u), (shift, "")]) for u, shift in pairs) + "]"
    first = coordinate(0, function.centre)
    offset = f" - {written(function.centre, VECTOR, model)}" if any(x != 0 for x in function.centre) else ""
    size = f"||u{offset}||" if is_of_vector else first
    parts = [(function.factor, profile.format(first)), (function.bowl, f"{size}^2"), (function.cone, size)]
    return _sum([*parts, (function.height, "")])


def _sum(summands: list[tuple[fmpq, str]]) -> str:
    text = ""
    for factor, word in summands:
        if factor != 0:
            product = word if word and abs(factor) == 1 else f"{abs(factor)}*{word}".removesuffix("*")
            text += f" {'+' if factor > 0 else '-'} {product}" if text else "-" * (factor < 0) + product
    return text or "0"


def _value(model: Model, term: Term, budget: Budget) -> Any:
    return evaluated(ObjectEvaluator(model.copied(), budget, is_closed=True), lambda at: at.value(term, {}))


def _value_text(model: Model, term: Term, budget: Budget) -> str | None:
    value = _value(model, term, budget)
    if value is None or callable(value):
        return None
    while type(value) is tuple and len(value) > model.width and value[-1] == 0:
        value = value[:-1]
    if isinstance(value, fmpq) and value.height_bits() > _LONGEST_FRACTION_BITS:
        value = arb(value)
    return written(value, sort_of(term), model)


def explanation_of(model: Model, claim: Term, budget: Budget) -> str:
    texts = [_value_text(model, side, budget) for side in claim.args] if claim.op in COMPARISONS else [None]
    text = "the claim is false there"
    if None not in texts:
        text = f"the left side is {texts[0]} and the right side is {texts[1]}"
        if texts[0] == texts[1] and claim.op not in ("lt", "gt", "ne"):
            gap = arrays.norm(arrays.minus(*[_value(model, side, budget) for side in claim.args]))
            text += f", a difference of {decimal(arb(gap), 2)}"
    if any(len(coins) > 1 for coins in model.coins.values()):
        text += "; the digits of an outcome are independent, and * stands for any digit"
    return text
