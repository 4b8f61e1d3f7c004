"""The macros of a .tex file, as they stand at the place being read. One that is in doubt becomes unknown."""

import re
from collections.abc import Sequence

from specbound.theory.syntax.reading.symbols import TERMINALS
from specbound.theory.syntax.reading.tex import Cursor, Macro, Piece, pieces, spelled

_PLAIN = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\def", r"\gdef",
          r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter")  # fmt: skip
_OPAQUE = (r"\edef", r"\xdef", r"\newrobustcmd", r"\renewrobustcmd", r"\NewCommandCopy", r"\RenewCommandCopy",
           r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand")  # fmt: skip
DEFINERS = (*_PLAIN, *_OPAQUE)
MATHEMATICAL = r"(?!subequations)\w*(?:eqn|equation|empheq|align|math|gather|multline)"
_STRUCTURE = re.compile(rf"\\(?:begin|end) ?\{{(?:{MATHEMATICAL}|proof)|\$\$")
_CLOSES = {"}": "{", r"\end": r"\begin", r"\endgroup": r"\begingroup", r"\egroup": r"\bgroup", r"\fi": r"\if"}


def _unknown(name: str, reason: str) -> Macro:
    """It expands to an unknown command, also where it replaces one that is known."""
    return Macro(0, [Piece(f"{name} ({reason})", 0)])


class Macros:
    def __init__(self) -> None:
        self.table: dict[str, Macro] = {}
        # For each kind of group, the names defined in each one that is open.
        self._open: dict[str, list[set[str]]] = {opening: [] for opening in _CLOSES.values()}
        self._changing: set[str] = set()
        self.structural: dict[str, Macro] = {}

    def is_structural(self, body: Sequence[Piece]) -> bool:
        """Whether it opens or closes a display or a proof, and so matters in running text."""
        return bool(_STRUCTURE.search(spelled(body))) or any(
            text in (r"\[", r"\]") or text in self.structural for text, _ in body
        )

    def follow_groups(self, text: str) -> None:
        """Whether a definition outlives its braces, environment or conditional takes TeX itself to tell."""
        text = r"\if" if text.startswith(r"\if") and text not in (r"\iff", r"\ifthenelse") else text
        if text in self._open:
            self._open[text].append(set())
        elif text in _CLOSES and (groups := self._open[_CLOSES[text]]):
            for name in groups.pop():
                self.table[name] = _unknown(name, "its last definition was in a group or a conditional")

    def distrust_those_defined_in(self, sequence: Sequence[Piece]) -> None:
        """What another macro or an environment defines may change wherever that is used."""
        texts = [text for text, _ in sequence if text not in (" ", "{", "*")]
        for definer, name in zip(texts, texts[1:], strict=False):
            if definer in DEFINERS and name.startswith("\\"):
                self._changing.add(name)
                self.table[name] = _unknown(name, "it is defined inside a macro or a formula")

    def define(self, definer: str, cursor: Cursor) -> None:
        cursor.accept("*")
        name = spelled(cursor.argument()).strip()
        macro = self._read(definer, cursor)
        if macro is not None:
            self.distrust_those_defined_in(macro.body)
        is_kept = definer == r"\providecommand" and (name in self.table or name in TERMINALS)
        if name.startswith("\\") and not is_kept and name not in self._changing:
            self.table[name] = macro or _unknown(name, "only macros with plain arguments are expanded")
            self.structural.pop(name, None)
            if macro and self.is_structural(macro.body):
                self.structural[name] = macro
            for groups in filter(None, self._open.values()):
                groups[-1].add(name)

    def _read(self, definer: str, cursor: Cursor) -> Macro | None:
        if definer in _OPAQUE:
            return None
        if definer == r"\let":
            cursor.accept("=")
            target = cursor.argument()
            return self.table.get(spelled(target), Macro(0, target))
        if definer == r"\DeclareMathOperator":
            return Macro(0, [*pieces(r"\operatorname{"), *cursor.argument(), *pieces("}")])
        if definer == r"\DeclarePairedDelimiter":
            left, right = cursor.argument(), cursor.argument()
            return Macro(1, [*pieces(r"\left"), *left, *pieces(r" #1\right"), *right])
        if definer in (r"\def", r"\gdef"):
            pattern = ""
            while cursor and cursor.peek() != "{":
                pattern += cursor.take().text.strip()
            is_plain, count = "#1#2#3#4#5#6#7#8#9".startswith(pattern), str(len(pattern) // 2)
        else:
            count = spelled(cursor.optional() or []).strip() or "0"
            is_plain = cursor.optional() is None and count in list("0123456789")
        body = cursor.argument()
        if not is_plain:
            self.distrust_those_defined_in(body)
            if self.is_structural(body):
                return Macro(
                    0,
                    [
                        Piece(r"\[", 0),
                        *_unknown("a macro", "it has an optional argument").body,
                        Piece(r"\]", 0),
                    ],
                )
        return Macro(int(count), body) if is_plain else None
