"""Text as TeX sees it: commands, characters and groups, each with its file and line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

PARAGRAPH = r"\par"
# No file can spell these two, which bracket a branch of a conditional whose outcome is not known.
UNSURE, END_UNSURE = "<unsure>", "</unsure>"

_TOKEN = re.compile(
    r"(?P<comment>%[^\n]*)(?:\n[ \t]*(?![ \t\n]))?"
    r"|(?P<verbatim>\\begin\{(?P<name>[vV]erbatim\*?|comment|lstlisting|minted|filecontents\*?)\}"
    r".*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:url|href|lstinline)\{[^}\n]*\}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s[]).*?(?:(?P=mark)|\n))"
    r"|(?P<space>\\\n|\s+)|\\[A-Za-z@]+|\\.|.",
    re.DOTALL,
)
DIRECTIVE = re.compile(
    r"%+[ \t]*(?:(?P<word>assumes?|assumptions?|constants?)[ \t]*:|(?P<order>forget|skip)[ \t]*$)", re.I
)
_LIKE_A_DIRECTIVE = re.compile(r"%+\s*assume\b.*([<>=≤≥]|\\[lg]eq?\b)", re.I)


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class TexToken(NamedTuple):
    """A command, a character, " ", or a whole comment that is addressed to `check`."""

    text: str
    place: Place


class Omission(NamedTuple):
    """Something that was not read. A `blocking` one may hold a step."""

    place: Place
    last_line: int
    reason: str
    blocking: bool


def tokenize(text: str, file: str, line: int = 1) -> Iterator[TexToken]:
    place = Place(file, line)
    for match in _TOKEN.finditer(text):
        found = match.group()
        if comment := match["comment"]:
            if DIRECTIVE.match(comment) or _LIKE_A_DIRECTIVE.match(comment):
                yield TexToken(comment, place)
        elif match["space"]:
            yield TexToken(PARAGRAPH if found.count("\n") > 1 else " ", place)
        elif not match["verbatim"]:
            yield TexToken(found, place)
        if "\n" in found:
            place = Place(file, place.line + found.count("\n"))


def is_command(text: str) -> bool:
    return len(text) > 1 and text[0] == "\\"


def is_comment(text: str) -> bool:
    return text[:1] == "%"


def spelled(tokens: Iterable[TexToken]) -> str:
    """The LaTeX of the tokens, with a space where a letter would join the command before it."""
    written: list[str] = []
    for text, _ in tokens:
        if written and text[0].isalpha() and is_command(written[-1]) and written[-1][-1].isalpha():
            written.append(" ")
        if text != " " or written[-1:] != [" "]:
            written.append(text)
    latex = "".join(written)
    return latex.lstrip() if latex.endswith("\\ ") else latex.strip()


def made(latex: str, place: Place) -> list[TexToken]:
    """Tokens that stand for something at this place."""
    return [TexToken(text, place) for text, _ in tokenize(latex, "")]


def braced(inside: Iterable[TexToken], place: Place) -> list[TexToken]:
    return [TexToken("{", place), *inside, TexToken("}", place)]


class Stream:
    """Tokens from left to right. Some can be put back in front, which is how a macro expands."""

    def __init__(self, tokens: Iterable[TexToken]) -> None:
        self._rest = list(tokens)[::-1]

    def __len__(self) -> int:
        return len(self._rest)

    def peek(self, ahead: int = 0) -> str:
        return self._rest[-1 - ahead].text if ahead < len(self._rest) else ""

    def take(self) -> TexToken:
        return self._rest.pop()

    def put_back(self, tokens: Sequence[TexToken]) -> None:
        self._rest.extend(reversed(tokens))

    def shorten_to(self, length: int) -> None:
        del self._rest[length:]

    def skip_spaces(self) -> None:
        while self.peek() == " ":
            self.take()

    def accept(self, text: str) -> bool:
        """Take the next token that is not a space, if it is this one."""
        ahead = 0
        while self.peek(ahead) == " ":
            ahead += 1
        if self.peek(ahead) != text:
            return False
        del self._rest[-1 - ahead :]
        return True

    def until(self, *closing: str, within_paragraph: bool = False) -> list[TexToken] | None:
        """What lies before these tokens, outside braces. If they never come, nothing is taken."""
        inside: list[TexToken] = []
        depth = 0
        while self._rest and depth >= 0 and not (within_paragraph and self.peek() == PARAGRAPH):
            if not depth and all(self.peek(ahead) == text for ahead, text in enumerate(closing)):
                del self._rest[-len(closing) :]
                return inside
            inside.append(self.take())
            depth += (inside[-1].text == "{") - (inside[-1].text == "}")
        self.put_back(inside)
        return None

    def argument(self) -> list[TexToken]:
        """A group without its braces, or else one token. Empty if there is none."""
        if self.accept("{"):
            return self.until("}") or []
        self.skip_spaces()
        return [self.take()] if self.peek() not in ("", "}") else []

    def word(self) -> str:
        """An argument that is a name."""
        return spelled(self.argument())

    def optional(self) -> list[TexToken] | None:
        ahead = int(self.peek() == " ")
        if self.peek(ahead) != "[":
            return None
        opening = [self.take() for _ in range(ahead + 1)]
        inside = self.until("]", within_paragraph=True)
        if inside is None:
            self.put_back(opening)
        return inside
