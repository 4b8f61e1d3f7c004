"""Laws about norms, inner products and spectra."""

from collections.abc import Iterator
from itertools import combinations, permutations

from specbound.checks.tactics.core.facts import Fact, combine
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, concluding, law_matching
from specbound.checks.tactics.objects.basis.equations import (
    right,
    symmetric,
    transitive,
    with_arguments,
)
from specbound.checks.tactics.objects.basis.laws import conclusion, law
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.polynomials import is_object
from specbound.checks.tactics.objects.basis.scope import Scope
from specbound.checks.tactics.objects.forms.linearity import entered
from specbound.checks.tactics.objects.forms.normal_form import NORMS, norm_name, normal, normalize
from specbound.checks.tactics.objects.forms.products import is_simple
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import inner, matvec, norm, transpose
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import MATRIX, VECTOR
from specbound.theory.logic.terms import Term, alike, as_term

_MAX_PAIRS = 60
_TRIGGERS = {
    "norm": ["spectral_matvec", "frobenius_matmul_left", "frobenius_matmul_right", "norm_transpose"],
    "norm_inf": ["norm_2_inf_matvec"],
    "spectral_norm": ["spectral_matmul"],
    "norm_2_1": ["norm_2_1_matmul"],
    "norm_2_inf": ["norm_2_inf_matmul"],
    "rank": [
        "rank_le_columns",
        "rank_plus",
        "rank_scale",
        "rank_matmul_left",
        "rank_matmul_right",
        "rank_outer",
    ],
    "schatten": [
        *("nuclear_triangle", "nuclear_matmul", "nuclear_matmul_left", "nuclear_matmul_right"),
        *("schatten_scale", "spectral_le_schatten", "schatten_le_frobenius"),
        *("frobenius_le_nuclear", "nuclear_le_frobenius"),
    ],
    "trace": ["trace_le_nuclear"],
}
_IN_COORDINATES = {
    "entry": ["entry_le_norm_inf", "entry_matvec", "entry_total", "entry_transpose"],
    "inner": ["inner_coordinates", "inner_columns"],
    "trace": ["trace_coordinates"],
    "norm_1": ["norm_1_coordinates"],
    "norm_p": ["norm_p_coordinates"],
    "norm_2_1": ["norm_2_1_columns"],
    "norm_1_1": ["norm_1_1_columns"],
    "norm": ["row_le_norm_2_inf"],
}
# The norms in increasing order. A law that compares two is used if both lie between those in play.
_SCALES = {
    VECTOR: ("norm_inf", "norm", "norm_1"),
    MATRIX: ("norm_2_inf", "spectral_norm", "norm", "norm_2_1", "norm_1_1"),
}
_COMPARISONS = {
    (VECTOR, "norm_inf", "norm"): ["norm_inf_le_norm", "norm_le_norm_inf"],
    (VECTOR, "norm", "norm_1"): ["norm_le_norm_1", "norm_1_le_norm"],
    (MATRIX, "norm_2_inf", "spectral_norm"): ["norm_2_inf_le_spectral"],
    (MATRIX, "norm_2_inf", "norm"): ["frobenius_le_norm_2_inf"],
    (MATRIX, "spectral_norm", "norm"): ["spectral_le_frobenius", "frobenius_le_spectral"],
    (MATRIX, "norm", "norm_2_1"): ["frobenius_le_norm_2_1", "norm_2_1_le_frobenius"],
    (MATRIX, "norm_2_1", "norm_1_1"): ["norm_2_1_le_norm_1_1", "norm_1_1_le_norm_2_1"],
}


def signs(scope: Scope, atom: Term) -> Iterator[Fact | None]:
    """What is known of an atom by itself."""
    if atom.op in NORMS:
        yield by_law(scope, f"{norm_name(atom)}_nonnegative", x=atom.args[0], p=atom.args[-1])
    if atom.op in ("rank", "schatten", "singular_value"):
        name = f"{atom.op.removesuffix('_value')}_nonnegative"
        yield law_matching(scope, name, conclusion(name).args[1], atom)
    if atom.op == "rank":
        yield law("rank_integer", A=atom.args[0])


def square_of(scope: Scope, size: Term) -> Fact | None:
    """The square of a Euclidean norm, multiplied out. The square itself is left as it is."""
    if is_simple(size.args[0]):
        return None
    square = symmetric(law(f"{norm_name(size)}_square", x=size.args[0]))
    return transitive(square, normalize(scope, right(square)))


def as_double_sum(scope: Scope, size: Term) -> Fact | None:
    """The square of the norm of a sum."""
    whole = size.args[0]
    span = range_of(scope, whole) if size.op == "norm" and whole.op == "total" else None
    return span and transitive(
        symmetric(law(f"{norm_name(size)}_square", x=whole)), entered(span, whole, whole)
    )


