"""Linear arithmetic over monomials, with products of known facts chosen by what the goal needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from flint import fmpq

from specbound.checks.tactics.algebra import atom_facts, hypotheses, lemmas, ring, signs
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for, remembered
from specbound.checks.tactics.core.facts import Fact, combine
from specbound.checks.tactics.core.polynomials import (
    ONE,
    Atom,
    Exponent,
    Monomial,
    Poly,
    raised,
    single,
    times,
)
from specbound.checks.tactics.core.simplex import vanishing_combination
from specbound.theory.logic.terms import Term, node

# How far to go. The short facts as they are, and also times monomials: these two serve the sign oracle.
# Then all facts in the same two ways, and lastly their pairs, powers and logarithms as well.
PLAIN, SHORT, LINEAR, PRODUCTS, WIDE = range(5)
_MAX_COLUMNS = {PLAIN: 60, SHORT: 40, LINEAR: 300, PRODUCTS: 120, WIDE: 220}
_ROUNDS = {PLAIN: 6, SHORT: 3, LINEAR: 16, PRODUCTS: 4, WIDE: 5}
_MAX_STEPS = {PLAIN: 3, SHORT: 1, LINEAR: 16, PRODUCTS: 3, WIDE: 3}
_SHORT_ATOMS = 4
_MAX_NESTING = 2

# A monomial, and whether a column should have it with a positive coefficient.
Need = tuple[Monomial, bool]


class _Column:
    """A product of inequalities, or an equation times `multiplier`."""

    def __init__(self, poly: Poly, factors: tuple[PolyBound, ...], multiplier: Poly | None = None) -> None:
        self.poly, self.factors, self.multiplier = poly, factors, multiplier
        self.strict = all([factor.strict for factor in factors])


_UNIT_COLUMN = _Column(ONE, ())


def _divides(factor: Monomial, exponents: dict[Atom, Exponent]) -> bool:
    for atom, exponent in factor:
        held = exponents.get(atom)
        if held is None or (held != exponent and (held < exponent) == (exponent.numerator > 0)):
            return False
    return True


@lru_cache(maxsize=1 << 14)
def _quotients(poly: Poly, monomial: Monomial, level: int) -> list[tuple[Monomial, Monomial, list[Atom]]]:
    """Monomials of a fact, each with the factor that makes it the wanted one and that factor's divisors."""
    if level in (PLAIN, LINEAR):
        return [(monomial, (), [])] if monomial in poly.terms else []
    shared, found = dict(monomial), []
    for own in poly.terms:
        loosely = level == WIDE and len(poly) > 1 and any(atom in shared for atom, _ in own)
        if own == monomial or own and (loosely or _divides(own, shared)):
            quotient = times(monomial, raised(own, -1))
            found.append((own, quotient, [atom for atom, exponent in quotient if exponent < 0]))
    return found


@lru_cache(maxsize=1 << 12)
def _multiple(poly: Poly, monomial: Monomial, direction: int) -> Poly:
    return (poly.shifted(monomial) * direction).tidy


@remembered()
def _by_atom(ctx: Context, everything: bool) -> dict[Atom | None, list[PolyBound]]:
    """The hypotheses by the atoms that they have, and under None those that are false outright."""
    index: dict[Atom | None, list[PolyBound]] = {}
    for known in hypotheses.bounds(ctx) if everything else ctx.short_bounds:
        value = known.poly.value
        if value is not None and not {"le": value >= 0, "lt": value > 0, "eq": value == 0}[known.relation]:
            index.setdefault(None, []).append(known)
        for atom in known.poly.atoms:
            index.setdefault(atom, []).append(known)
    return index


