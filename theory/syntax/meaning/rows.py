"""A row of factors: how far `\\log`, `\\sum`, `E` and `/` reach in it, and when that is ambiguous."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from specbound.theory.syntax.meaning import calls, enclosures
from specbound.theory.syntax.meaning.applications import FUNCTION_LETTERS, check_function, is_applied
from specbound.theory.syntax.meaning.atoms import atom
from specbound.theory.syntax.meaning.domains import domains_of, over, variables_of, with_implicit_index
from specbound.theory.syntax.meaning.ellipses import Run, with_runs
from specbound.theory.syntax.meaning.enclosures import arguments, sole, with_postfix
from specbound.theory.syntax.meaning.gradients import gradient
from specbound.theory.syntax.meaning.means import MEANS, mean
from specbound.theory.syntax.meaning.scope import Scope, conjunction, opaque, operation, uses
from specbound.theory.syntax.meaning.usage import brackets_after, form_of, holds_arguments, needs_brackets
from specbound.theory.syntax.parsing.mentions import BINDING_OPERATORS, mentions
from specbound.theory.syntax.parsing.spellings import OPAQUE_PREFIXES, PREFIXES, is_letter
from specbound.theory.syntax.parsing.tree import (
    Node,
    as_item,
    bare,
    in_brackets,
    is_special,
    is_variable,
    items_of,
    walk,
)
from specbound.theory.syntax.source import ReadError

Factor = tuple[Node, Node]
_GROUPING = ("()", "[]", "{}")
_PREFIXES = (*PREFIXES, *OPAQUE_PREFIXES, "sqrt", "abs", "ceil", "floor", "trace", "rank")
_LAWLESS_JOINTS = {
    "odot": "entrywise_product",
    "otimes": "tensor_product",
    "circ": "composition",
    "bullet": "bullet",
}
_EXTREMES = {"max": "max", "sup": "max", "min": "min", "inf": "min"}


def product(factors: Sequence[Factor]) -> Node:
    """Each factor is an item and its value. In the result a factor may be a `divisor`, or `dotted`."""
    parts: list[Node] = []
    for item, value in factors:
        if parts and item.text in _LAWLESS_JOINTS:
            parts = [opaque(_LAWLESS_JOINTS[item.text], _of_parts(parts), value)]
        elif parts and item.text in ("/", "cdot", "."):
            parts.append(Node("divisor" if item.text == "/" else "dotted", item.position, (value,)))
        else:
            parts.append(value)
    return _of_parts(parts)


def _of_parts(parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node("product", parts[0].position, tuple(parts))


def _times(first: Node, second: Node, joint: str = "") -> Node:
    return product([(first, first), (Node("item", second.position, text=joint), second)])


def _is_juxtaposed(item: Node) -> bool:
    return not item.text.strip()


def _is_operator(item: Node, *names: str) -> bool:
    return item.args[0].kind == "operator" and (not names or item.args[0].text in names)


def _flattened(items: Sequence[Node]) -> list[Node]:
    """Braces do not print: `{x^*}^\\top` is one item, and `\\exp{(x)}` has brackets."""
    result = []
    for item in items:
        nucleus, *postfix = item.args
        inner = items_of(nucleus) if nucleus.kind == "braces" else ()
        is_scripted_again = len(inner) == 1 and postfix and postfix[0].kind == "subscript"
        if len(inner) == 1 and not _begins_with_sign(nucleus) and not is_scripted_again:
            (only,) = _flattened(inner)
            is_symbol_power = postfix and only.args[-1].kind == "power" and postfix[0].kind == "power"
            if not (postfix and only.args[0].kind == "operator") and not (
                is_symbol_power and only.args[0].kind != "symbol"
            ):
                item = item.with_args(*only.args, *postfix)
        result.append(item)
    return result


class Row:
    """Reads the items from left to right."""

    def __init__(self, items: Sequence[Node], scope: Scope) -> None:
        self.pending, self.scope, self.source = _flattened(items)[::-1], scope, scope.source

    def read(self) -> Node:
        if any(is_special(item._replace(label=""), "ellipsis") for item in self.pending):
            row = Node("row", self.pending[-1].position, tuple(self.pending[::-1]))
            try:
                return self._with_ellipsis()
            except ReadError as refusal:
                return atom(row, refusal, self.scope)
        return product(self._factors())

    def _with_ellipsis(self) -> Node:
        items = self.pending[::-1]
        is_plain = all(item.text in ("", " ", "*", "cdot", "times") and not item.label for item in items)
        # A letter before brackets may be applied to them, and an operator reaches further.
        has_reach = any(
            _is_operator(item) or brackets_after(items, place) and item.args[0].kind == "symbol"
            for place, item in enumerate(items)
        )
        if not is_plain or has_reach:
            raise self.source.unsupported("an ellipsis without a plain pattern", items[0].position)
        parts = with_runs([item._replace(text="") for item in items], self.scope)
        return _of_parts(
            [
                enclosures.run_over("product", part, self.scope)
                if isinstance(part, Run)
                else self.scope.expression(part)
                for part in parts
            ]
        )

    def _factors(self) -> list[Factor]:
        factors: list[Factor] = []
        while self.pending:
            item = self.pending[-1]
            value = self._signed(item, self._factor_or_atom())
            if factors and _is_juxtaposed(item):
                self._check_juxtaposition(factors[-1], item, value)
                if self._is_argument(factors[-1], item):
                    factors[-1] = factors[-1][0], self._compound(factors[-1][1], item)
                    continue
                if factors[-1][0].text == "/" and len(factors) > 1:
                    factors[-1] = self._longer_divisor(factors, item, value)
                    continue
            if item.text == "." and self.scope.is_strict:
                raise self.source.error(
                    r"a full stop stands between two factors; write \cdot or *", item.position
                )
            if item.text in _LAWLESS_JOINTS:
                self.scope.lacks_laws(f"the operation \\{item.text}", item.position)
            factors.append((item, value))
        return factors

    def _factor_or_atom(self) -> Node:
        """Where a factor has no reading, it is not known how far it reaches: the rest of the row goes with it."""
        if self.scope.is_strict:
            return self._factor()
        first, *others = self.pending[::-1]
        try:
            return self._factor()
        except ReadError as refusal:
            if first.text == "/" and others:
                raise
            self.pending = []
            return atom(
                Node("row", first.position, (first._replace(text="", label=""), *others)), refusal, self.scope
            )

    def _is_argument(self, earlier: Factor, item: Node) -> bool:
        """Whether these are the halves of `(f + g)(x)` or `T(f)(x)`."""
        left, right = earlier[0].args[0], item.args[0]
        if right.kind != "brackets" or right.text != "()" or not holds_arguments(right):
            return False
        if left.kind not in ("brackets", "operator") and earlier[1].kind != "applied":
            return False
        names = {name.partition("_")[0] for name in mentions(left)} if left.kind == "brackets" else set()
        has_function = bool(names & {*FUNCTION_LETTERS, *self.scope.facts.functions})
        is_letter_inside = bare(right.args[0].args[0]).kind == "symbol"
        return has_function or not self.scope.is_strict and len(item.args) == 1 and is_letter_inside

    def _compound(self, function: Node, brackets: Node) -> Node:
        self.scope.lacks_laws("a compound function at an argument", brackets.position)
        value = Node(
            "applied",
            function.position,
            (
                Node("sym", function.position, text="compound", label="#"),
                function,
                *arguments(brackets.args[0].args[0], self.scope),
            ),
            self.scope.names.unused("compound"),
        )
        return with_postfix(value, brackets.args[1:], self.scope)

    def _signed(self, item: Node, value: Node) -> Node:
        return Node("negative", item.position, (value,)) if item.label else value

    def _longer_divisor(self, factors: list[Factor], item: Node, value: Node) -> Factor:
        """In a paper `a/bc` divides by both, but `1/2n` could be either."""
        (slash, divisor), top = factors[-1], product(factors[:-1])
        is_half = factors[-2][1].kind == divisor.kind == "number"
        if self.scope.is_strict or is_half or item.text or item.args[0].kind not in ("symbol", "root"):
            first, quotient = (
                _times(top, _times(divisor, value), "/"),
                self.scope.describe(_times(top, divisor, "/")),
            )
            second = f"({quotient})*{self._grouped(value)}"
            raise self.source.ambiguous(self.scope.describe(first), second, item.position)
        self.scope.guess(item.args[0].text, "reach", "all that follows the slash is read as the divisor")
        return slash, _times(divisor, value)

    def _grouped(self, value: Node) -> str:
        text = self.scope.describe(value)
        return f"({text})" if value.kind in ("add", "sub") or "/" in text else text

    def _check_juxtaposition(self, earlier: Factor, item: Node, value: Node) -> None:
        previous, before = earlier
        left, right = previous.args[0], item.args[0]
        is_bare_number = left.kind == "number" and len(previous.args) == 1
        is_after_letter = left.kind == "symbol" and before.kind != "applied" and len(item.args) == 1
        if right.kind == "number" and value.kind != "operation" and (is_bare_number or is_after_letter):
            raise self.source.error("an operator is missing before this number", item.position)
        if is_bare_number and right.kind == "fraction" and len(item.args) == 1:
            top, bottom = (bare(part).text for part in right.args)
            if top.isdigit() and bottom.isdigit() and 0 < int(top) < int(bottom):
                readings = (f"{left.text}{sign}({top}/{bottom})" for sign in (" + ", "*"))
                raise self.source.ambiguous(next(readings), next(readings), item.position)
        if right.kind == "braces" and _begins_with_sign(right):
            advice = "put the sign before the braces, or write brackets"
            raise self.source.ambiguous("a further term", "a factor with a sign", item.position, advice)
        for nucleus, meaning in ((left, before), (right, value)):
            if (
                nucleus.kind == "symbol"
                and meaning.kind not in ("applied", "operation", "mean")
                and self._is_stray_word(nucleus)
            ):
                cause = f"write * beside {nucleus.text}, if it is one variable"
                raise self.source.error(cause, item.position, "prose in a formula")

    def _is_stray_word(self, symbol: Node) -> bool:
        if is_letter(symbol.text):
            return False
        is_name = symbol.text[0].isupper() and symbol.text[1:2].isupper() or bool(symbol.args[0].args)
        return self.scope.notation == "words" or not (is_name or self.scope.is_declared(symbol.text))

    def _following(self, *brackets: str) -> Node | None:
        item = self.pending[-1] if self.pending else None
        is_next = item is not None and _is_juxtaposed(item) and not item.label
        return (
            item
            if item and is_next and item.args[0].kind == "brackets" and item.args[0].text in brackets
            else None
        )

    def _factor(self) -> Node:
        item = self.pending.pop()
        nucleus = item.args[0]
        if nucleus.kind == "operator":
            return with_postfix(self._operator(nucleus), item.args[1:], self.scope)
        if operator := self._spelled_operator(item):
            return self._operator(operator)
        if nucleus.kind == "symbol":
            return self._symbol(item)
        if nucleus.kind == "brackets":
            return enclosures.enclosed(item, self.scope)
        value = self.scope.expression(nucleus)
        if (
            nucleus.kind == "braces"
            and len(item.args) > 1
            and len(items_of(nucleus)) != 1
            and not self._ends_in_brackets(nucleus, value)
        ):
            first = f"a power of ({self.scope.describe(value)})"
            raise self.source.ambiguous(first, "a power of its last factor", item.position)
        return with_postfix(value, item.args[1:], self.scope)

    def _ends_in_brackets(self, braces: Node, value: Node) -> bool:
        return value.kind == "applied" or (value.kind, value.text) == ("operation", "gradient")

    def _spelled_operator(self, item: Node) -> Node | None:
        """`E[X]`, `P(X > t)` and `1[x > 0]`, with ordinary letters."""
        nucleus, brackets = item.args[0], self._following(*_GROUPING)
        if brackets is None or len(item.args) > 1 or nucleus.kind not in ("symbol", "number"):
            return None
        letter, _, font = nucleus.text.partition("_")
        is_event = any(
            bare(part).kind in ("chain", "quantifier") for part in _first_list(brackets.args[0]).args
        )
        if font not in ("", "bf", "rm", "sf", "bm") or nucleus.text in self.scope.facts.functions:
            return None
        is_random = (
            not self.scope.is_strict or bool(font) or bool(mentions(brackets) & self.scope.facts.random)
        )
        if letter == "E" and (
            brackets.args[0].text == "[]"
            and is_random
            or font in ("bf", "sf")
            or self.scope.is_strict
            and is_random
            and not self.scope.is_declared("E")
        ):
            name = "E"
        elif is_event and letter in ("P", "1", "I"):
            name = "P" if letter == "P" else "indicator"
        else:
            return None
        scripts = nucleus.args or (Node("list", 0),) * 2
        return Node("operator", nucleus.position, scripts, name)

    def _symbol(self, item: Node) -> Node:
        symbol, *postfix = item.args
        scope, brackets = self.scope, self._following("()")
        is_word = (
            not is_letter(symbol.text) and not symbol.args[0].args and not postfix and not scope.is_strict
        )
        if is_word and (collection := self._following("{}", "[]")):
            # In `conv\{a, b\}` and `sign[x]` the brackets hold the argument.
            inside = collection.args[0]
            brackets = self.pending[-1] = collection.with_args(
                in_brackets(inside) if inside.text == "{}" else inside._replace(text="()"),
                *collection.args[1:],
            )
        if brackets and calls.is_known(symbol.label, scope):
            self.pending.pop()
            if postfix:
                raise self.source.error(f"expected brackets after {symbol.text}", item.position)
            return with_postfix(
                calls.call(symbol.label, brackets.args[0].args[0], symbol.position, scope),
                brackets.args[1:],
                scope,
            )
        if brackets and is_applied(item, brackets, scope):
            self.pending.pop()
            return self._application(item, brackets)
        if (
            (square := self._following("[]"))
            and not postfix
            and (member := self._before_square(symbol, square))
        ):
            self.pending.pop()
            return with_postfix(member, square.args[1:], scope)
        if symbol.label in ("e", "e_rm") and scope.notation == "latex" and not _is_variable_e(scope):
            exponent = (
                postfix.pop(0).args[0]
                if postfix and postfix[0].kind == "power"
                else Node("number", item.position, text="1")
            )
            return with_postfix(
                operation("exp", scope.expression(exponent))._replace(label="e"), postfix, scope
            )
        return with_postfix(scope.symbol(symbol), postfix, scope)

    def _application(self, item: Node, brackets: Node) -> Node:
        symbol, *postfix = item.args
        scope, inside = self.scope, brackets.args[0].args[0]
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
        if postfix and bare(postfix[0].args[0]).text != "2":
            # f^{-1} is an inverse, and f^t another function.
            exponent = scope.expression(postfix.pop(0).args[0])
            scope.lacks_laws("a function with a superscript", symbol.position)
            head = head.args[0] if head.kind == "component" else head
            if head.kind == "bound":
                raise self.source.unsupported("a function with a superscript", symbol.position)
            head = head._replace(
                text=scope.names.of_family(head.text, 1) + "_raised", args=(*head.args, exponent)
            )
        value = scope.applied(head, arguments(inside, scope), suffix)
        return with_postfix(value, [*postfix, *brackets.args[1:]], scope)

    def _before_square(self, symbol: Node, brackets: Node) -> Node | None:
        """The family `C[k]`, or None if the letter is a factor before the brackets."""
        scope, inside = self.scope, brackets.args[0].args[0]
        if inside.kind != "list" or symbol.text == "pi":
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
            raise self.source.ambiguous(
                first, scope.describe(_times(scope.symbol(symbol), indices[0])), symbol.position
            )
        letter = symbol.text.partition("_")[0]
        is_function = (
            letter in (*FUNCTION_LETTERS, "E", "P") or "_cal" in symbol.text or not is_letter(letter)
        )
        if (
            form_of(symbol) in scope.usage.functions
            or is_function
            and (letter in "EP" or form_of(symbol) not in scope.usage.factors or not needs_brackets(brackets))
        ):
            advice = (
                r"write \mathbb{E} for an expectation, \cdot for a product or round brackets for a function"
            )
            raise self.source.error(f"unknown function {symbol.text}; {advice}", symbol.position, "ambiguous")
        return None

    def _operator(self, operator: Node) -> Node:
        name = operator.text
        if name in ("lim", "partial", "arg"):
            raise self.source.unsupported(
                "a limit" if name == "lim" else "this derivative" if name == "partial" else "arg",
                operator.position,
            )
        if name == "integral":
            kind = (
                "ambiguous"
                if self.scope.is_strict and operator.label.startswith("ambiguous")
                else "an integral"
            )
            raise self.source.error(operator.label, operator.position, kind)
        if name == "indicator":
            return self._indicator(operator)
        if self.pending and not _is_juxtaposed(self.pending[-1]) or not self.pending:
            raise self.source.error(f"{name} has no argument", operator.position)
        if name in MEANS:
            return self._mean(operator)
        if operator.label:
            raise self.source.unsupported("a mark on an operator", operator.position)
        if name in _PREFIXES:
            return self._prefix(operator)[0]
        if name == "nabla":
            return self._gradient(operator)
        if not operator.args[0].args and name in ("sum", "product"):
            operator = with_implicit_index(operator, self.pending, self.scope)
        return self._big(operator) if operator.args[0].args else self._extreme(operator)

    def _indicator(self, operator: Node) -> Node:
        lower, upper = operator.args
        brackets = None if lower.args else self._following(*_GROUPING)
        events = [bare(part) for part in (_first_list(brackets.args[0]) if brackets else lower).args]
        is_vector = operator.label == "bold" and not any(
            node.kind == "chain" for event in events for node in walk(event)
        )
        if is_vector and not any(event.text[:1].isupper() for event in events) or not events:
            self.scope.lacks_laws("the vector of ones", operator.position)
            ones = Node(
                "opaque", operator.position, tuple(map(self.scope.expression, lower.args)), "ones", "vector"
            )
            is_transposed = len(upper.args) == 1 and is_special(upper.args[0], "transpose")
            if upper.args and not is_transposed:
                raise self.source.unsupported("a mark on an operator", operator.position)
            return Node("transposed", operator.position, (ones,)) if is_transposed else ones
        if upper.args or lower.args and self._following("()") and holds_arguments(self.pending[-1].args[0]):
            raise self.source.unsupported("an indicator as a function", operator.position)
        after = self.pending.pop().args[1:] if brackets else ()
        event = conjunction(
            self.scope.statements(brackets.args[0].args[0] if brackets else lower), operator.position
        )
        return with_postfix(operation("indicator", event), after, self.scope)

    def _mean(self, operator: Node) -> Node:
        """Brackets end the argument. Without them, and in `E(X - a)^2`, it runs to the next mean."""
        brackets = self._following(*_GROUPING)
        if (
            brackets
            and operator.text == "E"
            and brackets.args[0].text == "()"
            and brackets.args[0].args[0].kind == "list"
        ):
            goes_on = (
                len(self.pending) > 1
                and _is_juxtaposed(self.pending[-2])
                and not _is_operator(self.pending[-2], *MEANS)
            )
            is_sum = needs_brackets(as_item(brackets.args[0]))
            if (
                len(brackets.args) > 1
                and not is_sum
                and not holds_arguments(brackets.args[0])
                and self.scope.is_strict
            ):
                raise self.source.ambiguous("the mean of a power", "a power of the mean", brackets.position)
            if is_sum and goes_on or len(brackets.args) > 1 and not holds_arguments(brackets.args[0]):
                brackets = None
        if brackets:
            self.pending.pop()
            return with_postfix(
                mean(operator, brackets.args[0].args[0], self.scope), brackets.args[1:], self.scope
            )
        if operator.text in ("P", "Cov"):
            raise self.source.error("expected brackets after this sign", operator.position)
        items = [self.pending.pop()._replace(text="")]
        while self.pending:
            is_open = any(_is_operator(item, *BINDING_OPERATORS) for item in items) or _is_operator(items[-1])
            if _is_operator(self.pending[-1], *MEANS) and not is_open:
                break
            items.append(self.pending.pop())
        return mean(
            operator,
            Node("list", operator.position, (Node("row", items[0].position, tuple(items)),)),
            self.scope,
        )

    def _gradient(self, operator: Node) -> Node:
        item = self.pending.pop()
        brackets = self._following("()")
        if item.args[0].kind == "symbol" and brackets and len(item.args) == 1:
            self.pending.pop()
            value, after = self._application(item, as_item(brackets.args[0])), brackets.args[1:]
        elif item.args[0].kind == "brackets" and item.args[0].text in _GROUPING and len(item.args) == 1:
            value, after = sole(item.args[0].args[0], self.scope), ()
        else:
            raise self.source.unsupported("a gradient without its point", operator.position)
        return with_postfix(gradient(operator, value, self.scope), after, self.scope)

    def _extreme(self, operator: Node) -> Node:
        """`\\max(a, b)`, `\\max\\{f(x) : x \\in S\\}` or `\\max\\{a_1, \\dots, a_n\\}`."""
        brackets, scope = self._following(*_GROUPING), self.scope
        if brackets is None or operator.args[1].args or operator.text not in _EXTREMES:
            raise self.source.error(
                f"give {operator.text} its range, or brackets",
                operator.position,
                "a range that is not written",
            )
        inside = self.pending.pop().args[0].args[0]
        if inside.kind == "given":
            return with_postfix(
                enclosures.image_operator(operator.text, inside, scope), brackets.args[1:], scope
            )
        if len(inside.args) < 2:
            raise self.source.error(f"{operator.text} takes at least two arguments", operator.position)
        name = _EXTREMES[operator.text]
        bound = "supremum" if name == "max" else "infimum"
        parts = [
            enclosures.run_over(bound, part, scope) if isinstance(part, Run) else scope.expression(part)
            for part in with_runs(inside.args, scope)
        ]
        return with_postfix(reduce(lambda a, b: operation(name, a, b), parts), brackets.args[1:], scope)

    def _prefix(self, operator: Node) -> tuple[Node, bool]:
        """A function such as `\\log` with its argument, and whether a bracket ended that."""
        scope = self.scope
        if not self.pending or not _is_juxtaposed(self.pending[-1]):
            raise self.source.error(f"{operator.text} has no argument", operator.position)
        item = self.pending[-1]
        if self._following(*_GROUPING):
            self.pending.pop()
            argument = sole(item.args[0].args[0], scope)
            value = calls.elementary(operator, argument, scope)
            if len(item.args) > 1 and scope.notation == "latex" and operator.text not in ("trace", "rank"):
                inner = calls.elementary(operator, with_postfix(argument, item.args[1:], scope), scope)
                raise scope.ambiguous(inner, with_postfix(value, item.args[1:], scope), item.position)
            return with_postfix(value, item.args[1:], scope), True
        if _is_operator(item, *_PREFIXES) and not item.label:
            argument, is_closed = self._prefix(self.pending.pop().args[0])
        else:
            argument, is_closed = (
                self._signed(item, self._factor()),
                item.args[0].kind == "braces" and not scope.is_strict,
            )
        value = calls.elementary(operator, argument, scope)
        if operator.text == "sqrt" and len(item.args) > 1 and argument.kind == "power":
            outer = argument.with_args(operation("sqrt", argument.args[0]), argument.args[1])
            raise scope.ambiguous(value, outer, item.position)
        following = self.pending[-1] if self.pending else None
        if following and not is_closed:
            is_quotient = following.text == "/" and operator.text != "sqrt"
            if is_quotient or _is_juxtaposed(following) and not _is_operator(following):
                rest, joint = self._factor(), "/" * is_quotient
                inner = calls.elementary(operator, _times(argument, rest, joint), scope)
                raise scope.ambiguous(inner, _times(value, rest, joint), following.position)
        return value, is_closed

    def _big(self, operator: Node) -> Node:
        """A sum or the like runs to the end of the row, or to a later one that does not use its index."""
        scope, name, body = self.scope, operator.text, self.pending[::-1]
        with scope.binding(variables_of(operator, body, scope)) as variables:
            domains = domains_of(operator, variables, body, scope)
            factors = self._factors()

        def reaching(count: int) -> Node:
            return over(name, domains, product(factors[:count]), scope)

        using = [
            place
            for place, (_, value) in enumerate(factors)
            if any(uses(value, variable) for variable in variables)
        ]
        used = max(using, default=0) + 1
        if used == len(factors):
            return reaching(used)
        outside = product([(operator, reaching(used)), *factors[used:]])
        if _is_operator(factors[used][0], *BINDING_OPERATORS):
            return outside
        if (
            name == "product"
            and not scope.is_strict
            and (factors[used][0].text or factors[used][0].args[0].kind in ("brackets", "fraction"))
        ):
            scope.guess(
                variables[0].text,
                "reach",
                "a product is read as ending with the last factor that has its index",
            )
            return outside
        if name == "product":
            raise scope.ambiguous(reaching(len(factors)), outside, factors[used][0].position)
        return reaching(len(factors))


def _first_list(brackets: Node) -> Node:
    inside = brackets.args[0]
    return inside.args[0] if inside.kind == "given" else inside


def _begins_with_sign(braces: Node) -> bool:
    """Braces do not print, so `a \\textcolor{red}{+ b}` looks like a sum."""
    inside = braces.args[0]
    return inside.kind == "signed" and inside.position != inside.args[0].position


def _is_variable_e(scope: Scope) -> bool:
    return "e" in scope.bound or not scope.is_strict and scope.is_declared("e")
