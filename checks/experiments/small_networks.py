"""An exact interpretation of the symbols in Theorem 3.1's cited facts, on tiny finite objects.

Classes of matrices and of networks are finite, and a task's distribution has two atoms, so every
supremum, mean and probability is a finite computation. A covering number is given only where a
packing and a cover of the same size are found.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from specbound.checks.experiments.instances import OutOfReach

Rows = NDArray[np.float64]

WIDTH = 2
_SLACK = 1e-9


@dataclass(frozen=True)
class Activation:
    """One slope on each side of zero."""

    below: float
    above: float

    def __call__(self, X: Rows) -> Rows:
        return np.where(X < 0, self.below * X, self.above * X)


@dataclass(frozen=True, eq=False)
class Sample:
    size: int
    length: int
    inputs: Rows
    labels: Rows


@dataclass(frozen=True, eq=False)
class Network:
    activation: Activation
    layers: tuple[tuple[Rows, ...], ...] = field(repr=False)
    readout: Rows

    def matrix(self, layer: int, kind: int) -> Rows:
        return self.layers[layer - 1][kind] if layer <= len(self.layers) else np.zeros((WIDTH, WIDTH))

    @cache  # noqa: B019
    def hidden(self, Z: Sample, depth: int) -> Rows:
        """Written sequence by sequence, and not from the operations that the cited facts name."""
        sequences = []
        for X in np.split(Z.inputs, Z.size):
            for layer in range(1, depth + 1):
                QK, V, M = (self.matrix(layer, kind) for kind in range(3))
                weights = np.exp(X @ QK @ X.T)
                X = project(self.activation(project(weights @ X @ V / weights.sum(1, keepdims=True))) @ M)
            sequences.append(X)
        return np.concatenate(sequences)

    def output(self, Z: Sample) -> Rows:
        return self.hidden(Z, len(self.layers))[:: Z.length] @ self.readout


@dataclass(frozen=True, eq=False)
class Task:
    """Each draw is the first sequence of `atoms` with probability `bias`, and otherwise the second."""

    atoms: Sample
    bias: float
    size: int
    loss_slope: float
    loss_range: float

    @cached_property
    def outcomes(self) -> dict[Sample, float]:
        """The samples up to their order, with their probabilities."""
        found, halves = {}, np.split(self.atoms.inputs, 2)
        for count in range(self.size + 1):
            picks = [0] * count + [1] * (self.size - count)
            inputs = np.concatenate([halves[pick] for pick in picks])
            sample = Sample(self.size, self.atoms.length, inputs, self.atoms.labels[picks])
            found[sample] = (
                math.comb(self.size, count) * self.bias**count * (1 - self.bias) ** (self.size - count)
            )
        return found

    def mean(self, value: Callable[[Sample], float]) -> float:
        return sum(weight * value(Z) for Z, weight in self.outcomes.items())

    def losses(self, F: Sequence[Network], Z: Sample) -> Rows:
        margins = np.array([f.output(Z)[:, 0] * Z.labels for f in F])
        return np.clip(self.loss_range / 2 - self.loss_slope * margins, 0, self.loss_range)

    def gaps(self, F: Sequence[Network], Z: Sample) -> Rows:
        return np.asarray(self.losses(F, self.atoms) @ [self.bias, 1 - self.bias] - self.losses(F, Z).mean(1))


def radius(X: Rows) -> float:
    return float(np.sqrt((X * X).sum(1).max()))


def project(X: Rows) -> Rows:
    return np.asarray(X / np.sqrt(np.maximum((X * X).sum(1, keepdims=True), 1)))


def _fitted(X: Rows, rows: int, columns: int) -> Rows:
    """Cut or padded with zeros."""
    if X.shape == (rows, columns):
        return X
    fitted, kept = np.zeros((rows, columns)), X[:rows, :columns]
    fitted[: len(kept), : kept.shape[1]] = kept
    return fitted


def _difference(X: Rows, Y: Rows) -> Rows:
    shape = tuple(map(max, X.shape, Y.shape))
    return _fitted(X, *shape) - _fitted(Y, *shape)


def distance(X: Rows, Y: Rows) -> float:
    return radius(_difference(X, Y))


def image(X: Rows, W: Rows) -> Rows:
    return _fitted(X, len(X), len(W)) @ W


def blocks(Z: Sample, X: Rows, rows: int) -> Rows:
    """For each of so many rows, the block of X that it falls in."""
    count, width = math.ceil(rows / Z.length), X.shape[1]
    return _fitted(X, count * Z.length, width).reshape(count, Z.length, width)[np.arange(rows) // Z.length]


def _softmax(Z: Sample, U: Rows) -> Rows:
    weights = np.exp(_fitted(U, Z.size * Z.length, Z.length))
    return np.asarray(weights / weights.sum(1, keepdims=True))


def cover_size(points: Iterable[Rows], e: float, bound: float = math.inf) -> int:
    """The groups' first points are a packing, and the midpoints of their boxes must be a cover."""
    groups: list[list[Rows]] = []
    for point in points:
        home = next((group for group in groups if distance(group[0], point) <= 2 * e + _SLACK), None)
        if home is None:
            groups.append([point])
        else:
            home.append(point)
    for group in groups:
        centre = (np.min(group, 0) + np.max(group, 0)) / 2
        if radius(centre) > bound + _SLACK or any(distance(centre, point) > e + _SLACK for point in group):
            raise OutOfReach
    return len(groups)


