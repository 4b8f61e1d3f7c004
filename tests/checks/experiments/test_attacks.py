import re
import sys
from dataclasses import replace
from fractions import Fraction
from importlib.util import find_spec

import pytest

from specbound.checks.experiments.attacks import ATTACKED_STEPS, attack_cited_steps
from specbound.theory.logic.statement import Definition, expand
from specbound.theory.logic.terms import Family, function, substitute, var
from specbound.theory.transformer.derivation import steps

STEPS = {step.id: step for step in steps()}


@pytest.fixture(scope="module")
def torch(require):
    require(find_spec("torch"), "torch")
    import torch

    return torch


@pytest.fixture(scope="module")
def checks(torch):
    return {check.id: check for check in attack_cited_steps(steps())}


def claim_of(step_id, name=None):
    return next(claim for claim in STEPS[step_id].claims if claim.name == (name or step_id))


def attack_alone(step_id, claim):
    step = replace(STEPS[step_id], claims=(claim,))
    return next(check for check in attack_cited_steps([step]) if check.id == f"attack:{step_id}")


def scaled(name, factor):
    """Multiply a variable or a family over the layers by the factor."""
    l = var("l")
    replacements = {(name, 0): var(name) * factor, (name, 1): function(l, Family(name)[l] * factor)}
    return lambda right: substitute(right, replacements)


def test_every_attack_runs_and_spares_the_stated_steps(checks):
    assert {check.status for check in checks.values()} == {"passed"}
    assert {step for check in checks.values() for step in check.steps} == ATTACKED_STEPS & set(STEPS)
    assert "over 12 inequalities" in checks["attack:row-norms"].detail


@pytest.mark.parametrize(
    "step, tightness",
    [("softmax-lipschitz", 0.5), ("layer-lipschitz", 1), ("layer-perturbation", 1), ("propagation", 1)],
)
def test_the_ascent_reaches_the_best_ratio(checks, step, tightness):
    reached = float(re.search(r"reaches ([\d.]+)", checks[f"attack:{step}"].detail)[1])
    assert reached == pytest.approx(tightness, abs=0.01)


def test_the_misreading_is_found_false(checks):
    assert "on the true network's rows is false" in checks["attack:layer-perturbation-misread"].detail


def test_a_statement_with_the_misreading_fails(torch):
    from specbound.checks.experiments.attacks.inequalities import on_true_rows

    assert attack_alone("layer-perturbation", on_true_rows(claim_of("layer-perturbation"))).status == "failed"


def test_the_known_witness_of_the_misreading(torch):
    from specbound.numerics.certification.reference_transformer import layer

    X, identity = torch.tensor([[1.0, 0.0]]), torch.eye(2)
    V, M = torch.tensor([[1, 0.01], [0, 1]]), torch.diag(torch.tensor([1.0, 1000]))
    assert float((X @ (V - identity)).norm()) == pytest.approx(0.01)
    assert float((X @ (M - identity)).norm()) == 0
    moved = layer(X, 0 * identity, V, M, torch.positive) - X
    assert float(moved.norm()) == pytest.approx(1.342, abs=1e-3)


@pytest.mark.parametrize(
    "step, name, mutate",
    [
        ("softmax-lipschitz", None, lambda right: right * Fraction(49, 100)),
        ("layer-lipschitz", None, scaled("C_QK", Fraction(1, 4))),
        ("layer-lipschitz", None, lambda right: right / var("L_phi")),
        ("layer-perturbation", None, scaled("e_QK", Fraction(2, 5))),
        ("layer-perturbation", None, scaled("e_V", Fraction(9, 10))),
        ("layer-perturbation", None, lambda right: right / var("b")),
        ("propagation", None, scaled("e_M", Fraction(9, 10))),
        ("row-norms", "scores-distance", scaled("e_2", 0)),
        ("row-norms", "projection-distance", lambda right: right * Fraction(99, 100)),
    ],
)
def test_a_wrong_constant_fails(torch, step, name, mutate):
    claim = claim_of(step, name)
    left, right = expand(claim.conclusion, claim.definitions).args
    check = attack_alone(step, replace(claim, conclusion=left <= mutate(right)))
    assert (check.status, check.steps) == ("failed", (step,))
    assert f"{claim.name} is false" in check.detail


def test_a_wrong_definition_of_alpha_fails(torch):
    claim = claim_of("propagation")
    definitions = tuple(
        Definition(each.symbol, each.value**0) if each.symbol.name == "alpha" else each
        for each in claim.definitions
    )
    assert attack_alone("propagation", replace(claim, definitions=definitions)).status == "failed"


def test_a_wrong_rate_in_the_rademacher_bound_fails(torch):
    step = STEPS["rademacher"]
    faster = tuple(replace(R, value=R.value / var("n") ** Fraction(1, 2)) for R in step.quantities)
    (check,) = attack_cited_steps([replace(step, quantities=faster)])
    assert (check.status, check.steps) == ("failed", ("rademacher",))


def test_a_claim_that_cannot_be_evaluated_is_skipped_not_passed(torch):
    claim = replace(claim_of("softmax-lipschitz"), conclusion=Family("mystery")[var("X")] <= 1)
    assert attack_alone("softmax-lipschitz", claim).status == "skipped"


def test_without_torch_the_attacks_are_skipped_with_advice(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    checks = attack_cited_steps(steps())
    assert {step for check in checks for step in check.steps} == ATTACKED_STEPS & set(STEPS)
    assert all(check.status == "skipped" and "pip install torch" in check.detail for check in checks)
