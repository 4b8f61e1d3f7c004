"""What is known at one place in a proof. `hypotheses.py` extends a context by making a new one."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Collection, Container, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from specbound.checks.tactics.core.caching import cached_property
from specbound.checks.tactics.core.facts import Fact, deferred
from specbound.checks.tactics.core.polynomials import Atom, Poly
from specbound.checks.tactics.core.trace import Trace
from specbound.theory.logic.terms import Symbol, Term, canonical, fresh_name, node, var

_Function = TypeVar("_Function", bound=Callable[..., Any])
# Proves a formula within a depth. A context carries one, so that no tactic imports the search above it.
Prover = Callable[["Context", Term, float], Fact | None]
_Result = TypeVar("_Result")
_ABSENT = object()
_NO_ENTRY = (None, _ABSENT)


class BudgetSpent(Exception):
    """The search has used its time or its allowance of work."""


@contextmanager
def deep_recursion() -> Iterator[None]:
    """A derivation is laid out recursively, and is far deeper than a term."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 4000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


@dataclass
class Effort:
    """What one search shares: its atoms, and its budget in seconds and in units of work."""

    deadline: float = float("inf")
    allowance: float = float("inf")
    spent: int = 0
    atoms: dict[Term, Atom] = field(default_factory=dict)
    trace: Trace | None = None
    # The names of the library's lemmas that may be used. None stands for all.
    lemmas: Container[str] | None = None
    # A frugal search looks for no instances, sums of squares or induction. An outline's hints do that.
    frugal: bool = False
    may_induct: bool = True
    # How deep the search is in questions about one member of a family that arose from another.
    nested_instances: int = 0
    nested_signs: int = 0
    large_programs: int = 0
    # The formulas that are being proved, as they were written, which normal forms forget.
    written: list[Term] = field(default_factory=list)
    opening: set[Term] = field(default_factory=set)

    @contextmanager
    def inside(self, term: Term) -> Iterator[None]:
        """Marks a sum whose body is being normalized, since a hypothesis met there may hold the same sum."""
        self.opening.add(term)
        try:
            yield
        finally:
            self.opening.discard(term)

    def may_use(self, lemma: str) -> bool:
        return self.lemmas is None or lemma in self.lemmas

    @contextmanager
    def setting(self, **values: Any) -> Iterator[None]:
        """Change these fields for a while."""
        before = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(before)

    def traced(
        self, subject: Term | Poly | str, attempt: Callable[[], _Result], strict: bool = False
    ) -> _Result:
        """Make the attempt, as one step of the trace if there is one."""
        if self.trace is None:
            return attempt()
        self.trace.enter(subject, strict)
        outcome = "stopped"
        try:
            result = attempt()
            outcome = "proved" if result else "open"
        finally:
            self.trace.leave(outcome)
        return result

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.allowance or time.monotonic() > self.deadline:
            raise BudgetSpent

    def atom(self, term: Term, kind: str = "", args: tuple[Poly, ...] = ()) -> Atom:
        key = canonical(term)
        if key not in self.atoms:
            self.atoms[key] = Atom(term, kind or term.op, args)
        return self.atoms[key]


class PolyBound:
    """`0 <= poly`, `0 < poly` or `0 == poly`, as `relation` says, with the means to derive it."""

    def __init__(self, poly: Poly, relation: str, derive: Callable[[Term], Fact], note: str = "") -> None:
        self.poly, self.relation, self.strict = poly, relation, relation == "lt"
        self._derive, self._note = derive, note

    def with_note(self, note: str) -> PolyBound:
        """The same bound, marked as a step that a reader of the proof should see."""
        return PolyBound(self.poly, self.relation, lambda _: self.fact, note) if note else self

    @cached_property
    def fact(self) -> Fact:
        formula = node(self.relation, 0, self.poly.term)
        return deferred(formula, lambda: self._derive(formula), self._note)


