"""What `a_1, \\dots, a_n` and `a_1 + \\dots + a_n` leave out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from specbound.theory.syntax.meaning.scope import Scope
from specbound.theory.syntax.parsing.tree import Node, as_item, bare, is_special, letter, shape_of, walk


class Run(NamedTuple):
    """The trees `pattern` for `index` from `low` to `high`."""

    index: Node
    pattern: Node
    low: Node
    high: Node


def with_runs(parts: Sequence[Node], scope: Scope) -> list[Node | Run]:
    """The parts, with each ellipsis and the members around it made one run."""
    result: list[Node | Run] = []
    pending = list(parts)[::-1]
    while pending:
        part = pending.pop()
        if not is_special(part, "ellipsis"):
            result.append(part)
            continue
        first = result.pop() if result else None
        if not pending or not isinstance(first, Node):
            raise scope.source.unsupported("an ellipsis without a first and a last member", part.position)
        run = _between(first, pending.pop(), scope)
        # In `a_1, a_2, \dots, a_n` the run starts at a_1, and in `a_1, a_3, \dots` it has another step.
        while result and isinstance(result[-1], Node) and (earlier := _start_of(result[-1], run)):
            if not _follows(run.low, earlier):
                raise scope.source.unsupported("an ellipsis whose step is not 1", part.position)
            result.pop()
            run = run._replace(low=earlier)
        result.append(run)
    return result


def _between(first: Node, last: Node, scope: Scope) -> Run:
    index = letter(scope.names.unused("i"), first.position)
    differences: list[tuple[Node, Node]] = []
    pattern = _generalized(first, last, index, differences)
    if len({(shape_of(low), shape_of(high)) for low, high in differences}) != 1:
        raise scope.source.unsupported("an ellipsis without a plain pattern", first.position)
    low, high = differences[0]
    if (
        not (_is_count(low) and _is_count(high))
        or low.kind == "symbol"
        and low.text not in (*"ijklmnstT", "ell", "tau")
    ):
        raise scope.source.unsupported("an ellipsis without a plain pattern", first.position)
    is_descending = high.kind == "number" and (low.kind != "number" or float(low.text) > float(high.text))
    if is_descending or low.kind == "number" and not low.text.isdigit():
        raise scope.source.unsupported("an ellipsis that does not count up by 1", first.position)
    return Run(index, pattern, low, high)


def _is_count(tree: Node) -> bool:
    """Letters and numbers with + and - between them. In `x + \\dots + x^n` the ends differ by more."""
    return all(
        node.kind in ("signed", "symbol", "number", "list")
        or node.kind in ("row", "item")
        and len(node.args) == 1
        for node in walk(tree)
    )


def _start_of(part: Node, run: Run) -> Node | None:
    """The value of the index at which the part is the run's pattern, if that is a number."""
    differences: list[tuple[Node, Node]] = []
    _generalized(part, run.pattern, run.index, differences)
    if len({shape_of(low) for low, _ in differences}) == 1 and all(
        high == run.index for _, high in differences
    ):
        return differences[0][0] if differences[0][0].kind == "number" else None
    return None


def _follows(later: Node, earlier: Node) -> bool:
    return later.text.isdigit() and earlier.text.isdigit() and int(later.text) == int(earlier.text) + 1


def _generalized(first: Node, last: Node, index: Node, differences: list[tuple[Node, Node]]) -> Node:
    """The tree that both are, with the index where they differ."""
    if shape_of(bare(first)) == shape_of(bare(last)):
        return first
    a, b = bare(first), bare(last)
    is_alike = (a.kind, a.text, len(a.args)) == (b.kind, b.text, len(b.args)) and bool(a.args)
    if not is_alike or a.kind == "item" and a.label != b.label:
        differences.append((a, b))
        return _rewrapped(first, a, _in_place_of(a, index))
    inner = a.with_args(
        *(_generalized(x, y, index, differences) for x, y in zip(a.args, b.args, strict=True))
    )
    if inner.kind == "symbol":
        inner = inner._replace(label=inner.label if a.label == b.label else "")
    return _rewrapped(first, a, inner)


def _rewrapped(outer: Node, old: Node, new: Node) -> Node:
    return new if outer is old else outer.with_args(_rewrapped(outer.args[0], old, new))


def _in_place_of(old: Node, index: Node) -> Node:
    if old.kind == "row":
        return old.with_args(as_item(index))
    return old._replace(args=(index,), label="") if old.kind == "item" else index
