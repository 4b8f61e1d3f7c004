"""An exact interpretation of the symbols in Theorem 3.1's cited facts, on tiny finite objects.

Classes of matrices and of networks are finite, and a task's distribution has a few atoms, so every
supremum, mean and probability is a finite computation. A covering number is given only where a
packing and a cover of the same size are found.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from specbound.checks.experiments.interpretation import OutOfReach, is_count, require

Rows = NDArray[np.float64]

WIDTH = 2
_SLACK = 1e-9


@dataclass(frozen=True)
class TwoSlopes:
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
class TinyNetwork:
    activation: TwoSlopes
    layers: tuple[tuple[Rows, ...], ...] = field(repr=False)
    readout: Rows

    def matrix(self, layer: int, kind: int) -> Rows:
        require(is_count(layer - 1))
        return self.layers[layer - 1][kind] if layer <= len(self.layers) else np.zeros((WIDTH, WIDTH))

    @lru_cache(maxsize=4096)  # noqa: B019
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


Models = tuple[TinyNetwork, ...]


@dataclass(frozen=True, eq=False)
class FiniteTask:
    """Each draw is one of the sequences of `atoms`, which have the probabilities `weights`."""

    atoms: Sample
    weights: tuple[float, ...]
    size: int
    loss_slope: float
    loss_range: float

    @cached_property
    def outcomes(self) -> dict[Sample, float]:
        """The samples up to their order, with their probabilities."""
        found, sequences = {}, np.split(self.atoms.inputs, self.atoms.size)
        for picks in combinations_with_replacement(range(self.atoms.size), self.size):
            inputs = np.concatenate([sequences[pick] for pick in picks])
            sample = Sample(self.size, self.atoms.length, inputs, self.atoms.labels[list(picks)])
            orders = math.factorial(self.size) / math.prod(map(math.factorial, map(picks.count, set(picks))))
            found[sample] = orders * math.prod(self.weights[pick] for pick in picks)
        return found

    def mean(self, value: Callable[[Sample], float]) -> float:
        return sum(weight * value(Z) for Z, weight in self.outcomes.items())

    def losses(self, F: Models, Z: Sample) -> Rows:
        return np.clip(self.loss_range / 2 - self.loss_slope * margins(F, Z), 0, self.loss_range)

    @lru_cache(maxsize=4096)  # noqa: B019
    def gaps(self, F: Models, Z: Sample) -> Rows:
        return np.asarray(self.losses(F, self.atoms) @ self.weights - self.losses(F, Z).mean(1))


@lru_cache(maxsize=4096)
def margins(F: Models, Z: Sample) -> Rows:
    """Label times output, with a row for each network and a column for each sequence."""
    return np.array([f.output(Z)[:, 0] * Z.labels for f in F])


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
    require(e >= 0)
    groups: list[list[Rows]] = []
    for point in points:
        home = next((group for group in groups if distance(group[0], point) <= 2 * e + _SLACK), None)
        if home is None:
            groups.append([point])
        else:
            home.append(point)
    for group in groups:
        centre = (np.min(group, 0) + np.max(group, 0)) / 2
        if any(distance(centre, point) > e + _SLACK for point in group):
            raise OutOfReach
        if radius(centre) > bound + _SLACK:
            raise OutOfReach
    return len(groups)


def _covered(F: Models, Z: Sample, l: int, b: float, e: float, h: float) -> bool:
    layers = [f.hidden(Z, math.floor(l)) for f in F]
    if e < 0 or max(map(radius, layers)) > b + e + _SLACK:
        return False
    return math.log(cover_size(layers, e, b)) <= h + _SLACK


@lru_cache(maxsize=4096)
def _log_outputs(F: Models, Z: Sample, e: float) -> float:
    return math.log(cover_size([f.output(Z) for f in F], e))


def _complexity(values: Rows) -> float:
    signs = np.array(list(product((-1, 1), repeat=values.shape[1])))
    return float((values @ signs.T).max(0).mean() / values.shape[1])


def _belongs(W: Rows, matrices: Sequence[Rows] | Callable[[Rows], bool]) -> bool:
    return matrices(W) if callable(matrices) else any(W is member for member in matrices)


def _frobenius_ball(d: int, m: int, F: float) -> Callable[[Rows], bool]:
    require(is_count(d), is_count(m), F >= 0)
    return lambda W: len(W) <= d and W.shape[1] <= m and bool(np.linalg.norm(W) <= F + _SLACK)


FAMILIES: dict[str, Callable[..., Any]] = {
    "rows": len,
    "radius": radius,
    "norm": lambda W: float(np.linalg.norm(W, 2)),
    "member": _belongs,
    "Frobenius": _frobenius_ball,
    "logN": lambda A, X, e: math.log(cover_size([image(X, W) for W in A], e)),
    "distance": distance,
    "spread": lambda X, Y: float(np.abs(_difference(X, Y)).max()),
    "variation": lambda X, Y: float(np.abs(_difference(X, Y)).sum(1).max()),
    "image": image,
    "stacked": lambda X: X,
    "matmul": lambda V, W: np.array([sum(x * row for x, row in zip(v, W, strict=False)) for v in V]),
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
    # Some facts hold whichever data set it is at an index that is no layer.
    "hidden": lambda f, Z, l: f.hidden(Z, math.floor(l)),
    "output": TinyNetwork.output,
    "contains": lambda F, f: f in F,
    "covered": _covered,
    "logOut": _log_outputs,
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
