"""The functions of the claim language, applied to what has been read between their brackets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from specbound.theory.logic.terms import Term, forall, function, implies, node
from specbound.theory.syntax.reading import building
from specbound.theory.syntax.source import ReadError, Source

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
    "integrable": "fnn",
}
_PLACEHOLDERS = {"n": "expression", "v": "variable", "f": "function(x, ...)", "r": "(variable, from, to)"}
FUNCTIONS = frozenset((*_SIGNATURES, *_ALIASES, "min", "max", "forall", "implies"))


class Part(NamedTuple):
    """What was read from `position` on: a term, or the parts of a tuple. A `bare` one has no brackets."""

    content: Term | list[Part]
    position: int | None
    bare: bool = True


class UnknownFunction(ReadError):
    """A name before a bracket, which typeset mathematics may still read as a product."""


class Calls:
    """`bind(body, index)` makes the body's subscripts indices."""

    def __init__(self, source: Source, bind: Callable[[Term, Term], Term] = lambda body, _: body) -> None:
        self.source, self.bind = source, bind

    def call(self, name: str, parts: list[Part], position: int | None) -> Term:
        name = _ALIASES.get(name, name)
        if name in ("min", "max", "forall", "implies") and len(parts) < 2:
            raise self.source.error(f"{name} takes at least two arguments", position)
        if name in ("min", "max"):
            return reduce(lambda a, b: node(name, a, b), map(self.number, parts))
        if name == "implies":
            return implies(self._premises(parts[:-1]), self._formula(parts[-1]))
        if name == "forall":
            bound, body = (
                self._bound(parts[0]),
                implies(self._premises(parts[1:-1]), self._formula(parts[-1])),
            )
            return forall(bound, [], reduce(self.bind, bound, body))
        if name not in _SIGNATURES:
            raise self.unknown(name, position)
        signature = _SIGNATURES[name]
        if len(parts) != len(signature) or not all(map(_fits, signature, parts)):
            expected = ", ".join(_PLACEHOLDERS[kind] for kind in signature)
            raise self.source.error(f"expected {name}({expected})", position)
        terms = [term for part in parts for term in _terms(part)]
        if signature == "nr":
            return node(name.lower(), function(terms[1], self.bind(terms[0], terms[1])), *terms[2:])
        return function(*terms) if name == "function" else node(name, *terms)

    def unknown(self, name: str, position: int | None) -> UnknownFunction:
        known = next((known for known in sorted(FUNCTIONS) if known.lower() == name.lower()), None)
        advice = f"write {name}*(...) for a product or {name}[...] for a family"
        cause = f"unknown function {name}; " + (f"did you mean {known}?" if known else advice)
        return UnknownFunction(cause, self.source.text, position or 0)

    def number(self, part: Part) -> Term:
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