def without_abs(survey: Survey, fact: Fact) -> list[Fact]:
    """For `abs(a) <= b`, the two inequalities that need no cases, and itself if that `abs` is in play."""
    ordered = oriented(fact.formula)
    if ordered.op != "le" or ordered.args[0].op != "abs":
        return [fact]
    (value,), limit = ordered.args[0].args, ordered.args[1]
    above = combine(value <= limit, fact, law("abs_above_right", x=value))
    below = combine(-limit <= value, fact, law("abs_above_left", x=value))
    return [above, below, *([fact] if survey.speaks_of(abs(value), ("abs",)) else [])]


def _overlap(scope: Scope, first: Term, second: Term) -> bool:
    return any(is_object(atom) and atom in scope.expand(second).atoms for atom in scope.expand(first).atoms)


def _pairs(survey: Survey, sort: str) -> list[tuple[Term, Term]]:
    """Objects whose inner product is in play, as written or once multiplied out."""
    measured = survey.measured(sort, *NORMS, "schatten")
    pairs = [pair for pair in combinations(measured, 2) if survey.is_new(*pair)][:_MAX_PAIRS]
    pairs = [pair for pair in pairs if not _overlap(survey.scope, *pair)]
    if sort == MATRIX:
        pairs += [(first, transpose(second)) for first, second in pairs]
    pairs = [pair for pair in pairs if survey.speaks_of(inner(*pair), ("inner", "sum"))]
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
            pairs += [pair for pair in images if survey.speaks_of(inner(*pair), ("inner",))]
    return list(dict.fromkeys([*pairs, *written]))


def _inner_products(survey: Survey) -> Iterator[Fact]:
    ops = survey.operators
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


def _comparisons(survey: Survey) -> Iterator[Fact]:
    for (sort, smaller, larger), names in _COMPARISONS.items():
        scale = _SCALES[sort]
        places = [place for place, op in enumerate(scale) if survey.measured(sort, op)]
        if places and min(places) <= scale.index(smaller) and scale.index(larger) <= max(places):
            for each in filter(survey.is_new, survey.measured(sort, *scale)):
                for name in names:
                    yield from survey.law(name, x=each, A=each)
    for size in survey.focused("norm_p"):
        x, p = size.args
        for name in ("norm_inf_le_norm_p", "norm_p_le_norm_inf") if "norm_inf" in survey.operators else ():
            yield from survey.law(name, x=x, p=p)
        others = [each.args[1] for each in survey.terms("norm_p") if each.args[1] is not p]
        for q in [*others, *[as_term(n) for n, op in ((1, "norm_1"), (2, "norm")) if op in survey.operators]]:
            for name in ("norm_p_decreasing", "norm_p_le_norm_p"):
                yield from survey.law(name, x=x, p=p, q=q)
                yield from survey.law(name, x=x, p=q, q=p)


def _spectra(survey: Survey) -> Iterator[Fact]:
    for size in survey.focused("rank"):
        yield from survey.law("rank_le_columns", A=transpose(size.args[0]))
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
    for fact in concluding(survey.scope, "semidefinite"):
        vectors = [side for term in survey.focused("inner") for side in term.args if sort_of(side) == VECTOR]
        for x in dict.fromkeys(vectors) if fact.formula.op == "semidefinite" else ():
            if survey.speaks_of(inner(x, matvec(fact.formula.args[0], x)), ("inner",)):
                yield from survey.law("semidefinite_form", A=fact.formula.args[0], x=x)


def _coordinates(survey: Survey) -> Iterator[Fact]:
    yield from survey.triggered(_IN_COORDINATES)
    for sort, name in ((VECTOR, "inner_coordinates"), (MATRIX, "inner_columns")):
        for each in filter(survey.is_new, survey.measured(sort, "norm")):
            yield from survey.law(name, x=each, y=each, A=each, B=each)


def _squares(survey: Survey) -> Iterator[Fact]:
    """A square that has been multiplied out is still not negative."""
    for square in survey.focused("pow"):
        size = square.args[0]
        if square.args[1] is as_term(2) and size.op == "norm" and not is_simple(size.args[0]):
            yield law("square_nonnegative", x=size)


def of_products(survey: Survey) -> Iterator[Fact]:
    """The laws that take a term apart. They soon run out, and so may be repeated until they do."""
    return survey.triggered(_TRIGGERS)


def instances(survey: Survey) -> Iterator[Fact]:
    yield from _inner_products(survey)
    yield from _comparisons(survey)
    yield from _spectra(survey)
    yield from _squares(survey)
    if {"entry", "column"} & survey.operators:
        yield from _coordinates(survey)


def of_equation(survey: Survey, equation: Fact) -> Iterator[Fact]:
    """What an equation between objects says of numbers."""
    first, second = equation.formula.args
    if normal(survey.scope, first) != normal(survey.scope, second):
        yield with_arguments(norm(first), {0: equation})
        others = [side for term in survey.terms("inner", "norm") for side in term.args]
        for other in dict.fromkeys(each for each in others if sort_of(each) == sort_of(first)):
            if survey.speaks_of(inner(first, other) - inner(second, other), ("inner", "norm")):
                yield with_arguments(inner(first, other), {0: equation})
