"""Coordinates for the assumed region, in which its boundaries and its far ends are easy to reach.

The variables are placed one after another. Each is put on a landmark, such as the boundary of an
assumption given the earlier variables, or a positive step away from one.
"""

import operator
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from random import Random
from typing import Any, TypeAlias

from specbound.checks.refutation.isolation import roots, tidy
from specbound.checks.refutation.screen import Number, Screen
from specbound.theory.logic.terms import COMPARISONS, Term, as_term, ceil, exp, floor, subterms, var

STEP = var("#step")
_STEP_SYMBOL = STEP.symbol
_ZERO, _ONE = as_term(0), as_term(1)
_E_AND_ITS_INVERSE = exp(1), exp(-1)
_TRIES = 12
_Function: TypeAlias = Callable[..., Number]


class Placement:
    """A variable as a term in the `earlier` ones and `STEP`. It meets the assumption `on` with equality."""

    def __init__(self, term: Term, on: Term | None, earlier: Sequence[str], screen: Screen) -> None:
        self.term, self.on, self._earlier, self._screen = term, on, earlier, screen
        self.moves = _STEP_SYMBOL in term.free

    @cached_property
    def value(self) -> Callable[..., Number]:
        return self._screen.compile(self.term, [*self._earlier, STEP.name])


# A placement and a step for each variable. What a step is, is up to the caller.
Recipe: TypeAlias = tuple[tuple[Placement, Any], ...]


class Axis:
    """One variable, with the assumptions that can be tested once it has its value."""

    def __init__(
        self,
        names: Sequence[str],
        assumptions: list[Term],
        features: list[tuple[Term, Term]],
        integral: bool,
        screen: Screen,
    ) -> None:
        self.name, self.integral = names[-1], integral
        self._x, self._screen, self._earlier = var(self.name), screen, names[:-1]
        self._tests = [_test(formula, names, screen) for formula in assumptions]
        self._weights: dict[tuple[Term, Term | None], float] = {}
        equations = [formula for formula in assumptions if formula.op == "eq" and self._roots(*formula.args)]
        self.determined = bool(equations)
        if equations:
            self._weights = {(root, equations[0]): 1 for root in self._roots(*equations[0].args)}
        else:
            self._add_landmarks(assumptions, features)
        self.placements = [self.placement(*key) for key in self._weights]
        self._cumulative = list(accumulate(self._weights.values()))

    def placement(self, term: Term, on: Term | None = None) -> Placement:
        return Placement(term, on, self._earlier, self._screen)

    def _roots(self, left: Term, right: Term) -> list[Term]:
        known = {(name, 0) for name in self._earlier}
        return [root for root in roots(left, right, self._x) if root.free <= known]

    def _add_landmarks(self, assumptions: list[Term], features: list[tuple[Term, Term]]) -> None:
        for formula in assumptions:
            for root in self._roots(*formula.args) if formula.op in COMPARISONS else []:
                self._add(root, 4, formula)
        self._add(_ZERO, 2)
        self._add(_ONE, 0.4)
        for landmark in [root for pair in features for root in self._roots(*pair)][:6]:
            self._add(landmark, 0.4)
        for name in self._earlier[-4:]:
            self._add(var(name), 0.4)
        for constant in () if self.integral else _E_AND_ITS_INVERSE:
            self._weights[constant, None] = 0.05

    def _add(self, mark: Term, weight: float, boundary: Term | None = None) -> None:
        for key in _around(mark, self.integral, boundary):
            self._weights[key] = max(self._weights.get(key, 0), weight)

    def draw(self, random: Random) -> Placement:
        weight = random.random() * self._cumulative[-1]
        return self.placements[bisect(self._cumulative, weight, hi=len(self.placements) - 1)]

    def place(self, placement: Placement, earlier: list[Number], step: Number) -> Number | None:
        value = placement.value(*earlier, step)
        for formula, compare, left, right in self._tests:
            if formula is not placement.on and not compare(left(*earlier, value), right(*earlier, value)):
                return None
        return value if self._screen.is_finite(value) else None


@lru_cache(maxsize=1024)
def _around(mark: Term, integral: bool, boundary: Term | None) -> Sequence[tuple[Term, Term | None]]:
    """Terms on either side of a landmark or on it, each with the assumption that it meets with equality."""
    up, down = (ceil, floor) if integral else (as_term, as_term)
    choices: list[tuple[Term, Term | None]] = [(down(mark) + up(STEP), None), (up(mark) - up(STEP), None)]
    if mark.free:
        choices += [(up(mark * (1 + STEP)), None), (down(mark / (1 + STEP)), None)]
    if boundary is None or boundary.op in ("le", "ge"):
        choices += [(up(mark), None), (down(mark), None)] if integral else [(mark, boundary)]
    return [(tidy(term), on) for term, on in choices]


