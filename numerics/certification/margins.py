"""The network's outputs in float64, and how far they can be from the exact ones."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb

from specbound.numerics.certification.weights import Array, Weights


class LipschitzActivation(NamedTuple):
    apply: Callable[[Array], Array]
    lipschitz: Fraction


def _gelu(Z: Array) -> Array:
    from scipy.special import ndtr

    return Z * ndtr(Z)


ACTIVATIONS = {
    "relu": LipschitzActivation(lambda Z: np.maximum(Z, 0), Fraction(1)),
    "gelu": LipschitzActivation(_gelu, Fraction("1.13")),
    "tanh": LipschitzActivation(np.tanh, Fraction(1)),
    "identity": LipschitzActivation(lambda Z: Z, Fraction(1)),
}


def _project(X: Array) -> Array:
    return X / np.sqrt(np.maximum(np.einsum("stn,stn->st", X, X), 1))[..., None]


def _times(X: Array, W: Array) -> Array:
    """`X @ W` as one large product, which is several times faster than one for each sample."""
    return (X.reshape(-1, len(W)) @ W).reshape(X.shape)


def outputs(weights: Weights, X: Array, activation: LipschitzActivation) -> Array:
    for remaining, (qk, v, m) in enumerate(weights.layers, start=1 - len(weights.layers)):
        # The readout sees only the first row of the last layer.
        queries = X if remaining else X[:, :1]
        scores = _times(queries, qk) @ X.mT
        attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
        attention /= attention.sum(axis=-1, keepdims=True)
        X = _project(_times(activation.apply(_project(_times(attention @ X, v))), m))
    return X[:, 0] @ weights.readout


def rounding_allowance(norms: Sequence[Sequence[arb]], C_w: arb, N: int, T: int, B: arb, L_phi: arb) -> arb:
    """A bound on |`outputs` - f|, from the spectral norms of QK, V and M in each layer.

    A dot product of length k, summed in any order, errs by at most about k 2^-53 |x|.|y|, so a product
    x W errs by k 2^-53 sqrt(N) ||x|| ||W||. `unit` is 512 times that. It also covers one softmax (in the
    1-norm), projection or activation, given an exp, tanh and normal distribution function that are
    right to 64 units in the last place. The limits on weights and on B rule out overflow.
    """
    unit = arb(N + T) * arb(N).sqrt() / 2**44
    error, rows = arb(0), B
    for C_QK, C_V, C_M in norms:
        # On rows of norm at most `rows`, the scores err by 3 units of C_QK rows^2. Softmax, mixing
        # and W_V add a unit each; so do the projection, phi and W_M; and so does the last projection.
        own_error = 4 * unit * (1 + L_phi * C_M * (1 + C_V * rows * (1 + C_QK * rows**2)))
        error = L_phi * C_M * C_V * (1 + 2 * C_QK * rows**2) * error + own_error
        rows = 1 + unit
    # Underflow errs in absolute terms. The units dwarf it, except after a tiny readout.
    return C_w * (error + 2 * unit) + math.ldexp(1, -1000)
