"""Puts everything under one sum or one expectation, and compares the bodies."""

from collections.abc import Iterator

from specbound.checks.tactics.core.facts import noted
from specbound.checks.tactics.core.polynomials import ZERO, Poly, power, total
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, Span, domain_of, range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, evident
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.polynomials import divided
from specbound.checks.tactics.objects.descents.comparison import Comparison, Findings, sides_of
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.instances.reasons import reason_for
from specbound.theory.logic.objects import cardinality, indicator, is_scalar
from specbound.theory.logic.terms import Term, apply, as_term, node, subterms

MEANS = ("expectation", "probability", "variance", "covariance")
WORDS = {"sum": "term by term", "set_sum": "term by term", "expectation": "outcome by outcome"}
_MAX_TRADES = 4


def integrand(span: Span, term: Term) -> Term | None:
    """A body of which the term is the sum or the expectation over this range."""
    if term.op in (*MEANS, *ADDITIVE) and domain_of(term) == span.domain:
        if term.op in ("variance", "covariance"):
            first, last = (apply(term.args[place], span.variable) for place in (1, -1))
            centred = [each - span.of(each) for each in (first, last)]
            return centred[0] ** 2 if first is last else centred[0] * centred[1]
        return indicator(span.body(term)) if term.op == "probability" else span.body(term)
    if span.op == "expectation" and term.op in ("sum", "set_sum") and _has_mean(span, term):
        # A sum of expectations is the expectation of a sum.
        indices = range_of(span.scope, term)
        return indices.of(under(span, indices.scope.expand(indices.body(term)))[0].term) if indices else None
    return None


def _has_mean(span: Span, term: Term) -> bool:
    return any(each.op in MEANS and domain_of(each) == span.domain for each in subterms(term))


def under(span: Span, poly: Poly) -> tuple[Poly, Poly]:
    """A body for what is linear in sums over the range, and the rest. An expectation takes in all."""
    bodies = {atom: found for atom in poly.atoms if (found := integrand(span, atom.term)) is not None}
    groups = poly.grouped(bodies.__contains__).items()
    linear = {monomial[0][0]: weight for monomial, weight in groups if [n for _, n in monomial] == [1]}
    body = total(weight * span.scope.expand(bodies[atom]) for atom, weight in linear.items())
    rest = poly - total(weight * power(atom, 1) for atom, weight in linear.items())
    return (body + rest, ZERO) if span.op == "expectation" else (body, rest)


def _spans(goal: Comparison, poly: Poly) -> list[Span]:
    binders = [atom.term for atom in poly.atoms if atom.kind in (*MEANS, *ADDITIVE)]
    spans = dict.fromkeys(filter(None, (range_of(goal.scope, each) for each in binders)))
    # In a goal about one outcome, an expectation is only a constant.
    outcomes = {domain for domain, each in goal.scope.ranging.items() if each.symbol in goal.formula.free}
    return [span for span in spans if span.op != "expectation" or span.domain not in outcomes]


def _shares(goal: Comparison, span: Span, rest: Poly) -> Iterator[Poly]:
    """What each term of a sum may take of the part of the goal that is outside it."""
    if rest and not any(each.op in (*ADDITIVE, "total") for each in subterms(rest.term)):
        count = cardinality(*span.domain) if span.op == "set_sum" else span.domain[1] - span.domain[0] + 1
        terms = normal(goal.scope, count)
        yield (terms and divided(rest, terms)) or goal.scope.expand(rest.term / terms.term)
    yield ZERO


def _merged(goal: Comparison, gap: Poly) -> Findings:
    for span in _spans(goal, gap) if not is_scalar(gap.term) else ():
        body, rest = under(span, gap)
        for share in _shares(goal, span, rest) if span.varies(body.term) else ():
            subgoal = goal.from_gap(body + share)
            if span.op == "expectation" and goal.formula.op in ("lt", "gt"):
                subgoal = node("lt", *subgoal.args)
            if pointwise := goal.prove(span.scope, subgoal):
                yield [noted(span.lifted(pointwise), WORDS[span.op])]
                break


