"""Text as TeX sees it: commands, characters and groups in braces.

Unicode becomes the LaTeX that it stands for.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specbound.theory.syntax.parsing.spellings import UNICODE, UNICODE_FONTS
from specbound.theory.syntax.source import MAX_NESTING, Source

_PIECE = re.compile(r"%[^\n]*|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_SCRIPT_MARKS = {"<super>": "^", "<sub>": "_"}
_ACCENTS = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0307": r"\dot"}
GROUP = "{}"


class Piece(NamedTuple):
    """A command, a character, " ", a line break, or a `GROUP` with what is `inside` it."""

    text: str
    start: int
    end: int
    inside: tuple[Piece, ...] = ()

    @property
    def content(self) -> tuple[Piece, ...]:
        """The piece as an argument: a group loses its braces."""
        return self.inside if self.text == GROUP else (self,)


def pieces(source: Source) -> list[Piece]:
    """A brace without a partner stays a piece of its own, for the lexer to refuse."""
    levels: list[list[Piece]] = [[]]
    for piece in _flat(source.text) if source.text.isascii() else _without_unicode(_flat(source.text)):
        if piece.text == "{":
            if len(levels) > MAX_NESTING:
                raise source.too_deep(piece.start)
            levels.append([piece])
        elif piece.text == "}" and len(levels) > 1:
            opening, *inside = levels.pop()
            levels[-1].append(Piece(GROUP, opening.start, piece.end, tuple(inside)))
        else:
            levels[-1].append(piece)
    return [piece for level in levels for piece in level]


def group(inside: Iterable[Piece], place: Piece) -> Piece:
    return Piece(GROUP, place.start, place.end, tuple(inside))


def spelled(sequence: Iterable[Piece]) -> str:
    return "".join(
        f"{{{spelled(piece.inside)}}}" if piece.text == GROUP else piece.text for piece in sequence
    )


def visible(sequence: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in sequence if not piece.text.isspace()]


def _flat(text: str) -> Iterator[Piece]:
    for match in _PIECE.finditer(text):
        piece = match.group()
        if piece.isspace():
            piece = "\n" if "\n" in piece else " "
        elif piece[0] == "\\" and piece[1:].isspace():
            piece = "\\ "
        if piece[0] != "%":
            yield Piece(piece, match.start(), match.end())


def _without_unicode(sequence: Iterable[Piece]) -> list[Piece]:
    """The same mathematics in LaTeX: `ε⁻²` becomes `\\epsilon^{-2}`."""
    result: list[Piece] = []
    open_script = ""
    for text, start, end, _ in sequence:
        if text in _ACCENTS and result:
            result.insert(-1, result[-1]._replace(text=_ACCENTS[text]))
            continue
        is_listed = text.isascii() or text in UNICODE
        tag = "" if is_listed else unicodedata.decomposition(text[0]).partition(" ")[0]
        script = open_script if open_script == "^" and text == "ᐟ" else _SCRIPT_MARKS.get(tag, "")
        change = "" if script == open_script else "}" * bool(open_script) + (script and script + "{")
        open_script = script
        texts = [text] if text.isascii() else [piece.text for piece in _flat(_as_latex(text, tag))]
        result += [Piece(part, start, end) for part in (*change, *texts)]
    return [*result, result[-1]._replace(text="}")] if open_script else result


def _as_latex(text: str, tag: str) -> str:
    if text in UNICODE or len(text) > 1:
        return UNICODE.get(text, text)
    if text == "ᐟ":
        return "/"
    letter, *accents = list(unicodedata.normalize("NFD", text))
    if len(accents) == 1 and accents[0] in _ACCENTS:
        return f"{_ACCENTS[accents[0]]}{{{UNICODE.get(letter, letter)}}}"
    if tag not in ("<font>", "<fraction>", "<wide>", *_SCRIPT_MARKS):
        return text
    folded = (chr(int(code, 16)) for code in unicodedata.decomposition(text).split()[1:])
    latex = "".join(UNICODE.get(character, character) for character in folded)
    if tag == "<font>" and text != "ℎ":
        family = re.split(" (?:CAPITAL|SMALL|EPSILON|PHI|THETA) ", unicodedata.name(text))[0]
        font = UNICODE_FONTS.get(family)
        return text if font is None else f"{font}{{{latex}}}" if font else latex
    return rf"\frac{{{latex.replace('/', '}{')}}}" if tag == "<fraction>" else latex


class Cursor:
    """Reads pieces from left to right. `last` is the piece that was taken last."""

    def __init__(self, sequence: Iterable[Piece], source: Source) -> None:
        self._stack = list(sequence)[::-1]
        self.source = source
        self.last = self._stack[-1] if self._stack else Piece("", 0, 0)

    def __len__(self) -> int:
        return len(self._stack)

    def peek(self, ahead: int = 0) -> str:
        return self._stack[-1 - ahead].text if ahead < len(self._stack) else ""

    def match(self, pattern: re.Pattern[str], most: int = 200) -> str:
        """What the pattern matches in the single characters ahead."""
        count = 0
        while count < most and len(text := self.peek(count)) == 1 and (text.isalnum() or text in "._+-"):
            count += 1
        found = pattern.match("".join(map(self.peek, range(count))))
        return found.group() if found else ""

    def take(self) -> Piece:
        self.last = self._stack.pop()
        return self.last

    def take_many(self, count: int) -> list[Piece]:
        return [self.take() for _ in range(count)]

    def put_back(self, sequence: Iterable[Piece]) -> None:
        self._stack.extend(reversed(list(sequence)))

    def skip_spaces(self) -> None:
        while self.peek().isspace():
            self._stack.pop()

    def accept(self, text: str) -> bool:
        """Take the next piece that is not a space, if it is this one."""
        found = self.peek(self.peek().isspace()) == text
        if found:
            self.skip_spaces()
            self.take()
        return found

    def until(self, opening: str, closing: str) -> list[Piece]:
        """What lies before the `closing` that matches the `opening` just taken."""
        start, level = self.last.start, 1
        inside: list[Piece] = []
        while self:
            piece = self.take()
            level += (piece.text == opening) - (piece.text == closing)
            if not level:
                return inside
            inside.append(piece)
        self.put_back(inside)
        raise self.source.error(f"this {opening} is never closed", start)

    def argument(self) -> Piece:
        self.skip_spaces()
        if not self or self.peek() == "}":
            raise self.source.error("an argument is missing", self.last.start)
        if self.peek() == "{":
            raise self.source.error("this { is never closed", self.take().start)
        return self.take()

    def optional(self) -> list[Piece] | None:
        return self.until("[", "]") if self.accept("[") else None
