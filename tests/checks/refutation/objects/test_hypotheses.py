"""Under hypotheses as real proofs have them, a slip is refuted and the right step is not."""

import time
from fractions import Fraction

import pytest

from specbound.checks.refutation import find_point, find_repair, find_undefined, refute
from specbound.checks.refutation.objects import find_counterexample, find_model
from specbound.checks.refutation.screen import Budget
from specbound.theory.logic.conventions import presumptions
from specbound.theory.logic.objects import (
    both,
    either,
    has_shape,
    identity,
    in_space,
    inner,
    matmul,
    matvec,
    member,
    minus,
    norm,
    norm_1,
    norm_inf,
    over,
    plus,
    scale,
    spectral_norm,
    total,
    trace,
    transpose,
)
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.sorts import FORMULA, MATRIX, POINT, REAL, VECTOR, law_of, set_of
from specbound.theory.logic.terms import (
    Family,
    Integral,
    Sum,
    eq,
    exp,
    forall,
    function,
    integer,
    log,
    node,
    sqrt,
    var,
    variables,
)

a, b, d, i, n, s, t, eta, G, L, R, T = variables("a b d i n s t eta G L R T")
x, y, z, best = variables("x y z best", VECTOR)
A, B = variables("A B", MATRIX)
w, h, chosen = variables("w h chosen", POINT)
P, H, S = var("P", law_of(POINT)), var("H", set_of(POINT)), var("S", set_of(VECTOR))
f, phi, weight, u = Family("f", VECTOR, REAL), Family("phi"), Family("weight"), Family("u")
v, g, iterate = (Family(name, REAL, VECTOR) for name in ("v", "g", "iterate"))
X, Y, risk, error = (Family(name, POINT, REAL) for name in ("X", "Y", "risk", "error"))
Z, sign, loss = (
    Family("Z", REAL, POINT, REAL),
    Family("sign", REAL, POINT, REAL),
    Family("loss", REAL, VECTOR, REAL),
)
bad, F = Family("bad", REAL, POINT, FORMULA), Family("F", VECTOR, REAL)
whole_f, half = function(z, f[z]), Fraction(1, 2)


def mean(body):
    return over("expectation", P, w, body)


def chance(event):
    return over("probability", P, w, event)


def slope(point, of=whole_f):
    return node("gradient", of, point)


def each(formula):
    return forall([i], [integer(i), i >= 1, i <= n], formula)


def always(formula):
    return forall([t], [integer(t), t >= 1], formula)


def independent(family):
    return node("independent_family", P, function(i, function(w, family[i, w])), 1, n)


def ball(size):
    return node("such_that", function(z, both(in_space(z, d), size(z) <= R)))


vectors, squares = [in_space(each, d) for each in (x, y)], [has_shape(each, d, d) for each in (A, B)]
smooth = [node("smooth", whole_f, L), L > 0, in_space(x, d)]
descent = [
    *[node("convex", whole_f), node("smooth", whole_f, L), L > 0, eq(eta, 1 / L), integer(T), T >= 1],
    always(in_space(iterate[t], d)),
    always(eq(iterate[t + 1], minus(iterate[t], scale(eta, slope(iterate[t]))))),
    forall([z], [], f[best] <= f[z]),
]
online = [
    *[eta > 0, integer(T), T >= 1, always(node("convex", function(z, loss[t, z])))],
    always(eq(g[t], slope(iterate[t], function(z, loss[t, z])))),
    always(eq(iterate[t + 1], minus(iterate[t], scale(eta, g[t])))),
    always(norm(g[t]) <= G),
    norm(minus(iterate[1], x)) <= R,
]
signs = [
    independent(sign),
    each(forall([w], [], either(eq(sign[i, w], 1), eq(sign[i, w], -1)))),
    each(eq(chance(eq(sign[i, w], 1)), half)),
    each(both(in_space(v[i], d), norm(v[i]) <= R)),
]
sample = [independent(Z), n >= 2, each(eq(mean(Z[i, w]), a)), each(eq(over("variance", P, w, Z[i, w]), s**2))]
subgaussian = forall([s], [], mean(exp(s * X[w])) <= exp(s**2 * b / 2))
minimizer = [member(chosen, H), member(h, H), forall([w], [member(w, H)], error[chosen] <= error[w])]
residual = minus(matvec(A, z), y)
regret = Sum(loss[t, iterate[t]] - loss[t, x], t, 1, T)

