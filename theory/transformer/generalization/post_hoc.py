"""Theorem 3.1 for a class chosen after training: the price of each choice, and the union over all of them.

The choices form a tree. At a node, `left` choices remain, `failure` is the event that the bound fails for
some way of making them, and `share` is the node's part of delta. A choice is an integer; the index p is
1 + k/M. The kernel proves the bound at a leaf, that each kind of choice divides a share, and the union over
any such tree. That the classes form one is proved only in Coq, where they are real objects.
"""

from specbound.theory.library.learning import (
    EVENT,
    SAMPLE,
    Deviates,
    F,
    P,
    Z,
    chance,
    lossRange,
    lossSlope,
    occurs,
    reach,
    samples,
    tokens,
)
from specbound.theory.logic.hints import Cases, Generalize, Have, Induct, Use
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.statement import Claim, Definition, Step
from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    eq,
    exp,
    forall,
    function,
    integer,
    log,
    maximum,
    sqrt,
    var,
    variables,
)
from specbound.theory.transformer.constants import (
    KINDS,
    B,
    L,
    L_phi,
    N,
    T,
    counts,
    in_every_layer,
    k,
    l,
    n,
    over_kinds,
)
from specbound.theory.transformer.covering.entropy import KAPPA, Lambda, S, at, kappa, p
from specbound.theory.transformer.generalization.gap import (
    FORMS,
    GRID_SIZE,
    PENALTY,
    WIDTH,
    B_loss,
    L_loss,
    Omega,
    contribution,
    delta,
    grid_M,
    leading_factor,
    omega,
)
from specbound.theory.transformer.generalization.leading_factor import (
    S_1,
    SHAPE,
    alpha,
    from_logarithms,
    gamma,
    p_1,
    s,
    top,
)
from specbound.theory.transformer.generalization.network_cover import MODEL
from specbound.theory.transformer.generalization.network_facts import K
from specbound.theory.transformer.generalization.post_hoc_bounds import (
    ANY_INDEX_GAP,
    GRID_GAP,
    TOKEN_FACTOR,
    eta,
    g,
    i_w,
    rounding_weight,
)

j, x, y, S_2 = variables("j x y S_2")
NODE = "node"
node, root = var("node", NODE), var("root", NODE)
left, share, failure = Family("left", NODE, REAL), Family("share", NODE, REAL), Family("failure", NODE, EVENT)
child, pick, part = Family("child", NODE, REAL, NODE), Family("pick", NODE, SAMPLE, REAL), Family("part")

_NATURAL = (integer(K), K >= 0)
_PARTS = function(k, part[k])
_INDEX_SHARE = x * exp(-log(2 * grid_M + 1))
_EACH_INDEX = forall([k], [integer(k)], part[k] <= _INDEX_SHARE)
_OFF_THE_GRID = forall([k], [integer(k), abs(k) > grid_M], part[k] <= 0)
_INDEX_PARTS = (*counts(grid_M), x >= 0, _EACH_INDEX, _OFF_THE_GRID)
_ALL_PARTS = Sum(part[k], k, -K, K) <= x

_SHARES = (
    Claim(
        "post-hoc-radius-shares",
        Sum(x * exp(-omega(k)), k, -K, K) <= x,
        (*_NATURAL, x >= 0),
        proof=(
            Use("peeling-normalizer"),
            Use("peeling-weights"),
            Have(x * (1 - Sum(exp(-omega(k)), k, -K, K)) >= 0),
        ),
    ),
    Claim(
        "post-hoc-inner-index-shares",
        _ALL_PARTS,
        (*_NATURAL, *counts(grid_M), K <= grid_M, x >= 0, _EACH_INDEX),
        proof=(
            Use("sum_le", f=_PARTS, g=function(k, _INDEX_SHARE), a=-K, b=K),
            Have(_INDEX_SHARE * (grid_M - K) >= 0),
        ),
    ),
    Claim(
        "post-hoc-wider-range",
        eq(Sum(part[k], k, -(K + 1), K + 1), part[-(K + 1)] + Sum(part[k], k, -K, K) + part[K + 1]),
        _NATURAL,
        proof=(Use("sum_last", f=_PARTS, a=-(K + 1), b=K + 1), Use("sum_first", f=_PARTS, a=-(K + 1), b=K)),
    ),
    Claim(
        "post-hoc-outer-index-shares",
        forall([K], [integer(K), K >= grid_M], _ALL_PARTS),
        (*counts(grid_M), Sum(part[k], k, -grid_M, grid_M) <= x, _OFF_THE_GRID),
        proof=(
            Induct(
                step=(
                    Use("previous"),
                    Use("post-hoc-wider-range"),
                    *(Use(_OFF_THE_GRID, k=edge) for edge in (K + 1, -(K + 1))),
                    Generalize(Sum(part[k], k, -(K + 1), K + 1), Sum(part[k], k, -K, K)),
                ),
            ),
        ),
    ),
    Claim(
        "post-hoc-index-shares",
        _ALL_PARTS,
        (*_NATURAL, *_INDEX_PARTS),
        proof=(
            Cases(
                K <= grid_M,
                [Use("post-hoc-inner-index-shares")],
                [Use("post-hoc-inner-index-shares", K=grid_M), Use("post-hoc-outer-index-shares", K=K)],
            ),
        ),
    ),
)

