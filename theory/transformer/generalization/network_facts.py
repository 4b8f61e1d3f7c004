"""The classical facts behind Theorem 3.1, in the vocabulary of `networks`. Most are assumed."""

from specbound.theory.library.classes import (
    CLASS,
    DATA_SET,
    Frobenius,
    W,
    X,
    Y,
    belongs,
    distance,
    image,
    logN,
    radius,
    rows,
    spread,
    stacked,
    variation,
)
from specbound.theory.library.learning import (
    EVENT,
    MODEL,
    SAMPLE,
    Deviates,
    Exceeds,
    F,
    P,
    Z,
    chance,
    contains,
    drawn,
    f,
    in_class,
    inputs,
    length,
    logOut,
    lossRange,
    lossSlope,
    meanComplexity,
    meanGap,
    occurs,
    output,
    rademacher,
    reach,
    samples,
    size,
    tokens,
)
from specbound.theory.logic.hints import Have, Use
from specbound.theory.logic.objects import matmul, norm, spectral_norm
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import MATRIX, REAL
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import (
    PI,
    Family,
    Integral,
    Sum,
    Term,
    eq,
    exp,
    forall,
    function,
    integer,
    node,
    sqrt,
    var,
    variables,
)
from specbound.theory.transformer.constants import C_w, L, L_phi, k, l, n
from specbound.theory.transformer.covering.entropy import SHAPE, C, d, epsilon, m
from specbound.theory.transformer.generalization import row_norms
from specbound.theory.transformer.networks import (
    MATRICES,
    activate,
    activation,
    bounded,
    covered,
    depth,
    error_on,
    first,
    hidden,
    layer,
    mix,
    phi,
    project,
    readout,
    scores,
    slope,
    softmax,
)

X_2, Q_1, Q_2, U_1, U_2 = variables("X_2 Q_1 Q_2 U_1 U_2", DATA_SET)
a, b, b_1, b_2, e, e_1, e_2, h, t, u, x = variables("a b b_1 b_2 e e_1 e_2 h t u x")
K, R, B_loss, L_loss, side = variables("K R B_loss L_loss side")
b_next, h_next = variables("b_next h_next")
bad = var("bad", EVENT)

_CLOSE = distance[X, Y] <= e

ROW_NORMS = Step(
    "row-norms",
    "Norms of rows",
    "classical",
    r"The largest distance of corresponding rows obeys the triangle inequality. A matrix stretches it by at "
    r"most its spectral norm, which is at most its Frobenius norm, and an activation by at most its "
    r"Lipschitz constant. Projecting onto the unit ball, dropping rows and averaging rows do not stretch "
    r"it. Inner products obey the Cauchy-Schwarz inequality.",
    (
        Claim("distance-zero", eq(distance[X, X], 0), proof=row_norms.ZERO_DISTANCE),
        Claim(
            "distance-triangle",
            distance[X, X_2] <= distance[X, Y] + distance[Y, X_2],
            proof=row_norms.triangle(X_2),
        ),
        Claim(
            "image-distance",
            distance[image[X, W], image[Y, W]] <= C * e,
            (spectral_norm(W) <= C, _CLOSE),
            proof=row_norms.IMAGE_DISTANCE,
        ),
        Claim(
            "image-radius",
            radius[image[X, W]] <= C * b,
            (spectral_norm(W) <= C, radius[X] <= b),
            proof=row_norms.IMAGE_RADIUS,
        ),
        Claim(
            "frobenius-norm",
            spectral_norm(W) <= C_w,
            (*SHAPE, C_w >= 0, belongs(W, Frobenius[d, m, C_w])),
            proof=(Use("frobenius-size", F=C_w), Use("spectral_le_frobenius", A=W), Have(norm(W) <= C_w)),
        ),
        Claim(
            "activation-distance",
            distance[activate[phi, X], activate[phi, Y]] <= L_phi * e,
            (slope[phi] <= L_phi, _CLOSE),
        ),
        Claim(
            "activation-radius", radius[activate[phi, X]] <= L_phi * b, (slope[phi] <= L_phi, radius[X] <= b)
        ),
        Claim("projection-distance", distance[project[X], project[Y]] <= distance[X, Y]),
        Claim("projection-radius", radius[project[X]] <= 1),
        Claim("first-distance", distance[first[Z, X], first[Z, Y]] <= distance[X, Y]),
        Claim("first-radius", radius[first[Z, X]] <= radius[X]),
        Claim(
            "scores-distance",
            spread[scores[Z, Q_1, X], scores[Z, Q_2, Y]] <= e_1 * b_2 + b_1 * e_2,
            (distance[Q_1, Q_2] <= e_1, distance[X, Y] <= e_2, radius[Q_1] <= b_1, radius[Y] <= b_2),
        ),
        Claim(
            "average-distance",
            distance[mix[Z, softmax[Z, U_1], X], mix[Z, softmax[Z, U_2], Y]] <= e_1 * b + e_2,
            (variation[softmax[Z, U_1], softmax[Z, U_2]] <= e_1, distance[X, Y] <= e_2, radius[Y] <= b),
        ),
        Claim("average-radius", radius[mix[Z, softmax[Z, U_1], X]] <= radius[X]),
    ),
    source="the triangle, Cauchy-Schwarz and Hölder inequalities, and projection onto a convex set",
)

