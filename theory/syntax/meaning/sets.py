"""Membership: in number sets, spaces, intervals, ranges of integers, and any other set."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.scope import NameScope, compared, conjunction, number, operation
from specbound.theory.syntax.parsing.mentions import introduced
from specbound.theory.syntax.parsing.tree import Node, bare, is_special, is_variable, items_of

NUMBER_SETS = ("R", "N", "Z")


def of_sort(subject: Node, sort: str) -> Node:
    """States nothing, and fixes a sort."""
    return Node("sorted", subject.position, (subject,), sort)


def in_range(subject: Node, low: Node, high: Node | None) -> list[Node]:
    below = [] if high is None else [compared("le", subject, high)]
    return [operation("integer", subject), compared("le", low, subject), *below]


def limits_of(collection: Node, scope: NameScope) -> tuple[Node, Node | None] | None:
    """The limits of `[n]`, `\\{1, \\dots, n\\}` or `\\{1, 2, \\dots\\}`."""
    collection = bare(collection)
    if collection.kind != "brackets" or collection.args[0].kind != "list":
        return None
    parts = collection.args[0].args
    if collection.text == "[]" and len(parts) == 1:
        return number(1, collection.position), scope.expression(parts[0])
    return counted(parts, scope) if collection.text == "{}" else None


def counted(parts: Sequence[Node], scope: NameScope) -> tuple[Node, Node | None] | None:
    """The limits of `1, \\dots, n`."""
    if not any(is_special(part, "ellipsis") for part in parts):
        return None
    if is_special(parts[-1], "ellipsis"):
        starts = [bare(part).text for part in parts[:-1]]
        is_counting = (
            all(map(str.isdigit, starts))
            and len(starts) > 1
            and int(starts[-1]) - int(starts[0]) == len(starts) - 1
        )
        return (scope.expression(parts[0]), None) if is_counting else None
    run, *others = with_runs(parts, scope)
    if others or not isinstance(run, Progression) or bare(run.pattern) != run.index:
        return None
    return scope.expression(run.low), scope.expression(run.high)


def membership(subject: Node, collection: Node, scope: NameScope) -> Node:
    return conjunction(_conditions(subject, collection, scope), subject.position)


def _conditions(subject: Node, tree: Node, scope: NameScope) -> list[Node]:
    collection = bare(with_plain_reals(tree) if scope.notation == "words" else tree)
    if collection.kind == "special" and collection.text in NUMBER_SETS:
        return _in_number_set(subject, collection, scope)
    if limits := limits_of(collection, scope):
        return in_range(subject, *limits)
    if collection.kind == "item" and [after.kind for after in collection.args] == ["brackets", "power"]:
        index = scope.new_variable("i", collection.position)
        dimension = scope.expression(collection.args[1].args[0])
        each = membership(operation("entry", subject, index), collection.args[0], scope)
        return [*_in_space(subject, [dimension]), _for_indices(index, dimension, each)]
    if collection.kind == "infix" and collection.text == "without":
        kept, *removed = (membership(subject, part, scope) for part in collection.args)
        return [kept, *(operation("not", part) for part in removed)]
    if collection.kind != "brackets" or collection.args[0].kind != "list":
        elements = scope.expression(tree)
        is_optimizer = elements.kind == "over" and elements.text in ("argmin", "argmax")
        return [compared("eq", subject, elements) if is_optimizer else operation("member", subject, elements)]
    parts = collection.args[0].args
    if collection.text == "{}":
        return [_among(subject, parts, scope)]
    if len(parts) != 2 or collection.text not in ("()", "[]", "(]", "[)"):
        raise scope.source.error(r"expected an interval, [n] or \{1, \dots, n\}", collection.position)
    low, high = parts
    is_open_below = [(item.label, item.args[0].text) for item in items_of(low)] == [("-", "infinity")]
    above = (
        []
        if is_open_below
        else [compared("le" if collection.text[0] == "[" else "lt", scope.expression(low), subject)]
    )
    below = (
        []
        if is_special(high, "infinity")
        else [compared("le" if collection.text[1] == "]" else "lt", subject, scope.expression(high))]
    )
    return [*above, *below] or [of_sort(subject, "real")]


def _for_indices(index: Node, count: Node, statement: Node) -> Node:
    inside = conjunction(in_range(index, number(1, index.position), count), index.position)
    return Node("forall", index.position, (index, Node("implies", index.position, (inside, statement))))


def _among(subject: Node, parts: Sequence[Node], scope: NameScope) -> Node:
    cases = []
    for part in with_runs(parts, scope):
        if isinstance(part, Progression):
            limits = Node(
                "range", part.low.position, (scope.expression(part.low), scope.expression(part.high))
            )
            with scope.binding([part.index]) as (index,):
                equation = compared("eq", subject, scope.expression(part.pattern))
            cases.append(Node("over", index.position, (index, limits, equation), "exists"))
        elif (items := items_of(part)) and len(items) == 2 and is_special(items[0], "plusminus"):
            size = scope.expression(Node("row", part.position, (items[1]._replace(text=""),)))
            cases += [
                compared("eq", subject, Node("negative", part.position, (size,))),
                compared("eq", subject, size),
            ]
        else:
            cases.append(compared("eq", subject, scope.expression(part)))
    return reduce(lambda first, second: operation("or", first, second), cases)


def _in_space(subject: Node, dimensions: Sequence[Node]) -> list[Node]:
    shape = operation("in_space" if len(dimensions) == 1 else "has_shape", subject, *dimensions)
    return [shape]


def _in_number_set(subject: Node, collection: Node, scope: NameScope) -> list[Node]:
    lower, upper = collection.args
    bound = _bound_of(collection, scope)
    if upper.args and collection.text == "R" and len(upper.args) == 1:
        dimensions = _dimensions(upper.args[0], scope)
        if not bound or len(dimensions) == 2 and not scope.is_strict:
            return _in_space(subject, dimensions)
        if len(dimensions) == 1:
            index = scope.new_variable("i", collection.position)
            each = compared(bound[0], operation("entry", subject, index), number(bound[1], index.position))
            return [*_in_space(subject, dimensions), _for_indices(index, dimensions[0], each)]
    if upper.args:
        raise scope.source.unsupported("a power of this set", collection.position)
    whole = [] if collection.text == "R" else [operation("integer", subject)]
    if bound and whole and bound[0] == "gt":
        bound = ("ge", 1)
    limited = [compared(bound[0], subject, number(bound[1], subject.position))] if bound else []
    return [*whole, *limited] or [of_sort(subject, "real")]


def _bound_of(collection: Node, scope: NameScope) -> tuple[str, int] | None:
    """The lower bound that a number set's letter and subscript state."""
    letter, script = collection.text, collection.label.replace("_subplus", "+").replace("_plus", "+")
    bounds = {">0": ("gt", 0), "++": ("gt", 0), ">=0": ("ge", 0), ">=1": ("ge", 1)}
    if letter == "N":
        bounds |= {"+": ("ge", 1), "_star": ("ge", 1), "0": ("ge", 0)}
    if script in bounds or not script and letter != "N":
        return bounds.get(script)
    if script == "+" and collection.args[1].args:
        return "ge", 0
    if script not in ("", "+", "_star"):
        raise scope.source.unsupported("a set of numbers with this subscript", collection.position)
    if scope.is_strict or script == "_star":
        advice = "write the bound as a subscript, as in _{>0} or _{\\ge 0}"
        raise scope.source.ambiguous("a set with 0", "one without", collection.position, advice)
    # The weaker hypothesis is safe for a proof, but 0 is no counterexample.
    scope.lacks_laws("a set that may or may not hold 0", collection.position)
    return "ge", 0


