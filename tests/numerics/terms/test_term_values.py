"""The three evaluators of terms: floats, mpmath and rigorous."""

import math
import time
from fractions import Fraction

import pytest
from flint import arb, ctx
from mpmath import mp

from specbound.numerics.terms.floats import compile_term
from specbound.numerics.terms.multiprecision import compile_precise
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, enclose, to_ball, truth
from specbound.theory.syntax.reading import read_claim, read_term

EXACT = [
    ("0^0", 1),
    ("0^(1/2)", 0),
    ("(-2)^3", -8),
    ("(8/27)^(-2/3)", Fraction(9, 4)),
    ("Sum(k, (k, 5, 2))", 0),
    ("Product(k, (k, 5, 2))", 1),
    ("Sum(Product(j, (j, 1, k)), (k, 1, 4))", 33),
    ("Sum(Sum(k, (k, 1, k)), (k, 1, 3))", 10),
    ("ceil(5*sqrt(2)) + floor(-pi)", 4),
    ("min(1/2, exp(1)) + max(0, log(1/2)) + abs(-1)", Fraction(3, 2)),
    ("Integral(1/x, (x, 2, 2))", 0),
]
UNDEFINED = [
    "1/(1 - 1)",
    "log(0)",
    "sqrt(-1)",
    "(-8)^(1/3)",
    "0^(-1)",
    "log(-1)^0",
    "0*log(0)",
    "min(1, sqrt(-1))",
    "Sum(k, (k, 1, 5/2))",
    "Sum(1/k, (k, 0, 2))",
]
# Each with a closed form.
INTEGRALS = [
    ("Integral(sqrt(x), (x, 1, 4))", "14/3"),
    ("Integral(x^2, (x, 2, -1))", "-3"),
    ("Integral(abs(x), (x, -1, 2))", "5/2"),
    ("Integral(1/x, (x, 1e-100, 1))", "100*log(10)"),
    ("Integral(x^(-9/10), (x, 0, 1))", "10"),
    ("Integral(sqrt(1 - x)*log(1 - x), (x, 0, 1))", "-4/9"),
    ("Integral(sqrt(log(1/x)), (x, 0, 1))", "sqrt(pi)/2"),
    ("Integral(sqrt(1 - x^2), (x, -1, 1))", "pi/2"),
    ("Integral(x*exp(-x^2/2), (x, 30, 31))", "exp(-450) - exp(-961/2)"),
    ("Integral(x*exp(-x^2/2), (x, 1, 1e6))", "exp(-1/2) - exp(-5e11)"),
]
LONG_SUMS = [
    ("Sum(k^3, (k, 1, 1e12))", "(1e12*(1e12 + 1)/2)^2"),
    ("Sum(1/(k*(k + 1)), (k, 1, 1e30))", "1 - 1/(1e30 + 1)"),
    ("Sum(log(1 + 1/k), (k, 1, 1e9))", "log(1e9 + 1)"),
    ("Sum(0.999^k, (k, 0, 99999))", "1000*(1 - 0.999^100000)"),
    ("Product(1 - 1/k^2, (k, 2, 1e6))", "(1e6 + 1)/2e6"),
]


@pytest.mark.parametrize(("text", "value"), EXACT)
def test_all_three_agree_on_exact_values(text, value):
    term = read_term(text)
    assert enclose(term, {}) == value
    assert isinstance(enclose(term, {}), Fraction)
    assert compile_term(term, [])() == pytest.approx(float(value), rel=1e-14)
    assert float(compile_precise(term, [])()) == float(value)


@pytest.mark.parametrize("text", UNDEFINED)
def test_undefined_terms_have_no_value(text):
    term = read_term(text)
    assert math.isnan(compile_term(term, [])())
    assert mp.isnan(compile_precise(term, [])())
    with pytest.raises(Undefined):
        enclose(term, {})


def test_the_smallest_undefined_subterm_is_named():
    with pytest.raises(Undefined) as raised:
        enclose(read_term("1 + sqrt(log(x - 2))"), {"x": 2})
    assert raised.value.term is read_term("log(x - 2)")


