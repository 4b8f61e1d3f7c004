"""Relations, quantifiers and declarations, and lists of them such as `a, b > 0, 0 < p \\le 2`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from specbound.theory.syntax.meaning import sets
from specbound.theory.syntax.meaning.domains import Domain, domains_of, for_all, over, variables_of
from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.scope import NameScope, compared, conjunction, operation
from specbound.theory.syntax.parsing.tree import Node, bare, is_special, is_variable, items_of, shape_of

_COMPARED = ("le", "lt", "ge", "gt", "eq", "ne", "lesssim", "gtrsim", "succeq", "preceq", "succ", "prec")
UNSUPPORTED = {
    "inexact": ("a relation without an exact meaning", r"use \le or \lesssim, one direction at a time"),
    "to": ("a limit", ""),
    "mapsto": ("a function written with an arrow", ""),
}


def relation(kind: str, left: Node, right: Node, scope: NameScope) -> Node:
    """`left` is resolved already, and `right` is a tree."""
    if kind in UNSUPPORTED:
        raise scope.source.unsupported(UNSUPPORTED[kind][0], right.position, UNSUPPORTED[kind][1])
    if kind in ("in", "notin"):
        inside = sets.membership(left, right, scope)
        return inside if kind == "in" else operation("not", inside)
    if kind == "subset":
        member = scope.new_variable("z", left.position)
        statement = Node(
            "implies",
            left.position,
            (operation("member", member, left), sets.membership(member, right, scope)),
        )
        return Node("forall", left.position, (member, statement))
    if kind == "sim":
        if scope.is_strict:
            raise scope.source.unsupported(
                "a distribution", right.position, "write random(X), and assume what is needed of it"
            )
        scope.lacks_laws("a distribution", right.position)
        return Node("random", left.position, (left,), "random")
    return related(kind, left, scope.expression(right), scope)


def related(kind: str, left: Node, right: Node, scope: NameScope) -> Node:
    if kind == "supset":
        member = scope.new_variable("z", left.position)
        statement = Node(
            "implies", left.position, (operation("member", member, right), operation("member", member, left))
        )
        return Node("forall", left.position, (member, statement))
    if kind not in (*_COMPARED, "defines", "defined_by"):
        raise scope.source.unsupported("this relation between the sides of a step", right.position)
    return compared(kind if kind in _COMPARED else "eq", left, right)


def chain(tree: Node, scope: NameScope, subject: Node | None = None) -> Node:
    """With a `subject`, that stands in place of the first side."""
    kinds = tree.text.split()
    for middle in tree.args[1:-1]:
        if middle.kind == "infix" and middle.text in ("min", "max"):
            raise scope.source.may_be_logical(middle.position)
    sides = [subject or tree.args[0], *tree.args[1:]]
    if any(is_special(side, "ellipsis") for side in sides):
        raise scope.source.unsupported("an ellipsis in a chain", tree.position)
    links = [
        relation(kind, scope.expression(left), right, scope)
        for kind, left, right in zip(kinds, sides, sides[1:], strict=False)
    ]
    return links[0] if len(links) == 1 else Node("all", tree.position, tuple(links), "chain")


def quantified(tree: Node, scope: NameScope) -> Node:
    conditions, body = tree.args
    operator = Node("operator", tree.position, (conditions, Node("list", 0)), tree.text)
    with scope.binding(variables_of(operator, [body], scope)) as variables:
        domains = domains_of(operator, variables, [body], scope)
        statement = conjunction(statements(body, scope), tree.position)
    return for_all(domains, statement) if tree.text == "forall" else over("exists", domains, statement, scope)


def statements(tree: Node, scope: NameScope) -> list[Node]:
    if tree.kind == "given":
        return _with_declared_functions(tree, scope)
    found: list[Node] = []
    subjects: list[Node | Progression] = []
    parts = with_runs(_with_subjects_apart(_with_counting_joined(tree.args)), scope)
    previous = None
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        is_before_predicate = isinstance(following, Node) and following.kind == "predicate"
        if isinstance(part, Progression) or is_before_predicate or _may_be_subject(part):
            subjects.append(part)
        elif part.kind == "predicate":
            statement = part.args[0]
            if previous is not None and len(subjects) == 1 and _may_share_bounds(previous, statement, scope):
                found += _shared_bounds(previous, statement, scope)
            found += [_said_of(subject, statement, len(subjects) > 1, scope) for subject in subjects]
            subjects, previous = [], statement
        elif subjects:
            raise scope.source.error("cannot tell what is assumed of this", _position(subjects[0]))
        else:
            found.append(scope.expression(part))
    if subjects and (found or isinstance(subjects[-1], Progression)):
        raise scope.source.error("nothing is assumed of this", _position(subjects[-1]))
    return found or [scope.expression(subject) for subject in subjects if isinstance(subject, Node)]


def _position(subject: Node | Progression) -> int:
    return subject.pattern.position if isinstance(subject, Progression) else subject.position


def _may_be_subject(tree: Node) -> bool:
    """A symbol, or the size of something."""
    tree = bare(tree)
    tree = tree.args[0] if tree.kind == "item" else tree
    return tree.kind in ("symbol", "name", "family") or tree.kind == "brackets" and tree.text in ("||", "‖‖")


def _with_subjects_apart(parts: Sequence[Node]) -> list[Node]:
    """In `a_1, \\dots, a_n \\ge 0` the last subject is in the relation. It is taken out, to end the list."""
    result = []
    for part in parts:
        is_relation = part.kind in ("chain", "typed")
        result += [part.args[0], Node("predicate", part.position, (part,))] if is_relation else [part]
    return result


def _with_counting_joined(parts: Sequence[Node]) -> list[Node]:
    """`i = 1, \\dots, n` says that `i` is in `\\{1, \\dots, n\\}`."""
    result = list(parts)
    for place, part in enumerate(result):
        dots = next(
            (at for at in (place + 1, place + 2) if at < len(result) and is_special(result[at], "ellipsis")),
            None,
        )
        if (
            dots
            and part.kind == "chain"
            and part.text == "eq"
            and all(bare(each).kind == "number" for each in result[place + 1 : dots])
        ):
            members = Node("list", part.position, (part.args[1], *result[place + 1 : dots + 2]))
            result[place : dots + 2] = [
                Node(
                    "chain",
                    part.position,
                    (part.args[0], Node("brackets", part.position, (members,), "{}")),
                    "in",
                )
            ]
    return result


def _said_of(subject: Node | Progression, statement: Node, is_shared: bool, scope: NameScope) -> Node:
    if isinstance(subject, Progression):
        limits = Node(
            "range",
            subject.low.position,
            (scope.expression(subject.low), scope.expression(subject.high)),
            "run",
        )
        with scope.binding([subject.index]) as (index,):
            return for_all([Domain(index, limits)], _said_of(subject.pattern, statement, True, scope))
    if statement.kind == "typed":
        return Node("sorted", subject.position, (scope.expression(subject),), statement.text)
    last = bare(statement.args[0])
    collection = bare(statement.args[1])
    is_self_bounded = (
        collection.kind == "brackets"
        and statement.text == "in"
        and any(_is_just(end, last) for end in collection.args[0].args)
    )
    if is_shared and (
        len(statement.args) > 2
        and "in" not in statement.text.split()[:1]
        or not _may_be_subject(last)
        or is_self_bounded
    ):
        name = bare(subject).label or bare(subject).text
        raise scope.source.error(f"cannot tell what is assumed of {name}", statement.position)
    return chain(statement, scope, subject)


def _is_just(tree: Node, symbol: Node) -> bool:
    return shape_of(bare(tree)) == shape_of(symbol)


def _may_share_bounds(first: Node, second: Node, scope: NameScope) -> bool:
    """Whether these are the halves of `0 < a, b < 1`."""
    if not any({first.text, second.text} <= direction for direction in ({"le", "lt"}, {"ge", "gt"})):
        return False
    low, a, b = first.args[0], first.args[1], second.args[0]
    # `x <= a, y <= b` are two bounds, but in `a <= x, y <= b` the two unknowns stand together.
    are_unknowns = [bare(side).text[:1] in tuple("uvwxyz") for side in (low, a, b, second.args[1])]
    is_usual = (
        not _may_be_subject(low) or scope.notation == "latex" and are_unknowns == [False, True, True, False]
    )
    are_symbols = all(bare(side).kind in ("symbol", "name", "family") for side in (a, b))
    return are_symbols and not _is_just(a, bare(b)) and is_usual


def _shared_bounds(first: Node, second: Node, scope: NameScope) -> list[Node]:
    a, b = (scope.expression(side) for side in (first.args[1], second.args[0]))
    if scope.is_strict or bare(first.args[0]).kind != "number":
        both = f"bounds on both {scope.describe(a)} and {scope.describe(b)}"
        raise scope.source.ambiguous(
            both, "two separate assumptions", second.position, "give them one at a time"
        )
    scope.guess(b.text, "reach", "both bounds are read as holding for both letters")
    return [
        compared(first.text, scope.expression(first.args[0]), b),
        compared(second.text, a, scope.expression(second.args[1])),
    ]


def _with_declared_functions(given: Node, scope: NameScope) -> list[Node]:
    """`L > 0, f, g: A \\to B, ...`: the names before the colon, and the arrow after it."""
    before, after = given.args
    first = after.args[0] if after.kind == "given" else after
    if (
        given.text != ":"
        or not first.args
        or first.args[0].kind != "chain"
        or first.args[0].text not in ("to", "mapsto")
    ):
        raise scope.source.unsupported("a colon or a bar that declares no function", given.position)
    parts = with_runs(before.args, scope)
    count = len(parts)
    while count and (isinstance(last := parts[count - 1], Progression) or _may_be_subject(last)):
        count -= 1
    if count == len(parts):
        raise scope.source.error("expected the name of a function before the colon", given.position)
    earlier = statements(before.with_args(*before.args[:count]), scope) if count else []
    declared = [_mapping(part, first.args[0], scope) for part in parts[count:]]
    rest = first.with_args(*first.args[1:])
    later = after.with_args(rest, after.args[1]) if after.kind == "given" else rest
    return [*earlier, *declared, *(statements(later, scope) if later.args else [])]


def _mapping(name: Node | Progression, arrow: Node, scope: NameScope) -> Node:
    if isinstance(name, Progression):
        limits = Node(
            "range", name.low.position, (scope.expression(name.low), scope.expression(name.high)), "run"
        )
        with scope.binding([name.index]) as (index,):
            return for_all([Domain(index, limits)], _mapping(name.pattern, arrow, scope))
    symbol, position = bare(name), name.position
    head = scope.variable(symbol.text, position) if is_variable(symbol) else scope.expression(symbol)
    factors = _factors_of(arrow.args[0])
    variables = [
        scope.new_variable(f"z{place + 1}" if len(factors) > 1 else "z", position)
        for place in range(len(factors))
    ]
    value = scope.applied(head, variables)
    premises = [
        sets.membership(variable, sets.with_plain_reals(factor), scope)
        for variable, factor in zip(variables, factors, strict=True)
    ]
    # Outside a space that is only padded with zeros, the function may as well keep to its values.
    premises = [
        Node("takes", position, (premise,)) if premise.text in ("in_space", "has_shape") else premise
        for premise in premises
    ]
    statement = Node(
        "implies",
        position,
        (
            conjunction(premises, position),
            sets.membership(value, sets.with_plain_reals(arrow.args[1]), scope),
        ),
    )
    return Node(
        "declares",
        position,
        (
            value,
            reduce(
                lambda body, variable: Node("forall", position, (variable, body)),
                reversed(variables),
                statement,
            ),
        ),
    )


def _factors_of(collection: Node) -> list[Node]:
    """The sets of `A \\times B`."""
    items = items_of(collection)
    if len(items) > 1 and all(item.text == "times" for item in items[1:]):
        return [item._replace(text="") for item in items]
    return [collection]
