"""Builders for terms about vectors, matrices, sets and random values. `signature.py` has their sorts."""

from collections.abc import Callable
from functools import lru_cache, partial

from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR, Sort
from specbound.theory.logic.terms import Term, TermLike, as_term, function, node

_SCALAR_NAMES = (
    "num pi sym lambda forall implies chain lesssim increasing decreasing le lt ge gt eq ne integer "
    "neg add sub mul div pow min max exp log sqrt abs floor ceil power_defined factorial binomial "
    "sum product series summable integral integrable continuous derivative"
)
SCALAR_OPERATORS = frozenset(_SCALAR_NAMES.split())


@lru_cache(maxsize=1 << 16)
def is_scalar(term: Term) -> bool:
    """Whether the term speaks of real numbers alone."""
    return term.op in SCALAR_OPERATORS and not term.sorts and all(map(is_scalar, term.args))


def _builders(names: str) -> list[Callable[..., Term]]:
    return [partial(node, name) for name in names.split()]


negated, both, either, indicator = _builders("not and or indicator")
in_space, entry, norm_1, norm_inf, norm_p = _builders("in_space entry norm_1 norm_inf norm_p")
has_shape, identity, column = _builders("has_shape identity column")
transpose, matmul, matvec, outer = _builders("transpose matmul matvec outer")
trace, rank, spectral_norm, schatten = _builders("trace rank spectral_norm schatten")
norm_2_1, norm_2_inf, norm_1_1, singular_value = _builders("norm_2_1 norm_2_inf norm_1_1 singular_value")
member, nonempty, finite, cardinality = _builders("member nonempty finite cardinality")


# The operations of a Euclidean space. On numbers they are the ordinary ones.
def zero_of(sort: Sort) -> Term:
    return {REAL: as_term(0), VECTOR: node("zero_vector"), MATRIX: node("zero_matrix")}[sort]


def plus(x: Term, y: Term) -> Term:
    return node("add" if sort_of(x) == REAL else "plus", x, y)


def minus(x: Term, y: Term) -> Term:
    return node("sub" if sort_of(x) == REAL else "minus", x, y)


def scale(factor: TermLike, x: Term) -> Term:
    return node("mul" if sort_of(x) == REAL else "scale", factor, x)


def inner(x: Term, y: Term) -> Term:
    return node("mul" if sort_of(x) == REAL else "inner", x, y)


def norm(x: Term) -> Term:
    return node("abs" if sort_of(x) == REAL else "norm", x)


def total(body: Term, index: Term, low: TermLike, high: TermLike) -> Term:
    return node("sum" if sort_of(body) == REAL else "total", function(index, body), low, high)


def over(op: str, domain: Term, variable: Term, body: TermLike) -> Term:
    """An operator on a set or a law and one function, such as `supremum` or `expectation`."""
    return node(op, domain, function(variable, body))
