"""Carries facts about a general term to its sum, its product or its expectation."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from specbound.checks.tactics.core.facts import Fact, combine, noted
from specbound.checks.tactics.core.polynomials import Monomial, Poly, single
from specbound.checks.tactics.objects.basis.binders import Span
from specbound.checks.tactics.objects.basis.conditions import by_law, evident
from specbound.checks.tactics.objects.basis.consequences import ORDERS
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.polynomials import quotient
from specbound.checks.tactics.objects.forms.normal_form import normal
from specbound.theory.logic.terms import Term, as_term, node


def _gap(span: Span, fact: Fact) -> Poly:
    small, large = oriented(fact.formula).args
    return normal(span.scope, large - small)


def _wanted(span: Span, bodies: Sequence[Term]) -> list[Monomial]:
    return list(dict.fromkeys(each for body in bodies for each in span.by_variation(span.scope.expand(body))))


def lifted(span: Span, fact: Fact, bodies: Sequence[Term]) -> Iterator[Fact]:
    """The fact, times whatever makes it speak of one of the bodies."""
    ordered = oriented(fact.formula)
    relation = "eq" if ordered.op == "eq" else "le"
    own = [monomial for monomial in span.by_variation(_gap(span, fact)) if monomial]
    cofactors = [quotient(monomial, part) for monomial in _wanted(span, bodies) for part in own]
    for cofactor in dict.fromkeys(each for each in cofactors if each is not None):
        factor = single(cofactor).term
        formula = node(relation, *[factor * side if cofactor else side for side in ordered.args])
        if relation == "eq":
            yield span.lifted(combine(formula, equations=[(factor, fact)]))
        elif not cofactor:
            yield span.lifted(combine(formula, fact))
        elif sign := evident(span.scope, as_term(0) <= factor):
            yield span.lifted(Fact(formula, "combine", products=[(Fraction(1), [sign, fact])]))


def products(span: Span, facts: Sequence[Fact], bodies: Sequence[Term]) -> Iterator[Fact]:
    """The product of two bounds, such as `(X - a)*(b - X)`, where it has only terms that are in play."""
    bounds = [
        fact for fact in facts if fact.formula.op in ORDERS and len(span.by_variation(_gap(span, fact))) == 2
    ]
    wanted = {(), *_wanted(span, bodies)}
    for first, second in combinations(bounds[:6], 2):
        one, other = (oriented(fact.formula).args for fact in (first, second))
        product = (one[1] - one[0]) * (other[1] - other[0])
        terms = span.by_variation(normal(span.scope, product))
        if len(terms.keys() - wanted) <= 1 and any(n > 1 for each in terms.keys() & wanted for _, n in each):
            pointwise = Fact(as_term(0) <= product, "combine", products=[(Fraction(1), [first, second])])
            yield noted(span.lifted(pointwise), "multiplying two bounds")


def factorwise(span: Span, facts: Sequence[Fact], terms: Sequence[Term]) -> Iterator[Fact]:
    for term in [each for each in terms if each.args[1:] == span.domain]:
        f = span.body(term)
        for fact in facts:
            small, large = oriented(fact.formula).args if fact.formula.op in ORDERS else (None, f)
            is_bound = small is not None and normal(span.scope, small) == normal(span.scope, f)
            if is_bound and (step := by_law(span.outer, "product_le", **span.values(f=f, g=large))):
                yield noted(step, "factor by factor")
