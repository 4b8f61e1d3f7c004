"""Laws about expectations and probabilities: Jensen, Cauchy-Schwarz, Markov and the union bound."""

from collections.abc import Iterator
from itertools import combinations

from specbound.checks.tactics.core.facts import Fact, combine
from specbound.checks.tactics.core.library import by_lemma
from specbound.checks.tactics.core.polynomials import single
from specbound.checks.tactics.objects.basis.binders import ADDITIVE, Span, function_of, range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, evident
from specbound.checks.tactics.objects.basis.consequences import ORDERS
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.basis.signs import evident_sign
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.checks.tactics.objects.instances import given
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import norm, over
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, as_term, sqrt, subterms

_MEANS = ("expectation",)
_OF_NORMS = {"vector": ("norm", "norm_1", "norm_inf"), "matrix": ("norm", "spectral_norm")}


def signs(atom: Term) -> Iterator[Fact]:
    if atom.op == "indicator":
        yield from (law(f"indicator_{side}", p=atom.args[0]) for side in ("nonnegative", "le_one"))


def bodies(survey: Survey) -> Iterator[tuple[Span, Term]]:
    """The numbers whose expectations are in play. A variance is that of a centred square."""
    for term in survey.terms("expectation", "variance"):
        span = range_of(survey.scope, term)
        if span and sort_of(term) == REAL:
            body = span.body(term)
            yield span, (body - span.of(body)) ** 2 if term.op == "variance" else body


def _varying_part(span: Span, body: Term) -> Term:
    while body.op in ("mul", "div", "neg"):
        varying = [each for each in body.args if span.varies(each)]
        if len(varying) != 1 or (body.op == "div" and varying[0] is body.args[1]):
            break
        body = varying[0]
    return body


def _jensen(survey: Survey, span: Span, body: Term) -> Iterator[Fact]:
    values = span.values(f=body.args[-1 if body.op == "div" else 0]) if body.args else {}
    if body.op in ("abs", "exp", "log", "sqrt"):
        yield from survey.law(f"jensen_{body.op}", **values)
    elif body.op == "div" and body.args[0] is as_term(1):
        yield from survey.law("jensen_inverse", **values)
    elif body.op == "pow" and not span.varies(body.args[1]):
        for name in ("jensen_power", "jensen_root"):
            yield from survey.law(name, c=body.args[1], **values)
    elif body.op == "mul" and (logs := [each for each in body.args if each.op == "log"]):
        yield from survey.law("jensen_entropy", **span.values(f=logs[0].args[0]))
    elif body.args and body.op in _OF_NORMS.get(sort := sort_of(body.args[0]), ()):
        yield from survey.law(f"jensen_{sort}_{body.op}", **values)


