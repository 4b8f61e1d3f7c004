"""From tokens to the syntax tree: a list of tokens is split at its loosest separator, and so on inwards."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from specbound.theory.syntax.parsing.brackets import ENDS_OPERAND, STARTS_OPERAND, mismatch, paired
from specbound.theory.syntax.parsing.integrals import with_integrals
from specbound.theory.syntax.parsing.scripts import POSTFIX, Scripts, is_transpose, scripts_of, symbol
from specbound.theory.syntax.parsing.spellings import GAP
from specbound.theory.syntax.parsing.tokens import Token
from specbound.theory.syntax.parsing.tree import Node, bare
from specbound.theory.syntax.source import ReadError, Source

Tokens = Sequence[Token]
_LOGICAL = ("implies", "implied_by", "iff")


def _split(tokens: Tokens, is_separator: Callable[[Token], bool]) -> tuple[list[list[Token]], list[Token]]:
    parts: list[list[Token]] = [[]]
    separators = []
    for token in tokens:
        if is_separator(token):
            separators.append(token)
            parts.append([])
        else:
            parts[-1].append(token)
    return parts, separators


def _first(tokens: Tokens, *kinds: str) -> int | None:
    return next((place for place, token in enumerate(tokens) if token.kind in kinds), None)


def without_punctuation(tokens: Tokens) -> Tokens:
    end = len(tokens)
    while end and tokens[end - 1].kind in ("PERIOD", "COMMA", "SPACE", "NEWLINE"):
        end -= 1
    return tokens[:end]


class Grammar:
    """Each method takes paired tokens, and the position to blame if there are none."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def formula(self, tokens: Tokens, position: int) -> Node:
        """The tree of tokens as the lexer left them."""
        inside = paired(without_punctuation(tokens), self.source)
        ends_apart = len(inside) > 1 and inside[-1].space > 0 and inside[-2].kind in ENDS_OPERAND
        if ends_apart and _is_equation_number(inside[-1]):
            raise self._gap(inside[-1])
        return self.listed(inside, position)

    def _gap(self, token: Token) -> ReadError:
        cause = r"one formula seems to end before this; write \cdot if it is a factor"
        return self.source.error(cause, token.start, "a gap between factors")

    def _missing(self, position: int) -> ReadError:
        return self.source.error("syntax error: an expression is missing here", position)

    def _inner(self, tokens: Tokens, position: int) -> Node:
        """One expression, from the unpaired tokens of an argument."""
        inside = paired(tokens, self.source)
        parts, overs = _split(inside, lambda token: token.kind == "OVER")
        if len(overs) == 1:
            return Node(overs[0].text, position, tuple(self._statement(part, position) for part in parts))
        listed = self.listed(inside, position)
        return listed.args[0] if listed.kind == "list" and len(listed.args) == 1 else listed

    def listed(self, tokens: Tokens, position: int) -> Node:
        """A `list`, or a `given` where a bar or a colon parts two lists."""
        while (
            len(tokens) == 1
            and tokens[0][:2] == ("GROUP", "")
            and _first(tokens[0].groups[0], "OVER") is None
        ):
            tokens = paired(tokens[0].groups[0], self.source)
        position = tokens[0].start if tokens else position
        place = _first(tokens, "MID", "COLON", "QUANTIFIER")
        if place is not None and tokens[place].kind == "QUANTIFIER":
            return Node("list", position, (self._quantified(tokens, place),))
        if place is not None:
            halves = (
                self.listed(half, tokens[place].start) for half in (tokens[:place], tokens[place + 1 :])
            )
            return Node("given", position, tuple(halves), tokens[place].text)
        parts, commas = _split(_with_commas_at_ellipses(tokens), lambda token: token.kind == "COMMA")
        places = [position, *(comma.start for comma in commas)]
        return Node("list", position, tuple(map(self._statement, parts, places)))

    def _quantified(self, tokens: Tokens, place: int) -> Node:
        """`\\forall i: P`, `\\forall i, P` or `P, \\forall i`."""
        quantifier, body, conditions = tokens[place], tokens[:place], tokens[place + 1 :]
        if not body:
            breaks = [
                at for at, token in enumerate(conditions) if token.kind == "COMMA" or token.space >= GAP // 2
            ]
            end = _first(conditions, "COLON", "QUANTIFIER")
            end = (
                end
                if end is not None
                else max((at for at in breaks if _may_begin(conditions, at)), default=0)
            )
            conditions, body = conditions[:end], conditions[end:]
            body = body[1:] if body and body[0].kind in ("COLON", "COMMA") else body
        repeated = ("QUANTIFIER", quantifier.text)
        conditions = [
            token._replace(kind="COMMA") if token[:2] == repeated else token for token in conditions
        ]
        conditions = [token for at, token in enumerate(conditions) if not _is_second_comma(conditions, at)]
        parts = (self.listed(without_punctuation(part), quantifier.start) for part in (conditions, body))
        return Node("quantifier", quantifier.start, tuple(parts), quantifier.text)

    def _statement(self, tokens: Tokens, position: int) -> Node:
        if not tokens:
            raise self._missing(position)
        levels: list[Callable[[Token], bool]] = [
            lambda token: token.kind == "RELATION" and token.text in _LOGICAL,
            lambda token: token.kind in ("AND", "OR"),
            lambda token: token.kind == "RELATION",
            lambda token: token.kind == "INFIX",
        ]
        for is_separator in levels:
            parts, separators = _split(tokens, is_separator)
            if separators:
                return self._joined(parts, separators)
        return self._signed(with_integrals(tokens, self.source), tokens[0].start)

    def _joined(self, parts: list[list[Token]], separators: list[Token]) -> Node:
        places = [separator.start for separator in (separators[0], *separators)]
        operands = tuple(map(self._statement, parts, places))
        texts, position = [separator.text for separator in separators], parts[0][0].start
        if separators[0].kind == "RELATION" and texts[0] not in _LOGICAL:
            for middle in parts[1:-1]:
                for before, token in zip(middle, middle[1:], strict=False):
                    if before.kind == "NUMBER" and token.kind == "NAME" and token.space >= GAP // 2:
                        raise self._gap(token)
            return Node("chain", position, operands, " ".join(texts))
        if len(set(texts)) > 1:
            advice = "put brackets around its operands"
            raise self.source.ambiguous(f"{texts[0]} first", f"{texts[-1]} first", position, advice)
        return Node("infix", position, operands, texts[0])

    def _signed(self, tokens: Tokens, position: int) -> Node:
        """Each row has the sign that joins it. A second sign, as in `a + -b`, goes to its first item."""
        rows: list[Node] = []
        signs, place = "", 0
        while place < len(tokens):
            sign = ""
            while place < len(tokens) and tokens[place].kind == "SIGN":
                sign, place = sign + tokens[place].text, place + 1
            if len(sign) > 1 + bool(rows):
                raise self.source.error("syntax error: too many signs", tokens[place - 1].start)
            signs += sign[0] if rows else "+"
            row, place = self._row(tokens, place, is_negated=sign[bool(rows) :] == "-")
            rows.append(row)
        return Node("signed", position, tuple(rows), signs)

    def _row(self, tokens: Tokens, place: int, is_negated: bool) -> tuple[Node, int]:
        items: list[Node] = []
        joint = ""
        while True:
            if place == len(tokens):
                raise self.source.error("the formula ends too early, after this", tokens[-1].start)
            token = tokens[place]
            follows_operand = bool(items) and not joint and items[-1].args[0].kind != "operator"
            if follows_operand and token.space >= GAP and token.kind in (*STARTS_OPERAND, "INTEGRATED"):
                raise self._gap(token)
            if items and not joint and token.space > 0:
                joint = " "
            item, place = self._item(tokens, place)
            items.append(item._replace(text=joint, label="-" * is_negated))
            joint, is_negated = "", False
            following = tokens[place].kind if place < len(tokens) else ""
            # After an operator, as in `\\max_x -f(x)`, a sign belongs to the operand.
            takes_sign = item.args[0].kind == "operator" and item.args[0].text != "indicator"
            if not following or following == "SIGN" and not takes_sign:
                return Node("row", items[0].position, tuple(items)), place
            if following == "WORDS" or token.kind == "WORDS" and following != "JOINT":
                words = tokens[place] if following == "WORDS" else token
                raise self.source.error(
                    f"expected mathematics, not the text {words.text!r}", words.start, "prose in a formula"
                )
            if (
                following == "JOINT"
                or following == "PERIOD"
                and tokens[place].space <= 0
                and not _is_spaced(tokens, place + 1)
            ):
                joint, place = tokens[place].text, place + 1
            if place < len(tokens) and tokens[place].kind == "SIGN":
                is_negated, place = tokens[place].text == "-", place + 1

    def _item(self, tokens: Tokens, place: int) -> tuple[Node, int]:
        token = tokens[place]
        if token[:2] == ("OPERATOR", "arg") and [after.text for after in tokens[place + 1 : place + 2]] in (
            ["min"],
            ["max"],
            ["inf"],
            ["sup"],
        ):
            place += 1
            token = token._replace(text="argmin" if tokens[place].text in ("min", "inf") else "argmax")
        postfix = list(takewhile(lambda after: after.kind in POSTFIX, _from(tokens, place + 1)))
        place += 1 + len(postfix)
        scripts = scripts_of(postfix, self.source)
        if token.kind == "NAME":
            parts = [symbol(token, scripts, self.listed), *self._postfix(Scripts(upper=scripts.upper))]
        elif token.kind in ("OPERATOR", "SPECIAL"):
            parts = [self._with_scripts(token, scripts)]
        else:
            parts = [self._nucleus(token), *self._postfix(scripts)]
        if place < len(tokens) and tokens[place].kind == "FACTORIAL":
            parts.append(Node("factorial", tokens[place].start))
            place += 1
        return Node("item", token.start, tuple(parts)), place

    def _with_scripts(self, token: Token, scripts: Scripts) -> Node:
        if token.text in ("R", "N", "Z") and token.kind == "SPECIAL":
            return self._number_set(token, scripts)
        lower, upper = (
            self.listed(script, 0) if script else Node("list", 0) for script in (scripts.lower, scripts.upper)
        )
        label = "".join(mark.text for mark in scripts.marks) or ("bold" if token.note == "bold" else "")
        return Node(
            token.kind.lower(),
            token.start,
            (lower, upper),
            token.text,
            token.note if token.text == "integral" else label,
        )

    def _number_set(self, token: Token, scripts: Scripts) -> Node:
        """Its label is the bound in its scripts, such as `>0`."""
        bounds = [scripts.lower or []]
        if scripts.upper and scripts.upper[0].kind in ("RELATION", "SIGN"):
            bounds, scripts.upper = [*bounds, scripts.upper], None
        signs = {"gt": ">", "ge": ">="}
        label = "".join(signs.get(part.text, part.text) for part in (*scripts.marks, *sum(bounds, [])))
        upper = self.listed(scripts.upper, 0) if scripts.upper else Node("list", 0)
        return Node("special", token.start, (Node("list", 0), upper), token.text, label)

    def _postfix(self, scripts: Scripts) -> list[Node]:
        after = (
            [Node("subscript", scripts.lower[0].start, (self.listed(scripts.lower, 0),))]
            if scripts.lower
            else []
        )
        after += [Node("mark", mark.start, text=mark.text) for mark in scripts.marks]
        if scripts.upper and is_transpose(scripts.upper):
            after.append(Node("transpose", scripts.upper[0].start))
        elif scripts.upper:
            listed = self.listed(scripts.upper, 0)
            after.append(Node("power", listed.position, listed.args if len(listed.args) == 1 else (listed,)))
        return after

    def _nucleus(self, token: Token) -> Node:
        position = token.start
        if token.kind == "NUMBER":
            self.source.number(token.text, position)
            return Node("number", position, text=token.text)
        if token.kind == "BRACKETS":
            inside = self.listed(token.groups[0], token.end - 1)
            if token.text in ("(]", "[)") and len(inside.args) != 2:
                raise mismatch(self.source, token.end - 1)
            return Node("brackets", position, (inside,), token.text)
        if token.kind == "GROUP":
            inside = self._inner(
                without_punctuation(token.groups[0]) if token.text else token.groups[0], position
            )
            return inside if inside.kind in ("fraction", "binomial") else Node("braces", position, (inside,))
        if token.kind == "PARTS":
            return Node(token.text, position, tuple(self._inner(part, position) for part in token.groups))
        if token.kind == "INTEGRATED":
            return self._integral(token)
        if token.kind == "ARRAY":
            cells, separators = _split(
                token.groups[0], lambda inner: inner.kind == "SPACE" and inner.text in ("&", "\\\\")
            )
            trees = (
                self._inner(cell, position) if without_punctuation(cell) else Node("list", position)
                for cell in cells
            )
            return Node(
                "array", position, tuple(trees), token.text + "".join(each.text[0] for each in separators)
            )
        if token.kind == "WORDS":
            return Node("words", position, text=token.text)
        if token.kind == "CASES":
            return self._cases(token)
        if token.text == "cdot" and token.kind == "JOINT":
            return Node("special", position, (Node("list", position),) * 2, "placeholder")
        if token.kind == "IF":
            raise self.source.error("expected mathematics, not a word", position, "prose in a formula")
        raise self.source.error("syntax error", position)

    def _integral(self, token: Token) -> Node:
        scripts, body = scripts_of(token.groups[0], self.source), token.groups[1]
        limits = (self._statement(limit, token.start) for limit in (scripts.lower or [], scripts.upper or []))
        integrand = self._statement(body, token.start) if body else Node("number", token.start, text="1")
        return Node("integral", token.start, (*limits, integrand), token.text)

    def _cases(self, token: Token) -> Node:
        parts = []
        for row in _split(token.groups[0], lambda inner: inner[:2] == ("SPACE", "\\\\"))[0]:
            cells = _split(
                without_punctuation(row), lambda inner: inner[:2] == ("SPACE", "&") or inner.kind == "IF"
            )[0]
            cells = [
                cell for cell in (paired(without_punctuation(cell), self.source) for cell in cells) if cell
            ]
            if len(cells) not in (0, 2):
                raise self.source.unsupported("a case that is not a value and a condition", row[0].start)
            parts += [bare(self._statement(cell, token.start)) for cell in cells]
        if not parts:
            raise self._missing(token.start)
        return Node("cases", token.start, tuple(parts))


