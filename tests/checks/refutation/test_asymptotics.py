import math
from random import Random

import pytest

from specbound.checks.refutation.asymptotics.limits import PARAMETER, Limits
from specbound.checks.refutation.asymptotics.summation import closed_form
from specbound.checks.refutation.witnesses import at
from specbound.numerics.terms.floats import compile_term
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, truth
from specbound.theory.logic.terms import as_term, ceil, exp, log, maximum, sqrt
from specbound.theory.syntax.reading import read_claim, read_term


def along(text, read=read_term):
    return at(read(text), {"t": PARAMETER})


def outgrows(left, right):
    return Limits(math.inf).outgrows(along(left), along(right))


@pytest.mark.parametrize(
    ("fast", "slow"),
    [
        ("t^(1/1000)", "log(t)^1000"),
        ("log(log(t))", "1"),
        ("exp(sqrt(log(t)))", "log(t)^10"),
        ("2^t", "t^100*1.999^t"),
        ("t^log(3)", "t"),
        ("(1 + 1/t)^(t^2)", "exp(t)/t"),
        ("1/t^2", "exp(1/t) - 1 - 1/t - 1/(2*t^2)"),
        ("ceil(1/t)", "1/t"),
        ("1", "floor(1 - 1/t)"),
        ("ceil(sqrt(t))", "t^(1/3)"),
        ("Sum(1/k, (k, 1, t))", "sqrt(log(t))"),
        ("Sum(1/(k*log(k)), (k, 2, t))", "1"),
        ("Sum(k*(1 - 1/t)^k, (k, 1, t))", "t"),
        ("t^2", "Sum(log(k), (k, 1, t))"),
        ("Integral(sqrt(log(1 + 1/x)), (x, 0, 1/t))", "1/t"),
    ],
)
def test_one_outgrows_the_other(fast, slow):
    assert outgrows(fast, slow)
    assert not outgrows(slow, fast)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("4^t", "2^(2*t)"),
        ("exp(t*log(6))", "2^t*3^t"),
        ("t^(sqrt(2)*sqrt(8))", "t^4"),
        ("t^(sqrt(2) + sqrt(3))", "t^sqrt(5 + 2*sqrt(6))"),
        ("(1 + 1/t)^(t^2)", "exp(t)"),
        ("t^(1/log(t))", "1"),
        ("sqrt(t^2 + 1) - t", "1/t"),
        ("Sum(1/k^2, (k, 1, t))", "1"),
        ("Sum(2^k, (k, 0, t))", "2^t"),
        ("Sum(log(k), (k, 1, t))", "t*log(t)"),
        ("Integral(sqrt(log(1/x)), (x, 0, 1/t))", "sqrt(log(t))/t"),
    ],
)
def test_neither_outgrows_one_of_the_same_order(first, second):
    assert not outgrows(first, second)
    assert not outgrows(second, first)


@pytest.mark.parametrize(
    "text",
    [
        "t + log(1 - t)",
        "t + 0/(t - t)",
        "Sum(k/k, (k, 0, t))",
        "Sum(k, (k, 1, t/2))",
        "Integral(t/x, (x, 0, 1))",
    ],
)
def test_what_is_undefined_outgrows_nothing(text):
    assert not outgrows(text, "1")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("(1 + 1/t)^t < exp(1)", True),
        ("log(1 + t) >= log(1 + t)", True),
        ("log(8) == 3*log(2)", True),
        ("sqrt(1 + sqrt(2))^2 == 1 + sqrt(2)", True),
        ("integer(t^2 + ceil(log(t)))", True),
        ("integer(t/2)", False),
        ("integer(2^(-t))", False),
        ("t <= 1e300", False),
        ("ceil(sqrt(t)) > sqrt(t)", False),
        ("exp(1/t) <= 1 + 1/t + 1/(2*t^2) + 1/(6*t^3) + 1/(24*t^4)", False),
        (
            "log(2) == 0.6931471805599453094172321214581765680755001343602552541206800094933936219696947156",
            False,
        ),
    ],
)
def test_formulas_for_all_large_values(text, shown):
    assert Limits(math.inf).holds(along(text, read_claim)) is shown


def random_term(random, depth):
    if depth == 0:
        return random.choice([PARAMETER, PARAMETER, 1 / PARAMETER, as_term(1), as_term(2)])
    a, b = random_term(random, depth - 1), random_term(random, random.randrange(depth))
    small = exp(a / (1 + a * a))
    return random.choice(
        [a + b, a - b, a * b, a / b, log(a), sqrt(a), small, small**b, maximum(a, b), ceil(a)]
    )


def test_signs_agree_with_arb_far_out():
    random, compared = Random(1), 0
    for _ in range(200):
        term = random_term(random, 3) - random_term(random, 2)
        try:
            sign = Limits(math.inf).sign(term)
        except (Undecided, Undefined):
            continue
        outcome = truth(
            term > 0 if sign > 0 else term < 0 if sign else abs(term) < exp(-999), {"#t": 10**60}, 4096
        )
        assert outcome in (Truth.TRUE, Truth.UNDECIDED), term
        compared += outcome is Truth.TRUE
    assert compared > 120


@pytest.mark.parametrize(
    "text",
    [
        "Sum(k^(-3/2), (k, t, t^2))",
        "Sum(log(k)/k, (k, 1, t))",
        "Sum(1/(k + 1) - 3*sqrt(k + 1), (k, 0, t))",
        "Sum((1 + 1/t)^(t - k), (k, 1, t))",
        "Sum(k/(k^2 + 1), (k, 1, t))",
        "Sum(log(1 + 2/k), (k, 1, t))",
        "Sum(min(1, t^2/k^2), (k, 1, t))",
        "Sum(k*exp(-k/t), (k, 1, t))",
        "Product(2^k/t, (k, 1, 5))",
        "Integral(x^(1/t - 1), (x, 1, 1/t))",
        "Integral(sqrt(log(3/x)), (x, 0, 1))",
        "Integral(x^2*log(x)^3, (x, 1, t))",
        "Integral(sqrt(log(1/x))/x, (x, 1/t, 1))",
        "Integral(1/log(1 + 1/x), (x, 0, 1/t))",
        "Integral(exp(-x^2/t^2), (x, 0, t))",
    ],
)
def test_a_closed_form_brackets_its_sum_or_integral(text):
    term = along(text)
    form = closed_form(term, Limits(math.inf))
    unknowns = sorted(name for name, _ in form.free - term.free - PARAMETER.free)
    bound = compile_term(form, ["#t", *unknowns])
    corners = [
        [float(corner >> bit & 1) for bit in range(len(unknowns))] for corner in range(2 ** len(unknowns))
    ]
    for t in (50.0, 300.0):
        values, value = [bound(t, *corner) for corner in corners], compile_term(term, ["#t"])(t)
        assert min(values) - 1e-7 * abs(value) <= value <= max(values) + 1e-7 * abs(value)
