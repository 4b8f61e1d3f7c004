"""Sums of monomials in atoms, where the exponent of a positive atom may be any rational."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from math import floor, lcm
from operator import add, mul
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from specbound.checks.tactics.core.caching import cached_property
from specbound.theory.logic.terms import Symbol, Term, as_term

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple["Atom", Exponent], ...]
Scalar: TypeAlias = "int | Fraction | fmpq"
# The natural exponents of a monomial, one for each variable.
_Vector: TypeAlias = tuple[int, ...]

_MAX_PRODUCT_TERMS = 20_000
_MAX_BITS = 12_000
_TERMS_PER_GROUP = 24
_EXPLICIT = {"pi", "base", "abs", "min", "max", "floor", "ceil", "log", "div", "exp", "sqrt", "pow"}
_UNIT = fmpq(1)
_serials = count(1)


class TooLarge(Exception):
    """An expansion would not fit any reasonable budget."""


class Atom(int):
    """A subterm that is not expanded. It is an int, its serial number, so that monomials sort quickly.

    `kind` is the term's operator, or "base" for a sum or a prime that stands under a negative or
    fractional power or in a logarithm. `args` are the normal forms of its numeric arguments.
    """

    term: Term
    kind: str
    args: tuple[Poly, ...]
    # For a sum, product or integral of an explicit body: its variable and the body's normal form.
    body: tuple[Atom, Poly] | None = None

    def __new__(cls, term: Term, kind: str, args: tuple[Poly, ...] = ()) -> Atom:
        atom = super().__new__(cls, next(_serials))
        atom.term, atom.kind, atom.args = term, kind, args
        return atom

    @cached_property
    def key(self) -> str:
        """An order that does not depend on which atom was met first."""
        return repr(self.term)

    @property
    def is_explicit(self) -> bool:
        """Whether its value can be computed from those of its parts. Any other atom is an unknown."""
        return self.kind in _EXPLICIT or self.body is not None

    @cached_property
    def poly(self) -> Poly:
        return self.args[0] if self.kind == "base" else power(self, 1)

    def __repr__(self) -> str:
        return self.key


def rational(value: Scalar) -> fmpq:
    if isinstance(value, fmpq):
        return value
    return fmpq(value) if isinstance(value, int) else fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


class _Ratio(Fraction):
    """A fraction that is quick to hash, since monomials are dictionary keys."""

    stored_hash: int

    def __hash__(self) -> int:  # type: ignore[override]
        return self.stored_hash


@lru_cache(maxsize=4096)
def _quotient(numerator: int, denominator: int) -> Exponent:
    if numerator % denominator == 0:
        return numerator // denominator
    ratio = _Ratio(numerator, denominator)
    ratio.stored_hash = hash(Fraction(numerator, denominator))
    return ratio


def exponent_of(value: Scalar) -> Exponent:
    if type(value) is int or type(value) is _Ratio:
        return value
    return _quotient(int(value.numerator), int(value.denominator))


@lru_cache(maxsize=4096)
def _exponent_sum(first: Exponent, second: Exponent) -> Exponent:
    return exponent_of(first + second)


@lru_cache(maxsize=4096)
def _exponent_product(first: Exponent, second: Exponent) -> Exponent:
    return exponent_of(first * second)


def times(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    if first[-1][0] < second[0][0]:
        return first + second
    if second[-1][0] < first[0][0]:
        return second + first
    exponents = dict(first)
    for atom, exponent in second:
        if atom not in exponents:
            exponents[atom] = exponent
        elif total := _exponent_sum(exponents[atom], exponent):
            exponents[atom] = total
        else:
            del exponents[atom]
    return tuple(sorted(exponents.items()))


def raised(monomial: Monomial, exponent: Exponent) -> Monomial:
    return tuple([(atom, _exponent_product(own, exponent)) for atom, own in monomial]) if exponent else ()


def factor_term(atom: Atom, exponent: Exponent) -> Term:
    return atom.term if exponent == 1 else atom.term**exponent


def monomial_key(monomial: Monomial) -> tuple[Exponent, list[tuple[str, Exponent]]]:
    """A term order: by degree, then lexicographic."""
    degree: Exponent = 0
    factors = []
    for atom, exponent in monomial:
        degree = _exponent_sum(degree, exponent)
        factors.append((atom.key, exponent))
    factors.sort(reverse=True)
    return degree, factors


class Poly:
    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms

    @staticmethod
    def of(items: Iterable[tuple[Monomial, fmpq]]) -> Poly:
        terms: dict[Monomial, fmpq] = {}
        for monomial, coefficient in items:
            terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
        if not all(terms.values()):
            terms = {monomial: coefficient for monomial, coefficient in terms.items() if coefficient}
        return Poly(terms)

    def __iter__(self) -> Iterator[tuple[Monomial, fmpq]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms))

    def __repr__(self) -> str:
        return repr(self.term)

    def __add__(self, other: Poly | Scalar) -> Poly:
        terms = self.terms.copy()
        for monomial, coefficient in (other if isinstance(other, Poly) else constant(other)).terms.items():
            terms[monomial] = terms[monomial] + coefficient if monomial in terms else coefficient
            if not terms[monomial]:
                del terms[monomial]
        return Poly(terms)

    def __neg__(self) -> Poly:
        return self._negated

    @cached_property
    def _negated(self) -> Poly:
        return Poly({monomial: -coefficient for monomial, coefficient in self.terms.items()})

    def __sub__(self, other: Poly | Scalar) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | Scalar) -> Poly:
        if not isinstance(other, Poly):
            if other in (1, -1):
                return self if other == 1 else -self
            scale = rational(other)
            return Poly(
                {monomial: coefficient * scale for monomial, coefficient in self.terms.items()}
                if scale
                else {}
            )
        if len(self.terms) * len(other.terms) > _MAX_PRODUCT_TERMS:
            raise TooLarge
        if self is ONE or other is ONE:
            return other if self is ONE else self
        return Poly.of([(times(m, n), a * b) for m, a in self.terms.items() for n, b in other.terms.items()])

    def __pow__(self, exponent: int) -> Poly:
        if exponent == 1:
            return self
        height = max((c.height_bits() for _, c in self), default=0)
        if exponent * height > _MAX_BITS:
            raise TooLarge
        if len(self) == 1:
            return Poly({raised(m, exponent): c**exponent for m, c in self})
        return reduce(mul, [self] * exponent, ONE)

    def shifted(self, monomial: Monomial) -> Poly:
        """The product with a monomial."""
        return (
            Poly({times(own, monomial): coefficient for own, coefficient in self.terms.items()})
            if monomial
            else self
        )

    @property
    def value(self) -> fmpq | None:
        """The rational that this is, if it is one."""
        if not self.terms:
            return fmpq(0)
        return self.terms.get(()) if len(self.terms) == 1 else None

    @cached_property
    def atom(self) -> Atom | None:
        """The atom that this is, if it is one."""
        lone = len(self.terms) == 1 == len(self.atoms) and self.terms.get(((self.atoms[0], 1),)) == 1
        return self.atoms[0] if lone else None

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for monomial in self.terms for atom, _ in monomial})

    @cached_property
    def is_added(self) -> dict[Monomial, bool]:
        """For each monomial, whether its coefficient is positive."""
        return {monomial: coefficient > 0 for monomial, coefficient in self.terms.items()}

    @cached_property
    def deep_atoms(self) -> list[Atom]:
        """Also the atoms in the arguments of atoms, inner ones first."""
        inner = [found for atom in self.atoms for argument in atom.args for found in argument.deep_atoms]
        return sorted({*self.atoms, *inner})

    @cached_property
    def free(self) -> frozenset[Symbol]:
        return frozenset().union(*[atom.term.free for atom in self.atoms])

    @cached_property
    def lead(self) -> tuple[Monomial, fmpq]:
        return max(self, key=lambda item: monomial_key(item[0]))

    @cached_property
    def term(self) -> Term:
        """Positive terms first, in groups so that a long sum is not deeply nested."""
        if len(self.terms) == 1:
            return monomial_term(*next(iter(self)))
        items = sorted(self, key=lambda item: (item[1] > 0, monomial_key(item[0])), reverse=True)
        starts = range(0, len(items), _TERMS_PER_GROUP)
        groups = [_sum_term(items[start : start + _TERMS_PER_GROUP]) for start in starts]
        return reduce(add, groups) if groups else as_term(0)

    def grouped(self, inside: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
        """The coefficient of each monomial in the chosen atoms."""
        groups: dict[Monomial, dict[Monomial, fmpq]] = {}
        chosen = {atom for atom in self.atoms if inside(atom)}
        for monomial, coefficient in self.terms.items():
            inner: Monomial = ()
            outer: Monomial = ()
            for factor in monomial:
                if factor[0] in chosen:
                    inner += (factor,)
                else:
                    outer += (factor,)
            groups.setdefault(inner, {})[outer] = coefficient
        return {inner: Poly(terms) for inner, terms in groups.items()}

    def by_power(self, atom: Atom) -> dict[Exponent, Poly]:
        groups = self.grouped(lambda other: other == atom)
        return {inner[0][1] if inner else 0: coefficient for inner, coefficient in groups.items()}

    def linear_in(self, atom: Atom) -> tuple[Poly, Poly] | None:
        """`(slope, rest)` with `self == slope * atom + rest`."""
        powers = self.by_power(atom)
        return (powers[1], powers.get(0, ZERO)) if powers.keys() - {0} == {1} else None

    @cached_property
    def tidy(self) -> Poly:
        """With whole powers of bases multiplied out, and all whole powers of primes."""
        untidy = [
            atom
            for monomial in self.terms
            for atom, e in monomial
            if atom.kind == "base"
            and (e.numerator >= e.denominator or (e.numerator < 0 and atom.term.op == "num"))
        ]
        if not untidy:
            return self
        atom, pieces = max(untidy), []
        for exponent, coefficient in self.by_power(atom).items():
            whole = floor(exponent) if atom.term.op == "num" else max(floor(exponent), 0)
            unit = atom.poly if whole >= 0 else constant(1 / atom.term.value)
            pieces.append(coefficient * unit ** abs(whole) * power(atom, exponent - whole))
        return total(pieces).tidy

    @cached_property
    def cleared(self) -> tuple[Poly, Monomial]:
        """`(numerator, content)` whose product this is: no atom divides the numerator or is below a bar."""
        numerator = self.tidy
        content: Monomial = ()
        # Multiplying out one base can bring in the atoms of another, so this takes a few rounds.
        for _ in range(8):
            tables = [dict(monomial) for monomial in numerator.terms]
            lowest = [(atom, min(table.get(atom, 0) for table in tables)) for atom in numerator.atoms]
            common = tuple(factor for factor in lowest if factor[1])
            if not common:
                break
            numerator, content = numerator.shifted(raised(common, -1)).tidy, times(content, common)
        return numerator, content

    @property
    def vanishes(self) -> bool:
        return not self or (any(atom.kind == "base" for atom in self.atoms) and not self.cleared[0])

    @cached_property
    def factors(self) -> tuple[fmpq, Monomial, list[tuple[Poly, int]]]:
        """A number, a monomial and irreducible sums with multiplicities, whose product this is."""
        numerator, content = self.cleared
        if numerator.value is not None:
            return numerator.value, content, []
        atoms = sorted(numerator.atoms, key=lambda atom: atom.key)
        tables = [dict(monomial) for monomial in numerator.terms]
        roots = [lcm(*[table.get(atom, 0).denominator for table in tables]) for atom in atoms]
        columns = [
            [int(_exponent_product(table.get(atom, 0), root)) for table in tables]
            for atom, root in zip(atoms, roots, strict=True)
        ]
        if min(map(min, columns)) < 0 or max(map(max, columns)) > 200:
            return fmpq(1), content, [(numerator, 1)]
        vectors = zip(*columns, strict=True)
        scale, found = _factored(tuple(zip(vectors, map(str, numerator.terms.values()), strict=True)))

        def restored(vector: _Vector) -> Monomial:
            triples = zip(atoms, vector, roots, strict=True)
            return tuple(sorted([(a, e if root == 1 else _quotient(e, root)) for a, e, root in triples if e]))

        return scale, content, [(Poly({restored(v): c for v, c in part}), n) for part, n in found]


@lru_cache(maxsize=1024)
def _factored(
    terms: tuple[tuple[_Vector, str], ...],
) -> tuple[fmpq, list[tuple[list[tuple[_Vector, fmpq]], int]]]:
    """Coefficients come as text, which hashes faster than an `fmpq`."""
    ring = fmpq_mpoly_ctx.get(("x", len(terms[0][0])), "lex")
    scale, found = ring.from_dict({vector: fmpq(coefficient) for vector, coefficient in terms}).factor()
    return scale, [([(tuple(map(int, v)), c) for v, c in part.terms()], int(n)) for part, n in found]


def constant(value: Scalar) -> Poly:
    if type(value) is Fraction and value.denominator == 1:
        value = value.numerator
    return single((), value) if value else Poly({})


def single(monomial: Monomial, coefficient: Scalar = 1) -> Poly:
    if type(coefficient) is int:
        return _whole_multiple(monomial, coefficient)
    value = rational(coefficient)
    return _whole_multiple(monomial, 1) if value == _UNIT else Poly({monomial: value})


@lru_cache(maxsize=4096)
def _whole_multiple(monomial: Monomial, coefficient: int) -> Poly:
    """These recur throughout a search, and one object for each shares what it has worked out."""
    return Poly({monomial: fmpq(coefficient)})


def power(atom: Atom, exponent: Exponent) -> Poly:
    return _whole_multiple(((atom, exponent_of(exponent)),) if exponent else (), 1)


ZERO, ONE = constant(0), constant(1)


def total(polys: Iterable[Poly]) -> Poly:
    return Poly.of(item for poly in polys for item in poly)


def monomial_term(monomial: Monomial, coefficient: fmpq) -> Term:
    ordered = monomial if len(monomial) < 2 else sorted(monomial, key=lambda factor: factor[0].key)
    factors = [factor_term(atom, exponent) for atom, exponent in ordered]
    if not factors or coefficient != 1:
        factors.insert(0, as_term(int(coefficient.p) if coefficient.q == 1 else fraction(coefficient)))
    return reduce(mul, factors)


def _sum_term(items: list[tuple[Monomial, fmpq]]) -> Term:
    result = monomial_term(*items[0])
    for monomial, coefficient in items[1:]:
        piece = monomial_term(monomial, abs(coefficient))
        result = result + piece if coefficient > 0 else result - piece
    return result


def _fraction_step(monomial: Monomial) -> Poly | None:
    exponents = dict(monomial)
    below = [atom for atom, exponent in monomial if exponent <= -1]
    for atom in below:
        lead, scale = atom.poly.lead
        if atom.kind == "base" and lead and all(exponents.get(a, 0) >= e for a, e in lead):
            rest = single(lead, scale) - atom.poly
            return (power(atom, 1) + rest).shifted(times(monomial, raised(lead, -1))) * (1 / scale)
    for position, first in enumerate(below):
        for second in below[:position]:
            ratio = first.poly.lead[1] / second.poly.lead[1]
            if gap := (first.poly - second.poly * ratio).value:
                return (power(first, 1) - power(second, 1) * ratio).shifted(monomial) * (1 / gap)
    return None


def partial_fractions(poly: Poly) -> Poly:
    """An equal sum in which `p/(p+2)` is `1 - 2/(p+2)`, so that equal exponents look alike."""
    for _ in range(40):
        steps = [(monomial, coefficient, _fraction_step(monomial)) for monomial, coefficient in poly]
        if all(step is None for _, _, step in steps):
            break
        poly = total(single(m, c) if step is None else step * c for m, c, step in steps).tidy
    return poly
