"""Claims that are false as a theorist means them, and that a careless reading would make true."""

import json
from math import inf
from pathlib import Path

import pytest

from specbound import InputError
from specbound.checks.tactics import find_proof
from specbound.theory.syntax.printing import declarations
from specbound.theory.syntax.reading import read_problem
from specbound.theory.syntax.reading.texts import Texts

# Model-written and model-labelled.
FILE = Path(__file__).parents[2] / "data" / "plausible_false_claims.jsonl"
ROWS = [json.loads(line) for line in FILE.read_text().splitlines()]


def is_proved(claim, *assume):
    return find_proof(read_problem(claim, assume), inf, work=3000).proof is not None


@pytest.mark.parametrize("row", ROWS, ids=[f"line {number}" for number in range(1, len(ROWS) + 1)])
def test_a_false_claim_is_refused_or_has_no_proof(row):
    try:
        problem = read_problem(row["claim"], row["assume"])
    except InputError:
        return
    assert find_proof(problem, inf, work=3000).proof is None


@pytest.mark.parametrize(
    ("claim", "assume", "random"),
    [
        (r"\mathbb{E}[aX + b] = a \mathbb{E}[X] + b", [], "X"),
        (r"\mathbb{P}(X \ge t) \le \mathbb{E}[X]/t", [r"X \ge 0", "t > 0"], "X"),
        (r"\mathbb{E}[(w - m)^2] \ge \mathrm{Var}(w)", [], "w"),
        (r"\mathbb{E}[S] = \mathbb{E}[U] + \mathbb{E}[V]", ["random(U, V)", "S = U + V"], "S, U, V"),
        (r"\mathbb{E}[X^2] = R^2", ["random(X)", "|X| = R"], "X"),
        (r"\mathbb{E}[X + c] = \mathbb{E}[X] + \mathbb{E}[c]", ["random(X)"], "X"),
    ],
)
def test_what_is_used_as_random_is_read_so_and_the_rest_stays_constant(claim, assume, random):
    problem = read_problem(claim, assume)
    assert declarations([problem.claim, *problem.assume])[-1] == f"random({random})"


def test_a_symbol_that_is_read_as_random_is_reported():
    assert "X is read as random" in read_problem(r"\mathbb{E}[X^2] \ge \mathbb{E}[X]^2").notes
    assert is_proved(r"\mathbb{E}[X^2] \ge \mathbb{E}[X]^2")


def test_texts_that_are_read_together_must_declare_what_is_random():
    claim = r"\mathrm{Var}(X) = 0"
    with pytest.raises(InputError, match=r"assume random\(X\)"):
        Texts([claim]).problem(claim)


def test_a_partial_mean_does_not_hold_fixed_what_depends_on_its_subject():
    claim, given = r"\mathbb{E}_\sigma[\sigma Z] = 0", [r"random(\sigma, Y, Z)", r"\mathbb{E}[\sigma] = 0"]
    assert is_proved(claim, *given, r"\sigma^2 = 1")
    with pytest.raises(InputError, match="holds Z fixed"):
        read_problem(claim, [*given, r"Y = 2\sigma", "Z = Y + 1"])


@pytest.mark.parametrize(
    ("supremum", "is_presumed"),
    [
        (r"\sup_{x > 0} (x + X)", False),
        (r"\sup_{w \in \mathbb{R}^d} \langle w, X \rangle", False),
        (r"\sup_{\|w\|_2 \le B} \langle w, X \rangle", True),
        (r"\sup_{x \in [0, 1]} x X", True),
        (r"\sup_{x > 0} f(x, X)", True),
        (r"\sup_{w \in W} \langle w, X \rangle", True),
    ],
)
def test_a_known_function_on_an_unbounded_set_is_not_presumed_bounded(supremum, is_presumed):
    problem = read_problem(supremum + r" \ge 0", ["random(X)"])
    assert ("has_supremum" in repr(problem.assume)) == is_presumed


@pytest.mark.parametrize(
    ("domain", "is_widened"),
    [("K", True), ("[0, 1]", True), (r"\mathbb{R}", False), (r"\mathbb{R}^d", False)],
)
def test_a_property_of_a_function_on_a_subset_comes_with_a_warning(domain, is_widened):
    problem = read_problem(
        r"f(x/2 + y/2) \le f(x)/2 + f(y)/2", [rf"f: {domain} \to \mathbb{{R}}", "convex(f)"]
    )
    assert any("on the whole space" in note for note in problem.notes) == is_widened
