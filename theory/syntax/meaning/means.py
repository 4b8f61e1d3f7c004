"""Expectations, probabilities and variances: what the subscript averages over, and what is given.

A `mean` node holds a subject, the list of conditions, and what is averaged. The subject is one of

    whole     every random symbol
    drawn     a law, and the bound variables that follow it
    partial   only the symbols that its text names; a law, if one is written
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from specbound.theory.syntax.meaning.enclosures import arguments
from specbound.theory.syntax.meaning.scope import NameScope, conjunction
from specbound.theory.syntax.parsing.mentions import mentions
from specbound.theory.syntax.parsing.tree import Node, bare, is_special, is_variable, walk

MEANS = {"E": "expectation", "P": "probability", "Var": "variance", "Cov": "covariance"}


def whole_mean(name: str, position: int, *bodies: Node) -> Node:
    return Node("mean", position, (Node("whole", position), Node("list", position), *bodies), name)


def mean(operator: Node, inside: Node, scope: NameScope) -> Node:
    """`inside` is the list or the `given` that the operator applies to."""
    name, position, lower = MEANS[operator.text], operator.position, operator.args[0]
    if operator.label or operator.args[1].args:
        raise scope.source.unsupported(f"a mark or a power on the sign of the {name}", position)
    averaged, given = inside.args if inside.kind == "given" else (inside, Node("list", position))

    def averaged_over(subject: Node) -> Node:
        if name == "probability":
            bodies = [conjunction(scope.statements(averaged), position)]
        else:
            bodies = [scope.expression(part) for part in averaged.args]
        if averaged.kind != "list" or len(bodies) != 1 + (name == "covariance"):
            raise scope.source.unsupported(f"this number of arguments of the {name}", position)
        return Node(
            "mean", position, (subject, Node("list", position, tuple(arguments(given, scope))), *bodies), name
        )

    if not lower.args:
        return averaged_over(Node("whole", position))
    if lower.kind == "given":
        raise scope.source.unsupported("a condition in the subscript of a mean", position)
    inner = mentions(inside)
    draws = _draws(lower.args)
    may_nest = len(draws) == 1 or name in ("expectation", "probability") and not given.args
    if draws and may_nest and all(any(each.text in inner for each in variables) for variables, _ in draws):
        return _nested(draws, averaged_over, scope)
    subjects = [bare(part).args[0] if bare(part).text == "sim" else part for part in lower.args]
    stems = sorted(_outer_stems(subjects) & inner)
    laws = [scope.expression(bare(part).args[1]) for part in lower.args if bare(part).text == "sim"]
    is_informed = _is_time(lower) or bool(stems) and _is_of_some_members(subjects, scope)
    if stems and not is_informed:
        return averaged_over(Node("partial", position, tuple(laws), " ".join(stems)))
    scope.lacks_laws(
        "a mean over a part of a family" if stems else "a mean over what it does not show", position
    )
    parameters = [*(arguments(lower.with_args(*subjects), scope) if is_informed or not laws else []), *laws]
    return averaged_over(
        Node("partial", position, tuple(parameters), label="time" if is_informed else "named")
    )


def _is_time(lower: Node) -> bool:
    """`E_t` is the mean given all that came before step t."""
    return mentions(lower) in ({"t"}, {"k"}, {"n"}, {"i"}, {"j"}) and all(
        node.kind != "chain" for node in walk(lower)
    )


def _is_of_some_members(subjects: Sequence[Node], scope: NameScope) -> bool:
    """`E_{X_1}` leaves the other members as they are. In a paper, `X_1, \\dots, X_n` are all of them."""
    indexed = [each for each in map(bare, subjects) if each.kind == "symbol" and not is_variable(each)]
    if not indexed or scope.is_strict:
        return bool(indexed)
    ends = [bare(index).text for each in indexed for script in each.args for index in script.args]
    is_run = any(is_special(subject, "ellipsis") for subject in subjects)
    return not (is_run and ends[:1] == ["1"] and ends[-1] in ("n", "m", "N", "T"))


def _outer_stems(trees: Sequence[Node]) -> set[str]:
    """The stems, without those of their indices."""
    found: set[str] = set()
    for tree in trees:
        found |= (
            {tree.text}
            if tree.kind == "symbol"
            else set()
            if tree.kind in ("subscript", "power")
            else _outer_stems(tree.args)
        )
    return found


def _draws(parts: Sequence[Node]) -> list[tuple[list[Node], Node]]:
    """The variables and the law of each draw in `x \\sim D`, `(x, y) \\sim D` or `x, x' \\sim D`."""
    draws, waiting = [], []
    for part in map(bare, parts):
        if is_variable(part):
            waiting.append(part)
            continue
        if part.kind != "chain" or part.text != "sim":
            return []
        subject = bare(part.args[0])
        is_tuple = subject.kind == "brackets" and subject.text == "()" and subject.args[0].kind == "list"
        variables = [bare(each) for each in subject.args[0].args] if is_tuple else [subject]
        if not all(map(is_variable, variables)):
            return []
        draws += [*(([variable], part.args[1]) for variable in waiting), (variables, part.args[1])]
        waiting = []
    return [] if waiting else draws


def _nested(
    draws: Sequence[tuple[list[Node], Node]], innermost: Callable[[Node], Node], scope: NameScope
) -> Node:
    (symbols, written), *later = draws
    law = scope.expression(written)
    is_named = law.kind == "applied" or law.kind == "sym" and len(law.text.partition("_")[0]) > 1
    if is_named and law.text not in ("mu", "nu", "rho", "pi") and law.text not in scope.facts.functions:
        scope.lacks_laws("a named distribution", written.position)
    with scope.binding(symbols) as variables:
        subject = Node("drawn", written.position, (law, *variables))
        if not later:
            return innermost(subject)
        body = _nested(later, innermost, scope)
        return Node("mean", written.position, (subject, Node("list", written.position), body), "expectation")
