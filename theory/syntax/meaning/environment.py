"""What the symbols of a text are: declared, or inferred from the formulas that must fit together."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from specbound.theory.logic.sorts import MATRIX, Sort
from specbound.theory.logic.terms import Symbol
from specbound.theory.syntax.meaning import declarations
from specbound.theory.syntax.meaning.building import Builder
from specbound.theory.syntax.meaning.facts import Facts, Slot
from specbound.theory.syntax.meaning.inference import Inference
from specbound.theory.syntax.meaning.names import Names, family_in_a_document, variants_beside_their_letters
from specbound.theory.syntax.meaning.randomness import events_in, random_stems
from specbound.theory.syntax.meaning.resolving import Resolver
from specbound.theory.syntax.meaning.scope import compared, conjunction
from specbound.theory.syntax.meaning.usage import Usage
from specbound.theory.syntax.parsing import Formula, Parsed, parse
from specbound.theory.syntax.parsing.tree import Node, letter, walk
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.source import UNSHOWN, ReadError


class Resolved(NamedTuple):
    """An expression, and the resolver that holds its source and its guesses."""

    expression: Node
    resolver: Resolver


def trees_of(texts: Iterable[Parsed]) -> list[Node]:
    """Of a formula that cannot be parsed, the sides that can."""
    parts = (
        part
        for text in texts
        for part in (text.sides if text.error and isinstance(text, Formula) else [text])
    )
    return [part.tree for part in parts if not part.error]


@dataclass(frozen=True, eq=False)
class Environment:
    facts: Facts = Facts()

    @classmethod
    def for_document(cls, formulas: Iterable[Parsed]) -> Environment:
        """Fixes the names of a paper's symbols. It guesses where a paper's reader would."""
        trees = trees_of(formulas)
        usage = Usage(trees)
        symbols = (node for tree in trees for node in walk(tree) if node.kind == "symbol")
        names = Names(usage, apart=variants_beside_their_letters(usage))
        found = {family for symbol in symbols if (family := family_in_a_document(symbol, usage))}
        found |= {
            (node.text, len(node.args)) for tree in trees for node in walk(tree) if node.kind == "family"
        }
        found |= usage.squared
        families = frozenset((names.spelled(name), count) for name, count in found)
        return cls(Facts(is_strict=False, names=replace(names, families=families)))

    @classmethod
    def for_problem(
        cls,
        texts: Sequence[Formula],
        assumptions: Sequence[Formula],
        indices: Mapping[Formula, Sequence[str]],
        equations: Sequence[tuple[Formula, Formula]],
    ) -> Environment:
        """For the texts of a claim or a file that a user wrote for us. What would be a guess is refused.

        The `assumptions`, which are among the texts, may declare.
        """
        usage = Usage(trees_of(texts))
        typeset = [text for text in texts if text.notation != "plain"]
        apart = frozenset().union(
            *(variants_beside_their_letters(Usage(trees_of([text]))) for text in typeset)
        )
        environment = cls(Facts(names=Names(usage, apart=apart), usage=usage))
        if typeset:
            families = frozenset().union(
                *(environment._families_in(text, indices.get(text, ())) for text in texts)
            )
            environment = environment._changed(names=replace(environment.facts.names, families=families))
        for assumption in assumptions:
            with suppress(ReadError):
                environment = environment.learning(environment.resolved(assumption, as_statements=True))
        sides = [
            (environment._side_or_none(name), environment._side_or_none(value)) for name, value in equations
        ]
        equated = [compared("eq", name, value) for name, value in sides if name and value]
        return environment._inferring([*environment._expressions(texts), *equated], usage, {})

    def _changed(self, **changes: Any) -> Environment:
        return Environment(replace(self.facts, **changes))

    def _families_in(self, text: Formula, indices: Sequence[str]) -> set[Symbol]:
        found: set[Symbol] = set()
        for version in (text, text.alternative) if text.notation == "words" and text.alternative else (text,):
            resolver = self.resolver(version)
            with suppress(ReadError, RecursionError), resolver.binding([letter(name, 0) for name in indices]):
                resolver.statements(version.tree)
                return resolver.families
            found |= resolver.families
        return found

    def resolver(self, text: Parsed, *others: Parsed) -> Resolver:
        """Before any inference, the text and the `others` beside it are the only evidence."""
        usage = self.facts.usage if self.facts.usage.names else Usage(trees_of([text, *others]))
        return Resolver(
            text.source,
            text.notation,
            self.facts,
            usage,
            lambda expression: self._described(expression, text),
        )

    def _described(self, expression: Node, text: Parsed) -> str:
        try:
            return show(self.builder(text, [expression]).value(expression))
        except ReadError:
            return UNSHOWN

    def resolved(self, text: Parsed, *others: Parsed, as_statements: bool = False) -> Resolved:
        try:
            return self._resolved(text, others, as_statements)
        except ReadError as error:
            alternative = text.alternative if isinstance(text, Formula) else None
            if alternative is None:
                raise
            try:
                return self._resolved(alternative, others, as_statements)
            except ReadError:
                raise error from None

    def _resolved(self, text: Parsed, others: Sequence[Parsed], as_statements: bool) -> Resolved:
        resolver, tree = self.resolver(text, *others), text.tree
        try:
            if as_statements:
                return Resolved(conjunction(resolver.statements(tree), tree.position), resolver)
            if tree.kind != "list" or len(tree.args) > 1:
                raise text.source.error(
                    "expected one formula; give any hypotheses as assumptions",
                    tree.args[1].position,
                    "several formulas",
                )
            return Resolved(resolver.expression(tree.args[0]), resolver)
        except RecursionError:
            raise text.source.too_deep(tree.position) from None

    def builder(self, text: Parsed, expressions: Sequence[Node]) -> Builder:
        """A builder for the expressions, with sorts for whatever symbols of theirs are new."""
        facts = self.facts
        usage = facts.usage if facts.usage.names else Usage(trees_of([text]))
        given: ChainMap[Slot, Sort] = ChainMap(facts.declared, facts.sorts)  # type: ignore[arg-type]
        inference = Inference(facts, usage, given)
        inference.solve(expressions, {})
        if inference.guessed:
            facts = replace(facts, guessed=facts.guessed | inference.guessed)
        if not facts.is_strict and not facts.usage.names:
            seems_random, drawn = random_stems(expressions, facts.random, facts.constant)
            facts = replace(facts, seems_random=seems_random, drawn=drawn)
        return Builder(text.source, facts, given.new_child(inference.sorts))

    def _expressions(self, texts: Iterable[Parsed]) -> list[Node]:
        """What can be resolved. A row that begins with its sign is tied to the side before it."""
        found: list[Node] = []
        last: Node | None = None
        for text in texts:
            try:
                expression = self.resolved(text, as_statements=True).expression
                # A list of letters, as in "for vectors x, y", is no list of events.
                parts = expression.args if expression.kind == "all" else [expression]
                is_listed = all(part.kind in ("sym", "component") for part in parts)
                found += [expression] if not is_listed else parts if self.facts.is_strict else []
                link = expression.args[-1] if expression.text == "chain" else expression
                last = link.args[1] if link.kind == "compare" else None
            except ReadError:
                if isinstance(text, Formula) and text.signs:
                    sides = [last if side.is_empty else self._side_or_none(side) for side in text.sides]
                    found += [side for side in sides if side is not None]
                    kinds = ("eq" if sign.kind.startswith("define") else sign.kind for sign in text.signs)
                    pairs = zip(kinds, pairwise(sides), strict=True)
                    found += [
                        compared(kind, a, b)
                        for kind, (a, b) in pairs
                        if a and b and kind in ("eq", "le", "lt", "ge", "gt")
                    ]
                    last = sides[-1]
        return found

    def _side_or_none(self, side: Parsed) -> Node | None:
        try:
            return self.resolved(side).expression
        except ReadError:
            return None

    def inferring(self, formulas: Iterable[Parsed], nearby: Iterable[Parsed] = ()) -> Environment:
        """With the sorts, functions and random symbols that the notation shows.

        Earlier inferences are dropped.
        """
        formulas = list(formulas)
        usage, around = Usage(trees_of(formulas)), _around(self.facts.names, tuple(nearby))
        usage.borrow(around.usage)
        environment = self._changed(usage=usage)
        return environment._inferring(environment._expressions(formulas), usage, around.sorts)

    def _inferring(
        self, expressions: Sequence[Node], usage: Usage, hints: Mapping[Slot, Sort]
    ) -> Environment:
        facts = self.facts
        inference = Inference(facts, usage, facts.declared)
        with suppress(RecursionError):
            inference.solve(expressions, hints)
        sorts = {slot: sort for slot, sort in inference.sorts.items() if not slot[0].startswith("#")}
        if facts.is_strict:
            return self._changed(
                random=facts.random | events_in(expressions, {**sorts, **facts.declared}),
                sorts=sorts,
                # That a capital is a number is worth saying only beside matrices that nobody declared.
                guessed=frozenset(inference.guessed if MATRIX in map(sorts.get, inference.guessed) else ()),
            )
        seems_random, drawn = random_stems(expressions, facts.random, facts.constant)
        seems_random |= events_in(expressions, {**sorts, **facts.declared}) - facts.random
        return self._changed(
            sorts=sorts, guessed=frozenset(inference.guessed), seems_random=seems_random, drawn=drawn
        )

    def learning(self, hypothesis: Resolved) -> Environment:
        """With what a hypothesis that was resolved here declares."""
        return Environment(declarations.after_hypothesis(*hypothesis))

    def declaring(
        self,
        names: Parsed | str,
        sort: str | None = None,
        random: bool | None = None,
        function: bool | None = None,
    ) -> Environment:
        """From words such as "a random vector". For a function, `sort` is that of its value."""
        text = parse(names) if isinstance(names, str) else names
        return Environment(declarations.after_words(text.tree, self.resolver(text), sort, random, function))

    def forgetting(self, stem: str) -> Environment:
        """For a symbol that is introduced again."""
        return Environment(declarations.without(stem, self.facts))


@lru_cache(maxsize=8)
def _around(names: Names, nearby: tuple[Parsed, ...]) -> Facts:
    return Environment(Facts(is_strict=False, names=names)).inferring(nearby).facts if nearby else Facts()
