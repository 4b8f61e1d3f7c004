"""Compares two terms of the same shape part by part, which keeps large formulas out of normal form."""

from __future__ import annotations

from fractions import Fraction

from specbound.checks.tactics import moves
from specbound.checks.tactics.algebra import ring, scopes, sum_forms
from specbound.checks.tactics.analysis import calculus
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, axiom, chain, combine, congruent, noted
from specbound.theory.logic.terms import BIG_OPERATORS, Term, alike, apply, as_term, canonical, eq, node


def _nonnegative(ctx: Context, term: Term) -> Fact | None:
    return subgoals.deepening(ctx, node("le", 0, term), 0)


def _product(ctx: Context, formula: Term, small: tuple[Term, ...], large: tuple[Term, ...]) -> Fact | None:
    """`b1 b2 - a1 a2 = (b1 - a1) b2 + a1 (b2 - a2)`."""
    products = []
    for position, cofactor in enumerate((large[1], small[0])):
        if not alike(small[position], large[position]):
            ordered = _at_most(ctx, small[position], large[position])
            sign = ordered and _nonnegative(ctx, cofactor)
            if not ordered or not sign:
                return None
            products.append((1, [ordered, sign]))
    return ring.conclude(ctx, formula, products)


def _reciprocal(ctx: Context, formula: Term, x: Term, y: Term) -> Fact | None:
    """`1/x <= 1/y` from `0 < y <= x`."""
    ordered = _at_most(ctx, y, x)
    lower = ordered and subgoals.deepening(ctx, node("lt", 0, y), 0)
    if not ordered or not lower:
        return None
    inverses, units = [], []
    for term, positive in ((x, combine(node("lt", 0, x), lower, ordered)), (y, lower)):
        square = ring.conclude(ctx, node("lt", 0, (term - 0) ** 2), [(1, [positive, positive])])
        inverses.append(axiom("inverse_positive", positive, x=term))
        units.append(axiom("inverse", axiom("ne_of_square", square, x=term, y=0), x=term))
    return ring.conclude(ctx, formula, [(1, [ordered, *inverses])], [(1 / y, units[0]), (-(1 / x), units[1])])


def _leaf(ctx: Context, formula: Term) -> Fact | None:
    return _at_most(ctx, *formula.args) if formula.op == "le" else subgoals.deepening(ctx, formula, 0)


def _termwise(ctx: Context, formula: Term) -> Fact | None:
    if formula.op not in ("forall", "implies"):
        return _leaf(ctx, formula)
    inner = scopes.opened(ctx, formula)
    fact = _leaf(inner.ctx, inner.conclusion)
    return fact and inner.close(fact)


def _by_parts(ctx: Context, small: Term, large: Term) -> Fact | None:
    formula, op = small <= large, small.op
    if op in ("add", "sub", "neg", "min", "max"):
        pairs = list(zip(small.args, large.args, strict=True))
        pairs[-1] = pairs[-1][::-1] if op in ("sub", "neg") else pairs[-1]
        parts = [_at_most(ctx, *pair) for pair in pairs]
        facts = [part for part in parts if part]
        if len(facts) < len(parts):
            return None
        if op in ("min", "max"):
            return axiom(
                f"{op}_le", *facts, x=small.args[0], y=small.args[1], u=large.args[0], v=large.args[1]
            )
        return combine(formula, *facts)
    if op == "mul":
        return _product(ctx, formula, small.args, large.args)
    if op == "div" and small.args[0] is large.args[0] is as_term(1):
        return _reciprocal(ctx, formula, small.args[1], large.args[1])
    if op == "div":
        return _product(ctx, formula, *[(t.args[0], 1 / t.args[1]) for t in (small, large)])
    if op in ("exp", "log"):
        return calculus.by_axiom(ctx, f"{op}_le", _leaf, x=small.args[0], y=large.args[0])
    if op == "pow" and alike(small.args[1], large.args[1]):
        return calculus.by_axiom(ctx, "power_le", _leaf, x=small.args[0], y=large.args[0], z=small.args[1])
    if op == "sqrt":
        x, y, half = small.args[0], large.args[0], Fraction(1, 2)
        fact = calculus.by_axiom(ctx, "power_le", _leaf, x=x, y=y, z=half)
        if fact is None:
            return None
        lower, ordered = fact.facts[1:3]
        roots = (
            axiom("sqrt_power", lower, x=x),
            axiom("sqrt_power", combine(node("le", 0, y), lower, ordered), x=y),
        )
        return combine(formula, fact, equations=[(1, roots[0]), (-1, roots[1])])
    if op in BIG_OPERATORS and all(map(alike, small.args[1:], large.args[1:])):
        values = {"f": small.args[0], "g": large.args[0], "a": small.args[1], "b": small.args[2]}
        return calculus.by_axiom(ctx, f"{op}_le", _termwise, **values)
    return None


def _at_most(ctx: Context, small: Term, large: Term) -> Fact | None:
    if alike(small, large):
        return combine(small <= large)
    known = ctx.facts.get(canonical(small <= large))
    by_parts = known or (_by_parts(ctx, small, large) if small.op == large.op else None)
    return by_parts or subgoals.evident(ctx, small <= large) or moves.solve(ctx, small <= large, 0)


def _difference(left: Term, right: Term) -> int:
    if left is right:
        return 0
    if (left.op, left.name, len(left.args)) != (right.op, right.name, len(right.args)) or left.op in (
        "sym",
        "num",
    ):
        return left.size + right.size
    return sum(map(_difference, left.args, right.args))


def similar(formula: Term) -> bool:
    """Whether the two sides are long and mostly the same."""
    return formula.size > 30 and 3 * _difference(*formula.args) < formula.size


def compare(ctx: Context, formula: Term) -> Fact | None:
    if formula.op not in ("le", "ge"):
        return None
    small, large = formula.args if formula.op == "le" else formula.args[::-1]
    fact = _by_parts(ctx, small, large) if small.op == large.op else None
    return fact and noted(fact, "both sides have the same shape, and each part is monotone")


def _equal(ctx: Context, left: Term, right: Term) -> Fact | None:
    return subgoals.deepening(ctx, eq(left, right), 0) or equate(ctx, eq(left, right))


def equate(ctx: Context, formula: Term) -> Fact | None:
    left, right = formula.args
    if (left.op, left.name, len(left.args)) != (right.op, right.name, len(right.args)) or left.op == "num":
        return None
    equations = {}
    for position, (old, new) in enumerate(zip(left.args, right.args, strict=True)):
        if old.op != "lambda" and not alike(old, new):
            equation = _equal(ctx, old, new)
            if equation is None:
                return None
            equations[position] = equation
    result = congruent(left, equations)
    if all(alike(old, new) for old, new in zip(left.args, right.args, strict=True) if old.op == "lambda"):
        return result
    if left.op not in BIG_OPERATORS:
        return None
    middle, span = result.formula.args[1], sum_forms.range_of(ctx, right)
    each = _equal(span.ctx, apply(left.args[0], span.index), apply(right.args[0], span.index))
    ordered = subgoals.evident(ctx, right.args[1] <= right.args[2]) if left.op == "integral" else None
    limits = [ordered] if ordered else sum_forms.whole_limits(ctx, right) if left.op != "integral" else None
    if not each or not limits:
        return None
    return chain(result, sum_forms.law("congruence", middle, *limits, span.everywhere(each), g=right.args[0]))
