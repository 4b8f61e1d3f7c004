import math
import time
from fractions import Fraction

import pytest

from specbound.checks.refutation import (
    find_point,
    find_repair,
    find_undefined,
    paths,
    refute,
    refute_at_a_glance,
    search,
)
from specbound.checks.refutation.witnesses import written
from specbound.theory.logic.terms import as_term
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_problem


def problem(claim, assume="", constants=()):
    return read_problem(claim, [part for part in assume.split(";") if part], constants)


def witness(*statement):
    return refute(problem(*statement), math.inf).witness


@pytest.mark.parametrize(
    ("claim", "assume", "expected"),
    [
        ("exp(2^(-52)) <= 1 + 2^(-52)", "", {}),
        ("floor(N/2) >= N/3", "integer(N); N >= 1", {"N": "1"}),
        ("x^2*(1 - x) < 4/27", "0 < x < 1", {"x": "2/3"}),
        ("log(x) < x/exp(1)", "x > 0", {"x": "exp(1)"}),
        ("n^10*exp(-n/7) <= 1.28243e14", "integer(n); n >= 1", {"n": "70"}),
        ("p*q > 4", "p > 1; q > 1; 1/p + 1/q == 1", {"p": "2", "q": "2"}),
        ("x <= 1", "x^2 == 2", {"x": "2^(1/2)"}),
        ("log(1 + N) <~ log(N)", "N >= 1; integer(N)", {"N": "1"}),
        ("x <~ y", "x >= y; y == 1", {"x": "t", "y": "1"}),
        ("t <~ 1", "t >= 1", {"t": "u"}),
        ("increasing(k*(3 - k), k)", "integer(k); 1 <= k <= 3; k != 1", {"k": ["2", "3"]}),
    ],
)
def test_the_only_or_the_plainest_witness_is_found(claim, assume, expected):
    assert witness(claim, assume) == expected


def test_a_distant_region():
    assert Fraction(witness("log(log(N)) <= 7", "N >= 3")["N"]) > 10**476


def test_a_narrow_region():
    found = witness("(x - 0.3)^2 + (y - 7.7)^2*log(2 + x) >= 1e-14", "x > 0; y > 0")
    assert abs(Fraction(found["x"]) - Fraction("0.3")) < 1.1e-7 > abs(Fraction(found["y"]) - Fraction("7.7"))


def test_an_integral_that_underflows_floats():
    found = witness("Integral(exp(-x^2/2), (x, t, 2*t)) <= 0.9999*exp(-t^2/2)/t", "t >= 1")
    assert Fraction(found["t"]) > 99


def test_a_sum_too_long_to_add_up():
    assert Fraction(witness("Sum(1/k, (k, 1, N)) <= 50", "N >= 1")["N"]) > 2.9e21


def test_a_chain_is_refuted_only_where_all_of_it_is_defined():
    assert 0 < Fraction(witness("log(x) <= x <= x^3", "x < 1")["x"]) < 1


def test_the_explanation_gives_both_sides():
    found = refute(problem("sqrt(2) == 1.41421356237"), math.inf)
    assert found.explanation == "the left side is 1.414 and the right side is 1.414, a difference of 3.1e-12"


def test_families():
    claim = "Sum(C[k], (k, 1, L))^2 <= 2*Sum(C[k]^2, (k, 1, L))"
    found = witness(claim, "integer(L); L >= 1; forall(k, 1 <= C[k]); forall(k, C[k] <= 1)")
    assert found == {"C[1]": "1", "C[2]": "1", "C[3]": "1", "C[else]": "1", "L": "3"}
    assert witness("D[1] <= 3", "forall(k, D[k] == 2*C[k]); C[1] == 2") == {"C[1]": "2"}


