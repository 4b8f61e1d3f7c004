"""Whether a formula holds at a point. Only TRUE, FALSE and UNDEFINED are evidence."""

import math
from collections.abc import Iterable, Iterator
from enum import Enum
from fractions import Fraction

from flint import ctx

from specbound.numerics.terms.rigorous import balls
from specbound.numerics.terms.rigorous.balls import Undecided, Undefined
from specbound.numerics.terms.rigorous.values import Evaluator, Point
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, alike, subterms

# The signs of left minus right that make each comparison true.
SIGNS = {"le": (-1, 0), "lt": (-1,), "ge": (0, 1), "gt": (1,), "eq": (0,), "ne": (-1, 1)}
_MOST_CASES = 10_000


class Truth(Enum):
    TRUE = "true"
    FALSE = "false"
    UNDECIDED = "undecided"
    UNDEFINED = "undefined"

    def __bool__(self) -> bool:
        raise TypeError("compare with Truth.TRUE or Truth.FALSE: an undecided formula is neither")


def truth(formula: Term, point: Point, precision: int = 1024, deadline: float | None = None) -> Truth:
    """Decide a formula at a point, raising the working precision up to `precision` bits.

    Covers comparisons, chains, `integer`, `power_defined`, `implies`, `forall` over integers whose
    premises bound them, and a `summable` that is true. Anything else is UNDECIDED.
    """
    slow = any(part.op == "integral" for part in subterms(formula))
    bits = min(64, precision)
    while bits <= precision:
        with ctx.workprec(bits):
            outcome = _outcome(formula, Evaluator(point, deadline))
        if outcome is not Truth.UNDECIDED or (slow and bits >= 256):
            return outcome
        bits *= 2
    return Truth.UNDECIDED


def _outcome(formula: Term, at: Evaluator) -> Truth:
    try:
        if formula.op == "chain":
            return _all(_outcome(link, at) for link in formula.args)
        if formula.op == "forall":
            cases = (at.binding(formula.symbol, Fraction(k)) for k in bounded_range(formula, at))
            return _all(_outcome(formula.args[0], case) for case in cases)
        if formula.op == "implies":
            return _implication(formula, at)
        return Truth.TRUE if _holds(formula, at) else Truth.FALSE
    except Undefined:
        return Truth.UNDEFINED
    except Undecided:
        return Truth.UNDECIDED


def _all(outcomes: Iterable[Truth]) -> Truth:
    seen = set()
    for outcome in outcomes:
        if outcome is Truth.FALSE:
            return outcome
        seen.add(outcome)
    return next((worst for worst in (Truth.UNDEFINED, Truth.UNDECIDED) if worst in seen), Truth.TRUE)


def _implication(formula: Term, at: Evaluator) -> Truth:
    premise = _outcome(formula.args[0], at)
    if premise in (Truth.FALSE, Truth.UNDEFINED):
        return Truth.TRUE
    conclusion = _outcome(formula.args[1], at)
    return conclusion if Truth.TRUE in (premise, conclusion) else Truth.UNDECIDED


def _holds(formula: Term, at: Evaluator) -> bool:
    if formula.op == "integer":
        return balls.is_integer(at.value(formula.args[0]))
    if formula.op == "power_defined":
        base, exponent = map(at.value, formula.args)
        if balls.sign(base) < 0:
            return balls.is_integer(exponent)
        return balls.sign(base) > 0 or balls.sign(exponent) >= 0
    if formula.op == "summable":
        at.value(Term("series", formula.args))
        return True
    if formula.op not in COMPARISONS:
        raise Undecided
    difference = balls.subtract(*map(at.value, formula.args))
    if not isinstance(difference, Fraction) and alike(*formula.args):
        difference = balls.ZERO
    return balls.sign(difference) in SIGNS[formula.op]


def bounded_range(quantified: Term, at: Evaluator) -> range:
    """Integers outside of which a premise of the formula fails."""
    premises, bound = premises_of(quantified)
    index = Term("sym", name=quantified.name)
    if quantified.value or Term("integer", (index,)) not in premises:
        raise Undecided
    lows = [_end(at.value(limit), -1) for limit in limits_of(index, premises, bound, upper=False)]
    highs = [_end(at.value(limit), 1) for limit in limits_of(index, premises, bound, upper=True)]
    if not lows or not highs or min(highs) - max(lows) > _MOST_CASES:
        raise Undecided
    return range(math.ceil(max(lows)), math.floor(min(highs)) + 1)


def premises_of(quantified: Term) -> tuple[list[Term], set[Symbol]]:
    premises, bound, body = [], set(), quantified
    while body.op in ("forall", "implies"):
        if body.op == "implies":
            premises.append(body.args[0])
        elif body.symbol in bound or any(body.symbol in premise.free for premise in premises):
            break  # The name changes its meaning here.
        else:
            bound.add(body.symbol)
        body = body.args[-1]
    return premises, bound


def limits_of(index: Term, premises: list[Term], bound: set[Symbol], upper: bool) -> Iterator[Term]:
    """Bounds on the index that the premises give, directly or through other bound variables."""
    for premise in premises:
        if premise.op in ("le", "lt", "ge", "gt"):
            near, far = premise.args if (premise.op in ("le", "lt")) == upper else premise.args[::-1]
            if near is index and far.free.isdisjoint(bound):
                yield far
            elif near is index and far.op == "sym":
                yield from limits_of(far, [other for other in premises if other is not premise], bound, upper)


def _end(value: balls.Value, side: int) -> Fraction:
    if isinstance(value, Fraction):
        return value
    return balls.midpoint(value.upper() if side > 0 else value.lower())
