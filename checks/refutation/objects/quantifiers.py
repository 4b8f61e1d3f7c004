"""`forall` in a model: over a list where there is one, and otherwise by an unknown or by samples."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from flint import fmpq

from specbound.checks.refutation.objects import reals
from specbound.checks.refutation.objects.guards import guards_of
from specbound.checks.refutation.objects.model import Members
from specbound.checks.refutation.objects.plan import is_abstract
from specbound.numerics.terms.rigorous import Undecided
from specbound.theory.logic.sorts import FORMULA, MATRIX, REAL, VECTOR
from specbound.theory.logic.terms import Term

if TYPE_CHECKING:
    from specbound.checks.refutation.objects.evaluation import Bound, ObjectEvaluator


def candidates(at: ObjectEvaluator, binder: Term, bound: Bound) -> list[Any] | None:
    """Finitely many values, outside of which a premise fails; or None."""
    sort, guards = binder.symbol_sorts[0], guards_of(binder)
    if binder.symbol[1] or sort == FORMULA:
        raise Undecided
    for elements in guards.sets:
        if isinstance(listed := at.value(elements, bound), Members):
            return list(listed)
    if is_abstract(sort):
        return list(at.model.members(sort))
    if guards.is_integer:
        lows, highs = (_exact(at, limits, bound) for limits in (guards.lows, guards.highs))
        if lows and highs:
            return reals.integers(at, fmpq(max(lows).ceil()), fmpq(min(highs).floor()))
    return None


def _exact(at: ObjectEvaluator, limits: list[Term], bound: Bound) -> list[fmpq]:
    values = [at.settled(at.value(limit, bound)) for limit in limits]
    return [value for value in values if isinstance(value, fmpq)]


def for_all(at: ObjectEvaluator, term: Term, bound: Bound) -> bool:
    """A `forall` has the truth value of its body at some value: a counterexample, if there is one.

    So whatever is shown of the body at an unknown, in every case, holds of the `forall` in its place.
    """

    def holds(value: Any) -> bool:
        return bool(at.value(term.args[0], at.binding(bound, term.symbol, value)))

    listed = candidates(at, term, bound)
    if listed is not None:
        return all(map(holds, listed))
    sort, guards = term.symbol_sorts[0], guards_of(term)
    if sort not in (REAL, VECTOR, MATRIX) or at.is_expanding:
        raise Undecided
    shape = tuple(at.dimension(at.value(size, bound)) for size in guards.shape)
    if at.case is not None:
        if sort != REAL and not shape:
            shape = (spare_width(at, sort),)
        return holds(at.unknown(shape))
    marks = _exact(at, [*guards.lows, *guards.highs], bound)
    samples = at.model.drawer.samples(sort, shape, marks, guards.is_integer, at.model)
    was_closed, at.is_closed = at.is_closed, True
    at.sampling_depth += 1
    try:
        stride = math.ceil(len(samples) * (at.sampling_depth - 1) / 6) or 1
        return all(map(holds, samples[::stride]))
    finally:
        at.is_closed = was_closed
        at.sampling_depth -= 1


def spare_width(at: ObjectEvaluator, sort: str) -> int:
    """A rotation that fixes all the coordinates in use brings any vector into one more."""
    if sort != VECTOR or at.case is None:
        raise Undecided
    at.case.spare_coordinates += 1
    return at.model.width + at.case.spare_coordinates
