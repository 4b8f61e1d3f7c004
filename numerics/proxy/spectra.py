"""Singular values and norms of one matrix, by the cheapest route that is accurate for it.

A Gram matrix is several times faster than an SVD, but squares the condition number. So each Gram route
checks its own result, and falls back on orthogonal factorizations.
"""

from dataclasses import dataclass, replace

import numpy as np

from specbound.numerics.checkpoints.checkpoint import Array

# A Gram route is trusted up to this condition number. The relative error of the least singular value is
# then about 1e-16 * 1e4^2 / 2 at worst, and that of the others falls with their square.
_CONDITION = 1e4
# Absolute values are summed this many rows at a time, so that they stay in the processor's cache.
_ROWS = 96


@dataclass(frozen=True)
class Spectrum:
    """`values` descend, and are as many as the rank can be. `order` is the matrix's smaller dimension.

    `shape` is that of the matrix or, for a product, that of each factor.
    """

    values: Array
    order: int
    norm_21: float
    norm_11: float
    shape: tuple[int, ...]

    @property
    def spectral_norm(self) -> float:
        return float(self.values[0])

    def scaled(self, factor: float) -> "Spectrum":
        return replace(
            self, values=self.values * factor, norm_21=self.norm_21 * factor, norm_11=self.norm_11 * factor
        )


def of_matrix(matrix: Array) -> Spectrum:
    contiguous = matrix if matrix.flags.c_contiguous else matrix.T
    entries = sum(np.abs(contiguous[row : row + _ROWS]).sum() for row in range(0, len(contiguous), _ROWS))
    return Spectrum(
        _singular_values(matrix), min(matrix.shape), _column_lengths(matrix), float(entries), matrix.shape
    )


def of_product(left: Array, right: Array) -> Spectrum:
    """Of `left @ right.T`, whose singular values are those of the product of the factors' triangles."""
    try:
        upper = np.linalg.cholesky(left.T @ left, upper=True)
        other = np.linalg.cholesky(right.T @ right, upper=True)
        values = np.linalg.svdvals(upper @ other.T)
        # The quotient of these two bounds the condition number of either factor.
        accurate = np.linalg.norm(upper) * np.linalg.norm(other) < _CONDITION * values[-1]
    except np.linalg.LinAlgError:
        accurate = False
    if not accurate:
        upper, other = (np.asarray(np.linalg.qr(factor, mode="r")) for factor in (left, right))
        values = np.linalg.svdvals(upper @ other.T)
    return Spectrum(
        values, len(left), _column_lengths(upper @ right.T), _entries_of_product(left, right), left.shape
    )


def of_rotated_product(left: Array, right: Array) -> Spectrum:
    """Upper bounds that hold for `left @ R @ right.T` at every orthogonal R, so at every rotary offset.

    By Horn's inequality, the products of the factors' singular values bound every Schatten sum.
    """
    left_values, right_lengths = _singular_values(left), _column_lengths(right.T)
    return Spectrum(
        left_values * _singular_values(right),
        len(left),
        float(left_values[0]) * right_lengths,
        _column_lengths(left.T) * right_lengths,
        left.shape,
    )


def _singular_values(matrix: Array) -> Array:
    tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
    squares = np.linalg.eigvalsh(tall.T @ tall)[::-1]
    if squares[0] < _CONDITION**2 * squares[-1]:
        return np.sqrt(squares)
    return np.linalg.svdvals(tall)


def _column_lengths(matrix: Array) -> float:
    return float(np.sqrt(np.einsum("ij,ij->j", matrix, matrix)).sum())


def _entries_of_product(left: Array, right: Array) -> float:
    total, buffer, ones = 0.0, np.empty((_ROWS, len(right))), np.ones(len(right))
    for row in range(0, len(left), _ROWS):
        rows = left[row : row + _ROWS]
        block = np.matmul(rows, right.T, out=buffer[: len(rows)])
        total += (np.abs(block, out=block) @ ones).sum()
    return float(total)
