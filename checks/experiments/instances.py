"""Cited formulas tested on concrete instances, in floating point.

An interpretation gives each family a Python function, and a point gives each variable a number or
any object that those functions understand. This can expose a false formula and never proves one.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.theory.logic.statement import Claim, Step, expand
from specbound.theory.logic.terms import Term

Point = Mapping[str, Any]

_ROUND_OFF = 1e-9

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
    "eq": lambda x, y: _close(x, y),
    "ne": lambda x, y: not _close(x, y),
    "lt": operator.lt,
    "gt": operator.gt,
}


def _close(x: float, y: float) -> bool:
    return math.isclose(x, y, rel_tol=_ROUND_OFF, abs_tol=_ROUND_OFF)


@lru_cache(maxsize=8)
def _written_out(claim: Claim) -> tuple[Term, ...]:
    return tuple(expand(formula, claim.definitions) for formula in (*claim.hypotheses, claim.conclusion))


class OutOfReach(Exception):
    """Raised by a family whose value at these arguments is too hard to compute. The point is passed over."""


@dataclass(frozen=True)
class Interpretation:
    """`ranges` lists, for each variable that a `forall` binds, the values to try at a point."""

    families: Mapping[str, Callable[..., Any]]
    ranges: Mapping[str, Callable[[Point], Iterable[Any]]] = field(default_factory=dict)

    def value(self, term: Term, point: Point) -> Any:
        """The value of a term or the truth of a formula. A point may also give families of its own."""
        match term.op, term.args:
            case "num", _:
                return int(term.value) if term.value.denominator == 1 else float(term.value)
            case "sym", ():
                return point[term.name]
            case "sym", indices:
                own = point.get(term.name)
                family = own if callable(own) else self.families[term.name]
                return family(*[self.value(index, point) for index in indices])
            case "lambda", (body,):
                return lambda argument: self.value(body, {**point, term.name: argument})
            case "implies", (premise, conclusion):
                return not self.value(premise, point) or self.value(conclusion, point)
            case "forall", (body,):
                return all(self.value(body, {**point, term.name: v}) for v in self.ranges[term.name](point))
        arguments = [self.value(argument, point) for argument in term.args]
        if term.op == "integral":
            from scipy.integrate import quad

            return quad(*arguments)[0]
        if term.op in ("sum", "product"):
            body, low, high = arguments
            values = map(body, range(math.ceil(low), math.floor(high) + 1))
            return math.fsum(values) if term.op == "sum" else math.prod(values)
        return _OPERATIONS[term.op](*arguments)

    def holds(self, claim: Claim, point: Point) -> bool | None:
        """Whether the claim is true at the point; None if a hypothesis fails or a value is out of reach."""
        try:
            *hypotheses, conclusion = _written_out(claim)
            if not all(self.value(hypothesis, point) for hypothesis in hypotheses):
                return None
            return bool(self.value(conclusion, point))
        except OutOfReach:
            return None


def check_instances(
    step: Step, interpretation: Interpretation, points: Callable[[Claim], Iterable[Point]]
) -> CrossCheck:
    """Test each claim of a step at those of its points that meet its hypotheses."""
    name, total = f"instances:{step.id}", 0
    for claim in step.claims:
        tested = 0
        for point in points(claim):
            try:
                outcome, fault = interpretation.holds(claim, point), "false"
            except (ArithmeticError, ValueError):
                outcome, fault = False, "undefined"
            if outcome is False:
                return CrossCheck(
                    name, "failed", f"{claim.name} is {fault} at {_show(claim, point)}", (step.id,)
                )
            tested += outcome is True
        if not tested:
            return CrossCheck(name, "skipped", f"no instance met the hypotheses of {claim.name}", (step.id,))
        total += tested
    return CrossCheck(name, "passed", f"true on {total} concrete instances", (step.id,))


def _show(claim: Claim, point: Point) -> str:
    used = {name for term in (claim.conclusion, *claim.hypotheses) for name, arity in term.free if not arity}
    return ", ".join(f"{name} = {' '.join(str(point[name]).split())}" for name in sorted(used & set(point)))
