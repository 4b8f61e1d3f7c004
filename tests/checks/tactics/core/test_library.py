"""The lemma library: its stored proofs, and how they enter a certificate."""

import pytest

from specbound.checks.kernel import Ledger, Proof
from specbound.checks.tactics import follow_outline
from specbound.checks.tactics.core import library
from specbound.checks.tactics.core.context import deep_recursion
from specbound.checks.tactics.core.facts import prefix
from specbound.checks.tactics.search.store_lemmas import prove_lemma
from specbound.theory.library.lemmas import Lemma, all_lemmas
from specbound.theory.logic.hints import Use
from specbound.theory.logic.terms import COMPARISONS, var
from specbound.theory.syntax.reading import read_problem

REFRESH = "run python -m specbound.checks.tactics.search.store_lemmas"


def test_every_lemma_has_a_stored_proof_that_the_kernel_accepts_with_nothing_assumed():
    ledger = Ledger()
    with deep_recursion():
        for name, entry in all_lemmas().items():
            proof = library.stored_proof(entry)
            assert proof is not None, f"{name}: {REFRESH}"
            assert not ledger.admit(proof).assumes
    stored = set(library.stored_file("any").parent.iterdir())
    assert stored == {library.stored_file(name) for name in all_lemmas()}


@pytest.mark.parametrize("entry", all_lemmas().values(), ids=lambda entry: entry.name)
def test_an_entry_is_well_formed(entry):
    bound, premises, conclusion = prefix(entry.statement)
    assert (tuple(premises), conclusion) == (entry.hypotheses, entry.conclusion)
    for trigger in entry.triggers:
        assert conclusion.op in COMPARISONS
        assert set(bound) <= set().union(*[pattern.free for pattern in trigger])


def test_a_stored_proof_of_another_statement_is_not_used():
    x = var("x")
    assert library.stored_proof(Lemma("young", "", (), x <= x + 1)) is None


def test_a_new_entry_needs_no_hints_if_induction_proves_it():
    problem = read_problem(
        "Sum(f[k], (k, 1, n)) <= f[n+1] - f[1]", ["integer(n)", "n >= 0", "forall(k, 2*f[k] <= f[k+1])"]
    )
    proof = prove_lemma(Lemma("doubling", "doubling", problem.assume, problem.claim), Ledger())
    assert Ledger().admit(proof).source.problem == problem


def test_an_outline_may_name_a_lemma_whose_symbols_are_the_claims_own():
    problem = read_problem("x^t*y^(1 - t) <= t*x + (1 - t)*y", ["x >= 0", "y >= 0", "0 < t < 1"])
    proof = follow_outline("claim", problem, [Use("young")], Ledger())
    assert isinstance(proof, Proof) and not Ledger().admit(proof).uses
    assert any(line.name == "lemma young" for line in proof.lines)
