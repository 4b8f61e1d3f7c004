"""The functions of the claim language. Every operator of the signature can be called by its name."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from specbound.theory.logic.signature import SIGNATURE
from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.enclosures import run_over
from specbound.theory.syntax.meaning.means import whole_mean
from specbound.theory.syntax.meaning.scope import NameScope, conjunction, number, operation
from specbound.theory.syntax.parsing.spellings import OPAQUE_PREFIXES
from specbound.theory.syntax.parsing.tree import Node, bare, is_special, is_variable

_ALIASES = {
    "ln": "log", "Abs": "abs", "Min": "min", "Max": "max",
    "ceiling": "ceil", "grad": "gradient", "tr": "trace",
    "dot": "inner", "Var": "variance", "Cov": "covariance", "Pr": "probability", "sup": "supremum",
    "inf": "infimum", "card": "cardinality",
}  # fmt: skip
_RANGED = {"Sum": "sum", "Product": "product", "Integral": "integral"}
_OVER_SETS = ("supremum", "infimum", "has_supremum", "has_infimum", "exists")
_MEANS = ("expectation", "probability", "variance", "covariance")
_PROPERTIES = ("convex", "concave", "differentiable", "strongly_convex", "smooth", "lipschitz", "gradient")
_OWN = (*_RANGED, "forall", "function", "random", "frobenius_norm", "symmetric", "cosh", "sinh", "tanh")
# These are written with signs, or under another name.
_NOT_CALLED = {
    "num",
    "pi",
    "neg",
    "add",
    "sub",
    "mul",
    "div",
    "pow",
    "le",
    "lt",
    "ge",
    "gt",
    "eq",
    "ne",
    "lesssim",
}
_NOT_CALLED |= {"sum", "product", "integral"}
FUNCTIONS = frozenset((*SIGNATURE, *_ALIASES, *_OWN)) - _NOT_CALLED
# Before objects came, these names could not be a family's.
RESERVED = frozenset(
    {
        "sqrt",
        "log",
        "ln",
        "exp",
        "abs",
        "Abs",
        "floor",
        "ceil",
        "ceiling",
        "min",
        "Min",
        "max",
        "Max",
        "integer",
    }
    | {*_RANGED, "increasing", "decreasing", "forall", "implies", "function"}
    | {"power_defined", "continuous", "derivative", "integrable"}
)
_NORM_ORDERS = {"1": "1", "2": "2", "oo": "infinity", "inf": "infinity", "infinity": "infinity"}


def is_known(name: str, scope: NameScope) -> bool:
    """In LaTeX, a paper's own `\\mathrm{range}` is not the language's."""
    is_available = scope.notation != "latex" or name in _IN_LATEX
    return name in FUNCTIONS and is_available and name not in scope.facts.functions


_IN_LATEX = {
    *RESERVED,
    *_PROPERTIES,
    "random",
    "independent",
    "factorial",
    "binomial",
    "symmetric",
    "norm",
    "inner",
}
_IN_LATEX |= {"transpose", "grad"}


def refuse_misspelling(name: str, position: int, scope: NameScope) -> None:
    if scope.is_strict and name not in scope.facts.functions:
        for known in sorted(FUNCTIONS):
            if known.lower() == name.lower() and known != name:
                raise scope.source.error(f"unknown function {name}; did you mean {known}?", position)


def call(written: str, inside: Node, position: int, scope: NameScope) -> Node:
    if inside.kind != "list":
        raise scope.source.error(f"expected the arguments of {written}", position)
    name, parts = _ALIASES.get(written, written), inside.args
    if name in ("min", "max", "forall", "implies") and len(parts) < 2:
        raise scope.source.error(f"{name} takes at least two arguments", position)
    return _called(name, parts, position, scope)._replace(position=position)


def _called(name: str, parts: Sequence[Node], position: int, scope: NameScope) -> Node:
    is_over_domain = bool(parts) and len(_tuple(parts[-1])) > 1
    if name in _RANGED or name in (*_OVER_SETS, *_MEANS) and is_over_domain:
        return _over_domain(name, parts, position, scope)
    if name == "independent" and len(parts) == 2 and len(_tuple(parts[1])) == 3:
        family = _over_domain("Sum", parts, position, scope)._replace(text="independent_family")
        return conjunction([Node("random", position, (family.args[2],), name), family], position)
    if name == "forall":
        return _for_all(parts, scope)
    if name == "function":
        _expect(len(parts) == 2, "function(variable, expression)", position, scope)
        with scope.binding([_untyped(parts[0])]) as (variable,):
            return Node("lambda", position, (_typed(variable, parts[0]), scope.expression(parts[1])))
    if name in ("random", "independent") and not any(bare(part).text == "function" for part in parts):
        return _of_random_values(name, parts, position, scope)
    if name in _PROPERTIES and parts and bare(parts[0]).kind in ("name", "symbol", "family"):
        variable = scope.new_variable("z", position)
        value = scope.applied(_function_named(bare(parts[0]), scope), [variable])
        return _checked(
            name,
            [Node("lambda", position, (variable, value)), *map(scope.expression, parts[1:])],
            position,
            scope,
        )
    if name == "norm" and len(parts) == 2 and (order := _NORM_ORDERS.get(bare(parts[1]).text)):
        return Node("norm", position, (scope.expression(parts[0]),), order)
    return _of_values(name, [scope.expression(part) for part in parts], position, scope)


def _function_named(tree: Node, scope: NameScope) -> Node:
    return scope.variable(tree.text, tree.position) if is_variable(tree) else scope.expression(tree)


def _of_values(name: str, values: list[Node], position: int, scope: NameScope) -> Node:
    if name in ("min", "max", "and", "or") and len(values) > 1:
        return reduce(lambda first, second: operation(name, first, second), values)
    if name == "implies":
        return Node("implies", position, (conjunction(values[:-1], position), values[-1]))
    if name in _MEANS and len(values) == 1 + (name == "covariance"):
        return whole_mean(name, position, *values)
    if name in ("increasing", "decreasing"):
        is_moving = len(values) == 2 and values[1].kind in ("sym", "component")
        _expect(is_moving, f"{name}(expression, variable)", position, scope)
    if name == "norm" and len(values) in (1, 2):
        return Node("norm", position, tuple(values), "p" if len(values) == 2 else "", "called")
    if name in ("frobenius_norm", "symmetric", "cosh", "sinh", "tanh", "abs", "transpose"):
        _expect(len(values) == 1, f"{name}(expression)", position, scope)
        (value,) = values
        if name == "frobenius_norm":
            return Node("norm", position, (value,), "frobenius")
        if name == "symmetric":
            return Node("compare", position, (operation("transpose", value), value), "eq")
        if name in ("abs", "transpose"):
            return Node("abs" if name == "abs" else "transposed", position, (value,))
        return _hyperbolic(name, value)
    if name == "inner" and len(values) == 2:
        return Node("inner", position, tuple(values))
    return _checked(name, values, position, scope)


def _checked(name: str, values: Sequence[Node], position: int, scope: NameScope) -> Node:
    wanted = SIGNATURE[name].arguments
    placeholders = ["function(x, ...)" if "->" in sort else "expression" for sort in wanted]
    fits = len(values) == len(wanted) and all(
        ("->" in sort) == (value.kind == "lambda") for sort, value in zip(wanted, values, strict=True)
    )
    _expect(fits, f"{name}({', '.join(placeholders)})", position, scope)
    return operation(name, *values)


def _expect(holds: bool, form: str, position: int, scope: NameScope) -> None:
    if not holds:
        raise scope.source.error(f"expected {form}", position)


def _tuple(tree: Node) -> Sequence[Node]:
    tree = bare(tree)
    if tree.kind == "brackets" and tree.text == "()" and tree.args[0].kind == "list":
        return tree.args[0].args
    return tree.args if tree.kind == "group" else [tree]


def _untyped(tree: Node) -> Node:
    return bare(tree.args[0] if tree.kind == "typed" else tree)


def _typed(variable: Node, tree: Node) -> Node:
    return (
        Node("sorted", variable.position, (variable,), tree.text, "binder")
        if tree.kind == "typed"
        else variable
    )


def _over_domain(name: str, parts: Sequence[Node], position: int, scope: NameScope) -> Node:
    """`Sum(body, (k, 1, n))`, `sup(body, (h, H))` or `expectation(body, (x, D))`."""
    domain = _tuple(parts[-1]) if parts else []
    sizes = (3,) if name in ("Product", "Integral") else (2,) if name in _MEANS else (2, 3)
    is_fit = (
        len(parts) == 2 + (name == "covariance")
        and len(domain) in sizes
        and bare(domain[0]).kind in ("name", "symbol")
    )
    _expect(
        is_fit, f"{name}(expression, (variable, {'from, to' if name in _RANGED else 'set'}))", position, scope
    )
    is_series = name == "Sum" and len(domain) == 3 and _is_infinity(bare(domain[2]), scope)
    limits = [scope.expression(limit) for limit in domain[1 : 2 if is_series else 3]]
    elements = Node("range", position, tuple(limits)) if len(domain) == 3 else limits[0]
    with scope.binding([bare(domain[0])]) as (variable,):
        bodies = [scope.expression(part) for part in parts[:-1]]
    if name in _MEANS:
        return Node(
            "mean",
            position,
            (Node("drawn", position, (elements, variable)), Node("list", position), *bodies),
            name,
        )
    return Node("over", position, (variable, elements, *bodies), _RANGED.get(name, name))


def _is_infinity(limit: Node, scope: NameScope) -> bool:
    """`oo` is a variable in a problem that has it anywhere but as a sum's upper limit."""
    return (
        is_special(limit, "infinity")
        or is_variable(limit)
        and limit.text == "oo"
        and not scope.names.usage.has_variable_oo
    )


