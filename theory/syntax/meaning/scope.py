"""The state of resolving one formula: which variables are bound, and what each symbol refers to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR
from specbound.theory.logic.terms import Symbol
from specbound.theory.syntax.meaning.facts import VALUE, Facts, Guess
from specbound.theory.syntax.meaning.usage import Usage
from specbound.theory.syntax.parsing.spellings import GREEK
from specbound.theory.syntax.parsing.tree import Node, bare, items_of, letter, walk
from specbound.theory.syntax.source import ReadError, Source

_identities = count()


def operation(name: str, *args: Node) -> Node:
    """An operator of the signature."""
    return Node("operation", args[0].position if args else 0, args, name)


def number(value: int, position: int) -> Node:
    return Node("number", position, text=str(value))


def compared(relation: str, left: Node, right: Node) -> Node:
    return Node("compare", left.position, (left, right), relation)


def conjunction(parts: Sequence[Node], position: int) -> Node:
    return parts[0] if len(parts) == 1 else Node("all", position, tuple(parts))


def opaque(name: str, *args: Node) -> Node:
    """An operator of which no law is known."""
    return Node("opaque", args[0].position, args, name)


def uses(expression: Node, variable: Node) -> bool:
    return any(node.kind == "bound" and node.label == variable.label for node in walk(expression))


def without_laws(what: str, position: int, source: Source) -> ReadError:
    return source.unsupported(what, position, "give the quantity a name, and assume what is known of it")


class NameScope:
    """`families` collects the symbols that turned out to have indices."""

    def __init__(
        self, source: Source, notation: str, facts: Facts, usage: Usage, describe: Callable[[Node], str]
    ) -> None:
        self.source, self.notation, self.facts, self.usage, self.describe = (
            source,
            notation,
            facts,
            usage,
            describe,
        )
        self.names, self.is_strict = facts.names, facts.is_strict
        self.bound: dict[str, Node] = {}
        self.guesses: list[Guess] = []
        self.opaque: list[str] = []
        self.families: set[Symbol] = set()

    def expression(self, tree: Node) -> Node:
        raise NotImplementedError

    def statements(self, tree: Node) -> list[Node]:
        """The statements of a list such as `a, b > 0, 0 < p < 1`."""
        raise NotImplementedError

    def guess(self, stem: str, kind: str, text: str) -> None:
        self.guesses.append(Guess(stem, kind, text))

    def lacks_laws(self, what: str, position: int) -> None:
        """Notation that is read as an unknown function. A counterexample would then mean nothing."""
        if self.is_strict:
            raise without_laws(what, position, self.source)
        self.opaque.append(what)

    def ambiguous(self, first: Node, second: Node, position: int) -> ReadError:
        return self.source.ambiguous(self.describe(first), self.describe(second), position)

    def new_variable(self, name: str, position: int) -> Node:
        """A bound variable that the notation leaves unwritten."""
        return Node("bound", position, text=self.names.unused(name), label=f"#{next(_identities)}")

    @contextmanager
    def binding(self, symbols: Sequence[Node]) -> Iterator[list[Node]]:
        outer = dict(self.bound)
        variables = []
        for symbol in symbols:
            if (
                symbol.kind not in ("symbol", "name")
                or symbol.kind == "symbol"
                and (not symbol.label or symbol.args[1].args)
            ):
                raise self.source.unsupported("a bound variable with indices", symbol.position)
            written = symbol.label or symbol.text
            variables.append(
                Node(
                    "bound", symbol.position, text=self.names.spelled(written), label=f"#{next(_identities)}"
                )
            )
            self.bound[variables[-1].text] = variables[-1]
        try:
            yield variables
        finally:
            self.bound = outer

    def is_bound(self, symbol: Node) -> bool:
        return (
            symbol.kind in ("symbol", "name")
            and self.names.spelled(symbol.label or symbol.text) in self.bound
        )

    def is_declared(self, name: str) -> bool:
        return name in self.bound or name in self.facts.values or (name, 0, VALUE) in self.facts.declared

    def variable(self, written: str, position: int, stem: str = "") -> Node:
        name = self.names.spelled(written)
        if name in self.bound:
            return self.bound[name]._replace(position=position)
        return Node("sym", position, text=name, label=stem or written)

    def plain_name(self, tree: Node) -> Node:
        """In a paper, the `a_1` of a comment is the `a_1` of its formulas."""
        self._refuse_run_of_objects(tree)
        stem, _, index = tree.text.rpartition("_")
        if tree.text == "pi" and not self.is_declared("pi"):
            return operation("pi")._replace(position=tree.position)
        if self._is_of_an_object(tree.text, stem, index):
            lower = number(int(index), tree.position) if index.isdigit() else letter(index, tree.position)
            scripts = (Node("list", tree.position, (lower,)), Node("list", tree.position))
            return self.symbol(Node("symbol", tree.position, scripts, stem, tree.text))
        if not self.is_strict and (stem, 1) in self.names.families and (len(index) == 1 or index.isdigit()):
            subscript = (
                number(int(index), tree.position) if index.isdigit() else self.variable(index, tree.position)
            )
            return self.member(stem, stem, [subscript], tree.position)
        return self.variable(tree.text, tree.position)

    def _is_of_an_object(self, name: str, stem: str, index: str) -> bool:
        """Beside a declared or random `W`, the plain `W_1` means what it does in LaTeX."""
        if (
            not (len(index) == 1 or index.isdigit())
            or self.is_declared(name)
            or name in self.names.usage.typed
        ):
            return False
        sorts = {self.facts.declared.get((stem, count, VALUE), REAL) for count in (0, 1)}
        return bool(stem) and (sorts != {REAL} or stem in self.facts.random)

    def _refuse_run_of_objects(self, tree: Node) -> None:
        """`AB` beside the matrices A and B is their product. The text is then read again, as LaTeX."""
        name, facts = tree.text, self.facts
        if len(name) < 2 or not name.isalpha() or name in GREEK or self.is_declared(name):
            return
        sorts = [facts.declared.get((each, 0, VALUE)) or facts.sorts.get((each, 0, VALUE)) for each in name]
        has_object = any(sort in (VECTOR, MATRIX) for sort in sorts) or not facts.random.isdisjoint(name)
        if has_object and set(name) <= self.names.usage.names:
            advice = f"write {'*'.join(name)}, or declare {name}"
            raise self.source.ambiguous(f"the name {name}", "a product", tree.position, advice)

    def symbol(self, tree: Node, more_indices: Sequence[Node] = ()) -> Node:
        """`C_{QK}` is one name, and `x_{t+1}` a member of a family. `C_k` is a name until `k` is an index."""
        lower, upper = tree.args
        if lower.kind != "list" or upper.kind != "list":
            raise self.source.unsupported("a condition in a subscript", tree.position)
        if not (lower.args or upper.args or more_indices):
            self._check_positive_part(tree)
            is_typed = tree.text == "pi" or self.notation == "words"
            return self.plain_name(tree) if is_typed else self.variable(tree.text, tree.position)
        if not upper.args and not more_indices and tree.label and self.is_bound(tree):
            return self.variable(tree.label, tree.position)
        family = self.names.spelled(self.names.of_family(tree.text, len(upper.args)))
        self._check_upper_index(tree, family)
        above = [self.expression(index) for index in upper.args]
        if self._has_indices(tree, family):
            below = [self.expression(index) for index in lower.args]
            return self.member(
                family,
                tree.text,
                [*above, *below, *more_indices],
                tree.position,
                len(below) + len(more_indices),
            )
        flat = self.names.spelled(self.names.of_family(tree.label, len(upper.args)))
        if above or more_indices:
            return self.member(flat, tree.text, [*above, *more_indices], tree.position, len(more_indices))
        named = self.variable(flat, tree.position, tree.text)
        return (
            named
            if lower.text
            else self._or_entry(
                named, family, [self.expression(index) for index in lower.args], len(lower.args)
            )
        )

    def _check_positive_part(self, tree: Node) -> None:
        stem, mark, _ = tree.text.partition("_subplus")
        if not mark or self.is_declared(self.names.spelled(tree.text)):
            return
        if stem in self.names.usage.alone or f"{stem}_subminus" not in self.names.usage.names:
            advice = f"write ({stem})_+ for the positive part, or choose another name"
            raise self.source.ambiguous(f"max({stem}, 0)", "a name", tree.position, advice)

    def member(self, family: str, stem: str, indices: Sequence[Node], position: int, lower: int = 2) -> Node:
        self.families.add((family, len(indices)))
        return self._or_entry(Node("sym", position, tuple(indices), family, stem), family, indices, lower)

    def _or_entry(self, symbol: Node, family: str, indices: Sequence[Node], lower: int) -> Node:
        """Whether `x_i` is an entry of `x` is settled by their sorts.

        Its parents have one and two indices fewer.
        """
        if not lower or not indices or (indices[-1].kind, indices[-1].text) == ("number", "0"):
            return symbol
        # A component repeats its indices, so deeply nested ones would grow exponentially.
        inner = (part for index in indices for part in walk(index) if part.kind == "component")
        if any(deeper.kind == "component" for part in inner for deeper in walk(part.args[1])):
            return symbol
        parents = []
        for kept in range(len(indices) - 1, max(len(indices) - min(lower, 2), 0) - 1, -1):
            parent = Node("sym", symbol.position, tuple(indices[:kept]), family, symbol.label)
            parents.append(self.bound.get(family, parent) if not kept else parent)
        return Node(
            "component", symbol.position, (symbol, Node("list", 0, tuple(indices)), *parents), self.notation
        )

    def _has_indices(self, tree: Node, family: str) -> bool:
        lower, upper = tree.args
        if not lower.args or not tree.label:
            return bool(lower.args)
        are_bound = [self.is_bound(index) for index in lower.args]
        if lower.text == "word":
            if any(are_bound) and not all(are_bound):
                member = f"{tree.text}[{', '.join(index.text for index in lower.args)}]"
                advice = r"put commas between indices, or a word in \mathrm"
                raise self.source.ambiguous(f"the name {tree.label}", member, tree.position, advice)
            return all(are_bound) or len(lower.args) == 2 and (family, 2) in self.names.families
        digits = lower.args[0].text if [index.kind for index in lower.args] == ["number"] else ""
        if len(digits) > 1 and (family, len(digits)) in self.names.families:
            cause = f"ambiguous: {tree.label} may have one index or several; put commas between them"
            raise self.source.error(cause, tree.position, "ambiguous")
        return any(are_bound) or (family, len(lower.args) + len(upper.args)) in self.names.families

    def _check_upper_index(self, tree: Node, family: str) -> None:
        lower, upper = tree.args
        factors = [bare(item).kind for index in lower.args for item in items_of(index)]
        if len(lower.args) == 1 and factors == ["number", "symbol"] and (family, 2) in self.names.families:
            raise self.source.ambiguous("one index", "two", tree.position, "put commas between indices")
        if not upper.args:
            return
        is_running = any(map(self.is_bound, walk(upper))) or len(upper.args) > 1
        if is_running or any(name == family for name, _ in self.names.families) and self.is_strict:
            return
        if self.is_strict:
            index = ", ".join(self.describe(self.expression(part)) for part in upper.args)
            advice = "write an index as a subscript, and a power without the brackets"
            raise self.source.ambiguous(f"the index ({index})", "a power", tree.position, advice)
        self.guess(tree.text, "family", f"the bracket above {tree.text} is read as an index, not as a power")

    def applied(self, head: Node, arguments: Sequence[Node], suffix: str = "") -> Node:
        """The head, which is a symbol with any indices, at the arguments."""
        head = head.args[0] if head.kind == "component" else head
        name = self.names.of_function(head.text, head.label, len(head.args), len(arguments)) + suffix
        return Node("applied", head.position, (head, *arguments), name)
