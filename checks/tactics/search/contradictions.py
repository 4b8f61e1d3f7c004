"""Arguments by contradiction: for a claim, or to show that no point satisfies the hypotheses."""

from __future__ import annotations

from specbound.checks.tactics.algebra import hypotheses, integers, linear, normal_form, ring
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, Hypothesis, remembered
from specbound.checks.tactics.core.facts import (
    Fact,
    assumed,
    axiom,
    binders,
    by_cases,
    combine,
    negation,
    noted,
    prefix,
    whole_number,
)
from specbound.checks.tactics.search import dispatch
from specbound.theory.logic.terms import Term, as_term, node

_CONTRAPOSITION_COST = 1
_INEQUALITIES = ("le", "lt", "ge", "gt")


@remembered()
def _exchanged(ctx: Context, formula: Term, hypothesis: Hypothesis) -> tuple[Context, Fact]:
    """The context with the formula's denial in the place of the hypothesis."""
    denial = assumed(negation(formula))
    others = [other.fact for other in ctx.hypotheses if other is not hypothesis]
    given = [*[fact for fact in ctx.facts.values() if fact.formula.op not in _INEQUALITIES], *others]
    inner = dispatch.new_context(ctx.effort, ctx.symbols)
    inner.unfolds_at_once = True
    return hypotheses.extend(inner, [*dict.fromkeys(given), denial]), denial


def by_contraposition(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """Moves work on the goal, so a simple claim changes places with a hypothesis that is not simple."""
    if depth < _CONTRAPOSITION_COST or formula.op not in _INEQUALITIES:
        return None
    gap = normal_form.normalize(ctx, ring.gap_term(formula))
    related = [
        hypothesis
        for hypothesis in ctx.hypotheses
        if hypothesis.fact.formula.op in _INEQUALITIES
        and gap.free <= hypothesis.bounds[0].poly.free
        and any(atom.args and atom.is_explicit and atom.term.free for atom in hypothesis.bounds[0].poly.atoms)
    ]
    if not related or any(atom.args and atom.term.free for atom in gap.atoms):
        return None
    hypothesis = max(related, key=lambda each: each.fact.formula.size)
    inner, denial = _exchanged(ctx, formula, hypothesis)
    opposite = dispatch.prove(inner, negation(hypothesis.fact.formula), depth - _CONTRAPOSITION_COST)
    if opposite is None:
        return None
    holds, absurdity = assumed(formula), combine(node("lt", 0, 0), opposite, hypothesis.fact)
    return noted(
        by_cases((holds, holds), (denial, Fact(formula, "absurd", [absurdity]))), "by contraposition"
    )


def refute_region(ctx: Context, falsehood: Term, deep: bool) -> Fact | None:
    # Quantified facts meet only at instances, so each is also taken at some plain points.
    points = [as_term(-1), as_term(0), as_term(1), as_term(2)]
    instances = [
        matching.instance(ctx, fact, dict.fromkeys(prefix(fact.formula)[0], point))
        for point in points
        for fact in ctx.universals
        if not any(binder.value or binder.sorts for binder in binders(fact.formula))
    ]
    ctx = hypotheses.extend(ctx, [fact for fact in instances if fact])
    if absurdity := linear.contradiction(ctx) or linear.contradiction(ctx, linear.WIDE):
        return Fact(falsehood, "absurd", [absurdity])
    for distinct in ctx.nonzeros:
        x, y = distinct.formula.args
        if same := dispatch.evident(ctx, node("eq", x, y)):
            square = axiom("square_positive", distinct, x=x, y=y)
            return Fact(falsehood, "absurd", [combine(node("lt", 0, 0), square, equations=[(x - y, same)])])
    for whole in ctx.integers:
        x = whole.formula.args[0]
        value = normal_form.normalize(ctx, x).value
        if value is not None and value.q != 1:
            gap = x - int(value.floor())
            below = ring.conclude(ctx, node("lt", 0, gap), [(value - value.floor(), [])])
            known = integers.whole(ctx, gap)
            if known:
                rounded = axiom("integer_gap", whole_number(0), known, below, x=0, y=gap)
                return Fact(
                    falsehood,
                    "absurd",
                    [ring.conclude(ctx, node("lt", 0, 0), [(1, [rounded]), (value.ceil() - value, [])])],
                )
    # One hypothesis may be refuted by the others, even where no sample point satisfies them all.
    for hypothesis in ctx.hypotheses[-6:] if deep else ():
        if hypothesis.fact.formula.op != "eq":
            others = hypotheses.keeping(ctx, [other for other in ctx.hypotheses if other is not hypothesis])
            if opposite := dispatch.deepening(others, negation(hypothesis.fact.formula), 2):
                return Fact(falsehood, "absurd", [combine(node("lt", 0, 0), opposite, hypothesis.fact)])
    return None
