"""A row of factors, read from left to right."""

from __future__ import annotations

from specbound.theory.syntax.meaning import enclosures
from specbound.theory.syntax.meaning.atoms import atom
from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.enclosures import with_postfix
from specbound.theory.syntax.meaning.items import (
    LAWLESS_JOINTS,
    Factor,
    Items,
    is_juxtaposed,
    is_operator,
    of_parts,
    product,
    signed,
)
from specbound.theory.syntax.meaning.juxtaposition import (
    check_juxtaposition,
    compound,
    is_argument,
    longer_divisor,
)
from specbound.theory.syntax.meaning.letters import read_letter, spelled_operator
from specbound.theory.syntax.meaning.operators import read_operator
from specbound.theory.syntax.meaning.usage import brackets_after
from specbound.theory.syntax.parsing.tree import (
    Node,
    is_special,
    items_of,
)
from specbound.theory.syntax.source import ReadError


class FactorRow(Items):
    def read(self) -> Node:
        if any(is_special(item._replace(label=""), "ellipsis") for item in self.pending):
            row = Node("row", self.pending[-1].position, tuple(self.pending[::-1]))
            try:
                return self._with_ellipsis()
            except ReadError as refusal:
                return atom(row, refusal, self.scope)
        return product(self.factors())

    def _with_ellipsis(self) -> Node:
        items = self.pending[::-1]
        is_plain = all(item.text in ("", " ", "*", "cdot", "times") and not item.label for item in items)
        # A letter before brackets may be applied to them, and an operator reaches further.
        has_reach = any(
            is_operator(item) or brackets_after(items, place) and item.args[0].kind == "symbol"
            for place, item in enumerate(items)
        )
        if not is_plain or has_reach:
            raise self.source.unsupported("an ellipsis without a plain pattern", items[0].position)
        parts = with_runs([item._replace(text="") for item in items], self.scope)
        return of_parts(
            [
                enclosures.run_over("product", part, self.scope)
                if isinstance(part, Progression)
                else self.scope.expression(part)
                for part in parts
            ]
        )

    def factors(self) -> list[Factor]:
        factors: list[Factor] = []
        while self.pending:
            item = self.pending[-1]
            value = signed(item, self._factor_or_atom())
            if factors and is_juxtaposed(item):
                check_juxtaposition(self, factors[-1], item, value)
                if is_argument(self, factors[-1], item):
                    factors[-1] = factors[-1][0], compound(self, factors[-1][1], item)
                    continue
                if factors[-1][0].text == "/" and len(factors) > 1:
                    factors[-1] = longer_divisor(self, factors, item, value)
                    continue
            if item.text == "." and self.scope.is_strict:
                raise self.source.error(
                    r"a full stop stands between two factors; write \cdot or *", item.position
                )
            if item.text in LAWLESS_JOINTS:
                self.scope.lacks_laws(f"the operation \\{item.text}", item.position)
            factors.append((item, value))
        return factors

    def _factor_or_atom(self) -> Node:
        """Where a factor has no reading, it is not known how far it reaches: the rest of the row goes with
        it.
        """
        if self.scope.is_strict:
            return self.factor()
        first, *others = self.pending[::-1]
        try:
            return self.factor()
        except ReadError as refusal:
            if first.text == "/" and others:
                raise
            self.pending = []
            return atom(
                Node("row", first.position, (first._replace(text="", label=""), *others)), refusal, self.scope
            )

    def factor(self) -> Node:
        item = self.pending.pop()
        nucleus = item.args[0]
        if nucleus.kind == "operator":
            return with_postfix(read_operator(self, nucleus), item.args[1:], self.scope)
        if operator := spelled_operator(self, item):
            return read_operator(self, operator)
        if nucleus.kind == "symbol":
            return read_letter(self, item)
        if nucleus.kind == "brackets":
            return enclosures.enclosed(item, self.scope)
        value = self.scope.expression(nucleus)
        if (
            nucleus.kind == "braces"
            and len(item.args) > 1
            and len(items_of(nucleus)) != 1
            and not _ends_in_brackets(value)
        ):
            first = f"a power of ({self.scope.describe(value)})"
            raise self.source.ambiguous(first, "a power of its last factor", item.position)
        return with_postfix(value, item.args[1:], self.scope)


def _ends_in_brackets(value: Node) -> bool:
    return value.kind == "applied" or (value.kind, value.text) == ("operation", "gradient")
