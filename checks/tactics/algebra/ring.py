"""Writes out an identity between normal forms as a `combine` that the kernel can check by expansion.

The difference between the goal and its combination is expanded as the kernel would. What is left is
rewritten to zero by proved equations, whose multipliers complete the line.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from specbound.checks.kernel.expansion import MAX_EXPONENT
from specbound.checks.tactics.algebra import normal_form, signs
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for, remembered
from specbound.checks.tactics.core.facts import (
    Fact,
    Unjustified,
    axiom,
    combine,
    deferred,
    flipped,
    whole_number,
)
from specbound.checks.tactics.core.library import by_lemma
from specbound.checks.tactics.core.polynomials import (
    ONE,
    ZERO,
    Atom,
    Exponent,
    Monomial,
    Poly,
    Scalar,
    constant,
    exponent_of,
    fraction,
    power,
    rational,
    single,
    times,
    total,
)
from specbound.theory.logic.terms import Term, TermLike, alike, as_term, canonical, eq, node

Products = Sequence[tuple[Scalar, Sequence[Fact]]]
Equations = Sequence[tuple[TermLike, Fact]]


def gap_term(comparison: Term) -> Term:
    """The side that a comparison says is larger, less the other."""
    left, right = comparison.args
    return left - right if comparison.op in ("ge", "gt") else right - left


@remembered(lambda result: True)
def _power_law(ctx: Context, atom: Atom, first: Exponent, second: Exponent) -> Fact:
    """`atom^first * atom^second == atom^(first + second)`."""
    values = {"x": atom.term, "y": first, "z": second, "c": first + second}
    exponents = combine(eq(as_term(first) + second, first + second))
    if positive := signs.positive_atom(ctx, atom):
        return axiom("power_add", positive, exponents, **values)
    nonzero = signs.nonzero(ctx, atom.poly)
    if nonzero is None or first.denominator != 1 or second.denominator != 1:
        raise Unjustified(f"the sign of {atom} is not known")
    whole = whole_number(first), whole_number(second)
    return axiom("power_add_integer", nonzero, *whole, exponents, **values)


def natural_power_law(x: Term, first: int, second: int) -> Fact:
    """`x^first * x^second == x^(first + second)`, for a base of any sign."""
    premises = []
    for exponent in (first, second):
        premises += [whole_number(exponent), combine(node("le", 0, exponent), positive_number(exponent))]
    premises.append(combine(eq(as_term(first) + second, first + second)))
    return by_lemma("power-natural-add", *premises, x=x, m=first, n=second, c=first + second)


class _Rewriter:
    """Works on polynomials in the kernel's atoms, called letters here, with natural exponents."""

    def __init__(self, ctx: Context, opens: bool) -> None:
        self.ctx, self.opens = ctx, opens
        self.multipliers: dict[Fact, list[Poly]] = {}
        self._letters: dict[Term, Atom] = {}
        self._expanded: dict[Term, Poly] = {}
        self._factors: dict[Atom, tuple[Atom, Exponent]] = {}

    def expand(self, term: Term) -> Poly:
        if term not in self._expanded:
            self._expanded[term] = self._expand(term)
        return self._expanded[term]

    def _letter(self, term: Term) -> Poly:
        key = canonical(term)
        if key not in self._letters:
            self._letters[key] = letter = Atom(term, "letter")
            atoms, self._factors[letter] = self.ctx.effort.atoms, (letter, 1)
            if term.op == "pow" and term.args[1].op == "num" and key.args[0] in atoms and key not in atoms:
                self._factors[letter] = atoms[key.args[0]], exponent_of(term.args[1].value)
            elif term.op == "pow" and (factor := normal_form.as_factor(self.ctx, term)):
                self._factors[letter] = factor
            elif key in atoms and atoms[key].kind != "base":
                self._factors[letter] = atoms[key], 1
        return power(self._letters[key], 1)

    def _expand(self, term: Term) -> Poly:
        if self.opens and term in self.ctx.unfolded:
            return self._letter(term)
        if term.op == "div" and not (term.args[1].op == "num" and term.args[1].value):
            return self.expand(term.args[0]) * self._letter(node("div", 1, term.args[1]))
        result = normal_form.arithmetic(term, self.expand)
        return self._letter(term) if result is None else result

    def gap(self, comparison: Term) -> Poly:
        return self.expand(gap_term(comparison))

    def _use(self, equation: Fact, multiplier: Poly) -> None:
        self.multipliers.setdefault(equation, []).append(multiplier)

    def _replace(self, rest: Poly, letter: Atom, equation: Fact) -> Poly:
        old, new, pieces = power(letter, 1), self.expand(equation.formula.args[1]), []
        for exponent, coefficient in rest.by_power(letter).items():
            degree = int(exponent)
            pieces.append(coefficient * new**degree)
            self._use(equation, -coefficient * total(old**i * new ** (degree - 1 - i) for i in range(degree)))
        return total(pieces)

    def open_letters(self, rest: Poly) -> Poly:
        """Replace each letter by its normal form."""
        for letter in rest.atoms:
            if equation := normal_form.opening(self.ctx, letter.term):
                rest = self._replace(rest, letter, equation)
        return rest

    def lower_a_large_power(self, rest: Poly, positive_too: bool) -> Poly | None:
        """The kernel takes `x^80` for a letter, though it expands `x^40 * x^40`."""
        for letter in rest.atoms:
            atom, exponent = self._factors[letter]
            is_large = atom.kind != "base" and exponent.denominator == 1 and exponent > MAX_EXPONENT
            if is_large and (positive_too or not signs.positive_atom(self.ctx, atom)):
                law = natural_power_law(atom.term, MAX_EXPONENT, int(exponent) - MAX_EXPONENT)
                return self._replace(rest, letter, flipped(law))
        return None

    def _mergeable(self, monomial: Monomial) -> tuple[Atom, Atom] | None:
        seen: dict[Atom, Atom] = {}
        for letter, degree in monomial:
            atom, exponent = self._factors[letter]
            if atom in seen:
                return seen[atom], letter
            if degree > 1 and exponent != 1:
                return letter, letter
            seen[atom] = letter
        return None

    def merge_powers(self, rest: Poly) -> Poly:
        """Leave each atom one power in each monomial."""
        while True:
            self.ctx.effort.spend(len(rest) // 4)
            pieces, merged = [], False
            for monomial, coefficient in rest:
                pair = self._mergeable(monomial)
                if pair is None:
                    pieces.append(single(monomial, coefficient))
                    continue
                (atom, first), (_, second) = (self._factors[letter] for letter in pair)
                law, merged = _power_law(self.ctx, atom, first, second), True
                others = single(times(times(monomial, ((pair[0], -1),)), ((pair[1], -1),)), coefficient)
                self._use(law, -others)
                pieces.append(others * self.expand(law.formula.args[1]))
            if not merged:
                return rest
            rest = total(pieces)

    def lower_a_base(self, rest: Poly) -> Poly | None:
        """Bring powers of the outermost base that differ by whole numbers down to the lowest of them."""
        bases = {self._factors[letter][0] for letter in rest.atoms}
        for base in sorted((atom for atom in bases if atom.kind == "base"), reverse=True):
            groups = rest.grouped(lambda letter, base=base: self._factors[letter][0] == base)  # type: ignore[misc]
            exponents = {inner: self._factors[inner[0][0]][1] if inner else 0 for inner in groups}
            pieces, lowered = [], False
            for inner, coefficient in groups.items():
                own = exponents[inner]
                drop = min(own - min(e for e in [0, *exponents.values()] if (own - e) % 1 == 0), MAX_EXPONENT)
                if drop:
                    law, lowered = _power_law(self.ctx, base, int(drop), exponent_of(own - drop)), True
                    self._use(law, coefficient)
                    pieces.append(coefficient * self.expand(law.formula.args[0]))
                else:
                    pieces.append(coefficient.shifted(inner))
            if lowered:
                return total(pieces)
        return None

    def cancels(self, rest: Poly) -> bool:
        current: Poly | None = self.open_letters(rest) if self.opens else rest
        while current:
            # The powers of a positive atom merge in one step, so those are lowered last.
            if (lowered := self.lower_a_large_power(current, positive_too=False)) is not None:
                current = lowered
                continue
            current = self.merge_powers(current)
            lowered = self.lower_a_base(current) if current else ZERO
            current = self.lower_a_large_power(current, positive_too=True) if lowered is None else lowered
        return current is not None


def _multiplier(letters: Poly) -> Term:
    """The polynomial with no power that is too large for the kernel to expand."""
    if all(degree <= MAX_EXPONENT for monomial in letters.terms for _, degree in monomial):
        return letters.term
    summands = []
    for monomial, coefficient in letters:
        summand = as_term(fraction(coefficient))
        for letter, degree in monomial:
            for start in range(0, int(degree), MAX_EXPONENT):
                summand *= letter.term ** min(degree - start, MAX_EXPONENT)
        summands.append(summand)
    return sum(summands[1:], summands[0])


def _write_out(ctx: Context, formula: Term, products: Products, equations: Equations, raw: bool) -> Fact:
    for opens in (raw, not raw):
        rewriter = _Rewriter(ctx, opens)
        used = [rewriter.expand(as_term(factor)) * rewriter.gap(fact.formula) for factor, fact in equations]
        for weight, factors in products:
            product = constant(weight)
            for factor in factors:
                product *= rewriter.gap(factor.formula)
            used.append(product)
        try:
            if not rewriter.cancels(rewriter.gap(formula) - total(used)):
                continue
        except Unjustified:
            continue
        extra = [(total(parts), fact) for fact, parts in rewriter.multipliers.items()]
        line = combine(
            formula, equations=[*equations, *[(_multiplier(poly), fact) for poly, fact in extra if poly]]
        )
        line.products = [(fraction(rational(weight)), factors) for weight, factors in products]
        return line
    raise Unjustified(f"the terms of {formula} do not cancel")


def conclude(ctx: Context, formula: Term, products: Products = (), equations: Equations = ()) -> Fact:
    """A comparison that is this combination, up to normal forms."""
    return deferred(formula, lambda: _write_out(ctx, formula, products, equations, raw=True))


def restate(ctx: Context, fact: Fact, formula: Term) -> Fact:
    """The same comparison, rearranged, or weakened from an equation or a strict one."""
    if alike(fact.formula, formula):
        return fact
    if fact.formula.op == "eq":
        return conclude(ctx, formula, equations=[(1, fact)])
    return conclude(ctx, formula, [(1, [fact])])


def as_bound(ctx: Context, fact: Fact) -> PolyBound:
    """A comparison in normal form."""
    poly = normal_form.normalize(ctx, gap_term(fact.formula))
    return PolyBound(poly, canonical(fact.formula).op, lambda formula: restate(ctx, fact, formula))


def derived(
    ctx: Context,
    poly: Poly,
    products: Sequence[tuple[Scalar, Sequence[PolyBound]]],
    equations: Sequence[tuple[Poly, PolyBound]] = (),
    note: str = "",
) -> PolyBound:
    """The bound on `poly` that is this combination of bounds, as strict as they allow."""
    strict = any(all(factor.strict for factor in factors) for _, factors in products)

    def derive(formula: Term) -> Fact:
        inequalities = [(weight, [factor.fact for factor in factors]) for weight, factors in products]
        return _write_out(ctx, formula, inequalities, [(m.term, e.fact) for m, e in equations], raw=False)

    return PolyBound(poly, relation_for(strict), derive, note)


def product_bound(ctx: Context, *factors: PolyBound, weight: Scalar = 1) -> PolyBound:
    if len(factors) == 1 and weight == 1:
        return factors[0]
    poly = constant(weight)
    for factor in factors:
        poly *= factor.poly
    return derived(ctx, poly.tidy, [(weight, factors)])


def divided(ctx: Context, poly: Poly, divisor: PolyBound, multiple: PolyBound) -> PolyBound:
    """A bound on `poly` from one on `divisor * poly`, for a positive divisor."""

    def derive(formula: Term) -> Fact:
        c, x, relation = divisor.poly.term, poly.term, multiple.relation
        scaled = _write_out(ctx, node(relation, 0, c * x), [(1, [multiple.fact])], (), raw=False)
        return axiom(f"cancel_{relation}", divisor.fact, scaled, c=c, x=x)

    return PolyBound(poly, multiple.relation, derive)


def positive_number(value: Fraction | int) -> Fact:
    return Fact(node("lt", 0, value), "combine", products=[(Fraction(value), [])])


UNIT = PolyBound(ONE, "lt", lambda formula: positive_number(1))
