"""Theorem 3.1's cited facts, tested on the tiny networks of `small_networks`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random
from typing import Any

import numpy as np

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.experiments.instances import Interpretation, Point, check_instances
from specbound.checks.experiments.small_networks import (
    FAMILIES,
    WIDTH,
    Activation,
    Network,
    Rows,
    Sample,
    Task,
)
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term, variables
from specbound.theory.transformer.generalization import network_facts
from specbound.theory.transformer.networks import layer, received

_POINTS = 25
_CHAINS = 3  # A chain's premises range over every combination of centres, so few are tried.
_TINY = 1e-7


class _Networks(Interpretation):
    def value(self, term: Term, point: Point) -> Any:
        if term.op == "continuous":  # Every function that a point supplies is continuous.
            return True
        if term.op != "eq":
            return super().value(term, point)
        left, right = (self.value(side, point) for side in term.args)
        if isinstance(left, Activation):
            return left == right
        return np.shape(left) == np.shape(right) and np.allclose(left, right, rtol=1e-9, atol=1e-9)


INTERPRETATION = _Networks(
    FAMILIES,
    {
        "f": lambda point: point["F"],
        "Y": lambda point: point["centres"],
        "Z": lambda point: point["P"].outcomes,
        "u": lambda point: np.linspace(point["a"], 1, 4),
        "K": lambda point: range(point["P"].size + 1),
        **{f"w_{stage}": (lambda point, stage=stage: point[f"A_{stage}"]) for stage in (1, 2, 3)},
    },
)


def _with_premises_as_hypotheses(claim: Claim) -> Claim:
    """A point that fails a premise must not count as a test. Its quantified families come with it."""
    conclusion, hypotheses = claim.conclusion, list(claim.hypotheses)
    while conclusion.op == "implies" or (conclusion.op == "forall" and conclusion.value):
        hypotheses += conclusion.args[:-1]
        conclusion = conclusion.args[-1]
    return replace(claim, conclusion=conclusion, hypotheses=tuple(hypotheses))


def tightened(claim: Claim, point: dict[str, Any], meanings: Interpretation = INTERPRETATION) -> Point:
    """Give each variable that the point lacks the least value that the hypotheses allow."""
    missing = {name for name, arity in claim.conclusion.free if not arity} - set(point)
    for hypothesis in claim.hypotheses:
        places = [point]
        if hypothesis.op == "forall":
            places = [point | {hypothesis.name: value} for value in meanings.ranges[hypothesis.name](point)]
            hypothesis = hypothesis.args[0].args[-1]
        if hypothesis.op in ("le", "eq") and hypothesis.args[1].name in missing:
            term, name = hypothesis.args[0], hypothesis.args[1].name
            point[name] = max(
                [meanings.value(term, place) for place in places] + [point.get(name, -math.inf)]
            )
    return point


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

    def activation(self) -> Activation:
        return Activation(*self.random.sample([-1, 0.5, 1, 2], 2))

    def network(self, activation: Activation, depth: int) -> Network:
        layers = tuple((self.weight(), self.weight(), self.weight()) for _ in range(depth))
        return Network(activation, layers, self.weight(1))


def ordinary_point(claim: Claim, draws: Draws) -> dict[str, Any]:
    choose, phi = draws.random.choice, draws.activation()
    depth, length, size = choose([1, 2]), choose([1, 2, 3]), choose([1, 2, 5])
    F = [draws.network(phi, depth)]
    F += [replace(F[0], readout=-F[0].readout), draws.network(phi, depth)][: choose([0, 1, 2])]
    P = Task(draws.sample(2, length), choose([0.1, 0.5]), size, choose([0.2, 3]), choose([1, 4]))
    outcomes = list(P.outcomes)
    Z = choose(outcomes)
    # Lists of unequal lengths test the padding.
    point: dict[str, Any] = {name: draws.rows(choose([1, 1, 4])) for name in ("X", "Y", "X_2", "Q_1", "Q_2")}
    point |= {name: draws.rows(choose([1, 4]), 3) for name in ("U_1", "U_2")}
    point |= {"F": F, "f": F[0], "P": P, "Z": Z, "phi": phi, "W": draws.rows(WIDTH), "d": WIDTH, "m": WIDTH}
    point |= {
        "l": choose([0, 1, 2]),
        "K": choose([-1, 1, 2, 1000]),
        "side": choose([-1, 1]),
        "a": choose([0.01, 0.25, 1]),
    }
    point |= {"C_w": float(np.linalg.norm(point["W"])), "x": choose([0, 0.2, 0.5]) * P.loss_range}
    match claim.name:
        case "cover-start":
            point |= {"Y": F[0].hidden(Z, point["l"]), "h": 0, "l": point["l"]}
        case "dudley":
            point["majorant"] = lambda u: math.log(len(F))
        case "union-of-sides":
            point["t"] = choose([0, 0.01, 0.1])
        case "union-over-integers":
            kept = draws.random.sample(outcomes, 2)
            point |= {"bad": kept.__contains__, "which": lambda Z: outcomes.index(Z) - 1}
            point["event"] = lambda k: lambda Z: Z in kept and outcomes.index(Z) - 1 == k
            point["x"] = P.mean(kept.__contains__)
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
    Y, *picks = variables("Y w_1 w_2 w_3")

    def of_picks(term: Term) -> Any:
        return lambda *values: INTERPRETATION.value(
            term, point | dict(zip(("Y", "w_1", "w_2", "w_3"), values, strict=False))
        )

    if readout:
        F = [Network(base.activation, (start,), w) for start in starts for w in classes[0]]
        point |= {
            "data_1": lambda Y: Y[::2],
            "weight_1": lambda f: f.readout,
            "result": lambda Y, w: Y[::2] @ w,
        }
    else:
        F = [replace(base, layers=(start, second)) for start in starts for second in product(*classes)]
        point["result"] = of_picks(layer(Y, *picks))
        for kind, rows in enumerate(received(Y, *picks[:2])):
            point[f"data_{kind + 1}"] = of_picks(rows)
            point[f"weight_{kind + 1}"] = lambda f, kind=kind: f.matrix(2, kind)
    for stage, matrices in enumerate(classes, 1):
        point |= {f"A_{stage}": matrices, f"e_{stage}": _TINY, f"h_{stage}": math.log(2)}
    return point | {"F": F, "centres": [F[0].hidden(Z, 1), F[-1].hidden(Z, 1)]}


def _points(claim: Claim) -> Iterator[Point]:
    draws, is_chain = Draws(claim.name), claim.name in ("cover-layer", "cover-readout")
    for _ in range(_CHAINS if is_chain else _POINTS):
        yield tightened(claim, (_chain if is_chain else ordinary_point)(claim, draws))


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    ours = {step.id for step in network_facts.STEPS}
    for step in steps:
        if step.id in ours:
            claims = tuple(map(_with_premises_as_hypotheses, step.claims))
            yield check_instances(replace(step, claims=claims), INTERPRETATION, _points)
