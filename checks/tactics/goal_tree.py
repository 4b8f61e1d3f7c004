"""Inequalities as goals of an AND-OR search, deepened step by step.

A move is a function from a goal to its reductions. A reduction lists subgoals and says how their
bounds give the goal's. Subgoals that fail at a sample point are dropped before any work is done on them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from specbound.checks.tactics import linear, normal_form, ring, sampling, signs
from specbound.checks.tactics.context import Bound, Context
from specbound.checks.tactics.facts import Fact
from specbound.checks.tactics.polynomials import Poly, TooLarge
from specbound.theory.terms import BIG_OPERATORS, Term, canonical

_MAX_TERMS = 120


@dataclass(frozen=True)
class Reduction:
    """`finish` gets one bound for each subgoal. A `decisive` reduction is the only one worth trying."""

    subgoals: Sequence[Goal]
    finish: Callable[..., Bound | None]
    note: str = ""
    decisive: bool = False


@dataclass(frozen=True)
class Move:
    reductions: Callable[[Goal], Iterable[Reduction]]
    cost: int
    # Samples treat a sum or an integral as an unknown, so they cannot rule out a move that opens it.
    opens_big_operators: bool = False


class Goal:
    """`0 <= poly`, or `0 < poly`."""

    def __init__(self, ctx: Context, poly: Poly, strict: bool) -> None:
        self.ctx, self.poly, self.strict = ctx, poly, strict
        self.result: Bound | None = None
        self._failed_at = -1
        self._active = False
        self._reductions: dict[Move, tuple[list[Reduction], Iterator[Reduction]]] = {}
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

    def from_fact(self, fact: Fact) -> Bound:
        """This goal's bound, from a comparison with the same normal form."""
        return Bound(
            self.poly, canonical(fact.formula).op, lambda formula: ring.restate(self.ctx, fact, formula)
        )

    @property
    def samples(self) -> sampling.Samples:
        return sampling.samples(self.ctx, self.poly)

    @cached_property
    def fails_at_samples(self) -> bool:
        if self.poly.value is not None and self.samples.size:
            return self.poly.value < 0 or (self.strict and not self.poly.value)
        return self.samples.refute(self.poly)

    @cached_property
    def has_big_operators(self) -> bool:
        return any(atom.kind in BIG_OPERATORS for atom in self.poly.deep_atoms)

    @property
    def hopeless(self) -> bool:
        return len(self.poly) > _MAX_TERMS or (self.fails_at_samples and not self.has_big_operators)

    def _directly(self) -> Bound | None:
        result = signs.bound(self.ctx, self.poly, self.strict)
        levels = [linear.WIDE] if self.ctx.unfolds_at_once else [linear.LINEAR, linear.PRODUCTS, linear.WIDE]
        for level in levels:
            result = result or linear.combination(self.ctx, self.poly, self.strict, level)
        return result

    def _reductions_by(self, move: Move) -> Iterator[Reduction]:
        if move not in self._reductions:
            self._reductions[move] = [], iter(move.reductions(self))
        seen, source = self._reductions[move]
        yield from list(seen)
        try:
            for reduction in source:
                if not any(subgoal.hopeless for subgoal in reduction.subgoals):
                    seen.append(reduction)
                    yield reduction
        except TooLarge:
            return

    def _by_moves(self, moves: Sequence[Move], depth: int) -> Bound | None:
        for move in moves:
            if move.cost > depth or (self.fails_at_samples and not move.opens_big_operators):
                continue
            for reduction in self._reductions_by(move):
                self.ctx.effort.spend(1)
                if id(reduction) in self._dead or any(subgoal._active for subgoal in reduction.subgoals):
                    continue
                if all(subgoal.solve(moves, depth - move.cost) for subgoal in reduction.subgoals):
                    result = reduction.finish(*[subgoal.result for subgoal in reduction.subgoals])
                    if result and (result.strict or not self.strict):
                        return result.with_note(reduction.note)
                    self._dead.add(id(reduction))
                elif reduction.decisive:
                    return None
        return None

    def solve(self, moves: Sequence[Move], depth: int) -> Bound | None:
        if self.result or depth <= self._failed_at or self._active:
            return self.result
        self._active = True
        try:
            if self._failed_at < 0:
                self.result = self._directly()
            if not self.result and not self.hopeless:
                self.result = self._by_moves(moves, depth)
        except TooLarge:
            pass
        finally:
            self._active = False
        self._failed_at = depth
        return self.result
