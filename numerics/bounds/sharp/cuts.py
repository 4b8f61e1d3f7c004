"""The ways to cut a matrix into a head of low rank and a small tail."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Literal, NamedTuple

from mpmath import mp, mpf

from specbound.numerics.bounds.digits import Real, real

_RANKS_TRIED = 48
_LEAST_LOG_TAIL = -(2**30)
_NEARLY_NO_RANK = Fraction(1, 10**9)
# Tails are computed once and then count as exact, so they are raised beyond any rounding error.
_TAIL_DIGITS = 40
_UPWARD = 1 + Fraction(1, 10**20)


class Cut(NamedTuple):
    """Beyond rank `r`, the matrix has at most the norm `tail`.

    A tail in spectral norm is left out of the cover, and one in Frobenius norm has a cover of its own.
    `k` is the exponent of a dyadic bound on the tail that was chosen after training.
    """

    r: Real
    tail: Real
    norm: Literal["spectral", "frobenius"]
    k: int | None = None


def schatten_cuts(p: Fraction, S: Fraction, C: Fraction, N: int) -> list[Cut]:
    """Cuts that hold for every matrix of a Schatten class."""
    cuts = [Cut(N, 0, "spectral"), Cut(0, C, "spectral")]
    if p == 0 or S == 0:
        return [*cuts, Cut(min(int(S), N), 0, "spectral")]

    def power(base: Fraction, exponent: Fraction) -> mpf:
        logarithm = mp.log1p(real(base - 1)) if base > 0.5 else mp.log(real(base))
        scaled = max(logarithm * real(exponent), _LEAST_LOG_TAIL)
        return mp.exp(scaled) * real(_UPWARD) if scaled < -_LEAST_LOG_TAIL else mp.inf

    with mp.workdps(_TAIL_DIGITS):
        spread = {int(mpf(N) ** (mpf(step) / _RANKS_TRIED)) for step in range(_RANKS_TRIED)}
        # For a small p the tail falls steeply at rank S.
        ranks = sorted(r for r in {0, int(S), int(S) + 1, *spread} if r < N)
        cuts += [Cut(r, power(S / (r + 1), 1 / p), "spectral") for r in ranks]
        for r in (rank or _NEARLY_NO_RANK for rank in ranks):
            cuts.append(Cut(r, mp.sqrt(real(S)) * power(S / r, 1 / p - Fraction(1, 2)), "frobenius"))
    return [cut for cut in cuts if cut.tail != mp.inf]


def _dyadic_exponent(value: Fraction) -> int:
    """The least k with value <= 2^k."""
    k = value.numerator.bit_length() - value.denominator.bit_length()
    return k if value <= Fraction(2) ** k else k + 1


def _least_ranks(tails: list[Fraction]) -> Iterator[tuple[int, int]]:
    """Pairs (r, k) with r the least rank whose tail is at most 2^k. After the last rank the tail is zero."""
    least: dict[int, int] = {}
    for r, tail in enumerate(tails):
        least.setdefault(_dyadic_exponent(tail), r)
    yield from ((r, k) for k, r in least.items())
    yield from ((len(tails), min(least, default=0) - 2**step) for step in range(30))


def trained_cuts(spectrum: Counter[Fraction], N: int) -> list[Cut]:
    """Cuts that hold for one matrix, from the multiplicities of its nonzero singular values."""
    sigmas = sorted(spectrum.elements(), reverse=True)
    energies = list(accumulate(sigma**2 for sigma in reversed(sigmas)))[::-1]
    cuts = [Cut(r, mpf(2) ** k, "spectral", k) for r, k in _least_ranks(sigmas)]
    with mp.workdps(_TAIL_DIGITS):
        cuts += [
            Cut(r, mp.sqrt(mpf(2) ** k) * real(_UPWARD), "frobenius", k) for r, k in _least_ranks(energies)
        ]
    return [Cut(N, 0, "spectral"), *(cut for cut in cuts if cut.r < N)]
