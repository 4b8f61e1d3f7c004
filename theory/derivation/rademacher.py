"""The Rademacher complexity of the network: Dudley's integral of its entropy, and two closed forms above it."""

from collections.abc import Callable

from specbound.theory.derivation.classes import radius
from specbound.theory.derivation.entropy import INDEX, C, S, p
from specbound.theory.derivation.gap import (
    CLASS_HYPOTHESES,
    CLOSED_DEFINITIONS,
    CONTRIBUTIONS,
    ENTROPY,
    ENTROPY_DEFINITIONS,
    ENTROPY_INTEGRAL,
    FORMS,
    G_1,
    LARGEST_INDEX,
    LOGARITHMS,
    MATRIX_ENTROPIES,
    RADEMACHER,
    READOUT_WIDTH,
    REST,
    WIDTH,
    E,
    G,
    I,
    R,
    contribution,
    entropy_of,
    form_definitions,
    form_hypotheses,
    frozen_logarithm,
    kappa,
    matrix_entropy,
    matrix_parts,
    p_max,
    rademacher_bound,
    rest,
    u,
)
from specbound.theory.derivation.network_cover import MODEL, SAMPLE, SCALES_ARE_POSITIVE
from specbound.theory.derivation.networks import (
    F,
    Z,
    f,
    first,
    hidden,
    in_class,
    logOut,
    output,
    rademacher,
    readout,
)
from specbound.theory.derivation.transformer import (
    INPUT_BOUND,
    KINDS,
    C_w,
    Kind,
    L,
    N,
    T,
    counts,
    in_every_layer,
    l,
    n,
    nested_function,
    over_kinds,
    over_matrices,
)
from specbound.theory.hints import Have, Hint, Use
from specbound.theory.statement import Claim, Step, expand
from specbound.theory.terms import (
    Family,
    Integral,
    Term,
    as_term,
    eq,
    forall,
    function,
    log,
    node,
    sqrt,
    variables,
)

a, c, s, t, v, x = variables("a c s t v x")
bound = Family("bound")

CUT = 1 / sqrt(n)
_RANGE = (CUT <= u, u <= 1)
_ALL_DEFINITIONS = (*ENTROPY_DEFINITIONS, *LOGARITHMS, *CONTRIBUTIONS, REST)
_INTEGRAL = ENTROPY_INTEGRAL["integral"]


def _continuous(body: Callable[[Term], Term]) -> Term:
    return node("continuous", function(v, body(v)), u)


def _integrable(body: Term, low: Term = CUT) -> Term:
    return node("integrable", function(u, body), low, 1)


def _is_integrable(body: Term) -> Use:
    return Use("integrable_continuous", f=function(u, body), a=CUT, b=1)


def _decay(t: Term, p: Term, u: Term = u) -> Term:
    """With the logarithm frozen, this squared bounds H_j(u) - log 2."""
    return t * u ** -(p / (p + 2))


