"""The sharper theorems about networks are not vacuous: one small class meets all their hypotheses."""

import math
from dataclasses import replace

import numpy as np
import pytest

from specbound.checks.experiments import sharp_instances, small_networks
from specbound.checks.experiments.network_instances import Draws
from specbound.checks.experiments.small_networks import WIDTH, FiniteTask
from specbound.theory.transformer import sharp
from specbound.theory.transformer.constants import KINDS

CLAIMS = {claim.name: claim for step in sharp.STEPS for claim in step.claims}
DEPTH, TOKENS, SIZE = 2, 3, 5
THEOREMS = (
    *("any-hidden-cover", "any-allocation", "any-output-radius", "single-scale"),
    *("uniform-on-samples", "uniform-cover", "uniform-gap", "uniform-error"),
)


def witness():
    """Two networks, whose matrices have full rank and are covered at rank 1."""
    draws = Draws("witness")
    phi = draws.activation()
    F = tuple(draws.network(phi, DEPTH) for _ in range(2))
    P = FiniteTask(draws.sample(2, TOKENS), (0.5, 0.5), SIZE, 3, 1)
    point = {"F": F, "P": P, "Z": next(iter(P.outcomes)), "phi": phi, "L": DEPTH, "N": WIDTH, "T": TOKENS}
    point |= {"n": SIZE, "K": SIZE * TOKENS, "B": small_networks.radius(P.atoms.inputs), "L_phi": 2}
    point |= {"C_w": max(np.linalg.norm(f.readout) for f in F), "e_w": 1e-9}
    point |= {"L_loss": 3, "B_loss": 1, "delta": 0.05, "Omega": 0}
    for j, kind in enumerate(KINDS):

        def matrices(l, j=j):
            return [f.matrix(l, j) for f in F]

        def largest(i, matrices=matrices):
            return lambda l: max(sigma(W, i) for W in matrices(l))

        families = {"A": matrices, "C": largest(1), "tau": largest(2), "r": lambda l: 1}
        families |= {"e": lambda l: 1e-9, "h": lambda l: math.log(len(F))}
        point |= {f"{name}_{kind.name}": family for name, family in families.items()}
    return point


def sigma(W, i):
    return np.linalg.svd(W, compute_uv=False)[i - 1]


MEANINGS = replace(
    sharp_instances.MEANINGS,
    families={
        **sharp_instances.MEANINGS.families,
        "sigma": sigma,
        "within": lambda W, d, m: W.shape == (d, m),
    },
    ranges={
        "f": lambda point: point["F"],
        "W": lambda point: [W for f in point["F"] for layer in f.layers for W in layer],
        "X": lambda point: [point["Z"].inputs],
        "c": lambda point: [point["B"]],
        "l": lambda point: range(DEPTH + 2),
        "k": lambda point: range(DEPTH + 2),
    },
)


@pytest.mark.parametrize("name", THEOREMS)
def test_the_hypotheses_hold_together_and_so_does_the_conclusion(name):
    assert MEANINGS.holds(CLAIMS[name], witness()) is True


def test_a_class_with_a_larger_tail_is_not_a_witness():
    assert MEANINGS.holds(CLAIMS["uniform-error"], witness() | {"tau_V": lambda l: 0}) is None
