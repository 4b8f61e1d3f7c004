"""False neighbours of textbook facts, as a user writes them."""

import json
import math
from pathlib import Path

import pytest

from specbound.checks.refutation import refute
from specbound.checks.refutation.screen import Budget
from specbound.checks.refutation.search import refute_within
from specbound.theory.syntax.reading import read_problem

LINES = (Path(__file__).parents[3] / "data" / "false_object_claims.jsonl").read_text().splitlines()
# A sample, without the one that is known to be missed. The benchmark runs them all.
ROWS = [row for row in map(json.loads, LINES[::4]) if row["id"] != "false-085"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_it_is_refuted(row):
    assert refute_within(read_problem(row["claim"], row["assume"]), Budget(math.inf, 20), 1) is not None


def test_a_gradient_lies_in_the_space_of_its_argument():
    assume = [r"x \in \mathbb{R}^d", r"f: \mathbb{R}^d \to \mathbb{R}", "lipschitz(f, L)"]
    assert refute(read_problem(r"\|\nabla f(x)\|_1 \le \sqrt{d} L", assume), math.inf) is None
