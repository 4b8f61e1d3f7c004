"""The sign oracle: quick, complete only for the obvious, and safe to call while normalizing."""

from __future__ import annotations

from functools import reduce
from operator import mul

from specbound.checks.kernel.enclosure import sufficient_precision
from specbound.checks.kernel.expansion import MAX_EXPONENT
from specbound.checks.tactics.algebra import atom_facts, linear, normal_form, positivity, ring
from specbound.checks.tactics.core.context import Context, PolyBound, found, remembered
from specbound.checks.tactics.core.facts import Fact, axiom, combine
from specbound.checks.tactics.core.polynomials import (
    Atom,
    Exponent,
    Monomial,
    Poly,
    Scalar,
    factor_term,
    fraction,
    power,
    raised,
    single,
)
from specbound.theory.logic.terms import Term, alike, as_term, canonical, eq, exp, log, node

_LONGEST_SQUARED = 100

# A sign, and the bound on the quantity times that sign.
Signed = tuple[int, PolyBound]


def enclosable(poly: Poly) -> Term | None:
    """The sum in the operations that the kernel can enclose."""
    result = as_term(0)
    for monomial, coefficient in poly:
        factors = [as_term(fraction(coefficient))]
        for atom, exponent in monomial:
            inner = enclosable(atom.args[0]) if atom.kind in ("base", "log", "exp") else None
            if inner is None and atom.kind not in ("pi", "sym"):
                return None
            value = atom.term if inner is None else inner if atom.kind == "base" else node(atom.kind, inner)
            natural = exponent.denominator == 1 and 0 < exponent <= MAX_EXPONENT
            factors.append(value**exponent if natural else exp(exponent * log(value)))
        result += reduce(mul, factors)
    return result


def by_enclosure(ctx: Context, poly: Poly) -> PolyBound | None:
    term = enclosable(poly)
    if term is None or sufficient_precision(as_term(0), term, True, {}) is None:
        return None
    enclosed = Fact(node("lt", 0, term), "enclose")
    return PolyBound(poly, "lt", lambda formula: ring.restate(ctx, enclosed, formula))


def square(ctx: Context, poly: Poly) -> PolyBound:
    """The square of a sum, which is positive if the sum is known not to vanish."""
    distinct = nonzero(ctx, poly)
    if distinct:
        fact = axiom("square_positive", distinct, x=poly.term, y=0)
    else:
        fact = axiom("square_nonnegative", x=poly.term)
    relation = "lt" if distinct else "le"
    return PolyBound((poly * poly).tidy, relation, lambda formula: ring.restate(ctx, fact, formula))


