"""Text as TeX sees it: commands and characters, arguments, and macros."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from specbound.theory.syntax.reading.symbols import FRACTIONS, TERMINALS, UNICODE
from specbound.theory.syntax.source import MAX_LENGTH, Source

_PIECE = re.compile(r"%[^\n]*|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_SCRIPT_MARKS = {"<super>": "^", "<sub>": "_"}


class Piece(NamedTuple):
    """A command, a character or " ", and its offset in the source."""

    text: str
    position: int


class Macro(NamedTuple):
    parameters: int
    body: Sequence[Piece]


def pieces(text: str) -> Iterator[Piece]:
    """The text without its comments."""
    for match in _PIECE.finditer(text):
        piece = match.group()
        if piece.isspace() or piece == "\\\n":
            yield Piece(" ", match.start())
        elif not piece.startswith("%"):
            yield Piece(piece, match.start())


def spelled(sequence: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in sequence)


def in_braces(inside: Iterable[Piece], position: int) -> list[Piece]:
    return [Piece("{", position), *inside, Piece("}", position)]


def without_unicode(sequence: Iterable[Piece]) -> Iterator[Piece]:
    """The same mathematics in LaTeX: `ε⁻²` becomes `\\epsilon^{-2}`."""
    open_script, position = "", 0
    for text, position in sequence:
        tag = "" if text.isascii() else unicodedata.decomposition(text[0]).partition(" ")[0]
        script = open_script if open_script == "^" and text == "ᐟ" else _SCRIPT_MARKS.get(tag, "")
        latex = "" if script == open_script else "}" * bool(open_script) + (script and script + "{")
        open_script = script
        if latex or not text.isascii():
            yield from (Piece(piece.text, position) for piece in pieces(latex))
            yield from (Piece(piece.text, position) for piece in pieces(_as_latex(text, tag)))
        else:
            yield Piece(text, position)
    if open_script:
        yield Piece("}", position)


def _as_latex(text: str, tag: str) -> str:
    if text.isascii() or text in UNICODE:
        return UNICODE.get(text, text)
    # Bold and script letters are other symbols than their plain forms, so only italics are folded.
    name = unicodedata.name(text[0], "")
    if tag == "<font>" and not name.startswith(("MATHEMATICAL ITALIC", "PLANCK")):
        return text
    folded = "/" if text == "ᐟ" else unicodedata.normalize("NFKC", text)
    latex = "".join(UNICODE.get(character, character) for character in folded)
    return rf"\frac{{{latex.replace('/', '}{')}}}" if tag == "<fraction>" else latex


class Cursor:
    """Reads pieces from left to right. Pieces can be put back in front, which is how macros expand."""

    def __init__(self, sequence: Iterable[Piece], source: Source) -> None:
        self._stack = list(sequence)[::-1]
        self.source = source
        self.position = self._stack[-1].position if self._stack else 0

    def __len__(self) -> int:
        return len(self._stack)

    def peek(self, ahead: int = 0) -> str:
        return self._stack[-1 - ahead].text if ahead < len(self._stack) else ""

    def take(self) -> Piece:
        piece = self._stack.pop()
        self.position = piece.position
        return piece

    def put_back(self, sequence: Sequence[Piece]) -> None:
        self._stack.extend(reversed(sequence))

    def skip_spaces(self) -> None:
        while self.peek() == " ":
            self.take()

    def accept(self, text: str) -> bool:
        """Take the next piece that is not a space, if it is this one."""
        self.skip_spaces()
        found = self.peek() == text
        if found:
            self.take()
        return found

    def until(self, opening: str, closing: str) -> list[Piece]:
        """What lies before the `closing` that matches the `opening` just taken."""
        start, level = self.position, 1
        inside: list[Piece] = []
        while self:
            piece = self.take()
            level += (piece.text == opening) - (piece.text == closing)
            if not level:
                return inside
            inside.append(piece)
        raise self.source.error(f"this {opening} is never closed", start)

    def argument(self) -> list[Piece]:
        """A group without its braces, or else one piece."""
        if self.accept("{"):
            return self.until("{", "}")
        if not self or self.peek() == "}":
            raise self.source.error("an argument is missing", self.position)
        return [self.take()]

    def optional(self) -> list[Piece] | None:
        return self.until("[", "]") if self.accept("[") else None

    def skip_options(self) -> None:
        """The `*` and `[2pt]` that touch a line break or the like."""
        if self.peek() == "*":
            self.take()
        if self.peek() == "[":
            self.optional()

    def environment(self) -> str:
        """The name after `\\begin` or `\\end`. The options of an inner alignment are no factors."""
        name = spelled(self.argument())
        if name.rstrip("*").endswith("at"):
            raise self.source.error(f"the environment {name} is not supported", self.position)
        self.skip_spaces()
        if self.peek() == "[" and (name == "multlined" or self.peek(1) + self.peek(2) in ("t]", "b]", "c]")):
            self.optional()
            self.skip_options()
        return name

    def stacked(self) -> tuple[list[Piece], list[Piece]]:
        """The arguments of `\\overset`. A mark is a comment on a sign, but part of a letter's name."""
        position, mark, base = self.position, self.argument(), self.argument()
        if any(text.isalnum() or TERMINALS.get(text, ("",))[0] == "NAME" for text, _ in base):
            raise self.source.error(r"a mark may stand only on a sign; write \hat, \bar or \tilde", position)
        return mark, base


def _brace_macro_arguments(cursor: Cursor, count: int, macros: Mapping[str, Macro]) -> None:
    """In `\\frac1\\total` the whole macro is the argument, however long its body."""
    braced: list[Piece] = []
    for _ in range(count):
        cursor.skip_spaces()
        if cursor.peek() == "{" or cursor.peek() in macros:
            braced += [Piece("{", cursor.position), *cursor.argument(), Piece("}", cursor.position)]
        elif cursor.peek() == "[":
            braced += [cursor.take(), *cursor.until("[", "]"), Piece("]", cursor.position)]
            _brace_macro_arguments(cursor, 1, macros)
        elif cursor:
            braced.append(cursor.take())
    cursor.put_back(braced)


def expand(sequence: Iterable[Piece], macros: Mapping[str, Macro], source: Source) -> list[Piece]:
    """Write macros out. What a macro's body brings is placed where the macro was used."""
    cursor, expanded, budget = Cursor(sequence, source), [], 5 * MAX_LENGTH
    while cursor:
        piece = cursor.take()
        if piece.text not in macros:
            expanded.append(piece)
            _brace_macro_arguments(cursor, 2 if piece.text in FRACTIONS else piece.text == r"\sqrt", macros)
            continue
        macro = macros[piece.text]
        if macro.parameters:
            cursor.accept("*")
        arguments = {str(number + 1): cursor.argument() for number in range(macro.parameters)}
        # The spaces keep the letters of a body from joining their neighbours into a word.
        body, result = Cursor(macro.body, source), [Piece(" ", piece.position)]
        while body:
            text = body.take().text
            is_parameter = text == "#" and body.peek() in arguments
            result += arguments[body.take().text] if is_parameter else [Piece(text, piece.position)]
        budget -= len(result)
        if budget < 0:
            raise source.error(f"the macro {piece.text} expands without end", piece.position)
        cursor.put_back([*result, Piece(" ", piece.position)])
    return expanded
