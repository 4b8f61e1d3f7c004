import math
import sys

import pytest
import sympy
from hypothesis import find, given, settings

from specbound import InputError
from specbound.checks import check_monotone, points
from specbound.theory import quantity

REGIONS = {
    "0 < delta < 1, integer(n), n >= 1/delta": lambda delta, n: (
        0 < delta < 1 and type(n) is int and n >= 1 / delta - 1e-6
    ),
    "a, b, c, d >= 0, a + b + c + d == 1": lambda **w: (
        min(w.values()) >= 0 and math.isclose(sum(w.values()), 1)
    ),
    "x^2 + y^2 <= 1": lambda x, y: x**2 + y**2 <= 1 + 1e-15,
    "integer(r), integer(N), 1 <= r <= N, N <= 12": lambda r, N: 1 <= r <= N <= 12,
    "exp(x) + x >= 2, x != 3": lambda x: x > 0.44 and x != 3,
}


@pytest.mark.parametrize("region", REGIONS)
def test_every_point_lies_in_the_region(region):
    seen = []

    @settings(max_examples=30)
    @given(points(region))
    def check(point):
        seen.append(tuple(point.values()))
        assert REGIONS[region](**point)

    check()
    assert len(set(seen)) > 15


def test_boundaries_and_far_ends_are_reached():
    region = points("0 <= p <= 2, n >= 1", variables="x")
    assert find(region, lambda point: point["p"] == 2) == {"n": 1, "p": 2, "x": 0}
    assert find(region, lambda point: point["n"] > 1e5 and point["x"] < 0)
    assert find(points("x^2 + y^2 <= 1"), lambda point: min(point.values()) > 0.4)


def test_a_true_direction_passes():
    assert check_monotone("log(n)/sqrt(n)", "n", "decreasing", "integer(n), n >= 8", examples=50) == 50
    assert check_monotone(quantity("H"), "epsilon", "decreasing", examples=30) == 30
    assert check_monotone(lambda eps, lambda_, c=2: c * lambda_ / eps, "eps", "decreasing", "eps, lambda > 0")


@pytest.mark.parametrize(
    "bound", ["log(n)/n", sympy.log(sympy.Symbol("n")) / sympy.Symbol("n"), lambda n: math.log(n) / n]
)
def test_a_false_direction_shrinks(bound):
    with pytest.raises(
        AssertionError, match=r"not decreasing in n: it is 0(\.0)? at n = 1 and 0.3465\d+ at n = 2$"
    ):
        check_monotone(bound, "n", "decreasing", "integer(n), n >= 1")


def test_a_symbols_own_assumptions_count():
    x = sympy.Symbol("x", positive=True)
    assert check_monotone(x**2, x, "increasing", examples=30)
    with pytest.raises(AssertionError, match="not increasing"):
        check_monotone(sympy.Symbol("x") ** 2, "x", "increasing")


def test_rounding_raises_no_false_alarm():
    assert check_monotone("(sqrt(x) + 1)^2 - x - 2*sqrt(x)", "x", "increasing", "x >= 0", examples=30)


@pytest.mark.parametrize("bound", ["1/x", lambda x: 1 / x])
def test_a_point_without_a_value_fails(bound):
    with pytest.raises(AssertionError, match="undefined at x = 0"):
        check_monotone(bound, "x", "decreasing", "x >= 0")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x", "x", "up"), "the direction is"),
        (("x", "y", "increasing"), "no variable y"),
        (("x", "x", "increasing", "x > 1, x < 0"), "no two points"),
        ((lambda x: x, "x", "increasing", "x == 1"), "no two points"),
        ((quantity("gap-sum"), "n", "decreasing"), "identical_layers"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        check_monotone(*arguments, examples=20)


def test_without_hypothesis_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis.strategies", None)
    with pytest.raises(InputError, match="pip install hypothesis"):
        points("x > 0")
