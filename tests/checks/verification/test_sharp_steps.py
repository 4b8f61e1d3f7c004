"""The steps beyond the paper are proved, and wrong versions of them and of their facts are caught."""

from dataclasses import replace
from fractions import Fraction

import pytest

from specbound.checks.experiments import (
    certify_formulas,
    sharp_instances,
    small_classes,
    sympy_against_mpmath,
)
from specbound.checks.verification.run import verify
from specbound.numerics.certification import uniform_cover
from specbound.theory.logic.statement import Definition
from specbound.theory.logic.terms import as_term, substitute, var
from specbound.theory.transformer import sharp
from specbound.theory.transformer.derivation import steps
from specbound.theory.transformer.sharp import facts

STEPS = {step.id: step for step in sharp.STEPS}
LEADS = (
    *("sharp-tail", "geometric-mean", "spectrum-direct", "sharp-softmax"),
    *("bilinear-qk", "best-allocation", "single-scale", "uniform-cover"),
)
QUANTITIES = [(step, quantity) for step in sharp.STEPS for quantity in step.quantities]


def instance_checks(chosen):
    return [*small_classes.cross_checks(chosen), *sharp_instances.cross_checks(chosen)]


def with_claim(name, change):
    step = next(step for step in sharp.STEPS if any(claim.name == name for claim in step.claims))
    return replace(step, claims=tuple(change(claim) for claim in step.claims if claim.name == name))


def scaled_right(factor):
    def change(claim):
        left, right = claim.conclusion.args
        return replace(claim, conclusion=left <= Fraction(factor) * right)

    return change


def without_hypothesis(position):
    def change(claim):
        kept = list(claim.hypotheses)
        del kept[position]
        return replace(claim, hypotheses=tuple(kept))

    return change


def test_every_extension_is_proved():
    results = {step.id: step for step in verify(*LEADS, cross_checks=False).steps}
    for name in (*LEADS, "any-allocation", "truncated-cover"):
        assert (results[name].status, results[name].provenance) == ("proved", "extension")
    assert results["best-allocation"].assumes == results["geometric-mean"].assumes == ()
    # A cover that depended on the sample would make the union bound invalid.
    assert "gaussian-measure" not in results["uniform-cover"].assumes


def test_the_paper_rests_on_no_extension():
    result = verify("theorem-3.1", "theorem-4.1", cross_checks=False)
    assert not {step.id for step in result.steps} & set(STEPS)


def test_every_cited_fact_holds_on_instances():
    found = {check.id: check.status for check in instance_checks(facts.STEPS)}
    assert found == {f"instances:{step.id}": "passed" for step in facts.STEPS}


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("svd-order", scaled_right("1/2")),
        ("cover-by-net", scaled_right("1/2")),
        ("cover-shifted", scaled_right("1/2")),
        ("ball-member", without_hypothesis(-1)),
        ("truncation-spectral", without_hypothesis(-1)),
        ("truncation-frobenius", without_hypothesis(-1)),
        ("pairs-radius", scaled_right("9/10")),
        ("cover-scores", scaled_right("9/10")),
        ("softmax-jacobian", scaled_right("9/10")),
        ("massart", scaled_right("1/4")),
        ("cover-everywhere", scaled_right("9/10")),
        ("hoeffding", scaled_right("1/10")),
        ("chernoff", scaled_right("1/10")),
    ],
)
def test_a_wrong_cited_fact_fails_on_instances(name, change):
    (check,) = instance_checks((with_claim(name, change),))
    assert check.status == "failed"


def test_covering_the_scores_needs_the_products_in_their_stated_order(monkeypatch):
    def row_by_row(matrices):
        return matrices.reshape(-1, matrices.shape[-1] ** 2)

    monkeypatch.setattr(sharp_instances, "_flattened", row_by_row)
    (check,) = instance_checks((facts.COVER_SCORES,))
    assert check.status == "failed" and check.detail.startswith("cover-scores is false")


@pytest.mark.parametrize("name", ["sharp-softmax", "truncated-cover", "error-from-cover"])
def test_a_bound_that_is_too_small_is_not_proved(name):
    step = next(step for step in sharp.STEPS if any(claim.name == name for claim in step.claims))
    position = [claim.name for claim in step.claims].index(name)
    wrong = replace(step, claims=(*step.claims[:position], scaled_right("99/100")(step.claims[position])))
    derivation = [wrong if each is step else each for each in steps()]
    result = verify(step.id, derivation=derivation, cross_checks=False).steps[-1]
    assert [claim.name for claim in result.claims if claim.status != "proved"] == [name]


def test_the_evaluator_agrees_with_every_quantity():
    checks = list(sympy_against_mpmath.cross_checks(sharp.STEPS))
    assert {check.status for check in checks} == {"passed"}
    assert all(any(quantity.name in check.detail for check in checks) for _, quantity in QUANTITIES)


def test_the_evaluator_notices_a_changed_quantity():
    for step, quantity in QUANTITIES:
        changed = replace(quantity, value=quantity.value * (1 + Fraction(1, 10**40)))
        (check,) = sympy_against_mpmath.cross_checks((replace(step, quantities=(changed,)),))
        assert check.status == "failed", quantity.name


def certify_status(change=lambda quantity: quantity):
    step = STEPS["uniform-cover"]
    (check,) = certify_formulas.cross_checks((replace(step, quantities=tuple(map(change, step.quantities))),))
    return check.status


def test_certify_computes_the_stated_formulas():
    assert certify_status() == "passed"


@pytest.mark.parametrize("name", ["e_w", "N", "Omega"])
def test_a_statement_that_certify_does_not_follow_fails(name):
    doubled = {(name, 0): 2 * var(name)}
    assert certify_status(lambda each: replace(each, value=substitute(each.value, doubled))) == "failed"


def test_a_statement_that_forgets_the_later_layers_fails():
    def change(quantity):
        definitions = tuple(
            Definition(each.symbol, as_term(1)) if each.symbol.name == "rho" else each
            for each in quantity.definitions
        )
        return replace(quantity, definitions=definitions)

    assert certify_status(change) == "failed"


def test_a_gain_that_is_too_small_in_certify_fails(monkeypatch):
    gains = uniform_cover.gains
    monkeypatch.setattr(uniform_cover, "gains", lambda *given: [gain * 0.999 for gain in gains(*given)])
    assert certify_status() == "failed"
