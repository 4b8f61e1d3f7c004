"""The links of the chain of covers: one matrix by Theorem 4.1, one layer, and the readout."""

from specbound.theory.library.classes import (
    Frobenius,
    Schatten,
    X,
    Y,
    belongs,
    distance,
    image,
    logN,
    radius,
    rows,
)
from specbound.theory.library.learning import F, Z, contains, f, in_class, length, logOut, output, size
from specbound.theory.logic.hints import Have, Hint, Use
from specbound.theory.logic.sorts import MATRIX
from specbound.theory.logic.statement import Claim
from specbound.theory.logic.terms import Term, eq, forall, function, integer, log, var, variables
from specbound.theory.transformer.constants import (
    ANY,
    C_w,
    Kind,
    L,
    L_phi,
    N,
    T,
    counts,
    in_every_layer,
    k,
    n,
    nested_function,
    positive,
    spectrum_hypotheses,
)
from specbound.theory.transformer.covering.entropy import epsilon
from specbound.theory.transformer.generalization.gap import (
    G_1,
    READOUT_WIDTH,
    WIDTH,
    define_entropy,
    define_kappa,
    entropy_of,
    matrix_parts,
    u,
)
from specbound.theory.transformer.generalization.layers import (
    NORMS,
    NOTHING_TO_STRETCH,
    POSITIVE,
    RHO,
    accurate,
    b,
    e,
    layer_error,
    row_bounds,
)
from specbound.theory.transformer.generalization.network_facts import h, h_next, weights
from specbound.theory.transformer.generalization.propagation import per_kind
from specbound.theory.transformer.networks import (
    activation,
    bounded,
    covered,
    depth,
    error_on,
    first,
    hidden,
    layer,
    phi,
    project,
    readout,
    received,
    scores,
    slope,
)

c = var("c")
_PICKS = w_1, w_2, w_3 = variables("w_1 w_2 w_3", MATRIX)
_INDICES, _SIZES, LAYER_SCALES, _COSTS = (variables(f"{name}_QK {name}_V {name}_M") for name in "pSsH")


def is_covered(matrices: Term, error: Term, cost: Term, count: Term = n * T) -> Term:
    """On any `count` rows of norm at most c, exp(cost) centres cover the class within c times `error`."""
    return forall([X, c], [rows[X] <= count, radius[X] <= c, c > 0], logN[matrices, X, c * error] <= cost)


def covered_in_every_layer(kind: Kind) -> Term:
    p, S, C, s = map(kind.at, "pSCs")
    return in_every_layer(is_covered(Schatten[N, N, p, S, C], u / s, entropy_of(kind)))


_p, _S, _C, _s = map(ANY.at, "pSCs")
_HEAD, _TAIL = matrix_parts(_S, _C, _s, u)
MATRIX_COVER = Claim(
    "matrix-cover",
    covered_in_every_layer(ANY),
    (*counts(N, T, n), u > 0, *spectrum_hypotheses(ANY), *positive(ANY, "C", "s")),
    (WIDTH, define_kappa(ANY), define_entropy(ANY)),
    (
        Use(
            "theorem-4.1",
            d=N,
            m=N,
            p=_p,
            S=_S,
            C=_C,
            K=n * T,
            B=c,
            epsilon=c * (u / _s),
            kappa=ANY.at("kappa"),
            q=N,
            Lambda=log(1 + 8 * _C * _s / u),
            a=_HEAD,
            b=_TAIL,
        ),
    ),
)

SAMPLE_SHAPE = (eq(size[Z], n), eq(length[Z], T))
_ROWS = received(Y, w_1, w_2)
_VALUES = image[_ROWS[1], w_2]
_RESULT = layer(Y, *_PICKS)
_LOGITS = scores[Z, image[Y, w_1], Y]
_BOUND_ROWS: tuple[Hint, ...] = (
    Use("average-rows", X=Y, U_1=_LOGITS),
    Use("average-radius", X=Y, U_1=_LOGITS),
)
_BOUND_ACTIVATIONS: tuple[Hint, ...] = (
    *_BOUND_ROWS,
    Use("image-rows", X=_ROWS[1], W=w_2),
    Use("projection-rows", X=_VALUES),
    Use("projection-radius", X=_VALUES),
    Use("activation-rows", X=project[_VALUES]),
    Use("activation-radius", X=project[_VALUES], b=1),
)
_BOUND_RESULT: tuple[Hint, ...] = (
    *_BOUND_ACTIVATIONS,
    Use("image-rows", X=_ROWS[2], W=w_3),
    Use("projection-rows", X=image[_ROWS[2], w_3]),
    Use("projection-radius", X=image[_ROWS[2], w_3]),
)

_CLASSES = tuple(Schatten[N, N, p, S, C] for p, S, C in zip(_INDICES, _SIZES, NORMS, strict=True))
LAYER_ERRORS = tuple(u / s for s in LAYER_SCALES)
_EACH_COVERED = tuple(map(is_covered, _CLASSES, LAYER_ERRORS, _COSTS))
_TRUE = weights(f, k + 1)
_NEAR = (contains[F, f], *bounded(Y, b), distance[hidden[f, Z, k], Y] <= e)