def _from(tokens: Tokens, place: int) -> Iterator[Token]:
    return map(tokens.__getitem__, range(place, len(tokens)))


def _may_begin(tokens: Tokens, place: int) -> bool:
    """Whether a statement may begin after this comma, or at this space."""
    return tokens[place].kind == "COMMA" or (
        place > 0 and tokens[place - 1].kind in ENDS_OPERAND and tokens[place].kind in STARTS_OPERAND
    )


def _is_second_comma(tokens: Tokens, place: int) -> bool:
    return place > 0 and tokens[place - 1].kind == tokens[place].kind == "COMMA"


def _with_commas_at_ellipses(tokens: Tokens) -> list[Token]:
    """`1, \\dots n` lacks a comma that nobody misses."""
    result: list[Token] = []
    for token in tokens:
        is_after_dots = len(result) > 1 and result[-1].text == "ellipsis" and result[-2].kind == "COMMA"
        if is_after_dots and token.kind in STARTS_OPERAND:
            result.append(Token("COMMA", ",", token.start, token.start))
        result.append(token)
    return result


def _is_spaced(tokens: Tokens, place: int) -> bool:
    return place >= len(tokens) or tokens[place].space > 0


def _is_equation_number(token: Token) -> bool:
    return token[:2] == ("BRACKETS", "()") and [inner.kind for inner in token.groups[0]] == ["NUMBER"]
