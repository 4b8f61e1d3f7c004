"""The uniform cover of a class of networks, and the price of choosing the class after training.

A class bounds each matrix's spectral norm by a power of eta = 1 + 1/(8L), and perhaps its singular values
beyond some rank by a power of 2. Covers in spectral norm hold on all inputs at once, so that the class
is within C_w u of a finite set of networks that does not depend on the sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb

from specbound.numerics.certification.enclosures import upper_index

_ALLOCATION_ROUNDS = 8
_SMALLEST_TAIL = arb(2) ** -1074
# A matrix of rank 0 costs nothing at any radius, but the proof needs that radius to be positive.
_LEAST_DIMENSION = arb(2) ** -100


def omega(k: int) -> arb:
    """The price of choosing the integer k: exp(-omega(k)) sums to 1 over all integers."""
    return ((arb.pi() ** 2 / 3 - 1) * (1 + abs(k)) ** 2).log()


class Radius(NamedTuple):
    """A norm rounded up to a grid, with the price of its grid point."""

    value: arb
    price: arb


def round_up(norm: arb, base: arb) -> Radius:
    index = 0 if norm == 0 else upper_index(norm, base)
    return Radius(base**index, omega(index))


@dataclass(frozen=True)
class ParameterBlock:
    """Parameters that cost `dimension * log(1 + size / x)` to cover, if they may move the output by
    C_w (`tail` + x)."""

    rank: int
    dimension: int
    size: arb
    tail: arb
    price: arb

    def entropy(self, x: arb) -> arb:
        return self.dimension * (self.size / x).log1p()


class UniformCover(NamedTuple):
    U: arb
    """At least the logarithm of the number of centres."""
    Omega: arb
    ranks: tuple[int, ...]
    tails: tuple[arb, ...]
    """For each matrix, the bound tau on the singular values beyond its rank."""
    radii: tuple[arb, ...]
    """The radius e of each matrix's cover, and last the readout's."""


def divergence_budget(U: arb, Omega: arb, n: int, delta: arb) -> arb:
    """The bound on the KL divergence of the margin error from the true error."""
    return (U + Omega - delta.log()) / n


def gains(norms: Sequence[Sequence[arb]], B: arb, L_phi: arb) -> list[arb]:
    """L_phi alpha gamma for QK, V and M of each layer, with the sharp constant of softmax."""
    backwards: list[arb] = []
    alpha = arb(1)
    for l, (C_QK, C_V, C_M) in reversed(list(enumerate(norms))):
        rows = B if l == 0 else arb(1)
        backwards += [L_phi * alpha * gamma for gamma in (1, C_M * rows, C_V * C_M * rows**3)]
        alpha *= L_phi * C_M * C_V * (1 + 2 * C_QK)
    return backwards[::-1]


def best_allocation(blocks: Sequence[ParameterBlock], budget: arb) -> list[arb]:
    """Positive shares of the budget, near those that minimize the sum of the entropies.

    Lagrange's condition makes x proportional to dimension / (1 + x / size). The iteration towards it is
    damped, and need not converge: any positive shares with the right sum are valid.
    """

    def normalized(shares: list[arb]) -> list[arb]:
        exact = [share.mid() for share in shares]
        factor = budget / sum(exact)
        return [share * factor for share in exact]

    dimensions = [arb(block.dimension or _LEAST_DIMENSION) for block in blocks]
    shares = normalized(dimensions)
    for _ in range(_ALLOCATION_ROUNDS):
        parts = zip(blocks, dimensions, shares, strict=True)
        shares = normalized([(x * D / (1 + x / block.size)).sqrt() for block, D, x in parts])
    return shares


class NetworkClass:
    """The classes on the grid that hold one trained network."""

    def __init__(self, spectra: Sequence[Sequence[Sequence[arb]]], readout: arb, B: arb, L_phi: arb) -> None:
        """`spectra[layer][kind]` bounds the singular values from above, largest first."""
        eta = 1 + arb(1) / (8 * len(spectra))
        radii = [[round_up(sigma[0], eta) for sigma in layer] for layer in spectra]
        self.C_w = round_up(readout, eta)
        self._N = N = len(spectra[0][0])
        self.norms = [radius.value for layer in radii for radius in layer]
        self._gains = gains([[radius.value for radius in layer] for layer in radii], B, L_phi)
        matrices = zip([sigma for layer in spectra for sigma in layer], self.norms, self._gains, strict=True)
        self._options = [self._ways_to_cover(*matrix) for matrix in matrices]
        # Each matrix also chooses one of the ranks 0 to N.
        self._price = self.C_w.price + sum(C.price + arb(N + 1).log() for layer in radii for C in layer)

    def _ways_to_cover(self, sigma: Sequence[arb], C: arb, gain: arb) -> list[ParameterBlock]:
        N = self._N
        options = [ParameterBlock(N, N * N, 2 * C * gain, arb(0), arb(0))]
        # From rank N/2 on, two thin factors have as many entries as the matrix.
        for rank in range((N + 1) // 2):
            tail = round_up(sigma[rank].max(_SMALLEST_TAIL), arb(2))
            options.append(ParameterBlock(rank, 2 * rank * N, 4 * C * gain, tail.value * gain, tail.price))
        return options

    def _matrix_entropy(self, rank: int, C: arb, e: arb) -> arb:
        N = self._N
        return (N * N * (2 * C / e).log1p()).min(2 * rank * N * (4 * C / e).log1p())

    def cover(self, u: arb) -> UniformCover:
        """A cover at radius C_w u, with ranks chosen for that radius."""
        even_share = u / (len(self._options) + 1)
        chosen = [
            min(
                (block for block in options if block.tail < even_share),
                key=lambda block: float(block.entropy(even_share - block.tail) + block.price),
            )
            for options in self._options
        ]
        blocks = [*chosen, ParameterBlock(1, self._N, arb(2), arb(0), arb(0))]  # The last is the readout.
        shares = best_allocation(blocks, u - sum(block.tail for block in chosen))
        radii = tuple(x / gain for x, gain in zip(shares, [*self._gains, 1], strict=True))
        ranks = tuple(block.rank for block in chosen)
        tails = tuple(block.tail / gain for block, gain in zip(chosen, self._gains, strict=True))
        U = sum(map(self._matrix_entropy, ranks, self.norms, radii), blocks[-1].entropy(radii[-1]))
        Omega = self._price + sum(block.price for block in chosen)
        return UniformCover(U, Omega, ranks, tails, radii)