def _decay_of(kind: Kind) -> Term:
    return _decay(kind.at("t"), kind.at("p"))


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
        "matrix-entropy-continuous", _continuous(lambda v: matrix_entropy(p, S, C, s, v)), (*_MATRIX, u > 0)
    ),
    Claim("contribution-nonnegative", _CONTRIBUTION >= 0, _MATRIX, proof=(_KAPPA_POSITIVE,)),
    Claim(
        "frozen-logarithm",
        _ENTROPY <= log(2) + _decay(_CONTRIBUTION, p) ** 2,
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
                    _decay(_CONTRIBUTION, p) ** 2,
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
_SQUARES = over_matrices(lambda kind: _decay_of(kind) ** 2)
_FLOOR, _READOUT = (3 * L + 1) * log(2), 8 * G_1**2 / u**2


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
        _continuous(lambda v: E[v]),
        (*CLASS_HYPOTHESES, u > 0),
        ENTROPY_DEFINITIONS,
        (
            *_PREPARE,
            *(
                Have(
                    in_every_layer(_continuous(lambda v: entropy_of(kind, v))),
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
        _integrable(sqrt(E[u])),
        CLASS_HYPOTHESES,
        ENTROPY_DEFINITIONS,
        (
            Use("cut-in-range"),
            Have(
                forall([u], _RANGE, _continuous(lambda v: sqrt(E[v]))),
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
        E[u] <= _SQUARES + _FLOOR + _READOUT,
        (*CLASS_HYPOTHESES, u > 0, CUT <= u),
        _ALL_DEFINITIONS,
        (
            *_PREPARE,
            *(
                Have(
                    in_every_layer(entropy_of(kind) <= log(2) + _decay_of(kind) ** 2),
                    Use("frozen-logarithm", **_matrix(kind)),
                )
                for kind in KINDS
            ),
            Use(
                "sum_le",
                f=function(l, over_kinds(entropy_of)),
                g=function(l, over_kinds(lambda kind: log(2) + _decay_of(kind) ** 2)),
                a=1,
                b=L,
            ),
        ),
    ),
)

_DECAY = (*INDEX, t >= 0, a > 0, a <= 1)
_REST_DENSITY = sqrt(_FLOOR) + sqrt(8) * G_1 / u
_ROOT_BOUND = bound[u] + _REST_DENSITY

_INTEGRALS = (
    Claim(
        "decay-integrable",
        _integrable(_decay(t, p), a),
        _DECAY,
        proof=(Use("integrable_continuous", f=function(u, _decay(t, p)), b=1),),
    ),
    Claim(
        "decay-integral",
        Integral(_decay(t, p), u, a, 1) <= (1 + p / 2) * t,
        _DECAY,
        proof=(
            Use("decay-integrable"),
            Use(
                "integral_antiderivative",
                f=function(u, _decay(t, p)),
                g=function(u, (1 + p / 2) * t * u ** (2 / (p + 2))),
                b=1,
            ),
            Have((1 + p / 2) * t * a ** (2 / (p + 2)) >= 0),
        ),
    ),
    Claim(
        "rest-integral",
        Integral(_REST_DENSITY, u, CUT, 1) <= rest,
        (*counts(L, n), G_1 > 0),
        (REST,),
        (
            Use("cut-in-range"),
            Use(
                "integral_antiderivative",
                f=function(u, _REST_DENSITY),
                g=function(u, sqrt(_FLOOR) * u + sqrt(8) * G_1 * log(u)),
                a=CUT,
                b=1,
            ),
            Have(sqrt(_FLOOR) * CUT >= 0),
        ),
    ),
    Claim(
        "root-of-sum",
        sqrt(x) <= a + c + t,
        (a >= 0, c >= 0, t >= 0, x >= 0, x <= a**2 + c**2 + t**2),
        proof=(Have(x <= (a + c + t) ** 2),),
    ),
    Claim(
        "integral-below-bound",
        _INTEGRAL <= Integral(bound[u], u, CUT, 1) + rest,
        (
            *CLASS_HYPOTHESES,
            forall([u], _RANGE, _continuous(lambda v: bound[v])),
            forall([u], _RANGE, bound[u] >= 0),
            forall([u], _RANGE, _SQUARES <= bound[u] ** 2),
        ),
        _ALL_DEFINITIONS,
        (
            Use("cut-in-range"),
            Use("readout-width-positive"),
            Use("entropy-integrable"),
            Use("rest-integral"),
            Have(forall([u], _RANGE, E[u] >= 0), Have(u > 0), Use("entropy-nonnegative")),
            Have(
                forall([u], _RANGE, sqrt(E[u]) <= _ROOT_BOUND),
                Have(u > 0),
                Use("entropy-bound"),
                Use("root-of-sum", x=E[u], a=bound[u], c=sqrt(_FLOOR), t=sqrt(8) * G_1 / u),
            ),
            *map(_is_integrable, (bound[u], _REST_DENSITY, _ROOT_BOUND)),
            Use("integral_add", f=function(u, bound[u]), g=function(u, _REST_DENSITY), a=CUT, b=1),
            Use("integral_le", f=function(u, sqrt(E[u])), g=function(u, _ROOT_BOUND), a=CUT, b=1),
        ),
    ),
)

_DECAYS = over_matrices(_decay_of)
_ROOT_SUM_SQUARES = sqrt(over_matrices(lambda kind: kind.at("t") ** 2))
_CONTRIBUTIONS_ARE_NONNEGATIVE = tuple(Use(f"contribution-nonnegative-{kind.name}") for kind in KINDS)
_ABSTRACT = (
    *counts(L, n),
    *(
        in_every_layer(fact)
        for kind in KINDS
        for fact in (kind.at("p") >= 0, kind.at("p") <= 2, kind.at("t") >= 0)
    ),
)


def _x(kind: Kind, layer: Term = l) -> Term:
    return kind.at("x", layer)


def _weighted(kind: Kind) -> Term:
    return (1 + kind.at("p") / 2) * kind.at("t")


_QK_AND_V = _decay_of(KINDS[0]) + _decay_of(KINDS[1])
_CLOSED_FORMS = (
    Claim(
        "sum-of-squares",
        over_matrices(lambda kind: _x(kind) ** 2) <= over_matrices(_x) ** 2,
        (*counts(L), *(in_every_layer(_x(kind) >= 0) for kind in KINDS)),
        proof=(
            Have(
                in_every_layer(over_kinds(lambda kind: _x(kind) ** 2) <= over_matrices(_x) * over_kinds(_x)),
                Use("sum_term_le", f=function(l, over_kinds(_x)), j=l, a=1, b=L),
                Have(over_kinds(lambda kind: _x(kind) ** 2) <= over_kinds(_x) ** 2),
                Have(over_kinds(_x) * (over_matrices(_x) - over_kinds(_x)) >= 0),
            ),
            Use(
                "sum_le",
                f=function(l, over_kinds(lambda kind: _x(kind) ** 2)),
                g=function(l, over_matrices(_x) * over_kinds(_x)),
                a=1,
                b=L,
            ),
        ),
    ),
    Claim(
        "decays-integral",
        Integral(_DECAYS, u, CUT, 1) <= over_matrices(_weighted),
        _ABSTRACT,
        proof=(
            Use("cut-in-range"),
            _is_integrable(_DECAYS),
            Have(in_every_layer(_integrable(over_kinds(_decay_of))), _is_integrable(over_kinds(_decay_of))),
            Use("integral_sum", f=nested_function([l, u], over_kinds(_decay_of)), a=1, b=L, u=CUT, v=1),
            Have(
                in_every_layer(Integral(over_kinds(_decay_of), u, CUT, 1) <= over_kinds(_weighted)),
                *(
                    Use(lemma, t=kind.at("t"), p=kind.at("p"), a=CUT)
                    for kind in KINDS
                    for lemma in ("decay-integrable", "decay-integral")
                ),
                _is_integrable(_QK_AND_V),
                Use(
                    "integral_add",
                    f=function(u, _decay_of(KINDS[0])),
                    g=function(u, _decay_of(KINDS[1])),
                    a=CUT,
                    b=1,
                ),
                Use("integral_add", f=function(u, _QK_AND_V), g=function(u, _decay_of(KINDS[2])), a=CUT, b=1),
            ),
            Use(
                "sum_le",
                f=function(l, Integral(over_kinds(_decay_of), u, CUT, 1)),
                g=function(l, over_kinds(_weighted)),
                a=1,
                b=L,
            ),
        ),
    ),
    Claim(
        "integral-below-sum",
        _INTEGRAL <= ENTROPY_INTEGRAL["sum"],
        CLASS_HYPOTHESES,
        _ALL_DEFINITIONS,
        (
            *_CONTRIBUTIONS_ARE_NONNEGATIVE,
            Use("entropy-integrable"),
            Have(forall([u], _RANGE, E[u] >= 0), Have(u > 0), Use("entropy-nonnegative")),
            Have(
                forall(
                    [u],
                    _RANGE,
                    _continuous(lambda v: over_matrices(lambda kind: _decay(kind.at("t"), kind.at("p"), v))),
                ),
                Have(u > 0),
            ),
            Have(forall([u], _RANGE, _DECAYS >= 0), Have(u > 0)),
            Have(
                forall([u], _RANGE, _SQUARES <= _DECAYS**2),
                Have(u > 0),
                Use("sum-of-squares", **{f"x_{kind.name}": function(l, _decay_of(kind)) for kind in KINDS}),
            ),
            Use("integral-below-bound", bound=function(u, _DECAYS)),
            Use("decays-integral"),
        ),
    ),
    Claim(
        "slower-decay",
        _decay(t, p) ** 2 <= _decay(as_term(1), p_max) ** 2 * t**2,
        (p >= 0, p <= p_max, u > 0, u <= 1),
        proof=(
            Have(p / (p + 2) <= p_max / (p_max + 2)),
            Have(log(u) <= 0),
            Have(-(p / (p + 2)) * log(u) <= -(p_max / (p_max + 2)) * log(u)),
            Have(u ** -(p / (p + 2)) <= u ** -(p_max / (p_max + 2))),
            Have((u ** -(p / (p + 2))) ** 2 <= (u ** -(p_max / (p_max + 2))) ** 2),
        ),
    ),
    Claim(
        "decays-squared",
        _SQUARES <= _decay(_ROOT_SUM_SQUARES, p_max) ** 2,
        (*_ABSTRACT, *LARGEST_INDEX, u > 0, u <= 1),
        proof=(
            *(
                Have(
                    in_every_layer(
                        _decay_of(kind) ** 2 <= _decay(as_term(1), p_max) ** 2 * kind.at("t") ** 2
                    ),
                    Use("slower-decay", t=kind.at("t"), p=kind.at("p")),
                )
                for kind in KINDS
            ),
            Use(
                "sum_le",
                f=function(l, over_kinds(lambda kind: _decay_of(kind) ** 2)),
                g=function(l, _decay(as_term(1), p_max) ** 2 * over_kinds(lambda kind: kind.at("t") ** 2)),
                a=1,
                b=L,
            ),
            Have(_ROOT_SUM_SQUARES.args[0] >= 0),
        ),
    ),
    Claim(
        "integral-below-rss",
        _INTEGRAL <= ENTROPY_INTEGRAL["rss"],
        form_hypotheses("rss"),
        _ALL_DEFINITIONS,
        (
            *_CONTRIBUTIONS_ARE_NONNEGATIVE,
            Use("cut-in-range"),
            Use("entropy-integrable"),
            Have(forall([u], _RANGE, E[u] >= 0), Have(u > 0), Use("entropy-nonnegative")),
            Have(_ROOT_SUM_SQUARES.args[0] >= 0),
            Have(
                forall([u], _RANGE, _continuous(lambda v: _decay(_ROOT_SUM_SQUARES, p_max, v))), Have(u > 0)
            ),
            Have(forall([u], _RANGE, _decay(_ROOT_SUM_SQUARES, p_max) >= 0), Have(u > 0)),
            Have(
                forall([u], _RANGE, _SQUARES <= _decay(_ROOT_SUM_SQUARES, p_max) ** 2),
                Have(u > 0),
                Use("decays-squared"),
            ),
            Use("integral-below-bound", bound=function(u, _decay(_ROOT_SUM_SQUARES, p_max))),
            Use("decay-integral", t=_ROOT_SUM_SQUARES, p=p_max, a=CUT),
        ),
    ),
)

_LAST = hidden[f, Z, L]
_BOUNDED_OUTPUT = Claim(
    "output-radius",
    in_class(radius[output[f, Z]] <= C_w),
    (*CLASS_HYPOTHESES, *MODEL, *SAMPLE),
    (INPUT_BOUND,),
    (
        Use("hidden-radius", k=L),
        Use("later-input-bound", k=L),
        Use("first-radius", X=_LAST),
        Use("frobenius-norm", W=readout[f], d=N, m=1),
        Use("image-radius", X=first[Z, _LAST], W=readout[f], C=C_w, b=1),
        Use("network-output"),
    ),
)


def _from_dudley() -> tuple[Hint, ...]:
    return (
        Use("cut-in-range"),
        Use("output-radius"),
        Have(forall([u], _RANGE, _continuous(lambda v: E[v])), Have(u > 0), Use("entropy-continuous")),
        Have(forall([u], _RANGE, logOut[F, Z, C_w * u] <= E[u]), Have(u > 0), Use("network-cover")),
        Use("dudley", majorant=function(u, E[u]), a=CUT, b=C_w),
    )


def _from_integral(form: str) -> tuple[Hint, ...]:
    """The closed forms define neither H nor E, so those are given their values here."""
    written_out = {
        definition.symbol.name: nested_function(definition.symbol.args, expand(definition.symbol, _ENTROPIES))
        for definition in _ENTROPIES
    }
    integral = expand(_INTEGRAL, _ENTROPIES)
    return (
        Use("rademacher-integral", I=integral, R=rademacher_bound(integral), **written_out),
        Use(f"integral-below-{form}", **written_out),
        Have(integral <= I),
        Have(C_w / sqrt(n) * (I - integral) >= 0),
    )


_ENTROPIES = (*MATRIX_ENTROPIES, ENTROPY)

ENTROPY_INTEGRAL_STEP = Step(
    "entropy-integral",
    "Closed forms of the entropy integral",
    "reconstructed",
    r"On $[1/\sqrt{n}, 1]$ the logarithm in $H_j$ is at most $\Lambda_j$, so $H_j \le \log 2 + t_j^2 u^{-2p_j/(p_j+2)}$. "
    r"Since $\int_0^1 u^{-p/(p+2)} \, du = 1 + p/2$, the integral of $\sqrt{E}$ is at most the sum form, and at most the rss "
    r"form for any $p_{max}$ that no $p_j$ exceeds.",
    (*_ONE_MATRIX, *_WHOLE_NETWORK, *_INTEGRALS, *_CLOSED_FORMS),
)

RADEMACHER_STEP = Step(
    "rademacher",
    "The Rademacher complexity",
    "reconstructed",
    r"Dudley's integral, cut at $u = 1/\sqrt{n}$, bounds the Rademacher complexity on every sample by "
    r"$R = C_w (4 + 12 I) / \sqrt{n}$, with $I$ in any of its three forms.",
    (
        _BOUNDED_OUTPUT,
        *(
            Claim(
                f"rademacher-{form}",
                rademacher[F, Z] <= R,
                (*form_hypotheses(form), *MODEL, *SAMPLE),
                form_definitions(form),
                _from_dudley() if form == "integral" else _from_integral(form),
            )
            for form in FORMS
        ),
    ),
    quantities=tuple(RADEMACHER.values()),
)

STEPS = (ENTROPY_INTEGRAL_STEP, RADEMACHER_STEP)
