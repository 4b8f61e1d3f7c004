"""Random contents for the cells of a model: small, plain, and often in an extreme position."""

from __future__ import annotations

from dataclasses import replace
from random import Random
from typing import Any

from flint import fmpq

from specbound.checks.refutation.objects.model import ELSE, Cell, Law, Members, Model, key_of
from specbound.checks.refutation.objects.plan import DrawingPlan, is_abstract
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.arrays import Matrix, Vector
from specbound.numerics.terms.objects.functions import PROFILES, Curve, EntrywiseMap
from specbound.numerics.terms.objects.numbers import ONE, ZERO
from specbound.numerics.terms.rigorous import Undecided, balls
from specbound.numerics.terms.rigorous.formulas import SIGNS
from specbound.theory.logic.sorts import FORMULA, MATRIX, REAL, VECTOR, Sort


def fractions(text: str) -> list[fmpq]:
    return [fmpq(word) for word in text.split()]


# Each list has one entry for each degree of boldness.
_SIZES = [fractions("1 2 2 2 2 2 2"), fractions("1 2 2 3 3"), fractions("1 2 2 3 3 4 4 5 6 9")]
_NUMBERS = [
    fractions("1 1 2 2 0 -1 -1 1/2 1/2 1/4 3"),
    fractions("1 1 2 0 -1 1/2 1/2 3 -2 4 1/4 -1/2 3/2 3/4 1/10"),
    fractions("1 2 0 -1 1/2 3 -3 5 10 -10 100 1/3 1/4 1/10 -1/10 1/100 9/10 11/10"),
]
_ENTRIES = [
    fractions("1 1 1 0 0 -1 -1 2"),
    fractions("1 1 0 0 -1 -1 2 -2 1/2"),
    fractions("1 1 0 -1 2 -3 5 1/2 1/10 3/4 9/10"),
]
_UNIT_VECTORS = [tuple(fractions(text)) for text in ("3/5 4/5", "4/5 -3/5", "2/3 2/3 1/3", "1/2 1/2 1/2 1/2")]
_ODDS = [(1, 2, 3, 4), (2, 3, 4, 4, 9, 19), (4, 9, 19, 49, 99, 999)]
_LINEAR = (REAL, VECTOR, MATRIX)
_LOW = fmpq(1, 4)
_FACTORS = fractions("1 1 1 -1 2 1/2")
_OFFSETS = fractions("0 1 -1 1/8 -1/8 2 3 1/2 -2 8 -8 40 1/9999 -1/9999")


