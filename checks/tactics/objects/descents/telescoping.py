"""Takes out of a sum the part that telescopes."""

from specbound.checks.tactics.core.facts import noted
from specbound.checks.tactics.core.polynomials import Poly
from specbound.checks.tactics.objects.basis.binders import Span, range_of
from specbound.checks.tactics.objects.basis.conditions import by_law
from specbound.checks.tactics.objects.basis.equations import left, right
from specbound.checks.tactics.objects.descents.comparison import Comparison, Findings
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.forms.shifts import moved, offset
from specbound.theory.logic.objects import is_scalar


def _part_at(span: Span, body: Poly, shift: int) -> Poly:
    """The terms that speak of objects at the index `k + shift`."""
    shifted = {atom for atom in body.atoms if not is_scalar(atom.term) and offset(span, atom.term) == shift}
    return Poly({monomial: value for monomial, value in body if any(atom in shifted for atom, _ in monomial)})


def telescoped(goal: Comparison) -> Findings:
    """Afterwards the sum has no term at `k + 1`, or at `k - 1`."""
    gap = goal.gaps[0]
    for atom in gap.atoms:
        span, linear = range_of(goal.scope, atom.term) if atom.kind == "sum" else None, gap.linear_in(atom)
        if span is None or linear is None:
            continue
        body = span.scope.expand(span.body(atom.term))
        later, earlier = _part_at(span, body, 1), _part_at(span, body, -1)
        primitive = moved(span, later.term, -1) if later else (-earlier).term
        step = (later or earlier) and by_law(goal.scope, "sum_telescope", **span.values(f=primitive))
        if step:
            rest = normal(span.scope, body.term - span.body(left(step)))
            value = goal.scope.expand(span.of(rest.term) + right(step) if rest else right(step))
            if remainder := goal.prove(goal.scope, goal.from_gap(linear[0] * value + linear[1])):
                yield [noted(step, "telescoping"), remainder]
