"""Normal forms as FLINT's polynomials, for the moves that compute with long ones."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import lcm
from operator import mul

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from specbound.checks.tactics.core.polynomials import Atom, Poly, exponent_of, power


class PolynomialRing:
    """Polynomials with one variable for each atom, or for the least power of it that occurs."""

    def __init__(self, atoms: Sequence[Atom], polys: Sequence[Poly]) -> None:
        polys = [*polys, *[atom.poly for atom in atoms if atom.kind == "base"]]
        exponents = [dict(monomial) for poly in polys for monomial in poly.terms]
        # Roots come first, so that an equation rewrites their squares and not their bases.
        self.atoms = sorted(atoms, key=lambda atom: (atom.kind not in ("base", "pow"), atom.key))
        self.orders = [lcm(*[table.get(atom, 0).denominator for table in exponents]) for atom in self.atoms]
        self.flint = fmpq_mpoly_ctx.get(("x", len(atoms)), "deglex")

    def unit(self, position: int) -> Poly:
        return power(self.atoms[position], Fraction(1, self.orders[position]))

    def encode(self, poly: Poly) -> fmpq_mpoly:
        pairs = list(zip(self.atoms, self.orders, strict=True))
        return self.flint.from_dict(
            {
                tuple(int(dict(monomial).get(atom, 0) * order) for atom, order in pairs): c
                for monomial, c in poly
            }
        )

    def decode(self, poly: fmpq_mpoly) -> Poly:
        terms = {}
        for vector, coefficient in poly.to_dict().items():
            triples = zip(self.atoms, vector, self.orders, strict=True)
            factors = [(atom, exponent_of(Fraction(int(e), order))) for atom, e, order in triples if e]
            terms[tuple(sorted(factors))] = coefficient
        return Poly(terms)

    def monomials(self, degree: int) -> list[fmpq_mpoly]:
        choices = combinations_with_replacement(self.flint.gens(), degree)
        return [reduce(mul, factors, self.flint.constant(1)) for factors in choices]
