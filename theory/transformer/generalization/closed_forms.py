"""The two closed forms of Theorem 3.1 lie above the integral of the root of the entropy."""

from specbound.theory.logic.hints import Cases, Have, Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Family, Integral, Term, as_term, function, log, node, sqrt, variables
from specbound.theory.transformer.constants import (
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
from specbound.theory.transformer.covering.entropy import INDEX, p
from specbound.theory.transformer.generalization.entropy_bounds import (
    CONTRIBUTIONS_ARE_POSITIVE,
    CUT,
    ENTROPY_FACTS,
    FLOOR,
    SIGNS,
    SQUARES,
    continuous,
    decay,
    decay_of,
    in_range,
)
from specbound.theory.transformer.generalization.gap import (
    CONTRIBUTIONS,
    ENTROPY_DEFINITIONS,
    ENTROPY_INTEGRAL,
    G_1,
    LARGEST_INDEX,
    LOGARITHMS,
    REST,
    E,
    form_hypotheses,
    p_max,
    rest,
    u,
)

a, c, t, x = variables("a c t x")
bound = Family("bound")

ALL_DEFINITIONS = (*ENTROPY_DEFINITIONS, *LOGARITHMS, *CONTRIBUTIONS, REST)
INTEGRAL = ENTROPY_INTEGRAL["integral"]


def _integral(body: Term) -> Term:
    return Integral(body, u, CUT, 1)


def _of_integrals(axiom: str, **bodies: Term) -> Use:
    return Use(axiom, a=CUT, b=1, **{name: function(u, body) for name, body in bodies.items()})


def _sum_le(smaller: Term, larger: Term) -> Use:
    return Use("sum_le", f=function(l, smaller), g=function(l, larger), a=1, b=L)


def _x(kind: Kind) -> Term:
    return kind.at("x")


def _weighted(kind: Kind) -> Term:
    return (1 + kind.at("p") / 2) * kind.at("t")


_REST_DENSITY = sqrt(FLOOR) + sqrt(8) * G_1 / u
_ROOT_BOUND = bound[u] + _REST_DENSITY
_ENTROPY = (*counts(L, n), G_1 > 0, *ENTROPY_FACTS)
_MATRICES = (
    *counts(L, n),
    *(
        in_every_layer(fact)
        for kind in KINDS
        for fact in (kind.at("p") >= 0, kind.at("p") <= 2, kind.at("t") > 0)
    ),
)
_DECAYS = over_matrices(decay_of)
_ROOT_SUM_SQUARES = sqrt(over_matrices(lambda kind: kind.at("t") ** 2))
_SLOWEST = decay(as_term(1), p_max)

_INTEGRALS = (
    Claim(
        "decay-integral",
        Integral(decay(t, p), u, a, 1) <= (1 + p / 2) * t,
        (*INDEX, t > 0, a > 0, a <= 1),
        proof=(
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
        _integral(_REST_DENSITY) <= rest,
        (*counts(L, n), G_1 > 0),
        (REST,),
        (
            Use("cut-in-range"),
            _of_integrals(
                "integral_antiderivative", f=_REST_DENSITY, g=sqrt(FLOOR) * u + sqrt(8) * G_1 * log(u)
            ),
        ),
    ),
    Claim(
        "root-of-sum",
        sqrt(x) <= a + c + t,
        (a >= 0, c >= 0, t >= 0, x >= 0, x <= a**2 + c**2 + t**2),
        proof=(
            Use("sqrt_square"),
            Cases(
                sqrt(x) <= a + c + t,
                [],
                [Have(x <= (a + c + t) ** 2), Have((sqrt(x) - (a + c + t)) * (sqrt(x) + a + c + t) > 0)],
            ),
        ),
    ),
    Claim(
        "root-integrable",
        node("integrable", function(u, sqrt(E[u])), CUT, 1),
        (*counts(n), *ENTROPY_FACTS[:2]),
        proof=(Use("cut-in-range"), _of_integrals("integrable_continuous", f=sqrt(E[u]))),
    ),
    Claim(
        "integral-below-bound",
        INTEGRAL <= _integral(bound[u]) + rest,
        (*_ENTROPY, *map(in_range, (continuous(bound[u]), bound[u] >= 0, SQUARES <= bound[u] ** 2))),
        (REST,),
        (
            Use("cut-in-range"),
            Have(
                in_range(sqrt(E[u]) <= _ROOT_BOUND),
                Have(u > 0),
                Use(ENTROPY_FACTS[2], u=u),
                Use(in_range(SQUARES <= bound[u] ** 2), u=u),
                Use("root-of-sum", x=E[u], a=bound[u], c=sqrt(FLOOR), t=sqrt(8) * G_1 / u),
            ),
            *(
                _of_integrals("integrable_continuous", f=body)
                for body in (bound[u], _REST_DENSITY, _ROOT_BOUND)
            ),
            Use("root-integrable"),
            _of_integrals("integral_le", f=sqrt(E[u]), g=_ROOT_BOUND),
            _of_integrals("integral_add", f=bound[u], g=_REST_DENSITY),
            Use("rest-integral"),
        ),
    ),
)

_QK, _V, _M = map(decay_of, KINDS)
_SUM_FORM = (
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
            _sum_le(over_kinds(lambda kind: _x(kind) ** 2), over_matrices(_x) * over_kinds(_x)),
        ),
    ),
    Claim(
        "decays-integral",
        _integral(_DECAYS) <= over_matrices(_weighted),
        _MATRICES,
        proof=(
            Use("cut-in-range"),
            Have(
                in_every_layer(_integral(_QK + _V + _M) <= over_kinds(_weighted)),
                *(Use("decay-integral", t=kind.at("t"), p=kind.at("p"), a=CUT) for kind in KINDS),
                _of_integrals("integral_add", f=_QK, g=_V),
                _of_integrals("integral_add", f=_QK + _V, g=_M),
            ),
            Use("integral_sum", f=nested_function([l, u], _QK + _V + _M), a=1, b=L, u=CUT, v=1),
            _sum_le(_integral(_QK + _V + _M), over_kinds(_weighted)),
        ),
    ),
    Claim(
        "sum-form",
        INTEGRAL <= ENTROPY_INTEGRAL["sum"],
        (*_ENTROPY, *_MATRICES),
        (REST,),
        (
            Use("cut-in-range"),
            Have(
                in_range(SQUARES <= _DECAYS**2),
                Have(u > 0),
                Use("sum-of-squares", **{f"x_{kind.name}": function(l, decay_of(kind)) for kind in KINDS}),
            ),
            Use("integral-below-bound", bound=function(u, _DECAYS)),
            Use("decays-integral"),
        ),
    ),
)

