"""The search for a good cover: a cut and a radius for each matrix. Whatever it finds is valid.

At a given price of radius, in nats, the matrices do not interact and each has a closed form. The search
works in logarithms of floats, since the gains of a deep network overflow.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from mpmath import mp, mpf
from numpy.typing import NDArray

from specbound.numerics.bounds.digits import Real, real
from specbound.numerics.bounds.network import NetworkNorms
from specbound.numerics.bounds.peeling import omega
from specbound.numerics.bounds.sharp.cuts import Cut
from specbound.numerics.bounds.sharp.formulas import best_share, readout_entropy, sharp_gains

_Array: TypeAlias = NDArray[np.float64]

# Radii lie on a grid, so that a machine's rounding does not show in the digits of the bound.
_STEPS_PER_OCTAVE = 256
_NEGLIGIBLE = -30
_LOG_2 = math.log(2)


class Pick(NamedTuple):
    """A cut, with the radii of the covers of its head and, for a Frobenius tail, of that."""

    cut: Cut
    e_1: mpf
    e_2: mpf


class Allocation(NamedTuple):
    """`radius`, `entropy` and `price` are estimates, good enough to steer the search."""

    picks: Callable[[], list[Pick]]
    e_w: mpf
    radius: mpf
    entropy: mpf
    price: mpf


def _log(value: Real) -> float:
    return float(mp.log(real(value))) if value else -math.inf


def _on_grid(logarithm: float) -> mpf:
    steps = round(logarithm * _STEPS_PER_OCTAVE / _LOG_2)
    octave, step = divmod(steps, _STEPS_PER_OCTAVE)
    return mp.ldexp(round(2 ** (16 + step / _STEPS_PER_OCTAVE)), octave - 16)


def _total(logarithms: _Array) -> mpf:
    return mp.exp(float(np.logaddexp.reduce(logarithms)))


class Allocator:
    """Arrays have a row for each matrix and a column for each cut. All but `_price` hold logarithms."""

    def __init__(self, network: NetworkNorms, cuts: Sequence[Sequence[Cut]], G: mpf) -> None:
        self._N, N, width = network.N, real(network.N), max(map(len, cuts))
        self._cuts = [[*row, *[row[0]] * (width - len(row))] for row in cuts]

        @cache
        def describe(cut: Cut) -> tuple[float, ...]:
            is_full = cut.r == network.N
            dimension = N * N if is_full else 2 * real(cut.r) * N
            tails = (cut.tail, 0) if cut.norm == "spectral" else (0, 2 * (real(cut.tail) * G) ** 2)
            price = 0 if cut.k is None else float(omega(cut.k))
            return _log(dimension), math.log(2 if is_full else 4), *map(_log, tails), price

        table = np.array([list(map(describe, row)) for row in self._cuts])
        self._dimension, size, left_out, energy, self._price = table.transpose(2, 0, 1)
        self._gain = np.array([[_log(gain)] for gain in sharp_gains(network)])
        self._size = size + self._gain + [[_log(matrix.C)] for matrix in network.matrices]
        self._left_out, self._energy = left_out + self._gain, energy + 2 * self._gain

    def allocate(self, radius_weight: mpf, price_weight: mpf) -> Allocation:
        """Make entropy + radius_weight * radius + price_weight * price least."""
        weight = _log(radius_weight)
        least = _NEGLIGIBLE - weight
        # This is `best_share`. A tail costs energy / y^2, whose slope is the weight at the y below.
        unbounded = self._dimension - weight
        x = _LOG_2 + unbounded - np.logaddexp(0, np.logaddexp(0, 2 * _LOG_2 + unbounded - self._size) / 2)
        x, y = np.maximum(x, least), np.maximum((_LOG_2 + self._energy - weight) / 3, least)
        ratio = self._size - x
        head = self._dimension + np.where(
            ratio < _NEGLIGIBLE, ratio, np.log(np.logaddexp(0, np.maximum(ratio, _NEGLIGIBLE)))
        )
        tail = np.where(self._energy > -np.inf, np.logaddexp(math.log(_LOG_2), self._energy - 2 * y), -np.inf)
        entropy, radius = np.logaddexp(head, tail), np.logaddexp(np.logaddexp(x, y), self._left_out)
        with np.errstate(divide="ignore"):
            price = np.log(self._price) + _log(price_weight)
        columns = np.logaddexp(np.logaddexp(entropy, weight + radius), price).argmin(1)
        best = np.arange(len(columns)), columns

        def picks() -> list[Pick]:
            errors = zip(self._cuts, columns, (x - self._gain)[best], (y - self._gain)[best], strict=True)
            return [Pick(row[column], _on_grid(e_1), _on_grid(e_2)) for row, column, e_1, e_2 in errors]

        e_w = _on_grid(_log(best_share(self._N, 2, radius_weight)))
        return Allocation(
            picks,
            e_w,
            _total(radius[best]) + e_w,
            _total(entropy[best]) + readout_entropy(self._N, e_w),
            mpf(self._price[best].sum()),
        )
