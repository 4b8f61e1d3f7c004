"""Each axiom at seeded points, under the total meanings that the table's docstring gives."""

import math
import operator
from itertools import islice
from random import Random

import pytest
from scipy.integrate import fixed_quad

from specbound.checks.kernel import REAL_AXIOMS
from specbound.checks.kernel.sorts import check_sort
from specbound.theory.logic.sorts import FORMULA
from specbound.theory.logic.terms import forall

VALUES = [-2.0, -1.0, -0.5, 0.0, 0.0, 0.5, 1.0, 1.0, 2.0, 3.0]
# What an inner quantifier ranges over: every jump and pole of the functions below, and points beside them.
GRID = sorted({half / 2 + offset for half in range(-4, 7) for offset in (0, 1 / 256, 1 / 4, -1 / 256)})
SIGNS = {"le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,), "eq": (0,), "ne": (-1, 1)}


def power(x, y):
    is_defined = x > 0 or (x == 0 and y >= 0) or (x < 0 and y == round(y))
    return x**y if is_defined else 0.0


OPERATIONS = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: getattr(math, name) for name in ("exp", "floor", "ceil")},
    "min": min,
    "max": max,
    "pow": power,
    "div": lambda x, y: x / y if y else 0.0,
    "log": lambda x: math.log(x) if x > 0 else 0.0,
    "sqrt": lambda x: math.sqrt(max(x, 0)),
    "integer": lambda x: abs(x - round(x)) < 1e-12,
    "power_defined": lambda x, y: x > 0 or (x == 0 and y >= 0) or (x != 0 and y == round(y)),
    "sum": lambda f, a, b: sum(f(a + k) for k in range(math.floor(b - a + 1))),
    "product": lambda f, a, b: math.prod(f(a + k) for k in range(math.floor(b - a + 1))),
    "integral": lambda f, a, b: integral(f, a, b),
    "integrable": lambda f, a, b: integrable(f, a, b),
    "continuous": lambda f, x: continuous(f, x),
    "derivative": lambda f, x, u: all(
        math.isclose((f(x + h) - f(x)) / h, u, rel_tol=1e-4, abs_tol=1e-4) for h in (2**-26, -(2**-26))
    ),
}
# Functions, each with its derivative where it has one.
FUNCTIONS = [
    (lambda t: 0.0, lambda t: 0.0),
    (lambda t: 2.0, lambda t: 0.0),
    (lambda t: t, lambda t: 1.0),
    (lambda t: 1 - t, lambda t: -1.0),
    (lambda t: t * t, lambda t: 2 * t),
    (math.exp, math.exp),
    (abs, lambda t: math.copysign(1, t)),
    (math.ceil, lambda t: 0.0),
    (lambda t: t - math.floor(t), lambda t: 1.0),
    (lambda t: power(t, 0.5), lambda t: power(t, -0.5) / 2),
    (OPERATIONS["log"], lambda t: 1 / t if t > 0 else 0.0),
]


def continuous(f, x):
    return all(abs(f(x + h) - f(x)) < 0.01 * (1 + abs(f(x))) for h in (2**-40, -(2**-40)))


def integral(f, a, b):
    """Over each half unit, with t = start + s^8/2 to tame a pole at the start."""

    def piece(start):
        return fixed_quad(lambda nodes: [f(start + s**8 / 2) * 4 * s**7 for s in nodes], 0, 1, n=24)[0]

    return sum(piece(a + half / 2) for half in range(round(2 * (b - a))))


def integrable(f, a, b):
    converges = a == b or abs(f(a + 2**-40)) < 2**30
    return a <= b and converges and all(continuous(f, x) for x in GRID if a < x <= b)


def value(term, point):
    if term.op == "num":
        return float(term.value)
    if term.op == "lambda":
        return lambda t: value(term.args[0], {**point, term.symbol: t})
    if term.op == "forall":
        return all(value(term.args[0], {**point, term.symbol: t}) for t in GRID)
    if term.op == "implies":
        return not value(term.args[0], point) or value(term.args[1], point)
    args = [value(argument, point) for argument in term.args]
    if term.op == "sym":
        return point[term.symbol](*args) if args else point[term.symbol]
    if term.op in SIGNS:
        is_equal = math.isclose(*args, rel_tol=1e-7, abs_tol=1e-7)
        return (0 if is_equal else -1 if args[0] < args[1] else 1) in SIGNS[term.op]
    return OPERATIONS[term.op](*args)


def draw(random):
    """Values for all symbols. Premises about slopes hold only if these are related, so they often are."""
    point = {(name, 0): random.choice(VALUES) for name in "abcjknuvxyz"}
    if random.random() < 0.6:
        point["a", 0], point["b", 0] = sorted(random.sample(sorted(set(VALUES)), 2))
    x = point["x", 0]
    (f, df), (g, dg) = random.choice(FUNCTIONS), random.choice(FUNCTIONS)
    if random.random() < 0.7:
        point["u", 0], point["v", 0] = (round(2 * u) / 2 if x <= 0 else u for u in (df(x), dg(x)))
    first, second = random.choice([(f, g), (f, g), (f, f), (f, df), (df, f), (f, lambda k: k * df(x))])
    return point | {("f", 1): first, ("g", 1): second, ("f", 2): lambda k, t: k * first(t)}


def parts(formula):
    premises = []
    while formula.op == "forall":
        formula = formula.args[0]
    while formula.op == "implies":
        premise, formula = formula.args
        premises.append(premise)
    return premises, formula


def outcomes(formula):
    """The conclusion's truth at seeded points where the premises hold."""
    random, (premises, conclusion) = Random(0), parts(formula)
    for _ in range(20_000):
        point = draw(random)
        if any(part.op == "integral" for part in conclusion.args):
            point["u", 0], point["v", 0] = random.choices(VALUES, k=2)
        if all(value(premise, point) for premise in premises):
            yield value(conclusion, point)


@pytest.mark.parametrize("name", REAL_AXIOMS)
def test_an_axiom_is_a_closed_formula_and_holds(name):
    check_sort(REAL_AXIOMS[name], FORMULA)
    assert not REAL_AXIOMS[name].free
    assert list(islice(outcomes(REAL_AXIOMS[name]), 60)) == [True] * 60


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("inverse", 0),
        ("exp_log", 0),
        ("power_of_zero", 0),
        ("power_step", 1),
        ("power_le", 2),
        ("sqrt_square", 0),
        ("sum_constant", 2),
        ("product_le", 2),
        ("continuous_div", 2),
        ("derivative_sqrt", 1),
        ("mean_value", 1),
        ("integrable_dominated", 3),
        ("integral_antiderivative", 1),
    ],
)
def test_the_points_expose_a_missing_premise(name, dropped):
    premises, conclusion = parts(REAL_AXIOMS[name])
    del premises[dropped]
    assert False in outcomes(forall([], premises, conclusion))
