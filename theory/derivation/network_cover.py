"""The covering number of the network's outputs: Theorem 4.1 for each matrix, chained layer by layer."""

from specbound.theory.derivation.classes import Frobenius, Schatten, X, belongs, logN, radius, rows
from specbound.theory.derivation.entropy import epsilon
from specbound.theory.derivation.gap import (
    CLASS_HYPOTHESES,
    ENTROPY,
    ENTROPY_DEFINITIONS,
    G_1,
    NETWORK_ENTROPY,
    READOUT_WIDTH,
    SCALES,
    WIDTH,
    E,
    define_entropy,
    define_kappa,
    entropy_of,
    matrix_parts,
    u,
)
from specbound.theory.derivation.layers import (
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
from specbound.theory.derivation.network_facts import Y, h, h_next, weights
from specbound.theory.derivation.networks import (
    F,
    Z,
    activation,
    bounded,
    contains,
    covered,
    depth,
    distance,
    error_on,
    f,
    first,
    hidden,
    image,
    in_class,
    inputs,
    layer,
    length,
    logOut,
    output,
    phi,
    project,
    readout,
    received,
    scores,
    size,
    slope,
)
from specbound.theory.derivation.propagation import BEFORE_LAST, of_layer, per_kind
from specbound.theory.derivation.transformer import (
    ANY,
    ARCHITECTURE,
    KINDS,
    NORM_HYPOTHESES,
    B,
    B_in,
    C_w,
    Kind,
    L,
    L_phi,
    N,
    T,
    alpha,
    counts,
    for_each_kind,
    in_every_layer,
    k,
    l,
    layer_constant,
    n,
    nested_function,
    over_kinds,
    over_matrices,
    positive,
    sensitivities,
    spectrum_hypotheses,
)
from specbound.theory.hints import Have, Hint, Induct, Use
from specbound.theory.statement import Claim, Definition, Step
from specbound.theory.terms import Term, as_term, eq, forall, function, integer, log, var, variables

c = var("c")
_PICKS = w_1, w_2, w_3 = variables("w_1 w_2 w_3")
_INDICES, _SIZES, _SCALES, _COSTS = (variables(f"{name}_QK {name}_V {name}_M") for name in "pSsH")


def _is_covered(p: Term, S: Term, C: Term, s: Term, cost: Term) -> Term:
    """On any rows of norm at most c, the class is covered within c u / s."""
    return forall(
        [X, c],
        [rows[X] <= n * T, radius[X] <= c, c > 0],
        logN[Schatten[N, N, p, S, C], X, c * (u / s)] <= cost,
    )


def _covered_in_every_layer(kind: Kind) -> Term:
    return in_every_layer(_is_covered(*map(kind.at, "pSCs"), entropy_of(kind)))


_p, _S, _C, _s = map(ANY.at, "pSCs")
_HEAD, _TAIL = matrix_parts(_S, _C, _s, u)
_MATRIX = Claim(
    "matrix-cover",
    _covered_in_every_layer(ANY),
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
BOUND_ROWS: tuple[Hint, ...] = (
    Use("average-rows", X=Y, U_1=_LOGITS),
    Use("average-radius", X=Y, U_1=_LOGITS),
)
BOUND_ACTIVATIONS: tuple[Hint, ...] = (
    *BOUND_ROWS,
    Use("image-rows", X=_ROWS[1], W=w_2),
    Use("projection-rows", X=_VALUES),
    Use("projection-radius", X=_VALUES),
    Use("activation-rows", X=project[_VALUES]),
    Use("activation-radius", X=project[_VALUES], b=1),
)
BOUND_RESULT: tuple[Hint, ...] = (
    *BOUND_ACTIVATIONS,
    Use("image-rows", X=_ROWS[2], W=w_3),
    Use("projection-rows", X=image[_ROWS[2], w_3]),
    Use("projection-radius", X=image[_ROWS[2], w_3]),
)

_CLASSES = tuple(Schatten[N, N, p, S, C] for p, S, C in zip(_INDICES, _SIZES, NORMS, strict=True))
_EACH_COVERED = tuple(map(_is_covered, _INDICES, _SIZES, NORMS, _SCALES, _COSTS))
_ERRORS = tuple(u / s for s in _SCALES)
_TRUE = weights(f, k + 1)


def _stage_is_covered(stage: int, bound_its_rows: tuple[Hint, ...]) -> Have:
    bound = row_bounds(b)[stage]
    count = logN[_CLASSES[stage], _ROWS[stage], bound * _ERRORS[stage]] <= _COSTS[stage]
    return Have(
        forall([Y, *_PICKS[:stage]], bounded(Y, b), count),
        *bound_its_rows,
        Use(_EACH_COVERED[stage], X=_ROWS[stage], c=bound),
    )


def _stage(stage: int) -> dict[str, Term]:
    """The values that make stage `stage` of cover-layer that of a Transformer layer."""
    values = {
        "A": _CLASSES[stage],
        "e": row_bounds(b)[stage] * _ERRORS[stage],
        "h": _COSTS[stage],
        "data": nested_function([Y, *_PICKS[:stage]], _ROWS[stage]),
        "weight": function(f, _TRUE[stage]),
    }
    return {f"{name}_{stage + 1}": value for name, value in values.items()}


_NEAR = (contains[F, f] >= 1, *bounded(Y, b), distance[hidden[f, Z, k], Y] <= e)
_LAYER = Claim(
    "layer-cover",
    covered[F, Z, k + 1, 1, epsilon, h_next] >= 1,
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
            for p, S, s in zip(_INDICES, _SIZES, _SCALES, strict=True)
            for fact in (p >= 0, p <= 2, S > 0, s > 0)
        ),
        in_class(eq(activation[f], phi)),
        in_class(radius[hidden[f, Z, k]] <= b),
        *(in_class(belongs(W, matrices)) for W, matrices in zip(_TRUE, _CLASSES, strict=True)),
        *_EACH_COVERED,
        covered[F, Z, k, b, e, h] >= 1,
        NOTHING_TO_STRETCH,
        RHO * e + layer_error(_ERRORS, b) <= epsilon,
        h + _COSTS[0] + _COSTS[1] + _COSTS[2] <= h_next,
    ),
    proof=(
        _stage_is_covered(0, ()),
        _stage_is_covered(1, BOUND_ROWS),
        _stage_is_covered(2, BOUND_ACTIVATIONS),
        *(Have(forall([Y, *_PICKS], bounded(Y, b), fact), *BOUND_RESULT) for fact in bounded(_RESULT, 1)),
        Have(
            forall(
                [f, Y, *_PICKS],
                [*_NEAR, *accurate(Y, _TRUE, _PICKS, _ERRORS, b)],
                distance[hidden[f, Z, k + 1], _RESULT] <= epsilon,
            ),
            *(
                Use("schatten-norm", W=W, d=N, m=N, p=p, S=S, C=C)
                for W, p, S, C in zip(_TRUE, _INDICES, _SIZES, NORMS, strict=True)
            ),
            Use(
                "propagation-step",
                X=hidden[f, Z, k],
                **per_kind("W", _TRUE),
                **per_kind("w", _PICKS),
                **per_kind("e", _ERRORS),
            ),
            Use("hidden-step", l=k),
        ),
        Use(
            "cover-layer",
            l=k,
            b_next=1,
            result=nested_function([Y, *_PICKS], _RESULT),
            **_stage(0),
            **_stage(1),
            **_stage(2),
        ),
    ),
)

