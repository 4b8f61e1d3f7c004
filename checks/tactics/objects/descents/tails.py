"""Bounds a probability by an expectation, or by the probabilities in the hypotheses."""

from collections.abc import Iterator

from specbound.checks.tactics.core.facts import noted
from specbound.checks.tactics.core.polynomials import ONE, Atom, Poly, total
from specbound.checks.tactics.objects.basis.binders import Span, range_of
from specbound.checks.tactics.objects.basis.conditions import evident
from specbound.checks.tactics.objects.basis.consequences import ORDERS
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.descents.comparison import Comparison, Findings
from specbound.checks.tactics.objects.descents.merging import under
from specbound.checks.tactics.objects.forms.means import replaced
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.instances.chances import bodies
from specbound.checks.tactics.objects.multiples import gap_of
from specbound.theory.logic.terms import Term, as_term

_MAX_CANDIDATES = 4


def _at_threshold(span: Span, body: Term, value: Term, threshold: Term) -> Term | None:
    """The body where the random value is at the threshold, if that leaves nothing random."""
    candidates = [replaced(body, value, threshold)]
    gap = normal(span.scope, (value.args[0] if value.op == "abs" else value) - threshold)
    for atom in gap.atoms:
        linear = gap.linear_in(atom) if span.varies(atom.term) else None
        if linear and not span.varies(linear[0].term):
            slope, rest = linear
            root = (rest * (-1 / slope.value)).term if slope.value else -rest.term / slope.term
            candidates += [replaced(form, atom.term, root) for form in (body, normal(span.scope, body).term)]
    levels = (normal(span.scope, each).term for each in candidates)
    return next((level for level in levels if not span.varies(level)), None)


def _markov_candidates(goal: Comparison) -> Iterator[tuple[Span, Term]]:
    """Inequalities `level * indicator <= body`, for the expectations in play."""
    listed = list(bodies(goal.given.survey))
    for span, event in listed:
        if event.op != "indicator" or event.args[0].op not in ORDERS:
            continue
        low, high = oriented(event.args[0]).args
        value, threshold = (high, low) if span.varies(high) else (low, high)
        if span.varies(threshold):
            value, threshold = high - low, as_term(0)
        seen: set[Poly] = set()
        for body in [each for other, each in listed if other is span and each.op != "indicator"]:
            level = _at_threshold(span, body, value, threshold) if evident(span.scope, 0 <= body) else None
            if level is not None and (form := normal(span.scope, body)) not in seen:
                seen.add(form)
                yield span, level * event <= body


def markov(goal: Comparison) -> Findings:
    for _, (span, formula) in zip(range(_MAX_CANDIDATES), _markov_candidates(goal), strict=False):
        if not goal.is_equation and (pointwise := goal.prove(span.scope, formula)):
            yield [noted(span.lifted(pointwise), "Markov's inequality")]


def _is_probability(atom: Atom) -> bool:
    return atom.kind == "expectation" and "indicator" in repr(atom.term.args[1])


def _bad_event(span: Span, gap: Poly) -> Poly | None:
    """The indicator of the event whose probability an inequality bounds from above."""
    chances = Poly({m: c for m, c in gap if len(m) == 1 and _is_probability(m[0][0])})
    if not chances or {abs(weight) for _, weight in chances} != {1}:
        return None
    body = under(span, chances)[0]
    lowest = min(body, key=lambda item: len(item[0]))
    return -body if lowest[1] < 0 else ONE - body


def union_bound(goal: Comparison) -> Findings:
    """The goal's bad event happens only if that of some hypothesis does."""
    gap = goal.gaps[-1]
    span = next((range_of(goal.scope, atom.term) for atom in gap.atoms if _is_probability(atom)), None)
    if span is None or goal.is_equation or (own := _bad_event(span, gap)) is None:
        return
    bounds = [gap_of(goal.scope, fact.formula) for fact in goal.given.facts() if fact.formula.op in ORDERS]
    others = list(dict.fromkeys(each for bound in bounds if (each := _bad_event(span, bound)) is not None))
    if others and (pointwise := goal.prove(span.scope, own.term <= total(others).term)):
        yield [noted(span.lifted(pointwise), "the union bound")]
