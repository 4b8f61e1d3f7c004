"""Printing leaves the outcome of a random value unwritten. Here it is written where that would mislead.

The reader uses outcomes in one way only, but a certificate may have been written by anyone.
"""

from collections.abc import Iterator, Sequence

from specbound.theory.logic.terms import Symbol, Term, fresh_name, subterms
from specbound.theory.syntax.printing import is_outcome, is_usual_law, written_indices

# `Sum(a[k], (k, 1, oo))` is a series.
_INFINITY = ("oo", 0)


def unmistakable(formulas: Sequence[Term]) -> list[Term]:
    """The same formulas, with other names for the symbols that `show` would hide or pass off as others."""
    named = [term for formula in formulas for term in subterms(formula) if term.name]
    doubtful = {_INFINITY} & {term.symbol for term in named}
    if not _outcomes_go_without_saying(formulas, named):
        doubtful |= {term.symbol for term in named if is_outcome(term)}
    taken, names = {term.symbol for term in named}, {}
    for symbol in sorted(doubtful):
        names[symbol] = fresh_name("oo" if symbol == _INFINITY else "outcome", taken)
        taken.add((names[symbol], 0))
    return [_renamed(formula, names) for formula in formulas] if names else list(formulas)


def _renamed(term: Term, names: dict[Symbol, str]) -> Term:
    name = names.get(term.symbol, term.name) if term.name else ""
    return Term(term.op, tuple(_renamed(part, names) for part in term.args), name, term.value, term.sorts)


def _outcomes_go_without_saying(formulas: Sequence[Term], named: Sequence[Term]) -> bool:
    """Whether each name is random everywhere or nowhere, and is always taken at the nearest outcome."""
    random = {term.name for term in named if term.op == "sym" and written_indices(term) != term.args}
    others = {term.name for term in named if term.op != "sym" or written_indices(term) == term.args}
    slips = (
        _slips(formula.args[0], formula.symbol)
        if formula.op == "forall" and is_outcome(formula)
        else _slips(formula, None)
        for formula in formulas
    )
    return random.isdisjoint(others) and not any(True for found in slips for _ in found)


def _slips(term: Term, nearest: Symbol | None) -> Iterator[Term]:
    """The outcomes that no mean binds, and those that are not the nearest one as a last index."""
    if is_outcome(term):
        yield term
    elif term.op == "sym":
        indices = written_indices(term)
        yield from (last for last in term.args[len(indices) :] if last.symbol != nearest)
        for index in indices:
            yield from _slips(index, nearest)
    elif term.args and is_usual_law(term.args[0]) and term.op != "eq":
        for part in term.args[1:]:
            is_numbered = term.op == "independent_family" and part.op == "lambda" and not is_outcome(part)
            binder = part.args[0] if is_numbered else part
            is_averaged = binder.op == "lambda" and is_outcome(binder)
            yield from _slips(binder.args[0], binder.symbol) if is_averaged else _slips(part, nearest)
    else:
        for part in term.args:
            yield from _slips(part, nearest)
