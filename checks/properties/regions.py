"""A Hypothesis strategy for the points that satisfy some assumptions.

The variables are drawn one after another. The values at which an assumption is tight cut a variable's line
into points and intervals, and it is drawn from one on which the assumptions hold. So boundaries come up
often, and few draws are thrown away.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, product
from textwrap import shorten
from typing import TYPE_CHECKING, Any, TypeAlias

from specbound import InputError
from specbound.checks.claims.api import problem_from
from specbound.checks.refutation.isolation import roots
from specbound.numerics.terms.floats import compile_term
from specbound.numerics.terms.rigorous import Truth, truth
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import COMPARISONS, Term, integer, subterms, var
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_term

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Point: TypeAlias = dict[str, float]
_Piece: TypeAlias = tuple[float, float]
_DIVISIONS = (2, 4, 10, 100, 10**4, 10**8)
_MOST_DERIVED = 40


def load_hypothesis() -> Any:
    try:
        import hypothesis.strategies
    except ImportError as error:
        raise InputError("property tests need Hypothesis; install it with: pip install hypothesis") from error
    return hypothesis


def points(assume: Any = (), variables: Any = (), magnitude: int = 6) -> SearchStrategy[Point]:
    """A Hypothesis strategy for dictionaries that give each variable a value at which the assumptions hold.

    `assume` is as for `prove`, and `variables` names further, unconstrained ones. An integer variable gets an
    `int`, and any other a `float`. A value lies within about `10**magnitude` of a boundary or of 0, and
    shrinks towards a plain number.
    """
    listed = variables if isinstance(variables, list | tuple | set) else [variables]
    region = SampledRegion(problem_from(["0 == 0"], assume).assume, map(variable_name, listed), magnitude)
    if not region.names:
        raise InputError("the region has no variable; give assumptions, or name some under `variables`")
    return load_hypothesis().strategies.composite(region.draw)()


def variable_name(variable: Any) -> str:
    """The name under which text or a sympy symbol is known in the claim language."""
    term = read_term(str(variable))
    if term.op != "sym" or term.args:
        raise InputError(f"expected a variable; got {str(variable)[:40]!r}")
    return term.name


def exactly(point: Mapping[str, float]) -> dict[str, Fraction]:
    """A float stands for the decimal that it prints as."""
    return {name: Fraction(str(value)) for name, value in point.items()}


def refuse_objects(terms: Iterable[Term]) -> None:
    for term in terms:
        if not is_scalar(term) or any(indices for _, indices in term.free):
            raise InputError(
                f"a property test draws only numbers, and {shorten(show(term), 60)} has a family or "
                f"an object; for a "
                "quantity with one value in each layer, use its identical_layers()"
            )


class SampledRegion:
    """`last` is drawn after every other variable. Those in `short` stay near their bounds."""

    def __init__(
        self,
        assumptions: Sequence[Term],
        names: Iterable[str],
        magnitude: int,
        last: str = "",
        short: Collection[str] = (),
    ) -> None:
        if not isinstance(magnitude, int) or not 1 <= magnitude <= 100:
            raise InputError(f"magnitude must be an integer from 1 to 100; got {magnitude!r}")
        refuse_objects(assumptions)
        for formula in assumptions:
            if not formula.free and truth(formula, {}) is not Truth.TRUE:
                raise InputError(f"the assumption {show(formula)} does not hold")
        self._hypothesis, self.assumptions = load_hypothesis(), tuple(assumptions)
        every = {*names, *(name for formula in assumptions for name, _ in formula.free)}
        defined = {formula.args[0].name for formula in assumptions if formula.op == "eq"}
        self.names = sorted(every, key=lambda name: (name == last, name in defined, name))
        self._magnitudes = {name: 1 if name in short else magnitude for name in every}
        self._own: dict[str, list[Term]] = {}
        pending = [formula for formula in assumptions if formula.free]
        for name in reversed(self.names):
            self._own[name] = [formula for formula in pending if (name, 0) in formula.free]
            pending = [formula for formula in pending if (name, 0) not in formula.free]
            pending += _leaving_room(var(name), self._own[name])[:_MOST_DERIVED]
        self._holds = lru_cache(maxsize=1 << 14)(self._decide)
        self._marks: dict[str, list[Callable[..., float]]] = {}
        edges = [
            part for formulas in self._own.values() for formula in formulas for part in subterms(formula)
        ]
        edges = [part for part in edges if part.op in COMPARISONS]
        for place, name in reversed(list(enumerate(self.names))):
            earlier = self.names[:place]
            found = dict.fromkeys(
                root for edge in edges for root in roots(edge.args[0], edge.args[1], var(name))
            )
            marks = [root for root in found if all(other in earlier for other, _ in root.free)]
            self._marks[name] = [compile_term(mark, earlier) for mark in marks]
            # Where a boundary ends, as the rim of a disc does, is a mark for the earlier variables.
            edges += [
                part.args[0] >= 0
                for mark in marks
                for part in subterms(mark)
                if part.op in ("sqrt", "pow", "log")
            ]

    def draw(self, draw: Callable[[Any], Any]) -> Point:
        point: Point = {}
        for name in self.names:
            point[name] = self.draw_one(draw, name, point)
        return point

    def draw_one(self, draw: Callable[[Any], Any], name: str, point: Point) -> float:
        """A value for one variable, given those before it."""
        earlier = {other: point[other] for other in self.names[: self.names.index(name)]}
        is_whole = integer(var(name)) in self._own[name]
        marks = [mark(*map(float, earlier.values())) for mark in self._marks[name]]
        marks = [_rounded(mark) for mark in marks if math.isfinite(mark)]
        linked = {other for formula in self._own[name] for other, _ in formula.free}
        known = tuple((other, value) for other, value in earlier.items() if other in linked)

        def holds(value: float) -> bool:
            return self._holds(name, (*known, (name, value)), is_solved=bool(marks) and not is_whole)

        pieces = _pieces(marks, is_whole)
        # An assumption that could not be solved may hold on part of a piece, so any piece is then tried.
        feasible = [piece for piece in pieces if holds(_typical(piece, is_whole))] or pieces
        piece = draw(self._hypothesis.strategies.sampled_from(feasible))
        value = self._within(draw, piece, is_whole, self._magnitudes[name])
        self._hypothesis.assume(math.isfinite(value) and holds(value))
        return value

    def _decide(self, name: str, values: tuple[tuple[str, float], ...], is_solved: bool) -> bool:
        """An equation that was solved for the variable holds up to rounding only."""
        point = dict(values)
        return all(
            _nearly_equal(formula, point)
            if is_solved and formula.op == "eq"
            else truth(formula, exactly(point), 128) is Truth.TRUE
            for formula in self._own[name]
        )

    def _within(self, draw: Callable[[Any], Any], piece: _Piece, is_whole: bool, magnitude: int) -> float:
        strategies, (low, high) = self._hypothesis.strategies, piece
        if low == high:
            return int(low) if is_whole else low
        if math.isfinite(high - low) and is_whole:
            return draw(strategies.integers(int(low), int(high)))
        if math.isfinite(high - low):
            parts = draw(strategies.sampled_from(_DIVISIONS))
            step = (high - low) * draw(strategies.integers(1, min(parts - 1, 99))) / parts
            return _rounded(high - step if draw(strategies.booleans()) else low + step)
        exponent = draw(strategies.integers(0 if is_whole else -magnitude, magnitude - 1))
        step = draw(strategies.integers(0 if is_whole else 1, 20)) * 10**exponent
        if is_whole:
            return int(low) + step if math.isfinite(low) else int(high) - step
        return _rounded(low + step if math.isfinite(low) else high - step)


def _rounded(value: float) -> float:
    """Without the last digits of 0.30000000000000004."""
    return float(f"{value:.15g}")


def _nearly_equal(equation: Term, point: Point) -> bool:
    left, right = (compile_term(side, list(point))(*map(float, point.values())) for side in equation.args)
    size = max(map(abs, point.values()))
    return math.isclose(left, right, rel_tol=1e-12, abs_tol=1e-13 * size)


def _pieces(marks: Iterable[float], is_whole: bool) -> list[_Piece]:
    """Single values and the intervals between them, the plainest first. An interval of integers is closed."""
    ends = sorted(
        {0.0, *(side(mark) for mark in marks for side in (math.floor, math.ceil))}
        if is_whole
        else {0.0, *marks}
    )
    between = list(pairwise([-math.inf, *ends, math.inf]))
    if is_whole:
        between = [(low + 1, high - 1) for low, high in between if high - low > 1]
    pieces = [*((end, end) for end in ends), *between]
    return sorted(pieces, key=lambda piece: (piece[0] < 0, min(map(abs, piece)), max(map(abs, piece))))


def _typical(piece: _Piece, is_whole: bool) -> float:
    low, high = piece
    if math.isfinite(high - low):
        return int(low) if is_whole else (low + high) / 2
    end, away = (low, 1) if math.isfinite(low) else (high, -1)
    return int(end) if is_whole else end + away * (1 + abs(end))


def _leaving_room(x: Term, assumptions: Iterable[Term]) -> list[Term]:
    """What the earlier variables must meet for `x` to have a value between its bounds."""
    lower, upper = [], []
    for formula in (each for each in assumptions if each.op in COMPARISONS and each.op != "ne"):
        left, right = formula.args
        solutions, slope = roots(left, right, x), _slope(left - right, x)
        if len(solutions) == 1 and slope:
            is_lower = (slope > 0) == (formula.op in ("ge", "gt"))
            lower += solutions if is_lower or formula.op == "eq" else []
            upper += solutions if not is_lower or formula.op == "eq" else []
    return [low <= high for low, high in product(lower, upper) if low is not high and (low.free or high.free)]


def _slope(term: Term, x: Term) -> float:
    """The coefficient of `x`, if it seems to be a constant, and otherwise 0."""
    others = [name for name, _ in sorted(term.free - {x.symbol})]
    value = compile_term(term, [x.name, *others])
    slopes = [
        value(start + 1, *[elsewhere] * len(others)) - value(start, *[elsewhere] * len(others))
        for start, elsewhere in ((1.0, 0.75), (-4.0, 3.0), (6.0, 1.5))
    ]
    return slopes[0] if all(math.isclose(each, slopes[0]) for each in slopes) else 0.0
