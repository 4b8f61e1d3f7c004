"""Polynomial inequalities by sums of squares.

The goal is denied, and a contradiction is sought: a sum of squares times products of the hypotheses that is
zero, though one of its terms is positive. Atoms count as variables, and roots come with their equations.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import reduce
from itertools import combinations, combinations_with_replacement, islice
from math import comb
from operator import mul

from flint import fmpq_mpoly

from specbound.checks.tactics.algebra import atom_facts, hypotheses, ring, signs
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core import semidefinite
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for
from specbound.checks.tactics.core.facts import Fact, assumed, axiom, by_cases, negation
from specbound.checks.tactics.core.polynomials import Atom, Poly, power
from specbound.checks.tactics.core.semidefinite import Block, GramSystem, Square
from specbound.checks.tactics.moves import cases, roots
from specbound.checks.tactics.moves.encoding import PolynomialRing
from specbound.theory.logic.terms import COMPARISONS, node, subterms

_MAX_VARIABLES, _MAX_VARIABLES_IF_LARGE = 8, 5
_MAX_INEQUALITIES = 10
_MAX_WEIGHTS = 70
_MAX_BASIS = 70
_MAX_EXTRA_DEGREE = 4
# The most work that one program may take: for a first try, and once the search has gone deeper.
_SMALL, _LARGE = 1_000, 25_000
# How many goals of one search may fail with large programs.
_MAX_LARGE = 2
_ALGEBRAIC = {"add", "sub", "neg", "mul", "div", "pow", "sqrt", "abs", "min", "max", *COMPARISONS}


def _is_polynomial(poly: Poly) -> bool:
    algebraic = all(atom.kind not in ("exp", "log", "div") or not atom.term.free for atom in poly.atoms)
    return algebraic and all(exponent > 0 for monomial in poly.terms for _, exponent in monomial)


def _variables_of(poly: Poly) -> list[Atom]:
    inner = [found for atom in poly.atoms if atom.kind == "base" for found in _variables_of(atom.poly)]
    return list(dict.fromkeys([*poly.atoms, *inner]))


def _facts_on(ctx: Context, atom: Atom) -> list[PolyBound]:
    if roots.is_closed_root(atom) and (equation := roots.defining_equation(ctx, atom)):
        return [equation]
    return list(atom_facts.about(ctx, atom) or ()) if atom.kind != "base" else []


def _relevant(goal: Goal) -> tuple[list[Atom], list[PolyBound]]:
    """The variables, and the hypotheses on them, growing from the goal while there is room."""
    ctx, atoms, chosen = goal.ctx, _variables_of(goal.poly), dict[Poly, PolyBound]()
    waiting = sorted(hypotheses.bounds(ctx), key=lambda known: not known.strict)
    for atom in atoms:
        for known in [*_facts_on(ctx, atom), *waiting]:
            own = _variables_of(known.poly)
            new = [other for other in own if other not in atoms]
            if atom in own and _is_polynomial(known.poly) and len(atoms) + len(new) <= _MAX_VARIABLES:
                chosen.setdefault(known.poly, known)
                atoms += new
    return atoms, list(chosen.values())


def _is_homogeneous(poly: fmpq_mpoly) -> bool:
    return len({sum(vector) for vector in poly.monoms()}) <= 1


class _Refutation:
    """The search for a contradiction between the hypotheses and `denial`, the opposite of the goal."""

    def __init__(self, goal: Goal, atoms: list[Atom], known: list[PolyBound]) -> None:
        self.goal, self.denial = goal, assumed(negation(cases.statement(goal)))
        self.ring = PolynomialRing(atoms, [goal.poly, *[each.poly for each in known]])
        units = [self.ring.unit(position) for position in range(len(atoms))]
        signed = [signs.monomial_sign(goal.ctx, unit.lead[0]) for unit in units]
        bounds = [found[1] for found in signed if found]
        bounds += [each for each in known if each.relation != "eq" and not self._is_sign(each, bounds)]
        denied = PolyBound(-goal.poly, relation_for(not goal.strict), lambda _: self.denial)
        self.inequalities = [denied, *bounds[:_MAX_INEQUALITIES]]
        self.encoded = [self.ring.encode(each.poly) for each in self.inequalities]
        # The equation of a root of a positive base holds in normal form, and needs no fact.
        self.equations: list[tuple[fmpq_mpoly, PolyBound | None]] = [
            (self.ring.encode(power(atom, 1)) - self.ring.encode(atom.poly), None)
            for atom in atoms
            if atom.kind == "base"
        ]
        self.equations += [(self.ring.encode(each.poly), each) for each in known if each.relation == "eq"]
        self.homogeneous = all(map(_is_homogeneous, [*self.encoded, *[poly for poly, _ in self.equations]]))
        self._factors: list[tuple[int, ...]] = []

    @staticmethod
    def _is_sign(known: PolyBound, signs_of_units: list[PolyBound]) -> bool:
        """Whether it says no more than the signs of the variables do."""
        positive = {each.poly.atoms[0] for each in signs_of_units if each.poly.lead[1] > 0}
        implied = positive >= {*known.poly.atoms} and all(coefficient > 0 for _, coefficient in known.poly)
        return implied or any(known.poly == each.poly for each in signs_of_units)

    @property
    def least_degree(self) -> int:
        return int(self.encoded[0].total_degree())

    def divided(self, poly: fmpq_mpoly) -> tuple[fmpq_mpoly, list[tuple[fmpq_mpoly, PolyBound | None]]]:
        """The remainder by the equations, and the multiples of them that were taken off."""
        multiples = []
        for divisor, equation in self.equations * (1 if len(self.equations) == 1 else 2):
            quotient, poly = divmod(poly, divisor)
            multiples.append((quotient, equation))
        return poly, multiples

    def reduced(self, poly: fmpq_mpoly) -> fmpq_mpoly:
        return self.divided(poly)[0] if self.equations else poly

    def _block(self, factors: tuple[int, ...], degree: int, strict: bool) -> Block | None:
        weight = reduce(mul, [self.encoded[factor] for factor in factors], self.ring.flint.constant(1))
        spare = degree - int(weight.total_degree())
        if spare < 0 or (self.homogeneous and (spare % 2 or (strict and spare))):
            return None
        degrees = [0] if strict else [spare // 2] if self.homogeneous else range(spare // 2 + 1)
        basis = [each for own in degrees for each in self.ring.monomials(own) if self.reduced(each) == each]
        self._factors.append(factors)
        return Block(len(self._factors) - 1, weight, tuple(basis), strict)

    def _positive_products(self) -> Iterator[tuple[int, ...]]:
        strict = [position for position, each in enumerate(self.inequalities) if each.strict and position]
        leading = () if self.goal.strict else (0,)
        for size in range(_MAX_EXTRA_DEGREE + 1):
            yield from ((*leading, *chosen) for chosen in combinations_with_replacement(strict, size))
            yield from [(0, 0)] if leading and not size else ()

    def blocks(self, degree: int) -> list[Block]:
        variables = len(self.ring.atoms) - self.homogeneous
        if comb(variables + degree // 2, variables) > _MAX_BASIS * (1 + len(self.equations)):
            return []
        positions = range(len(self.inequalities))
        products = (chosen for size in range(5) for chosen in combinations(positions, size))
        squares = filter(None, (self._block(chosen, degree, False) for chosen in products))
        positive = filter(None, (self._block(chosen, degree, True) for chosen in self._positive_products()))
        return [*islice(squares, _MAX_WEIGHTS), *islice(positive, _MAX_WEIGHTS // 2)]

    def written_out(self, squares: list[Square]) -> Fact:
        products = []
        for square in squares:
            factors, root = (
                [self.inequalities[at].fact for at in self._factors[square.block.label]],
                self.ring.decode(square.root),
            )
            if root.value is None:
                products.append((square.scale, [*factors, axiom("square_nonnegative", x=root.term)]))
            elif root.value:
                products.append((square.scale * root.value**2, factors))
        whole = sum(each.scale * each.block.weight * each.root**2 for each in squares)
        multiples = [
            (self.ring.decode(-q).term, known.fact) for q, known in self.divided(whole)[1] if known and q != 0
        ]
        absurdity, statement = (
            ring.conclude(self.goal.ctx, node("lt", 0, 0), products, multiples),
            cases.statement(self.goal),
        )
        holds = assumed(statement)
        return by_cases((holds, holds), (self.denial, Fact(statement, "absurd", [absurdity])))


def _by_squares(goal: Goal, least_cost: int, most_cost: int, most_variables: int) -> Iterator[Reduction]:
    effort = goal.ctx.effort
    if effort.frugal or not _is_polynomial(goal.poly) or not goal.poly.free:
        return
    atoms, known = _relevant(goal)
    if len(atoms) > most_variables or any(atom.body or not _is_polynomial(atom.poly) for atom in atoms):
        return
    refutation = _Refutation(goal, atoms, known)
    degrees = [
        int(poly.total_degree()) for poly in [*refutation.encoded, *[e for e, _ in refutation.equations]]
    ]
    if max(degrees) < 2:
        return

    def spend(work: int) -> float:
        effort.spend(work)
        return min(effort.deadline - time.monotonic(), 1e6)

    start = max(refutation.least_degree, 2)
    for degree in range(start, max(start + _MAX_EXTRA_DEGREE, min(max(degrees), 6) + 2) + 1):
        blocks = refutation.blocks(degree)
        setting_up = sum(len(block.basis) ** 2 for block in blocks) // 3
        if not blocks or setting_up > most_cost // 3:
            return
        effort.spend(setting_up)
        system = GramSystem(blocks, refutation.reduced).pruned()
        if semidefinite.cost(system.blocks) > most_cost:
            return
        if semidefinite.cost(system.blocks) > least_cost and (
            squares := semidefinite.vanishing_squares(system, spend)
        ):
            fact = refutation.written_out(squares)
            yield Reduction([], lambda fact=fact: goal.from_fact(fact), "by a sum of squares")
            return


def small_sum_of_squares(goal: Goal) -> Iterator[Reduction]:
    return _by_squares(goal, 0, _SMALL, _MAX_VARIABLES)


def large_sum_of_squares(goal: Goal) -> Iterator[Reduction]:
    # Unless the claim is algebraic and the goal is among the first, a long polynomial is a wrong turn.
    effort = goal.ctx.effort
    written = [term for formula in effort.written for term in subterms(formula)]
    if effort.large_programs < _MAX_LARGE and all(
        term.op in _ALGEBRAIC or not term.args for term in written if term.free
    ):
        before = effort.spent
        yield from _by_squares(goal, _SMALL, _LARGE, _MAX_VARIABLES_IF_LARGE)
        effort.large_programs += effort.spent - before > _SMALL
