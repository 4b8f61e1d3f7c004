from dataclasses import replace

import numpy as np
import pytest

from specbound.checks.experiments.covering_checks import cross_checks, lattice_matrix
from specbound.theory.logic.terms import log, maximum, sqrt, substitute, variables
from specbound.theory.transformer.derivation import steps

C, K, d, m, unknown = variables("C K d m unknown")


def replaced(term, old, new):
    return new if term is old else term.with_args(replaced(arg, old, new) for arg in term.args)


def results(*names, change=None):
    """The checks' results once the named quantities are changed."""

    def mutated(quantity):
        if quantity.name not in names:
            return quantity
        assert change(quantity.expanded) is not quantity.expanded
        return replace(quantity, value=change(quantity.expanded), definitions=())

    return cross_checks([replace(step, quantities=tuple(map(mutated, step.quantities))) for step in steps()])


def test_the_derivation_passes_all_four():
    assert {(check.id, check.status, check.steps) for check in results()} == {
        ("construction-radius", "passed", ("low-rank-cover",)),
        ("gaussian-event", "passed", ("frobenius-cover",)),
        ("greedy-packing", "passed", ("theorem-4.1",)),
        ("lattice-packing", "passed", ("theorem-4.1",)),
    }


def without_C(term):
    return substitute(term, {C.symbol: C / C})


MISTAKES = {
    "H/2": (["H"], lambda H: H / 2, {"lattice-packing"}),
    "H/10": (["H"], lambda H: H / 10, {"lattice-packing", "greedy-packing"}),
    "max(d,m) for d+m": (["H"], lambda H: replaced(H, d + m, maximum(d, m)), {"lattice-packing"}),
    "H without C": (["H"], without_C, {"lattice-packing"}),
    "H undefined": (["H"], lambda H: sqrt(-H), {"lattice-packing", "greedy-packing"}),
    "radii 20% too large": (["radius-U", "radius-V"], lambda radius: radius * 6 / 5, {"construction-radius"}),
    "one radius 20% too large": (["radius-V"], lambda radius: radius * 6 / 5, {"construction-radius"}),
    "a radius without C": (["radius-U"], without_C, {"construction-radius"}),
    "a radius in an unknown": (["radius-U"], lambda radius: radius * unknown, {"construction-radius"}),
    "G = sqrt(m)": (["G"], lambda G: sqrt(m), {"gaussian-event"}),
    "G without its logarithm": (["G"], lambda G: sqrt(m) + sqrt(2), {"gaussian-event"}),
    "G with half its logarithm": (["G"], lambda G: sqrt(m) + sqrt(log(2 * K)), {"gaussian-event"}),
}


@pytest.mark.parametrize(("names", "change", "noticed_by"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_noticed(names, change, noticed_by):
    assert {check.id for check in results(*names, change=change) if check.status == "failed"} == noticed_by


def test_only_the_steps_given_are_checked():
    (check,) = cross_checks([step for step in steps() if step.id == "frobenius-cover"])
    assert check.id == "gaussian-event"


def test_the_lattice_has_the_rank_that_it_claims():
    free = np.random.default_rng(0).uniform(-1 / 24, 1 / 24, (6, 6))
    assert np.linalg.matrix_rank(lattice_matrix(free, 2)) == 2
