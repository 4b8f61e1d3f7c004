"""The quantities of Theorem 4.1: the bound H on the log covering number of a class of linear maps."""

from specbound.theory.logic.statement import Definition, Quantity
from specbound.theory.logic.terms import (
    Term,
    TermLike,
    as_term,
    integer,
    log,
    minimum,
    sqrt,
    substitute,
    variables,
)

p, S, C, B, d, m, K, epsilon = variables("p S C B d m K epsilon")
kappa, q, G, Lambda, a, b, H = variables("kappa q G Lambda a b H")

INDEX = (p >= 0, p <= 2)
SHAPE = (integer(d), d >= 1, integer(m), m >= 1)
DOMAIN = (*INDEX, S >= 0, C >= 0, B >= 0, *SHAPE, integer(K), K >= 1, epsilon > 0)

# (2/p)^(p/(p+2)) is written as a quotient of powers so that 0^0 = 1 gives the limit at p = 0.
KAPPA = Quantity(
    "kappa",
    kappa,
    (1 + p / 2) * 2 ** (p / (p + 2)) / p ** (p / (p + 2)),
    "reconstructed",
    hypotheses=INDEX,
    increasing=("p",),
)
GAUSSIAN_RADIUS = Quantity(
    "G",
    G,
    sqrt(m) + sqrt(2 * log(2 * K)),
    "reconstructed",
    hypotheses=(integer(m), m >= 1, integer(K), K >= 1),
    increasing=("m", "K"),
)
LOG_FACTOR = Quantity(
    "Lambda",
    Lambda,
    log(1 + 8 * C * B / epsilon),
    "reconstructed",
    hypotheses=(C >= 0, B >= 0, epsilon > 0),
    increasing=("C", "B"),
    decreasing=("epsilon",),
)
ENTROPY = Quantity(
    "H",
    H,
    log(2) + kappa * a ** (2 / (p + 2)) * b ** (p / (p + 2)),
    "reconstructed",
    definitions=(
        Definition(kappa, KAPPA.value),
        Definition(q, minimum(d, m)),
        Definition(G, GAUSSIAN_RADIUS.value),
        Definition(Lambda, LOG_FACTOR.value),
        Definition(a, S * (d + m) * Lambda),
        Definition(b, 8 * q * B**2 * G**2 / epsilon**2),
    ),
    hypotheses=DOMAIN,
    increasing=("S", "C", "B", "d", "m", "K"),
    decreasing=("epsilon",),
)


def at(quantity: Quantity, **values: TermLike) -> Term:
    """The quantity written out, with terms in place of some of its variables."""
    return substitute(quantity.expanded, {(name, 0): as_term(value) for name, value in values.items()})
