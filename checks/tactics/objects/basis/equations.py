"""Equations at every sort. Their proofs are deferred, since a search keeps few of them."""

from collections.abc import Callable, Sequence
from functools import reduce

from specbound.checks.tactics.core.facts import Fact, chain, combine, deferred
from specbound.checks.tactics.objects.basis.laws import law
from specbound.theory.logic.signature import sort_of
from specbound.theory.logic.sorts import REAL
from specbound.theory.logic.terms import Term, TermLike, eq, function, var

# No reader makes this name, so it is never captured.
_HOLE = "_hole"


def left(equation: Fact) -> Term:
    return equation.formula.args[0]


def right(equation: Fact) -> Term:
    return equation.formula.args[1]


def is_trivial(equation: Fact) -> bool:
    return left(equation) is right(equation)


def same(term: Term) -> Fact:
    return deferred(eq(term, term), lambda: law("reflexivity", x=term))


def lazily(before: Term, after: Term, derive: Callable[[], Fact]) -> Fact:
    return same(before) if before is after else deferred(eq(before, after), derive)


def by_algebra(before: Term, after: Term, *equations: tuple[TermLike, Fact]) -> Fact:
    """Between numbers: `after - before` expands to the sum of these multiples of equations' gaps."""
    return combine(eq(before, after), equations=equations)


def substituted(equation: Fact, fact: Fact, around: Callable[[Term], Term]) -> Fact:
    """The fact `around(left)` with the equation's right side in that place."""
    hole = var(_HOLE, sort_of(left(equation)))
    return law(
        "substitution", equation, fact, p=function(hole, around(hole)), x=left(equation), y=right(equation)
    )


def symmetric(equation: Fact) -> Fact:
    before = left(equation)
    return lazily(
        right(equation), before, lambda: substituted(equation, same(before), lambda z: eq(z, before))
    )


def transitive(*equations: Fact) -> Fact:
    steps = [equation for equation in equations if not is_trivial(equation)]
    if len(steps) <= 1:
        return steps[0] if steps else equations[0]
    start = left(steps[0])

    def derive() -> Fact:
        if sort_of(start) == REAL:
            return chain(*steps)
        return reduce(lambda done, step: substituted(step, done, lambda z: eq(start, z)), steps)

    return lazily(start, right(steps[-1]), derive)


def congruent(build: Callable[[Sequence[Term]], Term], equations: Sequence[Fact]) -> Fact:
    """`build` at the equations' left sides equals `build` at their right sides."""
    old, new = [left(each) for each in equations], [right(each) for each in equations]
    start = build(old)

    def derive() -> Fact:
        done = same(start)
        for place, equation in enumerate(equations):

            def around(hole: Term, place: int = place) -> Term:
                return eq(start, build([*new[:place], hole, *old[place + 1 :]]))

            done = done if is_trivial(equation) else substituted(equation, done, around)
        return done

    return lazily(start, build(new), derive)


def with_arguments(term: Term, equations: dict[int, Fact]) -> Fact:
    """The term equals itself with the arguments at these places rewritten."""

    def build(values: Sequence[Term]) -> Term:
        changed = dict(zip(equations, values, strict=True))
        return term.with_args(changed.get(place, argument) for place, argument in enumerate(term.args))

    return congruent(build, list(equations.values()))


def carried(fact: Fact, goal: Term, sides: Sequence[Fact]) -> Fact:
    """A formula from one with the same operator, given the equation between each pair of arguments."""

    def derive() -> Fact:
        done = fact
        for place, equation in enumerate(sides):
            current = done.formula

            def around(hole: Term, place: int = place, current: Term = current) -> Term:
                return current.with_args([*current.args[:place], hole, *current.args[place + 1 :]])

            done = done if is_trivial(equation) else substituted(equation, done, around)
        return done

    return fact if all(map(is_trivial, sides)) else deferred(goal, derive)
