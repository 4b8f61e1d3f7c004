"""How an error passes through one layer: from its input, and from its three matrices."""

from specbound.theory.library.classes import X, Y, distance, image, radius
from specbound.theory.library.learning import Z
from specbound.theory.library.monotone import monotone_claims
from specbound.theory.logic.hints import Have, Hint, Use
from specbound.theory.logic.objects import spectral_norm
from specbound.theory.logic.sorts import MATRIX
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term, TermLike, variables
from specbound.theory.transformer.constants import (
    KINDS,
    LAYER_CONSTANT,
    L_phi,
    layer_constant,
    over_kinds,
    sensitivities,
)
from specbound.theory.transformer.networks import (
    activations,
    attention,
    error_on,
    layer,
    phi,
    project,
    received,
    scores,
    slope,
)

b, e = variables("b e")
W_QK, W_V, W_M = WEIGHTS = variables("W_QK W_V W_M", MATRIX)
PICKS = variables("w_QK w_V w_M", MATRIX)
C_QK, C_V, C_M = NORMS = variables("C_QK C_V C_M")
ERRORS = variables("e_QK e_V e_M")

LAYER = (*(spectral_norm(W) <= C for W, C in zip(WEIGHTS, NORMS, strict=True)), slope[phi] <= L_phi)
RHO = layer_constant(L_phi, *NORMS)


def row_bounds(b: Term) -> tuple[Term, Term, Term]:
    """Bounds on the rows that the three matrices receive, when the layer's input has rows of norm b."""
    return b, b, L_phi


def layer_error(errors: tuple[Term, ...], b: Term, C_V: Term = C_V, C_M: Term = C_M) -> Term:
    gamma = sensitivities(C_V, C_M, b)
    return L_phi * over_kinds(lambda kind: gamma[kind] * errors[KINDS.index(kind)])


def multiplied(X: Term, Y: Term, W: Term, w: Term, C: Term, apart: TermLike) -> list[Hint]:
    """X W is within C * apart of Y W, and so of Y w if the error of w on Y is added."""
    return [
        Use("image-distance", X=X, Y=Y, W=W, C=C, e=apart),
        Use("distance-triangle", X=image[X, W], Y=image[Y, W], X_2=image[Y, w]),
    ]


def through_layer(
    X: Term,
    apart: TermLike,
    picks: tuple[Term, ...],
    errors: tuple[TermLike, ...],
    lipschitz: tuple[str, int] = ("softmax-lipschitz", 2),
) -> tuple[Hint, ...]:
    """Follow the layer on X beside the layer on Y with other matrices, which err by at most `errors`.

    `lipschitz` names the fact that bounds the softmax, and its constant.
    """
    queries = image[X, W_QK], image[Y, picks[0]]
    averages = attention(X, W_QK), attention(Y, picks[0])
    values = image[averages[0], W_V], image[averages[1], picks[1]]
    active = activations(X, W_QK, W_V), activations(Y, *picks[:2])
    logits = {"U_1": scores[Z, queries[0], X], "U_2": scores[Z, queries[1], Y]}
    in_queries = C_QK * apart + errors[0]
    in_weights = lipschitz[1] * (in_queries * b + C_QK * b * apart)
    in_averages = in_weights * b + apart
    in_values = C_V * in_averages + errors[1]
    return (
        *multiplied(X, Y, W_QK, picks[0], C_QK, apart),
        Use("image-radius", X=X, W=W_QK, C=C_QK),
        Use(
            "scores-distance",
            X=X,
            Q_1=queries[0],
            Q_2=queries[1],
            e_1=in_queries,
            e_2=apart,
            b_1=C_QK * b,
            b_2=b,
        ),
        Use(lipschitz[0], **logits),
        Use("average-distance", X=X, **logits, e_1=in_weights, e_2=apart),
        *multiplied(*averages, W_V, picks[1], C_V, in_averages),
        Use("projection-distance", X=values[0], Y=values[1]),
        Use("activation-distance", X=project[values[0]], Y=project[values[1]], e=in_values),
        *multiplied(*active, W_M, picks[2], C_M, L_phi * in_values),
        Use("projection-distance", X=image[active[0], W_M], Y=image[active[1], picks[2]]),
    )


