"""Matches the patterns of a lemma, or of a quantified hypothesis, against the terms of a goal.

A match is only a guess at the values of the unknowns, so it need not be exact. Parts without unknowns are
compared by their normal forms, and a product may be divided between its factors in any way.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import mul

from specbound.checks.tactics.algebra import normal_form
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.matching import Binding
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    alike,
    apply,
    as_term,
    fresh_name,
    function,
    generic,
    substitute,
    var,
)

_MAX_FACTORS = 4
_ONE = as_term(1)


def _factors(term: Term) -> list[Term]:
    if term.op == "mul":
        return [*_factors(term.args[0]), *_factors(term.args[1])]
    if term.op == "div" and term.args[0] is not _ONE:
        return [*_factors(term.args[0]), 1 / term.args[1]]
    return [term]


def _joined(factors: Sequence[Term]) -> Term:
    return reduce(mul, factors) if factors else _ONE


def _with_factors_inside(term: Term) -> Term:
    """`c * Sum(f)` as `Sum(c * f)`."""
    factors = _factors(term)
    sums = [factor for factor in factors if factor.op == "sum"]
    if len(sums) != 1 or len(factors) == 1:
        return term
    summand, low, high = sums[0].args
    index = var(fresh_name(summand.name, term.free))
    outside = [factor for factor in factors if factor is not sums[0]]
    return sums[0].with_args([function(index, _joined([*outside, apply(summand, index)])), low, high])


@dataclass(frozen=True)
class Matcher:
    """`indices` are the variables of the binders that the match has entered."""

    ctx: Context
    unknowns: frozenset[Symbol]
    indices: tuple[Term, ...] = ()

    def is_known(self, pattern: Term, binding: Binding) -> bool:
        return pattern.free & self.unknowns <= binding.keys()

    def matches(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        self.ctx.effort.spend(1)
        if pattern.op == "lambda":
            yield from self._under_binder(pattern, term, binding)
        elif self.is_known(pattern, binding):
            yield from [binding] if self._same(substitute(pattern, binding), term) else ()
        elif pattern.op == "sym" and pattern.symbol in self.unknowns - binding.keys():
            yield from self._unknown(pattern, term, binding)
        elif pattern.op == "mul":
            yield from self._product(pattern, term, binding)
        elif pattern.op in ("add", "sub") and any(self.is_known(side, binding) for side in pattern.args):
            yield from self._solved(pattern, term, binding)
        else:
            yield from self._by_arguments(pattern, term, binding)

    def _same(self, first: Term, second: Term) -> bool:
        if alike(first, second):
            return True
        return sort_of(first) == sort_of(second) == REAL and not normal_form.normalize(
            self.ctx, first - second
        )

    def _under_binder(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if pattern.sorts or term.sorts:
            return iter([])
        index = var(fresh_name("index", self.ctx.symbols.union(*[outer.free for outer in self.indices])))
        inner = replace(self, indices=(*self.indices, index))
        return inner.matches(apply(pattern, index), apply(term, index), binding)

    def _unknown(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if sort_of(pattern) != sort_of(term):
            return
        if all(argument in self.indices for argument in pattern.args):
            value = reduce(lambda body, index: function(index, body), reversed(pattern.args), term)
            if not any(index.symbol in value.free for index in self.indices):
                yield {**binding, pattern.symbol: value}
        elif term.op == "sym" and len(term.args) == len(pattern.args):
            named = {**binding, pattern.symbol: generic(*term.symbol, term.sorts)}
            yield from self._each(list(zip(pattern.args, term.args, strict=True)), named)

    def _each(self, pairs: Sequence[tuple[Term, Term]], binding: Binding) -> Iterator[Binding]:
        if not pairs:
            yield binding
            return
        for extended in self.matches(*pairs[0], binding):
            yield from self._each(pairs[1:], extended)

    def _product(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        # A factor that is a bare unknown matches anything, so it comes last.
        wanted, found = sorted(_factors(pattern), key=lambda factor: factor.op == "sym"), _factors(term)
        found = [*found[: _MAX_FACTORS - 1], _joined(found[_MAX_FACTORS - 1 :])][: len(found)]
        for owners in product(range(len(wanted)), repeat=len(found)):
            shares = [
                _joined([factor for factor, owner in zip(found, owners, strict=True) if owner == position])
                for position in range(len(wanted))
            ]
            yield from self._each(list(zip(wanted, shares, strict=True)), binding)

    def _solved(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        """`x + 1` matches any term."""
        left, right = pattern.args
        if self.is_known(right, binding):
            known = substitute(right, binding)
            unknown, value = left, term - known if pattern.op == "add" else term + known
        else:
            known = substitute(left, binding)
            unknown, value = right, term - known if pattern.op == "add" else known - term
        return self.matches(unknown, normal_form.normalize(self.ctx, value).term, binding)

    def _by_arguments(self, pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
        if pattern.op == "pow" and term.op == "sqrt":
            term = term.args[0] ** Fraction(1, 2)
        elif pattern.op == "pow" and term is _ONE and pattern.args[1] in self.indices:
            term = _ONE ** pattern.args[1]
        elif pattern.op == "sum":
            term = _with_factors_inside(term)
        if (pattern.op, pattern.name, len(pattern.args)) == (term.op, term.name, len(term.args)):
            # The limits of a sum come first, since they are quick to compare and may fix a shift.
            pairs = sorted(zip(pattern.args, term.args, strict=True), key=lambda pair: pair[0].op == "lambda")
            yield from self._each(pairs, binding)
        elif pattern.op == "div" and self.is_known(pattern.args[1], binding):
            numerator = normal_form.normalize(self.ctx, term * substitute(pattern.args[1], binding))
            yield from self.matches(pattern.args[0], numerator.term, binding)
