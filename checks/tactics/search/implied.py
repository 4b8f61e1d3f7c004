"""Signs that the assumptions imply without saying so."""

from __future__ import annotations

from specbound.checks.tactics.algebra import hypotheses, signs
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, prefix
from specbound.theory.logic.terms import node, var


def implied_signs(ctx: Context) -> list[Fact]:
    """`M >= 0` from `|a[i]| <= M` for each i of a range, by the instance at the range's start."""
    found: list[Fact] = []
    for fact in ctx.universals:
        bound, guards, conclusion = prefix(fact.formula)
        if len(bound) != 1 or conclusion.op not in ("le", "lt", "ge", "gt"):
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