_PRICE = Claim(
    "post-hoc-price",
    Omega >= 0,
    counts(L, N),
    (GRID_SIZE, Definition(Omega, PENALTY.value)),
    (
        Use("peeling-normalizer"),
        Have(grid_M >= 1),
        Have(L * log(2 * grid_M + 1) >= 0),
        Use("peeling-price", k=i_w),
        *(
            Have(in_every_layer(omega(kind.at(name)) >= 0), Use("peeling-price", k=kind.at(name)))
            for kind in KINDS
            for name in "ki"
        ),
        Use(
            "sum_nonnegative",
            f=function(l, over_kinds(lambda kind: omega(kind.at("k")) + omega(kind.at("i")))),
            a=1,
            b=L,
        ),
    ),
)

_TASK = (eq(samples[P], n), lossSlope[P] <= L_loss, lossRange[P] <= B_loss, eq(tokens[P], T), reach[P] <= B)
_LEAVES = tuple(
    Claim(
        f"post-hoc-class-{form}",
        chance[P, Deviates[F, P, GRID_GAP[form].value]] <= delta * exp(-Omega),
        (*GRID_GAP[form].hypotheses, *MODEL, *_TASK),
        GRID_GAP[form].definitions,
        (
            Have(eta > 1),
            *(Have(in_every_layer(kind.at(name) > 0)) for kind in KINDS for name in "CS"),
            Use("post-hoc-price"),
            Use(f"theorem-3.1-{form}"),
        ),
    )
    for form in FORMS
)


def _within_share(node: Term) -> Term:
    return chance[P, failure[node]] <= share[node]


_INNER, _FAILS = left[node] > 0, occurs[Z, failure[node]]
_AT_A_LEAF = forall([node], [left[node] <= 0], _within_share(node))
_DESCENDS = forall([node, k], [_INNER, integer(k)], left[child[node, k]] <= left[node] - 1)
_DIVIDES = forall([node, K], [_INNER, *_NATURAL], Sum(share[child[node, k]], k, -K, K) <= share[node])
_FAILS_BELOW = (integer(pick[node, Z]), occurs[Z, failure[child[node, pick[node, Z]]]])
_TREE = (
    _AT_A_LEAF,
    _DESCENDS,
    _DIVIDES,
    *(forall([node, Z], [_INNER, _FAILS], fact) for fact in _FAILS_BELOW),
)
_CHANCE_OF_CHILD = chance[P, failure[child[node, k]]]
_CHILDREN_WITHIN = forall([k], [integer(k)], _within_share(child[node, k]))
_WITHIN_DEPTH = forall([node], [left[node] <= j], _within_share(node))

_UNION = (
    Claim(
        "post-hoc-one-choice",
        _within_share(node),
        (*_TREE[2:], _INNER, _CHILDREN_WITHIN),
        proof=(
            Have(
                forall([K], _NATURAL, Sum(_CHANCE_OF_CHILD, k, -K, K) <= share[node]),
                Use(_DIVIDES),
                Use(
                    "sum_le", f=function(k, _CHANCE_OF_CHILD), g=function(k, share[child[node, k]]), a=-K, b=K
                ),
            ),
            *(
                Have(forall([Z], [_FAILS], fact), Use(general))
                for fact, general in zip(_FAILS_BELOW, _TREE[3:], strict=True)
            ),
            Use(
                "union-over-integers",
                x=share[node],
                bad=failure[node],
                event=function(k, failure[child[node, k]]),
                which=function(Z, pick[node, Z]),
            ),
        ),
    ),
    Claim(
        "post-hoc-every-choice",
        forall([j], [integer(j), j >= 0], _WITHIN_DEPTH),
        _TREE,
        proof=(
            Induct(
                base=(Use(_AT_A_LEAF),),
                step=(
                    Cases(
                        _INNER,
                        [
                            Have(_CHILDREN_WITHIN, Use(_DESCENDS), Use("previous", node=child[node, k])),
                            Use("post-hoc-one-choice"),
                        ],
                        [Use(_AT_A_LEAF)],
                    ),
                ),
            ),
        ),
    ),
    Claim(
        "post-hoc",
        chance[P, failure[root]] <= delta,
        (*counts(L), *_TREE, left[root] <= 9 * L + 1, share[root] <= delta),
        proof=(Use("post-hoc-every-choice", j=9 * L + 1, node=root),),
    ),
)

