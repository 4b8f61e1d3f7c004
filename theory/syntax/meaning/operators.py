"""How far `\\log`, `\\sum`, `E` and the like reach in a row, and when that is ambiguous."""

from __future__ import annotations

from functools import reduce

from specbound.theory.syntax.meaning import calls, enclosures
from specbound.theory.syntax.meaning.domains import domains_of, over, variables_of, with_implicit_index
from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.enclosures import sole, with_postfix
from specbound.theory.syntax.meaning.gradients import gradient
from specbound.theory.syntax.meaning.items import (
    GROUPING,
    Items,
    first_list,
    is_juxtaposed,
    is_operator,
    product,
    signed,
    times,
)
from specbound.theory.syntax.meaning.letters import application
from specbound.theory.syntax.meaning.means import MEANS, mean
from specbound.theory.syntax.meaning.scope import conjunction, operation, uses
from specbound.theory.syntax.meaning.usage import holds_arguments, needs_brackets
from specbound.theory.syntax.parsing.mentions import BINDING_OPERATORS, mentions
from specbound.theory.syntax.parsing.spellings import OPAQUE_PREFIXES, PREFIXES
from specbound.theory.syntax.parsing.tree import (
    Node,
    as_item,
    bare,
    is_special,
    walk,
)

_PREFIXES = (*PREFIXES, *OPAQUE_PREFIXES, "sqrt", "abs", "ceil", "floor", "trace", "rank")


_EXTREMES = {"max": "max", "sup": "max", "min": "min", "inf": "min"}


def read_operator(row: Items, operator: Node) -> Node:
    name = operator.text
    if name in ("lim", "partial", "arg"):
        raise row.source.unsupported(
            "a limit" if name == "lim" else "this derivative" if name == "partial" else "arg",
            operator.position,
        )
    if name == "integral":
        kind = (
            "ambiguous" if row.scope.is_strict and operator.label.startswith("ambiguous") else "an integral"
        )
        raise row.source.error(operator.label, operator.position, kind)
    if name == "indicator":
        return _indicator(row, operator)
    if row.pending and not is_juxtaposed(row.pending[-1]) or not row.pending:
        raise row.source.error(f"{name} has no argument", operator.position)
    if name in MEANS:
        return _mean(row, operator)
    if operator.label:
        raise row.source.unsupported("a mark on an operator", operator.position)
    if name in _PREFIXES:
        return _prefix(row, operator)[0]
    if name == "nabla":
        return _gradient(row, operator)
    if not operator.args[0].args and name in ("sum", "product"):
        operator = with_implicit_index(operator, row.pending, row.scope)
    return _big(row, operator) if operator.args[0].args else _extreme(row, operator)


def _indicator(row: Items, operator: Node) -> Node:
    lower, upper = operator.args
    brackets = None if lower.args else row.following(*GROUPING)
    events = [bare(part) for part in (first_list(brackets.args[0]) if brackets else lower).args]
    is_vector = operator.label == "bold" and not any(
        node.kind == "chain" for event in events for node in walk(event)
    )
    if is_vector and not any(event.text[:1].isupper() for event in events) or not events:
        row.scope.lacks_laws("the vector of ones", operator.position)
        ones = Node(
            "opaque", operator.position, tuple(map(row.scope.expression, lower.args)), "ones", "vector"
        )
        is_transposed = len(upper.args) == 1 and is_special(upper.args[0], "transpose")
        if upper.args and not is_transposed:
            raise row.source.unsupported("a mark on an operator", operator.position)
        return Node("transposed", operator.position, (ones,)) if is_transposed else ones
    if upper.args or lower.args and row.following("()") and holds_arguments(row.pending[-1].args[0]):
        raise row.source.unsupported("an indicator as a function", operator.position)
    after = row.pending.pop().args[1:] if brackets else ()
    event = conjunction(
        row.scope.statements(brackets.args[0].args[0] if brackets else lower), operator.position
    )
    return with_postfix(operation("indicator", event), after, row.scope)


def _mean(row: Items, operator: Node) -> Node:
    """Brackets end the argument. Without them, and in `E(X - a)^2`, it runs to the next mean."""
    brackets = row.following(*GROUPING)
    if (
        brackets
        and operator.text == "E"
        and brackets.args[0].text == "()"
        and brackets.args[0].args[0].kind == "list"
    ):
        goes_on = (
            len(row.pending) > 1
            and is_juxtaposed(row.pending[-2])
            and not is_operator(row.pending[-2], *MEANS)
        )
        is_sum = needs_brackets(as_item(brackets.args[0]))
        if (
            len(brackets.args) > 1
            and not is_sum
            and not holds_arguments(brackets.args[0])
            and row.scope.is_strict
        ):
            raise row.source.ambiguous("the mean of a power", "a power of the mean", brackets.position)
        if is_sum and goes_on or len(brackets.args) > 1 and not holds_arguments(brackets.args[0]):
            brackets = None
    if brackets:
        row.pending.pop()
        return with_postfix(mean(operator, brackets.args[0].args[0], row.scope), brackets.args[1:], row.scope)
    if operator.text in ("P", "Cov"):
        raise row.source.error("expected brackets after this sign", operator.position)
    items = [row.pending.pop()._replace(text="")]
    while row.pending:
        is_open = any(is_operator(item, *BINDING_OPERATORS) for item in items) or is_operator(items[-1])
        if is_operator(row.pending[-1], *MEANS) and not is_open:
            break
        items.append(row.pending.pop())
    return mean(
        operator,
        Node("list", operator.position, (Node("row", items[0].position, tuple(items)),)),
        row.scope,
    )


