"""Formulas evaluated on concrete objects, in floating point.

An interpretation gives each symbol of the bracket notation a Python function, and a point gives each
variable a number or any object that those functions understand. This can expose a false formula and
never proves one.
"""

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from specbound.theory.library.brackets import claim_in_brackets
from specbound.theory.logic.statement import Claim, expand
from specbound.theory.logic.terms import Term

Point = Mapping[str, Any]

_ROUND_OFF = 1e-9


def _close(x: float, y: float) -> bool:
    return math.isclose(x, y, rel_tol=_ROUND_OFF, abs_tol=_ROUND_OFF)


def _equal(x: Any, y: Any) -> bool:
    if isinstance(x, np.ndarray):
        return x.shape == y.shape and np.allclose(x, y, rtol=_ROUND_OFF, atol=_ROUND_OFF)
    return _close(x, y) if is_number(x) else bool(x == y)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "pi": lambda: math.pi,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": math.pow,
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": math.exp,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": min,
    "max": max,
    "integer": lambda x: x == round(x),
    "le": lambda x, y: x <= y or _close(x, y),
    "ge": lambda x, y: x >= y or _close(x, y),
    "eq": _equal,
    "ne": lambda x, y: not _equal(x, y),
    "lt": operator.lt,
    "gt": operator.gt,
    # Every function that a point supplies is continuous.
    "continuous": lambda function, place: True,
}


# What a formula raises where it is undefined, as when it applies a symbol to the wrong kind of object.
UNDEFINED = (ArithmeticError, ValueError, TypeError)


class OutOfReach(Exception):
    """Raised by a symbol whose value at these arguments is too hard to compute."""


_NUMBER_TYPES = (float, int, np.number, np.bool_)


def is_number(value: object) -> bool:
    return isinstance(value, _NUMBER_TYPES)


def require(*conditions: bool) -> None:
    """A symbol has no meaning outside its domain, so a formula that uses it there is undefined."""
    if not all(conditions):
        raise ValueError("a symbol is outside its domain")


def plain(value: Any) -> Any:
    """A whole number as an `int`, which can serve as a dimension or an index."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_count(value: float) -> bool:
    return isinstance(value, int) and value >= 0


def _identity(value: object) -> Hashable:
    return value if is_number(value) else ("object", id(value))


@dataclass(frozen=True)
class Interpretation:
    """`ranges` lists, for each variable that a `forall` binds, the values to try at a point."""

    families: Mapping[str, Callable[..., Any]]
    ranges: Mapping[str, Callable[[Point], Iterable[Any]]] = field(default_factory=dict)
    # Each entry keeps the objects in its key alive, so that no other object can take their identity.
    _known: dict[Hashable, tuple[Any, list[Any]]] = field(default_factory=dict, init=False, repr=False)

    def value(self, term: Term, point: Point) -> Any:
        """The value of a term or the truth of a formula. A point may also give families of its own."""
        match term.op, term.args:
            case "num", _:
                return int(term.value) if term.value.denominator == 1 else float(term.value)
            case "sym", ():
                return point[term.name]
            case "sym", _:
                return self._application(term, point)
            case "lambda", (body,):
                return lambda argument: self.value(body, {**point, term.name: argument})
            case "implies", (premise, conclusion):
                return not self.value(premise, point) or self.value(conclusion, point)
            case "forall", (body,):
                return all(self.value(body, {**point, term.name: v}) for v in self.range_of(term, point))
        arguments = [self.value(argument, point) for argument in term.args]
        if term.op == "integral":
            from scipy.integrate import quad

            return quad(*arguments)[0]
        if term.op in ("sum", "product"):
            body, low, high = arguments
            require(low == round(low), high == round(high))
            values = map(body, range(round(low), round(high) + 1))
            return math.fsum(values) if term.op == "sum" else math.prod(values)
        return _OPERATIONS[term.op](*arguments)

    def range_of(self, binder: Term, point: Point) -> Iterable[Any]:
        if binder.name not in self.ranges:
            raise OutOfReach
        return self.ranges[binder.name](point)

    def _remembered(self, term: Term, given: list[Any], compute: Callable[[], Any]) -> Any:
        """A search for a point asks for the same values again and again."""
        key = (term, *map(_identity, given))
        if key not in self._known:
            self._known[key] = compute(), given
        return self._known[key][0]

    def _application(self, term: Term, point: Point) -> Any:
        own = point.get(term.name)
        family = own if callable(own) else self.families[term.name]
        given = [point.get(name) for name, _ in term.free]
        return self._remembered(
            term, given, lambda: family(*[plain(self.value(arg, point)) for arg in term.args])
        )

    def is_true(self, formula: Term, point: Point) -> bool:
        if formula.op != "forall":
            return bool(self.value(formula, point))
        # A range may come from any object of the point.
        given = [value for name, value in point.items() if (name, 0) in formula.free or not is_number(value)]
        return bool(self._remembered(formula, given, lambda: self.value(formula, point)))

    def holds(self, claim: Claim, point: Point) -> bool | None:
        """Whether the claim is true at the point; None if a hypothesis fails or a value is out of reach."""
        claim = claim_in_brackets(claim)
        try:
            if all(self.value(expand(each, claim.definitions), point) for each in claim.hypotheses):
                return bool(self.value(expand(claim.conclusion, claim.definitions), point))
        except OutOfReach:
            pass
        return None
