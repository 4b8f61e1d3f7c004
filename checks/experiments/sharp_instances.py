"""The cited facts of the sharper bounds that speak of networks, tested on tiny ones."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from scipy.special import rel_entr, softmax

from specbound.checks.experiments import small_networks
from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.experiments.instances import InstanceTest, check_instances
from specbound.checks.experiments.interpretation import OutOfReach, Point, is_count, require
from specbound.checks.experiments.network_instances import INTERPRETATION, Draws, ordinary_scene
from specbound.checks.experiments.small_networks import WIDTH, FiniteTask, Models, Rows, Sample, margins
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.transformer.sharp.facts import COVER_SCORES, FINITE_COVERS, MASSART, SOFTMAX_JACOBIAN

STEP_IDS = frozenset(step.id for step in (COVER_SCORES, SOFTMAX_JACOBIAN, MASSART, FINITE_COVERS))
_SCENES = 30
_ALONG_THE_SEGMENT = np.linspace(0, 1, 5)
_FAMILIES = small_networks.FAMILIES


def _flattened(matrices: Rows) -> Rows:
    """Each square matrix as one row, with every leading block before the entries outside it."""
    i, j = zip(*sorted(product(range(matrices.shape[-1]), repeat=2), key=max), strict=True)
    return matrices[..., i, j].reshape(-1, len(i))


def _pairs(Z: Sample, X: Rows) -> Rows:
    return _flattened(np.einsum("ia,itb->itab", X, small_networks.blocks(Z, X, len(X))))


def _log_scores(A: Sequence[Rows], Z: Sample, X: Rows, e: float) -> float:
    scores: Any = (_FAMILIES["scores"](Z, X @ W, X) for W in A)
    return math.log(small_networks.cover_size([np.reshape(each, (-1, 1)) for each in scores], e))


def _misleads(F: Models, P: FiniteTask, margin: float, c: float) -> Any:
    errors = np.minimum((margins(F, P.atoms) <= 0) @ np.array(P.weights), 1)

    def occurs(Z: Sample) -> bool:
        seen = np.mean(margins(F, Z) <= margin, axis=1)
        divergence = rel_entr(seen, errors) + rel_entr(1 - seen, 1 - errors)
        return bool(np.any((seen < errors) & (divergence > c)))

    return occurs


def _from_one(values: Sequence[float]) -> Any:
    return lambda i: values[i - 1]


def _on_the_segment(point: Point) -> Iterator[Any]:
    U_1, U_2 = point["U_1"][0], point["U_2"][0]
    return (_from_one(softmax(U_1 + t * (U_2 - U_1))) for t in _ALONG_THE_SEGMENT)


def _mean(point: Point) -> float:
    return math.fsum(point["weight"](i) * point["shift"](i) for i in range(1, point["T"] + 1))


MEANINGS = replace(
    INTERPRETATION,
    families={
        **_FAMILIES,
        "pairs": _pairs,
        "logScores": _log_scores,
        "logSup": lambda F, P, e: _FAMILIES["logOut"](F, P.atoms, e),
        "Misleads": _misleads,
    },
    ranges={
        **INTERPRETATION.ranges,
        "Z": lambda point: [*point["P"].outcomes, point["P"].atoms],
        "W": lambda point: point["A"],
        # A few of the weights and directions, so the premise is weaker here and the test stricter.
        "T": lambda point: [point["Z"].length],
        "weight": _on_the_segment,
        "shift": lambda point: [_from_one(point["U_2"][0] - point["U_1"][0])],
        "mu": lambda point: [_mean(point)],
        "i": lambda point: range(1, point["T"] + 1),
    },
)


def _scores_scene(draws: Draws, point: dict[str, Any]) -> dict[str, Any]:
    """Two heads and two tails stand for the classes, at radii so small that every sum counts.

    The rows are wider than the matrices, so that the order of the products matters.
    """
    heads, tails = ([np.pad(draws.weight(), (0, 1)) for _ in range(2)] for _ in range(2))
    columns = [_flattened(tail[:WIDTH, :WIDTH]).T for tail in tails]
    sums = [head + tail for head in heads for tail in tails]
    e_1, e_2 = draws.random.choices([1e-6, 0.5], k=2)
    X = draws.rows(len(point["X"]), WIDTH + 1)
    B = small_networks.radius(X)

    def frobenius_ball(d: int, m: int, R: float) -> list[Rows]:
        require(is_count(d), is_count(m), R >= 0)
        if (d, m) not in ((WIDTH, WIDTH), (WIDTH**2, 1)):
            raise OutOfReach
        return tails if m > 1 else columns

    return {
        **{"X": X, "A": sums, "A_1": heads, "N": WIDTH, "R": 1, "B": B, "e_1": e_1, "e_2": e_2},
        **{"epsilon": B * e_1 + e_2, "Frobenius": frobenius_ball},
        "Plus": lambda first, second: lambda W: any(np.allclose(W, U + V) for U in first for V in second),
    }


def _softmax_scene(draws: Draws) -> dict[str, Any]:
    Z = draws.sample(1, draws.random.choice([2, 3]))
    U_1 = draws.rows(1, Z.length)
    return {"Z": Z, "U_1": U_1, "U_2": U_1 + draws.rows(1, Z.length) * draws.random.choice([0.01, 1])}


def _scene(claim: Claim, draws: Draws) -> Point:
    scene = ordinary_scene(claim, draws)
    # One centre covers the whole class at the last radius, and at the first each network needs its own.
    half_range = max(float(np.ptp(margins(scene["F"], scene["P"].atoms), axis=0).max()) / 2, 1e-6)
    scene["e"] = draws.random.choice([1e-6, half_range, half_range])
    scene["c"] = draws.random.choice([0.1, 0.68, 1.38, 2])  # Just below log 2 and log 4, among others.
    match claim.name:
        case "cover-scores":
            return scene | _scores_scene(draws, scene)
        case "softmax-jacobian":
            return scene | _softmax_scene(draws)
    return scene


def instance_test(claim: Claim) -> InstanceTest:
    draws = Draws(claim.name)
    count = 3 * _SCENES if claim.name in ("hoeffding", "chernoff") else _SCENES
    return InstanceTest(MEANINGS, [_scene(claim, draws) for _ in range(count)], rounds=2)


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    return (check_instances(step, instance_test) for step in steps if step.id in STEP_IDS)
