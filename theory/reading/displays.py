"""The rows and columns of a display as chains of relations, apart from the remarks beside them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from specbound.theory.reading import symbols
from specbound.theory.reading.source import Source
from specbound.theory.reading.tex import Cursor, Piece, spelled, without_unicode

_GAPS = ("&", r"\quad", r"\qquad")
_TEXT = (r"\text", r"\textrm", r"\textit", r"\textnormal", r"\mbox", r"\eqref", r"\ref", r"\because")
_LOGIC = (r"\iff", r"\implies", r"\Rightarrow", r"\Longrightarrow", r"\Leftarrow", r"\Leftrightarrow",
          r"\Longleftrightarrow", r"\impliedby")  # fmt: skip
INEXACT = (r"\approx", r"\asymp", r"\sim", r"\simeq", r"\ll", r"\gg", r"\propto", r"\to", *_LOGIC)
DEFINING = (":=", r"\coloneqq", r"\triangleq")
_REASON = re.compile(r"\W*(by|since|because|as(?! well)|using|from|see|cf)\b", re.I)
_CONDITION = re.compile(
    r"\b(for|forall|if|when|whenever|where|provided|assuming|unless|w\.p)\b|^\W*(with|on)\b", re.I
)
_DEFINING_MARK = re.compile("def|triangle|Delta")
_LONGEST_NAME = 24
_OPERATORS = ("SIGN", "FACTOR", "LATTICE")


class Relation(NamedTuple):
    sign: str
    position: int
    label: str


@dataclass
class Chain:
    sides: list[list[Piece]] = field(default_factory=lambda: [[]])
    relations: list[Relation] = field(default_factory=list)


class Remark(NamedTuple):
    """What stands beside a row. A `condition` may restrict the display, and a `formula` may be a claim."""

    position: int
    is_condition: bool
    is_formula: bool


def _kind(text: str) -> str:
    return "RELATION" if text in (*INEXACT, "=:") else symbols.TERMINALS.get(text, ("", ""))[0]


def _visible(sequence: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in sequence if piece.text not in (" ", *symbols.THIN_SPACES, *_GAPS)]


def _nesting(text: str) -> int:
    return (_kind(text) == "OPEN" or text == "{") - (_kind(text) == "CLOSE" or text == "}")


def _outside_brackets(sequence: Iterable[Piece]) -> Iterator[Piece]:
    level = 0
    for piece in sequence:
        change = _nesting(piece.text)
        if level <= 0 and not change:
            yield piece
        level += change


def may_join_conditions(side: list[Piece]) -> bool:
    """Whether a side between two relations is like `1 \\wedge y`, with both of them in its row."""
    is_one_row = all(piece.text != "\\\\" for piece in side)
    return is_one_row and any(_kind(piece.text) == "LATTICE" for piece in _outside_brackets(side))


def possibly_defined(body: Iterable[Piece]) -> Iterator[list[list[Piece]]]:
    """For each sign of definition in any mathematics, what may be the name beside it, the longest first."""
    row = _visible(without_unicode(body))
    for index, (text, _) in enumerate(row):
        after = row[index + 1 : index + 2 + _LONGEST_NAME]
        pair = text + spelled(after[:1])
        is_marked = text in (r"\overset", r"\stackrel") and _DEFINING_MARK.search(
            spelled(after).split("}")[0]
        )
        if text in DEFINING or pair == ":=" or is_marked:
            yield [row[start:index] for start in range(max(index - _LONGEST_NAME, 0), index)]
        elif pair == "=:":
            yield [after[1:end] for end in range(len(after), 1, -1)]


class Display:
    def __init__(self, body: Iterable[Piece], environment: str, source: Source) -> None:
        self.chains: list[Chain] = []
        self.remarks: list[Remark] = []
        self._environment, self._source, self._level = environment, source, 0
        for row, label in self._rows(Cursor(without_unicode(body), source)):
            self._add(self._without_remark(row), label)
        self.is_conditional = any(remark.is_condition for remark in self.remarks) or any(
            relation.sign in _LOGIC for chain in self.chains for relation in chain.relations
        )

    def _rows(self, cursor: Cursor) -> Iterator[tuple[list[Piece], str]]:
        """Each row with its label, without what only changes the look."""
        row: list[Piece] = []
        label, depth = "", 0
        while cursor:
            piece = text, position = cursor.take()
            if text == "\\\\" and not depth:
                if cursor.peek() == "*":
                    cursor.take()
                if cursor.peek() == "[":
                    cursor.optional()
                yield row, label
                row, label = [], ""
            elif text in (r"\overset", r"\underset", r"\stackrel", r"\mathrel"):
                above = [] if text == r"\mathrel" else cursor.argument()
                is_definition = _DEFINING_MARK.search(spelled(above))
                below = cursor.argument()
                cursor.put_back([Piece(":=", position)] if is_definition and spelled(below) == "=" else below)
            elif text in (r"\label", r"\tag", r"\hspace", r"\phantom", r"\intertext", r"\shortintertext"):
                cursor.accept("*")
                argument = cursor.argument()
                label = spelled(argument).strip() if text == r"\label" else label
                if text.endswith("text") or text == r"\tag" and _CONDITION.search(spelled(argument)):
                    self._remark([Piece(r"\text", position), *argument])
            elif text == r"\boxed":
                inside = cursor.argument()
                is_formula = any(_kind(piece.text) == "RELATION" for piece in _outside_brackets(inside))
                cursor.put_back(
                    inside if is_formula else [Piece("{", position), *inside, Piece("}", position)]
                )
            elif text in (r"\begin", r"\end"):
                name = spelled(cursor.argument())
                if name.rstrip("*") not in ("aligned", "split", "gathered", "multlined"):
                    raise self._source.error(f"the environment {name} is not supported", position)
                self._environment = "multline" if name == "multlined" else self._environment
            elif text in ("<", ">", ":") and cursor.peek() == "=" or text == "=" and cursor.peek() == ":":
                row.append(Piece(text + cursor.take().text, position))
            elif text not in symbols.INVISIBLE and not (
                text == "{" and cursor.peek() == "}" and cursor.take()
            ):
                depth += (text == "{") - (text == "}")
                row.append(piece)
        yield row, label

    def _without_remark(self, row: list[Piece]) -> list[Piece]:
        """Cut the row at the first gap or text that no operator bridges."""
        depth, level, last, is_gap = 0, self._level, "", False
        for index, (text, _) in enumerate(row):
            if text in (" ", *symbols.THIN_SPACES, *_GAPS):
                is_gap |= text in _GAPS
                continue
            is_bridged = not last or {_kind(last), _kind(text)} & {"RELATION", *_OPERATORS}
            is_prose = text in _TEXT and not spelled(row[index + 1 :]).partition("}")[0].strip("{").isalnum()
            is_listed = last in (",", ";") and level <= 0
            if not depth and (is_listed or not is_bridged and (is_gap or is_prose) or is_prose and not last):
                self._remark(row[index:])
                return row[:index]
            depth += (text == "{") - (text == "}")
            level += (_kind(text) == "OPEN") - (_kind(text) == "CLOSE")
            last, is_gap = text, False
        return row

    def _remark(self, remark: list[Piece]) -> None:
        words = "".join(text if len(text) == 1 else f" {text} " for text, _ in remark if text not in _TEXT)
        has_relation = any(_kind(text) in ("RELATION", "IN") for text, _ in remark)
        is_reason = bool(_REASON.match(words))
        is_condition = not is_reason and (has_relation or bool(_CONDITION.search(words)))
        is_bracketed = remark[0].text == "(" and not any(
            _kind(text) in ("RELATION", "IN") for text, _ in _outside_brackets(remark)
        )
        is_formula = is_condition and not _CONDITION.search(words) and not is_bracketed
        self.remarks.append(Remark(remark[0].position, is_condition, is_formula))

    def _add(self, row: list[Piece], label: str) -> None:
        visible = _visible(row)
        if not visible:
            return
        if not self._continues(row, visible):
            self.chains.append(Chain())
            self._level = 0
        chain = self.chains[-1]
        chain.sides[-1].append(Piece("\\\\", visible[0].position))
        for piece in row:
            kind = _kind(piece.text)
            self._level += _nesting(piece.text)
            if kind == "RELATION" and self._level <= 0:
                chain.relations.append(Relation(piece.text, piece.position, label))
                chain.sides.append([])
            else:
                chain.sides[-1].append(piece)

    def _continues(self, row: list[Piece], visible: list[Piece]) -> bool:
        if not self.chains:
            return False
        chain, first = self.chains[-1], _kind(visible[0].text)
        tail = [piece.text for piece in _visible(chain.sides[-1]) if piece.text != "\\\\"]
        if first == "RELATION" or self._level > 0 or not tail or _kind(tail[-1]) in _OPERATORS:
            return True
        if tail[-1] in (",", ".", ";"):
            return False
        if not any(_kind(piece.text) == "RELATION" for piece in row) or not chain.relations:
            return True
        # A row such as `-x &\\le y` begins a chain, but `& + x \\le y` carries on the row above.
        is_indented = next(piece.text for piece in row if piece.text != " ") in _GAPS
        return first in _OPERATORS and (
            is_indented or visible[0].text != "-" or self._environment == "multline"
        )
