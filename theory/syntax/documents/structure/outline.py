"""The walk through a project's tokens that finds its scopes, sentences and displays."""

import re
from dataclasses import replace

from specbound.theory.syntax.documents.source import LiveSource, Omission, Place, TexToken
from specbound.theory.syntax.documents.source.tokens import (
    DIRECTIVE,
    END_UNSURE,
    PARAGRAPH,
    UNSURE,
    Stream,
    is_comment,
)
from specbound.theory.syntax.documents.structure import signs
from specbound.theory.syntax.documents.structure.blocks import (
    Block,
    Closing,
    Comment,
    Document,
    Label,
    Opening,
    Phrase,
    ScopeKind,
    Sentence,
)
from specbound.theory.syntax.documents.structure.displays import phrase_of_display
from specbound.theory.syntax.documents.structure.prose import PhraseBuilder, phrase_of

# With the number of arguments that each takes before its rows.
_DISPLAYS = {
    **dict.fromkeys(
        ["equation", "align", "gather", "multline", "eqnarray", "flalign", "displaymath", "dmath", "math"], 0
    ),
    **dict.fromkeys(["alignat", "xalignat", "IEEEeqnarray", "empheq"], 1),
}
_LEVELS = {
    r"\part": 0,
    r"\chapter": 0,
    r"\section": 1,
    r"\subsection": 2,
    r"\subsubsection": 3,
    r"\paragraph": 4,
}
_KINDS: list[tuple[ScopeKind, str]] = [
    ("proof", r".*proof.*|pf|solution"),
    ("assumption", r".*(assum|asm|ass$|condition|hypothes).*"),
    ("definition", r".*(defin|notation).*|defn?|dfn|defi"),
    (
        "statement",
        r".*(theorem|lemma|proposition|corollary|claim|fact|observation).*|thm|theo|lem|prop|cor|coro",
    ),
    ("remark", r".*(remark|example|exercise|conjecture|question|problem|note).*|re?mk?|ex|exm|abstract"),
    ("list", r"itemize|enumerate|description|compact.*|inparaenum"),
    ("algorithm", r"algorithm.*|protocol"),
    ("aside", r"(wrap|sub)?(figure|table)|tabular.?|tikzpicture|thebibliography"),
]
_END_OF_PROOF = (r"\qed", r"\QED", r"\qedsymbol", r"\endproof")
_ALGORITHM_LINE = re.compile(
    r"\\(state|for|endfor|while|endwhile|require|ensure|return|if|else|endif|;)", re.I
)
_STRAY = "a relation outside the displays that are known"


def document_of(source: LiveSource) -> Document:
    return _Outliner(source).read()


