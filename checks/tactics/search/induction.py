"""Induction on an integer of the claim, which the prover starts by itself.

To show P(n), it shows P(k) for each k from a lower bound of n up to n. So n stays fixed, and the hypotheses
that speak of it, such as a recurrence for k < n, remain in force.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from specbound.checks.tactics.algebra import hypotheses, integers, normal_form, ring, scopes, signs
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import Fact, combine, instantiate, noted, prefix
from specbound.checks.tactics.core.operands import equates_objects
from specbound.checks.tactics.core.polynomials import Atom
from specbound.theory.logic.terms import Term, forall, implies, integer, substitute, subterms, var
from specbound.theory.syntax.printing import show

_MAX_PLANS = 3
_BRIEF_WORK = 30_000
_COST, _HEAD_START = 0.3, 1.1
_RECURSIVE = ("sym", "factorial", "binomial")


@dataclass(frozen=True)
class _Plan:
    """The contexts in which the base case and the step are to be shown."""

    variable: Term
    start: Term
    statement: Term
    base: scopes.Introduced
    step: scopes.Introduced
    step_ctx: Context


def _recursive_places(term: Term) -> tuple[Term, ...]:
    """The arguments in which the term at k + 1 can be written with the term at k."""
    if term.op in ("sum", "product"):
        return term.args[1:]
    if term.op in ("factorial", "binomial", "sym"):
        return term.args
    return term.args[1:] if term.op == "pow" else ()


def _variables(ctx: Context, formula: Term) -> list[Term]:
    places = [place for term in subterms(formula) for place in _recursive_places(term)]
    symbols = sorted(symbol for symbol in formula.free if not symbol[1] and symbol not in formula.declared)
    uses = {var(symbol[0]): sum(symbol in place.free for place in places) for symbol in symbols}
    found = [variable for variable in uses if uses[variable] and variable not in ctx.unfolded]
    return sorted((variable for variable in found if integers.whole(ctx, variable)), key=lambda v: -uses[v])


def _starts(ctx: Context, variable: Atom) -> list[Term]:
    """Whole lower bounds, without those that are evidently below another."""
    bounds = []
    for known in ctx.short_bounds:
        lower = variable.poly - known.poly
        if (
            known.relation == "le"
            and variable.term.symbol not in lower.free
            and integers.whole(ctx, lower.term)
        ):
            bounds.append(lower)
    bounds = list(dict.fromkeys(bounds))
    return [
        lower.term
        for lower in bounds
        if not any(signs.bound(ctx, other - lower, False) for other in bounds if other != lower)
    ]


def _with_ranges_cut(ctx: Context, formula: Term, variable: Term, index: Term) -> Context:
    """Each sum or product of the formula at `index + 1` is cut where it ends at `index`."""
    cutting = ctx.child()
    cutting.cuts = dict(ctx.cuts)
    for term in subterms(formula):
        if term.op in ("sum", "product") and variable.symbol in term.args[2].free <= ctx.symbols:
            now, following = (substitute(term.args[2], {variable.symbol: at}) for at in (index, index + 1))
            cutting.cuts[normal_form.normalize(ctx.child(), following)] = now
    return cutting


@remembered()
def _plan(ctx: Context, formula: Term, variable: Term, start: Term) -> _Plan:
    index = ctx.fresh("m")

    def at(value: Term) -> Term:
        return implies([value <= variable], substitute(formula, {variable.symbol: value}))

    in_range = [integer(index), start <= index]
    step = scopes.opened(
        _with_ranges_cut(ctx, formula, variable, index),
        forall([index], [*in_range, at(index)], at(index + 1)),
    )
    previous = instantiate(
        step.premises[2], [], [combine(index <= variable, step.premises[3], ring.positive_number(1))]
    )
    inner = hypotheses.extend(step.ctx, [previous], eagerly=True)
    base = scopes.opened(ctx, at(start))
    return _Plan(variable, start, forall([index], in_range, at(index)), base, step, inner)


def _plans(ctx: Context, formula: Term) -> Iterator[_Plan]:
    pairs = [
        (variable, start)
        for variable in _variables(ctx, formula)
        if (atom := normal_form.normalize(ctx, variable).atom) is not None
        for start in _starts(ctx, atom)
    ]
    # Between two integers of the claim, as in a monotonicity, the way is from the one to the other.
    pairs.sort(key=lambda pair: pair[1].free.isdisjoint(formula.free))
    return (_plan(ctx, formula, *pair) for pair in pairs[:_MAX_PLANS])


def _follow(ctx: Context, plan: _Plan, depth: float) -> Fact | None:
    with ctx.effort.setting(may_induct=False):
        base = ctx.prover(plan.base.ctx, plan.base.conclusion, depth)
        step = base and ctx.prover(plan.step_ctx, plan.step.conclusion, depth)
    n, ordered = plan.variable, signs.compare(ctx, plan.start <= plan.variable)
    start_is_whole, n_is_whole = integers.whole(ctx, plan.start), integers.whole(ctx, n)
    if not (base and step and ordered and start_is_whole and n_is_whole):
        return None
    parts = [start_is_whole, plan.base.close(base), plan.step.close(noted(step, "the step of the induction"))]
    result = instantiate(
        Fact(plan.statement, "induction", parts), [n], [n_is_whole, ordered, combine(n <= n)]
    )
    return noted(result, f"by induction on {n.name} from {show(plan.start)}")


def _has_recurrence(ctx: Context, formula: Term) -> bool:
    """Whether a hypothesis relates two members of one of the formula's families."""
    for fact in ctx.universals:
        bound, _, conclusion = prefix(fact.formula)
        members = Counter(
            term.symbol
            for term in subterms(conclusion)
            if term.op == "sym" and term.args and term.free & {*bound}
        )
        if len(bound) == 1 and any(members[symbol] > 1 for symbol in formula.free):
            return True
    return False


