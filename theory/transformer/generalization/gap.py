"""The quantities of Theorem 3.1: the network's entropy, its integral in three forms, and the gap."""

from collections.abc import Iterable
from dataclasses import replace

from specbound.theory.logic.statement import Definition, Quantity
from specbound.theory.logic.terms import (
    PI,
    Family,
    Integral,
    Term,
    TermLike,
    ceil,
    function,
    log,
    sqrt,
    substitute,
    var,
    variables,
)
from specbound.theory.transformer.constants import (
    ARCHITECTURE,
    KINDS,
    NORM_HYPOTHESES,
    SPECTRUM_HYPOTHESES,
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
from specbound.theory.transformer.covering.entropy import KAPPA, at

FORMS = ("integral", "sum", "rss")
u, G, G_1, rest, I, R, Omega, p_max = variables("u G G_1 rest I R Omega p_max")
delta, L_loss, B_loss = variables("delta L_loss B_loss")
E = Family("E")


def matrix_parts(S: Term, C: Term, s: Term, u: Term) -> tuple[Term, Term]:
    """Theorem 4.1's a and b for a square matrix on unit rows, at the radius u / s."""
    return 2 * N * S * log(1 + 8 * C * s / u), 8 * N * G**2 * s**2 / u**2


def contribution(kappa: Term, p: Term, S: Term, Lambda: Term, s: Term) -> Term:
    """t_j: what one matrix adds to the closed forms."""
    head, tail = 2 * N * S * Lambda, 8 * N * G**2 * s**2
    return sqrt(kappa) * head ** (1 / (p + 2)) * tail ** (p / (2 * (p + 2)))


def leading_factor(p: Term, S: Term, gamma: Term, alpha: Term, L: Term = L, N: Term = N) -> Term:
    """T_j, the authors' factor."""
    return S ** (1 / (p + 2)) * (gamma * alpha * L) ** (p / (p + 2)) * N ** ((p + 1) / (p + 2))


def gap_bound(R: Term, Omega: TermLike = Omega) -> Term:
    return 2 * L_loss * R + B_loss * sqrt((log(2 / delta) + Omega) / (2 * n))


def omega(k: Term) -> Term:
    """The price of choosing the integer k after training."""
    return log((PI**2 / 3 - 1) * (1 + abs(k)) ** 2)


def entropy_of(kind: Kind, u: Term = u) -> Term:
    return kind.family("H")[l, u]


def define_kappa(kind: Kind) -> Definition:
    return Definition(kind.at("kappa"), at(KAPPA, p=kind.at("p")))


def define_entropy(kind: Kind) -> Definition:
    """H_j, which is Theorem 4.1's bound."""
    kappa, p, S, C, s = map(kind.at, ("kappa", "p", "S", "C", "s"))
    head, tail = matrix_parts(S, C, s, u)
    return Definition(entropy_of(kind), log(2) + kappa * head ** (2 / (p + 2)) * tail ** (p / (p + 2)))


def define_logarithm(kind: Kind) -> Definition:
    """Lambda_j: the logarithm in H_j at the cut u = 1 / sqrt(n)."""
    return Definition(kind.at("Lambda"), log(1 + 8 * kind.at("C") * kind.at("s") * sqrt(n)))


def define_contribution(kind: Kind) -> Definition:
    return Definition(kind.at("t"), contribution(*map(kind.at, ("kappa", "p", "S", "Lambda", "s"))))


SCALES = tuple(Definition(kind.at("s"), 6 * L * L_phi * kind.at("gamma") * alpha[l]) for kind in KINDS)
WIDTH = Definition(G, sqrt(N) + sqrt(2 * log(2 * n * T)))
READOUT_WIDTH = Definition(G_1, 1 + sqrt(2 * log(2 * n)))
MATRIX_ENTROPIES = tuple(map(define_entropy, KINDS))
ENTROPY = Definition(E[u], over_matrices(entropy_of) + log(2) + 8 * G_1**2 / u**2)
LOGARITHMS = tuple(map(define_logarithm, KINDS))
CONTRIBUTIONS = tuple(map(define_contribution, KINDS))
REST = Definition(rest, sqrt((3 * L + 1) * log(2)) + sqrt(2) * G_1 * log(n))
LEADING_FACTORS = tuple(
    Definition(kind.at("T"), leading_factor(kind.at("p"), kind.at("S"), kind.at("gamma"), alpha[l]))
    for kind in KINDS
)

SETTING = (*ARCHITECTURE, *SCALES, WIDTH, READOUT_WIDTH, *map(define_kappa, KINDS))
ENTROPY_DEFINITIONS = (*SETTING, *MATRIX_ENTROPIES, ENTROPY)
CLOSED_DEFINITIONS = (*SETTING, *LOGARITHMS, *CONTRIBUTIONS, REST)
ENTROPY_INTEGRAL = {
    "integral": Integral(sqrt(E[u]), u, 1 / sqrt(n), 1),
    "sum": over_matrices(lambda kind: (1 + kind.at("p") / 2) * kind.at("t")) + rest,
    "rss": (1 + p_max / 2) * sqrt(over_matrices(lambda kind: kind.at("t") ** 2)) + rest,
}


def rademacher_bound(I: Term) -> Term:
    return C_w / sqrt(n) * (4 + 12 * I)


CLASS_HYPOTHESES = (*NORM_HYPOTHESES, *counts(N, T, n), C_w > 0, *SPECTRUM_HYPOTHESES)
LOSS_HYPOTHESES = (L_loss > 0, B_loss > 0, delta > 0, delta < 1)
# Terms have no maximum over an index, so the rss form holds for every upper bound on the indices.
LARGEST_INDEX = (p_max >= 0, p_max <= 2, *(in_every_layer(kind.at("p") <= p_max) for kind in KINDS))


def form_hypotheses(form: str) -> tuple[Term, ...]:
    return CLASS_HYPOTHESES + (LARGEST_INDEX if form == "rss" else ())


def form_definitions(form: str) -> tuple[Definition, ...]:
    """Every definition down to `I` and `R`."""
    earlier = ENTROPY_DEFINITIONS if form == "integral" else CLOSED_DEFINITIONS
    return (*earlier, Definition(I, ENTROPY_INTEGRAL[form]), Definition(R, rademacher_bound(I)))


NETWORK_ENTROPY = Quantity(
    "network-entropy",
    E[u],
    ENTROPY.value,
    "reconstructed",
    ENTROPY_DEFINITIONS[:-1],
    (*CLASS_HYPOTHESES, u > 0),
)
RADEMACHER = {
    form: Quantity(
        f"rademacher-{form}",
        R,
        rademacher_bound(I),
        "reconstructed",
        form_definitions(form)[:-1],
        form_hypotheses(form),
    )
    for form in FORMS
}
GAP = {
    form: Quantity(
        f"gap-{form}",
        var("gap"),
        gap_bound(R),
        "reconstructed",
        form_definitions(form),
        (*form_hypotheses(form), *LOSS_HYPOTHESES, Omega >= 0),
    )
    for form in FORMS
}

GAP_FROM_COMPLEXITY = Quantity(
    "gap-from-complexity",
    var("gap"),
    gap_bound(R),
    "reconstructed",
    hypotheses=(R >= 0, *counts(n), *LOSS_HYPOTHESES, Omega >= 0),
    increasing=("R", "L_loss", "B_loss", "Omega"),
    decreasing=("delta",),
)

grid_M = var("M")
GRID_SIZE = Definition(grid_M, ceil(L + log(N)))
PENALTY = Quantity(
    "post-hoc-penalty",
    Omega,
    3 * L * log(2 * grid_M + 1)
    + over_matrices(lambda kind: omega(kind.at("k")) + omega(kind.at("i")))
    + omega(var("i_w")),
    "extension",
    (GRID_SIZE,),
    counts(L, N),
)

COMPLEXITY = Quantity(
    "complexity",
    var("complexity"),
    over_matrices(lambda kind: kind.at("T")) + sqrt(L),
    "paper",
    (*ARCHITECTURE, *LEADING_FACTORS),
    (*NORM_HYPOTHESES, *counts(N), *SPECTRUM_HYPOTHESES),
)

_p, _S, _gamma, _alpha = variables("p S gamma alpha")
LEADING_FACTOR = Quantity(
    "leading-factor",
    var("T_j"),
    leading_factor(_p, _S, _gamma, _alpha),
    "paper",
    hypotheses=(_p >= 0, _p <= 2, _S > 0, _gamma > 0, _alpha > 0, *counts(L, N)),
    increasing=("S", "gamma", "alpha", "L", "N"),
)


def with_identical_layers(quantity: Quantity) -> Quantity:
    """The quantity with one `p` and one `S` for all matrices, and the same three norms in each layer."""
    replacements = {p_max.symbol: _p}
    for kind in KINDS:
        for name, shared in (("p", _p), ("S", _S), ("C", var(f"C_{kind.name}"))):
            replacements[kind.at(name).symbol] = function(l, shared)

    def shared_facts(hypotheses: Iterable[Term]) -> Iterable[Term]:
        for hypothesis in hypotheses:
            fact = substitute(hypothesis, replacements)
            if fact.op == "forall":
                while fact.op in ("forall", "implies"):
                    fact = fact.args[-1]
            if fact is not (_p <= _p):
                yield fact

    return replace(
        quantity,
        value=substitute(quantity.value, replacements),
        definitions=tuple(
            Definition(each.symbol, substitute(each.value, replacements)) for each in quantity.definitions
        ),
        hypotheses=tuple(dict.fromkeys(shared_facts(quantity.hypotheses))),
    )
