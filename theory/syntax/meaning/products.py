"""The sorts of the factors of a product: which fit together, and which their letters suggest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from specbound.theory.logic.sorts import MATRIX, REAL, VECTOR, Sort
from specbound.theory.syntax.parsing.spellings import BOLD
from specbound.theory.syntax.parsing.tree import Node

# A transposed vector. No term has this sort: it lasts until the product that it begins is complete.
ROW = "transposed vector"
ARRAYS = (VECTOR, MATRIX, ROW)
TRANSPOSED = {VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX}
_PRODUCTS = {
    (MATRIX, MATRIX): MATRIX,
    (MATRIX, VECTOR): VECTOR,
    (ROW, MATRIX): ROW,
    (ROW, VECTOR): REAL,
    (VECTOR, ROW): MATRIX,
}
_VECTOR_LETTERS = (*"bghuvwxyze", "theta", "mu", "xi", "phi", "psi")
_COUNTING_CAPITALS = "CLNT"
Costs = Mapping[Sort, float]


def times(first: Sort, second: Sort, is_dotted: bool = False) -> Sort | None:
    if REAL in (first, second):
        other = second if first == REAL else first
        return other if other in (REAL, *ARRAYS) else None
    return REAL if is_dotted and first == second == VECTOR else _PRODUCTS.get((first, second))


def leading_symbol(node: Node) -> Node:
    """The symbol that best shows what kind of thing the expression is."""
    while node.kind not in ("sym", "bound", "applied") and node.args:
        if node.kind == "product":
            node = next(part for part in reversed(node.args) if part.kind != "divisor")
        else:
            node = node.args[-1] if node.kind in ("over", "mean") else node.args[0]
    return node


def first_letter(symbol: Node) -> str:
    return symbol.text.partition("_")[0].rstrip("'")


def is_capital(symbol: Node) -> bool:
    letter = first_letter(symbol)
    return (
        symbol.kind in ("sym", "bound")
        and letter[:1].isupper()
        and (len(letter) == 1 or letter[1:].islower())
    )


def is_bold(symbol: Node) -> bool:
    return any(part.rstrip("'") in BOLD for part in symbol.text.split("_")[1:])


def costs_of(factor: Node) -> Costs:
    """How unusual each sort would be for a factor that is written like this."""
    symbol = leading_symbol(factor)
    if symbol.kind == "applied":
        return {REAL: 0, VECTOR: 0.5, MATRIX: 1}
    if is_capital(symbol):
        is_count = first_letter(symbol) in _COUNTING_CAPITALS
        return {REAL: 0, VECTOR: 3, MATRIX: 1} if is_count else {REAL: 1, VECTOR: 2, MATRIX: 0}
    return (
        {REAL: 0.5, VECTOR: 0, MATRIX: 4}
        if first_letter(symbol) in _VECTOR_LETTERS
        else {REAL: 0, VECTOR: 1, MATRIX: 4}
    )


def likeliest(factors: Sequence[Node], costs: Sequence[Costs], wanted: Sort | None) -> Sequence[Sort] | None:
    """The cheapest sorts for the factors that give a product of the wanted sort, if any do."""
    best: dict[Sort, tuple[float, tuple[Sort, ...]]] = {REAL: (0, ())}
    for factor, options in zip(factors, costs, strict=True):
        extended: dict[Sort, tuple[float, tuple[Sort, ...]]] = {}
        for so_far, (total, chosen) in best.items():
            for sort, cost in options.items():
                result = times(so_far, sort, factor.kind == "dotted")
                # Numbers are written before vectors, not after them.
                misplaced = (1.5 if is_capital(leading_symbol(factor)) else 0.75) * (sort == REAL != so_far)
                candidate = total + cost + misplaced, (*chosen, sort)
                if result and (result not in extended or candidate < extended[result]):
                    extended[result] = candidate
        best = extended
    if wanted is None:
        finished = [(total + 2 * (sort == ROW), chosen) for sort, (total, chosen) in best.items()]
        return min(finished)[1] if finished else None
    return best[wanted][1] if wanted in best else None
