"""What is known at one place in a proof about objects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from specbound.checks.tactics.algebra import hypotheses
from specbound.checks.tactics.core.caching import cached_property
from specbound.checks.tactics.core.context import Context, Effort
from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.objects.basis.consequences import with_consequences
from specbound.checks.tactics.objects.basis.polynomials import PolynomialForms
from specbound.checks.tactics.search import dispatch
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import Symbol, Term, canonical

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass
class SearchSetting:
    """What all the scopes of one attempt share. `compare` makes a brief try at a comparison of objects."""

    effort: Effort
    compare: Callable[[ProofScope, Term], Fact | None]
    unfolds_definitions: bool
    # Guesses of a number that shows a supremum to be finite.
    bounds: Sequence[Term] = ()
    expand: PolynomialForms = field(default_factory=PolynomialForms)
    # The limits of the sums that lose their "first" or "last" term in normal form.
    spare_ends: Mapping[Hashable, str] = field(default_factory=dict)


class ProofScope:
    """A scope that `only_binds` adds no more than a variable and its range to its parent."""

    def __init__(
        self,
        setting: SearchSetting,
        symbols: Iterable[Symbol],
        facts: Sequence[Fact],
        parent: ProofScope | None = None,
        only_binds: bool = False,
    ) -> None:
        self.setting, self.parent, self.only_binds = setting, parent, only_binds
        self.expand = setting.expand
        self.own_symbols, self.own_facts = frozenset(symbols), with_consequences(facts)
        self.symbols: frozenset[Symbol] = self.own_symbols | (parent.symbols if parent else frozenset())
        self.known: dict[Term, Fact] = dict(parent.known) if parent else {}
        for fact in self.own_facts:
            self.known.setdefault(canonical(fact.formula), fact)
        # The variable that ranges over each domain here.
        self.ranging: dict[tuple[Term, ...], Term] = dict(parent.ranging) if parent else {}
        # The statements of existence whose witnesses have a name here.
        self.witnessed: set[Term] = set(parent.witnessed) if parent else set()
        self.memory: dict[Hashable, Any] = {}

    def child(
        self, facts: Sequence[Fact], symbols: Iterable[Symbol] = (), only_binds: bool = False
    ) -> ProofScope:
        return ProofScope(self.setting, symbols, facts, self, only_binds)

    def home(self, term: Term) -> ProofScope:
        """The outermost scope that knows as much about the term, so that work on it is done once."""
        scope = self
        while scope.only_binds and scope.parent and scope.own_symbols.isdisjoint(term.free):
            scope = scope.parent
        return scope

    @cached_property
    def object_facts(self) -> list[Fact]:
        return [fact for fact in self.known.values() if not is_scalar(fact.formula)]

    @cached_property
    def numbers(self) -> Context:
        """The scalar prover's context, with the facts that speak of numbers alone."""
        ctx = self.parent.numbers if self.parent else dispatch.new_context(self.setting.effort, frozenset())
        ctx.unfolds_at_once = True
        scalar = [fact for fact in self.own_facts if is_scalar(fact.formula)]
        return hypotheses.extend(ctx, scalar, self.own_symbols)


def remembered(compute: _Function) -> _Function:
    """Cache a function of a scope. A call that meets itself gets None, which cuts circular reasoning."""

    @wraps(compute)
    def cached(scope: ProofScope, *arguments: Hashable) -> Any:
        key = (compute, *arguments)
        if key not in scope.memory:
            scope.memory[key] = None
            try:
                result = compute(scope, *arguments)
            finally:
                del scope.memory[key]
            scope.memory[key] = result
        return scope.memory[key]

    return cast(_Function, cached)