_MOVED = distance[layer(X, *WEIGHTS), layer(Y, *WEIGHTS)]

LIPSCHITZ = Step(
    "layer-lipschitz",
    "A layer is Lipschitz",
    "reconstructed",
    r"On inputs with rows of norm at most $b$, a layer stretches $\|\cdot\|_{2 \to \infty}$ by at most "
    r"$L_\phi C_M C_V (1 + 4 b^2 C_{QK})$. At $b = 1$ this is the authors' $\rho$.",
    (
        *monotone_claims(LAYER_CONSTANT),
        Claim(
            "layer-stretch",
            _MOVED <= layer_constant(L_phi, b**2 * C_QK, C_V, C_M) * e,
            (*LAYER, radius[X] <= b, radius[Y] <= b, distance[X, Y] <= e),
            proof=(
                *(
                    Use("distance-zero", X=image[rows, W])
                    for rows, W in zip(received(Y, W_QK, W_V), WEIGHTS, strict=True)
                ),
                *through_layer(X, e, WEIGHTS, (0, 0, 0)),
            ),
        ),
        Claim(
            "layer-lipschitz",
            _MOVED <= RHO * e,
            (*LAYER, radius[X] <= 1, radius[Y] <= 1, distance[X, Y] <= e),
            proof=(Use("layer-stretch", b=1),),
        ),
    ),
    quantities=(LAYER_CONSTANT,),
)


def accurate(
    Y: Term, weights: tuple[Term, ...], picks: tuple[Term, ...], errors: tuple[Term, ...], b: Term
) -> tuple[Term, ...]:
    """Each pick is close to its matrix on the rows that the earlier picks give, relative to their bound."""
    stages = zip(received(Y, *picks[:2]), weights, picks, row_bounds(b), errors, strict=True)
    return tuple(error_on(rows, W, pick) <= bound * error for rows, W, pick, bound, error in stages)


_ACCURATE = accurate(Y, WEIGHTS, PICKS, ERRORS, b)

PERTURBATION = Step(
    "layer-perturbation",
    "Replacing the matrices of a layer",
    "reconstructed",
    r"Replace the matrices in the order $QK$, $V$, $M$, each by one within $e_j$ on the rows that it "
    r"receives once the earlier ones are replaced, those rows being divided by their bound. The layer's "
    r"output moves by at most $L_\phi \sum_j \gamma_j e_j$. The replacements need no bound on their norms.",
    (
        Claim(
            "layer-perturbation",
            distance[layer(Y, *WEIGHTS), layer(Y, *PICKS)] <= layer_error(ERRORS, b),
            (*LAYER, radius[Y] <= b, *_ACCURATE),
            proof=(
                Use("distance-zero", X=Y),
                *through_layer(Y, 0, PICKS, tuple(fact.args[1] for fact in _ACCURATE)),
            ),
        ),
    ),
)

# The rows are in the unit ball, except in the first layer, whose input has no error yet.
NOTHING_TO_STRETCH = b**2 * e <= e
POSITIVE = (L_phi > 0, *(C > 0 for C in NORMS))

ONE_LAYER = Claim(
    "propagation-step",
    distance[layer(X, *WEIGHTS), layer(Y, *PICKS)] <= RHO * e + layer_error(ERRORS, b),
    (*LAYER, *POSITIVE, radius[X] <= b, radius[Y] <= b, distance[X, Y] <= e, NOTHING_TO_STRETCH, *_ACCURATE),
    proof=(
        Use("layer-stretch"),
        Use("layer-perturbation"),
        Use("distance-triangle", X=layer(X, *WEIGHTS), Y=layer(Y, *WEIGHTS), X_2=layer(Y, *PICKS)),
        Have(L_phi * C_M * C_V * C_QK * (e - b**2 * e) >= 0),
    ),
)

STEPS = (LIPSCHITZ, PERTURBATION)
