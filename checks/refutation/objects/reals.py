"""The operators on real numbers, in a model."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from flint import ctx, fmpq

from specbound.checks.refutation.objects import analysis
from specbound.numerics.terms.objects import arrays, numbers
from specbound.numerics.terms.objects.numbers import ONE, ZERO, Number, from_value, to_integer, to_value
from specbound.numerics.terms.objects.polynomials import Polynomial
from specbound.numerics.terms.rigorous import Undecided, Undefined, balls, enclose
from specbound.numerics.terms.rigorous.formulas import SIGNS
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import Term, alike, var

if TYPE_CHECKING:
    from specbound.checks.refutation.objects.evaluation import Bound, Function, ObjectEvaluator

_MOST_TERMS = 300


def integers(at: ObjectEvaluator, low: Number, high: Number) -> list[fmpq]:
    first, last = to_integer(at.settled(low)), to_integer(at.settled(high))
    if last - first > _MOST_TERMS:
        raise Undecided
    return list(map(fmpq, range(first, last + 1)))


def is_integer(at: ObjectEvaluator, number: Number) -> bool:
    number = at.settled(number)
    if isinstance(number, Polynomial) and at.case is not None:
        return at.case.is_integer(number)
    return balls.is_integer(to_value(number))


def _is_power_defined(at: ObjectEvaluator, base: Number, exponent: Number) -> bool:
    if (isinstance(exponent, fmpq) and exponent.q == 1 and exponent >= 0) or at.compares("gt", base):
        return True
    return at.compares("ge", exponent) if at.compares("eq", base) else is_integer(at, exponent)


# With unknowns, the case must be asked. Arithmetic on plain numbers checks for itself.
_DOMAINS: dict[str, Callable[..., bool]] = {
    **dict.fromkeys(["pi", "exp", "abs", "floor", "ceil", "min", "max"], lambda at, *operands: True),
    **dict.fromkeys(
        ["factorial", "binomial"],
        lambda at, *counts: all(is_integer(at, n) and at.compares("ge", n) for n in counts),
    ),
    "div": lambda at, top, bottom: at.compares("ne", bottom),
    "pow": _is_power_defined,
    "log": lambda at, x: at.compares("gt", x),
    "sqrt": lambda at, x: at.compares("ge", x),
}


def _operation(op: str, at: ObjectEvaluator, *operands: Number) -> Number:
    operands = at.settled(operands)
    if any(isinstance(each, Polynomial) for each in operands) and not _DOMAINS[op](at, *operands):
        raise Undefined
    return numbers.apply(op, *operands)


def _power(at: ObjectEvaluator, term: Term, bound: Bound) -> Number:
    """The square of a norm or a root is often rational where the norm is not."""
    base, exponent = term.args[0], at.value(term.args[1], bound)
    if isinstance(exponent, fmpq) and (exponent / 2).q == 1:
        if base.op == "norm":
            inside = at.value(base.args[0], bound)
            return _operation("pow", at, arrays.inner(inside, inside), exponent / 2)
        if base.op in ("sqrt", "abs"):
            at.value(base, bound)
            halved = exponent / 2 if base.op == "sqrt" else exponent
            return _operation("pow", at, at.value(base.args[0], bound), halved)
    return _operation("pow", at, at.value(base, bound), exponent)


def _comparison(at: ObjectEvaluator, term: Term, bound: Bound) -> bool:
    if at.case is not None and term.op in ("le", "ge") and _by_hoeffding(at, term, bound):
        return True
    left, right = at.value(term.args[0], bound), at.value(term.args[1], bound)
    if left is right or (not isinstance(left, fmpq) and alike(*term.args)):
        return 0 in SIGNS[term.op]
    return at.equal(left, right) if term.op == "eq" else at.compares(term.op, left - right)


def _by_hoeffding(at: ObjectEvaluator, term: Term, bound: Bound) -> bool:
    """E exp(Z) <= exp(E Z + (max Z - min Z)^2/8) establishes that a bounded value is sub-Gaussian."""
    mean, limit = term.args if term.op == "le" else term.args[::-1]
    if mean.op == "log":
        mean = mean.args[0]
    elif limit.op == "exp":
        limit = limit.args[0]
    else:
        return False
    if mean.op != "expectation" or (body := mean.args[1].args[0]).op != "exp":
        return False
    law, exponent = at.value(mean.args[0], bound), at.value(mean.args[1].with_args(body.args), bound)
    values = [exponent(outcome) for outcome, _ in law]
    if not any(isinstance(value, Polynomial) for value in values):
        return False
    room = at.value(limit, bound) - sum(chance * z for (_, chance), z in zip(law, values, strict=True))
    return all(at.compares("le", (y - z) * (y - z) - 8 * room) for y in values for z in values)


def _scalar_limit(at: ObjectEvaluator, term: Term, bound: Bound) -> Any:
    """Integrals and series of real variables alone go to the evaluator for numbers."""
    if not is_scalar(term) or any(arity for _, arity in term.free):
        if term.op != "integral":
            raise Undecided
        return analysis.integral(*[at.value(argument, bound) for argument in term.args])
    point = {name: to_value(at.value(var(name), bound)) for name, _ in sorted(term.free)}
    limit = Term("series", term.args) if term.op == "summable" else term
    value = enclose(limit, point, min(ctx.prec, 64), at.budget.wall_end)
    return True if term.op == "summable" else from_value(value)


def _total(at: ObjectEvaluator, summand: Function, low: Number, high: Number) -> tuple[Any, ...]:
    return reduce(arrays.plus, map(summand, integers(at, low, high)), ())


ON_TERMS: dict[str, Callable[[ObjectEvaluator, Term, Bound], Any]] = {
    **dict.fromkeys(SIGNS, _comparison),
    **dict.fromkeys(["integral", "series", "summable"], _scalar_limit),
    "pow": _power,
}
ON_VALUES: dict[str, Callable[..., Any]] = {
    **{op: partial(_operation, op) for op in _DOMAINS},
    "neg": lambda at, x: -x,
    "add": lambda at, x, y: x + y,
    "sub": lambda at, x, y: x - y,
    "mul": lambda at, x, y: numbers.multiply(x, y),
    "integer": is_integer,
    "power_defined": _is_power_defined,
    "sum": lambda at, summand, low, high: sum(map(summand, integers(at, low, high)), ZERO),
    "product": lambda at, factor, low, high: reduce(
        numbers.multiply, map(factor, integers(at, low, high)), ONE
    ),
    "total": _total,
}
