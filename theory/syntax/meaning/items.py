"""The items of a row that are still to be read, and the product of those that have been."""

from __future__ import annotations

from collections.abc import Sequence

from specbound.theory.syntax.meaning.scope import NameScope, opaque
from specbound.theory.syntax.parsing.tree import (
    Node,
    items_of,
)

Factor = tuple[Node, Node]


GROUPING = ("()", "[]", "{}")


LAWLESS_JOINTS = {
    "odot": "entrywise_product",
    "otimes": "tensor_product",
    "circ": "composition",
    "bullet": "bullet",
}


class Items:
    """`pending` holds the items in reverse, so that the next one is last."""

    def __init__(self, items: Sequence[Node], scope: NameScope) -> None:
        self.pending, self.scope, self.source = _flattened(items)[::-1], scope, scope.source

    def factor(self) -> Node:
        """The next item, with whatever later ones it applies to."""
        raise NotImplementedError

    def factors(self) -> list[Factor]:
        """All that is left of the row."""
        raise NotImplementedError

    def following(self, *brackets: str) -> Node | None:
        """The next item, if it is in such brackets and no sign stands before it."""
        item = self.pending[-1] if self.pending else None
        if item is None or item.label or not is_juxtaposed(item):
            return None
        return item if item.args[0].kind == "brackets" and item.args[0].text in brackets else None


def product(factors: Sequence[Factor]) -> Node:
    """Each factor is an item and its value. In the result a factor may be a `divisor`, or `dotted`."""
    parts: list[Node] = []
    for item, value in factors:
        if parts and item.text in LAWLESS_JOINTS:
            parts = [opaque(LAWLESS_JOINTS[item.text], of_parts(parts), value)]
        elif parts and item.text in ("/", "cdot", "."):
            parts.append(Node("divisor" if item.text == "/" else "dotted", item.position, (value,)))
        else:
            parts.append(value)
    return of_parts(parts)


def of_parts(parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node("product", parts[0].position, tuple(parts))


def times(first: Node, second: Node, joint: str = "") -> Node:
    return product([(first, first), (Node("item", second.position, text=joint), second)])


def signed(item: Node, value: Node) -> Node:
    return Node("negative", item.position, (value,)) if item.label else value


def is_juxtaposed(item: Node) -> bool:
    return not item.text.strip()


def is_operator(item: Node, *names: str) -> bool:
    return item.args[0].kind == "operator" and (not names or item.args[0].text in names)


def first_list(brackets: Node) -> Node:
    inside = brackets.args[0]
    return inside.args[0] if inside.kind == "given" else inside


def begins_with_sign(braces: Node) -> bool:
    """Braces do not print, so `a \\textcolor{red}{+ b}` looks like a sum."""
    inside = braces.args[0]
    return inside.kind == "signed" and inside.position != inside.args[0].position


def _flattened(items: Sequence[Node]) -> list[Node]:
    """Braces do not print: `{x^*}^\\top` is one item, and `\\exp{(x)}` has brackets."""
    result = []
    for item in items:
        nucleus, *postfix = item.args
        inner = items_of(nucleus) if nucleus.kind == "braces" else ()
        is_scripted_again = len(inner) == 1 and postfix and postfix[0].kind == "subscript"
        if len(inner) == 1 and not begins_with_sign(nucleus) and not is_scripted_again:
            (only,) = _flattened(inner)
            is_symbol_power = postfix and only.args[-1].kind == "power" and postfix[0].kind == "power"
            if not (postfix and only.args[0].kind == "operator") and not (
                is_symbol_power and only.args[0].kind != "symbol"
            ):
                item = item.with_args(*only.args, *postfix)
        result.append(item)
    return result
