"""Sharper forms of Theorem 4.1, from a better account of the tail of the spectrum."""

from specbound.theory.library.classes import (
    A,
    Frobenius,
    LowRank,
    Plus,
    Schatten,
    W,
    X,
    belongs,
    energy,
    head,
    logN,
    positive,
    radius,
    rows,
    tail,
)
from specbound.theory.logic.hints import Cases, Have, Hint, Use
from specbound.theory.logic.objects import has_shape, singular_value, spectral_norm
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import (
    Sum,
    Term,
    as_term,
    eq,
    forall,
    integer,
    log,
    minimum,
    sqrt,
    substitute,
    var,
    variables,
)
from specbound.theory.transformer.covering.classical import IN_SCHATTEN, F, e_1, e_2, i, r, t, tau
from specbound.theory.transformer.covering.entropy import (
    DOMAIN,
    ENTROPY,
    GAUSSIAN_RADIUS,
    INDEX,
    KAPPA,
    LOG_FACTOR,
    SHAPE,
    B,
    C,
    G,
    K,
    Lambda,
    S,
    at,
    d,
    epsilon,
    kappa,
    m,
    p,
    q,
)
from specbound.theory.transformer.covering.theorem import DATA, termwise

# What one unit of rank and one unit of squared Frobenius norm cost at the radius epsilon / 2.
P_rank, Q, b, y = variables("A_r Q b y")
_WIDTH = Definition(G, GAUSSIAN_RADIUS.value)
_PRICES = (
    _WIDTH,
    Definition(Lambda, LOG_FACTOR.value),
    Definition(P_rank, (d + m) * Lambda),
    Definition(Q, 8 * B**2 * G**2 / epsilon**2),
)
_SIZES = (r >= 0, F >= 0, C >= 0, B >= 0, *SHAPE, integer(K), K >= 1)

SPLIT_ENTROPY = Quantity(
    "H-split",
    var("H_split"),
    log(2) + r * (d + m) * log(1 + 4 * C * B / e_1) + 2 * F**2 * B**2 * G**2 / e_2**2,
    "extension",
    (_WIDTH,),
    (*_SIZES, e_1 > 0, e_2 > 0),
)
DIRECT_ENTROPY = Quantity(
    "H-direct", var("H_direct"), log(2) + r * P_rank + F**2 * Q, "extension", _PRICES, (*_SIZES, epsilon > 0)
)


def for_members(formula: Term, matrices: Term = A) -> Term:
    return forall([W], [belongs(W, matrices)], formula)


_HEADS, _TAILS = LowRank[d, m, r, C], Frobenius[d, m, F]
_SPLITS = for_members(belongs(W, Plus[_HEADS, _TAILS]))

SPECTRUM_DIRECT = Step(
    "spectrum-direct",
    "Covering by rank and tail energy",
    "extension",
    r"No index $p$ is needed. If every matrix of a class has spectral norm at most $C$ and "
    r"$\sum_{i>r} \sigma_i^2 \le F^2$, its head and its tail are covered separately, at any two radii. "
    r"With $\varepsilon / 2$ for each, the log covering number is at most $\log 2 + r A_r + F^2 Q$.",
    (
        Claim(
            "split-cover",
            logN[A, X, epsilon] <= SPLIT_ENTROPY.value,
            (*SPLIT_ENTROPY.hypotheses, *DATA, e_1 + e_2 <= epsilon, _SPLITS),
            (_WIDTH,),
            (
                Use("cover-subset", A_1=A, A_2=Plus[_HEADS, _TAILS]),
                Use("cover-sum", A_1=_HEADS, A_2=_TAILS),
                Use("low-rank-cover", epsilon=e_1),
                Use("frobenius-cover", epsilon=e_2),
            ),
        ),
        # The form that `any-allocation` asks of a matrix: one count for rows of every norm.
        Claim(
            "split-cover-scaled",
            logN[A, X, b * (e_1 + e_2)] <= substitute(SPLIT_ENTROPY.value, {B.symbol: as_term(1)}),
            (
                *(fact for fact in SPLIT_ENTROPY.hypotheses if B.symbol not in fact.free),
                *(b > 0, rows[X] <= K, radius[X] <= b, _SPLITS),
            ),
            (_WIDTH,),
            (Use("split-cover", B=b, e_1=b * e_1, e_2=b * e_2, epsilon=b * (e_1 + e_2)),),
        ),
        Claim(
            "split-cover-evenly",
            logN[A, X, epsilon] <= DIRECT_ENTROPY.value,
            (*DIRECT_ENTROPY.hypotheses, *DATA, _SPLITS),
            _PRICES,
            (Use("split-cover", e_1=epsilon / 2, e_2=epsilon / 2),),
        ),
        Claim(
            "spectrum-direct",
            logN[A, X, epsilon] <= DIRECT_ENTROPY.value,
            (
                *(*DIRECT_ENTROPY.hypotheses, integer(r), *DATA),
                for_members(has_shape(W, d, m)),
                for_members(spectral_norm(W) <= C),
                for_members(Sum(singular_value(W, i) ** 2, i, r + 1, minimum(d, m)) <= F**2),
            ),
            _PRICES,
            (Have(_SPLITS, Use("truncation-frobenius", k=r, R=F)), Use("split-cover-evenly")),
        ),
    ),
    quantities=(SPLIT_ENTROPY, DIRECT_ENTROPY),
)

