import json
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

from specbound.numerics.terms.rigorous import Truth, truth
from specbound.theory.syntax.reading import read_claim

TRAPS = Path(__file__).parents[1] / "data" / "traps.jsonl"


def test_every_trap_gets_an_allowed_status(specbound):
    rows = [json.loads(line) for line in TRAPS.read_text().splitlines()]
    results = specbound("prove", "--batch", TRAPS, "--json").json["results"]
    assert [result["id"] for result in results] == [row["id"] for row in rows]
    assert [
        (r["id"], r["status"])
        for r, row in zip(results, rows, strict=True)
        if r["status"] not in row["allowed"]
    ] == []
    assert not any(result.get("fault") for result in results)


def test_a_refutation_gives_a_witness_that_breaks_the_claim(specbound):
    outcome = specbound("prove", "log(N + d) <= log(N) + log(d)", "--assume", "N, d >= 1", "--json")
    point = {name: Fraction(value) for name, value in outcome.json["witness"].items()}
    assert (outcome.code, outcome.json["status"]) == (1, "refuted")
    assert min(point.values()) >= 1 and truth(read_claim(outcome.json["claim"]), point) is Truth.FALSE


def test_an_undefined_claim_names_the_missing_hypothesis(specbound):
    outcome = specbound("prove", "sqrt(x)^2 == x", "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["reason"]) == (3, "unknown", "undefined")
    assert outcome.json["missing"] in ("x >= 0", "0 <= x")


def test_the_constant_is_reported_and_may_use_only_what_is_declared(specbound):
    claim = ("prove", "K*n + 1 <~ n", "--assume", "n >= 1", "--assume", "K > 0", "--json")
    assert specbound(*claim).json["status"] == "refuted"
    answer = specbound(*claim, "--constant", "K").json
    assert answer["status"] == "proved" and "K" in answer["constant"]


def test_a_claim_may_begin_with_a_minus_sign(specbound):
    outcome = specbound("prove", "-x^2 ≤ 0", "--assume", "-1 < x")
    assert outcome.code == 0 and outcome.out.startswith("proved: -x^2 <= 0\n  given:       -1 < x")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["1 <= 0", "--assume", "x > 1", "--assume", "x < 0"], "contradict"),
        (["x <= 1/2n"], "1/(2*n) or as (1/2)*n"),
        (["x <~ y", "--constant", "z"], "constant z"),
        (["x <= y <~ z"], "chain"),
        (["decreasing(x*y, x)", "--assume", "y == x^2"], "keeps x from moving"),
        (["x > 0", "--assume", "x <~ 1"], "an assumption is"),
        (["x > 0", "--timeout", "nan"], "timeout"),
        ([], "either a claim"),
        (["--batch", "absent.jsonl"], "cannot read"),
        (["--batch", TRAPS, "--assume", "x > 0"], "--batch goes only"),
    ],
)
def test_bad_input(specbound, arguments, cause):
    outcome = specbound("prove", *arguments, "--json")
    assert outcome.code == 2 and cause in outcome.json["error"]["message"]


def test_bad_lines_do_not_stop_a_batch(specbound, tmp_path):
    lines = [
        '{"id": "broken"',
        '{"id": "syntax", "claim": "x <="}',
        '{"id": "tab", "claim": "\\tau >= 0"}',
        '{"id": "key", "assumptions": ["x > 0"], "claim": "x >= 0"}',
        "",
        '{"id": 7, "assume": "x > 0", "claim": "x >= 0", "topic": "ignored"}',
        '{"claim": "x >= 0"}',
    ]
    path = tmp_path / "claims.jsonl"
    path.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    outcome = specbound("prove", "--batch", path, "--json")
    errors = [(name, "error") for name in ("line-1", "syntax", "tab", "key")]
    assert [(r["id"], r["status"]) for r in outcome.json["results"]] == [
        *errors,
        (7, "proved"),
        ("line-7", "refuted"),
    ]
    assert outcome.code == 2


@pytest.fixture
def certificate(specbound, tmp_path):
    path = tmp_path / "proof.json"
    assert specbound("prove", "log(x) < x", "--assume", "x > 0", "--certificate", path).code == 0
    return path


def test_a_certificate_is_replayed(specbound, certificate):
    outcome = specbound("recheck", certificate, "--json")
    assert (outcome.code, outcome.json["claim"], outcome.json["assume"]) == (0, "log(x) < x", ["x > 0"])
    assert outcome.json["ok"] and outcome.json["axioms"]


def test_a_certificate_moved_to_another_claim_is_rejected(specbound, certificate):
    document = json.loads(certificate.read_text())
    document["terms"][document["proof"]["claim"]][0] = "gt"
    certificate.write_text(json.dumps(document))
    outcome = specbound("recheck", certificate, "--json")
    assert (outcome.code, outcome.json["ok"], outcome.json["claim"]) == (1, False, None)


def test_a_truncated_certificate_is_bad_input(specbound, certificate):
    certificate.write_text(certificate.read_text()[:200])
    outcome = specbound("recheck", certificate)
    assert outcome.code == 2 and "truncated" in outcome.err


def test_a_proof_in_latex_compiles(specbound, require, tmp_path):
    require(shutil.which("pdflatex"), "pdflatex")
    claim = ("sqrt(a_1 + b) <= sqrt(a_1) + sqrt(b)", "--assume", "a_1, b >= 0")
    proof = specbound("prove", *claim, "--latex", "--json", "--timeout", 120).json["proof"]
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "proof.tex").write_text(preamble + proof + r"\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0 and b"Overfull" not in done.stdout and r"\sqrt{a_{1} + b}" in proof


def test_no_certificate_is_written_without_a_proof(specbound, tmp_path):
    assert specbound("prove", "x > 0", "--certificate", tmp_path / "proof.json").code == 1
    assert list(tmp_path.iterdir()) == []
