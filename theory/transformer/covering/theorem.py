"""Theorem 4.1: the covering number of the linear maps with a bounded Schatten quantity.

A matrix splits at a threshold into a head of low rank and a tail of small Frobenius norm. Each part is
covered at half the radius, and the threshold is then chosen to make the sum least.
"""

from specbound.theory.library.classes import (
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
from specbound.theory.logic.hints import Cases, Have, Hint, Only, Use
from specbound.theory.logic.objects import rank, singular_value, spectral_norm
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import (
    Term,
    TermLike,
    exp,
    floor,
    forall,
    function,
    integer,
    log,
    minimum,
    sqrt,
    var,
)
from specbound.theory.transformer.covering.classical import IN_SCHATTEN, F, i, r, tau
from specbound.theory.transformer.covering.entropy import (
    DOMAIN,
    ENTROPY,
    GAUSSIAN_RADIUS,
    INDEX,
    LOG_FACTOR,
    SHAPE,
    B,
    C,
    G,
    K,
    Lambda,
    S,
    a,
    b,
    d,
    epsilon,
    m,
    p,
    q,
)
from specbound.theory.transformer.covering.threshold import COST

DATA = (rows[X] <= K, radius[X] <= B)
_SIDE = minimum(d, m)
_WIDTH = (Definition(G, GAUSSIAN_RADIUS.value),)


def termwise(smaller: Term, larger: Term, count: TermLike, *proof: Hint) -> tuple[Hint, ...]:
    """Compare two sums over `i` from 1 to `count` by their terms."""
    return (
        Have(forall([i], [integer(i), i >= 1, i <= count], smaller <= larger), *proof),
        Use("sum_le", f=function(i, smaller), g=function(i, larger), a=1, b=count),
    )


_SIGMA = singular_value(W, i)
_KEPT = positive[_SIGMA - tau]
_CUT = (*IN_SCHATTEN, tau > 0)
_HEADS, _TAILS = LowRank[d, m, S * tau**-p, C], Frobenius[d, m, sqrt(_SIDE) * tau]

SPLIT = Step(
    "split",
    "Splitting the spectrum",
    "reconstructed",
    r"For $\tau > 0$, each matrix of the class is a head of rank at most $S \tau^{-p}$ and spectral norm at "
    r"most $C$, plus a tail with $\|W_{\mathrm{tail}}\|_F^2 \le \min(d, m)\, \tau^2$. The rank is counted by "
    r"Markov's inequality.",
    (
        Claim(
            "split-rank",
            rank(head[W, tau]) <= S * tau**-p,
            _CUT,
            proof=(
                *map(Use, ("schatten-shape", "schatten-size", "svd-schatten", "svd-head-rank")),
                *termwise(
                    _KEPT,
                    tau**-p * (positive[_SIGMA] * abs(_SIGMA) ** p),
                    _SIDE,
                    Cases(
                        _SIGMA > tau,
                        [
                            Use("indicator-one", x=_SIGMA - tau),
                            Use("indicator-one", x=_SIGMA),
                            Use("power_le", x=tau, y=abs(_SIGMA), z=p),
                        ],
                        [
                            Use("indicator-zero", x=_SIGMA - tau),
                            Cases(
                                _SIGMA > 0,
                                [Use("indicator-one", x=_SIGMA)],
                                [Use("indicator-zero", x=_SIGMA)],
                            ),
                        ],
                    ),
                ),
            ),
        ),
        Claim(
            "split-norm",
            spectral_norm(head[W, tau]) <= C,
            _CUT,
            proof=(Use("schatten-norm"), Use("svd-head-norm")),
        ),
        Claim(
            "split-tail",
            energy[tail[W, tau]] <= _SIDE * tau**2,
            _CUT,
            proof=(
                Use("schatten-shape"),
                Use("svd-tail-energy"),
                *termwise(
                    (1 - _KEPT) * _SIGMA**2,
                    tau**2,
                    _SIDE,
                    Use("svd-nonnegative"),
                    Cases(
                        _SIGMA > tau,
                        [Use("indicator-one", x=_SIGMA - tau)],
                        [Use("indicator-zero", x=_SIGMA - tau)],
                    ),
                ),
                Use("sum_constant", c=tau**2, a=1, b=_SIDE),
            ),
        ),
        Claim(
            "split",
            belongs(W, Plus[_HEADS, _TAILS]),
            _CUT,
            proof=(
                *map(Use, ("schatten-shape", "svd-head-shape", "svd-tail-shape")),
                *map(Use, ("split-rank", "split-norm", "split-tail")),
                Use("low-rank-member", W=head[W, tau], r=S * tau**-p),
                Use("frobenius-member", W=tail[W, tau], F=sqrt(_SIDE) * tau),
                Use("svd-sum", A_1=_HEADS, A_2=_TAILS),
            ),
        ),
    ),
)

_INNER = floor(r)
_FACTORS = Times[Ball[d, _INNER, 1], Ball[_INNER, m, C]]
_LOW_RANK_LOG = log(1 + 4 * C * B / epsilon)
_LEFT_RADIUS, _RIGHT_RADIUS = epsilon / (2 * C * B), epsilon / (2 * B)
_RADII = tuple(
    Quantity(
        f"radius-{factor}", var(f"eta_{factor}"), value, "reconstructed", (), (C > 0, B > 0, epsilon > 0)
    )
    for factor, value in (("U", _LEFT_RADIUS), ("V", _RIGHT_RADIUS))
)
_COVER_FACTORS = (
    Use("cover-product", k=_INNER, R_1=1, R_2=C, e_1=_LEFT_RADIUS, e_2=_RIGHT_RADIUS),
    Have(
        logNet[Ball[d, _INNER, 1], _LEFT_RADIUS] <= d * _INNER * _LOW_RANK_LOG,
        Use("volume-bound", m=_INNER, R=1, epsilon=_LEFT_RADIUS),
    ),
    Have(
        logNet[Ball[_INNER, m, C], _RIGHT_RADIUS] <= _INNER * m * _LOW_RANK_LOG,
        Use("volume-bound", d=_INNER, R=C, epsilon=_RIGHT_RADIUS),
    ),
    Have(_INNER * (d + m) * _LOW_RANK_LOG <= r * (d + m) * _LOW_RANK_LOG),
)

LOW_RANK_COVER = Step(
    "low-rank-cover",
    "Covering matrices of low rank",
    "reconstructed",
    r"A matrix of rank at most $r$ is $UV$ with $\|U\|_2 \le 1$ and $\|V\|_2 \le C$. The volume bound covers "
    r"$U$ within $\varepsilon / (2CB)$ and $V$ within $\varepsilon / (2B)$. If $CB = 0$, one ball will do.",
    (
        Claim(
            "low-rank-cover",
            logN[LowRank[d, m, r, C], X, epsilon] <= r * (d + m) * _LOW_RANK_LOG,
            (r >= 0, C >= 0, B >= 0, *SHAPE, epsilon > 0, radius[X] <= B),
            proof=(
                Have(
                    forall([W], [belongs(W, LowRank[d, m, r, C])], belongs(W, _FACTORS)),
                    Use("svd-factors", k=_INNER),
                ),
                Use("cover-subset", A_1=LowRank[d, m, r, C], A_2=_FACTORS),
                Have(_LOW_RANK_LOG >= 0),
                Have(r * (d + m) * _LOW_RANK_LOG >= 0),
                Cases(
                    C > 0,
                    [Cases(B > 0, _COVER_FACTORS, [Use("cover-zero-data", A=LowRank[d, m, r, C])])],
                    [Use("cover-zero-class")],
                ),
            ),
        ),
    ),
    quantities=_RADII,
)

_BALL = Frobenius[d, m, F]
_COUNT, _POINT = packing[_BALL, X, epsilon], point[_BALL, X, epsilon, i]
_SCALE = 2 * B * G / epsilon
_EXPONENT = 2 * F**2 * B**2 * G**2 / epsilon**2
_GAUSSIAN_SETTING = (*SHAPE, integer(K), K >= 1, *DATA)

FROBENIUS_COVER = Step(
    "frobenius-cover",
    "Covering a Frobenius ball",
    "reconstructed",
    r"This is the dual Sudakov argument. A Gaussian matrix lies within $BG$ of zero with probability at "
    r"least $1/2$. Scale a largest $\varepsilon$-separated set by $2BG / \varepsilon$: the balls of radius "
    r"$BG$ around its points are disjoint, each of measure at least $e^{-2F^2B^2G^2/\varepsilon^2} / 2$.",
    (
        Claim(
            "gaussian-event",
            2 * near[X, d, m, B * G] >= 1,
            (B >= 0, *_GAUSSIAN_SETTING),
            _WIDTH,
            (
                Use("rows-integer"),
                Use("rows-nonempty"),
                Use("gaussian-union", R=B * G),
                *termwise(
                    rowFar[X, d, m, B * G, i],
                    1 / (2 * K),
                    rows[X],
                    Use("gaussian-concentration", R=B * G, t=sqrt(2 * log(2 * K))),
                ),
                Use("sum_constant", c=1 / (2 * K), a=1, b=rows[X]),
            ),
        ),
        Claim(
            "dual-sudakov",
            logN[_BALL, X, epsilon] <= log(2) + _EXPONENT,
            (F >= 0, B > 0, epsilon > 0, *_GAUSSIAN_SETTING),
            _WIDTH,
            (
                Have(G > 0),
                Use("gaussian-event"),
                *(Use(f"packing-{fact}", A=_BALL) for fact in ("integer", "nonempty", "covers")),
                *termwise(
                    exp(-_EXPONENT) / 2,
                    nearPoint[X, d, m, B * G, _SCALE, _POINT],
                    _COUNT,
                    Use("packing-member", A=_BALL),
                    Use("frobenius-shape", W=_POINT),
                    Use("frobenius-size", W=_POINT),
                    Use("gaussian-shift", R=B * G, s=_SCALE, W=_POINT),
                    Use("exp_le", x=-_EXPONENT, y=-(_SCALE**2) * energy[_POINT] / 2),
                ),
                Use("sum_constant", c=exp(-_EXPONENT) / 2, a=1, b=_COUNT),
                Use("gaussian-disjoint", A=_BALL, R=B * G, s=_SCALE),
                Have(_COUNT * exp(-_EXPONENT) <= 2),
                Have(_COUNT <= 2 * exp(_EXPONENT)),
                Use("log_le", x=exp(logN[_BALL, X, epsilon]), y=2 * exp(_EXPONENT)),
            ),
        ),
        Claim(
            "frobenius-cover",
            logN[_BALL, X, epsilon] <= log(2) + _EXPONENT,
            (F >= 0, B >= 0, epsilon > 0, *_GAUSSIAN_SETTING),
            _WIDTH,
            (Cases(B > 0, [Use("dual-sudakov")], [Use("cover-zero-data", A=_BALL)]),),
        ),
    ),
    quantities=(GAUSSIAN_RADIUS,),
)

_CLASS = Schatten[d, m, p, S, C]
_COVER = logN[_CLASS, X, epsilon]


def _defining(*symbols: Term) -> tuple[Definition, ...]:
    """A lemma carries only the definitions that it needs, which keeps its proof quick."""
    return tuple(definition for definition in ENTROPY.definitions if definition.symbol in symbols)


THEOREM = Step(
    "theorem-4.1",
    "Covering a class of linear maps",
    "reconstructed",
    r"Take the $d \times m$ matrices with $\|W\|_2 \le C$ and $S_p(W) \le S$, and at most $K$ data rows "
    r"$x_i$ of norm at most $B$. In the distance $\max_i \|x_i (W - W')\|$, the logarithm of the covering "
    r"number at radius $\varepsilon$ is at most $H$.",
    (
        Claim(
            "head-cover",
            logN[_HEADS, X, epsilon / 2] <= a * tau**-p,
            (S >= 0, C >= 0, B >= 0, *SHAPE, epsilon > 0, radius[X] <= B, tau > 0),
            _defining(Lambda, a),
            (Use("low-rank-cover", r=S * tau**-p, epsilon=epsilon / 2),),
        ),
        Claim(
            "tail-cover",
            logN[Frobenius[d, m, sqrt(q) * tau], X, epsilon / 2] <= log(2) + b * tau**2,
            (q >= 1, B >= 0, epsilon > 0, *_GAUSSIAN_SETTING, tau > 0),
            _defining(G, b),
            (Use("frobenius-cover", F=sqrt(q) * tau, epsilon=epsilon / 2),),
        ),
        Claim(
            "cover-by-parts",
            _COVER <= logN[_HEADS, X, epsilon / 2] + logN[Frobenius[d, m, sqrt(q) * tau], X, epsilon / 2],
            (*SHAPE, *INDEX, S >= 0, C >= 0, epsilon > 0, tau > 0),
            _defining(q),
            (
                Have(forall([W], [belongs(W, _CLASS)], belongs(W, Plus[_HEADS, _TAILS])), Use("split")),
                Use("cover-subset", A_1=_CLASS, A_2=Plus[_HEADS, _TAILS]),
                Use("cover-sum", A_1=_HEADS, A_2=_TAILS, e_1=epsilon / 2, e_2=epsilon / 2),
            ),
        ),
        Claim("head-cost-nonnegative", a >= 0, DOMAIN, _defining(Lambda, a)),
        Claim("tail-cost-nonnegative", b >= 0, (q >= 1, epsilon > 0), _defining(b)),
        Claim("side-positive", q >= 1, SHAPE, _defining(q)),
        Claim(
            "theorem-4.1",
            _COVER <= ENTROPY.value,
            (*DOMAIN, *DATA),
            ENTROPY.definitions,
            (
                *map(Use, ("side-positive", "head-cost-nonnegative", "tail-cost-nonnegative")),
                Only(),
                Have(
                    forall([tau], [tau > 0], _COVER - log(2) <= COST),
                    *map(Use, ("head-cover", "tail-cover", "cover-by-parts")),
                ),
                Use("threshold-greatest", y=_COVER - log(2)),
            ),
        ),
    ),
    quantities=(LOG_FACTOR, ENTROPY),
)

STEPS = (SPLIT, LOW_RANK_COVER, FROBENIUS_COVER, THEOREM)
