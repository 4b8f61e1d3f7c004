"""What stands between brackets or bars, with the scripts after it."""

from __future__ import annotations

from collections.abc import Sequence

from specbound.theory.syntax.meaning import sets
from specbound.theory.syntax.meaning.domains import domains_of, over, variables_of
from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.facts import VALUE
from specbound.theory.syntax.meaning.scope import NameScope, compared, number, opaque, operation
from specbound.theory.syntax.parsing.tree import Node, bare, is_special, is_variable, items_of, walk

_ROUNDING = {"⌈⌉": "ceil", "⌊⌋": "floor"}
# The subscripts of norms, as `_spelled` gives them.
_NORMS = {
    "2": "2", "ell 2": "2", "1": "1", "ell 1": "1", "infinity": "infinity", "ell infinity": "infinity",
    "F": "frobenius", "F_rm": "frobenius", "F_sf": "frobenius", "Fro": "frobenius", "fro": "frobenius",
    "H S": "frobenius", "HS": "frobenius", "o p": "spectral", "op": "spectral", "op_sf": "spectral",
    "S infinity": "spectral",
    "spec": "spectral", "2 to 2": "spectral", "2 , 1": "norm_2_1", "1 , 1": "norm_1_1",
    "2 to infinity": "norm_2_inf", "2 , infinity": "norm_2_inf", "nuc": "nuclear", "trace": "nuclear",
}  # fmt: skip


def enclosed(item: Node, scope: NameScope) -> Node:
    nucleus, *postfix = item.args
    inside = nucleus.args[0]
    if nucleus.text == "‖‖":
        kind = postfix.pop(0) if postfix and postfix[0].kind in ("subscript", "mark") else None
        value = norm(sole(inside, scope), kind, nucleus.position, scope)
    elif nucleus.text == "||":
        value = Node("abs", nucleus.position, (sole(inside, scope),))
    elif nucleus.text in _ROUNDING:
        value = operation(_ROUNDING[nucleus.text], sole(inside, scope))
    elif nucleus.text == "⟨⟩":
        value = _inner_product(inside, postfix, scope)
    elif nucleus.text == "{}" and postfix and postfix[0].kind == "subscript":
        return _indexed_collection(item, scope)
    else:
        value = _grouped(nucleus, scope)
    return with_postfix(value, postfix, scope)


def sole(inside: Node, scope: NameScope) -> Node:
    if inside.kind != "list" or len(inside.args) != 1:
        raise scope.source.error("expected an expression, not a list or a statement", inside.position)
    return scope.expression(inside.args[0])


def _grouped(brackets: Node, scope: NameScope) -> Node:
    inside = brackets.args[0]
    if inside.kind == "given":
        if brackets.text != "{}":
            raise scope.source.unsupported("a condition in brackets", inside.position)
        return sets.described_set(inside, scope) or _image(inside, scope)
    if len(inside.args) == 1:
        return scope.expression(inside.args[0])
    if brackets.text == "()":
        parts = arguments(inside, scope)
        is_run = len(parts) == 1
        return parts[0] if is_run else opaque("tuple", *parts)
    return sets.set_of_members(brackets, scope)


def image_operator(name: str, given: Node, scope: NameScope, body: Node | None = None) -> Node:
    """The operator over the conditions of `\\{f(x) : x \\in S\\}`, on `f(x)`, or on `body = f(x)`."""
    operator = Node("operator", given.position, (given.args[1], Node("list", 0)), name)
    with scope.binding(variables_of(operator, given.args[:1], scope)) as variables:
        domains = domains_of(operator, variables, given.args[:1], scope)
        value = sole(given.args[0], scope)
        return over(name, domains, value if body is None else compared("eq", body, value), scope)


def _image(given: Node, scope: NameScope) -> Node:
    member = scope.new_variable("z", given.position)
    return sets.such_that(member, image_operator("exists", given, scope, member))


