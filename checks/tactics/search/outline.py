"""Follows the hints of `theory.hints`, leaving each small goal to the automatic prover."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Protocol

from specbound.checks.kernel import AXIOMS, Citation, Proof, closure, conclusions, goals
from specbound.checks.tactics.algebra import hypotheses, integers
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import BudgetSpent, Context, Effort, Hypothesis, deep_recursion
from specbound.checks.tactics.core.facts import (
    Fact,
    Unjustified,
    assumed,
    binders,
    lay_out,
    prefix,
    recall,
)
from specbound.checks.tactics.core.library import lemma
from specbound.checks.tactics.core.polynomials import TooLarge
from specbound.checks.tactics.search import dispatch, generalizing, unfolding
from specbound.theory.library.lemmas import all_lemmas
from specbound.theory.logic.hints import Cases, Generalize, Have, Hint, Induct, Only, Use
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import (
    COMPARISONS,
    Symbol,
    Term,
    forall,
    function,
    generic,
    integer,
    substitute,
)
from specbound.theory.syntax.printing import show

# About a second of work for each goal. It is counted, not timed, so a busy machine gives the same answer.
_WORK_PER_GOAL = 60_000


class ProofFailed(Exception):
    def __init__(self, goal: Term, complaint: str = "could not prove") -> None:
        super().__init__(goal, complaint)
        self.goal, self.complaint = goal, complaint

    def __str__(self) -> str:
        return f"{self.complaint} {show(self.goal)}"


class _Entry(Protocol):
    @property
    def statements(self) -> Sequence[Term]: ...


class Library(Protocol):
    """What a proof may recall; a `Ledger` is one."""

    def __contains__(self, name: object) -> bool: ...
    def __getitem__(self, name: str) -> _Entry: ...


def citation(name: str, problem: Problem) -> Citation:
    """The claim as an assumed fact about its families, for all values of its variables."""
    (conclusion,) = conclusions(problem)
    families = [symbol for symbol in problem.free if symbol[1]]
    return Citation(name, closure(problem, conclusion, families))


def defining_value(formula: Term, symbol: Symbol) -> Term | None:
    """What a premise of the formula defines the symbol to be."""
    for premise in prefix(formula)[1]:
        bound, guards, equation = prefix(premise)
        left = equation.args[0]
        defines = equation.op == "eq" and not guards and left.op == "sym" and left.symbol == symbol
        if defines and list(left.args) == [generic(*index) for index in bound]:
            return reduce(lambda body, index: function(index, body), reversed(left.args), equation.args[1])
    return None


def completed(ctx: Context, formula: Term, values: dict[Symbol, Term]) -> dict[Symbol, Term]:
    """A symbol with no value keeps its name if that is in scope, and otherwise takes its definition."""
    own_names = {
        binder.symbol: generic(*binder.symbol, binder.sorts)
        for binder in binders(formula)
        if binder.symbol in ctx.symbols
    }
    values = {**own_names, **values}
    missing = [symbol for symbol in prefix(formula)[0] if symbol not in values]
    definitions = {
        symbol: value for symbol in missing if (value := defining_value(formula, symbol)) is not None
    }
    for _ in definitions:
        for symbol, value in definitions.items():
            if symbol not in values and value.free.isdisjoint(set(missing) - values.keys()):
                values[symbol] = substitute(value, values)
    return values


@dataclass(frozen=True)
class _Place:
    """A point in an outline. `renaming` maps the author's bound names to the fresh ones in use."""

    ctx: Context
    library: Library
    named: dict[str, Fact]
    renaming: dict[Symbol, Term]

    def read(self, term: Term) -> Term:
        return substitute(term, self.renaming)

    def knowing(self, *facts: Fact) -> _Place:
        return replace(self, ctx=hypotheses.extend(self.ctx, facts))

    def close(self, goal: Term) -> Fact:
        effort = self.ctx.effort
        effort.allowance = effort.spent + _WORK_PER_GOAL
        try:
            fact = unfolding.settle(self.ctx, goal)
        except (BudgetSpent, TooLarge):
            raise ProofFailed(goal, "gave up, at its limit of work, on") from None
        finally:
            effort.allowance = float("inf")
        if fact is None:
            raise ProofFailed(goal)
        return fact

    def _facts_for(self, hint: Use, goal: Term) -> list[Fact]:
        if isinstance(hint.fact, Term):
            return [self.close(self.read(hint.fact))]
        if hint.fact in self.named:
            return [self.named[hint.fact]]
        if hint.fact in AXIOMS and hint.fact not in self.library:
            return [recall(hint.fact, AXIOMS[hint.fact])]
        if hint.fact not in self.library:
            if hint.fact in all_lemmas() and self.ctx.effort.may_use(hint.fact):
                return [lemma(hint.fact)]
            raise ProofFailed(goal, f"{hint.fact} is not available to prove")
        return [recall(hint.fact, statement) for statement in self.library[hint.fact].statements]

    def use(self, hint: Use, goal: Term) -> list[Fact]:
        """One fact for each link of a chain."""
        close = cache(self.close)
        return [self._instance(fact, hint, close) for fact in self._facts_for(hint, goal)]

    def _instance(self, fact: Fact, hint: Use, close: Callable[[Term], Fact]) -> Fact:
        bound = prefix(fact.formula)[0]
        values = {symbol: self.renaming[symbol] for symbol in bound if symbol in self.renaming}
        for name, value in hint.values.items():
            arity, body = 0, value
            while body.op == "lambda":
                arity, body = arity + 1, body.args[0]
            renamed = self.renaming.get((name, arity), value)
            symbol = (name, arity) if (name, arity) in bound or arity or renamed is value else renamed.symbol
            if symbol not in bound:
                raise ProofFailed(fact.formula, f"there is no {name} to give a value in")
            values[symbol] = self.read(value)
        result = matching.specialize(fact, completed(self.ctx, fact.formula, values), close)
        assert result is not None
        return result

    def only(self, hint: Only) -> _Place:
        facts = [self.close(self.read(formula)) for formula in hint.formulas]
        ranges = [
            h for h in self.ctx.hypotheses if len(h.bounds[0].poly.atoms) <= 1 or _is_index_range(self.ctx, h)
        ]
        ctx = hypotheses.keeping(self.ctx, [h for h in ranges if not any(h.fact is fact for fact in facts)])
        ctx.bulky = ()
        ctx.universals = tuple(fact for fact in ctx.universals if _is_range(prefix(fact.formula)[2]))
        ctx.definitions = {key: fact for key, fact in ctx.definitions.items() if key in ctx.unfolded}
        return replace(self, ctx=hypotheses.extend(ctx, facts))

    def generalize(self, subterm: Term, goal: Term, rest: Sequence[Hint]) -> Fact:
        ctx, close = generalizing.with_variable_for(self.ctx, subterm)
        return close(replace(self, ctx=ctx).follow(goal, rest))

    def induct(self, goal: Term, hint: Induct) -> Fact:
        if goal.op != "forall" or len(prefix(goal)[1]) < 2:
            raise ProofFailed(goal, "induction needs an integer from a start onwards, not")
        index, claim = generic(*goal.symbol), goal.args[0].args[1].args[1]
        lower = goal.args[0].args[1].args[0]
        start = lower.args[0 if lower.op == "le" else 1]
        whole = integers.whole(self.ctx, start) or self.close(integer(start))
        at_start = replace(self, renaming={**self.renaming, index.symbol: start})
        base = at_start.prove(substitute(claim, {index.symbol: start}), hint.base)
        following = substitute(claim, {index.symbol: index + 1})
        inner = dispatch.opened(self.ctx, forall([index], [integer(index), start <= index, claim], following))
        named = {**self.named, "previous": inner.premises[2]}
        place = _Place(inner.ctx, self.library, named, {**self.renaming, **inner.renaming})
        return Fact(goal, "induction", [whole, base, inner.close(place.follow(inner.conclusion, hint.step))])

    def prove(self, goal: Term, hints: Sequence[Hint]) -> Fact:
        if hints and isinstance(hints[0], Induct):
            return self.induct(goal, hints[0])
        if not hints or goal.op not in ("forall", "implies"):
            return self.follow(goal, hints)
        inner = dispatch.opened(self.ctx, goal)
        outer = {symbol: new for symbol, new in self.renaming.items() if symbol not in prefix(goal)[0]}
        place = replace(self, ctx=inner.ctx, renaming={**outer, **inner.renaming})
        return inner.close(place.follow(inner.conclusion, hints))

    def advance(self, goal: Term, hints: Sequence[Hint]) -> tuple[_Place, Sequence[Hint]]:
        """Take the hints that only add facts, and return the others."""
        place = self
        for position, hint in enumerate(hints):
            if isinstance(hint, Have):
                fact = place.prove(place.read(hint.formula), hint.proof)
                place = replace(place.knowing(fact), named={**place.named, hint.name: fact})
            elif isinstance(hint, Use):
                place = place.knowing(*place.use(hint, goal))
            elif isinstance(hint, Only):
                place = place.only(hint)
            else:
                return place, hints[position:]
        return place, ()

    def follow(self, goal: Term, hints: Sequence[Hint]) -> Fact:
        place, hints = self.advance(goal, hints)
        hint = hints[0] if hints else None
        if isinstance(hint, Generalize):
            others = [Generalize(*hint.subterms[1:])] if hint.subterms[1:] else []
            return place.generalize(place.read(hint.subterms[0]), goal, [*others, *hints[1:]])
        if isinstance(hint, Cases):
            arms = (hint.then, hint.otherwise)
            fact = dispatch.split(
                place.ctx,
                place.read(hint.condition),
                lambda ctx, arm: replace(place, ctx=ctx).follow(goal, arms[arm]),
            )
            assert fact is not None
            return fact
        if hint is not None:
            raise ProofFailed(goal, "induction must be the only hint for")
        return place.close(goal)


