"""The value of a term in a model. It raises `Undecided` or `Undefined` rather than guess.

With a `Case`, the model is closed and every result is rigorous. Without one, a quantifier over
infinitely many values is only sampled, and the result merely guides the search.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from specbound.checks.refutation.objects import analysis, chance, quantifiers, reals, sets, symbols
from specbound.checks.refutation.objects.cases import Case
from specbound.checks.refutation.objects.model import Cell, Law, Members, Model
from specbound.checks.refutation.objects.plan import PROPERTIES
from specbound.checks.refutation.screen import Budget
from specbound.numerics.terms.objects import arrays
from specbound.numerics.terms.objects.numbers import Number, from_value, to_position
from specbound.numerics.terms.objects.polynomials import Polynomial
from specbound.numerics.terms.rigorous import Undecided, Undefined, balls
from specbound.numerics.terms.rigorous.formulas import SIGNS
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term

# The values of the variables that are bound around a term.
Bound: TypeAlias = dict[Symbol, Any]
_WIDEST = 32
_ATOMS = frozenset([*COMPARISONS, *PROPERTIES, "member", "integer", "semidefinite", "in_space"])


class Occurrence(NamedTuple):
    """A subterm as it was met."""

    term: Term
    bound: Bound
    is_closed: bool


@dataclass(frozen=True, slots=True)
class Function:
    """The value of a `lambda`. As a set, it is the condition on the members."""

    at: ObjectEvaluator
    binder: Term
    bound: Bound

    def __call__(self, argument: Any) -> Any:
        return self.at.value(self.binder.args[0], self.inside(argument))

    def inside(self, argument: Any) -> Bound:
        return self.at.binding(self.bound, self.binder.symbol, argument)


class ObjectEvaluator:
    """`unmet` is the last simple formula that was not found true, and `fault` what was undefined."""

    def __init__(
        self, model: Model, budget: Budget, case: Case | None = None, is_closed: bool = False
    ) -> None:
        self.model, self.plan, self.budget, self.case = model, model.plan, budget, case
        # A closed model gains no rows.
        self.is_closed = is_closed or case is not None
        self.is_expanding = False
        self.cells_read: set[Cell] = set()
        self.unmet: Occurrence | None = None
        self.fault: Occurrence | None = None
        self.remembered: dict[Any, Any] = {}
        self.unknown_steps: list[tuple[Symbol, list[Any], Any]] = []
        self.sampling_depth = self._depth = self._bindings = 0

    def value(self, term: Term, bound: Bound) -> Any:
        if term.op == "num":
            return _literal(term)
        if term.op == "sym" and not term.args:
            symbol = term.name, 0
            if symbol in bound:
                return bound[symbol]
        elif term.op == "lambda":
            return Function(self, term, bound)
        if term.op in _ATOMS:
            return self._atom(term, bound)
        if bound and not term.free.isdisjoint(bound):
            return self._computed(term, bound)
        if term not in self.remembered:
            self.remembered[term] = self._computed(term, bound)
        return self.remembered[term]

    def _atom(self, term: Term, bound: Bound) -> bool:
        holds = False
        try:
            holds = self._computed(term, bound)
        finally:
            if not holds:
                self.unmet = Occurrence(term, bound, self.is_closed)
        return holds

    def _computed(self, term: Term, bound: Bound) -> Any:
        op = term.op
        try:
            if op in ON_TERMS:
                return ON_TERMS[op](self, term, bound)
            if op not in ON_VALUES and op not in arrays.OPERATIONS:
                raise Undecided
            arguments = [self.value(argument, bound) for argument in term.args]
            if op in ON_VALUES:
                return ON_VALUES[op](self, *arguments)
            if (
                op in arrays.COORDINATE_NORMS
                and self.is_closed
                and arrays.width(arguments[0]) > self.model.width
            ):
                raise Undecided  # Spare coordinates stand for all others only up to a rotation.
            if op in ("entry", "column"):
                self.dimension(arguments[1])
            return arrays.OPERATIONS[op](*arguments)
        except Undefined as error:
            if error.term is None:
                error.term, self.fault = term, Occurrence(term, bound, self.is_closed)
            raise

    def binding(self, bound: Bound, symbol: Symbol, value: Any) -> Bound:
        self._bindings += 1
        if self._bindings % 128 == 0 and self.budget.left <= 0:
            raise Undecided
        return {**bound, symbol: value}

    @contextmanager
    def deeper(self, deepest: int) -> Iterator[None]:
        if self._depth >= deepest:
            raise Undecided
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def dimension(self, number: Number) -> int:
        size = to_position(self.settled(number))
        if size > _WIDEST:
            raise Undecided
        self.model.width = max(self.model.width, size)
        return size

    def unknown(self, shape: tuple[int, ...]) -> Any:
        """A number, vector or matrix with any entries."""
        if self.case is None:
            raise Undecided
        return tuple(self.unknown(shape[1:]) for _ in range(shape[0])) if shape else self.case.unknown()

    def settled(self, value: Any) -> Any:
        """With the unknowns replaced that the case has pinned down."""
        if self.case is None:
            return value
        return tuple(map(self.settled, value)) if type(value) is tuple else self.case.settled(value)

    def compares(self, op: str, difference: Number) -> bool:
        """Whether the difference compares so with zero."""
        difference = self.settled(difference)
        if not isinstance(difference, Polynomial):
            return balls.sign(difference) in SIGNS[op]
        if self.case is None:
            raise Undecided
        return self.case.compares(op, difference)

    def equal(self, x: Any, y: Any) -> bool:
        if isinstance(x, Function | Law) or isinstance(y, Function):
            raise Undecided
        if x is y:
            return True
        if isinstance(x, Members):
            return all(sets.is_member(self, each, b) for a, b in ((x, y), (y, x)) for each in a)
        differences = arrays.entries(arrays.minus(x, y))
        # Exact entries come first, since one that differs settles the matter.
        differences.sort(key=lambda difference: not isinstance(difference, fmpq))
        return all(self.compares("eq", difference) for difference in differences)


@lru_cache(maxsize=1024)
def _literal(term: Term) -> Number:
    return from_value(term.value)


def _symbol(at: ObjectEvaluator, term: Term, bound: Bound) -> Any:
    return symbols.value_of(at, term.symbol, [at.value(index, bound) for index in term.args])


def _fits(at: ObjectEvaluator, array: tuple[Any, ...], *sizes: Number) -> bool:
    if not all(reals.is_integer(at, size) and at.compares("ge", size - 1) for size in sizes):
        return False
    rows, *columns = map(at.dimension, sizes)
    outside = [array[rows:], *[row[count:] for count in columns for row in array]]
    return all(at.equal(part, ()) for part in outside)


# These take the term itself, and choose what to evaluate.
ON_TERMS: dict[str, Callable[[ObjectEvaluator, Term, Bound], Any]] = {
    **reals.ON_TERMS,
    "sym": _symbol,
    "forall": quantifiers.for_all,
    "implies": lambda at, term, bound: not at.value(term.args[0], bound) or at.value(term.args[1], bound),
    "and": lambda at, term, bound: at.value(term.args[0], bound) and at.value(term.args[1], bound),
}
ON_VALUES: dict[str, Callable[..., Any]] = {
    **reals.ON_VALUES,
    **sets.ON_VALUES,
    **chance.ON_VALUES,
    **analysis.ON_VALUES,
    "chain": lambda at, *links: all(links),
    "or": lambda at, p, q: p or q,
    "not": lambda at, p: not p,
    "indicator": lambda at, p: fmpq(int(p)),
    "in_space": _fits,
    "has_shape": _fits,
    "identity": lambda at, size: arrays.identity(at.dimension(size)),
    "vector_of": lambda at, entry, size: tuple(entry(fmpq(i + 1)) for i in range(at.dimension(size))),
}
DECLINED = ("lesssim", "increasing", "decreasing", "integrable", "continuous", "derivative")
