"""Theorem 3.1, and the price of choosing its class after training."""

from specbound.theory.library.learning import (
    Deviates,
    F,
    P,
    Z,
    chance,
    drawn,
    lossRange,
    lossSlope,
    rademacher,
    reach,
    samples,
    tokens,
)
from specbound.theory.library.monotone import monotone_claims
from specbound.theory.logic.hints import Have, Induct, Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import (
    PI,
    Sum,
    Term,
    ceil,
    eq,
    exp,
    forall,
    function,
    integer,
    log,
    sqrt,
    variables,
)
from specbound.theory.transformer.constants import B, T, counts, k, n
from specbound.theory.transformer.generalization.gap import (
    FORMS,
    GAP,
    GAP_FROM_COMPLEXITY,
    LOSS_HYPOTHESES,
    PENALTY,
    B_loss,
    L_loss,
    Omega,
    R,
    delta,
    form_definitions,
    form_hypotheses,
    gap_bound,
    grid_M,
    omega,
)
from specbound.theory.transformer.generalization.network_cover import MODEL
from specbound.theory.transformer.generalization.network_facts import COVERED_BY_EVENTS, K, bad, event

eta, x = variables("eta x")

_LOSS = (*LOSS_HYPOTHESES, Omega >= 0, eq(samples[P], n), lossSlope[P] <= L_loss, lossRange[P] <= B_loss)
_DATA = (eq(tokens[P], T), reach[P] <= B)
_RARELY_EXCEEDED = chance[P, Deviates[F, P, gap_bound(R)]] <= delta * exp(-Omega)
_ON_EVERY_SAMPLE = forall([Z], [drawn[Z, P]], rademacher[F, Z] <= R)
_CONFIDENCE = log(2 / delta) + Omega
_SLACK = B_loss * sqrt(_CONFIDENCE / (2 * n))

THEOREM = Step(
    "theorem-3.1",
    "The generalization gap",
    "reconstructed",
    r"Let the loss take values in $[0, B_{loss}]$ and be $L_{loss}$-Lipschitz in the output. Over $n$ "
    r"independent samples, with probability at least $1 - \delta e^{-\Omega}$, the risk and the training "
    r"risk of every network of the class differ by at most $2 L_{loss} R + B_{loss} \sqrt{(\log(2/\delta) + "
    r"\Omega) / (2n)}$. For a class fixed in advance, take $\Omega = 0$.",
    (
        *monotone_claims(GAP_FROM_COMPLEXITY),
        Claim(
            "gap-from-complexity",
            _RARELY_EXCEEDED,
            (*counts(n), *_LOSS, _ON_EVERY_SAMPLE),
            proof=(
                Have(log(2 / delta) >= 0),
                Use("contraction"),
                *(Use("symmetrization", side=side) for side in (1, -1)),
                *(Use("mcdiarmid", side=side, x=_SLACK, t=gap_bound(R)) for side in (1, -1)),
                Use("union-of-sides", t=gap_bound(R)),
                Have(eq(-2 * n * _SLACK**2 / B_loss**2, -_CONFIDENCE)),
                Have(eq(exp(-2 * n * _SLACK**2 / B_loss**2), delta * exp(-Omega) / 2)),
            ),
        ),
        *(
            Claim(
                f"theorem-3.1-{form}",
                _RARELY_EXCEEDED,
                (*form_hypotheses(form), *MODEL, *_LOSS, *_DATA),
                form_definitions(form),
                (
                    Have(
                        _ON_EVERY_SAMPLE,
                        Use("drawn-size"),
                        Use("drawn-length"),
                        Use("drawn-radius"),
                        Use(f"rademacher-{form}"),
                    ),
                    Use("gap-from-complexity"),
                ),
            )
            for form in FORMS
        ),
    ),
    quantities=(GAP_FROM_COMPLEXITY, *GAP.values()),
)

_NORMALIZER = PI**2 / 3 - 1
_NATURAL = (integer(K), K >= 0)
_WEIGHT = exp(-omega(k))
_EXPONENT = ceil(log(x) / log(eta))
_LEVEL = delta * exp(-Omega)


