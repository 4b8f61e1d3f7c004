"""The search for a contradiction, on all the cited facts of the derivation."""

import pytest

from specbound.checks.experiments import consistency
from specbound.theory.library.classes import A, W, X, belongs, logN, packing, radius, rows
from specbound.theory.library.learning import Z, inputs, length, size
from specbound.theory.logic.objects import spectral_norm
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import exp, forall, variables
from specbound.theory.syntax.reading import read_claim
from specbound.theory.transformer.derivation import steps
from specbound.theory.transformer.networks import project

x, e = variables("x e")


def check_with(conclusion, *hypotheses):
    """The added fact comes first, so that a contradiction is met early."""
    added = Step("added", "", "classical", "", (Claim("added", conclusion, hypotheses),), "a misprint")
    (check,) = consistency.cross_checks((added, *steps()))
    return check


def test_the_derivation_is_searched_to_the_end():
    (check,) = consistency.cross_checks(steps())
    assert check.status == "passed"
    left_out = "cover-layer, cover-readout, dudley, union-over-integers, softmax-jacobian"
    assert check.detail.endswith(f"not searched: {left_out}")


@pytest.mark.parametrize(
    ("fact", "culprit"),
    [
        ([rows[X] <= 0], "rows-nonempty"),
        ([read_claim("rows[X] <= 0")], "rows-nonempty"),
        ([forall([x], [], x <= 0)], "added"),
        ([radius[project[X]] >= 2], "projection-radius"),
        ([rows[inputs[Z]] < size[Z] * length[Z]], "input-rows"),
        ([exp(logN[A, X, e]) > packing[A, X, e], e > 0], "packing-covers"),
    ],
)
def test_a_contradiction_is_found_and_its_facts_are_named(fact, culprit):
    check = check_with(*fact)
    assert check.status == "failed"
    assert {"added", culprit} <= set(check.detail.partition(" from ")[2].split(", "))


def test_a_search_that_gives_up_does_not_pass(monkeypatch):
    monkeypatch.setattr(consistency, "_WORK", 10)
    check = check_with(spectral_norm(W) >= 0, belongs(W, A))
    assert check.status == "skipped" and check.detail.startswith("gave up on")
