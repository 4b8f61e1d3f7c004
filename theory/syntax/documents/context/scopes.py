"""The facts that are in force, found by symbol, and the scopes with which they end."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice

from specbound.theory.syntax.documents.context.facts import PaperFact, Passage, Statement
from specbound.theory.syntax.documents.roles.utterances import Reach
from specbound.theory.syntax.documents.structure.blocks import ScopeKind

# These keep the work for a step the same however long the document is.
MOST_FOR_A_SYMBOL = 24
MOST_CONNECTED = 80


class FactIndex:
    def __init__(self) -> None:
        self._by_stem: dict[str, dict[PaperFact, None]] = defaultdict(dict)
        self._all: set[PaperFact] = set()

    def __contains__(self, fact: PaperFact) -> bool:
        return fact in self._all

    def add(self, fact: PaperFact) -> None:
        self._all.add(fact)
        for stem in fact.mentions:
            self._by_stem[stem][fact] = None

    def remove(self, fact: PaperFact) -> None:
        self._all.discard(fact)
        for stem in fact.mentions:
            self._by_stem[stem].pop(fact, None)

    def about(self, stem: str, most: int | None = MOST_FOR_A_SYMBOL) -> list[PaperFact]:
        """The latest first."""
        return list(islice(reversed(self._by_stem[stem]), most))

    def connected(self, stems: Iterable[str]) -> tuple[list[PaperFact], bool]:
        """The facts that bear on these symbols, directly or through others, and whether that is all."""
        waiting, found, is_all = sorted(stems), dict[PaperFact, None](), True
        seen = set(waiting)
        for stem in waiting:
            is_all &= len(self._by_stem[stem]) <= MOST_FOR_A_SYMBOL
            for fact in self.about(stem):
                if len(found) >= MOST_CONNECTED:
                    return list(found), False
                found[fact] = None
                # A definition says nothing of the symbols in its value.
                if fact.role == "hypothesis" or fact.defines == stem:
                    waiting += sorted(fact.mentions - seen)
                    seen |= fact.mentions
        return list(found), is_all


@dataclass(eq=False)
class TextScope:
    """`hidden` holds the facts of outer scopes that are set aside until this one ends."""

    kind: ScopeKind | None
    passage: Passage
    level: int = 0
    statement: Statement | None = None
    facts: dict[PaperFact, Reach] = field(default_factory=dict)
    hidden: list[PaperFact] = field(default_factory=list)
    refs: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    claims: list[PaperFact] = field(default_factory=list)
    unsure: str = ""
    withholds_claims: bool = False
    # For a list: whether only one of its items need hold.
    has_alternatives: bool = False
    reinterpreted: list[str] = field(default_factory=list)
    # For a proof: when it began, and whether it did so with a heading.
    serial: int = 0
    is_heading: bool = False
    # The facts that end before the scope does.
    passing: list[PaperFact] = field(default_factory=list)


class InForce:
    """Each kind of fact has its own index, so that many of one kind do not crowd out another."""

    def __init__(self) -> None:
        self.scopes = [TextScope(None, Passage(is_bare=True))]
        self.premises, self.doubts, self.claims = FactIndex(), FactIndex(), FactIndex()
        self.declarations: dict[PaperFact, None] = {}
        self.comments: dict[PaperFact, None] = {}
        self.definitions: dict[str, dict[PaperFact, None]] = defaultdict(dict)
        self._homes: dict[PaperFact, TextScope] = {}
        self._declared: tuple[PaperFact, ...] | None = ()

    @property
    def declared(self) -> tuple[PaperFact, ...]:
        if self._declared is None:
            self._declared = tuple(sorted(self.declarations, key=lambda fact: fact.serial))
        return self._declared

    def innermost(self, *kinds: ScopeKind | None) -> TextScope | None:
        return next((scope for scope in reversed(self.scopes) if scope.kind in kinds), None)

    def _index(self, fact: PaperFact) -> FactIndex:
        return {"claim": self.claims, "doubt": self.doubts}.get(fact.role, self.premises)

    def holds(self, fact: PaperFact) -> bool:
        return fact in self._index(fact)

    def add(self, fact: PaperFact, reach: Reach, scope: TextScope | None = None) -> None:
        scope = self._homes[fact] = scope or self.scopes[-1]
        scope.facts[fact] = reach
        if reach in ("afterthought", "sentence", "variable", "supposition"):
            scope.passing.append(fact)
        self._enter(fact)

    def _enter(self, fact: PaperFact) -> None:
        self._index(fact).add(fact)
        if fact.role == "declaration":
            self.declarations[fact], self._declared = None, None
        if fact.is_comment:
            self.comments[fact] = None
        if fact.defines:
            self.definitions[fact.defines][fact] = None

    def _leave(self, fact: PaperFact) -> None:
        self._index(fact).remove(fact)
        self.comments.pop(fact, None)
        self.definitions[fact.defines].pop(fact, None)
        if fact in self.declarations:
            del self.declarations[fact]
            self._declared = None

    def end(self, fact: PaperFact) -> None:
        """A fact of an outer scope comes back when the innermost statement, proof or the like ends."""
        if not self.holds(fact):
            return
        self._leave(fact)
        home = self._homes[fact]
        for scope in reversed(self.scopes):
            if scope is home:
                break
            if scope.kind not in ("section", "list"):
                scope.hidden.append(fact)
                return
        home.facts.pop(fact, None)

    def end_passing(self, is_over: Callable[[PaperFact, Reach], bool]) -> list[PaperFact]:
        scope, ended = self.scopes[-1], []
        for fact in scope.passing:
            if fact in scope.facts and is_over(fact, scope.facts[fact]):
                self.end(fact)
                ended.append(fact)
        scope.passing = [fact for fact in scope.passing if fact in scope.facts]
        return ended

    def close(self) -> TextScope:
        """End the innermost scope with all its facts. The caller may add some of them to another."""
        scope = self.scopes.pop()
        for fact in scope.facts:
            self._leave(fact)
        for fact in scope.hidden:
            self._enter(fact)
        return scope

    def end_everything(self) -> None:
        for scope in self.scopes:
            for fact in list(scope.facts):
                self.end(fact)
