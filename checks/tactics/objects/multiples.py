"""A goal as a sum of multiples of known facts, which settles most chains of norms quickly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.core.polynomials import ONE, Atom, Monomial, Poly, fraction, single
from specbound.checks.tactics.core.simplex import vanishing_combination
from specbound.checks.tactics.objects.basis.conditions import by_law, evident
from specbound.checks.tactics.objects.basis.consequences import FALSE, ORDERS
from specbound.checks.tactics.objects.basis.laws import law
from specbound.checks.tactics.objects.basis.patterns import oriented
from specbound.checks.tactics.objects.basis.polynomials import quotient
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, as_term, subterms

_MAX_COLUMNS, _MAX_ROUNDS, _EXTRA_DEGREE = 220, 9, 2


@dataclass(frozen=True)
class _Multiple:
    """A product of inequalities, or one equation times `multiplier`."""

    poly: Poly
    factors: tuple[Fact, ...]
    multiplier: Poly | None = None

    @property
    def is_strict(self) -> bool:
        return all(fact.formula.op in ("lt", "gt") for fact in self.factors)


def gap_of(scope: ProofScope, comparison: Term) -> Poly:
    small, large = oriented(comparison).args
    return scope.expand(large) - scope.expand(small)


def _degree(monomial: Monomial) -> int:
    return sum(int(exponent) for _, exponent in monomial)


class Multiples:
    def __init__(self, scope: ProofScope, facts: Sequence[Fact]) -> None:
        self._scope = scope
        self._about: dict[Atom, list[tuple[Poly, Fact]]] = {}
        self._inverted: set[Atom] = set()
        self._signs: dict[Atom, Fact | None] = {}
        scalar = [fact for fact in scope.known.values() if is_scalar(fact.formula)]
        roots = dict.fromkeys(each for fact in facts for each in subterms(fact.formula) if each.op == "sqrt")
        squares = [
            by_law(scope, "sqrt_square", x=root.args[0]) for root in roots if root.free <= scope.symbols
        ]
        for fact in [*facts, *scalar, *filter(None, squares)]:
            if fact.formula.op in (*ORDERS, "eq") and sort_of(fact.formula.args[0]) == REAL:
                gap = gap_of(scope, fact.formula)
                for atom in gap.atoms:
                    self._about.setdefault(atom, []).append((gap, fact))
                if gap.atom is not None and fact.formula.op != "eq":
                    self._signs.setdefault(gap.atom, fact)

    def _known_of(self, atom: Atom) -> list[tuple[Poly, Fact]]:
        if atom.kind == "div" and atom not in self._inverted:
            self._inverted.add(atom)
            if inverse := by_law(self._scope, "inverse", x=atom.term.args[1]):
                self._about.setdefault(atom, []).append((gap_of(self._scope, inverse.formula), inverse))
        return self._about.get(atom, [])

    def _sign(self, atom: Atom) -> Fact | None:
        if atom not in self._signs:
            self._signs[atom] = None
            if is_scalar(atom.term) or atom.kind in ("abs", "sqrt", "exp", "div"):
                self._signs[atom] = evident(self._scope, as_term(0) <= atom.term)
            self._signs[atom] = self._signs[atom] or self._sign_from_a_bound(atom)
        return self._signs[atom]

    def _sign_from_a_bound(self, atom: Atom) -> Fact | None:
        """A bound on a norm is not negative."""
        for gap, fact in self._about.get(atom, ()):
            below = atom.poly - gap
            is_bound = fact.formula.op != "eq" and len(below) == 1 and below.lead[1] > 0
            if is_bound and (signs := self._nonnegative(below.lead[0])) is not None:
                products = [(Fraction(1), (fact,)), (fraction(below.lead[1]), signs)]
                return Fact(as_term(0) <= atom.term, "combine", products=products)
        return None

    def _nonnegative(self, monomial: Monomial) -> tuple[Fact, ...] | None:
        """Facts whose product is the monomial."""
        factors: list[Fact] = []
        for atom, exponent in monomial:
            sign = self._sign(atom) if exponent % 2 else None
            if exponent % 2 and sign is None:
                return None
            factors += [law("square_nonnegative", x=atom.term)] * (int(exponent) // 2) if exponent > 1 else []
            factors += [sign] if sign else []
        return tuple(factors)

    def _supplying(self, monomial: Monomial, is_positive: bool) -> Iterator[_Multiple]:
        """Multiples in which the monomial has this sign."""
        if is_positive and (signs := self._nonnegative(monomial)) is not None:
            yield _Multiple(single(monomial), signs)
        for gap, fact in dict.fromkeys(each for atom, _ in monomial for each in self._known_of(atom)):
            for own, coefficient in gap:
                cofactor = quotient(monomial, own) if own else None
                agrees = (coefficient > 0) == is_positive
                if cofactor is not None and fact.formula.op == "eq":
                    multiplier = single(cofactor, 1 if agrees else -1)
                    yield _Multiple(gap * multiplier, (fact,), multiplier)
                elif cofactor is not None and agrees and (signs := self._nonnegative(cofactor)) is not None:
                    yield _Multiple(gap.shifted(cofactor), (fact, *signs))

    def prove(self, goal: Term) -> Fact | None:
        gap, is_strict = gap_of(self._scope, goal), goal.op in ("lt", "gt")
        columns = {ONE: _Multiple(ONE, ())}
        waiting = [(monomial, coefficient > 0) for monomial, coefficient in gap if monomial]
        needs, highest = set(waiting), max([_degree(monomial) for monomial, _ in gap], default=0)
        for _ in range(_MAX_ROUNDS):
            found = [each for need in waiting for each in self._supplying(*need) if each.poly not in columns]
            found = [
                each for each in found if all(_degree(m) <= highest + _EXTRA_DEGREE for m, _ in each.poly)
            ]
            found = found[: _MAX_COLUMNS - len(columns)]
            self._scope.setting.effort.spend(len(waiting) + len(found))
            columns.update((each.poly, each) for each in found)
            if fact := self._solved(goal, gap, is_strict, list(columns.values())):
                return fact
            wanted = dict.fromkeys(
                (m, coefficient < 0) for each in found for m, coefficient in each.poly if m
            )
            waiting = [need for need in wanted if need not in needs]
            needs.update(waiting)
            if not waiting or not found:
                break
        return None

    def _solved(self, goal: Term, gap: Poly, is_strict: bool, columns: list[_Multiple]) -> Fact | None:
        vectors = [*[column.poly.terms for column in columns], (-gap).terms]
        counted = [*[is_strict and column.is_strict for column in columns], not is_strict]
        weights = vanishing_combination(vectors, counted, self._scope.setting.effort.spend)  # type: ignore[arg-type]
        if weights is None:
            return None
        scale = weights.pop(len(columns), None)
        used = [(weight / (scale or 1), columns[place]) for place, weight in weights.items() if weight]
        products = [(fraction(weight), each.factors) for weight, each in used if each.multiplier is None]
        equations = [
            ((each.multiplier * weight).term, each.factors[0]) for weight, each in used if each.multiplier
        ]
        multipliers, facts = [term for term, _ in equations], [fact for _, fact in equations]
        # Without the goal among them, the multiples show that the facts contradict each other.
        found = Fact(goal if scale else FALSE, "combine", facts, multipliers, products=products)
        return found if scale else Fact(goal, "absurd", [found])