# The hypotheses, and a claim that is true with 1 and false with 1/2.
STEPS = {
    "parallelogram": (vectors, lambda c: norm(plus(x, y)) ** 2 <= 2 * c * (norm(x) ** 2 + norm(y) ** 2)),
    "unit vector": ([in_space(x, d), eq(norm(x), 1), d >= 2], lambda c: norm_1(x) <= c * sqrt(d)),
    "orthogonal": ([*vectors, eq(inner(x, y), 0)], lambda c: norm(x) <= c * norm(plus(x, y))),
    "products": (squares, lambda c: norm(matmul(A, B)) <= c * spectral_norm(A) * norm(B)),
    "semidefinite": (
        [*squares, node("semidefinite", A), node("semidefinite", B)],
        lambda c: trace(matmul(A, B)) <= c * trace(A) * trace(B),
    ),
    "rotation": (
        [*squares, in_space(x, d), d >= 2, eq(matmul(transpose(A), A), identity(d))],
        lambda c: norm(matvec(A, x)) <= c * norm(x),
    ),
    "quadratic form": (
        [
            *squares,
            *vectors,
            a > 0,
            forall([z], [in_space(z, d)], inner(z, matvec(A, z)) >= a * norm(z) ** 2),
        ],
        lambda c: a * norm(x) <= c * norm(matvec(A, x)),
    ),
    "weights": (
        [n >= 3, each(weight[i] > 0), eq(Sum(weight[i], i, 1, n), 1), each(norm(v[i]) <= R)],
        lambda c: norm(total(scale(weight[i], v[i]), i, 1, n)) <= c * R,
    ),
    "one step": (
        smooth,
        lambda c: f[minus(x, scale(1 / L, slope(x)))] <= f[x] - norm(slope(x)) ** 2 / (2 * c * L),
    ),
    "descent": (descent, lambda c: f[iterate[T]] - f[best] <= c * L * norm(minus(iterate[1], best)) ** 2 / 2),
    "online": (online, lambda c: regret <= c * (R**2 / (2 * eta) + eta * T * G**2 / 2)),
    "bounded gradient": (
        [*vectors, node("convex", whole_f), forall([z], [], norm(slope(z)) <= G)],
        lambda c: f[x] - f[y] <= c * G * norm(minus(x, y)),
    ),
    "least squares": (
        [*squares, *vectors, forall([z], [], eq(F[z], norm(residual) ** 2))],
        lambda c: eq(slope(x, function(z, F[z])), scale(2 * c, matvec(transpose(A), minus(matvec(A, x), y)))),
    ),
    "along a segment": (
        smooth,
        lambda c: eq(f[x] - f[scale(0, x)], c * Integral(inner(slope(scale(t, x)), x), t, 0, 1)),
    ),
    "monotone": (
        [forall([s, t], [s <= t], phi[s] <= phi[t]), a <= b],
        lambda c: phi[(a + b) / 2] <= phi[a + (2 * c - 1) * (b - a)],
    ),
    "telescoping": (
        [always(norm(minus(v[t], v[t - 1])) <= a), integer(T), T >= 1],
        lambda c: norm(minus(v[T], v[0])) <= c * T * a,
    ),
    "recurrence of numbers": (
        [always(eq(u[t + 1], a * u[t] + b)), a > 0, a < 1, eq(u[1], 0), b > 0, integer(T), T >= 1],
        lambda c: u[T] <= c * b / (1 - a),
    ),
    "signs": (signs, lambda c: mean(norm(total(scale(sign[i, w], v[i]), i, 1, n))) <= c * R * sqrt(n)),
    "sample mean": (sample, lambda c: mean((Sum(Z[i, w], i, 1, n) / n - a) ** 2) <= c * s**2 / n),
    "sub-Gaussian": ([subgaussian, b > 0], lambda c: mean(X[w] ** 2) <= c * b),
    "tail": (
        [forall([w], [], X[w] >= 0), b > 0, forall([t], [t > 0], chance(X[w] > t) <= b / t**2)],
        lambda c: mean(X[w]) <= 2 * c**2 * sqrt(b),
    ),
    "union": (
        [a > 0, a < 1, eq(b, sqrt(log(n / a))), each(chance(bad[i, w]) <= a / n), n >= 2],
        lambda c: chance(over("exists", node("range", 1, n), i, bad[i, w])) <= c * n * exp(-(b**2)),
    ),
    "minimizer": (
        minimizer,
        lambda c: risk[chosen] - risk[h] <= 2 * c * over("supremum", H, w, abs(risk[w] - error[w])),
    ),
    "dual norm": (
        [*vectors, R > 0],
        lambda c: over("supremum", ball(norm_1), z, inner(z, x)) <= c * R * norm_inf(x),
    ),
    "cover": (
        [a > 0, node("finite", S)],
        lambda c: (
            node("covering_number", S, function(x, function(y, norm(minus(x, y)))), a)
            <= c * node("cardinality", S)
        ),
    ),
    "property": (
        [node("lipschitz", whole_f, L)],
        lambda c: node("lipschitz", function(z, 2 * f[z]), 2 * c * L),
    ),
}


