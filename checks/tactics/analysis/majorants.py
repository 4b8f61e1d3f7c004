"""Guesses of simpler functions that lie above or below a summand or an integrand. Nothing is proved here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from specbound.checks.tactics.algebra import normal_form, sampling, signs, sum_forms
from specbound.checks.tactics.analysis import calculus, integrals
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.polynomials import Atom, Poly, single, total
from specbound.theory.logic.terms import Term, exp, log, substitute


def _at(ctx: Context, poly: Poly, x: Atom, point: Term) -> Poly:
    return normal_form.normalize(ctx, substitute(poly.term, {x.term.symbol: point}))


def _replaced(ctx: Context, body: Poly, atom: Atom, value: Poly) -> Poly:
    powers = body.by_power(atom).items()
    return total(
        weight * normal_form.normalize(ctx, value.term**exponent) for exponent, weight in powers
    ).tidy


def _branches(ctx: Context, body: Poly, atom: Atom) -> Iterator[Poly]:
    """A minimum is one of its arguments, and a sum is near its largest term."""
    if atom.kind in ("min", "max"):
        yield from (_replaced(ctx, body, atom, branch) for branch in atom.args)
    elif atom.kind == "base" and 1 < len(atom.poly) <= 3 and all(c > 0 for _, c in atom.poly):
        each = [_replaced(ctx, body, atom, single(*term)) for term in atom.poly]
        yield from [*each, total(each)]


def _frozen(ctx: Context, body: Poly, x: Atom, ends: Sequence[Term]) -> Iterator[Poly]:
    """A slowly varying factor at one end of the range, as with the logarithm in Dudley's integral."""
    for atom in body.atoms:
        if atom != x and x.term.symbol in atom.term.free:
            yield from (_replaced(ctx, body, atom, _at(ctx, atom.poly, x, end)) for end in ends)


def _tangents(ctx: Context, body: Poly, x: Atom, point: Term) -> Iterator[Poly]:
    """The line, the exponential and the power that touch the body at a point."""
    slope = calculus.slope(ctx, body, x)
    if not slope:
        return
    value, rate = _at(ctx, body, x, point), _at(ctx, slope, x, point)
    yield (value + rate * normal_form.normalize(ctx, x.term - point)).tidy
    if signs.strict_sign(ctx, value) and signs.strict_sign(ctx, rate):
        growth = rate.term / value.term
        yield normal_form.normalize(ctx, value.term * exp(growth * (x.term - point)))
        if signs.compare(ctx, x.term > 0) and signs.compare(ctx, point > 0):
            yield normal_form.normalize(ctx, value.term * exp(growth * point * log(x.term / point)))


def _guesses(span: sum_forms.Range, body: Poly, low: Term, high: Term) -> Iterator[Poly]:
    ctx, x = span.ctx, integrals.index_atom(span)
    varying = [atom for atom in body.atoms if x.term.symbol in atom.term.free]
    for atom in varying:
        for branch in _branches(ctx, body, atom):
            yield branch
            yield from _tangents(ctx, branch, x, low) if atom.kind != "base" else ()
    yield from _frozen(ctx, body, x, (low, high))
    if body and all(body.linear_in(atom) and atom.kind == "log" for atom in varying):
        # log(y) lies between 1 - 1/y and y - 1.
        for sign in (1, -1):
            yield normal_form.normalize(ctx, (exp(sign * body.term) - 1) * sign)
    for point in (low, high, (low + high) * Fraction(1, 2)):
        yield from _tangents(ctx, body, x, point)


def below(span: sum_forms.Range, body: Poly, low: Term, high: Term) -> Iterator[Poly]:
    """Functions that are not above the body at any sample point. An upper bound is one below `-body`."""
    seen = {body}
    for guess in _guesses(span, body, low, high):
        if guess not in seen and not any(atom.kind in ("div", "pow") for atom in guess.deep_atoms):
            seen.add(guess)
            points = sampling.samples(span.ctx, body, guess)
            if (found := points.signs(body - guess)).any() and found.min() >= 0:
                yield guess