def _is_range(formula: Term) -> bool:
    return formula.op not in COMPARISONS or any(not side.free for side in formula.args)


def _is_index_range(ctx: Context, hypothesis: Hypothesis) -> bool:
    return all(integers.whole(ctx, atom.term) for atom in hypothesis.bounds[0].poly.atoms)


def follow_outline(
    name: str,
    problem: Problem,
    hints: Sequence[Hint],
    ledger: Library,
    constant: Term | None = None,
    effort: Effort | None = None,
) -> Proof:
    """A proof for the kernel to check. Raises `ProofFailed` with the first goal that is not closed."""
    with deep_recursion():
        assumptions = [assumed(formula) for formula in problem.assume]
        symbols = problem.free | (frozenset() if constant is None else constant.free)
        main = conclusions(problem, constant)
        try:
            place = _Place(
                hypotheses.extend(dispatch.new_context(effort or Effort(frugal=True), symbols), assumptions),
                ledger,
                {},
                {},
            )
            # Facts that open the outline may also be what shows that the claim is defined.
            shared = len(main) > 1 or main[0].op not in ("forall", "implies")
            informed, rest = place.advance(main[0], hints) if shared else (place, hints)
            results = [informed.prove(goal, rest) for goal in main]
            results += [
                _side_condition(place, informed, goal)
                for goal in goals(problem, constant)
                if goal not in main
            ]
            return Proof(name, problem, lay_out(assumptions, results, ledger), constant)
        except (Unjustified, TooLarge, RecursionError) as error:
            raise ProofFailed(
                problem.claim, f"could not write out ({str(error)[:300]}) the proof of"
            ) from error


def _side_condition(start: _Place, informed: _Place, goal: Term) -> Fact:
    fact = dispatch.evident(start.ctx, goal) or dispatch.evident(informed.ctx, goal)
    if fact or informed is start:
        return fact or start.close(goal)
    try:
        return informed.close(goal)
    except ProofFailed:
        return start.close(goal)
