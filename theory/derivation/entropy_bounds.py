"""On the range of Dudley's integral, the entropy E(u) is continuous and below a sum of powers of u."""

from collections.abc import Callable
from functools import partial

from specbound.theory.derivation.entropy import INDEX, C, S, p
from specbound.theory.derivation.gap import (
    CLASS_HYPOTHESES,
    CLOSED_DEFINITIONS,
    CONTRIBUTIONS,
    ENTROPY,
    ENTROPY_DEFINITIONS,
    ENTROPY_INTEGRAL,
    G_1,
    LOGARITHMS,
    READOUT_WIDTH,
    REST,
    WIDTH,
    E,
    G,
    contribution,
    entropy_of,
    frozen_logarithm,
    kappa,
    matrix_entropy,
    matrix_parts,
    u,
)
from specbound.theory.derivation.network_cover import SCALES_ARE_POSITIVE
from specbound.theory.derivation.transformer import (
    KINDS,
    Kind,
    L,
    N,
    T,
    counts,
    in_every_layer,
    l,
    n,
    over_kinds,
    over_matrices,
)
from specbound.theory.hints import Have, Hint, Use
from specbound.theory.statement import Claim, Step
from specbound.theory.terms import (
    Term,
    eq,
    forall,
    function,
    log,
    node,
    sqrt,
    variables,
)

s, v = variables("s v")

CUT = 1 / sqrt(n)
IN_RANGE = (CUT <= u, u <= 1)
ALL_DEFINITIONS = (*ENTROPY_DEFINITIONS, *LOGARITHMS, *CONTRIBUTIONS, REST)
INTEGRAL = ENTROPY_INTEGRAL["integral"]


def continuous(body: Callable[[Term], Term]) -> Term:
    return node("continuous", function(v, body(v)), u)


def integrable(body: Term, low: Term = CUT) -> Term:
    return node("integrable", function(u, body), low, 1)


def is_integrable(body: Term) -> Use:
    return Use("integrable_continuous", f=function(u, body), a=CUT, b=1)


def decay(t: Term, p: Term, u: Term = u) -> Term:
    """With the logarithm frozen, this squared bounds H_j(u) - log 2."""
    return t * u ** -(p / (p + 2))


def decay_of(kind: Kind) -> Term:
    return decay(kind.at("t"), kind.at("p"))


def _matrix(kind: Kind) -> dict[str, Term]:
    return {name: kind.at(name) for name in "pSCs"}


_MATRIX = (*counts(N, n), *INDEX, S > 0, C > 0, s > 0, G > 0)
_ENTROPY = matrix_entropy(p, S, C, s, u)
_LOGARITHM = frozen_logarithm(C, s)
_CONTRIBUTION = contribution(p, S, _LOGARITHM, s)
_HEAD, _TAIL = matrix_parts(S, C, s, u)
_KAPPA_POSITIVE = Use("kappa-at-least-1", kappa=kappa(p))

_ONE_MATRIX = (
    Claim("width-positive", G > 0, counts(N, T, n), (WIDTH,)),
    Claim("readout-width-positive", G_1 > 0, counts(n), (READOUT_WIDTH,)),
    Claim("cut-in-range", CUT <= 1, counts(n)),
    Claim("matrix-entropy-nonnegative", _ENTROPY >= 0, (*_MATRIX, u > 0), proof=(_KAPPA_POSITIVE,)),
    Claim(
        "matrix-entropy-continuous", continuous(lambda v: matrix_entropy(p, S, C, s, v)), (*_MATRIX, u > 0)
    ),
    Claim("contribution-nonnegative", _CONTRIBUTION >= 0, _MATRIX, proof=(_KAPPA_POSITIVE,)),
    Claim(
        "frozen-logarithm",
        _ENTROPY <= log(2) + decay(_CONTRIBUTION, p) ** 2,
        (*_MATRIX, u > 0, CUT <= u),
        proof=(
            _KAPPA_POSITIVE,
            Have(1 / u <= sqrt(n)),
            Have(8 * C * s / u <= 8 * C * s * sqrt(n)),
            Have(log(1 + 8 * C * s / u) <= _LOGARITHM),
            Have(_HEAD <= 2 * N * S * _LOGARITHM),
            Use("power_le", x=_HEAD, y=2 * N * S * _LOGARITHM, z=2 / (p + 2)),
            Have(
                eq(
                    decay(_CONTRIBUTION, p) ** 2,
                    kappa(p) * (2 * N * S * _LOGARITHM) ** (2 / (p + 2)) * _TAIL ** (p / (p + 2)),
                )
            ),
            Have(kappa(p) * _TAIL ** (p / (p + 2)) >= 0),
            Have(
                kappa(p)
                * _TAIL ** (p / (p + 2))
                * ((2 * N * S * _LOGARITHM) ** (2 / (p + 2)) - _HEAD ** (2 / (p + 2)))
                >= 0
            ),
        ),
    ),
)

