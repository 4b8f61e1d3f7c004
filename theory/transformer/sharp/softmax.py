"""The softmax is 1-Lipschitz, which halves the part of every constant that passes through it."""

from specbound.theory.library.classes import X, Y, distance, image, radius, spread, variation
from specbound.theory.library.learning import Z
from specbound.theory.logic.hints import Cases, Have, Use
from specbound.theory.logic.statement import Claim, Quantity, Step
from specbound.theory.logic.terms import Term, as_term, var
from specbound.theory.transformer.constants import KINDS, QK, Kind, L_phi, T, over_kinds, sensitivities
from specbound.theory.transformer.covering.theorem import termwise
from specbound.theory.transformer.generalization.layers import (
    C_M,
    C_QK,
    C_V,
    ERRORS,
    LAYER,
    NORMS,
    NOTHING_TO_STRETCH,
    PICKS,
    POSITIVE,
    W_QK,
    W_V,
    WEIGHTS,
    accurate,
    b,
    e,
    through_layer,
)
from specbound.theory.transformer.networks import layer, received, softmax
from specbound.theory.transformer.sharp.facts import (
    DEVIATION,
    U_1,
    U_2,
    WEIGHTED,
    deviations_below,
    i,
    mu,
    over_tokens,
    s,
    shift,
    weight,
)


def layer_constant(C_QK: Term, C_V: Term, C_M: Term) -> Term:
    return L_phi * C_M * C_V * (1 + 2 * C_QK)


def sensitivity(kind: Kind, C_V: Term, C_M: Term, b: Term) -> Term:
    return C_V * C_M * b**3 if kind is QK else as_term(sensitivities(C_V, C_M, b)[kind])


def layer_error(errors: tuple[Term, ...], b: Term, C_V: Term = C_V, C_M: Term = C_M) -> Term:
    return L_phi * over_kinds(lambda kind: sensitivity(kind, C_V, C_M, b) * errors[KINDS.index(kind)])


_APART = abs(shift[i] - mu)
_MASS, _MOMENT = over_tokens(weight[i]), over_tokens(weight[i] * shift[i])
_IN_RANGE = tuple(premise for premise in WEIGHTED if premise.op != "eq")
_MEAN_IN_RANGE = (*_IN_RANGE, mu <= s, mu >= -s)
_MEAN_DEVIATION = (
    Claim(
        "mean-at-most",
        _MOMENT <= s * _MASS,
        _IN_RANGE,
        proof=termwise(weight[i] * shift[i], s * weight[i], T),
    ),
    Claim(
        "mean-at-least",
        -s * _MASS <= _MOMENT,
        _IN_RANGE,
        proof=termwise(-s * weight[i], weight[i] * shift[i], T),
    ),
    Claim(
        "deviation-crude",
        DEVIATION <= 2 * s * _MASS,
        _MEAN_IN_RANGE,
        proof=termwise(weight[i] * _APART, 2 * s * weight[i], T, Have(_APART <= 2 * s)),
    ),
    # On [-s, s], the distance from mu lies below its chord.
    Claim(
        "deviation-chord",
        s * DEVIATION <= s**2 * _MASS - mu * _MOMENT,
        _MEAN_IN_RANGE,
        proof=termwise(
            s * (weight[i] * _APART),
            s**2 * weight[i] - mu * (weight[i] * shift[i]),
            T,
            Have(
                s * _APART <= s**2 - mu * shift[i],
                Cases(
                    shift[i] >= mu,
                    [Have((s - shift[i]) * (s + mu) >= 0)],
                    [Have((s + shift[i]) * (s - mu) >= 0)],
                ),
            ),
        ),
    ),
    Claim(
        "mean-deviation",
        DEVIATION <= s,
        WEIGHTED,
        proof=(
            *map(Use, ("mean-at-most", "mean-at-least", "deviation-crude", "deviation-chord")),
            Cases(s > 0, [Have(s * DEVIATION <= s**2)]),
        ),
    ),
)

RHO = layer_constant(*NORMS)
_SHARP = ("sharp-softmax", 1)
_MOVED = distance[layer(X, *WEIGHTS), layer(Y, *WEIGHTS)]
_ACCURATE = accurate(Y, WEIGHTS, PICKS, ERRORS, b)
_NEAR = (radius[X] <= b, radius[Y] <= b, distance[X, Y] <= e)

SHARP_SOFTMAX = Step(
    "sharp-softmax",
    "The softmax is 1-Lipschitz",
    "extension",
    r"The $\ell_1$ norm of the softmax's derivative along $v$ is a mean absolute deviation of the $v_i$, so "
    r"it is at most $\|v\|_\infty$. A layer therefore has $\rho = L_\phi C_M C_V (1 + 2 C_{QK})$, and "
    r"$\gamma_{QK}$ is half the authors' value.",
    (
        *_MEAN_DEVIATION,
        Claim(
            "sharp-softmax",
            variation[softmax[Z, U_1], softmax[Z, U_2]] <= spread[U_1, U_2],
            proof=(
                Have(
                    deviations_below(spread[U_1, U_2], spread[U_1, U_2]),
                    Use("mean-deviation", s=spread[U_1, U_2]),
                ),
                Use("softmax-jacobian", s=spread[U_1, U_2], c=spread[U_1, U_2]),
            ),
        ),
        Claim(
            "sharp-layer-stretch",
            _MOVED <= layer_constant(b**2 * C_QK, C_V, C_M) * e,
            (*LAYER, *_NEAR),
            proof=(
                *(
                    Use("distance-zero", X=image[rows, W])
                    for rows, W in zip(received(Y, W_QK, W_V), WEIGHTS, strict=True)
                ),
                *through_layer(X, e, WEIGHTS, (0, 0, 0), _SHARP),
            ),
        ),
        Claim(
            "sharp-layer-lipschitz",
            _MOVED <= RHO * e,
            (*LAYER, radius[X] <= 1, radius[Y] <= 1, distance[X, Y] <= e),
            proof=(Use("sharp-layer-stretch", b=1),),
        ),
        Claim(
            "sharp-layer-perturbation",
            distance[layer(Y, *WEIGHTS), layer(Y, *PICKS)] <= layer_error(ERRORS, b),
            (*LAYER, radius[Y] <= b, *_ACCURATE),
            proof=(
                Use("distance-zero", X=Y),
                *through_layer(Y, 0, PICKS, tuple(fact.args[1] for fact in _ACCURATE), _SHARP),
            ),
        ),
        Claim(
            "sharp-propagation-step",
            distance[layer(X, *WEIGHTS), layer(Y, *PICKS)] <= RHO * e + layer_error(ERRORS, b),
            (*LAYER, *POSITIVE, *_NEAR, NOTHING_TO_STRETCH, *_ACCURATE),
            proof=(
                Use("sharp-layer-stretch"),
                Use("sharp-layer-perturbation"),
                Use("distance-triangle", X=layer(X, *WEIGHTS), Y=layer(Y, *WEIGHTS), X_2=layer(Y, *PICKS)),
                Have(L_phi * C_M * C_V * C_QK * (e - b**2 * e) >= 0),
            ),
        ),
    ),
    quantities=(Quantity("rho-sharp", var("rho"), RHO, "extension", hypotheses=POSITIVE),),
)

STEPS = (SHARP_SOFTMAX,)
