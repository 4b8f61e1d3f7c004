"""How Statements.v writes a term.

`s` is the setting and `c` a record of parameters, so the symbol `B` reads `B s`, and `C_w` reads `C_w c`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from specbound.checks.coq.names import CoqNames
from specbound.checks.coq.syntax import Printer
from specbound.theory.logic.terms import Family, Symbol, Term, substitute, var
from specbound.theory.transformer.constants import in_every_layer, nested_function

# The fields of `setting` in Statements.v.
SETTING: frozenset[Symbol] = frozenset(
    (name, 0) for name in ("L", "N", "T", "n", "B", "L_phi", "L_loss", "B_loss", "delta")
)
_WIDTH = 110
_CONJUNCT = 79
# Their names cannot be a formula's own symbols, so a substitution cannot capture them.
THE_SETTING, THE_PARAMETERS, THE_CLASS = var("<s>"), var("<c>"), var("<class>")


class _OwnNames(CoqNames):
    """The symbols are the package's own, so they keep their names unless Coq's text needs those."""

    def symbol(self, symbol: Symbol) -> str:
        name = symbol[0]
        return f"{name}_" if name in ("R", "s", "c") else name.strip("<>")


def spelled(term: Term, level: int = 200) -> str:
    # Coq infers the type of a bound variable, which may be a kind.
    return re.sub(r"fun \((\w+) : R\)", r"fun \1", Printer(_OwnNames()).text(term, level))


def sentence(text: str) -> str:
    """The text in lines, each broken in its second half where the fewest parentheses are open."""
    lines, indent = [], ""
    while len(indent + text) > _WIDTH:
        room = _WIDTH - len(indent)
        spaces = [place for place in range(room // 2, room + 1) if text[place] == " "]
        chosen = min(reversed(spaces), key=partial(_awkwardness, text))
        lines.append(indent + text[:chosen])
        text, indent = text[chosen + 1 :], "  "
    return "\n".join([*lines, indent + text])


def _awkwardness(text: str, place: int) -> tuple[bool, int, bool]:
    before = text[:place]
    is_between_terms = before.endswith(("+", "*", "/", ";", "\\", "->", "=>")) or text[place + 1] == "("
    return not is_between_terms, before.count("(") - before.count(")"), not before.endswith(("\\", ";", "+"))


def of_one_layer(hypothesis: Term) -> Term:
    """What a hypothesis about every layer says of the layer `l`. Any other hypothesis stays as it is."""
    inner = hypothesis
    while inner.op in ("forall", "implies"):
        inner = inner.args[-1]
    return inner if in_every_layer(inner) is hypothesis else hypothesis


@dataclass(frozen=True)
class CoqSymbol:
    """How a symbol is written: a Coq name, and the arguments that come before the symbol's own indices."""

    name: str
    arguments: tuple[Term, ...] = ()

    def as_value_of(self, symbol: Symbol) -> Term:
        indices = [var(f"<index{number}>") for number in range(symbol[1])]
        arguments = (*self.arguments, *indices)
        return nested_function(indices, Family(self.name)[arguments] if arguments else var(self.name))


def referring(term: Term, references: Mapping[Symbol, CoqSymbol]) -> Term:
    known = term.free & references.keys()
    return substitute(term, {symbol: references[symbol].as_value_of(symbol) for symbol in known})


def conjunction(hypotheses: Sequence[Term], references: Mapping[Symbol, CoqSymbol]) -> list[str]:
    """The conjuncts: first the plain hypotheses, then one that gathers those about every layer."""
    plain, layered = split_by_layer(hypotheses)
    conjuncts = [spelled(referring(fact, references), _CONJUNCT) for fact in plain]
    each = [spelled(referring(of_one_layer(fact), references), _CONJUNCT) for fact in layered]
    return conjuncts + ["(forall j l, is_layer s l -> " + " /\\ ".join(each) + ")"] * bool(each)


def split_by_layer(hypotheses: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    layered = [fact for fact in hypotheses if of_one_layer(fact) is not fact]
    return [fact for fact in hypotheses if fact not in layered], layered


def valid_setting(hypotheses: Iterable[Term]) -> str:
    references = {symbol: CoqSymbol(symbol[0], (THE_SETTING,)) for symbol in SETTING}
    conjuncts = conjunction(list(hypotheses), references)
    return sentence("Definition valid (s : setting) := " + " /\\ ".join(conjuncts) + ".")
