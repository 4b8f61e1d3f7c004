"""How a tactic asks for a side condition: through the prover that its context carries."""

from collections.abc import Callable

from specbound.checks.tactics.core.context import BudgetSpent, Context
from specbound.checks.tactics.core.facts import Fact
from specbound.theory.logic.terms import Term

# The depth at which there are no moves, but only the sign oracle.
EVIDENT = -1

Attempt = Callable[[Context, Term], Fact | None]


def deepening(ctx: Context, formula: Term, limit: float) -> Fact | None:
    for depth in range(EVIDENT, int(limit) + 1):
        if fact := ctx.prover(ctx, formula, depth):
            return fact
    return None


def at_depth(limit: float) -> Attempt:
    return lambda ctx, formula: deepening(ctx, formula, limit)


def within(ctx: Context, work: int, attempt: Callable[[], Fact | None]) -> Fact | None:
    """The attempt's result, unless it takes more than this work."""
    try:
        with ctx.effort.setting(allowance=min(ctx.effort.allowance, ctx.effort.spent + work)):
            return attempt()
    except BudgetSpent:
        # This raises again if it is the whole search that has run out.
        ctx.effort.spend(0)
        return None


def evident(ctx: Context, formula: Term) -> Fact | None:
    return ctx.prover(ctx, formula, EVIDENT)


def shallow(ctx: Context, formula: Term) -> Fact | None:
    with ctx.effort.setting(may_induct=False):
        return deepening(ctx, formula, 1)
