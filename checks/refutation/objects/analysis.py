"""Convexity, smoothness and gradients, of a model's own functions and of those that work out to polynomials.

A property is either established or undecided: the bounds that are known need not be the best.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from flint import fmpq

from specbound.checks.refutation.objects import symbols
from specbound.checks.refutation.objects.plan import PROPERTIES
from specbound.numerics.terms.objects import arrays, numbers
from specbound.numerics.terms.objects.arrays import Linear, Matrix, Vector
from specbound.numerics.terms.objects.functions import Curve, EntrywiseMap, Regularity, as_vector
from specbound.numerics.terms.objects.numbers import ZERO, Number
from specbound.numerics.terms.objects.polynomials import Polynomial, atom
from specbound.numerics.terms.rigorous import Undecided
from specbound.theory.logic.sorts import REAL, VECTOR
from specbound.theory.logic.terms import Term, var

if TYPE_CHECKING:
    from specbound.checks.refutation.objects.evaluation import Function, ObjectEvaluator


class Expanded:
    """A function as polynomials in the coordinates of its argument, one for each entry of its value.

    Without a dimension, one coordinate beyond the model's stands for all the others.
    """

    def __init__(self, function: Function, dimension: int | None = None) -> None:
        sort, model = function.binder.symbol_sorts[0], function.at.model
        if sort not in (REAL, VECTOR) or function.at.is_expanding:
            raise Undecided
        count = 1 if sort == REAL else dimension or model.width + 1
        self.is_open_ended = sort == VECTOR and dimension is None
        self.coordinates = [var(f"coordinate{i}") for i in range(count)]
        argument = tuple(map(atom, self.coordinates))
        # Without a case, whatever would depend on a comparison of the coordinates is undecided.
        at, case = function.at, function.at.case
        at.case, at.is_expanding = None, True
        try:
            value = function(argument[0] if sort == REAL else argument)
        finally:
            at.case, at.is_expanding = case, False
        self.is_number, self.values = not isinstance(value, tuple), as_vector(value)
        atoms = {each for value in self.values if isinstance(value, Polynomial) for each in value.atoms}
        if not atoms <= set(self.coordinates) or (self.is_open_ended and count <= model.width):
            raise Undecided
        self.jacobian = tuple(map(self._derivatives, self.values))

    def _derivatives(self, value: Number) -> Vector:
        is_constant = not isinstance(value, Polynomial)
        return tuple(ZERO if is_constant else value.derivative(x) for x in self.coordinates)

    def at(self, values: Vector, x: Vector) -> Vector:
        point = dict(zip(self.coordinates, (*x, *[ZERO] * len(self.coordinates)), strict=False))
        return tuple(value.at(point) if isinstance(value, Polynomial) else value for value in values)

    def gradient(self, x: Linear) -> Linear:
        if len(as_vector(x)) > len(self.coordinates):
            raise Undecided
        found = self.at(self.jacobian[0], as_vector(x))
        return found if isinstance(x, tuple) else found[0]

    @property
    def regularity(self) -> Regularity:
        steepest = None
        if not symbols.has_unknowns(self.jacobian):
            steepest = arrays.OPERATIONS["spectral_norm"](self.jacobian)
        hessian = tuple(map(self._derivatives, self.jacobian[0]))
        if not self.is_number or symbols.has_unknowns(hessian):
            return Regularity(None, None, steepest, True)
        curvatures = arrays.eigenvalues(hessian)
        return Regularity(curvatures[-1], curvatures[0], steepest, True)


def affine_parts(function: Function, dimension: int | None) -> tuple[Vector, Matrix]:
    """The value at zero and the matrix of slopes."""
    expanded = Expanded(function, dimension)
    if symbols.has_unknowns(expanded.jacobian):
        raise Undecided
    if expanded.is_open_ended and not all(row[-1] == 0 for row in expanded.jacobian):
        raise Undecided
    return expanded.at(expanded.values, ()), expanded.jacobian


def integral(integrand: Function, low: Number, high: Number) -> Number:
    """Exactly, of a polynomial."""
    (value,) = Expanded(integrand).values
    coefficients = value.coefficients if isinstance(value, Polynomial) else {(): value}
    total = ZERO
    for monomial, factor in coefficients.items():
        degree = fmpq(len(monomial) + 1)
        total += factor / degree * (numbers.power(high, degree) - numbers.power(low, degree))
    return total


def _understood(function: Function) -> Curve | EntrywiseMap | Expanded:
    at, body, variable = function.at, function.binder.args[0], function.binder.symbol
    place = at.model.drawer.formulas.get(body.symbol) if body.op == "sym" else None
    if place is not None and _is_only_at(body, place, function.binder):
        indices = [at.settled(at.value(index, {**function.bound, variable: None})) for index in body.args]
        found: Curve | EntrywiseMap = symbols.read(at, symbols.cell_at(at, body.symbol, indices), indices)
        return found
    return Expanded(function)


def _is_only_at(member: Term, place: int, binder: Term) -> bool:
    mentions = [position for position, index in enumerate(member.args) if binder.symbol in index.free]
    return mentions == [place] and not member.args[place].args


def requirement(op: str, function: Function, constant: Number = ZERO) -> tuple[Number, Number]:
    """Two numbers such that the function has the property if the first is at most the second."""
    least, most, steepest, is_differentiable = _understood(function).regularity
    bend = None if least is None or most is None or not is_differentiable else numbers.maximum(-least, most)
    small, large = {
        "differentiable": (ZERO, ZERO if is_differentiable else None),
        "convex": (ZERO, least),
        "concave": (most, ZERO),
        "strongly_convex": (constant, least),
        "lipschitz": (steepest, constant),
        "smooth": (bend, constant),
    }[op]
    if small is None or large is None:
        raise Undecided
    return small, large


def _has_property(op: str, at: ObjectEvaluator, function: Function, *constant: Number) -> bool:
    small, large = requirement(op, function, *constant)
    if not at.compares("le", small - large):
        raise Undecided
    return True


def _gradient(at: ObjectEvaluator, function: Function, x: Linear) -> Linear:
    understood = _understood(function)
    if isinstance(understood, EntrywiseMap) or (
        isinstance(understood, Curve) and not understood.regularity.is_differentiable
    ):
        raise Undecided
    found = understood.gradient(x)
    # An author's function lives on the space of its argument, and so does its gradient.
    if isinstance(x, tuple) and not at.equal(found[len(as_vector(x)) :], ()):
        raise Undecided
    return found[: len(as_vector(x))] if isinstance(x, tuple) else found


ON_VALUES: dict[str, Callable[..., Any]] = {
    **{op: partial(_has_property, op) for op in PROPERTIES},
    "gradient": _gradient,
}
