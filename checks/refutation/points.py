"""The search for a point at which one comparison fails: sampling, then climbing from the best samples."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from specbound.checks.refutation import simplex
from specbound.checks.refutation.region import Axis, Recipe, Region, changed
from specbound.checks.refutation.screen import Budget, Number
from specbound.checks.refutation.witnesses import Step, Witness, confirmed, negation, simplified, step_number
from specbound.theory.logic.terms import BIG_OPERATORS, Term, as_term, exp

_PLAIN_STEPS = [Fraction(whole) ** side for whole in (1, 1, 2, 2, 3, 4, 10, 100) for side in (1, -1)]
# Steps range from 1e-20000 to 1e20000.
_LARGEST_LOGARITHM = 46_000.0
_NOWHERE = -math.inf
_TIES_TRIED = 25
_GLANCE_SAMPLES = 30
# Keeps 0 <= 0 from dividing by zero.
_TINY = exp(-(10**9))


def draw_step(region: Region, spread: float, axis: Axis | None = None) -> Step:
    """A plain number, or a random one whose logarithm is mostly within `spread`, with a heavy tail.

    It is drawn alike for every axis.
    """
    random = region.random
    if not spread or random.random() < 0.25:
        return random.choice(_PLAIN_STEPS)
    scale = spread * random.choice((0.3, 0.3, 1, 1, 1, 4, 30 if spread > 2 else 1))
    return max(-_LARGEST_LOGARITHM, min(random.gauss(0, scale), _LARGEST_LOGARITHM))


def _summands(term: Term) -> list[Term]:
    if term.op in ("add", "sub", "neg"):
        return [part for argument in term.args for part in _summands(argument)]
    return [term]


@lru_cache(maxsize=1024)
def _nesting(term: Term) -> int:
    return (term.op in BIG_OPERATORS) + max(map(_nesting, term.args), default=0)


class Climber:
    """Maximizes a term over a region."""

    def __init__(self, region: Region, height: Term, enough: float = math.inf) -> None:
        self.region, self.enough = region, enough
        self.number = step_number(region)
        self._height = region.screen.compile(height, region.names)
        # The cost of nested sums grows as a power of their length.
        self._longest = 8 if _nesting(height) > 1 else math.inf

    def height(self, recipe: Recipe, values: list[Number] | None = None) -> Any:
        values = values or self.region.locate(recipe, self.number)
        if values is None:
            return _NOWHERE
        if self._longest < math.inf:
            pairs = zip(self.region.axes, values, strict=True)
            if any(axis.integral and abs(value) > self._longest for axis, value in pairs):
                return _NOWHERE
        settled = self.region.screen.settled(self._height(*values))
        return _NOWHERE if settled is None else settled

    def samples(self, count: int, spread: float, budget: Budget) -> Iterator[tuple[Any, Recipe]]:
        step = partial(draw_step, self.region, spread)
        seen = set()
        for _ in range(count):
            drawn = self.region.sample(step, self.number)
            if drawn is not None and drawn[0] not in seen:
                seen.add(drawn[0])
                height = self.height(*drawn)
                if height > _NOWHERE:
                    yield height, drawn[0]
            if budget.is_spent:
                return

    def climb(self, recipe: Recipe, budget: Budget, jumps: int) -> tuple[Any, Recipe]:
        """Try other placements, one variable at a time, then optimize the steps. Ties are not sought."""
        best, random = self.height(recipe), self.region.random
        for _ in range(jumps * len(recipe)):
            if best > self.enough or budget.is_spent:
                return best, recipe
            position = random.randrange(len(recipe))
            placement = self.region.axes[position].draw(random)
            candidate = changed(recipe, position, placement, draw_step(self.region, 3))
            height = self.height(candidate)
            if height > best and height != 0:
                best, recipe = height, candidate
        start = [math.asinh(_logarithm(step)) for _, step in recipe if step is not None]
        if not start:
            return best, recipe

        def objective(coordinates: list[float]) -> Any:
            height = self.height(_with_steps(recipe, coordinates))
            return _NOWHERE if height == 0 else height

        height, top = simplex.maximize(objective, start, random.choice((0.4, -0.4)), self.enough, budget)
        return (height, _with_steps(recipe, top)) if height > best else (best, recipe)


def _logarithm(step: Step) -> float:
    return step if isinstance(step, float) else math.log(step)


def _with_steps(recipe: Recipe, coordinates: list[float]) -> Recipe:
    """The coordinate of a step s is asinh(log(s)), so that a few moves reach any magnitude."""
    limit = math.asinh(_LARGEST_LOGARITHM)
    steps = (math.sinh(max(-limit, min(coordinate, limit))) for coordinate in coordinates)
    return tuple((placement, None if step is None else next(steps)) for placement, step in recipe)


class PointSearch:
    """`unit` is the scale in which a violation is measured, besides the size of the two sides."""

    def __init__(self, region: Region, comparison: Term, unit: Term, budget: Budget, hasty: bool) -> None:
        self.hasty = hasty
        self.region, self.comparison, self.budget = region, comparison, budget
        left, right = comparison.args[::-1] if comparison.op in ("ge", "gt") else comparison.args
        excess = {"eq": abs(left - right), "ne": -abs(left - right)}.get(comparison.op, left - right)
        size = sum(
            map(abs, _summands(left) + _summands(right)),
            as_term(Fraction(1, 10**300)) if region.screen.in_floats else _TINY,
        )
        self.noise = region.screen.noise
        self.relative = Climber(region, excess / size / unit, self.noise)
        self.absolute = Climber(region, excess / unit, self.noise)
        self.ties_left = _TIES_TRIED if comparison.op in ("lt", "gt", "ne") else 0
        self.tried: set[Recipe] = set()

    def glance(self) -> Witness | None:
        """The start of the first round: a few plain numbers."""
        for height, recipe in self.relative.samples(_GLANCE_SAMPLES, 0, self.budget):
            if height > self.noise:
                return self._examine(height, recipe)
        return None

    def run(self, turn: int) -> Witness | None:
        """One round. Later turns look further out, and vary how they climb."""
        climber = self.absolute if turn % 4 == 3 else self.relative
        spreads = (0, 1.5, 5) if turn == 0 else ((1, 3, 8, 2, 100)[turn % 5],)
        count, starts = 30 + 15 * len(self.region.axes), []
        for spread in spreads:
            for height, recipe in climber.samples(count, spread, self.budget.share(0.35)):
                if (witness := self._examine(height, recipe)) is not None:
                    return witness
                if height != 0 and height <= self.noise:
                    starts.append((height, recipe))
        starts.sort(key=lambda start: start[0], reverse=True)
        chosen = starts[:1] + self.region.random.sample(starts, min(len(starts), 2))
        for rank, (_, start) in enumerate(chosen):
            height, recipe = climber.climb(start, self.budget, jumps=0 if rank == 1 else 8)
            if (witness := self._examine(height, recipe, summit=True)) is not None:
                return witness
        return None

    def _examine(self, height: Any, recipe: Recipe, summit: bool = False) -> Witness | None:
        if recipe in self.tried or (self.budget.is_spent and not height > self.noise):
            return None
        if height > self.noise:
            return self._confirm(recipe, self.noise, self.budget.deadline)
        if self.ties_left and height >= (-1e-15 if summit else -self.noise):
            self.ties_left -= not summit
            return self._confirm(recipe, -1e-14 if self.noise else -1e-90, self.budget.deadline)
        if summit and self.noise and height > -self.noise and self.budget.left > 0.2:
            return self._confirm(recipe, height - 1e-15, self.budget.share(0.25).wall_end)
        return None

    def _confirm(self, recipe: Recipe, least: float, deadline: float) -> Witness | None:
        self.tried.add(recipe)
        failure = [negation(self.comparison)]

        def keeps(candidate: Recipe) -> bool:
            return bool(self.relative.height(candidate) > least)

        # Rounding noise in floats must not use up the time: a false alarm gets little of it.
        deadline = min(deadline, Budget(deadline, max(self.budget.left, 0.4)).wall_end)
        plain = simplified(self.region, recipe, keeps, Budget(deadline, 0 if self.hasty else 0.15))
        witness = None if plain in self.tried - {recipe} else confirmed(self.region, plain, failure, deadline)
        self.tried.add(plain)
        if witness is None and plain != recipe:
            witness = confirmed(self.region, recipe, failure, deadline)
        return witness