_THETA = p / 2
_SHARP = S * P_rank ** (1 - _THETA) * Q**_THETA / (_THETA**_THETA * (1 - _THETA) ** (1 - _THETA))
TAIL_ENTROPY = Quantity("H-tail", var("H_tail"), log(2) + _SHARP, "extension", _PRICES, DOMAIN)

_CLASS, _SIGMA = Schatten[d, m, p, S, C], singular_value(W, i)
_COVER = logN[_CLASS, X, epsilon]
_TAIL_SIZE = tau ** (2 - p) * S


def _cost(tau: Term) -> Term:
    return S * tau**-p * (P_rank + Q * tau**2)


_BELOW_EVERY_COST = forall([tau], [tau > 0], y <= _cost(tau))
_BEST = sqrt(_THETA * P_rank / ((1 - _THETA) * Q))
_POSITIVE = (*INDEX, S >= 0, P_rank > 0, Q > 0)
_NONTRIVIAL = (*DOMAIN, C > 0, B > 0, *DATA)
_PRICES_ARE_POSITIVE = (Have(G > 0), Have(Lambda > 0), Have(P_rank > 0), Have(Q > 0))


def _in_the_limit(kept: Term, vanishing: Term, threshold: Term) -> list[Hint]:
    """At an end of the range of p the cost is S (kept + vanishing t^2), and t tends to 0."""
    flat = {"p": as_term(0), "a": S * kept, "b": S * vanishing, "kappa": at(KAPPA, p=0)}
    return [
        Have(
            forall([t], [t > 0], y <= S * kept * t ** -as_term(0) + S * vanishing * t**2),
            Use(_BELOW_EVERY_COST, tau=threshold),
        ),
        Use("threshold-greatest", **flat),
        Use("threshold-at-zero", **flat),
    ]


SHARP_TAIL = Step(
    "sharp-tail",
    "A smaller tail",
    "extension",
    r"The singular values of the tail are at most $\tau$, so $\|W_{\mathrm{tail}}\|_F^2 \le \tau^{2-p} S$, "
    r"whatever the dimension. The best threshold then gives $\log 2 + S A_r^{1-\theta} Q^\theta / "
    r"(\theta^\theta (1-\theta)^{1-\theta})$, with $\theta = p/2$ and $0^0 = 1$.",
    (
        Claim(
            "sharp-tail-energy",
            energy[tail[W, tau]] <= _TAIL_SIZE,
            (*IN_SCHATTEN, tau > 0),
            proof=(
                *map(Use, ("schatten-shape", "schatten-size", "svd-schatten", "svd-tail-energy")),
                *termwise(
                    (1 - positive[_SIGMA - tau]) * _SIGMA**2,
                    tau ** (2 - p) * (positive[_SIGMA] * abs(_SIGMA) ** p),
                    minimum(d, m),
                    Use("svd-nonnegative"),
                    Cases(
                        _SIGMA > tau,
                        [Use("indicator-one", x=_SIGMA - tau), Use("indicator-one", x=_SIGMA)],
                        [
                            Use("indicator-zero", x=_SIGMA - tau),
                            Cases(
                                _SIGMA > 0,
                                [Use("indicator-one", x=_SIGMA), Use("power_le", x=_SIGMA, y=tau, z=2 - p)],
                                [Use("indicator-zero", x=_SIGMA)],
                            ),
                        ],
                    ),
                ),
            ),
        ),
        Claim(
            "sharp-split",
            belongs(W, Plus[_HEADS, _TAILS]),
            (*IN_SCHATTEN, tau > 0, F >= 0, S * tau**-p <= r, _TAIL_SIZE <= F**2),
            proof=(
                *map(Use, ("schatten-shape", "svd-head-shape", "svd-tail-shape")),
                *map(Use, ("split-rank", "split-norm", "sharp-tail-energy")),
                Use("low-rank-member", W=head[W, tau]),
                Use("frobenius-member", W=tail[W, tau]),
                Use("svd-sum", A_1=_HEADS, A_2=_TAILS),
            ),
        ),
        Claim(
            "sharp-threshold",
            y <= _SHARP,
            (*_POSITIVE, _BELOW_EVERY_COST),
            proof=(
                Cases(
                    p > 0,
                    [
                        Cases(
                            p < 2,
                            [
                                Use(_BELOW_EVERY_COST, tau=_BEST),
                                Have(eq(P_rank + Q * _BEST**2, P_rank / (1 - _THETA))),
                                Have(eq(S * _BEST**-p * (P_rank / (1 - _THETA)), _SHARP)),
                            ],
                            _in_the_limit(Q, P_rank, 1 / t),
                        )
                    ],
                    _in_the_limit(P_rank, Q, t),
                ),
            ),
        ),
        Claim(
            "sharp-tail",
            _COVER <= TAIL_ENTROPY.value,
            _NONTRIVIAL,
            _PRICES,
            (
                *_PRICES_ARE_POSITIVE,
                Have(
                    forall([tau], [tau > 0], _COVER - log(2) <= _cost(tau)),
                    Have(
                        for_members(
                            belongs(
                                W, Plus[LowRank[d, m, S * tau**-p, C], Frobenius[d, m, sqrt(_TAIL_SIZE)]]
                            ),
                            _CLASS,
                        ),
                        Use("sharp-split", r=S * tau**-p, F=sqrt(_TAIL_SIZE)),
                    ),
                    Use("split-cover-evenly", A=_CLASS, r=S * tau**-p, F=sqrt(_TAIL_SIZE)),
                ),
                Use("sharp-threshold", y=_COVER - log(2)),
            ),
        ),
    ),
    quantities=(TAIL_ENTROPY,),
)