def _factor_sign(ctx: Context, atom: Atom, exponent: Exponent) -> Signed | None:
    known = sign(ctx, atom.poly)
    if known and exponent == 1:
        return known
    if known and known[0] > 0 and known[1].strict:
        return 1, PolyBound(
            power(atom, exponent),
            "lt",
            lambda _: axiom("power_positive", known[1].fact, x=atom.term, y=exponent),
        )
    if exponent.denominator != 1:
        return None
    if exponent % 2 == 0:
        return 1, square(ctx, power(atom, exponent // 2))
    if known:
        return known[0], ring.product_bound(ctx, known[1], square(ctx, power(atom, (exponent - 1) // 2)))
    return None


def _is_strict(signed: Signed | None) -> bool:
    return signed is not None and signed[1].strict


@remembered(_is_strict, inherited=True)
def monomial_sign(ctx: Context, monomial: Monomial) -> Signed | None:
    if len(monomial) == 1:
        return _factor_sign(ctx, *monomial[0])
    direction, bounds = 1, []
    for factor in monomial:
        known = monomial_sign(ctx, (factor,))
        if known is None:
            return None
        direction *= known[0]
        bounds.append(known[1])
    return direction, ring.derived(ctx, single(monomial, direction), [(1, bounds)])


def _term_by_term(ctx: Context, poly: Poly) -> PolyBound | None:
    products = []
    for monomial, coefficient in poly:
        known = monomial_sign(ctx, monomial) if monomial else (1, ring.UNIT)
        if known is None or (known[0] > 0) != poly.is_added[monomial]:
            return None
        products.append((abs(coefficient), [known[1]]))
    return ring.derived(ctx, poly, products)


def _by_factors(ctx: Context, poly: Poly, strict: bool) -> PolyBound | None:
    scale, content, sums = poly.factors
    if not scale:
        return None if strict else ring.derived(ctx, poly, [])
    is_irreducible = not content and len(sums) == 1 and sums[0][1] == 1
    if is_irreducible or any(
        len(part) > _LONGEST_SQUARED and multiplicity > 1 for part, multiplicity in sums
    ):
        return None
    signed = [monomial_sign(ctx, content)] if content else []
    for part, multiplicity in sums:
        signed += [(1, square(ctx, part))] * (multiplicity // 2)
        signed += [sign(ctx, part)] if multiplicity % 2 else []
    known = [item for item in signed if item]
    if len(known) < len(signed) or reduce(mul, [direction for direction, _ in known], scale) < 0:
        return None
    return ring.derived(ctx, poly, [(abs(scale), [factor for _, factor in known])])


@remembered(found, inherited=True)
def bound(ctx: Context, poly: Poly, strict: bool) -> PolyBound | None:
    """`0 <= poly`, or `0 < poly`, from signs, linear arithmetic and a few products."""
    ctx.effort.spend(2)
    if poly.value is not None:
        products: list[tuple[Scalar, list[PolyBound]]] = [(poly.value, [])] if poly.value else []
        return ring.derived(ctx, poly, products) if poly.value > 0 or not (strict or poly.value) else None
    # An enclosure of exp(1) would be restated by means of its own positivity.
    exponential = poly.atom is not None and poly.atom.kind == "exp"
    if not poly.free and not exponential and (enclosed := by_enclosure(ctx, poly)):
        return enclosed
    if not strict and (stronger := _known(ctx, poly)):
        return stronger
    lone = poly.atom or (-poly).atom
    ways = [
        lambda: atom_facts.evident_sign(ctx, lone, poly, strict) if lone else _term_by_term(ctx, poly),
        lambda: linear.combination(ctx, poly, strict, linear.PLAIN),
        lambda: None if lone else _by_factors(ctx, poly, strict),
        lambda: linear.combination(ctx, poly, strict, linear.SHORT),
    ]
    for way in ways:
        result = way()
        if result and (result.strict or not strict):
            return result
    return None


def _known(ctx: Context, poly: Poly, strict: bool = True) -> PolyBound | None:
    return ctx.lasting.get((bound.__wrapped__, poly, strict))  # type: ignore[attr-defined]


def record(ctx: Context, result: PolyBound) -> None:
    ctx.lasting.setdefault((bound.__wrapped__, result.poly, result.strict), result)  # type: ignore[attr-defined]


def _signed(ctx: Context, poly: Poly, strict: bool) -> Signed | None:
    if known := _known(ctx, -poly):
        return -1, known
    for direction in (1, -1):
        if result := bound(ctx, poly * direction, strict):
            return direction, result
    return None


def sign(ctx: Context, poly: Poly) -> Signed | None:
    """The strongest of `> 0`, `< 0`, `>= 0` and `<= 0` that is evident."""
    if known := _known(ctx, poly):
        return 1, known
    weak = _signed(ctx, poly, False)
    if weak is None or weak[1].strict:
        return weak
    stronger = bound(ctx, poly * weak[0], True)
    return (weak[0], stronger) if stronger else weak


def strict_sign(ctx: Context, poly: Poly) -> int:
    known = sign(ctx, poly)
    if known is None or not known[1].strict:
        return 0
    record(ctx, known[1])
    return known[0]


def positive_atom(ctx: Context, atom: Atom) -> Fact | None:
    result = bound(ctx, atom.poly, True)
    return result.fact if result else None


def positive_part(ctx: Context, poly: Poly, part: Poly, scale: Scalar, monomial: Monomial) -> bool:
    """Whether `part`, which is `poly` over a number and a positive monomial, is positive."""
    whole, inverse = bound(ctx, poly, True), monomial_sign(ctx, raised(monomial, -1))
    if whole and inverse:
        record(ctx, ring.derived(ctx, part, [(1 / scale, [whole, inverse[1]])]))
    return bool(whole and inverse)


def compare(ctx: Context, formula: Term) -> Fact | None:
    """An inequality between terms, if the oracle sees it."""
    if known := ctx.facts.get(canonical(formula)):
        return known
    small, large = formula.args if formula.op in ("le", "lt") else formula.args[::-1]
    fact = positivity.nonnegative(ctx, large) if small is as_term(0) else None
    if fact and (fact.formula.op == "lt" or formula.op in ("le", "ge")):
        return fact if alike(fact.formula, formula) else combine(formula, fact)
    result = bound(ctx, normal_form.normalize(ctx, ring.gap_term(formula)), formula.op in ("lt", "gt"))
    return ring.restate(ctx, result.fact, formula) if result else None


def vanishing(ctx: Context, term: Term) -> Fact | None:
    """`term == 0`."""
    if normal_form.normalize(ctx, term).vanishes:
        return ring.conclude(ctx, eq(term, 0))
    below = compare(ctx, term <= 0)
    above = below and compare(ctx, node("le", 0, term))
    return axiom("antisymmetry", below, above, x=term, y=0) if below and above else None


def _from_square(ctx: Context, term: Term, factors: list[Fact], weight: Scalar = 1) -> Fact:
    positive = ring.conclude(ctx, node("lt", 0, (term - 0) ** 2), [(weight, factors)])
    return axiom("ne_of_square", positive, x=term, y=0)


@remembered(found, inherited=True)
def nonzero(ctx: Context, poly: Poly) -> Fact | None:
    """`poly.term != 0`."""
    if (known := sign(ctx, poly)) and known[1].strict:
        return _from_square(ctx, poly.term, [known[1].fact] * 2)
    scale, content, sums = poly.factors
    parts = [
        *[(power(atom, exponent), atom.poly, 1) for atom, exponent in content],
        *[(p, p, n) for p, n in sums],
    ]
    if not scale or len(parts) != 1 or parts[0][1] != poly:
        squares = [_positive_square(ctx, whole, part) for whole, part, n in parts for _ in range(n)]
        factors = [fact for fact in squares if fact]
        return (
            _from_square(ctx, poly.term, factors, scale**2)
            if scale and len(factors) == len(squares)
            else None
        )
    for distinct in ctx.nonzeros:
        x, y = distinct.formula.args
        scale, content, sums = normal_form.normalize(ctx, x - y).factors
        others = [(part, n - (part == poly)) for part, n in sums]
        if others != sums or any(atom.poly == poly and exponent >= 1 for atom, exponent in content):
            cofactor = reduce(mul, [part**n for part, n in others], single(content, scale))
            cofactor = cofactor if others != sums else cofactor * power(normal_form.base_atom(ctx, poly), -1)
            product = ring.conclude(ctx, eq(x - y, cofactor.term * poly.term))
            return axiom("nonzero_factor", distinct, product, x=x, y=y, c=cofactor.term, z=poly.term)
    return None


def _positive_square(ctx: Context, whole: Poly, part: Poly) -> Fact | None:
    """`0 < whole^2` for a factor `whole` that is `part` or a power of it."""
    distinct = nonzero(ctx, part)
    if distinct is None:
        return None
    if whole == part:
        return axiom("square_positive", distinct, x=part.term, y=0)
    ((atom, exponent),) = whole.lead[0]
    if positive := positive_atom(ctx, atom):
        return axiom("power_positive", positive, x=atom.term, y=2 * exponent)
    if exponent.denominator != 1:
        return None
    factor = axiom("square_positive", distinct, x=part.term, y=0)
    if exponent < 0:
        inverse = factor_term(atom, -1)
        unit = axiom("ne_of_square", combine(node("lt", 0, (as_term(1) - 0) ** 2), ring.UNIT.fact), x=1, y=0)
        product = ring.conclude(ctx, eq(as_term(1) - 0, atom.term * inverse))
        distinct = axiom("nonzero_factor", unit, product, x=1, y=0, c=atom.term, z=inverse)
        factor = axiom("square_positive", distinct, x=inverse, y=0)
    return ring.conclude(ctx, node("lt", 0, whole.term**2), [(1, [factor] * abs(int(exponent)))])


def nonzero_term(ctx: Context, term: Term) -> Fact | None:
    """`term != 0`."""
    if (positive := positivity.nonnegative(ctx, term)) and positive.formula.op == "lt":
        return _from_square(ctx, term, [positive, positive])
    poly = normal_form.normalize(ctx, term)
    distinct = nonzero(ctx, poly)
    if distinct is None or poly.term is term:
        return distinct
    return _from_square(ctx, term, [axiom("square_positive", distinct, x=poly.term, y=0)])
