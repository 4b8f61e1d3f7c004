"""The further facts behind the sharper bounds. They are assumed, although some are our own."""

from specbound.theory.library.classes import (
    CLASS,
    DATA_SET,
    A,
    Ball,
    Frobenius,
    LowRank,
    Plus,
    W,
    X,
    belongs,
    head,
    logN,
    logNet,
    radius,
    rows,
    spread,
    variation,
)
from specbound.theory.library.learning import (
    Deviates,
    F,
    Misleads,
    P,
    Z,
    chance,
    f,
    in_class,
    inputs,
    length,
    logOut,
    logSup,
    lossRange,
    lossSlope,
    output,
    rademacher,
    reach,
    samples,
    size,
    tokens,
)
from specbound.theory.logic.objects import has_shape, rank, singular_value, spectral_norm
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    eq,
    exp,
    forall,
    integer,
    minimum,
    sqrt,
    substitute,
    var,
    variables,
)
from specbound.theory.transformer.constants import N, T, counts, n
from specbound.theory.transformer.covering.entropy import SHAPE, B, C, d, epsilon, m
from specbound.theory.transformer.networks import logScores, pairs, softmax

A_1 = var("A_1", CLASS)
U_1, U_2 = variables("U_1 U_2", DATA_SET)
R, B_loss, L_loss = variables("R B_loss L_loss")
b, c, e, e_1, e_2, h, i, k, margin, mu, s, t, tau, x = variables("b c e e_1 e_2 h i k margin mu s t tau x")
weight, shift = Family("weight"), Family("shift")

_TRUNCATED = (*SHAPE, has_shape(W, d, m), spectral_norm(W) <= C, integer(k), k >= 0, R >= 0)
TAIL_ENERGY = Sum(singular_value(W, i) ** 2, i, k + 1, minimum(d, m))

TRUNCATION = Step(
    "truncation",
    "Truncating the SVD",
    "classical",
    r"A matrix is the sum of its first $k$ singular directions and a rest, whose spectral norm is "
    r"$\sigma_{k+1}$ and whose squared Frobenius norm is $\sum_{i>k} \sigma_i^2$. If at most $k$ singular "
    r"values exceed $\tau$, then $\sigma_{k+1}$ does not.",
    (
        Claim("ball-member", belongs(W, Ball[d, m, R]), (*SHAPE, has_shape(W, d, m), spectral_norm(W) <= R)),
        Claim(
            "svd-order",
            singular_value(W, k + 1) <= tau,
            (integer(k), k >= 0, tau > 0, rank(head[W, tau]) < k + 1),
        ),
        Claim(
            "truncation-spectral",
            belongs(W, Plus[LowRank[d, m, k, C], Ball[d, m, R]]),
            (*_TRUNCATED, singular_value(W, k + 1) <= R),
        ),
        Claim(
            "truncation-frobenius",
            belongs(W, Plus[LowRank[d, m, k, C], Frobenius[d, m, R]]),
            (*_TRUNCATED, TAIL_ENERGY <= R**2),
        ),
    ),
    source="the singular value decomposition",
)

COVER_SPECTRAL = Step(
    "cover-spectral",
    "Covers in spectral norm",
    "classical",
    r"Since $\|xW\| \le \|x\| \|W\|_2$, a cover in spectral norm is a cover on any bounded rows, and adding "
    r"a matrix of small spectral norm moves each of their images only a little.",
    (
        Claim(
            "cover-by-net",
            logN[A, X, epsilon] <= logNet[A, e_1],
            (radius[X] <= B, e_1 > 0, epsilon > 0, B * e_1 <= epsilon),
        ),
        Claim(
            "cover-shifted",
            logN[Plus[A, Ball[d, m, R]], X, epsilon] <= logN[A, X, e_1],
            (*SHAPE, R >= 0, radius[X] <= B, e_1 > 0, e_1 + B * R <= epsilon),
        ),
    ),
    source="the definition of the spectral norm, and the triangle inequality",
)

COVER_SCORES = Step(
    "cover-scores",
    "Covering attention scores",
    "extension",
    r"The score $x W y^\top$ is at most $\|xW\| \|y\|$. It is also the inner product of $W$, read as one "
    r"column, with the row $x \otimes y$ of norm $\|x\| \|y\|$. So one part of a class may be covered on "
    r"the rows and another on their pairs, and the radii add.",
    (
        Claim("pairs-rows", eq(rows[pairs[Z, X]], rows[X] * length[Z])),
        Claim("pairs-radius", radius[pairs[Z, X]] <= B**2, (radius[X] <= B,)),
        Claim(
            "cover-scores",
            logScores[A, Z, X, epsilon] <= logN[A_1, X, e_1] + logN[Frobenius[N**2, 1, R], pairs[Z, X], e_2],
            (
                *(*counts(N), R >= 0, radius[X] <= B, e_1 > 0, e_2 > 0, B * e_1 + e_2 <= epsilon),
                forall([W], [belongs(W, A)], belongs(W, Plus[A_1, Frobenius[N, N, R]])),
            ),
        ),
    ),
    source="our own argument, from the Cauchy-Schwarz and triangle inequalities",
)


