"""Sums whose general terms differ by a shift of the index, so that their difference telescopes."""

from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.objects.basis.binders import Span
from specbound.checks.tactics.objects.basis.conditions import by_law
from specbound.checks.tactics.objects.basis.equations import (
    left,
    right,
    symmetric,
    transitive,
    with_arguments,
)
from specbound.checks.tactics.objects.forms.linearity import rearranged
from specbound.checks.tactics.objects.forms.products import Normalize
from specbound.theory.logic.objects import minus, plus
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, alike, substitute, subterms


def moved(span: Span, body: Term, by: int) -> Term:
    return substitute(body, {span.variable.symbol: span.variable + by})


def offset(span: Span, body: Term) -> int:
    """The `c` for which every varying index is `k + c`, and otherwise 0."""
    indices = [index for each in subterms(body) if each.op == "sym" for index in each.args]
    offsets = {
        span.scope.expand(index - span.variable).value
        for index in indices
        if sort_of(index) == REAL and span.varies(index)
    }
    return next((shift for shift in (1, -1) if offsets == {shift}), 0)


def of_total(span: Span, term: Term, normalize: Normalize) -> Fact | None:
    """A sum of vectors at `k + 1` or `k - 1`, as that at `k` and two end terms."""
    body, name = span.body(term), f"{sort_of(term)}_total_shift"
    shift = offset(span, body)
    step = (
        by_law(span.outer, name, **span.values(f=moved(span, body, -1) if shift > 0 else body))
        if shift
        else None
    )
    if step is None:
        return None
    if shift > 0:
        tidied = normalize(span.scope, span.body(left(step)))
        return (
            transitive(symmetric(span.rewritten(left(step), tidied)), step)
            if alike(right(tidied), body)
            else None
        )
    ends = right(step).args[1]
    restored = minus(plus(term, ends), ends)
    return transitive(rearranged(term, restored), with_arguments(restored, {0: symmetric(step)}))