def merged(goal: Comparison) -> Findings:
    written, multiplied_out = goal.gaps[0], goal.gaps[-1]
    yield from _merged(goal, written)
    if _spans(goal, written) != _spans(goal, multiplied_out) or not _is_linear(written):
        yield from _merged(goal, multiplied_out)


def _is_linear(gap: Poly) -> bool:
    """Whether every sum and expectation stands by itself, so that multiplying out would show no other."""
    nested = [atom for atom in gap.atoms if atom.kind not in (*MEANS, *ADDITIVE)]
    hides_one = any(
        each.op in (*MEANS, *ADDITIVE, "total") for atom in nested for each in subterms(atom.term)
    )
    return not hides_one and all(atom.kind not in ("variance", "covariance") for atom in gap.atoms)


def _outside_binders(poly: Poly) -> Poly:
    return poly.grouped(lambda atom: atom.kind in ADDITIVE).get((), ZERO)


def after_a_trade(goal: Comparison) -> Findings:
    """Trades a constant for the sum or the expectation that a hypothesis bounds by it, and then merges."""
    gap, wanted = goal.gaps[-1], _outside_binders(goal.gaps[-1])
    comparisons = [fact for fact in goal.given.facts() if oriented(fact.formula).op in ("le", "lt", "eq")]
    gaps = [
        goal.scope.expand(large - small) for small, large in (oriented(f.formula).args for f in comparisons)
    ]
    trades = [
        pair
        for pair in zip(comparisons, gaps, strict=True)
        if _outside_binders(pair[1]) not in (pair[1], ZERO)
    ]
    for fact, known in trades[:_MAX_TRADES] if wanted and wanted != gap else ():
        outside = _outside_binders(known)
        weight = divided(wanted, outside)
        if weight is None and evident(goal.scope, node("ne", outside.term, 0)):
            weight = goal.scope.expand(wanted.term / outside.term)
        if weight is not None and (fact.formula.op == "eq" or evident(goal.scope, as_term(0) <= weight.term)):
            for found in _merged(goal, gap - wanted - weight * (known - outside)):
                yield [*found, fact]


def through_jensen(goal: Comparison) -> Findings:
    """Moves a convex function on the smaller side, or a concave one on the larger, under the expectation."""
    gap = goal.gaps[-1]
    small, large = sides_of(gap)
    for side, other, shapes in ((small, large, ("exp", "abs")), (large, small, ("log", "sqrt"))):
        for atom in [each for each in side.atoms if each.kind in shapes and not goal.is_equation]:
            argument, linear = goal.scope.expand(atom.term.args[0]), gap.linear_in(atom)
            span = next((each for each in _spans(goal, argument) if each.op == "expectation"), None)
            if span is None or linear is None or not _has_mean(span, other.term):
                continue
            body = under(span, argument)[0].term
            if step := by_law(goal.scope, f"jensen_{atom.kind}", **span.values(f=body)):
                moved = goal.scope.expand(span.of(atom.term.with_args([body])))
                if rest := goal.prove(goal.scope, goal.from_gap(linear[0] * moved + linear[1])):
                    yield [noted(step, reason_for("jensen")), rest]


def through_a_tangent(goal: Comparison) -> Findings:
    """Frees an expectation from a logarithm on the smaller side, or from an exponential on the larger."""
    gap = goal.gaps[-1]
    for side, kind, offset in zip(sides_of(gap), ("log", "exp"), (-1, 1), strict=True):
        for atom in [each for each in side.atoms if each.kind == kind and not goal.is_equation]:
            argument, linear = goal.scope.expand(atom.term.args[0]), gap.linear_in(atom)
            step = (
                linear and _spans(goal, argument) and by_law(goal.scope, f"{kind}_tangent", x=argument.term)
            )
            if (
                linear
                and step
                and (
                    rest := goal.prove(goal.scope, goal.from_gap(linear[0] * (argument + offset) + linear[1]))
                )
            ):
                yield [noted(step, "a tangent bound"), rest]
