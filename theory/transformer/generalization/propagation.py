"""How the errors of all the matrices reach the output, by induction on the layers."""

from collections.abc import Iterable

from specbound.theory.library.classes import Y, distance, image, radius
from specbound.theory.library.learning import MODEL, Z, f, inputs, output
from specbound.theory.logic.hints import Cases, Have, Induct, Use
from specbound.theory.logic.objects import spectral_norm
from specbound.theory.logic.sorts import MATRIX
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    eq,
    forall,
    function,
    implies,
    integer,
    var,
    variables,
)
from specbound.theory.transformer.constants import (
    ALPHA,
    ARCHITECTURE,
    INPUT_BOUND,
    KINDS,
    NORM_HYPOTHESES,
    RHO,
    B,
    B_in,
    C_w,
    L,
    L_phi,
    alpha,
    in_every_layer,
    k,
    l,
    over_kinds,
    over_matrices,
    rho,
)
from specbound.theory.transformer.generalization.layers import ONE_LAYER, accurate, e, multiplied
from specbound.theory.transformer.generalization.network_facts import weights
from specbound.theory.transformer.networks import (
    activation,
    activations,
    depth,
    error_on,
    first,
    hidden,
    phi,
    readout,
    slope,
)

e_w, j = variables("e_w j")
g, w = var("g", MODEL), var("w", MATRIX)
Delta, added = Family("Delta"), Family("added")

BEFORE_LAST = (integer(k), k >= 0, k + 1 <= L)
_DEPTH = (integer(L), L >= 1)
_RHO_POSITIVE = in_every_layer(rho[l] > 0)


def per_kind(prefix: str, terms: tuple[Term, ...]) -> dict[str, Term]:
    """Values for the variables `prefix_QK`, `prefix_V` and `prefix_M` of a lemma."""
    return {f"{prefix}_{kind.name}": term for kind, term in zip(KINDS, terms, strict=True)}


def of_layer(quantity: str, index: Term) -> tuple[Term, ...]:
    return tuple(kind.at(quantity, index) for kind in KINDS)


def values_of_layer(quantities: Iterable[str], index: Term) -> dict[str, Term]:
    """`per_kind` for each of the quantities, at the matrices of one layer."""
    return {
        name: value
        for quantity in quantities
        for name, value in per_kind(quantity, of_layer(quantity, index)).items()
    }


_PRODUCTS = (
    Claim("rho-positive", _RHO_POSITIVE, NORM_HYPOTHESES, (RHO,)),
    Claim(
        "alpha-positive",
        alpha[k] > 0,
        (*_DEPTH, _RHO_POSITIVE, integer(k), k >= 0),
        (ALPHA,),
        (Use("product_positive", f=function(j, rho[j]), a=k + 1, b=L),),
    ),
    Claim(
        "alpha-step",
        eq(alpha[k], rho[k + 1] * alpha[k + 1]),
        (*_DEPTH, *BEFORE_LAST),
        (ALPHA,),
        (Use("product_first", f=function(j, rho[j]), a=k + 1, b=L),),
    ),
    Claim(
        "alpha-last",
        eq(alpha[L], 1),
        _DEPTH,
        (ALPHA,),
        (Use("product_empty", f=function(j, rho[j]), a=L + 1, b=L),),
    ),
    Claim(
        "linear-recursion",
        Delta[L] <= Sum(alpha[l] * added[l], l, 1, L),
        (
            *_DEPTH,
            _RHO_POSITIVE,
            Delta[0] <= 0,
            forall([k], BEFORE_LAST, Delta[k + 1] <= rho[k + 1] * Delta[k] + added[k + 1]),
        ),
        (ALPHA,),
        (
            Have(
                forall(
                    [k],
                    [integer(k), k >= 0, k <= L],
                    alpha[k] * Delta[k] <= Sum(alpha[l] * added[l], l, 1, k),
                ),
                Induct(
                    base=(
                        Use("alpha-positive", k=0),
                        Use("sum_empty", f=function(l, alpha[l] * added[l]), a=1, b=0),
                    ),
                    step=(
                        Use("previous"),
                        Use("alpha-step"),
                        Use("alpha-positive", k=k + 1),
                        Use("sum_last", f=function(l, alpha[l] * added[l]), a=1, b=k + 1),
                        Have(Delta[k + 1] <= rho[k + 1] * Delta[k] + added[k + 1]),
                        Have(
                            alpha[k + 1] * Delta[k + 1]
                            <= alpha[k + 1] * (rho[k + 1] * Delta[k] + added[k + 1])
                        ),
                    ),
                ),
                name="weighted",
            ),
            Use("weighted", k=L),
            Use("alpha-last"),
        ),
    ),
)


def _output_of(network: Term, index: Term) -> Term:
    return image[
        activations(hidden[network, Z, index], *weights(network, index + 1)[:2]),
        weights(network, index + 1)[2],
    ]