_PREPARE: tuple[Hint, ...] = (*SCALES_ARE_POSITIVE, Use("width-positive"))
SQUARES = over_matrices(lambda kind: decay_of(kind) ** 2)
FLOOR, _READOUT = (3 * L + 1) * log(2), 8 * G_1**2 / u**2


def _each_matrix(lemma: str) -> tuple[Use, ...]:
    return tuple(Use(lemma, **_matrix(kind)) for kind in KINDS)


_WHOLE_NETWORK = (
    Claim(
        "entropy-nonnegative",
        E[u] >= 0,
        (*CLASS_HYPOTHESES, u > 0),
        ENTROPY_DEFINITIONS,
        (
            *_PREPARE,
            Have(in_every_layer(over_kinds(entropy_of) >= 0), *_each_matrix("matrix-entropy-nonnegative")),
            Use("sum_nonnegative", f=function(l, over_kinds(entropy_of)), a=1, b=L),
        ),
    ),
    Claim(
        "entropy-continuous",
        continuous(lambda v: E[v]),
        (*CLASS_HYPOTHESES, u > 0),
        ENTROPY_DEFINITIONS,
        (
            *_PREPARE,
            *(
                Have(
                    in_every_layer(continuous(partial(entropy_of, kind))),
                    Use("matrix-entropy-continuous", **_matrix(kind)),
                    Use(
                        "continuous_congruence",
                        f=function(v, matrix_entropy(*_matrix(kind).values(), v)),
                        g=function(v, entropy_of(kind, v)),
                        x=u,
                    ),
                )
                for kind in KINDS
            ),
            Use("continuous_congruence", f=function(u, ENTROPY.value), g=function(u, E[u]), x=u),
        ),
    ),
    Claim(
        "entropy-integrable",
        integrable(sqrt(E[u])),
        CLASS_HYPOTHESES,
        ENTROPY_DEFINITIONS,
        (
            Use("cut-in-range"),
            Have(
                forall([u], IN_RANGE, continuous(lambda v: sqrt(E[v]))),
                Have(u > 0),
                Use("entropy-continuous"),
                Use("entropy-nonnegative"),
                Use("continuous_closed_sqrt", f=function(v, E[v]), x=u),
            ),
            Use("integrable_continuous", f=function(u, sqrt(E[u])), a=CUT, b=1),
        ),
    ),
    *(
        Claim(
            f"contribution-nonnegative-{kind.name}",
            in_every_layer(kind.at("t") >= 0),
            CLASS_HYPOTHESES,
            CLOSED_DEFINITIONS,
            (*_PREPARE, Use("contribution-nonnegative", **_matrix(kind))),
        )
        for kind in KINDS
    ),
    Claim(
        "entropy-bound",
        E[u] <= SQUARES + FLOOR + _READOUT,
        (*CLASS_HYPOTHESES, u > 0, CUT <= u),
        ALL_DEFINITIONS,
        (
            *_PREPARE,
            *(
                Have(
                    in_every_layer(entropy_of(kind) <= log(2) + decay_of(kind) ** 2),
                    Use("frozen-logarithm", **_matrix(kind)),
                )
                for kind in KINDS
            ),
            Use(
                "sum_le",
                f=function(l, over_kinds(entropy_of)),
                g=function(l, over_kinds(lambda kind: log(2) + decay_of(kind) ** 2)),
                a=1,
                b=L,
            ),
        ),
    ),
)


FROZEN = Step(
    "entropy-bound",
    "Freezing the logarithms",
    "reconstructed",
    r"On $[1/\sqrt{n}, 1]$ the entropy $E$ is continuous and the logarithm in $H_j$ is at most $\Lambda_j$, "
    r"so $H_j \le \log 2 + t_j^2 u^{-2p_j/(p_j+2)}$.",
    (*_ONE_MATRIX, *_WHOLE_NETWORK),
)

STEPS = (FROZEN,)
