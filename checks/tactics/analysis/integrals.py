"""Antiderivatives and antidifferences by trial, and the proofs that an integral exists and has a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add

from specbound.checks.tactics.algebra import normal_form, signs, sum_forms
from specbound.checks.tactics.analysis import calculus
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.core.facts import Fact, axiom
from specbound.checks.tactics.core.polynomials import (
    ZERO,
    Atom,
    Monomial,
    Poly,
    monomial_key,
    partial_fractions,
    power,
    raised,
    single,
    total,
)
from specbound.theory.logic.terms import Term, apply, as_term, function, log, substitute

_MAX_STEPS = 6


def index_atom(span: sum_forms.Range) -> Atom:
    return span.ctx.effort.atom(span.index)


def _trials(ctx: Context, monomial: Monomial, x: Atom) -> Iterator[Poly]:
    own = single(monomial)
    if any(atom.kind == "exp" and x in atom.args[0].atoms for atom, _ in monomial):
        yield own
    bases = [x, *[atom for atom, _ in monomial if atom.kind == "base"]]
    bases += [normal_form.base_atom(ctx, atom.args[0]) for atom, _ in monomial if atom.kind == "log"]
    for base in dict.fromkeys(bases):
        yield (own * power(base, 1)).tidy
        if signs.bound(ctx, base.poly, True):
            yield (own * power(base, 1) * normal_form.normalize(ctx, log(base.term))).tidy
    for atom, _ in monomial if dict(monomial).get(x) == -1 else ():
        if atom.kind in ("log", "base"):
            yield (own * x.poly * power(atom, 1)).tidy
    yield own
    if dict(monomial).get(x, 0) >= 1:
        yield own * power(x, -1)


def _invert(
    ctx: Context, target: Poly, x: Atom, change: Callable[[Poly], Poly | None], steps: int
) -> Poly | None:
    """A sum whose `change` is the target, built one monomial at a time."""

    def varies(atom: Atom) -> bool:
        return x.term.symbol in atom.term.free

    target = partial_fractions(target)
    if target.vanishes or not steps:
        return ZERO if target.vanishes else None
    groups = target.grouped(varies)
    ctx.effort.spend(20 * len(target))
    monomial, options = max(groups, key=monomial_key), []
    for trial in _trials(ctx, monomial, x):
        changed = change(trial)
        if not changed:
            continue
        ratio = partial_fractions(changed.shifted(raised(monomial, -1)).tidy).grouped(varies)
        weight = ratio[()] if len(ratio) == 1 and () in ratio else changed.grouped(varies).get(monomial)
        if weight and signs.nonzero(ctx, weight):
            options.append((len(ratio), trial, changed, normal_form.normalize(ctx, 1 / weight.term)))
    # A second choice is worth trying only at the start.
    for _, trial, changed, inverse in sorted(options, key=lambda option: option[0])[
        : 1 + (steps == _MAX_STEPS)
    ]:
        scale = groups[monomial] * inverse
        remainder = (target - changed * scale).tidy.grouped(varies)
        rest = total(outer.shifted(inner) for inner, outer in remainder.items() if not outer.vanishes)
        if len(rest.grouped(varies)) > len(groups) + 2:
            continue
        if (others := _invert(ctx, rest, x, change, steps - 1)) is not None:
            return (others + trial * scale).tidy
    return None


def antiderivative(span: sum_forms.Range, body: Poly) -> Term | None:
    """A function whose derivative is the body, written so that it is continuous at zero where it can be."""
    ctx, x = span.ctx, index_atom(span)
    found = _invert(ctx, body, x, lambda trial: calculus.slope(ctx, trial, x), _MAX_STEPS)
    if found is None:
        return None
    pieces, positive = [as_term(0)], signs.bound(ctx, x.poly, True)
    for inner, outer in found.grouped(lambda atom: x.term.symbol in atom.term.free).items():
        piece = single(inner).term
        if positive and single(inner) == normal_form.normalize(ctx, x.term * log(x.term)):
            piece = x.term * log(x.term)
        elif positive and any(atom.kind == "exp" for atom, _ in inner):
            parts = normal_form.normalize(ctx, log(piece)).linear_in(
                ctx.effort.atom(log(x.term), args=(x.poly,))
            )
            if parts and not parts[1] and x.term.symbol not in parts[0].free:
                piece = x.term ** parts[0].term
        pieces.append(outer.term * piece)
    return function(x.term, reduce(add, pieces))


def antidifference(span: sum_forms.Range, body: Poly) -> Term | None:
    """A function F with `F(k + 1) - F(k)` equal to the body."""
    k = span.index

    def change(trial: Poly) -> Poly:
        return normal_form.normalize(span.ctx, substitute(trial.term, {k.symbol: k + 1})) - trial

    found = _invert(span.ctx, body, index_atom(span), change, _MAX_STEPS)
    return None if found is None else function(k, found.term)


def fundamental(
    ctx: Context, primitive: Term, integrand: Term, low: Term, high: Term
) -> tuple[Fact, Fact] | None:
    """That the integrand, the primitive's derivative, is integrable, and its integral's value."""
    span = sum_forms.between(ctx, "half-open", low, high)
    ordered = subgoals.shallow(ctx, low <= high)
    derivative = ordered and calculus.smooth(span.ctx, "derivative", primitive, span.index, subgoals.shallow)
    start = derivative and calculus.smooth(ctx, "continuous", primitive, low, subgoals.shallow)
    inside = start and calculus.continuous_on(ctx, "half-open", integrand, low, high)
    if not (ordered and derivative and start and inside):
        return None
    slope = apply(integrand, span.index)
    if not normal_form.normalize(span.ctx, derivative.formula.args[2] - slope).vanishes:
        return None
    premises = ordered, start, span.everywhere(calculus.with_slope(span.ctx, derivative, slope)), inside
    values = {"f": integrand, "g": primitive, "a": low, "b": high}
    return axiom("integrable_antiderivative", *premises, **values), axiom(
        "integral_antiderivative", *premises, **values
    )


def evaluated(ctx: Context, integrand: Term, low: Term, high: Term) -> tuple[Fact, Fact] | None:
    span = sum_forms.between(ctx, "half-open", low, high)
    primitive = antiderivative(span, normal_form.normalize(span.ctx, apply(integrand, span.index)))
    return None if primitive is None else fundamental(ctx, primitive, integrand, low, high)


def value(ctx: Context, integrand: Term, low: Term, high: Term) -> Fact | None:
    """The integral's value, also where the antiderivative's formula is not smooth at the upper limit."""
    if known := evaluated(ctx, integrand, low, high):
        return known[1]
    span = sum_forms.between(ctx, "open", low, high)
    primitive = antiderivative(span, normal_form.normalize(span.ctx, apply(integrand, span.index)))
    if primitive is None:
        return None
    values = {"f": integrand, "g": primitive, "a": low, "b": high}
    return calculus.by_axiom(ctx, "integral_antiderivative_inside", subgoals.shallow, **values)


def integrable(ctx: Context, formula: Term, depth: float) -> Fact | None:
    """By continuity up to the lower limit, by an antiderivative, or as a root of something integrable."""
    f, low, high = formula.args
    prove = subgoals.at_depth(depth)
    if fact := calculus.by_axiom(ctx, "integrable_continuous", prove, f=f, a=low, b=high):
        return fact
    if depth < 1:
        return None
    if exact := evaluated(ctx, f, low, high):
        return exact[0]
    span = sum_forms.between(ctx, "open", low, high)
    g = function(span.index, normal_form.normalize(span.ctx, 1 + apply(f, span.index) ** 2).term)
    above = evaluated(ctx, g, low, high)
    return above and calculus.by_axiom(ctx, "integrable_dominated", prove, above[0], f=f, g=g, a=low, b=high)
