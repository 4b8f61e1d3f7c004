"""The labelled claims: their own witnesses, and what the search makes of them."""

import json
import math
from pathlib import Path

import pytest

from specbound.checks.refutation import find_point, refute
from specbound.checks.refutation.witnesses import at, holds, negation
from specbound.numerics.terms.multiprecision import compile_precise
from specbound.theory.syntax.reading import read_problem, read_term

DATA = Path(__file__).parents[2] / "data"


def load(*names):
    return [json.loads(line) for name in names for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


def cases(rows):
    return pytest.mark.parametrize("row", rows, ids=[row["id"] for row in rows])


TUNED = load("claims", "fresh_claims")


def assert_is_witness(problem, witness):
    first, second = (
        {name: read_term(text if isinstance(text, str) else text[which]) for name, text in witness.items()}
        for which in (0, 1)
    )
    assert all(holds(formula, point, math.inf) for formula in problem.assume for point in (first, second))
    if problem.claim.op in ("increasing", "decreasing"):
        value, x = problem.claim.args
        before, after = at(value, first), at(value, second)
        assert holds(first[x.name] < second[x.name], {}, math.inf)
        assert holds(before > after if problem.claim.op == "increasing" else before < after, {}, math.inf)
    elif problem.claim.op == "lesssim":
        assert holds(problem.claim.args[0] > 0, first, math.inf)
        assert holds(problem.claim.args[1] <= 0, first, math.inf)
    else:
        assert holds(negation(problem.claim), first, math.inf)


@cases([row for row in TUNED + load("held_out_claims") if "witness" in row])
def test_the_listed_witness_is_one(row):
    assert_is_witness(read_problem(row["claim"], row["assume"]), row["witness"])


@cases([row for row in TUNED if not row["truth"]])
def test_a_false_claim_is_refuted_by_a_witness_that_reads_back(row):
    problem = read_problem(row["claim"], row["assume"])
    found = refute(problem, math.inf)
    if found.kind != "path":
        assert_is_witness(problem, found.witness)
    elif "Sum" not in row["claim"] and "Integral" not in row["claim"]:
        path = {name: read_term(text) for name, text in found.witness.items()}
        left, right = problem.claim.args
        ratio = compile_precise(at(left / right, path), ["t"], 120)
        assert ratio(10**8) > 1.2 * ratio(10**4) > 0


@cases([row for row in TUNED if row["truth"]])
def test_a_true_claim_is_not_refuted_and_its_region_has_a_point(row):
    problem = read_problem(row["claim"], row["assume"])
    assert refute(problem, math.inf, quick=True) is None
    point = {name: read_term(text) for name, text in find_point(problem, math.inf).items()}
    assert all(holds(formula, point, math.inf) for formula in problem.assume)
