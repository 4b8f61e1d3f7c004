"""Which symbols of a paper are random, where the text has not said.

To take a random value for a constant would prove too much. So a symbol under a mean is random unless
something speaks against it: it also stands outside the means of a formula that has one, it counts, or it
is one of the letters that name parameters.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from specbound.theory.logic.sorts import FORMULA, Sort
from specbound.theory.syntax.meaning.facts import Slot
from specbound.theory.syntax.meaning.known_sorts import slot_of
from specbound.theory.syntax.meaning.products import first_letter, is_capital
from specbound.theory.syntax.parsing.tree import Node, walk

_PARAMETERS = (
    *"abcdijklmnpqrst",
    "alpha",
    "beta",
    "gamma",
    "delta",
    "eta",
    "lambda",
    "mu",
    "tau",
    "kappa",
    "rho",
    "nu",
    "u",
    "v",
    "epsilon",
    "sigma",
)


def _symbols(node: Node, into_means: bool = True) -> Iterator[Node]:
    if node.kind == "sym":
        yield node
    if into_means or node.kind != "mean":
        for part in node.args[:1] if node.kind == "component" else node.args:
            yield from _symbols(part, into_means)


def _stems(node: Node, into_means: bool = True) -> set[str]:
    return {symbol.label for symbol in _symbols(node, into_means)}


def events_in(expressions: Sequence[Node], sorts: Mapping[Slot, Sort]) -> frozenset[str]:
    """An event whose probability is taken depends on the outcome, whether or not that was declared."""
    means = (node for expression in expressions for node in walk(expression) if node.kind == "mean")
    symbols = (symbol for mean in means if mean.args[0].kind != "drawn" for symbol in _symbols(mean))
    return frozenset(symbol.label for symbol in symbols if sorts.get(slot_of(symbol)) == FORMULA)


def random_stems(
    expressions: Sequence[Node], declared: frozenset[str], constant: frozenset[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """The stems that seem random, and those that a partial mean names."""
    means = [node for expression in expressions for node in walk(expression) if node.kind == "mean"]
    if not means:
        return frozenset(), frozenset()
    drawn = {stem for mean in means if mean.args[0].kind == "partial" for stem in mean.args[0].text.split()}
    fixed, counts = set(constant), set[str]()
    for expression in expressions:
        nodes = list(walk(expression))
        if any(node.kind == "mean" for node in nodes):
            fixed |= _stems(expression, into_means=False)
        for node in nodes:
            if node.kind == "range":
                counts |= _stems(node)
            elif node.kind in ("over", "within") and node.args[1].kind == "sym":
                fixed.add(node.args[1].label)
    fixed |= counts
    found = set(drawn)
    for mean in means:
        subject = mean.args[0]
        symbols = [symbol for part in mean.args[1:] for symbol in _symbols(part)]
        if subject.kind == "drawn" or subject.text:
            # What is averaged over is written. Only an estimate, with its hat, may hide more.
            found |= {symbol.label for symbol in symbols if "_hat" in symbol.label and subject.text} - fixed
            continue
        open_symbols = [symbol for symbol in symbols if symbol.label not in fixed]
        chosen = [symbol for symbol in open_symbols if first_letter(symbol) not in _PARAMETERS or symbol.args]
        if not chosen and not declared & {symbol.label for symbol in symbols}:
            others = [symbol for symbol in symbols if symbol.label not in constant | counts]
            chosen = open_symbols or [symbol for symbol in others if is_capital(symbol)] or others
        found |= {symbol.label for symbol in chosen}
    return frozenset(found - constant - declared), frozenset(drawn)