def _cost(ctx: Context, formula: Term) -> float:
    """The depth that an induction takes. On explicit sums and powers the moves get a head start."""
    if _has_recurrence(ctx, formula):
        return 0
    suited = (*_RECURSIVE, "sum", "product") if formula.op == "eq" else _RECURSIVE
    is_suited = any(term.op in suited and term.args for term in subterms(formula))
    return _COST if is_suited else _COST + _HEAD_START


def _has_moving_limit(formula: Term) -> bool:
    """Whether a sum ends at a power, or is a running total inside another."""
    limits = [term.args[2] for term in subterms(formula) if term.op == "sum"]
    return any(
        not limit.free <= formula.free or any(part.op == "pow" for part in subterms(limit))
        for limit in limits
    )


def counts(formula: Term) -> bool:
    return any(term.op in ("factorial", "binomial") for term in subterms(formula))


def comes_first(ctx: Context, formula: Term) -> bool:
    """Whether to try it before the moves, which do least for recurrences, identities and products."""
    has_product = any(term.op == "product" for term in subterms(formula))
    is_likely = formula.op == "eq" or has_product or _has_moving_limit(formula)
    return _cost(ctx, formula) <= (_COST if is_likely else 0)


def induct(ctx: Context, formula: Term, depth: float) -> Fact | None:
    if ctx.effort.frugal or not ctx.effort.may_induct or equates_objects(formula):
        return None
    depth -= _cost(ctx, formula)
    for plan in _plans(ctx, formula) if depth >= 0.5 else ():
        label = f"induction on {plan.variable.name} from {show(plan.start)}"
        if fact := ctx.effort.traced(label, partial(_follow, ctx, plan, depth)):
            return fact
    return None


def briefly(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """An induction that is given up soon, in a context of its own so that a later one starts afresh."""
    return subgoals.within(ctx, _BRIEF_WORK, partial(induct, ctx.child(), formula, depth))
