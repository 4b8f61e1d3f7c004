"""A row of factors: how far `\\log`, `\\sum` and `/` reach in it, and when that is ambiguous."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from specbound.theory.logic.terms import Term, exp, function, log, node, sqrt
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import building, symbols
from specbound.theory.syntax.reading.calls import Calls, Part

Kind = Literal["number", "name", "brackets", "braces", "closed", "fraction", "prefix", "call", "big"]


@dataclass
class Item:
    """One thing in a row, with its scripts. `joint` is the `*` or `/` before it, if there is one.

    `parts` holds its value, or what stands between its brackets. For an operator it holds the base of a
    logarithm, or the index and the limits of a sum. `label` names the operator or the kind of bracket.
    """

    kind: Kind
    position: int | None
    parts: list[Part] = field(default_factory=list)
    label: str = ""
    power: Term | None = None
    joint: str = ""
    is_negated: bool = False


def _grouped(term: Term) -> str:
    return f"({show(term)})" if term.op in ("add", "sub", "div") or "/" in show(term)[:3] else show(term)


class Run:
    """Reads the items from left to right."""

    def __init__(self, items: list[Item], calls: Calls, words: bool) -> None:
        self.pending, self.calls, self.source, self.words = items[::-1], calls, calls.source, words
        self.indices: list[Term] = []

    def read(self) -> Term:
        return self._product(self._factors())

    def _factors(self) -> list[tuple[Item, Term]]:
        factors: list[tuple[Item, Term]] = []
        while self.pending:
            item = self.pending[-1]
            term = self._factor()
            if factors and not item.joint:
                self._check_juxtaposition(factors, item, term)
            factors.append((item, building.negative(term) if item.is_negated else term))
        return factors

    def _product(self, factors: list[tuple[Item, Term]]) -> Term:
        product = factors[0][1]
        for item, term in factors[1:]:
            product = building.quotient(product, term) if item.joint == "/" else product * term
        return product

    def _check_juxtaposition(self, factors: list[tuple[Item, Term]], item: Item, term: Term) -> None:
        previous, before = factors[-1]
        if previous.joint == "/" and len(factors) > 1:
            top = self._product(factors[:-1])
            first, second = show(top / (before * term)), f"({show(building.quotient(top, before))})*"
            raise self.source.ambiguous(first, second + _grouped(term), item.position)
        is_bare_number = previous.kind == "number" and previous.power is None
        if item.kind == "number" and (is_bare_number or item.power is None and previous.kind == "name"):
            raise self.source.error("an operator is missing before this number", item.position)
        if is_bare_number and item.kind == "fraction" and term.op == "num" and 0 < term.value < 1:
            readings = (f"{show(before)}{sign}({term.value})" for sign in (" + ", "*"))
            raise self.source.ambiguous(next(readings), next(readings), item.position)
        for side in (previous, item) if self.words else (previous,):
            if side.kind == "name" and not _is_letter(side.label):
                raise self.source.error(f"write * beside {side.label}, if it is one variable", item.position)

    def _factor(self) -> Term:
        item = self.pending.pop()
        if item.kind == "prefix":
            return self._prefix(item)[0]
        if item.kind == "big":
            return self._big(item)
        if item.kind == "call":
            brackets = self._following("brackets")
            if brackets is None or item.power is not None:
                raise self.source.error(f"expected brackets after {item.label}", item.position)
            self.pending.pop()
            return _raised(self.calls.call(item.label, brackets.parts, item.position), brackets.power)
        brackets = self._following("brackets")
        member = self._applied(item, brackets) if item.kind == "name" and brackets else None
        return _raised(self._value(item), item.power) if member is None else member

    def _following(self, kind: Kind) -> Item | None:
        item = self.pending[-1] if self.pending else None
        return item if item and item.kind == kind and not item.joint else None

    def _value(self, item: Item) -> Term:
        return self.calls.number(item.parts[0] if len(item.parts) == 1 else Part(item.parts, item.position))

    def _applied(self, name: Item, brackets: Item) -> Term | None:
        """The family `C[k]`, or None if the name is a factor before the brackets. `f(x)` is refused."""
        head = self._value(name)
        if brackets.label == "[" and head.op == "sym" and not head.args and name.power is None:
            indices = tuple(map(self.calls.number, brackets.parts))
            member = Term("sym", indices, head.name)
            if self.words or len(indices) > 1 or indices[0].op in ("sym", "num"):
                self.pending.pop()
                return _raised(member, brackets.power)
            if [term.op for term in indices[0].args] == ["sym", "num"] and indices[0].op in ("add", "sub"):
                raise self.source.ambiguous(
                    f"the family {show(member)}", show(head * indices[0]), name.position
                )
        stem = name.label.partition("_")[0]
        is_expectation = stem in ("E", "P") and brackets.label == "["
        is_function = stem in symbols.FUNCTION_LETTERS or "_cal" in name.label or is_expectation
        if is_function or not _is_letter(name.label) or len(brackets.parts) > 1:
            raise self.calls.unknown(show(head), name.position)
        # Nobody brackets a lone variable to multiply by it, nor a quotient unless it has a power.
        inside = self._value(brackets)
        is_lone = inside.op == "sym" or inside.op == "num" and inside.value.denominator == 1
        needs_brackets = inside.op in ("add", "sub") or (brackets.power, name.power) != (None, None)
        if brackets.label == "(" and head.op == "sym" and (is_lone or not needs_brackets):
            raise self.calls.unknown(show(head), name.position)
        return None

    def _prefix(self, operator: Item) -> tuple[Term, bool]:
        """A function such as `\\log` with its argument, and whether a bracket ended that."""
        item = self.pending[-1] if self.pending else None
        if item is None or item.joint:
            raise self.source.error(f"{operator.label} has no argument", operator.position)
        if item.kind == "brackets":
            self.pending.pop()
            argument = self._value(item)
            value = self._apply(operator, argument)
            if item.power is not None and not self.words:
                inner = self._apply(operator, argument**item.power)
                raise self.source.ambiguous(
                    show(inner), f"({show(value)})^{_grouped(item.power)}", item.position
                )
            return _raised(value, item.power), True
        if item.kind == "prefix":
            argument, is_closed = self._prefix(self.pending.pop())
        else:
            argument, is_closed = self._factor(), False
        value = self._apply(operator, argument)
        if operator.label == "sqrt" and item.power is not None:
            raise self.source.ambiguous(
                show(value), show(sqrt(self._value(item)) ** item.power), item.position
            )
        following = self.pending[-1] if self.pending else None
        if following and not is_closed:
            is_quotient = following.joint == "/" and operator.label != "sqrt"
            if is_quotient or not following.joint and following.kind not in ("prefix", "call", "big"):
                rest = self._factor()
                combine = "div" if is_quotient else "mul"
                inner = self._apply(operator, node(combine, argument, rest))
                raise self.source.ambiguous(show(inner), show(node(combine, value, rest)), following.position)
        return value, is_closed

    def _apply(self, operator: Item, argument: Term) -> Term:
        name, power = operator.label, operator.power
        if power is not None and (power.op == "neg" or power.op == "num" and power.value == -1):
            raise self.source.ambiguous(f"the inverse of {name}", "its reciprocal", operator.position)
        if name in ("cosh", "sinh", "tanh"):
            total, difference = exp(argument) + exp(-argument), exp(argument) - exp(-argument)
            value = {"cosh": total / 2, "sinh": difference / 2, "tanh": difference / total}[name]
        else:
            value = node("log" if name == "ln" else name, argument)
        return _raised(value / log(self._value(operator)) if operator.parts else value, power)

    def _big(self, operator: Item) -> Term:
        """A sum or product runs to the end of the row, or to a later one that does not use its index."""
        index, low, high = map(self.calls.number, operator.parts)
        if not self.pending or self.pending[-1].joint:
            raise self.source.error(f"this {operator.label} has no body", operator.position)
        self.indices.append(index)
        factors = [(item, self.calls.bind(term, index)) for item, term in self._factors()]

        def over(count: int) -> Term:
            return node(operator.label, function(index, self._product(factors[:count])), low, high)

        used = max((i + 1 for i, (_, term) in enumerate(factors) if index.symbol in term.free), default=1)
        if used == len(factors):
            return over(used)
        outside = self._product([(operator, over(used)), *factors[used:]])
        if factors[used][0].kind == "big":
            return outside
        if operator.label == "product":
            raise self.source.ambiguous(show(over(len(factors))), show(outside), factors[used][0].position)
        return over(len(factors))


def _raised(term: Term, power: Term | None) -> Term:
    return term if power is None else term**power


def _is_letter(name: str) -> bool:
    stem = name.partition("_")[0].rstrip("'")
    return len(stem) == 1 or stem in symbols.GREEK
