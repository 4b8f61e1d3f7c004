"""Inequalities between quotients of polynomials, by cases on the order of the variables.

The region lies in a cone, whose *generators* are linear forms that the hypotheses make nonnegative. The
number 1 may be one of them. The goal is written as a form in the generators, and is then left to `forms.py`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice
from math import comb
from operator import mul

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from specbound.checks.kernel.expansion import MAX_EXPONENT
from specbound.checks.tactics.algebra import hypotheses, ring, signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context, PolyBound
from specbound.checks.tactics.core.facts import Fact, instantiate
from specbound.checks.tactics.core.polynomials import Poly
from specbound.checks.tactics.moves import forms, roots
from specbound.checks.tactics.moves.encoding import PolynomialRing
from specbound.theory.logic.terms import Term, node

_MAX_GENERATORS = 5
_MAX_ROOTS = 4
_MAX_CHOICES = 60
_MAX_TERMS = 700
# A long proof waits for a later round, in case another move has a short one.
_TERMS_PER_COMPLEXITY = 250

# The coefficients of a linear form, of which the last is its constant term.
Row = tuple[fmpq, ...]


def _linear_facts(ctx: Context, encoding: PolynomialRing) -> dict[Row, PolyBound]:
    units = [encoding.unit(position).lead[0] for position in range(len(encoding.atoms))]
    signed = [found[1] for unit in units if (found := signs.monomial_sign(ctx, unit))]
    given = [known for known in hypotheses.bounds(ctx) if known.relation != "eq"]
    return {
        tuple(known.poly.terms.get(monomial, fmpq(0)) for monomial in [*units, ()]): known
        for known in [*signed, ring.UNIT, *given]
        if known.poly and known.poly.terms.keys() <= {*units, ()}
    }


def _generators(rows: Sequence[Row], size: int) -> tuple[Sequence[Row], fmpq_mat] | None:
    """Independent rows from which the most others follow, and the inverse of their matrix."""
    best, fewest = None, len(rows) + 1
    for chosen in islice(combinations(rows, size), _MAX_CHOICES):
        matrix = fmpq_mat([row[:size] for row in chosen])
        if matrix.det():
            inverse = matrix.inv()
            in_generators = fmpq_mat([row[:size] for row in rows]) * inverse
            lost = sum(min(weights) < 0 for weights in in_generators.tolist())
            if lost < fewest:
                best, fewest = (chosen, inverse), lost
    return best


def _of_polynomial(ctx: Context, poly: Poly, subdivision: forms.Subdivision) -> PolyBound | None:
    if not 0 < len(poly.atoms) <= _MAX_GENERATORS or any(atom.kind != "sym" for atom in poly.atoms):
        return None
    encoding = PolynomialRing(poly.atoms, [poly])
    encoded, facts = encoding.encode(poly), _linear_facts(ctx, encoding)
    degree, size = int(encoded.total_degree()), len(poly.atoms) + 1
    if all(sum(vector) == degree for vector in encoded.monoms()):
        facts, size = {row: known for row, known in facts.items() if not row[-1]}, size - 1
    is_small = degree <= MAX_EXPONENT and comb(degree + size - 1, degree) <= _MAX_TERMS
    cone = _generators(list(facts), size) if is_small and 2 <= size <= _MAX_GENERATORS else None
    if cone is None:
        return None
    generators, inverse = [facts[row] for row in cone[0]], cone[1]
    space = fmpq_mpoly_ctx.get(("y", size), "deglex")
    padded = space.from_dict({(*vector, degree - sum(vector))[:size]: c for vector, c in encoded.terms()})
    settled = subdivision.settle(
        padded.compose(*[sum(map(mul, row, space.gens())) for row in inverse.tolist()])
    )
    if settled is None:
        return None

    def derive(formula: Term) -> Fact:
        general = forms.written_out(settled, [ctx.fresh(f"part{position}") for position in range(size)])
        values = [known.poly.term for known in generators]
        premises = [ring.restate(ctx, known.fact, node("le", 0, known.poly.term)) for known in generators]
        return ring.restate(ctx, instantiate(general, values, premises), formula)

    return PolyBound(poly, "le", derive)


def without_content(ctx: Context, poly: Poly) -> tuple[PolyBound, Poly] | None:
    """A nonnegative monomial and a polynomial, whose product this is."""
    numerator, content = poly.cleared
    signed = signs.monomial_sign(ctx, content) if content else (1, ring.UNIT)
    return signed and (signed[1], numerator * signed[0])


def _by_squaring(ctx: Context, poly: Poly, subdivision: forms.Subdivision) -> PolyBound | None:
    """For a polynomial with square roots, of which the outermost goes on one side."""
    bases = [atom for atom in poly.atoms if atom.kind == "base"]
    powers = poly.by_power(bases[-1]) if 0 < len(bases) <= _MAX_ROOTS else {}
    if powers.keys() != {0, Fraction(1, 2)}:
        return None
    for larger in (powers[0], poly - powers[0]):
        if positive := nonnegative(ctx, larger, subdivision):
            smaller = larger - poly
            ordered = nonnegative(ctx, (larger * larger - smaller * smaller).tidy, subdivision)
            return ordered and roots.by_squares(ctx, positive, smaller, ordered)
    return None


def nonnegative(ctx: Context, poly: Poly, subdivision: forms.Subdivision) -> PolyBound | None:
    """`0 <= poly`, for a quotient of polynomials in a few variables or their roots."""
    if not (parts := without_content(ctx, poly)):
        return None
    content, numerator = parts
    is_evident = all(coefficient > 0 for _, coefficient in numerator)
    found = signs.bound(ctx, numerator, False) if is_evident else None
    found = found or _of_polynomial(ctx, numerator, subdivision) or _by_squaring(ctx, numerator, subdivision)
    return ring.derived(ctx, poly, [(1, [content, found])]) if found and numerator != poly else found


def is_worth_trying(goal: Goal) -> bool:
    is_algebraic = all(atom.kind in ("sym", "base") for atom in goal.poly.deep_atoms)
    return is_algebraic and not goal.strict and not goal.ctx.effort.frugal


def offered(
    goal: Goal, result: PolyBound, subdivision: forms.Subdivision, note: str
) -> Iterator[Reduction | int]:
    yield goal.complexity + subdivision.terms // _TERMS_PER_COMPLEXITY
    yield Reduction([], lambda: result, note)


def order_variables(goal: Goal) -> Iterator[Reduction | int]:
    subdivision = forms.Subdivision(goal.ctx.effort)
    if is_worth_trying(goal) and (result := nonnegative(goal.ctx, goal.poly, subdivision)):
        yield from offered(goal, result, subdivision, "by cases on the order of the variables")
