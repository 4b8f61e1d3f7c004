"""Terms as polynomials in their other subterms. A vector or a matrix is one that is linear in objects."""

from functools import lru_cache

from specbound.checks.tactics.core.polynomials import ONE, ZERO, Atom, Monomial, Poly, constant, power, single
from specbound.theory.logic.objects import minus, plus, scale, zero_of
from specbound.theory.logic.signature import is_natural_literal, sort_of
from specbound.theory.logic.sorts import REAL, Sort
from specbound.theory.logic.terms import Term, canonical, node

_LARGEST_EXPANDED_POWER = 8
LINEAR_OPERATIONS = ("plus", "minus", "scale", "zero_vector", "zero_matrix")


@lru_cache(maxsize=1 << 15)
def outline(term: Term) -> str:
    """The term without its numeric indices."""
    parts = [outline(each) for each in term.args if term.op != "sym" or sort_of(each) != REAL]
    return f"{term.name if term.op == 'sym' else term.op}({','.join(parts)})"


@lru_cache(maxsize=1 << 15)
def order_key(term: Term) -> str:
    """An order in which `x[t]` keeps its place when `t` changes, so that a sequence keeps one form."""
    return f"{outline(canonical(term))} {canonical(term)!r}"


def is_arithmetic(term: Term) -> bool:
    if term.op == "pow":
        return is_natural_literal(term.args[1]) and term.args[1].value <= _LARGEST_EXPANDED_POWER
    return term.op in ("num", "neg", "add", "sub", "mul", "div")


def is_object(atom: Atom) -> bool:
    return sort_of(atom.term) != REAL


def parts(combination: Poly) -> list[tuple[Poly, Atom]]:
    """The coefficient of each vector or matrix in a linear combination."""
    groups = [
        (coefficient, monomial[0][0]) for monomial, coefficient in combination.grouped(is_object).items()
    ]
    return sorted(groups, key=lambda group: group[1].key)


def written(poly: Poly, sort: Sort) -> Term:
    if sort == REAL:
        return poly.term
    result = None
    for factor, atom in sorted(parts(poly), key=lambda part: part[0].lead[1] < 0):
        is_subtracted = result is not None and factor.lead[1] < 0
        size = -factor if is_subtracted else factor
        piece = atom.term if size == ONE else scale(size.term, atom.term)
        result = piece if result is None else (minus if is_subtracted else plus)(result, piece)
    return zero_of(sort) if result is None else result


def quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    exponents = dict(monomial)
    for atom, exponent in divisor:
        if exponents.get(atom, 0) < exponent:
            return None
        exponents[atom] -= exponent
    return tuple(factor for factor in exponents.items() if factor[1])


def divided(poly: Poly, divisor: Poly) -> Poly | None:
    """The quotient, if it is exact."""
    lead, coefficient = max(divisor, key=_term_order)
    result = ZERO
    while poly:
        monomial, value = max(poly, key=_term_order)
        if (factor := quotient(monomial, lead)) is None:
            return None
        step = single(factor, value / coefficient)
        result, poly = result + step, poly - divisor * step
    return result


def _term_order(item: tuple[Monomial, object]) -> Monomial:
    return item[0][::-1]


def common_factor(poly: Poly, among: list[Atom]) -> Monomial:
    tables = [dict(monomial) for monomial, _ in poly]
    lowest = [(atom, min(table.get(atom, 0) for table in tables)) for atom in among]
    return tuple(factor for factor in lowest if factor[1])


class PolynomialForms:
    """Expands no more than the kernel's `combine` does, so that each result has a proof of one line."""

    def __init__(self) -> None:
        self._atoms: dict[Term, Atom] = {}
        self._expanded: dict[Term, Poly] = {}

    def atom(self, term: Term) -> Atom:
        key = canonical(term)
        if key not in self._atoms:
            self._atoms[key] = atom = Atom(term, term.op)
            atom.key = order_key(term)
        return self._atoms[key]

    def __call__(self, term: Term) -> Poly:
        if term not in self._expanded:
            self._expanded[term] = self._expand(term)
        return self._expanded[term]

    def _expand(self, term: Term) -> Poly:
        if not is_arithmetic(term) and term.op not in LINEAR_OPERATIONS:
            return power(self.atom(term), 1)
        if not term.args:
            return constant(term.value) if term.op == "num" else ZERO
        first, last = self(term.args[0]), term.args[-1]
        if term.op == "neg":
            return -first
        if term.op == "pow":
            return first ** int(last.value)
        if term.op == "div":
            is_literal = last.op == "num" and last.value != 0
            return first * (1 / last.value if is_literal else power(self.atom(node("div", 1, last)), 1))
        if term.op in ("mul", "scale"):
            return first * self(last)
        return first + self(last) if term.op in ("add", "plus") else first - self(last)
