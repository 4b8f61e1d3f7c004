"""What is known at one place in a proof. A context never changes its hypotheses; `hypotheses.py` extends it."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from specbound.checks.tactics.facts import Fact, deferred
from specbound.checks.tactics.polynomials import Atom, Poly
from specbound.theory.terms import Symbol, Term, canonical, fresh_name, node, var

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Exhausted(Exception):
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

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.allowance or time.monotonic() > self.deadline:
            raise Exhausted

    def atom(self, term: Term, kind: str = "", args: tuple[Poly, ...] = ()) -> Atom:
        key = canonical(term)
        if key not in self.atoms:
            self.atoms[key] = Atom(term, kind or term.op, args)
        return self.atoms[key]


class Bound:
    """`0 <= poly`, `0 < poly` or `0 == poly`, as `relation` says, with the means to derive it."""

    def __init__(self, poly: Poly, relation: str, derive: Callable[[Term], Fact], note: str = "") -> None:
        self.poly, self.relation, self.strict = poly, relation, relation == "lt"
        self._derive, self._note = derive, note

    def with_note(self, note: str) -> Bound:
        """The same bound, marked as a step that a reader of the proof should see."""
        return Bound(self.poly, self.relation, lambda _: self.fact, note) if note else self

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
    bounds: tuple[Bound, ...]
    settled: bool


class Context:
    def __init__(self, effort: Effort, symbols: frozenset[Symbol]) -> None:
        self.effort, self.symbols = effort, symbols
        self.facts: dict[Term, Fact] = {}
        self.hypotheses: tuple[Hypothesis, ...] = ()
        self.universals: tuple[Fact, ...] = ()
        self.integers: tuple[Fact, ...] = ()
        self.nonzeros: tuple[Fact, ...] = ()
        # Equations for a variable, a family or one term. Those in `unfolded` are applied as rewrites.
        self.definitions: dict[Symbol | Term, Fact] = {}
        self.unfolded: frozenset[Symbol | Term] = frozenset()
        self.unfolds_at_once = False
        # Results that stay good in every extension, and results that more hypotheses could improve.
        self.lasting: dict[Hashable, Any] = {}
        self.normal_forms: dict[Term, Any] = {}
        self.passing: dict[Hashable, Any] = {}
        self.doubts = 0

    def child(self) -> Context:
        child = copy(self)
        child.lasting, child.normal_forms, child.passing = dict(self.lasting), dict(self.normal_forms), {}
        return child

    def fresh(self, name: str) -> Term:
        return var(fresh_name(name, self.symbols))

    @property
    def bounds(self) -> list[Bound]:
        return [bound for hypothesis in self.hypotheses for bound in hypothesis.bounds]


def remembered(lasting: Callable[[Any], bool] = lambda result: False) -> Callable[[_Function], _Function]:
    """Cache a function of a context. A call that meets itself gets None, which cuts circular reasoning."""

    def decorate(compute: _Function) -> _Function:
        @wraps(compute)
        def cached(ctx: Context, *arguments: Hashable) -> Any:
            key = (compute, *arguments)
            if key in ctx.lasting:
                return ctx.lasting[key]
            if key not in ctx.passing:
                ctx.passing[key] = None
                try:
                    result = compute(ctx, *arguments)
                finally:
                    del ctx.passing[key]
                (ctx.lasting if lasting(result) else ctx.passing)[key] = result
                return result
            return ctx.passing[key]

        return cast(_Function, cached)

    return decorate


def found(result: object) -> bool:
    return result is not None