def through_stages(
    classes: tuple[Term, ...],
    errors: tuple[Term, ...],
    costs: tuple[Term, ...],
    count: Term,
    propagation: str,
    *bound_the_norms: Hint,
) -> tuple[Hint, ...]:
    """Cover layer k + 1, given that each class `is_covered`. `propagation` names the lemma on its error."""
    stages: list[Hint] = []
    values: dict[str, Term] = {}
    for stage, bound_its_rows in enumerate(((), _BOUND_ROWS, _BOUND_ACTIVATIONS)):
        matrices, cost, bound = classes[stage], costs[stage], row_bounds(b)[stage]
        error, earlier = bound * errors[stage], [Y, *_PICKS[:stage]]
        stages.append(
            Have(
                forall(earlier, bounded(Y, b), logN[matrices, _ROWS[stage], error] <= cost),
                *bound_its_rows,
                Use(is_covered(matrices, errors[stage], cost, count), X=_ROWS[stage], c=bound),
            )
        )
        data, weight = nested_function(earlier, _ROWS[stage]), function(f, _TRUE[stage])
        named = {"A": matrices, "e": error, "h": cost, "data": data, "weight": weight}
        values |= {f"{name}_{stage + 1}": value for name, value in named.items()}
    return (
        *stages,
        *(Have(forall([Y, *_PICKS], bounded(Y, b), fact), *_BOUND_RESULT) for fact in bounded(_RESULT, 1)),
        Have(
            forall(
                [f, Y, *_PICKS],
                [*_NEAR, *accurate(Y, _TRUE, _PICKS, errors, b)],
                distance[hidden[f, Z, k + 1], _RESULT] <= epsilon,
            ),
            *bound_the_norms,
            Use(
                propagation,
                X=hidden[f, Z, k],
                **per_kind("W", _TRUE),
                **per_kind("w", _PICKS),
                **per_kind("e", errors),
            ),
            Use("hidden-step", l=k),
        ),
        Use("cover-layer", l=k, b_next=1, result=nested_function([Y, *_PICKS], _RESULT), **values),
    )


LAYER_COVER = Claim(
    "layer-cover",
    covered[F, Z, k + 1, 1, epsilon, h_next],
    (
        *counts(N, T, n),
        *SAMPLE_SHAPE,
        *POSITIVE,
        slope[phi] <= L_phi,
        integer(k),
        k >= 0,
        u > 0,
        b > 0,
        *(
            fact
            for p, S, s in zip(_INDICES, _SIZES, LAYER_SCALES, strict=True)
            for fact in (p >= 0, p <= 2, S > 0, s > 0)
        ),
        in_class(eq(activation[f], phi)),
        in_class(radius[hidden[f, Z, k]] <= b),
        *(in_class(belongs(W, matrices)) for W, matrices in zip(_TRUE, _CLASSES, strict=True)),
        *_EACH_COVERED,
        covered[F, Z, k, b, e, h],
        NOTHING_TO_STRETCH,
        RHO * e + layer_error(LAYER_ERRORS, b) <= epsilon,
        h + _COSTS[0] + _COSTS[1] + _COSTS[2] <= h_next,
    ),
    proof=through_stages(
        *(_CLASSES, LAYER_ERRORS, _COSTS, n * T, "propagation-step"),
        *(
            Use("schatten-norm", W=W, d=N, m=N, p=p, S=S, C=C)
            for W, p, S, C in zip(_TRUE, _INDICES, _SIZES, NORMS, strict=True)
        ),
    ),
)

READOUTS = Frobenius[N, 1, C_w]
_READOUT_COST = log(2) + 8 * G_1**2 / u**2
_HALF = C_w * u / 2
READOUT_COVER = Claim(
    "readout-cover",
    logOut[F, Z, C_w * u] <= h + _READOUT_COST,
    (
        *counts(N, n),
        eq(size[Z], n),
        C_w > 0,
        u > 0,
        in_class(eq(depth[f], L)),
        in_class(belongs(readout[f], READOUTS)),
        covered[F, Z, L, b, e, h],
        b <= 1,
        e <= u / 2,
    ),
    (READOUT_WIDTH,),
    (
        Have(
            forall([Y], bounded(Y, b), logN[READOUTS, first[Z, Y], _HALF] <= _READOUT_COST),
            Use("first-rows", X=Y),
            Use("first-radius", X=Y),
            Use("frobenius-cover", d=N, m=1, F=C_w, X=first[Z, Y], B=1, K=n, G=G_1, epsilon=_HALF),
        ),
        Have(
            forall(
                [f, Y, w_1],
                [
                    contains[F, f],
                    *bounded(Y, b),
                    distance[hidden[f, Z, L], Y] <= e,
                    error_on(first[Z, Y], readout[f], w_1) <= _HALF,
                ],
                distance[output[f, Z], image[first[Z, Y], w_1]] <= C_w * u,
            ),
            Use("frobenius-norm", W=readout[f], d=N, m=1),
            Use("propagation-readout", w=w_1, e=u / 2, e_w=_HALF),
        ),
        Use(
            "cover-readout",
            l=L,
            epsilon=C_w * u,
            A_1=READOUTS,
            e_1=_HALF,
            h_1=_READOUT_COST,
            data_1=function(Y, first[Z, Y]),
            weight_1=function(f, readout[f]),
            result=nested_function([Y, w_1], image[first[Z, Y], w_1]),
        ),
    ),
)
