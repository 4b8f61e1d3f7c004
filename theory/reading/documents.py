"""A .tex file as a sequence of displays, directives and passages that are not read."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from specbound.theory.reading.source import ReadError, Source
from specbound.theory.reading.symbols import TERMINALS
from specbound.theory.reading.tex import Cursor, Macro, Piece, expand, pieces, spelled, without_unicode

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
_DEFINERS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\def", r"\let",
             r"\DeclareMathOperator", r"\DeclarePairedDelimiter")  # fmt: skip
_DELIMITERS = (r"\begin", r"\end", r"\[", r"\]")
_DIRECTIVE = re.compile(
    r"%+[ \t]*(assumes?|assumptions?|constants?)[ \t]*:|%+[ \t]*(forget|skip)[ \t]*$", re.I
)
_COMMENT = re.compile(r"\\.|(%[^\n]*)", re.DOTALL)
_HIDDEN = re.compile(
    r"%[^\n]*|(\\begin\{(verbatim|comment|lstlisting|minted)\}.*?(?:\\end\{\2\}|\Z)"
    r"|(?<![a-z])\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|\\verb([^\w\s]).*?(?:\3|\n)|\\end\{document\}.*)|\\.",
    re.DOTALL,
)


class Event(NamedTuple):
    """Something between two offsets. `text` is a directive's content, a display's name, or a reason."""

    kind: Literal["display", "assume", "constants", "forget", "skip", "proof", "end proof", "unread"]
    start: int
    end: int
    text: str = ""
    body: tuple[Piece, ...] = ()


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _is_relation(text: str) -> bool:
    return TERMINALS.get(text, ("", ""))[0] == "RELATION"


class Document:
    def __init__(self, text: str) -> None:
        self.source = Source(text)
        self._visible = _HIDDEN.sub(lambda match: _blank(match[0]) if match[1] else match[0], text)
        self._line_starts = [0, *[match.end() for match in re.finditer("\n", text)]]
        self._macros: dict[str, Macro] = {}

    def line(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def events(self) -> list[Event]:
        """In the order in which they end, so that a comment inside a display comes before it."""
        return sorted([*self._directives(), *self._contents()], key=lambda event: event.end)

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
        while cursor:
            text, start = self._take(cursor)
            if text in _DEFINERS:
                self._define(text, cursor)
            elif text in (r"\begin", r"\end"):
                name = spelled(cursor.argument())
                if name == "proof":
                    yield Event("proof" if text == r"\begin" else "end proof", start, start)
                elif text == r"\begin" and name.rstrip("*") in _DISPLAYS:
                    if name.startswith("alignat"):
                        cursor.argument()
                    yield self._display(cursor, name, start, [r"\end", "{", *name, "}"])
            elif text == r"\[":
                yield self._display(cursor, "equation", start, [r"\]"])
            elif text == "$" and cursor.peek() == "$":
                cursor.take()
                yield self._display(cursor, "equation", start, ["$", "$"])
            elif text in ("$", r"\("):
                inside = []
                while cursor and (piece := cursor.take()).text != ("$" if text == "$" else r"\)"):
                    inside.append(piece)
                if any(_is_relation(piece.text) for piece in without_unicode(inside)):
                    yield Event("unread", start, cursor.position, "inline mathematics is not checked")
            elif text in (r"\newenvironment", r"\renewenvironment"):
                for skip in (
                    cursor.argument,
                    cursor.optional,
                    cursor.optional,
                    cursor.argument,
                    cursor.argument,
                ):
                    skip()
            elif text == "&" and cursor.peek() == "=" or len(text) > 1 and _is_relation(text):
                yield Event("display", start, start, "a relation outside the displays that are known")
            elif text in (r"\input", r"\include"):
                yield Event("unread", start, start, "included files are not opened")

    def _take(self, cursor: Cursor) -> Piece:
        """The next piece, with shorthands such as `\\be` for `\\begin{equation}` written out."""
        piece = cursor.take()
        macro = self._macros.get(piece.text)
        if macro and not macro.parameters and macro.body and macro.body[0].text in _DELIMITERS:
            cursor.put_back([Piece(text, piece.position) for text, _ in macro.body])
            return cursor.take()
        return piece

    def _display(self, cursor: Cursor, name: str, start: int, closing: list[str]) -> Event:
        body: list[Piece] = []
        while [piece.text for piece in body[-len(closing) :]] != closing:
            if not cursor:
                raise self.source.error("this display is never closed", start)
            body.append(self._take(cursor))
        try:
            expanded = expand(body[: -len(closing)], self._macros, self.source)
        except ReadError as error:
            return Event("display", start, cursor.position, error.cause)
        return Event("display", start, cursor.position, name.rstrip("*"), (Piece(" ", start), *expanded))

    def _define(self, definer: str, cursor: Cursor) -> None:
        cursor.accept("*")
        name = spelled(cursor.argument()).strip()

        def written(latex: str) -> list[Piece]:
            return list(pieces(latex))

        is_simple = True
        if definer == r"\let":
            cursor.accept("=")
            target = cursor.argument()
            macro = self._macros.get(spelled(target), Macro(0, target))
        elif definer == r"\DeclareMathOperator":
            macro = Macro(0, [*written(r"\operatorname{"), *cursor.argument(), *written("}")])
        elif definer == r"\DeclarePairedDelimiter":
            left, right = cursor.argument(), cursor.argument()
            macro = Macro(1, [*written(r"\left"), *left, *written(r" #1\right"), *right])
        elif definer == r"\def":
            pattern = ""
            while cursor and cursor.peek() != "{":
                pattern += cursor.take().text.strip()
            is_simple = "#1#2#3#4#5#6#7#8#9".startswith(pattern)
            macro = Macro(len(pattern) // 2, cursor.argument())
        else:
            count = spelled(cursor.optional() or []).strip() or "0"
            is_simple = cursor.optional() is None and count in list("0123456789")
            macro = Macro(int(count) if is_simple else 0, cursor.argument())
        if not is_simple:
            # It becomes an unknown command, also where it replaces one that is known.
            macro = Macro(0, [Piece(f"{name} (only macros with plain arguments are expanded)", 0)])
        is_kept = definer == r"\providecommand" and (name in self._macros or name in TERMINALS)
        if name.startswith("\\") and not is_kept:
            self._macros[name] = macro

    def expanded(self, text: str, start: int) -> list[Piece] | None:
        """A directive's text with the file's macros written out, or None if it uses none."""
        sequence = [Piece(piece.text, start + piece.position) for piece in pieces(text)]
        uses_macros = any(piece.text in self._macros for piece in sequence)
        return expand(sequence, self._macros, self.source) if uses_macros else None
