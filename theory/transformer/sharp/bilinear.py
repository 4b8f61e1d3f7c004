"""Theorem 4.1 for the attention scores, which are scalars."""

from specbound.theory.library.classes import (
    Frobenius,
    LowRank,
    Plus,
    Schatten,
    W,
    X,
    belongs,
    logN,
    radius,
    rows,
)
from specbound.theory.library.learning import Z, length
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import eq, forall, log, minimum, sqrt, var
from specbound.theory.transformer.constants import N, T, counts, n
from specbound.theory.transformer.covering.classical import tau
from specbound.theory.transformer.covering.entropy import (
    ENTROPY,
    INDEX,
    KAPPA,
    C,
    G,
    S,
    a,
    b,
    epsilon,
    kappa,
    p,
)
from specbound.theory.transformer.covering.threshold import COST
from specbound.theory.transformer.networks import logScores, pairs
from specbound.theory.transformer.sharp.tails import for_members

SCORE_ENTROPY = Quantity(
    "H-bilinear",
    var("H_QK"),
    ENTROPY.value,
    "extension",
    (
        Definition(kappa, KAPPA.value),
        Definition(G, 1 + sqrt(2 * log(2 * n * T**2))),
        Definition(a, 2 * N * S * log(1 + 8 * C / epsilon)),
        Definition(b, 8 * N * G**2 / epsilon**2),
    ),
    (*INDEX, S >= 0, C >= 0, *counts(N, T, n), epsilon > 0),
)

_CLASS, _SIZE = Schatten[N, N, p, S, C], sqrt(minimum(N, N)) * tau
_HEADS, _COLUMNS = LowRank[N, N, S * tau**-p, C], Frobenius[N**2, 1, _SIZE]
_COVER = logScores[_CLASS, Z, X, epsilon]
_SETTING = (*SCORE_ENTROPY.hypotheses, eq(length[Z], T), rows[X] <= n * T, radius[X] <= 1)

BILINEAR_QK = Step(
    "bilinear-qk",
    "Covering only the scores",
    "extension",
    r"Attention needs only the scalars $x_s W_{QK} x_t^\top$ of the $nT^2$ pairs of tokens. On unit rows, "
    r"Theorem 4.1 holds for them with $G = 1 + \sqrt{2 \log(2nT^2)}$, which does not grow with the width.",
    (
        Claim(
            "scores-at-threshold",
            _COVER <= log(2) + COST,
            (*_SETTING, tau > 0),
            SCORE_ENTROPY.definitions[1:],
            (
                Have(
                    for_members(belongs(W, Plus[_HEADS, Frobenius[N, N, _SIZE]]), _CLASS),
                    Use("split", d=N, m=N),
                ),
                Use("cover-scores", A=_CLASS, A_1=_HEADS, R=_SIZE, B=1, e_1=epsilon / 2, e_2=epsilon / 2),
                Have(
                    logN[_HEADS, X, epsilon / 2] <= a * tau**-p,
                    Use("low-rank-cover", d=N, m=N, B=1, r=S * tau**-p, epsilon=epsilon / 2),
                ),
                Have(
                    logN[_COLUMNS, pairs[Z, X], epsilon / 2] <= log(2) + b * tau**2,
                    Use("pairs-rows"),
                    Use("pairs-radius", B=1),
                    Use(
                        "frobenius-cover",
                        d=N**2,
                        m=1,
                        F=_SIZE,
                        X=pairs[Z, X],
                        B=1,
                        K=n * T**2,
                        epsilon=epsilon / 2,
                    ),
                ),
            ),
        ),
        Claim(
            "bilinear-qk",
            _COVER <= SCORE_ENTROPY.value,
            _SETTING,
            SCORE_ENTROPY.definitions,
            (
                Have(a >= 0),
                Have(b >= 0),
                Have(forall([tau], [tau > 0], _COVER - log(2) <= COST), Use("scores-at-threshold")),
                Use("threshold-greatest", y=_COVER - log(2)),
            ),
        ),
    ),
    quantities=(SCORE_ENTROPY,),
)

STEPS = (BILINEAR_QK,)
