"""Random well-sorted claims about objects go to the prover, the refuter and an evaluator in numpy."""

import math
from fractions import Fraction
from random import Random

import pytest

from specbound.checks.kernel import Ledger
from specbound.checks.refutation import refute
from specbound.checks.tactics import find_proof
from specbound.theory.logic.conventions import presumptions
from specbound.theory.logic.objects import (
    has_shape,
    in_space,
    indicator,
    inner,
    matmul,
    matvec,
    minus,
    norm,
    outer,
    over,
    plus,
    scale,
    spectral_norm,
    total,
    trace,
    transpose,
)
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import MATRIX, POINT, REAL, VECTOR, law_of, set_of
from specbound.theory.logic.terms import (
    Family,
    Sum,
    as_term,
    eq,
    exp,
    forall,
    function,
    integer,
    node,
    var,
    variables,
)
from tests.checks.claims.concrete import trials

a, b, d, i, n, L = variables("a b d i n L")
x, y, z = variables("x y z", VECTOR)
A, B = variables("A B", MATRIX)
w, h = variables("w h", POINT)
P, H = var("P", law_of(POINT)), var("H", set_of(POINT))
X, Y, loss = Family("X", POINT, REAL), Family("Y", POINT, REAL), Family("loss", POINT, POINT, REAL)
f, U, v, c = Family("f", VECTOR, REAL), Family("U", POINT, VECTOR), Family("v", REAL, VECTOR), Family("c")
WORK = 15_000
whole_f = function(z, f[z])
ALWAYS = [in_space(x, d), in_space(y, d), has_shape(A, d, d), has_shape(B, d, d), integer(n), n >= 1, L > 0]
SOMETIMES = [
    node("independent", P, function(w, X[w]), function(w, Y[w])),
    node("convex", whole_f),
    node("lipschitz", whole_f, L),
    node("semidefinite", A),
    forall([w], [], X[w] >= 0),
    a >= 0,
]


def mean(body):
    return over("expectation", P, w, body)


def sup(body):
    return over("supremum", H, h, body)


def summed(body):
    return total(body, i, 1, n)


