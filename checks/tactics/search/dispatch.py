"""Proves a formula of any kind, by introducing its hypotheses and choosing the tactic for its conclusion."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from specbound.checks.tactics import moves
from specbound.checks.tactics.algebra import hypotheses, integers, normal_form, ring, signs
from specbound.checks.tactics.analysis import calculus, integrals, same_shape
from specbound.checks.tactics.analysis.goal_tree import Goal
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, found, remembered
from specbound.checks.tactics.core.facts import Fact, assumed, axiom, by_cases, combine, introduce, negation
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    alike,
    as_term,
    canonical,
    fresh_name,
    generic,
    node,
    substitute,
)

EVIDENT = -1
_POWER_DOMAINS = ("positive_base", "nonnegative_base", "natural_exponent", "integer_exponent")


@dataclass(frozen=True)
class Opened:
    """A quantified formula with its variables made fresh and its premises assumed."""

    ctx: Context
    conclusion: Term
    renaming: dict[Symbol, Term]
    premises: Sequence[Fact]
    close: Callable[[Fact], Fact]


@remembered()
def opened(ctx: Context, formula: Term) -> Opened:
    symbols: set[Symbol] = set()
    renaming: dict[Symbol, Term] = {}
    layers: list[Term] = []
    premises = []
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            name, arity = formula.symbol
            if formula.symbol in ctx.symbols | symbols:
                name = fresh_name(name, ctx.symbols | symbols | formula.args[0].free)
                renaming[formula.symbol] = generic(name, arity)
                body = substitute(formula.args[0], {formula.symbol: generic(name, arity)})
                formula = Term("forall", (body,), name, formula.value)
            symbols.add(formula.symbol)
        else:
            premises.append(assumed(formula.args[0]))
        layers.append(formula)
        formula = formula.args[-1]
    renamed = formula
    for layer in reversed(layers):
        renamed = layer.with_args([*layer.args[:-1], renamed])
    inner = hypotheses.extend(ctx, premises, symbols)
    return Opened(inner, formula, renaming, premises, lambda fact: introduce(renamed, premises, fact))


def _inequality(ctx: Context, formula: Term, depth: float) -> Fact | None:
    if depth == EVIDENT:
        return signs.compare(ctx, formula)
    if depth == (0 if same_shape.similar(formula) else 1) and (fact := same_shape.compare(ctx, formula)):
        return fact
    return by_moves(ctx, formula, depth)


def by_moves(ctx: Context, formula: Term, depth: float) -> Fact | None:
    result = Goal.stated(ctx, formula).solve(moves.ALL, depth)
    return ring.restate(ctx, result.fact, formula) if result else None


def _equation(ctx: Context, formula: Term, depth: float) -> Fact | None:
    x, y = formula.args
    if alike(x, y) or normal_form.normalize(ctx, y - x).vanishes:
        return ring.conclude(ctx, formula)
    if depth == 1 and (fact := same_shape.equate(ctx, formula)):
        return fact
    below = _inequality(ctx, x <= y, depth)
    above = below and _inequality(ctx, y <= x, depth)
    return axiom("antisymmetry", below, above, x=x, y=y) if below and above else None


def _distinct(ctx: Context, formula: Term, depth: float) -> Fact | None:
    x, y = formula.args
    positive = node("lt", 0, (x - y) ** 2)
    if y is as_term(0) and (nonzero := signs.nonzero_term(ctx, x)):
        return nonzero
    if nonzero := signs.nonzero_term(ctx, x - y):
        fact = combine(positive, axiom("square_positive", nonzero, x=x - y, y=0))
    elif depth > EVIDENT and (apart := _inequality(ctx, y < x, depth) or _inequality(ctx, x < y, depth)):
        fact = ring.conclude(ctx, positive, [(1, [apart, apart])])
    elif depth > EVIDENT and (square := _inequality(ctx, positive, depth)):
        fact = square
    else:
        return None
    return axiom("ne_of_square", fact, x=x, y=y)


def _power_defined(ctx: Context, formula: Term, depth: float) -> Fact | None:
    x, y = formula.args
    for domain in _POWER_DOMAINS:
        if fact := calculus.by_axiom(ctx, f"defined_{domain}", at_depth(depth), x=x, y=y):
            return fact
    if depth < 1 or signs.compare(ctx, x <= 0):
        return None
    return split(ctx, x <= 0, lambda inner, _: _power_defined(inner, formula, depth - 1))


def _derivative(ctx: Context, formula: Term, depth: float) -> Fact | None:
    f, point, slope = formula.args
    fact = calculus.smooth(ctx, "derivative", f, point, at_depth(depth))
    equation = fact and prove(ctx, node("eq", fact.formula.args[2], slope), depth)
    return calculus.with_slope(ctx, fact, slope, equation) if fact and equation else None


def _quantified(ctx: Context, formula: Term, depth: float) -> Fact | None:
    inner = opened(ctx, formula)
    fact = prove(inner.ctx, inner.conclusion, depth)
    return fact and inner.close(fact)


_TACTICS: dict[str, Callable[[Context, Term, float], Fact | None]] = {
    **dict.fromkeys(("le", "lt", "ge", "gt"), _inequality),
    **dict.fromkeys(("forall", "implies"), _quantified),
    "eq": _equation,
    "ne": _distinct,
    "integer": lambda ctx, formula, depth: integers.whole(ctx, formula.args[0]),
    "power_defined": _power_defined,
    "continuous": lambda ctx, formula, depth: calculus.smooth(
        ctx, "continuous", formula.args[0], formula.args[1], at_depth(depth)
    ),
    "derivative": _derivative,
    "integrable": lambda ctx, formula, depth: integrals.integrable(ctx, formula, depth),
}


@remembered(found)
def prove(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """`depth` limits the moves on a path of the search; at `EVIDENT` there is only the sign oracle."""
    known = ctx.facts.get(canonical(formula)) or matching.backwards(ctx, formula)
    return known or _TACTICS[formula.op](ctx, formula, depth)


def deepening(ctx: Context, formula: Term, limit: float) -> Fact | None:
    return next(filter(None, (prove(ctx, formula, depth) for depth in range(EVIDENT, int(limit) + 1))), None)


def at_depth(limit: float) -> calculus.Prover:
    return lambda ctx, formula: deepening(ctx, formula, limit)


def evident(ctx: Context, formula: Term) -> Fact | None:
    return prove(ctx, formula, EVIDENT)


def shallow(ctx: Context, formula: Term) -> Fact | None:
    return deepening(ctx, formula, 1)


def arms(ctx: Context, condition: Term) -> Iterator[tuple[Fact, Context]]:
    """The contexts in which an inequality holds and fails. One that pins a term to zero says so."""
    for formula in (condition, negation(condition)):
        case = assumed(formula)
        small, large = canonical(formula).args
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
