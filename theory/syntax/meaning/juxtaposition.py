"""When two things side by side are not a product."""

from __future__ import annotations

from specbound.theory.syntax.meaning.enclosures import arguments, with_postfix
from specbound.theory.syntax.meaning.items import (
    Factor,
    Items,
    begins_with_sign,
    product,
    times,
)
from specbound.theory.syntax.meaning.usage import holds_arguments
from specbound.theory.syntax.parsing.mentions import mentions
from specbound.theory.syntax.parsing.spellings import is_letter
from specbound.theory.syntax.parsing.tree import (
    Node,
    bare,
)


def check_juxtaposition(row: Items, earlier: Factor, item: Node, value: Node) -> None:
    previous, before = earlier
    left, right = previous.args[0], item.args[0]
    is_bare_number = left.kind == "number" and len(previous.args) == 1
    is_after_letter = left.kind == "symbol" and _is_named(before) and len(item.args) == 1
    if right.kind == "number" and value.kind != "operation" and (is_bare_number or is_after_letter):
        raise row.source.error("an operator is missing before this number", item.position)
    if is_bare_number and right.kind == "fraction" and len(item.args) == 1:
        top, bottom = (bare(part).text for part in right.args)
        if top.isdigit() and bottom.isdigit() and 0 < int(top) < int(bottom):
            readings = (f"{left.text}{sign}({top}/{bottom})" for sign in (" + ", "*"))
            raise row.source.ambiguous(next(readings), next(readings), item.position)
    if right.kind == "braces" and begins_with_sign(right):
        advice = "put the sign before the braces, or write brackets"
        raise row.source.ambiguous("a further term", "a factor with a sign", item.position, advice)
    for nucleus, meaning in ((left, before), (right, value)):
        if nucleus.kind == "symbol" and _is_named(meaning) and _is_stray_word(row, nucleus):
            cause = f"write * beside {nucleus.text}, if it is one variable"
            raise row.source.error(cause, item.position, "prose in a formula")


def _is_stray_word(row: Items, symbol: Node) -> bool:
    if is_letter(symbol.text):
        return False
    is_name = symbol.text[0].isupper() and symbol.text[1:2].isupper() or bool(symbol.args[0].args)
    return row.scope.notation == "words" or not (is_name or row.scope.is_declared(symbol.text))


def is_argument(row: Items, earlier: Factor, item: Node) -> bool:
    """Whether these are the halves of `(f + g)(x)` or `T(f)(x)`."""
    left, right = earlier[0].args[0], item.args[0]
    if right.kind != "brackets" or right.text != "()" or not holds_arguments(right):
        return False
    if left.kind not in ("brackets", "operator") and earlier[1].kind != "applied":
        return False
    names = {name.partition("_")[0] for name in mentions(left)} if left.kind == "brackets" else set()
    has_function = bool(names & {"f", "g", "h", "phi", "psi", *row.scope.facts.functions})
    is_letter_inside = bare(right.args[0].args[0]).kind == "symbol"
    return has_function or not row.scope.is_strict and len(item.args) == 1 and is_letter_inside


def compound(row: Items, function: Node, brackets: Node) -> Node:
    row.scope.lacks_laws("a compound function at an argument", brackets.position)
    value = Node(
        "applied",
        function.position,
        (
            Node("sym", function.position, text="compound", label="#"),
            function,
            *arguments(brackets.args[0].args[0], row.scope),
        ),
        row.scope.names.unused("compound"),
    )
    return with_postfix(value, brackets.args[1:], row.scope)


def longer_divisor(row: Items, factors: list[Factor], item: Node, value: Node) -> Factor:
    """In a paper `a/bc` divides by both, but `1/2n` could be either."""
    (slash, divisor), top = factors[-1], product(factors[:-1])
    is_half = factors[-2][1].kind == divisor.kind == "number"
    if row.scope.is_strict or is_half or item.text or item.args[0].kind not in ("symbol", "root"):
        first, quotient = (
            times(top, times(divisor, value), "/"),
            row.scope.describe(times(top, divisor, "/")),
        )
        second = f"({quotient})*{_grouped(row, value)}"
        raise row.source.ambiguous(row.scope.describe(first), second, item.position)
    row.scope.guess(item.args[0].text, "reach", "all that follows the slash is read as the divisor")
    return slash, times(divisor, value)


def _grouped(row: Items, value: Node) -> str:
    text = row.scope.describe(value)
    return f"({text})" if value.kind in ("add", "sub") or "/" in text else text


def _is_named(value: Node) -> bool:
    """Whether a letter or a word stands for a value by itself, and was not called."""
    while value.kind in ("power", "negative"):
        value = value.args[0]
    return value.kind in ("sym", "bound", "component")
