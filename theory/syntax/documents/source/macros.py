"""What a macro is, how it takes its arguments, and how long its definition lasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from specbound.theory.syntax.documents.source.tokens import Place, Stream, TexToken

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
# Styles redefine these in terms of TeX's internals. Their standard meaning is the one that a reader needs.
_STANDARD_NAMES = (
    "begin end [ ] ( ) \\ par item label ref eqref cref Cref autoref cite citep citet footnote caption part "
    "chapter section subsection subsubsection paragraph subparagraph maketitle title author appendix input "
    "include left right qed qedhere text emph tiny scriptsize footnotesize small normalsize large Large "
    "LARGE huge Huge tag newcommand renewcommand def let newtheorem else fi bibliography"
)
_STANDARD = frozenset("\\" + name for name in _STANDARD_NAMES.split())


class MacroParameter(NamedTuple):
    """`tokens` are the default of an optional one, and the end of a delimited one."""

    kind: Literal["plain", "optional", "star", "delimited"] = "plain"
    tokens: tuple[str, ...] = ()


@dataclass(frozen=True)
class Macro:
    """`primitive` is set instead of a body when the macro is another name for a standard command."""

    body: tuple[str, ...] = ()
    parameters: tuple[MacroParameter, ...] = ()
    prefix: tuple[str, ...] = ()
    primitive: str = ""
    is_paired_delimiter: bool = False

    def arguments(self, stream: Stream, place: Place) -> list[list[TexToken]] | None:
        """None if the call does not match the definition."""
        if not all(stream.accept(text) for text in self.prefix):
            return None
        if self.is_paired_delimiter:
            stream.accept("*")
            stream.optional()
        found: list[list[TexToken]] = []
        for kind, tokens in self.parameters:
            argument: list[TexToken] | None
            if kind == "plain":
                argument = stream.argument()
            elif kind == "star":
                argument = [TexToken(TRUE if stream.accept("*") else FALSE, place)]
            elif kind == "delimited":
                argument = stream.until(*tokens)
            elif (argument := stream.optional()) is None:
                argument = [TexToken(text, place) for text in tokens]
            if argument is None:
                stream.put_back([token for taken in found for token in taken])
                return None
            found.append(argument)
        return found

    def applied(self, arguments: Sequence[Sequence[TexToken]], place: Place) -> list[TexToken]:
        """What the body brings is placed where the macro was used. Arguments keep their own lines."""
        result: list[TexToken] = []
        body = iter(self.body)
        for text in body:
            following = next(body, "#") if text == "#" else text
            if text == "#" and following in "123456789"[: len(arguments)]:
                result += arguments[int(following) - 1]
            else:
                result.append(TexToken(following, place))
        return result


# Defined in a branch that may or may not be taken.
IN_DOUBT = Macro(primitive="in doubt")
_MATHPALETTE = Macro(("#", "1", r"\textstyle", "{", "#", "2", "}"), (MacroParameter(), MacroParameter()))


class MacroTable:
    """Environments are kept as the macros `begin{name}` and `end{name}`."""

    def __init__(self) -> None:
        self._macros: dict[str, Macro] = {r"\mathpalette": _MATHPALETTE}
        self._to_restore: list[dict[str, Macro | None]] = []

    def get(self, name: str) -> Macro | None:
        return self._macros.get(name)

    def set(self, name: str, macro: Macro | None, is_global: bool = False) -> None:
        if name in _STANDARD:
            return
        if is_global:
            for group in self._to_restore:
                group.pop(name, None)
        elif self._to_restore:
            self._to_restore[-1].setdefault(name, self.get(name))
        self._assign(name, macro)

    def _assign(self, name: str, macro: Macro | None) -> None:
        if macro is None:
            self._macros.pop(name, None)
        else:
            self._macros[name] = macro

    def open_group(self) -> None:
        self._to_restore.append({})

    def close_group(self) -> None:
        for name, macro in (self._to_restore.pop() if self._to_restore else {}).items():
            self._assign(name, macro)
