"""Theorem 3.1: the generalization gap, from Dudley's integral in one of three forms."""

from functools import cache
from typing import Literal, TypeAlias, get_args

from mpmath import mp, mpf

from specbound.numerics.bounds.covering import covering_entropy, gaussian_radius, kappa
from specbound.numerics.bounds.digits import Real, log1p, real
from specbound.numerics.bounds.network import NetworkNorms

Form: TypeAlias = Literal["integral", "sum", "rss"]
FORMS: tuple[Form, ...] = get_args(Form)


def network_entropy(network: NetworkNorms, u: Real, *, T: Real, n: Real) -> mpf:
    """E(u), a bound on the log covering number of the network's outputs at radius C_w u."""
    u, N, K = real(u), network.N, real(n) * real(T)
    per_matrix = (
        covering_entropy(p=p, S=S, C=C, B=1, d=N, m=N, K=K, epsilon=u / s) if s else mp.ln2
        for (p, S, C), s in zip(network.matrices, network.scales(), strict=True)
    )
    return mp.fsum(per_matrix) + mp.ln2 + 8 * (gaussian_radius(1, n) / u) ** 2


def _entropy_terms(network: NetworkNorms, T: Real, n: Real) -> list[tuple[mpf, mpf, mpf]]:
    """For each matrix (p, c, z), such that H(u/s) = log 2 + c log(1 + z/u)^(2/(p+2)) u^(-2p/(p+2))."""
    N = real(network.N)
    tail = 8 * N * gaussian_radius(N, real(n) * real(T)) ** 2

    @cache
    def shared(p: Real, S: Real) -> tuple[mpf, mpf, mpf]:
        p = real(p)
        return p, kappa(p) * (2 * N * real(S)) ** (2 / (p + 2)) * tail ** (p / (p + 2)), 2 * p / (p + 2)

    terms = []
    for matrix, s in zip(network.matrices, network.scales(), strict=True):
        p, constant, exponent = shared(matrix.p, matrix.S)
        terms.append((p, constant * s**exponent, 8 * real(matrix.C) * s))
    return terms


def dudley_terms(network: NetworkNorms, *, T: Real, n: Real) -> list[mpf]:
    """t for each matrix, with its logarithm frozen at the cut u = 1/√n."""
    root_n = mp.sqrt(real(n))
    return [mp.sqrt(c) * log1p(z * root_n) ** (1 / (p + 2)) for p, c, z in _entropy_terms(network, T, n)]


def entropy_integral(network: NetworkNorms, form: Form, *, T: Real, n: Real) -> mpf:
    """I: the integral of √E from 1/√n to 1, or one of its two closed upper bounds."""
    constant = (3 * len(network.layers) + 1) * mp.ln2
    G_1 = gaussian_radius(1, n)
    if form == "integral":
        from specbound.numerics.bounds.quadrature import integrate_root_entropy

        return integrate_root_entropy(_entropy_terms(network, T, n), constant, 8 * G_1**2, real(n))
    rest = mp.sqrt(constant) + mp.sqrt(2) * G_1 * mp.log(real(n))
    t = dudley_terms(network, T=T, n=n)
    factors = [1 + real(matrix.p) / 2 for matrix in network.matrices]
    if form == "sum":
        return mp.fdot(factors, t) + rest
    return max(factors) * mp.sqrt(mp.fdot(t, t)) + rest


def rademacher(network: NetworkNorms, form: Form, *, T: Real, n: Real) -> mpf:
    """R, a bound on the Rademacher complexity on every sample of n sequences of T tokens."""
    return real(network.C_w) / mp.sqrt(real(n)) * (4 + 12 * entropy_integral(network, form, T=T, n=n))


def generalization_gap(
    network: NetworkNorms,
    form: Form,
    *,
    T: Real,
    n: Real,
    delta: Real,
    L_loss: Real = 1,
    B_loss: Real = 1,
    Omega: Real = 0,
) -> mpf:
    """The bound on |risk - training risk|. `Omega` pays for the choices made after training."""
    confidence = mp.sqrt((mp.log(2 / real(delta)) + real(Omega)) / (2 * real(n)))
    return 2 * real(L_loss) * rademacher(network, form, T=T, n=n) + real(B_loss) * confidence