class _Program:
    def __init__(self, ctx: Context, level: int, conjectures: Sequence[PolyBound]) -> None:
        self.ctx, self.level = ctx, level
        self.columns: dict[tuple[Poly, bool], _Column] = {}
        self._by_atom: dict[Atom, list[PolyBound]] = {}
        self._visited: set[Atom] = set()
        self._steps: dict[Atom, int] = {}
        self._needs: set[Need] = set()
        self._waiting: list[Need] = []
        self.goal_atoms: set[Atom] = set()
        self._hypotheses = _by_atom(ctx, level >= LINEAR) or {}
        for known in self._hypotheses.get(None, ()):
            self.add_as_it_is(known)
        for known in conjectures:
            self._index(known)

    def _index(self, known: PolyBound) -> None:
        for atom in known.poly.atoms:
            listed = self._by_atom.setdefault(atom, [])
            if not any(other.poly == known.poly and other.relation == known.relation for other in listed):
                listed.append(known)

    def add(self, column: _Column) -> None:
        if self.columns.setdefault((column.poly, column.strict), column) is column:
            self.want(column.poly, negated=True)

    def add_as_it_is(self, known: PolyBound) -> None:
        if known.relation == "eq":
            self.add(_Column(known.poly, (known,), ONE))
            self.add(_Column(-known.poly, (known,), -ONE))
        else:
            self.add(_Column(known.poly, (known,)))

    def want(self, poly: Poly, negated: bool = False) -> None:
        for monomial, is_added in poly.is_added.items():
            need = monomial, is_added != negated
            if monomial and need not in self._needs:
                self._needs.add(need)
                self._waiting.append(need)

    def _about(self, atom: Atom) -> list[PolyBound]:
        """A recurrence leads from member to member without end, and is followed only a few steps."""
        steps = self._steps.get(atom, 0)
        if self.ctx.unfolds_at_once and steps >= _MAX_STEPS[self.level]:
            return []
        facts = atom_facts.about(self.ctx, atom) or []
        for other in [other for known in facts for other in known.poly.atoms] if atom.kind == "sym" else ():
            is_given = other in self.goal_atoms or other in self._hypotheses
            if other.kind == "sym" and other.term.name == atom.term.name and not is_given:
                self._steps.setdefault(other, steps + 1)
        return facts

    def visit(self, atoms: Iterable[Atom]) -> None:
        for atom in atoms:
            if atom not in self._visited:
                self._visited.add(atom)
                extra = lemmas.for_atom(self.ctx, atom) if self.level == WIDE else None
                for known in [*self._about(atom), *(extra or ())]:
                    self._index(known)

    def _facts_on(self, monomial: Monomial) -> list[PolyBound]:
        atoms = [atom for atom, _ in monomial]
        if not self._visited.issuperset(atoms):
            self.visit(atoms)
        facts: list[PolyBound] = []
        for atom in atoms:
            facts += self._hypotheses.get(atom, ())
            facts += self._by_atom.get(atom, ())
        facts = list(dict.fromkeys(facts))
        if self.level < LINEAR:
            most = _SHORT_ATOMS * (2 if self.ctx.unfolds_at_once else 1)
            facts = [k for k in facts if len(k.poly.atoms) <= most or self.goal_atoms >= {*k.poly.atoms}]
        if self.level not in (PLAIN, LINEAR) and (closed := [f for f in monomial if not f[0].term.free]):
            facts += lemmas.enclosures(self.ctx, tuple(closed)) or ()
        if self.level == WIDE:
            facts += [new for known in facts for new in lemmas.powers_for(self.ctx, known, monomial)]
        return facts

    def _multiples(self, known: PolyBound, monomial: Monomial, positive: bool) -> Iterator[_Column]:
        for own, quotient, divisors in _quotients(known.poly, monomial, self.level):
            if divisors and not all(signs.strict_sign(self.ctx, atom.poly) for atom in divisors):
                continue
            direction = 1 if known.poly.is_added[own] == positive else -1
            if known.relation == "eq":
                multiplier = single(quotient, direction)
                yield _Column((known.poly * multiplier).tidy, (known,), multiplier)
            elif not quotient:
                yield from [_Column(known.poly.tidy, (known,))] if direction > 0 else ()
            elif (signed := self._sign_of(quotient)) and signed[0] == direction:
                yield _Column(_multiple(known.poly, quotient, direction), (known, signed[1]))

    def _pairs(self, facts: list[PolyBound], monomial: Monomial, positive: bool) -> Iterator[_Column]:
        small = [known for known in facts if known.relation != "eq" and len(known.poly) <= 3]
        for position, first in enumerate(small):
            for own, coefficient in first.poly:
                if not own or own == monomial or not _divides(own, dict(monomial)):
                    continue
                rest = times(monomial, raised(own, -1))
                for second in small[position:]:
                    other = second.poly.terms.get(rest)
                    if other is not None and (coefficient * other > 0) == positive:
                        yield _Column((first.poly * second.poly).tidy, (first, second))

    def _sign_of(self, monomial: Monomial) -> signs.Signed | None:
        effort = self.ctx.effort
        if not [atom for atom, _ in monomial if atom.args and atom.kind == "sym"]:
            return signs.monomial_sign(self.ctx, monomial)
        # Under a recurrence, the sign of each member asks for that of the next.
        if effort.nested_signs >= _MAX_NESTING:
            return None
        with effort.setting(nested_signs=effort.nested_signs + 1):
            return signs.monomial_sign(self.ctx, monomial)

    def grow(self) -> bool:
        """One round of columns for the open needs. Returns whether there were any."""
        waiting, self._waiting, before = self._waiting, [], len(self.columns)
        for monomial, positive in waiting:
            lone = (
                len(monomial) == 1 and monomial[0][1] == 1 and monomial[0][0].kind in ("sym", "floor", "ceil")
            )
            signed = None if self.level == PLAIN and lone else self._sign_of(monomial)
            if signed and (signed[0] > 0) == positive:
                self.columns.setdefault(
                    (signed[1].poly, signed[1].strict), _Column(signed[1].poly.tidy, signed[1:])
                )
            if len(self.columns) > _MAX_COLUMNS[self.level]:
                continue
            facts = self._facts_on(monomial)
            self.ctx.effort.spend(1 + len(facts))
            for known in facts:
                if self.level in (PLAIN, LINEAR) and monomial not in known.poly.terms:
                    continue
                for column in self._multiples(known, monomial, positive):
                    self.add(column)
            for column in self._pairs(facts, monomial, positive) if self.level == WIDE else ():
                self.add(column)
        return len(self.columns) > before

    def solve(self, poly: Poly, strict: bool) -> tuple[PolyBound, list[PolyBound]] | None:
        columns = [_UNIT_COLUMN, *self.columns.values()]
        self.ctx.effort.spend(len(columns))
        vectors = [column.poly.terms for column in columns] + [(-poly).terms]
        strictness = [column.strict for column in columns] + [not strict]
        weights = vanishing_combination(vectors, strictness, self.ctx.effort.spend)  # type: ignore[arg-type]
        if weights is None:
            return None
        scale = weights.pop(len(columns), fmpq(0))
        used = [(weight / (scale or 1), columns[index]) for index, weight in weights.items()]
        products = [(weight, column.factors) for weight, column in used if column.multiplier is None]
        equations = [(c.multiplier * weight, c.factors[0]) for weight, c in used if c.multiplier is not None]
        result = ring.derived(self.ctx, poly * (1 if scale else 0), products, equations)
        if not scale:
            absurdity = result

            def derive(formula: Term) -> Fact:
                return Fact(formula, "absurd", [absurdity.fact], name="the hypotheses contradict each other")

            result = PolyBound(poly, relation_for(strict), derive)
        return result, [factor for _, column in used for factor in column.factors]


