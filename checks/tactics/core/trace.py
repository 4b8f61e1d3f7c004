"""A record of what a search tried, for `prove --trace` and for tests of the moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from specbound.checks.tactics.core.polynomials import Poly
from specbound.checks.tactics.core.readable import readable
from specbound.theory.logic.terms import Term, node
from specbound.theory.syntax.printing import show

_MAX_LINES = 120
_MAX_WIDTH = 160


@dataclass
class TraceNode:
    """A goal, whose `subject` is a formula or a sum that is to be nonnegative, or else a move's name."""

    subject: Term | Poly | str
    strict: bool = False
    outcome: str = "stopped"
    children: list[TraceNode] = field(default_factory=list)

    @property
    def text(self) -> str:
        if isinstance(self.subject, Poly):
            return show(readable(node("lt" if self.strict else "le", 0, self.subject.term)))
        return self.subject if isinstance(self.subject, str) else show(self.subject)


class Trace:
    """The tree of the latest round of the search, and the work that each move has taken in all rounds."""

    def __init__(self) -> None:
        self.work: Counter[str] = Counter()
        self._path = [TraceNode("")]

    def new_round(self, title: str) -> None:
        self._path = [TraceNode(title)]

    def enter(self, subject: Term | Poly | str, strict: bool = False) -> None:
        child = TraceNode(subject, strict)
        self._path[-1].children.append(child)
        self._path.append(child)

    def leave(self, outcome: str) -> None:
        self._path.pop().outcome = outcome

    def _tree(self, parent: TraceNode, level: int, deepest: int) -> Iterator[tuple[int, TraceNode]]:
        # Of a goal that was proved, only the way that worked is of interest.
        for child in parent.children if level < deepest else ():
            if child.outcome == "proved" or parent.outcome != "proved":
                yield level, child
                yield from self._tree(child, level + 1, deepest)

    def lines(self) -> list[str]:
        root, shown = self._path[0], list[tuple[int, TraceNode]]()
        for deepest in range(1, _MAX_LINES):
            deeper = list(self._tree(root, 0, deepest))
            if len(deeper) == len(shown) or (shown and len(deeper) > _MAX_LINES):
                break
            shown = deeper
        tree = [
            f"{'  ' * level}{_shortened(each.text)}  [{each.outcome}]" for level, each in shown[:_MAX_LINES]
        ]
        moves = ", ".join(f"{name} {work:,}" for name, work in self.work.most_common(8) if work)
        return [root.text, *tree, *([f"work of setting up moves: {moves}"] if moves else [])]


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_WIDTH else f"{text[:_MAX_WIDTH]}..."
