"""A meaning for every symbol, filled in cell by cell as terms ask for it.

An abstract sort has the members 0, 1, 2 and so on. Written in base `sides`, the digits of a member are
the faces of some coins, and each law on the sort tosses them independently. A family has cells for the rows
that were asked for, and one for every other row, `ELSE`.
"""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq

from specbound.checks.refutation.objects.plan import is_abstract
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.functions import Curve, EntrywiseMap
from specbound.numerics.terms.objects.numbers import to_value
from specbound.numerics.terms.rigorous import Undecided
from specbound.theory.logic.sorts import Sort
from specbound.theory.logic.terms import Symbol, Term

if TYPE_CHECKING:
    from specbound.checks.refutation.objects.drawing import Drawer

ELSE = ("else",)
_MOST_MEMBERS = 81


class Cell(NamedTuple):
    """`points` holds the indices of abstract sorts, and `row` the keys of the others."""

    symbol: Symbol
    row: tuple[Any, ...] = ()
    points: tuple[int, ...] = ()


class Members(tuple[Any, ...]):
    """A finite set, without repeats."""


class Law(tuple[tuple[Any, fmpq], ...]):
    """Outcomes with their probabilities, which are positive."""


class NewCoin(Exception):
    """An abstract sort has gained members, so whatever was being evaluated must start again."""


def key_of(value: Any) -> Any:
    """Equal for equal objects, and only for those. Raises `Undecided` unless the object is exact."""
    if isinstance(value, fmpq):
        return int(value.p) if value.q == 1 else to_value(value)
    if isinstance(value, Members | Law):
        return frozenset(key_of(x) if isinstance(value, Members) else tuple(map(key_of, x)) for x in value)
    if isinstance(value, tuple):
        keys = list(map(key_of, value))
        while keys and not keys[-1]:
            keys.pop()
        return tuple(keys)
    if not isinstance(value, int):
        raise Undecided
    return value


class Model:
    def __init__(self, drawer: Drawer) -> None:
        self.drawer, self.plan, self.sides = drawer, drawer.plan, drawer.sides
        self.cells: dict[Cell, Any] = {}
        self.rows: dict[Symbol, tuple[tuple[Any, ...], ...]] = {}
        # For each abstract sort, the independent random values in the order of their coins.
        self.coins: dict[Sort, tuple[Cell, ...]] = {}
        # The greatest coordinate that a cell or an operator has singled out.
        self.width = 1
        # For the search alone: the checks that were seen to hold, with what they read.
        self.verified: dict[Term, tuple[set[Cell], list[Any]]] = {}

    def copied(self) -> Model:
        other = copy(self)
        other.cells, other.rows, other.coins = dict(self.cells), dict(self.rows), dict(self.coins)
        other.verified = dict(self.verified)
        return other

    def restricted(self, kept: set[Cell]) -> Model:
        other = Model(self.drawer)
        other.coins = dict(self.coins)
        for cell, value in self.cells.items():
            if cell in kept:
                other.put(cell, value)
        return other

    def put(self, cell: Cell, value: Any) -> None:
        self.cells[cell] = value
        rows = self.rows.get(cell.symbol, ())
        if cell.row is not ELSE and cell.row not in rows:
            self.rows[cell.symbol] = (*rows, cell.row)
        if not self.plan.sorts[cell.symbol][-1].startswith("law of ") or isinstance(value, Law):
            self.width = max(self.width, _width(value), *map(_width, cell.row))

    @property
    def extent(self) -> tuple[int, int]:
        """Changes whenever an evaluation adds to the model."""
        return len(self.cells), self.width

    def coin_count(self, sort: Sort) -> int:
        return len(self.coins.get(sort, ())) or 1

    def members(self, sort: Sort) -> range:
        return range(self.sides ** self.coin_count(sort))

    def has_strays(self) -> bool:
        """Whether a cell names a point that its sort has lost, by having fewer coins."""
        for cell, content in self.cells.items():
            sort = self.plan.sorts[cell.symbol][-1]
            element = sort.rpartition(" ")[2]
            holds_points = is_abstract(element) and sort != f"law of {element}"
            if holds_points and not set(arrays.entries(content)) <= set(self.members(element)):
                return True
        return False

    def face(self, member: int, coin: int) -> int:
        return int(member // self.sides**coin % self.sides)

    def coin_of(self, sort: Sort, value: Cell) -> int:
        coins = self.coins.get(sort, ())
        if value not in coins:
            if self.sides ** (len(coins) + 1) > _MOST_MEMBERS:
                raise Undecided
            self.coins[sort] = (*coins, value)
            raise NewCoin
        return coins.index(value)


def shape_of_content(content: Any) -> tuple[int, ...]:
    """The dimensions of a vector or matrix, or of those that a function, a law or a set yields."""
    if isinstance(content, EntrywiseMap):
        return shape_of_content(content.offset)
    if isinstance(content, Law | Members):
        return shape_of_content(content[0][0] if isinstance(content, Law) else content[0])
    return (len(content), *shape_of_content(content[0])) if isinstance(content, tuple) else ()


def _width(value: Any) -> int:
    if isinstance(value, Curve | EntrywiseMap):
        return max(len(value.centre if isinstance(value, Curve) else value.offset), 2 * value.oblique)
    if isinstance(value, Law):
        return max(_width(outcome) for outcome, _ in value)
    if isinstance(value, Members | frozenset):
        return max(map(_width, value), default=0)
    return arrays.width(value)
