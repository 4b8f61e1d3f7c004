"""A letter in a row: a variable, a member of a family, a function at its arguments, or a plain `E` or `P`."""

from __future__ import annotations

import re

from specbound.theory.syntax.meaning import calls, enclosures
from specbound.theory.syntax.meaning.applications import FUNCTION_LETTERS, check_function, is_applied
from specbound.theory.syntax.meaning.enclosures import arguments, with_postfix
from specbound.theory.syntax.meaning.items import (
    GROUPING,
    Items,
    first_list,
    times,
)
from specbound.theory.syntax.meaning.scope import NameScope, operation
from specbound.theory.syntax.meaning.usage import form_of, holds_arguments, needs_brackets
from specbound.theory.syntax.parsing.mentions import mentions
from specbound.theory.syntax.parsing.spellings import is_letter
from specbound.theory.syntax.parsing.tree import (
    Node,
    bare,
    in_brackets,
    is_variable,
)


def spelled_operator(row: Items, item: Node) -> Node | None:
    """`E[X]`, `P(X > t)` and `1[x > 0]`, with ordinary letters."""
    nucleus, brackets = item.args[0], row.following(*GROUPING)
    if _is_bold_mean(nucleus, row.scope) and row.pending and len(item.args) == 1:
        return Node("operator", nucleus.position, nucleus.args, "E")
    if brackets is None or len(item.args) > 1 or nucleus.kind not in ("symbol", "number"):
        return None
    letter, _, font = nucleus.text.partition("_")
    is_event = any(bare(part).kind in ("chain", "quantifier") for part in first_list(brackets.args[0]).args)
    if font not in ("", "bf", "rm", "sf", "bm") or nucleus.text in row.scope.facts.functions:
        return None
    is_random = not row.scope.is_strict or bool(font) or bool(mentions(brackets) & row.scope.facts.random)
    is_square = brackets.args[0].text == "[]"
    is_plainly_mean = is_square or row.scope.is_strict and not row.scope.is_declared("E")
    if letter == "E" and (font in ("bf", "sf") or is_random and is_plainly_mean):
        name = "E"
    elif is_event and letter in ("P", "1", "I"):
        name = "P" if letter == "P" else "indicator"
    else:
        return None
    scripts = nucleus.args or (Node("list", 0),) * 2
    return Node("operator", nucleus.position, scripts, name)


def _is_bold_mean(nucleus: Node, scope: NameScope) -> bool:
    """In a paper that sets no other letter in bold, a bold E is no matrix, and needs no brackets."""
    if scope.is_strict or (nucleus.kind, nucleus.text) != ("symbol", "E_bf") or scope.is_declared("E_bf"):
        return False
    bold = {name.partition("_")[0] for name in scope.names.usage.names if re.search("_b[fm]", name)}
    return all(letter in "EPR" or not is_letter(letter) for letter in bold)


def read_letter(row: Items, item: Node) -> Node:
    symbol, *postfix = item.args
    scope, brackets = row.scope, row.following("()")
    is_word = not is_letter(symbol.text) and not symbol.args[0].args and not postfix and not scope.is_strict
    if is_word and (collection := row.following("{}", "[]")):
        # In `conv\{a, b\}` and `sign[x]` the brackets hold the argument.
        inside = collection.args[0]
        brackets = row.pending[-1] = collection.with_args(
            in_brackets(inside) if inside.text == "{}" else inside._replace(text="()"),
            *collection.args[1:],
        )
    if brackets and calls.is_known(symbol.label, scope):
        row.pending.pop()
        if postfix:
            raise row.source.error(f"expected brackets after {symbol.text}", item.position)
        return with_postfix(
            calls.call(symbol.label, brackets.args[0].args[0], symbol.position, scope),
            brackets.args[1:],
            scope,
        )
    if brackets and is_applied(item, brackets, scope):
        row.pending.pop()
        return application(row, item, brackets)
    if (square := row.following("[]")) and not postfix and (member := _before_square(row, symbol, square)):
        row.pending.pop()
        return with_postfix(member, square.args[1:], scope)
    if symbol.label in ("e", "e_rm") and scope.notation == "latex" and not _is_variable_e(scope):
        exponent = (
            postfix.pop(0).args[0]
            if postfix and postfix[0].kind == "power"
            else Node("number", item.position, text="1")
        )
        return with_postfix(operation("exp", scope.expression(exponent))._replace(label="e"), postfix, scope)
    return with_postfix(scope.symbol(symbol), postfix, scope)


