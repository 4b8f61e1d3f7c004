"""Every law beyond those of the reals holds on concrete objects, and the test notices a missing premise."""

from itertools import islice
from random import Random

import pytest

from specbound.checks.kernel.axioms import AXIOMS, REAL_AXIOMS
from specbound.checks.kernel.sorts import at_sorts
from specbound.theory.logic.signature import SIGNATURE
from specbound.theory.logic.terms import subterms
from tests.checks.claims.concrete import OPERATIONS, trials

# The evaluator takes no limits.
LIMITS = ("series", "summable", "integral", "integrable", "continuous", "derivative")
CLAIMS = ("lesssim", "increasing", "decreasing")
LAWS = [
    name
    for name, law in AXIOMS.items()
    if name not in REAL_AXIOMS and all(part.op not in LIMITS for part in subterms(law))
]


def opened(name):
    law, premises = at_sorts(AXIOMS[name], {"'a": "point", "'b": "label", "'c": "real"}), []
    while law.op == "forall":
        law = law.args[0]
    while law.op == "implies":
        premises, law = [*premises, law.args[0]], law.args[1]
    return premises, law


def test_the_evaluator_covers_the_signature():
    assert SIGNATURE.keys() - OPERATIONS.keys() == {"num", "implies", "and", *CLAIMS}


@pytest.mark.parametrize("name", [name for name in LAWS if name != "not_elim"])  # Its premises conflict.
def test_the_law_holds(name):
    outcomes = list(islice(trials(*opened(name), Random(name), 3000), 20))
    assert outcomes, "no instance met the premises"
    assert [objects for holds, objects in outcomes if not holds] == []


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("substitution", 0),
        ("holder", 2),
        ("norm_1_le_norm", 0),
        ("norm_2_1_le_frobenius", 0),
        ("semidefinite_trace", 0),
        ("spectral_le", 1),
        ("supremum_bounds", 1),
        ("set_sum_term_le", 2),
        ("covering_le", 1),
        ("hoeffding_lemma", 0),
        ("independent_product", 0),
        ("independent_family_product", 0),
        ("vector_convex_jensen", 0),
        ("real_convex_sum", 4),
        ("vector_smooth_convex", 1),
        ("vector_vector_lipschitz", 0),
    ],
)
def test_a_law_without_a_premise_fails(name, dropped):
    premises, conclusion = opened(name)
    del premises[dropped]
    assert not all(holds for holds, _ in trials(premises, conclusion, Random(name), 3000))
