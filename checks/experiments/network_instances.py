"""Theorem 3.1's cited facts, tested on the tiny networks of `small_networks`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

import numpy as np

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.experiments.instances import InstanceTest, check_instances
from specbound.checks.experiments.interpretation import Interpretation, OutOfReach, Point
from specbound.checks.experiments.small_networks import (
    FAMILIES,
    WIDTH,
    FiniteTask,
    Models,
    Rows,
    Sample,
    TinyNetwork,
    TwoSlopes,
)
from specbound.theory.library.brackets import in_brackets
from specbound.theory.library.classes import DATA_SET
from specbound.theory.logic.sorts import MATRIX
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term, var, variables
from specbound.theory.transformer.generalization import network_facts
from specbound.theory.transformer.networks import layer, received

STEP_IDS = frozenset(step.id for step in network_facts.STEPS)
_SCENES = 24
_TINY = 1e-7


def _centres(point: Point) -> list[Rows]:
    """A premise about every data set is tried on the first layer's rows, if they are their own cover."""
    if point["e"] > _TINY or point["l"] != 1:
        raise OutOfReach
    return list(point["centres"])


def _picks(stage: int, point: Point) -> list[Rows]:
    """A premise about every matrix is tried on the stage's class, if that is its own cover."""
    matrices, error = point[f"A_{stage}"], point[f"e_{stage}"]
    if error > _TINY:
        raise OutOfReach
    return list(matrices)


INTERPRETATION = Interpretation(
    FAMILIES,
    {
        "f": lambda point: point["F"],
        "Y": _centres,
        "Z": lambda point: point["P"].outcomes,
        "u": lambda point: np.linspace(point["a"], 1, 4),
        "K": lambda point: range(len(point["P"].outcomes)),
        **{f"w_{stage}": partial(_picks, stage) for stage in (1, 2, 3)},
    },
)


class Draws:
    def __init__(self, seed: str) -> None:
        self.random = Random(seed)
        self.generator = np.random.default_rng(self.random.getrandbits(32))

    def rows(self, count: int, columns: int = WIDTH) -> Rows:
        """Sparse small multiples of a half, with which inequalities are often equalities."""
        return self.generator.choice([-2, -1, -0.5, 0, 0, 0.5, 1, 2], (count, columns))

    def weight(self, columns: int = WIDTH) -> Rows:
        return self.generator.normal(size=(WIDTH, columns))

    def sample(self, size: int, length: int) -> Sample:
        return Sample(size, length, self.rows(size * length), self.generator.choice([-1.0, 1.0], size))

    def activation(self) -> TwoSlopes:
        return TwoSlopes(*self.random.sample([-1, 0.5, 1, 2], 2))

    def network(self, activation: TwoSlopes, depth: int) -> TinyNetwork:
        layers = tuple((self.weight(), self.weight(), self.weight()) for _ in range(depth))
        return TinyNetwork(activation, layers, self.weight(1))


def _is_about_learning(claim: Claim) -> bool:
    names = {name for name, _ in claim.problem.free}
    return "F" in names and not names.isdisjoint({"P", "rademacher"})


def _random_learning(draws: Draws) -> tuple[Models, FiniteTask]:
    choose, phi = draws.random.choice, draws.activation()
    depth, length, size, bias = choose([1, 2, 2]), choose([1, 2, 3]), choose([1, 2, 5]), choose([0.1, 0.5])
    f = draws.network(phi, depth)
    F = (f, replace(f, readout=-f.readout), draws.network(phi, depth))[: choose([1, 2, 3])]
    return F, FiniteTask(draws.sample(2, length), (bias, 1 - bias), size, choose([0.2, 3]), choose([1, 4]))


@cache
def _shattering(count: int, size: int, low: int, scale: float) -> tuple[Models, FiniteTask]:
    """Networks that give the atoms every pattern of two values, and a loss that takes its whole range.

    This is where bounds on the gap are tightest. On two atoms, no class is worse than its worst member.
    """
    unchanged = ((np.eye(count),) * 3,)
    patterns = product((low * scale, scale), repeat=count)
    F = tuple(TinyNetwork(TwoSlopes(1, 1), unchanged, np.array([pattern]).T) for pattern in patterns)
    atoms = Sample(count, 1, np.eye(count), np.ones(count))
    return F, FiniteTask(atoms, (1 / count,) * count, size, 2 * scale, 4 * scale**2)


def _extreme_learning(draws: Draws) -> tuple[Models, FiniteTask]:
    choose = draws.random.choice
    scale = choose([0.25, 4])
    if draws.random.random() < 1 / 3:
        # One network that tells two atoms apart meets Hoeffding's inequality most nearly.
        F, P = _shattering(2, choose([1, 8]), -1, scale)
        return F[1:2], P
    count, size = choose([(2, 8), (4, 1), (4, 2)])
    return _shattering(count, size, choose([-1, 0]), scale)


def _nearby_pairs(draws: Draws, point: Point) -> dict[str, Rows]:
    """Only one of two inputs moves, and lengths are far from 1, so that each term of a bound counts."""
    scale = draws.random.choice([0.125, 8])
    scaled = {name: scale * point[name] for name in ("X", "Y", "Q_1", "Q_2")}
    return scaled | draws.random.choice([{"Y": scaled["X"]}, {"Q_2": scaled["Q_1"], "U_2": point["U_1"]}, {}])


