import pytest
import sympy

from specbound import InputError
from specbound.checks.claims.api import assert_monotone, assert_proved, prove
from specbound.checks.claims.batch import BatchResult
from specbound.checks.kernel import replay
from specbound.theory.syntax.reading import read_problem


def test_a_proof_carries_the_certificate_of_the_problem_as_read():
    verdict = prove(r"\frac{x}{1+x} \le \log(1+x)", "x > -1")
    assert verdict and verdict.claim == "x/(1 + x) <= log(1 + x)"
    assert replay(verdict.certificate).source.problem == read_problem(verdict.claim, ["x > -1"])
    assert "log(1 + x)" in verdict.proof() and r"\log" in verdict.proof(latex=True)
    assert r"\log" in verdict._repr_html_()


def test_sympy_symbols_bring_their_assumptions():
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol(r"\varepsilon", real=True)
    verdict = prove(sympy.log(x) <= x - 1 + y, [y >= 0, x > 0])
    assert verdict.status == "proved" and verdict.assume == ("x > 0", "epsilon >= 0")
    assert prove(y**2 >= y).status == "refuted"


def test_a_comparison_that_sympy_has_already_decided_is_refused():
    with pytest.raises(InputError, match="already evaluated"):
        prove(sympy.Symbol("x", positive=True) > 0)


def test_assertions():
    assert_proved("2*a*b <= a^2 + b^2")
    assert_monotone("p/(p + 2)", "p", "increasing", assume="p >= 0")
    p = sympy.Symbol("p", positive=True)
    assert_monotone(2 / (p + 2), p, "decreasing")
    with pytest.raises(AssertionError, match=r"(?s)refuted: decreasing\(p/\(p \+ 2\), p\).*witness"):
        assert_monotone("p/(p + 2)", "p", "decreasing", assume="p >= 0")
    with pytest.raises(AssertionError, match="unknown: x/x == 1"):
        assert_proved("x/x == 1")
    with pytest.raises(InputError, match="direction"):
        assert_monotone("p", "p", "up")


def test_a_proof_says_when_no_point_of_the_region_was_found(monkeypatch):
    from specbound.checks.claims.worker import shared_worker

    assert prove("x >= 0", "x >= 1").warnings == ()
    real = shared_worker().call
    monkeypatch.setattr(
        shared_worker(), "call", lambda task, *rest: None if "find_point" in task else real(task, *rest)
    )
    verdict = prove("x >= 0", "x >= 1")
    assert verdict and "no point" in verdict.warnings[0]


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "5", True])
def test_bad_timeouts(timeout):
    with pytest.raises(InputError, match="timeout"):
        prove("1 < 2", timeout=timeout)


@pytest.mark.parametrize(
    ("claim", "assume", "warning"),
    [
        ("increasing(-x, x)", "y <= x <= y", "no two points that differ in x alone"),
        ("increasing(-x, X)", "x > 0", "does not depend on X"),
        ("increasing(x + a_x, x)", "x > 0", "a_x does not depend on the index x"),
    ],
)
def test_a_monotonicity_that_holds_for_a_suspect_reason_says_so(claim, assume, warning):
    verdict = prove(claim, assume=assume, timeout=120)
    assert verdict and len(verdict.warnings) == 1 and warning in verdict.warnings[0]


def test_an_ordinary_monotonicity_draws_no_warning():
    verdict = prove("increasing(n^2, n)", assume=["integer(n)", "1 <= n <= 2"], timeout=120)
    assert verdict and not verdict.warnings


def test_monotonicity_in_a_member_of_a_family_moves_that_member_alone():
    assert_monotone("x[t+1] - x[t]", "x[t]", "decreasing", timeout=120)
    with pytest.raises(AssertionError):
        assert_monotone("-x_{t+1} - x_t", "x_t", "increasing", timeout=2)


def test_what_a_sympy_symbol_declares_is_assumed_or_refused():
    with pytest.raises(InputError, match="not declared as a real"):
        prove(sympy.Ge(sympy.Symbol("z", complex=True) ** 2, 0, evaluate=False))
    for flags, fact in [({"extended_positive": True}, "x > 0"), ({"zero": False}, "x != 0")]:
        verdict = prove(sympy.Gt(sympy.Symbol("x", **flags) ** 2, 0, evaluate=False), timeout=120)
        assert verdict and verdict.assume == (fact,)


def test_sympy_names_are_read_like_text():
    assert prove(sympy.Symbol(r"\hat{x}") > 0, assume=r"\hat{x} > 1", timeout=120)
    with pytest.raises(InputError, match="two different sympy symbols"):
        prove(sympy.Symbol("ε") > 0, assume=sympy.Symbol("epsilon") > 1)


def test_one_assumption_may_put_the_limits_of_another_in_order():
    k, m, y = sympy.symbols("k m y", integer=True)
    assert prove("y >= 0", [sympy.Eq(y, sympy.Sum(k**2, (k, 1, m))), m >= 0], timeout=120).status != "refuted"


def test_an_assumption_that_sympy_collapsed_never_leads_to_a_refutation():
    p = sympy.Symbol("p", positive=True)
    for claim in ("p^3 > 0", sympy.Symbol("p", real=True) ** 3 > 0):
        with pytest.raises(InputError, match="bare True.*about p"):
            prove(claim, [p > 0])
    assert prove("p^2 >= 0", [p > 0])
    assert prove(p**2 >= p, [p > 0]).status == "refuted"


def test_a_trace_names_the_moves_and_is_kept_only_on_request():
    arguments = ("sqrt(a + b) <= sqrt(a) + sqrt(b)", "a, b >= 0", (), 120)
    assert any("square_both_sides" in line for line in prove(*arguments, trace=True).trace)
    assert prove(*arguments).trace == ()


def test_an_id_cannot_forge_a_line_of_a_batch():
    assert "\n" not in str(BatchResult("a\nproved: x", 1, error="no claim"))
