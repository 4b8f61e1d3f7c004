"""Every operator: its sorts, and the domain on which it has a value. Part of the trusted base.

docs/trust.md says what the operators mean, and the Coq library defines them. A vector is a sequence, and a
matrix an array, that is zero from some index on. So any two can be added or multiplied, and a dimension is
a hypothesis. A random value is a function of an outcome.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import TypeAlias

from specbound.theory.logic.sorts import (
    ANY,
    ARRAY,
    CLAIM,
    EUCLIDEAN,
    EUCLIDEAN_TOO,
    FORMULA,
    LINEAR,
    MATRIX,
    OTHER,
    REAL,
    THIRD,
    VECTOR,
    Sort,
    filled,
    fits,
    function_of,
    law_of,
    set_of,
)
from specbound.theory.logic.terms import COMPARISONS, Term, integer, node
from specbound.theory.logic.work import spend

Conditions: TypeAlias = Callable[..., list[Term]]


@dataclass(frozen=True)
class Operator:
    """`domain` takes the arguments, and lists the conditions under which the term has a value.

    `visits` takes a variable and the arguments, and says where a `lambda` among them is evaluated.
    """

    arguments: tuple[Sort, ...]
    result: Sort
    domain: Conditions
    visits: Conditions


def is_natural_literal(term: Term) -> bool:
    return term.op == "num" and term.value.denominator == 1 and term.value >= 0


def _always(*arguments: Term) -> list[Term]:
    return []


def _divisor(top: Term, bottom: Term) -> list[Term]:
    return [] if bottom.op == "num" and bottom.value != 0 else [node("ne", bottom, 0)]


def _power(base: Term, exponent: Term) -> list[Term]:
    return [] if is_natural_literal(exponent) else [node("power_defined", base, exponent)]


def _whole_from(least: int, number: Term) -> list[Term]:
    return [integer(number), node("le", least, number)]


def _last_counts(*arguments: Term) -> list[Term]:
    return _whole_from(1, arguments[-1])


def _whole_limits(*arguments: Term) -> list[Term]:
    return [integer(limit) for limit in arguments[-2:]]


def _stated_by(predicate: str) -> Conditions:
    return lambda *arguments: [node(predicate, *arguments)]


def _at_indices(index: Term, *arguments: Term) -> list[Term]:
    return [integer(index), arguments[-2] <= index, index <= arguments[-1]]


def _from_start(index: Term, summand: Term, start: Term) -> list[Term]:
    return [integer(index), start <= index]


def _half_open(point: Term, integrand: Term, low: Term, high: Term) -> list[Term]:
    return [low < point, point <= high]


def _at_members(element: Term, elements: Term, *others: Term) -> list[Term]:
    return [node("member", element, elements)]


_table: dict[str, Operator] = {}


def _row(
    names: str, arguments: Iterable[Sort], result: Sort, domain: Conditions, visits: Conditions = _always
) -> None:
    _table.update(dict.fromkeys(names.split(), Operator(tuple(arguments), result, domain, visits)))


_CURVE = function_of(REAL, REAL)
_SET, _LAW = set_of(ANY), law_of(ANY)
_SCORE, _CONDITION = function_of(ANY, REAL), function_of(ANY, FORMULA)
_DISTANCE, _OBJECTIVE = function_of(ANY, _SCORE), function_of(EUCLIDEAN, REAL)

# Numbers
_row("num pi", [], REAL, _always)
_row("neg exp abs floor ceil", [REAL], REAL, _always)
_row("add sub mul min max", [REAL, REAL], REAL, _always)
_row("div", [REAL, REAL], REAL, _divisor)
_row("pow", [REAL, REAL], REAL, _power)
_row("log", [REAL], REAL, lambda x: [node("lt", 0, x)])
_row("sqrt", [REAL], REAL, lambda x: [node("le", 0, x)])
_row("factorial", [REAL], REAL, lambda n: _whole_from(0, n))
_row("binomial", [REAL, REAL], REAL, lambda n, k: [*_whole_from(0, n), *_whole_from(0, k)])
_row("sum product", [_CURVE, REAL, REAL], REAL, _whole_limits, _at_indices)
_row("series", [_CURVE, REAL], REAL, lambda f, a: [integer(a), node("summable", f, a)], _from_start)
_row("summable", [_CURVE, REAL], FORMULA, lambda f, a: [integer(a)], _from_start)
_row("integral", [_CURVE, REAL, REAL], REAL, _stated_by("integrable"), _half_open)
_row("integrable", [_CURVE, REAL, REAL], FORMULA, _always, _half_open)
_row("continuous", [_CURVE, REAL], FORMULA, _always)
_row("derivative", [_CURVE, REAL, REAL], FORMULA, _always)
_row("integer", [REAL], FORMULA, _always)
_row(" ".join([*COMPARISONS, "power_defined"]), [REAL, REAL], FORMULA, _always)
_row("lesssim increasing decreasing", [REAL, REAL], CLAIM, _always)

# Logic. Of the comparisons, only `eq` takes every sort.
_row("eq", [ANY, ANY], FORMULA, _always)
_row("implies and or", [FORMULA, FORMULA], FORMULA, _always)
_row("not", [FORMULA], FORMULA, _always)
_row("indicator", [FORMULA], REAL, _always)

# Vectors and matrices alike. Of matrices, `inner` and `norm` are Frobenius's.
_row("plus minus", [ARRAY, ARRAY], ARRAY, _always)
_row("scale", [REAL, ARRAY], ARRAY, _always)
_row("total", [function_of(REAL, ARRAY), REAL, REAL], ARRAY, _whole_limits, _at_indices)
_row("inner", [ARRAY, ARRAY], REAL, _always)
_row("norm", [ARRAY], REAL, _always)

# Vectors. Indices start at 1.
_row("zero_vector", [], VECTOR, _always)
_row("in_space", [VECTOR, REAL], FORMULA, _always)
_row("entry", [VECTOR, REAL], REAL, _last_counts)
_row("vector_of", [_CURVE, REAL], VECTOR, _last_counts, lambda i, f, d: [*_whole_from(1, i), i <= d])
_row("norm_1 norm_inf", [VECTOR], REAL, _always)
_row("norm_p", [VECTOR, REAL], REAL, lambda x, p: [node("le", 1, p)])

# Matrices. `norm_2_1` sums the norms of the columns, and `norm_2_inf` is the largest norm of a row.
_row("zero_matrix", [], MATRIX, _always)
_row("has_shape", [MATRIX, REAL, REAL], FORMULA, _always)
_row("identity", [REAL], MATRIX, _last_counts)
_row("transpose", [MATRIX], MATRIX, _always)
_row("matmul", [MATRIX, MATRIX], MATRIX, _always)
_row("matvec", [MATRIX, VECTOR], VECTOR, _always)
_row("outer", [VECTOR, VECTOR], MATRIX, _always)
_row("column", [MATRIX, REAL], VECTOR, _last_counts)
_row("trace rank spectral_norm norm_2_1 norm_2_inf norm_1_1", [MATRIX], REAL, _always)
_row("singular_value", [MATRIX, REAL], REAL, _last_counts)
_row("schatten", [MATRIX, REAL], REAL, lambda matrix, p: [node("le", 0, p)])
_row("semidefinite", [MATRIX], FORMULA, _always)

# Sets, which may be empty or infinite. `range` holds the integers between its limits.
_row("member", [ANY, _SET], FORMULA, _always)
_row("nonempty finite", [_SET], FORMULA, _always)
_row("range", [REAL, REAL], set_of(REAL), _whole_limits)
_row("such_that", [_CONDITION], _SET, _always)
_row("exists", [_SET, _CONDITION], FORMULA, _always, _at_members)
_row("has_supremum has_infimum", [_SET, _SCORE], FORMULA, _always, _at_members)
_row("supremum", [_SET, _SCORE], REAL, _stated_by("has_supremum"), _at_members)
_row("infimum", [_SET, _SCORE], REAL, _stated_by("has_infimum"), _at_members)
_row("cardinality", [_SET], REAL, _stated_by("finite"))
_row("set_sum", [_SET, _SCORE], REAL, lambda elements, f: [node("finite", elements)], _at_members)
_row("coverable", [_SET, _DISTANCE, REAL], FORMULA, _always)
_row("covering_number", [_SET, _DISTANCE, REAL], REAL, _stated_by("coverable"))

# Probability. The members of an `independent_family` are numbered by the integers between its limits.
_row("expectation", [_LAW, function_of(ANY, LINEAR)], LINEAR, _always)
_row("probability", [_LAW, _CONDITION], REAL, _always)
_row("variance", [_LAW, _SCORE], REAL, _always)
_row("covariance", [_LAW, _SCORE, _SCORE], REAL, _always)
_row("independent", [_LAW, function_of(ANY, OTHER), function_of(ANY, THIRD)], FORMULA, _always)
_row("independent_family", [_LAW, function_of(REAL, function_of(ANY, OTHER)), REAL, REAL], FORMULA, _always)

# Functions on the whole space, in the Euclidean norm. A `smooth` one has a Lipschitz gradient.
_row("convex concave differentiable", [_OBJECTIVE], FORMULA, _always)
_row("strongly_convex smooth", [_OBJECTIVE, REAL], FORMULA, _always)
_row("lipschitz", [function_of(EUCLIDEAN, EUCLIDEAN_TOO), REAL], FORMULA, _always)
_row("gradient", [_OBJECTIVE, EUCLIDEAN], EUCLIDEAN, lambda f, x: [node("differentiable", f)])

SIGNATURE: Mapping[str, Operator] = MappingProxyType(_table)


class IllSorted(Exception):
    """A term breaks the signature."""


def operator(name: str) -> Operator:
    if name not in SIGNATURE:
        raise IllSorted(f"{name!r} is not an operator here")
    return SIGNATURE[name]


def _check_one_meaning(term: Term) -> None:
    """A symbol has the same sorts wherever it occurs, and wherever it is bound."""
    sorts = dict(term.declared)
    if term.op in ("sym", "lambda", "forall"):
        sorts[term.symbol] = term.sorts
    for argument in term.args if sorts else ():
        spend(len(sorts))
        for symbol in sorts.keys() & argument.free:
            if argument.declared.get(symbol, ()) != sorts[symbol]:
                raise IllSorted(f"{symbol[0]} is used with two different sorts")


@lru_cache(maxsize=1 << 16)
def sort_of(term: Term) -> Sort:
    """Raises `IllSorted` unless every operator and symbol has arguments of the right number and sorts."""
    spend(5)
    _check_one_meaning(term)
    found = [sort_of(argument) for argument in term.args]
    if term.op == "lambda":
        if len(found) != 1:
            raise IllSorted("lambda has the wrong number of arguments")
        return function_of(term.symbol_sorts[-1], found[0])
    if term.op == "sym":
        *wanted, result = term.symbol_sorts
    elif term.op == "forall":
        wanted, result = [FORMULA], FORMULA
    else:
        wanted, result = list(operator(term.op).arguments), operator(term.op).result
    head = term.name if term.op == "sym" else term.op
    if len(wanted) != len(found):
        raise IllSorted(f"{head} has the wrong number of arguments")
    chosen: dict[Sort, Sort] = {}
    for pattern, sort in zip(wanted, found, strict=True):
        if pattern != sort and (term.op == "sym" or not fits(pattern, sort, chosen)):
            wanted_here = re.sub(r"'\w+", "value", filled(pattern, chosen))
            raise IllSorted(f"{head} needs a {wanted_here}, and got a {sort}")
    return filled(result, chosen) if chosen else result
