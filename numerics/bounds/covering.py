"""Theorem 4.1: the log covering number of linear maps with bounded spectral norm and Schatten sum."""

from mpmath import mp, mpf

from specbound.numerics.bounds.digits import Real, real


def kappa(p: Real) -> mpf:
    p = real(p)
    return (1 + p / 2) * (2 / p) ** (p / (p + 2)) if p else mpf(1)


def gaussian_radius(m: Real, K: Real) -> mpf:
    """G: with probability 1/2, a Gaussian matrix of m columns maps K unit rows to norms at most G."""
    return mp.sqrt(real(m)) + mp.sqrt(2 * mp.log(2 * real(K)))


def covering_entropy(*, p: Real, S: Real, C: Real, B: Real, d: Real, m: Real, K: Real, epsilon: Real) -> mpf:
    """H = log 2 + κ(p) a^(2/(p+2)) b^(p/(p+2)), where a prices the head of the spectrum and b its tail."""
    p, S, C, B, d, m, epsilon = map(real, (p, S, C, B, d, m, epsilon))
    a = S * (d + m) * mp.log1p(8 * C * B / epsilon)
    b = 8 * min(d, m) * (B * gaussian_radius(m, K) / epsilon) ** 2
    return mp.ln2 + kappa(p) * a ** (2 / (p + 2)) * b ** (p / (p + 2))
