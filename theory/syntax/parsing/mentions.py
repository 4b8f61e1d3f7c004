"""Which letters a tree mentions, and which an operator such as a sum binds."""

from collections.abc import Iterable

from specbound.theory.syntax.parsing.tree import Node, bare, walk

BINDING_OPERATORS = (
    "sum",
    "product",
    "sup",
    "inf",
    "max",
    "min",
    "argmin",
    "argmax",
    "union",
    "intersection",
    "lim",
)
_ORDERS = {"le", "lt", "ge", "gt"}


def mentions(tree: Node) -> set[str]:
    """The stems of the symbols that are not bound."""
    if tree.kind == "row":
        found: set[str] = set()
        for item in reversed(tree.args):
            found |= mentions(item)
            found -= {variable.text for variable in bound_by(item.args[0])}
        return found
    if tree.kind == "integral":
        return _all(tree.args[:2]) | (mentions(tree.args[2]) - {tree.text})
    if tree.kind == "quantifier":
        return _all(tree.args) - {variable.text for variable in introduced(tree.args[0])}
    return _all(tree.args) | ({tree.text} if tree.kind in ("symbol", "name", "family", "call") else set())


def _all(trees: Iterable[Node]) -> set[str]:
    return set().union(*map(mentions, trees))


def bound_by(operator: Node) -> list[Node]:
    is_binding = operator.kind == "operator" and operator.text in BINDING_OPERATORS
    return introduced(operator.args[0]) if is_binding else []


def introduced(conditions: Node) -> list[Node]:
    """The variables of `i = 1`, `x, y \\in S`, `1 \\le i < j \\le n`, `\\|w\\| \\le B` or `w : Aw = b`."""
    if conditions.kind == "given":
        return introduced(conditions.args[0])
    variables: list[Node] = []
    seen: set[str] = set()
    parts = [bare(part) for part in conditions.args]
    for place, part in enumerate(parts):
        if place and parts[place - 1].kind == "special":
            continue
        subjects = _subjects(part)
        if not subjects and not variables and part.kind == "chain":
            subjects = _first_letter(part)
        variables += [subject for subject in subjects if subject.label and subject.label not in seen]
        seen |= {node.label for node in walk(part) if node.kind == "symbol"}
    return variables


def _subjects(condition: Node) -> list[Node]:
    if condition.kind != "chain":
        return _symbols(condition)
    is_ordered = set(condition.text.split()) <= _ORDERS
    if is_ordered and len(condition.args) > 2:
        return [symbol for side in condition.args[1:-1] for symbol in _symbols(side)]
    if is_ordered and bare(condition.args[0]).kind == "number":
        return _symbols(condition.args[1])
    return _symbols(condition.args[0])


def _symbols(tree: Node) -> list[Node]:
    """A symbol, or those of a tuple."""
    tree = bare(tree)
    is_tuple = tree.kind == "brackets" and tree.text == "()" and tree.args[0].kind == "list"
    parts = [bare(part) for part in tree.args[0].args] if is_tuple else [tree]
    return parts if all(part.kind == "symbol" for part in parts) else []


def _first_letter(condition: Node) -> list[Node]:
    """In `\\|w\\| \\le B` the letter between the bars. Any other condition must name its variable."""
    for side in condition.args:
        for node in walk(side):
            if node.kind == "brackets" and node.text in ("||", "‖‖"):
                symbols = [inner for inner in walk(node) if inner.kind == "symbol"]
                return [symbol for symbol in symbols if symbol.text[0].islower()][:1] or symbols[:1]
    return []