def _roots(survey: Survey) -> dict[Span, list[Term]]:
    """The random numbers whose second moments are in play."""
    found: dict[Span, dict[Term, None]] = {}
    for span, body in bodies(survey):
        squares = [each.args[0] for each in subterms(body) if each.op == "pow" and each.args[1] is as_term(2)]
        poly = span.scope.expand(body)
        if len(poly) == 1 and all(exponent % 2 == 0 for _, exponent in poly.lead[0]):
            squares.append(single(tuple((atom, exponent // 2) for atom, exponent in poly.lead[0])).term)
        squares += [body] if body.op == "indicator" else []
        for root in squares:
            if span.varies(root) and root.free <= span.scope.symbols:
                found.setdefault(span, {})[root] = None
    return {span: list(roots) for span, roots in found.items()}


def _with_roots(survey: Survey, squares: Fact) -> Iterator[Fact]:
    """From `x^2 <= a*b`, that `abs(x) <= sqrt(a)*sqrt(b)`."""
    x, (a, b) = squares.formula.args[0].args[0], squares.formula.args[1].args
    y = sqrt(a) * sqrt(b)
    first, second = (by_law(survey.scope, "sqrt_square", x=each) for each in (a, b))
    if first and second and (sign := evident(survey.scope, as_term(0) <= y)):
        squared = combine(x**2 <= y**2, squares, equations=[(-(sqrt(b) ** 2), first), (-a, second)])
        yield by_lemma("root-of-square", sign, squared, x=x, y=y)


def _second_moments(survey: Survey) -> Iterator[Fact]:
    for span, roots in _roots(survey).items():
        for f, g in combinations([*roots[:6], as_term(1)], 2):
            variants = [(f, g), (abs(f), abs(g))] if "abs" in survey.operators else [(f, g)]
            for one, other in variants if survey.is_new(f, g) else ():
                is_variance = g is as_term(1) and one is f
                if is_variance or survey.speaks_of(span.of(one * other), _MEANS) or f.op == g.op == "norm":
                    for fact in survey.law("expectation_cauchy_schwarz", **span.values(f=one, g=other)):
                        yield fact
                        yield from _with_roots(survey, fact) if "sqrt" in survey.operators else ()
        for root in roots:
            if root.op == "norm" and survey.is_new(root):
                yield from _jensen(survey, span, norm(root.args[0]))


def _moments(survey: Survey) -> Iterator[Fact]:
    """Hölder's inequality, and a lower moment against a higher one."""
    powers = [
        (span, body) for span, body in bodies(survey) if body.op == "pow" and not span.varies(body.args[1])
    ]
    for (span, first), (other_span, second) in combinations(powers[:5], 2):
        (x, p), (y, q) = first.args, second.args
        if span is not other_span or (p is as_term(2) is q) or not survey.is_new(first, second):
            continue
        if x is y:
            for low, high in ((first, q / p), (second, p / q)):
                yield from survey.law("jensen_power", c=high, **span.values(f=low))
        elif x.op == y.op == "abs":
            yield from survey.law("expectation_holder", a=p, b=q, **span.values(f=x.args[0], g=y.args[0]))


def _hoeffding(survey: Survey) -> Iterator[Fact]:
    for span, body in bodies(survey):
        if body.op != "exp" or not survey.is_new(body):
            continue
        groups = [group for group in span.by_variation(normal(span.scope, body.args[0])).items() if group[0]]
        if len(groups) == 1:
            value = single(groups[0][0]).term
            if (ends := _range_of_values(span.scope, value)) is not None:
                yield from survey.law(
                    "hoeffding_lemma", c=groups[0][1].term, a=ends[0], b=ends[1], **span.values(f=value)
                )


def _range_of_values(scope: ProofScope, value: Term) -> tuple[Term, Term] | None:
    """Constant bounds on a random value, among the sides of the hypotheses about it."""
    around = Survey(scope, next(iter(scope.own_symbols)))
    around.add(value)
    sides = [
        side
        for fact in given.instances(around)
        if fact.formula.op in (*ORDERS, "eq")
        for side in fact.formula.args
    ]
    ends = [
        end
        for side in sides
        if scope.own_symbols.isdisjoint(side.free) and sort_of(side) == REAL
        for end in (side, -side)
    ]
    low = next((end for end in ends if evident(scope, end <= value)), None)
    high = next((end for end in ends if evident(scope, value <= end)), None)
    return None if low is None or high is None else (low, high)


def _nonnegative(survey: Survey) -> Iterator[Fact]:
    """A sum or an expectation of something that is plainly not negative, or is positive."""
    for term in survey.focused(*ADDITIVE):
        span = range_of(survey.scope, term)
        if span is None or sort_of(term) != REAL:
            continue
        body = span.body(term)
        if term.op == "sum" and normal(span.scope, body) == span.scope.expand(body):
            continue
        weak = evident_sign(survey.scope, term, "le")
        is_plain = weak and term.op == "expectation" and body.op != "indicator"
        yield from filter(None, [(is_plain and evident_sign(survey.scope, term, "lt")) or weak])


def _certain(survey: Survey) -> Iterator[Fact]:
    for term in survey.focused("indicator"):
        if term.args[0].op in (*ORDERS, "sym") and (holds := evident(survey.scope, term.args[0])):
            yield law("indicator_true", holds, p=term.args[0])


def _exchanges(survey: Survey) -> Iterator[Fact]:
    for term in survey.focused("expectation"):
        outer, inside = function_of(term), function_of(term).args[0]
        if inside.op == "expectation" and sort_of(term) == REAL and outer.symbol not in inside.args[0].free:
            span = range_of(survey.scope, term)
            deeper = span and range_of(span.scope, inside)
            if span and deeper:
                body = deeper.body(span.body(term))
                paired = over("expectation", inside.args[0], deeper.variable, span.of(body)).args[1]
                f = paired.with_args([function_of(paired.args[0])])
                yield from survey.law("expectation_swap", P=term.args[0], Q=inside.args[0], f=f)


def instances(survey: Survey) -> Iterator[Fact]:
    for span, body in bodies(survey):
        if survey.is_new(span.of(body)):
            yield from _jensen(survey, span, _varying_part(span, body))
    yield from _second_moments(survey)
    yield from _moments(survey)
    yield from _hoeffding(survey)
    yield from _nonnegative(survey)
    yield from _exchanges(survey)
    yield from _certain(survey) if survey.focus is None else ()
    yield from survey.triggered({"indicator": ["indicator_exists"]})
