"""Questions about the symbols of a formula that its spelling answers, before it has a meaning."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specbound.theory.syntax.documents.structure import Link
from specbound.theory.syntax.parsing import parse

_SORTED = re.compile(
    r"([^=<>]*?)(?:\\in\b|\\sim\b|\\subset(?:eq)?\b|(?::|\\colon\b)(?=.*\\(?:to|rightarrow|mapsto)\b))[^=<>]*"
)
_SUBSCRIPT = re.compile(r"_\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\?\w+)|\^\{\([^{}]*\)\}")
_NEXT_MEMBER = re.compile(r"[^()]*(?:_\{|\^\{\(?) ?(\\?[A-Za-z]+) ?(?:[+-] ?1 ?)?\)?\}|[^()]*_([a-z])")
_NAMED_PART = re.compile(
    r"\\(?:under|over)brace\b.*?[_^]\{\s*(?::=|=:|\\eqqcolon|\\coloneqq|\\triangleq)\s*([^{}]+)\}"
)


class DefinedHead(NamedTuple):
    """What stands on the defined side. `parameters` are its variable indices and `arguments` together."""

    stem: str
    name: str
    parameters: tuple[str, ...]
    arguments: tuple[str, ...]
    is_pattern: bool
    is_next_member: bool

    @property
    def is_general(self) -> bool:
        return self.is_pattern and bool(self.parameters)

    @property
    def is_whole(self) -> bool:
        """Whether all of the symbol is defined, and not one member such as `x_0`."""
        return self.is_pattern and not re.search(r"[_(]\{?\d", self.name)


def mentions(latex: str) -> frozenset[str]:
    return parse(latex).mentions


def subject_stems(latex: str) -> frozenset[str]:
    """Of a list such as `x_1, \\dots, x_n, f(y)`, the stems `x` and `f`."""
    stems = set()
    for item in re.split(r",(?![^{(]*[})])", latex):
        if head := parse(item).sides[0].head:
            stems.add(head.stem)
    return frozenset(stems)


def states_a_sort(latex: str) -> frozenset[str]:
    """The subjects of `x, y \\in S`, `X \\sim D` or `f: A \\to B`. Empty for any other formula."""
    match = _SORTED.fullmatch(latex)
    return subject_stems(match[1]) if match else frozenset()


def defined_head(link: Link) -> DefinedHead | None:
    signs = parse(link.latex).signs
    if len(signs) != 1 or signs[0].kind not in ("eq", "defines", "defined_by"):
        return None
    side = link.right if signs[0].kind == "defined_by" else link.left
    head = parse(side).sides[0].head
    if head is None:
        return None
    member = _NEXT_MEMBER.fullmatch(side)
    indices = frozenset().union(*[mentions(script[1:]) for script in _SUBSCRIPT.findall(side)])
    parameters = head.parameters or (tuple(mentions(member[1] or member[2])) if member else ())
    arguments = (
        tuple(name for name in parameters if name not in indices)
        if head.is_applied and head.is_pattern
        else ()
    )
    is_pattern = head.is_pattern or bool(member)
    return DefinedHead(
        head.stem, re.sub(r"[\s{}]", "", side), parameters, arguments, is_pattern, bool(member)
    )


def named_under_braces(latex: str) -> list[str]:
    return _NAMED_PART.findall(latex)


def chain_sign(links: Sequence[Link]) -> str | None:
    """The relation between the ends of a chain, if its signs run one way."""
    kinds = {sign.kind for link in links for sign in parse(f"a {link.sign} b").signs}
    for allowed, sign in [({"eq"}, "="), ({"eq", "le", "lt"}, r"\le"), ({"eq", "ge", "gt"}, r"\ge")]:
        if kinds <= allowed:
            return sign
    return None
