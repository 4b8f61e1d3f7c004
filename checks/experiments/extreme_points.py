"""Numbers for a claim's variables, at the extremes that its own hypotheses allow.

A *scene* gives the objects, and may suggest values for some numbers. The numbers are then chosen one by
one: on the boundary of a hypothesis where one bounds them, and otherwise from a list with negative, zero
and fractional values. Only the hypotheses hold a number back, so a missing one is noticed.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from specbound.checks.experiments.interpretation import (
    UNDEFINED,
    Interpretation,
    OutOfReach,
    Point,
    is_number,
    plain,
)
from specbound.theory.logic.terms import COMPARISONS, Term, sqrt

_TINY = 2**-10
_UNUSUAL = (-1, 0, _TINY, 0.5, 1, 1.5, 2, 16)
_USUAL = (_TINY, 0.125, 0.25, 0.5, 0.75, 1, 2, 3, 4)
_SHARE_ON_A_BOUNDARY = 0.85


def _solutions(side: Term, value: Term) -> Iterator[tuple[str, Term]]:
    """The variables that `side == value` can be solved for, from left to right, each with its value."""
    match side.op, side.args:
        case "sym", ():
            if side.symbol not in value.free:
                yield side.name, value
        case "add", (left, right):
            yield from _solutions(left, value - right)
            yield from _solutions(right, value - left)
        case "mul", (left, right):
            yield from _solutions(left, value / right)
            yield from _solutions(right, value / left)
        case "pow", (base, exponent) if exponent.op == "num" and exponent.value == 2:
            yield from _solutions(base, sqrt(value))


def _boundary(hypothesis: Term, numbers: set[str]) -> tuple[str, Term] | None:
    """The last number that the hypothesis bounds by more than a literal, and where it is then tight."""
    while hypothesis.op in ("forall", "implies"):
        hypothesis = hypothesis.args[-1]
    if hypothesis.op not in COMPARISONS:
        return None
    left, right = hypothesis.args
    solutions = [*_solutions(left, right), *_solutions(right, left)]
    return next(
        ((name, value) for name, value in reversed(solutions) if name in numbers and value.free), None
    )


class ExtremePoints:
    """The points of one claim. Every scene must give the same names to objects."""

    def __init__(
        self, hypotheses: Sequence[Term], conclusion: Term, interpretation: Interpretation, scene: Point
    ) -> None:
        self._interpretation = interpretation
        variables = {
            name for formula in (*hypotheses, conclusion) for name, arity in formula.free if not arity
        }
        numbers = {name for name in variables if is_number(scene.get(name, 0))}
        self._boundaries: dict[str, list[tuple[Term, Term]]] = {name: [] for name in numbers}
        last_bounded = dict.fromkeys(numbers, -1)
        for position, hypothesis in enumerate(hypotheses):
            if boundary := _boundary(hypothesis, numbers):
                name, value = boundary
                self._boundaries[name].append((hypothesis, value))
                last_bounded[name] = position
        self._order = sorted(numbers, key=lambda name: (last_bounded[name], name))
        # A hypothesis is tested as soon as its last number is chosen. The key None has those with no number.
        self._tests: dict[str | None, list[Term]] = {name: [] for name in (None, *numbers)}
        for hypothesis in hypotheses:
            last = next((name for name in reversed(self._order) if (name, 0) in hypothesis.free), None)
            self._tests[last].append(hypothesis)

    def complete(self, scene: Point, turn: int) -> Point | None:
        """The scene with numbers at which no hypothesis is false, or None if this attempt finds none.

        In turn, each number roams: it takes the least unusual value allowed, or the greatest, or any.
        """
        random, point = Random(turn), dict(scene)
        cycle, place = divmod(turn, len(self._order) + 1)
        roaming = [None, *self._order][place]
        unusual = [_UNUSUAL, _UNUSUAL[::-1], random.sample(_UNUSUAL, len(_UNUSUAL))][cycle % 3]
        if not self._passes(None, point):
            return None
        for name in self._order:
            first = unusual if name == roaming else ()
            for candidate in dict.fromkeys(map(plain, [*first, *self._candidates(name, point, random)])):
                point[name] = candidate
                if self._passes(name, point):
                    break
            else:
                return None
        return point

    def _passes(self, name: str | None, point: Point) -> bool:
        try:
            return all(self._interpretation.is_true(hypothesis, point) for hypothesis in self._tests[name])
        except (OutOfReach, OverflowError):
            return False
        except UNDEFINED:
            return True  # Undefined. That is a fault of the claim, unless an earlier hypothesis is false.

    def _candidates(self, name: str, point: Point, random: Random) -> list[float]:
        tight = sorted(set(self._tight_values(name, point)))
        # A strict inequality or a whole number cannot lie on the boundary itself.
        beside = [near for value in tight for near in (value + _TINY, value - _TINY)]
        whole = [near for value in tight for near in (math.floor(value), math.floor(value) + 1)]
        on_a_boundary = [*tight, *beside, *whole]
        suggested = [point[name]] if name in point else []
        usual = random.sample(_USUAL, len(_USUAL))
        if random.random() < _SHARE_ON_A_BOUNDARY:
            return [*on_a_boundary, *suggested, *usual, *_UNUSUAL]
        return [*suggested, *usual, *on_a_boundary, *_UNUSUAL]

    def _tight_values(self, name: str, point: Point) -> Iterator[float]:
        for hypothesis, value in self._boundaries[name]:
            if hypothesis in self._tests[name]:
                with suppress(OutOfReach, *UNDEFINED):
                    found = [
                        self._interpretation.value(value, at) for at in self._places(hypothesis, name, point)
                    ]
                    finite = [number for number in found if math.isfinite(number)]
                    yield from (min(finite), max(finite))

    def _places(self, formula: Term, name: str, point: Point) -> Iterator[dict[str, Any]]:
        """The point with each value of the formula's bound variables that meets its premises."""
        if formula.op == "forall":
            for value in self._interpretation.range_of(formula, point):
                yield from self._places(formula.args[0], name, {**point, formula.name: value})
        elif formula.op != "implies":
            yield dict(point)
        elif (name, 0) in formula.args[0].free or self._interpretation.value(formula.args[0], point):
            yield from self._places(formula.args[1], name, point)
