"""From TeX's pieces to the terminals of latex.lark. Every argument comes out in braces.

In LaTeX a letter is a variable and a script takes one character. With `words`, which is for Unicode
and for loosely typed plain text, names and exponents run on as they do in the claim language.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from lark import Token

from specbound.theory.syntax.reading import symbols
from specbound.theory.syntax.reading.tex import Cursor, Piece, in_braces, spelled
from specbound.theory.syntax.source import Source

_NUMBER = re.compile(r"([0-9]+(\{,\}[0-9]{3})*(\.[0-9]+)?|\.[0-9]+)(?P<exponent>[eE][-+]?[0-9]+)?")
_FUNCTIONS = (*symbols.PREFIXES, *symbols.CALLS)
_HIDDEN_WORD = re.compile("log|exp|min|max|sqrt|sin|cos|tan|eps|^(?=.*[aiou])[a-z]{4,}$")
_MARKS = {"*": "star", r"\star": "star", r"\ast": "star", r"\dagger": "dagger", "+": "plus", "-": "minus"}
_SET_SCRIPTS = {"+": "+", "++": ">0", ">0": ">0", r"\ge0": ">=0", r"\geq0": ">=0", "0": ">=0", "*": "+",
                r"\ge1": ">=1", r"\geq1": ">=1"}  # fmt: skip


class Lexer:
    def __init__(self, sequence: Iterable[Piece], source: Source, words: bool) -> None:
        self.cursor, self.source, self.words = Cursor(sequence, source), source, words
        self.tokens: list[Token] = []

    def run(self) -> list[Token]:
        while self.cursor:
            self._next()
        return self.tokens

    def _emit(self, kind: str, value: str = "", position: int | None = None) -> None:
        self.tokens.append(Token(kind, value, self.cursor.position if position is None else position))

    def _fail(self, cause: str) -> Exception:
        return self.source.error(cause, self.cursor.position)

    def _next(self) -> None:
        cursor = self.cursor
        first, pair = cursor.peek(), cursor.peek() + cursor.peek(1)
        if first.isascii() and first.isalpha():
            return self._letters()
        if _NUMBER.match(pair):
            return self._number()
        text = cursor.take().text
        if pair == "!=" and not self.words and not self.source.text[: cursor.position].endswith(" "):
            raise self.source.ambiguous("a factorial before =", r"\ne", cursor.position)
        if len(pair) == 2 and cursor and (pair in symbols.TERMINALS or pair == "**"):
            text = "^" if pair == "**" else pair
            cursor.position = cursor.take().position - 1
        if text in symbols.TERMINALS:
            self._emit(*symbols.TERMINALS[text])
        elif text in ("^", "_"):
            self._script(text)
        elif text == "{":
            self._group(cursor.until("{", "}"))
        elif text == "'":
            self._emit("MARK", "'")
        elif text == ".":
            self._dots()
        elif not self._layout(text):
            self._command(text)

    def _ahead(self, belongs: Callable[[str], bool]) -> str:
        count = 0
        while (text := self.cursor.peek(count)) and belongs(text):
            count += 1
        return "".join(map(self.cursor.peek, range(count)))

    def _take(self, count: int) -> int:
        """Take so many pieces, and return the position of the first."""
        return [self.cursor.take() for _ in range(count)][0].position

    def _number(self) -> None:
        match = _NUMBER.match(self._ahead(lambda text: text in "0123456789.{,}eE+-"))
        assert match
        literal = match.group()
        position = self._take(len(literal))
        mantissa = literal.removesuffix(match["exponent"] or "")
        if match["exponent"] and not self.words and mantissa != "1" and "." not in mantissa:
            power = match["exponent"][1:]
            raise self.source.ambiguous(f"{mantissa}*10^({power})", f"{mantissa}*e {power}", position)
        self._emit("NUMBER", literal.replace("{,}", ""), position)

    def _dots(self) -> None:
        is_ellipsis = self.cursor.peek() == self.cursor.peek(1) == "."
        if is_ellipsis:
            self._take(2)
        self._emit(*(("SYMBOL", "...") if is_ellipsis else ("PERIOD", ".")))

    def _letters(self) -> None:
        run = self._ahead(lambda text: text.isascii() and text.isalpha())
        is_known = run in _FUNCTIONS or run in symbols.GREEK
        if self.words and not (run in symbols.PREFIXES and self.cursor.peek(len(run)) == "_"):
            run = self._ahead(lambda text: text.isascii() and (text.isalnum() or text == "_")).rstrip("_")
        position = self._take(len(run))
        is_called = self.cursor.peek() in ("(", r"\left")
        if self.words or is_known and (len(run) > 3 or is_called or run in ("log", "exp", "min", "max")):
            return self._word(run, position)
        if len(run) > 1 and (is_known or run in symbols.PROSE or _HIDDEN_WORD.search(run)):
            advice = "put a backslash before a command, or spaces between factors"
            raise self.source.ambiguous(f"the word {run}", "*".join(run), position, advice)
        for offset, letter in enumerate(run):
            self._emit("NAME", letter, position + offset)

    def _word(self, word: str, position: int) -> None:
        if word in ("and", "in"):
            self._emit("COMMA" if word == "and" else "IN", word, position)
        elif word in symbols.PROSE:
            raise self.source.error(f"expected mathematics, not the word {word!r}", position)
        elif word in _FUNCTIONS:
            self._emit("PREFIX" if word in symbols.PREFIXES else "CALL", word, position)
        else:
            self._emit("NAME", word, position)

    def _layout(self, text: str) -> bool:
        """Deal with a command that only changes the look, and say whether this was one."""
        cursor = self.cursor
        if text in symbols.THIN_SPACES or text in symbols.WIDE_SPACES:
            self._emit("THIN" if text in symbols.THIN_SPACES else "WIDE")
            if text == "\\\\":
                cursor.skip_options()
        elif text in symbols.INVISIBLE_WITH_ARGUMENT:
            cursor.accept("*")
            cursor.argument()
        elif text in symbols.STACKED:
            cursor.put_back(cursor.stacked()[1])
        elif text in (r"\begin", r"\end"):
            if cursor.environment().endswith(("cases", "matrix", "array")):
                raise self._fail("cases and matrices are not supported; state each case by itself")
        elif text in symbols.SIZES:
            if cursor.accept("."):
                return True
            if symbols.SIZES[text] and (cursor.accept("|") or cursor.accept(r"\vert")):
                self._emit(symbols.SIZES[text], "|")
        elif text in (r"\underbrace", r"\overbrace"):
            self._braced(cursor.argument())
            if cursor.accept("_" if text == r"\underbrace" else "^"):
                cursor.argument()
        else:
            return text == " " or text in symbols.INVISIBLE
        return True

    def _command(self, text: str) -> None:
        cursor, position = self.cursor, self.cursor.position
        if text in symbols.FRACTIONS:
            self._emit("FRACTION")
            self._braced(cursor.argument())
            self._braced(self._last_argument())
        elif text == r"\sqrt":
            self._emit("ROOT")
            if (degree := cursor.optional()) is not None:
                self._emit("DEGREE")
                self._braced(degree)
            self._braced(self._last_argument())
        elif text in symbols.ENCLOSING:
            self._emit("OPEN", symbols.ENCLOSING[text])
            cursor.accept("*")
            self.tokens += Lexer(cursor.argument(), self.source, self.words).run()
            self._emit("CLOSE", symbols.ENCLOSING[text])
        elif text in symbols.ACCENTS:
            self._accent(symbols.ACCENTS[text], position)
        elif text in symbols.UPRIGHT:
            self._upright(text, position)
        elif text == r"\mathbb":
            self._number_set(position)
        elif text == "}":
            raise self._fail("this } closes nothing")
        else:
            kind = "unknown command" if len(text) > 1 else "unexpected character"
            raise self._fail(
                symbols.ADVICE.get(text, f"{kind} {text if text.isprintable() else ascii(text)}")
            )

    def _braced(self, inside: Sequence[Piece], words: bool | None = None) -> None:
        self._emit("BEGIN", "{", inside[0].position if inside else None)
        self.tokens += Lexer(inside, self.source, self.words if words is None else words).run()
        self._emit("END", "}")

    def _group(self, inside: list[Piece]) -> None:
        visible = [piece for piece in inside if piece.text != " "]
        if visible and visible[0].text in symbols.FONT_SWITCHES:
            position = visible[0].position
            font = Piece(symbols.FONT_SWITCHES[visible[0].text], position)
            self.cursor.put_back([font, *in_braces(visible[1:], position)])
            return
        tokens = Lexer(inside, self.source, self.words).run()
        if len(tokens) <= 1:
            self.tokens += tokens
        else:
            self._emit("BEGIN", "{", inside[0].position)
            self.tokens += tokens
            self._emit("END", "}")

    def _last_argument(self) -> list[Piece]:
        """An argument after which the formula goes on, so that it must be plain where it ends."""
        cursor = self.cursor
        cursor.skip_spaces()
        if cursor.peek() == "{":
            return cursor.argument()
        literal = _NUMBER.match(self._ahead(lambda text: text in "0123456789."))
        (piece,) = cursor.argument()
        if literal and len(literal.group()) > 1:
            digits = literal.group()
            raise self.source.ambiguous(f"{{{digits}}}", f"{{{digits[0]}}}{digits[1:]}", piece.position)
        if piece.text == "(":
            return [piece, *cursor.until("(", ")"), Piece(")", cursor.position)]
        # In x^\frac12 and x_\mathrm{op}, the command brings its own arguments along.
        count = 2 if piece.text in symbols.FRACTIONS else 0
        count += piece.text in (r"\sqrt", *symbols.ACCENTS, *symbols.UPRIGHT)
        inside = [piece]
        for _ in range(count):
            inside += in_braces(cursor.argument(), piece.position)
        return inside

    def _script(self, mark: str) -> None:
        cursor, position = self.cursor, self.cursor.position
        cursor.skip_spaces()
        is_braced = cursor.peek() == "{"
        if not is_braced and (self.words or mark == "^" and cursor.peek() == "-"):
            inside = self._loose_operand(mark)
        else:
            inside = self._last_argument()
            if mark == "_" and not is_braced:
                self._refuse_unbraced_label(inside[0])
        text = spelled(inside).strip()
        if text == r"\prime" or text in _MARKS:
            return self._emit("MARK", "_" + _MARKS[text] if text in _MARKS else "'", position)
        if mark == "^" and is_braced and re.fullmatch(r"\(\s*(\w|\\[A-Za-z]+)\s*([-+]\s*1\s*)?\)", text):
            advice = "write an index as a subscript, and a power without the brackets"
            raise self.source.ambiguous(f"the index {text}", "a power", position, advice)
        self._emit("SCRIPT", mark, position)
        is_label = mark == "_" and text.isascii() and text.isalpha() and len(text) > 2
        if is_label and not self.words and text not in (*_FUNCTIONS, *symbols.GREEK):
            # The letters stay apart, since under a sum `a_{ijk}` has three indices.
            self._emit("BEGIN", "{", position)
            self.tokens += [Token("NAME", letter, at) for letter, at in inside if letter != " "]
            return self._emit("END", "}")
        self._braced(inside, words=True if is_label else None)

    def _refuse_unbraced_label(self, first: Piece) -> None:
        """`C_QK` is `C_Q` times `K` to TeX, and one name in the claim language."""
        rest = self._ahead(lambda text: text.isascii() and text.isalpha())
        if first.text.isalpha() and rest and self.cursor.peek(len(rest)) != "_":
            label = first.text + rest
            if label.isupper() or len(label) > 2:
                raise self.source.ambiguous(f"_{{{label}}}", f"_{{{first.text}}} {rest}", first.position)

    def _loose_operand(self, mark: str) -> list[Piece]:
        """What follows `^` as the claim language reads it: a sign, an atom, and any further power."""
        cursor, inside = self.cursor, []
        cursor.skip_spaces()
        if cursor.peek() in ("-", "+", "*"):
            inside.append(cursor.take())
            if inside[0].text == "*" or mark == "_":
                return inside
        run = self._ahead(lambda text: text.isascii() and (text.isalnum() or text in "_."))
        if run and (self.words or len(run) == 1):
            if mark == "^" and run[0].isdigit() and not _NUMBER.fullmatch(run.rstrip(".")):
                raise self.source.ambiguous(f"^({run})", f"^{run[0]}*{run[1:]}", cursor.position)
            inside += [cursor.take() for _ in run.rstrip(".")]
        elif run:
            raise self._fail("put this exponent in braces")
        else:
            inside += self._last_argument()
        if run in _FUNCTIONS and mark == "^":
            inside += self._last_argument()
        while mark == "^" and self.words and cursor.peek() in ("^", "_", "'", "["):
            inside.append(piece := cursor.take())
            if piece.text == "[":
                inside += [*cursor.until("[", "]"), Piece("]", cursor.position)]
            elif piece.text != "'":
                is_braced = cursor.peek() == "{"
                operand = cursor.argument() if is_braced else self._loose_operand(piece.text)
                inside += in_braces(operand, piece.position)
        return inside

    def _accent(self, accent: str, position: int) -> None:
        inside = Lexer(self._last_argument(), self.source, self.words).run()
        if not inside or inside[0].type != "NAME" or len(inside) > 1 and inside[1] != "_":
            raise self.source.error("an accent or a font may stand only on one letter", position)
        self._emit("NAME", f"{inside[0]}_{accent}", position)
        self.tokens += inside[1:]

    def _upright(self, command: str, position: int) -> None:
        self.cursor.accept("*")
        inside = [piece for piece in self.cursor.argument() if piece.text not in symbols.THIN_SPACES]
        word = spelled(inside).strip()
        if word == "d":
            self._emit("DIFFERENTIAL", "d", position)
        elif word.isascii() and word.isalnum() and word[0].isalpha():
            if command == r"\operatorname" and word not in _FUNCTIONS:
                raise self.source.error(f"unknown function {word}", position)
            self._word(word, position)
        elif word:
            raise self.source.error(f"expected mathematics, not the text {word!r}", position)

    def _number_set(self, position: int) -> None:
        name = spelled(self.cursor.argument()).strip()
        if name not in ("N", "Z", "R"):
            cause = "expectations, probabilities and indicators are not supported; give the quantity a name"
            raise self.source.error(cause, position)
        if self.cursor.accept("_") or self.cursor.accept("^"):
            script = spelled(self.cursor.argument()).replace(" ", "")
            if script not in _SET_SCRIPTS or script == "0" and name != "N":
                raise self.source.error("only sets of real numbers are supported", position)
            name += _SET_SCRIPTS[script]
        self._emit("SYMBOL", name, position)
