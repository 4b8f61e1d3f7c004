"""Reading one text: which notation it is in, and whether it is within the limits."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from specbound.theory.logic.terms import Term, subterms
from specbound.theory.syntax.reading import building
from specbound.theory.syntax.reading.calls import Part, UnknownFunction
from specbound.theory.syntax.reading.plain import read_plain
from specbound.theory.syntax.reading.tex import Piece, pieces
from specbound.theory.syntax.source import MAX_DEPTH, MAX_LENGTH, MAX_NESTING, ReadError, Source

_LATEX = re.compile(r"[\\{$]")
# Outside LaTeX, `n % 2` must not pass for a comment, so a word has to follow the sign.
_COMMENT = re.compile(r"(?<!\S)(#|%(?=[%\s]*[^\W\d]{2})).*")
# A long subscript, a call of a long name, `e^2x` or prose: TeX would not read these as they were meant.
_NOT_LATEX = re.compile(r"_\w\w|[A-Za-z]\w\(|[e0-9]\^-?\w\w|[\w)]\s+[A-Za-z]{2}|[A-Za-z]{2}\s+\w")
_INVISIBLE = re.compile("[\ufeff\u200b\u2061\r]")


@dataclass(frozen=True)
class Reading:
    """The comma-separated formulas of a text, and what only the whole problem can settle about them."""

    source: Source
    parts: list[Part]
    indexed: Mapping[Term, Term] = field(default_factory=dict)
    uses_euler: bool = False


def read(text: str) -> Reading:
    """Text with a backslash, a brace or a dollar sign is LaTeX."""
    if len(text) > MAX_LENGTH:
        raise Source(text).error(f"a formula may have at most {MAX_LENGTH:,} characters", MAX_LENGTH)
    text = _INVISIBLE.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    source = Source(_COMMENT.sub(lambda comment: " " * len(comment.group()), text))
    if not source.text.strip():
        raise source.error("the formula is empty", 0)
    if _LATEX.search(source.text):
        return read_typeset(pieces(source.text), source)
    if "%" in source.text:
        raise source.error("unexpected character %", source.text.index("%"))
    _refuse_nesting(((match.group(), match.start()) for match in re.finditer(r"[][()]", source.text)), source)
    try:
        parts = read_plain(source)
    except UnknownFunction:
        parts = None
    return _read_loosely(source) if parts is None else _within_limits(Reading(source, parts))


def _read_loosely(source: Source) -> Reading:
    """Unicode, `2x` and `log n`; failing that, LaTeX that happens to need no command, such as `2ab`."""
    try:
        return read_typeset(pieces(source.text), source, words=True)
    except ReadError as error:
        if _NOT_LATEX.search(source.text):
            raise
        try:
            return read_typeset(pieces(source.text), source)
        except ReadError:
            raise error from None


def read_typeset(sequence: Iterable[Piece], source: Source, words: bool = False) -> Reading:
    from specbound.theory.syntax.reading.typeset import TypesetReader

    sequence, reader = list(sequence), TypesetReader(source, words)
    start = sequence[0].position if sequence else 0
    if len(sequence) > MAX_LENGTH:
        raise source.error(f"a formula may have at most {MAX_LENGTH:,} characters", start)
    _refuse_nesting(sequence, source)
    try:
        parts = reader.read(sequence)
    except RecursionError:
        raise source.too_deep(start) from None
    return _within_limits(Reading(source, parts, reader.indexed, reader.uses_euler))


def _refuse_nesting(sequence: Iterable[tuple[str, int]], source: Source) -> None:
    level = 0
    for text, position in sequence:
        level += (text in "([{") - (text in ")]}")
        if level > MAX_NESTING:
            raise source.too_deep(position)


def _within_limits(reading: Reading) -> Reading:
    for content, position, _ in reading.parts:
        if not isinstance(content, Term):
            raise reading.source.error("expected a formula, not a list in brackets", position)
        if building.depth(content) > MAX_DEPTH or content.size > 2 * MAX_LENGTH:
            raise reading.source.too_deep(position)
        for term in subterms(content):
            if term.op == "symbol":
                what = {"infinity": "infinity", "...": "an ellipsis"}.get(term.name, "a set")
                raise reading.source.error(f"{what} is not supported here; use finite limits", position)
    return reading