class Drawer:
    """Draws the cells of one model and of its variations, in a style that it picks for each symbol.

    The members of an "alike" family are equal. A "mirrored" one changes sign from outcome to outcome,
    and a "spiked" one is zero or false at all outcomes but one.
    """

    def __init__(self, plan: DrawingPlan, random: Random, boldness: int) -> None:
        self.plan, self.random, self.boldness = plan, random, boldness
        self.sides = random.choice(
            [2, 2, 2, 2, 3] if plan.independent or plan.balanced else [2, 2, 3, 4][: 2 + boldness]
        )
        self.is_fair = random.random() < (0.75 if plan.balanced else 0.5)
        is_rare = plan.bounds_chances and random.random() < 0.4
        if is_rare:
            self.is_fair, self.sides = False, self.sides if plan.independent else random.choice([2, 3, 3, 4])
        self._likely_odds = _ODDS[2 if is_rare else boldness]
        optional = {symbol: place for symbol, place in plan.quantified.items() if random.random() < 0.6}
        # The symbols that are given by a formula, with the place of its argument.
        self.formulas = {
            symbol: place
            for symbol, place in (optional | plan.analytic).items()
            if symbol in plan.sorts and symbol not in plan.independent and symbol not in plan.rules
        }
        self._alike = {symbol for symbol in plan.sorts if random.random() < 0.15 + 0.1 * boldness}
        self._mirrored = {
            symbol
            for symbol in plan.sorts
            if self.is_fair and random.random() < (0.8 if symbol in plan.balanced else 0.4)
        }
        self._spiked = {symbol for symbol in plan.sorts if random.random() < (0.6 if is_rare else 0.15)}
        self._is_tight = random.random() < 0.6
        self._patterns: dict[tuple[Any, ...], Any] = {}

    def draw(self, cell: Cell, shape: tuple[int, ...], model: Model) -> Any:
        """The first content of a cell, in the style of its symbol."""
        symbol, sort = cell.symbol, self.plan.sorts[cell.symbol][-1]
        is_plain = sort in _LINEAR and symbol not in self.formulas
        may_vanish = is_plain and self.allows(cell, ZERO)
        zero = _resized((), shape) if shape else ZERO
        is_curve = symbol in self.formulas and sort == REAL
        if cell.row is ELSE and (may_vanish or is_curve) and self.random.random() < 0.7:
            return Curve("line", ZERO) if is_curve else zero
        if symbol in self.plan.ceilings and self._is_tight and self.allows(cell, _LOW):
            return _LOW  # Mending raises it just far enough, which makes its hypothesis tight.
        row = () if symbol in self._alike else cell.row
        if cell.points and is_plain and symbol in self._mirrored and self.allows(cell, -ONE):
            is_sign = sort == REAL and self.random.random() < 0.7
            size = ONE if is_sign else self.fresh(cell, shape, model)
            size = self._patterns.setdefault((symbol, row, cell.points[:-1], shape), size)
            return arrays.scale((-1) ** cell.points[-1], size)
        if cell.points and symbol in self._spiked and (may_vanish or sort == FORMULA):
            peak = self._patterns.setdefault(
                (symbol, cell.row, cell.points[:-1]), self.random.randrange(self.sides)
            )
            if sort == FORMULA or cell.points[-1] != peak:
                return cell.points[-1] == peak if sort == FORMULA else zero
        if (pattern := (symbol, row, cell.points, shape)) not in self._patterns:
            self._patterns[pattern] = self.fresh(cell, shape, model)
        return self._patterns[pattern]

    def fresh(self, cell: Cell, shape: tuple[int, ...], model: Model) -> Any:
        sort = self.plan.sorts[cell.symbol][-1]
        if cell.symbol in self.formulas:
            return self._function(cell, shape, model)
        return self._number(cell) if sort == REAL else self._of_sort(sort, shape, model)

    def refitted(self, cell: Cell, content: Any, shape: tuple[int, ...], model: Model) -> Any:
        """What was there, cut or extended to the shape."""
        if type(content) is not tuple:
            return self.fresh(cell, shape, model)
        return _resized(content, shape)

    def is_balanced(self, cell: Cell) -> bool:
        """Whether it was drawn so as to meet hypotheses on a mean, which a small change would spoil."""
        is_law = self.plan.sorts[cell.symbol][-1].startswith("law of ")
        return bool(self.plan.balanced) and (is_law or cell.symbol in self.plan.balanced & self._mirrored)

    def is_whole(self, cell: Cell) -> bool:
        return cell.symbol in self.plan.sizes or cell.symbol in self.plan.integers

    def allows(self, cell: Cell, number: fmpq) -> bool:
        """Whether the plain bounds on the symbol hold."""
        if self.is_whole(cell) and number.q != 1 or (cell.symbol in self.plan.sizes and number < 1):
            return False
        bounds = self.plan.bounds.get(cell.symbol, ())
        return all(balls.sign(number - bound) in SIGNS[op] for op, bound in bounds)

    def _number(self, cell: Cell) -> fmpq:
        pool = (_SIZES if cell.symbol in self.plan.sizes else _NUMBERS)[self.boldness]
        bounds = [bound for _, bound in self.plan.bounds.get(cell.symbol, ())]
        for _ in range(12):
            if self.allows(cell, number := self.random.choice(pool)):
                return number
        near = [bound + step for bound in bounds for step in (0, 1, -1)] + [
            (a + b) / 2 for a in bounds for b in bounds
        ]
        return self.random.choice(
            [number for number in (*pool, *near) if self.allows(cell, number)] or [ZERO]
        )

    def _of_sort(self, sort: Sort, shape: tuple[int, ...], model: Model) -> Any:
        random = self.random
        if sort == REAL:
            return random.choice(_NUMBERS[self.boldness])
        if sort in (VECTOR, MATRIX):
            return self._vector(*shape) if sort == VECTOR else self._matrix(*shape)
        if sort == FORMULA:
            return random.random() < 0.5
        if is_abstract(sort):
            return random.choice(model.members(sort))
        kind, _, element = sort.partition(" of ")
        if kind == "law" and is_abstract(element):
            return self._odds(self.sides)
        if "law of" in element or (kind == "law" and " of " in element):
            raise Undecided
        count = random.choice([1, 2, 2, 3, 4, 5][: 4 + self.boldness])
        members = distinct([self._of_sort(element, shape, model) for _ in range(count)])
        if kind == "set":
            return members
        odds = self._odds(len(members))
        return Law((member, fmpq(share, sum(odds))) for member, share in zip(members, odds, strict=True))

    def _odds(self, count: int) -> tuple[int, ...]:
        is_even = self.is_fair and self.random.random() < 0.9
        likely = None if is_even else self.random.randrange(count)
        return tuple(self.random.choice(self._likely_odds) if i == likely else 1 for i in range(count))

    def entry(self) -> fmpq:
        return self.random.choice(_ENTRIES[self.boldness])

    def _vector(self, length: int) -> Vector:
        style = self.random.random()
        if style < 0.15:
            return (ONE,) * length
        if style < 0.25 and length > 1:
            unit = self.random.choice([unit for unit in _UNIT_VECTORS if len(unit) <= length])
            return _resized(arrays.scale(self.random.choice([1, 1, -1]), unit), (length,))
        if style < 0.4:
            return self.random.choice(arrays.identity(length))
        return tuple(self.entry() for _ in range(length))

    def _matrix(self, rows: int, columns: int) -> Matrix:
        random, size = self.random, max(rows, columns)
        style = random.choice(
            ["any"] * 7 + ["identity", "diagonal", "rank one", "gram", "symmetric", "turn", "sparse"]
        )
        matrix = tuple(self._vector(size) for _ in range(size))
        if style == "any":
            matrix = tuple(tuple(self.entry() for _ in row) for row in matrix)
        elif style in ("identity", "diagonal"):
            factors = matrix[0] if style == "diagonal" else (ONE,) * size
            matrix = tuple(map(arrays.scale, factors, arrays.identity(size)))
        elif style == "rank one":
            matrix = tuple(arrays.scale(factor, matrix[0]) for factor in self._vector(size))
        elif style == "sparse":
            units = arrays.identity(size)
            matrix = arrays.OPERATIONS["outer"](random.choice(units[:rows]), random.choice(units[:columns]))
        elif style == "gram":
            matrix = arrays.matmul(matrix, arrays.transpose(matrix))
        elif style == "symmetric":
            matrix = tuple(tuple(matrix[min(i, j)][max(i, j)] for j in range(size)) for i in range(size))
        elif style == "turn":
            matrix = self._projection_or_reflection(arrays.plus(matrix[0], matrix[-1]))
        return _resized(matrix, (rows, columns))

    def _projection_or_reflection(self, axis: Vector) -> Matrix:
        length = arrays.inner(axis, axis)
        factor = self.random.choice([1, 2, 2]) / length if length != 0 else ZERO
        part = tuple(arrays.scale(factor * x, axis) for x in axis)
        return arrays.minus(arrays.identity(len(axis)), part)

    def _function(self, cell: Cell, shape: tuple[int, ...], model: Model) -> Curve | EntrywiseMap:
        """One that has the stated properties, for some constants."""
        wanted = self.plan.properties.get(cell.symbol, set())
        is_of_vector = self.plan.sorts[cell.symbol][self.formulas[cell.symbol]] == VECTOR
        for _ in range(60):
            function = self._layer(*shape) if shape else self._curve(is_of_vector)
            if is_of_vector and model.width > 1 and self.random.random() < 0.15 * self.boldness:
                function = replace(function, oblique=True)
            least, most, steepest, is_differentiable = function.regularity
            has = {
                "convex": least is not None and least >= 0,
                "concave": most is not None and most <= 0,
                "strongly_convex": least is not None and least > 0,
                "smooth": is_differentiable and least is not None and most is not None,
                "lipschitz": steepest is not None,
                "differentiable": is_differentiable,
            }
            if all(has[name] for name in wanted):
                break
        return function

    def _layer(self, length: int) -> EntrywiseMap:
        offset = self._vector(length) if self.random.random() < 0.3 else (ZERO,) * length
        profile = self.random.choice(["line", "line", "relu", "abs", "clip", "square"])
        return EntrywiseMap(profile, self.random.choice(_FACTORS), offset)

    def _curve(self, is_of_vector: bool) -> Curve:
        random = self.random
        curve = Curve(random.choice(["line", "square", *PROFILES]), random.choice(_FACTORS))
        if random.random() < 0.35:
            curve = replace(curve, bowl=random.choice(_FACTORS) / 2)
            curve = random.choice([curve, replace(curve, profile="line", factor=ZERO)])
        elif is_of_vector and random.random() < 0.15:
            curve = Curve("line", ZERO, cone=curve.factor)
        height, centre = (self.entry() if random.random() < 0.3 else ZERO for _ in range(2))
        return replace(curve, height=height, centre=(centre,))

    def samples(
        self, sort: Sort, shape: tuple[int, ...], marks: list[fmpq], whole: bool, model: Model
    ) -> list[Any]:
        """Values at which to try a quantified hypothesis: near the model's own, and far from them."""
        if sort == REAL:
            rows = [
                key for listed in model.rows.values() for row in listed for key in row if type(key) is int
            ]
            if whole:
                steps = {int(mark.floor()) + step for mark in marks or [ZERO] for step in range(-1, 4)}
                return list(map(fmpq, sorted({*steps, *rows, max(rows, default=0) + 1})))
            own = [value for value in model.cells.values() if isinstance(value, fmpq)][:8]
            near = [x + step for x in own[:4] for step in _OFFSETS[3:5]]
            return list(distinct([*marks, *map(fmpq, rows), *_OFFSETS, *own, *near]))
        shape = shape or (model.width,) * (1 if sort == VECTOR else 2)
        own = [value for cell, value in model.cells.items() if self.plan.sorts[cell.symbol][-1] == sort]
        centres = [_resized(value, shape) for value in ((), *own[:5]) if type(value) is tuple]
        moves = [self._of_sort(sort, shape, model), _resized((ONE,) if sort == VECTOR else ((ONE,),), shape)]
        far = [arrays.scale(step, move) for move in moves for step in (1, -1, 40)]
        near = [arrays.plus(x, arrays.scale(step, moves[1])) for x in centres for step in _OFFSETS[3:5]]
        return list(distinct([*centres, *far, *near]))


def distinct(values: list[Any]) -> Members:
    return Members({key_of(value): value for value in values}.values())


def _resized(array: tuple[Any, ...], shape: tuple[int, ...]) -> tuple[Any, ...]:
    padded = (*array, *[() if shape[1:] else ZERO] * shape[0])[: shape[0]]
    return tuple(_resized(row, shape[1:]) for row in padded) if shape[1:] else padded
