"""Running text as words and formulas, with the markup taken off."""

import re
from collections.abc import Sequence

from specbound.theory.syntax.documents.source.tokens import Stream, TexToken, is_command, spelled
from specbound.theory.syntax.documents.structure import signs
from specbound.theory.syntax.documents.structure.blocks import Link, Math, Phrase

_CLOSERS = {"$": "$", r"\(": r"\)"}
# The number of arguments that print nothing of the sentence.
_UNPRINTED = {
    "\\" + name: count
    for count, names in [
        (1, "vspace hspace includegraphics index color textcolor bibliography bibliographystyle pagestyle"),
        (1, "thispagestyle hypersetup graphicspath todo marginpar thanks usetikzlibrary theoremstyle label"),
        (2, "setcounter addtocounter setlength addtolength numberwithin rule"),
        (3, "definecolor addcontentsline"),
    ]
    for name in names.split()
}
_ABBREVIATION = re.compile(
    r"\b(?:i \. e|e \. g|i \. i \. d|w \. p|w \. h \. p|w \. r \. t|s \. t|a \. s|a \. e|r \. v|"
    r"w \. l \. o \. g"
    r"|r \. h \. s|l \. h \. s|cf|eqs?|eqn|ineq|thm|lem|prop|def|resp|fig|sec|alg|etc|et al|vs)(?: \.|$)"
)
_WITH_A_CONSTANT = ("lipschitz", "smooth", "strongly")
# `f \in C^2` says what `f` is like, and names no set of which it is one member among others.
_DIFFERENTIABLE = re.compile(
    r"(\\?[A-Za-z]+) ?\\in ?(?:C|\\mathcal ?\{? ?C\}?) ?\^ ?\{? ?(?:[1-9]|\\infty) ?\}?"
    r"(?:\(\\mathbb ?\{? ?R\}?(?:\^\{?\w\}?)?\))?"
)
_STARTS_ABBREVIATION = re.compile(r"(?:^| )[a-z] \.$")


class PhraseBuilder:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.maths: list[Math] = []
        self.refs: list[str] = []
        self._is_in_word = False

    def __bool__(self) -> bool:
        return bool(self.words)

    def add_word(self, word: str) -> None:
        self.words.append(word)
        self._is_in_word = False

    def add_math(self, math: Math) -> None:
        self.add_word(f"§{len(self.maths)}")
        self.maths.append(math)

    def add_phrase(self, phrase: Phrase) -> None:
        joined = Phrase("", tuple(self.maths)) + phrase
        self.words += joined.text.split()
        self.maths, self._is_in_word = list(joined.maths), False
        self.refs += phrase.refs

    @property
    def ends_with_abbreviation(self) -> bool:
        tail = " ".join(self.words[-8:])
        found = list(_ABBREVIATION.finditer(tail))
        return bool(found and found[-1].end() == len(tail) or _STARTS_ABBREVIATION.search(tail))

    def take(self, token: TexToken, stream: Stream) -> bool:
        """Add the token with its arguments. False if it opens inline mathematics that is never closed."""
        text = token.text
        if text.isalnum() or text == "'" and self._is_in_word:
            if self._is_in_word:
                self.words[-1] += text.lower()
            else:
                self.words.append(text.lower())
            self._is_in_word = True
            self._set_constant_as_math(token)
        elif text in _CLOSERS or text == r"\ensuremath":
            inside = stream.argument() if text not in _CLOSERS else _inline(stream, _CLOSERS[text])
            if inside is None:
                return False
            self._add_inline(inside)
        elif text in signs.REFERENCES:
            stream.accept("*")
            self.refs += [name.strip() for name in stream.word().split(",")]
            self.add_word("REF")
        elif text == r"\hyperref" and (name := stream.optional()) is not None:
            self.refs.append(spelled(name))
        elif text.startswith(r"\cite") or text in _UNPRINTED:
            stream.accept("*")
            stream.optional()
            stream.optional()
            for _ in range(_UNPRINTED.get(text, 1)):
                stream.argument()
            if text not in _UNPRINTED:
                self.add_word("CITE")
        elif text in tuple(".,;:()-?!"):
            self.add_word(text)
        elif text not in ("{", "}", r"\'", r"\"", r"\`", r"\^", r"\-"):
            self._is_in_word = False
        return True

    def _set_constant_as_math(self, token: TexToken) -> None:
        """The 1 of "1-Lipschitz" is often typed as text."""
        *before, number, dash, word = ["", "", "", *self.words[-4:]]
        if word in _WITH_A_CONSTANT and dash == "-" and number.isdigit() and before[-1] != ".":
            self.words[-3] = f"§{len(self.maths)}"
            self.maths.append(Math(number, token.place, token.place.line))

    def _add_inline(self, inside: Sequence[TexToken]) -> None:
        tokens = signs.normalized(inside)
        punctuation = tokens.pop().text if tokens and tokens[-1].text in (".", ",", ";") else ""
        shown = signs.visible(tokens)
        if shown and shown[0].text in signs.CONNECTIVES:
            self.add_phrase(Phrase(signs.CONNECTIVES[shown[0].text]))
            tokens = tokens[tokens.index(shown[0]) + 1 :]
            if (end := _end_of_quantifier(tokens)) is not None:
                self._add_inline(tokens[:end])
                self.add_word(":")
                tokens = tokens[end + 1 :]
        outer = {id(token) for token in signs.outside_brackets(tokens)}
        cut = next(
            (at for at, token in enumerate(tokens) if token.text == r"\forall" and id(token) in outer), None
        )
        if cut:
            self._add_inline(_trimmed(tokens[:cut]))
            self._add_inline(tokens[cut:])
        elif smooth := _DIFFERENTIABLE.fullmatch(spelled(tokens).strip()):
            self.add_phrase(Phrase("differentiable function"))
            self.add_math(Math(smooth[1], tokens[0].place, tokens[0].place.line))
        elif signs.visible(tokens):
            self.add_math(math_of(_trimmed(tokens)))
        if punctuation:
            self.add_word(punctuation)

    def phrase(self) -> Phrase:
        text = _ABBREVIATION.sub(lambda found: re.sub("[ .]", "", found[0]), " ".join(self.words))
        return Phrase(text, tuple(self.maths), tuple(self.refs))


