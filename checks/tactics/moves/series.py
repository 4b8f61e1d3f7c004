"""Infinite series: in closed form, or through their partial sums."""

from __future__ import annotations

from collections.abc import Iterator

from specbound.checks.tactics.algebra import integers, ring, scopes
from specbound.checks.tactics.analysis import convergence
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import PolyBound
from specbound.checks.tactics.core.facts import Fact, axiom
from specbound.checks.tactics.core.polynomials import Atom, Poly, total
from specbound.checks.tactics.moves import ranges
from specbound.theory.logic.terms import TermLike, forall, integer, node

# A bound from below may hold only once a few terms have been added.
_HEAD_LENGTHS = (0, 3)


def series_in_closed_form(goal: Goal) -> Iterator[Reduction]:
    for atom in goal.poly.deep_atoms:
        if atom.kind == "series" and (equation := convergence.value(goal.ctx, atom.term)):
            yield ranges.rewritten(goal, atom, equation, "the series in closed form")
            return


def _merged(goal: Goal, whole: Fact, weights: dict[Atom, Poly]) -> tuple[Fact, list[Fact]] | None:
    """That minus the weighted series, as one, is summable, and the equations that give its value."""
    mixture, equations = None, []
    for atom, weight in weights.items():
        part = subgoals.shallow(goal.ctx, node("summable", *atom.term.args))
        if part is None:
            return None
        before, share = (mixture, 1) if mixture else (part, 0)
        values: dict[str, TermLike] = {
            "f": before.formula.args[0],
            "g": atom.term.args[0],
            "u": share,
            "v": (-weight).term,
        }
        mixture = axiom("summable_linear", whole, before, part, a=atom.term.args[1], **values)
        equations.append(axiom("series_linear", whole, before, part, a=atom.term.args[1], **values))
    return (mixture, equations) if mixture else None


def _eventually(goal: Goal, rest: Poly, mixture: Fact, equations: list[Fact], length: int) -> Reduction:
    ctx, (f, start), last = goal.ctx, mixture.formula.args, goal.ctx.fresh("N")
    first = start + length
    inner = scopes.opened(
        ctx, forall([last], [integer(last), first <= last], node("sum", f, start, last) <= rest.term)
    )

    def finish(partial: PolyBound) -> PolyBound | None:
        limits = [whole for limit in (start, first) if (whole := integers.whole(ctx, limit))]
        bounded = inner.close(ring.restate(inner.ctx, partial.fact, inner.conclusion))
        fact = axiom("series_bounded", *limits, mixture, bounded, f=f, a=start, b=first, c=rest.term)
        values = [(-1, equation) for equation in equations]
        return PolyBound(goal.poly, "le", lambda formula: ring.conclude(ctx, formula, [(1, [fact])], values))

    return Reduction([Goal.stated(inner.ctx, inner.conclusion)], finish, "bound the partial sums")


def partial_sums(goal: Goal) -> Iterator[Reduction]:
    """What holds for all late partial sums holds in the limit."""
    present = [atom for atom in goal.poly.atoms if atom.kind == "series"]
    weights = {
        atom: parts[0]
        for atom in present
        if atom.args == present[0].args and (parts := goal.poly.linear_in(atom))
    }
    if (
        not weights
        or goal.strict
        or any(atom in weight.atoms for weight in weights.values() for atom in weights)
    ):
        return
    whole = integers.whole(goal.ctx, present[0].term.args[1])
    if merged := whole and _merged(goal, whole, weights):
        rest = goal.poly - total(atom.poly * weight for atom, weight in weights.items())
        yield from (_eventually(goal, rest, *merged, length) for length in _HEAD_LENGTHS)
