"""The inequalities of Cauchy-Schwarz and Hölder, for the inner products in play."""

from collections.abc import Iterator
from itertools import combinations, permutations

from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.objects.basis.conditions import shape
from specbound.checks.tactics.objects.basis.polynomials import is_object
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.forms.normal_form import NORMS
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import identity, inner, matvec, transpose
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import MATRIX, VECTOR
from specbound.theory.logic.terms import Term, alike

_MAX_PAIRS = 60


def _overlap(scope: ProofScope, first: Term, second: Term) -> bool:
    return any(is_object(atom) and atom in scope.expand(second).atoms for atom in scope.expand(first).atoms)


def _pairs(survey: Survey, sort: str) -> list[tuple[Term, Term]]:
    """Objects whose inner product is in play, as written or once multiplied out."""
    measured = survey.measured(sort, *NORMS, "schatten")
    pairs = [pair for pair in combinations(measured, 2) if survey.is_new(*pair)][:_MAX_PAIRS]
    pairs = [pair for pair in pairs if not _overlap(survey.scope, *pair)]
    if sort == MATRIX:
        pairs += [(first, transpose(second)) for first, second in pairs]
    pairs = [pair for pair in pairs if survey.speaks_of(inner(*pair), ("inner", "sum"), every=False)]
    for matrix in [term.args[0] for term in survey.focused("trace") if sort == MATRIX and measured]:
        if known := shape(survey.scope, matrix):
            pairs.append((matrix, identity(known.formula.args[2])))
    written = [
        (term.args[0], term.args[1])
        for term in survey.focused("inner")
        if sort_of(term.args[0]) == sort and not alike(*term.args)
    ]
    if sort == VECTOR:
        for matrix in survey.measured(MATRIX, *NORMS):
            images = [
                (x, matvec(matrix, y))
                for x in measured[:5]
                for y in measured[:5]
                if survey.is_new(matrix, x, y)
            ]
            pairs += [pair for pair in images if survey.speaks_of(inner(*pair), ("inner",), every=False)]
    return list(dict.fromkeys([*pairs, *written]))


def instances(survey: Survey) -> Iterator[Fact]:
    ops = survey.operators
    for x in survey.measured(VECTOR, "norm") if {"norm_1", "norm_inf"} <= ops else ():
        yield from survey.law("holder_1_inf", x=x, y=x) if survey.is_new(x) else ()
    exponents = list(dict.fromkeys(each.args[1] for each in survey.terms("norm_p")))
    for sort in (VECTOR, MATRIX):
        for pair in _pairs(survey, sort):
            yield from survey.law(f"{sort}_cauchy_schwarz", x=pair[0], y=pair[1])
            for x, y in permutations(pair):
                if sort == VECTOR and {"norm_1", "norm_inf"} & ops:
                    yield from survey.law("holder_1_inf", x=x, y=y)
                for p, q in permutations(exponents, 2) if sort == VECTOR else ():
                    yield from survey.law("holder", x=x, y=y, p=p, q=q)
                if sort == MATRIX and "schatten" in ops:
                    yield from survey.law("holder_nuclear", A=x, B=y)
                if sort == MATRIX and "norm_2_1" in ops:
                    yield from survey.law("holder_mixed", A=x, B=y)
