"""From TeX's pieces to tokens. Each piece is consumed by a listed rule, or becomes an ERROR token.

In LaTeX a letter is a variable and a script takes one character. With `words`, which is for Unicode
and for loosely typed plain text, names and exponents run on as they do in the claim language.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from specbound.theory.syntax.parsing import spellings
from specbound.theory.syntax.parsing.arguments import DECIMAL, LETTERS, last_argument, script_argument
from specbound.theory.syntax.parsing.pieces import GROUP, Cursor, Piece, group, spelled, visible
from specbound.theory.syntax.source import MAX_DIGITS, ReadError, Source

_EXPONENT = re.compile("[eE][-+]?[0-9]+")
_PLAIN_NAME = re.compile("[A-Za-z](_*[A-Za-z0-9])*")
_WORD = re.compile("[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*")
_QUANTITY = re.compile("[A-Za-z-]+( [A-Za-z-]+){1,2}")
_HIDDEN_WORD = re.compile("log|exp|min|max|sqrt|sin|cos|tan|eps|^(?=.*[aiou])[a-z]{4,}$")
# Such as `Regret`, which nobody means as a product of six factors.
_NAME_IN_ITALICS = re.compile("(?=.{4})[A-Z][a-z]*[aeiou][a-z]+")
_BLACKBOARD = {
    **{letter: ("SPECIAL", letter) for letter in "RNZ"},
    **{"E": ("OPERATOR", "E"), "P": ("OPERATOR", "P"), "V": ("OPERATOR", "Var")},
    **dict.fromkeys("1I", ("OPERATOR", "indicator")),
}
_ENDINGS = {"V": "ar", "C": "ov"}
_DEFINING_MARKS = re.compile(
    r"(\\[a-z]+|[{}.$ ])*(def|\\Delta|\\triangle|\\bigtriangleup|\\vartriangle|\\cdot)[n{}.$ ]*"
)


class Token(NamedTuple):
    """`groups` holds a command's arguments, and `space` the width before it.

    `note` is the label that was set over or under it, or for a word the font.
    """

    kind: str
    text: str
    start: int
    end: int
    groups: tuple[Sequence[Token], ...] = ()
    note: str = ""
    error: ReadError | None = None
    space: int = 0


def every(tokens: Iterable[Token]) -> Iterator[Token]:
    """The tokens and those in their groups, in the order written."""
    for token in tokens:
        yield token
        for inside in token.groups:
            yield from every(inside)


class Lexer:
    def __init__(
        self, sequence: Iterable[Piece], source: Source, words: bool, is_subscript: bool = False
    ) -> None:
        self.cursor, self.source, self.words = Cursor(sequence, source), source, words
        self.is_subscript = is_subscript
        self.tokens: list[Token] = []
        self._start = 0

    def run(self) -> list[Token]:
        while self.cursor:
            try:
                self._next()
            except ReadError as error:
                self.tokens.append(Token("ERROR", "", self._start, self.cursor.last.end, error=error))
        return self.tokens

    def _lexed(self, sequence: Iterable[Piece], is_subscript: bool = False) -> list[Token]:
        return Lexer(sequence, self.source, self.words, is_subscript).run()

    def _emit(self, kind: str, text: str, *groups: Sequence[Token], note: str = "") -> None:
        self.tokens.append(Token(kind, text, self._start, self.cursor.last.end, groups, note))

    def _next(self) -> None:
        cursor = self.cursor
        piece = cursor.take()
        text, self._start = piece.text, piece.start
        if text.isascii() and text.isalpha():
            cursor.put_back([piece])
            self._letters()
        elif text in "0123456789" or text == "." and cursor.peek().isdigit():
            cursor.put_back([piece])
            self._number()
        elif text in ("^", "_") or text + cursor.peek() == "**" and cursor.accept("*"):
            self._script("_" if text == "_" else "^")
        elif text in spellings.SIMPLE or text in spellings.MARKS and text != r"\star":
            self._simple(text)
        elif text == GROUP:
            self._group(piece)
        elif text == ".":
            is_ellipsis = cursor.peek() == cursor.peek(1) == "." and cursor.take_many(2)
            self._emit(*(("SPECIAL", "ellipsis") if is_ellipsis else ("PERIOD", ".")))
        elif not self._layout(text):
            self._command(text)

    def _simple(self, text: str) -> None:
        pair = text + self.cursor.peek()
        if pair == "!=" and not self.words and not self.source.text[: self._start].endswith(" "):
            raise self.source.ambiguous("a factorial before =", r"\ne", self._start)
        if pair != text and len(pair) == 2 and pair in spellings.SIMPLE:
            self.cursor.take()
            text = pair
        if text == r"\prime":
            text = "'"
        if text not in spellings.SIMPLE:
            raise self._unknown(text)
        if text == "=" and self.tokens and self.tokens[-1][:2] == ("COLON", ":"):
            self._start, text = self.tokens.pop().start, ":="
        self._emit(*spellings.SIMPLE[text])

    def _number(self) -> None:
        cursor = self.cursor
        literal = spelled(cursor.take_many(len(cursor.match(DECIMAL, 2 * MAX_DIGITS))))
        while cursor.peek() == GROUP and literal.isdigit():
            separator = cursor.take()
            digits = cursor.match(DECIMAL)
            if spelled(separator.inside) != "," or not digits:
                cursor.put_back([separator])
                break
            if literal.startswith("0") or len(digits.partition(".")[0]) != 3:
                raise self.source.ambiguous(
                    "a decimal comma", "a separator", separator.start, "write a point"
                )
            literal += spelled(cursor.take_many(len(digits)))
        exponent = spelled(cursor.take_many(len(cursor.match(_EXPONENT))))
        if exponent and not self.words and literal != "1" and "." not in literal:
            power = exponent[1:]
            raise self.source.ambiguous(f"{literal}*10^({power})", f"{literal}*e {power}", self._start)
        self._emit("NUMBER", literal + exponent)

    def _letters(self) -> None:
        cursor = self.cursor
        run = cursor.match(LETTERS)
        is_operator = run in spellings.OPERATOR_WORDS
        if self.words and not (run in (*spellings.PREFIXES, "sup", "inf") and cursor.peek(len(run)) == "_"):
            run = cursor.match(_PLAIN_NAME)
        letters = cursor.take_many(len(run))
        is_called = cursor.peek() in ("(", r"\left")
        is_known = is_operator or run in spellings.GREEK or run in spellings.CALLED_WORDS and is_called
        if self.words or is_known and (len(run) > 3 or is_called or run in ("log", "exp", "min", "max")):
            is_old = run in (*spellings.PREFIXES, "min", "max")
            return self._word(run, "plain", may_operate=is_old or is_called or cursor.peek() in ("_", "["))
        if not self.is_subscript and (_NAME_IN_ITALICS.fullmatch(run) or run in ("KL", "TV") and is_called):
            return self._word(run, "rm")
        is_word = run in spellings.GREEK or run in spellings.PROSE or _HIDDEN_WORD.search(run)
        if len(run) > 1 and is_word and not self.is_subscript:
            advice = "put a backslash before a command, or spaces between factors"
            raise self.source.ambiguous(f"the word {run}", "*".join(run), self._start, advice)
        self.tokens += [Token("NAME", letter.text, letter.start, letter.end) for letter in letters]

    def _word(self, word: str, font: str, may_operate: bool = True) -> None:
        if self.is_subscript and font != "plain":
            self._emit("NAME", word, note=font)
        elif word in spellings.CONNECTIVES and (font != "plain" or word in ("and", "in")):
            self._emit(*spellings.CONNECTIVES[word])
        elif word in spellings.PROSE:
            raise self.source.error(
                f"expected mathematics, not the word {word!r}", self._start, "prose in a formula"
            )
        elif word in spellings.OPERATOR_WORDS and may_operate:
            self._emit("OPERATOR", spellings.OPERATOR_WORDS[word], note=word)
        elif word in (*spellings.OPAQUE_PREFIXES, "arg") and font != "plain":
            self._emit("OPERATOR", word, note=word)
        else:
            self._emit("NAME", word, note=font)

    def _layout(self, text: str) -> bool:
        """Deal with a command that only changes the look, and say whether this was one."""
        cursor = self.cursor
        if text in spellings.SPACES:
            self._emit("SPACE", text)
            if text == "\\\\" and cursor.peek() in ("*", "["):
                cursor.accept("*")
                cursor.optional()
        elif text == "\n":
            self._emit("NEWLINE", text)
        elif text in (*spellings.INVISIBLE_WITH_ARGUMENT, *spellings.SPACES_WITH_ARGUMENT):
            cursor.accept("*")
            is_backwards = spelled(cursor.argument().content).startswith("-") and text == r"\hspace"
            if text in spellings.SPACES_WITH_ARGUMENT and not is_backwards:
                self._emit("SPACE", r"\quad")
        elif text in spellings.SIZES:
            self._delimiter(spellings.SIZES[text], is_stretched=text.endswith(("left", "right")))
        else:
            return text in (" ", *spellings.INVISIBLE, *spellings.TRANSPARENT)
        return True

    def _delimiter(self, side: str, is_stretched: bool) -> None:
        piece = self.cursor.argument()
        while len(inside := visible(piece.inside)) == 1:
            piece = inside[0]
        text = {"<": r"\langle", ">": r"\rangle"}.get(piece.text, piece.text)
        kind, name = spellings.SIMPLE.get(text, ("", ""))
        if kind == "BAR" or name in ("|", "‖") and side:
            self._emit(side or kind, name, note="stretched" * is_stretched)
        elif kind in ("OPEN", "CLOSE", "MID") or text == "/":
            self._emit(kind, name)
        elif text != ".":
            raise self.source.error("expected a bracket after this size", self._start)

    def _command(self, text: str) -> None:
        cursor = self.cursor
        if text in spellings.TWO_PARTS:
            first = self._lexed(cursor.argument().content)
            self._emit("PARTS", spellings.TWO_PARTS[text], first, self._lexed(last_argument(cursor)))
        elif text == r"\sqrt":
            degree = [] if (inside := cursor.optional()) is None else [self._lexed(inside)]
            self._emit("PARTS", "root", self._lexed(last_argument(cursor)), *degree)
        elif text in spellings.ENCLOSING:
            self._emit("OPEN", spellings.ENCLOSING[text][0])
            cursor.accept("*")
            self.tokens += self._lexed(cursor.argument().content)
            self._emit("CLOSE", spellings.ENCLOSING[text][1])
        elif text in spellings.DECORATIONS:
            self._decorated(spellings.DECORATIONS[text], last_argument(cursor))
        elif text in (*spellings.UPRIGHT, *spellings.TEXT):
            cursor.accept("*")
            self._upright(cursor.argument().content, "text" if text in spellings.TEXT else "upright")
        elif text in spellings.FONT_SWITCHES:
            rest = cursor.take_many(len(cursor))
            cursor.put_back(
                [Piece(spellings.FONT_SWITCHES[text], self._start, self._start), group(rest, cursor.last)]
            )
        elif text in spellings.STACKED:
            self._stacked(spellings.STACKED[text], cursor.argument(), cursor.argument())
        elif text in (r"\underbrace", r"\overbrace"):
            braced, mark = self._lexed(cursor.argument().content), "_" if text == r"\underbrace" else "^"
            label = last_argument(cursor) if cursor.accept(mark) else ()
            self._emit("GROUP", "brace", braced, note=self._written(label))
        elif text == r"\substack":
            rows = cursor.argument().content
            cursor.put_back(piece._replace(text=",") if piece.text == "\\\\" else piece for piece in rows)
        elif text == r"\not":
            kind, relation = spellings.SIMPLE.get(cursor.argument().text, ("", ""))
            self._emit("RELATION", spellings.NEGATED.get(relation, "inexact"))
        elif text in (r"\begin", r"\end"):
            self._environment(text, spelled(cursor.argument().content).rstrip("*"))
        else:
            raise self._unknown(text)

    def _unknown(self, text: str) -> ReadError:
        if text in spellings.UNSUPPORTED:
            what, advice = spellings.UNSUPPORTED[text]
            return self.source.unsupported(what, self._start, advice)
        if text in ("{", "}"):
            return self.source.error(
                f"this {text} {'is never closed' if text == '{' else 'closes nothing'}", self._start
            )
        kind = "unknown command" if len(text) > 1 else "unexpected character"
        return self.source.error(f"{kind} {text if text.isprintable() else ascii(text)}", self._start, kind)

    def _written(self, sequence: Sequence[Piece]) -> str:
        return self.source.text[sequence[0].start : max(piece.end for piece in sequence)] if sequence else ""

    def _environment(self, command: str, name: str) -> None:
        cursor = self.cursor
        if name in spellings.ALIGNMENTS:
            cursor.skip_spaces()
            is_placement = cursor.peek(1) + cursor.peek(2) in ("t]", "b]", "c]")
            if command == r"\begin" and cursor.peek() == "[" and is_placement:
                cursor.optional()
            return self._emit("SPACE", r"\quad")
        if command == r"\end":
            raise self.source.error(f"this ends no {name}", self._start)
        inside = cursor.until(r"\begin", r"\end")
        is_closed = spelled(cursor.argument().content).rstrip("*") == name
        if is_closed and name in ("cases", "dcases"):
            self._emit("CASES", name, self._lexed(inside))
        elif is_closed and name.endswith(("matrix", "array")):
            cells = visible(inside)[1:] if name == "array" else inside
            self._emit("ARRAY", name, self._lexed(cells))
        else:
            raise self.source.unsupported("an environment in a formula", self._start)

    def _group(self, piece: Piece) -> None:
        """Braces around one token, or around an operator with its scripts, mean nothing."""
        tokens = self._lexed(piece.inside, self.is_subscript)
        shown = [token for token in tokens if token.kind not in ("SPACE", "NEWLINE")]
        is_scripted = self.cursor.peek(self.cursor.peek().isspace()) in ("^", "_")
        is_operator = all(token.kind in ("OPERATOR", "SCRIPT") for token in shown)
        if not shown and is_scripted and self.tokens and self.tokens[-1].kind == "SCRIPT":
            self._emit("EMPTY", "")
        elif len(shown) <= 1 or is_operator:
            self.tokens += tokens
        else:
            self._emit("GROUP", "", tokens)

    def _stacked(self, mark: str, label: Piece, base: Piece) -> None:
        start, tokens = self._start, self._lexed(base.content)
        shown = [token for token in tokens if token.kind not in ("SPACE", "NEWLINE")]
        if [token.kind for token in shown] == ["RELATION"]:
            note = self._written(label.content)
            is_defining = shown[0].text == "eq" and _DEFINING_MARKS.fullmatch(note)
            self._emit("RELATION", "defines" if is_defining else shown[0].text, note=note or shown[0].note)
        elif shown and shown[0].kind == "OPERATOR" and shown[-1].kind == "OPERATOR":
            self.tokens += shown
            self._emit("SCRIPT", mark, self._lexed(label.content))
        else:
            advice = r"on a letter write \hat, \bar or \tilde"
            raise self.source.unsupported("a mark stacked on what is not a relation", start, advice)

    def _script(self, mark: str) -> None:
        inside = script_argument(self.cursor, mark, self.words)
        shown, marks = visible(inside), []
        while len(shown) == 1 and shown[0].text == GROUP:
            inside = shown[0].inside
            shown = visible(inside)
        # In x^{*2} a mark comes first. A plus or a minus is a mark only where it stands alone.
        while shown and shown[0].text in spellings.MARKS:
            if len(shown) > 1 and (mark == "_" or shown[0].text in "+-"):
                break
            marks.append(spellings.MARKS[shown.pop(0).text])
        for name in marks:
            self._emit("MARK", name if name == "'" else f"_{'sub' if mark == '_' else ''}{name}")
        if shown or not marks:
            self._emit("SCRIPT", mark, self._lexed(shown if marks else inside, is_subscript=mark == "_"))

    def _takes_ending(self, letters: str) -> bool:
        """The rest of a word whose first letter is in another font, as in `\\mathbb{V}\\mathrm{ar}`."""
        ahead = self.cursor.take_many(min(2, len(self.cursor)))
        is_upright = len(ahead) == 2 and ahead[0].text in (r"\mathrm", r"\text", r"\textrm")
        if ahead and spelled(ahead[1].inside if is_upright else ahead) == letters:
            return True
        self.cursor.put_back(ahead)
        return False

    def _decorated(self, decoration: str, inside: Sequence[Piece]) -> None:
        text = spelled(visible(inside)).strip("{}")
        if decoration == "bb" and text in _ENDINGS and self._takes_ending(_ENDINGS[text]):
            return self._word(text + _ENDINGS[text], "upright")
        if decoration == "bb" and text in _BLACKBOARD:
            return self._emit(*_BLACKBOARD[text])
        if decoration in spellings.BOLD and text in ("0", "1"):
            return self._emit(
                *(("SPECIAL", "zero") if text == "0" else ("OPERATOR", "indicator")), note="bold"
            )
        if decoration in spellings.FONTS and decoration != "bm" and len(text) > 1 and _WORD.fullmatch(text):
            is_word = decoration in ("sf", "tt", "sc") or len(text) > 2 or text in spellings.OPERATOR_WORDS
            if not is_word and decoration == "bf":
                return self._in_bold(decoration, self._lexed(inside))
            if not is_word:
                raise self.source.ambiguous(f"the name {text}", "*".join(text), self._start)
            name = text if text in spellings.OPERATOR_WORDS else f"{text.replace('-', '_')}_{decoration}"
            return self._word(name, "upright")
        letter, *rest = [token for token in self._lexed(inside) if token.kind != "SPACE"] or [
            Token("EMPTY", "", 0, 0)
        ]
        if letter.kind == "GROUP" and not rest:
            letter, *rest = letter.groups[0]
        is_one_letter = all(token.kind in ("SCRIPT", "MARK") for token in rest)
        if (
            letter.kind != "EMPTY"
            and decoration in ("bf", "bm")
            and not (letter.kind == "NAME" and is_one_letter)
        ):
            return self._in_bold(decoration, [letter, *rest])
        if letter.kind != "NAME" or not is_one_letter:
            raise self.source.unsupported("an accent or a font on more than a letter", self._start)
        if decoration not in spellings.FONTS and any(token.text == "^" for token in rest):
            raise self.source.unsupported("an accent over a power", self._start)
        self._emit("NAME", f"{letter.text}_{decoration}", note=letter.note)
        self.tokens += rest

    def _in_bold(self, font: str, tokens: Sequence[Token]) -> None:
        """Each letter of `\\mathbf{Ax + b}` is bold. A bold number could be a vector, and is refused."""
        if any(token.kind in ("NUMBER", "GROUP", "PARTS") for token in tokens):
            raise self.source.unsupported("an accent or a font on more than a letter", self._start)
        self.tokens += [
            token._replace(text=f"{token.text}_{font}") if token.kind == "NAME" else token for token in tokens
        ]

    def _upright(self, inside: Sequence[Piece], font: str) -> None:
        parts = (
            " " if piece.text in spellings.SPACES and piece.text != "$" else spelled([piece])
            for piece in inside
        )
        text = " ".join("".join(parts).replace("{", "").replace("}", "").split())
        word = text.replace(" ", "") if font == "upright" or self.is_subscript else text
        if text.rstrip(",.:") in spellings.CONNECTIVES and not self.is_subscript:
            self._emit(*spellings.CONNECTIVES[text.rstrip(",.:")])
        elif text in spellings.CONNECTIVES and not self.is_subscript:
            self._emit(*spellings.CONNECTIVES[text])
        elif word in ("argmin", "argmax", "arg min", "arg max"):
            self._emit("OPERATOR", word.replace(" ", ""))
        elif len(word) == 1 and word.isascii() and word.isalpha():
            self._emit("NAME", word if self.is_subscript else f"{word}_rm")
        elif _WORD.fullmatch(word):
            self._word(word.replace("-", "_"), font)
        elif font == "upright" or word in ("", ",", ".", "-", "0-1") or word.isdigit():
            self.tokens += self._lexed(inside, self.is_subscript)
        elif found := re.fullmatch(r"(if|when|for) \$([^$]*)\$[.,]?", text):
            first, last = (place for place, piece in enumerate(inside) if piece.text == "$")
            self._emit("IF", found[1])
            self.tokens += self._lexed(inside[first + 1 : last])
        elif _QUANTITY.fullmatch(text) and not set(text.lower().split()) & {
            *spellings.PROSE,
            *spellings.VAGUE,
        }:
            self._emit("WORDS", text)
        else:
            raise self.source.error(
                f"expected mathematics, not the text {text!r}", self._start, "prose in a formula"
            )
