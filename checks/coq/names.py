"""Coq identifiers for names from a certificate. No other text of a certificate reaches a .v file."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from specbound.checks.coq.operators import FUNCTIONS
from specbound.theory.logic.sorts import ANY, OTHER, THIRD, Sort
from specbound.theory.logic.terms import Symbol

_KEYWORDS = """
    as at by cofix else end exists exists2 fix for forall fun if in is let match mod nosimpl of return then
    using where with Axiom CoFixpoint Definition Eval Fixpoint Hypothesis IF Inline Parameter Prop SProp Set
    Theorem Type Variable
"""
# A variable hides a global of its name, so it must avoid every global that exported text mentions.
_MENTIONED = """
    R vector matrix reals vectors matrices set law expected conj proj1 proj2 block conclude every_theorem
    by_cases by_cases_strict by_absurdity by_induction by_literal by_combination computed true false
    Atom Lit Neg Add Sub Mul Div Pow Whole Ratio Le Lt Eq Nothing Weight TimesGap Multiple Summed Step
    NoAtoms Given NoFacts
"""
_RESERVED = frozenset([*_KEYWORDS.split(), *_MENTIONED.split(), *FUNCTIONS.values()])
_TYPE_VARIABLES = {ANY: "Ta", OTHER: "Tb", THIRD: "Tc"}
_GENERATED = re.compile(r"(fact|term|lemma|step)[0-9]+")
_PLAIN = re.compile("[A-Za-z0-9_'Α-ΡΣ-Ωα-ω]")
_Key: TypeAlias = Symbol | tuple[str, str]


def spell(name: str) -> str:
    letters = (c if _PLAIN.fullmatch(c) else "_" if c.isascii() else f"u{ord(c):04x}" for c in name)
    spelling = "".join(letters)
    return spelling if spelling[:1].isalpha() else f"x{spelling}"


class CoqNames:
    """Gives each symbol, sort or entry its own identifier, as near to its name as Coq and `avoid` allow."""

    def __init__(self, avoid: Iterable[str] = ()) -> None:
        self._given: dict[_Key, str] = {}
        self._taken = {*_RESERVED, *avoid}

    def symbol(self, symbol: Symbol) -> str:
        return self._identifier(symbol, symbol[0])

    def entry(self, name: str) -> str:
        return self._identifier(("entry", name), name)

    def sort(self, sort: Sort) -> str:
        """The type variable for an abstract sort, or for a law's variable such as `'a`."""
        return self._identifier(("sort", sort), _TYPE_VARIABLES.get(sort, sort))

    def element(self, sort: Sort) -> str:
        """A variable that only shows that the sort is not empty."""
        return self._identifier(("element", sort), f"any {sort}")

    def _identifier(self, key: _Key, name: str) -> str:
        if key not in self._given:
            spelling = spell(name)
            while spelling in self._taken or _GENERATED.fullmatch(spelling):
                spelling += "_"
            self._taken.add(spelling)
            self._given[key] = spelling
        return self._given[key]
