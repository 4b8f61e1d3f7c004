"""The four complexities that the regimes compare: two made of the leading factors, two of matrix norms."""

from collections.abc import Callable
from fractions import Fraction

from specbound.theory.logic.statement import Definition, Provenance, Quantity
from specbound.theory.logic.terms import Family, Sum, Term, sqrt, var
from specbound.theory.transformer.constants import (
    ALPHA,
    KINDS,
    NORM_HYPOTHESES,
    RHO,
    Kind,
    L,
    M,
    N,
    V,
    alpha,
    in_every_layer,
    l,
    over_matrices,
)
from specbound.theory.transformer.generalization.gap import COMPLEXITY

xi = Family("xi")
TWO_THIRDS = Fraction(2, 3)


def _of_leading_factors(name: str, value: Term, provenance: Provenance) -> Quantity:
    return Quantity(
        f"complexity-{name}",
        var(f"T_{name}"),
        value,
        provenance,
        COMPLEXITY.definitions,
        COMPLEXITY.hypotheses,
    )


def _bound_of(kind: Kind, quantity: str) -> Term:
    """A number for each layer. In these bounds `A` is a norm, and not a class."""
    return Family(f"{quantity}_{kind.name}")[l]


def _norm_based(name: str, symbol: str, norm: str, provenance: Provenance) -> Quantity:
    C_V, C_M = V.at("C"), M.at("C")
    of_QK, of_V, of_M = (_bound_of(kind, norm) for kind in KINDS)
    layer = (C_M * C_V * of_QK) ** TWO_THIRDS + (C_M * of_V) ** TWO_THIRDS + of_M**TWO_THIRDS
    return Quantity(
        f"complexity-{name}",
        var(symbol),
        (1 + Sum(alpha[l] ** TWO_THIRDS * xi[l], l, 1, L)) ** Fraction(3, 2),
        provenance,
        (RHO, ALPHA, Definition(xi[l], layer)),
        (*(fact for fact in NORM_HYPOTHESES if ("B", 0) not in fact.free), *_positive(norm)),
    )


def _positive(quantity: str) -> tuple[Term, ...]:
    return tuple(in_every_layer(_bound_of(kind, quantity) > 0) for kind in KINDS)


# `A` bounds a matrix's (2,1) norm, the sum of its columns' lengths, and `Z` its entrywise (1,1) norm.
BOUNDS = {
    "sum": _of_leading_factors("sum", over_matrices(lambda kind: kind.at("T")), "paper"),
    "rss": _of_leading_factors("rss", sqrt(over_matrices(lambda kind: kind.at("T") ** 2)), "reconstructed"),
    "edelman": _norm_based("edelman", "T_E", "A", "paper"),
    "trauger-tewari": _norm_based("trauger-tewari", "T_TT", "Z", "reconstructed"),
}


def frobenius_bound(p: Term, S: Term, C: Term) -> Term:
    """Since sigma^2 <= sigma^p C^(2-p). It is sqrt(rank) C at p = 0, and the norm itself at p = 2."""
    return sqrt(S) * C ** (1 - p / 2)


# Each norm of an N x N matrix is at most this function of its Frobenius norm.
CONVERSIONS: dict[str, Callable[[Term], Term]] = {"A": lambda F: sqrt(N) * F, "Z": lambda F: N * F}


def converted_norms(kind: Kind, p: Term, S: Term, C: Term) -> dict[Term, Term]:
    """The bounds on a matrix's two norms that its spectrum gives."""
    return {_bound_of(kind, norm): convert(frobenius_bound(p, S, C)) for norm, convert in CONVERSIONS.items()}
