"""The statements of Theorem 3.1, against loops written by hand and against concrete networks."""

import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy.integrate import quad

from specbound.checks.experiments.network_instances import INTERPRETATION
from specbound.checks.experiments.small_networks import FiniteTask, Sample, TinyNetwork, TwoSlopes, distance
from specbound.theory.logic.statement import expand
from specbound.theory.transformer.derivation import steps
from specbound.theory.transformer.generalization import gap

KINDS = ("QK", "V", "M")
CLAIMS = {claim.name: claim for step in steps() for claim in step.claims}
SETTING = {"N": 6, "T": 5, "n": 900, "B": 1.7, "L_phi": 1.13, "C_w": 2.5}
SETTING |= {"delta": 0.05, "L_loss": 4, "B_loss": 3, "Omega": 7}


def kappa(p):
    return (1 + p / 2) * (2 / p) ** (p / (p + 2)) if p else 1


def random_bounds(L):
    """A different p, S and C for every matrix."""
    random = Random(L)
    return {
        (l, kind): {
            "p": random.choice([0, 0.3, 1, 2]),
            "S": random.uniform(1, 9),
            "C": random.uniform(0.2, 2),
        }
        for l in range(1, L + 1)
        for kind in KINDS
    }


def as_families(bounds):
    return {
        f"{name}_{kind}": (lambda l, name=name, kind=kind: bounds[l, kind][name])
        for name in "pSC"
        for kind in KINDS
    }


def unrolled_gap(form, L, bounds, N, T, n, B, L_phi, C_w, delta, L_loss, B_loss, Omega):
    matrices, alpha = [], 1
    for l in range(L, 0, -1):
        C_QK, C_V, C_M = (bounds[l, kind]["C"] for kind in KINDS)
        b = B if l == 1 else 1
        for kind, gamma in zip(KINDS, (2 * C_V * C_M * b**3, C_M * b, 1), strict=True):
            matrices.append((*bounds[l, kind].values(), 6 * L * L_phi * gamma * alpha))
        alpha *= L_phi * C_M * C_V * (1 + 4 * C_QK)
    G, G_1 = math.sqrt(N) + math.sqrt(2 * math.log(2 * n * T)), 1 + math.sqrt(2 * math.log(2 * n))

    def excess(p, S, C, s, u, u_in_logarithm):
        head, tail = 2 * N * S * math.log(1 + 8 * C * s / u_in_logarithm), 8 * N * (G * s / u) ** 2
        return kappa(p) * head ** (2 / (p + 2)) * tail ** (p / (p + 2))

    def entropy(u):
        return (
            sum(excess(*matrix, u, u) for matrix in matrices) + (3 * L + 1) * math.log(2) + 8 * (G_1 / u) ** 2
        )

    t = [math.sqrt(excess(*matrix, 1, n**-0.5)) for matrix in matrices]
    weights = [1 + matrix[0] / 2 for matrix in matrices]
    rest = math.sqrt((3 * L + 1) * math.log(2)) + math.sqrt(2) * G_1 * math.log(n)
    I = {
        "integral": quad(lambda u: math.sqrt(entropy(u)), n**-0.5, 1)[0],
        "sum": np.dot(weights, t) + rest,
        "rss": max(weights) * math.hypot(*t) + rest,
    }[form]
    return 2 * L_loss * C_w / math.sqrt(n) * (4 + 12 * I) + B_loss * math.sqrt(
        (math.log(2 / delta) + Omega) / (2 * n)
    )


@pytest.mark.parametrize("form", gap.FORMS)
@pytest.mark.parametrize("L", [1, 2, 3, 4])
def test_the_symbolic_depth_agrees_with_unrolling(form, L):
    bounds = random_bounds(L)
    point = SETTING | as_families(bounds) | {"L": L, "p_max": max(each["p"] for each in bounds.values())}
    value = INTERPRETATION.value(gap.GAP[form].expanded, point)
    assert value == pytest.approx(unrolled_gap(form, L, bounds, **SETTING), rel=1e-8)


@pytest.mark.parametrize("form", gap.FORMS)
def test_the_theorem_bounds_the_gap_that_users_evaluate(form):
    claim = CLAIMS[f"theorem-3.1-{form}"]
    _, event = claim.conclusion.args[0].args
    assert expand(event.args[2], claim.definitions) is gap.GAP[form].expanded


