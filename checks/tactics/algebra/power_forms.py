"""Normal forms of powers whose base is not known to be positive, by the laws in the library."""

from __future__ import annotations

from fractions import Fraction

from specbound.checks.kernel.expansion import MAX_EXPONENT
from specbound.checks.tactics.algebra import counting, normal_form, ring, signs
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import chain, combine, congruent, flipped
from specbound.checks.tactics.core.library import by_lemma
from specbound.checks.tactics.core.polynomials import ONE, Poly, power, raised, single
from specbound.theory.logic.signature import is_natural_literal
from specbound.theory.logic.terms import Term, eq, node


def natural(ctx: Context, term: Term, base: Poly, exponent: Poly) -> normal_form.Opened | None:
    """For a base of unknown sign: a large literal exponent, an even one, or the root of a square."""
    x, y = term.args
    if is_natural_literal(y) and len(base) == 1 and ctx.effort.may_use("power-natural-add"):
        if base.atom is not None and base.atom.term is x:
            return base ** int(y.value), lambda: combine(eq(term, term))
        return normal_form.rewritten(
            ctx, flipped(ring.natural_power_law(x, MAX_EXPONENT, int(y.value) - MAX_EXPONENT))
        )
    is_square = len(base.atoms) == 1 and base == power(base.atoms[0], 2)
    if is_square and exponent * 2 == ONE and ctx.unfolds_at_once:
        law = by_lemma("root-of-square-is-size", x=base.atoms[0].term)
        pairs = enumerate(zip(term.args, law.formula.args[0].args, strict=True))
        same = congruent(term, {place: normal_form.equal(ctx, old, new) for place, (old, new) in pairs})
        return normal_form.rewritten(ctx, chain(same, law))
    half = (exponent * Fraction(1, 2)).term
    if y.free and all(c.q == 1 and c.p % 2 == 0 for _, c in exponent) and ctx.effort.may_use("power-even"):
        premises = None if signs.bound(ctx, base, False) else counting.natural(ctx, half)
        if premises:
            doubled = congruent(term, {1: normal_form.equal(ctx, y, 2 * half)})
            return normal_form.rewritten(ctx, chain(doubled, by_lemma("power-even", *premises, x=x, n=half)))
    return None


def of_monomial(ctx: Context, term: Term, base: Poly) -> normal_form.Opened | None:
    """`(x*y)^n` is `x^n * y^n` for a natural n, which serves where the sign of x is unknown."""
    if len(base) != 1 or not ctx.unfolds_at_once or not base.atoms or not term.args[1].free:
        return None
    first = base.atoms[0]
    is_polynomial = all(exponent % 1 == 0 and exponent > 0 for _, exponent in base.lead[0])
    if first.kind != "sym" or not is_polynomial or signs.sign(ctx, first.poly):
        return None
    rest = base.shifted(((first, -1),))
    premises = None if rest in (ONE, -ONE) else counting.natural(ctx, term.args[1])
    if not premises:
        return None
    factored = congruent(term, {0: normal_form.equal(ctx, term.args[0], first.term * rest.term)})
    law = by_lemma("power-natural-of-product", *premises, x=first.term, y=rest.term, n=term.args[1])
    ctx.doubts += 1
    return normal_form.rewritten(ctx, chain(factored, law))


def without_positive_factor(ctx: Context, term: Term, base: Poly) -> normal_form.Opened | None:
    """`(S/n)^y` is `(1/n)^y * S^y`, so that a lemma about the sum S applies. Cases serve for other bases."""
    if not any(atom.kind == "sum" for atom in base.atoms) or not ctx.effort.may_use("power-of-product"):
        return None
    scale, content, _ = base.factors
    positive = tuple(factor for factor in content if signs.strict_sign(ctx, factor[0].poly) > 0)
    factor, inverse = single(positive, abs(scale)), single(raised(positive, -1), 1 / abs(scale))
    whole, scaling = signs.bound(ctx, base, False), signs.bound(ctx, inverse, True)
    if factor == ONE or not whole or not scaling:
        return None
    rest, exponent = ring.product_bound(ctx, whole, scaling), term.args[1]
    signs.record(ctx, rest)
    conditions = [node("lt", 0, factor.term), node("le", 0, rest.poly.term), node("le", 0, exponent)]
    premises = [fact for condition in conditions if (fact := signs.compare(ctx, condition))]
    if len(premises) < len(conditions):
        return None
    factored = congruent(term, {0: normal_form.equal(ctx, term.args[0], factor.term * rest.poly.term)})
    law = by_lemma("power-of-product", *premises, x=factor.term, y=rest.poly.term, p=exponent)
    ctx.doubts += 1
    return normal_form.rewritten(ctx, chain(factored, law))
