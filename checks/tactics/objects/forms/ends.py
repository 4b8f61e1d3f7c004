"""Where a claim has a sum with one term more than another, that term is taken off, so that the two agree."""

from collections.abc import Hashable, Mapping

from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.objects.basis.binders import Span, range_of
from specbound.checks.tactics.objects.basis.conditions import by_law
from specbound.checks.tactics.objects.basis.polynomials import PolynomialForms
from specbound.checks.tactics.objects.forms.linearity import (
    Multiples,
    by_inner_products,
    entered,
    through_inner,
)
from specbound.theory.logic.objects import inner, plus
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, apply, as_term, subterms

_RANGED = ("sum", "total", "product")


def spare_ends(claim: Term, expand: PolynomialForms) -> Mapping[Hashable, str]:
    """For the limits of each longer range, whether its "first" or its "last" term is the one more."""
    limits = [part.args[1:] for part in subterms(claim) if part.op in _RANGED]
    ranges = {(expand(low), expand(high)) for low, high in limits if low.free | high.free <= claim.free}
    firsts = {(low, high): "first" for low, high in ranges if (low + 1, high) in ranges}
    return firsts | {(low, high): "last" for low, high in ranges if (low, high - 1) in ranges}


def taken_off(span: Span, term: Term) -> Fact | None:
    scope = span.outer
    end = term.op in _RANGED and scope.setting.spare_ends.get(tuple(map(scope.expand, span.domain)))
    if not end:
        return None
    if sort_of(term) == REAL:
        return by_law(scope, f"{term.op}_{end}", **span.values(f=span.body(term)))
    summand, low, high = term.args
    shorter = term.with_args([summand, low, high - 1] if end == "last" else [summand, low + 1, high])
    rest = range_of(scope, shorter)
    if rest is None or by_law(scope, f"sum_{end}", **span.values(f=as_term(0))) is None:
        return None
    after = plus(shorter, apply(summand, high if end == "last" else low))

    def steps(probe: Term) -> Multiples:
        numbers = by_law(scope, f"sum_{end}", **span.values(f=inner(span.body(term), probe)))
        assert numbers and rest
        sums = [(1, entered(span, term, probe)), (1, numbers), (-1, entered(rest, shorter, probe))]
        pushed = through_inner(after, probe, -1)
        return [*((as_term(sign), each) for sign, each in sums), *pushed]

    return by_inner_products(term, after, steps)
