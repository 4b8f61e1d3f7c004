"""Inequalities as goals of an AND-OR search, deepened step by step.

A move is a function from a goal to its reductions. A reduction lists subgoals and says how their
bounds give the goal's. Subgoals that fail at a sample point are dropped before any work is done on them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from specbound.checks.tactics.algebra import linear, normal_form, ring, sampling, signs
from specbound.checks.tactics.core.caching import cached_property
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.core.polynomials import Atom, Poly, TooLarge
from specbound.theory.logic.terms import Term, canonical

_OPENABLE = ("sum", "product", "integral", "series")
_MAX_TERMS = 120
_COMPLEXITY_PRICE = 0.09
_RANK_PRICE = 0.15


@dataclass(frozen=True)
class Reduction:
    """`finish` gets one bound for each subgoal. A `decisive` reduction is the only one worth trying."""

    subgoals: Sequence[Goal]
    finish: Callable[..., PolyBound | None]
    note: str = ""
    decisive: bool = False


@dataclass(frozen=True)
class Move:
    """Before a reduction that is costly to set up, a move may yield the complexity that it expects of it."""

    reductions: Callable[[Goal], Iterable[Reduction | int]]
    cost: float
    # Samples treat a sum over a family as an unknown, so they cannot rule out a move that opens it.
    opens_big_operators: bool = False
    for_sums: bool = False
    # Only such a move can help a goal that fails at samples for want of a fact, such as one on factorials.
    adds_facts: bool = False

    @property
    def name(self) -> str:
        return self.reductions.__name__


@dataclass
class _Supply:
    source: Iterator[Reduction | int]
    seen: list[tuple[Reduction, float]] = field(default_factory=list)
    next_price: float = 0


def _undefined(ctx: Context, atom: Atom) -> bool:
    """Such as `log(0)`, which a move leaves when it goes to an endpoint where the goal has no value."""
    argument = (
        atom.args[-1 if atom.kind == "div" else 0] if atom.kind in ("div", "log", "pow", "sqrt") else None
    )
    if argument is None or argument:
        return False
    return atom.kind != "pow" or signs.strict_sign(ctx, atom.args[1]) < 0


def complexity(poly: Poly) -> int:
    """A guess at how hard the sum's sign is, once it is factored."""
    weights = {"sym": 2, "base": 2, "sum": 14, "product": 18, "integral": 14}
    numerator = poly.cleared[0]
    if all(coefficient > 0 for _, coefficient in numerator) and all(a.kind != "log" for a in numerator.atoms):
        return 0
    atoms = [atom for atom in numerator.deep_atoms if atom.term.free]
    nesting = sum(
        len(argument) + 2 * any(a.args for a in argument.atoms) for a in atoms for argument in a.args
    )
    terms = len(numerator.grouped(lambda atom: bool(atom.term.free)))
    return sum(weights.get(atom.kind, 3) for atom in atoms) + nesting + terms