def over_tokens(term: Term) -> Term:
    return Sum(term, i, 1, T)


def at_each_token(formula: Term) -> Term:
    return forall([i], [integer(i), i >= 1, i <= T], formula)


# Numbers in [-s, s], with weights that sum to 1 and their mean mu.
WEIGHTED = (
    *counts(T),
    at_each_token(weight[i] >= 0),
    eq(over_tokens(weight[i]), 1),
    at_each_token(shift[i] <= s),
    at_each_token(shift[i] >= -s),
    eq(over_tokens(weight[i] * shift[i]), mu),
)
DEVIATION = over_tokens(weight[i] * abs(shift[i] - mu))


def deviations_below(c: Term, reach: Term = s) -> Term:
    premises = [substitute(premise, {s.symbol: reach}) for premise in WEIGHTED]
    return forall([T, weight[i], shift[i], mu], premises, DEVIATION <= c)


SOFTMAX_JACOBIAN = Step(
    "softmax-jacobian",
    "The derivative of the softmax",
    "classical",
    r"Where the softmax has the value $w$, its derivative along $v$ has the entries $w_i (v_i - \mu)$, with "
    r"$\mu = \sum_i w_i v_i$. A bound on the $\ell_1$ norm of all such vectors bounds its increments.",
    (
        Claim(
            "softmax-jacobian",
            variation[softmax[Z, U_1], softmax[Z, U_2]] <= c,
            (spread[U_1, U_2] <= s, deviations_below(c)),
        ),
    ),
    source="the mean value inequality",
)

MASSART = Step(
    "massart",
    "Massart's lemma",
    "classical",
    r"At most $e^h$ vectors in $[-b, b]^n$ have a Rademacher complexity of at most $b \sqrt{2h/n}$. The "
    r"centres of a cover may be clipped to that cube, and passing to them costs the radius.",
    (
        Claim(
            "massart",
            rademacher[F, Z] <= e + b * sqrt(2 * h / n),
            (eq(size[Z], n), e > 0, logOut[F, Z, e] <= h, in_class(radius[output[f, Z]] <= b)),
        ),
    ),
    source="Massart's finite class lemma",
)

ANY_SAMPLE = (eq(length[Z], T), radius[inputs[Z]] <= B)
_FINITE = (eq(samples[P], n), e > 0, logSup[F, P, e] <= h)

FINITE_COVERS = Step(
    "finite-covers",
    "Concentration over a finite cover",
    "extension",
    r"If $e^h$ centres cover a class on every finite sample, however large, then by compactness as many "
    r"cover it on all inputs at once. These do not depend on the sample, so a union bound joins Hoeffding's "
    r"inequality for each centre's loss, or Chernoff's for its margin errors. A network within $e$ of a "
    r"centre $g$ errs only where $yg \le e$, and there its own margin is at most $2e$.",
    (
        Claim(
            "cover-everywhere",
            logSup[F, P, e] <= h,
            (e > 0, eq(tokens[P], T), reach[P] <= B, forall([Z], ANY_SAMPLE, logOut[F, Z, e] <= h)),
        ),
        Claim(
            "hoeffding",
            chance[P, Deviates[F, P, t]] <= 2 * exp(h - 2 * n * x**2 / B_loss**2),
            (
                *(*_FINITE, lossSlope[P] <= L_loss, lossRange[P] <= B_loss),
                *(B_loss > 0, x >= 0, 2 * L_loss * e + x <= t),
            ),
        ),
        Claim(
            "chernoff",
            chance[P, Misleads[F, P, margin, c]] <= exp(h - n * c),
            (*_FINITE, 2 * e <= margin),
        ),
    ),
    source="our own arguments for the cover of all inputs and for the margin, from the de Bruijn-Erdős "
    "compactness theorem, the Hoeffding and Chernoff bounds and the union bound",
)

STEPS = (TRUNCATION, COVER_SPECTRAL, COVER_SCORES, SOFTMAX_JACOBIAN, MASSART, FINITE_COVERS)