def _inline(stream: Stream, closer: str) -> list[TexToken] | None:
    inside = stream.until(closer, within_paragraph=True)
    if inside is not None and any(token.text == r"\[" for token in inside):
        stream.put_back([*inside, TexToken(closer, inside[-1].place)])
        return None
    return inside


def _end_of_quantifier(tokens: Sequence[TexToken]) -> int | None:
    """The comma or colon of `\\forall i, |x_i| \\le 1`, but not that of `\\forall i, j \\in S`."""
    outer = {id(token) for token in signs.outside_brackets(tokens)}
    for at, token in enumerate(tokens):
        if (
            id(token) in outer
            and token.text in (",", ":", r"\colon")
            and signs.has_relation(tokens[at + 1 :])
        ):
            goes_on = re.match(
                r"(\\[,; ]|~| )*(\\?[A-Za-z]+'?|\\[lc]?dots|\d+) ?(,|\\in\b)", spelled(tokens[at + 1 :])
            )
            if (
                token.text != ","
                or not goes_on
                or signs.has_relation(tokens[:at])
                and "dots" not in spelled(tokens)
            ):
                return at
    return None


def _trimmed(tokens: Sequence[TexToken]) -> list[TexToken]:
    start, end = 0, len(tokens)
    while start < end and tokens[start].text in signs.SPACES:
        start += 1
    while start < end and tokens[end - 1].text in (*signs.SPACES, ","):
        end -= 1
    return list(tokens[start:end])


def math_of(tokens: Sequence[TexToken]) -> Math:
    """Normalized mathematics that stands in the text or beside a row."""
    outer = {id(token) for token in signs.outside_brackets(tokens)}
    cuts = [at for at, token in enumerate(tokens) if id(token) in outer and signs.is_relation(token.text)]
    ends = [-1, *cuts, len(tokens)]
    sides = [spelled(tokens[start + 1 : end]) for start, end in zip(ends, ends[1:], strict=False)]
    links = tuple(
        Link(left, tokens[cut].text, right, tokens[cut].place)
        for cut, left, right in zip(cuts, sides, sides[1:], strict=False)
    )
    return Math(spelled(tokens), tokens[0].place, tokens[-1].place.line, links=links)


def phrase_of(tokens: Sequence[TexToken]) -> Phrase:
    """A title, or the words in a display."""
    builder, stream = PhraseBuilder(), Stream(tokens)
    while stream:
        builder.take(stream.take(), stream)
    return builder.phrase()


def is_name(tokens: Sequence[TexToken]) -> bool:
    """Whether the argument of `\\text` is one word, as in `\\text{sgn}(x)`."""
    letters = "".join(text for text, _ in tokens if not is_command(text) and text not in ("{", "}"))
    has_reference = any(text in signs.REFERENCES or text in signs.SPACES - {" "} for text, _ in tokens)
    return bool(re.fullmatch(r"[^\W_]+(-[^\W_]+)*", letters.strip())) and not has_reference