def _indexed_collection(item: Node, scope: NameScope) -> Node:
    """`\\{z_i\\}_{i=1}^n`, which keeps its order."""
    nucleus, lower, *upper = item.args
    limit = Node("list", item.position, upper[0].args if upper and upper[0].kind == "power" else ())
    if len(upper) != len(limit.args) or nucleus.args[0].kind != "list":
        raise scope.source.error("syntax error", item.position)
    operator = Node("operator", item.position, (lower.args[0], limit), "sum")
    with scope.binding(variables_of(operator, [nucleus], scope)) as variables:
        (variable, elements, conditions), *others = domains_of(operator, variables, [nucleus], scope)
        member = _grouped(nucleus._replace(text="()"), scope)
    if others or conditions or elements is None:
        raise scope.source.unsupported("a collection with several indices", item.position)
    return Node("over", item.position, (variable, elements, member), "sequence")


def arguments(inside: Node, scope: NameScope) -> list[Node]:
    """A run such as `x_1, \\dots, x_n` is one argument."""
    if inside.kind == "given":
        return [argument for half in inside.args for argument in arguments(half, scope)]
    return [
        run_over("sequence", part, scope) if isinstance(part, Progression) else scope.expression(part)
        for part in with_runs(inside.args, scope)
    ]


def run_over(operator: str, run: Progression, scope: NameScope) -> Node:
    limits = Node(
        "range",
        run.low.position,
        (scope.expression(run.low), scope.expression(run.high)),
        "run",
        "down" * run.is_descending,
    )
    with scope.binding([run.index]) as (index,):
        return Node("over", run.low.position, (index, limits, scope.expression(run.pattern)), operator)


def _inner_product(inside: Node, postfix: list[Node], scope: NameScope) -> Node:
    halves = [part for half in inside.args for part in half.args] if inside.kind == "given" else inside.args
    if len(halves) != 2:
        raise scope.source.error("an inner product has two arguments", inside.position)
    operands = tuple(map(scope.expression, halves))
    if postfix and postfix[0].kind == "subscript":
        script = postfix.pop(0)
        if _NORMS.get(_spelled(script)) not in ("2", "frobenius"):
            return _named_by(script, "inner", operands, scope)
    return Node("inner", inside.position, operands)


def _spelled(script: Node) -> str:
    parts = []
    for node in walk(script):
        if node.kind == "list" and len(node.args) == 2:
            return " , ".join(map(_spelled, node.args))
        if node.kind == "chain":
            return f" {node.text} ".join(map(_spelled, node.args))
        if (
            node.kind in ("symbol", "number", "special", "operator", "mark", "fraction", "power")
            or len(node.args) > 1
            and node.kind == "signed"
        ):
            parts.append(node.text.replace("_infinity", " infinity") or node.kind)
    return " ".join(parts)


def norm(operand: Node, script: Node | None, position: int, scope: NameScope) -> Node:
    if script is None:
        return Node("norm", position, (operand,))
    kind = _NORMS.get(_spelled(script))
    if script.text == "_substar":
        return Node("norm", position, (operand,), "star")
    if kind:
        return Node("norm", position, (operand,), kind)
    index = bare(script.args[0].args[0]) if script.args and len(script.args[0].args) == 1 else script
    if (
        index.kind == "symbol"
        and len(index.args[0].args) == 1
        and index.text in ("S", "S_cal", "S_rm", "ell")
    ):
        kind = "p" if index.text == "ell" else "schatten"
        return Node("norm", position, (operand, scope.expression(index.args[0].args[0])), kind)
    is_order = is_variable(index) and index.text in ("p", "q", "r", "p'", "p_star")
    if (
        is_order
        or index.kind in ("number", "fraction")
        and index.text != "0"
        or any(item.text == "/" for item in items_of(index))
    ):
        return Node("norm", position, (operand, scope.expression(index)), "p")
    return _named_by(script, "norm", (operand,), scope)


