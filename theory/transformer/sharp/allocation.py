"""A cover of the network at any shares of the radius, and the best shares."""

from specbound.theory.library.classes import Ball, Frobenius, W, X, Y, belongs, distance, image, logN, radius
from specbound.theory.library.learning import F, Z, contains, f, in_class, logOut, output
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.sorts import MATRIX
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    eq,
    forall,
    function,
    integer,
    log,
    sqrt,
    var,
    variables,
)
from specbound.theory.transformer.constants import (
    KINDS,
    NORM_HYPOTHESES,
    C_w,
    L,
    N,
    counts,
    in_every_layer,
    l,
    nested_function,
    over_kinds,
)
from specbound.theory.transformer.covering.entropy import SHAPE, B, C, d, epsilon, m
from specbound.theory.transformer.covering.theorem import termwise
from specbound.theory.transformer.generalization.network_facts import e, h
from specbound.theory.transformer.networks import bounded, covered, depth, error_on, first, hidden, readout
from specbound.theory.transformer.sharp import chain
from specbound.theory.transformer.sharp.tails import for_members

D, E, J, b, e_w, i, price, u, x, y = variables("D E J b e_w i lambda u x y")
w = var("w", MATRIX)

_BALL = Ball[d, m, C]
_BY_VOLUME = Claim(
    "ball-cover",
    logN[_BALL, X, epsilon] <= d * m * log(1 + 2 * C / e),
    (*SHAPE, C >= 0, e > 0, epsilon > 0, radius[X] <= B, B * e <= epsilon),
    proof=(
        Use("cover-by-net", A=_BALL, e_1=e),
        Use("volume-bound", R=C, epsilon=e),
    ),
)

_READOUTS, _FIRST = Frobenius[N, 1, C_w], first[Z, Y]
READOUT_COST = N * log(1 + 2 / e_w)
READOUT = (*counts(N), C_w > 0, in_class(eq(depth[f], L)), in_class(belongs(readout[f], _READOUTS)))
_READOUT = Claim(
    "any-readout-cover",
    logOut[F, Z, C_w * (e + e_w)] <= h + READOUT_COST,
    (*READOUT, e_w > 0, covered[F, Z, L, 1, e, h]),
    proof=(
        Have(
            for_members(belongs(W, Ball[N, 1, C_w]), _READOUTS),
            Use("frobenius-shape", d=N, m=1, F=C_w),
            Use("frobenius-norm", d=N, m=1),
            Use("ball-member", d=N, m=1, R=C_w),
        ),
        Have(
            forall([Y], bounded(Y, 1), logN[_READOUTS, _FIRST, C_w * e_w] <= READOUT_COST),
            Use("first-radius", X=Y),
            Use("cover-subset", A_1=_READOUTS, A_2=Ball[N, 1, C_w], X=_FIRST, epsilon=C_w * e_w),
            Use("ball-cover", d=N, m=1, C=C_w, B=1, X=_FIRST, e=C_w * e_w, epsilon=C_w * e_w),
        ),
        Have(
            forall(
                [f, Y, w],
                [
                    *(contains[F, f], *bounded(Y, 1), distance[hidden[f, Z, L], Y] <= e),
                    error_on(_FIRST, readout[f], w) <= C_w * e_w,
                ],
                distance[output[f, Z], image[_FIRST, w]] <= C_w * (e + e_w),
            ),
            Use("frobenius-norm", W=readout[f], d=N, m=1),
            Use("propagation-readout", e_w=C_w * e_w),
        ),
        Use(
            "cover-readout",
            l=L,
            b=1,
            epsilon=C_w * (e + e_w),
            A_1=_READOUTS,
            e_1=C_w * e_w,
            h_1=READOUT_COST,
            data_1=function(Y, _FIRST),
            weight_1=function(f, readout[f]),
            result=nested_function([Y, w], image[_FIRST, w]),
        ),
    ),
)

ANY_COVER = (*chain.COVERED_MATRICES, *READOUT, e_w > 0)
TOTALS = (*chain.GAINS, Definition(u, chain.spent() + e_w), Definition(E, chain.cost() + READOUT_COST))
RADIUS = Quantity(
    "cover-radius",
    u,
    chain.spent() + e_w,
    "extension",
    chain.GAINS,
    (*NORM_HYPOTHESES, *(in_every_layer(kind.at("e") > 0) for kind in KINDS), e_w > 0),
)

