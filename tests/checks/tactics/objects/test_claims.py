"""The object prover on whole claims. Its work is counted, so the load of the machine changes nothing."""

import json
from pathlib import Path

import pytest

from specbound.checks.claims.certificate_file import dumps, loads
from specbound.checks.kernel import Certificate, replay, used_assumptions
from specbound.checks.tactics import explain, find_contradiction, find_proof
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_problem

DATA = Path(__file__).parents[3] / "data"
ROWS = [
    json.loads(line)
    for name in ("objects.jsonl", "object_claims.jsonl")
    for line in (DATA / name).read_text().splitlines()
]
# True, and beyond the prover.
UNKNOWN = {
    f"objects-{number}"
    for number in (161, 172, 184, 196, 233, 244, 250, 264, 272, 274, 277, 282, 283, 285, 288, 292, 322, 293)
}
VECTORS, MATRICES = r"x, y, z \in \mathbb{R}^d", r"A, B \in \mathbb{R}^{d \times d}"


def proof_of(claim, *assume, work=40_000):
    return find_proof(read_problem(claim, assume), float("inf"), work=work).proof


@pytest.mark.parametrize(
    "row", [row for row in ROWS if row["truth"] and row["id"] not in UNKNOWN], ids=lambda row: row["id"]
)
def test_a_true_claim_has_a_certificate_that_survives_its_file(row):
    proof = proof_of(row["claim"], *row["assume"])
    assert proof is not None
    assert replay(loads(dumps(Certificate((), proof)))).source.problem == proof.problem


@pytest.mark.parametrize("row", [row for row in ROWS if not row["truth"]], ids=lambda row: row["id"])
def test_a_false_claim_has_no_proof(row):
    assert proof_of(row["claim"], *row["assume"], work=5_000) is None


@pytest.mark.parametrize(
    ("claim", "assume", "reason"),
    [
        (r"\|x - z\|_2 \le \|x - y\|_2 + \|y - z\|_2", [VECTORS], "the triangle inequality"),
        (r"\|AB\|_2 \le 2\|A\|_2 \|B\|_2", [MATRICES], "submultiplicativity"),
        (
            r"\mathbb{P}(X \ge t) \le \mathbb{E}[X]/t",
            ["random(X)", r"X \ge 0", "t > 0"],
            "Markov's inequality",
        ),
        (r"e^{\mathbb{E}[X]} \le \mathbb{E}[e^X] + 1", ["random(X)"], "Jensen's inequality"),
        (r"\mathbb{E}[X] \le \mathbb{E}[\max(X, Y)]", ["random(X, Y)"], "outcome by outcome"),
        (r"\sup_{h \in H} (f(h) - 1) \le \sup_{h \in H} f(h)", [], "member by member"),
    ],
)
def test_a_readable_proof_names_its_law(claim, assume, reason):
    lines = explain(proof_of(claim, *assume))
    assert reason in [why.partition(", where")[0] for _, why in lines]
    assert not any("_atom" in show(formula) or "_probe" in show(formula) for formula, _ in lines)


def test_a_proof_refers_only_to_the_hypotheses_that_it_needs():
    proof = proof_of(r"\|x + y\|_2 \le a + b", VECTORS, r"\|x\|_2 \le a", r"\|z\|_2 \le c", r"\|y\|_2 \le b")
    assert [show(each) for each in used_assumptions(proof)] == ["norm(x) <= a", "norm(y) <= b"]


def test_a_supremum_of_a_known_function_is_not_presumed_finite():
    search = find_proof(read_problem(r"\sup_{x > 0} x \le \sup_{x > 0} 2x"), float("inf"), work=5_000)
    assert search.proof is None
    assert search.undefined.op == "has_supremum"


@pytest.mark.parametrize(
    ("assume", "is_contradictory"),
    [
        ([VECTORS, r"\|x\|_2 < 0"], True),
        ([VECTORS, r"\|x\|_2 \le 1", r"\|y\|_2 \le 1", r"\langle x, y \rangle = 2"], True),
        ([VECTORS, r"\|x\|_2 \le 1", r"\|y\|_2 \le 1", r"\langle x, y \rangle = 1"], False),
        (["random(X)", r"X \ge 1", r"\mathbb{E}[X] = 0"], True),
        (["random(X)", r"X \ge 1", r"X \le 0", r"\operatorname{Var}(X) \le v"], True),
        (["random(X)", r"X \ge 0", r"\mathbb{E}[X] = 0"], False),
    ],
)
def test_contradictory_hypotheses_about_objects_are_found(assume, is_contradictory):
    proof = find_contradiction(read_problem("1 <= 0", assume).assume, float("inf"))
    assert (proof is not None and bool(replay(Certificate((), proof)))) == is_contradictory
