"""Exact expansion of a term into a polynomial whose variables are its other subterms.

Expanded are `+ - *`, division by a nonzero literal, and powers with a literal exponent in
0..MAX_EXPONENT. Any other quotient `a/b` is `a` times the atom `1/b`. Atoms are equal when `alike`.
"""

from fractions import Fraction

from specbound.checks.kernel.proof import Malformed, demand
from specbound.theory.logic.signature import is_natural_literal
from specbound.theory.logic.terms import Term, canonical, node
from specbound.theory.logic.work import spend

MAX_EXPONENT = 64
_MAX_WORK = 3_000_000

# A monomial is a sorted tuple of atom numbers. No coefficient is zero.
Polynomial = dict[tuple[int, ...], Fraction | int]


def is_expanded_power(term: Term) -> bool:
    return term.op == "pow" and is_natural_literal(term.args[1]) and term.args[1].value <= MAX_EXPONENT


def as_coefficient(number: Fraction) -> Fraction | int:
    """The same number, as an int if it is whole, since ints are many times faster."""
    return number.numerator if number.denominator == 1 else number


def _words(number: Fraction | int) -> int:
    return (number.numerator.bit_length() + number.denominator.bit_length()) // 256


def add(first: Polynomial, second: Polynomial, weight: Fraction | int = 1) -> Polynomial:
    """`first + weight * second`."""
    total = dict(first)
    spend(2 + len(first))
    for monomial, coefficient in second.items():
        total[monomial] = summed = total.get(monomial, 0) + weight * coefficient
        spend(3 + len(monomial) // 16 + _words(summed) ** 2 // 4)
        if not summed:
            del total[monomial]
    return total


def _weight(polynomial: Polynomial) -> int:
    """The cost of handling a polynomial, so that long monomials and numbers count as well."""
    weight = 0
    for monomial, coefficient in polynomial.items():
        weight += 1 + len(monomial) // 16 + _words(coefficient)
    return weight


class Expander:
    def __init__(self) -> None:
        self._atoms: dict[Term, int] = {}
        self._expanded: dict[Term, Polynomial] = {}
        self._work = 0

    def multiply(self, first: Polynomial, second: Polynomial) -> Polynomial:
        work = _weight(first) * _weight(second)
        self._work += work
        demand(self._work <= _MAX_WORK, "the polynomials are too large to expand", Malformed)
        spend(2 + 5 * work + len(first) + len(second))
        product: Polynomial = {}
        for left, a in first.items():
            for right, b in second.items():
                monomial = tuple(sorted(left + right))
                product[monomial] = summed = product.get(monomial, 0) + a * b
                spend(_words(summed) ** 2 // 4)
        return {monomial: coefficient for monomial, coefficient in product.items() if coefficient}

    def expand(self, term: Term) -> Polynomial:
        if term not in self._expanded:
            self._expanded[term] = self._expand(term)
        return self._expanded[term]

    def _atom(self, term: Term) -> Polynomial:
        return {(self._atoms.setdefault(canonical(term), len(self._atoms)),): 1}

    def _expand(self, term: Term) -> Polynomial:
        if term.op == "num":
            return {(): as_coefficient(term.value)} if term.value else {}
        if term.op == "neg":
            return add({}, self.expand(term.args[0]), -1)
        if term.op in ("add", "sub"):
            return add(self.expand(term.args[0]), self.expand(term.args[1]), 1 if term.op == "add" else -1)
        if term.op == "mul":
            return self.multiply(self.expand(term.args[0]), self.expand(term.args[1]))
        if term.op == "div":
            top, bottom = term.args
            if bottom.op == "num" and bottom.value:
                return add({}, self.expand(top), 1 / bottom.value)
            return self.multiply(self.expand(top), self._atom(node("div", 1, bottom)))
        if is_expanded_power(term):
            power: Polynomial = {(): 1}
            for _ in range(int(term.args[1].value)):
                power = self.multiply(power, self.expand(term.args[0]))
            return power
        return self._atom(term)