_HEAD_WEIGHT, _TAIL_WEIGHT = 2 / (p + 2), p / (p + 2)
_PAPER = (S * P_rank) ** _HEAD_WEIGHT * (q * Q) ** _TAIL_WEIGHT
_BARE = S * P_rank ** (1 - _THETA) * Q**_THETA
_FACTORS = (*INDEX, S > 0, q > 0, P_rank > 0, Q > 0)
_KAPPA, _SIDE = Definition(kappa, KAPPA.value), Definition(q, minimum(d, m))
_BETTER = minimum(_SHARP, q * P_rank)
BETTER_ENTROPY = Quantity(
    "H-better", var("H_better"), log(2) + _BETTER, "extension", (*_PRICES, _SIDE), DOMAIN
)
_TWO_POINTS = (1 + _THETA) * log(1 + _THETA) + (1 - _THETA) * log(1 - _THETA)

GEOMETRIC_MEAN = Step(
    "geometric-mean",
    "Theorem 4.1 is a geometric mean",
    "extension",
    r"Up to its constant, Theorem 4.1 is a weighted geometric mean of the sharp tail's bound and the count "
    r"of parameters, $q A_r$. So the smaller of those two is at most $H$, constants included.",
    (
        Claim("geometric-mean", eq(_PAPER, _BARE**_HEAD_WEIGHT * (q * P_rank) ** _TAIL_WEIGHT), _FACTORS),
        Claim(
            "mean-constant",
            _TWO_POINTS >= 0,
            (p >= 0, p < 2),
            proof=tuple(
                Have(x * log(x) >= x - 1, Use("log_tangent", x=1 / x)) for x in (1 + _THETA, 1 - _THETA)
            ),
        ),
        Claim(
            "mean-in-logarithms",
            2 * log(_SHARP) + p * log(q * P_rank) <= (p + 2) * log(kappa * _PAPER),
            _FACTORS,
            (_KAPPA,),
            (Cases(p > 0, [Cases(p < 2, [Use("mean-constant")])]),),
        ),
        Claim(
            "below-a-mean",
            minimum(e_1, e_2) <= y,
            (*INDEX, e_1 > 0, e_2 > 0, y > 0, 2 * log(e_1) + p * log(e_2) <= (p + 2) * log(y)),
            proof=(
                Cases(
                    minimum(e_1, e_2) <= y,
                    [],
                    [Use("log_lt", x=y, y=e_1), Use("log_lt", x=y, y=e_2), Have(p * log(y) <= p * log(e_2))],
                ),
            ),
        ),
        Claim(
            "better-than-the-mean",
            _BETTER <= kappa * _PAPER,
            _FACTORS,
            (_KAPPA,),
            (
                Use("kappa-at-least-1"),
                Use("mean-in-logarithms"),
                Use("below-a-mean", e_1=_SHARP, e_2=q * P_rank, y=kappa * _PAPER),
            ),
        ),
        Claim(
            "better-than-theorem-4.1",
            BETTER_ENTROPY.value <= ENTROPY.value,
            (*DOMAIN, S > 0, C > 0, B > 0),
            (*ENTROPY.definitions, *_PRICES[2:]),
            (*_PRICES_ARE_POSITIVE, Use("better-than-the-mean")),
        ),
    ),
    quantities=(BETTER_ENTROPY,),
)

STEPS = (SPECTRUM_DIRECT, SHARP_TAIL, GEOMETRIC_MEAN)