def _test(
    formula: Term, names: Sequence[str], screen: Screen
) -> tuple[Term, _Function, _Function, _Function]:
    """The formula, with its comparison and its two sides as functions."""
    is_integer = formula.op == "integer"
    left, right = (floor(formula.args[0]), formula.args[0]) if is_integer else formula.args
    compare = operator.eq if is_integer else getattr(operator, formula.op)
    return formula, compare, screen.compile(left, names), screen.compile(right, names)


class Region:
    """`subject` lists the terms of the claim. The variables named in `first` are placed before the rest."""

    def __init__(
        self,
        assumptions: Iterable[Term],
        subject: Sequence[Term],
        random: Random,
        first: Iterable[str] = (),
        wide: bool = False,
    ) -> None:
        self.assumptions, self.random = tuple(assumptions), random
        self.screen = Screen([*self.assumptions, *subject], wide)
        names = sorted({name for term in (*self.assumptions, *subject) for name, _ in term.free})
        integers = {formula.args[0] for formula in self.assumptions if formula.op == "integer"}
        pending = [
            formula
            for formula in self.assumptions
            if (formula.op in COMPARISONS and formula.args[0] is not formula.args[1])
            or (formula.op == "integer" and formula.args[0].op != "sym")
        ]
        self.names = _order(names, pending, set(first), integers, random)
        features = list(dict.fromkeys(_features(subject)))
        self.axes = []
        for count, name in enumerate(self.names, 1):
            known = {(earlier, 0) for earlier in self.names[:count]}
            own = [formula for formula in pending if (name, 0) in formula.free and formula.free <= known]
            self.axes.append(Axis(self.names[:count], own, features, var(name) in integers, self.screen))

    def sample(
        self, draw_step: Callable[[Axis], Any], number: Callable[[Any], Number]
    ) -> tuple[Recipe, list[Number]] | None:
        """A random recipe that passes the assumptions, with its point. `number` gives a step's value."""
        recipe: list[tuple[Placement, Any]] = []
        values: list[Number] = []
        for axis in self.axes:
            for _ in range(_TRIES):
                placement = axis.draw(self.random)
                step = draw_step(axis) if placement.moves else None
                value = axis.place(placement, values, None if step is None else number(step))
                if value is not None:
                    break
            else:
                return None
            recipe.append((placement, step))
            values.append(value)
        return tuple(recipe), values

    def locate(self, recipe: Recipe, number: Callable[[Any], Number]) -> list[Number] | None:
        values: list[Number] = []
        for axis, (placement, step) in zip(self.axes, recipe, strict=True):
            value = axis.place(placement, values, None if step is None else number(step))
            if value is None:
                return None
            values.append(value)
        return values


def changed(recipe: Recipe, position: int, placement: Placement, step: Any) -> Recipe:
    return (*recipe[:position], (placement, step if placement.moves else None), *recipe[position + 1 :])


def _order(
    names: list[str], assumptions: list[Term], first: set[str], integers: set[Term], random: Random
) -> list[str]:
    """Last comes a variable for which its assumptions can be solved, and so on backwards."""

    def suitability(name: str) -> tuple[Any, ...]:
        x = var(name)
        shared = [formula for formula in assumptions if x.symbol in formula.free and len(formula.free) > 1]
        solved = [
            formula
            for formula in shared
            if formula.op != "integer" and roots(formula.args[0], formula.args[1], x)
        ]
        determined = any(formula.op == "eq" for formula in solved)
        alone = sum(x in formula.args for formula in solved)
        real_root = determined and x not in integers
        return name not in first, real_root, determined, len(solved) - len(shared), alone > 0, random.random()

    order: list[str] = []
    while len(order) < len(names):
        order.insert(0, max((name for name in names if name not in order), key=suitability))
        assumptions = [formula for formula in assumptions if (order[0], 0) not in formula.free]
    return order


def _features(subject: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """Pairs of terms that are equal where the claim has a kink, a pole or a vanishing logarithm."""
    for part in (part for term in subject for part in subterms(term)):
        if part.op in ("min", "max"):
            yield part.args[0], part.args[1]
        elif part.op in ("div", "abs", "sqrt", "log"):
            yield part.args[-1], _ZERO
        if part.op in ("log", "ceil", "floor"):
            yield part.args[0], _ONE
