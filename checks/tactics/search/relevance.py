"""Which assumptions bear on a claim. Each one that is left out makes every step of the search cheaper."""

from collections.abc import Sequence

from specbound.checks.tactics.core.facts import prefix
from specbound.theory.logic.problem import bearing_on
from specbound.theory.logic.terms import Symbol, Term

# Leaving out fewer is not worth a search of its own.
_WORTH_LEAVING_OUT = 4


def _defined_by(assumption: Term) -> set[Symbol]:
    equation = prefix(assumption)[2]
    return {equation.args[0].symbol} if equation.op == "eq" and equation.args[0].op == "sym" else set()


def _near(symbols: frozenset[Symbol], assumptions: Sequence[Term]) -> list[Term]:
    """Those about the symbols alone, and about what defines them or limits the indices of their families."""
    reached, before = set(symbols), -1
    while len(reached) > before:
        before = len(reached)
        for each in assumptions:
            conclusion = prefix(each)[2]
            if _defined_by(each) & reached or (
                each.op == "forall" and conclusion.free & each.free <= reached
            ):
                reached |= each.free
    return [each for each in assumptions if each.free <= reached]


def selections(symbols: frozenset[Symbol], assumptions: Sequence[Term]) -> list[list[Term]]:
    """Growing sets of assumptions to try. The last holds all that are linked to the symbols in any way."""
    connected = bearing_on(symbols, assumptions) if symbols else list(assumptions)
    near = _near(symbols, connected)
    return [near, connected] if len(connected) - len(near) >= _WORTH_LEAVING_OUT else [connected]
