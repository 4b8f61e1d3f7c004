"""The sum and rss bounds of a regime whose index is a variable. `summation` needs rational exponents.

The index is positive, since at p = 0 a geometric sum has the order L whatever rho is. An order's constants
may depend on it.
"""

import operator
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce

from specbound.theory.library.arithmetic import worked_out
from specbound.theory.logic.terms import Sum, Term, as_term, sqrt
from specbound.theory.transformer.constants import Kind, L, N, k
from specbound.theory.transformer.regimes.gap import SENSITIVITY
from specbound.theory.transformer.regimes.summation import Case, Spectrum, rho

# Each bound is a norm of the leading factors: it adds up this power of them.
POWERS = {"sum": 1, "rss": 2}


def _total(terms: Iterable[Term]) -> Term:
    return reduce(operator.add, terms)


def _size(p: Term, S: Term, power: int) -> Term:
    return S ** (power / (p + 2)) * L ** (power * p / (p + 2)) * N ** (power * (p + 1) / (p + 2))


def _layers(p: Term, power: int, case: Case | None) -> Term:
    """The sum of the powers of alpha, or its order in one case of rho."""
    if p is as_term(0) or case == "=1":
        return L
    if case is None:
        return Sum(rho ** (power * p / (p + 2) * k), k, 0, L - 1)
    return as_term(1) if case == "<1" else rho ** (power * p / (p + 2) * L)


def _alike(spectra: Mapping[Kind, Spectrum]) -> dict[tuple[Term, Term], list[Kind]]:
    kinds = defaultdict(list)
    for kind, (p, S) in spectra.items():
        kinds[as_term(p), S].append(kind)
    return kinds


def exact(bound: str, spectra: Mapping[Kind, Spectrum]) -> Term:
    power = POWERS[bound]
    total = _total(
        _size(p, S, power)
        * _total(SENSITIVITY[kind] ** (power * p / (p + 2)) for kind in reversed(kinds))
        * _layers(p, power, None)
        for (p, S), kinds in _alike(spectra).items()
    )
    return worked_out(total if power == 1 else sqrt(total))


def order(bound: str, spectra: Mapping[Kind, Spectrum], case: Case | None) -> Term:
    power = POWERS[bound]

    def depth(p: Term) -> Term:
        if case == ">1" and p is not as_term(0):
            return _layers(p, 1, case)
        return _layers(p, power, case) ** (as_term(1) / power)

    return worked_out(_total(_size(p, S, 1) * depth(p) for p, S in _alike(spectra)))
