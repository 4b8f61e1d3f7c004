"""The cited facts of Theorem 3.1 hold on tiny networks, and wrong versions of them do not."""

from dataclasses import replace
from fractions import Fraction

import pytest

from specbound.checks.experiments.network_instances import cross_checks
from specbound.theory.logic.terms import var
from specbound.theory.transformer.generalization import network_facts

CLAIMS = {claim.name: (step, claim) for step in network_facts.STEPS for claim in step.claims}


def status_with(name, **changes):
    step, claim = CLAIMS[name]
    (check,) = cross_checks((replace(step, claims=(replace(claim, **changes),)),))
    return check.status


def with_right_side(formula, change):
    if formula.op in ("forall", "implies"):
        return formula.with_args([*formula.args[:-1], with_right_side(formula.args[-1], change)])
    return formula.with_args([formula.args[0], change(formula.args[1])])


def replaced(term, old, new):
    return new if term is old else term.with_args(replaced(argument, old, new) for argument in term.args)


def test_every_cited_step_passes():
    found = {check.id: check.status for check in cross_checks(network_facts.STEPS)}
    assert found == {f"instances:{step.id}": "passed" for step in network_facts.STEPS}


@pytest.mark.parametrize(
    ("name", "factor"),
    [
        *(
            (name, "9/10")
            for name in ("distance-triangle", "image-distance", "image-radius", "frobenius-norm")
        ),
        *((name, "9/10") for name in ("activation-distance", "activation-radius", "projection-distance")),
        *(
            (name, "9/10")
            for name in ("projection-radius", "first-distance", "first-radius", "average-radius")
        ),
        *((name, "9/10") for name in ("cover-readout", "basel", "drawn-radius", "union-over-integers")),
        *((name, "9/10") for name in ("union-of-sides", "contraction")),
        *((name, "1/2") for name in ("scores-distance", "average-distance")),
        *((name, "1/4") for name in ("softmax-lipschitz", "symmetrization", "mcdiarmid")),
        ("dudley", "1/20"),
    ],
)
def test_a_bound_that_is_too_small_fails(name, factor):
    smaller = with_right_side(CLAIMS[name][1].conclusion, lambda side: Fraction(factor) * side)
    assert status_with(name, conclusion=smaller) == "failed"


def test_a_chain_that_does_not_count_its_last_stage_fails():
    first_two = var("h") + var("h_1") + var("h_2")
    uncounted = replaced(CLAIMS["cover-layer"][1].conclusion, first_two + var("h_3"), first_two)
    assert status_with("cover-layer", conclusion=uncounted) == "failed"


def test_a_layer_without_its_last_projection_fails():
    unprojected = with_right_side(CLAIMS["hidden-step"][1].conclusion, lambda side: side.args[0])
    assert status_with("hidden-step", conclusion=unprojected) == "failed"