class Claims:
    """Pairs of sides that a law relates or nearly relates, or that a careless prover would equate."""

    def __init__(self, seed):
        self.random = Random(seed)

    def term(self, sort, depth, *bound):
        """It may use the variables that are `bound`."""
        pick = self.random.choice

        def part(wanted):
            return self.term(wanted, depth - 1, *bound)

        if depth <= 0 or self.random.random() < 0.4:
            leaves = [a, b, as_term(2), x, y, A, B, *[X[w], Y[w], U[w], c[i], v[i], X[h], loss[h, w]] * 4]
            allowed = {variable.symbol for variable in bound}
            hidden = {w.symbol, h.symbol, i.symbol} - allowed
            return pick([leaf for leaf in leaves if sort_of(leaf) == sort and leaf.free.isdisjoint(hidden)])
        linear = [lambda: pick([plus, minus])(part(sort), part(sort)), lambda: scale(part(REAL), part(sort))]
        own = {
            REAL: [
                lambda: inner(part(VECTOR), part(VECTOR)),
                lambda: norm(part(VECTOR)),
                lambda: part(REAL) ** 2,
            ],
            VECTOR: [lambda: matvec(part(MATRIX), part(VECTOR))],
            MATRIX: [lambda: matmul(part(MATRIX), part(MATRIX)), lambda: transpose(part(MATRIX))],
        }
        return pick(linear + own[sort])()

    def sides(self):
        pick = self.random.choice
        p, q = (self.term(VECTOR, 1) for _ in range(2))
        M, N = (self.term(MATRIX, 1) for _ in range(2))
        R, S = (self.term(REAL, 1, w) for _ in range(2))
        F, G = (self.term(REAL, 1, h) for _ in range(2))
        K, V, W, t = (
            self.term(REAL, 1, h, w),
            self.term(VECTOR, 1, w),
            self.term(VECTOR, 1, i),
            self.term(REAL, 1, i),
        )

        def size(value):
            names = (
                "norm norm_1 norm_inf"
                if sort_of(value) == VECTOR
                else "norm spectral_norm norm_2_1 norm_2_inf"
            )
            return node(pick(["norm", *names.split()]), value)

        def variance(body):
            return over("variance", P, w, body)

        return pick(
            [
                (size(plus(p, q)), size(p) + size(q)),
                (inner(p, q), size(p) * size(q)),
                (norm(minus(p, q)) ** 2, norm(p) ** 2 + norm(q) ** 2 - pick([2, -2, 1]) * inner(p, q)),
                (size(matvec(M, p)), size(M) * size(p)),
                (size(matmul(M, N)), size(M) * size(N)),
                (size(matmul(M, N)), size(matmul(N, M))),
                (matvec(matmul(M, N), p), matvec(pick([M, N]), matvec(pick([M, N]), p))),
                (inner(matvec(M, p), q), inner(p, matvec(pick([M, transpose(M)]), q))),
                (trace(matmul(matmul(M, N), A)), trace(matmul(matmul(pick([A, N]), M), pick([A, N])))),
                (spectral_norm(outer(p, q)), size(p) * size(q)),
                (mean(R * S), mean(R) * mean(S)),
                (mean(X[w] * Y[w]), mean(X[w]) * mean(pick([X, Y])[w])),
                (mean(R + S), mean(R) + mean(S)),
                (mean(R) ** 2, mean(R**2)),
                (exp(mean(X[w])), mean(exp(X[w]))),
                (variance(R + S), variance(R) + variance(S)),
                (size(mean(V)), mean(size(V))),
                (over("probability", P, w, R >= L), mean(pick([R, abs(R)])) / L),
                (mean(indicator(R + S >= a)), mean(indicator(R >= a / 2)) + mean(indicator(S >= a / 2))),
                (sup(F + G), sup(F) + sup(G)),
                (sup(a * F), a * sup(F)),
                (sup(mean(K)), mean(sup(K))),
                (abs(sup(F) - sup(G)), sup(abs(F - G))),
                (size(summed(W)), Sum(size(W), i, 1, n)),
                (summed(scale(t, p)), scale(pick([summed(t), n * c[1]]), p)),
                (f[scale(Fraction(1, 2), plus(p, q))], (f[p] + f[q]) / 2),
                (f[p] - f[q], L * size(minus(p, q))),
                (f[mean(V)], mean(f[V])),
            ]
        )

    def problem(self):
        left, right = self.sides()[:: self.random.choice([1, 1, 1, -1])]
        if sort_of(left) != REAL or self.random.random() < 0.2:
            claim = eq(left, right)
        else:
            claim = left <= self.random.choice([right] * 5 + [2 * right, right / 2])
        given = [*ALWAYS, *[each for each in SOMETIMES if self.random.random() < 0.5]]
        about = [
            each for each in given if (each.free - {d.symbol, P.symbol, L.symbol} or each.free) <= claim.free
        ]
        return Problem(claim, (*about, *presumptions([claim])))


def verdicts(seed):
    """Whether the claim is proved, refuted, and false on some concrete objects."""
    problem = Claims(seed).problem()
    proof = find_proof(problem, math.inf, work=WORK).proof
    if proof is not None:
        Ledger().admit(proof)
    outcomes = [holds for holds, _ in trials(problem.assume, problem.claim, Random(seed), 60)]
    return proof is not None, refute(problem, math.inf, quick=True) is not None, not all(outcomes)


@pytest.fixture(scope="module")
def outcomes():
    return {seed: verdicts(seed) for seed in range(40)}


def test_a_proved_claim_survives_both_searches(outcomes):
    assert [seed for seed, (proved, *false) in outcomes.items() if proved and any(false)] == []


def test_the_claims_are_of_both_kinds(outcomes):
    assert min(map(sum, zip(*outcomes.values(), strict=True))) >= 8
