"""A .tex file as a sequence of displays, directives and passages that are not read."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from specbound.theory.syntax.reading.defining_signs import possibly_defined
from specbound.theory.syntax.reading.macros import DEFINERS, MATHEMATICAL, Macros
from specbound.theory.syntax.reading.symbols import TERMINALS
from specbound.theory.syntax.reading.tex import Cursor, Piece, expand, pieces, spelled, without_unicode
from specbound.theory.syntax.source import ReadError, Source

_DISPLAYS = (
    "align",
    "equation",
    "gather",
    "multline",
    "eqnarray",
    "alignat",
    "flalign",
    "displaymath",
    "dmath",
)
_DIRECTIVE = re.compile(
    r"%+[ \t]*(assumes?|assumptions?|constants?)[ \t]*:|%+[ \t]*(forget|skip)[ \t]*$", re.I
)
_COMMENT = re.compile(r"\\.|(%[^\n]*)", re.DOTALL)
_HIDDEN = re.compile(
    r"%[^\n]*|(\\begin\{(verbatim|comment|lstlisting|minted)\}.*?(?:\\end\{\2\}|\Z)"
    r"|(?<![a-z])\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|\\(?:url|href)\{[^}\n]*\}"
    r"|\\lstinline\{[^}\n]*\}|\\(?:verb|lstinline)([^\w\s[]).*?(?:\3|\n)|\\end\{document\}.*)|\\.",
    re.DOTALL,
)


class Event(NamedTuple):
    """Something between two offsets. `text` is a directive's content, a display's name, or a reason."""

    kind: Literal["display", "assume", "constants", "forget", "skip", "proof", "end proof", "unread"]
    start: int
    end: int
    text: str = ""
    body: tuple[Piece, ...] = ()


def _visible_part(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0]
    # The branch after \else stays inside a conditional, which its \fi closes.
    kept = r"\if" if match[0].startswith(r"\iffalse") and match[0].endswith(r"\else") else ""
    return kept + re.sub(r"[^\n]", " ", match[0][len(kept) :])


def _is_relation(text: str) -> bool:
    return TERMINALS.get(text, ("", ""))[0] == "RELATION"


class Document:
    def __init__(self, text: str) -> None:
        self.source = Source(text)
        self._visible = _HIDDEN.sub(_visible_part, text)
        self._line_starts = [0, *[match.end() for match in re.finditer("\n", text)]]
        self._macros = Macros()
        # The file's own environments that hold a display.
        self._wrappers: set[str] = set()

    def line(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def events(self) -> list[Event]:
        """In the order in which they end, so that a comment inside a display comes before it."""
        return sorted(self._contents(), key=lambda event: event.end)

    def _directives(self) -> Iterator[Event]:
        for comment in _COMMENT.finditer(self._visible):
            if match := _DIRECTIVE.match(comment[1] or ""):
                word, start = (match[1] or match[2]).lower(), comment.start() + match.end()
                if match[2]:
                    yield Event("skip" if word == "skip" else "forget", start, start)
                else:
                    kind: Literal["assume", "constants"] = "assume" if word[0] == "a" else "constants"
                    yield Event(kind, start, start, comment[1][match.end() :])
            elif re.match(r"%+\s*assume\b.*([<>=≤≥]|\\[lg]eq?\b)", comment[1] or "", re.I):
                raise self.source.error('write "% assume:" with its colon', comment.start())

    def _contents(self) -> Iterator[Event]:
        cursor = Cursor(pieces(self._visible), self.source)
        directives = deque(self._directives())
        while cursor:
            text, start = self._take(cursor)
            while directives and directives[0].start <= start:
                yield self._expanded(directives.popleft())
            if text != r"\begin":
                self._macros.follow_groups(text)
            if text in DEFINERS:
                self._macros.define(text, cursor)
            elif text in (r"\begin", r"\end"):
                name = spelled(cursor.argument())
                is_display = text == r"\begin" and (name in self._wrappers or re.match(MATHEMATICAL, name))
                if text == r"\begin" and not is_display:
                    self._macros.follow_groups(text)
                if name == "proof":
                    yield Event("proof" if text == r"\begin" else "end proof", start, start)
                elif is_display:
                    if name.startswith("alignat"):
                        cursor.argument()
                    yield self._display(cursor, name, start, [r"\end", "{", *name, "}"])
            elif text == r"\[":
                yield self._display(cursor, "equation", start, [r"\]"])
            elif text == "$" and cursor.peek() == "$":
                cursor.take()
                yield self._display(cursor, "equation", start, ["$", "$"])
            elif text in ("$", r"\("):
                yield from self._inline(cursor, start, "$" if text == "$" else r"\)")
            elif text in (r"\newenvironment", r"\renewenvironment"):
                self._define_environment(cursor)
            elif text == "&" and cursor.peek() == "=" or len(text) > 1 and _is_relation(text):
                yield Event("display", start, start, "a relation outside the displays that are known")
            elif text in (r"\input", r"\include"):
                yield Event("unread", start, start, "included files are not opened")
        yield from map(self._expanded, directives)

    def _define_environment(self, cursor: Cursor) -> None:
        name = spelled(cursor.argument())
        cursor.optional()
        cursor.optional()
        code = [*cursor.argument(), *cursor.argument()]
        self._macros.distrust_those_defined_in(code)
        if self._opens_display(code) or any(text.lstrip("\\") in _DISPLAYS for text, _ in code):
            self._wrappers.add(name)

    def _opens_display(self, sequence: list[Piece]) -> bool:
        names = re.findall(r"\\begin ?\{(\w+)", spelled(sequence))
        return any(name in _DISPLAYS for name in names) or any(text == r"\[" for text, _ in sequence)

    def _take(self, cursor: Cursor) -> Piece:
        """The next piece, with shorthands such as `\\be` for `\\begin{equation}` written out."""
        piece = cursor.take()
        macro = self._macros.structural.get(piece.text)
        if macro is None:
            return piece
        call = [piece]
        for _ in range(macro.parameters):
            call += [Piece("{", piece.position), *cursor.argument(), Piece("}", cursor.position)]
        cursor.put_back(expand(call, self._macros.structural, self.source))
        return cursor.take()

    def _display(self, cursor: Cursor, name: str, start: int, closing: list[str]) -> Event:
        body: list[Piece] = []
        while [piece.text for piece in body[-len(closing) :]] != closing:
            if not cursor:
                raise self.source.error("this display is never closed", start)
            body.append(self._take(cursor))
        self._macros.distrust_those_defined_in(body)
        if name.rstrip("*") not in _DISPLAYS:
            return Event("display", start, cursor.position, f"the environment {name} is not supported")
        try:
            expanded = expand(body[: -len(closing)], self._macros.table, self.source)
        except ReadError as error:
            return Event("display", start, cursor.position, error.cause)
        return Event("display", start, cursor.position, name.rstrip("*"), (Piece(" ", start), *expanded))

    def _inline(self, cursor: Cursor, start: int, closing: str) -> Iterator[Event]:
        inside = []
        while cursor and (piece := cursor.take()).text != closing:
            inside.append(piece)
        with suppress(ReadError):
            inside = expand(inside, self._macros.table, self.source)
        if self._opens_display(inside):
            yield Event("display", start, cursor.position, "a display after a $ that is not closed")
        elif any(_is_relation(text) for text, _ in without_unicode(inside)) or any(possibly_defined(inside)):
            yield Event("unread", start, cursor.position, "inline mathematics is not checked", tuple(inside))

    def _expanded(self, directive: Event) -> Event:
        """The directive with the macros in force written out as its body, if it uses any."""
        sequence = [Piece(text, directive.start + position) for text, position in pieces(directive.text)]
        if not any(piece.text in self._macros.table for piece in sequence):
            return directive
        return directive._replace(body=tuple(expand(sequence, self._macros.table, self.source)))
