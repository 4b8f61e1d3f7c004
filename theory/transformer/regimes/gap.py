"""Theorem 3.1 for identical layers, with one logarithm for all matrices and the layers summed.

Each kind of matrix has its own index and Schatten bound. A regime's theorem is an instance of `regime-gap`.
"""

from specbound.theory.library.learning import (
    MODEL_CLASS,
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
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import (
    Term,
    as_term,
    eq,
    forall,
    function,
    log,
    maximum,
    sqrt,
    substitute,
    var,
    variables,
)
from specbound.theory.transformer.constants import (
    ALPHA,
    KINDS,
    B,
    C_w,
    Kind,
    L,
    L_phi,
    N,
    T,
    alpha,
    counts,
    in_every_layer,
    l,
    layer_constant,
    n,
    over_kinds,
    over_matrices,
    sensitivities,
)
from specbound.theory.transformer.covering.entropy import INDEX, KAPPA, C, Lambda, S, kappa, p
from specbound.theory.transformer.generalization.gap import (
    CLOSED_DEFINITIONS,
    ENTROPY_INTEGRAL,
    LOSS_HYPOTHESES,
    READOUT_WIDTH,
    REST,
    WIDTH,
    B_loss,
    I,
    L_loss,
    R,
    contribution,
    delta,
    leading_factor,
    p_max,
    rademacher_bound,
    rest,
)
from specbound.theory.transformer.generalization.network_cover import MODEL
from specbound.theory.transformer.regimes.orders import SAME_RHO, geometric
from specbound.theory.transformer.regimes.summation import NORMS, rho

a, c, g, m, s, t, Phi, x, y, gamma, Lambda_1, T_rss = variables("a c g m s t Phi x y gamma Lambda_1 T_rss")
# The class has a name of its own here, because a regime's F is a Frobenius norm.
NETWORKS = var("Networks", MODEL_CLASS)
_C_V, _C_M = NORMS[1:]
SENSITIVITY = {kind: as_term(value) for kind, value in sensitivities(_C_V, _C_M, as_term(1)).items()}


def shared(kind: Kind, quantity: str) -> Term:
    """The value that a quantity of this kind of matrix has in every layer."""
    return var(f"{quantity}_{kind.name}")


def logarithmic_factor(p: Term) -> Term:
    return Lambda ** (1 / (p + 2)) * (L_phi * g) ** (p / (p + 2))


def depth_exponent(p: Term) -> Term:
    """The power of alpha in the square of a leading factor."""
    return 2 * p / (p + 2)


def last_square(p: Term, S: Term, gamma: Term) -> Term:
    """The square of the leading factor in the last layer, where alpha is 1."""
    return S ** (2 / (p + 2)) * (gamma * L) ** depth_exponent(p) * N ** (2 * (p + 1) / (p + 2))


def _largest_logarithm(m: Term) -> Term:
    return log(1 + 48 * L * m * maximum(rho, 1) ** (L - 1) * sqrt(n))


def regime_gap(constant: Term) -> Term:
    complexity = 4 + 12 * (constant * Phi * T_rss + rest)
    return 2 * L_loss * C_w / sqrt(n) * complexity + B_loss * sqrt(log(2 / delta) / (2 * n))


_GAIN = maximum(rho, L_phi * _C_M)
RHO = Definition(rho, layer_constant(L_phi, *NORMS))
TOKEN_FACTOR = Definition(g, 1 + sqrt(2 * log(2 * n * T)))
LOGARITHM = Definition(Lambda, _largest_logarithm(_GAIN))
DEFINITIONS = (RHO, LOGARITHM, TOKEN_FACTOR, READOUT_WIDTH, REST)

_SCALE = Definition(s, 6 * L * L_phi * gamma * a)
_OWN_LOGARITHM = log(1 + 8 * C * s * sqrt(n))
_OURS, _THEIRS = contribution(kappa, p, S, Lambda_1, s), leading_factor(p, S, gamma, a)
_ONE_MATRIX = (*INDEX, S > 0, gamma > 0, a > 0, L_phi > 0, *counts(L, N, n, T))
_CONSTANTS = (Definition(kappa, KAPPA.value), WIDTH, TOKEN_FACTOR, _SCALE)

_ONE_MATRIX_CLAIMS = (
    Claim(
        "regime-amplification",
        rho ** (L - l) <= maximum(rho, 1) ** (L - 1),
        (rho > 0, l >= 1, l <= L),
        proof=(
            Use("power_le", x=rho, y=maximum(rho, 1), z=L - l),
            Have(log(maximum(rho, 1)) >= 0),
            Use("exp_le", x=(L - l) * log(maximum(rho, 1)), y=(L - 1) * log(maximum(rho, 1))),
        ),
    ),
    Claim(
        "regime-logarithm",
        _OWN_LOGARITHM <= log(1 + 48 * L * m * y * sqrt(n)),
        (*counts(L, n), C > 0, gamma > 0, L_phi > 0, a > 0, a <= y, L_phi * C * gamma <= m),
        (_SCALE,),
        (
            Have(m > 0),
            Have(L_phi * C * gamma * a <= m * y),
            Have(L * sqrt(n) * (m * y - L_phi * C * gamma * a) >= 0),
            Use("log_le", x=1 + 8 * C * s * sqrt(n), y=1 + 48 * L * m * y * sqrt(n)),
        ),
    ),
    Claim(
        "regime-contribution",
        _OURS <= 7 * Phi * _THEIRS,
        (*_ONE_MATRIX, Lambda_1 > 0, Lambda_1 <= Lambda, logarithmic_factor(p) <= Phi),
        _CONSTANTS,
        (
            Have(g > 0),
            Use("leading-factor", Lambda=Lambda_1, alpha=a),
            Use("power_le", x=Lambda_1, y=Lambda, z=1 / (p + 2)),
            Have(
                _THEIRS * (L_phi * g) ** (p / (p + 2)) * (Lambda ** (1 / (p + 2)) - Lambda_1 ** (1 / (p + 2)))
                >= 0
            ),
            Have(_THEIRS * (Phi - logarithmic_factor(p)) >= 0),
        ),
    ),
    Claim(
        "regime-square",
        t**2 <= 49 * Phi**2 * last_square(p, S, gamma) * a ** depth_exponent(p),
        (*INDEX, S > 0, gamma > 0, a > 0, *counts(L, N), t >= 0, t <= 7 * Phi * _THEIRS),
        proof=(
            Have(7 * Phi * _THEIRS + t >= 0),
            Have((7 * Phi * _THEIRS - t) * (7 * Phi * _THEIRS + t) >= 0),
        ),
    ),
    Claim(
        "regime-matrix",
        t**2 <= 49 * Phi**2 * last_square(p, S, gamma) * a ** depth_exponent(p),
        (
            *(*_ONE_MATRIX, C > 0, rho > 0, l >= 1, l <= L, eq(a, rho ** (L - l))),
            *(L_phi * C * gamma <= m, eq(Lambda, _largest_logarithm(m)), logarithmic_factor(p) <= Phi),
        ),
        (*_CONSTANTS, Definition(Lambda_1, _OWN_LOGARITHM), Definition(t, _OURS)),
        (
            *map(Use, ("regime-amplification", "kappa-at-least-1", "width-positive")),
            Have(s > 0),
            Have(Lambda_1 > 0),
            Use("regime-logarithm", y=maximum(rho, 1) ** (L - 1)),
            Use("regime-contribution"),
            Have(t >= 0),
            Use("regime-square"),
        ),
    ),
)


def _last_square(kind: Kind) -> Term:
    return last_square(shared(kind, "p"), shared(kind, "S"), SENSITIVITY[kind])


def _bound_on_square(kind: Kind) -> Term:
    return shared(kind, "c") * alpha[l] ** shared(kind, "theta")


_SQUARES = over_matrices(lambda kind: kind.at("t") ** 2)
_SUMMED = Claim(
    "regime-layers",
    _SQUARES <= over_kinds(lambda kind: shared(kind, "c") * geometric(shared(kind, "theta"))),
    (
        *(*counts(L), rho > 0, SAME_RHO),
        *(in_every_layer(kind.at("t") ** 2 <= _bound_on_square(kind)) for kind in KINDS),
    ),
    (ALPHA,),
    (
        Use("identical-alpha-positive"),
        *(
            hint
            for kind in KINDS
            for hint in (
                Use(
                    "layer-sum",
                    f=function(l, _bound_on_square(kind)),
                    c=shared(kind, "c"),
                    theta=shared(kind, "theta"),
                ),
                Use(
                    "sum_le",
                    f=function(l, kind.at("t") ** 2),
                    g=function(l, _bound_on_square(kind)),
                    a=1,
                    b=L,
                ),
            )
        ),
    ),
)
_ROOT = Claim(
    "regime-root",
    (1 + p_max / 2) * sqrt(x) <= c * Phi * t,
    (x >= 0, Phi >= 0, t >= 0, p_max >= 0, x <= 49 * Phi**2 * y, y <= t**2, 7 * (1 + p_max / 2) <= c),
    proof=(
        Use("sqrt_square", x=x),
        Have(Phi**2 * (t**2 - y) >= 0),
        Use("square-comparison", x=sqrt(x), y=7 * Phi * t),
        Have((1 + p_max / 2) * (7 * Phi * t - sqrt(x)) >= 0),
        Have(Phi * t * (c - 7 * (1 + p_max / 2)) >= 0),
    ),
)

_ALL_SQUARES = over_kinds(lambda kind: _last_square(kind) * geometric(depth_exponent(shared(kind, "p"))))
_SPECTRA = (
    *(*counts(L, N, T, n), L_phi > 0, *(norm > 0 for norm in NORMS), p_max <= 2),
    *(
        fact
        for p_j, S_j in ((shared(kind, "p"), shared(kind, "S")) for kind in KINDS)
        for fact in (p_j >= 0, p_j <= p_max, S_j > 0, logarithmic_factor(p_j) <= Phi)
    ),
    *(Phi >= 0, 7 * (1 + p_max / 2) <= c, T_rss >= 0, _ALL_SQUARES <= T_rss**2),
)
_IN_EVERY_LAYER = {
    f"{quantity}_{kind.name}": function(l, shared(kind, quantity)) for kind in KINDS for quantity in "pSC"
}
_IDENTICAL = {**{(name, 1): value for name, value in _IN_EVERY_LAYER.items()}, B.symbol: as_term(1)}
_PER_LAYER = tuple(
    Definition(each.symbol, substitute(each.value, _IDENTICAL))
    for each in CLOSED_DEFINITIONS
    if each not in DEFINITIONS
)
_INTEGRAL_BOUND = c * Phi * T_rss + rest


def _matrix_bound(kind: Kind) -> Have:
    p_j, S_j, C_j = (shared(kind, quantity) for quantity in "pSC")
    return Have(
        in_every_layer(
            kind.at("t") ** 2 <= 49 * Phi**2 * _last_square(kind) * alpha[l] ** depth_exponent(p_j)
        ),
        Use("alpha-is-a-power"),
        Have(eq(kind.at("gamma"), SENSITIVITY[kind])),
        Use(
            "regime-matrix",
            p=p_j,
            S=S_j,
            C=C_j,
            gamma=SENSITIVITY[kind],
            a=alpha[l],
            m=_GAIN,
            Lambda_1=kind.at("Lambda"),
            **{name: kind.at(name) for name in ("kappa", "s", "t")},
        ),
    )


_INTEGRAL = Claim(
    "regime-integral",
    ENTROPY_INTEGRAL["rss"] <= _INTEGRAL_BOUND,
    _SPECTRA,
    (*DEFINITIONS, *_PER_LAYER),
    (
        Have(rho > 0),
        Have(p_max >= 0),
        *(Have(shared(kind, "p") <= 2) for kind in KINDS),
        *(Have(L_phi * shared(kind, "C") * SENSITIVITY[kind] <= _GAIN) for kind in KINDS),
        Have(SAME_RHO),
        Use("identical-alpha-positive"),
        Have(in_every_layer(eq(alpha[l], rho ** (L - l))), Use("identical-alpha"), name="alpha-is-a-power"),
        *map(_matrix_bound, KINDS),
        Use(
            "regime-layers",
            **{f"c_{kind.name}": 49 * Phi**2 * _last_square(kind) for kind in KINDS},
            **{f"theta_{kind.name}": depth_exponent(shared(kind, "p")) for kind in KINDS},
        ),
        Use("sum_nonnegative", f=_SQUARES.args[0], a=1, b=L),
        Use("regime-root", x=_SQUARES, y=_ALL_SQUARES, t=T_rss),
    ),
)

TASK = (
    *(*LOSS_HYPOTHESES, C_w > 0, eq(samples[P], n), eq(tokens[P], T), reach[P] <= 1),
    *(lossSlope[P] <= L_loss, lossRange[P] <= B_loss),
)
CLASS = tuple(substitute(fact, {**_IDENTICAL, F.symbol: NETWORKS}) for fact in MODEL)


def rarely_exceeded(gap: Term) -> Term:
    return chance[P, Deviates[NETWORKS, P, gap]] <= delta


_COMPLEXITY = rademacher_bound(_INTEGRAL_BOUND)
_ON_EVERY_SAMPLE = forall([Z], [drawn[Z, P]], rademacher[NETWORKS, Z] <= _COMPLEXITY)
_LARGER_INTEGRAL = Claim(
    "regime-larger-integral",
    x <= rademacher_bound(y),
    (*counts(n), C_w > 0, x <= R, eq(R, rademacher_bound(I)), I <= y),
    proof=(Have(C_w / sqrt(n) * (y - I) >= 0),),
)
_RADEMACHER = Claim(
    "regime-rademacher",
    _ON_EVERY_SAMPLE,
    (*_SPECTRA, *TASK, *CLASS),
    (*DEFINITIONS, *_PER_LAYER, Definition(I, ENTROPY_INTEGRAL["rss"]), Definition(R, rademacher_bound(I))),
    (
        *map(Use, ("drawn-size", "drawn-length", "drawn-radius", "regime-integral")),
        Use("rademacher-rss", F=NETWORKS, B=1, **_IN_EVERY_LAYER),
        Use("regime-larger-integral", x=rademacher[NETWORKS, Z], y=_INTEGRAL_BOUND),
    ),
)
GAP_CLAIM = Claim(
    "regime-gap",
    rarely_exceeded(regime_gap(c)),
    (*_SPECTRA, *TASK, *CLASS),
    DEFINITIONS,
    (
        Have(_ON_EVERY_SAMPLE, Use("regime-rademacher")),
        Use("gap-from-complexity", F=NETWORKS, R=_COMPLEXITY, Omega=0),
    ),
)

STEPS = (
    Step(
        "regime-gap",
        "The gap for identical layers",
        "reconstructed",
        r"When all layers obey the same bounds and $B = 1$, one logarithm $\Lambda$ serves for every matrix, "
        r"and the squares of the leading factors add up to geometric sums. Any $T_{rss}$ above the root of "
        r"their total then bounds the rss form of Theorem 3.1.",
        (*_ONE_MATRIX_CLAIMS, _SUMMED, _ROOT, _INTEGRAL, _LARGER_INTEGRAL, _RADEMACHER, GAP_CLAIM),
    ),
)
