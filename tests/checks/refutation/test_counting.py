"""Counterexamples with factorials, series, and one moving member of a family."""

import time

from specbound.checks.refutation import families, find_undefined, refute
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Family, Sum, eq, forall, function, integer, node, variables

k, n, r = variables("k n r")
s = Family("s")


def witness(claim, *assume, quick=False):
    found = refute(Problem(claim, assume), time.monotonic() + 60, quick)
    return found and found.witness


def test_factorials_and_binomials():
    assert int(witness(node("factorial", n) <= 2**n)["n"]) >= 4
    assert witness(node("binomial", n, k) <= n * k + 1) is not None
    assert witness(node("binomial", n, k) <= 2**n, quick=True) is None


def test_a_factorial_says_what_it_needs():
    found = find_undefined(Problem(node("factorial", n) >= 1, (integer(n),)), time.monotonic() + 60)
    assert found.needs is node("le", 0, n)


def test_series():
    geometric = node("series", function(k, r**k), 1)
    assert witness(eq(geometric, 1 / (1 - r)), r > 0, r < 1) is not None
    assert witness(eq(geometric, r / (1 - r)), r > 0, r < 1, quick=True) is None
    assert witness(node("series", function(k, 1 / k**2), 1) <= 1 + 1 / n, n >= 1) is not None


def test_one_member_of_a_family_moves():
    given = (integer(n), n >= 1, forall([k], [], s[k] > 0))
    assert len(witness(node("increasing", Sum(1 / s[k], k, 1, n), s[1]), *given)["s[1]"]) == 2
    assert witness(node("increasing", Sum(s[k], k, 1, n), s[1]), *given, quick=True) is None
    assert witness(node("decreasing", s[1], s[1]), forall([k], [], eq(s[k], r)), quick=True) is None


def test_nested_families_are_given_up_after_few_sizes(monkeypatch):
    tried, write_out = [], families._instance
    monkeypatch.setattr(families, "_instance", lambda *given: tried.append(given) or write_out(*given))
    nested = s[Family("g")[variables("a b c d e")]]
    assert families.instances(Problem(nested <= 1)) == []
    assert 0 < len(tried) <= 50
