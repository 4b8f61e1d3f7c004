"""The sorts of symbols, from how they are written about.

What follows from the rules comes first. Then each kind of evidence is used in turn, the surest first, and
after every choice the rules run again. Nothing is refused here: the builder reports what does not fit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum

from specbound.theory.logic.sorts import (
    FORMULA,
    MATRIX,
    POINT,
    REAL,
    VECTOR,
    Sort,
    filled,
    law_of,
    set_of,
)
from specbound.theory.syntax.meaning import products
from specbound.theory.syntax.meaning.facts import VALUE, Facts, Slot
from specbound.theory.syntax.meaning.known_sorts import (
    SYMBOLS,
    KnownSorts,
    element_of,
    indices_of,
    may_transpose,
    slot_of,
    sorts_in,
)
from specbound.theory.syntax.meaning.products import (
    ARRAYS,
    ROW,
    TRANSPOSED,
    first_letter,
    is_capital,
    leading_symbol,
)
from specbound.theory.syntax.meaning.usage import Form, Usage
from specbound.theory.syntax.parsing.tree import Node, walk

_MATRIX_NORMS = ("frobenius", "spectral", "nuclear", "schatten", "norm_2_1", "norm_1_1", "norm_2_inf")
_ORDERED_MATRICES = ("succeq", "preceq", "succ", "prec")


class Evidence(IntEnum):
    RULES = 0
    BOLD_TYPE = 1
    PRODUCTS = 2
    NORMS = 3
    SAME_LETTER = 4
    ARITHMETIC = 5
    MEMBERSHIP = 6
    NONE = 7


class Inference(KnownSorts):
    """`sorts` grows from what is `given`. `guessed` holds the slots whose sort another reader might doubt."""

    def __init__(self, facts: Facts, usage: Usage, given: Mapping[Slot, Sort]) -> None:
        super().__init__(given)
        self.facts, self.usage = facts, usage
        self.guessed: set[Slot] = set()
        self._evidence = Evidence.RULES
        self._letters: dict[str, Sort] = {}
        self._changed: list[Slot] = []
        # The expressions in which every symbol has its sorts, so that they have nothing more to show.
        self._settled: set[int] = set()
        self._is_settled = True
        self._used_whole: set[str] = set()

    def solve(
        self, expressions: Sequence[Node], hints: Mapping[Slot, Sort], most: Evidence = Evidence.NONE
    ) -> None:
        """`hints` are the sorts that the same symbols have nearby."""
        users: dict[tuple[str, int], list[int]] = defaultdict(list)
        for place, expression in enumerate(expressions):
            self._used_whole.update(_bound_and_used_whole(expression))
            for key in {slot_of(node)[:2] for node in walk(expression) if node.kind in SYMBOLS}:
                users[key].append(place)
        for evidence in Evidence:
            if evidence > most:
                return
            if evidence == Evidence.SAME_LETTER:
                for slot, sort in hints.items():
                    if slot[:2] in users and sort != REAL and not self._sort(slot):
                        self.sorts[slot] = sort
                        self._changed.append(slot)
                self._follow(expressions, users)
            for expression in expressions:
                self._visit(expression, evidence)
                self._follow(expressions, users)

    def _follow(self, expressions: Sequence[Node], users: Mapping[tuple[str, int], list[int]]) -> None:
        while self._changed:
            places = sorted({place for slot in self._changed for place in users.get(slot[:2], ())})
            self._changed = []
            for place in places:
                self._visit(expressions[place], Evidence.RULES)

    def _visit(self, expression: Node, evidence: Evidence) -> None:
        if id(expression) not in self._settled:
            self._evidence, self._known = evidence, {}
            self._is_settled = True
            self._push(expression, None)
            if self._is_settled:
                self._settled.add(id(expression))

    def _assign(self, symbol: Node, sort: Sort | None, place: int = VALUE) -> None:
        slot = slot_of(symbol, place)
        self._is_settled &= bool(self._sort(slot))
        if sort and sort != ROW and "->" not in sort and not self._sort(slot):
            self.sorts[slot] = sort
            self._changed.append(slot)
            self._known = {}
            is_doubtful = self._evidence > Evidence.BOLD_TYPE
            if place == VALUE and is_doubtful and is_capital(symbol) and sort in (REAL, MATRIX):
                self.guessed.add(slot)

    def _push(self, node: Node, wanted: Sort | None) -> None:
        """Use the fact that the node has the `wanted` sort, if that is known, and whatever its parts show."""
        wanted = self.known(node) or wanted
        if node.kind in SYMBOLS:
            return self._symbol(node, wanted)
        for part, sort in self._parts(node, wanted):
            self._push(part, sort)

    def _parts(self, node: Node, wanted: Sort | None) -> Iterator[tuple[Node, Sort | None]]:
        """Each part with the sort that it must have. Later parts see what earlier ones have settled."""
        kind, args, evidence = node.kind, node.args, self._evidence
        if kind in ("add", "sub", "negative", "quotient", "power") and evidence >= Evidence.ARITHMETIC:
            wanted = wanted or REAL
        if kind in ("add", "sub", "negative", "dotted", "combined"):
            if kind == "combined" and evidence >= Evidence.MEMBERSHIP:
                wanted = wanted or set_of(POINT)
            yield from ((part, wanted) for part in args)
        elif kind in ("quotient", "power"):
            is_transposed = kind == "power" and args[1].text == "T" and wanted in ARRAYS
            yield args[0], TRANSPOSED[wanted] if is_transposed and wanted else wanted
            yield args[1], None if wanted == FORMULA or is_transposed else REAL
        elif kind == "transposed":
            yield (
                args[0],
                TRANSPOSED.get(wanted or "")
                or (self._array(args[0]) if evidence >= Evidence.NORMS else None),
            )
        elif kind == "product":
            yield from zip(args, self._factor_sorts(args, wanted), strict=True)
        elif kind == "component":
            yield from self._component(node, wanted)
        elif kind == "operation":
            yield from self._operation(node, wanted)
        elif kind in ("inner", "compare"):
            yield from self._alike(node)
        elif kind in ("norm", "abs", "entry"):
            yield args[0], self._operand(node)
            yield from ((part, REAL) for part in args[1:])
        elif kind in ("over", "within"):
            yield from self._over(node, wanted)
        elif kind == "mean":
            yield from self._mean(node, wanted)
        elif kind == "sorted":
            *arguments, value = sorts_in(node.text)
            if arguments:
                self._declare(args[0].text, arguments, value)
            else:
                yield args[0], value
        elif kind == "hessian":
            yield from ((args[0], REAL), (args[1], VECTOR if evidence >= Evidence.PRODUCTS else None))
        elif kind == "opaque" and node.text == "entrywise_product":
            yield from (
                (part, wanted or (self._array(part) if evidence >= Evidence.NORMS else None)) for part in args
            )
        elif kind == "opaque" and node.text == "composition":
            yield from ((args[0], None), (args[1], wanted))
        elif kind == "opaque" and node.text.startswith(("norm", "inner")) and evidence >= Evidence.NORMS:
            yield from ((part, self._array(part) if part is args[0] else None) for part in args)
        else:
            sort = FORMULA if kind in ("all", "implies") else REAL if kind in ("divisor", "range") else None
            yield from ((part, FORMULA if kind == "forall" and part is args[1] else sort) for part in args)

    def _declare(self, name: str, arguments: Sequence[Sort], value: Sort) -> None:
        """`f: vector -> real` speaks of `f` with an index, though it is written without."""
        for place, sort in (*enumerate(arguments), (VALUE, value)):
            if not self._sort(slot := (name, len(arguments), place)):
                self.sorts[slot] = sort
                self._changed.append(slot)

    def _symbol(self, node: Node, wanted: Sort | None) -> None:
        self._assign(node, wanted or self._suggested(node))
        if node.kind != "applied" and (sort := self.known(node)) in (VECTOR, MATRIX):
            self._letters.setdefault(first_letter(node), sort)
        subscripts = len(node.args[0].args if node.kind == "applied" else node.args)
        for place, index in enumerate(indices_of(node)):
            # `R_n` and `R_S` are written alike, so a subscript is weaker evidence than an argument.
            is_trusted = place >= subscripts or self.facts.is_strict or self._evidence >= Evidence.SAME_LETTER
            is_counter = (
                place < subscripts and not self.facts.is_strict and first_letter(index) in (*"ijklmnt", "ell")
            )
            self._push(
                index, REAL if is_counter else self._sort(slot_of(node, place)) if is_trusted else None
            )
            self._assign(
                node, self.known(index) or (REAL if self._evidence == Evidence.NONE else None), place
            )
        if node.kind == "applied" and node.args[0].kind == "bound" and self._evidence >= Evidence.ARITHMETIC:
            self._assign(node.args[0], POINT)

    def _suggested(self, symbol: Node) -> Sort | None:
        evidence = self._evidence
        if evidence >= Evidence.BOLD_TYPE and products.is_bold(symbol):
            return MATRIX if is_capital(symbol) else VECTOR
        follows_its_letter = evidence >= Evidence.SAME_LETTER and not self.facts.is_strict
        if follows_its_letter and symbol.kind != "applied" and first_letter(symbol) in self._letters:
            return self._letters[first_letter(symbol)]
        is_function = symbol.kind != "applied" and (
            Form(symbol.text, len(symbol.args)) in self.usage.functions or symbol.text in self.facts.functions
        )
        if (
            evidence >= Evidence.MEMBERSHIP
            and is_function
            and not (symbol.args and symbol.label in self.facts.functions)
        ):
            return POINT
        return REAL if evidence == Evidence.NONE else None

    def _array(self, node: Node) -> Sort:
        symbol = leading_symbol(node)
        ends_transposed = node.kind == "product" and may_transpose(node.args[-1])
        is_random = symbol.label in self.facts.random
        return MATRIX if ends_transposed or is_capital(symbol) and not is_random else VECTOR

    def _factor_sorts(self, factors: Sequence[Node], wanted: Sort | None) -> Sequence[Sort | None]:
        sorts = [self.known(factor) for factor in factors]
        open_places = [place for place, sort in enumerate(sorts) if sort is None]
        has_arrays = (
            any(sort in ARRAYS for sort in sorts)
            or any(may_transpose(factor) for factor in factors[:-1])
            or factors[-1].kind == "transposed"
        )
        is_dotted = (
            any(factor.kind == "dotted" and sort != REAL for factor, sort in zip(factors, sorts, strict=True))
            and len(open_places) > 1
        )
        if not open_places:
            return sorts
        is_surely_real = wanted == REAL and not is_dotted
        is_likely_real = wanted in (REAL, None) and self._evidence >= Evidence.ARITHMETIC
        if not has_arrays and (is_surely_real or is_likely_real):
            return [REAL] * len(factors)
        if len(open_places) == 1 and wanted:
            fitting = [
                trial
                for sort in (REAL, *ARRAYS)
                if self._product_of(factors, trial := [known or sort for known in sorts]) == wanted
            ]
            if len(fitting) == 1:
                return fitting[0]
        if self._evidence >= Evidence.PRODUCTS and (has_arrays or wanted in ARRAYS):
            costs = [
                {sort: 0.0} if sort else self._costs(factor)
                for factor, sort in zip(factors, sorts, strict=True)
            ]
            return products.likeliest(factors, costs, wanted) or sorts
        return sorts

    def _costs(self, factor: Node) -> products.Costs:
        if not may_transpose(factor):
            return products.costs_of(factor)
        symbol = leading_symbol(factor)
        costs = {ROW: 1.0, MATRIX: 0.0} if is_capital(symbol) else {ROW: 0.0, MATRIX: 4.0}
        if may_transpose(factor) != "power":
            return costs
        looks_real = products.costs_of(factor)[VECTOR] > 0
        if self.facts.is_strict:
            is_number = "T" in self.usage.alone or looks_real and not is_capital(symbol)
            return {REAL: 0.0} if is_number else {**costs, REAL: 0.4 if is_capital(symbol) else 0.9}
        return {REAL: 0.0} if "T" in self.usage.alone and looks_real else {**costs, REAL: 3.0}

    def _component(self, node: Node, wanted: Sort | None) -> Iterator[tuple[Node, Sort | None]]:
        symbol, indices, *parents = node.args
        is_running = all(index.kind == "bound" for index in indices.args[-len(parents) :])
        if self._evidence >= Evidence.SAME_LETTER and wanted in (REAL, None):
            whole = parents[-1]
            is_only_in_parts = whole.label not in self._used_whole
            if whole.kind == "bound" and (is_running or is_only_in_parts) and node.text != "plain":
                self._assign(whole, MATRIX if len(parents) == 2 else VECTOR)
            is_entry = [self.known(parent) for parent in parents] in (
                [VECTOR],
                [VECTOR, None],
                [None, MATRIX],
            )
            if is_entry and (
                whole.kind == "bound" or self.facts.is_strict or first_letter(indices.args[-1]) in "ij"
            ):
                wanted = REAL
        yield symbol, wanted

    def _operation(self, node: Node, wanted: Sort | None) -> Iterator[tuple[Node, Sort | None]]:
        chosen = self._chosen(node, wanted)
        if node.text == "gradient" and self._evidence >= Evidence.PRODUCTS:
            chosen.setdefault("'euclidean", VECTOR)
        if self._evidence >= Evidence.MEMBERSHIP and node.text not in ("eq", "such_that"):
            chosen.setdefault("'a", POINT)
        for pattern, argument in self._arguments(node):
            sort = filled(pattern, chosen)
            yield argument, None if "'" in sort else sort

    def _alike(self, node: Node) -> Iterator[tuple[Node, Sort | None]]:
        left, right = node.args
        if node.kind == "compare" and node.text not in ("eq", "ne"):
            sort: Sort | None = MATRIX if node.text in _ORDERED_MATRICES else REAL
        else:
            sort = self.known(left) or self.known(right)
        if not sort and node.kind == "inner" and self._evidence >= Evidence.PRODUCTS:
            sort = MATRIX if self._array(left) == self._array(right) == MATRIX else VECTOR
        yield left, sort
        yield right, sort or self.known(left)

    def _operand(self, node: Node) -> Sort | None:
        operand = node.args[0]
        if node.kind == "entry":
            return MATRIX if len(node.args) == 3 else VECTOR
        if node.kind == "abs":
            is_class = (
                operand.kind == "sym"
                and "_cal" in operand.text
                and not self.facts.is_strict
                or operand.kind == "combined"
            )
            return set_of(POINT) if is_class and self._evidence == Evidence.NONE else None
        if node.text in _MATRIX_NORMS:
            return MATRIX
        if self._evidence < Evidence.NORMS:
            return None
        if operand.kind in ("sym", "bound") and Form(operand.text) in self.usage.functions:
            return POINT
        return (
            VECTOR if node.text in ("1", "infinity", "p") and self.facts.is_strict else self._array(operand)
        )

    def _over(self, node: Node, wanted: Sort | None) -> Iterator[tuple[Node, Sort | None]]:
        variable, elements, *body = node.args
        if "arg" in node.text:
            yield variable, wanted
        if node.text in ("sequence", "independent_family"):
            wanted = None
        elif node.text not in ("sum", "product") and wanted != FORMULA:
            wanted = REAL
        yield from ((part, wanted) for part in body)
        element = (
            REAL if elements.kind == "range" else element_of(self.known(elements)) or self.known(variable)
        )
        if not element and self._evidence >= Evidence.MEMBERSHIP:
            element = REAL if variable.text in ("i", "j", "k") else POINT
        yield variable, element
        yield elements, set_of(element) if element else None

    def _mean(self, node: Node, wanted: Sort | None) -> Iterator[tuple[Node, Sort | None]]:
        subject, given, *bodies = node.args
        sort = {"expectation": wanted, "probability": FORMULA, "independent": None}.get(node.text, REAL)
        yield from ((body, sort) for body in bodies)
        is_of_events = node.text == "probability" and bodies[0].kind in ("sym", "component", "combined")
        yield from ((part, FORMULA if is_of_events else None) for part in given.args)
        if subject.kind == "drawn":
            law, *variables = subject.args
            outcome = (
                POINT
                if len(variables) > 1
                else element_of(self.known(law), "law of ") or self.known(variables[0])
            )
            if not outcome and self._evidence >= Evidence.MEMBERSHIP:
                outcome = POINT
            yield from ((variable, outcome if len(variables) == 1 else None) for variable in variables)
            yield law, law_of(outcome) if outcome else None
        else:
            yield from ((part, None) for part in subject.args)


def _bound_and_used_whole(node: Node) -> Iterator[str]:
    """The bound variables that occur other than where they are bound, or with a subscript."""
    if node.kind == "bound":
        yield node.label
    parts = node.args[1:] if node.kind in ("over", "within", "lambda", "forall", "anywhere") else node.args
    for part in parts[:1] if node.kind in ("component", "drawn") else parts:
        yield from _bound_and_used_whole(part)
