"""Which terms are whole numbers, and what that adds to a strict inequality."""

from __future__ import annotations

from fractions import Fraction

from specbound.checks.tactics.algebra import counting, normal_form, ring, signs
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, found, remembered
from specbound.checks.tactics.core.facts import Fact, axiom, combine, deferred, flipped, whole_number
from specbound.checks.tactics.core.operands import is_unknown
from specbound.checks.tactics.core.polynomials import Poly, fraction
from specbound.numerics.terms.rigorous import Undecided, Undefined, enclose
from specbound.theory.logic.terms import Term, as_term, canonical, eq, integer, node


def _transported(equation: Fact, fact: Fact) -> Fact:
    x, y = equation.formula.args
    return fact if x is y else axiom("integer_congruence", equation, fact, x=x, y=y)


def _joined(law: str, first: Fact, second: Fact) -> Fact:
    return axiom(law, first, second, x=first.formula.args[0], y=second.formula.args[0])


def _sum_of_products(ctx: Context, poly: Poly) -> Fact | None:
    """That some term with this normal form is an integer."""
    if any(c.q != 1 or any(e.denominator != 1 or not 0 < e < 20 for _, e in m) for m, c in poly):
        return None
    atoms = {atom: _directly(ctx, atom.term) for atom in poly.atoms}
    if not all(atoms.values()):
        return None
    result = None
    for monomial, coefficient in poly:
        factors = [fact for atom, e in monomial for fact in [atoms[atom]] * int(e) if fact]
        product = factors.pop() if factors and coefficient == 1 else whole_number(fraction(coefficient))
        for factor in factors:
            product = _joined("integer_mul", product, factor)
        result = _joined("integer_add", result, product) if result else product
    return result or whole_number(0)


def _as_power(ctx: Context, term: Term) -> Fact | None:
    """`exp(n*log(2))` is the normal form of `2^n`."""
    exponent = normal_form.normalize(ctx, term.args[0])
    for atom in exponent.atoms:
        parts = exponent.linear_in(atom) if atom.kind == "log" and not atom.term.free else None
        if parts and not parts[1]:
            written = atom.term.args[0] ** parts[0].term
            known = _directly(ctx, written)
            return known and _transported(ring.conclude(ctx, eq(written, term)), known)
    return None


@remembered(found, inherited=True)
def _directly(ctx: Context, term: Term) -> Fact | None:
    if known := ctx.facts.get(canonical(integer(term))):
        return known
    if term.op == "num":
        return whole_number(term) if term.value.denominator == 1 else None
    if term.op in ("floor", "ceil"):
        return axiom(f"integer_{term.op}", x=term.args[0])
    if term.op == "sub" and any(side.op == "pow" for side in term.args):
        # The normal form of a power is an exponential, which hides that it is whole.
        x, y = term.args
        known = _directly(ctx, x + -1 * y)
        return known and _transported(combine(eq(x + -1 * y, term)), known)
    if term.op == "exp":
        return _as_power(ctx, term)
    if term.op == "factorial":
        return counting.from_lemma(ctx, "factorial-whole", term)
    if term.op in ("add", "mul", "pow", "min", "max"):
        first = whole(ctx, term.args[0])
        second = first and whole(ctx, term.args[1])
        if not first or not second:
            return None
        if term.op in ("add", "mul"):
            return _joined(f"integer_{term.op}", first, second)
        if term.op == "pow":
            natural = signs.compare(ctx, node("le", 0, term.args[1]))
            return natural and axiom("integer_power", first, second, natural, x=term.args[0], n=term.args[1])
        sides = (first, second)
        return normal_form.over_branches(
            term, lambda side, equation: _transported(flipped(equation), sides[side])
        )
    if not is_unknown(term):
        return None
    if known := matching.backwards(ctx, integer(term)):
        return known
    equation = matching.unfolding(ctx, term)
    value = equation and whole(ctx, equation.formula.args[1])
    return _transported(flipped(equation), value) if equation and value else None


@remembered(found, inherited=True)
def whole(ctx: Context, term: Term) -> Fact | None:
    """`integer(term)`."""
    if known := _directly(ctx, term):
        return known
    poly = normal_form.normalize(ctx, term)
    fact = _sum_of_products(ctx, poly)
    for given in () if fact else ctx.integers:
        if rest := _sum_of_products(ctx, poly - normal_form.normalize(ctx, given.formula.args[0])):
            fact = _joined("integer_add", given, rest)
            break
    return fact and _transported(ring.conclude(ctx, eq(fact.formula.args[0], term)), fact)


def strengthened(ctx: Context, fact: Fact) -> Fact | None:
    """`a + 1 <= b` from `a < b`, if `b - a` is a whole number."""
    if fact.formula.op not in ("lt", "gt") or not (ctx.integers or ctx.universals or _rounds(fact.formula)):
        return None
    gap = ring.gap_term(fact.formula)
    known = whole(ctx, gap)
    if known is None:
        return None
    return axiom("integer_gap", whole_number(0), known, combine(node("lt", 0, gap), fact), x=0, y=gap)


def _rounds(formula: Term) -> bool:
    return any(side.op in ("floor", "ceil") for side in formula.args)


def exact_rounding(ctx: Context, term: Term) -> Fact | None:
    """The value of a floor or ceiling whose argument is a whole number or is closed."""
    x, upward = term.args[0], term.op == "ceil"
    value: Term | None = x if whole(ctx, x) else None
    if value is None and not normal_form.normalize(ctx, x).free:
        value = _closed_value(node(term.op, normal_form.normalize(ctx, x).term))
    if value is None:
        return None
    ends = (value - 1 < x, x <= value) if upward else (value <= x, x < value + 1)
    low, high = (signs.compare(ctx, end) for end in ends)
    own, other = whole(ctx, term), whole(ctx, value)
    if not (low and high and own and other):
        return None
    laws = [axiom(name, x=x) for name in (("ceil_ge", "ceil_lt") if upward else ("floor_gt", "floor_le"))]

    def at_most(small: Fact, large: Fact, *reasons: Fact) -> Fact:
        a, b = small.formula.args[0], large.formula.args[0]
        successor = _joined("integer_add", large, whole_number(1))
        return combine(
            a <= b, axiom("integer_gap", small, successor, combine(a < b + 1, *reasons), x=a, y=b + 1)
        )

    both = at_most(own, other, laws[1], high), at_most(other, own, laws[0], low)
    return deferred(eq(term, value), lambda: axiom("antisymmetry", *both, x=term, y=value))


def _closed_value(term: Term) -> Term | None:
    try:
        value = enclose(term, {})
    except (Undefined, Undecided):
        return None
    return as_term(value) if isinstance(value, Fraction) else None
