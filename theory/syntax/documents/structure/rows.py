"""A display as rows, and a row as its pieces: runs of mathematics, words, and the breaks between them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from specbound.theory.syntax.documents.source.tokens import Stream, TexToken, braced, spelled
from specbound.theory.syntax.documents.structure import signs
from specbound.theory.syntax.documents.structure.blocks import Phrase
from specbound.theory.syntax.documents.structure.prose import is_name, phrase_of
from specbound.theory.syntax.documents.structure.signs import OPERATORS, SPACES, is_relation, visible

_ALIGNMENTS = ("aligned", "split", "gathered", "multlined", "alignedat")
_SMALL_WORDS = re.compile(
    r"(for|and|or|if|iff|where|with|when|whenever|then|so|thus|hence|since|because|by|as|otherwise|else|"
    r"provided|implies|in|on|all|any|some|whp|st)",
    re.I,
)
_BARE_ABBREVIATION = re.compile(r"w\.h\.p\.?|w\.p\.|s\.t\.|a\.s\.")
_THIN_SPACES_IN_A_GAP = 3


@dataclass
class Row:
    """`tag` holds the words of `\\tag`, and `words_before` those of an `\\intertext` above the row."""

    tokens: list[TexToken] = field(default_factory=list)
    label: str = ""
    tag: Phrase = Phrase()
    words_before: Phrase = Phrase()


class Run(NamedTuple):
    """Mathematics with no break in it. `gap` is the spacing before it."""

    tokens: list[TexToken]
    gap: tuple[str, ...] = ()

    @property
    def first(self) -> str:
        return self.tokens[0].text


def rows_of(body: Iterable[TexToken]) -> Iterator[Row]:
    stream, row = Stream(signs.normalized(body)), Row()
    # For each open group or environment, whether it only aligns. A line break in any other belongs to it.
    enclosing: list[bool] = []
    while stream:
        token = text, place = stream.take()
        if text in ("\\\\", r"\cr", r"\newline") and all(enclosing):
            stream.accept("*")
            if stream.peek() == "[":
                stream.optional()
            yield row
            row = Row()
        elif text in (r"\label", r"\tag"):
            stream.accept("*")
            argument = stream.argument()
            if text == r"\label":
                row.label = spelled(argument)
            else:
                row.tag += phrase_of(argument)
        elif text in (r"\intertext", r"\shortintertext"):
            yield row
            row = Row(words_before=phrase_of(stream.argument()))
        elif text in (r"\begin", r"\end"):
            name = stream.word()
            if text == r"\begin":
                is_whole = name == "array" and not visible(row.tokens)
                enclosing.append(all(enclosing) and (name.rstrip("*") in _ALIGNMENTS or is_whole))
            only_aligns = enclosing[-1:] == [True]
            if not only_aligns:
                row.tokens += [token, *braced([TexToken(name or " ", place)], place)]
            elif text == r"\begin":
                _skip_alignment_options(name, stream)
            if text == r"\end" and enclosing:
                enclosing.pop()
        else:
            if text == "{":
                enclosing.append(False)
            elif text == "}" and enclosing:
                enclosing.pop()
            row.tokens.append(token)
    yield row


def _skip_alignment_options(name: str, stream: Stream) -> None:
    stream.skip_spaces()
    if stream.peek() == "[" and (
        name == "multlined" or stream.peek(1) + stream.peek(2) in ("t]", "b]", "c]")
    ):
        stream.optional()
    if name in ("alignedat", "array"):
        stream.argument()


def is_wide(gap: Iterable[str]) -> bool:
    listed = list(gap)
    is_thick = sum(text in signs.THIN_SPACES for text in listed) >= _THIN_SPACES_IN_A_GAP
    return is_thick or listed.count("&") > 1 or not signs.WIDE_SPACES.isdisjoint(listed)


def ends_open(tokens: list[TexToken]) -> bool:
    """Whether an operand must follow."""
    return bool(tokens) and (tokens[-1].text in (*OPERATORS, "^", "_") or is_relation(tokens[-1].text))


class RowSplitter:
    """`depth` counts the brackets that are open, from the rows above too."""

    def __init__(self, tokens: list[TexToken], depth: int) -> None:
        self.stream, self.depth = Stream(tokens), depth
        self.pieces: list[Run | Phrase] = []
        self._run: list[TexToken] = []
        self._gap_before_run: list[str] = []
        self._gap: list[TexToken] = []
        self._has_relation = False
        while self.stream:
            self._take(self.stream.take())
        self._break()

    def _break(self, words: Phrase | None = None) -> None:
        if self._run:
            self.pieces.append(Run(self._run, tuple(self._gap_before_run)))
        self._run, self._has_relation = [], False
        if words is not None:
            self.pieces.append(words)
            self._gap = []

    def _take(self, token: TexToken) -> None:
        text = token.text
        if text in SPACES:
            self._gap.append(token)
            return
        if is_relation(text) and not self._run and not self.pieces and not self._closes_later():
            # A bracket that an earlier row left open is the author's slip, and does not swallow this row.
            self.depth = 0
        if not self.depth and (words := self._words(token)) is not None:
            self._break(words)
            return
        gap = [space.text for space in self._gap]
        if not self.depth and self._run and self._is_apart(text, gap):
            self._break()
        if self._run:
            self._run += [
                space for space in self._gap if self.depth or space.text in (" ", r"\,", r"\;", "\\ ", "~")
            ]
        else:
            self._gap_before_run = gap
        self._gap = []
        self._run.append(token)
        self._has_relation |= not self.depth and is_relation(text)
        self.depth = max(self.depth + signs.nesting(text), 0)

    def _closes_later(self) -> bool:
        balance = 0
        for ahead in range(len(self.stream)):
            balance += signs.nesting(self.stream.peek(ahead))
            if balance < 0:
                return True
        return False

    def _is_apart(self, text: str, gap: list[str]) -> bool:
        """Whether the gap before this token ends a run."""
        if ends_open(self._run) or is_relation(text) or text in OPERATORS and text != "-":
            return False
        is_column = "&" in gap and self._has_relation
        if text == "-":
            return (is_column or is_wide(gap)) and self._has_relation and self._relation_follows()
        return is_column or is_wide(gap)

    def _relation_follows(self) -> bool:
        rest = (TexToken(self.stream.peek(ahead), self._run[0].place) for ahead in range(len(self.stream)))
        return signs.has_relation(rest)

    def _words(self, token: TexToken) -> Phrase | None:
        """The words or punctuation that begin at this token, if any do."""
        text, stream = token.text, self.stream
        if text in signs.CONNECTIVES:
            return Phrase(signs.CONNECTIVES[text])
        if text in (",", ";", ":", r"\colon", "."):
            return self._punctuation(text)
        if text in ("w", "s", "a") and (self._gap or not self._run):
            ahead = text + "".join(stream.peek(at) for at in range(5))
            if found := _BARE_ABBREVIATION.match(ahead):
                stream.shorten_to(len(stream) - found.end() + 1)
                return Phrase(found[0].replace(".", ""))
        if ends_open(self._run) or self._run and self._run[-1].text == r"\operatorname":
            return None
        if text in signs.REFERENCES:
            return phrase_of([token, *braced(stream.argument(), token.place)])
        if text not in (*signs.TEXT, r"\mathrm") or stream.peek(int(stream.peek() == " ")) != "{":
            return None
        inside = stream.argument()
        following = next((stream.peek(at) for at in range(len(stream)) if stream.peek(at) not in SPACES), "")
        is_set_off = bool(self._run) and any(space.text != " " for space in self._gap) and not following
        is_word = _SMALL_WORDS.fullmatch(spelled(visible(inside))) or is_set_off and text != r"\mathrm"
        is_operand = (
            not self._run
            and not self.pieces
            and is_relation(following)
            and inside[:1] != []
            and inside[0].text != "("
        )
        if is_word or not is_name(inside) and text != r"\mathrm" and not is_operand:
            return phrase_of(inside)
        stream.put_back(braced(inside, token.place))
        return None

    def _punctuation(self, text: str) -> Phrase | None:
        """A comma in a list or a number, and the colon of a function's type, stay in the run."""
        stream = self.stream
        if self._run and self._run[-1].text in (r"\left", r"\right"):
            return None
        ahead = 0
        while stream.peek(ahead) in SPACES:
            ahead += 1
        following, gap = stream.peek(ahead), [stream.peek(at) for at in range(ahead)]
        is_last = not following or following in (*signs.TEXT, *signs.CONNECTIVES) and text != ":"
        is_spaced = is_wide(gap) or "&" in gap
        is_after_quantifier = self.pieces[-1:] in ([Phrase("for all")], [Phrase("there exists")])
        if text == ".":
            is_dots = following == "." or bool(self._run) and self._run[-1].text == "."
            is_break = (is_last or is_spaced) and not is_dots
        elif text in (":", r"\colon"):
            is_break = is_last or is_after_quantifier or not self._run or is_spaced
        else:
            is_in_number = (
                not gap and following.isdigit() and bool(self._run) and self._run[-1].text.isdigit()
            )
            is_break = (
                is_last
                or is_spaced
                or not self._run
                or self._has_relation
                and not is_in_number
                and self._relation_follows()
                and not self._lists_on()
            )
        return Phrase(":" if text == r"\colon" else text) if is_break else None

    def _lists_on(self) -> bool:
        """Whether the comma is one of `i = 1, \\dots, n`."""
        coming = [self.stream.peek(at) for at in range(6) if self.stream.peek(at) not in SPACES]
        return not signs.DOTS.isdisjoint([*coming[:3], self._run[-1].text])
