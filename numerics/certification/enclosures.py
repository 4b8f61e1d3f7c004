"""Upper bounds that survive rounding, in Arb at its current precision."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat

from specbound.numerics.certification.weights import Array

_BISECTIONS = 60


def upper_fraction(value: arb) -> Fraction:
    mantissa, exponent = value.upper().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def upper_float(value: arb) -> float:
    """A float that is at least every point of the ball."""
    bound = float(value.upper())
    while bound < math.inf and not arb(bound) >= value:
        bound = math.nextafter(bound, math.inf)
    return bound if value.is_finite() else math.inf


def upper_decimal(value: arb | Fraction, digits: int = 6) -> str:
    bound = value if isinstance(value, Fraction) else upper_fraction(value)
    context = Context(digits, ROUND_CEILING, MIN_EMIN, MAX_EMAX)
    return f"{context.divide(bound.numerator, bound.denominator):g}"


def upper_index(value: arb, base: arb) -> int:
    """An integer i with `value <= base^i`, for a positive value: the least one, unless it is nearly a tie."""
    return math.ceil(upper_fraction(value.upper().log() / base.log()))


def frobenius_bound(matrix: arb_mat) -> arb:
    return sum((entry.abs_upper() ** 2 for entry in matrix.entries()), arb(0)).sqrt().upper()


def singular_value_bounds(W: Array) -> list[arb]:
    """An upper bound on each singular value of a square matrix, largest first.

    LAPACK only suggests W = U diag(s) V. Whatever it returns, Weyl's inequality gives
    sigma_i(W) <= s_i ||U|| ||V|| + ||W - U diag(s) V||, and ||U||^2 <= 1 + ||U^T U - I||.
    """
    left, values, right = np.linalg.svd(W)
    U, V, identity = (arb_mat(each.tolist()) for each in (left, right, np.eye(len(W))))
    scaled = arb_mat([[arb(s) * entry for entry in row] for s, row in zip(values, right, strict=True)])
    residual = frobenius_bound(arb_mat(W.tolist()) - U * scaled)
    defects = [frobenius_bound(factor.transpose() * factor - identity) for factor in (U, V)]
    stretch = ((1 + defects[0]) * (1 + defects[1])).sqrt()
    return [(stretch * s + residual).upper() for s in sorted(np.abs(values).tolist(), reverse=True)]


def kl_inverse(count: int, n: int, budget: arb) -> float:
    """An upper bound on the largest q with kl(count/n, q) <= budget, the binary KL divergence."""
    rate = arb(count) / n
    low, high = upper_float(rate), 1.0
    for _ in range(_BISECTIONS if count < n else 0):
        middle = (low + high) / 2
        divergence = (1 - rate) * ((1 - rate) / (1 - arb(middle))).log()
        if count:
            divergence += rate * (rate / middle).log()
        # An undecided comparison is false, so `high` moves only on a certain one.
        if divergence >= budget:
            high = middle
        else:
            low = middle
    return high