def _gradient(row: Items, operator: Node) -> Node:
    item = row.pending.pop()
    brackets = row.following("()")
    if item.args[0].kind == "symbol" and brackets and len(item.args) == 1:
        row.pending.pop()
        value, after = application(row, item, as_item(brackets.args[0])), brackets.args[1:]
    elif item.args[0].kind == "brackets" and item.args[0].text in GROUPING and len(item.args) == 1:
        value, after = sole(item.args[0].args[0], row.scope), ()
    else:
        raise row.source.unsupported("a gradient without its point", operator.position)
    return with_postfix(gradient(operator, value, row.scope), after, row.scope)


def _extreme(row: Items, operator: Node) -> Node:
    """`\\max(a, b)`, `\\max\\{f(x) : x \\in S\\}` or `\\max\\{a_1, \\dots, a_n\\}`."""
    brackets, scope = row.following(*GROUPING), row.scope
    if brackets is None or operator.args[1].args or operator.text not in _EXTREMES:
        raise row.source.error(
            f"give {operator.text} its range, or brackets",
            operator.position,
            "a range that is not written",
        )
    inside = row.pending.pop().args[0].args[0]
    if inside.kind == "given":
        return with_postfix(enclosures.image_operator(operator.text, inside, scope), brackets.args[1:], scope)
    if len(inside.args) < 2:
        raise row.source.error(f"{operator.text} takes at least two arguments", operator.position)
    name = _EXTREMES[operator.text]
    bound = "supremum" if name == "max" else "infimum"
    parts = [
        enclosures.run_over(bound, part, scope) if isinstance(part, Progression) else scope.expression(part)
        for part in with_runs(inside.args, scope)
    ]
    return with_postfix(reduce(lambda a, b: operation(name, a, b), parts), brackets.args[1:], scope)


def _prefix(row: Items, operator: Node) -> tuple[Node, bool]:
    """A function such as `\\log` with its argument, and whether a bracket ended that."""
    scope = row.scope
    if not row.pending or not is_juxtaposed(row.pending[-1]):
        raise row.source.error(f"{operator.text} has no argument", operator.position)
    item = row.pending[-1]
    if row.following(*GROUPING):
        row.pending.pop()
        argument = sole(item.args[0].args[0], scope)
        value = calls.elementary(operator, argument, scope)
        if len(item.args) > 1 and scope.notation == "latex" and operator.text not in ("trace", "rank"):
            inner = calls.elementary(operator, with_postfix(argument, item.args[1:], scope), scope)
            raise scope.ambiguous(inner, with_postfix(value, item.args[1:], scope), item.position)
        return with_postfix(value, item.args[1:], scope), True
    if is_operator(item, *_PREFIXES) and not item.label:
        argument, is_closed = _prefix(row, row.pending.pop().args[0])
    else:
        argument, is_closed = (
            signed(item, row.factor()),
            item.args[0].kind == "braces" and not scope.is_strict,
        )
    value = calls.elementary(operator, argument, scope)
    if operator.text == "sqrt" and len(item.args) > 1 and argument.kind == "power":
        outer = argument.with_args(operation("sqrt", argument.args[0]), argument.args[1])
        raise scope.ambiguous(value, outer, item.position)
    following = row.pending[-1] if row.pending else None
    if following and not is_closed:
        is_quotient = following.text == "/" and operator.text != "sqrt"
        if is_quotient or is_juxtaposed(following) and not is_operator(following):
            rest, joint = row.factor(), "/" * is_quotient
            inner = calls.elementary(operator, times(argument, rest, joint), scope)
            is_last = not row.pending or not is_juxtaposed(row.pending[-1])
            if is_quotient and is_last and not scope.is_strict and (usual := _usual_quotient(argument, rest)):
                stem = min(mentions(following))
                scope.guess(stem, "reach", f"the divisor {stem} is read as {usual} the {operator.text}")
                return inner if usual == "inside" else times(value, rest, joint), True
            raise scope.ambiguous(inner, times(value, rest, joint), following.position)
    return value, is_closed


def _big(row: Items, operator: Node) -> Node:
    """A sum or the like runs to the end of the row, or to a later one that does not use its index."""
    scope, name, body = row.scope, operator.text, row.pending[::-1]
    with scope.binding(variables_of(operator, body, scope)) as variables:
        domains = domains_of(operator, variables, body, scope)
        factors = row.factors()

    def reaching(count: int) -> Node:
        return over(name, domains, product(factors[:count]), scope)

    using = [
        place
        for place, (_, value) in enumerate(factors)
        if any(uses(value, variable) for variable in variables)
    ]
    used = max(using, default=0 if name in ("sum", "product") else len(factors) - 1) + 1
    if used == len(factors):
        return reaching(used)
    outside = product([(operator, reaching(used)), *factors[used:]])
    if is_operator(factors[used][0], *BINDING_OPERATORS):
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


def _usual_quotient(top: Node, bottom: Node) -> str:
    """Authors write `\\log 1/\\delta` for log(1/delta), and `\\log T / n` for log(T)/n."""
    top, bottom = (part.args[0] if part.kind == "component" else part for part in (top, bottom))
    is_small = bottom.text.partition("_")[0] in ("delta", "epsilon", "varepsilon")
    if bottom.kind not in ("sym", "bound") or top.kind not in ("number", "sym", "bound"):
        return ""
    return {(True, True): "inside", (False, False): "outside"}.get((top.kind == "number", is_small), "")
