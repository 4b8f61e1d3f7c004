"""Laws about sets: suprema, sums over them, their sizes and their covers."""

from collections.abc import Iterator
from itertools import permutations

from specbound.checks.tactics.core.facts import Fact, prefix
from specbound.checks.tactics.objects.basis.conditions import by_law, concluding
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.instances.given import members
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import is_scalar, norm, scale
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL, VECTOR
from specbound.theory.logic.terms import Term

_MAX_MEMBERS = 6


def signs(scope: ProofScope, atom: Term) -> Iterator[Fact | None]:
    if atom.op in ("cardinality", "covering_number"):
        values = dict(zip("Sre", atom.args, strict=False))
        for part in ("integer", "nonnegative", "positive"):
            yield by_law(scope, f"{atom.op.removesuffix('_number')}_{part}", **values)


def _on_the_boundary(survey: Survey, term: Term) -> Iterator[Term]:
    """Where an inner product is largest on a ball: along its other argument."""
    elements, function = term.args
    if elements.op == "such_that" and function.symbol_sorts == (VECTOR,):
        radii = [
            each for each in survey.terms("sym", "num") if is_scalar(each) and each.free <= elements.free
        ]
        for direction in survey.measured(VECTOR, "norm")[:2]:
            yield from (scale(radius / norm(direction), direction) for radius in radii[:4])


def _values(survey: Survey) -> Iterator[Fact]:
    for term in survey.terms("supremum", "infimum", "set_sum"):
        S, f = term.args
        points = [each for each in members(survey, S) if survey.is_new(term, each)]
        for y in [*points[:_MAX_MEMBERS], *_on_the_boundary(survey, term)]:
            yield from survey.law(
                "set_sum_term_le" if term.op == "set_sum" else f"{term.op}_bounds", S=S, f=f, y=y
            )
    for term in survey.terms("sum") if survey.focus is None else ():
        f, a, b = term.args
        for j in members(survey, Term("range", (a, b)))[:_MAX_MEMBERS]:
            if survey.is_new(term, j) and j is not a and j is not b:
                yield from survey.law("sum_term_le", f=f, a=a, b=b, j=j)


def _sizes(survey: Survey) -> Iterator[Fact]:
    for first, second in permutations(survey.focused("cardinality"), 2):
        if sort_of(first.args[0]) == sort_of(second.args[0]):
            yield from survey.law("cardinality_le", S=first.args[0], T=second.args[0])
    covers = survey.focused("covering_number")
    for first, second in permutations(covers, 2):
        if sort_of(first.args[0]) == sort_of(second.args[0]):
            yield from survey.law(
                "covering_le", **dict(zip("SreTsd", (*first.args, *second.args), strict=True))
            )
    for cover in covers:
        S, r, e = cover.args
        yield from survey.law("covering_le_cardinality", S=S, r=r, e=e)
        if sort_of(S) == f"set of {VECTOR}":
            yield from _volume(survey, S, e)


def _volume(survey: Survey, elements: Term, radius: Term) -> Iterator[Fact]:
    stated = [fact.formula for op in ("in_space", "le") for fact in concluding(survey.scope, op)]
    sides = [prefix(formula)[2].args[1] for formula in stated]
    numbers = [*sides, *[each for each in survey.terms("sym", "num") if sort_of(each) == REAL]]
    numbers = [
        each for each in dict.fromkeys(numbers) if each.free <= survey.scope.symbols and is_scalar(each)
    ]
    for d, R in permutations(numbers[:6], 2):
        yield from survey.law("covering_volume", S=elements, e=radius, d=d, R=R)


def instances(survey: Survey) -> Iterator[Fact]:
    yield from _values(survey)
    yield from _sizes(survey)