def in_schatten_class(d, m, p, S, C):
    def contains(W):
        values = np.linalg.svd(W, compute_uv=False)
        return W.shape == (d, m) and values[0] <= C and np.sum(values[values > 1e-12] ** p) <= S

    return contains


def over_layers(L):
    ranges = {"l": lambda _: range(1, L + 1), "k": lambda _: range(L)}
    families = {"Schatten": in_schatten_class}
    return replace(
        INTERPRETATION,
        families={**INTERPRETATION.families, **families},
        ranges={**INTERPRETATION.ranges, **ranges},
    )


def random_network(generator, L):
    layers = tuple(tuple(generator.normal(size=(3, 2, 2))) for _ in range(L))
    return TinyNetwork(TwoSlopes(0, 1), layers, generator.normal(size=(2, 1)))


@pytest.mark.parametrize("form", gap.FORMS)
def test_real_networks_meet_the_hypotheses_of_the_theorem(form):
    generator, L = np.random.default_rng(0), 2
    F = tuple(random_network(generator, L) for _ in range(3))
    P = FiniteTask(Sample(2, 3, generator.normal(size=(6, 2)), np.array([1.0, -1.0])), (0.3, 0.7), 4, 2, 1)
    bounds = {(l, kind): {"p": l, "S": 30, "C": 5} for l in (1, 2) for kind in KINDS}
    point = SETTING | as_families(bounds) | {"F": F, "P": P, "phi": F[0].activation}
    point |= {"L": L, "N": 2, "T": 3, "n": 4, "B": 5, "C_w": 5, "p_max": 2}
    claim = CLAIMS[f"theorem-3.1-{form}"]
    assert over_layers(L).holds(claim, point) is True
    assert over_layers(L).holds(claim, point | {"C_V": lambda l: 0.1}) is None


@pytest.mark.parametrize("L", [1, 2, 3, 4])
def test_propagation_bounds_how_far_a_perturbed_network_moves(L):
    generator = np.random.default_rng(L)
    f, Z = random_network(generator, L), Sample(2, 2, generator.normal(size=(4, 2)), np.ones(2))
    shifts = 1e-3 * generator.normal(size=(L, 3, 2, 2))
    g = replace(f, layers=tuple(tuple(layer) for layer in np.array(f.layers) + shifts))
    point = {"f": f, "g": g, "Z": Z, "L": L, "phi": f.activation, "L_phi": 1, "B": 4, "C_w": 4, "e_w": 0}
    for position, kind in enumerate(KINDS):
        point[f"C_{kind}"] = lambda l, at=position: np.linalg.norm(f.matrix(l, at), 2)
        point[f"e_{kind}"] = lambda l, at=position: np.linalg.norm(shifts[l - 1, at], 2)
    assert distance(f.hidden(Z, 1), g.hidden(Z, 1)) > 0
    assert over_layers(L).holds(CLAIMS["propagation"], point) is True


def test_the_leading_constant_is_attained_at_width_one_and_index_two():
    claim = CLAIMS["leading-factor-sharp"]
    point = {
        "p": 2,
        "N": 1,
        "S": 3,
        "Lambda": 2,
        "L_phi": 1.13,
        "gamma": 2,
        "alpha": 5,
        "L": 3,
        "n": 50,
        "T": 4,
    }
    ours, bound = (
        INTERPRETATION.value(expand(side, claim.definitions), point) for side in claim.conclusion.args
    )
    assert ours == pytest.approx(bound, rel=1e-12)


def test_the_penalty_pays_for_the_grid_and_for_each_rounded_bound():
    def omega(k):
        return math.log((math.pi**2 / 3 - 1) * (1 + abs(k)) ** 2)

    point = {f"k_{kind}": lambda l: l for kind in KINDS} | {f"i_{kind}": lambda l: -5 for kind in KINDS}
    value = INTERPRETATION.value(gap.PENALTY.expanded, point | {"L": 2, "N": 8, "i_w": 0})
    assert value == pytest.approx(6 * math.log(11) + 3 * (omega(1) + omega(2)) + 6 * omega(5) + omega(0))
