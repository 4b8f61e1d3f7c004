"""Packings and covers of a random sample from Theorem 4.1's class of matrices."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np
from mpmath import mp, mpf
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

from specbound.numerics.bounds.digits import real
from specbound.numerics.bounds.theorems import COVERING_PARAMETERS, Bound, covering_bound
from specbound.numerics.parameters import Number, Parameter, read_parameters

Floats = NDArray[np.float64]

MAX_DISTINCT_ROWS = 64
SAMPLES_PER_BALL = 10
_PARAMETERS = tuple(
    replace(parameter, at_most=64) if parameter.name in ("d", "m") else parameter
    for parameter in COVERING_PARAMETERS
)
_SAMPLES = Parameter("samples", "number of sampled matrices", at_least=100, at_most=5_000, integer=True)
# Far below any epsilon that can be typed. At a small p, S^(1/p) can be too small to write as a fraction.
_VANISHING = mpf("1e-100000")
# Taken off every distance, so that an exact tie never counts as separated.
_ROUND_OFF = 1e-12
_SEED = Parameter("seed", "of the random generator", at_least=0, integer=True)


def _spectrum(p: float, S: float, q: int, generator: np.random.Generator) -> Floats:
    """Singular values on the boundary of {σ ≤ 1, Σ σ^p ≤ S}, for S ≥ 1."""
    most = q if p else min(q, int(S))
    rank = most if generator.random() < 0.5 else int(generator.integers(1, most + 1))
    shape = np.sort(generator.random(rank) ** generator.choice([0, 1, 3]))[::-1]
    sigmas = np.zeros(q)
    sigmas[:rank] = shape / shape[0]
    if not p:
        return sigmas
    powers = sigmas**p
    if generator.random() < 0.5:
        # Spend S on the largest values first, which reaches the corners where both constraints bind.
        powers = np.clip(S - (np.cumsum(powers) - powers), 0, powers)
    else:
        powers *= min(1, S / powers.sum())
    return np.minimum(sigmas, powers ** (1 / p))


def sample_class(p: float, S: float, d: int, m: int, count: int, generator: np.random.Generator) -> Floats:
    """Matrices with spectral norm at most 1 and Σ σ^p ≤ S, where S ≥ 1.

    The first is zero. Every second one lies on the boundary of the class, and the rest are scaled inwards.
    """
    q = min(d, m)
    sigmas = np.array([_spectrum(p, S, q, generator) for _ in range(count)])
    inward = len(sigmas[::2])
    # A uniform factor fills the middle, and its root the outer shell, which holds most of the volume.
    sigmas[::2] *= generator.random((inward, 1)) ** generator.choice([1, 1 / (d * m)], (inward, 1))
    sigmas[0] = 0
    left, _, right = np.linalg.svd(generator.standard_normal((count, d, m)), full_matrices=False)
    return (left * sigmas[:, None, :]) @ right


def unit_rows(d: int, K: int, generator: np.random.Generator) -> Floats:
    """The distinct data rows: basis vectors first, then random unit vectors. Any further rows repeat them."""
    rows = generator.standard_normal((min(K, MAX_DISTINCT_ROWS), d))
    rows[:d] = np.eye(d)[: len(rows)]
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def pairwise_distances(matrices: Floats, rows: Floats) -> Floats:
    """For each pair of matrices, the largest distance between their images of one row."""
    squares = np.zeros(math.comb(len(matrices), 2))
    for row in rows:
        np.maximum(squares, pdist(row @ matrices, "sqeuclidean"), out=squares)
    return squareform(np.sqrt(squares, out=squares))


def insertion_radii(distances: Floats, start: int) -> Floats:
    """Visit the points farthest first, and give each one's distance from those before it.

    Those with a radius above r are pairwise more than r apart, and cover all the others within r.
    """
    nearest, radii = distances[start].copy(), np.full(len(distances), np.inf)
    for step in range(1, len(distances)):
        farthest = nearest.argmax()
        radii[step] = nearest[farthest]
        np.minimum(nearest, distances[farthest], out=nearest)
    return radii


@dataclass(frozen=True)
class CoverEstimate:
    """A packing and a cover of one sample, beside the bound H.

    `packing` counts matrices pairwise more than 2ε apart, so its logarithm is a lower bound on the log
    covering number. `sample_cover` counts ε-balls that cover the sample only, and bounds nothing.
    """

    values: Mapping[str, Fraction]
    seed: int
    bound: Bound
    reach: Fraction
    """B times the largest spectral norm in the class: the unit of the insertion `radii`."""
    radii: Floats = field(repr=False, compare=False)

    def _net_sizes(self, separation: Fraction) -> list[int]:
        if separation >= 2 * self.reach:
            return [1]
        return (self.radii > float(separation / self.reach)).sum(axis=1).tolist()

    def at(self, epsilon: Number) -> "CoverEstimate":
        """The same sample at another radius."""
        values = read_parameters({**self.values, "epsilon": epsilon}, _PARAMETERS)
        return replace(self, values=values, bound=covering_bound(values))

    @property
    def samples(self) -> int:
        return self.radii.shape[1]

    @property
    def packing(self) -> int:
        return max(self._net_sizes(2 * self.values["epsilon"]))

    @property
    def sample_cover(self) -> int:
        return min(self._net_sizes(self.values["epsilon"]))

    @property
    def log_packing(self) -> float:
        return math.log(self.packing)

    @property
    def log_sample_cover(self) -> float:
        return math.log(self.sample_cover)

    @property
    def saturated(self) -> bool:
        """Whether the balls hold so few matrices each that the counts reflect the sample's size."""
        return self.sample_cover * SAMPLES_PER_BALL > self.samples

    def _repr_latex_(self) -> str:
        return (
            rf"${self.log_packing:.3f} \le \log \mathcal{{N}}(\varepsilon) \le$ {self.bound._repr_latex_()}"
            + " (the sample is saturated)" * self.saturated
        )


def estimate_cover(values: Mapping[str, Number], *, seed: int = 0, samples: int = 2_000) -> CoverEstimate:
    """Pack and cover random matrices of Theorem 4.1's class. The names are p S C B d m K epsilon."""
    exact = read_parameters(values, _PARAMETERS)
    samples, seed = int(_SAMPLES.read(samples)), int(_SEED.read(seed))
    p, S, C = exact["p"], exact["S"], exact["C"]
    d, m, K = (int(exact[name]) for name in "dmK")
    bound, generator = covering_bound(exact), np.random.default_rng(seed)
    # Floats hold only the shape of the class: its size is divided out, and kept exactly.
    with mp.workdps(30):
        largest = min(real(C), mp.exp(mp.log(real(S)) / real(p))) if p else real(C) * (S >= 1)
        if largest * real(exact["B"]) < _VANISHING:
            return CoverEstimate(exact, seed, bound, Fraction(0), np.zeros((1, samples)))
        budget = float(min(max(real(S) / largest ** real(p), 1), d)) if p else min(int(S), d)
        reach = int(largest.man) * Fraction(2) ** int(largest.exp) * exact["B"]
    # A float cannot resolve σ^p at a tiny p. The matrices of rank at most S are then nearly the whole class.
    matrices = sample_class(float(p) if p > 1e-6 else 0, budget, d, m, samples, generator)
    distances = pairwise_distances(matrices, unit_rows(d, K, generator))
    # Starting at zero suits a cover, and starting on the boundary a packing.
    radii = np.array([insertion_radii(distances, start) for start in (0, 1, 3, 5)])
    return CoverEstimate(exact, seed, bound, reach, radii - _ROUND_OFF)