_LOGARITHMS = Lambda ** (1 / (p + 2)) * x ** (p / (p + 2))
_DOUBLED = leading_factor(p, S_1, gamma, alpha) <= sqrt(2) * leading_factor(p, S, gamma, alpha)
_LARGER = maximum(sqrt(Lambda), L_phi * g)
_AT_P, _AT_GRID = leading_factor(p, S, gamma, alpha), leading_factor(p_1, S_1, gamma, alpha)
_ROUNDED = leading_factor(p_1, S_2, gamma, alpha)
_OURS = contribution(kappa, p_1, S_2, Lambda, s)
_GRID_LOGARITHMS = Lambda ** (1 / (p_1 + 2)) * (L_phi * g) ** (p_1 / (p_1 + 2))
_WEIGHT = rounding_weight(Lambda, top, gamma, alpha)
_GRID_PRICE = _WEIGHT.args[1]
t, T_0, T_1, T_2, z, price = variables("t T_0 T_1 T_2 z price")

_OFF_GRID = (
    Claim(
        "post-hoc-logarithms",
        _LOGARITHMS <= y,
        (p >= 0, Lambda > 0, x > 0, y > 0, sqrt(Lambda) <= y, x <= y),
        proof=(
            Use("log_le", x=sqrt(Lambda), y=y),
            Use("log_le", x=x, y=y),
            Have((2 * log(y) - log(Lambda)) / (p + 2) >= 0),
            Have(p * (log(y) - log(x)) / (p + 2) >= 0),
            from_logarithms(_LOGARITHMS <= y),
        ),
    ),
    Claim(
        "post-hoc-doubling",
        _DOUBLED,
        (*SHAPE, p >= 0, S > 0, S_1 > 0, S_1 <= 2 * S),
        proof=(
            Use("log_le", x=S_1, y=2 * S),
            Have((log(2) + log(S) - log(S_1)) / (p + 2) >= 0),
            Have(log(2) * p / (p + 2) >= 0),
            from_logarithms(_DOUBLED),
        ),
    ),
    Claim(
        "post-hoc-factors",
        (1 + p / 2) * t <= 20 * y * price * T_0,
        (
            *(p >= 0, p <= 2, T_2 >= 0, z >= 0, z <= y),
            *(t <= 7 * T_2 * z, T_2 <= sqrt(2) * T_1, T_1 <= T_0 * price),
        ),
        proof=(
            Have(T_1 >= 0),
            Have(T_1 * (10 - 7 * sqrt(2)) >= 0),
            Have(T_2 * (y - z) >= 0),
            Have(y * (10 * T_0 * price - 7 * T_2) >= 0),
            Have(t <= 10 * y * price * T_0),
            Have(y * (T_0 * price) >= 0),
            Have((1 + p / 2) * (10 * y * price * T_0 - t) >= 0),
            Have((2 - p) * (y * (T_0 * price)) >= 0),
        ),
    ),
    Claim(
        "post-hoc-any-index",
        (1 + p_1 / 2) * _OURS <= _WEIGHT * _AT_P,
        (
            *(*SHAPE, *counts(n, T), L_phi > 0, Lambda > 0, grid_M > 0),
            *(p >= 0, p <= p_1, p_1 <= p + 1 / grid_M, p_1 <= 2),
            *(top > 0, S > 0, top**p <= S, S_1 > 0, S_1 <= top ** (p_1 - p) * S, S_2 > 0, S_2 <= 2 * S_1),
        ),
        (
            Definition(kappa, at(KAPPA, p=p_1)),
            WIDTH,
            TOKEN_FACTOR,
            Definition(s, 6 * L * L_phi * gamma * alpha),
        ),
        (
            Have(g > 0),
            Use("leading-factor", p=p_1, S=S_2),
            Use("post-hoc-logarithms", p=p_1, x=L_phi * g, y=_LARGER),
            Use("post-hoc-doubling", p=p_1, S=S_1, S_1=S_2),
            Use("grid-scalars"),
            Use(
                "post-hoc-factors",
                p=p_1,
                t=_OURS,
                y=_LARGER,
                z=_GRID_LOGARITHMS,
                price=_GRID_PRICE,
                T_0=_AT_P,
                T_1=_AT_GRID,
                T_2=_ROUNDED,
            ),
        ),
    ),
)

POST_HOC = Step(
    "post-hoc",
    "The class chosen after training",
    "reconstructed",
    r"With probability at least $1 - \delta$, every network obeys the bound of Theorem 3.1 at all indices "
    r"$p_j$ on the grid $\{0, 1/M, \ldots, 2\}$ at once, with its own norms rounded up to powers of $\eta$, "
    r"its own Schatten quantities rounded up to powers of 2, and the price $\Omega$ of those $9L + 1$ "
    r"choices. Off the grid, $(1 + p_j/2) t_j$ is replaced by $w_j T_j(p_j)$, where $w_j$ does not depend "
    r"on the index, so each $T_j$ may be minimized over $[0, 2]$. The kernel proves the bound for each "
    r"class, the price of each choice, and the union over any tree of such choices; that the classes form "
    r"such a tree is proved in Coq.",
    (*_SHARES, _PRICE, *_LEAVES, *_UNION, *_OFF_GRID),
    quantities=(*GRID_GAP.values(), ANY_INDEX_GAP),
)

STEPS = (POST_HOC,)
