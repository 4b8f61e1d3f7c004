"""The syntax tree of a formula. It records what is printed, and knows nothing of what the letters mean.

    kind        text                              args
    number      the literal
    symbol      the stem, such as `x_hat'`        a list of lower indices and one of upper indices
    special     infinity, ellipsis, R, N, Z, ...  a list for each script
    operator    log, sum, E, nabla, ...           a list for each script
    brackets    both brackets, as in `(]`         a list, or a `given`
    braces                                        what stands in a group, whose braces do not print
    fraction binomial root                        both parts; a square root has one
    integral    the variable                      the limits and the integrand
    cases                                         value, condition, value, ...; the last may be `otherwise`
    array words a matrix written out, and a quantity named by a phrase
    item        its joint: "", " ", "*", "/" ...  a nucleus, then power, transpose, subscript, mark, factorial
    row                                           items with no + or - between them
    signed      a sign for each row               rows
    infix       min, max, union, and, ...         two or more operands
    chain       the relations, with spaces        the sides
    quantifier  forall or exists                  a list of conditions, and the statement
    given       the bar or the colon              what stands before it, and after it
    list                                          what commas separate

`plain.py` adds a few kinds for the claim language, and `meaning/resolving.py` rewrites the tree with others.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple


class Node(NamedTuple):
    """`label` is a symbol's name where its subscript is no index, such as `C_QK`; on an item it is a sign."""

    kind: str
    position: int
    args: tuple[Node, ...] = ()
    text: str = ""
    label: str = ""

    def with_args(self, *args: Node) -> Node:
        return Node(self.kind, self.position, args, self.text, self.label)


def walk(tree: Node) -> Iterator[Node]:
    """Every node, parents first."""
    stack = [tree]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.args))


def bare(tree: Node) -> Node:
    """The nucleus of a tree that holds nothing else; any other tree itself."""
    while len(tree.args) == 1 and (
        tree.kind in ("row", "braces")
        or tree.kind == "item"
        and not tree.label
        or (tree.kind, tree.text) == ("signed", "+")
    ):
        tree = tree.args[0]
    return tree


def is_variable(tree: Node) -> bool:
    """A letter without indices."""
    return tree.kind == "name" or tree.kind == "symbol" and not any(script.args for script in tree.args)


def items_of(tree: Node) -> tuple[Node, ...]:
    """The items of a tree that is a single row; otherwise none."""
    while len(tree.args) == 1 and tree.kind in ("signed", "braces"):
        tree = tree.args[0]
    return tree.args if tree.kind == "row" else ()


def as_item(nucleus: Node) -> Node:
    return Node("item", nucleus.position, (nucleus,))


def in_brackets(tree: Node) -> Node:
    return Node("brackets", tree.position, (Node("list", tree.position, (tree,)),), "()")


def letter(name: str, position: int) -> Node:
    return Node("symbol", position, (Node("list", position),) * 2, name, name)


def is_special(tree: Node, name: str) -> bool:
    nucleus = bare(tree)
    return nucleus.kind == "special" and nucleus.text == name


def shape_of(tree: Node) -> tuple[object, ...]:
    """The tree without its positions, so that two can be compared."""
    return (tree.kind, tree.text, tree.label, *map(shape_of, tree.args))
