"""The reference Transformer of Theorem 3.1, in torch. Its architecture is our reconstruction.

Vectors are rows, and each single-head layer has three square matrices:

    Z = project(softmax(X W_QK X^T) X W_V)        X' = project(phi(Z) W_M)

The output is the readout times the first row of the last layer. The functions broadcast over leading
dimensions of the weights too, so that one call can run many networks.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from specbound import InputError

Nonlinearity = Callable[[Tensor], Tensor]

ACTIVATIONS: dict[str, Nonlinearity] = {
    "relu": torch.relu,
    "gelu": nn.functional.gelu,
    "tanh": torch.tanh,
    "identity": torch.positive,
}


def project(X: Tensor) -> Tensor:
    """Project each row onto the unit ball."""
    return X * X.square().sum(-1, keepdim=True).clamp(min=1).rsqrt()


def attend(X: Tensor, qk: Tensor) -> Tensor:
    """The rows that `W_V` receives."""
    return torch.softmax(X @ qk @ X.mT, dim=-1) @ X


def hidden(X: Tensor, qk: Tensor, v: Tensor, phi: Nonlinearity) -> Tensor:
    """The rows that `W_M` receives."""
    return phi(project(attend(X, qk) @ v))


def layer(X: Tensor, qk: Tensor, v: Tensor, m: Tensor, phi: Nonlinearity) -> Tensor:
    return project(hidden(X, qk, v, phi) @ m)


class _Layer(nn.Module):
    def __init__(self, N: int) -> None:
        super().__init__()
        self.qk, self.v, self.m = (nn.Parameter(nn.init.orthogonal_(torch.empty(N, N))) for _ in range(3))


class ReferenceTransformer(nn.Module):
    """`L` layers of width `N`, mapping inputs of shape `(..., T, N)` to outputs of shape `(...)`.

    Its `state_dict()` is what `certify` reads: `layers.0.qk`, `layers.0.v`, `layers.0.m`, ... and `readout`.
    """

    def __init__(self, N: int, L: int, activation: str = "relu") -> None:
        super().__init__()
        if activation not in ACTIVATIONS:
            raise InputError(f"activation must be one of {', '.join(ACTIVATIONS)}, got {activation!r}")
        for name, size in (("N", N), ("L", L)):
            if not isinstance(size, int) or size < 1:
                raise InputError(f"{name} must be a positive integer, got {size!r}")
        self.activation = activation
        self.layers = nn.ModuleList(_Layer(N) for _ in range(L))
        self.readout = nn.Parameter(nn.functional.normalize(torch.randn(N), dim=0))

    def forward(self, X: Tensor) -> Tensor:
        for weights in self.layers:
            X = layer(X, weights.qk, weights.v, weights.m, ACTIVATIONS[self.activation])
        return X[..., 0, :] @ self.readout
