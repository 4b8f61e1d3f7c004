"""The classical facts behind Theorem 4.1, in the vocabulary of `classes`. Most are assumed."""

from specbound.theory.library.classes import (
    CLASS,
    A,
    Ball,
    Frobenius,
    LowRank,
    Plus,
    Schatten,
    Times,
    W,
    X,
    belongs,
    energy,
    head,
    logN,
    logNet,
    near,
    nearPoint,
    packing,
    point,
    positive,
    radius,
    rowFar,
    rows,
    tail,
)
from specbound.theory.logic.hints import Cases, Have, Hint, Use
from specbound.theory.logic.objects import has_shape, rank, schatten, singular_value, spectral_norm, transpose
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import (
    Sum,
    Term,
    TermLike,
    eq,
    exp,
    forall,
    function,
    integer,
    log,
    minimum,
    sqrt,
    variables,
)
from specbound.theory.transformer.covering.entropy import INDEX, SHAPE, B, C, S, d, epsilon, m, p

A_1, A_2 = variables("A_1 A_2", CLASS)
e_1, e_2, R_1, R_2 = variables("e_1 e_2 R_1 R_2")
F, R, i, k, r, s, t, tau, x = variables("F R i k r s t tau x")

IN_SCHATTEN = (*SHAPE, *INDEX, S >= 0, C >= 0, belongs(W, Schatten[d, m, p, S, C]))
_IN_FROBENIUS = (*SHAPE, F >= 0, belongs(W, Frobenius[d, m, F]))
_CUT = (*SHAPE, has_shape(W, d, m), tau > 0)
_COUNT = packing[A, X, epsilon]


def _over_spectrum(body: Term) -> Term:
    return Sum(body, i, 1, minimum(d, m))


def _equal_sums(first: Term, second: TermLike, low: TermLike, high: Term, *proof: Hint) -> tuple[Hint, ...]:
    return (
        Have(forall([i], [integer(i), i >= low, i <= high], eq(first, second)), *proof),
        Use("sum_congruence", f=function(i, first), g=function(i, second), a=low, b=high),
    )


_SIGMA, _RANK = singular_value(W, i), rank(W)
_POWER = positive[_SIGMA] * abs(_SIGMA) ** p
# The law sums up to the rank, and every later term is zero.
_UP_TO_THE_RANK = (
    *(Use(law, A=W) for law in ("rank_integer", "rank_nonnegative", "rank_transpose", "schatten_spectrum")),
    Use("shape_transpose", A=W, m=d, d=m),
    Use("rank_le_columns", A=W, m=d, d=m),
    Use("rank_le_columns", A=transpose(W), m=m, d=d),
    Use("sum_split", f=function(i, _POWER), a=1, c=_RANK, b=minimum(d, m)),
    *_equal_sums(_POWER, _SIGMA**p, 1, _RANK, Use("singular_positive", A=W), Use("indicator-one", x=_SIGMA)),
    *_equal_sums(
        _POWER, 0, _RANK + 1, minimum(d, m), Use("singular_beyond", A=W), Use("indicator-zero", x=_SIGMA)
    ),
)

CLASSES = Step(
    "classes",
    "The classes of matrices",
    "classical",
    r"The Schatten class holds the $d \times m$ matrices with $S_p(W) \le S$ and $\|W\|_2 \le C$, the "
    r"low-rank class those of rank at most $r$ with $\|W\|_2 \le C$, and the Frobenius ball those with "
    r"$\|W\|_F \le F$.",
    (
        Claim("schatten-shape", has_shape(W, d, m), IN_SCHATTEN),
        Claim("schatten-norm", spectral_norm(W) <= C, IN_SCHATTEN),
        Claim("schatten-size", schatten(W, p) <= S, IN_SCHATTEN),
        Claim(
            "low-rank-member",
            belongs(W, LowRank[d, m, r, C]),
            (*SHAPE, has_shape(W, d, m), rank(W) <= r, spectral_norm(W) <= C),
        ),
        Claim(
            "frobenius-member",
            belongs(W, Frobenius[d, m, F]),
            (*SHAPE, F >= 0, has_shape(W, d, m), energy[W] <= F**2),
        ),
        Claim("frobenius-shape", has_shape(W, d, m), _IN_FROBENIUS),
        Claim("frobenius-size", energy[W] <= F**2, _IN_FROBENIUS),
        Claim("indicator-one", eq(positive[x], 1), (x > 0,), proof=(Use("indicator_true", p=x > 0),)),
        Claim(
            "indicator-zero",
            eq(positive[x], 0),
            (x <= 0,),
            proof=(
                Use("indicator_nonnegative", p=x > 0),
                Cases(positive[x] > 0, [Use("true_of_indicator", p=x > 0)]),
            ),
        ),
    ),
    source="the definitions of the classes",
)

