"""The post hoc formulas, from which the Coq statements come, are what `eval` and `certify` compute."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from mpmath import mp

from specbound.checks.experiments.sympy_against_mpmath import _value
from specbound.numerics.bounds.post_hoc import post_hoc_bound
from specbound.numerics.certification import guarantee
from specbound.numerics.certification.enclosures import upper_index
from specbound.numerics.certification.uniform_cover import NetworkClass, divergence_budget, omega
from specbound.theory.logic.statement import Quantity
from specbound.theory.logic.terms import var
from specbound.theory.transformer.generalization.post_hoc_bounds import ANY_INDEX_GAP, GRID_GAP
from specbound.theory.transformer.sharp.choices import CERTIFIED_BUDGET
from specbound.theory.views.symbolic import SymbolicQuantity

KINDS = ("QK", "V", "M")
SETTING = {"N": 6, "T": 5, "n": 4000, "delta": 0.05, "B": 1.5, "L_phi": 1.25, "L_loss": 3, "B_loss": 2}


def value(quantity, point):
    with mp.workdps(25):
        return float(_value(SymbolicQuantity(quantity).expression, point, {}))


def random_spectra(seed, layers=2):
    random = np.random.default_rng(seed)
    decay = 10.0 ** -(random.uniform(2, 6) * np.arange(SETTING["N"]))
    return [{kind: list(10 ** random.uniform(-2.5, 0.3) * decay) for kind in KINDS} for _ in range(layers)]


def own_quantities(spectra, indices):
    point = {**SETTING, "L": len(spectra), "sigma_w": 0.7, "p_max": max(indices)}
    for position, kind in enumerate(KINDS):
        own = point[f"p_{kind}"] = indices[position::3]
        values = [layer[kind] for layer in spectra]
        point[f"sigma_{kind}"] = [max(each) or 1 for each in values]
        point[f"Sigma_{kind}"] = [
            sum(sigma ** float(p) for sigma in each if sigma) or 1
            for each, p in zip(values, own, strict=True)
        ]
    return point


@pytest.mark.parametrize("form", GRID_GAP)
def test_the_bound_on_the_grid_is_what_eval_computes(form):
    spectra = random_spectra(3)
    spectra[1]["QK"] = [0]
    computed = post_hoc_bound(spectra, {**SETTING, "C_w": 0.7}, form=form, digits=15)
    indices = [matrix.p for matrix in computed.matrices]
    assert any(indices) or form == "rss"
    point = own_quantities(spectra, indices)
    assert value(GRID_GAP[form], point) == pytest.approx(float(computed.value), rel=1e-10)


@pytest.mark.parametrize("seed", range(3))
def test_the_bound_at_any_index_is_at_least_that_at_the_next_grid_point(seed):
    spectra, M = random_spectra(seed), 4
    indices = list(np.random.default_rng(seed).uniform(0, 2, 6))
    on_the_grid = [Fraction(int(np.ceil(p * M)), M) for p in indices]
    at_grid = value(GRID_GAP["sum"], own_quantities(spectra, on_the_grid))
    assert at_grid <= value(ANY_INDEX_GAP, own_quantities(spectra, indices)) <= 100 * at_grid


def test_the_budget_and_margin_are_those_of_certify():
    spectra, k_margin, N = random_spectra(3), 37, SETTING["N"]
    spectra[0]["V"] = [0.9] * N
    balls = [[list(map(arb, layer[kind])) for kind in KINDS] for layer in spectra]
    classes = NetworkClass(balls, arb(0.7), arb(SETTING["B"]), arb(SETTING["L_phi"]))
    relative = guarantee._relative_margin(k_margin)
    cover = classes.cover(relative / 2)
    assert min(cover.ranks) < N == max(cover.ranks)

    eta = 1 + arb(1) / 16
    point = {**SETTING, "L": 2, "k_margin": k_margin, "i_w": upper_index(arb(0.7), eta)}
    point["e_w"] = float(cover.radii[-1])
    for position, kind in enumerate(KINDS):
        point[f"i_{kind}"] = [upper_index(layer[position][0], eta) for layer in balls]
        point[f"r_{kind}"] = cover.ranks[position::3]
        point[f"e_{kind}"] = list(map(float, cover.radii[position:-1:3]))
        point[f"k_{kind}"] = [round(np.log2(float(tail) or 32)) for tail in cover.tails[position::3]]

    def defined(name):
        return value(Quantity(name, var(name), var(name), "extension", CERTIFIED_BUDGET.definitions), point)

    budget = divergence_budget(cover.U, cover.Omega + omega(k_margin), SETTING["n"], arb(SETTING["delta"]))
    assert value(CERTIFIED_BUDGET, point) == pytest.approx(float(budget), rel=1e-9)
    assert defined("margin") == pytest.approx(float(classes.C_w.value * relative), rel=1e-9)
    assert 2 * defined("C_w") * defined("u") == pytest.approx(defined("margin"), rel=1e-9)