def _for_all(parts: Sequence[Node], scope: NameScope) -> Node:
    written = _tuple(parts[0])
    subjects = [_untyped(part) for part in written]
    families = [subject for subject in subjects if subject.kind == "family"]
    if any(subject.kind not in ("name", "symbol", "family") for subject in subjects):
        raise scope.source.error("forall begins with a variable, or several in brackets", parts[0].position)
    with scope.binding([subject for subject in subjects if subject not in families]) as variables:
        *premises, statement = map(scope.expression, parts[1:])
        unread = iter(variables)
        bound = [scope.expression(subject) if subject in families else next(unread) for subject in subjects]
    if premises:
        statement = Node(
            "implies", statement.position, (conjunction(premises, statement.position), statement)
        )
    for variable, part in reversed(list(zip(bound, written, strict=True))):
        variable = variable.args[0] if variable.kind == "component" else variable
        statement = Node("forall", variable.position, (_typed(variable, part), statement))
    return statement


def _of_random_values(name: str, parts: Sequence[Node], position: int, scope: NameScope) -> Node:
    """`random(X, Y)` states nothing. `independent(X, Y, Z)` is each pair, and a numbered list a family."""
    members = [
        run_over("independent_family", part, scope)
        if isinstance(part, Progression)
        else scope.expression(part)
        for part in with_runs(parts, scope)
    ]
    runs = [member for member in members if member.kind == "over" and member.text == "independent_family"]
    values = [member.args[2] if member in runs else member for member in members]
    statements = [Node("random", position, tuple(values), name)]
    if name == "independent":
        _expect(
            len(members) == 1 if runs else len(members) > 1,
            "independent(X, Y) or independent(X_1, \\dots, X_n)",
            position,
            scope,
        )
        statements += runs or [
            whole_mean("independent", position, *pair) for pair in combinations(members, 2)
        ]
    elif any(value.kind not in ("sym", "component", "applied") for value in values):
        raise scope.source.error("expected random(X, Y), with the names of the random values", position)
    else:
        statements = [Node("random", position, tuple(members), name)]
    return conjunction(statements, position)


