"""The sympy layer against the mpmath evaluator, which was written separately, to 50 digits."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import sympy
from mpmath import mp

from specbound.checks.experiments.counterparts import COUNTERPARTS, WITHOUT_COUNTERPART, Evaluator, Point
from specbound.checks.experiments.cross_check import CrossCheck
from specbound.numerics.bounds.digits import real
from specbound.theory.logic.statement import Quantity, Step
from specbound.theory.transformer.regimes.summation import REGIMES
from specbound.theory.views.regime_table import regime_table
from specbound.theory.views.symbolic import SymbolicQuantity

DIGITS = 50
_WORKING_DIGITS = 58

_Case: TypeAlias = tuple[str, Any, Evaluator, Point]


_FUNCTIONS: dict[Any, Callable[..., Any]] = {
    sympy.Add: lambda *terms: mp.fsum(terms),
    sympy.Mul: lambda *factors: mp.fprod(factors),
    sympy.Pow: mp.power,
    sympy.log: mp.log,
    sympy.exp: mp.exp,
    sympy.Abs: abs,
    sympy.ceiling: mp.ceil,
    sympy.floor: mp.floor,
    sympy.Min: min,
    sympy.Max: max,
}


def _value(expression: Any, point: Point, bound: Mapping[Any, Any]) -> Any:
    """A sympy expression at a point, node by node. `subs` and `evalf` would take most of `verify`'s time.

    While the variable of an integral is bound to a function, what depends on it is a function too, so that
    the rest of the integrand is computed only once.
    """
    if expression.is_Symbol:
        return bound[expression] if expression in bound else real(point[expression.name])
    if isinstance(expression, sympy.Indexed):
        return real(point[expression.base.name][int(_value(expression.indices[0], point, bound)) - 1])
    if expression.is_Atom:
        return mp.mpf(expression.p) / expression.q if expression.is_Rational else mp.mpf(expression.n(mp.dps))
    if isinstance(expression, sympy.Sum | sympy.Product | sympy.Integral):
        index, *limits = expression.limits[0]
        low, high = (_value(limit, point, bound) for limit in limits)
        if isinstance(expression, sympy.Integral):
            integrand = _value(expression.function, point, {**bound, index: mp.exp})
            # In the logarithm of the variable, the entropy is smooth.
            return mp.quad(
                lambda t: integrand(t) * mp.exp(t), [mp.log(low), mp.log(high)], method="gauss-legendre"
            )
        function = _FUNCTIONS[sympy.Add if isinstance(expression, sympy.Sum) else sympy.Mul]
        indices = range(int(low), int(high) + 1)
        parts = [_value(expression.function, point, {**bound, index: mp.mpf(each)}) for each in indices]
    else:
        function, parts = _FUNCTIONS[expression.func], [_value(arg, point, bound) for arg in expression.args]
    if any(map(callable, parts)):
        return lambda t: function(*[part(t) if callable(part) else part for part in parts])
    return function(*parts)


def _compare(step: str, cases: Iterable[_Case]) -> CrossCheck:
    compared: Counter[str] = Counter()
    for name, expression, evaluator, point in cases:
        with mp.workdps(_WORKING_DIGITS):
            expected = evaluator(point)
            try:
                found = _value(expression, point, {})
            except (ArithmeticError, LookupError, TypeError):
                found = mp.nan  # The formula is undefined here, or has a symbol too many.
            if not abs(found - expected) <= abs(expected) / mp.mpf(10) ** DIGITS:
                used = {symbol.name for symbol in expression.atoms(sympy.Symbol)}
                place = ", ".join(f"{key} = {_brief(point[key])}" for key in point if key in used)
                values = f"{name} is {mp.nstr(found, 12)} in sympy and {mp.nstr(expected, 12)} in mpmath"
                return CrossCheck(f"layers:{step}", "failed", f"{values}, at {place}", (step,))
        compared[name] += 1
    detail = (
        f"sympy and mpmath agree to {DIGITS} digits at {compared.total()} points of {', '.join(compared)}"
    )
    return CrossCheck(f"layers:{step}", "passed", detail, (step,))


def _brief(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_brief, value))}]"
    return str(mp.nstr(real(value), 6))


def _cases(quantities: Iterable[Quantity]) -> Iterator[_Case]:
    for quantity in quantities:
        evaluator, points = COUNTERPARTS[quantity.name]
        expressions = [SymbolicQuantity(quantity).expression]
        regime, _, bound = quantity.name.partition("-")
        if regime in REGIMES:
            expressions.append(regime_table(regime)[bound].expression)
        yield from ((quantity.name, each, evaluator, point) for each in expressions for point in points())


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    """One check for each step that has a quantity to compare, or one that no table here knows."""
    for step in steps:
        names = [quantity.name for quantity in step.quantities]
        excused = [f"{name}: {WITHOUT_COUNTERPART[name]}" for name in names if name in WITHOUT_COUNTERPART]
        unknown = [name for name in names if name not in COUNTERPARTS and name not in WITHOUT_COUNTERPART]
        shared = [quantity for quantity in step.quantities if quantity.name in COUNTERPARTS]
        if not shared and not unknown:
            continue
        check = _compare(step.id, _cases(shared))
        if check.status == "failed":
            yield check
        elif unknown:
            yield replace(check, status="skipped", detail=f"no mpmath counterpart of {', '.join(unknown)}")
        else:
            yield replace(check, detail="; ".join([check.detail, *excused]))
