"""Matching a law or a quantified hypothesis against a term."""

from collections.abc import Mapping
from functools import lru_cache, reduce

from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import fits
from specbound.theory.logic.terms import Symbol, Term, alike, apply, fresh_variable, function, node

Binding = dict[Symbol, Term]
_MIRRORED = {"ge": "le", "gt": "lt"}


@lru_cache(maxsize=1 << 12)
def unknowns_of(formula: Term) -> Mapping[Symbol, Term]:
    """The binder of each symbol over which the formula is quantified."""
    binders = {}
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            binders[formula.symbol] = formula
        formula = formula.args[-1]
    return binders


def oriented(formula: Term) -> Term:
    """The formula with `b <= a` for `a >= b`, and `b < a` for `a > b`."""
    return node(_MIRRORED[formula.op], *reversed(formula.args)) if formula.op in _MIRRORED else formula


class _Matcher:
    def __init__(self, unknowns: Mapping[Symbol, Term]) -> None:
        self.unknowns = unknowns

    def match(self, pattern: Term, term: Term, binding: Binding, bound: tuple[Term, ...]) -> Binding | None:
        if pattern.free.isdisjoint(self.unknowns):
            return binding if alike(pattern, term) else None
        if pattern.op == "sym" and pattern.symbol in self.unknowns:
            return self._bind(pattern, term, binding, bound)
        pattern, term = oriented(pattern), oriented(term)
        if pattern.op == term.op == "lambda":
            variable = fresh_variable(
                term, [*pattern.free, *term.free, *self.unknowns, *[v.symbol for v in bound]]
            )
            inside = Term("sym", name=variable.name, sorts=pattern.sorts)
            if not fits(pattern.symbol_sorts[0], term.symbol_sorts[0], {}):
                return None
            return self.match(apply(pattern, inside), apply(term, variable), binding, (*bound, variable))
        if (pattern.op, pattern.name, len(pattern.args)) == (term.op, term.name, len(term.args)):
            orders = [term.args, term.args[::-1]] if term.op in ("mul", "add", "inner") else [term.args]
            for arguments in orders:
                if (found := self._match_all(pattern.args, arguments, binding, bound)) is not None:
                    return found
        if pattern.op in ("add", "sub") and pattern.args[1].op == "num" and pattern.args[0].op == "sym":
            shifted = term - pattern.args[1] if pattern.op == "add" else term + pattern.args[1]
            return self.match(pattern.args[0], shifted, binding, bound)
        return None

    def _match_all(
        self, patterns: tuple[Term, ...], terms: tuple[Term, ...], binding: Binding, bound: tuple[Term, ...]
    ) -> Binding | None:
        for pattern, term in zip(patterns, terms, strict=True):
            found = self.match(pattern, term, binding, bound)
            if found is None:
                return None
            binding = found
        return binding

    def _bind(self, unknown: Term, term: Term, binding: Binding, bound: tuple[Term, ...]) -> Binding | None:
        """An unknown family matches only where it is applied to bound variables."""
        by_name = {variable.name: variable for variable in bound}
        if any(index.op != "sym" or index.args or index.name not in by_name for index in unknown.args):
            return None
        value = reduce(lambda body, index: function(by_name[index.name], body), reversed(unknown.args), term)
        if any(variable.symbol in value.free for variable in bound):
            return None
        if unknown.symbol in binding:
            return binding if alike(binding[unknown.symbol], value) else None
        wanted = " -> ".join(self.unknowns[unknown.symbol].symbol_sorts)
        return {**binding, unknown.symbol: value} if fits(wanted, sort_of(value), {}) else None


def match(pattern: Term, term: Term, statement: Term, binding: Binding | None = None) -> Binding | None:
    """Values for the statement's quantified symbols that turn a part of it into the term.

    An index `k + 1` matches any number, so the instance may equal the term only once both are normalized.
    """
    return _Matcher(unknowns_of(statement)).match(pattern, term, binding or {}, ())
