"""Consequences of known facts that linear arithmetic cannot see: their logarithms, powers and enclosures."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from specbound.checks.tactics.algebra import atom_facts, hypotheses, ring, signs, sum_forms
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, PolyBound, found, remembered
from specbound.checks.tactics.core.facts import axiom, congruent
from specbound.checks.tactics.core.operands import differs_only_in_numbers
from specbound.checks.tactics.core.polynomials import Atom, Monomial, Poly, single
from specbound.numerics.terms.rigorous import Undecided, Undefined, enclose
from specbound.theory.logic.terms import eq, node

_ENCLOSURE_BITS = 70


def sides(poly: Poly) -> tuple[Poly, Poly]:
    """`(larger, smaller)` with positive coefficients, whose difference this is."""
    return Poly({m: c for m, c in poly if c > 0}), Poly({m: -c for m, c in poly if c < 0})


@remembered(found)
def enclosures(ctx: Context, monomial: Monomial) -> list[PolyBound] | None:
    """Close rational bounds on a closed monomial such as `log(2)`."""
    if not monomial:
        return []
    poly = single(monomial)
    try:
        value = enclose(poly.term, {})
    except (Undefined, Undecided):
        return []
    if isinstance(value, Fraction):
        return []
    mantissa, exponent = (int(part) for part in value.mid().man_exp())
    surplus = mantissa.bit_length() - _ENCLOSURE_BITS
    if abs(exponent) > 2000:
        return []
    unit = Fraction(2) ** (exponent + surplus)
    steps = mantissa >> surplus if surplus > 0 else mantissa << -surplus
    gaps = [poly - (steps - 1) * unit, -poly + (steps + 2) * unit]
    return [known for gap in gaps if (known := signs.by_enclosure(ctx, gap))]


@remembered(found)
def logarithm(ctx: Context, known: PolyBound) -> PolyBound | None:
    larger, smaller = sides(known.poly)
    positive = signs.bound(ctx, smaller, True) if larger and smaller else None
    if positive is None:
        return None
    x, y = smaller.term, larger.term
    if known.relation == "eq":
        return ring.as_bound(ctx, congruent(node("log", x), {0: ring.restate(ctx, known.fact, eq(x, y))}))
    ordered = ring.restate(ctx, known.fact, node(known.relation, x, y))
    return ring.as_bound(ctx, axiom(f"log_{known.relation}", positive.fact, ordered, x=x, y=y))


@remembered(found)
def _power(ctx: Context, known: PolyBound, exponent: Fraction) -> PolyBound | None:
    larger, smaller = sides(known.poly)
    positive = signs.bound(ctx, smaller, True) if larger and smaller else None
    if positive is None:
        return None
    x, y = smaller.term, larger.term
    premises = [ring.restate(ctx, positive.fact, node("le", 0, x)), ring.restate(ctx, known.fact, x <= y)]
    exponent_sign = ring.restate(ctx, ring.positive_number(exponent), node("le", 0, exponent))
    return ring.as_bound(ctx, axiom("power_le", *premises, exponent_sign, x=x, y=y, z=exponent))


def powers_for(ctx: Context, known: PolyBound, monomial: Monomial) -> Iterator[PolyBound]:
    """A comparison of two monomials, raised so that an atom has the power that it has in `monomial`."""
    if len(known.poly) != 2 or known.relation == "eq" or not known.poly.free:
        return
    wanted = dict(monomial)
    ratios = {abs(Fraction(wanted[a]) / e) for own, _ in known.poly for a, e in own if a in wanted}
    for ratio in sorted(ratios - {1}):
        if ratio < 100 and (result := _power(ctx, known, ratio)):
            yield result


def _equal_atoms(ctx: Context, atom: Atom) -> Iterator[PolyBound]:
    """Congruence: the same family at arguments that the equations make equal."""
    in_equations = {a for known in hypotheses.bounds(ctx) if known.relation == "eq" for a in known.poly.atoms}
    others = {
        a for known in hypotheses.bounds(ctx) for a in known.poly.atoms if a.kind == "sym" and a != atom
    }
    for other in sorted(others):
        if not differs_only_in_numbers(atom.term, other.term):
            continue
        gaps = {i: a - b for i, (a, b) in enumerate(zip(atom.args, other.args, strict=True)) if a != b}
        if all(gap.vanishes or in_equations.intersection(gap.atoms) for gap in gaps.values()):
            zeros = {i: signs.vanishing(ctx, atom.term.args[i] - other.term.args[i]) for i in gaps}
            equations = {
                i: ring.conclude(ctx, eq(atom.term.args[i], other.term.args[i]), equations=[(1, zero)])
                for i, zero in zeros.items()
                if zero
            }
            if len(equations) == len(gaps):
                yield ring.as_bound(ctx, congruent(atom.term, equations))


@remembered()
def for_atom(ctx: Context, atom: Atom) -> list[PolyBound] | None:
    if atom.kind == "log":
        inner = [k for a in atom.args[0].atoms for k in (atom_facts.about(ctx, a) or ())]
        related = [k for k in [*hypotheses.bounds(ctx), *inner] if not k.poly.free.isdisjoint(atom.term.free)]
        return [result for known in related if len(known.poly) <= 6 and (result := logarithm(ctx, known))]
    if atom.kind in ("sum", "product"):
        return [ring.as_bound(ctx, fact) for fact in sum_forms.neighbours(ctx, atom)]
    if atom.kind != "sym":
        return []
    equation = matching.unfolding(ctx, atom.term)
    return [*([ring.as_bound(ctx, equation)] if equation else []), *_equal_atoms(ctx, atom)]