class _Outliner:
    def __init__(self, source: LiveSource) -> None:
        self.source, self.stream = source, Stream(source.tokens)
        self.document = Document(omissions=list(source.omissions))
        # Each open scope, with the name of the environment that ends it.
        self.open: list[tuple[Opening, str]] = []
        self.sentence, self.start = PhraseBuilder(), Place("", 0)
        self.begins_paragraph, self.follows_display = True, False
        self.footnotes: list[Sentence] = []
        self.displays = 0

    def read(self) -> Document:
        while self.stream:
            self._take(self.stream.take())
        self._close_down_to(0)
        return self.document

    def _omit(self, place: Place, reason: str, blocking: bool = True) -> None:
        omission = Omission(place, place.line, reason, blocking)
        if omission not in self.document.omissions[-1:]:
            self.document.omissions.append(omission)

    def _emit(self, block: Block) -> None:
        self.document.blocks.append(block)

    def _end_sentence(self) -> None:
        phrase, self.sentence, self.follows_display = self.sentence.phrase(), PhraseBuilder(), False
        if re.match(r"proof( of .*| sketch)?( [.:]|$)", phrase.text) and not self._is_in("proof"):
            self._open(Opening("proof", self.start, phrase), "")
            phrase = replace(phrase, text=re.sub("^proof( sketch)?( [.:])?", "", phrase.text).strip())
        if phrase.text.strip(" .,"):
            self._emit(Sentence(phrase, self.start, self.begins_paragraph))
            self.begins_paragraph = False
        for footnote in self.footnotes:
            self.document.blocks += [Opening("aside", footnote.place), footnote, Closing()]
        self.footnotes = []

    def _is_in(self, kind: ScopeKind) -> bool:
        return any(opening.kind == kind for opening, _ in self.open)

    def _open(self, opening: Opening, environment: str) -> None:
        self._end_sentence()
        self.open.append((opening, environment))
        self._emit(opening)

    def _close_down_to(self, count: int) -> None:
        self._end_sentence()
        while len(self.open) > count:
            self.open.pop()
            self._emit(Closing())

    def _close(self, environment: str, kind: ScopeKind | None = None) -> None:
        self._end_sentence()
        for index in reversed(range(len(self.open))):
            opening, name = self.open[index]
            if name == environment and kind in (None, opening.kind):
                self._close_down_to(index)
                return

    def _take(self, token: TexToken) -> None:
        text, place = token
        stream = self.stream
        if text in (r"\begin", r"\end"):
            self._environment(token, stream.word())
        elif text == r"\[":
            self._display("equation", place, r"\]")
        elif text == "$" and stream.peek() == "$":
            stream.take()
            self._display("equation", place, "$", "$")
        elif text[1:] in _DISPLAYS and text[0] == "\\":
            self._display(text[1:], place, rf"\end{text[1:]}")
        elif text == PARAGRAPH:
            self._paragraph()
        elif is_comment(text):
            self._comment(token)
        elif text in _LEVELS:
            self._section(token)
        elif text == r"\item":
            self._end_sentence()
            if self.open and self.open[-1][0].kind == "item":
                self._close("", "item")
            self._open(Opening("item", place, phrase_of(stream.optional() or [])), "")
        elif text == r"\label":
            self._emit(Label(stream.word()))
        elif text in (r"\footnote", r"\caption"):
            stream.optional()
            self.footnotes.append(Sentence(phrase_of(stream.argument()), place))
        elif text == UNSURE:
            self._open(Opening("unsure", place), UNSURE)
        elif text == END_UNSURE:
            self._close(UNSURE)
        elif text in _END_OF_PROOF:
            self._close("", "proof")
        elif _ALGORITHM_LINE.fullmatch(text) and self._is_in("algorithm"):
            self._end_sentence()
            self.sentence.add_word(text[1:].lower())
            self.start = place
        else:
            self._prose(token)

    def _paragraph(self) -> None:
        """A blank line beside a display does not end its sentence."""
        stream = self.stream
        while stream.peek() in (" ", PARAGRAPH):
            stream.take()
        opens_display = stream.peek() == r"\[" or stream.peek() + stream.peek(1) == "$$"
        opens_display |= stream.peek() == r"\begin" and stream.peek(2).rstrip("*") in _DISPLAYS
        if not (
            opens_display or self.follows_display and stream.peek().islower() and stream.peek().isalpha()
        ):
            self._end_sentence()
            self.begins_paragraph = True

    def _prose(self, token: TexToken) -> None:
        text, place = token
        if self.follows_display and text.isalpha():
            self.follows_display = False
            if text.isupper():
                self._end_sentence()
        if not self.sentence:
            self.start = place
        is_stray = (
            signs.is_relation(text) and len(text) > 1 or text == "^" or text + self.stream.peek() == "&="
        )
        if is_stray and not self._is_in("aside") and not self._is_in("algorithm"):
            self._omit(place, _STRAY)
        if not self.sentence.take(token, self.stream):
            self._omit(place, "a $ that is not closed")
        ends = self.sentence.words[-1:] in (["."], ["?"], ["!"]) and text != " "
        if ends and not self.sentence.ends_with_abbreviation and not self.stream.peek().isalnum():
            self._end_sentence()

    def _comment(self, token: TexToken) -> None:
        text, place = token
        match = DIRECTIVE.match(text)
        if match is None:
            self._omit(
                place, 'an ordinary comment; to state an assumption, write "% assume:"', blocking=False
            )
            return
        if any(math.is_displayed for math in self.sentence.maths):
            self._end_sentence()
        if match["order"]:
            self._emit(Comment("skip" if match["order"].lower() == "skip" else "forget", "", place))
        else:
            is_assumption = match["word"][0] in "aA"
            self._emit(
                Comment("assume" if is_assumption else "constants", text[match.end() :], place, match.end())
            )

    def _section(self, token: TexToken) -> None:
        self.stream.accept("*")
        self.stream.optional()
        title, level = phrase_of(self.stream.argument()), _LEVELS[token.text]
        self._end_sentence()
        # A heading inside an environment, such as a step of a proof, leaves that environment open.
        keep = len(self.open)
        while keep and not self.open[keep - 1][1]:
            opening = self.open[keep - 1][0]
            if opening.kind == "section" and opening.level < level or opening.kind == "proof" and level == 4:
                break
            keep -= 1
        self._close_down_to(keep)
        self._open(Opening("section", token.place, title, level), "")
        if re.match(r"proof( of\b|$| \.)", title.text):
            self._open(Opening("proof", token.place, title, max(level, 1)), "")

    def _environment(self, token: TexToken, name: str) -> None:
        plain, place = name.rstrip("*"), token.place
        if token.text == r"\end":
            if any(name == environment for _, environment in self.open):
                self._close(name)
        elif name == "document":
            self._leave_preamble()
        elif plain in _DISPLAYS:
            if _DISPLAYS[plain]:
                self.stream.optional()
                self.stream.argument()
            self._display(plain, place, r"\end", "{", name, "}")
        elif kind := self._kind(plain):
            title = self.stream.optional() or []
            if plain == "restatable":
                kind = self._kind(self.stream.word()) or kind
                self.stream.argument()
            elif kind == "proof" and self.stream.peek() == "{" and "of" in plain:
                title = self.stream.argument()
            if (
                kind == "statement"
                and self.open
                and self.open[-1][0].kind == "proof"
                and not self.open[-1][1]
            ):
                self._close_unmarked_proof()
            is_titled = kind not in ("list", "aside", "algorithm")
            self._open(Opening(kind, place, phrase_of(title) if is_titled else Phrase()), name)

    def _close_unmarked_proof(self) -> None:
        """A proof that began with the word alone ends at the next statement, unless it has a heading."""
        has_heading = len(self.open) > 1 and self.open[-2][0].title == self.open[-1][0].title
        if not has_heading:
            self._close("", "proof")

    def _kind(self, name: str) -> ScopeKind | None:
        for word in (self.source.theorems.get(name, ""), name):
            for kind, pattern in _KINDS:
                if re.fullmatch(pattern, word, re.I):
                    return kind
        return "statement" if name in self.source.theorems or name == "restatable" else None

    def _leave_preamble(self) -> None:
        """What stands before the first `\\begin{document}` prints nothing."""
        blocks = self.document.blocks
        if any(
            isinstance(block, Sentence) and any(math.is_displayed for math in block.phrase.maths)
            for block in blocks
        ):
            return
        self.document.blocks = [block for block in blocks if isinstance(block, Comment)]
        self.document.omissions = [
            omission for omission in self.document.omissions if omission.reason != _STRAY
        ]
        self.open, self.sentence, self.footnotes = [], PhraseBuilder(), []

    def _display(self, environment: str, place: Place, *closing: str) -> None:
        body = self.stream.until(*closing)
        if body is None:
            self._omit(place, "this display is never closed")
            return
        for token in body:
            if is_comment(token.text):
                self._comment(token)
        if any(token.text == UNSURE for token in body):
            self._omit(place, "a display with a conditional whose outcome is not known")
            return
        if not self.sentence:
            self.start = place
        phrase = phrase_of_display(body, environment)
        self.displays += 1
        maths = tuple(replace(math, display=self.displays) for math in phrase.maths)
        self.sentence.add_phrase(replace(phrase, maths=maths))
        self.follows_display = True
        if phrase.text.endswith("."):
            self._end_sentence()
