"""Guesses the constant of a `<~` from the largest sampled ratio of its two sides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import ceil
from operator import mul

from specbound.checks.tactics.algebra import hypotheses, normal_form, sampling, signs
from specbound.checks.tactics.core.context import Context
from specbound.checks.tactics.moves.bounding import largest_ratio
from specbound.theory.logic.terms import Term, as_term, exp, subterms, var

_LARGEST = 1e15


def _shapes(ctx: Context, orders: Sequence[Term], names: Sequence[str]) -> Iterator[Term | None]:
    """How the constant might depend on the variables that it may depend on."""
    yield None
    allowed = {(name, 0) for name in names}
    if not allowed:
        return
    pieces = [term for order in orders for term in subterms(order) if term.free and term.free <= allowed]
    pieces = [*map(var, names), *[term for term in pieces if term.op != "lambda"]]
    polys = [normal_form.normalize(ctx, piece) for piece in pieces]
    polys += [
        known.poly for known in hypotheses.bounds(ctx) if known.poly.free and known.poly.free <= allowed
    ]
    factors: list[Term] = []
    for poly in dict.fromkeys(polys):
        signed = signs.sign(ctx, poly)
        size = signed[1].poly.term if signed else abs(poly.term)
        factors += [1 + 1 / size] if signed and signed[1].strict else []
        factors += [1 + size, exp(size)]
    yield from factors[:12]
    rational = [factor for factor in factors if factor.op != "exp"][:4]
    yield from (first * second for i, first in enumerate(rational) for second in rational[: i + 1])
    yield reduce(mul, rational)


def _ratio(ctx: Context, orders: Sequence[Term], shape: Term | None) -> float | None:
    """None if the samples cannot tell."""
    ratios = []
    for order in orders:
        top = normal_form.normalize(ctx, order.args[0])
        bottom = normal_form.normalize(ctx, order.args[1] if shape is None else shape * order.args[1])
        points = sampling.samples(ctx, top, bottom)
        if not points.size or any(
            a.kind != "sym" and sampling.is_leaf(a) for a in (*top.deep_atoms, *bottom.deep_atoms)
        ):
            return None
        ratios.append(largest_ratio(points, top, bottom))
    return max(ratios)


def guesses(ctx: Context, orders: Sequence[Term], names: Sequence[str]) -> list[Term]:
    """The least plausible constant, and roomier ones that allow cruder arguments."""
    measured = [(shape, _ratio(ctx, orders, shape)) for shape in _shapes(ctx, orders, names)]
    measured.sort(key=lambda item: 0 if item[1] is None else max(item[1], 10))
    found = []
    for shape, ratio in measured[: 6 if measured[0][1] is None else 3]:
        if ratio is None or ratio < _LARGEST:
            least = Fraction(max(1, ceil((ratio or 1) * (1 - 1e-9))))
            numbers = [least, 4 * least, 100 * least, 2 * least] if shape is None else [least, 16 * least]
            found += [as_term(n) if shape is None else shape if n == 1 else n * shape for n in numbers]
    return found
