"""What quantified assumptions imply without saying so."""

from __future__ import annotations

from fractions import Fraction

from specbound.checks.tactics.algebra import hypotheses, signs
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, assumed, axiom, combine, instantiate, introduce, prefix
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import forall, node, var

_INEQUALITIES = ("le", "lt", "ge", "gt")


def _without_absolute_value(fact: Fact) -> list[Fact]:
    """From `|a[i]| <= M` for each i, the bounds on `a[i]`, `-a[i]` and `a[i]^2`."""
    bound, guards, conclusion = prefix(fact.formula)
    if conclusion.op not in (*_INEQUALITIES, "eq") or not is_scalar(fact.formula):
        return []
    size, limit = matching.rising(conclusion).args
    if (
        size.op != "abs"
        or size.args[0].op != "sym"
        or not size.args[0].args
        or any(arity for _, arity in bound)
    ):
        return []
    x, premises = size.args[0], [assumed(guard) for guard in guards]
    given = instantiate(fact, [var(name) for name, _ in bound], premises)
    given = combine(size <= limit, equations=[(1, given)]) if conclusion.op == "eq" else given
    above = combine(x <= limit, given, axiom("abs_above_right", x=x))
    below = combine(-limit <= x, given, axiom("abs_above_left", x=x))
    squares = Fact(x**2 <= limit**2, "combine", products=[(Fraction(1), [above, below])])
    if limit.op == "abs":
        squares = combine(
            x**2 <= limit.args[0] ** 2, squares, equations=[(1, axiom("abs_square", c=limit.args[0]))]
        )
    return [
        introduce(forall(bound, guards, each.formula), premises, each) for each in (above, below, squares)
    ]


def _signs(ctx: Context) -> list[Fact]:
    """`M >= 0` from `|a[i]| <= M` for each i of a range, by the instance at the range's start."""
    found: list[Fact] = []
    for fact in ctx.universals:
        bound, guards, conclusion = prefix(fact.formula)
        if len(bound) != 1 or conclusion.op not in _INEQUALITIES:
            continue
        numbers = [
            var(name)
            for name, arity in sorted(conclusion.free - {*bound} - conclusion.declared.keys())
            if not arity
        ]
        unsigned = [number for number in numbers if not signs.compare(ctx, node("le", 0, number))]
        rising = [matching.rising(guard) for guard in guards]
        starts = [guard.args[0] for guard in rising if guard.op == "le" and guard.args[1] is var(bound[0][0])]
        if unsigned and starts and (instance := matching.instance(ctx, fact, {bound[0]: starts[0]})):
            inner = hypotheses.extend(ctx, [instance])
            found += filter(None, (signs.compare(inner, node("le", 0, number)) for number in unsigned))
    return found


def with_implied_facts(ctx: Context) -> Context:
    clear = [fact for fact in ctx.universals if ctx.symbols.isdisjoint(prefix(fact.formula)[0])]
    if sides := [each for fact in clear for each in _without_absolute_value(fact)]:
        ctx = hypotheses.extend(ctx, sides)
    found = _signs(ctx)
    return hypotheses.extend(ctx, found) if found else ctx