def _hyperbolic(name: str, argument: Node) -> Node:
    position = argument.position
    halves = (
        operation("exp", argument),
        operation("exp", Node("negative", position, (argument,), label="apart")),
    )
    total, difference, two = Node("add", position, halves), Node("sub", position, halves), number(2, position)
    top, bottom = {"cosh": (total, two), "sinh": (difference, two), "tanh": (difference, total)}[name]
    return quotient(top, bottom)


def quotient(top: Node, bottom: Node) -> Node:
    return Node("quotient", top.position, (top, bottom))


def elementary(operator: Node, argument: Node, scope: NameScope) -> Node:
    """`\\log`, `\\exp` and the like, with the base below and the power above the sign."""
    name, (lower, upper), position = (
        _ALIASES.get(operator.text, operator.text),
        operator.args,
        operator.position,
    )
    if lower.args and name != "log" or len(lower.args) > 1 or len(upper.args) > 1:
        raise scope.source.error("only a variable may have a subscript or a mark", position)
    if name in OPAQUE_PREFIXES:
        scope.lacks_laws(f"the function {name}", position)
        value = Node("opaque", position, (argument,), name, "real")
    else:
        value = _of_values(name, [argument], position, scope)
    if lower.args:
        value = quotient(value, operation("log", scope.expression(lower.args[0])))
    if not upper.args:
        return value
    power = scope.expression(upper.args[0])
    if power.kind == "negative":
        raise scope.source.ambiguous(f"the inverse of {name}", "its reciprocal", position)
    return Node("power", position, (value, power))
