"""Each evaluator covers a row of the signature or declines it by name."""

import math
from fractions import Fraction

import pytest

from specbound.checks.refutation import screen
from specbound.numerics.terms import floats, multiprecision
from specbound.numerics.terms.closures import WITH_LIMITS
from specbound.numerics.terms.coverage import DECLINED
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, balls, enclose, to_ball, truth
from specbound.theory.logic.signature import SIGNATURE
from specbound.theory.logic.terms import as_term, exp, function, node, sqrt, var

TABLES = {
    "floats": floats._FLOATS.keys() - {"undefined"},
    "mpmath": multiprecision._MPMATH.keys() - {"undefined"},
    "screen": screen._BALLS.keys() - {"undefined"},
    "rigorous": {*balls.OPERATIONS, *WITH_LIMITS, "num"},
}
k = var("k")


def series(body, start):
    return node("series", function(k, body), start)


@pytest.mark.parametrize("table", TABLES)
def test_the_table_covers_or_declines_each_row(table):
    assert TABLES[table] == SIGNATURE.keys() - DECLINED


@pytest.mark.parametrize("op", ["norm", "no_such_operator"])
def test_any_other_operator_fails_closed(op):
    term = node(op, var("x"))
    for compiler in (floats.compile_term, multiprecision.compile_precise):
        with pytest.raises(TypeError, match=op):
            compiler(term, ["x"])
    assert truth(term >= 0, {}) is Truth.UNDECIDED


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (node("factorial", 5), 120),
        (node("binomial", 6, 2), 15),
        (node("binomial", 2, 6), 0),
        (series(as_term(Fraction(1, 2)) ** k, 0), 2),
        (series(k * as_term(Fraction(-1, 2)) ** k, 0), -2 / 9),
        (series(1 / k**2, 1), math.pi**2 / 6),
        (series(1 / (k * (k + 1)), 1), 1),
        (series(3**k / node("factorial", k), 0), math.exp(3)),
        (series(exp(-k / 10), -1), math.exp(0.1) / (1 - math.exp(-0.1))),
    ],
)
def test_values(term, value):
    assert floats.compile_term(term, [])() == pytest.approx(value, rel=1e-6)
    assert float(multiprecision.compile_precise(term, [], 20)()) == pytest.approx(value)
    ball = to_ball(enclose(term, {}))
    assert abs(ball.mid() - value) <= ball.rad() + 1e-13 and ball.rad() < 1e-3


@pytest.mark.parametrize("term", [node("factorial", -1), node("binomial", Fraction(1, 2), 1)])
def test_counting_needs_natural_numbers(term):
    assert math.isnan(floats.compile_term(term, [])())
    with pytest.raises(Undefined):
        enclose(term, {})


@pytest.mark.parametrize("body", [1 / k, 1 / sqrt(k), 2**k, (-1) ** k])
def test_a_divergent_series_gets_no_value(body):
    with pytest.raises(Undecided):
        enclose(series(body, 1), {})
    assert truth(node("summable", function(k, body), 1), {}) is Truth.UNDECIDED
    assert math.isnan(multiprecision.compile_precise(series(body, 1), [], 15)())