SVD = Step(
    "svd",
    "The singular value decomposition",
    "classical",
    r"A $d \times m$ matrix has $\min(d, m)$ singular values $\sigma_i \ge 0$. Those above $\tau$ make up "
    r"its head and the others its tail. A matrix of rank at most $k$ and spectral norm at most $C$ is a "
    r"product $UV$ through $k$ dimensions, with $\|U\|_2 \le 1$ and $\|V\|_2 \le C$.",
    (
        Claim(
            "svd-nonnegative", _SIGMA >= 0, (integer(i), i >= 1), proof=(Use("singular_nonnegative", A=W),)
        ),
        Claim(
            "svd-schatten",
            eq(
                schatten(W, p),
                _over_spectrum(_POWER),
            ),
            (*SHAPE, has_shape(W, d, m), *INDEX),
            proof=_UP_TO_THE_RANK,
        ),
        Claim("svd-head-shape", has_shape(head[W, tau], d, m), _CUT),
        Claim("svd-head-norm", spectral_norm(head[W, tau]) <= spectral_norm(W), (tau > 0,)),
        Claim(
            "svd-head-rank",
            eq(rank(head[W, tau]), _over_spectrum(positive[_SIGMA - tau])),
            _CUT,
        ),
        Claim(
            "svd-tail-shape",
            has_shape(tail[W, tau], d, m),
            _CUT,
            proof=(Use("svd-head-shape"), Use("shape_minus", A=W, B=head[W, tau], m=d, d=m)),
        ),
        Claim(
            "svd-tail-energy",
            eq(
                energy[tail[W, tau]],
                _over_spectrum((1 - positive[_SIGMA - tau]) * _SIGMA**2),
            ),
            _CUT,
        ),
        Claim(
            "svd-sum",
            belongs(W, Plus[A_1, A_2]),
            (tau > 0, belongs(head[W, tau], A_1), belongs(tail[W, tau], A_2)),
        ),
        Claim(
            "svd-factors",
            belongs(W, Times[Ball[d, k, 1], Ball[k, m, C]]),
            (*SHAPE, r >= 0, C >= 0, integer(k), k >= 0, r < k + 1, belongs(W, LowRank[d, m, r, C])),
        ),
    ),
    source="the singular value decomposition",
)

VOLUME_BOUND = Step(
    "volume-bound",
    "The volume bound",
    "classical",
    r"In a normed space of dimension $k$, at most $(1 + 2R/\varepsilon)^k$ points of a ball of radius $R$ "
    r"cover it within $\varepsilon$. Here the space is that of the $d \times m$ matrices in spectral norm.",
    (
        Claim(
            "volume-bound",
            logNet[Ball[d, m, R], epsilon] <= d * m * log(1 + 2 * R / epsilon),
            (integer(d), d >= 0, integer(m), m >= 0, R >= 0, epsilon > 0),
        ),
    ),
    source="the volume bound for a ball of a finite-dimensional normed space",
)

COVER_SUBSET = Step(
    "cover-subset",
    "Covering a subset",
    "classical",
    "A cover of a class covers each of its subsets, since the centres may lie anywhere.",
    (
        Claim(
            "cover-subset",
            logN[A_1, X, epsilon] <= logN[A_2, X, epsilon],
            (epsilon > 0, forall([W], [belongs(W, A_1)], belongs(W, A_2))),
        ),
    ),
    source="the definition of a cover",
)

COVER_POINT = Step(
    "cover-point",
    "Covering a single point",
    "classical",
    "One ball is enough when the class holds only the zero matrix, or when every data row is zero.",
    (
        Claim(
            "cover-zero-class",
            logN[LowRank[d, m, r, C], X, epsilon] <= 0,
            (*SHAPE, r >= 0, eq(C, 0), epsilon > 0),
        ),
        Claim("cover-zero-data", logN[A, X, epsilon] <= 0, (radius[X] <= 0, epsilon > 0)),
    ),
    source="the definition of a cover",
)