def _weights_up_to(K: Term) -> Term:
    return Sum(_WEIGHT, k, -K, K)


PEELING = Step(
    "peeling",
    "Choosing the class after training",
    "reconstructed",
    r"The weights $e^{-\omega(k)}$ over the integers add up to at most 1, as do equal weights on the $2M + "
    r"1$ points of the grid. So if the bound holds for each value of an integer $k$ with $\omega(k)$ added "
    r"to $\Omega$, it holds for all of them at once, and $k$ may be chosen after training. Each norm and "
    r"each $S_j$ is rounded up to a power $\eta^k$, which costs at most the factor $\eta$.",
    (
        Claim("peeling-normalizer", _NORMALIZER >= 1, proof=(Use("basel", K=1),)),
        Claim(
            "peeling-price", omega(k) >= 0, proof=(Use("peeling-normalizer"), Have((1 + abs(k)) ** 2 >= 1))
        ),
        Claim(
            "peeling-weight",
            eq(_NORMALIZER * _WEIGHT, 1 / (1 + abs(k)) ** 2),
            proof=(Use("peeling-normalizer"),),
        ),
        Claim(
            "peeling-partial-sums",
            forall([K], _NATURAL, eq(_NORMALIZER * _weights_up_to(K), 2 * Sum(1 / k**2, k, 1, K + 1) - 1)),
            proof=(
                Induct(
                    base=(
                        Use("sum_last", f=function(k, _WEIGHT), a=0, b=0),
                        Use("sum_last", f=function(k, 1 / k**2), a=1, b=1),
                        Use("peeling-weight", k=0),
                    ),
                    step=(
                        Use("sum_last", f=function(k, _WEIGHT), a=-(K + 1), b=K + 1),
                        Use("sum_first", f=function(k, _WEIGHT), a=-(K + 1), b=K),
                        Use("sum_last", f=function(k, 1 / k**2), a=1, b=K + 1 + 1),
                        Use("peeling-weight", k=K + 1),
                        Use("peeling-weight", k=-(K + 1)),
                    ),
                ),
            ),
        ),
        Claim(
            "peeling-weights",
            _weights_up_to(K) <= 1,
            _NATURAL,
            proof=(
                Use("peeling-normalizer"),
                Use("peeling-partial-sums", K=K),
                Use("basel", K=K + 1),
                Use("cancel_le", c=_NORMALIZER, x=1 - _weights_up_to(K)),
            ),
        ),
        Claim(
            "peeling-grid-weights", eq(Sum(exp(-log(2 * grid_M + 1)), k, 0, 2 * grid_M), 1), counts(grid_M)
        ),
        Claim(
            "peeling-rounds-up",
            x <= eta**_EXPONENT,
            (x > 0, eta > 1),
            proof=(Have(log(x) <= _EXPONENT * log(eta)),),
        ),
        Claim(
            "peeling-rounding-cost",
            eta**_EXPONENT <= eta * x,
            (x > 0, eta > 1),
            proof=(Have(_EXPONENT * log(eta) <= log(eta) + log(x)),),
        ),
        Claim(
            "peeling",
            chance[P, bad] <= _LEVEL,
            (
                delta > 0,
                *COVERED_BY_EVENTS,
                forall([k], [integer(k)], chance[P, event[k]] <= delta * exp(-(Omega + omega(k)))),
            ),
            proof=(
                Use("peeling-normalizer"),
                Have(
                    forall([K], _NATURAL, Sum(chance[P, event[k]], k, -K, K) <= _LEVEL),
                    Use(
                        "sum_le",
                        f=function(k, chance[P, event[k]]),
                        g=function(k, _LEVEL * _WEIGHT),
                        a=-K,
                        b=K,
                    ),
                    Use("peeling-weights"),
                    Have(_LEVEL * (1 - _weights_up_to(K)) >= 0),
                ),
                Use("union-over-integers", x=_LEVEL),
            ),
        ),
    ),
    quantities=(PENALTY,),
)

STEPS = (THEOREM, PEELING)