@pytest.mark.parametrize(
    ("claim", "assume", "constants"),
    [
        ("x/x == 1", "", ()),
        ("1 <= 0", "x > 1; x < 0", ()),
        ("sqrt(x)^2 == x", "", ()),
        ("Integral(1/x, (x, 0, 1)) <= 50", "", ()),
        ("x^2 >= x", "integer(x)", ()),
        ("exp(log(x)) - x == 0", "x > 0", ()),
        ("increasing(x - y, x)", "x + y <= 1; x + y >= 1", ()),
        ("log(N)^5 <~ N^(1/1000)", "N >= 1", ()),
        ("log(N) <~ N^p", "N >= 1; p > 0", ("p",)),
        ("N <~ 1", "1 <= N <= M", ("M",)),
        ("N <~ 1", "1 <= N <= 1e100", ()),
        ("C[1] <= C[3]", "forall(k, C[k] <= C[k + 1])", ()),
        ("C[1] <= 0", "forall(k, C[k] > k)", ()),
        ("C[1] <= 0", "forall(k, k > 9, C[k] > 1); forall(k, k > 9, C[k] < 0)", ()),
        ("C[1] <~ 1", "forall(k, D[k] == C[k])", ("D",)),
    ],
)
def test_no_counterexample_is_claimed(claim, assume, constants):
    assert refute(problem(claim, assume, constants), math.inf, quick=True) is None
    assert refute_at_a_glance(problem(claim, assume, constants), math.inf) is None


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("log(x + y) <= log(x) + log(y)", "x >= 1; y >= 1"),
        ("increasing(1/x, x)", "x > 0"),
        ("N^2 <~ N", "N >= 1"),
    ],
)
def test_a_glance_finds_the_witness_that_the_quick_search_would(claim, assume, monkeypatch):
    monkeypatch.setattr(search, "_GLANCE_SECONDS", 20)
    monkeypatch.setattr(search, "_QUICK_SECONDS", 20)
    monkeypatch.setattr(paths, "_SIMPLIFYING_SECONDS", 20)
    false = problem(claim, assume)
    assert refute_at_a_glance(false, math.inf).witness == refute(false, math.inf, quick=True).witness


def test_a_passed_deadline_finds_nothing():
    assert refute(problem("log(log(N)) <= 7", "N >= 3"), time.monotonic() - 1) is None


def test_points_of_a_region():
    assert find_point(problem("x <= 1"), math.inf) == {}
    assert find_point(problem("x <= 1", "x >= 3; x <= 3; y == x/7"), math.inf) == {"x": "3", "y": "3/7"}
    assert find_point(problem("x <= 1", "1 < 0"), math.inf) is None
    assert find_point(problem("x <= 1", "integer(x); 0 < x < 1"), math.inf) is None


@pytest.mark.parametrize(
    ("claim", "assume", "term", "needs"),
    [
        ("x/x == 1", "", "x/x", "x != 0"),
        ("sqrt(x)^2 == x", "", "sqrt(x)", "x >= 0"),
        ("1 + log(1 - x) <= 1", "0 <= x <= 1", "log(1 - x)", "1 - x > 0"),
        ("0 <= x^2/(7*x - 3)^2", "x > 0", "x^2/(7*x - 3)^2", "(7*x - 3)^2 != 0"),
        ("x^p >= 0", "p > 0", "x^p", "x > 0"),
        ("Sum(k, (k, 1, N)) >= 0", "N >= 1", "Sum(k, (k, 1, N))", "integer(N)"),
        ("Sum(1/k, (k, 0, N)) >= 0", "N >= 1; integer(N)", "1/k", "k != 0"),
        ("increasing(log(x), x)", "x >= 0", "log(x)", "x > 0"),
    ],
)
def test_the_missing_hypothesis_is_named(claim, assume, term, needs):
    found = find_undefined(problem(claim, assume), math.inf)
    assert (show(found.term), show(found.needs)) == (term, needs)


def test_a_defined_claim_has_no_undefined_point():
    assert find_undefined(problem("x^p*log(2 - x)/(1 + x) >= 0", "0 <= x <= 1; p >= 0"), math.inf) is None


@pytest.mark.parametrize(
    ("claim", "assume", "text"),
    [
        ("sqrt(x^2) == x", "", "true if x >= 0"),
        ("N + 2 <= N^2", "N >= 1", "true if N >= 2"),
        ("x*(1 - x) <= 0.2", "", "true as x*(1 - x) <= 1/4"),
        ("2*a*b < a^2 + b^2", "", "true as 2*a*b <= a^2 + b^2"),
        ("N^3 + N <~ N^2", "N >= 1", "true as N^3 + N <~ N^3"),
        ("increasing(1/x, x)", "x > 0", "true as decreasing(1/x, x)"),
    ],
)
def test_repairs(claim, assume, text):
    false = problem(claim, assume)
    repair = find_repair(false, refute(false, math.inf), time.monotonic() + 60)
    assert repair.text == text
    assert refute(repair.problem, math.inf, quick=True) is None


@pytest.mark.parametrize(
    ("claim", "echo"), [("x <= y", "x <= y"), ("y >= x", "x <= y"), ("2 <= x", "x >= 2")]
)
def test_assuming_the_claim_is_no_repair(claim, echo):
    false = problem(claim, "x > 0; y > 0")
    repair = find_repair(false, refute(false, math.inf), time.monotonic() + 60)
    assert repair is None or repair.text != f"true if {echo}"


@pytest.mark.parametrize("text", ["-3/4", "0.367879441", "1e36", "-2.5e-40", "1/123", "1e9000"])
def test_a_witness_is_written_exactly(text):
    assert written(as_term(Fraction(text))) == text