SOFTMAX = Step(
    "softmax-lipschitz",
    "The softmax is Lipschitz",
    "classical",
    r"$\|\mathrm{softmax}(u) - \mathrm{softmax}(v)\|_1 \le 2 \|u - v\|_\infty$.",
    (Claim("softmax-lipschitz", variation[softmax[Z, U_1], softmax[Z, U_2]] <= 2 * spread[U_1, U_2]),),
    source="the mean value theorem, applied to the Jacobian of the softmax",
)


def weights(network: Term, index: Term) -> tuple[Term, ...]:
    return tuple(matrix[network, index] for matrix in MATRICES)


TRANSFORMER = Step(
    "transformer",
    "The Transformer",
    "reconstructed",
    r"A layer maps $X$ to $\Pi(\phi(\Pi(\mathrm{softmax}(X W_{QK} X^\top) X W_V)) W_M)$, where $\Pi$ "
    r"projects each row onto the unit ball. The output is the readout's inner product with the first row of "
    r"the last layer. A sample of $n$ sequences of $T$ tokens has $nT$ rows in every layer.",
    (
        Claim("hidden-input", eq(hidden[f, Z, 0], inputs[Z])),
        Claim(
            "hidden-step",
            eq(hidden[f, Z, l + 1], layer(hidden[f, Z, l], *weights(f, l + 1))),
            (integer(l), l >= 0, eq(activation[f], phi)),
        ),
        Claim(
            "network-output",
            eq(output[f, Z], image[first[Z, hidden[f, Z, L]], readout[f]]),
            (eq(depth[f], L),),
        ),
        Claim("image-product", eq(stacked[image[X, W]], matmul(stacked[X], W))),
        Claim("input-rows", eq(rows[inputs[Z]], size[Z] * length[Z])),
        Claim("image-rows", eq(rows[image[X, W]], rows[X])),
        Claim("activation-rows", eq(rows[activate[phi, X]], rows[X])),
        Claim("projection-rows", eq(rows[project[X]], rows[X])),
        Claim("average-rows", eq(rows[mix[Z, softmax[Z, U_1], X]], size[Z] * length[Z])),
        Claim("first-rows", eq(rows[first[Z, X]], size[Z])),
    ),
    source="the definition of the architecture",
)


def _chain(stages: int, target: Term) -> tuple[list[Term], list[Term], Term, Term]:
    """The function symbols, the premises, the result and the log count of a chain of covers.

    From a centre Y of layer l, stage i picks a centre w_i for the matrix weight_i[f] on the rows
    data_i, which depend on Y and the earlier picks. The result of all picks comes close to `target`.
    """
    picks = [var(f"w_{stage + 1}", MATRIX) for stage in range(stages)]
    result = Family("result", DATA_SET, *[MATRIX] * stages, DATA_SET)[(Y, *picks)]
    symbols, premises, accurate, count = [result], [covered[F, Z, l, b, e, h]], [], h
    for stage, pick in enumerate(picks, 1):
        matrices = var(f"A_{stage}", CLASS)
        error, cost = variables(f"e_{stage} h_{stage}")
        earlier = (Y, *picks[: stage - 1])
        data = Family(f"data_{stage}", *map(sort_of, earlier), DATA_SET)[earlier]
        weight = Family(f"weight_{stage}", MODEL, MATRIX)[f]
        symbols += [data, weight]
        premises += [
            error > 0,
            in_class(belongs(weight, matrices)),
            forall(earlier, bounded(Y, b), logN[matrices, data, error] <= cost),
        ]
        accurate.append(error_on(data, weight, pick) <= error)
        count += cost
    near = [contains[F, f], *bounded(Y, b), distance[hidden[f, Z, l], Y] <= e, *accurate]
    premises.append(forall([f, Y, *picks], near, distance[target, result] <= epsilon))
    return symbols, premises, result, count


def _layer_chain() -> Term:
    symbols, premises, result, count = _chain(3, hidden[f, Z, l + 1])
    premises += [forall(result.args, bounded(Y, b), fact) for fact in bounded(result, b_next)]
    return forall(symbols, [*premises, count <= h_next], covered[F, Z, l + 1, b_next, epsilon, h_next])


def _readout_chain() -> Term:
    symbols, premises, _, count = _chain(1, output[f, Z])
    return forall(symbols, premises, logOut[F, Z, epsilon] <= count)