def _covered(F: Sequence[Network], Z: Sample, l: int, b: float, e: float, h: float) -> bool:
    return math.log(cover_size([f.hidden(Z, l) for f in F], e, b)) <= h + _SLACK


def _complexity(values: Rows) -> float:
    signs = np.array(list(product((-1, 1), repeat=values.shape[1])))
    return float((values @ signs.T).max(0).mean() / values.shape[1])


def _belongs(W: Rows, matrices: Sequence[Rows] | Callable[[Rows], bool]) -> bool:
    return matrices(W) if callable(matrices) else any(W is member for member in matrices)


FAMILIES: dict[str, Callable[..., object]] = {
    "rows": len,
    "radius": radius,
    "norm": lambda W: float(np.linalg.norm(W, 2)),
    "member": _belongs,
    "Frobenius": lambda d, m, F: (
        lambda W: len(W) <= d and W.shape[1] <= m and np.linalg.norm(W) <= F + _SLACK
    ),
    "logN": lambda A, X, e: math.log(cover_size([image(X, W) for W in A], e)),
    "distance": distance,
    "spread": lambda X, Y: float(np.abs(_difference(X, Y)).max()),
    "variation": lambda X, Y: float(np.abs(_difference(X, Y)).sum(1).max()),
    "image": image,
    "project": project,
    "activate": lambda phi, X: phi(X),
    "scores": lambda Z, Q, X: np.einsum("ic,itc->it", Q, blocks(Z, X, len(Q))),
    "softmax": _softmax,
    "mix": lambda Z, A, X: np.einsum("it,itc->ic", _fitted(A, len(A), Z.length), blocks(Z, X, len(A))),
    "first": lambda Z, X: _fitted(X, Z.size * Z.length, X.shape[1])[:: Z.length],
    "slope": lambda phi: max(abs(phi.below), abs(phi.above)),
    "size": lambda Z: Z.size,
    "length": lambda Z: Z.length,
    "inputs": lambda Z: Z.inputs,
    "W_QK": lambda f, l: f.matrix(l, 0),
    "W_V": lambda f, l: f.matrix(l, 1),
    "W_M": lambda f, l: f.matrix(l, 2),
    "depth": lambda f: len(f.layers),
    "activation": lambda f: f.activation,
    "readout": lambda f: f.readout,
    "hidden": Network.hidden,
    "output": Network.output,
    "contains": lambda F, f: f in F,
    "covered": _covered,
    "logOut": lambda F, Z, e: math.log(cover_size([f.output(Z) for f in F], e)),
    "rademacher": lambda F, Z: _complexity(np.array([f.output(Z)[:, 0] for f in F])),
    "samples": lambda P: P.size,
    "tokens": lambda P: P.atoms.length,
    "reach": lambda P: radius(P.atoms.inputs),
    "lossSlope": lambda P: P.loss_slope,
    "lossRange": lambda P: P.loss_range,
    "drawn": lambda Z, P: Z in P.outcomes,
    "meanGap": lambda F, P, side: P.mean(lambda Z: max(side * P.gaps(F, Z))),
    "meanComplexity": lambda F, P: P.mean(lambda Z: _complexity(P.losses(F, Z))),
    "Exceeds": lambda F, P, side, t: lambda Z: max(side * P.gaps(F, Z)) > t,
    "Deviates": lambda F, P, t: lambda Z: max(abs(P.gaps(F, Z))) > t,
    "occurs": lambda Z, event: event(Z),
    "chance": lambda P, event: P.mean(event),
}
