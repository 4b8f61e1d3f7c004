"""The name that each printed symbol gets. Two that print differently get different names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from specbound.theory.logic.terms import Symbol, fresh_name
from specbound.theory.syntax.meaning.usage import Usage, form_of
from specbound.theory.syntax.parsing.tree import Node

_VARIANTS = [
    (re.compile("varepsilon"), "epsilon"),
    (re.compile("_rm(?![A-Za-z0-9])"), ""),
    (re.compile("_sub(star|plus|minus|dagger)"), r"_\1"),
]


@dataclass(frozen=True, eq=False)
class Names:
    """`families` are the symbols whose subscripts are indices: beside `a_{k+1}`, the `a_1` is `a[1]`.

    `apart` are the variant letters that occur beside their usual form, and `usage` is that of the whole text.
    """

    usage: Usage = field(default_factory=Usage)
    families: frozenset[Symbol] = frozenset()
    apart: frozenset[str] = frozenset()

    def spelled(self, name: str) -> str:
        """`\\varepsilon` is `epsilon`, `\\mathrm{L}` is `L` and `w_*` is `w^*`, unless the text uses both
        forms.
        """
        for variant, usual in _VARIANTS:
            if variant.search(name) and _first(name) not in self.apart:
                name = variant.sub(usual, name)
        return name

    def of_family(self, stem: str, upper: int) -> str:
        """`x^{(i)}` is `x_up[i]`, and `x_j^{(i)}` is `x_up[i, j]`."""
        primes = len(stem) - len(stem.rstrip("'"))
        return stem.rstrip("'") + ("", "_up", f"_up{upper}")[min(upper, 2)] + "'" * primes

    def of_function(self, name: str, stem: str, indices: int, arguments: int) -> str:
        """`f(x)` is `f[x]`, but `f_of[x]` in a text that also has `f_i`."""
        others = self.usage.arities.get(stem, set()) - {(indices, arguments)}
        is_taken = any(sum(other) == indices + arguments and 0 < other[0] != indices for other in others)
        is_flat = not indices and name != stem
        if is_flat or not is_taken or stem in self.usage.bracket_families and not indices:
            return name
        return f"{name}_of{arguments if indices else ''}"

    def unused(self, name: str) -> str:
        """A name for a symbol that the notation leaves unwritten, such as the outcome."""
        is_free = name not in self.usage.names
        return name if is_free else fresh_name(name, ((taken, 0) for taken in self.usage.names))


def variants_beside_their_letters(usage: Usage) -> frozenset[str]:
    merged = Names()
    return frozenset(_first(name) for name in usage.names if name != merged.spelled(name) in usage.names) - {
        "e",
        "d",
    }


def _first(name: str) -> str:
    return name.partition("_")[0].rstrip("'")


def family_in_a_document(symbol: Node, usage: Usage) -> Symbol | None:
    """A subscript is an index if its letter is a variable of the paper, or if the stem has others."""
    lower, upper = symbol.args
    form = form_of(symbol)
    letters = [index.text for index in lower.args if index.kind == "symbol"]
    is_varied = len(usage.subscripts.get(form, ())) > 1 and all(letter in "ijklmnst" for letter in letters)
    are_variables = all(letter in usage.alone for letter in letters) and (
        len(letters) == 1 or "".join(letters).islower()
    )
    if lower.args and not lower.text and (not symbol.label or letters and (is_varied or are_variables)):
        return Names().of_family(symbol.text, len(upper.args)), len(lower.args) + len(upper.args)
    return None
