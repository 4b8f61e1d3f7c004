"""The reader of the claim language proper."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token
from lark.visitors import Transformer_NonRecursive

from specbound.theory.reading import building
from specbound.theory.reading.source import Source
from specbound.theory.terms import PI, Term, as_term, forall, function, implies, node, var

_BINARY = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow", "**": "pow"}
_ALIASES = {"ln": "log", "Abs": "abs", "Min": "min", "Max": "max", "ceiling": "ceil"}
# What each function takes: n a number, v a variable, f a function, r a range `(k, a, b)`.
_SIGNATURES = {
    **dict.fromkeys(("sqrt", "log", "exp", "abs", "floor", "ceil", "integer"), "n"),
    **dict.fromkeys(("Sum", "Product", "Integral"), "nr"),
    **dict.fromkeys(("increasing", "decreasing"), "nv"),
    "power_defined": "nn",
    "function": "vn",
    "continuous": "fn",
    "derivative": "fnn",
}
_PLACEHOLDERS = {"n": "expression", "v": "variable", "f": "function(x, ...)", "r": "(variable, from, to)"}
FUNCTIONS = frozenset((*_SIGNATURES, *_ALIASES, "min", "max", "forall", "implies"))


class Part(NamedTuple):
    """What was read from `position` on: a term, or the parts of a tuple. A `bare` one has no brackets."""

    content: Term | list[Part]
    position: int | None
    bare: bool = True


@cache
def parser() -> Lark:
    return Lark(files(__package__).joinpath("plain.lark").read_text("utf-8"), parser="lalr")


class Builder(Transformer_NonRecursive[Token, list[Part]]):
    def __init__(self, source: Source) -> None:
        super().__init__(visit_tokens=False)
        self.source = source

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
        return Part(Term("sym", tuple(map(self._number, indices)), str(token)), token.start_pos)

    def group(self, children: list[Any]) -> Part:
        bracket, parts = children
        return Part(parts[0].content if len(parts) == 1 else parts, bracket.start_pos, bare=False)

    def signed(self, children: list[Any]) -> Part:
        sign, part = children
        term = self._number(part)
        if sign == "-":
            term = building.negative(term) if part.bare else -term
        return Part(term, sign.start_pos)

    def binary(self, children: list[Any]) -> Part:
        left, operator, right = children
        operands = self._number(left), self._number(right)
        is_fraction = operator == "/" and left.bare and right.bare
        term = building.quotient(*operands) if is_fraction else node(_BINARY[operator], *operands)
        return Part(term, left.position)

    def relation(self, children: list[Any]) -> Part:
        relations = [building.RELATIONS[token] for token in children[1::2]]
        return Part(building.related(list(map(self._number, children[::2])), relations), children[0].position)

    def call(self, children: list[Any]) -> Part:
        token, parts = children
        return Part(self._call(_ALIASES.get(token, str(token)), parts, token.start_pos), token.start_pos)

    def _call(self, name: str, parts: list[Part], position: int) -> Term:
        if name in ("min", "max", "forall", "implies") and len(parts) < 2:
            raise self.source.error(f"{name} takes at least two arguments", position)
        if name in ("min", "max"):
            return reduce(lambda a, b: node(name, a, b), map(self._number, parts))
        if name == "implies":
            return implies(self._premises(parts[:-1]), self._formula(parts[-1]))
        if name == "forall":
            return forall(self._bound(parts[0]), self._premises(parts[1:-1]), self._formula(parts[-1]))
        if name not in _SIGNATURES:
            cause = f"unknown function {name}; write {name}*(...) for a product or {name}[...] for a family"
            raise self.source.error(cause, position)
        signature = _SIGNATURES[name]
        if len(parts) != len(signature) or not all(map(_fits, signature, parts)):
            expected = ", ".join(_PLACEHOLDERS[kind] for kind in signature)
            raise self.source.error(f"expected {name}({expected})", position)
        terms = [term for part in parts for term in _terms(part)]
        if signature == "nr":
            return node(name.lower(), function(terms[1], terms[0]), *terms[2:])
        return function(*terms) if name == "function" else node(name, *terms)

    def _number(self, part: Part) -> Term:
        if not (isinstance(part.content, Term) and building.is_number(part.content)):
            raise self.source.error("expected an expression, not a list or a statement", part.position)
        return part.content

    def _formula(self, part: Part) -> Term:
        links = building.conjuncts(part.content) if isinstance(part.content, Term) else []
        if not isinstance(part.content, Term) or any(link.op not in building.FORMULAS for link in links):
            raise self.source.error("expected a comparison or integer(...)", part.position)
        return part.content

    def _premises(self, parts: Sequence[Part]) -> list[Term]:
        return [link for part in parts for link in building.conjuncts(self._formula(part))]

    def _bound(self, part: Part) -> list[Term]:
        bound = _terms(part)
        if not bound or any(term.op != "sym" for term in bound):
            raise self.source.error("forall begins with a variable, or several in brackets", part.position)
        return bound


def _terms(part: Part) -> list[Term]:
    """The part's term, or those of a flat tuple; none for a nested tuple."""
    contents = [part.content] if isinstance(part.content, Term) else [item.content for item in part.content]
    terms = [content for content in contents if isinstance(content, Term)]
    return terms if len(terms) == len(contents) else []


def _fits(kind: str, part: Part) -> bool:
    terms = _terms(part)
    if len(terms) != (3 if kind == "r" else 1):
        return False
    if kind == "f":
        return terms[0].op == "lambda"
    is_variable = terms[0].op == "sym" and not terms[0].args
    return all(map(building.is_number, terms)) and (kind == "n" or is_variable)
