"""Inner contexts: under a quantifier and its premises, and in each arm of a case distinction."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from specbound.checks.tactics.algebra import hypotheses, ring, signs
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import Fact, assumed, axiom, by_cases, introduce, negation
from specbound.checks.tactics.core.matching import rising
from specbound.theory.logic.terms import Symbol, Term, canonical, fresh_name, generic, renamed


@dataclass(frozen=True)
class Introduced:
    """A quantified formula with its variables made fresh and its premises assumed."""

    ctx: Context
    conclusion: Term
    renaming: dict[Symbol, Term]
    premises: Sequence[Fact]
    close: Callable[[Fact], Fact]


@remembered()
def opened(ctx: Context, formula: Term) -> Introduced:
    symbols: set[Symbol] = set()
    renaming: dict[Symbol, Term] = {}
    layers: list[Term] = []
    premises = []
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            name, arity = formula.symbol
            if formula.symbol in ctx.symbols | symbols:
                name = fresh_name(name, ctx.symbols | symbols | formula.args[0].free)
                renaming[formula.symbol] = generic(name, arity, formula.sorts)
                formula = renamed(formula, name)
            symbols.add(formula.symbol)
        else:
            premises.append(assumed(formula.args[0]))
        layers.append(formula)
        formula = formula.args[-1]
    whole = formula
    for layer in reversed(layers):
        whole = layer.with_args([*layer.args[:-1], whole])
    inner = hypotheses.extend(ctx, premises, symbols)
    return Introduced(inner, formula, renaming, premises, lambda fact: introduce(whole, premises, fact))


def arms(ctx: Context, condition: Term) -> Iterator[tuple[Fact, Context]]:
    """The contexts in which an inequality holds and fails. One that pins a term to zero says so."""
    for formula in (condition, negation(condition)):
        case = assumed(formula)
        small, large = rising(formula).args
        reverse = signs.compare(ctx, large <= small) if canonical(formula).op == "le" else None
        facts = [case]
        if reverse:
            equation = axiom("antisymmetry", case, reverse, x=small, y=large)
            facts = [hypotheses.solved(ctx, ring.as_bound(ctx, equation)) or equation]
        yield case, hypotheses.extend(ctx, facts, eagerly=True)


def split(ctx: Context, condition: Term, prove_arm: Callable[[Context, int], Fact | None]) -> Fact | None:
    results = []
    for position, (case, inner) in enumerate(arms(ctx, condition)):
        fact = prove_arm(inner, position)
        if fact is None:
            return None
        results.append((case, fact))
    return by_cases(*results)
