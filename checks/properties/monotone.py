"""A randomized test that a bound moves one way in one variable."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, Literal, TypeAlias

from specbound import InputError
from specbound.checks.claims.api import problem_from
from specbound.checks.properties.regions import (
    Point,
    SampledRegion,
    exactly,
    load_hypothesis,
    refuse_objects,
    variable_name,
)
from specbound.numerics.terms.multiprecision import compile_precise
from specbound.numerics.terms.rigorous import Truth, truth
from specbound.theory.logic.statement import expand
from specbound.theory.logic.terms import Term, as_term, substitute, subterms

# Two points that differ in one variable, the smaller value first.
_Pair: TypeAlias = tuple[Point, Point]


class _Untestable(Exception):
    """The value at this point is out of reach, as on overflow. That is no fault of the bound."""


class _Formula:
    """A bound given as text or sympy. A failure is confirmed in exact or ball arithmetic."""

    def __init__(self, term: Term) -> None:
        refuse_objects([term])
        self._term, self.names = term, sorted(name for name, _ in term.free)
        self._function = lru_cache(maxsize=1 << 10)(compile_precise(term, self.names))
        limits = (
            limit for part in subterms(term) if part.op in ("sum", "product") for limit in part.args[1:]
        )
        self.counts = {name for limit in limits for name, _ in limit.free}

    def _at(self, point: Point) -> Term:
        return substitute(self._term, {(name, 0): as_term(value) for name, value in exactly(point).items()})

    def fault(self, smaller: Point, larger: Point) -> str:
        """What is wrong, if the value at the first point is not at most that at the second."""
        values = [self._function(*map(exactly(point).__getitem__, self.names)) for point in (smaller, larger)]
        if values[0] <= values[1]:
            return ""
        outcome = truth(self._at(smaller) <= self._at(larger), {})
        if outcome is Truth.UNDECIDED and any(value != value for value in values):
            raise _Untestable
        return {Truth.FALSE: "wrong", Truth.UNDEFINED: "undefined"}.get(outcome, "")

    def shown(self, point: Point) -> str:
        from mpmath import nstr

        value = self._function(*map(exactly(point).__getitem__, self.names))
        return "undefined" if value != value else nstr(value, 12)


class _Function:
    """A bound given as a callable, whose parameters are the variables."""

    def __init__(self, function: Callable[..., Any], named: Iterable[str], tolerance: float) -> None:
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError:
            raise InputError(
                "the callable's parameters have no names; wrap it, as in lambda x: log(x)"
            ) from None
        self._function, self._tolerance, named = function, tolerance, set(named)
        self._positional: list[str] = []
        self._keywords: dict[str, str] = {}
        for parameter in parameters:
            name = _name_of(parameter.name)
            if parameter.kind is parameter.VAR_KEYWORD:
                self._keywords |= {
                    each: each for each in named - {*self._keywords.values(), *self._positional}
                }
            elif parameter.kind is parameter.POSITIONAL_ONLY:
                self._positional.append(name)
            elif parameter.kind is not parameter.VAR_POSITIONAL and (
                name in named or parameter.default is parameter.empty
            ):
                self._keywords[parameter.name] = name
        self.names = [*self._positional, *self._keywords.values()]
        self.counts: set[str] = set()

    def _value(self, point: Point) -> float:
        keywords = {parameter: point[name] for parameter, name in self._keywords.items()}
        try:
            result = self._function(*(point[name] for name in self._positional), **keywords)
            # A negative number to a fractional power is complex in Python.
            value = math.nan if isinstance(result, complex) else float(result)
        except OverflowError:
            raise _Untestable from None
        except (ZeroDivisionError, ValueError):
            return math.nan
        if math.isinf(value):
            raise _Untestable
        return value

    def fault(self, smaller: Point, larger: Point) -> str:
        first, second = self._value(smaller), self._value(larger)
        if math.isnan(first) or math.isnan(second):
            return "undefined"
        return "wrong" if first - second > self._tolerance * max(abs(first), abs(second), 1e-3) else ""

    def shown(self, point: Point) -> str:
        return "undefined" if math.isnan(value := self._value(point)) else f"{value:.12g}"


def _name_of(parameter: str) -> str:
    """Python's `lambda_` is the variable lambda. A word such as `rank` may be no variable of the language."""
    with suppress(InputError):
        return variable_name(parameter.rstrip("_"))
    return parameter


