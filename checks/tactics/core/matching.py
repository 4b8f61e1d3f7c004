"""Finds the instances of quantified facts that bear on a term or a goal."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache

from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import Context, found, remembered
from specbound.checks.tactics.core.facts import Fact, instantiate, prefix
from specbound.checks.tactics.core.operands import is_unknown
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.terms import BIG_OPERATORS, Symbol, Term, alike, substitute, subterms

Binding = dict[Symbol, Term]
_MAX_BINDINGS = 8


def match(pattern: Term, term: Term, unknowns: Collection[Symbol], binding: Binding) -> bool:
    """Extend `binding` so that the pattern becomes the term. `k + 1` matches any index."""
    if pattern.free.isdisjoint(unknowns):
        return alike(pattern, term)
    if pattern.op == "sym" and pattern.symbol in unknowns:
        is_value = not pattern.args and sort_of(term) == sort_of(pattern)
        return is_value and alike(binding.setdefault(pattern.symbol, term), term)
    if pattern.op == term.op == "lambda":
        inner = substitute(term.args[0], {term.symbol: Term("sym", name=pattern.name, sorts=term.sorts)})
        before = set(binding)
        return (
            pattern.symbol not in term.free
            and pattern.sorts == term.sorts
            and match(pattern.args[0], inner, set(unknowns) - {pattern.symbol}, binding)
            and all(pattern.symbol not in binding[symbol].free for symbol in binding.keys() - before)
        )
    if (pattern.op, pattern.name, len(pattern.args)) == (term.op, term.name, len(term.args)):
        trial = dict(binding)
        if all(match(*pair, unknowns, trial) for pair in zip(pattern.args, term.args, strict=True)):
            binding.update(trial)
            return True
    if pattern.op in ("add", "sub") and pattern.args[1].op == "num":
        shifted = term - pattern.args[1] if pattern.op == "add" else term + pattern.args[1]
        return match(pattern.args[0], shifted, unknowns, binding)
    if pattern.op == "add" and pattern.args[0].op == "num":
        return match(pattern.args[1], term - pattern.args[0], unknowns, binding)
    return False


def specialize(
    fact: Fact, values: Mapping[Symbol, Term], prove: Callable[[Term], Fact | None]
) -> Fact | None:
    """Instantiate up to the first symbol that has no value, proving the premises on the way."""
    formula, terms, premises = fact.formula, [], []
    applied: Binding = {}
    while formula.op == "implies" or (formula.op == "forall" and formula.symbol in values):
        if formula.op == "forall":
            applied[formula.symbol] = values[formula.symbol]
            terms.append(values[formula.symbol])
        elif premise := prove(substitute(formula.args[0], applied)):
            premises.append(premise)
        else:
            return None
        formula = formula.args[-1]
    return instantiate(fact, terms, premises) if terms or premises else fact


@remembered(found)
def _instance(ctx: Context, fact: Fact, values: tuple[tuple[Symbol, Term], ...]) -> Fact | None:
    return specialize(fact, dict(values), lambda premise: subgoals.evident(ctx, premise))


def instance(ctx: Context, fact: Fact, binding: Binding) -> Fact | None:
    return _instance(ctx, fact, tuple(sorted(binding.items(), key=lambda item: item[0])))


@lru_cache(maxsize=4096)
def triggers(formula: Term) -> tuple[frozenset[Symbol], list[Term]]:
    """The bound variables, and the subterms of the conclusion that determine them all."""
    bound, _, conclusion = prefix(formula)
    unknowns = frozenset(bound)
    candidates = [t for t in subterms(conclusion) if (is_unknown(t) or t.op in BIG_OPERATORS) and t.args]
    return unknowns, [t for t in candidates if unknowns <= t.free <= formula.free | unknowns]


def instances(ctx: Context, term: Term) -> Iterator[Fact]:
    """The instances that speak of this term, where their premises are evident."""
    for fact in ctx.universals:
        unknowns, patterns = triggers(fact.formula)
        for pattern in patterns:
            binding: Binding = {}
            if pattern.name == term.name and match(pattern, term, unknowns, binding):
                yield from filter(None, [instance(ctx, fact, binding)])


def rising(formula: Term) -> Term:
    """With the smaller side first. `canonical` would also rename the bound variables, to invalid names."""
    reversals = {"ge": "le", "gt": "lt"}
    return Term(reversals[formula.op], formula.args[::-1]) if formula.op in reversals else formula


def bindings(formula: Term, claim: Term) -> list[Binding]:
    """Values under which a side of the formula's conclusion, or a family in it, occurs in the claim."""
    bound, _, conclusion = prefix(formula)
    patterns = [*conclusion.args, *[term for term in subterms(conclusion) if is_unknown(term)]]
    found: list[Binding] = []
    whole: Binding = {}
    if match(rising(conclusion), rising(claim), bound, whole):
        found.append(whole)
    for pattern in patterns:
        for term in subterms(claim) if pattern.args else ():
            binding: Binding = {}
            if term.op == pattern.op and term.free <= claim.free and match(pattern, term, bound, binding):
                found += [binding] if binding not in found else []
    return found[:_MAX_BINDINGS]


def backwards(ctx: Context, goal: Term) -> Fact | None:
    """The goal as the conclusion of a quantified fact."""
    for fact in ctx.universals:
        bound, _, conclusion = prefix(fact.formula)
        binding: Binding = {}
        pattern, target = rising(conclusion), rising(goal)
        if pattern.op == target.op and match(pattern, target, bound, binding) and len(binding) == len(bound):
            result = instance(ctx, fact, binding)
            if result and alike(result.formula, goal):
                return result
    return None


def unfolding(ctx: Context, term: Term) -> Fact | None:
    """The definition of a variable, or of a family at these indices."""
    if known := ctx.definitions.get(term):
        return known
    fact = ctx.definitions.get(term.symbol) if term.op == "sym" else None
    if fact is None:
        return None
    indices = prefix(fact.formula)[2].args[0].args
    return instance(ctx, fact, {index.symbol: value for index, value in zip(indices, term.args, strict=True)})
