"""Normal forms of factorials and binomial coefficients, which are quotients of factorials."""

from __future__ import annotations

from specbound.checks.tactics.algebra import integers, normal_form, signs
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, axiom, chain, congruent
from specbound.checks.tactics.core.library import by_lemma
from specbound.theory.logic.terms import Term, node

_LARGEST_SHIFT = 8
_LARGEST_LITERAL = 120


def natural(ctx: Context, number: Term) -> tuple[Fact, Fact] | None:
    """`integer(number)` and `0 <= number`."""
    whole = integers.whole(ctx, number)
    nonnegative = whole and signs.compare(ctx, node("le", 0, number))
    return (whole, nonnegative) if whole and nonnegative else None


def from_lemma(ctx: Context, name: str, term: Term) -> Fact | None:
    """What a lemma about a natural number n says of this factorial."""
    premises = natural(ctx, term.args[0]) if ctx.effort.may_use(name) else None
    return by_lemma(name, *premises, n=term.args[0]) if premises else None


def _at(ctx: Context, term: Term, argument: Term) -> Fact:
    return congruent(term, {0: normal_form.equal(ctx, term.args[0], argument)})


def factorial(ctx: Context, term: Term) -> normal_form.Opened:
    """`(n + 2)!` and `(n - 1)!` are written in terms of `n!`."""
    number = normal_form.normalize(ctx, term.args[0])
    shift = number.terms.get((), 0)
    if not number:
        return normal_form.rewritten(ctx, chain(_at(ctx, term, number.term), axiom("factorial_zero")))
    if 0 < shift <= (_LARGEST_SHIFT if number.value is None else _LARGEST_LITERAL):
        previous = (number - 1).term
        if premises := natural(ctx, previous):
            step = axiom("factorial_step", *premises, n=previous)
            return normal_form.rewritten(ctx, chain(_at(ctx, term, previous + 1), step))
    elif -_LARGEST_SHIFT <= shift < 0 and (lowered := from_lemma(ctx, "factorial-lowered", term)):
        return normal_form.rewritten(ctx, lowered)
    return normal_form.doubtful(ctx, term) if shift else normal_form.opaque(ctx, term)


def binomial(ctx: Context, term: Term) -> normal_form.Opened:
    n, k = term.args
    top, bottom = natural(ctx, n), natural(ctx, k)
    if top and bottom:
        if ctx.effort.may_use("binomial-quotient") and (within := signs.compare(ctx, k <= n)):
            quotient = by_lemma("binomial-quotient", top[0], *bottom, within, n=n, k=k)
            return normal_form.rewritten(ctx, quotient)
        if beyond := signs.compare(ctx, n < k):
            return normal_form.rewritten(
                ctx, axiom("binomial_beyond", top[0], bottom[0], top[1], beyond, n=n, k=k)
            )
    return normal_form.doubtful(ctx, term)
