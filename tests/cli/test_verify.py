import shutil
from dataclasses import replace

import pytest

from specbound.checks.verification import run
from specbound.theory.logic.statement import Claim
from specbound.theory.syntax.reading import read_claim
from specbound.theory.transformer.derivation import steps


def test_the_whole_derivation_verifies(specbound):
    outcome = specbound("verify", "--json")
    assert outcome.json["ok"]
    assert outcome.code == 0
    statuses = {step["id"]: step["status"] for step in outcome.json["steps"]}
    assert statuses == {step.id: "cited" if step.source else "proved" for step in steps()}
    assert statuses["theorem-4.1"] == statuses["theorem-3.1"] == "proved"
    assert set(outcome.json["steps"][0]) >= {"id", "status", "provenance", "method", "depends_on", "assumes"}
    checks = {check["id"]: check["status"] for check in outcome.json["cross_checks"]}
    for name in (
        "theorem-4.1",
        "theorem-3.1",
        "peeling",
        "regime-rank",
        "regime-spectral",
        "regime-frobenius",
    ):
        assert checks[f"layers:{name}"] == "passed"
    assert "theorem-3.1: proved" in outcome.err
    assert "(searched)" not in outcome.err, "run: specbound verify --store --no-cross-checks"


def test_the_text_shows_provenance_assumptions_and_formulas(specbound):
    outcome = specbound("verify", "low-rank-cover", "--formulas", "--no-cross-checks", "--jobs", 1)
    words = " ".join(outcome.out.split())
    assert outcome.code == 0
    assert "proved low-rank-cover Covering matrices of low rank [reconstructed]" in words
    assert "- assumes svd, volume-bound, cover-subset, cover-point, cover-product" in words
    assert "<= r*(d + m)*log(1 + 4*C*B/epsilon) given r >= 0" in words
    assert "not the paper's wording" in words


@pytest.mark.parametrize(("claim", "code"), [("x <= 0", 1), ("x/x == 1", 3)])
def test_the_exit_code_tells_refuted_from_unknown(specbound, monkeypatch, claim, code):
    faulty = replace(steps()[0], source="", claims=(Claim("faulty", read_claim(claim)),))
    monkeypatch.setattr(run, "shipped_steps", lambda: (faulty,))
    outcome = specbound("verify", "--json", "--jobs", 1, "--no-cross-checks")
    assert (outcome.code, outcome.json["ok"]) == (code, False)


def test_a_misspelt_step_is_bad_input(specbound):
    outcome = specbound("verify", "kapa", "--json")
    assert outcome.code == 2
    assert "did you mean kappa" in outcome.json["error"]["message"]


def test_coq_files_are_written_without_running_coq(specbound, tmp_path):
    outcome = specbound("verify", "split", "--no-cross-checks", "--coq-dir", tmp_path, "--json")
    assert (outcome.code, outcome.json["coq"]) == (0, None)
    assert any("split_rank" in path.read_text() for path in tmp_path.rglob("*.v"))


def test_coq_rechecks_a_step(specbound, require):
    require(shutil.which("coqc"), "Coq")
    outcome = specbound("verify", "low-rank-cover", "--no-cross-checks", "--coq", "--json")
    assert outcome.code == 0
    assert [(check["id"], check["status"]) for check in outcome.json["cross_checks"]] == [("coq", "passed")]


def test_the_answer_fits_one_screen_unless_all_is_asked_for(specbound, monkeypatch):
    result = run.verify(cross_checks=False)
    monkeypatch.setattr(run, "verify", lambda *steps, **options: result)
    brief = specbound("verify").out
    assert len(brief.splitlines()) <= 24
    for name in ("theorem-4.1", "theorem-3.1", "post-hoc", "uniform-cover"):
        assert f"proved   {name}" in brief
    assert f"Assumes {len(result['theorem-3.1'].assumes)} cited steps" in brief
    assert "only Coq joins them" in brief
    full = specbound("verify", "--all").out
    assert all(f" {step.id} " in full for step in steps())
    assert "unconditional" not in (brief + full).lower()
    with_coq = replace(result, coq={"unconditional": ["theorem-4.1"]}).overview()
    assert with_coq.count("Unconditional") == 1
    assert with_coq.index("Unconditional") < with_coq.index("theorem-3.1")
