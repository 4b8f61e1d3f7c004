"""Radii rounded up to a grid after training, and what the union bound charges for them.

A ceiling is decided exactly: a radius on a grid point stays there, and one a hair above moves up.
Arb separates the two sides where they differ, and rational arithmetic recognises a tie.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from flint import arb, ctx, fmpq, fmpz
from mpmath import mp, mpf


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def _ceiling(enclose: Callable[[], arb], equals: Callable[[int], bool]) -> int:
    """The ceiling of a number, from ever tighter enclosures and an exact test against an integer."""
    precision = 64
    while True:
        with ctx.workprec(precision):
            ball = enclose()
            ceiling, inside = ball.ceil().unique_fmpz(), ball.unique_fmpz()
        if ceiling is not None:
            return int(ceiling)
        if inside is not None and equals(int(inside)):
            return int(inside)
        precision *= 4


def _rational_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    numerator, denominator = (int(fmpz(part).root(exponent.denominator)) for part in base.as_integer_ratio())
    root = Fraction(numerator, denominator)
    return root**exponent.numerator if root**exponent.denominator == base else None


def grid_size(L: int, N: int) -> int:
    """M = ⌈L + log N⌉: the index p is chosen from 0, 1/M, ..., 2."""
    return L + _ceiling(lambda: arb(N).log(), lambda k: (N, k) == (1, 0))


def norm_base(L: int) -> Fraction:
    """η: rounding all the norms up by this factor changes a product over the layers by a constant only."""
    return 1 + Fraction(1, 8 * L)


def norm_exponent(norm: Fraction, L: int) -> int:
    """The least i with norm ≤ η^i, and 0 for a norm of zero."""
    eta = norm_base(L)
    size = norm.numerator.bit_length() + norm.denominator.bit_length()

    def equals(i: int) -> bool:
        # η^i has more than |i| bits in lowest terms, so a longer power need not be computed.
        return abs(i) <= size and eta**i == norm

    return _ceiling(lambda: _ball(norm).log() / _ball(eta).log(), equals) if norm else 0


def schatten_exponent(spectrum: Mapping[Fraction, int], p: Fraction) -> int:
    """The least k with Σ σ^p ≤ 2^k, from each nonzero σ's multiplicity; 0 for a zero matrix."""

    def enclose() -> arb:
        total = sum(count * _ball(sigma) ** _ball(p) for sigma, count in spectrum.items())
        return arb(total).log() / arb(2).log()

    def equals(k: int) -> bool:
        # A sum of positive real radicals is rational only if each of them is (Besicovitch, Mordell).
        total = Fraction(0)
        for sigma, count in spectrum.items():
            power = _rational_power(sigma, p)
            if power is None:
                return False
            total += count * power
        return total == Fraction(2) ** k

    return _ceiling(enclose, equals) if spectrum else 0


def omega(k: int) -> mpf:
    """The price of choosing k among all integers: the weights exp(-ω(k)) sum to 1."""
    return mp.log((mp.pi**2 / 3 - 1) * (1 + abs(k)) ** 2)


def penalty(L: int, N: int, exponents: Iterable[int]) -> mpf:
    """Ω, for an index p for each of the 3L matrices and for every exponent k and i in `exponents`."""
    return 3 * L * mp.log(2 * grid_size(L, N) + 1) + mp.fsum(map(omega, exponents))
