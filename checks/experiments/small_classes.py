"""An exact interpretation of the symbols in Theorem 4.1's cited facts, on small matrices.

Spectra and membership are computed for any shape. Data rows lie along distinct axes, which makes
Gaussian probabilities products of chi-squared ones. Covers and packings are counted for classes of
1 x 1 matrices only: these are intervals around zero.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtr, chndtr

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.experiments.instances import InstanceTest, check_instances
from specbound.checks.experiments.interpretation import Interpretation, OutOfReach, Point, is_count, require
from specbound.theory.library.brackets import claim_in_brackets, step_in_brackets
from specbound.theory.logic.statement import Claim, Step

Matrix = NDArray[np.float64]
Data = tuple[float, ...]  # The i-th row is this multiple of the i-th axis.

_SIDE = 3  # Every matrix is padded with zeros to this size.
_SLACK = 1e-9
_SCALES = (0.25, 0.5, 1, 2, 4)
_SCENES = 120
_MOST_POINTS = 32  # The largest packing whose points are listed.


@dataclass(frozen=True)
class _Class:
    """`reach` is the largest member of a class of 1 x 1 matrices, and None for other shapes."""

    description: str
    contains: Callable[[Matrix], bool] = field(repr=False)
    reach: float | None

    @property
    def length(self) -> float:
        if self.reach is None:
            raise OutOfReach
        return 2 * self.reach


def _padded(block: Any) -> Matrix:
    matrix, (d, m) = np.zeros((_SIDE, _SIDE)), np.shape(block)
    matrix[:d, :m] = block
    return matrix


def _within(W: Matrix, d: int, m: int) -> bool:
    require(is_count(d), is_count(m))
    return bool(np.abs(W[d:]).sum() + np.abs(W[:, m:]).sum() < _SLACK)


def _spectrum(W: Matrix) -> tuple[float, ...]:
    return _spectrum_of_entries(W.tobytes())


@lru_cache(maxsize=4096)
def _spectrum_of_entries(entries: bytes) -> tuple[float, ...]:
    values = np.linalg.svd(np.frombuffer(entries).reshape(_SIDE, _SIDE), compute_uv=False)
    return tuple(float(value) for value in values if value > _SLACK)


def _norm(W: Matrix) -> float:
    return max(_spectrum(W), default=0)


def _schatten(W: Matrix, p: float) -> float:
    require(0 <= p <= 2)
    return sum(value**p for value in _spectrum(W))


def _sigma(W: Matrix, i: int) -> float:
    require(is_count(i - 1))
    return (*_spectrum(W), *[0] * i)[i - 1]


def _head(W: Matrix, tau: float) -> Matrix:
    require(tau >= 0)
    left, values, right = np.linalg.svd(W)
    return np.asarray(left * np.where(values > tau + _SLACK, values, 0) @ right)


def _schatten_class(d: int, m: int, p: float, S: float, C: float) -> _Class:
    require(is_count(d), is_count(m), 0 <= p <= 2, S >= 0, C >= 0)

    def contains(W: Matrix) -> bool:
        return _within(W, d, m) and _schatten(W, p) <= S + _SLACK and _norm(W) <= C + _SLACK

    reach = 0 if d * m == 0 else None if d * m > 1 else min(C, S ** (1 / p)) if p else C * (S >= 1)
    return _Class(f"{d} x {m}, S_{p} <= {S}, norm <= {C}", contains, reach)


def _plus(first: _Class, second: _Class) -> _Class:
    if first.reach is not None and second.reach is not None:
        return _schatten_class(1, 1, 0, 1, first.reach + second.reach)

    def contains(W: Matrix) -> bool:
        cuts = (_head(W, tau) for tau in (0, *_spectrum(W)))
        if any(first.contains(head) and second.contains(W - head) for head in cuts):
            return True
        raise OutOfReach

    return _Class("a sum", contains, None)


@dataclass(frozen=True)
class _Ball(_Class):
    shape: tuple[int, int]
    radius: float


def _ball(d: int, m: int, R: float) -> _Ball:
    plain = _schatten_class(d, m, 0, min(d, m), R)
    return _Ball(plain.description, plain.contains, plain.reach, (d, m), R)


def _times(first: _Ball, second: _Ball) -> _Class:
    """Membership needs a pair of factors, which the SVD offers and this checks."""
    (d, k), (_, m) = first.shape, second.shape

    def contains(W: Matrix) -> bool:
        left = np.linalg.svd(W)[0] * (np.arange(_SIDE) < min(k, len(_spectrum(W))))
        U, V = left * first.radius, left.T @ W / first.radius
        return bool(np.allclose(U @ V, W)) and first.contains(U) and second.contains(V)

    return _Class("a product", contains, first.radius * second.radius * (k > 0) if d * m == 1 else None)


def _balls(length: float, epsilon: float) -> int:
    require(epsilon > 0)
    return max(1, math.ceil(length / (2 * epsilon) - _SLACK))


def _packing(A: _Class, X: Data, epsilon: float) -> int:
    return _balls(A.length * X[0], epsilon / 2)


def _point(A: _Class, X: Data, epsilon: float, i: int) -> Matrix:
    require(is_count(i - 1), i <= _packing(A, X, epsilon))
    if _packing(A, X, epsilon) > _MOST_POINTS:
        raise OutOfReach
    return _padded([[A.length * ((i - 1) / max(1, _packing(A, X, epsilon) - 1) - 0.5)]])


def _row_near(X: Data, d: int, m: int, R: float, i: int, centre: Matrix) -> float:
    """The probability that row i of the data maps Z within R of where it maps the centre."""
    require(is_count(d), is_count(m), R >= 0, is_count(i - 1), i <= len(X))
    row = centre[i - 1]
    random, fixed = (row[:m], row[m:]) if i <= d else (row[:0], row)
    if not X[i - 1]:
        return 1.0
    room = (R / X[i - 1]) ** 2 - fixed @ fixed
    if room < 0 or not random.size:
        return float(room >= 0)
    return float(chndtr(room, m, random @ random) if random.any() else chdtr(m, room))


def _near_point(X: Data, d: int, m: int, R: float, s: float, W: Matrix) -> float:
    return math.prod(_row_near(X, d, m, R, i + 1, s * W) for i in range(len(X)))


_ZERO = _padded([[0]])
INTERPRETATION = Interpretation(
    {
        "rows": len,
        "radius": max,
        "within": _within,
        "rank": lambda W: len(_spectrum(W)),
        "norm": _norm,
        "energy": lambda W: float(np.sum(W**2)),
        "schatten": _schatten,
        "sigma": _sigma,
        "head": _head,
        "tail": lambda W, tau: W - _head(W, tau),
        "positive": lambda x: x > _SLACK,
        "Schatten": _schatten_class,
        "LowRank": lambda d, m, r, C: _schatten_class(d, m, 0, r, C),
        "Frobenius": lambda d, m, F: _schatten_class(d, m, 2, F**2, F),
        "Ball": _ball,
        "Plus": _plus,
        "Times": _times,
        "member": lambda W, A: A.contains(W),
        "logN": lambda A, X, epsilon: math.log(_balls(A.length * X[0], epsilon)),
        "logNet": lambda A, epsilon: math.log(_balls(A.length, epsilon)),
        "packing": _packing,
        "point": _point,
        "near": lambda X, d, m, R: _near_point(X, d, m, R, 0, _ZERO),
        "nearPoint": _near_point,
        "rowFar": lambda X, d, m, R, i: 1 - _row_near(X, d, m, R, i, _ZERO),
    },
    # One interval around zero lies in another exactly when its end does.
    {"W": lambda point: [_padded([[point[name].length / 2]]) for name in ("A", "A_1")]},
)


def _draw(counts: bool) -> Iterator[Point]:
    """Scenes. Values come from short lists, so that hypotheses often hold with equality."""
    random, generator = Random(41), np.random.default_rng(41)
    while True:
        d, m = (1, 1) if counts else (random.randint(1, _SIDE), random.randint(1, _SIDE))
        left, _, right = np.linalg.svd(generator.normal(size=(d, m)), full_matrices=False)
        point: dict[str, Any] = {name: random.choice(_SCALES) for name in ("R_1", "R_2", "s", "tau")}
        point |= {name: random.choice((0, *_SCALES)) for name in "SCBFR"}
        point |= {name: random.choice(_SCALES) / 4 for name in ("epsilon", "e_1", "e_2")}
        point |= {name: _ball(d, m, random.choice(_SCALES)) for name in ("A", "A_1", "A_2")}
        yield point | {
            "d": d,
            "m": m,
            "W": _padded(left * random.choices((0, *_SCALES), k=min(d, m)) @ right),
            "X": tuple(random.choices((0, *_SCALES), k=random.randint(1, _SIDE))),
            "K": random.randint(1, _SIDE),
            "i": random.randint(1, _SIDE),
            "k": random.choice((0, 1, 1, 1) if counts else range(_SIDE + 1)),
            "r": random.randint(0, 2 * _SIDE) / 2,
            "p": random.randint(0, 4) / 2,
            "t": random.randint(0, 6) / 2,
            "x": random.randint(-2, 2) / 2,
        }


@cache
def _sample(counts: bool) -> list[Point]:
    return list(islice(_draw(counts), _SCENES))


def instance_test(claim: Claim) -> InstanceTest:
    names = {name for name, _ in claim_in_brackets(claim).conclusion.free}
    if names & {"logN", "logNet", "packing"}:
        return InstanceTest(INTERPRETATION, _sample(True))
    # Only a sum of intervals can show that a matrix is not in it.
    return InstanceTest(INTERPRETATION, _sample(False) + _sample(True) * ("Plus" in names))


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    """Test every step, cited or proved, whose formulas speak of these symbols and of no others."""
    variables = set(next(_draw(True)))
    for step in map(step_in_brackets, steps):
        used = {symbol for claim in step.claims for symbol in _symbols(claim)}
        families = {name for name, arity in used if arity}
        plain = {name for name, arity in used if not arity}
        if families and families <= set(INTERPRETATION.families) and plain <= variables:
            yield check_instances(step, instance_test)


def _symbols(claim: Claim) -> set[tuple[str, int]]:
    terms = (claim.conclusion, *claim.hypotheses, *(definition.value for definition in claim.definitions))
    defined = {definition.symbol.symbol for definition in claim.definitions}
    return {symbol for term in terms for symbol in term.free} - defined
