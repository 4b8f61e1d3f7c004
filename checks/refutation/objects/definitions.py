"""Hypotheses that define a symbol, so that its values are computed and the hypothesis holds by construction.

Definitions may refer to each other in a cycle only if it steps back along an integer index that is
bounded below. Then they have a solution, by induction.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from specbound.checks.refutation.objects.guards import guards_of, unquantified
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Symbol, Term, subterms


@dataclass(frozen=True)
class Recurrence:
    """Where the premises hold, `member` equals `value`. Each index of `member` is a variable plus a shift."""

    hypothesis: Term
    member: Term
    variables: tuple[Symbol, ...]
    shifts: tuple[Fraction, ...]
    premises: tuple[Term, ...]
    value: Term
    is_recurrence: bool = False

    @property
    def uses(self) -> set[Symbol]:
        return set(self.value.free.union(*[premise.free for premise in self.premises])) - set(self.variables)

    @property
    def time(self) -> int | None:
        """The place of the index along which it may step."""
        places = [place for place, sort in enumerate(self.member.symbol_sorts[:-1]) if sort == REAL]
        return next((place for place in places if self.shifts[place]), places[0] if places else None)


def find_rules(hypotheses: Iterable[Term], fixed: Iterable[Symbol] = ()) -> dict[Symbol, Recurrence]:
    """At most one rule for each symbol, and none for those that are `fixed`."""
    rules: dict[Symbol, Recurrence] = {}
    for hypothesis in hypotheses:
        for rule in _readings(hypothesis):
            if rule.member.symbol not in (*rules, *fixed):
                extended = _well_founded({**rules, rule.member.symbol: rule})
                if extended is not None:
                    rules = extended
                    break
    return rules


def _readings(hypothesis: Term) -> Iterator[Recurrence]:
    binders, premises, equation = unquantified(hypothesis)
    bound = [binder.symbol for binder in binders]
    if equation.op != "eq" or hypothesis.free & set(bound) or (premises and not binders):
        return
    for member, value in (equation.args, equation.args[::-1]):
        if member.op == "sym" and member.symbol not in bound:
            indices = [found for found in map(_shifted, member.args) if found is not None]
            variables = tuple(variable for variable, _ in indices)
            if len(member.args) == len(variables) == len(set(bound)) and sorted(variables) == sorted(bound):
                yield Recurrence(
                    hypothesis, member, variables, tuple(s for _, s in indices), (*premises,), value
                )


def _shifted(index: Term) -> tuple[Symbol, Fraction] | None:
    """The index as a variable plus a whole number."""
    if index.op == "sym" and not index.args:
        return index.symbol, Fraction(0)
    if index.op in ("add", "sub") and index.args[1].op == "num" and index.args[1].value.denominator == 1:
        inner, step = _shifted(index.args[0]), index.args[1].value
        return inner and (inner[0], inner[1] + (step if index.op == "add" else -step))
    return None


def _on_cycles(edges: Mapping[Symbol, set[Symbol]]) -> set[Symbol]:
    def returns(start: Symbol) -> bool:
        seen, waiting = set(), list(edges[start])
        while waiting:
            if (symbol := waiting.pop()) not in seen:
                seen.add(symbol)
                waiting += edges.get(symbol, ())
        return start in seen

    return set(filter(returns, edges))


def _well_founded(rules: dict[Symbol, Recurrence]) -> dict[Symbol, Recurrence] | None:
    """The rules with their recurrences marked, or None if they might have no solution."""
    cyclic = _on_cycles({symbol: rule.uses for symbol, rule in rules.items()})
    marked, simultaneous = dict(rules), {}
    for symbol in cyclic:
        lags = _lags(rules[symbol], {other: rules[other] for other in cyclic})
        if lags is None or any(lag < 0 for _, lag in lags):
            return None
        simultaneous[symbol] = {other for other, lag in lags if lag == 0}
        if any(lag > 0 for _, lag in lags):
            if not _has_start(rules[symbol]):
                return None
            marked[symbol] = replace(rules[symbol], is_recurrence=True)
    return None if _on_cycles(simultaneous) else marked


def _lags(rule: Recurrence, cyclic: Mapping[Symbol, Recurrence]) -> list[tuple[Symbol, Fraction]] | None:
    """How many steps back each mention of a symbol on a cycle lies."""
    if rule.time is None:
        return None
    lags, variable = [], rule.variables[rule.time]
    for part in (part for term in (rule.value, *rule.premises) for part in subterms(term)):
        if part.op in ("lambda", "forall") and part.symbol == variable:
            return None
        if part.op == "sym" and part.symbol in cyclic:
            place = cyclic[part.symbol].time
            index = None if place is None else _shifted(part.args[place])
            if index is None or index[0] != variable:
                return None
            lags.append((part.symbol, rule.shifts[rule.time] - index[1]))
    return lags


def _has_start(rule: Recurrence) -> bool:
    assert rule.time is not None
    binders = unquantified(rule.hypothesis)[0]
    guards = guards_of(next(binder for binder in binders if binder.symbol == rule.variables[rule.time]))
    return guards.is_integer and any(low.free.isdisjoint(rule.variables) for low in guards.lows)
