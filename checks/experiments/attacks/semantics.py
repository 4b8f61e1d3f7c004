"""What the vocabulary of `theory.transformer.networks` means on a batch of tiny concrete networks.

A data set is one sequence, a tensor (start, token, coordinate); a number is a tensor (start,).
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor

from specbound.checks.experiments.attacks.ascent import Unknowns
from specbound.numerics.certification.reference_transformer import layer, project
from specbound.numerics.terms.closures import Arithmetic

# The sharp constants are approached with a query and two opposite keys in the plane.
TOKENS, WIDTH, DEPTH = 3, 2, 2
KINDS = ("QK", "V", "M")

# Each of these is drawn near the one before it.
_DATA = (("X", "Y", "X_2"), ("Q_1", "Q_2"))
_LOGITS = ("U_1", "U_2")


def _over(combine: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda body, low, high: combine(map(body, range(int(low), int(high) + 1)))


def _either(on_tensors: Callable[..., Tensor], on_floats: Callable[..., float]) -> Callable[..., Any]:
    def apply(*values: Any) -> Any:
        if not any(isinstance(value, Tensor) for value in values):
            return on_floats(*values)
        return on_tensors(*(torch.as_tensor(value, dtype=torch.float64) for value in values))

    return apply


TENSORS: Arithmetic = {
    "undefined": lambda: math.nan,
    "num": float,
    "div": operator.truediv,
    "sqrt": lambda x: x**0.5,
    "max": _either(torch.maximum, max),
    "min": _either(torch.minimum, min),
    "sum": _over(sum),
    "product": _over(math.prod),
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "pow", "abs")},
}


@dataclass(frozen=True, eq=False)
class BatchedActivation:
    """One slope on each side of 0, which includes ReLU, the identity and the absolute value."""

    slopes: Tensor

    def __call__(self, Z: Tensor) -> Tensor:
        return Z * torch.where(Z > 0, self.slopes[..., :1], self.slopes[..., 1:])


@dataclass(frozen=True, eq=False)
class BatchedNetwork:
    layers: list[list[Tensor]]
    readout: Tensor


def _longest_row(X: Tensor, order: float = 2) -> Tensor:
    return torch.linalg.vector_norm(X, order, dim=-1).amax(-1)


def _spectral_norm(W: Tensor) -> Tensor:
    """In closed form, which is much faster than an SVD at this size."""
    if W.shape[-1] == 1:
        return _longest_row(W.mT)
    a, b, c, d = W.flatten(1).unbind(1)
    return (torch.hypot(a + d, b - c) + torch.hypot(a - d, b + c)) / 2


class World:
    """The objects that the unknowns describe at their present values."""

    def __init__(self, unknowns: Unknowns, unit_rows: bool) -> None:
        """With `unit_rows`, the data sets stay in the unit ball."""
        self._unknowns, self._unit_rows = unknowns, unit_rows
        # The caches give a symbol one value, and let both sides of an inequality share their work.
        self.variable: Callable[[str], Any] = cache(self._variable)
        self._raw_rows: Callable[[str], Tensor] = cache(self._raw)
        self._hidden: Callable[[BatchedNetwork, int], Tensor] = cache(self._layers)
        families: dict[str, Callable[..., Any]] = {
            "radius": _longest_row,
            "norm": _spectral_norm,
            "distance": lambda X, Y: _longest_row(X - Y),
            "spread": lambda X, Y: _longest_row(X - Y, math.inf),
            "variation": lambda X, Y: _longest_row(X - Y, 1),
            "image": torch.matmul,
            "project": project,
            "activate": lambda phi, X: phi(X),
            "slope": lambda phi: phi.slopes.abs().amax((1, 2)),
            "scores": lambda Z, Q, X: Q @ X.mT,
            "softmax": lambda Z, U: torch.softmax(U, -1),
            "mix": lambda Z, A, X: A @ X,
            "first": lambda Z, X: X[:, :1],
            "inputs": lambda Z: self.variable("X"),
            "depth": lambda f: DEPTH,
            "activation": lambda f: self.variable("phi"),
            "readout": lambda f: f.readout,
            "hidden": lambda f, Z, l: self._hidden(f, int(l)),
            "output": lambda f, Z: self._hidden(f, DEPTH)[:, :1] @ f.readout,
            **{f"W_{kind}": lambda f, l, j=j: f.layers[int(l) - 1][j] for j, kind in enumerate(KINDS)},
        }
        self.families = {name: cache(family) for name, family in families.items()}

    def _variable(self, name: str) -> Any:
        """The object with this name, or None for a number, which the hypotheses must then bound."""
        unknowns = self._unknowns
        if any(name in group for group in _DATA):
            rows = project(self._raw_rows(name))
            size = "Q" if name.startswith("Q") else "X"
            return rows if self._unit_rows else rows * unknowns.scale(size, 0.25, 4)
        if name in _LOGITS:
            return (
                self._near(self.variable("U_1"), name) if name == "U_2" else 2 * unknowns.tensor(name, 1, 3)
            )
        if name == "W" or name.startswith("W_"):
            return self._matrix(name)
        if name.startswith("w_"):
            return self._near(self.variable(f"W{name[1:]}"), name)
        if name == "phi":
            return BatchedActivation(unknowns.direction(name, 1, 2) * unknowns.scale(name, 0.5, 3))
        if name == "f":
            layers = [[self._matrix(f"{l} {kind}") for kind in KINDS] for l in range(DEPTH)]
            return BatchedNetwork(layers, self._matrix("readout", 1))
        if name == "g":
            f = self.variable("f")
            layers = [[self._near(W, f"g {l} {j}") for j, W in enumerate(f.layers[l])] for l in range(DEPTH)]
            # An error in the readout alone makes the bound tight, which would distract every start.
            return BatchedNetwork(
                layers, self._in_some_starts(self._near(f.readout, "g readout"), f.readout, 8)
            )
        return {"Z": "the sample", "L": DEPTH}.get(name)

    def _raw(self, name: str) -> Tensor:
        group = next(group for group in _DATA if name in group)
        if name != group[0]:
            return self._near(self._raw_rows(group[group.index(name) - 1]), name)
        rows = self._unknowns.tensor(name, TOKENS, WIDTH)
        # Equal tokens leave a direction that no row sees, where a replacement can hide a large error.
        return self._in_some_starts(rows[:, :1], rows, 5)

    def _in_some_starts(self, special: Tensor, usual: Tensor, period: int) -> Tensor:
        return torch.where(torch.arange(len(usual))[:, None, None] % period == 0, special, usual)

    def _matrix(self, name: str, columns: int = WIDTH) -> Tensor:
        direction = self._unknowns.direction(name, WIDTH, columns)
        if not name.endswith("QK"):
            # Small values keep the projections from clipping a difference.
            return direction * self._unknowns.scale(name, 0.1, 3)
        # Bounds are tight at W_QK = 0 whatever the constant of softmax, so most starts must stay away.
        large = self._unknowns.scale(name, 0.5, 20)
        return direction * self._in_some_starts(large * 1e-5, large, 7)

    def _near(self, centre: Tensor, name: str) -> Tensor:
        return centre + self._unknowns.direction(name, *centre.shape[1:]) * self._unknowns.scale(
            name, 1e-6, 10
        )

    def _layers(self, f: BatchedNetwork, count: int) -> Tensor:
        if count == 0:
            return self.variable("X")
        qk, v, m = f.layers[count - 1]
        return layer(self._hidden(f, count - 1), qk, v, m, self.variable("phi"))
