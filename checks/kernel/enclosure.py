"""Interval arithmetic on Arb's correctly rounded endpoints.

Only exact points are handed to Arb, and only finite results are accepted, which keeps clear of
the balls that straddle a singularity and of comparisons with NaN.
"""

from collections.abc import Mapping
from fractions import Fraction

from flint import arb, ctx, fmpq

from specbound.checks.kernel.expansion import is_expanded_power
from specbound.checks.kernel.proof import Rejected, demand
from specbound.theory.logic.terms import Term
from specbound.theory.logic.work import spend

PRECISIONS = (80, 320, 1280)
Interval = tuple[arb, arb]
Box = Mapping[Term, tuple[Fraction, Fraction]]


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def _hull(*balls: arb) -> Interval:
    spend(10 + ctx.prec // 16)
    demand(all(ball.is_finite() for ball in balls), "an enclosure is not finite")
    return min(ball.lower() for ball in balls), max(ball.upper() for ball in balls)


def _enclose(term: Term, known: dict[Term, Interval]) -> Interval:
    if term not in known:
        known[term] = _hull(*_extremes(term, known))
    return known[term]


def _extremes(term: Term, known: dict[Term, Interval]) -> list[arb]:
    """Balls whose hull holds every value of the term."""
    if term.op == "num":
        return [_ball(term.value)]
    if term.op == "pi":
        return [arb.pi()]
    if is_expanded_power(term):
        (low, high), exponent = _enclose(term.args[0], known), int(term.args[1].value)
        points = [low, high, arb(0)] if low < 0 < high else [low, high]
        return [point**exponent if exponent else arb(1) for point in points]
    if term.op in ("neg", "exp", "log", "sqrt"):
        low, high = _enclose(term.args[0], known)
        demand(term.op != "log" or low > 0, "a logarithm's argument may not be positive")
        demand(term.op != "sqrt" or low >= 0, "a root's argument may be negative")
        return [-low, -high] if term.op == "neg" else [getattr(end, term.op)() for end in (low, high)]
    if term.op in ("add", "sub", "mul", "div"):
        left, right = (_enclose(argument, known) for argument in term.args)
        demand(term.op != "div" or right[0] > 0 or right[1] < 0, "a divisor may be zero")
        method = "__truediv__" if term.op == "div" else f"__{term.op}__"
        return [getattr(a, method)(b) for a in left for b in right]
    raise Rejected(f"{term.name or term.op} has no enclosure")


def sufficient_precision(smaller: Term, larger: Term, strict: bool, box: Box) -> int | None:
    """The first precision, in bits, at which the two sides' enclosures over the box are in order."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            known = {variable: _hull(*map(_ball, ends)) for variable, ends in box.items()}
            try:
                top, bottom = _enclose(smaller, known)[1], _enclose(larger, known)[0]
            except Rejected:
                continue
            if top < bottom or (not strict and top <= bottom):
                return precision
    return None
