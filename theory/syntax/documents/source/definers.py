"""The commands that define macros. Each reads its own syntax and yields names with their meanings."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from specbound.theory.syntax.documents.source.macros import IN_DOUBT, NO_VALUE, Macro, MacroParameter
from specbound.theory.syntax.documents.source.tokens import Stream, TexToken, spelled, tokenize

Definitions: TypeAlias = Iterator[tuple[str, Macro]]
_SPECIFIER = re.compile(r"[+!\s]*(?:([mso])|O\{([^{}]*)\})\s*")


def texts(tokens: Iterable[TexToken]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _latex(text: str) -> tuple[str, ...]:
    return texts(tokenize(text, ""))


def _name(stream: Stream) -> str:
    stream.accept("*")
    return stream.word()


def _counted_parameters(stream: Stream) -> tuple[MacroParameter, ...]:
    count, default = spelled(stream.optional() or []), stream.optional()
    parameters = [MacroParameter()] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if default is not None:
        parameters[:1] = [MacroParameter("optional", texts(default))]
    return tuple(parameters)


def _specified_parameters(stream: Stream) -> tuple[MacroParameter, ...] | None:
    """The argument specification of xparse, or None if it has a kind that is not known here."""
    specification = stream.word()
    if _SPECIFIER.sub("", specification):
        return None
    known = {"m": MacroParameter(), "s": MacroParameter("star"), "o": MacroParameter("optional", (NO_VALUE,))}
    found = _SPECIFIER.findall(specification)
    return tuple(
        known[letter] if letter else MacroParameter("optional", _latex(text)) for letter, text in found
    )


def _new_command(stream: Stream) -> Definitions:
    name, parameters = _name(stream), _counted_parameters(stream)
    yield name, Macro(texts(stream.argument()), parameters)


def _document_command(stream: Stream) -> Definitions:
    name, parameters, body = _name(stream), _specified_parameters(stream), texts(stream.argument())
    yield name, IN_DOUBT if parameters is None else Macro(body, parameters)


def _environment(name: str, parameters: tuple[MacroParameter, ...] | None, stream: Stream) -> Definitions:
    opening, closing = texts(stream.argument()), texts(stream.argument())
    if parameters is not None:
        yield f"begin{{{name}}}", Macro(opening, parameters)
        yield f"end{{{name}}}", Macro(closing)


def _new_environment(stream: Stream) -> Definitions:
    yield from _environment(_name(stream), _counted_parameters(stream), stream)


def _document_environment(stream: Stream) -> Definitions:
    yield from _environment(_name(stream), _specified_parameters(stream), stream)


def _def(stream: Stream) -> Definitions:
    name, pattern = stream.word(), []
    stream.skip_spaces()
    while stream.peek() not in ("{", ""):
        pattern.append(stream.take().text)
    delimiters: list[list[str]] = [[]]
    remaining = iter(pattern)
    for text in remaining:
        if text == "#":
            next(remaining, None)
            delimiters.append([])
        else:
            delimiters[-1].append(text)
    parameters = tuple(
        MacroParameter("delimited", tuple(end)) if end else MacroParameter() for end in delimiters[1:]
    )
    yield name, Macro(texts(stream.argument()), parameters, tuple(delimiters[0]))


def _operator(stream: Stream) -> Definitions:
    yield _name(stream), Macro((r"\operatorname", "{", *texts(stream.argument()), "}"))


def _paired_delimiter(stream: Stream) -> Definitions:
    name, left, right = _name(stream), texts(stream.argument()), texts(stream.argument())
    yield (
        name,
        Macro((r"\left", *left, "#", "1", r"\right", *right), (MacroParameter(),), is_paired_delimiter=True),
    )


def _paired_delimiter_with_body(stream: Stream) -> Definitions:
    name, parameters = _name(stream), _counted_parameters(stream)
    left, right, body = (texts(stream.argument()) for _ in range(3))
    inside = [text for text in body if text != r"\delimsize"]
    yield name, Macro((r"\left", *left, *inside, r"\right", *right), parameters, is_paired_delimiter=True)


def _new_if(stream: Stream) -> Definitions:
    name = stream.word()
    yield name, Macro(primitive=r"\iffalse")
    for value in ("true", "false"):
        yield f"\\{name[3:]}{value}", Macro((r"\let", name, rf"\if{value}"))


DEFINERS: dict[str, Callable[[Stream], Definitions]] = {
    "\\" + name: definer
    for names, definer in [
        ("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd", _new_command),
        ("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand", _document_command),
        ("ProvideDocumentCommand", _document_command),
        ("newenvironment renewenvironment", _new_environment),
        ("NewDocumentEnvironment RenewDocumentEnvironment", _document_environment),
        ("def gdef edef xdef", _def),
        ("DeclareMathOperator", _operator),
        ("DeclarePairedDelimiter", _paired_delimiter),
        ("DeclarePairedDelimiterX", _paired_delimiter_with_body),
        ("newif", _new_if),
    ]
    for name in names.split()
}

_BARS = r"\DeclarePairedDelimiter\abs{|}{|} \DeclarePairedDelimiter\norm{\|}{\|}"
# What installed packages define, for those whose commands are common in displays.
PACKAGES = {
    "physics": _BARS + r"\def\Tr{\operatorname{tr}} \def\tr{\operatorname{tr}} \def\grad{\nabla}",
    "commath": _BARS + r"\DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[]"
    r"\DeclarePairedDelimiter\cbr\{\}",
}
