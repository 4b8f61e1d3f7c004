"""Telling the formula of a row from the words, conditions and further formulas beside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specbound.theory.syntax.reading.layout import (
    GAPS,
    OPERATORS,
    SPACES,
    has_outer,
    kind,
    nesting,
    outside_brackets,
    visible,
)
from specbound.theory.syntax.reading.tex import Cursor, Piece, spelled
from specbound.theory.syntax.source import Source

_TEXT = (r"\text", r"\textrm", r"\textit", r"\textnormal", r"\mbox", r"\eqref", r"\ref")
_LONGEST_WORD = 80
_REASON = re.compile(r"\W*(by|since|because|as(?! well)|using|from|see|cf)\b", re.I)
CONDITION = re.compile(
    r"\b(for|forall|if|when|whenever|where|provided|assuming|unless|w\.p)\b|^\W*(with|on)\b", re.I
)


class Remark(NamedTuple):
    """What stands beside a row. A `condition` may restrict the display, and a `formula` may be a claim."""

    position: int
    is_condition: bool
    is_formula: bool


def _words(sequence: list[Piece]) -> str:
    return "".join(text if len(text) == 1 else f" {text} " for text, _ in sequence if text not in _TEXT)


def _introduces(sequence: list[Piece]) -> bool:
    """Whether it has a word such as "for" or "since", after which a relation is no claim."""
    words = _words(sequence)
    return bool(_REASON.match(words) or CONDITION.search(words))


def _mathematics(sequence: list[Piece], source: Source) -> list[Piece]:
    cursor, found = Cursor(sequence, source), []
    while cursor:
        piece = cursor.take()
        if piece.text in _TEXT:
            cursor.argument()
        elif piece.text not in (*SPACES, ",", ".", ";"):
            found.append(piece)
    return found


def _between_gaps(sequence: list[Piece]) -> Iterator[list[Piece]]:
    start, level = 0, 0
    for index, (text, _) in enumerate([*sequence, Piece("&", 0)]):
        level += nesting(text)
        if text in GAPS and level <= 0 or index == len(sequence):
            if visible(sequence[start:index]):
                yield sequence[start:index]
            start = index + 1


def remark_of(sequence: list[Piece], source: Source) -> Remark:
    words, is_formula, is_introduced = _words(sequence), False, False
    for part in _between_gaps(sequence):
        is_introduced |= _introduces(part)
        if mathematics := _mathematics(part, source):
            is_formula |= has_outer(mathematics, "RELATION", "IN") and not is_introduced
            is_formula |= kind(mathematics[0].text) == "RELATION"
            is_introduced = False
    has_relation = any(kind(text) in ("RELATION", "IN") for text, _ in sequence)
    is_condition = not _REASON.match(words) and (has_relation or bool(CONDITION.search(words)))
    return Remark(sequence[0].position, is_condition or is_formula, is_formula)


def _is_prose(row: list[Piece], index: int) -> bool:
    if row[index].text not in _TEXT:
        return row[index].text == r"\because"
    return not spelled(row[index + 1 : index + _LONGEST_WORD]).partition("}")[0].strip("{").isalnum()


def _without_leading_words(row: list[Piece], source: Source) -> tuple[list[Piece], list[Piece]]:
    """Words before a relation, as in `\\text{(Jensen)} &\\le`, must not take it with them."""
    cursor, gaps = Cursor(row, source), []
    while cursor.peek() in SPACES or cursor and _is_prose(row, len(row) - len(cursor)):
        piece = cursor.take()
        if piece.text in _TEXT:
            cursor.argument()
        elif piece.text in SPACES:
            gaps.append(piece)
        else:
            return row, []
    words, rest = row[: len(row) - len(cursor)], row[len(row) - len(cursor) :]
    return ([*gaps, *rest], words) if visible(words) and has_outer(rest, "RELATION") else (row, [])


def _may_belong_to_formula(rest: list[Piece], source: Source) -> bool:
    """Such as the `+ 5` after a word. It stays in the row, which is then refused rather than cut short."""
    mathematics = _mathematics(rest, source)
    is_apart = rest[0].text in ("(", "[") or _introduces(rest) or has_outer(mathematics, "RELATION", "IN")
    return bool(mathematics) and not is_apart


def split_row(row: list[Piece], level: int, source: Source) -> tuple[list[Piece], list[Remark]]:
    """Cut at the first gap or text that no operator bridges. `level` brackets are open from above."""
    row, words = _without_leading_words(row, source)
    remarks = [remark_of(words, source)] if words else []
    outer = {id(piece) for piece in outside_brackets(row) if kind(piece.text) == "RELATION"}
    relations = [index for index, piece in enumerate(row) if id(piece) in outer]
    depth, last, is_gap = 0, "", False
    for index, (text, position) in enumerate(row):
        if text in SPACES:
            is_gap |= text in GAPS
            continue
        is_prose = not depth and _is_prose(row, index)
        is_after_operand = last and kind(last) not in ("RELATION", *OPERATORS)
        may_begin_formula = is_gap and is_after_operand and kind(text) == "SIGN" and not depth and level <= 0
        if may_begin_formula and relations and relations[0] < index < relations[-1]:
            raise source.ambiguous("one chain", "two formulas", position, "give each formula its own row")
        is_bridged = not is_after_operand or kind(text) in ("RELATION", *OPERATORS)
        is_in_number = re.fullmatch(r"\d,\d", spelled(row[max(index - 2, 0) : index + 1]))
        is_listed = last in (",", ";") and level <= 0 and not is_in_number
        if not depth and (is_listed or not is_bridged and (is_gap or is_prose) or is_prose and not last):
            if _may_belong_to_formula(row[index:], source):
                break
            return row[:index], [*remarks, remark_of(row[index:], source)]
        depth += (text == "{") - (text == "}")
        level += (kind(text) == "OPEN") - (kind(text) == "CLOSE")
        last, is_gap = text, False
    return row, remarks
