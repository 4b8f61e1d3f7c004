"""How some formulas use their letters: as factors, as functions, with which indices.

Nothing has a sort yet.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specbound.theory.syntax.parsing.mentions import bound_by, introduced
from specbound.theory.syntax.parsing.tree import Node, bare, items_of, shape_of

# The calls of the claim language whose first argument is a function.
PROPERTIES = (
    "convex",
    "concave",
    "differentiable",
    "strongly_convex",
    "smooth",
    "lipschitz",
    "gradient",
    "grad",
)


class Form(NamedTuple):
    """A stem with its numbers of lower and upper indices."""

    stem: str
    lower: int = 0
    upper: int = 0


def form_of(symbol: Node) -> Form:
    return (
        Form(symbol.text, *(len(script.args) for script in symbol.args))
        if symbol.kind == "symbol"
        else Form(symbol.text)
    )


def brackets_after(items: Sequence[Node], place: int, kinds: Sequence[str] = ("()",)) -> Node | None:
    """The item in brackets that stands directly after the one at `place`."""
    if place + 1 < len(items) and not items[place + 1].text.strip() and not items[place + 1].label:
        nucleus = items[place + 1].args[0]
        if nucleus.kind == "brackets" and nucleus.text in kinds:
            return items[place + 1]
    return None


def holds_arguments(brackets: Node) -> bool:
    """Nobody brackets a lone variable to multiply by it, and a list is no factor."""
    inside = brackets.args[0]
    if inside.kind == "given" or len(inside.args) > 1:
        return True
    content = bare(inside.args[0])
    return content.kind in ("symbol", "special") or content.kind == "number" and content.text.isdigit()


def needs_brackets(item: Node) -> bool:
    """Whether the item would need its brackets as a factor: it holds a sum, or it has a script."""
    content = bare(item.args[0].args[0].args[0])
    return len(item.args) > 1 or content.kind == "infix" or content.kind == "signed" and len(content.args) > 1


class Usage:
    """What the trees show.

    A form is in `factors` if it is calculated with, and in `functions` if it is applied where it cannot be a
    factor. `bracketed` holds the distinct brackets that follow it. `ranges` has the limits given to each
    index.
    """

    def __init__(self, trees: Iterable[Node] = ()) -> None:
        self.names: set[str] = set()
        self.alone: set[str] = set()
        self.factors: set[Form] = set()
        self.functions: set[Form] = set()
        self.bracketed: dict[Form, set[object]] = defaultdict(set)
        self.subscripts: dict[Form, set[str]] = defaultdict(set)
        self.arities: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self.squared: set[tuple[str, int]] = set()
        self.typed: set[str] = set()
        self.has_variable_oo = False
        self.bracket_families: set[str] = set()
        self.ranges: dict[str, dict[object, Node]] = defaultdict(dict)
        for tree in trees:
            self._visit(tree, is_named_only=True)

    def borrow(self, nearby: Usage) -> None:
        """Take the evidence of the formulas around, for the forms on which these are silent."""
        settled = self.factors | self.functions
        self.functions |= (nearby.functions & self.bracketed.keys()) - settled
        self.factors |= (nearby.factors & self.bracketed.keys()) - settled - nearby.functions
        self.ranges = {**nearby.ranges, **self.ranges}

    def _visit(self, tree: Node, is_named_only: bool = False) -> None:
        """`is_named_only` where a lone letter is spoken of, as in `f \\in F`, and not calculated with."""
        if tree.kind == "row":
            return self._row(tree.args, is_named_only)
        if (tree.kind, tree.text) == ("typed", "point") and tree.args[0].text == "omega":
            return None
        if tree.kind in ("symbol", "name"):
            return self._symbol(tree, is_named_only)
        if tree.kind in ("family", "call"):
            self.names.add(tree.text)
            if tree.kind == "family":
                self.bracket_families.add(tree.text)
            if tree.kind == "call" and tree.text in PROPERTIES and tree.args:
                self.functions.add(Form(tree.args[0].text))
        if tree.kind == "list" and any(part.kind == "typed" for part in tree.args):
            self.typed.update(part.args[0].text if part.kind == "typed" else part.text for part in tree.args)
        if tree.kind == "chain":
            is_named_only = not set(tree.text.split()) & {"le", "lt", "ge", "gt", "lesssim", "gtrsim"}
        elif tree.kind in ("given", "quantifier", "operator", "typed", "family"):
            is_named_only = True
        elif tree.kind == "call":
            is_named_only = tree.text in (*PROPERTIES, "random", "independent")
        elif tree.kind == "brackets":
            is_function_norm = tree.text == "‖‖" and bare(tree.args[0].args[0]).text in ("f", "g", "h")
            is_named_only = tree.text in ("()", "{}") or is_function_norm
        elif tree.kind != "list" and (tree.kind, len(tree.args)) != ("signed", 1):
            is_named_only = False
        self._note_range(tree)
        is_series = (tree.kind, tree.text) == ("call", "Sum") and tree.args and tree.args[-1].args[2:3]
        if is_series and tree.args[-1].args[2].text == "oo":
            tree = tree.with_args(*tree.args[:-1], *tree.args[-1].args[:2])
        for child in tree.args:
            self._visit(child, is_named_only)

    def _note_range(self, tree: Node) -> None:
        if tree.kind == "integral":
            self.alone.add(tree.text)
        variables = bound_by(tree)
        relation = bare(tree.args[0].args[0]).text if len(variables) == 1 == len(tree.args[0].args) else ""
        if relation == "in" or relation == "eq" and tree.args[1].args:
            self.ranges[variables[0].label][tuple(map(shape_of, tree.args))] = tree
        if tree.kind == "quantifier":
            self.alone.update(variable.label for variable in introduced(tree.args[0]))

    def _row(self, items: Sequence[Node], is_named_only: bool) -> None:
        for place, item in enumerate(items):
            nucleus, *postfix = item.args
            following, square = brackets_after(items, place), brackets_after(items, place, ("[]",))
            if nucleus.kind == "symbol" and square and holds_arguments(square.args[0]):
                self.squared.add((nucleus.text, form_of(nucleus).lower + len(square.args[0].args[0].args)))
            is_transposed = any(after.kind == "transpose" for after in postfix)
            if nucleus.kind == "symbol" and following and not is_transposed:
                self._before_brackets(nucleus, following, items[place - 1].args[0].text if place else "")
                self._scripts(nucleus)
            else:
                is_alone = len(items) == 1 and not postfix and not item.label
                self._visit(nucleus, is_named_only and is_alone)
            for after in postfix:
                if after.kind == "power" and bare(after.args[0]).label == "T":
                    self.names.add("T")
                else:
                    self._visit(after)

    def _before_brackets(self, symbol: Node, following: Node, preceding: str) -> None:
        form, inside = form_of(symbol), following.args[0].args[0]
        self.bracketed[form].add(shape_of(inside))
        if holds_arguments(following.args[0]) or preceding == "nabla":
            self.functions.add(form)
            self.arities[form.stem].add((form.lower, len(inside.args)))
        if symbol.text in PROPERTIES and (first := items_of(inside.args[0])):
            self.functions.add(form_of(first[0].args[0]))

    def _symbol(self, symbol: Node, is_named_only: bool) -> None:
        form = form_of(symbol)
        self.has_variable_oo |= symbol.kind == "name" and symbol.text == "oo"
        if not is_named_only:
            self.factors.add(form)
        if form.lower:
            self.arities[form.stem].add((form.lower, 0))
        elif not form.upper:
            self.alone.add(form.stem)
        self._scripts(symbol)

    def _scripts(self, symbol: Node) -> None:
        self.names.update((symbol.text, symbol.label))
        if symbol.args:
            lower, upper = symbol.args
            if lower.args:
                self.subscripts[form_of(symbol)].add(symbol.label)
            self.names.update(index.text for index in lower.args)
            for script in (upper,) if symbol.label else (lower, upper):
                self._visit(script)
