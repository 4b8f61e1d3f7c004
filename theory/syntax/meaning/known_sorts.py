"""The sort of an expression, as far as the sorts of its symbols are known."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from specbound.theory.logic.signature import SIGNATURE
from specbound.theory.logic.sorts import (
    FORMULA,
    MATRIX,
    POINT,
    REAL,
    VECTOR,
    Sort,
    filled,
    fits,
)
from specbound.theory.syntax.meaning import products
from specbound.theory.syntax.meaning.facts import APPLIED, VALUE, Slot
from specbound.theory.syntax.meaning.products import (
    ROW,
    TRANSPOSED,
)
from specbound.theory.syntax.parsing.tree import Node

SYMBOLS = ("sym", "bound", "applied")


LIKE_LAST_OPERAND = ("entrywise_product", "composition")
_STATEMENTS = (
    "compare",
    "all",
    "implies",
    "forall",
    "within",
    "sorted",
    "random",
    "declares",
    "takes",
    "anywhere",
)


def indices_of(symbol: Node) -> tuple[Node, ...]:
    return (*symbol.args[0].args, *symbol.args[1:]) if symbol.kind == "applied" else symbol.args


def slot_of(symbol: Node, place: int = VALUE) -> Slot:
    return symbol.label if symbol.kind == "bound" else symbol.text, len(indices_of(symbol)), place


def element_of(sort: Sort | None, wrapper: str = "set of ") -> Sort | None:
    return sort.removeprefix(wrapper) if sort and sort.startswith(wrapper) else None


def sorts_in(annotation: str) -> list[Sort]:
    """The sorts of the arguments and of the value, in `(real, vector) -> real`."""
    arguments, _, value = annotation.rpartition("->")
    parts = [*arguments.strip(" ()").split(","), value] if arguments else [value]
    return [" ".join(part.split()).replace("event", FORMULA) for part in parts]


def may_transpose(factor: Node) -> str:
    """The kind of a factor that is, or may be, a transpose."""
    while factor.kind in ("negative", "dotted"):
        factor = factor.args[0]
    return factor.kind if factor.kind == "transposed" or factor.kind == "power" and factor.label else ""


class KnownSorts:
    """`sorts` holds what has been found beyond what is `given`."""

    def __init__(self, given: Mapping[Slot, Sort]) -> None:
        self.given = given
        self.sorts: dict[Slot, Sort] = {}
        self._known: dict[int, Sort | None] = {}

    def _sort(self, slot: Slot) -> Sort | None:
        return self.sorts.get(slot) or self.given.get(slot)

    def known(self, node: Node) -> Sort | None:
        if id(node) not in self._known:
            sort = self._computed(node)
            self._known[id(node)] = sort
            return sort
        return self._known[id(node)]

    def _computed(self, node: Node) -> Sort | None:
        kind, args = node.kind, node.args
        if kind in SYMBOLS:
            return self._sort(slot_of(node)) or (
                self.given.get((args[0].text, APPLIED, VALUE)) if kind == "applied" else None
            )
        if kind == "sorted" and args[0].kind == "bound" and node.label:
            return sorts_in(node.text)[-1]
        if kind == "number":
            return None if node.text == "0" else REAL
        if kind in ("add", "sub", "combined"):
            return self.known(args[0]) or self.known(args[1])
        if kind in ("negative", "quotient", "component", "dotted"):
            return self.known(args[0])
        if kind == "power":
            base = self.known(args[0])
            return TRANSPOSED.get(base, base) if base and args[1].text == "T" else base
        if kind == "transposed":
            return TRANSPOSED.get(self.known(args[0]) or "")
        if kind == "product":
            return self._product_of(args, [self.known(factor) for factor in args])
        if kind == "operation":
            result = filled(SIGNATURE[node.text].result, self._chosen(node, None))
            return None if "'" in result else result
        if kind == "over":
            fixed = {"exists": FORMULA, "every": FORMULA, "independent_family": FORMULA}
            if node.text == "sequence":
                return {REAL: VECTOR, None: None}.get(self.known(args[2]), POINT)
            return (
                self.known(args[2])
                if node.text in ("sum", "product")
                else self.known(args[0])
                if "arg" in node.text
                else fixed.get(node.text, REAL)
            )
        if kind == "mean":
            return (
                self.known(args[2])
                if node.text == "expectation"
                else FORMULA
                if node.text == "independent"
                else REAL
            )
        if kind == "opaque" and node.text in LIKE_LAST_OPERAND:
            return self.known(args[-1])
        if kind == "opaque":
            return node.label or (POINT if args else None)
        if kind == "hessian":
            return {VECTOR: MATRIX, REAL: REAL}.get(self.known(args[1]) or "")
        return (
            FORMULA if kind in _STATEMENTS else None if kind in ("lambda", "list", "range", "empty") else REAL
        )

    def _product_of(self, factors: Sequence[Node], sorts: Sequence[Sort | None]) -> Sort | None:
        if None in sorts:
            is_plain = (
                not any(factor.kind == "dotted" or may_transpose(factor) for factor in factors)
                and ROW not in sorts
            )
            return VECTOR if is_plain and VECTOR in sorts else None
        result: Sort | None = REAL
        for factor, sort in zip(factors, sorts, strict=True):
            result = result and sort and products.times(result, sort, factor.kind == "dotted")
        return result

    def _leaves(self, pattern: Sort, node: Node) -> Iterator[tuple[Sort, Node]]:
        while node.kind == "lambda" and " -> " in pattern:
            first, _, pattern = pattern.partition(" -> ")
            yield first, node.args[0]
            node = node.args[1]
        yield pattern, node

    def _arguments(self, node: Node) -> list[tuple[Sort, Node]]:
        pairs = zip(SIGNATURE[node.text].arguments, node.args, strict=False)
        return [leaf for pattern, argument in pairs for leaf in self._leaves(pattern, argument)]

    def _chosen(self, node: Node, wanted: Sort | None) -> dict[Sort, Sort]:
        chosen: dict[Sort, Sort] = {}
        for pattern, argument in self._arguments(node):
            if "'" in pattern and (sort := self.known(argument)):
                fits(pattern, sort, chosen)
        if wanted:
            fits(SIGNATURE[node.text].result, wanted, chosen)
        return chosen
