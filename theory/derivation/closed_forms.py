"""The two closed forms of Theorem 3.1 lie above the integral of the root of the entropy."""

from specbound.theory.derivation.entropy import INDEX, p
from specbound.theory.derivation.entropy_bounds import (
    ALL_DEFINITIONS,
    CUT,
    FLOOR,
    IN_RANGE,
    INTEGRAL,
    SQUARES,
    continuous,
    decay,
    decay_of,
    integrable,
    is_integrable,
)
from specbound.theory.derivation.gap import (
    CLASS_HYPOTHESES,
    ENTROPY_INTEGRAL,
    G_1,
    LARGEST_INDEX,
    REST,
    E,
    form_hypotheses,
    p_max,
    rest,
    u,
)
from specbound.theory.derivation.transformer import (
    KINDS,
    Kind,
    L,
    counts,
    in_every_layer,
    l,
    n,
    nested_function,
    over_kinds,
    over_matrices,
)
from specbound.theory.hints import Have, Use
from specbound.theory.statement import Claim, Step
from specbound.theory.terms import (
    Family,
    Integral,
    Term,
    as_term,
    forall,
    function,
    log,
    sqrt,
    variables,
)

a, c, t, x = variables("a c t x")
bound = Family("bound")

_DECAY = (*INDEX, t >= 0, a > 0, a <= 1)
_REST_DENSITY = sqrt(FLOOR) + sqrt(8) * G_1 / u
_ROOT_BOUND = bound[u] + _REST_DENSITY

