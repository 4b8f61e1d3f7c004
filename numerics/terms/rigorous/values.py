"""The value of a term at a point, as a fraction or a ball that contains it."""

from __future__ import annotations

import time
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from flint import ctx

from specbound.numerics.terms.closures import WITH_LIMITS
from specbound.numerics.terms.rigorous import balls, quadrature, tails
from specbound.numerics.terms.rigorous.balls import ONE, ZERO, Undecided, Undefined, Value
from specbound.theory.logic.terms import Symbol, Term, log

# A variable's value is an int, a Fraction or a ball. A family is a callable that takes and returns such.
Point: TypeAlias = Mapping[Any, Any]
_DIRECT_TERMS = 1500
_MOST_TERMS = 200_000
# A witness is confirmed and then described, and an integral can take a second.
_closed_values: dict[tuple[Term, int], Value] = {}


def enclose(term: Term, point: Point, precision: int = 128, deadline: float | None = None) -> Value:
    """The term's value, with `precision` working bits. Raises `Undefined` or `Undecided`.

    The keys of `point` are names, or `(name, indices)`. `deadline` is a `time.monotonic()`.

    >>> from specbound.theory.logic.terms import sqrt, var
    >>> enclose(sqrt(var("x")), {"x": Fraction(9, 4)})
    Fraction(3, 2)
    """
    with ctx.workprec(precision):
        return Evaluator(point, deadline).value(term)


class Evaluator:
    """Evaluates at one point, at Arb's current precision, each distinct subterm once."""

    def __init__(self, point: Point, deadline: float | None = None) -> None:
        self.point, self.deadline = point, deadline
        self._known: dict[Term, Value] = {}
        self._outer: tuple[Symbol, Evaluator] | None = None

    def binding(self, symbol: Symbol, value: Value) -> Evaluator:
        self.check_deadline()
        inner = Evaluator({**self.point, symbol: value}, self.deadline)
        inner._outer = symbol, self
        return inner

    def check_deadline(self) -> None:
        if self.deadline is not None and time.monotonic() > self.deadline:
            raise Undecided

    def value(self, term: Term) -> Value:
        if term.op == "num":
            return term.value
        if self._outer is not None and self._outer[0] not in term.free:
            return self._outer[1].value(term)
        known = self._known.get(term)
        if known is None:
            try:
                known = self._known[term] = self._compute(term)
            except Undefined as error:
                error.term = term if error.term is None else error.term
                raise
        return known

    def _compute(self, term: Term) -> Value:
        if term.op in WITH_LIMITS:
            return self._big_operator(term) if term.free else self._remembered(term)
        if term.op != "sym" and term.op not in balls.OPERATIONS:
            raise Undecided
        arguments = [self.value(argument) for argument in term.args]
        if term.op == "sym":
            given = self.point[term.symbol if term.symbol in self.point else term.name]
            if arguments and not all(isinstance(index, Fraction) for index in arguments):
                raise Undecided  # A callable need not respect enclosures.
            value = given(*arguments) if arguments else given
            return Fraction(value) if isinstance(value, int | float) else value
        return balls.OPERATIONS[term.op](*arguments)

    def _remembered(self, term: Term) -> Value:
        key = term, ctx.prec
        if key not in _closed_values:
            if len(_closed_values) >= 64:
                _closed_values.clear()
            _closed_values[key] = self._big_operator(term)
        return _closed_values[key]

    def _big_operator(self, term: Term) -> Value:
        if term.op == "series":
            return self._series(term.args[0], balls.to_integer(self.value(term.args[1])))
        binder, low, high = term.args[0], self.value(term.args[1]), self.value(term.args[2])
        if term.op == "integral":
            return quadrature.integral(quadrature.Integrand(self, binder), low, high)
        first, last = balls.to_integer(low), balls.to_integer(high)
        if last - first > _DIRECT_TERMS:
            try:
                return self._long(term.op, binder, first, last)
            except Undecided:
                if last - first > _MOST_TERMS:
                    raise
        return self._term_by_term(term.op, binder, first, last)

    def _series(self, binder: Term, first: int) -> Value:
        cut = max(first, 0) + ctx.prec
        if cut - first > _MOST_TERMS or cut > 10**6:
            raise Undecided
        rest = tails.tail(self, binder, cut)
        return balls.add(self._term_by_term("sum", binder, first, cut - 1), rest)

    def _term_by_term(self, op: str, binder: Term, first: int, last: int) -> Value:
        total, combine = (ZERO, balls.add) if op == "sum" else (ONE, balls.multiply)
        for index in range(first, last + 1):
            total = combine(total, self.binding(binder.symbol, Fraction(index)).value(binder.args[0]))
        return total

    def _long(self, op: str, binder: Term, first: int, last: int) -> Value:
        if op == "product":
            try:
                return balls.exp(self._long("sum", binder.with_args([log(binder.args[0])]), first, last))
            except Undefined:
                raise Undecided from None  # A factor is not positive, which a product allows.
        ends = ctx.prec**2 // 32 + 16
        if last - first <= 4 * ends or 2 * ends > _MOST_TERMS:
            raise Undecided
        middle = quadrature.smooth_sum(quadrature.Integrand(self, binder), first, last, ends)
        head = self._term_by_term(op, binder, first, first + ends - 1)
        return balls.add(balls.add(head, middle), self._term_by_term(op, binder, last - ends + 1, last))
