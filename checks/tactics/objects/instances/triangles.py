"""The triangle inequality, along the ways in which an object is made of others whose norms are in play."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import add

from specbound.checks.tactics.core.facts import Fact, combine, noted
from specbound.checks.tactics.core.library import lemma
from specbound.checks.tactics.core.polynomials import Poly
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import by_law, specialized
from specbound.checks.tactics.objects.basis.equations import carried, right
from specbound.checks.tactics.objects.basis.patterns import unknowns_of
from specbound.checks.tactics.objects.basis.polynomials import divided, parts
from specbound.checks.tactics.objects.forms.normal_form import NORMS, equal, norm_name, normal
from specbound.checks.tactics.objects.forms.products import letters
from specbound.checks.tactics.objects.instances.reasons import reason_for
from specbound.checks.tactics.objects.instances.survey import Survey
from specbound.theory.logic.objects import matmul, matvec, plus, scale, transpose
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import MATRIX, VECTOR
from specbound.theory.logic.terms import Term, alike, as_term, subterms

_MAX_PIECES, _MAX_WAYS, _MAX_PRODUCTS, _MAX_TRIES = 4, 3, 70, 300
Way = list[tuple[Poly, Term]]


def _products(survey: Survey, whole: Term, length: int) -> Iterator[Term]:
    """Products of up to this many measured objects."""
    sort, matrices = sort_of(whole), survey.measured(MATRIX, *NORMS)
    if any(each.op == "transpose" for each in subterms(whole)):
        matrices += [transpose(each) for each in matrices]
    level = matrices if sort == MATRIX else survey.measured(sort, *NORMS)
    for _ in range(length - 1):
        level = [
            (matvec if sort == VECTOR else matmul)(matrix, rest) for matrix in matrices for rest in level
        ]
        level = level[:_MAX_PRODUCTS]
        yield from level


def _ways(target: Poly, pool: dict[Term, Poly], may_leave: bool) -> Iterator[Way]:
    """Combinations of few members of the pool, and if need be of leftover monomials, that give the target."""
    by_atom: dict[int, list[tuple[Term, Poly]]] = {}
    for piece, poly in pool.items():
        for coefficient, atom in parts(poly):
            by_atom.setdefault(atom, []).append((piece, coefficient))
    waiting: list[tuple[Poly, Way]] = [(target, [])]
    nearest: tuple[Poly, Way] = waiting[0]
    for rest, way in islice(waiting, _MAX_TRIES):
        if not rest:
            yield way
            continue
        if len(parts(rest)) + len(way) <= len(parts(nearest[0])) + len(nearest[1]):
            nearest = rest, way
        coefficient, atom = min(parts(rest), key=lambda part: len(by_atom.get(part[1], ())) or _MAX_TRIES)
        for piece, own in by_atom.get(atom, ()) if len(way) < _MAX_PIECES else ():
            weight = divided(coefficient, own)
            if weight is not None and all(piece is not used for _, used in way):
                waiting.append((rest - weight * pool[piece], [*way, (weight, piece)]))
    if may_leave and nearest[0]:
        yield [*nearest[1], *[(coefficient, atom.term) for coefficient, atom in parts(nearest[0])]]


def _along(survey: Survey, size: Term, way: Sequence[tuple[Poly, Term]]) -> Fact | None:
    name, index = norm_name(size), size.args[-1]
    scaled = [scale(weight.term, piece) for weight, piece in way]
    scalings = [
        by_law(survey.scope, f"{name}_scale", c=each.args[0], x=each.args[1], p=index) for each in scaled
    ]
    steps = [
        by_law(survey.scope, f"{name}_triangle", x=reduce(plus, scaled[:count]), y=scaled[count], p=index)
        for count in range(1, len(scaled))
    ]
    equations = list(filter(None, scalings))
    if len(equations) < len(scaled) or not all(steps):
        return None
    whole, bound = size.with_args([reduce(plus, scaled), *size.args[1:]]), reduce(add, map(right, equations))
    fact = combine(whole <= bound, *filter(None, steps), equations=[(1, each) for each in equations])
    # A reader is shown the norm as the goal has it, and no factor that is 1.
    shown = [_times(survey.tidy(right(each).args[0]), right(each).args[1]) for each in equations]
    tidied = [equal(survey.scope, whole, size), equal(survey.scope, bound, reduce(add, shown))]
    if all(tidied):
        fact = carried(fact, size <= reduce(add, shown), list(filter(None, tidied)))
    return noted(fact, reason_for("triangle") if steps else "")


def _times(factor: Term, size: Term) -> Term:
    return size if factor is as_term(1) else factor * size


def _of_a_sum(survey: Survey, size: Term) -> Iterator[Fact]:
    """The norm of a sum, and its square against the sum of the squares."""
    whole = size.args[0]
    f, a, b = whole.args
    yield from survey.law(f"{norm_name(size)}_total", f=f, a=a, b=b, p=size.args[-1])
    if survey.has(size**2) and (span := range_of(survey.scope, whole)):
        part = size.with_args([span.body(whole), *size.args[1:]])
        statement = lemma("cauchy-schwarz-against-ones")
        values = span.values(f=part**2, h=part)
        if fact := specialized(
            survey.scope, statement, {each: values[each[0]] for each in unknowns_of(statement.formula)}
        ):
            yield noted(fact, reason_for("cauchy_schwarz"))


def instances(survey: Survey) -> Iterator[Fact]:
    atoms = [atom for size in survey.focused(*NORMS) for atom in normal(survey.scope, size).atoms]
    for size in dict.fromkeys(atom.term for atom in atoms if atom.kind in NORMS):
        whole, sort = size.args[0], sort_of(size.args[0])
        target = survey.scope.expand(whole)
        length = max((len(letters(atom.term)) for _, atom in parts(target)), default=1)
        if size not in survey.atoms and length == 1 and whole.op != "total":
            continue
        pieces = [each for each in survey.measured(sort, *NORMS) if not alike(each, whole)]
        pool = {each: normal(survey.scope, each) for each in [*pieces, *_products(survey, whole, length)]}
        seen: set[frozenset[Term]] = {frozenset([whole])}
        for way in _ways(target, pool, may_leave=len(parts(target)) > 1):
            used = frozenset(piece for _, piece in way)
            if way and len(seen) <= _MAX_WAYS and not any(other <= used for other in seen):
                seen.add(used)
                yield from filter(None, [_along(survey, size, way)])
        if whole.op == "total":
            yield from _of_a_sum(survey, size)