_INTEGRALS = (
    Claim(
        "decay-integrable",
        integrable(decay(t, p), a),
        _DECAY,
        proof=(Use("integrable_continuous", f=function(u, decay(t, p)), b=1),),
    ),
    Claim(
        "decay-integral",
        Integral(decay(t, p), u, a, 1) <= (1 + p / 2) * t,
        _DECAY,
        proof=(
            Use("decay-integrable"),
            Use(
                "integral_antiderivative",
                f=function(u, decay(t, p)),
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
                g=function(u, sqrt(FLOOR) * u + sqrt(8) * G_1 * log(u)),
                a=CUT,
                b=1,
            ),
            Have(sqrt(FLOOR) * CUT >= 0),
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
        INTEGRAL <= Integral(bound[u], u, CUT, 1) + rest,
        (
            *CLASS_HYPOTHESES,
            forall([u], IN_RANGE, continuous(lambda v: bound[v])),
            forall([u], IN_RANGE, bound[u] >= 0),
            forall([u], IN_RANGE, SQUARES <= bound[u] ** 2),
        ),
        ALL_DEFINITIONS,
        (
            Use("cut-in-range"),
            Use("readout-width-positive"),
            Use("entropy-integrable"),
            Use("rest-integral"),
            Have(forall([u], IN_RANGE, E[u] >= 0), Have(u > 0), Use("entropy-nonnegative")),
            Have(
                forall([u], IN_RANGE, sqrt(E[u]) <= _ROOT_BOUND),
                Have(u > 0),
                Use("entropy-bound"),
                Use("root-of-sum", x=E[u], a=bound[u], c=sqrt(FLOOR), t=sqrt(8) * G_1 / u),
            ),
            *map(is_integrable, (bound[u], _REST_DENSITY, _ROOT_BOUND)),
            Use("integral_add", f=function(u, bound[u]), g=function(u, _REST_DENSITY), a=CUT, b=1),
            Use("integral_le", f=function(u, sqrt(E[u])), g=function(u, _ROOT_BOUND), a=CUT, b=1),
        ),
    ),
)

_DECAYS = over_matrices(decay_of)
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


_QK_AND_V = decay_of(KINDS[0]) + decay_of(KINDS[1])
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
            is_integrable(_DECAYS),
            Have(in_every_layer(integrable(over_kinds(decay_of))), is_integrable(over_kinds(decay_of))),
            Use("integral_sum", f=nested_function([l, u], over_kinds(decay_of)), a=1, b=L, u=CUT, v=1),
            Have(
                in_every_layer(Integral(over_kinds(decay_of), u, CUT, 1) <= over_kinds(_weighted)),
                *(
                    Use(lemma, t=kind.at("t"), p=kind.at("p"), a=CUT)
                    for kind in KINDS
                    for lemma in ("decay-integrable", "decay-integral")
                ),
                is_integrable(_QK_AND_V),
                Use(
                    "integral_add",
                    f=function(u, decay_of(KINDS[0])),
                    g=function(u, decay_of(KINDS[1])),
                    a=CUT,
                    b=1,
                ),
                Use("integral_add", f=function(u, _QK_AND_V), g=function(u, decay_of(KINDS[2])), a=CUT, b=1),
            ),
            Use(
                "sum_le",
                f=function(l, Integral(over_kinds(decay_of), u, CUT, 1)),
                g=function(l, over_kinds(_weighted)),
                a=1,
                b=L,
            ),
        ),
    ),
    Claim(
        "integral-below-sum",
        INTEGRAL <= ENTROPY_INTEGRAL["sum"],
        CLASS_HYPOTHESES,
        ALL_DEFINITIONS,
        (
            *_CONTRIBUTIONS_ARE_NONNEGATIVE,
            Use("entropy-integrable"),
            Have(forall([u], IN_RANGE, E[u] >= 0), Have(u > 0), Use("entropy-nonnegative")),
            Have(
                forall(
                    [u],
                    IN_RANGE,
                    continuous(lambda v: over_matrices(lambda kind: decay(kind.at("t"), kind.at("p"), v))),
                ),
                Have(u > 0),
            ),
            Have(forall([u], IN_RANGE, _DECAYS >= 0), Have(u > 0)),
            Have(
                forall([u], IN_RANGE, SQUARES <= _DECAYS**2),
                Have(u > 0),
                Use("sum-of-squares", **{f"x_{kind.name}": function(l, decay_of(kind)) for kind in KINDS}),
            ),
            Use("integral-below-bound", bound=function(u, _DECAYS)),
            Use("decays-integral"),
        ),
    ),
    Claim(
        "slower-decay",
        decay(t, p) ** 2 <= decay(as_term(1), p_max) ** 2 * t**2,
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
        SQUARES <= decay(_ROOT_SUM_SQUARES, p_max) ** 2,
        (*_ABSTRACT, *LARGEST_INDEX, u > 0, u <= 1),
        proof=(
            *(
                Have(
                    in_every_layer(decay_of(kind) ** 2 <= decay(as_term(1), p_max) ** 2 * kind.at("t") ** 2),
                    Use("slower-decay", t=kind.at("t"), p=kind.at("p")),
                )
                for kind in KINDS
            ),
            Use(
                "sum_le",
                f=function(l, over_kinds(lambda kind: decay_of(kind) ** 2)),
                g=function(l, decay(as_term(1), p_max) ** 2 * over_kinds(lambda kind: kind.at("t") ** 2)),
                a=1,
                b=L,
            ),
            Have(_ROOT_SUM_SQUARES.args[0] >= 0),
        ),
    ),
    Claim(
        "integral-below-rss",
        INTEGRAL <= ENTROPY_INTEGRAL["rss"],
        form_hypotheses("rss"),
        ALL_DEFINITIONS,
        (
            *_CONTRIBUTIONS_ARE_NONNEGATIVE,
            Use("cut-in-range"),
            Use("entropy-integrable"),
            Have(forall([u], IN_RANGE, E[u] >= 0), Have(u > 0), Use("entropy-nonnegative")),
            Have(_ROOT_SUM_SQUARES.args[0] >= 0),
            Have(
                forall([u], IN_RANGE, continuous(lambda v: decay(_ROOT_SUM_SQUARES, p_max, v))), Have(u > 0)
            ),
            Have(forall([u], IN_RANGE, decay(_ROOT_SUM_SQUARES, p_max) >= 0), Have(u > 0)),
            Have(
                forall([u], IN_RANGE, SQUARES <= decay(_ROOT_SUM_SQUARES, p_max) ** 2),
                Have(u > 0),
                Use("decays-squared"),
            ),
            Use("integral-below-bound", bound=function(u, decay(_ROOT_SUM_SQUARES, p_max))),
            Use("decay-integral", t=_ROOT_SUM_SQUARES, p=p_max, a=CUT),
        ),
    ),
)


CLOSED_FORMS = Step(
    "entropy-integral",
    "Closed forms of the entropy integral",
    "reconstructed",
    r"Since $\int_0^1 u^{-p/(p+2)} \, du = 1 + p/2$, the integral of $\sqrt{E}$ is at most the sum form, "
    r"and at most the rss form for any $p_{max}$ that no $p_j$ exceeds.",
    (*_INTEGRALS, *_CLOSED_FORMS),
)

STEPS = (CLOSED_FORMS,)
