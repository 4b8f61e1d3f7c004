"""The search for each matrix's index p, by coordinate descent on the logarithm of the bound.

The bound holds for every choice at once, so floating point is safe here: an error can only cost
sharpness, and the chosen indices are then evaluated afresh.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
from mpmath import mp
from numpy.typing import NDArray

from specbound.numerics.bounds.covering import gaussian_radius, kappa
from specbound.numerics.bounds.digits import Real, real
from specbound.numerics.bounds.gap import Form
from specbound.numerics.bounds.network import NetworkNorms
from specbound.numerics.bounds.peeling import omega, schatten_exponent

Floats = NDArray[np.float64]
Choice = NDArray[np.intp]

_NODES = 24
_NOTICEABLE = 1e-13
_MAX_SWEEPS = 50


def _log(value: Real) -> float:
    if isinstance(value, Fraction) and value:
        return math.log(value.numerator) - math.log(value.denominator)
    return float(mp.log(real(value)))


def _log_log1p_exp(x: Floats) -> Floats:
    return np.where(x < -36, x, np.log(np.logaddexp(0, np.maximum(x, -36))))


def _schatten_sums(
    spectrum: Mapping[Fraction, int], grid: Sequence[Fraction], p: Floats
) -> tuple[Floats, Floats]:
    """For each p on the grid: log Σ σ^p, and the exponent k to which it is rounded up."""
    if not spectrum:
        return np.full(len(p), -np.inf), np.zeros(len(p))
    logs = np.array([_log(sigma) for sigma in spectrum])
    log_sums = p * logs.max() + np.log(np.exp(np.outer(p, logs - logs.max())) @ list(spectrum.values()))
    binary = log_sums / math.log(2)
    exponents = np.ceil(binary)
    # At a tie, rounding the wrong way would misjudge the index by a factor of two.
    for at in np.flatnonzero(abs(binary - np.rint(binary)) < 1e-9).tolist():
        exponents[at] = schatten_exponent(spectrum, grid[at])
    return log_sums, exponents


class _Landscape:
    """The bound as a function of the indices. Arrays run over matrices, grid points and quadrature nodes."""

    def __init__(
        self,
        network: NetworkNorms,
        spectra: Sequence[Mapping[Fraction, int]],
        grid: Sequence[Fraction],
        form: Form,
        setting: Mapping[str, Fraction],
        fixed_penalty: float,
    ) -> None:
        self.form, self.p = form, np.array(grid, dtype=float)
        p, N, n, L = self.p, setting["N"], setting["n"], len(network.layers)
        log_S, k = map(np.array, zip(*(_schatten_sums(sigmas, grid, p) for sigmas in spectra), strict=True))
        # A zero gain becomes a vanishing one, which keeps 0 * log 0 out of the column p = 0.
        log_gain = np.array([[max(_log(gain), -1e100)] for gain in network.gains()])
        log_s = log_gain + max(_log(6 * L * setting["L_phi"]), -1e100)
        self.best_leading = np.argmin(
            (log_S + p * (log_gain + _log(L)) + (p + 1) * _log(N)) / (p + 2), axis=1
        )
        self.prices = float(omega(0)) + 2 * np.log1p(abs(k))
        self.fixed_price = fixed_penalty + _log(2 / setting["delta"])

        log_a = _log(2 * N) + k * math.log(2)
        log_b = _log(8 * N) + 2 * _log(gaussian_radius(N, n * setting["T"])) + 2 * log_s
        self.log_c = np.array([_log(kappa(index)) for index in grid]) + (2 * log_a + p * log_b) / (p + 2)
        log_z = np.array([[_log(8 * real(matrix.C))] for matrix in network.matrices]) + log_s

        # The nodes are values of t = -log u. The closed forms have one, at the cut.
        cut, G_1, constant = _log(n) / 2, float(gaussian_radius(1, n)), (3 * L + 1) * math.log(2)
        nodes, weights = np.polynomial.legendre.leggauss(_NODES)
        self.t = cut * (nodes + 1) / 2 if form == "integral" else np.array([cut])
        self.log_Lambda = _log_log1p_exp(log_z + self.t)
        if form == "integral":
            self.log_weights = np.log(weights * cut / 2) - self.t
            self.log_rest = np.logaddexp(math.log(constant), math.log(8 * G_1**2) + 2 * self.t)
        else:
            self.log_rest = np.log(math.sqrt(constant) + math.sqrt(2) * G_1 * 2 * cut)
        self.log_first_factor = _log(2 * setting["L_loss"] * real(network.C_w)) - cut
        self.log_second_factor = _log(setting["B_loss"]) - _log(2 * n) / 2

    def summands(self, j: int, at: slice | int) -> Floats:
        """The logarithm of what matrix j adds to the sum inside I."""
        p = self.p[at, None]
        log_square = self.log_c[j, at, None] + 2 / (p + 2) * self.log_Lambda[j]
        if self.form == "integral":
            return log_square + 2 * p / (p + 2) * self.t
        return log_square if self.form == "rss" else np.log1p(p / 2) + log_square / 2

    def log_bound(self, log_sum: Floats, largest_p: Floats, price: Floats) -> Floats:
        if self.form == "integral":
            log_I = np.logaddexp.reduce(self.log_weights + np.logaddexp(log_sum, self.log_rest) / 2, axis=-1)
        elif self.form == "rss":
            log_I = np.logaddexp(np.log1p(largest_p / 2) + log_sum[..., 0] / 2, self.log_rest)
        else:
            log_I = np.logaddexp(log_sum[..., 0], self.log_rest)
        return np.logaddexp(
            self.log_first_factor + np.logaddexp(math.log(4), math.log(12) + log_I),
            self.log_second_factor + np.log(self.fixed_price + price) / 2,
        )

    def descend(self, start: Choice) -> tuple[float, Choice]:
        """A choice that no change of one index improves, and the logarithm of its bound."""
        choice, nothing = start.copy(), np.full(len(self.t), -np.inf)
        for _ in range(_MAX_SWEEPS):
            before = choice.copy()
            price = self.prices[np.arange(len(choice)), choice].sum()
            # The others' sum is built from both ends, since subtracting a dominant term would lose them.
            current = [self.summands(j, at) for j, at in enumerate(choice)]
            earlier, later = nothing, np.logaddexp.accumulate([nothing, *current[:0:-1]])[::-1]
            for j, at in enumerate(before):
                options, price = self.summands(j, slice(None)), price - self.prices[j, at]
                largest_p = np.maximum(self.p, self.p[np.delete(choice, j).max()])
                log_sums = np.logaddexp(options, np.logaddexp(earlier, later[j]))
                bounds = self.log_bound(log_sums, largest_p, price + self.prices[j])
                if bounds.min() < bounds[at] - _NOTICEABLE * max(1, abs(bounds[at])):
                    choice[j] = bounds.argmin()
                earlier, price = np.logaddexp(earlier, options[choice[j]]), price + self.prices[j, choice[j]]
            if (choice == before).all():
                break
        return float(bounds[choice[-1]]), choice


def choose_indices(
    network: NetworkNorms,
    spectra: Sequence[Mapping[Fraction, int]],
    grid: Sequence[Fraction],
    form: Form,
    setting: Mapping[str, Fraction],
    fixed_penalty: float,
) -> list[Fraction]:
    """An index on the grid for each matrix. Of `network`, only the rounded norms are read.

    `fixed_penalty` is the part of Ω that no index changes.
    """
    # A factor of zero has the logarithm -inf, and a bound of zero compares with nothing.
    with np.errstate(divide="ignore", invalid="ignore"):
        landscape = _Landscape(network, spectra, grid, form, setting, fixed_penalty)
        # The rss form pays for the largest index, which no single change can lower once two share it.
        starts = [landscape.best_leading, np.zeros_like(landscape.best_leading)]
        _, choice = min(map(landscape.descend, starts), key=lambda result: result[0])
    return [grid[at] for at in choice]