def application(row: Items, item: Node, brackets: Node) -> Node:
    symbol, *postfix = item.args
    scope, inside = row.scope, brackets.args[0].args[0]
    if (
        symbol.text in ("N", "N_cal")
        and not postfix
        and (count := enclosures.covering_number(symbol.text, inside, scope))
    ):
        return with_postfix(count, brackets.args[1:], scope)
    calls.refuse_misspelling(symbol.text, symbol.position, scope)
    check_function(symbol.text, symbol.position, scope)
    head = scope.variable(symbol.text, symbol.position) if is_variable(symbol) else scope.symbol(symbol)
    suffix = "" if inside.kind == "list" else {"|": "_given", "‖": "_from", ":": "_colon"}[inside.text]
    if postfix and postfix[0].kind != "power":
        raise row.source.unsupported("a mark between a function and its argument", item.position)
    if postfix and bare(postfix[0].args[0]).text != "2":
        # f^{-1} is an inverse, and f^t another function.
        exponent = scope.expression(postfix.pop(0).args[0])
        scope.lacks_laws("a function with a superscript", symbol.position)
        head = head.args[0] if head.kind == "component" else head
        if head.kind == "bound":
            raise row.source.unsupported("a function with a superscript", symbol.position)
        head = head._replace(
            text=scope.names.of_family(head.text, 1) + "_raised", args=(*head.args, exponent)
        )
    value = scope.applied(head, arguments(inside, scope), suffix)
    return with_postfix(value, [*postfix, *brackets.args[1:]], scope)


def _before_square(row: Items, symbol: Node, brackets: Node) -> Node | None:
    """The family `C[k]`, or None if the letter is a factor before the brackets."""
    scope, inside = row.scope, brackets.args[0].args[0]
    if (
        inside.kind != "list"
        or symbol.text in ("pi", "e_rm")
        or symbol.label == "e"
        and scope.notation == "latex"
    ):
        return None
    if symbol.text in scope.facts.functions and scope.notation == "latex":
        return scope.applied(scope.symbol(symbol), arguments(inside, scope))
    indices = arguments(inside, scope)
    is_family = (
        not scope.is_strict and (symbol.text, form_of(symbol).lower + len(indices)) in scope.usage.squared
    )
    if scope.notation == "words" or is_family or holds_arguments(brackets.args[0]):
        return scope.symbol(symbol, indices)
    terms = bare(inside.args[0]).args if bare(inside.args[0]).kind == "signed" else ()
    if [bare(term).kind for term in terms] == ["symbol", "number"]:
        first = f"the family {scope.describe(scope.symbol(symbol, indices))}"
        raise row.source.ambiguous(
            first, scope.describe(times(scope.symbol(symbol), indices[0])), symbol.position
        )
    letter = symbol.text.partition("_")[0]
    is_function = letter in (*FUNCTION_LETTERS, "E", "P") or "_cal" in symbol.text or not is_letter(letter)
    if (
        form_of(symbol) in scope.usage.functions
        or is_function
        and (letter in "EP" or form_of(symbol) not in scope.usage.factors or not needs_brackets(brackets))
    ):
        advice = r"write \mathbb{E} for an expectation, \cdot for a product or round brackets for a function"
        raise row.source.error(f"unknown function {symbol.text}; {advice}", symbol.position, "ambiguous")
    return None


def _is_variable_e(scope: NameScope) -> bool:
    return "e" in scope.bound or not scope.is_strict and scope.is_declared("e")
