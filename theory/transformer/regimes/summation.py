"""A statement under a regime's substitution, summed over the layers, and the order of the result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

from specbound.theory.logic.statement import Definition, Quantity, expand
from specbound.theory.logic.terms import (
    Sum,
    Term,
    apply,
    as_term,
    eq,
    function,
    substitute,
    subterms,
    var,
    variables,
)
from specbound.theory.transformer.constants import ALPHA, KINDS, B, Kind, L, N, counts, k, l
from specbound.theory.transformer.regimes import powers
from specbound.theory.transformer.regimes.baselines import BOUNDS, converted_norms
from specbound.theory.transformer.regimes.powers import Monomial, Powers

rho, r, F = variables("rho r F")
NORMS = tuple(var(f"C_{kind.name}") for kind in KINDS)
# What an order's constants may depend on.
CONSTANTS = (*(norm.name for norm in NORMS), "rho")

Case: TypeAlias = Literal["<1", "=1", ">1"]
CASES: dict[Case, Term] = {"<1": rho < 1, "=1": eq(rho, 1), ">1": rho > 1}
# A matrix's index p, which is a term only if it has variables, and its bound S on the Schatten quantity.
Spectrum: TypeAlias = tuple[Fraction | Term, Term]

REGIMES: dict[str, Spectrum] = {
    "rank": (Fraction(0), r),
    "spectral": (Fraction(0), N),
    "frobenius": (Fraction(2), F**2),
}
# No user can write this name, so their S may have an alpha of its own.
_ALPHA = var("#alpha")


@dataclass(frozen=True)
class Summation:
    """One bound in one regime.

    `statement` is the bound under the substitution, still a sum over layers. `summand` is what it sums,
    as a coefficient for each power of alpha, and `exact` its value once the sum is taken.
    """

    statement: Quantity
    summand: dict[Fraction, Powers]
    exact: Term


def regime_hypotheses(spectra: Mapping[Kind, Spectrum]) -> tuple[Term, ...]:
    """The variables of an index keep it in (0, 2], and the other variables of an S are at least 1."""
    indices = dict.fromkeys(index for index, _ in spectra.values() if isinstance(index, Term))
    sizes = dict.fromkeys(size for _, size in spectra.values())
    known = {L.symbol, N.symbol, *(norm.symbol for norm in NORMS)}.union(*[index.free for index in indices])
    others = [var(name) for name, _ in sorted(frozenset().union(*[size.free for size in sizes]) - known)]

    def is_plainly_positive(size: Term) -> bool:
        return (size.args[0] if size.op == "pow" else size) in (L, N, *NORMS, *others)

    return (
        *counts(L, N),
        *(fact for index in indices for fact in (index > 0, index <= 2)),
        *(other >= 1 for other in others),
        *([r <= N] if r in others else []),
        *(size > 0 for size in sizes if not is_plainly_positive(size)),
        *(norm > 0 for norm in NORMS),
        rho > 0,
    )


def summed(bound: str, spectra: Mapping[Kind, Spectrum]) -> Summation:
    statement = _substituted(BOUNDS[bound], spectra)
    (layers,) = (part for part in subterms(statement.value) if part.op == "sum")
    definitions = [
        Definition(each.symbol, _ALPHA) if each.symbol is ALPHA.symbol else each
        for each in statement.definitions
    ]
    summand: dict[Fraction, Powers] = {}
    for monomial, coefficient in powers.collect(expand(layers.args[0].args[0], definitions)).items():
        exponent = dict(monomial).get(_ALPHA, Fraction(0))
        summand.setdefault(exponent, {})[powers.without(monomial, _ALPHA)] = coefficient
    # Identical layers have alpha[l] = rho^(L - l), and k = L - l runs from 0 to L - 1.
    total = powers.add(
        powers.multiply(powers.grouped(coefficient), powers.base(geometric_sum(exponent) if exponent else L))
        for exponent, coefficient in summand.items()
    )
    return Summation(statement, summand, _around(statement.value, layers, total))


def _around(value: Term, layers: Term, total: Powers) -> Term:
    """The statement's value, with the total in place of the sum over layers."""
    if value is layers:
        return powers.write(total)
    if value.op == "sqrt" and value.args[0] is layers:
        return powers.write(powers.power(total, Fraction(1, 2)))
    return value.with_args(_around(arg, layers, total) for arg in value.args)


