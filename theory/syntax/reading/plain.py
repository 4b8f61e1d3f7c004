"""The reader of the claim language proper."""

from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token
from lark.exceptions import UnexpectedCharacters, UnexpectedToken, VisitError
from lark.visitors import Transformer_NonRecursive

from specbound.theory.logic.terms import PI, Term, as_term, node, var
from specbound.theory.syntax.reading import building
from specbound.theory.syntax.reading.calls import FUNCTIONS, Calls, Part
from specbound.theory.syntax.source import Source

_BINARY = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "**": "pow"}


@cache
def _parser() -> Lark:
    return Lark(files(__package__).joinpath("plain.lark").read_text("utf-8"), parser="lalr")


def read_plain(source: Source) -> list[Part] | None:
    """The comma-separated parts of the text, or None if it does not follow the grammar."""
    try:
        return _Builder(source).transform(_parser().parse(source.text))
    except (UnexpectedCharacters, UnexpectedToken):
        return None
    except VisitError as error:
        raise error.orig_exc from None


class _Builder(Transformer_NonRecursive[Token, list[Part]]):
    def __init__(self, source: Source) -> None:
        super().__init__(visit_tokens=False)
        self.source, self.calls = source, Calls(source)

    def start(self, parts: list[Part]) -> list[Part]:
        return parts

    items = start

    def number(self, children: list[Token]) -> Part:
        (token,) = children
        return Part(as_term(self.source.number(token, token.start_pos)), token.start_pos)

    def name(self, children: list[Token]) -> Part:
        (token,) = children
        return Part(PI if token == "pi" else var(str(token)), token.start_pos)

    def family(self, children: list[Any]) -> Part:
        token, indices = children
        if token in FUNCTIONS:
            raise self.source.error(f"{token} takes round brackets: {token}(...)", token.start_pos)
        return Part(Term("sym", tuple(map(self.calls.number, indices)), str(token)), token.start_pos)

    def group(self, children: list[Any]) -> Part:
        bracket, parts = children
        return Part(parts[0].content if len(parts) == 1 else parts, bracket.start_pos, bare=False)

    def signed(self, children: list[Any]) -> Part:
        sign, part = children
        term = self.calls.number(part)
        if sign == "-":
            term = building.negative(term) if part.bare else -term
        return Part(term, sign.start_pos)

    def binary(self, children: list[Any]) -> Part:
        left, operator, right = children
        operands = self.calls.number(left), self.calls.number(right)
        is_fraction = operator == "/" and left.bare and right.bare
        term = building.quotient(*operands) if is_fraction else node(_BINARY[operator], *operands)
        return Part(term, left.position)

    def relation(self, children: list[Any]) -> Part:
        relations = [building.RELATIONS[token] for token in children[1::2]]
        return Part(
            building.related(list(map(self.calls.number, children[::2])), relations), children[0].position
        )

    def call(self, children: list[Any]) -> Part:
        token, parts = children
        return Part(self.calls.call(str(token), parts, token.start_pos), token.start_pos)
