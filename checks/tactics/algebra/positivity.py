"""Signs read off a term as it is written: sums, products, quotients and powers of nonnegative parts."""

from __future__ import annotations

from fractions import Fraction

from specbound.checks.kernel.expansion import MAX_EXPONENT
from specbound.checks.tactics.algebra import normal_form, ring, signs, sum_forms
from specbound.checks.tactics.core import matching
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import Fact, axiom, combine, weakened, whole_number
from specbound.checks.tactics.core.library import by_lemma
from specbound.theory.logic.signature import is_natural_literal
from specbound.theory.logic.terms import BIG_OPERATORS, Term, as_term, canonical, eq, node


def _strict(fact: Fact | None) -> bool:
    return fact is not None and fact.formula.op == "lt"


def _stated(term: Term, strict: bool) -> Term:
    return node("lt" if strict else "le", 0, term)


def _product(term: Term, first: Fact, second: Fact) -> Fact:
    formula = _stated(term, _strict(first) and _strict(second))
    return Fact(formula, "combine", products=[(Fraction(1), [first, second])])


def even_power(ctx: Context, x: Term, y: Term) -> Fact | None:
    """`0 <= x^y` for an even literal y."""
    if not is_natural_literal(y) or y.value % 2 or not ctx.effort.may_use("even-power-nonnegative"):
        return None
    half = y.value / 2
    natural = combine(node("le", 0, half), *([ring.positive_number(half)] if half else []))
    return by_lemma(
        "even-power-nonnegative",
        whole_number(half),
        natural,
        combine(eq(2 * as_term(half), y)),
        x=x,
        n=half,
        c=y,
    )


def _power(ctx: Context, x: Term, y: Term, base: Fact | None) -> Fact | None:
    if base and _strict(base):
        return axiom("power_positive", base, x=x, y=y)
    if y is as_term(2):
        return axiom("square_nonnegative", x=x)
    if y.op == "num" and y.value > MAX_EXPONENT and (even := even_power(ctx, x, y)):
        return even
    exponent = base and nonnegative(ctx, y)
    return base and exponent and axiom("power_nonnegative", weakened(base), weakened(exponent), x=x, y=y)


def _log_of_more_than_one(term: Term, excess: Fact) -> Fact:
    relation, x = excess.formula.op, term.args[0]
    ordered = axiom(
        f"log_{relation}", ring.positive_number(1), combine(node(relation, 1, x), excess), x=1, y=x
    )
    return combine(node(relation, 0, term), ordered, equations=[(-1, axiom("log_one"))])


def _from_parts(ctx: Context, term: Term) -> Fact | None:
    op = term.op
    if op == "exp":
        return axiom("exp_positive", x=term.args[0])
    if op in BIG_OPERATORS:
        return sum_forms.sign(ctx, term, False)
    if op == "sym":
        equation = matching.unfolding(ctx, term)
        value = equation and nonnegative(ctx, equation.formula.args[1])
        return (
            value and equation and combine(_stated(term, _strict(value)), value, equations=[(-1, equation)])
        )
    if op == "log" and term.args[0].op == "add" and term.args[0].args[0] is as_term(1):
        excess = nonnegative(ctx, term.args[0].args[1])
        return excess and _log_of_more_than_one(term, excess)
    if op not in ("add", "mul", "div", "pow", "sqrt", "min"):
        return None
    x, y = term.args[0], term.args[-1]
    first = nonnegative(ctx, x)
    if op == "pow":
        return _power(ctx, x, y, first)
    if first and op == "sqrt":
        root = _power(ctx, x, as_term(Fraction(1, 2)), first)
        same = axiom("sqrt_power", weakened(first), x=x)
        return root and combine(_stated(term, _strict(root)), root, equations=[(-1, same)])
    second = first and nonnegative(ctx, y)
    if not first or not second:
        return None
    if op == "add":
        return combine(_stated(term, _strict(first) or _strict(second)), first, second)
    if op == "min":
        formula, sides = _stated(term, _strict(first) and _strict(second)), (first, second)
        return normal_form.over_branches(
            term, lambda i, same: combine(formula, sides[i], equations=[(-1, same)])
        )
    if op == "div":
        return _product(term, first, axiom("inverse_positive", second, x=y)) if _strict(second) else None
    return _product(term, first, second)


def _from_oracle(ctx: Context, term: Term) -> Fact | None:
    poly = normal_form.normalize(ctx, term)
    weak = signs.bound(ctx, poly, False)
    best = weak and (weak if weak.strict else signs.bound(ctx, poly, True) or weak)
    return ring.restate(ctx, best.fact, _stated(term, best.strict)) if best else None


def _given(ctx: Context, formula: Term) -> Fact | None:
    fact = ctx.facts.get(canonical(formula)) or (
        matching.backwards(ctx, formula) if formula.args[1].args else None
    )
    return fact if fact is None or fact.formula is formula else combine(formula, fact)


@remembered(_strict, inherited=True)
def nonnegative(ctx: Context, term: Term) -> Fact | None:
    """`0 < term` if that is evident, or else `0 <= term`."""
    if term.op == "num":
        return (
            ring.positive_number(term.value) if term.value > 0 else None if term.value else combine(term <= 0)
        )
    positive, weak = (_given(ctx, _stated(term, strict)) for strict in (True, False))
    if positive:
        return positive
    parts = (weak if term.op == "sym" else None) or _from_parts(ctx, term) or weak
    if _strict(parts) or (parts and term.op != "sym"):
        return parts
    return _from_oracle(ctx, term) or parts
