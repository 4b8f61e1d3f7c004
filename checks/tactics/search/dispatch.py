"""Proves a formula of any kind, by introducing its hypotheses and choosing the tactic for its conclusion."""

from __future__ import annotations

from collections.abc import Callable

from specbound.checks.tactics import moves
from specbound.checks.tactics.algebra import integers, normal_form, positivity, ring, signs
from specbound.checks.tactics.algebra.scopes import opened, split
from specbound.checks.tactics.analysis import calculus, convergence, integrals
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, Effort, found, remembered
from specbound.checks.tactics.core.facts import Fact, axiom, combine, substituted
from specbound.checks.tactics.core.operands import equates_objects, operands
from specbound.checks.tactics.core.polynomials import single
from specbound.checks.tactics.core.subgoals import EVIDENT, at_depth, deepening, evident, shallow
from specbound.checks.tactics.search import generalizing, induction, same_shape
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    alike,
    as_term,
    canonical,
    node,
)

__all__ = ["EVIDENT", "deepening", "evident", "new_context", "opened", "prove", "shallow", "split"]

_INDUCTIVE = ("le", "lt", "ge", "gt", "eq")
_POWER_DOMAINS = ("positive_base", "nonnegative_base", "natural_exponent", "integer_exponent")


def _inequality(ctx: Context, formula: Term, depth: float) -> Fact | None:
    if depth == EVIDENT:
        return signs.compare(ctx, formula)
    if depth == (0 if same_shape.similar(formula) else 1) and (fact := same_shape.compare(ctx, formula)):
        return fact
    return moves.solve(ctx, formula, depth)


def _as_written(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """A sign that is plain without multiplying anything out."""
    small, large = matching.rising(formula).args
    is_sign = formula.op in ("le", "ge") and small is as_term(0) and large.op == "pow"
    return positivity.even_power(ctx, *large.args) if is_sign else None


def _without_denominator(ctx: Context, equation: Term, depth: float) -> Fact | None:
    """As two inequalities, an equation would need the sign of what it divides by."""
    numerator, content = normal_form.normalize(ctx, equation.args[0] - equation.args[1]).cleared
    if all(exponent > 0 or signs.strict_sign(ctx, atom.poly) for atom, exponent in content):
        return None
    fact = prove(ctx, node("eq", numerator.term, 0), depth)
    return fact and ring.conclude(ctx, equation, equations=[(single(content).term, fact)])


def _equation(ctx: Context, formula: Term, depth: float) -> Fact | None:
    x, y = formula.args
    if equates_objects(formula):
        is_same = normal_form.normalize(ctx, x) == normal_form.normalize(ctx, y)
        return normal_form.equal(ctx, x, y) if is_same else None
    if alike(x, y) or normal_form.normalize(ctx, y - x).vanishes:
        return ring.conclude(ctx, formula)
    if depth >= 0 and (fact := _without_denominator(ctx, formula, depth)):
        return fact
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


def _on_either_side(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """Samples ignore `x != y`, and so give up on a strict claim that needs it."""
    undecided = [
        distinct.formula.args
        for distinct in ctx.nonzeros
        if distinct.formula.free <= formula.free
        and not signs.sign(ctx, normal_form.normalize(ctx, ring.gap_term(distinct.formula)))
    ]
    if ctx.effort.frugal or not undecided:
        return None
    x, y = formula.args
    claim = node("lt", 0, (x - y) ** 2) if formula.op == "ne" else formula
    fact = split(ctx, node("le", *undecided[0]), lambda inner, _: prove(inner, claim, depth - 1))
    return axiom("ne_of_square", fact, x=x, y=y) if fact and formula.op == "ne" else fact


def _as_given(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """A statement about objects, from a fact whose operands have the same normal forms."""
    wanted = normal_form.with_normal_arguments(ctx, formula)[0]
    for known in [*ctx.facts.values(), *matching.instances(ctx, wanted)]:
        if (known.formula.op, known.formula.name) != (formula.op, formula.name):
            continue
        if alike(normal_form.with_normal_arguments(ctx, known.formula)[0], wanted):
            fact, pairs = known, zip(operands(known.formula), operands(formula), strict=True)
            for position, (old, new) in enumerate(pairs):
                if not alike(old, new):
                    fact = substituted(fact, position, normal_form.equal(ctx, old, new))
            return fact
    return None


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
    "summable": convergence.summable,
    "integrable": lambda ctx, formula, depth: integrals.integrable(ctx, formula, depth),
}


@remembered(found)
def prove(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """`depth` limits the moves on a path of the search; at `EVIDENT` there is only the sign oracle."""
    known = ctx.facts.get(canonical(formula)) or matching.backwards(ctx, formula)
    if known:
        return known
    ways = [_TACTICS.get(formula.op, _as_given)]
    if depth > 0 and formula.op in _INDUCTIVE:
        if induction.comes_first(ctx, formula):
            ways.insert(0, induction.induct)
        elif not induction.counts(formula):
            ways.append(induction.induct)
        else:
            # Induction often serves for factorials, but a false step must not hold up a short direct proof.
            ways.insert(0, induction.briefly if depth <= 1 else induction.induct)
    if formula.op == "forall" and generalizing.moving_member(formula):
        ways.insert(0, generalizing.by_one_member)
    if formula.op in _INDUCTIVE and not ctx.effort.frugal and generalizing.large_exponents(formula):
        # An expansion of such a degree is the last resort.
        if generalizing.is_too_large_to_expand(formula) and depth < 2:
            ways = [_as_written]
        ways.append(generalizing.by_symbolic_exponent)
    if formula.op in _INDUCTIVE and not ctx.effort.frugal and generalizing.has_long_power(formula):
        if generalizing.is_far_too_long(formula) and depth < 2:
            ways = [_as_written]
        ways.insert(0, generalizing.by_naming_bases)
    if depth >= 1 and ctx.nonzeros and formula.op in ("lt", "gt", "ne"):
        ways.append(_on_either_side)
    return next(filter(None, (way(ctx, formula, depth) for way in ways)), None)


def new_context(effort: Effort, symbols: frozenset[Symbol]) -> Context:
    """A context with no hypotheses, whose side conditions come back to `prove`."""
    return Context(effort, symbols, prove)
