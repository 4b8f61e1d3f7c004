"""Terms and formulas in Coq's syntax, over the definitions of library/Language.v and Objects.v.

The translation commutes with substitution, so Coq's conversion does the work of the kernel's `alike`.
That is why `x^2` has a real exponent like any other power, and why `a >= b` is written `b <= a`.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from specbound.checks.coq.names import CoqNames
from specbound.checks.coq.operators import (
    APPLICATION,
    ATOM,
    FUNCTIONS,
    INFIX,
    LOOSEST,
    NEGATION,
    NOT,
    PRODUCT,
    RELATION,
    SPACES,
    TYPES,
)
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import SIGNATURE, sort_of
from specbound.theory.logic.sorts import ANY, LINEAR, OTHER, REAL, THIRD, Sort, Sorts, fits
from specbound.theory.logic.terms import Symbol, Term


def oriented(formula: Term) -> Term:
    """The formula with `b <= a` for `a >= b`, and `b < a` for `a > b`."""
    if formula.op in ("ge", "gt"):
        return Term("le" if formula.op == "ge" else "lt", formula.args[::-1])
    return formula


def abstraction(binders: Sequence[str], body: str) -> str:
    return f"fun {' '.join(binders)} => {body}" if binders else body


def abstract_sorts(terms: Iterable[Term]) -> set[Sort]:
    """The sorts in the terms that Coq does not define. A statement holds for every type in their place."""
    found: set[Sort] = set()
    seen, waiting = set[Term](), list(terms)
    while waiting:
        term = waiting.pop()
        if term not in seen and not is_scalar(term):
            seen.add(term)
            found.update(sort.rpartition(" of ")[2] for sort in term.sorts)
            waiting += term.args
    return found - TYPES.keys()


def _is_real(term: Term) -> bool:
    return is_scalar(term) or sort_of(term) == REAL


def _literal(value: Fraction) -> tuple[str, int]:
    if value.denominator != 1:
        return f"{value.numerator} / {value.denominator}", PRODUCT
    return str(value), NEGATION if value < 0 else ATOM


class Printer:
    def __init__(self, names: CoqNames) -> None:
        self.names = names

    def text(self, term: Term, level: int = LOOSEST) -> str:
        """The term, in parentheses if it binds more loosely than `level`."""
        text, own_level = self._render(term)
        return f"({text})" if own_level > level else text

    def type(self, sort: Sort) -> str:
        """The Coq type of a sort, as it can stand for an argument."""
        for container in ("set", "law"):
            if sort.startswith(f"{container} of "):
                return f"({container} {self.type(sort.removeprefix(f'{container} of '))})"
        return TYPES.get(sort) or self.names.sort(sort)

    def type_binders(self, sorts: Iterable[Sort]) -> str:
        """Such as `(point : Type)`, or nothing."""
        listed = " ".join(map(self.names.sort, sorts))
        return f"({listed} : Type)" if listed else ""

    def binders(self, symbols: Iterable[Symbol], declared: Mapping[Symbol, Sorts] | None = None) -> str:
        """Such as `(x y : R) (f : vector -> R)`. A symbol that is not `declared` is real."""
        return self._typed((symbol, (declared or {}).get(symbol, ())) for symbol in symbols)

    def _typed(self, symbols: Iterable[tuple[Symbol, Sorts]]) -> str:
        def type_of(pair: tuple[Symbol, Sorts]) -> str:
            (_, indices), sorts = pair
            types = map(self.type, sorts or (REAL,) * (indices + 1))
            return " -> ".join(each[1:-1] if each.startswith("(") else each for each in types)

        return " ".join(
            f"({' '.join(self.names.symbol(symbol) for symbol, _ in group)} : {shared})"
            for shared, group in groupby(symbols, key=type_of)
        )

    def _render(self, term: Term) -> tuple[str, int]:
        term = oriented(term)
        if term.op == "num":
            return _literal(term.value)
        if term.op == "neg":
            # Without the parentheses, Coq would read a negative literal.
            operand = term.args[0]
            return (
                f"- ({self.text(operand)})" if operand.op == "num" else f"- {self.text(operand, 30)}",
                NEGATION,
            )
        if term.op == "not":
            return f"~ {self.text(term.args[0], APPLICATION)}", NOT
        if term.op == "eq" and not _is_real(term.args[0]):
            sides = " = ".join(self.text(side, APPLICATION) for side in term.args)
            return f"{sides} :> {self.type(sort_of(term.args[0]))}", RELATION
        if term.op in INFIX:
            sign, level, left, right = INFIX[term.op]
            return f"{self.text(term.args[0], left)} {sign} {self.text(term.args[1], right)}", level
        if term.op in ("lambda", "forall"):
            return self._binding(term), LOOSEST
        arguments = [self.text(argument, ATOM) for argument in term.args]
        return " ".join([self._head(term), *arguments]), APPLICATION if arguments else ATOM

    def _head(self, term: Term) -> str:
        if term.op == "sym":
            return self.names.symbol(term.symbol)
        if term.op == "expectation" and not _is_real(term):
            return "expected"
        return FUNCTIONS[term.op]

    def implicit_arguments(self, term: Term) -> list[str]:
        """The types and spaces that Coq infers for an operator: one for each variable of its signature."""
        if term.op == "sym" or is_scalar(term):
            return []
        chosen: dict[Sort, Sort] = {}
        for pattern, argument in zip(SIGNATURE[term.op].arguments, term.args, strict=False):
            fits(pattern, sort_of(argument), chosen)
        if chosen.get(LINEAR) == REAL:
            del chosen[LINEAR]  # The expectation of a number has a definition of its own.
        return [
            self.type(sort) if name in (ANY, OTHER, THIRD) else SPACES[sort] for name, sort in chosen.items()
        ]

    def _binding(self, term: Term) -> str:
        bound, body = [], term
        while body.op == term.op:
            bound.append((body.symbol, body.sorts))
            body = body.args[0]
        inside = self._under([symbol for symbol, _ in bound], body)
        if term.op == "forall":
            return f"forall {self._typed(bound)}, {inside}"
        return f"fun {self._typed(bound)} => {inside}"

    def _under(self, bound: list[Symbol], body: Term) -> str:
        return self.text(body)
