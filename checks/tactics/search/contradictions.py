"""Shows that no point satisfies the hypotheses."""

from __future__ import annotations

from specbound.checks.tactics.algebra import hypotheses, integers, linear, normal_form, ring
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, axiom, binders, combine, negation, prefix, whole_number
from specbound.checks.tactics.search import dispatch
from specbound.theory.logic.terms import Term, as_term, node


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
