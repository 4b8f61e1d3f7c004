"""Instances of the quantified hypotheses."""

from collections.abc import Iterator
from itertools import islice, product

from specbound.checks.tactics.core.facts import Fact, prefix
from specbound.checks.tactics.objects.basis.conditions import concluding, simple_values, specialized
from specbound.checks.tactics.objects.basis.consequences import ORDERS, with_consequences
from specbound.checks.tactics.objects.basis.patterns import Binding, match, oriented, unknowns_of
from specbound.checks.tactics.objects.instances.survey import Survey, slots
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import FORMULA, REAL
from specbound.theory.logic.terms import Symbol, Term, subterms

_MAX_INSTANCES = 16
_INFORMATIVE = (*ORDERS, "eq", "ne", "and", "not", "member")


def members(survey: Survey, elements: Term) -> list[Term]:
    """The terms that may well belong to the set."""
    sort = sort_of(elements).removeprefix("set of ")
    stated = [
        fact.formula.args[0] for fact in concluding(survey.scope, "member") if fact.formula.op == "member"
    ]
    indices = [value for values in survey.given.values() for value in values]
    bound = [
        fact.formula.args[0] for fact in concluding(survey.scope, "integer") if fact.formula.op == "integer"
    ]
    guesses = [*stated, *indices, *(bound if elements.op == "range" else ())]
    guesses += simple_values(survey.scope, sort) if elements.op == "such_that" else []
    return [
        each for each in dict.fromkeys(guesses) if sort_of(each) == sort and each.free <= survey.scope.symbols
    ]


def first_indices(statement: Term) -> Binding:
    """The lower limit of each variable over which the statement ranges."""
    limits = [oriented(premise) for premise in prefix(statement)[1]]
    starts = [each.args for each in limits if each.op == "le" and each.args[1].op == "sym"]
    unknowns = unknowns_of(statement)
    return {
        index.symbol: low
        for low, index in starts
        if index.symbol in unknowns and low.free.isdisjoint(unknowns)
    }


def _matches(survey: Survey, statement: Term) -> Iterator[Binding]:
    """Values under which a part of the conclusion is a term in play."""
    unknowns = unknowns_of(statement)
    for pattern in subterms(prefix(statement)[2]):
        if pattern.free.isdisjoint(unknowns):
            continue
        for slot, index in slots(pattern):
            for value in survey.given.get(slot, ()) if not index.free.isdisjoint(unknowns) else ():
                yield match(index, value, statement) or {}
        if (
            pattern.args
            and sort_of(pattern) == REAL
            and pattern.op not in ("sym", "add", "sub", "mul", "div")
        ):
            yield from (match(pattern, term, statement) or {} for term in survey.terms(pattern.op))


def _bindings(survey: Survey, statement: Term) -> Iterator[Binding]:
    unknowns = unknowns_of(statement)
    values: dict[Symbol, dict[Term, None]] = {symbol: {} for symbol in unknowns}
    for binding in _matches(survey, statement):
        for symbol, value in binding.items():
            values[symbol][value if symbol[1] else survey.tidy(value)] = None
    if not any(values.values()):
        return
    for symbol, binder in unknowns.items():
        if not values[symbol] and binder.sorts and not symbol[1]:
            values[symbol] = dict.fromkeys(simple_values(survey.scope, binder.sorts[0]))
    choices = (choice for choice in product(*values.values()) if survey.is_new(*choice))
    for choice in islice(choices, _MAX_INSTANCES):
        yield dict(zip(values, choice, strict=True))


def instances(survey: Survey) -> Iterator[Fact]:
    for fact in survey.scope.known.values():
        stated = prefix(fact.formula)[2]
        is_informative = stated.op in _INFORMATIVE or (stated.op == "sym" and sort_of(stated) == FORMULA)
        # The scalar prover has its own instances, but cannot carry them under an expectation or a sum.
        if stated is fact.formula or not is_informative or (is_scalar(fact.formula) and survey.focus is None):
            continue
        for binding in _bindings(survey, fact.formula) if unknowns_of(fact.formula) else [{}]:
            if found := specialized(survey.scope, fact, binding):
                yield from with_consequences([found])
