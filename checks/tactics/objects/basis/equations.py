"""Equations whose proofs are deferred, since a search keeps few of them."""

from collections.abc import Callable, Sequence

from specbound.checks.tactics.core import facts
from specbound.checks.tactics.core.facts import Fact, combine, deferred
from specbound.checks.tactics.core.operands import operands, with_operands
from specbound.theory.logic.terms import Term, TermLike, eq


def left(equation: Fact) -> Term:
    return equation.formula.args[0]


def right(equation: Fact) -> Term:
    return equation.formula.args[1]


def is_trivial(equation: Fact) -> bool:
    return left(equation) is right(equation)


def same(term: Term) -> Fact:
    return deferred(eq(term, term), lambda: facts.reflexive(term))


def lazily(before: Term, after: Term, derive: Callable[[], Fact]) -> Fact:
    return same(before) if before is after else deferred(eq(before, after), derive)


def by_algebra(before: Term, after: Term, *equations: tuple[TermLike, Fact]) -> Fact:
    """Between numbers: `after - before` expands to the sum of these multiples of equations' gaps."""
    return combine(eq(before, after), equations=equations)


def symmetric(equation: Fact) -> Fact:
    return lazily(right(equation), left(equation), lambda: facts.flipped(equation))


def transitive(*equations: Fact) -> Fact:
    steps = [equation for equation in equations if not is_trivial(equation)]
    if len(steps) <= 1:
        return steps[0] if steps else equations[0]
    return lazily(left(steps[0]), right(steps[-1]), lambda: facts.chain(*steps))


def with_arguments(term: Term, equations: dict[int, Fact]) -> Fact:
    """The term equals itself with the operands at these places rewritten."""
    changes = {place: equation for place, equation in equations.items() if not is_trivial(equation)}
    after = [right(changes[place]) if place in changes else each for place, each in enumerate(operands(term))]
    return lazily(term, with_operands(term, after), lambda: facts.congruent(term, changes))


def with_each_operand(term: Term, rewrite: Callable[[Term], Fact]) -> Fact:
    """Rewrites every operand that is a value. Functions and quantified formulas stay as they are."""
    values = [
        (place, each) for place, each in enumerate(operands(term)) if each.op not in ("lambda", "forall")
    ]
    return with_arguments(term, {place: rewrite(each) for place, each in values})


def carried(fact: Fact, goal: Term, sides: Sequence[Fact]) -> Fact:
    """A comparison from one with the same relation, given the equation between each pair of sides."""

    def derive() -> Fact:
        done = fact
        for place, equation in enumerate(sides):
            done = done if is_trivial(equation) else facts.substituted(done, place, equation)
        return done

    return fact if all(map(is_trivial, sides)) else deferred(goal, derive)
