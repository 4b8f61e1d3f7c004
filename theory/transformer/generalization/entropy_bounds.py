"""On the range of Dudley's integral, the entropy E(u) is continuous and below a sum of powers of u."""

from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term, forall, function, log, node, sqrt
from specbound.theory.transformer.constants import (
    ANY,
    KINDS,
    Kind,
    L,
    N,
    T,
    counts,
    for_each_kind,
    in_every_layer,
    l,
    n,
    over_kinds,
    over_matrices,
    positive,
    spectrum_hypotheses,
)
from specbound.theory.transformer.generalization.gap import (
    CONTRIBUTIONS,
    ENTROPY,
    G_1,
    LOGARITHMS,
    MATRIX_ENTROPIES,
    READOUT_WIDTH,
    WIDTH,
    E,
    G,
    define_contribution,
    define_entropy,
    define_kappa,
    define_logarithm,
    entropy_of,
    matrix_parts,
    u,
)
from specbound.theory.transformer.generalization.network_cover import SCALES_ARE_POSITIVE

CUT = 1 / sqrt(n)
FLOOR = (3 * L + 1) * log(2)


def in_range(formula: Term) -> Term:
    return forall([u], [CUT <= u, u <= 1], formula)


def continuous(body: Term) -> Term:
    """As a function of u, at u."""
    return node("continuous", function(u, body), u)


def decay(t: Term, p: Term) -> Term:
    """With the logarithm frozen, this squared bounds H_j(u) - log 2."""
    return t * u ** -(p / (p + 2))


def decay_of(kind: Kind) -> Term:
    return decay(kind.at("t"), kind.at("p"))


def _signs(kind: Kind) -> tuple[Term, ...]:
    return *spectrum_hypotheses(kind), *positive(kind, "C", "s", "kappa")


_kappa, _p, _S, _C, _s, _Lambda = map(ANY.at, ("kappa", "p", "S", "C", "s", "Lambda"))
_MATRIX = (*counts(N, n), G > 0, *_signs(ANY))
_CLOSED = (define_logarithm(ANY), define_contribution(ANY))
_HEAD, _TAIL = matrix_parts(_S, _C, _s, u)
_FROZEN_HEAD, _POWER = 2 * N * _S * _Lambda, 2 / (_p + 2)

_KAPPA_POSITIVE = Claim(
    "kappa-positive",
    in_every_layer(_kappa > 0),
    spectrum_hypotheses(ANY),
    (define_kappa(ANY),),
    (Use("kappa-at-least-1", kappa=_kappa, p=_p),),
)
_NONNEGATIVE = Claim(
    "matrix-entropy-nonnegative",
    in_every_layer(entropy_of(ANY) >= 0),
    (*_MATRIX, u > 0),
    (define_entropy(ANY),),
)
_CONTINUOUS = Claim(
    "matrix-entropy-continuous",
    in_every_layer(continuous(entropy_of(ANY))),
    (*_MATRIX, u > 0),
    (define_entropy(ANY),),
)
_CONTRIBUTION = Claim("contribution-positive", in_every_layer(ANY.at("t") > 0), _MATRIX, _CLOSED)
_FROZEN = Claim(
    "frozen-logarithm",
    in_every_layer(entropy_of(ANY) <= log(2) + decay_of(ANY) ** 2),
    (*_MATRIX, u > 0, CUT <= u),
    (define_entropy(ANY), *_CLOSED),
    (
        Have(1 / u <= sqrt(n)),
        Use("log_le", x=1 + 8 * _C * _s / u, y=1 + 8 * _C * _s * sqrt(n)),
        Have(_Lambda > 0),
        Have(log(1 + 8 * _C * _s / u) <= _Lambda),
        Use("power_le", x=_HEAD, y=_FROZEN_HEAD, z=_POWER),
        Have(_kappa * _TAIL ** (_p / (_p + 2)) * (_FROZEN_HEAD**_POWER - _HEAD**_POWER) >= 0),
    ),
)

SQUARES = over_matrices(lambda kind: decay_of(kind) ** 2)
# All that the closed forms need to know of E.
ENTROPY_FACTS = tuple(
    map(in_range, (E[u] >= 0, continuous(E[u]), E[u] <= SQUARES + FLOOR + 8 * G_1**2 / u**2))
)

_NETWORK = (*counts(L, N, n), G > 0, *(fact for kind in KINDS for fact in _signs(kind)))
_ENTROPIES = (*MATRIX_ENTROPIES, ENTROPY)
_SUMMAND = function(l, over_kinds(entropy_of))

# From the hypotheses of the theorem to those of the lemmas here.
SIGNS = (*SCALES_ARE_POSITIVE, *for_each_kind(_KAPPA_POSITIVE), Use("width-positive"))
CONTRIBUTIONS_ARE_POSITIVE = for_each_kind(_CONTRIBUTION)

FROZEN = Step(
    "entropy-bound",
    "Freezing the logarithms",
    "reconstructed",
    r"On $[1/\sqrt{n}, 1]$ the entropy $E$ is continuous and the logarithm in $H_j$ is at most $\Lambda_j$, "
    r"so $H_j \le \log 2 + t_j^2 u^{-2p_j/(p_j+2)}$.",
    (
        Claim("width-positive", G > 0, counts(N, T, n), (WIDTH,)),
        Claim("readout-width-positive", G_1 > 0, counts(n), (READOUT_WIDTH,)),
        Claim("cut-in-range", CUT <= 1, counts(n)),
        _KAPPA_POSITIVE,
        _NONNEGATIVE,
        _CONTINUOUS,
        _CONTRIBUTION,
        _FROZEN,
        Claim(
            "entropy-nonnegative",
            ENTROPY_FACTS[0],
            _NETWORK,
            _ENTROPIES,
            (
                Have(u > 0),
                *for_each_kind(_NONNEGATIVE),
                Use("sum_nonnegative", f=_SUMMAND, a=1, b=L),
                Use(ENTROPY.formula),
            ),
        ),
        Claim(
            "entropy-continuous",
            ENTROPY_FACTS[1],
            _NETWORK,
            _ENTROPIES,
            (Have(u > 0), *for_each_kind(_CONTINUOUS)),
        ),
        Claim(
            "entropy-bound",
            ENTROPY_FACTS[2],
            _NETWORK,
            (*_ENTROPIES, *LOGARITHMS, *CONTRIBUTIONS),
            (
                Have(u > 0),
                *for_each_kind(_FROZEN),
                Use(
                    "sum_le",
                    f=_SUMMAND,
                    g=function(l, over_kinds(lambda kind: log(2) + decay_of(kind) ** 2)),
                    a=1,
                    b=L,
                ),
                Use(ENTROPY.formula),
            ),
        ),
    ),
)

STEPS = (FROZEN,)