def ordinary_scene(claim: Claim, draws: Draws) -> dict[str, Any]:
    choose = draws.random.choice
    is_extreme = _is_about_learning(claim) and draws.random.random() < 0.7
    F, P = _extreme_learning(draws) if is_extreme else _random_learning(draws)
    outcomes = list(P.outcomes)
    Z = choose(outcomes)
    phi = choose([F[0].activation, F[0].activation, draws.activation()])
    # Lists of unequal lengths test the padding.
    point: dict[str, Any] = {name: draws.rows(choose([1, 1, 4])) for name in ("X", "Y", "X_2", "Q_1", "Q_2")}
    point |= {name: draws.rows(choose([1, 4]), 3) for name in ("U_1", "U_2")}
    if claim.name in ("scores-distance", "average-distance"):
        point |= _nearby_pairs(draws, point)
    point |= {"F": F, "f": F[0], "P": P, "Z": Z, "phi": phi, "W": draws.rows(WIDTH), "d": WIDTH, "m": WIDTH}
    point |= {
        "l": choose([0, 1, 2]),
        "K": choose([-1, 1, 2, 1000]),
        "side": choose([-1, 1]),
        "a": choose([0.01, 0.25, 1]),
    }
    point["C_w"] = float(np.linalg.norm(point["W"]))
    if _is_about_learning(claim):
        # A deviation just short of the largest that can occur is the likeliest to break a tail bound.
        largest_gap = max(float(abs(P.gaps(F, outcome)).max()) for outcome in outcomes)
        point["x"] = choose([0.5, 0.99, 0.99]) * largest_gap
    match claim.name:
        case "cover-start":
            point |= {"Y": F[0].hidden(Z, point["l"]), "h": 0}
        case "drawn-size" | "drawn-length" | "drawn-radius":
            point["Z"] = choose([Z, Z, draws.sample(3, 2)])
        case "mcdiarmid":
            point["x"] -= FAMILIES["meanGap"](F, P, point["side"])
        case "dudley":
            point["majorant"] = choose([lambda u: math.log(len(F)), lambda u: math.log(len(F)), lambda u: 0])
        case "union-of-sides":
            point["t"] = choose([0, 0.01, 0.1])
        case "union-over-integers":
            kept, listed, offset = draws.random.sample(outcomes, 2), choose([2, 2, 1]), choose([1, 1, 0.5])
            point |= {"bad": kept.__contains__, "which": lambda Z: outcomes.index(Z) - offset}
            point["event"] = lambda k: lambda Z: Z in kept[:listed] and outcomes.index(Z) - offset == k
    return point


def _chain(claim: Claim, draws: Draws) -> dict[str, Any]:
    """Two choices in the first layer and two at each stage, at radii so small that every choice counts."""
    base, Z = (
        draws.network(draws.activation(), 2),
        Sample(2, 2, np.concatenate([draws.weight(), draws.weight()]), np.ones(2)),
    )
    starts = [base.layers[0], base.layers[1]]
    readout = claim.name == "cover-readout"
    classes = [[draws.weight(columns) for _ in range(2)] for columns in ([1] if readout else [WIDTH] * 3)]
    point: dict[str, Any] = {
        "Z": Z,
        "phi": base.activation,
        "l": 1,
        "b": 1,
        "b_next": 1,
        "e": _TINY,
        "h": math.log(2),
        "epsilon": 1000 * _TINY,
    }
    Y, picks = var("Y", DATA_SET), variables("w_1 w_2 w_3", MATRIX)

    interpretation = replace(INTERPRETATION)

    def of_picks(term: Term) -> Any:
        return lambda *values: interpretation.value(
            in_brackets(term), point | dict(zip(("Y", "w_1", "w_2", "w_3"), values, strict=False))
        )

    if readout:
        F = tuple(TinyNetwork(base.activation, (start,), w) for start in starts for w in classes[0])
        point |= {
            "data_1": lambda Y: Y[::2],
            "weight_1": lambda f: f.readout,
            "result": lambda Y, w: Y[::2] @ w,
        }
    else:
        F = tuple(replace(base, layers=(start, second)) for start in starts for second in product(*classes))
        point["result"] = of_picks(layer(Y, *picks))
        for kind, rows in enumerate(received(Y, *picks[:2])):
            point[f"data_{kind + 1}"] = of_picks(rows)
            point[f"weight_{kind + 1}"] = lambda f, kind=kind: f.matrix(2, kind)
    for stage, matrices in enumerate(classes, 1):
        point |= {f"A_{stage}": matrices, f"e_{stage}": _TINY, f"h_{stage}": math.log(2)}
    return point | {"F": F, "centres": [F[0].hidden(Z, 1), F[-1].hidden(Z, 1)]}


def _chains(claim: Claim, draws: Draws) -> Iterator[dict[str, Any]]:
    """A chain, and the same with a matrix missing from the class of each stage."""
    chain = _chain(claim, draws)
    stages = [stage for stage in (1, 2, 3) if f"A_{stage}" in chain]
    for scene in (chain, *(chain | {f"A_{stage}": chain[f"A_{stage}"][:1]} for stage in stages)):
        yield from [scene] * _SCENES


def instance_test(claim: Claim) -> InstanceTest:
    draws = Draws(claim.name)
    # A chain's premises range over every combination of centres, so few scenes are tried.
    if claim.name in ("cover-layer", "cover-readout"):
        return InstanceTest(INTERPRETATION, _chains(claim, draws))
    count = 3 * _SCENES if claim.name == "mcdiarmid" else _SCENES
    return InstanceTest(INTERPRETATION, [ordinary_scene(claim, draws) for _ in range(count)], rounds=2)


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    return (check_instances(step, instance_test) for step in steps if step.id in STEP_IDS)