def _named_by(script: Node, operator: str, operands: Sequence[Node], scope: NameScope) -> Node:
    """A norm or an inner product of which nothing is known. It depends on the symbols in its subscript."""
    scope.lacks_laws(f"this {'norm' if operator == 'norm' else 'inner product'}", script.position)
    index = bare(script.args[0].args[0]) if script.args and len(script.args[0].args) == 1 else script
    is_label = index.kind in ("mark", "number", "subscript", "chain", "operator")
    label = (
        "".join(part if part.isalnum() else "_" for part in _spelled(script)).strip("_") if is_label else "in"
    )
    parameters = [] if is_label else [scope.expression(index)]
    if is_label and any(scope.is_bound(node) for node in walk(script)):
        raise scope.source.unsupported("a norm with this subscript", script.position)
    return Node("opaque", operands[0].position, (*operands, *parameters), f"{operator}_{label}", "real")


def with_postfix(value: Node, postfix: Sequence[Node], scope: NameScope) -> Node:
    for after in postfix:
        if after.kind == "power":
            exponent = scope.expression(after.args[0])
            may_transpose = (exponent.kind, exponent.text, exponent.args) == ("sym", "T", ())
            value = Node("power", value.position, (value, exponent), label="T" * may_transpose)
        elif after.kind == "transpose":
            value = Node("transposed", after.position, (value,))
        elif after.kind == "factorial":
            value = operation("factorial", value)
        elif after.text in ("_plus", "_subplus"):
            value = operation("max", value, number(0, after.position))
        elif after.kind == "subscript" and after.args[0].kind == "list":
            value = Node("entry", value.position, (value, *_indices(after.args[0], scope)))
        else:
            raise scope.source.unsupported("a mark on what is not a letter", after.position)
    return value


def _indices(listed: Node, scope: NameScope) -> list[Node]:
    letters = items_of(listed.args[0]) if len(listed.args) == 1 else ()
    is_pair = len(letters) == 2 and not letters[1].text and all(is_variable(bare(item)) for item in letters)
    return [scope.expression(bare(index)) for index in (letters if is_pair else listed.args)]


def covering_number(name: str, inside: Node, scope: NameScope) -> Node | None:
    """`N(S, \\|\\cdot\\|, \\epsilon)` with its arguments in any order, if the set and the distance can be
    told.
    """
    parts = [bare(part) for part in inside.args] if inside.kind == "list" else []
    norms = [part for part in parts if _is_norm_of_a_dot(part)]
    named = [
        part
        for part in parts
        if scope.is_strict and len(parts) == 3 and is_variable(part) and part.text in ("d", "rho")
    ]
    distances = norms or named
    others = [part for part in parts if part not in distances]
    collections = [
        part
        for part in others
        if _looks_like_a_set(part, bool(distances) or name == "N_cal" and scope.is_strict, scope)
    ]
    if len(others) != 2 or len(distances) > 1 or len(collections) != 1 or not (distances or scope.is_strict):
        return None
    first, second = (scope.new_variable(letter, inside.position) for letter in ("u", "v"))
    if norms:
        script = norms[0].args[1] if norms[0].kind == "item" else None
        distance = norm(Node("sub", first.position, (first, second)), script, first.position, scope)
    elif named:
        distance = scope.applied(scope.expression(named[0]), [first, second])
    else:
        distance = Node("distance", first.position, (first, second))
    function = Node("lambda", first.position, (first, Node("lambda", first.position, (second, distance))))
    radius = next(part for part in others if part is not collections[0])
    return operation("covering_number", scope.expression(collections[0]), function, scope.expression(radius))


def _is_norm_of_a_dot(part: Node) -> bool:
    nucleus, *postfix = part.args if part.kind == "item" else [part]
    is_norm = (
        nucleus.kind == "brackets"
        and nucleus.text == "‖‖"
        and [after.kind for after in postfix] in ([], ["subscript"], ["mark"])
    )
    return is_norm and is_special(nucleus.args[0].args[0], "placeholder")


def _looks_like_a_set(part: Node, may_be_any_capital: bool, scope: NameScope) -> bool:
    if part.kind in ("brackets", "infix"):
        return part.text in ("{}", "union", "intersection")
    sort = scope.facts.declared.get((part.text, 0, VALUE), "")
    is_capital = part.text[:1].isupper() and may_be_any_capital and not sort
    return part.kind == "symbol" and (is_capital or "_cal" in part.text or sort.startswith("set of"))
