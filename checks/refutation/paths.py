"""The search for a path along which the two sides of a `<~` drift apart."""

from bisect import bisect
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate

from specbound.checks.refutation.asymptotics.limits import PARAMETER, Limits
from specbound.checks.refutation.isolation import tidy
from specbound.checks.refutation.region import STEP, Axis, Recipe, Region, changed
from specbound.checks.refutation.screen import Budget, Number
from specbound.checks.refutation.witnesses import Witness, at
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, as_term, exp, log, sqrt

_T = PARAMETER
_FIXED: dict[Term, float] = {
    as_term(Fraction(text)): weight for text, weight in (("1", 6), ("1/2", 3), ("2", 1), ("1/4", 1))
}
_FIXED |= {as_term(10): 0.3, as_term(Fraction(1, 100)): 0.3, as_term(1000): 0.1}
# Plainest first, each with how often it is drawn.
_STEPS = _FIXED | {_T: 6, 1 / _T: 5, _T**2: 1.5, 1 / _T**2: 1.5, exp(_T): 2.5, exp(-_T): 1.5}
_STEPS |= {sqrt(_T): 0.5, 1 / sqrt(_T): 0.5, _T**3: 0.5, 1 / _T**3: 0.5, log(_T): 0.3, exp(_T**2): 0.3}
_LISTED_STEPS, _CUMULATIVE = list(_STEPS), list(accumulate(_STEPS.values()))
_PLAIN_STEPS = [step for step, weight in _STEPS.items() if weight > 1]
# The ratio is compared at two values of the parameter; the second pair is for paths that floats or
# cancellation put out of reach at the first.
_PROBES = ((2**10, 2**24), (6, 24))
_GLANCE_DRAWS = 15
_SIMPLIFYING_SECONDS = 0.05


class PathSearch:
    def __init__(self, region: Region, problem: Problem, budget: Budget, hasty: bool) -> None:
        self.hasty = hasty
        self.region, self.problem, self.budget = region, problem, budget
        self.sides = [region.screen.compile(side, region.names) for side in problem.claim.args]
        self.limits = Limits(budget.deadline)
        self.numbers = {t: self._numbers(t) for probe in _PROBES for t in probe}
        self.tried: set[Recipe] = set()

    def _numbers(self, t: int) -> Callable[[Term], Number]:
        screen = self.region.screen
        parameter = screen.number(Fraction(t))
        return cache(lambda step: screen.compile(step, [_T.name])(parameter))

    def glance(self) -> Witness | None:
        """The start of the first round."""
        return self._first_of(self._fresh(_GLANCE_DRAWS))

    def run(self, turn: int) -> Witness | None:
        return self._first_of(self._fresh())

    def _first_of(self, recipes: Iterator[Recipe]) -> Witness | None:
        for recipe in recipes:
            if self._refutes(recipe):
                return self._path(recipe if self.hasty else self._simplified(recipe))
            if self.budget.is_spent:
                break
        return None

    def _fresh(self, draws: int = 0) -> Iterator[Recipe]:
        for _ in range(draws or 50 + 50 * len(self.region.axes)):
            drawn = self.region.sample(self._draw_step, self.numbers[_PROBES[1][1]])
            if drawn is not None:
                yield drawn[0]

    def _draw_step(self, axis: Axis) -> Term:
        count = len(_FIXED if axis.name in self.problem.constants else _STEPS)
        weight = self.region.random.random() * _CUMULATIVE[count - 1]
        return _LISTED_STEPS[bisect(_CUMULATIVE, weight, hi=count - 1)]

    def _refutes(self, recipe: Recipe) -> bool:
        if recipe in self.tried:
            return False
        self.tried.add(recipe)
        if not self._looks_divergent(recipe):
            return False
        path = self._path(recipe)
        return (
            not any(path[name].free for name in self.problem.constants if name in path)
            and all(self.limits.holds(tidy(at(formula, path))) for formula in self.region.assumptions)
            and self.limits.outgrows(*[at(side, path) for side in self.problem.claim.args])
        )

    def _looks_divergent(self, recipe: Recipe) -> bool:
        for probe in _PROBES:
            points = [self.region.locate(recipe, self.numbers[t]) for t in probe]
            if points[0] is None or points[1] is None:
                continue
            (a, b), (later_a, later_b) = (
                [side(*point) for side in self.sides] for point in points if point is not None
            )
            if later_a > 0 and later_b <= 0 and b <= 0:
                return True
            growth = self.region.screen.settled(later_a / later_b * b / a) if a > 0 and later_b > 0 else None
            if growth is not None and growth > 0:
                return bool(growth > 1.25)
        return False

    def _path(self, recipe: Recipe) -> Witness:
        path: Witness = {}
        for axis, (placement, step) in zip(self.region.axes, recipe, strict=True):
            term = at(placement.term, path if step is None else {**path, STEP.name: step})
            path[axis.name] = tidy(_without_idle_rounding(tidy(term)))
        return dict(sorted(path.items()))

    def _length(self, recipe: Recipe) -> int:
        return sum(_clutter(term) for term in self._path(recipe).values())

    def _simplified(self, recipe: Recipe) -> Recipe:
        """A shorter path, among its neighbours and among fresh draws."""
        budget, shortest = Budget(self.budget.deadline, _SIMPLIFYING_SECONDS), self._length(recipe)
        seen = set()
        # None stands for the fresh draws.
        for position in [*range(len(recipe)), None, *range(len(recipe)), *range(len(recipe))]:
            for candidate in self._fresh() if position is None else self._neighbours(recipe, position):
                if budget.is_spent:
                    return recipe
                if candidate in seen:
                    continue
                seen.add(candidate)
                promising = self._looks_divergent(candidate) and self._length(candidate) < shortest
                if promising and self._refutes(candidate):
                    recipe, shortest = candidate, self._length(candidate)
        return recipe

    def _neighbours(self, recipe: Recipe, position: int) -> Iterator[Recipe]:
        for placement in self.region.axes[position].placements:
            if placement.term.size <= recipe[position][0].term.size:
                for step in _PLAIN_STEPS if placement.moves else [None]:
                    yield changed(recipe, position, placement, step)


@lru_cache(maxsize=4096)
def _clutter(term: Term) -> int:
    own = 3 if term is _T or term.op in ("exp", "log", "sqrt") else 1
    return own + sum(map(_clutter, term.args))


@lru_cache(maxsize=4096)
def _without_idle_rounding(term: Term) -> Term:
    """The parameter is an integer, so ceil(t) is t."""
    term = term.with_args(map(_without_idle_rounding, term.args))
    return term.args[0] if term.op in ("floor", "ceil") and _is_whole(term.args[0]) else term


def _is_whole(term: Term) -> bool:
    if term.op == "pow":
        return term.args[1].op == "num" and term.args[1].value > 0 and all(map(_is_whole, term.args))
    if term.op in ("add", "sub", "mul"):
        return all(map(_is_whole, term.args))
    return term is _T or (term.op == "num" and term.value.denominator == 1)
