"""Theorem 4.1's statements say something: their hypotheses can hold, and their formulas have these values."""

import math

import pytest

from specbound.checks.refutation import find_point
from specbound.numerics.terms.floats import compile_term
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.statement import expand
from specbound.theory.transformer.covering import entropy_directions, theorem, threshold
from specbound.theory.transformer.covering.entropy import KAPPA

# Claims about matrices and covers meet their hypotheses on concrete instances, in `verify` itself.
SCALAR_CLAIMS = [
    claim
    for step in (*threshold.STEPS, *theorem.STEPS, *entropy_directions.STEPS)
    for claim in step.claims
    if not any(arity for _, arity in claim.conclusion.free) and claim.name != "threshold-greatest"
]


@pytest.mark.parametrize("claim", SCALAR_CLAIMS, ids=lambda claim: claim.name)
def test_no_claim_is_vacuous(claim, monkeypatch):
    monkeypatch.setattr("specbound.checks.refutation.search._POINT_SECONDS", 60)  # However slow the machine.
    hypotheses = tuple(expand(hypothesis, claim.definitions) for hypothesis in claim.hypotheses)
    assert find_point(Problem(expand(claim.conclusion, claim.definitions), hypotheses), math.inf) is not None


@pytest.mark.parametrize("p", [0, 1e-9, 0.5, 1, 2])
def test_kappa_is_the_least_cost_on_a_fine_grid(p):
    least = min(tau**-p + tau**2 for tau in (10 ** (k / 5000) for k in range(-30000, 5000)))
    assert compile_term(KAPPA.value, ["p"])(p) == pytest.approx(least, rel=1e-6)