_READOUTS = Frobenius[N, 1, C_w]
_READOUT_COST = log(2) + 8 * G_1**2 / u**2
_HALF = C_w * u / 2
_READOUT = Claim(
    "readout-cover",
    logOut[F, Z, C_w * u] <= h + _READOUT_COST,
    (
        *counts(N, n),
        eq(size[Z], n),
        C_w > 0,
        u > 0,
        in_class(eq(depth[f], L)),
        in_class(belongs(readout[f], _READOUTS)),
        covered[F, Z, L, b, e, h] >= 1,
        b <= 1,
        e <= u / 2,
    ),
    (READOUT_WIDTH,),
    (
        Have(
            forall([Y], bounded(Y, b), logN[_READOUTS, first[Z, Y], _HALF] <= _READOUT_COST),
            Use("first-rows", X=Y),
            Use("first-radius", X=Y),
            Use("frobenius-cover", d=N, m=1, F=C_w, X=first[Z, Y], B=1, K=n, G=G_1, epsilon=_HALF),
        ),
        Have(
            forall(
                [f, Y, w_1],
                [
                    contains[F, f] >= 1,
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
            A_1=_READOUTS,
            e_1=_HALF,
            h_1=_READOUT_COST,
            data_1=function(Y, first[Z, Y]),
            weight_1=function(f, readout[f]),
            result=nested_function([Y, w_1], image[first[Z, Y], w_1]),
        ),
    ),
)


def _within_bounds(index: Term) -> tuple[Term, ...]:
    bounds = zip(weights(f, index), *(of_layer(name, index) for name in "pSC"), strict=True)
    return tuple(in_class(belongs(W, Schatten[N, N, p, S, C])) for W, p, S, C in bounds)


# Every network of F has this architecture, and its matrices obey the bounds p, S and C of their layer.
MODEL = (
    slope[phi] <= L_phi,
    in_class(eq(activation[f], phi)),
    in_class(eq(depth[f], L)),
    in_class(belongs(readout[f], _READOUTS)),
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
    RHO * (k * u / (2 * L * _earlier)) + layer_error(_ERRORS, b) <= _NEXT * u / (2 * L * _alpha),
    (L >= 1, *POSITIVE, b > 0, _alpha > 0),
    (
        Definition(_earlier, RHO * _alpha),
        *(
            Definition(s, 6 * L * L_phi * gamma * _alpha)
            for s, gamma in zip(_SCALES, sensitivities(*NORMS[1:], b).values(), strict=True)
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
            **per_kind("s", of_layer("s", _NEXT)),
        ),
    ),
)

_GIVEN = (*CLASS_HYPOTHESES, *MODEL, *SAMPLE, u > 0, *map(_covered_in_every_layer, KINDS))
_HIDDEN = Claim(
    "hidden-cover",
    forall(
        [k], [integer(k), k >= 0, k <= L], covered[F, Z, k, B_in[k + 1], _error_after(k), _cost_up_to(k)] >= 1
    ),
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
                *(Use(_covered_in_every_layer(kind), l=_NEXT) for kind in KINDS),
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
                    **{
                        name: value
                        for quantity in "pSCs"
                        for name, value in per_kind(quantity, of_layer(quantity, _NEXT)).items()
                    },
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
        _MATRIX,
        _LAYER,
        _READOUT,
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
            (*SCALES_ARE_POSITIVE, *for_each_kind(_MATRIX), Use("output-cover")),
        ),
    ),
    quantities=(NETWORK_ENTROPY,),
)

STEPS = (NETWORK_COVER,)
