"""One form for each product of matrices and vectors, and for each inner product of two such products."""

from collections.abc import Callable, Iterator

from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.objects.basis.binders import range_of
from specbound.checks.tactics.objects.basis.conditions import by_law
from specbound.checks.tactics.objects.basis.equations import (
    right,
    same,
    symmetric,
    transitive,
    with_arguments,
)
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.polynomials import LINEAR_OPERATIONS, order_key
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.forms.linearity import entered, swapped
from specbound.theory.logic.objects import outer, transpose
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import VECTOR
from specbound.theory.logic.terms import Term, alike

Normalize = Callable[[ProofScope, Term], Fact]
PRODUCTS = ("matvec", "matmul")


def letters(word: Term) -> list[Term]:
    """The factors of a product that is bracketed to the right."""
    return [word.args[0], *letters(word.args[1])] if word.op in PRODUCTS else [word]


def is_simple(vector: Term) -> bool:
    """Whether the square of its norm has nothing to multiply out."""
    return vector.op not in (*PRODUCTS, *LINEAR_OPERATIONS, "outer", "transpose", "identity")


def _word_key(factors: list[Term]) -> list[tuple[bool, str]]:
    # A sum comes first, since an inner product enters the one on its left.
    return [(factor.op != "total", order_key(factor)) for factor in factors]


def _of_vectors(scope: ProofScope, term: Term, normalize: Normalize) -> Fact | None:
    first, second = term.args
    if first.op == "matvec":
        return law("matvec_adjoint", A=first.args[0], x=first.args[1], y=second)
    if second.op == "matvec" and second.args[0].op in ("expectation", "total"):
        (gathered, y), span = second.args, range_of(scope, second.args[0])
        if span:
            as_matrices = transitive(swapped(term), law("matvec_inner", A=gathered, x=y, y=first))
            return transitive(as_matrices, entered(span, gathered, outer(first, y)))
    *matrices, last = letters(second)
    mirrored = [right(normalize(scope, transpose(matrix))) for matrix in reversed(matrices)]
    return swapped(term) if _word_key([last, *mirrored]) < _word_key([first, *matrices]) else None


def _rotations(term: Term) -> Iterator[Fact]:
    """The same trace, with each factor of the right argument alone on the left."""
    moved = swapped(term)
    while True:
        word, rest = right(moved).args
        lone = moved
        if word.op == "matmul":
            lone = transitive(moved, law("matmul_left", A=word.args[0], B=word.args[1], C=rest))
        letter, others = right(lone).args
        yield (
            transitive(lone, law("transpose_inner", A=letter.args[0], B=others))
            if letter.op == "transpose"
            else lone
        )
        if word.op != "matmul":
            return
        moved = transitive(moved, law("matmul_right", A=word.args[0], B=word.args[1], C=rest))


def _of_matrices(scope: ProofScope, term: Term, normalize: Normalize) -> Fact | None:
    first, second = term.args
    if second.op == "outer":
        return symmetric(law("matvec_inner", A=first, y=second.args[0], x=second.args[1]))
    if first.op == "matmul":
        return law("matmul_right", A=first.args[0], B=first.args[1], C=second)
    if first.op == "transpose":
        return law("transpose_inner", A=first.args[0], B=second)
    if second.op == "identity":
        known = by_law(scope, "trace_inner", A=first, d=second.args[0])
        return known and symmetric(known)
    if first.op in ("outer", "identity"):
        return swapped(term)
    best, best_key = same(term), _word_key([first, *letters(second)])
    for rotation in _rotations(term):
        letter, others = right(rotation).args
        tidied = normalize(scope, others)
        if letter.op != "identity" and (key := _word_key([letter, *letters(right(tidied))])) < best_key:
            best, best_key = transitive(rotation, with_arguments(right(rotation), {1: tidied})), key
    return best


def inner_product(scope: ProofScope, term: Term, normalize: Normalize) -> Fact | None:
    """One step towards the form in which the left argument is the least factor."""
    first, second = term.args
    if alike(first, second) and is_simple(first):
        return law(f"{sort_of(first)}_norm_square", x=first)
    step = (_of_vectors if sort_of(first) == VECTOR else _of_matrices)(scope, term, normalize)
    if (step is None or right(step) is term) and first.op == "total" and (span := range_of(scope, first)):
        return entered(span, first, second)
    return step
