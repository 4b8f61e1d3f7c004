"""Instances of the kernel's laws, at whatever sorts their values have."""

from functools import lru_cache

from specbound.checks.kernel import AXIOMS
from specbound.checks.kernel.sorts import at_sorts
from specbound.checks.tactics.core.facts import Fact, instantiate, prefix, recall
from specbound.checks.tactics.objects.basis.patterns import Binding, unknowns_of
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import Sort, fits
from specbound.theory.logic.terms import Term, TermLike, as_term


@lru_cache(maxsize=1 << 11)
def _statement(name: str, chosen: tuple[tuple[Sort, Sort], ...]) -> Term:
    return at_sorts(AXIOMS[name], dict(chosen)) if chosen else AXIOMS[name]


def recalled(name: str, binding: Binding) -> Fact:
    """The law itself, at the sorts of these values."""
    chosen: dict[Sort, Sort] = {}
    binders = unknowns_of(AXIOMS[name])
    for symbol, value in binding.items():
        fits(" -> ".join(binders[symbol].symbol_sorts), sort_of(value), chosen)
    return recall(name, _statement(name, tuple(sorted(chosen.items()))))


def binding_of(name: str, /, **values: TermLike) -> Binding:
    """Values for those of the law's symbols that it has."""
    return {symbol: as_term(values[symbol[0]]) for symbol in unknowns_of(AXIOMS[name]) if symbol[0] in values}


def law(name: str, /, *premises: Fact, **values: TermLike) -> Fact:
    binding = binding_of(name, **values)
    return instantiate(
        recalled(name, binding), [binding[each] for each in unknowns_of(AXIOMS[name])], premises
    )


@lru_cache(maxsize=1 << 11)
def conclusion(name: str) -> Term:
    return prefix(AXIOMS[name])[2]
