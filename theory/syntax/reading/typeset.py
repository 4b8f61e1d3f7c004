"""The reader of typeset mathematics: LaTeX, Unicode, and products written side by side."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from importlib.resources import files
from itertools import takewhile
from typing import Any, TypeAlias

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedToken
from lark.lexer import Lexer as LarkLexer

from specbound.theory.logic.terms import (
    PI,
    Integral,
    Term,
    as_term,
    exp,
    maximum,
    node,
    sqrt,
    substitute,
    var,
)
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import building, sets
from specbound.theory.syntax.reading.calls import Calls, Part
from specbound.theory.syntax.reading.lexer import Lexer
from specbound.theory.syntax.reading.pairing import paired
from specbound.theory.syntax.reading.runs import Item, Run
from specbound.theory.syntax.reading.tex import Piece, without_unicode
from specbound.theory.syntax.source import Source

Node: TypeAlias = Tree[Any]
_ENCLOSED = {"|": "abs", "ceil": "ceil", "floor": "floor"}
# A subscript of three or more letters, not all of which are usual for indices.
_WORD_LIKE = re.compile(r"_(?![ijklmnst]+\b)[A-Za-z]{3,}\b")


class _Ready(LarkLexer):
    """Hands lark the tokens that it is given."""

    def __init__(self, *_: object) -> None:
        pass

    def lex(self, tokens: Any, *_: object) -> Iterator[Token]:
        return iter(tokens)


@cache
def _parser() -> Lark:
    return Lark(files(__package__).joinpath("latex.lark").read_text("utf-8"), parser="lalr", lexer=_Ready)


def _branches(tree: Node) -> list[Node]:
    return [child for child in tree.children if isinstance(child, Tree)]


def _tokens(tree: Node) -> list[Token]:
    return list(tree.scan_values(lambda _: True))


def _position(tree: Node) -> int | None:
    return next(tree.scan_values(lambda _: True)).start_pos


class TypesetReader:
    """After `read`, `indexed` maps each variable with a subscript, `C_k`, to its other reading, `C[k]`."""

    def __init__(self, source: Source, words: bool) -> None:
        self.source, self.words, self.calls = source, words, Calls(source, self._bind)
        self.indexed: dict[Term, Term] = {}
        self.uses_euler = False

    def read(self, sequence: Iterable[Piece]) -> list[Part]:
        tokens: Any = paired(Lexer(without_unicode(sequence), self.source, self.words).run(), self.source)
        try:
            return self._items(_branches(_parser().parse(tokens))[0])
        except UnexpectedToken as error:
            if error.token.type != "$END":
                raise self.source.error("syntax error", error.token.start_pos) from None
            position = tokens[-1].start_pos if tokens else 0
            raise self.source.error("the formula ends too early, after this", position) from None

    def _items(self, tree: Node) -> list[Part]:
        return [self._part(branch) for branch in _branches(tree)]

    def _number(self, tree: Node) -> Term:
        parts = self._items(tree) if tree.data == "items" else [self._part(tree)]
        return self.calls.number(parts[0] if len(parts) == 1 else Part(parts, _position(tree)))

    def _part(self, tree: Node) -> Part:
        position, branches = _position(tree), _branches(tree)
        if tree.data == "sum":
            return self._sum(tree)
        if tree.data == "member":
            return Part(self._member(*branches), position)
        sides, signs = list(map(self._number, branches)), tree.children[1::2]
        if tree.data == "relation":
            for middle in branches[1:-1]:
                if middle.data == "lattice":
                    raise self.source.may_be_logical(_position(middle))
            return Part(building.related(sides, [building.RELATIONS[str(sign)] for sign in signs]), position)
        if len(set(signs)) > 1 or any(len(branch.children) > 1 for branch in branches):
            advice = "put brackets around its operands"
            raise self.source.ambiguous(f"a {signs[0]} of sums", "a sum that holds one", position, advice)
        for branch in branches[:-1]:
            if any(item.kind == "big" for item in self._row(branch.children[0])):
                advice = "put brackets around the sum or its body"
                raise self.source.ambiguous(f"a {signs[0]} inside the sum", "one outside", position, advice)
        return Part(reduce(lambda a, b: node(str(signs[0]), a, b), sides), position)

    def _member(self, subject: Node, collection: Node) -> Term:
        x, (nucleus, *scripts), position = self._number(subject), collection.children, _position(collection)
        if isinstance(nucleus, Token) and nucleus.type == "SYMBOL":
            return node("member", x, *sets.in_number_set(x, nucleus, self.source, position))
        if scripts or isinstance(nucleus, Token) or nucleus.data != "brackets":
            raise self.source.error(r"expected an interval or a set such as \mathbb{Z}", position)
        opening, items, closing = nucleus.children
        inside = list(map(self._number, _branches(items)))
        return node(
            "member", x, *sets.in_brackets(x, (str(opening), str(closing)), inside, self.source, position)
        )

    def _sum(self, tree: Node) -> Part:
        total, signs, position = None, "", _position(tree)
        indices: list[Term] = []
        for child in tree.children:
            if isinstance(child, Token):
                signs += child
                continue
            items = self._row(child)
            if (
                len(tree.children) == len(items) == 1
                and items[0].kind == "brackets"
                and items[0].power is None
            ):
                parts = items[0].parts
                return Part(parts[0].content if len(parts) == 1 else parts, position)
            if len(items) > 1 or "-" in signs:
                self._refuse_invisible_brackets(items)
            operator = "" if total is None else signs[0]
            is_negated = signs[len(operator) :] == "-"
            # The sign joins the first factor, as in the claim language.
            items[0].is_negated, signs = is_negated, ""
            run = Run(items, self.calls, self.words)
            term = run.read()
            if len(tree.children) > 1:
                self.calls.number(Part(term, position))
            for index in indices:
                if index.symbol in self._bind(term, index).free:
                    advice = "put brackets around the body, or rename the index"
                    inside = f"a part of the sum or product over {index.name}"
                    raise self.source.ambiguous(inside, "a term after it", _position(child), advice)
            indices += run.indices
            total = term if total is None else total + term if operator == "+" else total - term
        assert total is not None
        return Part(total, position)

    def _refuse_invisible_brackets(self, items: list[Item]) -> None:
        for item in items:
            inside = item.parts[0].content if item.kind == "braces" else None
            if isinstance(inside, Term) and inside.op in ("add", "sub"):
                shown = f"{show(inside)} with no brackets, as it is printed"
                raise self.source.ambiguous(f"({show(inside)})", shown, item.position)

    def _refuse_term_as_factor(self, item: Node) -> None:
        """Braces do not print, so `a \\textcolor{red}{+ b}` looks like a sum."""
        first = next(token for token in _tokens(item) if token.type != "BEGIN")
        if first.type == "SIGN":
            advice = "put the sign before the braces, or write brackets"
            raise self.source.ambiguous("a further term", "a factor with a sign", first.start_pos, advice)

    def _refuse_split_integrals(self, run: Node) -> None:
        """`\\int dx\\, x^2` and `\\int t\\, dF(t)` go on after what looks like their end."""
        for index, child in enumerate(run.children):
            if isinstance(child, Tree) and getattr(child.children[0], "data", "") == "integral":
                factors = list(takewhile(lambda later: isinstance(later, Tree), run.children[index + 1 :]))
                after = [token for factor in factors for token in _tokens(factor)]
                after = list(takewhile(lambda token: token.type != "INTEGRAL", after))
                if after and (after[0].type == "OPEN" or child.children[0].children[-1] in after):
                    advice = r"end the integral with its differential, or write \cdot"
                    position = after[0].start_pos
                    raise self.source.ambiguous(
                        "a part of the integral", "a factor after it", position, advice
                    )

    def _row(self, run: Node) -> list[Item]:
        self._refuse_split_integrals(run)
        items: list[Item] = []
        joint, is_negated = "", False
        for child in run.children:
            if isinstance(child, Tree):
                if items and not joint and items[-1].kind not in ("prefix", "big"):
                    self._refuse_term_as_factor(child)
                items.append(self._item(child))
                items[-1].joint, items[-1].is_negated = joint, is_negated
                joint, is_negated = "", False
            elif child.type == "FACTOR":
                joint = str(child)
            else:
                is_negated = child == "-"
        return items

    def _scripts(self, children: Iterable[Node | Token]) -> tuple[dict[str, Node], list[Token]]:
        scripts: dict[str, Node] = {}
        marks = []
        for child in children:
            if isinstance(child, Token):
                if "^" in scripts:
                    raise self.source.error(
                        "a mark after a power is ambiguous; use brackets", child.start_pos
                    )
                marks.append(child)
            elif child.children[0] in scripts:
                raise self.source.error("two scripts of one kind; group them with brackets", _position(child))
            else:
                scripts[str(child.children[0])] = _branches(child)[0]
        return scripts, marks

    def _item(self, tree: Node) -> Item:
        nucleus, position = tree.children[0], _position(tree)
        scripts, marks = self._scripts(tree.children[1:])
        if isinstance(nucleus, Token) and nucleus.type == "BIG" and not marks:
            return Item(
                "big", position, [Part(term, position) for term in self._range(scripts, position)], nucleus
            )
        power = self._number(scripts["^"]) if "^" in scripts else None
        if isinstance(nucleus, Token) and nucleus.type == "NAME":
            return self._name(nucleus, scripts.get("_"), marks, power)
        item = self._leaf(nucleus) if isinstance(nucleus, Token) else self._nucleus(nucleus)
        if item.label in ("log", "ln") and "_" in scripts:
            item.parts = [Part(self._number(scripts.pop("_")), position)]
        if item.kind == "brackets" and marks == ["_plus"] and len(item.parts) == 1:
            item = Item("closed", position, [Part(maximum(self.calls.number(item.parts[0]), 0), position)])
        elif marks or "_" in scripts:
            cause = "only a variable may have a subscript or a mark"
            over_set = f"a {item.label} over a set is not supported; list its terms"
            raise self.source.error(over_set if item.kind == "call" else cause, position)
        if item.kind == "braces" and power is not None:
            inside = show(self.calls.number(item.parts[0]))
            raise self.source.ambiguous(f"a power of ({inside})", "a power of its last factor", position)
        item.power = power
        return item

    def _leaf(self, token: Token) -> Item:
        position = token.start_pos
        if token.type == "NUMBER":
            return Item("number", position, [Part(as_term(self.source.number(token, position)), position)])
        if token.type == "SYMBOL":
            return Item("closed", position, [Part(Term("symbol", name=str(token)), position)])
        return Item("prefix" if token.type == "PREFIX" else "call", position, label=str(token))

    def _nucleus(self, tree: Node) -> Item:
        position, branches = _position(tree), _branches(tree)
        if tree.data == "brackets":
            opening, closing = (child for child in tree.children if isinstance(child, Token))
            if opening != closing:
                raise self.source.error("this bracket does not match the one it closes", closing.start_pos)
            if opening not in _ENCLOSED:
                return Item("brackets", position, self._items(branches[0]), str(opening))
            return Item(
                "closed", position, [Part(node(_ENCLOSED[opening], self._number(branches[0])), position)]
            )
        if tree.data == "integral":
            return Item("closed", position, [Part(self._integral(tree), position)])
        if tree.data == "braces":
            sole = branches[0]
            while sole.data != "item" and len(sole.children) == 1:
                sole = sole.children[0]
            if sole.data == "item" and (item := self._item(sole)).power is None:
                return item
            return Item("braces", position, [Part(self._number(branches[0]), position)])
        terms = list(map(self._number, branches))
        if tree.data == "root":
            root = sqrt(terms[0]) if len(terms) == 1 else terms[1] ** building.quotient(as_term(1), terms[0])
            return Item("closed", position, [Part(root, position)])
        top, bottom = (_tokens(branch) for branch in branches)
        if top[0] == bottom[0] == "d" and [token.type for token in bottom[1:2]] == ["NAME"]:
            raise self.source.ambiguous(
                "a derivative", "a quotient", position, r"write d \cdot x for a product"
            )
        return Item("fraction", position, [Part(building.quotient(*terms), position)])

    def _name(self, token: Token, subscript: Node | None, marks: list[Token], power: Term | None) -> Item:
        position = token.start_pos
        suffix = "".join(sorted(marks, key=lambda mark: mark == "'"))
        name = token + suffix
        if subscript is not None:
            term = self._subscripted(token, subscript, suffix)
        elif name == "e" and not self.words:
            self.uses_euler = True
            return Item("closed", position, [Part(exp(1 if power is None else power), position)])
        else:
            term = PI if name == "pi" else var(name)
        return Item("name", position, [Part(term, position)], name, power)

    def _subscripted(self, stem: str, subscript: Node, suffix: str) -> Term:
        """`C_{QK}` is one name, and `x_{t+1}` a member of a family. `C_k` is a name until `k` is an index."""
        tokens = _tokens(subscript)
        kinds = [token.type for token in tokens]
        is_multiple = any(pair == ("NUMBER", "NAME") for pair in zip(kinds, kinds[1:], strict=False))
        is_label = set(kinds) <= {"NAME", "NUMBER", "COMMA", "CALL"} and not any(
            "." in token for token in tokens
        )
        if is_multiple or not is_label:
            return Term("sym", tuple(map(self._number, _branches(subscript))), stem + suffix)
        label = "".join("_" if token.type == "COMMA" else token for token in tokens)
        variable = var(f"{stem}_{label}{suffix}")
        indices = [
            as_term(self.source.number(token, token.start_pos)) if token.type == "NUMBER" else var(str(token))
            for token in tokens
            if token.type != "COMMA"
        ]
        self.indexed[variable] = Term("sym", tuple(indices), stem + suffix)
        return variable

    def _bind(self, body: Term, index: Term) -> Term:
        using = {name.symbol: member for name, member in self.indexed.items() if index in member.args}
        for name, _ in sorted(body.free & using.keys()):
            if _WORD_LIKE.search(name) and len(using[name, 0].args) > 2:
                advice = r"put commas between indices, or a word in \mathrm"
                raise self.source.ambiguous(f"the name {name}", show(using[name, 0]), None, advice)
        return substitute(body, using)

    def _range(self, scripts: dict[str, Node], position: int | None) -> tuple[Term, Term, Term]:
        """The index and the limits in `_{k=1}^n`, `_{1 \\le k \\le n}` or `_{k \\in [n]}`."""
        parts = self._items(scripts["_"]) if "_" in scripts else []
        below = parts[0].content if len(parts) == 1 else None
        limits: tuple[Term, ...] = ()
        if isinstance(below, Term) and "^" in scripts:
            limits = (*below.args, self._number(scripts["^"])) if below.op == "eq" else ()
        elif isinstance(below, Term):
            links = building.conjuncts(below)
            if [link.op for link in links] in (["le", "le"], ["integer", "le", "le"]):
                limits = (links[-2].args[1], links[-2].args[0], links[-1].args[1])
        if not limits or limits[0].op != "sym" or limits[0].args:
            raise self.source.error("give the index and both limits, as in _{k=1}^{n}", position)
        return limits[0], limits[1], limits[2]

    def _integral(self, tree: Node) -> Term:
        branches, variable = _branches(tree), var(str(tree.children[-1]))
        scripts, _ = self._scripts(branch for branch in branches if branch.data == "script")
        if len(scripts) != 2 or variable.name in ("e", "pi"):
            raise self.source.error("an integral needs both limits and a variable", _position(tree))
        body = self._number(branches[-1]) if branches[-1].data == "sum" else as_term(1)
        return Integral(
            self._bind(body, variable), variable, self._number(scripts["_"]), self._number(scripts["^"])
        )
