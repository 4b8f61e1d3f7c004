"""Expectations and independence, under a law with finitely many outcomes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

from flint import fmpq

from specbound.checks.refutation.objects import reals
from specbound.checks.refutation.objects.model import Law, key_of
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.numbers import Number

if TYPE_CHECKING:
    from specbound.checks.refutation.objects.evaluation import Function, ObjectEvaluator


def _mean(law: Law, values: list[Any]) -> Any:
    return reduce(arrays.plus, [arrays.scale(chance, x) for (_, chance), x in zip(law, values, strict=True)])


def _values(law: Law, value: Function) -> list[Any]:
    return [value(outcome) for outcome, _ in law]


def _covariance(law: Law, xs: list[Number], ys: list[Number]) -> Number:
    return _mean(law, [x * y for x, y in zip(xs, ys, strict=True)]) - _mean(law, xs) * _mean(law, ys)


def _variance(at: ObjectEvaluator, law: Law, value: Function) -> Number:
    values = _values(law, value)
    return _covariance(law, values, values)


def _are_independent(law: Law, values: list[Function]) -> bool:
    """Mutually: the probability of each combination of values is the product of theirs."""
    joint: dict[tuple[Any, ...], fmpq] = defaultdict(fmpq)
    margins: list[dict[Any, fmpq]] = [defaultdict(fmpq) for _ in values]
    for outcome, chance in law:
        keys = tuple(key_of(value(outcome)) for value in values)
        joint[keys] += chance
        for margin, key in zip(margins, keys, strict=True):
            margin[key] += chance
    return all(
        chance == math.prod(margin[key] for margin, key in zip(margins, keys, strict=True))
        for keys, chance in joint.items()
    )


ON_VALUES: dict[str, Callable[..., Any]] = {
    "expectation": lambda at, law, value: _mean(law, _values(law, value)),
    "probability": lambda at, law, event: sum([chance for outcome, chance in law if event(outcome)], fmpq(0)),
    "variance": _variance,
    "covariance": lambda at, law, x, y: _covariance(law, _values(law, x), _values(law, y)),
    "independent": lambda at, law, x, y: _are_independent(law, [x, y]),
    "independent_family": lambda at, law, family, low, high: _are_independent(
        law, list(map(family, reals.integers(at, low, high)))
    ),
}
