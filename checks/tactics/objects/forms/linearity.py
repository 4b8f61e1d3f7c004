"""Identities between linear combinations of vectors or matrices, proved through their inner products."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from specbound.checks.tactics.core.facts import Fact, introduce
from specbound.checks.tactics.core.polynomials import ONE, single
from specbound.checks.tactics.objects.basis.binders import Span, weighted
from specbound.checks.tactics.objects.basis.equations import (
    by_algebra,
    lazily,
    right,
    same,
    symmetric,
    transitive,
)
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.polynomials import LINEAR_OPERATIONS, is_object, parts
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.theory.logic.objects import inner, plus, scale, zero_of
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, as_term, forall, var

Multiples = list[tuple[Term, Fact]]
# No reader makes this name, and the blocks that bind it never nest.
_PROBE = "_probe"


def _pushed(combination: Term, weight: Term, rule: Callable[[Term], Fact]) -> Iterator[tuple[Term, Fact]]:
    """The equations that push a linear function through a combination, down to its atoms."""
    if combination.op in LINEAR_OPERATIONS:
        yield weight, rule(combination)
    if combination.op == "scale":
        yield from _pushed(combination.args[1], weight * combination.args[0], rule)
    elif combination.op in ("plus", "minus"):
        yield from _pushed(combination.args[0], weight, rule)
        yield from _pushed(combination.args[1], weight if combination.op == "plus" else -weight, rule)


def _through(prefix: str, combination: Term, fixed: dict[str, Term], sign: int = 1) -> Multiples:
    """`prefix` begins the names of the function's laws, and `fixed` gives their other symbols."""

    def rule(part: Term) -> Fact:
        names = ("c x", "c A") if part.op == "scale" else ("x y", "A B")
        values = {name: value for each in names for name, value in zip(each.split(), part.args, strict=False)}
        return law(f"{prefix}_{part.op.partition('_')[0]}", **values, **fixed)

    return list(_pushed(combination, as_term(sign), rule))


def through_inner(combination: Term, other: Term, sign: int = 1) -> Multiples:
    return _through(f"{sort_of(combination)}_inner", combination, {"z": other}, sign)


def by_inner_products(before: Term, after: Term, steps: Callable[[Term], Multiples]) -> Fact:
    """Two objects are equal, since the steps equate their inner products with any third."""

    def derive() -> Fact:
        probe = var(_PROBE, sort_of(before))
        agree = by_algebra(inner(before, probe), inner(after, probe), *steps(probe))
        everywhere = introduce(forall([probe], [], agree.formula), [], agree)
        return law(f"{sort_of(before)}_extensionality", everywhere, x=before, y=after)

    return lazily(before, after, derive)


def rearranged(before: Term, after: Term) -> Fact:
    """Two combinations that have the same coefficients."""
    return by_inner_products(before, after, lambda z: through_inner(before, z) + through_inner(after, z, -1))


def swapped(product: Term) -> Fact:
    return law(f"{sort_of(product.args[0])}_inner_symmetric", x=product.args[0], y=product.args[1])


def _isolated(term: Term, place: int, probe: Term) -> Fact:
    """The inner product of a term with the probe, as that of one argument with something free of it."""
    first, last = term.args[0], term.args[-1]
    if term.op == "transpose":
        return law("transpose_inner", A=first, B=probe)
    if term.op == "matmul":
        return law(("matmul_left", "matmul_right")[place], A=first, B=last, C=probe)
    if term.op == "matvec":
        return law(("matvec_inner", "matvec_adjoint")[place], A=first, x=last, y=probe)
    as_vectors = transitive(
        swapped(inner(term, probe)), symmetric(law("matvec_inner", A=probe, x=last, y=first))
    )
    adjoint = law("matvec_adjoint", A=probe, x=last, y=first) if place else swapped(right(as_vectors))
    return transitive(as_vectors, adjoint)


def distributed(scope: ProofScope, term: Term, place: int) -> Fact:
    """A product or a linear function, multiplied out over the combination that is its argument at `place`."""
    combination = term.args[place]
    pieces = [
        (factor.term, term.with_args([*term.args[:place], atom.term, *term.args[place + 1 :]]))
        for factor, atom in parts(scope.expand(combination))
    ]
    if sort_of(term) == REAL:
        after = weighted(pieces) if pieces else as_term(0)
        return lazily(term, after, lambda: by_algebra(term, after, *_functional(term, place, pieces)))
    after = reduce(plus, [scale(*piece) for piece in pieces]) if pieces else zero_of(sort_of(term))

    def steps(probe: Term) -> Multiples:
        whole = _isolated(term, place, probe)
        back = [(-weight, _isolated(piece, place, probe)) for weight, piece in pieces]
        pushed = through_inner(combination, right(whole).args[1])
        return [(as_term(1), whole), *pushed, *back, *through_inner(after, probe, -1)]

    return by_inner_products(term, after, steps)


def _functional(term: Term, place: int, pieces: Sequence[tuple[Term, Term]]) -> Multiples:
    first, last = term.args[0], term.args[-1]
    if term.op != "inner":
        return _through(term.op, first, {"i": last})
    if not place:
        return through_inner(first, last)
    back = [(-weight, swapped(piece)) for weight, piece in pieces]
    return [(as_term(1), swapped(term)), *through_inner(last, first), *back]


def entered(span: Span, term: Term, other: Term) -> Fact:
    """The inner product with a sum or an expectation of objects, as a sum or an expectation of numbers."""
    return law(f"{sort_of(term)}_inner_{term.op}", z=other, **span.values(f=span.body(term)))


def split_objects(span: Span, term: Term) -> Fact:
    """A sum or an expectation of a combination, as a combination of those of its monomials."""
    body, expand = span.body(term), span.scope.expand
    pieces = []
    for monomial, weight in (
        expand(body).grouped(lambda atom: is_object(atom) or span.varies(atom.term)).items()
    ):
        ((factor, atom),) = parts(single(monomial))
        part = atom.term if factor == ONE else scale(factor.term, atom.term)
        gathered = span.of(part) if span.varies(atom.term) else scale(span.of(factor.term), atom.term)
        pieces.append((weight.term, factor.term, atom.term, gathered))
    if len(pieces) == 1 and pieces[0][0] is as_term(1) and span.varies(pieces[0][2]):
        return same(term)
    scaled = [scale(weight, gathered) for weight, _, _, gathered in pieces]
    after = reduce(plus, scaled) if pieces else zero_of(sort_of(term))

    def through(combination: Term, probe: Term, parts: Sequence[tuple[Term, Term]]) -> Fact:
        pointwise = by_algebra(inner(combination, probe), weighted(parts), *through_inner(combination, probe))
        return transitive(entered(span, span.of(combination), probe), span.split(pointwise, parts))

    def steps(probe: Term) -> Multiples:
        numbers = [(weight, factor * inner(atom, probe)) for weight, factor, atom, _ in pieces]
        found = [(as_term(1), through(body, probe, numbers or [(as_term(0), as_term(0))]))]
        for weight, factor, atom, gathered in pieces:
            number = factor * inner(atom, probe)
            if span.varies(atom):
                found.append((-weight, through(span.body(gathered), probe, [(as_term(1), number)])))
            else:
                reordered = [(inner(atom, probe), factor)]
                found.append((weight, span.split(by_algebra(number, weighted(reordered)), reordered)))
        return found + through_inner(after, probe, -1)

    return by_inner_products(term, after, steps)
