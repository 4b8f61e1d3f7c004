"""Arithmetic on terms of any sort. What does not fit raises `Misfit`, which names both sorts."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from specbound.theory.logic import objects
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, MATRIX, REAL, VECTOR, Sort
from specbound.theory.logic.terms import Term, as_term, node
from specbound.theory.syntax.meaning.products import ROW

_ZERO = as_term(0)
_MATRIX_NORMS = {"frobenius": "norm", "spectral": "spectral_norm", "2": "spectral_norm", "": "spectral_norm"}
_VECTOR_NORMS = {
    "": "norm",
    "2": "norm",
    "frobenius": "norm",
    "1": "norm_1",
    "infinity": "norm_inf",
    "p": "norm_p",
}


class Misfit(Exception):
    pass


def a(sort: Sort) -> str:
    words = {REAL: "real number", FORMULA: "statement or an event"}.get(sort, sort)
    return f"a {words}"


def sort(term: Term) -> Sort:
    return ROW if term.op == "row" else sort_of(term)


def fitted(term: Term, wanted: Sort | None) -> Term:
    """A written 0 is the zero of whatever sort is wanted."""
    return objects.zero_of(wanted) if term is _ZERO and wanted in (VECTOR, MATRIX) else term


def alike(first: Term, second: Term, verb: str) -> tuple[Term, Term]:
    first, second = fitted(first, sort(second)), fitted(second, sort(first))
    if sort(first) != sort(second):
        if FORMULA in (sort(first), sort(second)):
            raise Misfit("expected an expression, not a list or a statement")
        raise Misfit(f"cannot {verb} {a(sort(first))} and {a(sort(second))}")
    return first, second


def added(kind: str, first: Term, second: Term) -> Term:
    first, second = alike(first, second, "add" if kind == "add" else "subtract")
    if first.op == "row":
        return transposed(added(kind, first.args[0], second.args[0]))
    if sort(first) not in (REAL, VECTOR, MATRIX):
        raise Misfit(f"expected a real number, a vector or a matrix, and got {a(sort(first))}")
    return objects.plus(first, second) if kind == "add" else objects.minus(first, second)


def negative(term: Term, may_merge: bool = True) -> Term:
    """`-2` is one number, as it is in a term built in Python."""
    if sort(term) != REAL:
        return multiplied(as_term(-1), term)
    return as_term(-term.value) if may_merge and term.op == "num" and term.value > 0 else -term


def quotient(top: Term, bottom: Term, may_merge: bool = True) -> Term:
    """A fraction in lowest terms is one number; `2/4` and `1/0` stay as they are written."""
    if sort(bottom) != REAL:
        raise Misfit(f"cannot divide {a(sort(top))} by {a(sort(bottom))}")
    if sort(top) != REAL:
        return multiplied(quotient(as_term(1), bottom), top)
    if may_merge and top.op == bottom.op == "num" and top.value.denominator == bottom.value.denominator == 1:
        numerator, denominator = int(top.value), int(bottom.value)
        if denominator > 1 and Fraction(numerator, denominator).denominator == denominator:
            return as_term(Fraction(numerator, denominator))
    return top / bottom


def transposed(term: Term) -> Term:
    if sort(term) not in (VECTOR, MATRIX, ROW):
        raise Misfit(f"only a vector or a matrix has a transpose, and this is {a(sort(term))}")
    return term.args[0] if term.op == "row" else node("row" if sort(term) == VECTOR else "transpose", term)


def multiplied(first: Term, second: Term, is_dotted: bool = False) -> Term:
    sorts = sort(first), sort(second)
    if REAL in sorts and {*sorts} <= {REAL, VECTOR, MATRIX, ROW}:
        factor, other = (first, second) if sorts[0] == REAL else (second, first)
        return (
            transposed(objects.scale(factor, other.args[0]))
            if other.op == "row"
            else objects.scale(factor, other)
        )
    if sorts == (ROW, VECTOR):
        return node("inner", first.args[0], second)
    if sorts == (ROW, MATRIX):
        return transposed(node("matvec", node("transpose", second), first.args[0]))
    if sorts == (VECTOR, ROW):
        return node("outer", first, second.args[0])
    if sorts == (VECTOR, VECTOR) and is_dotted:
        return node("inner", first, second)
    if sorts in ((MATRIX, MATRIX), (MATRIX, VECTOR)):
        return node("matmul" if sorts[1] == MATRIX else "matvec", first, second)
    advice = "; write an inner product or a transpose" if sorts == (VECTOR, VECTOR) else ""
    raise Misfit(f"cannot multiply {a(sorts[0])} by {a(sorts[1])}{advice}")


def product(factors: Sequence[tuple[str, Term]]) -> Term:
    """Each factor has its kind: "divisor", "dotted" or any other.

    `x^T A y` is the inner product of x and `A y`.
    """
    result, rest = factors[0][1], list(factors[1:])
    while rest:
        kind, factor = rest.pop(0)
        end = next((place for place, (_, later) in enumerate(rest) if sort(later) != MATRIX), None)
        if result.op == "row" and sort(factor) == MATRIX and end is not None and sort(rest[end][1]) == VECTOR:
            factor = reduce(multiplied, [later for _, later in rest[: end + 1]], factor)
            del rest[: end + 1]
        result = (
            quotient(result, factor) if kind == "divisor" else multiplied(result, factor, kind == "dotted")
        )
    return result


def norm(kind: str, operand: Term, order: Term | None) -> Term | None:
    """None for a norm that the signature does not have."""
    operand = operand.args[0] if operand.op == "row" else operand
    orders = [] if order is None else [order]
    if sort(operand) == REAL and kind in _VECTOR_NORMS and kind != "p":
        return abs(operand)
    if sort(operand) == VECTOR and kind in _VECTOR_NORMS:
        return node(_VECTOR_NORMS[kind], operand, *orders)
    if sort(operand) == MATRIX and kind in ("nuclear", "star"):
        return node("schatten", operand, 1)
    if sort(operand) == MATRIX and kind == "schatten" and order is not None:
        return node("schatten", operand, order) ** quotient(as_term(1), order)
    if sort(operand) == MATRIX and (kind in _MATRIX_NORMS or kind.startswith("norm_")):
        return node(_MATRIX_NORMS.get(kind, kind), operand)
    if sort(operand) in (REAL, VECTOR) and kind not in ("star", "p"):
        raise Misfit(f"this is a norm of a matrix, and it is taken of {a(sort(operand))}")
    return None
