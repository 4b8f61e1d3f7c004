"""Exact numbers into mpmath, and correctly rounded decimals out of it."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from mpmath import mp, mpf

Real: TypeAlias = "int | Fraction | mpf"

_FIRST_GUARD = 10
# Inputs have at most 1,000 characters, so in practice only an exact tie is still undecided here.
_LAST_GUARD = 2_560


def real(value: Real) -> mpf:
    if isinstance(value, mpf):
        return value
    return (
        _quotient(value.numerator, value.denominator, mp.prec) if isinstance(value, Fraction) else mpf(value)
    )


@lru_cache(maxsize=256)
def _quotient(numerator: int, denominator: int, precision: int) -> mpf:
    """Cached, because a deep network converts the same few numbers in every layer."""
    return mp.fdiv(numerator, denominator, prec=precision)


def log1p(x: mpf) -> mpf:
    """As `mp.log1p`, which doubles the precision even where nothing cancels."""
    return mp.ln(1 + x) if x >= 1 else mp.log1p(x)


def _rounded(value: mpf, digits: int) -> Decimal:
    # `nstr` converts with only a few spare digits, so it can round twice.
    exponent = int(mp.floor(mp.log10(value))) - digits + 1
    mantissa = int(mp.nint(value / mpf(10) ** exponent))
    if mantissa == 10**digits:
        mantissa, exponent = mantissa // 10, exponent + 1
    return Decimal(f"{mantissa}e{exponent}")


def confirmed_digits(compute: Callable[[], mpf], digits: int) -> str:
    """A nonnegative quantity, rounded to the nearest decimal of `digits` significant digits.

    `compute` runs at ever higher precision until its change since the run before, taken as its error,
    cannot alter the rounding. An exact tie may go either way.
    """
    guard = _FIRST_GUARD
    with mp.workdps(digits + guard):
        previous = compute()
    while True:
        with mp.workdps(digits + 2 * guard):
            value = compute()
            if value == previous == 0:
                return "0"
            # Two runs can agree by luck, so the error is never taken to be below the coarser precision.
            error = abs(value - previous) + value * mpf(10) ** -(digits + guard)
            if error < value and _rounded(value - error, digits) == _rounded(value + error, digits):
                return f"{_rounded(value, digits):g}"
            if guard >= _LAST_GUARD:
                if error > value * mpf(10) ** -(digits + _FIRST_GUARD):
                    raise ArithmeticError(f"no {digits} digits settled within {mp.dps} digits of precision")
                return f"{_rounded(value, digits):g}"
        previous, guard = value, 2 * guard
