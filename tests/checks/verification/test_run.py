"""`verify` on small derivations of its own, and on Theorem 4.1."""

from dataclasses import replace
from fractions import Fraction

import pytest

from specbound import InputError
from specbound.checks.verification import claims
from specbound.checks.verification.run import verify
from specbound.theory.library.monotone import monotone_claim
from specbound.theory.logic.hints import Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.syntax.reading import read_claim
from specbound.theory.transformer.covering import classical
from specbound.theory.transformer.covering.entropy import ENTROPY


def step(name, claim, *given, uses=(), source=""):
    stated = Claim(name, read_claim(claim), tuple(map(read_claim, given)), proof=tuple(map(Use, uses)))
    return Step(name, f"<{name}>", "extension", "", (stated,), source)


FACT = step("fact", "mass[x] >= 1", "x > 0", source="a textbook")
LEMMA = step("lemma", "2*mass[x] >= 2", "x > 0", uses=["fact"])
THEOREM = step("theorem", "2*mass[x] > 1", "x >= 1", uses=["lemma"])


def decide(*derivation):
    return verify(derivation=derivation, cross_checks=False)


def test_assumptions_reach_through_lemmas():
    result = decide(FACT, LEMMA, THEOREM)
    assert [each.status for each in result.steps] == ["cited", "proved", "proved"]
    assert (result["theorem"].depends_on, result["theorem"].assumes) == (("lemma",), ("fact",))
    assert result["fact"].method == "a textbook"
    assert result.ok


def test_a_selection_brings_what_it_uses_and_nothing_else():
    result = verify("lemma", derivation=(step("other", "1 <= 0"), FACT, LEMMA, THEOREM), cross_checks=False)
    assert [each.id for each in result.steps] == ["fact", "lemma"]


def test_a_false_step_is_refuted_and_nothing_above_it_is_proved():
    result = decide(
        step("false", "x^2 >= x", "x > 0"), step("above", "x^2 >= x - 1", "x > 0", uses=["false"])
    )
    assert [each.status for each in result.steps] == ["refuted", "unknown"]
    witness = Fraction(result["false"].claims[0].witness["x"])
    assert 0 < witness < 1
    assert "rests on what is not established: false" in result.text()


def test_made_up_values_of_a_cited_symbol_refute_nothing():
    derivation = (FACT, step("open", "mass[x] >= 2", "x > 0"))
    assert verify("open", derivation=derivation, cross_checks=False)["open"].status == "unknown"


def test_an_undefined_claim_is_not_proved():
    (claim,) = decide(step("quotient", "x/x == 1"))["quotient"].claims
    assert (claim.status, claim.reason) == ("unknown", "undefined")


def test_steps_cannot_prove_each_other():
    result = decide(FACT, step("hen", "mass[0] > 5", uses=["egg"]), step("egg", "mass[0] > 5", uses=["hen"]))
    assert result.faults == ("hen", "egg")


def test_a_step_with_no_claim_is_not_proved():
    assert decide(replace(LEMMA, claims=()))["lemma"].status == "unknown"


def test_a_proof_of_something_else_is_rejected(monkeypatch):
    other = step("other", "1 <= 2").claims[0]
    proof = claims.follow_outline("other", other.problem, (), {})
    monkeypatch.setattr(claims, "_search", lambda *arguments: proof)
    (claim,) = decide(step("false", "2 <= 1"))["false"].claims
    assert claim.status == "unknown"
    assert "kernel rejected" in claim.detail


def test_contradictory_citations_fail_a_cross_check():
    opposite = step("opposite", "rows[X] <= 0", source="a misprint")
    checks = {
        check.id: check.status for check in verify(derivation=(classical.GAUSSIAN, opposite)).cross_checks
    }
    assert checks["consistency"] == "failed"


def test_a_citation_that_was_not_tested_is_skipped():
    checks = {check.id: check.status for check in verify(derivation=(FACT,)).cross_checks}
    assert checks == {"consistency": "passed", "instances:fact": "skipped"}


@pytest.mark.parametrize("direction", ["increasing", "decreasing"])
def test_a_false_direction_is_refuted(direction):
    claim = monotone_claim(ENTROPY, direction, "p")
    (found,) = decide(Step("in-p", "", "extension", "", (claim,)))["in-p"].claims
    assert found.status == "refuted"
    low, high = map(Fraction, found.witness["p"])
    assert 0 <= low < high <= 2


def test_theorem_4_1_rests_on_the_classical_facts_alone():
    result = verify("theorem-4.1", "kappa", "monotonicity")
    cited = tuple(each.id for each in classical.STEPS)
    assert {each.id for each in result.steps if each.status != "proved"} == set(cited)
    assert result["theorem-4.1"].assumes == cited
    assert {"split", "low-rank-cover", "frobenius-cover", "threshold"} <= set(
        result["theorem-4.1"].depends_on
    )
    assert result["threshold"].assumes == result["kappa"].assumes == result["monotonicity"].assumes == ()
    assert {check.status for check in result.cross_checks} == {"passed"}


def test_worker_processes_give_the_same_result():
    derivation = (FACT, LEMMA, THEOREM, step("false", "x^2 >= x", "x > 0"))
    assert verify(derivation=derivation, cross_checks=False, jobs=2) == decide(*derivation)


def test_the_notebook_view_escapes_its_text():
    html = decide(step("<b>", "1 <= 2"))._repr_html_()
    assert "&lt;b&gt;" in html
    assert '<td style="text-align:left"><b>' not in html


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["theorem-41"], {}, "did you mean theorem-4.1"),
        ([["kappa"]], {}, "its own argument"),
        ([], {"jobs": 0}, "jobs must be"),
        ([], {"derivation": ()}, "no steps"),
        ([], {"derivation": (FACT, FACT)}, "more than one step named 'fact'"),
    ],
)
def test_bad_input_is_named(arguments, options, message):
    with pytest.raises(InputError, match=message):
        verify(*arguments, **options)
