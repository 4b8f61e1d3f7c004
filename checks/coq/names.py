"""Coq identifiers for names from a certificate. No other text of a certificate reaches a .v file."""

import re
from collections.abc import Iterable

from specbound.theory.logic.terms import Symbol

_KEYWORDS = """
    as at by cofix else end exists exists2 fix for forall fun if in is let match mod nosimpl of return then
    using where with Axiom CoFixpoint Definition Eval Fixpoint Hypothesis IF Inline Parameter Prop SProp Set
    Theorem Type Variable
"""
# A variable hides a global of its name, so it must avoid every global that exported text mentions.
_MENTIONED = """
    R PI exp ln sqrt Rabs Rmin Rmax floor ceil sum product integral integer power_defined continuous
    derivative integrable conj proj1 proj2 block conclude every_theorem
    by_cases by_cases_strict by_absurdity by_induction by_literal by_combination computed true false
    Atom Lit Neg Add Sub Mul Div Pow Whole Ratio Le Lt Eq Nothing Weight TimesGap Multiple Summed Step
    NoAtoms Given NoFacts
"""
_RESERVED = frozenset((_KEYWORDS + _MENTIONED).split())
_GENERATED = re.compile(r"(fact|term|lemma|step)[0-9]+")
_PLAIN = re.compile("[A-Za-z0-9_'Α-ΡΣ-Ωα-ω]")


def spell(name: str) -> str:
    letters = (c if _PLAIN.fullmatch(c) else "_" if c.isascii() else f"u{ord(c):04x}" for c in name)
    spelling = "".join(letters)
    return spelling if spelling[:1].isalpha() else f"x{spelling}"


class Names:
    """Gives each symbol or entry an identifier of its own, as near to its name as Coq and `avoid` allow."""

    def __init__(self, avoid: Iterable[str] = ()) -> None:
        self._given: dict[Symbol | str, str] = {}
        self._taken = {*_RESERVED, *avoid}

    def symbol(self, symbol: Symbol) -> str:
        return self._identifier(symbol, symbol[0])

    def entry(self, name: str) -> str:
        return self._identifier(name, name)

    def _identifier(self, key: Symbol | str, name: str) -> str:
        if key not in self._given:
            spelling = spell(name)
            while spelling in self._taken or _GENERATED.fullmatch(spelling):
                spelling += "_"
            self._taken.add(spelling)
            self._given[key] = spelling
        return self._given[key]
