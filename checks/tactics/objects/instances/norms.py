"""Laws about norms: their signs and squares, those of products, and how one compares with another."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from specbound.checks.tactics.core.facts import Fact, combine, prefix
from specbound.checks.tactics.core.polynomials import Monomial, single, total
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, concluding, evident, law_matching
from specbound.checks.tactics.objects.basis.equations import (
    right,
    symmetric,
    transitive,
    with_arguments,
)
from specbound.checks.tactics.objects.basis.laws import conclusion, law
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.polynomials import LINEAR_OPERATIONS
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.forms.linearity import entered
from specbound.checks.tactics.objects.forms.normal_form import NORMS, norm_name, normal, normalize
from specbound.checks.tactics.objects.forms.products import is_simple
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import inner, is_scalar, norm
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, MATRIX, REAL, VECTOR
from specbound.theory.logic.terms import Term, as_term

_TRIGGERS = {
    "norm": ["spectral_matvec", "frobenius_matmul_left", "frobenius_matmul_right", "norm_transpose"],
    "norm_inf": ["norm_2_inf_matvec"],
    "spectral_norm": ["spectral_matmul", "spectral_norm_transpose"],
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
_WITH_DIMENSION = (
    *("norm_le_norm_inf", "norm_1_le_norm", "frobenius_le_norm_2_inf"),
    *("frobenius_le_spectral", "norm_2_1_le_frobenius", "norm_1_1_le_norm_2_1"),
)


def signs(scope: ProofScope, atom: Term) -> Iterator[Fact | None]:
    """What is known of an atom by itself."""
    if atom.op in NORMS:
        yield by_law(scope, f"{norm_name(atom)}_nonnegative", x=atom.args[0], p=atom.args[-1])
    if atom.op in ("rank", "schatten", "singular_value"):
        name = f"{atom.op.removesuffix('_value')}_nonnegative"
        yield law_matching(scope, name, conclusion(name).args[1], atom)
    if atom.op == "rank":
        yield law("rank_integer", A=atom.args[0])


def square_of(scope: ProofScope, size: Term) -> Fact | None:
    """The square of a Euclidean norm, multiplied out. The square itself is left as it is."""
    if is_simple(size.args[0]):
        return None
    square = symmetric(law(f"{norm_name(size)}_square", x=size.args[0]))
    return transitive(square, normalize(scope, right(square)))


def as_double_sum(scope: ProofScope, size: Term) -> Fact | None:
    """The square of the norm of a sum."""
    whole = size.args[0]
    span = range_of(scope, whole) if size.op == "norm" and whole.op == "total" else None
    if span is None:
        return None
    return transitive(symmetric(law(f"{norm_name(size)}_square", x=whole)), entered(span, whole, whole))


def without_abs(survey: Survey, fact: Fact) -> list[Fact]:
    """For `abs(a) <= b`, the two inequalities that need no cases, and itself if that `abs` is in play."""
    ordered = oriented(fact.formula)
    if ordered.op != "le" or ordered.args[0].op != "abs":
        return [fact]
    (value,), limit = ordered.args[0].args, ordered.args[1]
    above = combine(value <= limit, fact, law("abs_above_right", x=value))
    below = combine(-limit <= value, fact, law("abs_above_left", x=value))
    may_be_squared = value.op != "inner" and any(each.args[1] is as_term(2) for each in survey.terms("pow"))
    return [above, below, *([fact] if may_be_squared or survey.speaks_of(abs(value), ("abs",)) else [])]


def raised(survey: Survey, fact: Fact, goals: Sequence[Term]) -> Iterator[Fact]:
    """An even power of a bound on a norm or an absolute value that the goal has only multiplied out."""
    ordered, expand = oriented(fact.formula), survey.scope.expand
    if ordered.op not in ("le", "lt") or not all(len(expand(side)) == 1 for side in ordered.args):
        return
    sizes = [
        atom.term for side in ordered.args for atom in expand(side).atoms if atom.kind in ("abs", "norm")
    ]
    opened = [
        size
        for size in sizes
        if size.op == "abs" or not is_simple(size.args[0]) or size.args[0].op == "total"
    ]
    literals = {each.args[1].value for each in survey.terms("pow") if each.args[1].op == "num"}
    wanted = {atom for goal in goals for atom in _powers_in(survey.scope, goal)}
    for n in sorted(literals & {2, 4}):
        if any(not wanted.isdisjoint(_powers_in(survey.scope, size**n)) for size in opened):
            x, y = ordered.args
            if sign := evident(survey.scope, as_term(0) <= x):
                yield law(
                    "power_le",
                    sign,
                    combine(x <= y, fact),
                    Fact(as_term(0) <= n, "combine", products=[(Fraction(n), [])]),
                    x=x,
                    y=y,
                    z=n,
                )


def _powers_in(scope: ProofScope, term: Term) -> list[Monomial]:
    """The parts of a normal form, or of a comparison of two, that are quadratic or more in objects."""
    sides = term.args if sort_of(term) == FORMULA else [term]
    polys = [normal(scope, side) for side in sides if sort_of(side) == REAL]
    monomials = [each for poly in polys for each in poly.grouped(lambda atom: not is_scalar(atom.term))]
    return [each for each in monomials if any(n > 1 or atom.kind == "inner" for atom, n in each)]


def _speaks_of_size(survey: Survey) -> bool:
    shapes = [
        prefix(fact.formula)[2] for op in ("in_space", "has_shape") for fact in concluding(survey.scope, op)
    ]
    return "rank" in survey.operators or any(
        survey.has(size) or size.op == "num" for each in shapes for size in each.args[1:]
    )


def _comparisons(survey: Survey) -> Iterator[Fact]:
    for (sort, smaller, larger), names in _COMPARISONS.items():
        scale = _SCALES[sort]
        places = [
            place
            for place, op in enumerate(scale)
            if any(sort_of(each.args[0]) == sort for each in survey.terms(op))
        ]
        if places and min(places) <= scale.index(smaller) and scale.index(larger) <= max(places):
            for each in filter(survey.is_new, survey.measured(sort, *scale)):
                for name in names:
                    if name not in _WITH_DIMENSION or _speaks_of_size(survey):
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


def _absolute_values(survey: Survey) -> Iterator[Fact]:
    """Under an expectation, a random number minus a constant."""
    for size in survey.focused("abs") if survey.focus else ():
        poly = survey.scope.expand(size.args[0])
        groups = poly.grouped(lambda atom: survey.is_new(atom.term))
        if len(groups) > 1:
            first = total([single(monomial) * weight for monomial, weight in list(groups.items())[:1]])
            yield from survey.law("abs_triangle", c=first.term, d=(poly - first).term)


def _sums_of_norms(survey: Survey) -> Iterator[Fact]:
    for term in survey.focused("sum"):
        size = term.args[0].args[0]
        if size.op in NORMS and size.args[0].op in LINEAR_OPERATIONS:
            f, (a, b) = term.args[0].with_args(size.args[:1]), term.args[1:]
            yield from survey.law(f"{norm_name(size)}_total", f=f, a=a, b=b, p=size.args[-1])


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
    yield from _comparisons(survey)
    yield from _squares(survey)
    yield from _absolute_values(survey)
    yield from _sums_of_norms(survey)
    if {"entry", "column"} & survey.operators:
        yield from _coordinates(survey)


def of_equation(survey: Survey, equation: Fact) -> Iterator[Fact]:
    """What an equation between objects says of numbers."""
    first, second = equation.formula.args
    if sort_of(first) in (VECTOR, MATRIX) and normal(survey.scope, first) != normal(survey.scope, second):
        yield with_arguments(norm(first), {0: equation})
        others = [side for term in survey.terms("inner", "norm") for side in term.args]
        for other in dict.fromkeys(each for each in others if sort_of(each) == sort_of(first)):
            if survey.speaks_of(inner(first, other) - inner(second, other), ("inner", "norm")):
                yield with_arguments(inner(first, other), {0: equation})
