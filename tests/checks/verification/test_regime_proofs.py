from dataclasses import replace

import pytest

from specbound.checks.verification.run import verify
from specbound.theory.logic.terms import eq, node, var
from specbound.theory.transformer.derivation import steps
from specbound.theory.transformer.regimes.claims import STEPS

L = var("L")


def test_each_cell_has_its_exact_value_and_its_orders_as_claims():
    claims = [claim for step in STEPS for claim in step.claims]
    assert sum(claim.conclusion.op == "eq" for claim in claims) == 12
    # Four cells do not depend on rho; the other eight have an order for every rho and for three cases.
    assert sum(claim.constant is not None for claim in claims) == 4 + 8 * 4


def _doubled(conclusion):
    return eq(conclusion.args[0], 2 * conclusion.args[1])


def _deeper(conclusion):
    value, order = conclusion.args[0].args
    return node("chain", node("lesssim", value, L * order), node("lesssim", L * order, value))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("regime-rank-sum", None),
        ("regime-rank-sum-order", None),
        ("regime-rank-sum", _doubled),
        ("regime-rank-sum-order", _deeper),
    ],
)
def test_a_wrong_formula_is_not_proved(name, change):
    (claim,) = (claim for claim in STEPS[0].claims if claim.name == name)
    claim = replace(claim, conclusion=change(claim.conclusion)) if change else claim
    derivation = [replace(step, claims=(claim,)) if step is STEPS[0] else step for step in steps()]
    report = verify("regime-rank", derivation=derivation, cross_checks=False)
    (result,) = (step for step in report.steps if step.id == "regime-rank")
    assert (result.status == "proved") == (change is None)
