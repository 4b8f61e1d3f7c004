"""From a recipe that looks promising to an exact point, as simple as possible, and its confirmation."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq

from specbound.checks.refutation.asymptotics.limits import Limits
from specbound.checks.refutation.isolation import tidy
from specbound.checks.refutation.region import STEP, Recipe, Region, changed
from specbound.checks.refutation.screen import PRECISION, Budget, Number
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, balls, enclose, truth
from specbound.theory.logic.terms import Term, as_term, substitute
from specbound.theory.syntax.printing import show

# A closed term for each variable: a number, unless only an irrational one will do.
Witness: TypeAlias = dict[str, Term]
# A step is an exact Fraction, or a float that holds its logarithm.
Step: TypeAlias = Fraction | float

_OPPOSITE = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}
_PLAIN = [
    Fraction(text) for text in ("1", "0", "2", "1/2", "-1", "3", "4", "3/2", "1/4", "10", "1/10", "100")
]
_DIGITS = (1, 2, 3, 4, 6, 8, 11, 14, 17)


def step_number(region: Region) -> Callable[[Step], Number]:
    screen = region.screen
    return lambda step: screen.exp(step) if isinstance(step, float) else screen.number(step)


def at(term: Term, witness: Mapping[str, Term]) -> Term:
    return substitute(term, {(name, 0): value for name, value in witness.items()})


def holds(formula: Term, witness: Witness, deadline: float) -> bool:
    """True only if the formula is defined and true at the point."""
    closed = at(formula, witness)
    outcome = truth(closed, {}, 4096, deadline)
    # Balls cannot show that two irrational numbers are equal; the normal form of constants can.
    return outcome is Truth.TRUE or (outcome is Truth.UNDECIDED and Limits(deadline).holds(closed))


def negation(comparison: Term) -> Term:
    return Term(_OPPOSITE[comparison.op], comparison.args)


def confirmed(region: Region, recipe: Recipe, formulas: Iterable[Term], deadline: float) -> Witness | None:
    """An exact point at or next to the recipe's where the assumptions and the formulas certainly hold."""
    required = [*region.assumptions, *formulas]
    for witness in _exact_points(region, recipe):
        if all(holds(formula, witness, deadline) for formula in required):
            return dict(sorted(witness.items()))
    return None


def _exact_points(region: Region, recipe: Recipe) -> Iterator[Witness]:
    """Irrational coordinates are first rounded, to a side that the assumptions allow, then kept."""
    seen = []
    for digits in (2, 6, 20, None):
        witness: Witness = {}
        for axis, (placement, step) in zip(region.axes, recipe, strict=True):
            exact = _exact_step(region, step) if step is not None else 0
            value = tidy(at(placement.term, {**witness, STEP.name: as_term(exact)}))
            if value.op != "num" and digits and not axis.determined:
                value = _rounded_inside(region, witness, axis.name, value, digits)
            witness[axis.name] = value
        if witness not in seen:
            seen.append(witness)
            yield witness


def _exact_step(region: Region, step: Step) -> Fraction:
    if isinstance(step, Fraction):
        return step
    return rounded(region.screen.fraction(region.screen.exp(step)), 18)


def _rounded_inside(region: Region, earlier: Witness, name: str, value: Term, digits: int) -> Term:
    try:
        centre = balls.midpoint(enclose(value, {}, PRECISION))
    except (Undecided, Undefined):
        return value
    known = {(placed, 0) for placed in (*earlier, name)}
    own = [formula for formula in region.assumptions if (name, 0) in formula.free and formula.free <= known]
    for direction in (math.ceil, math.floor):
        near = as_term(rounded(centre, digits, direction))
        if all(truth(at(formula, {**earlier, name: near}), {}, 256) is Truth.TRUE for formula in own):
            return near
    return value


def _magnitude(value: Fraction) -> int:
    return math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))


def rounded(value: Fraction, digits: int, direction: Callable[[Fraction], int] = round) -> Fraction:
    if not value:
        return value
    unit = Fraction(10) ** (_magnitude(value) - digits + 1)
    return direction(value / unit) * unit


def simplified(region: Region, recipe: Recipe, keeps: Callable[[Recipe], bool], budget: Budget) -> Recipe:
    """Give each variable in turn the plainest value with which the recipe still `keeps` its property."""
    for position in [*range(len(recipe))] * 2:
        if not region.axes[position].determined and budget.left > 0:
            recipe = next(filter(keeps, _plainer(region, recipe, position)), recipe)
    return recipe


def _plainer(region: Region, recipe: Recipe, position: int) -> Iterator[Recipe]:
    axis, (placement, step) = region.axes[position], recipe[position]
    values = region.locate(recipe, step_number(region))
    if values is None:
        return
    try:
        value = region.screen.fraction(values[position])
    except Undecided:
        return
    outright = axis.placement(STEP)

    def placed(numbers: Iterable[Fraction]) -> Iterator[Recipe]:
        allowed = (number for number in numbers if number.denominator == 1 or not axis.integral)
        return (changed(recipe, position, outright, number) for number in allowed)

    yield from placed(_PLAIN)
    if value:
        size, side = _magnitude(value), 1 if value > 0 else -1
        powers = sorted({size * share // 16 for share in range(1, 17)} | {size + 1}, key=abs)
        yield from placed(side * Fraction(10) ** power for power in powers)
    for digits in _DIGITS:
        yield from placed([value.limit_denominator(12)] if digits == 2 and abs(value) < 3 else [])
        yield from placed(rounded(value, digits, direction) for direction in (math.floor, math.ceil))
        if step is not None and digits > 1:
            yield changed(recipe, position, placement, rounded(_exact_step(region, step), digits - 1))


def written(value: Term) -> str:
    """A short fraction, a decimal, or for an irrational number an expression."""
    if value.op != "num":
        return show(value)
    number = value.value
    if abs(number) < 10**9 and number.denominator <= 16:
        return str(number)
    size = _magnitude(number)
    short = next((digits for digits in range(1, 20) if rounded(number, digits) == number), None)
    if short is None and max(abs(number.numerator), number.denominator) > 10**4000:
        return str(fmpq(number.numerator, number.denominator))  # Python refuses to write such integers.
    if short is None or -6 <= size < 9:
        return show(value)
    digits = str(abs(number) / Fraction(10) ** (size - short + 1))
    return f"{'-' * (number < 0)}{digits[0]}{'.' * (short > 1)}{digits[1:]}e{size}"


def decimal(ball: Number, digits: int) -> str:
    mantissa, _, exponent = ball.str(digits, radius=False).partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{exponent.lstrip('+')}" if exponent else mantissa
