"""What `a_1, \\dots, a_n` and `a_1 + \\dots + a_n` leave out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from specbound.theory.syntax.meaning.scope import NameScope
from specbound.theory.syntax.parsing.tree import Node, as_item, bare, is_special, letter, shape_of

_RUNNING_LETTERS = (*"ijkst", "l", "ell", "tau")


@dataclass(frozen=True)
class Progression:
    """The trees `pattern` for `index` from `low` to `high`, which may have been written from the top down."""

    index: Node
    pattern: Node
    low: Node
    high: Node
    is_descending: bool = False


class _Count(NamedTuple):
    """A number, a letter, or a letter plus or minus a number."""

    letter: tuple[object, ...]
    offset: int
    tree: Node


def with_runs(parts: Sequence[Node], scope: NameScope) -> list[Node | Progression]:
    """The parts, with each ellipsis and the members around it made one run."""
    result: list[Node | Progression] = []
    pending = list(parts)[::-1]
    while pending:
        part = pending.pop()
        if not is_special(part, "ellipsis"):
            result.append(part)
            continue
        first = result.pop() if result else None
        if not pending or not isinstance(first, Node):
            what = (
                "an ellipsis without a first and a last member" if len(parts) > 1 else "an ellipsis by itself"
            )
            raise scope.source.unsupported(what, part.position)
        last = pending.pop()
        if (ends := _ends(first, last)) is None:
            raise scope.source.unsupported("an ellipsis without a plain pattern", first.position)
        start, end = ends
        step = -1 if _is_descending(start, end) else 1
        # In `a_1, a_2, \dots, a_n` the run starts at a_1, and in `a_1, a_3, \dots` it has another step.
        member = first
        while result and isinstance(before := result[-1], Node) and (pair := _ends(before, member)):
            if pair[1][:2] != start[:2] or pair[0].letter != start.letter:
                break
            if start.offset - pair[0].offset != step:
                raise scope.source.unsupported("an ellipsis whose step is not 1", part.position)
            member, start = before, pair[0]
            result.pop()
        index = letter(scope.names.unused("i"), first.position)
        low, high = (start, end)[::step]
        result.append(
            Progression(index, _pattern(first, last, ends[0], index), low.tree, high.tree, step < 0)
        )
    return result


def _is_descending(start: _Count, end: _Count) -> bool:
    if start.letter == end.letter:
        return start.offset > end.offset
    is_running = [bool(count.letter) and count.letter[1] in _RUNNING_LETTERS for count in (start, end)]
    return not end.letter or bool(start.letter) and is_running == [False, True]


def _count(tree: Node) -> _Count | None:
    if tree.kind == "number":
        return _Count((), int(tree.text), tree) if tree.text.isdigit() else None
    if tree.kind == "symbol":
        return _Count(shape_of(tree), 0, tree)
    terms = [bare(term) for term in tree.args] if tree.kind == "signed" else []
    if [term.kind for term in terms] == ["symbol", "number"] and terms[1].text.isdigit():
        return _Count(shape_of(terms[0]), int(tree.text[1] + terms[1].text), tree)
    return None


def _ends(first: Node, last: Node) -> tuple[_Count, _Count] | None:
    """The two counts in which the trees differ. Where they differ again, it must be by as much."""
    differences: list[tuple[_Count | None, _Count | None]] = []

    def note(a: Node, b: Node) -> Node:
        differences.append((_count(a), _count(b)))
        return a

    _generalized(first, last, note)
    counts = [(a, b) for a, b in differences if a and b]
    if not counts or len(counts) < len(differences):
        return None
    if len({(a.letter, b.letter, b.offset - a.offset) for a, b in counts}) > 1:
        return None
    start, end = counts[0]
    # In `a + \dots + z` the letters count nothing.
    is_counted = not (start.letter and end.letter) or any(
        count.letter[1] in (*_RUNNING_LETTERS, "m", "n") for count in (start, end)
    )
    return (start, end) if is_counted else None


def _pattern(first: Node, last: Node, start: _Count, index: Node) -> Node:
    def shifted(a: Node, _: Node) -> Node:
        shift = (_count(a) or start).offset - start.offset
        terms = (index, Node("number", index.position, text=str(abs(shift))))
        rows = tuple(Node("row", index.position, (as_item(term),)) for term in terms)
        return Node("signed", index.position, rows, "++" if shift > 0 else "+-") if shift else index

    return _generalized(first, last, shifted)


def _generalized(first: Node, last: Node, at_difference: Callable[[Node, Node], Node]) -> Node:
    """The tree that both are, with what `at_difference` gives where they differ."""
    a, b = bare(first), bare(last)
    if shape_of(a) == shape_of(b):
        return first
    is_alike = (a.kind, a.text, len(a.args)) == (b.kind, b.text, len(b.args)) and bool(a.args)
    if (
        not is_alike
        or a.kind == "item"
        and a.label != b.label
        or a.kind == "signed"
        and _count(a)
        and _count(b)
    ):
        return _rewrapped(first, a, at_difference(a, b))
    inner = a.with_args(*(_generalized(x, y, at_difference) for x, y in zip(a.args, b.args, strict=True)))
    return _rewrapped(
        first, a, inner._replace(label="") if a.kind == "symbol" and a.label != b.label else inner
    )


def _rewrapped(outer: Node, old: Node, new: Node) -> Node:
    return new if outer is old else outer.with_args(_rewrapped(outer.args[0], old, new))