def problem(claim, *assume):
    return Problem(claim, (*assume, *presumptions([claim, *assume])))


def soon():
    return time.monotonic() + 60


@pytest.mark.parametrize("name", STEPS)
def test_the_slip_is_refuted(name):
    assume, claim = STEPS[name]
    assert find_counterexample(problem(claim(half), *assume), Budget(soon(), 20), 1) is not None


@pytest.mark.parametrize("name", STEPS)
def test_the_right_step_is_not(name):
    assume, claim = STEPS[name]
    assert refute(problem(claim(Fraction(1)), *assume), soon(), quick=True) is None


@pytest.mark.parametrize("name", STEPS)
def test_the_hypotheses_have_a_model(name):
    assume, claim = STEPS[name]
    assert find_model(problem(claim(half), *assume).assume, Budget(soon(), 20)) is not None


@pytest.mark.parametrize(
    "assume",
    [
        # Each holds wherever it is likely to be sampled, and fails elsewhere.
        [forall([t], [], (t - 777) ** 2 * norm(x) > 0)],
        [always(t * norm(x) <= 10**6), norm(x) > 0],
        [always(eq(v[t + 1], scale(2, v[t]))), norm(v[1]) > 0, always(norm(v[t]) <= 10**9)],
        [always(eq(v[t + 1], scale(1 / (t - 500), v[t])))],
        [in_space(x, d), forall([z], [], norm(z) * norm(x) <= d * abs(inner(z, x))), norm(x) > 0],
        [forall([z], [], norm_1(z) <= 5 * norm(z))],
        [forall([z], [], f[z] <= 10**9), node("strongly_convex", whole_f, 1)],
        # These have no solution, though they look like definitions.
        [eq(x, plus(y, z)), eq(y, plus(x, z)), norm(z) > 0],
        [forall([t], [], eq(v[t + 1], scale(half, v[t]))), forall([t], [], norm(v[t]) <= 1), norm(v[0]) > 0],
    ],
)
def test_a_hypothesis_is_established_and_not_sampled(assume):
    assert find_point(problem(eq(0, 0), *assume), soon()) is None


def test_only_what_is_said_to_be_independent_is():
    factors = eq(mean(X[w] * Y[w]), mean(X[w]) * mean(Y[w]))
    said = node("independent", P, function(w, X[w]), function(w, Y[w]))
    assert refute(problem(factors), soon(), quick=True) is not None
    assert refute(problem(factors, said), soon(), quick=True) is None


def test_the_witness_shows_objects_and_both_sides():
    false = problem(norm(plus(x, x)) <= norm(x), in_space(x, d))
    found = refute(false, soon())
    assert found.witness == {"d": "1", "x": "[1]"}
    assert found.explanation == "the left side is 2 and the right side is 1"
    assert find_repair(false, found, soon()) is None


def test_a_claim_about_numbers_keeps_their_search():
    found = refute(problem(log(a) <= 1000, a > 0, norm(x) >= 1), soon())
    assert found.witness.keys() == {"a", "x"}


def test_an_undefined_claim_is_not_refuted():
    unit = problem(eq(norm(scale(1 / norm(x), x)), 1), in_space(x, d))
    assert refute(unit, soon(), quick=True) is None
    found = find_undefined(unit, soon())
    assert (found.needs, found.witness) == (node("ne", norm(x), 0), {"d": "1", "x": "[0]"})
