"""A class of Transformers, and how far an error in each matrix reaches the output."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mpmath import mpf

from specbound.numerics.bounds.digits import Real, real


class Matrix(NamedTuple):
    """The matrices with spectral norm at most `C` whose nonzero singular values have Σ σ^p ≤ `S`."""

    p: Real
    S: Real
    C: Real


class Layer(NamedTuple):
    QK: Matrix
    V: Matrix
    M: Matrix


KINDS = Layer._fields


@dataclass(frozen=True)
class NetworkNorms:
    """`layers` run from input to output. Lists over matrices follow them, in the order QK, V, M.

    `softmax` is the Lipschitz constant of the softmax: 2 in the paper, and 1 at best.
    """

    layers: Sequence[Layer]
    N: Real
    B: Real = 1
    L_phi: Real = 1
    C_w: Real = 1
    softmax: int = 2

    @property
    def matrices(self) -> list[Matrix]:
        return [matrix for layer in self.layers for matrix in layer]

    def alphas(self) -> list[mpf]:
        """For each layer, the product of the Lipschitz constants ρ of the layers after it."""
        L_phi, products = real(self.L_phi), [mpf(1)]
        for QK, V, M in reversed(self.layers[1:]):
            attention = 1 + 2 * self.softmax * real(QK.C)
            products.append(products[-1] * L_phi * real(M.C) * real(V.C) * attention)
        return products[::-1]

    def gains(self) -> list[mpf]:
        """γ α for each matrix."""
        gains, row_norm = [], real(self.B)
        for (_, V, M), alpha in zip(self.layers, self.alphas(), strict=True):
            after_V = real(M.C) * alpha
            gains += [self.softmax * real(V.C) * after_V * row_norm**3, after_V * row_norm, alpha]
            row_norm = mpf(1)
        return gains

    def scales(self) -> list[mpf]:
        """s for each matrix: covering it at u/s costs the output its even share of C_w u / 2."""
        factor = 6 * len(self.layers) * real(self.L_phi)
        return [factor * gain for gain in self.gains()]
