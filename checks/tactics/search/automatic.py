"""Proof search with no hints."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from specbound.checks.kernel import Proof, goals, obligations
from specbound.checks.tactics.algebra import hypotheses
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import BudgetSpent, Context, Effort, deep_recursion
from specbound.checks.tactics.core.facts import Fact, Unjustified, assumed, lay_out, recall
from specbound.checks.tactics.core.polynomials import TooLarge
from specbound.checks.tactics.search import constants, contradictions, dispatch, outline, relevance
from specbound.checks.tactics.search.implied import with_implied_facts
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, node

_DEPTHS = (dispatch.EVIDENT, 0, 0.5, 1, *[1 + step / 3 for step in range(1, 25)])
# The part of the budget for a search from the nearest assumptions alone.
_FIRST_SHARE = 0.4
_OBLIGATION_DEPTH = 4
_CONTRADICTION_WORK = 40_000
_METHODS = "normal forms, linear arithmetic, cases, tangent bounds, derivatives and telescoping"


@dataclass(frozen=True)
class Search:
    """`undefined` is the condition of definedness at which the search stopped, if it did."""

    proof: Proof | None = None
    undefined: Term | None = None
    timed_out: bool = False
    tried: str = _METHODS
    # Units of work, which are the same on every machine, and the lines of the trace if one was asked for.
    work: int = 0
    trace: tuple[str, ...] = ()


def _start(problem: Problem, effort: Effort, chosen: Collection[Term]) -> tuple[Context, list[Fact]]:
    assumptions = [assumed(formula) for formula in problem.assume]
    ctx = dispatch.new_context(effort, problem.free)
    ctx.symbols |= {(name, 0) for name in problem.constants}
    ctx.unfolds_at_once = True
    return hypotheses.extend(ctx, [fact for fact in assumptions if fact.formula in chosen]), assumptions


def _recalled(ctx: Context, problem: Problem, ledger: outline.Library, uses: Sequence[str]) -> Iterator[Fact]:
    """Each lemma as it is, at the claim's own names, and wherever its terms match the claim's."""
    for name in uses:
        for statement in ledger[name].statements:
            fact = recall(name, statement)
            yield fact
            for binding in [{}, *matching.bindings(statement, problem.claim)]:
                values = outline.completed(ctx, statement, binding)
                yield from filter(
                    None, [matching.specialize(fact, values, lambda p: dispatch.shallow(ctx, p))]
                )


def _candidates(ctx: Context, problem: Problem) -> list[tuple[Term | None, list[Term]]]:
    """Constants to try for a `<~`, each with what is then left to prove."""
    links = problem.claim.args if problem.claim.op == "chain" else [problem.claim]
    orders = [link for link in links if link.op == "lesssim"]
    options: Sequence[Term | None] = constants.guesses(ctx, orders, problem.constants) if orders else [None]
    done = obligations(problem.claim)
    return [(option, [goal for goal in goals(problem, option) if goal not in done]) for option in options]


def _search_from(
    problem: Problem,
    chosen: Collection[Term],
    effort: Effort,
    ledger: outline.Library | None,
    uses: Sequence[str],
    name: str,
) -> Search:
    ctx, assumptions = _start(problem, effort, chosen)
    if ledger is not None and uses:
        ctx = hypotheses.extend(ctx, list(dict.fromkeys(_recalled(ctx, problem, ledger, uses))))
    ctx = with_implied_facts(ctx)
    if effort.trace:
        effort.trace.new_round("showing that the claim is defined")
    results = []
    for obligation in obligations(problem.claim):
        fact = dispatch.evident(ctx, obligation)
        if fact is None:
            fact = dispatch.deepening(ctx, obligation, _OBLIGATION_DEPTH)
            if fact is None:
                return Search(undefined=obligation)
            ctx = hypotheses.extend(ctx, [fact])
        results.append(fact)
    candidates = _candidates(ctx, problem)
    proved: dict[Term, Fact | None] = {}
    for depth in _DEPTHS:
        if effort.trace:
            effort.trace.new_round(
                f"the last round, at depth {depth:.2g}, began after {effort.spent:,} units of work"
            )
        for rank, (constant, remaining) in enumerate(candidates):
            # The first constant is the least, which is worth having only if it comes cheaply.
            handicap = 0 if len(candidates) == 1 else 0.6 * (rank - 1) if rank else 1
            for goal in remaining:
                allowed = max(depth - handicap, min(depth, 1))
                proved[goal] = (
                    proved.get(goal)
                    or dispatch.prove(ctx, goal, allowed)
                    or contradictions.by_contraposition(ctx, goal, allowed)
                )
                if not proved[goal]:
                    break
            else:
                facts = [*results, *filter(None, (proved[goal] for goal in remaining))]
                return Search(Proof(name, problem, lay_out(assumptions, facts), constant))
    return Search()


def search_numbers(
    problem: Problem, effort: Effort, ledger: outline.Library | None, uses: Sequence[str], name: str
) -> Search:
    # A lemma that is to be used may need any of the assumptions.
    *first, last = relevance.selections(problem.free if uses else problem.claim.free, problem.assume)
    for chosen in first:
        now = time.monotonic()
        share = {
            "deadline": now + _FIRST_SHARE * (effort.deadline - now),
            "allowance": _FIRST_SHARE * effort.allowance,
        }
        with suppress(BudgetSpent, TooLarge), effort.setting(**share):
            if (result := _search_from(problem, chosen, effort, ledger, uses, name)).proof:
                return result
    return _search_from(problem, last, effort, ledger, uses, name)


def ended(search: Callable[[], Search], effort: Effort) -> Search:
    """The search's result, or the way in which it gave up."""
    try:
        with deep_recursion():
            result = search()
    except BudgetSpent:
        result = Search(timed_out=True, tried="gave up at its limit of time or work")
    except (TooLarge, RecursionError):
        result = Search(tried="normal forms, which grew too large")
    except Unjustified:
        result = Search(tried=f"{_METHODS}; an argument was found but could not be written out")
    return replace(result, work=effort.spent, trace=tuple(effort.trace.lines()) if effort.trace else ())


def search_contradiction(
    assumptions: Sequence[Term], deadline: float, work: float = _CONTRADICTION_WORK, deep: bool = True
) -> Search:
    """Look for a proof of `1 <= 0`. `timed_out` is set if the search gave up for any reason.

    A `deep` search also tries to refute each of the last hypotheses from the others.
    """
    problem, effort = Problem(node("le", 1, 0), tuple(assumptions)), Effort(deadline, work)

    def search() -> Search:
        ctx, given = _start(problem, effort, problem.assume)
        fact = contradictions.refute_region(ctx, problem.claim, deep)
        return Search(Proof("contradiction", problem, lay_out(given, [fact])) if fact else None)

    result = ended(search, effort)
    return replace(result, timed_out=result.tried != _METHODS)
