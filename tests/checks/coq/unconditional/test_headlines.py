"""The four theorems hold with no cited fact, and stop holding when a constant is changed."""

import re
from dataclasses import replace

import pytest

from specbound.checks.coq.entries import every_line
from specbound.checks.coq.project import CoqProject
from specbound.checks.coq.sources import imports, needed_by, shipped, with_library
from specbound.checks.coq.unconditional import headlines
from specbound.checks.coq.unconditional.kinds import merged_hypotheses
from specbound.checks.coq.verdict import ALLOWED_ASSUMPTIONS, MainTheorems, judge
from specbound.checks.verification.run import verify
from specbound.checks.verification.store import stored_proof
from specbound.theory.transformer.constants import QK, V, in_every_layer
from specbound.theory.transformer.derivation import steps

FOUR = ("theorem-4.1", "theorem-3.1", "post-hoc", "uniform-cover")


@pytest.fixture(scope="module")
def project():
    """Only the certificates that the theorems apply, and those on which they rest."""
    claims = {claim.name: (step, claim) for step in steps() for claim in step.claims}
    proofs = {}

    def add(name):
        if name in claims and name not in proofs:
            step, claim = claims[name]
            proof = stored_proof(step.id, claim)
            assert proof is not None, f"{name} is cited, or its stored proof is stale"
            for line in every_line(proof.lines):
                if line.rule == "recall":
                    add(line.name)
            proofs[name] = proof

    for name in " ".join(headlines.CERTIFICATES.values()).split():
        add(name)
    return CoqProject(proofs.values())


def theorems(project, *step_ids, **changes):
    """Each change is a module's name with a text in it and its replacement."""
    modules = dict(headlines.modules(step_ids, project.entries))
    for module, (old, new) in changes.items():
        assert old in modules[module]
        modules[module] = modules[module].replace(old, new)
    return MainTheorems(step_ids, modules)


def test_the_four_theorems_and_their_instances_rest_on_four_axioms(project, compiler):
    main = theorems(project, *FOUR)
    report = judge(project, compiler, main=main)
    assert report.errors == {}
    assert report.as_json()["unconditional"] == list(FOUR)
    assert set(report.assumptions) == ALLOWED_ASSUMPTIONS
    assert "let _ := Instances.every_instance in" in main.modules["Unconditional"]


# Those lower in the order of imports come later, so that little is compiled twice.
@pytest.mark.parametrize(
    ("formulas", "old", "new", "rejecting"),
    [
        ("ChosenFormulas", "ln (N s + 1)", "ln (N s + 0)", "UniformTheorem"),
        ("UniformFormulas", "ln (1 + 2 / e_w c)", "ln (1 + 1 / e_w c)", "UniformFormulas"),
        ("PostHocFormulas", "20 *", "19 *", "PostHocFormulas"),
        ("PostHocFormulas", "ln (2 * M + 1)", "ln (1 * M + 1)", "PostHocGrid"),
        ("GapFormulas", "12 * I_integral", "11 * I_integral", "GapTheorem"),
        ("EntropyFormulas", "8 * q", "7 * q", "EntropyFormulas"),
    ],
)
def test_a_smaller_constant_is_rejected(project, compiler, formulas, old, new, rejecting):
    mutated = {**project.modules(), **theorems(project, *FOUR, **{formulas: (old, new)}).modules}
    available = with_library(mutated)
    failures = compiler.compile(needed_by([rejecting], available), lambda _: None)
    assert [failure.module for failure in failures] == [rejecting]
    assert failures[0].statement is not None


def test_an_admitted_theorem_is_not_called_unconditional(project, compiler):
    admitted = ("Proof. exact_no_check CoveringTheorem.theorem_4_1. Qed.", "Admitted.")
    report = judge(project, compiler, main=theorems(project, "theorem-4.1", Unconditional=admitted))
    assert "not allowed: theorem_4_1" in report.errors["Unconditional.v"]
    assert report.unconditional == () and not report.ok


def test_a_statement_that_is_not_what_was_proved_is_rejected(project, compiler):
    report = judge(project, compiler, main=theorems(project, "theorem-4.1", Statements=("8 * q", "7 * q")))
    assert list(report.errors) == ["Unconditional.v (theorem_4_1)"]
    assert report.unconditional == () and set(report.theorems.values()) == {"accepted"}


def test_the_statements_stand_alone_in_300_lines_with_no_proof():
    text = headlines.statements_text()
    assert len(text.splitlines()) <= 300
    assert imports(text) == []
    assert not re.search(r"\b(Proof|Lemma|Theorem|Axiom|Parameter|Hypothesis|Admitted)\b", text)


def test_the_files_keep_to_the_librarys_style_and_names():
    ours = shipped("unconditional") | {"Statements": headlines.statements_text()}
    assert ours.keys().isdisjoint(shipped("library"))
    for module, text in ours.items():
        assert max(map(len, text.splitlines())) <= 110, module
        assert not re.search(r"\b(Axiom|Admitted|admit|Parameter|Conjecture)\b", text), module


def test_an_export_has_the_theorems_of_the_steps_that_were_checked(tmp_path):
    result = verify("theorem-4.1", cross_checks=False, coq_dir=tmp_path)
    assert result.coq is None
    assert re.findall(r"^Theorem (\w+)", (tmp_path / "Unconditional.v").read_text(), re.M) == ["theorem_4_1"]
    assert "Statements.v" in (tmp_path / "_CoqProject").read_text()


def test_another_step_of_the_same_id_or_an_unproved_one_has_no_theorem(project):
    (ours,) = (step for step in steps() if step.id == "theorem-4.1")
    assert headlines.proved_in_coq([replace(ours, claims=())], project.entries) == []
    assert headlines.proved_in_coq([ours], project.entries) == []


def test_a_hypothesis_on_some_kinds_of_matrix_is_not_stated_for_all():
    with pytest.raises(ValueError, match="differ between the kinds"):
        merged_hypotheses([in_every_layer(kind.at("C") > 0) for kind in (QK, V)])