def search(
    ctx: Context, poly: Poly, strict: bool, level: int, conjectures: Sequence[PolyBound] = ()
) -> tuple[PolyBound, list[PolyBound]] | None:
    """A bound on `poly`, and the facts that it uses."""
    program = _Program(ctx, level, conjectures)
    program.want(poly)
    program.goal_atoms = {*poly.atoms}
    # An instance such as |b[k]| <= M is filed under M, which may be looked up before b[k] is met.
    program.visit(atom for atom in poly.atoms if atom.kind == "sym" and atom.args and ctx.unfolds_at_once)
    for round_number in range(_ROUNDS[level]):
        grown = program.grow()
        last = not grown or round_number == _ROUNDS[level] - 1
        # Most goals need one or two rounds, and their small programs give the shortest proofs.
        worth_solving = last or (level >= PRODUCTS and round_number > 0)
        if worth_solving and program.columns and (result := program.solve(poly, strict)):
            return result
        if last:
            break
    return None


def combination(ctx: Context, poly: Poly, strict: bool, level: int) -> PolyBound | None:
    result = search(ctx, poly, strict, level)
    return result[0] if result else None


def contradiction(ctx: Context, level: int = PRODUCTS) -> Fact | None:
    """`0 < 0` from the hypotheses."""
    program = _Program(ctx, level, ())
    for known in hypotheses.bounds(ctx):
        program.add_as_it_is(known)
    for _ in range(3):
        program.grow()
    result = program.solve(-ONE, True)
    return combine(node("lt", 0, 0), result[0].fact, ring.UNIT.fact) if result else None