def _substituted(bound: Quantity, spectra: Mapping[Kind, Spectrum]) -> Quantity:
    replacements = {B.symbol: as_term(1)}
    for kind, C in zip(KINDS, NORMS, strict=True):
        p, S = as_term(spectra[kind][0]), spectra[kind][1]
        values = {kind.at("p"): p, kind.at("S"): S, kind.at("C"): C, **converted_norms(kind, p, S, C)}
        replacements |= {family.symbol: function(l, value) for family, value in values.items()}
    definitions = (
        Definition(each.symbol, substitute(each.value, replacements)) for each in bound.definitions
    )
    return replace(bound, definitions=tuple(definitions), hypotheses=())


def _times(exponent: Fraction, count: Term) -> Term:
    scaled = count if exponent.numerator == 1 else exponent.numerator * count
    return scaled if exponent.denominator == 1 else scaled / exponent.denominator


def geometric_sum(exponent: Fraction) -> Term:
    """It stays a sum: the closed form loses every digit as rho nears 1."""
    return Sum(rho ** _times(exponent, k), k, 0, L - 1)


def ratio_exponent(geometric: Term) -> Fraction:
    """The exponent from which `geometric_sum` made this sum."""
    written = geometric.args[0].args[0].args[1]
    return powers.fold(substitute(written, {k.symbol: as_term(1)})).value


def is_geometric(term: Term) -> bool:
    """No other sum can hold rho, since a regime's own `S` may not."""
    return term.op == "sum" and rho.symbol in term.free


def at_unit_ratio(term: Term) -> Term:
    """The term at rho = 1, where each geometric sum is L."""
    return L if is_geometric(term) else term.with_args(map(at_unit_ratio, term.args))


def in_closed_form(term: Term) -> Term:
    """For evaluating at any depth, once rho is a number other than 1. Other sums are left as they are."""
    summand = term.args[0].args[0] if term.op == "sum" else term
    if term.op == "sum" and summand.op == "pow" and not summand.args[0].free:
        counter, last = term.args[0], term.args[2]
        ratio = apply(counter, as_term(1))
        return (ratio ** (last + 1) - 1) / (ratio - 1)
    return term.with_args(map(in_closed_form, term.args))


def order(exact: Term, case: Case | None) -> Term:
    """A term within constant factors of `exact`. With no case, the geometric sums stay in it.

    The norms and rho count as constants, every other variable is at least 1, and r is at most N.
    """
    return powers.write({_with_growth_written(monomial): Fraction(1) for monomial in _leading(exact, case)})


# While orders are compared, this base stands for rho^L with rho > 1.
_GROWTH = var("#growth")


def _with_growth_written(monomial: Monomial) -> Monomial:
    exponent = dict(monomial).get(_GROWTH)
    if exponent is None:
        return monomial
    return powers.without(monomial, _GROWTH) | {(rho ** _times(exponent, L), Fraction(1))}


def _leading(term: Term, case: Case | None) -> list[Monomial]:
    """Monomials whose sum has the order of the term, none of them dominated by another."""
    if all(name in CONSTANTS for name, _ in term.free):
        return [powers.ONE]
    if is_geometric(term) and case is not None:
        growth = frozenset({(_GROWTH, ratio_exponent(term))})
        return [{"<1": powers.ONE, "=1": frozenset({(L, Fraction(1))}), ">1": growth}[case]]
    if term.op == "add":
        found = [monomial for arg in term.args for monomial in _leading(arg, case)]
    elif term.op == "mul":
        left, right = (dict.fromkeys(_leading(arg, case), Fraction(1)) for arg in term.args)
        found = list(powers.multiply(left, right))
    elif term.op == "sqrt" or (term.op == "pow" and term.args[1].op == "num"):
        exponent = Fraction(1, 2) if term.op == "sqrt" else term.args[1].value
        inner = _leading(term.args[0], case)
        if exponent < 0 and len(inner) > 1:
            return list(powers.base(term))
        # A positive power of a sum has the order of the sum of the powers.
        found = [frozenset((factor, old * exponent) for factor, old in monomial) for monomial in inner]
    else:
        return list(powers.base(term))
    kept: list[Monomial] = []
    for monomial in found:
        if not any(_at_most(monomial, other) for other in kept):
            kept = [other for other in kept if not _at_most(other, monomial)] + [monomial]
    return kept


def _at_most(small: Monomial, large: Monomial) -> bool:
    ratio = dict(large)
    for factor, exponent in small:
        ratio[factor] = ratio.get(factor, Fraction(0)) - exponent
    if ratio.get(r, 0) < 0:
        ratio[N] = ratio.get(N, Fraction(0)) + ratio.pop(r)
    return all(
        exponent == 0 or (exponent > 0 and (factor.op == "sym" or is_geometric(factor)))
        for factor, exponent in ratio.items()
    )
