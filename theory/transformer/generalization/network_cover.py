"""The covering number of the network's outputs, by induction on the layers."""

from specbound.theory.library.classes import Schatten, belongs, distance, radius
from specbound.theory.library.learning import F, Z, f, in_class, inputs, logOut
from specbound.theory.logic.hints import Have, Induct, Use
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import Term, as_term, eq, forall, function, integer, variables
from specbound.theory.transformer.constants import (
    ARCHITECTURE,
    KINDS,
    NORM_HYPOTHESES,
    B,
    B_in,
    C_w,
    L,
    L_phi,
    N,
    alpha,
    for_each_kind,
    in_every_layer,
    k,
    l,
    layer_constant,
    over_kinds,
    over_matrices,
    sensitivities,
)
from specbound.theory.transformer.generalization.gap import (
    CLASS_HYPOTHESES,
    ENTROPY,
    ENTROPY_DEFINITIONS,
    NETWORK_ENTROPY,
    READOUT_WIDTH,
    SCALES,
    E,
    entropy_of,
    u,
)
from specbound.theory.transformer.generalization.layer_cover import (
    LAYER_COVER,
    LAYER_ERRORS,
    LAYER_SCALES,
    MATRIX_COVER,
    READOUT_COVER,
    READOUTS,
    SAMPLE_SHAPE,
    covered_in_every_layer,
)
from specbound.theory.transformer.generalization.layers import C_M, C_V, POSITIVE, RHO, b, layer_error
from specbound.theory.transformer.generalization.network_facts import weights
from specbound.theory.transformer.generalization.propagation import (
    BEFORE_LAST,
    of_layer,
    per_kind,
    values_of_layer,
)
from specbound.theory.transformer.networks import activation, covered, depth, hidden, phi, readout, slope


def _within_bounds(index: Term) -> tuple[Term, ...]:
    bounds = zip(weights(f, index), *(of_layer(name, index) for name in "pSC"), strict=True)
    return tuple(in_class(belongs(W, Schatten[N, N, p, S, C])) for W, p, S, C in bounds)


# Every network of F has this architecture, and its matrices obey the bounds p, S and C of their layer.
MODEL = (
    slope[phi] <= L_phi,
    in_class(eq(activation[f], phi)),
    in_class(eq(depth[f], L)),
    in_class(belongs(readout[f], READOUTS)),
    *map(in_every_layer, _within_bounds(l)),
)
SAMPLE = (*SAMPLE_SHAPE, radius[inputs[Z]] <= B)


def _error_after(index: Term) -> Term:
    """Each layer takes an equal share of the half of u that is not the readout's."""
    return index * u / (2 * L * alpha[index])


def _cost_up_to(index: Term) -> Term:
    return over_matrices(entropy_of, index)


_POSITIVE_SCALES = tuple(
    Claim(
        f"scale-positive-{kind.name}",
        in_every_layer(kind.at("s") > 0),
        NORM_HYPOTHESES,
        (*ARCHITECTURE, *SCALES),
        (Use("rho-positive"), Use("alpha-positive", k=l), Have(kind.at("gamma") > 0)),
    )
    for kind in KINDS
)
SCALES_ARE_POSITIVE = tuple(Use(claim.name) for claim in _POSITIVE_SCALES)

_NEXT = k + 1
_NEXT_NORMS = of_layer("C", _NEXT)
_NEXT_ERROR = layer_error(tuple(u / s for s in of_layer("s", _NEXT)), B_in[_NEXT], *_NEXT_NORMS[1:])
_alpha, _earlier = variables("alpha earlier")
_EQUAL_SHARES = Claim(
    "equal-shares",
    RHO * (k * u / (2 * L * _earlier)) + layer_error(LAYER_ERRORS, b) <= _NEXT * u / (2 * L * _alpha),
    (L >= 1, *POSITIVE, b > 0, _alpha > 0),
    (
        Definition(_earlier, RHO * _alpha),
        *(
            Definition(s, 6 * L * L_phi * gamma * _alpha)
            for s, gamma in zip(LAYER_SCALES, sensitivities(C_V, C_M, b).values(), strict=True)
        ),
    ),
)
_SHARES = Claim(
    "error-shares",
    layer_constant(L_phi, *_NEXT_NORMS) * _error_after(k) + _NEXT_ERROR <= _error_after(_NEXT),
    (*NORM_HYPOTHESES, *BEFORE_LAST),
    (*ARCHITECTURE, *SCALES),
    (
        Use("rho-positive"),
        Use("alpha-positive", k=_NEXT),
        Use("alpha-step"),
        Use(
            "equal-shares",
            b=B_in[_NEXT],
            alpha=alpha[_NEXT],
            earlier=alpha[k],
            **per_kind("C", _NEXT_NORMS),
            **values_of_layer("s", _NEXT),
        ),
    ),
)

