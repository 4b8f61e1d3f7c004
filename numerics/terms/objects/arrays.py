"""A vector is a tuple of numbers, and a matrix a tuple of rows. What lies beyond their ends is zero."""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from itertools import zip_longest
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpq_mat

from specbound.numerics.terms.objects import numbers
from specbound.numerics.terms.objects.numbers import ONE, ZERO, Number, to_position
from specbound.numerics.terms.rigorous import Undecided, Undefined, balls

Vector: TypeAlias = tuple[Number, ...]
Matrix: TypeAlias = tuple[Vector, ...]
# A number, a vector or a matrix.
Linear: TypeAlias = Any


def plus(x: Linear, y: Linear) -> Linear:
    return (*map(plus, x, y), *x[len(y) :], *y[len(x) :]) if isinstance(x, tuple) else x + y


def scale(factor: Number, x: Linear) -> Linear:
    return tuple([scale(factor, part) for part in x]) if isinstance(x, tuple) else factor * x


def minus(x: Linear, y: Linear) -> Linear:
    return plus(x, scale(-1, y))


def inner(x: Linear, y: Linear) -> Number:
    return sum(map(inner, x, y), ZERO) if isinstance(x, tuple) else x * y


def entries(x: Linear) -> list[Number]:
    return [number for part in x for number in entries(part)] if isinstance(x, tuple) else [x]


def width(x: Linear) -> int:
    """The greatest index of a row or a column."""
    return max([len(x), *map(width, x)]) if isinstance(x, tuple) else 0


def norm(x: Linear) -> Number:
    listed = entries(x)
    return numbers.absolute(listed[0]) if len(listed) == 1 else numbers.root(inner(x, x))


def norm_1(x: Linear) -> Number:
    return sum(map(numbers.absolute, entries(x)), ZERO)


def _largest(sizes: Iterable[Number]) -> Number:
    return reduce(numbers.maximum, list(sizes) or [ZERO])


def norm_inf(x: Vector) -> Number:
    return _largest(map(numbers.absolute, x))


def _power_sum(sizes: Iterable[Number], p: Number, least: int) -> Number:
    if balls.sign(numbers.to_value(p - least)) < 0:
        raise Undefined
    return sum([numbers.power(size, p) for size in sizes], ZERO)


def _norm_p(x: Vector, p: Number) -> Number:
    return numbers.power(_power_sum(map(numbers.absolute, x), p, 1), numbers.divide(ONE, p))


def _at(parts: tuple[Any, ...], index: Number, beyond: Any = ZERO) -> Any:
    return parts[to_position(index) - 1] if to_position(index) <= len(parts) else beyond


def transpose(matrix: Matrix) -> Matrix:
    return tuple(zip_longest(*matrix, fillvalue=ZERO))


def matvec(matrix: Matrix, x: Vector) -> Vector:
    return tuple([inner(row, x) for row in matrix])


def matmul(left: Matrix, right: Matrix) -> Matrix:
    return tuple(map(partial(matvec, transpose(right)), left))


def identity(size: int) -> Matrix:
    return tuple(tuple(fmpq(int(i == j)) for j in range(size)) for i in range(size))


def _exact_square(matrix: Matrix) -> fmpq_mat:
    if not all(isinstance(number, fmpq) for number in entries(matrix)):
        raise Undecided
    size = max(width(matrix), 1)
    rows = (*matrix, *[()] * (size - len(matrix)))
    return fmpq_mat([[*row, *[ZERO] * (size - len(row))] for row in rows])


def eigenvalues(symmetric: Matrix) -> list[Number]:
    """Decreasing, with repeats, and exact where they are rational."""
    found = []
    for factor, repeats in _exact_square(symmetric).charpoly().factor()[1]:
        is_linear = factor.degree() == 1
        roots = [-factor[0] / factor[1]] if is_linear else [z.real for z, _ in factor.complex_roots()]
        found += roots * repeats
    found.sort(key=lambda value: arb(value).mid(), reverse=True)
    if not all(a is b or a > b for a, b in zip(found, found[1:], strict=False)):
        raise Undecided
    return found


def squared_singular_values(matrix: Matrix) -> list[Number]:
    return eigenvalues(matmul(matrix, transpose(matrix)))


def _singular_value(matrix: Matrix, index: Number) -> Number:
    if all(isinstance(number, fmpq) for number in entries(matrix)):
        return numbers.root(_at(tuple(squared_singular_values(matrix)), index))
    # By Weyl's inequality, it is within the Frobenius distance of that of a rational matrix nearby.
    near = tuple(
        tuple(numbers.from_value(balls.midpoint(numbers.to_value(x))) for x in row) for row in matrix
    )
    return _singular_value(near, index) + arb(0, 1) * norm(minus(matrix, near))


def _schatten(matrix: Matrix, p: Number) -> Number:
    nonzero = [square for square in squared_singular_values(matrix) if balls.sign(square)]
    return _power_sum(nonzero, numbers.divide(p, fmpq(2)), 0)


def is_semidefinite(matrix: Matrix) -> bool:
    """A symmetric matrix has no negative eigenvalue just when no coefficient of det(t + A) is negative."""
    square = _exact_square(matrix)
    return bool(square == square.transpose()) and all(c >= 0 for c in (-square).charpoly().coeffs())


# Norms that a rotation of the coordinates changes.
COORDINATE_NORMS: dict[str, Callable[..., Number]] = {
    "norm_1": norm_1,
    "norm_inf": norm_inf,
    "norm_p": _norm_p,
    "norm_1_1": norm_1,
    "norm_2_1": lambda matrix: sum(map(norm, transpose(matrix)), ZERO),
    "norm_2_inf": lambda matrix: _largest(map(norm, matrix)),
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    **COORDINATE_NORMS,
    "plus": plus,
    "minus": minus,
    "scale": scale,
    "inner": inner,
    "norm": norm,
    "zero_vector": tuple,
    "entry": _at,
    "zero_matrix": tuple,
    "transpose": transpose,
    "matmul": matmul,
    "matvec": matvec,
    "outer": lambda x, y: tuple(scale(number, y) for number in x),
    "column": lambda matrix, index: _at(transpose(matrix), index, ()),
    "trace": lambda matrix: sum([row[i] for i, row in enumerate(matrix) if i < len(row)], ZERO),
    "rank": lambda matrix: fmpq(_exact_square(matrix).rank()),
    "spectral_norm": lambda matrix: _singular_value(matrix, ONE),
    "singular_value": _singular_value,
    "schatten": _schatten,
    "semidefinite": is_semidefinite,
}