def check_monotone(
    bound: Any,
    variable: Any,
    direction: Literal["increasing", "decreasing"],
    assume: Any = (),
    examples: int = 200,
    magnitude: int = 6,
    tolerance: float = 1e-9,
    seed: int = 0,
) -> int:
    """Test on random pairs of points that a bound is weakly increasing, or decreasing, in a variable.

    `bound` is text, a sympy expression, a `SymbolicQuantity` with its hypotheses, or a callable whose
    parameters are the variables. A pair at which it moves the wrong way, or is undefined, is shrunk and
    raised as an `AssertionError`. Otherwise this returns the number of pairs tested, which proves nothing:
    `assert_monotone` proves. A callable may move the wrong way by the relative `tolerance`.
    """
    __tracebackhide__ = True
    if direction not in ("increasing", "decreasing"):
        raise InputError(f'the direction is "increasing" or "decreasing"; got {direction!r}')
    if not isinstance(examples, int) or examples < 1:
        raise InputError(f"examples must be a positive integer; got {examples!r}")
    hypothesis, name = load_hypothesis(), variable_name(variable)
    subject, assumptions = _read(bound, name, assume, tolerance)
    if name not in subject.names:
        raise InputError(f"the bound has no variable {name}; it has {', '.join(subject.names) or 'none'}")
    region = SampledRegion(assumptions, subject.names, magnitude, last=name, short=subject.counts)
    tested = 0

    def pairs(draw: Callable[[Any], Any]) -> _Pair:
        point = region.draw(draw)
        low, high = sorted([point[name], region.draw_one(draw, name, point)])
        hypothesis.assume(low < high)
        return {**point, name: low}, {**point, name: high}

    def fault(pair: _Pair) -> str:
        nonlocal tested
        with suppress(_Untestable):
            found = subject.fault(*pair) if direction == "increasing" else subject.fault(*reversed(pair))
            tested += 1
            return found
        return ""

    phases = [hypothesis.Phase.generate, hypothesis.Phase.shrink]
    settings = hypothesis.settings(max_examples=examples, phases=phases, database=None, derandomize=False)
    try:
        pair = hypothesis.find(
            hypothesis.strategies.composite(pairs)(),
            lambda each: bool(fault(each)),
            settings=settings,
            random=Random(seed),
        )
    except (hypothesis.errors.NoSuchExample, hypothesis.errors.Unsatisfiable):
        if not tested:
            raise InputError(
                f"found no two points of the region that differ only in {name} and at which the bound has a "
                "value: the assumptions may contradict each other, or fix the variable"
            ) from None
        return tested
    complaint = f"is not {direction} in {name}" if fault(pair) == "wrong" else "is undefined in the region"
    others = ", ".join(f"{other} = {value}" for other, value in pair[0].items() if other != name)
    values = " and ".join(f"{subject.shown(point)} at {name} = {point[name]}" for point in pair)
    raise AssertionError(f"the bound {complaint}: it is {values}" + (f", with {others}" if others else ""))


def _read(
    bound: Any, name: str, assume: Any, tolerance: float
) -> tuple[_Formula | _Function, tuple[Term, ...]]:
    if hasattr(bound, "_stated") and hasattr(bound, "expression"):
        stated = bound._stated
        own = tuple(expand(each, stated.definitions) for each in stated.hypotheses)
        return _Formula(stated.expanded), (*own, *problem_from(["0 == 0"], assume).assume)
    if callable(bound) and not hasattr(bound, "free_symbols"):
        assumptions = problem_from(["0 == 0"], assume).assume
        named = {name, *(other for formula in assumptions for other, _ in formula.free)}
        return _Function(bound, named, tolerance), assumptions
    problem = problem_from([bound, name], assume, "increasing")
    return _Formula(problem.claim.args[0]), problem.assume