def relation_for(strict: bool) -> str:
    return "lt" if strict else "le"


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A comparison and its normal forms. It is `settled` if no unknown sign stood in their way."""

    fact: Fact
    bounds: tuple[PolyBound, ...]
    settled: bool
    subjects: frozenset[Symbol]


class Context:
    def __init__(self, effort: Effort, symbols: frozenset[Symbol], prover: Prover) -> None:
        self.effort, self.symbols, self.prover = effort, symbols, prover
        self.facts: dict[Term, Fact] = {}
        self.hypotheses: tuple[Hypothesis, ...] = ()
        # Long comparisons, which the sign oracle ignores and which are normalized only when needed.
        self.bulky: tuple[Fact, ...] = ()
        self.universals: tuple[Fact, ...] = ()
        self.integers: tuple[Fact, ...] = ()
        self.nonzeros: tuple[Fact, ...] = ()
        # Equations for a variable, a family or one term. Those in `unfolded` are applied as rewrites.
        self.definitions: dict[Symbol | Term, Fact] = {}
        self.unfolded: frozenset[Symbol | Term] = frozenset()
        self.unfolds_at_once = False
        # A sum or product whose upper limit is a key is cut in two after the value, as an induction needs.
        self.cuts: dict[Poly, Term] = {}
        # One whose summand has a family that is a key is cut around the member at the value.
        self.singled_out: dict[Symbol, Term] = {}
        # Results that are good in every extension; that stand until more is known of their symbols;
        # and that are for this context alone.
        self.lasting: dict[Hashable, Any] = {}
        self.normal_forms: dict[Term, Any] = {}
        self.tentative: dict[Hashable, tuple[frozenset[Symbol], Any]] = {}
        self.passing: dict[Hashable, Any] = {}
        self.doubts = 0

    def child(self, informed: Collection[Symbol] | None = ()) -> Context:
        """A copy to extend, with facts about the `informed` symbols. None stands for all of them."""
        child = Context.__new__(Context)
        vars(child).update(vars(self))
        child.lasting, child.normal_forms, child.passing = dict(self.lasting), dict(self.normal_forms), {}
        entries = () if informed is None else self.tentative.items()
        child.tentative = {key: entry for key, entry in entries if entry[0].isdisjoint(informed or ())}
        return child

    def fresh(self, name: str) -> Term:
        return var(fresh_name(name, self.symbols))

    @property
    def short_bounds(self) -> list[PolyBound]:
        return [bound for hypothesis in self.hypotheses for bound in hypothesis.bounds]


def _subject(argument: Any) -> frozenset[Symbol]:
    if isinstance(argument, tuple):
        return frozenset().union(*[atom.term.free for atom, _ in argument])
    return argument.term.free if isinstance(argument, Atom) else argument.free


def remembered(
    lasting: Callable[[Any], bool] = lambda result: False, inherited: bool = False
) -> Callable[[_Function], _Function]:
    """Cache a function of a context. A call that meets itself gets None, which cuts circular reasoning.

    A result that is not `lasting` may still be `inherited`, until more is known of its first argument.
    """

    def decorate(compute: _Function) -> _Function:
        @wraps(compute)
        def cached(ctx: Context, *arguments: Hashable) -> Any:
            key = (compute, *arguments)
            result = ctx.lasting.get(key, _ABSENT)
            if result is _ABSENT:
                result = ctx.tentative.get(key, _NO_ENTRY)[1] if inherited else _ABSENT
            if result is _ABSENT:
                result = ctx.passing.get(key, _ABSENT)
            if result is not _ABSENT:
                return result
            ctx.passing[key] = None
            try:
                result = compute(ctx, *arguments)
            finally:
                del ctx.passing[key]
            if lasting(result):
                ctx.lasting[key] = result
            elif inherited:
                ctx.tentative[key] = _subject(arguments[0]), result
            else:
                ctx.passing[key] = result
            return result

        return cast(_Function, cached)

    return decorate


def found(result: object) -> bool:
    return result is not None