class Goal:
    """`0 <= poly`, or `0 < poly`."""

    def __init__(self, ctx: Context, poly: Poly, strict: bool) -> None:
        self.ctx, self.poly, self.strict = ctx, poly, strict
        self.result: PolyBound | None = None
        self._failed_at = -1.0
        self._active = False
        self._reductions: dict[Move, _Supply] = {}
        self._dead: set[int] = set()

    @staticmethod
    def of(ctx: Context, poly: Poly, strict: bool) -> Goal:
        key = (Goal, poly, strict)
        if key not in ctx.passing:
            ctx.passing[key] = Goal(ctx, poly, strict)
        return ctx.passing[key]

    @staticmethod
    def stated(ctx: Context, formula: Term) -> Goal:
        return Goal.of(ctx, normal_form.normalize(ctx, ring.gap_term(formula)), formula.op in ("lt", "gt"))

    def like(self, poly: Poly, strict: bool | None = None) -> Goal:
        return Goal.of(self.ctx, poly, self.strict if strict is None else strict)

    def from_fact(self, fact: Fact) -> PolyBound:
        """This goal's bound, from a comparison with the same normal form."""
        return PolyBound(
            self.poly, canonical(fact.formula).op, lambda formula: ring.restate(self.ctx, fact, formula)
        )

    @property
    def samples(self) -> sampling.SamplePoints:
        return sampling.samples(self.ctx, self.poly)

    @cached_property
    def fails_at_samples(self) -> bool:
        if self.poly.value is not None and self.samples.size:
            return self.poly.value < 0 or (self.strict and not self.poly.value)
        return self.samples.refute(self.poly) or (self.strict and self.samples.touch_zero(self.poly))

    @cached_property
    def unknowns(self) -> list[Atom]:
        """The atoms, other than symbols, that samples cannot compute."""
        return [atom for atom in self.poly.deep_atoms if atom.kind != "sym" and sampling.is_leaf(atom)]

    @cached_property
    def complexity(self) -> int:
        return complexity(self.poly)

    def rule_out(self) -> None:
        """Keep the search from coming back to this goal by another road."""
        self._active = True

    @cached_property
    def hopeless(self) -> bool:
        if len(self.poly) > _MAX_TERMS or any(_undefined(self.ctx, atom) for atom in self.poly.deep_atoms):
            return True
        return self.fails_at_samples and not self.unknowns

    def _detour(self, move: Move) -> float:
        """While an explicit sum or integral is there, the way forward is mostly to remove it."""
        elsewhere = move.cost > 0.3 and not move.for_sums
        return 1.5 if elsewhere and any(atom.body for atom in self.poly.atoms) else 0

    def _price(self, move: Move, rank: int, hardest: int) -> float:
        """What a reduction takes from the depth: less if it simplifies, and more if it comes late."""
        change = _COMPLEXITY_PRICE * (hardest - self.complexity)
        # A sum of terms with positive coefficients looks trivial, even where an unknown in it is negative.
        is_underrated = not self.complexity and self.unknowns
        change = change if move.cost and not is_underrated else min(change, 0.3)
        return max(move.cost + self._detour(move) + _RANK_PRICE * rank + change, min(move.cost, 0.1))

    def _next_from(self, move: Move) -> Reduction | int | None:
        effort, before = self.ctx.effort, self.ctx.effort.spent
        item = next(self._reductions[move].source, None)
        if effort.trace:
            effort.trace.work[move.name] += effort.spent - before
        return item

    def _reductions_by(self, move: Move, depth: float) -> Iterator[tuple[Reduction, float]]:
        if move not in self._reductions:
            self._reductions[move] = _Supply(iter(move.reductions(self)))
        supply = self._reductions[move]
        yield from list(supply.seen)
        with suppress(TooLarge):
            while supply.next_price <= depth and (item := self._next_from(move)) is not None:
                rank = len(supply.seen)
                if isinstance(item, int):
                    supply.next_price = self._price(move, rank, item)
                elif not any(subgoal.hopeless for subgoal in item.subgoals):
                    hardest = max((subgoal.complexity for subgoal in item.subgoals), default=0)
                    supply.seen.append((item, 0 if item.decisive else self._price(move, rank, hardest)))
                    yield supply.seen[-1]

    def _may_help(self, move: Move) -> bool:
        if move.adds_facts or not self.fails_at_samples:
            return True
        return move.opens_big_operators and any(atom.kind in _OPENABLE for atom in self.unknowns)

    def by_moves(self, first: Sequence[Move], moves: Sequence[Move], depth: float) -> PolyBound | None:
        """Reduce the goal by one of the `first` moves, and its subgoals by any of the `moves`."""
        for move in first:
            if move.cost + self._detour(move) > depth or not self._may_help(move):
                continue
            for reduction, price in self._reductions_by(move, depth):
                self.ctx.effort.spend(1)
                if (
                    price > depth
                    or id(reduction) in self._dead
                    or any(sub._active for sub in reduction.subgoals)
                ):
                    continue
                label = f"{move.name}: {reduction.note}" if reduction.note else move.name
                if self.ctx.effort.traced(
                    label, partial(_solve_all, reduction.subgoals, moves, depth - price)
                ):
                    result = reduction.finish(*[subgoal.result for subgoal in reduction.subgoals])
                    if result and (result.strict or not self.strict):
                        return result.with_note(reduction.note)
                    self._dead.add(id(reduction))
                elif reduction.decisive:
                    return None
        return None

    def _directly(self) -> PolyBound | None:
        result = signs.bound(self.ctx, self.poly, self.strict)
        # In an outline the hypotheses are the argument, so they are tried in full before any sampling.
        for level in () if self.ctx.unfolds_at_once else (linear.LINEAR, linear.PRODUCTS, linear.WIDE):
            result = result or linear.combination(self.ctx, self.poly, self.strict, level)
        return result

    def solve(self, moves: Sequence[Move], depth: float) -> PolyBound | None:
        if self.result or depth <= self._failed_at or self._active:
            return self.result
        return self.ctx.effort.traced(self.poly, lambda: self._attempt(moves, depth), self.strict)

    def _attempt(self, moves: Sequence[Move], depth: float) -> PolyBound | None:
        self._active = True
        try:
            self.result = self._directly() if self._failed_at < 0 else None
            if not self.result and not self.hopeless:
                self.result = self.by_moves(moves, moves, depth)
        except TooLarge:
            pass
        finally:
            self._active = False
        self._failed_at = depth
        return self.result


def _solve_all(goals: Sequence[Goal], moves: Sequence[Move], depth: float) -> bool:
    return all(goal.solve(moves, depth) for goal in goals)
