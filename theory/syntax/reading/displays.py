"""The rows and columns of a display as chains of relations, apart from the remarks beside them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from specbound.theory.syntax.reading import layout, symbols
from specbound.theory.syntax.reading.defining_signs import is_defining_mark
from specbound.theory.syntax.reading.layout import OPERATORS, has_outer, kind, visible
from specbound.theory.syntax.reading.remarks import CONDITION, Remark, remark_of, split_row
from specbound.theory.syntax.reading.tex import Cursor, Piece, in_braces, spelled, without_unicode
from specbound.theory.syntax.source import Source


class Relation(NamedTuple):
    sign: str
    position: int
    label: str


@dataclass
class Chain:
    sides: list[list[Piece]] = field(default_factory=lambda: [[]])
    relations: list[Relation] = field(default_factory=list)


def may_join_conditions(side: list[Piece]) -> bool:
    """Whether a side between two relations is like `1 \\wedge y`, with both of them in its row."""
    return all(piece.text != "\\\\" for piece in side) and has_outer(side, "LATTICE")


class Display:
    def __init__(self, body: Iterable[Piece], environment: str, source: Source) -> None:
        self.chains: list[Chain] = []
        self.remarks: list[Remark] = []
        self._environment, self._source, self._level = environment, source, 0
        for row, label in self._rows(Cursor(without_unicode(body), source)):
            formula, remarks = split_row(row, self._level, source)
            self.remarks += remarks
            self._add(formula, label)
        self.is_conditional = any(remark.is_condition for remark in self.remarks) or any(
            relation.sign in layout.LOGIC for chain in self.chains for relation in chain.relations
        )

    def _rows(self, cursor: Cursor) -> Iterator[tuple[list[Piece], str]]:
        """Each row with its label, without what only changes the look."""
        row: list[Piece] = []
        label, depth = "", 0
        while cursor:
            piece = text, position = cursor.take()
            if text == "\\\\" and not depth:
                cursor.skip_options()
                yield row, label
                row, label = [], ""
            elif text in (r"\displaybreak", r"\MoveEqLeft"):
                cursor.skip_options()
            elif text in (r"\mathrel", r"\lefteqn"):
                cursor.put_back(cursor.argument())
            elif text in symbols.STACKED:
                above, below = cursor.stacked()
                is_marked = is_defining_mark(above) and spelled(below) == "="
                cursor.put_back([Piece(layout.MARKED_EQUALS, position)] if is_marked else below)
            elif text in (r"\label", r"\tag", r"\hspace", r"\phantom", r"\intertext", r"\shortintertext"):
                cursor.accept("*")
                argument = cursor.argument()
                label = spelled(argument).strip() if text == r"\label" else label
                if text.endswith("text") or text == r"\tag" and CONDITION.search(spelled(argument)):
                    words = [Piece(r"\text", position), *in_braces(argument, position)]
                    self.remarks.append(remark_of(words, self._source))
                if text.endswith("text"):
                    cursor.put_back([Piece("\\\\", position), Piece(" ", position)])
            elif text == r"\boxed":
                inside = cursor.argument()
                cursor.put_back(inside if has_outer(inside, "RELATION") else in_braces(inside, position))
            elif text in (r"\begin", r"\end"):
                name = cursor.environment()
                if name.rstrip("*") not in ("aligned", "split", "gathered", "multlined"):
                    raise self._source.error(f"the environment {name} is not supported", position)
                self._environment = {"multlined": "multline", "gathered": "gather"}.get(
                    name, self._environment
                )
            elif text in ("<", ">", ":") and cursor.peek() == "=" or text == "=" and cursor.peek() == ":":
                row.append(Piece(text + cursor.take().text, position))
            elif text not in symbols.INVISIBLE and not (
                text == "{" and cursor.peek() == "}" and cursor.take()
            ):
                depth += (text == "{") - (text == "}")
                row.append(piece)
        yield row, label

    def _add(self, row: list[Piece], label: str) -> None:
        shown = visible(row)
        if not shown:
            return
        if not self._continues(row, shown[0]):
            self.chains.append(Chain())
            self._level = 0
        chain = self.chains[-1]
        chain.sides[-1].append(Piece("\\\\", shown[0].position))
        for piece in row:
            self._level += layout.nesting(piece.text)
            if kind(piece.text) == "RELATION" and self._level <= 0:
                chain.relations.append(Relation(piece.text, piece.position, label))
                chain.sides.append([])
            else:
                chain.sides[-1].append(piece)

    def _continues(self, row: list[Piece], first: Piece) -> bool:
        if not self.chains:
            return False
        chain = self.chains[-1]
        tail = [piece.text for piece in visible(chain.sides[-1]) if piece.text != "\\\\"]
        if kind(first.text) == "RELATION" or self._level > 0 or not tail or kind(tail[-1]) in OPERATORS:
            return True
        if tail[-1] in (",", ".", ";"):
            return False
        if not has_outer(row, "RELATION") or not chain.relations:
            return True
        if first.text != "-" and (first.text != "+" or self._environment != "gather"):
            return kind(first.text) in OPERATORS
        # A row such as `-x &\\le y` begins a chain, but `&\\quad - x \\le y` carries on the row above.
        indent = [piece.text for piece in takewhile(lambda piece: piece is not first, row)]
        if self._environment == "multline" or r"\quad" in indent or r"\qquad" in indent:
            return True
        if self._environment == "gather" or "&" not in indent and any(text == "&" for text, _ in row):
            return False
        advice = r"indent it with \quad, or end the row above with a comma"
        raise self._source.ambiguous("the rest of the row above", "a new formula", first.position, advice)
