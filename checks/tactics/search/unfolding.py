"""Closes a goal among many definitions, opening as few of them as it can."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import tee

from specbound.checks.tactics.algebra import hypotheses, linear, normal_form, ring
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.core.operands import equates_objects, is_unknown, operands
from specbound.checks.tactics.core.polynomials import Poly, TooLarge
from specbound.checks.tactics.search import dispatch
from specbound.theory.logic.terms import BIG_OPERATORS, COMPARISONS, Symbol, Term, canonical, subterms

_DEPTH = 5


def _folded_in(ctx: Context, polys: list[Poly]) -> frozenset[Symbol | Term]:
    present: set[Symbol | Term] = {symbol for poly in polys for symbol in poly.free}
    present.update(term for poly in polys for atom in poly.atoms for term in subterms(atom.term))
    return frozenset(present.intersection(ctx.definitions) - ctx.unfolded)


@remembered()
def _unfolded(ctx: Context, defined: frozenset[Symbol | Term]) -> Context:
    return hypotheses.unfold(ctx, defined)


def _stages(ctx: Context, formula: Term) -> Iterator[Context]:
    """First the goal's definitions layer by layer, then those of the hypotheses."""
    while True:
        yield ctx
        compares = formula.op in COMPARISONS and not equates_objects(formula)
        sides = [ring.gap_term(formula)] if compares else operands(formula)
        goal = [normal_form.normalize(ctx, side) for side in sides if side.op not in ("lambda", "forall")]
        defined = _folded_in(ctx, goal) | (formula.free.intersection(ctx.definitions) - ctx.unfolded)
        defined = defined or _folded_in(
            ctx, [known.poly for known in hypotheses.bounds(ctx) if len(known.poly.atoms) > 1]
        )
        if not defined:
            return
        ctx = _unfolded(ctx, defined)


def _with_instances(ctx: Context, formula: Term) -> Context:
    """What quantified facts say of the goal's terms as written, which normalizing may lose."""
    hidden = [
        term
        for term in subterms(formula)
        if term.op != "sym" or term.symbol in ctx.definitions
        if term.args and (is_unknown(term) or term.op in BIG_OPERATORS) and term.free <= ctx.symbols
    ]
    facts = [fact for term in hidden for fact in matching.instances(ctx, term)]
    conditional = [fact for fact in ctx.universals if fact.formula.op == "implies"]
    facts += filter(None, [matching.instance(ctx, fact, {}) for fact in conditional])
    new = [fact for fact in dict.fromkeys(facts) if canonical(fact.formula) not in ctx.facts]
    return hypotheses.extend(ctx, new) if new else ctx


def settle(ctx: Context, formula: Term) -> Fact | None:
    if known := ctx.facts.get(canonical(formula)):
        return known
    if formula.op in ("forall", "implies"):
        inner = dispatch.opened(ctx, formula)
        fact = settle(inner.ctx, inner.conclusion)
        return fact and inner.close(fact)
    if fact := dispatch.evident(ctx, formula):
        return fact
    ctx = _with_instances(ctx, formula)
    depths = range(dispatch.EVIDENT, _DEPTH + 1)
    for depth, stages in zip(depths, tee(_stages(ctx, formula), len(depths)), strict=True):
        try:
            for stage in stages:
                if fact := dispatch.prove(stage, formula, depth):
                    return fact
        except TooLarge:
            continue
        if depth == 0 and (absurdity := linear.contradiction(ctx)):
            return Fact(formula, "absurd", [absurdity])
    return None
