"""Laws about rank, singular values and semidefinite matrices."""

from collections.abc import Iterator
from itertools import combinations

from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.objects.basis.conditions import concluding
from specbound.checks.tactics.objects.forms.products import letters
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import inner, matvec, minus, plus, transpose
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import MATRIX, VECTOR
from specbound.theory.logic.terms import as_term, node


def _as_another_term(survey: Survey) -> Iterator[Fact]:
    """Laws that fit only once a difference is read as a sum, or a matrix as a transpose."""
    for size in survey.focused("rank", "schatten"):
        if size.args[0].op == "minus":
            A, B = size.args[0].args
            name = "rank_plus" if size.op == "rank" else "nuclear_triangle"
            yield from survey.law(name, A=A, B=node("scale", -1, B))
    for size in survey.focused("spectral_norm"):
        product = size.args[0]
        if product.op == "matmul" and product.args[1] is transpose(product.args[0]):
            yield from survey.law("spectral_gram", A=product.args[1])
    for size in survey.focused("rank"):
        yield from survey.law("rank_le_columns", A=transpose(size.args[0]))


def _singular_values(survey: Survey) -> Iterator[Fact]:
    for size in survey.focused("schatten"):
        A, p = size.args
        others = [each.args[1] for each in survey.terms("schatten") if each.args[0] is A and each is not size]
        for q in [*others, as_term(0), as_term(2)]:
            yield from survey.law("schatten_le_schatten", A=A, p=p, q=q)
            yield from survey.law("schatten_le_schatten", A=A, p=q, q=p)
    for value in survey.focused("singular_value"):
        A, j = value.args
        for i in [
            as_term(1),
            *[each.args[1] for each in survey.terms("singular_value") if each is not value],
        ]:
            yield from survey.law("singular_decreasing", A=A, i=i, j=j)
        for name in ("singular_positive", "singular_beyond"):
            yield from survey.law(name, A=A, i=j)
    if "singular_value" in survey.operators:
        for A in survey.measured(MATRIX, "norm"):
            yield from survey.law("schatten_spectrum", A=A, p=2)
        yield from survey.triggered({"schatten": ["schatten_spectrum"]})


def _quadratic_forms(survey: Survey) -> Iterator[Fact]:
    for fact in concluding(survey.scope, "semidefinite"):
        vectors = [side for term in survey.focused("inner") for side in term.args if sort_of(side) == VECTOR]
        vectors = list(dict.fromkeys(letters(each)[-1] for each in vectors))[:3]
        joined = [join(x, y) for x, y in combinations(vectors, 2) for join in (plus, minus)]
        for x in [*vectors, *joined] if fact.formula.op == "semidefinite" else ():
            if survey.speaks_of(inner(x, matvec(fact.formula.args[0], x)), ("inner",)):
                yield from survey.law("semidefinite_form", A=fact.formula.args[0], x=x)


def instances(survey: Survey) -> Iterator[Fact]:
    yield from _as_another_term(survey)
    yield from _singular_values(survey)
    yield from _quadratic_forms(survey)
