"""A cover of the hidden rows from any covers of the matrices, with the sharp constants."""

from specbound.theory.library.classes import CLASS, belongs, distance, radius
from specbound.theory.library.learning import F, Z, f, in_class, inputs, length, size
from specbound.theory.logic.hints import Have, Induct, Use
from specbound.theory.logic.objects import spectral_norm
from specbound.theory.logic.statement import Claim, Definition
from specbound.theory.logic.terms import Term, TermLike, as_term, eq, forall, function, integer, variables
from specbound.theory.transformer.constants import (
    ALPHA,
    INPUT_BOUND,
    KINDS,
    NORM_HYPOTHESES,
    B,
    B_in,
    Kind,
    L,
    L_phi,
    M,
    V,
    alpha,
    in_every_layer,
    k,
    l,
    over_kinds,
    over_matrices,
    rho,
)
from specbound.theory.transformer.covering.entropy import K, epsilon
from specbound.theory.transformer.generalization.layer_cover import is_covered, through_stages
from specbound.theory.transformer.generalization.layers import (
    ERRORS,
    NORMS,
    NOTHING_TO_STRETCH,
    POSITIVE,
    b,
    e,
)
from specbound.theory.transformer.generalization.network_facts import h, h_next, weights
from specbound.theory.transformer.generalization.propagation import BEFORE_LAST, of_layer, values_of_layer
from specbound.theory.transformer.networks import activation, covered, hidden, phi, slope
from specbound.theory.transformer.sharp.softmax import RHO, layer_constant, layer_error, sensitivity

_CLASSES, _COSTS = variables("A_QK A_V A_M", CLASS), variables("h_QK h_V h_M")

_SHARP_RHO = Definition(rho[l], layer_constant(*of_layer("C", l)))
# An error e in a matrix moves the output by at most C_w g e.
GAINS = (
    _SHARP_RHO,
    ALPHA,
    INPUT_BOUND,
    *(
        Definition(kind.at("g"), L_phi * sensitivity(kind, V.at("C"), M.at("C"), B_in[l]) * alpha[l])
        for kind in KINDS
    ),
)


def _layer_facts(
    index: Term,
    classes: tuple[Term, ...],
    norms: tuple[Term, ...],
    errors: tuple[Term, ...],
    costs: tuple[Term, ...],
) -> tuple[Term, ...]:
    return tuple(
        fact
        for W, A, C, error, cost in zip(weights(f, index), classes, norms, errors, costs, strict=True)
        for fact in (
            in_class(belongs(W, A)),
            in_class(spectral_norm(W) <= C),
            error > 0,
            is_covered(A, error, cost, K),
        )
    )


def _facts_of_layer(index: Term) -> tuple[Term, ...]:
    return _layer_facts(index, *(of_layer(name, index) for name in "ACeh"))


_FEW_ROWS = size[Z] * length[Z] <= K
_ACTIVATION = (slope[phi] <= L_phi, in_class(eq(activation[f], phi)))


_LAYER = Claim(
    "any-layer-cover",
    covered[F, Z, k + 1, 1, epsilon, h_next],
    (
        *(*POSITIVE, *_ACTIVATION, _FEW_ROWS, integer(k), k >= 0, b > 0),
        *_layer_facts(k + 1, _CLASSES, NORMS, ERRORS, _COSTS),
        in_class(radius[hidden[f, Z, k]] <= b),
        covered[F, Z, k, b, e, h],
        NOTHING_TO_STRETCH,
        RHO * e + layer_error(ERRORS, b) <= epsilon,
        h + _COSTS[0] + _COSTS[1] + _COSTS[2] <= h_next,
    ),
    proof=through_stages(_CLASSES, ERRORS, _COSTS, K, "sharp-propagation-step"),
)


def share(kind: Kind) -> Term:
    return kind.at("g") * kind.at("e")


def _cost(kind: Kind) -> Term:
    return kind.at("h")


def spent(index: TermLike = L) -> Term:
    return over_matrices(share, index)


def cost(index: TermLike = L) -> Term:
    return over_matrices(_cost, index)


def _error_after(index: Term) -> Term:
    return spent(index) / alpha[index]


_NEXT, _ZERO = k + 1, as_term(0)
_NEXT_NORMS = of_layer("C", _NEXT)
_RHO_POSITIVE = Claim("sharp-rho-positive", in_every_layer(rho[l] > 0), NORM_HYPOTHESES, (_SHARP_RHO,))
_RECURSION = Claim(
    "any-error-shares",
    layer_constant(*_NEXT_NORMS) * _error_after(k)
    + layer_error(of_layer("e", _NEXT), B_in[_NEXT], *_NEXT_NORMS[1:])
    <= _error_after(_NEXT),
    (*NORM_HYPOTHESES, *BEFORE_LAST),
    GAINS,
    (
        Use("sharp-rho-positive"),
        Use("alpha-positive", k=_NEXT),
        Use("alpha-positive"),
        Use("alpha-step"),
        Use("sum_last", f=function(l, over_kinds(share)), a=1, b=_NEXT),
        Have(rho[_NEXT] > 0),
        Have(eq(rho[_NEXT] * _error_after(k), spent(k) / alpha[_NEXT])),
    ),
)

# Each matrix lies in a class A and has norm at most C, and exp(h) centres cover A within e.
COVERED_MATRICES = (*NORM_HYPOTHESES, *_ACTIVATION, *map(in_every_layer, _facts_of_layer(l)))
ANY_ROWS = (_FEW_ROWS, radius[inputs[Z]] <= B)

_HIDDEN = Claim(
    "any-hidden-cover",
    forall([k], [integer(k), k >= 0, k <= L], covered[F, Z, k, B_in[k + 1], _error_after(k), cost(k)]),
    (*COVERED_MATRICES, *ANY_ROWS),
    GAINS,
    (
        Induct(
            base=(
                Use("first-input-bound"),
                Use("input-rows"),
                Have(
                    in_class(eq(distance[hidden[f, Z, 0], inputs[Z]], 0)),
                    Use("hidden-input"),
                    Use("distance-zero", X=inputs[Z]),
                ),
                Use("cover-start", l=0, Y=inputs[Z], b=B_in[_ZERO + 1], e=_error_after(_ZERO), h=cost(0)),
            ),
            step=(
                Use("previous"),
                Have(in_class(radius[hidden[f, Z, k]] <= B_in[_NEXT]), Use("hidden-radius")),
                *(Use(in_every_layer(fact), l=_NEXT) for fact in _facts_of_layer(l)),
                Use("nothing-to-stretch", e=_error_after(k)),
                Use("any-error-shares"),
                Use("sum_last", f=function(l, over_kinds(_cost)), a=1, b=_NEXT),
                Use(
                    "any-layer-cover",
                    b=B_in[_NEXT],
                    e=_error_after(k),
                    h=cost(k),
                    epsilon=_error_after(_NEXT),
                    h_next=cost(_NEXT),
                    **values_of_layer("ACeh", _NEXT),
                ),
                Use("later-input-bound", k=_NEXT),
            ),
        ),
    ),
)

CLAIMS = (_LAYER, _RHO_POSITIVE, _RECURSION, _HIDDEN)
