"""`verify` can fail: each wrong statement is caught, and blamed on its own step."""

from copy import copy
from dataclasses import fields, is_dataclass, replace
from functools import partial

import pytest

from specbound.checks.experiments import small_classes, sympy_against_mpmath
from specbound.checks.verification.plan import select
from specbound.checks.verification.run import verify
from specbound.theory.library.brackets import step_in_brackets
from specbound.theory.logic.hints import Hint
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.reading import read_term
from specbound.theory.transformer.derivation import quantities, steps


def rewritten(item, old, new):
    """A step, claim, hint or term with every occurrence of a subterm replaced."""
    inner = partial(rewritten, old=old, new=new)
    if isinstance(item, Term):
        return new if item is old else item.with_args(map(inner, item.args))
    if isinstance(item, tuple):
        return tuple(map(inner, item))
    if isinstance(item, dict):
        return {key: inner(value) for key, value in item.items()}
    if is_dataclass(item):
        return replace(item, **{field.name: inner(getattr(item, field.name)) for field in fields(item)})
    if isinstance(item, Hint) and (changed := inner(vars(item))) != vars(item):
        item = copy(item)
        vars(item).update(changed)
    return item


def mutant(step_id, old, new, notation=lambda step: step):
    """The derivation up to a step that is edited throughout, in its statements and its proofs alike."""
    *support, step = map(notation, select(steps(), [step_id]))
    edited = rewritten(step, read_term(old), read_term(new))
    assert edited != step, f"{old} does not occur in {step_id}"
    return (*support, edited)


def without(step_id):
    return tuple(step for step in steps() if step.id != step_id)


MUTATIONS = [
    ("threshold", "1 + p/2", "1 + p/3"),
    ("threshold", "b^(p/(p + 2))", "b^(p/(p + 1))"),
    ("kappa", "(2/p)^(p/(p + 2))", "(2/p)^(2/(p + 2))"),
    ("split", "S*tau^(-p)", "S*tau^p"),
    ("split", "min(d, m)*tau^2", "tau^2"),
    ("low-rank-cover", "4*C", "3*C"),
    ("low-rank-cover", "d + m", "max(d, m)"),
    ("frobenius-cover", "2*F^2", "F^2"),
    ("frobenius-cover", "sqrt(m) + sqrt(2*log(2*K))", "sqrt(m)"),
    ("theorem-4.1", "8*q", "7*q"),
    ("theorem-4.1", "8*C", "7*C"),
    ("theorem-4.1", "S*(d + m)*Lambda", "S*(d + m)"),
    ("theorem-4.1", "a^(2/(p + 2))", "a^(1/(p + 2))"),
    ("theorem-4.1", "log(2)", "0"),
    ("monotonicity", "8*C*B/epsilon", "8*C*B*epsilon"),
    ("layer-lipschitz", "4*C_QK", "3*C_QK"),
    ("layer-perturbation", "b^3", "b^2"),
    ("propagation", "C_w*L_phi", "C_w"),
    ("network-cover", "6*L", "5*L"),
    ("network-cover", "8*G_1^2", "7*G_1^2"),
    ("entropy-integral", "sqrt(2)*G_1*log(n)", "sqrt(2)*G_1"),
    ("rademacher", "12*I", "11*I"),
    ("theorem-3.1", "2*L_loss", "L_loss"),
    ("theorem-3.1", "log(2/delta)", "log(1/delta)"),
    ("peeling", "pi^2/3", "pi^2/4"),
    ("leading-factor", "7", "6"),
    ("grid-rounding", "4*M", "5*M"),
]

DELETIONS = [
    ("volume-bound", "low-rank-cover"),
    ("cover-sum", "theorem-4.1"),
    ("threshold", "theorem-4.1"),
    ("softmax-lipschitz", "layer-lipschitz"),
    ("basel", "peeling"),
]


@pytest.mark.parametrize(("step", "old", "new"), MUTATIONS)
def test_a_wrong_statement_is_blamed_on_its_step_alone(step, old, new):
    result = verify(derivation=mutant(step, old, new), cross_checks=False)
    assert result.faults == (step,)
    assert f"NOT verified: {step}." in result.text()


@pytest.mark.parametrize(("lemma", "step"), DELETIONS)
def test_a_deleted_lemma_is_missed_by_the_step_that_needs_it(lemma, step):
    assert step in verify(step, derivation=without(lemma), cross_checks=False).faults


def test_the_steps_hold_before_they_are_mutated():
    assert verify(*{step for step, _, _ in MUTATIONS}, cross_checks=False).faults == ()


def failures(provider, derivation):
    return [check.steps for check in provider.cross_checks(derivation) if check.status == "failed"]


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        ("theorem-4.1", "8*q", "9*q"),
        ("theorem-4.1", "8*q", "(8 + 1e-45)*q"),
        ("theorem-4.1", "min(d, m)", "d"),
        ("theorem-3.1", "12*I", "13*I"),
        ("peeling", "2*M + 1", "2*M + 2"),
        ("leading-factor", "sqrt(L)", "L"),
    ],
)
def test_a_weaker_statement_disagrees_with_the_evaluator(step, old, new):
    """These may still be true, so only the second copy of the formulas can notice them."""
    assert failures(sympy_against_mpmath, mutant(step, old, new)[-1:]) == [(step,)]


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        ("classes", "schatten[W, p]", "energy[W]"),
        ("svd", "sigma[W, i]^2", "sigma[W, i]"),
        ("svd", "k + 1", "k + 2"),
        ("volume-bound", "1 + 2*R/epsilon", "2*R/epsilon"),
        ("cover-subset", "logN[A_2, X, epsilon]", "logN[A_2, X, 2*epsilon]"),
        ("cover-point", "radius[X]", "radius[X] - 1"),
        ("cover-sum", "logN[A_1, X, e_1] + logN[A_2, X, e_2]", "logN[A_1, X, e_1]"),
        ("cover-product", "B*(e_1*R_2 + R_1*e_2)", "0"),
        ("cover-packing", "packing[A, X, epsilon]", "packing[A, X, 4*epsilon]"),
        ("gaussian-measure", "sqrt(m) + t", "t"),
        ("gaussian-measure", "2*R", "R"),
        ("gaussian-measure", "energy[W]", "(energy[W]/2)"),
    ],
)
def test_a_false_citation_fails_on_a_concrete_instance(step, old, new):
    assert failures(small_classes, mutant(step, old, new, step_in_brackets)[-1:]) == [(step,)]


def test_every_quantity_has_a_counterpart_or_a_reason():
    checks = list(sympy_against_mpmath.cross_checks(steps()))
    assert {check.status for check in checks} == {"passed"}
    compared = {name for check in checks for name in check.detail.partition(";")[0].replace(",", "").split()}
    assert quantities().keys() - compared == sympy_against_mpmath.WITHOUT_COUNTERPART.keys()


def test_a_quantity_that_no_table_knows_is_reported():
    step = select(steps(), ["kappa"])[-1]
    added = replace(step, quantities=(*step.quantities, replace(step.quantities[0], name="novel")))
    (check,) = sympy_against_mpmath.cross_checks((added,))
    assert (check.status, check.detail) == ("skipped", "no mpmath counterpart of novel")