_RSS_FORM = (
    Claim(
        "slower-decay",
        decay(t, p) ** 2 <= _SLOWEST**2 * t**2,
        (p >= 0, p <= p_max, t > 0, u > 0, u <= 1),
        proof=(
            Have(p / (p + 2) <= p_max / (p_max + 2)),
            Have(log(u) <= 0),
            Use("exp_le", x=-2 * p / (p + 2) * log(u), y=-2 * p_max / (p_max + 2) * log(u)),
        ),
    ),
    Claim(
        "decays-squared",
        SQUARES <= decay(_ROOT_SUM_SQUARES, p_max) ** 2,
        (*_MATRICES, *LARGEST_INDEX, u > 0, u <= 1),
        proof=(
            *(
                Have(
                    in_every_layer(decay_of(kind) ** 2 <= _SLOWEST**2 * kind.at("t") ** 2),
                    Use("slower-decay", t=kind.at("t"), p=kind.at("p")),
                )
                for kind in KINDS
            ),
            _sum_le(
                over_kinds(lambda kind: decay_of(kind) ** 2),
                _SLOWEST**2 * over_kinds(lambda kind: kind.at("t") ** 2),
            ),
        ),
    ),
    Claim(
        "rss-form",
        INTEGRAL <= ENTROPY_INTEGRAL["rss"],
        (*_ENTROPY, *_MATRICES, *LARGEST_INDEX),
        (REST,),
        (
            Use("cut-in-range"),
            Have(
                in_range(SQUARES <= decay(_ROOT_SUM_SQUARES, p_max) ** 2), Have(u > 0), Use("decays-squared")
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
    (
        *_INTEGRALS,
        *_SUM_FORM,
        *_RSS_FORM,
        *(
            Claim(
                f"entropy-integral-{form}",
                INTEGRAL <= ENTROPY_INTEGRAL[form],
                form_hypotheses(form),
                ALL_DEFINITIONS,
                (
                    *SIGNS,
                    *CONTRIBUTIONS_ARE_POSITIVE,
                    *map(
                        Use,
                        (
                            "readout-width-positive",
                            "entropy-nonnegative",
                            "entropy-continuous",
                            "entropy-bound",
                        ),
                    ),
                    Use("root-integrable"),
                    Use(f"{form}-form"),
                ),
            )
            for form in ("sum", "rss")
        ),
    ),
)

STEPS = (CLOSED_FORMS,)