_GIVEN = (*CLASS_HYPOTHESES, *MODEL, *SAMPLE, u > 0, *map(covered_in_every_layer, KINDS))
_HIDDEN = Claim(
    "hidden-cover",
    forall([k], [integer(k), k >= 0, k <= L], covered[F, Z, k, B_in[k + 1], _error_after(k), _cost_up_to(k)]),
    _GIVEN,
    (*ARCHITECTURE, *SCALES),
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
                Use(
                    "cover-start",
                    l=0,
                    Y=inputs[Z],
                    b=B_in[as_term(0) + 1],
                    e=_error_after(as_term(0)),
                    h=_cost_up_to(as_term(0)),
                ),
            ),
            step=(
                Use("previous"),
                *SCALES_ARE_POSITIVE,
                Have(in_class(radius[hidden[f, Z, k]] <= B_in[_NEXT]), Use("hidden-radius")),
                *(
                    Have(fact, Use(in_every_layer(general), l=_NEXT))
                    for fact, general in zip(_within_bounds(_NEXT), _within_bounds(l), strict=True)
                ),
                *(Use(covered_in_every_layer(kind), l=_NEXT) for kind in KINDS),
                Use("nothing-to-stretch", e=_error_after(k)),
                Use("error-shares"),
                Use("sum_last", f=function(l, over_kinds(entropy_of)), a=1, b=_NEXT),
                Use(
                    "layer-cover",
                    b=B_in[_NEXT],
                    e=_error_after(k),
                    h=_cost_up_to(k),
                    epsilon=_error_after(_NEXT),
                    h_next=_cost_up_to(_NEXT),
                    **per_kind("H", tuple(kind.family("H")[_NEXT, u] for kind in KINDS)),
                    **values_of_layer("pSCs", _NEXT),
                ),
                Use("later-input-bound", k=_NEXT),
            ),
        ),
    ),
)

NETWORK_COVER = Step(
    "network-cover",
    "Covering the network",
    "reconstructed",
    r"Of the radius $C_w u$, half goes to the readout and the rest is shared evenly: matrix $j$ is covered "
    r"within $u / s_j$ by Theorem 4.1. Then $\log \mathcal{N}(C_w u) \le E(u)$ on every sample.",
    (
        MATRIX_COVER,
        LAYER_COVER,
        READOUT_COVER,
        *_POSITIVE_SCALES,
        _EQUAL_SHARES,
        _SHARES,
        _HIDDEN,
        Claim(
            "output-cover",
            logOut[F, Z, C_w * u] <= E[u],
            _GIVEN,
            (*ARCHITECTURE, *SCALES, READOUT_WIDTH, ENTROPY),
            (
                Use("hidden-cover", k=L),
                Use("alpha-last"),
                Use("later-input-bound", k=L),
                Have(eq(_error_after(L), u / 2)),
                Use("readout-cover", b=B_in[L + 1], e=_error_after(L), h=_cost_up_to(L)),
                Use(ENTROPY.formula),
            ),
        ),
        Claim(
            "network-cover",
            logOut[F, Z, C_w * u] <= E[u],
            (*CLASS_HYPOTHESES, *MODEL, *SAMPLE, u > 0),
            ENTROPY_DEFINITIONS,
            (*SCALES_ARE_POSITIVE, *for_each_kind(MATRIX_COVER), Use("output-cover")),
        ),
    ),
    quantities=(NETWORK_ENTROPY,),
)

STEPS = (NETWORK_COVER,)