def _dimensions(exponent: Node, scope: NameScope) -> list[Node]:
    if (
        bare(exponent).kind == "brackets"
        and bare(exponent).text == "()"
        and len(bare(exponent).args[0].args) == 1
    ):
        exponent = bare(exponent).args[0].args[0]
    items = items_of(exponent)
    cuts = [place for place, item in enumerate(items) if item.text == "times"]
    if not cuts:
        if bare(exponent).kind == "signed" and any(
            item.text == "times" for row in bare(exponent).args for item in row.args
        ):
            raise scope.source.ambiguous(
                "a matrix", "a vector", exponent.position, "put each dimension in brackets"
            )
        return [scope.expression(exponent)]
    if len(cuts) > 1:
        raise scope.source.unsupported("a tensor", exponent.position)
    halves = (items[: cuts[0]], (items[cuts[0]]._replace(text=""), *items[cuts[0] + 1 :]))
    return [scope.expression(Node("row", half[0].position, half)) for half in halves]


def set_of_members(collection: Node, scope: NameScope) -> Node:
    """A set that is written out, as a term."""
    if (limits := limits_of(collection, scope)) and limits[1]:
        return operation("range", limits[0], limits[1])
    member = scope.new_variable("z", collection.position)
    return such_that(member, membership(member, collection, scope))


def such_that(variable: Node, condition: Node) -> Node:
    return operation("such_that", Node("lambda", variable.position, (variable, condition)))


def described_set(given: Node, scope: NameScope) -> Node | None:
    """`\\{x \\in S : P\\}` or `\\{x : P\\}`, where the variable stands first; None for an image."""
    left, right = given.args
    variables = introduced(left) if len(left.args) == 1 else []
    first = bare(left.args[0])
    is_image = first.kind != "chain" and [variable.label for variable in introduced(right)] not in (
        [],
        [first.label],
    )
    if len(variables) != 1 or is_image and not _only_compares(right):
        return None
    with scope.binding(variables) as (variable,):
        conditions = [*(scope.statements(left) if first.kind == "chain" else []), *scope.statements(right)]
    return such_that(variable, conjunction(conditions, given.position))


def _only_compares(conditions: Node) -> bool:
    return not any(bare(part).text == "in" for part in conditions.args)


def with_plain_reals(tree: Node) -> Node:
    """Where only a set can stand, a plain `R` or `R^d` is the real numbers or their space."""
    nucleus, *postfix = bare(tree).args if bare(tree).kind == "item" else [bare(tree)]
    if is_variable(nucleus) and nucleus.text == "R" and [after.kind for after in postfix] in ([], ["power"]):
        return Node(
            "special",
            tree.position,
            (Node("list", 0), Node("list", 0, postfix[0].args if postfix else ())),
            "R",
        )
    return tree