_ROWS = (
    Claim("first-input-bound", eq(B_in[1], B), (B > 0,), (INPUT_BOUND,)),
    Claim("later-input-bound", eq(B_in[k + 1], 1), (B > 0, k >= 1), (INPUT_BOUND,)),
    Claim(
        "nothing-to-stretch",
        B_in[k + 1] ** 2 * e <= e,
        (B > 0, integer(k), k >= 0, implies([k <= 0], eq(e, 0))),
        (INPUT_BOUND,),
        (Cases(k <= 0, [Have(eq(e, 0))], [Have(k >= 1), Use("later-input-bound")]),),
    ),
    Claim(
        "hidden-radius",
        forall([k], [integer(k), k >= 0], radius[hidden[f, Z, k]] <= B_in[k + 1]),
        (B > 0, radius[inputs[Z]] <= B, eq(activation[f], phi)),
        (INPUT_BOUND,),
        (
            Induct(
                base=(Use("hidden-input"), Use("first-input-bound")),
                step=(
                    Use("hidden-step", l=k),
                    Use("projection-radius", X=_output_of(f, k)),
                    Use("later-input-bound", k=k + 1),
                ),
            ),
        ),
    ),
)

_LAST = hidden[f, Z, L]
READOUT = Claim(
    "propagation-readout",
    distance[output[f, Z], image[first[Z, Y], w]] <= C_w * e + e_w,
    (
        eq(depth[f], L),
        spectral_norm(readout[f]) <= C_w,
        distance[_LAST, Y] <= e,
        error_on(first[Z, Y], readout[f], w) <= e_w,
    ),
    proof=(
        Use("network-output"),
        Use("first-distance", X=_LAST),
        *multiplied(first[Z, _LAST], first[Z, Y], readout[f], w, C_w, e),
    ),
)


def _apart(index: Term | int) -> Term:
    return distance[hidden[f, Z, index], hidden[g, Z, index]]


def _added(index: Term) -> Term:
    return L_phi * over_kinds(lambda kind: kind.at("gamma", index) * kind.at("e", index))


def _replaced(index: Term) -> tuple[Term, ...]:
    """Layer index + 1 of g is close to that of f, on the rows of g."""
    following = index + 1
    return accurate(
        hidden[g, Z, index],
        weights(f, following),
        weights(g, following),
        of_layer("e", following),
        B_in[following],
    )


_TWO_NETWORKS = (
    *NORM_HYPOTHESES,
    slope[phi] <= L_phi,
    radius[inputs[Z]] <= B,
    *(eq(activation[network], phi) for network in (f, g)),
    *(in_every_layer(spectral_norm(W) <= C) for W, C in zip(weights(f, l), of_layer("C", l), strict=True)),
    *(forall([k], BEFORE_LAST, fact) for fact in _replaced(k)),
)
_MOVED = (
    Claim(
        "same-input",
        eq(_apart(k), 0),
        (k >= 0, k <= 0),
        proof=(
            Have(eq(k, 0)),
            Use("hidden-input"),
            Use("hidden-input", f=g),
            Use("distance-zero", X=inputs[Z]),
        ),
    ),
)

PROPAGATION = Step(
    "propagation",
    "Propagation to the output",
    "reconstructed",
    r"The error after layer $\ell + 1$ is at most $\rho_{\ell + 1}$ times that after layer $\ell$, plus "
    r"what the layer's own matrices add. By induction the output moves by at most $C_w L_\phi \sum_j "
    r"\alpha_j \gamma_j e_j$, plus the readout's own error.",
    (
        *_PRODUCTS,
        *_ROWS,
        ONE_LAYER,
        READOUT,
        *_MOVED,
        Claim(
            "propagation",
            distance[output[f, Z], output[g, Z]]
            <= C_w * L_phi * over_matrices(lambda kind: alpha[l] * kind.at("gamma") * kind.at("e")) + e_w,
            (
                *_TWO_NETWORKS,
                *(eq(depth[network], L) for network in (f, g)),
                spectral_norm(readout[f]) <= C_w,
                error_on(first[Z, hidden[g, Z, L]], readout[f], readout[g]) <= e_w,
            ),
            ARCHITECTURE,
            (
                Have(
                    forall([k], BEFORE_LAST, _apart(k + 1) <= rho[k + 1] * _apart(k) + _added(k + 1)),
                    *(Use("hidden-radius", f=network) for network in (f, g)),
                    Have(implies([k <= 0], eq(_apart(k), 0)), Use("same-input")),
                    Use("nothing-to-stretch", e=_apart(k)),
                    Use(
                        "propagation-step",
                        X=hidden[f, Z, k],
                        Y=hidden[g, Z, k],
                        b=B_in[k + 1],
                        e=_apart(k),
                        **per_kind("W", weights(f, k + 1)),
                        **per_kind("w", weights(g, k + 1)),
                        **values_of_layer("Ce", k + 1),
                    ),
                    *(Use("hidden-step", f=network, l=k) for network in (f, g)),
                ),
                Use("same-input", k=0),
                Use("rho-positive"),
                Use("linear-recursion", Delta=function(l, _apart(l)), added=function(l, _added(l))),
                Use(
                    "propagation-readout",
                    Y=hidden[g, Z, L],
                    w=readout[g],
                    e=Sum(alpha[l] * _added(l), l, 1, L),
                ),
                Use("network-output", f=g),
            ),
        ),
    ),
)

STEPS = (PROPAGATION,)
