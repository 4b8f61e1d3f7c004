"""Terms and formulas in Coq's syntax, over the definitions of library/Language.v.

The translation commutes with substitution, so Coq's conversion does the work of the kernel's `alike`.
That is why `x^2` has a real exponent like any other power, and why `a >= b` is written `b <= a`.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby

from specbound.checks.coq.names import Names
from specbound.theory.logic.terms import Symbol, Term

# Coq's levels of precedence: a lower one binds more tightly.
ATOM, APPLICATION, NEGATION, PRODUCT, RELATION, LOOSEST = 0, 10, 35, 40, 70, 200

# The sign, its level, and the highest levels that its two operands may have without parentheses.
_INFIX = {
    "pow": ("^", 30, 29, 29),
    "mul": ("*", 40, 40, 30),
    "div": ("/", 40, 40, 30),
    "add": ("+", 50, 50, 49),
    "sub": ("-", 50, 50, 49),
    "le": ("<=", RELATION, 69, 69),
    "lt": ("<", RELATION, 69, 69),
    "eq": ("=", RELATION, 69, 69),
    "ne": ("<>", RELATION, 69, 69),
    "implies": ("->", 99, 98, LOOSEST),
}
_SAME_NAME = "sqrt exp floor ceil sum product integral integer power_defined continuous derivative integrable"
_FUNCTIONS = {"pi": "PI", "log": "ln", "abs": "Rabs", "min": "Rmin", "max": "Rmax"} | {
    name: name for name in _SAME_NAME.split()
}


def oriented(formula: Term) -> Term:
    """The formula with `b <= a` for `a >= b`, and `b < a` for `a > b`."""
    if formula.op in ("ge", "gt"):
        return Term("le" if formula.op == "ge" else "lt", formula.args[::-1])
    return formula


def abstraction(binders: Sequence[str], body: str) -> str:
    return f"fun {' '.join(binders)} => {body}" if binders else body


def _literal(value: Fraction) -> tuple[str, int]:
    if value.denominator != 1:
        return f"{value.numerator} / {value.denominator}", PRODUCT
    return str(value), NEGATION if value < 0 else ATOM


class Printer:
    def __init__(self, names: Names) -> None:
        self.names = names

    def text(self, term: Term, level: int = LOOSEST) -> str:
        """The term, in parentheses if it binds more loosely than `level`."""
        text, own_level = self._render(term)
        return f"({text})" if own_level > level else text

    def binders(self, symbols: Iterable[Symbol]) -> str:
        """Such as `(x y : R) (f : R -> R)`."""
        groups = groupby(symbols, key=lambda symbol: symbol[1])
        return " ".join(
            f"({' '.join(map(self.names.symbol, group))} : {'R -> ' * indices}R)" for indices, group in groups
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
        if term.op in _INFIX:
            sign, level, left, right = _INFIX[term.op]
            return f"{self.text(term.args[0], left)} {sign} {self.text(term.args[1], right)}", level
        if term.op in ("lambda", "forall"):
            return self._binding(term), LOOSEST
        head = self.names.symbol(term.symbol) if term.op == "sym" else _FUNCTIONS[term.op]
        arguments = [self.text(argument, ATOM) for argument in term.args]
        return " ".join([head, *arguments]), APPLICATION if arguments else ATOM

    def _binding(self, term: Term) -> str:
        symbols, body = [], term
        while body.op == term.op:
            symbols.append(body.symbol)
            body = body.args[0]
        inside = self._under(symbols, body)
        if term.op == "forall":
            return f"forall {self.binders(symbols)}, {inside}"
        return f"fun {self.binders(symbols)} => {inside}"

    def _under(self, bound: list[Symbol], body: Term) -> str:
        return self.text(body)
