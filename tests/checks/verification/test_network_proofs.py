"""The kernel proves Theorem 3.1 and the steps around it, from the cited steps that the docs list."""

import pytest

from specbound.checks.verification.run import verify
from specbound.theory.transformer.generalization import network_facts

SIDE_STEPS = ("peeling", "leading-factor", "grid-rounding", "index-convexity", "rank-criterion")


@pytest.fixture(scope="module")
def results():
    return {step.id: step for step in verify("theorem-3.1", *SIDE_STEPS, cross_checks=False).steps}


def test_the_theorem_assumes_what_theorem_4_1_does_and_the_network_facts(results):
    own = {step.id for step in network_facts.STEPS} - {"basel"}
    assert results["theorem-3.1"].status == "proved"
    assert set(results["theorem-3.1"].assumes) == set(results["theorem-4.1"].assumes) | own
    assert "theorem-4.1" in results["network-cover"].depends_on


@pytest.mark.parametrize("step", SIDE_STEPS)
def test_only_peeling_assumes_anything_among_the_other_steps(results, step):
    assert results[step].status == "proved"
    assert results[step].assumes == (("union-bound", "basel") if step == "peeling" else ())