@pytest.mark.parametrize(("text", "closed_form"), INTEGRALS + LONG_SUMS)
def test_enclosures_hold_the_closed_form_and_are_tight(text, closed_form):
    term, exact = read_term(text), enclose(read_term(closed_form), {}, 512)
    for precision, bits in ((64, 10), (128, 20)):
        with ctx.workprec(512):
            ball = to_ball(enclose(term, {}, precision))
            assert ball.overlaps(to_ball(exact))
        assert ball.rel_accuracy_bits() >= bits
    assert compile_term(term, [])() == pytest.approx(float(exact), rel=1e-6, abs=0)


@pytest.mark.parametrize(("text", "closed_form"), INTEGRALS[:5] + INTEGRALS[-2:-1])
def test_mpmath_integrals(text, closed_form):
    value, exact = (compile_precise(read_term(part), [], 25)() for part in (text, closed_form))
    assert abs(value - exact) <= 1e-15 * abs(exact)


@pytest.mark.parametrize(
    "text", ["Integral(1/x, (x, 0, 1))", "Integral(1/x^2, (x, -1, 1))", "Integral(sqrt(x), (x, -1, 1))"]
)
def test_a_divergent_or_undefined_integral_gets_no_value(text):
    term = read_term(text)
    assert math.isnan(compile_term(term, [])())
    assert mp.isnan(compile_precise(term, [], 15)())
    with pytest.raises(Undecided):
        enclose(term, {}, 64)


def test_a_tower_of_powers_does_not_hang():
    tower = read_term("9^(9^(9^9))")
    assert compile_term(tower, [])() == math.inf
    assert mp.isnan(compile_precise(tower, [])())
    with pytest.raises(Undecided):
        enclose(tower, {})


def test_a_passed_deadline_leaves_a_sum_undecided():
    with pytest.raises(Undecided):
        enclose(read_term("Sum(1/k, (k, 1, n))"), {"n": 10}, deadline=time.monotonic() - 1)


def test_a_variable_and_a_family_may_share_a_name():
    term, names = read_term("C*Sum(C[k], (k, 1, 3))"), [("C", 0), ("C", 1)]
    assert compile_term(term, names)(2.0, lambda k: k * k) == 28
    assert compile_precise(term, names)(Fraction(2), lambda k: k * k) == 28
    assert enclose(term, {("C", 0): 2, ("C", 1): lambda k: k * k}) == 28


def test_mpmath_keeps_the_digits_and_magnitudes_asked_for():
    value = compile_precise(read_term("log(1 + x)/x"), ["x"], 1100)(Fraction(1, 10**500))
    with mp.workdps(1100):
        assert mp.nstr((1 - value) * 10**500, 30) == "0.5"


def test_a_ball_is_enclosed_only_where_the_term_is_defined_throughout():
    assert enclose(read_term("x^2"), {"x": arb(0, 2)}).contains(arb(2, 1.9))
    with pytest.raises(Undecided):
        enclose(read_term("sqrt(x)"), {"x": arb(1, 2)})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(1 + 1e-30)*1e30 > 1/2", Truth.TRUE),
        ("exp(2^(-52)) <= 1 + 2^(-52)", Truth.FALSE),
        ("log(2) <= log(2)", Truth.TRUE),
        ("log(2) < log(2)", Truth.FALSE),
        ("log(4) <= 2*log(2)", Truth.UNDECIDED),
        ("log(0) <= log(0)", Truth.UNDEFINED),
        ("1 < 2 < 2", Truth.FALSE),
        ("integer(sqrt(2))", Truth.FALSE),
        ("forall(k, integer(k), 1 <= k < n, k^2 < 10)", Truth.TRUE),
        ("forall(k, integer(k), 1 <= k <= n, k^2 < 10)", Truth.FALSE),
        ("forall((j, k), integer(j), integer(k), 1 <= j <= k <= n, j*k != 12)", Truth.FALSE),
        ("forall(k, integer(k), 1 <= k, k > 0)", Truth.UNDECIDED),
        ("forall(k, 1 <= k <= 2, k != 3/2)", Truth.UNDECIDED),
    ],
)
def test_truth(text, expected):
    assert truth(read_claim(text), {"n": 4}) is expected


def test_an_outcome_cannot_be_mistaken_for_a_bool():
    with pytest.raises(TypeError):
        bool(Truth.UNDECIDED)
