"""What the scripts of a letter are: part of its name, indices, a transpose or a power."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from specbound.theory.syntax.parsing import spellings
from specbound.theory.syntax.parsing.brackets import paired
from specbound.theory.syntax.parsing.tokens import Token
from specbound.theory.syntax.parsing.tree import Node, letter
from specbound.theory.syntax.source import Source

POSTFIX = ("SCRIPT", "MARK", "EMPTY")
# A label that spells one of these would give a letter the name of its accented form.
_RESERVED = {*spellings.DECORATIONS.values(), *spellings.MARKS.values(), "rm"}
_TRANSPOSES = ("transpose", "T_rm", "T_sf", "T_tt", "t_sf", "t_rm")


@dataclass
class Scripts:
    """The tokens of both scripts, paired, and the marks."""

    lower: list[Token] | None = None
    upper: list[Token] | None = None
    marks: list[Token] = field(default_factory=list)


def scripts_of(postfix: Sequence[Token], source: Source) -> Scripts:
    scripts = Scripts()
    for token in postfix:
        if token.kind == "MARK":
            if scripts.upper is not None and not token.text.startswith("_sub"):
                raise source.error(
                    "a mark after a power is ambiguous; use brackets", token.start, "ambiguous"
                )
            scripts.marks.append(token)
        elif token.kind == "SCRIPT":
            side = "upper" if token.text == "^" else "lower"
            if getattr(scripts, side) is not None:
                raise source.error("two scripts of one kind; group them with brackets", token.start)
            if not token.groups[0]:
                raise source.error("this script is empty", token.start)
            setattr(scripts, side, paired(token.groups[0], source))
    return scripts


def is_transpose(upper: Sequence[Token]) -> bool:
    return len(upper) == 1 and upper[0].kind in ("SPECIAL", "NAME") and upper[0].text in _TRANSPOSES


def symbol(name: Token, scripts: Scripts, listed: Callable[[Sequence[Token], int], Node]) -> Node:
    """The letter with the scripts that name or index it. What is left in `scripts.upper` is a power."""
    position = name.start
    suffix = "".join(sorted((mark.text for mark in scripts.marks), key=lambda mark: mark == "'"))
    upper = Node("list", position)
    if scripts.upper and name.text not in ("e", "e_rm"):
        first, *rest = scripts.upper
        if word := _upper_word(scripts.upper):
            suffix, scripts.upper = f"_up{word}{suffix}", None
        elif "COMMA" in _kinds(scripts.upper):
            upper, scripts.upper = listed(scripts.upper, first.start), None
        elif _is_upper_index(first) and (not rest or _may_follow_an_index(rest)):
            upper, scripts.upper = listed(first.groups[0], first.start), rest or None
    if not scripts.lower:
        return Node(
            "symbol", position, (Node("list", position), upper), name.text + suffix, name.text + suffix
        )
    parts = _label_parts(scripts.lower)
    if parts is None:
        return Node("symbol", position, (listed(scripts.lower, position), upper), name.text + suffix)
    spellings_of_parts = [_spelling(part) for part in parts]
    words = [text for text, part in zip(spellings_of_parts, parts, strict=True) if _is_word(part)]
    indices = [_index(token) for part in parts if not _is_word(part) for token in part]
    lower = Node("list", position, tuple(indices), "word" if any(map(_may_be_word, parts)) else "")
    flat = "_".join([name.text, *spellings_of_parts]) + suffix
    return Node("symbol", position, (lower, upper), "_".join([name.text, *words]) + suffix, flat)


def _kinds(tokens: Sequence[Token]) -> list[str]:
    return [token.kind for token in tokens]


def _index(token: Token) -> Node:
    if token.kind == "NUMBER":
        return Node("number", token.start, text=token.text)
    return letter(token.text, token.start)


def _spelling(part: Sequence[Token]) -> str:
    if _kinds(part) == ["NUMBER", "SIGN", "NUMBER"]:
        return f"{part[0].text}to{part[2].text}"
    text = "".join(token.note if token.kind == "OPERATOR" and token.note else token.text for token in part)
    return f"sub{text}" if text in _RESERVED else text


def _label_parts(lower: Sequence[Token]) -> list[list[Token]] | None:
    """What commas separate in a subscript such as `QK`, `i,j` or `\\max`; None if it holds a calculation."""
    if [token.text for token in lower] == ["0", "-", "1"]:
        return [list(lower)]
    parts: list[list[Token]] = [[]]
    for token in lower:
        is_operator_name = token.kind == "OPERATOR" and token.text not in ("indicator", "E")
        if token.kind == "COMMA":
            parts.append([])
        elif token.kind == "NAME" or token.text.isdigit() or is_operator_name or token.text == "infinity":
            parts[-1].append(token)
        else:
            return None
    # `x_{2j}` has a multiple of j, but nobody multiplies by 0 or 1: `a_{1j}` has two indices.
    is_multiple = any(_kinds(part[:2]) == ["NUMBER", "NAME"] and part[0].text not in "01" for part in parts)
    return parts if all(parts) and not is_multiple else None


def _is_word(part: Sequence[Token]) -> bool:
    is_set_as_word = any(
        token.kind not in ("NAME", "NUMBER") or token.note in ("upright", "text") for token in part
    )
    is_code = len(part) == 1 and part[0].kind == "NUMBER" and len(part[0].text) > 1 and part[0].text[0] == "0"
    return is_code or is_set_as_word or len(part) > 1 and _spelling(part) in spellings.LABELS


def _may_be_word(part: Sequence[Token]) -> bool:
    """`Lip` and `in` may be words; `ij`, `ijk` and `pqr` are indices."""
    letters = [token.text for token in part if token.kind == "NAME"]
    is_index_run = set(letters) <= set("ijkl") or letters == sorted(set(letters) & set("ijklmnpqrst"))
    return not _is_word(part) and (letters == ["i", "n"] or len(letters) > 2 and not is_index_run)


def _upper_word(upper: Sequence[Token]) -> str:
    """The word in `w^{\\mathrm{opt}}`, `w^{(\\text{new})}` or `w^{test}`."""
    if len(upper) == 1 and upper[0][:2] == ("BRACKETS", "()") and len(upper[0].groups[0]) == 1:
        return (word := _upper_word(upper[0].groups[0])) and f"b{word}"
    text = "".join(token.text for token in upper)
    if len(upper) == 1 and (upper[0].note in ("upright", "text") or text in ("min", "max", "infinity")):
        return f"_{text}"
    return (
        f"_{text}" if set(_kinds(upper)) == {"NAME"} and len(upper) > 2 and text in spellings.LABELS else ""
    )


def _is_upper_index(token: Token) -> bool:
    """`(i)`, `(t+1)`, `(0)`, `(i_t)` or `(i,j)`."""
    if token[:2] != ("BRACKETS", "()"):
        return False
    inside = token.groups[0]
    kinds, first = _kinds(inside), inside[0].text if inside else ""
    if kinds in (["NAME", "SCRIPT"], ["NAME", "MARK"]):
        return first in ("i", "j", "k", "l", "ell", "t")
    is_single = kinds in (["NAME"], ["NUMBER"]) and first.isalnum()
    return "COMMA" in kinds or is_single or kinds == ["NAME", "SIGN", "NUMBER"]


def _may_follow_an_index(rest: Sequence[Token]) -> bool:
    """The transpose in `x^{(i)T}`, or the power in `x^{(i)2}`."""
    return is_transpose(rest) or len(rest) == 1 and (rest[0].kind == "NUMBER" or rest[0].text == "T")