ANY_ALLOCATION = Step(
    "any-allocation",
    "Covering the network at any shares",
    "extension",
    r"Let $e^{h_j}$ centres cover the class $A_j$ of matrix $j$ within $e_j$ on unit rows, and cover the "
    r"readout within $C_w e_w$ by the volume bound. With the gains $g_j$ of the sharp softmax, the outputs "
    r"have $\log \mathcal{N}(C_w u) \le E$, where $u = \sum_j g_j e_j + e_w$ and "
    r"$E = \sum_j h_j + N \log(1 + 2/e_w)$.",
    (
        *chain.CLAIMS,
        _BY_VOLUME,
        _READOUT,
        Claim(
            "any-radius-positive",
            u > 0,
            RADIUS.hypotheses,
            TOTALS[:-1],
            (
                Use("sharp-rho-positive"),
                Have(in_every_layer(over_kinds(chain.share) >= 0), Use("alpha-positive", k=l)),
                Use("sum_nonnegative", f=function(l, over_kinds(chain.share)), a=1, b=L),
            ),
        ),
        Claim(
            "any-allocation",
            logOut[F, Z, C_w * u] <= E,
            (*ANY_COVER, *chain.ANY_ROWS),
            TOTALS,
            (
                Use("any-hidden-cover", k=L),
                Use("alpha-last"),
                Use("later-input-bound", k=L),
                Use("any-readout-cover", e=chain.spent(), h=chain.cost()),
            ),
        ),
    ),
    quantities=(RADIUS,),
)


def _entropy(D: Term, b: Term, x: Term) -> Term:
    return D * log(1 + b / x)


def _lagrange(D: Term, b: Term, x: Term) -> Term:
    return eq(D * b, price * x * (x + b))


SHARE = Quantity(
    "best-share",
    x,
    (sqrt(b**2 + 4 * D * b / price) - b) / 2,
    "extension",
    hypotheses=(D > 0, b > 0, price > 0),
)
_D, _b, _x, _y = (Family(name)[i] for name in "Dbxy")
_RATIO = (1 + b / x) / (1 + b / y)


def _total(term: Term) -> Term:
    return Sum(term, i, 1, J)


BEST_ALLOCATION = Step(
    "best-allocation",
    "The best shares",
    "extension",
    r"Part $i$ costs $D_i \log(1 + b_i / x_i)$ at the share $x_i = g_i e_i$ of the radius. Shares that meet "
    r"Lagrange's condition $D_i b_i = \lambda x_i (x_i + b_i)$ cost the least for their sum.",
    (
        Claim("share-positive", x > 0, SHARE.hypotheses, (Definition(x, SHARE.value),)),
        Claim("share-lagrange", _lagrange(D, b, x), SHARE.hypotheses, (Definition(x, SHARE.value),)),
        Claim(
            "share-tangent",
            _entropy(D, b, x) + price * x <= _entropy(D, b, y) + price * y,
            (D > 0, b > 0, x > 0, y > 0, _lagrange(D, b, x)),
            proof=(
                Have(log(1 + b / x) - log(1 + b / y) <= _RATIO - 1, Use("log_tangent", x=_RATIO)),
                Have(_RATIO - 1 <= b * (y - x) / (x * (x + b)), Have((y - x) ** 2 >= 0)),
                Have(eq(price, D * b / (x * (x + b)))),
                Have(log(1 + b / x) - log(1 + b / y) <= b * (y - x) / (x * (x + b))),
                Have(D * (log(1 + b / x) - log(1 + b / y)) <= D * (b * (y - x) / (x * (x + b)))),
            ),
        ),
        Claim(
            "best-allocation",
            _total(_entropy(_D, _b, _x)) <= _total(_entropy(_D, _b, _y)),
            (
                *(*counts(J), price > 0, _total(_y) <= _total(_x)),
                *(
                    forall([i], [integer(i), i >= 1, i <= J], fact)
                    for fact in (_D > 0, _b > 0, _x > 0, _y > 0, _lagrange(_D, _b, _x))
                ),
            ),
            proof=(
                *termwise(
                    _entropy(_D, _b, _x) + price * _x,
                    _entropy(_D, _b, _y) + price * _y,
                    J,
                    Use("share-tangent", D=_D, b=_b, x=_x, y=_y),
                ),
                Have(price * (_total(_x) - _total(_y)) >= 0),
            ),
        ),
    ),
    quantities=(SHARE,),
)

STEPS = (ANY_ALLOCATION, BEST_ALLOCATION)