COVER_CHAIN = Step(
    "cover-chain",
    "Covering stage by stage",
    "classical",
    r"If each stage is covered on the rows that the earlier stages' centres give, with a count that holds "
    r"whichever centres those are, then the logarithms of the counts add. A single centre starts the chain. "
    r"A layer has three stages and the readout one.",
    (
        Claim(
            "cover-start",
            covered[F, Z, l, b, e, h],
            (*bounded(Y, b), in_class(distance[hidden[f, Z, l], Y] <= e), h >= 0),
        ),
        Claim("cover-layer", _layer_chain()),
        Claim("cover-readout", _readout_chain()),
    ),
    source="counting the branches of a tree",
)

majorant = Family("majorant")
_CUT_RANGE = [a <= u, u <= 1]

DUDLEY = Step(
    "dudley",
    "Dudley's integral",
    "classical",
    r"If the outputs lie in $[-b, b]$ and $\log \mathcal{N}(bu) \le h(u)$ for a continuous $h$ on $[a, 1]$, "
    r"the Rademacher complexity is at most $b (4a + 12 \int_a^1 \sqrt{h(u) / n} \, du)$.",
    (
        Claim(
            "dudley",
            forall(
                [majorant[u]],
                [
                    forall([u], _CUT_RANGE, node("continuous", function(t, majorant[t]), u)),
                    forall([u], _CUT_RANGE, logOut[F, Z, b * u] <= majorant[u]),
                ],
                rademacher[F, Z] <= b * (4 * a + 12 / sqrt(n) * Integral(sqrt(majorant[u]), u, a, 1)),
            ),
            (eq(size[Z], n), b > 0, a > 0, a <= 1, in_class(radius[output[f, Z]] <= b)),
        ),
    ),
    source="Dudley's chaining bound with a cut-off",
)

_DRAWN, _SIDE = drawn[Z, P], eq(abs(side), 1)

CONCENTRATION = Step(
    "concentration",
    "From Rademacher complexity to the gap",
    "classical",
    r"On either side, the mean of the largest gap is at most twice the mean Rademacher complexity of the "
    r"losses, and a Lipschitz loss multiplies that complexity by at most its constant. One sequence moves "
    r"the largest gap by at most $B_{loss} / n$, so the gap exceeds its mean by $x$ with probability at "
    r"most $\exp(-2 n x^2 / B_{loss}^2)$.",
    (
        Claim("drawn-size", eq(size[Z], samples[P]), (_DRAWN,)),
        Claim("drawn-length", eq(length[Z], tokens[P]), (_DRAWN,)),
        Claim("drawn-radius", radius[inputs[Z]] <= reach[P], (_DRAWN,)),
        Claim("symmetrization", meanGap[F, P, side] <= 2 * meanComplexity[F, P], (_SIDE,)),
        Claim(
            "contraction",
            meanComplexity[F, P] <= L_loss * R,
            (lossSlope[P] <= L_loss, forall([Z], [_DRAWN], rademacher[F, Z] <= R)),
        ),
        Claim(
            "mcdiarmid",
            chance[P, Exceeds[F, P, side, t]] <= exp(-2 * n * x**2 / B_loss**2),
            (
                _SIDE,
                eq(samples[P], n),
                lossRange[P] <= B_loss,
                B_loss > 0,
                x >= 0,
                meanGap[F, P, side] + x <= t,
            ),
        ),
    ),
    source="symmetrization, the contraction lemma and McDiarmid's inequality",
)

event, which = Family("event", REAL, EVENT), Family("which", SAMPLE, REAL)
# Whenever the bad event occurs, so does the event with the integer index which[Z].
COVERED_BY_EVENTS = tuple(
    forall([Z], [occurs[Z, bad]], fact) for fact in (integer(which[Z]), occurs[Z, event[which[Z]]])
)

UNION_BOUND = Step(
    "union-bound",
    "The union bound",
    "classical",
    "A union of two events, or of one event for each integer, has at most the sum of their probabilities.",
    (
        Claim(
            "union-of-sides",
            chance[P, Deviates[F, P, t]] <= chance[P, Exceeds[F, P, 1, t]] + chance[P, Exceeds[F, P, -1, t]],
        ),
        Claim(
            "union-over-integers",
            forall(
                [event[k], which[Z]],
                [
                    *COVERED_BY_EVENTS,
                    forall([K], [integer(K), K >= 0], Sum(chance[P, event[k]], k, -K, K) <= x),
                ],
                chance[P, bad] <= x,
            ),
        ),
    ),
    source="the countable subadditivity of probability",
)

BASEL = Step(
    "basel",
    "The sum of the inverse squares",
    "classical",
    r"$\sum_{k \ge 1} 1 / k^2 = \pi^2 / 6$, so no partial sum is larger.",
    (Claim("basel", Sum(1 / k**2, k, 1, K) <= PI**2 / 6, (integer(K),)),),
    source="Euler's solution of the Basel problem",
)

STEPS = (TRANSFORMER, ROW_NORMS, SOFTMAX, COVER_CHAIN, DUDLEY, CONCENTRATION, UNION_BOUND, BASEL)
