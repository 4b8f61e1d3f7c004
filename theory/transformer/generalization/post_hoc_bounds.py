"""Theorem 3.1's bound at the quantities of a trained network: on the grid of indices, and off it.

`sigma_j` is the spectral norm of matrix j, `Sigma_j` its Schatten quantity at the index `p_j`, and `sigma_w`
the norm of the readout. Any upper bounds serve too, and a zero matrix takes 1 for both on the grid.
"""

from specbound.theory.logic.statement import Definition, Quantity
from specbound.theory.logic.terms import (
    Term,
    TermLike,
    ceil,
    exp,
    function,
    integer,
    log,
    maximum,
    sqrt,
    substitute,
    var,
    variables,
)
from specbound.theory.transformer.constants import (
    ARCHITECTURE,
    KINDS,
    B,
    C_w,
    Kind,
    L,
    L_phi,
    N,
    T,
    alpha,
    counts,
    in_every_layer,
    l,
    n,
    over_matrices,
)
from specbound.theory.transformer.generalization.gap import (
    FORMS,
    GRID_SIZE,
    LARGEST_INDEX,
    LOGARITHMS,
    LOSS_HYPOTHESES,
    PENALTY,
    READOUT_WIDTH,
    REST,
    SCALES,
    I,
    Omega,
    R,
    form_definitions,
    gap_bound,
    grid_M,
    leading_factor,
    rademacher_bound,
    rest,
)

eta, g, i_w, sigma_w, Omega_max = variables("eta g i_w sigma_w Omega_max")


def exponent(size: Term, base: TermLike) -> Term:
    """The least integer power of the base that is at least the size."""
    return ceil(log(size) / log(base))


NORM_BASE = Definition(eta, 1 + 1 / (8 * L))
NORM_RADII = (*(Definition(kind.at("C"), eta ** kind.at("i")) for kind in KINDS), Definition(C_w, eta**i_w))
_ROUNDED_NORMS = (
    NORM_BASE,
    *(Definition(kind.at("i"), exponent(kind.at("sigma"), eta)) for kind in KINDS),
    Definition(i_w, exponent(sigma_w, eta)),
    *NORM_RADII,
)
ROUNDING = (
    GRID_SIZE,
    *_ROUNDED_NORMS,
    *(Definition(kind.at("k"), exponent(kind.at("Sigma"), 2)) for kind in KINDS),
    *(Definition(kind.at("S"), 2 ** kind.at("k")) for kind in KINDS),
    Definition(Omega, PENALTY.value),
)


def _measured(kind: Kind) -> tuple[Term, ...]:
    return kind.at("sigma") > 0, kind.at("Sigma") > 0, kind.at("p") >= 0, kind.at("p") <= 2


MEASURED = (
    *(*counts(L, N, T, n), B > 0, L_phi > 0, *LOSS_HYPOTHESES, sigma_w > 0),
    *(in_every_layer(fact) for kind in KINDS for fact in _measured(kind)),
)
_ON_THE_GRID = tuple(in_every_layer(integer(kind.at("p") * grid_M)) for kind in KINDS)

GRID_GAP = {
    form: Quantity(
        f"post-hoc-gap-{form}",
        var("gap"),
        gap_bound(R),
        "reconstructed",
        (*ROUNDING, *form_definitions(form)),
        (*MEASURED, *_ON_THE_GRID, *(LARGEST_INDEX if form == "rss" else ())),
    )
    for form in FORMS
}


def rounding_weight(Lambda: Term, norm: Term, gamma: Term, alpha: Term) -> Term:
    """What multiplies T_j once p_j is rounded up to the grid and S_j to a power of 2. It has no p in it."""
    allowance = 2 * maximum(log(norm * (gamma * alpha * L)), 0) + log(N)
    return 20 * maximum(sqrt(Lambda), L_phi * g) * exp(allowance / (4 * grid_M))


def _largest_exponent(kind: Kind) -> Definition:
    """K_j, which is at least |k_j| at every index."""
    return Definition(kind.at("K"), 1 + (log(N) + 2 * abs(log(kind.at("sigma")))) / log(2))


def _own_factor(kind: Kind) -> Definition:
    return Definition(
        kind.at("T"), leading_factor(kind.at("p"), kind.at("Sigma"), kind.at("gamma"), alpha[l])
    )


def _weight(kind: Kind) -> Definition:
    Lambda, norm, gamma = map(kind.at, ("Lambda", "sigma", "gamma"))
    return Definition(kind.at("w"), rounding_weight(Lambda, norm, gamma, alpha[l]))


def _as_of_a_nonzero_matrix(kind: Kind) -> tuple[Term, Term]:
    largest = kind.at("sigma") ** kind.at("p")
    return largest <= kind.at("Sigma"), kind.at("Sigma") <= N * largest


TOKEN_FACTOR = Definition(g, 1 + sqrt(2 * log(2 * n * T)))
_AT_LARGEST_EXPONENTS = {kind.at("k").symbol: function(l, kind.at("K")) for kind in KINDS}

# The indices occur only in T_j(p_j), so the best bound has the authors' infimum of each T_j over [0, 2].
ANY_INDEX_GAP = Quantity(
    "post-hoc-gap-any-index",
    var("gap"),
    gap_bound(R, Omega_max),
    "reconstructed",
    (
        *(GRID_SIZE, *_ROUNDED_NORMS, *ARCHITECTURE, *SCALES, READOUT_WIDTH, *LOGARITHMS, REST, TOKEN_FACTOR),
        *map(_own_factor, KINDS),
        *map(_weight, KINDS),
        *map(_largest_exponent, KINDS),
        Definition(Omega_max, substitute(PENALTY.value, _AT_LARGEST_EXPONENTS)),
        Definition(I, over_matrices(lambda kind: kind.at("w") * kind.at("T")) + rest),
        Definition(R, rademacher_bound(I)),
    ),
    (*MEASURED, *(in_every_layer(fact) for kind in KINDS for fact in _as_of_a_nonzero_matrix(kind))),
)
