"""The paper's leading factor, the norm-based factors that it is compared with, and their regimes."""

from collections.abc import Sequence

from mpmath import mp, mpf

from specbound.numerics.bounds.digits import Real, real
from specbound.numerics.bounds.network import Layer, Matrix, NetworkNorms


def leading_term(*, p: Real, S: Real, gain: Real, L: Real, N: Real) -> mpf:
    """T for one matrix, whose `gain` is γ α."""
    p = real(p)
    return (real(S) * (real(gain) * real(L)) ** p * real(N) ** (p + 1)) ** (1 / (p + 2))


def leading_terms(network: NetworkNorms) -> list[mpf]:
    return [
        leading_term(p=matrix.p, S=matrix.S, gain=gain, L=len(network.layers), N=network.N)
        for matrix, gain in zip(network.matrices, network.gains(), strict=True)
    ]


def leading_factor(network: NetworkNorms) -> mpf:
    """Σ T + √L, at the index p that each matrix has."""
    return mp.fsum(leading_terms(network)) + mp.sqrt(len(network.layers))


def norm_based_factor(network: NetworkNorms, norms: Sequence[Sequence[Real]]) -> mpf:
    """(1 + Σ α^(2/3) ξ)^(3/2), from each layer's (2,1) or (1,1) norms of QK, V and M."""
    total = mpf(1)
    for (_, V, M), alpha, layer_norms in zip(network.layers, network.alphas(), norms, strict=True):
        weights = (real(M.C) * real(V.C), real(M.C), 1)
        for weight, norm in zip(weights, layer_norms, strict=True):
            total += mp.cbrt(alpha * weight * real(norm)) ** 2
    return mp.sqrt(total) ** 3


def regime_value(
    name: str,
    bound: str,
    *,
    L: Real,
    N: Real,
    C_QK: Real,
    C_V: Real,
    C_M: Real,
    L_phi: Real = 1,
    r: Real = 1,
    F: Real = 1,
) -> mpf:
    """One cell of the regime table, summed layer by layer.

    `name` is rank (which reads `r`), spectral or frobenius (which reads `F`). `bound` is sum for Σ T,
    rss for √(Σ T²), edelman or trauger-tewari.
    """
    p, S = {"rank": (0, real(r)), "spectral": (0, real(N)), "frobenius": (2, real(F) ** 2)}[name]
    layer = Layer(*(Matrix(p, S, C) for C in (C_QK, C_V, C_M)))
    network = NetworkNorms([layer] * int(L), N, L_phi=L_phi)
    if bound in ("sum", "rss"):
        return mp.norm(leading_terms(network), 1 if bound == "sum" else 2)
    conversion = {"edelman": mp.sqrt(real(N)), "trauger-tewari": real(N)}[bound]
    frobenius_norms = [mp.sqrt(S) * (real(matrix.C) if p == 0 else 1) for matrix in layer]
    return norm_based_factor(network, [[conversion * norm for norm in frobenius_norms]] * int(L))
