"""The formulas of the steps tagged `extension`, at mpmath's current precision."""

from collections.abc import Iterable
from dataclasses import replace

from mpmath import mp, mpf

from specbound.numerics.bounds.covering import gaussian_radius, kappa
from specbound.numerics.bounds.digits import Real, log1p, real
from specbound.numerics.bounds.network import NetworkNorms


def split_entropy(
    *, r: Real, F: Real, C: Real, B: Real, d: Real, m: Real, K: Real, e_1: Real, e_2: Real
) -> mpf:
    """The log covering number of a head of rank r within e_1, and of a tail of norm F within e_2."""
    r, F, C, B, d, m, e_1, e_2 = map(real, (r, F, C, B, d, m, e_1, e_2))
    return mp.ln2 + r * (d + m) * log1p(4 * C * B / e_1) + 2 * (F * B * gaussian_radius(m, K) / e_2) ** 2


def spectrum_direct_entropy(*, epsilon: Real, **matrices_and_data: Real) -> mpf:
    return split_entropy(e_1=real(epsilon) / 2, e_2=real(epsilon) / 2, **matrices_and_data)


def sharp_tail_entropy(
    *, p: Real, S: Real, C: Real, B: Real, d: Real, m: Real, K: Real, epsilon: Real
) -> mpf:
    """`spectrum_direct_entropy` at the best threshold for a Schatten class."""
    S, C, B, d, m, epsilon = map(real, (S, C, B, d, m, epsilon))
    per_rank = (d + m) * log1p(8 * C * B / epsilon)
    per_energy = 8 * (B * gaussian_radius(m, K) / epsilon) ** 2
    parts = ((per_rank, 1 - real(p) / 2), (per_energy, real(p) / 2))
    return mp.ln2 + S * mp.fprod((cost / weight) ** weight for cost, weight in parts if weight)


def better_entropy(**schatten_class: Real) -> mpf:
    """The smaller of `sharp_tail_entropy` and the count of parameters. It never exceeds Theorem 4.1's H."""
    rank = min(schatten_class["d"], schatten_class["m"])
    full = {name: value for name, value in schatten_class.items() if name not in ("p", "S")}
    return min(sharp_tail_entropy(**schatten_class), spectrum_direct_entropy(r=rank, F=0, **full))


def bilinear_entropy(*, p: Real, S: Real, C: Real, N: Real, T: Real, n: Real, epsilon: Real) -> mpf:
    """The log covering number of the attention scores of unit rows."""
    p, S, C, N, T, n, epsilon = map(real, (p, S, C, N, T, n, epsilon))
    head = 2 * N * S * log1p(8 * C / epsilon)
    tail = 8 * N * (gaussian_radius(1, n * T * T) / epsilon) ** 2
    return mp.ln2 + kappa(p) * (head**2 * tail**p) ** (1 / (p + 2))


def truncated_entropy(*, N: Real, r: Real, C: Real, e: Real) -> mpf:
    """The log covering number in spectral norm, within e of the first r singular directions."""
    N, ratio = real(N), real(C) / real(e)
    return N * min(N * log1p(2 * ratio), 2 * real(r) * log1p(4 * ratio))


def readout_entropy(N: Real, e_w: Real) -> mpf:
    """The log covering number of the readouts, within C_w e_w."""
    return real(N) * log1p(2 / real(e_w))


def sharp_gains(network: NetworkNorms) -> list[mpf]:
    """g for each matrix: an error e in it moves the output by at most C_w g e."""
    return [real(network.L_phi) * gain for gain in replace(network, softmax=1).gains()]


def cover_radius(network: NetworkNorms, errors: Iterable[Real], e_w: Real) -> mpf:
    """u: with these errors in the matrices, the output moves by at most C_w u."""
    return mp.fdot(sharp_gains(network), map(real, errors)) + real(e_w)


def best_share(D: Real, b: Real, price: Real) -> mpf:
    """The x that makes D log(1 + b/x) + price x least."""
    unbounded = real(D) / real(price)
    return 2 * unbounded / (1 + mp.sqrt(1 + 4 * unbounded / real(b)))


def deviation(nats: Real, *, n: Real, delta: Real, B_loss: Real) -> mpf:
    """Hoeffding's bound on the gaps of exp(nats) functions."""
    return real(B_loss) * mp.sqrt((real(nats) + mp.log(2 / real(delta))) / (2 * real(n)))


def single_scale_rademacher(u: Real, entropy: Real, *, C_w: Real, n: Real) -> mpf:
    return real(C_w) * (real(u) + mp.sqrt(2 * real(entropy) / real(n)))


def single_scale_gap(
    u: Real, entropy: Real, Omega: Real, *, C_w: Real, n: Real, delta: Real, L_loss: Real, B_loss: Real
) -> mpf:
    complexity = single_scale_rademacher(u, entropy, C_w=C_w, n=n)
    return 2 * real(L_loss) * complexity + deviation(Omega, n=n, delta=delta, B_loss=B_loss)


def uniform_gap(
    u: Real, entropy: Real, Omega: Real, *, C_w: Real, n: Real, delta: Real, L_loss: Real, B_loss: Real
) -> mpf:
    moved = 2 * real(L_loss) * real(C_w) * real(u)
    return moved + deviation(real(entropy) + real(Omega), n=n, delta=delta, B_loss=B_loss)


def divergence_budget(entropy: Real, Omega: Real, *, n: Real, delta: Real) -> mpf:
    """The bound on the KL divergence of the margin error from the true error."""
    return (real(entropy) + real(Omega) - mp.log(real(delta))) / real(n)
