"""A formula as it is written: its relations, its sides and their symbols, before anything has a meaning."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from specbound.theory.syntax.parsing.grammar import Grammar, without_punctuation
from specbound.theory.syntax.parsing.mentions import mentions
from specbound.theory.syntax.parsing.pieces import pieces
from specbound.theory.syntax.parsing.plain import parse_plain
from specbound.theory.syntax.parsing.scripts import POSTFIX
from specbound.theory.syntax.parsing.spellings import is_letter
from specbound.theory.syntax.parsing.tokens import Lexer, Token, every
from specbound.theory.syntax.parsing.tree import Node, bare, is_variable, items_of, walk
from specbound.theory.syntax.source import MAX_LENGTH, MAX_NESTING, ReadError, Source

_LATEX = re.compile(r"[\\{$]")
# Outside LaTeX, `n % 2` must not pass for a comment, so a word has to follow the sign.
_COMMENT = re.compile(r"(?<!\S)(#|%(?=[%\s]*[^\W\d]{2})).*")
# A long subscript, a call of a long name, `e^2x` or prose: TeX would not read these as they were meant.
_NOT_LATEX = re.compile(r"_\w\w|[A-Za-z]\w\(|[e0-9]\^-?\w\w|[\w)]\s+[A-Za-z]{2}|[A-Za-z]{2}\s+\w")
_INVISIBLE = re.compile("[\ufeff\u200b\u2061\r]")
# What Python makes of the commands that begin with a, b, f, n, r, t and v, in a string that is not raw.
_SWALLOWED = re.compile(
    r"""[\a\b\v] | \f(?=[a-z]) | \r(?=ho|angle|ight|ceil|floor|[vV]ert|m\b)
      | \t(?=au\b|au_|heta|imes|ilde|ext|frac|op\b|anh|o\b)
      | (?<![,;\\\n\r])\n(?=u\b|u_|abla|eq\b|otin|orm\{) | (?<=[ ])\n(?=e[ ])""",
    re.VERBOSE,
)
_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))


class Sign(NamedTuple):
    """A relation outside all brackets. `annotation` is the LaTeX that is stacked on it."""

    kind: str
    start: int
    end: int
    annotation: str = ""


class Head(NamedTuple):
    """A side that is one symbol.

    `is_pattern` says that each index and argument is a number or a distinct variable.
    """

    stem: str
    parameters: tuple[str, ...]
    is_applied: bool
    is_pattern: bool


class Parsed:
    """A stretch of the source with its tree, or else with the reason why it has none.

    `notation` is "latex", "plain", or "words" for Unicode and loosely typed plain text.
    """

    def __init__(self, source: Source, tokens: Sequence[Token], notation: str, start: int, end: int) -> None:
        self.source, self.tokens, self.notation, self.start, self.end = source, tokens, notation, start, end

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def is_empty(self) -> bool:
        return self.notation != "plain" and not without_punctuation(self.tokens)

    @cached_property
    def outcome(self) -> Node | ReadError:
        try:
            return Grammar(self.source).formula(self.tokens, self.start)
        except ReadError as error:
            return error.with_traceback(None)
        except RecursionError:
            return self.source.too_deep(self.start)

    @property
    def error(self) -> ReadError | None:
        return self.outcome if isinstance(self.outcome, ReadError) else None

    @property
    def tree(self) -> Node:
        """A `list` or a `given`. Raises the `error`, if there is one."""
        if isinstance(self.outcome, ReadError):
            raise ReadError(*self.outcome.args)
        return self.outcome

    @cached_property
    def mentions(self) -> frozenset[str]:
        try:
            return frozenset(mentions(self.tree))
        except (ReadError, RecursionError):
            return frozenset(self._stems(self.tokens))

    def _stems(self, tokens: Sequence[Token]) -> set[str]:
        found: set[str] = set()
        for place, token in enumerate(tokens):
            if token.kind == "NAME":
                scripts = takewhile(lambda after: after.kind in POSTFIX, tokens[place + 1 : place + 6])
                symbol = Parsed(self.source, [token, *scripts], self.notation, token.start, token.end)
                found |= {token.text} if symbol.error else mentions(symbol.tree)
            found = found.union(*map(self._stems, token.groups))
        return found

    @property
    def annotations(self) -> tuple[str, ...]:
        """The labels of braces under or over a part, which are no part of the tree."""
        return tuple(token.note for token in every(self.tokens) if token.kind == "GROUP" and token.note)


class Side(Parsed):
    @cached_property
    def head(self) -> Head | None:
        if self.error or self.tree.kind != "list" or len(self.tree.args) != 1:
            return None
        symbol = bare(self.tree.args[0])
        if symbol.kind in ("name", "family", "call"):
            return _head(symbol.text, symbol.args, symbol.kind == "call")
        arguments: tuple[Node, ...] = ()
        items = items_of(self.tree.args[0])
        if len(items) == 2 and not items[1].text.strip():
            symbol, brackets = bare(items[0]), bare(items[1])
            if (
                brackets.kind != "brackets"
                or brackets.text not in ("()", "[]")
                or brackets.args[0].kind != "list"
            ):
                return None
            arguments = brackets.args[0].args
        if symbol.kind != "symbol":
            return None
        return _head(symbol.text, (*symbol.args[0].args, *symbol.args[1].args, *arguments), bool(arguments))


def _head(stem: str, parameters: Sequence[Node], is_applied: bool) -> Head:
    parts = [bare(parameter) for parameter in parameters]
    names = [part.text for part in parts if is_variable(part)]
    is_pattern = len(set(names)) + sum(part.kind == "number" for part in parts) == len(parts)
    return Head(stem, tuple(names), is_applied, is_pattern)


class Formula(Parsed):
    @cached_property
    def alternative(self) -> Formula | None:
        """The text as LaTeX that needs no command, such as `2ab`, in case it has no other meaning."""
        is_possible = self.notation != "latex" and not _NOT_LATEX.search(self.source.text)
        return _typeset(self.source, "latex", lines_matter=True) if is_possible else None

    @cached_property
    def _places(self) -> list[int]:
        places, depth = [], 0
        for place, token in enumerate(self.tokens):
            # A left bar often stands for a plain one, and no relation stands directly between bars.
            if token.text not in ("|", "‖"):
                depth = max(0, depth + (token.kind == "OPEN") - (token.kind == "CLOSE"))
            if token.kind == "RELATION" and not depth:
                places.append(place)
        return places

    @cached_property
    def signs(self) -> tuple[Sign, ...]:
        tokens = (self.tokens[place] for place in self._places)
        return tuple(Sign(token.text, token.start, token.end, token.note) for token in tokens)

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        cuts = [-1, *self._places, len(self.tokens)]
        starts, ends = (
            [0, *(sign.end for sign in self.signs)],
            [*(sign.start for sign in self.signs), self.end],
        )
        return tuple(
            Side(self.source, self.tokens[before + 1 : after], self.notation, start, end)
            for before, after, start, end in zip(cuts, cuts[1:], starts, ends, strict=False)
        )


class _Plain(Formula):
    """Text in the claim language. Its sides are those of a single comparison or chain."""

    def __init__(self, source: Source, tree: Node) -> None:
        super().__init__(source, (), "plain", 0, len(source.text))
        self.outcome = tree

    @cached_property
    def signs(self) -> tuple[Sign, ...]:
        chain = self.tree.args[0]
        if len(self.tree.args) > 1 or chain.kind != "chain":
            return ()
        before = (self.text[: side.position].rstrip(" \t\n+") for side in chain.args[1:])
        return tuple(
            Sign(kind, len(text.rstrip("<>=!~")), len(text))
            for kind, text in zip(chain.text.split(), before, strict=True)
        )

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        trees = (
            [Node("list", side.position, (side,)) for side in self.tree.args[0].args]
            if self.signs
            else [self.tree]
        )
        starts, ends = (
            [0, *(sign.end for sign in self.signs)],
            [*(sign.start for sign in self.signs), self.end],
        )
        sides = tuple(
            Side(self.source, (), "plain", start, end) for start, end in zip(starts, ends, strict=True)
        )
        for side, tree in zip(sides, trees, strict=True):
            side.outcome = tree
        return sides


def _refused(source: Source, error: ReadError) -> Formula:
    return Formula(
        source, [Token("ERROR", "", 0, len(source.text), error=error)], "latex", 0, len(source.text)
    )


def _typeset(source: Source, notation: str, lines_matter: bool = False) -> Formula:
    if len(source.text) > MAX_LENGTH:
        return _refused(source, _too_long(source))
    try:
        tokens = Lexer(pieces(source), source, words=notation == "words").run()
    except ReadError as error:
        return _refused(source, error)
    except RecursionError:
        return _refused(source, source.too_deep(0))
    if lines_matter and sum(token.kind == "RELATION" for token in tokens) > 1:
        # Two relations on two lines are two formulas, and no product.
        tokens = [
            token._replace(kind="SPACE", text="\\\\") if token.kind == "NEWLINE" else token
            for token in tokens
        ]
    return Formula(source, tokens, notation, 0, len(source.text))


def _too_long(source: Source) -> ReadError:
    return source.error(f"a formula may have at most {MAX_LENGTH:,} characters", MAX_LENGTH, "too large")


@lru_cache(maxsize=1 << 13)
def parse(latex: str) -> Formula:
    """LaTeX without macros. What cannot be parsed is reported by `error`, and never raised."""
    return _typeset(Source(latex), "latex")


@lru_cache(maxsize=1 << 10)
def parse_typed(text: str) -> Formula:
    """Plain text, Unicode or LaTeX. Text with a backslash, a brace or a dollar sign is LaTeX."""
    if len(text) > MAX_LENGTH:
        return _refused(Source(text), _too_long(Source(text)))
    if swallowed := _SWALLOWED.search(text):
        return _refused(Source(text), _not_raw(text, swallowed.start()))
    text = _INVISIBLE.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    source = Source(_COMMENT.sub(lambda comment: " " * len(comment.group()), text))
    if not source.text.strip():
        return _refused(source, source.error("the formula is empty", 0))
    if _LATEX.search(source.text):
        return _typeset(source, "latex", lines_matter=True)
    if "%" in source.text:
        return _refused(source, source.error("unexpected character %", source.text.index("%")))
    try:
        _refuse_nesting(source)
        tree = parse_plain(source)
    except ReadError as error:
        return _refused(source, error)
    except RecursionError:
        return _refused(source, source.too_deep(0))
    if tree is not None and not any(map(_may_be_product, walk(tree))):
        return _Plain(source, tree)
    return _typeset(source, "words", lines_matter=True)


def _may_be_product(node: Node) -> bool:
    """`N(1 + p)`, which is for the rules of typeset mathematics to judge."""
    return node.kind == "call" and is_letter(node.text)


def _refuse_nesting(source: Source) -> None:
    level = 0
    for bracket in re.finditer(r"[][()]", source.text):
        level += 1 if bracket.group() in "([" else -1
        if level > MAX_NESTING:
            raise source.too_deep(bracket.start())


def _not_raw(text: str, position: int) -> ReadError:
    command = (
        "\\" + _ESCAPES[text[position]] + "".join(takewhile(str.isalpha, text[position + 1 : position + 20]))
    )
    cause = (
        f"a control character stands where {command} was probably meant; "
        'in Python write a raw string, r"...", and in JSON or TOML double the backslash'
    )
    return ReadError(cause, text.replace("\n", " "), position, "control character")
