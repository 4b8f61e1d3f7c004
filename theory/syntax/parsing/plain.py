"""The parser of the claim language proper. Precedence is Python's, with ^ for powers.

It makes `number`, `chain` and `list` nodes, and these of its own: `name`, `family` and `call`, with the name
as text; `group` for round brackets; `negative`; `binary`, with the sign as text; and `typed`, with the
sort in `x: vector` as text.
"""

import re

from specbound.theory.syntax.parsing.spellings import SIMPLE
from specbound.theory.syntax.parsing.tree import Node
from specbound.theory.syntax.source import Source

_TOKEN = re.compile(
    r"""\s*(?: (?P<number> (?:[0-9]+\.[0-9]+|\.[0-9]+|[0-9]+) (?:[eE][-+]?[0-9]+)? )
             | (?P<name> [A-Za-z][A-Za-z0-9_]*'* )
             | (?P<relation> <=|>=|==|!=|<~|>~|<|>|= )
             | :\s* (?P<sort> (?: (?:\([a-z_,\ ]{3,}\)|[a-z_][a-z_\ ]{2,}) \s*->\s* )? [a-z_][a-z_\ ]{2,} )
             | (?P<sign> \*\*|\S ) )""",
    re.VERBOSE,
)


class _NotPlain(Exception):
    pass


def parse_plain(source: Source) -> Node | None:
    """The list of what commas separate in the text, or None if it does not follow the grammar."""
    parser = _Parser(source)
    try:
        tree = parser.items()
    except _NotPlain:
        return None
    return tree if parser.next.kind == "end" else None


class _Parser:
    def __init__(self, source: Source) -> None:
        found = [(match.lastgroup or "", match) for match in _TOKEN.finditer(source.text)]
        tokens = [Node(kind, match.start(kind), text=match[kind]) for kind, match in found]
        self._source = source
        self._stack = [Node("end", len(source.text)), *reversed(tokens)]

    @property
    def next(self) -> Node:
        return self._stack[-1]

    def _accept(self, *signs: str) -> Node | None:
        return self._stack.pop() if self.next.kind == "sign" and self.next.text in signs else None

    def items(self, closing: str = "") -> Node:
        items = [self._relation()]
        while self._accept(","):
            items.append(self._relation())
        if closing and not self._accept(closing):
            raise _NotPlain
        return Node("list", items[0].position, tuple(items))

    def _relation(self) -> Node:
        sides, relations = [self._sum()], []
        if self.next.kind == "sort":
            return Node("typed", sides[0].position, (sides[0],), self._stack.pop().text.strip())
        while self.next.kind == "relation":
            relations.append(SIMPLE[self._stack.pop().text][1])
            sides.append(self._sum())
        return Node("chain", sides[0].position, tuple(sides), " ".join(relations)) if relations else sides[0]

    def _sum(self) -> Node:
        total = self._product()
        while sign := self._accept("+", "-"):
            total = Node("binary", total.position, (total, self._product()), sign.text)
        return total

    def _product(self) -> Node:
        product = self._signed()
        while sign := self._accept("*", "/"):
            product = Node("binary", product.position, (product, self._signed()), sign.text)
        return product

    def _signed(self) -> Node:
        if sign := self._accept("+", "-"):
            operand = self._signed()
            return Node("negative", sign.position, (operand,)) if sign.text == "-" else operand
        base = self._atom()
        return Node("binary", base.position, (base, self._signed()), "^") if self._accept("^", "**") else base

    def _atom(self) -> Node:
        if bracket := self._accept("("):
            return Node("group", bracket.position, self.items(")").args)
        if self.next.kind not in ("number", "name"):
            raise _NotPlain
        token = self._stack.pop()
        if token.kind == "number":
            self._source.number(token.text, token.position)
        if token.kind == "name" and (bracket := self._accept("(", "[")):
            kind, closing = ("call", ")") if bracket.text == "(" else ("family", "]")
            is_empty = kind == "call" and self._accept(")")
            return Node(kind, token.position, () if is_empty else self.items(closing).args, token.text)
        return token