COVER_SUM = Step(
    "cover-sum",
    "Covering a sum of classes",
    "classical",
    "The sums of a centre for each class cover the sum of the classes, and the radii add.",
    (
        Claim(
            "cover-sum",
            logN[Plus[A_1, A_2], X, epsilon] <= logN[A_1, X, e_1] + logN[A_2, X, e_2],
            (e_1 > 0, e_2 > 0, e_1 + e_2 <= epsilon),
        ),
    ),
    source="the triangle inequality",
)

COVER_PRODUCT = Step(
    "cover-product",
    "Covering a product of balls",
    "classical",
    r"The products of a centre for each factor cover the products, because "
    r"$\|x (UV - U'V')\| \le \|x\| (\|U - U'\|_2 \|V\|_2 + \|U'\|_2 \|V - V'\|_2)$.",
    (
        Claim(
            "cover-product",
            logN[Times[Ball[d, k, R_1], Ball[k, m, R_2]], X, epsilon]
            <= logNet[Ball[d, k, R_1], e_1] + logNet[Ball[k, m, R_2], e_2],
            (
                *(*SHAPE, integer(k), k >= 0, R_1 >= 0, R_2 >= 0, e_1 > 0, e_2 > 0, epsilon > 0),
                radius[X] <= B,
                B * (e_1 * R_2 + R_1 * e_2) <= epsilon,
            ),
        ),
    ),
    source="the triangle inequality and the submultiplicativity of the spectral norm",
)

COVER_PACKING = Step(
    "cover-packing",
    "A largest packing is a cover",
    "classical",
    r"A compact class has a largest set of members that are pairwise more than $\varepsilon$ apart. "
    r"No member can be added to it, so it covers the class within $\varepsilon$.",
    (
        Claim("packing-integer", integer(_COUNT), (epsilon > 0,)),
        Claim("packing-nonempty", _COUNT >= 1, (epsilon > 0,)),
        Claim(
            "packing-member",
            belongs(point[A, X, epsilon, i], A),
            (epsilon > 0, integer(i), i >= 1, i <= _COUNT),
        ),
        Claim("packing-covers", exp(logN[A, X, epsilon]) <= _COUNT, (epsilon > 0,)),
    ),
    source="compactness and the definition of a cover",
)

GAUSSIAN = Step(
    "gaussian-measure",
    "Facts of Gaussian measure",
    "classical",
    r"Let $Z$ be a $d \times m$ matrix of independent standard normals. For $\|x\| \le B$, the norm "
    r"of $xZ$ exceeds $B(\sqrt{m} + t)$ with probability at most $e^{-t^2/2}$, and a union bound joins the "
    r"rows. Shifting a symmetric set by $z$ keeps at least $e^{-\|z\|_F^2/2}$ of its measure. The measures "
    r"of disjoint balls add up to at most 1.",
    (
        Claim(
            "gaussian-concentration",
            rowFar[X, d, m, R, i] <= exp(-(t**2) / 2),
            (*SHAPE, integer(i), i >= 1, i <= rows[X], radius[X] <= B, t >= 0, B * (sqrt(m) + t) <= R),
        ),
        Claim("rows-integer", integer(rows[X])),
        Claim("rows-nonempty", rows[X] >= 1),
        Claim(
            "gaussian-union",
            1 - near[X, d, m, R] <= Sum(rowFar[X, d, m, R, i], i, 1, rows[X]),
            (*SHAPE, R >= 0),
        ),
        Claim(
            "gaussian-shift",
            nearPoint[X, d, m, R, s, W] >= exp(-(s**2) * energy[W] / 2) * near[X, d, m, R],
            (*SHAPE, R >= 0, has_shape(W, d, m)),
        ),
        Claim(
            "gaussian-disjoint",
            Sum(nearPoint[X, d, m, R, s, point[A, X, epsilon, i]], i, 1, _COUNT) <= 1,
            (*SHAPE, R >= 0, s > 0, epsilon > 0, s * epsilon >= 2 * R),
        ),
    ),
    source="Gaussian concentration, the union bound, the Cameron-Martin shift inequality and additivity",
)

STEPS = (
    CLASSES,
    SVD,
    VOLUME_BOUND,
    COVER_SUBSET,
    COVER_POINT,
    COVER_SUM,
    COVER_PRODUCT,
    COVER_PACKING,
    GAUSSIAN,
)
