"""Sets in a model: finite ones, and balls or intervals over which a simple function is maximized."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import fmpq

from specbound.checks.refutation.objects import analysis, quantifiers, reals
from specbound.checks.refutation.objects.guards import conjuncts, guards_of
from specbound.checks.refutation.objects.model import Members
from specbound.checks.refutation.objects.plan import is_abstract
from specbound.numerics.terms.objects import arrays, numbers
from specbound.numerics.terms.objects.numbers import ONE, ZERO, Number
from specbound.numerics.terms.rigorous import Undecided, Undefined
from specbound.theory.logic.terms import Term, canonical

if TYPE_CHECKING:
    from specbound.checks.refutation.objects.evaluation import Function, ObjectEvaluator

    Set: TypeAlias = Members | Function

_DUAL = {"norm": arrays.norm, "abs": arrays.norm, "norm_1": arrays.norm_inf, "norm_inf": arrays.norm_1}
_MOST_COVERED = 8


def is_member(at: ObjectEvaluator, element: Any, elements: Set) -> bool:
    if isinstance(elements, Members):
        return any(at.equal(element, other) for other in elements)
    return bool(elements(element))


def _described(at: ObjectEvaluator, condition: Function) -> Set:
    listed = quantifiers.candidates(at, condition.binder, condition.bound)
    return condition if listed is None else Members(filter(condition, listed))


def _listed(elements: Set) -> Members:
    if not isinstance(elements, Members):
        raise Undecided
    return elements


def _extreme(side: int, at: ObjectEvaluator, elements: Set, score: Function) -> Number:
    """The supremum for side 1, and the infimum for -1."""
    if not isinstance(elements, Members):
        return _over_ball(side, at, elements, score)
    if not elements:
        raise Undefined
    return reduce(numbers.maximum if side > 0 else numbers.minimum, map(score, elements))


def _has_extreme(side: int, at: ObjectEvaluator, elements: Set, score: Function) -> bool:
    if isinstance(elements, Members) and not elements:
        return False
    _extreme(side, at, elements, score)
    return True


def _over_ball(side: int, at: ObjectEvaluator, ball: Function, score: Function) -> Number:
    """Of an affine function or its absolute value, by the dual norm; of |Ax|, by the spectral norm."""
    norm, radius, dimension = _ball(at, ball)
    body = score.binder.args[0]
    is_size = body.op in ("abs", "norm") and side > 0
    inside = replace(score, binder=score.binder.with_args(body.args)) if is_size else score
    offsets, slopes = analysis.affine_parts(inside, dimension)
    if len(offsets) == 1:
        return (numbers.absolute(offsets[0]) if is_size else offsets[0]) + side * radius * _DUAL[norm](
            slopes[0]
        )
    if norm != "norm" or not at.equal(offsets, ()):
        raise Undecided
    return radius * arrays.OPERATIONS["spectral_norm"](slopes)


def _ball(at: ObjectEvaluator, ball: Function) -> tuple[str, Number, int | None]:
    """The norm, the radius and the dimension, where the condition says that and no more."""
    binder, shape = ball.binder, guards_of(ball.binder).shape
    variable = Term("sym", name=binder.name, sorts=binder.sorts)
    others = [part for part in conjuncts(binder.args[0]) if part is not Term("in_space", (variable, *shape))]
    if len(others) != 1 or others[0].op not in ("le", "ge"):
        raise Undecided
    size, limit = others[0].args if others[0].op == "le" else others[0].args[::-1]
    if size.op not in _DUAL or size.args != (variable,) or binder.symbol in limit.free:
        raise Undecided
    radius = at.value(limit, ball.bound)
    if at.compares("lt", radius):
        raise Undecided
    return size.op, radius, at.dimension(at.value(shape[0], ball.bound)) if shape else None


def _fewest_centres(at: ObjectEvaluator, elements: Set, distance: Function, radius: Number) -> int | None:
    """None if there is no cover."""
    members, sort = _listed(elements), distance.binder.symbol_sorts[0]
    if len(members) > _MOST_COVERED:
        raise Undecided

    def is_within(x: Any, centre: Any, reach: Number) -> bool:
        return at.compares("le", distance(x)(centre) - reach)

    if is_abstract(sort):
        centres: list[Any] = list(at.model.members(sort))
    elif _is_distance_of_norm(distance.binder):
        centres = [arrays.scale(ONE / 2, arrays.plus(x, y)) for x in members for y in members]
    else:
        raise Undecided
    covered = {frozenset(i for i, x in enumerate(members) if is_within(x, y, radius)) for y in centres}
    if len(frozenset().union(*covered)) < len(members):
        return None
    covers = (some for count in range(len(members) + 1) for some in combinations(covered, count))
    fewest = len(next(some for some in covers if len(frozenset().union(*some)) == len(members)))
    if is_abstract(sort):
        return fewest
    # No other centres do better if that many members are too far apart to share one.
    for some in combinations(members, fewest):
        if not any(is_within(x, y, 2 * radius) for x, y in combinations(some, 2)):
            return fewest
    raise Undecided


def _is_distance_of_norm(binder: Term) -> bool:
    outer = canonical(binder)
    inner, body = outer.args[0], outer.args[0].args[0]
    if body.op not in (*_DUAL, "spectral_norm") or body.args[0].op not in ("minus", "sub"):
        return False
    ends = body.args[0].args
    return all(end.op == "sym" for end in ends) and {end.symbol for end in ends} == {
        outer.symbol,
        inner.symbol,
    }


def _covering_number(at: ObjectEvaluator, elements: Set, distance: Function, radius: Number) -> Number:
    fewest = _fewest_centres(at, elements, distance, radius)
    if fewest is None:
        raise Undefined
    return fmpq(fewest)


ON_VALUES: dict[str, Callable[..., Any]] = {
    "member": is_member,
    "nonempty": lambda at, elements: len(_listed(elements)) > 0,
    "finite": lambda at, elements: _listed(elements) is elements,
    "range": lambda at, low, high: Members(reals.integers(at, low, high)),
    "such_that": _described,
    "exists": lambda at, elements, condition: any(list(map(condition, _listed(elements)))),
    "has_supremum": partial(_has_extreme, 1),
    "has_infimum": partial(_has_extreme, -1),
    "supremum": partial(_extreme, 1),
    "infimum": partial(_extreme, -1),
    "cardinality": lambda at, elements: fmpq(len(_listed(elements))),
    "set_sum": lambda at, elements, score: sum(map(score, _listed(elements)), ZERO),
    "coverable": lambda at, *cover: _fewest_centres(at, *cover) is not None,
    "covering_number": _covering_number,
}
