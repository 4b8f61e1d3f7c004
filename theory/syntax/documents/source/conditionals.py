"""TeX's conditionals: which branch is taken, where the source alone decides that."""

import operator
import re
from collections.abc import Callable

from specbound.theory.syntax.documents.source.macros import FALSE, IN_DOUBT, NO_VALUE, TRUE, MacroTable
from specbound.theory.syntax.documents.source.tokens import Stream, TexToken, is_command, spelled

# These begin with "if" and have no \fi.
_WITH_ARGUMENTS = re.compile(r"\\if(f|thenelse|toggle|bool|boolexpr|(str|def|cs|num)[a-z]+|blank|undef)")
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_NEVER_DEFINED = (r"\undefined", r"\@undefined")


def is_conditional(name: str, macros: MacroTable) -> bool:
    macro = macros.get(name)
    name = name if macro is None or macro is IN_DOUBT else macro.primitive
    return name.startswith(r"\if") and (name == r"\ifdefined" or not _WITH_ARGUMENTS.fullmatch(name))


def skip_branch(stream: Stream, macros: MacroTable) -> str | None:
    """Drop tokens through the matching `\\else` or `\\fi`. If there is none, nothing is dropped."""
    skipped: list[TexToken] = []
    depth = 0
    while stream:
        is_being_named = bool(skipped) and skipped[-1].text in (r"\newif", r"\let")
        skipped.append(stream.take())
        text = skipped[-1].text
        if not depth and text in (r"\else", r"\fi"):
            return text
        depth += (is_conditional(text, macros) and not is_being_named) - (text == r"\fi")
    stream.put_back(skipped)
    return None


def outcome(name: str, stream: Stream, macros: MacroTable, expand_next: Callable[[], None]) -> bool | None:
    """Reads the test of the conditional. None if its outcome depends on something that is not known."""
    if name in (r"\iftrue", r"\iffalse"):
        return name == r"\iftrue"
    if name == r"\ifdefined":
        macro = macros.get(stream.word())
        return None if macro is IN_DOUBT else macro is not None
    if name == r"\ifx":
        return _have_one_meaning(_next(stream), _next(stream), macros)
    if name == r"\if":
        stream.skip_spaces()
        pair = []
        for _ in range(2):
            expand_next()
            pair.append(stream.take().text if stream else "")
        return None if all(map(is_command, pair)) else pair[0] == pair[1]
    if name == r"\ifnum":
        left, sign, right = _number(stream, expand_next), _next(stream), _number(stream, expand_next)
        return (
            None
            if left is None or right is None or sign not in _COMPARISONS
            else _COMPARISONS[sign](left, right)
        )
    return None


def _next(stream: Stream) -> str:
    stream.skip_spaces()
    return stream.take().text if stream else ""


def _have_one_meaning(first: str, second: str, macros: MacroTable) -> bool | None:
    meanings = macros.get(first), macros.get(second)
    if first == second:
        return True
    if IN_DOUBT in meanings:
        return None
    if meanings != (None, None):
        return meanings[0] == meanings[1]
    if not (is_command(first) and is_command(second)):
        return False
    # A command that no file defines is taken for undefined, as in `\ifx\draft\undefined`.
    return True if first in _NEVER_DEFINED or second in _NEVER_DEFINED else None


def _number(stream: Stream, expand_next: Callable[[], None]) -> int | None:
    stream.skip_spaces()
    expand_next()
    digits = ""
    while re.fullmatch("[0-9]", stream.peek()) and len(digits) < 10:
        digits += stream.take().text
    if not digits:
        _next(stream)
    return int(digits) if digits else None


def outcome_of_test(name: str, test: list[TexToken]) -> bool | None:
    """For the conditionals of LaTeX that take their test and both branches as arguments."""
    text = spelled(test)
    if name.startswith(r"\IfBoolean"):
        return {TRUE: True, FALSE: False}.get(text)
    if name.startswith((r"\IfNoValue", r"\IfValue")):
        return (text == NO_VALUE) == name.startswith(r"\IfNoValue")
    if name in (r"\ifstrempty", r"\ifblank"):
        return not text
    if name == r"\ifthenelse" and (match := re.fullmatch(r"\\isempty\s*\{(.*)\}", text)):
        return not match[1]
    if name == r"\ifthenelse" and (match := re.fullmatch(r"\\equal\s*\{([^{}]*)\}\s*\{([^{}\\]*)\}", text)):
        return None if "\\" in match[1] and match[2] else match[1] == match[2]
    return None
