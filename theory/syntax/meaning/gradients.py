"""With respect to which argument a gradient is taken."""

from __future__ import annotations

from specbound.theory.syntax.meaning.scope import NameScope, operation
from specbound.theory.syntax.parsing.tree import Node, bare, is_variable, walk


def gradient(operator: Node, value: Node, scope: NameScope) -> Node:
    """`value` is the operand of `\\nabla`: a function at its arguments, or what stood in brackets."""
    lower, upper = operator.args
    position = operator.position
    subject = bare(lower.args[0]) if lower.kind == "list" and len(lower.args) == 1 else None
    order = bare(upper.args[0]).text if upper.args else ""
    if (
        operator.label
        or order not in ("", "2")
        or lower.args
        and (subject is None or subject.kind != "symbol")
    ):
        raise scope.source.unsupported("this derivative", position)
    variable = scope.new_variable("z", position)
    if value.kind == "applied":
        body, point = _at_argument(value, subject, variable, scope)
    elif subject is not None and is_variable(subject):
        point = scope.expression(subject)
        body = _replaced(value, point, variable)
    else:
        raise scope.source.unsupported("a gradient that does not name its variable", position)
    if not order:
        return operation("gradient", Node("lambda", position, (variable, body)), point)
    if value.kind != "applied":
        raise scope.source.unsupported("this derivative", position)
    scope.lacks_laws("a Hessian", position)
    place = [
        node.kind == "bound" and node.label == variable.label for node in (*body.args[0].args, *body.args[1:])
    ].index(True)
    return Node("hessian", position, (value, point), str(place))


def _at_argument(value: Node, subject: Node | None, variable: Node, scope: NameScope) -> tuple[Node, Node]:
    head, *arguments = value.args
    slots = [*head.args, *arguments]
    if subject is None:
        place = len(head.args)
        if len(arguments) > 1:
            if scope.is_strict:
                raise scope.source.unsupported("a gradient that does not name its variable", value.position)
            scope.guess(head.label, "function", f"the gradient of {head.text} is taken in its first argument")
    else:
        letter = subject.text.partition("_")[0]
        places = [place for place, slot in enumerate(slots) if _letter_of(slot) == letter]
        is_mentioned = any(_letter_of(node) == letter for slot in slots for node in walk(slot))
        if not places and len(slots) == 1 and not is_mentioned:
            places = [0]
        if len(places) != 1:
            raise scope.source.ambiguous(
                "the gradient of the function", "that of a composition", value.position
            )
        place = places[0]
    point, slots[place] = slots[place], variable
    return value.with_args(head.with_args(*slots[: len(head.args)]), *slots[len(head.args) :]), point


def _letter_of(node: Node) -> str:
    """The letter of `w`, `w_t`, `w^*` or `w^t`."""
    node = node.args[0] if node.kind in ("component", "power") else node
    return node.text.partition("_")[0].rstrip("'") if node.kind in ("sym", "bound") else ""


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if (node.kind, node.text, node.label, node.args) == (old.kind, old.text, old.label, ()):
        return new
    return node.with_args(*(_replaced(child, old, new) for child in node.args))
