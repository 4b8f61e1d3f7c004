"""The prover with no hints. Whatever it finds goes through the kernel."""

import json
import time
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from specbound.checks.kernel import Ledger
from specbound.checks.tactics import explain, find_contradiction, find_proof
from specbound.numerics.terms.rigorous import Truth, truth
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_problem

ROWS = map(json.loads, (Path(__file__).parents[3] / "data" / "claims.jsonl").read_text().splitlines())
TRUE_CLAIMS = [row for row in ROWS if row["truth"]]
# Far more than any of these needs, so that a busy machine fails no test.
SECONDS = 120


def search(claim, assume=(), constants=()):
    return find_proof(read_problem(claim, assume, constants), time.monotonic() + SECONDS)


def accepted(claim, assume=(), constants=()):
    proof = search(claim, assume, constants).proof
    assert proof is not None
    return Ledger().admit(proof).source


@pytest.mark.parametrize("row", TRUE_CLAIMS, ids=lambda row: row["id"])
def test_true_claims_get_a_proof_of_the_problem_as_read(row):
    proof = accepted(row["claim"], row["assume"], row.get("constants", ()))
    assert proof.problem == read_problem(row["claim"], row["assume"], row.get("constants", ()))


@pytest.mark.parametrize(
    ("claim", "assume", "condition"),
    [
        ("log(x) <= x", ["x >= 0"], "0 < x"),
        ("sqrt(x - 1) <= x", ["x > 0"], "0 <= x - 1"),
        ("x/(y - 1) <= x/(y - 1)", [], "y - 1 != 0"),
    ],
)
def test_the_search_stops_at_a_condition_of_definedness_that_fails(claim, assume, condition):
    found = search(claim, assume)
    assert found.proof is None and show(found.undefined) == condition


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("(1 + u)*log(1 + u) - u >= u^2/3", ["0 <= u <= 1"]),
        ("Integral(sqrt(log(1/epsilon)), (epsilon, 0, 1)) <= 1", []),
        ("Product(1 + 1/k^2, (k, 1, N)) <= exp(2)", ["integer(N)", "N >= 1"]),
        ("Integral(1/(1 + x^2), (x, 0, T)) <= 2", ["T > 0"]),
        ("(a + b)^p <= max(1, 2^(p - 1))*(a^p + b^p)", ["a > 0", "b > 0", "p > 0"]),
    ],
    ids=["second derivative", "simpler integrand", "product as exponential", "cut range", "mean value"],
)
def test_claims_with_no_closed_form_get_a_proof(claim, assume):
    assert accepted(claim, assume).problem == read_problem(claim, assume)


def test_a_constant_uses_only_the_names_that_it_may():
    assert not accepted("3*n + 4 <~ n", ["n >= 1"]).constant.free
    assert accepted("log(n) <~ n^a", ["n >= 1", "a > 0"], ["a"]).constant.free == {("a", 0)}


def test_a_deadline_that_has_passed_is_a_timeout():
    found = find_proof(read_problem("x/(1 + x) <= log(1 + x)", ["x > -1"]), time.monotonic() - 1)
    assert found.proof is None and found.timed_out


@pytest.mark.parametrize(
    "assume",
    [["x > 1", "x < 0"], ["x^2 + 1 <= 0"], ["integer(n)", "0 < n < 1"], ["exp(x) <= 0"], ["x > y > z > x"]],
    ids=str,
)
def test_contradictions_are_proved(assume):
    proof = find_contradiction(read_problem("0 <= 1", assume).assume, time.monotonic() + SECONDS)
    assert show(Ledger().admit(proof).source.problem.claim) == "1 <= 0"


def test_a_region_of_one_point_is_no_contradiction():
    region = read_problem("0 <= 1", ["integer(n)", "0 < n < 2", "x^2 <= 0"]).assume
    assert find_contradiction(region, time.monotonic() + SECONDS) is None


@pytest.mark.parametrize(
    "claim",
    [
        "x/(1 + x) <= log(1 + x)",
        "x^(1/3)*y^(2/3) <= x/3 + 2*y/3",
        "x*y <= x*log(x) - x + exp(y)",
        "sqrt(x + y) <= sqrt(x) + sqrt(y)",
        "log(x) <= x^y/y",
    ],
)
def test_each_line_of_an_explanation_holds_and_the_last_is_the_claim(claim):
    proof = accepted(claim, ["x > 0", "y > 0"])
    lines = explain(proof)
    assert lines[-1][0] == proof.problem.claim and len(lines) <= 12
    unconditional = [line for line, reason in lines if "where" not in reason]
    random = Random(0)
    for _ in range(20):
        point = {name: Fraction(random.randint(1, 400), 100) for name in "xy"}
        for line in unconditional:
            assert truth(line, point) in (Truth.TRUE, Truth.UNDECIDED), show(line)
