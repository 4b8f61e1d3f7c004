"""Questions about the symbols of a formula that its spelling answers, before it has a meaning."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from specbound.theory.syntax.documents.structure import Link
from specbound.theory.syntax.parsing import parse

_SORTED = re.compile(
    r"([^=<>]*?)(?:\\in\b|\\sim\b|\\subset(?:eq)?\b|(?::|\\colon\b)(?=.*\\(?:to|rightarrow|mapsto)\b))[^=<>]*"
)
_SUBSCRIPT = re.compile(r"_\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\?\w+)|\^\{\([^{}]*\)\}")
_MEMBER = re.compile(r"[^()]*(?:_\{|\^\{\(?) ?(\\?[A-Za-z]+) ?(?:[+-] ?1 ?)?\)?\}|[^()]*_([a-z])")
_NAMED_PART = re.compile(
    r"\\(?:under|over)brace\b.*?[_^]\{\s*(?::=|=:|\\eqqcolon|\\coloneqq|\\triangleq)\s*([^{}]+)\}"
)


class DefinedHead(NamedTuple):
    """The `side` that an equation may define. `parameters` are its variable indices and its `arguments`.

    It `is_pattern` if they are distinct variables, and `is_member` if it is like `x_t` or `x_{t+1}`.
    """

    stem: str
    side: str
    value: str
    parameters: tuple[str, ...]
    arguments: tuple[str, ...]
    is_pattern: bool
    is_member: bool
    is_explicit: bool

    @property
    def name(self) -> str:
        return re.sub(r"[\s{}]", "", self.side)

    @property
    def is_successor(self) -> bool:
        return self.is_member and "+1" in self.name

    @property
    def is_recursive(self) -> bool:
        return self.stem in mentions(self.value)

    @property
    def is_general(self) -> bool:
        return self.is_pattern and bool(self.parameters)

    @property
    def is_whole(self) -> bool:
        """Whether all of the symbol is defined, and not one member such as `x_0`."""
        return self.is_pattern and not re.search(r"[_(]\d", self.name)


def mentions(latex: str) -> frozenset[str]:
    return parse(latex).mentions


def subject_stems(latex: str) -> frozenset[str]:
    """Of a list such as `x_1, \\dots, x_n, f(y)`, the stems `x` and `f`."""
    heads = (parse(item).sides[0].head for item in re.split(r",(?![^{(]*[})])", latex))
    return frozenset(head.stem for head in heads if head)


def states_a_sort(latex: str) -> frozenset[str]:
    """The subjects of `x, y \\in S`, `X \\sim D` or `f: A \\to B`. Empty for any other formula."""
    match = _SORTED.fullmatch(latex)
    return subject_stems(match[1]) if match else frozenset()


def is_marked(link: Link) -> bool:
    """An `=` with "def" above it, which some write for a definition and others for a step that uses one."""
    return "def" in link.sign


@lru_cache(maxsize=1 << 12)
def defined_head(link: Link) -> DefinedHead | None:
    """In `a + b := c`, as in `a + b =: c`, it is `c` that is defined."""
    signs = parse(link.latex).signs
    if len(signs) != 1 or signs[0].kind not in ("eq", "defines", "defined_by") or link.obstacle:
        return None
    kind = signs[0].kind
    is_misused = kind == "defines" and not is_marked(link) and parse(link.left).sides[0].head is None
    side, value = (link.right, link.left) if kind == "defined_by" or is_misused else (link.left, link.right)
    head = parse(side).sides[0].head
    if head is None:
        return None
    member = _MEMBER.fullmatch(side)
    indices = frozenset().union(*[mentions(script[1:]) for script in _SUBSCRIPT.findall(side)])
    parameters = head.parameters or (tuple(mentions(member[1] or member[2])) if member else ())
    takes_arguments = head.is_applied and head.is_pattern and "[" not in side
    arguments = tuple(name for name in parameters if name not in indices) if takes_arguments else ()
    is_pattern = head.is_pattern or bool(member)
    return DefinedHead(head.stem, side, value, parameters, arguments, is_pattern, bool(member), kind != "eq")


def named_under_braces(latex: str) -> list[str]:
    return _NAMED_PART.findall(latex)


def chain_sign(links: Sequence[Link]) -> str | None:
    """The relation between the ends of a chain, if its signs run one way."""
    kinds = {sign.kind for link in links for sign in parse(f"a {link.sign} b").signs}
    for allowed, sign in [({"eq"}, "="), ({"eq", "le", "lt"}, r"\le"), ({"eq", "ge", "gt"}, r"\ge")]:
        if kinds <= allowed:
            return sign
    return None
