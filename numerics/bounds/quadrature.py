"""Dudley's integral of the network's entropy, to the current precision.

With u = exp(-t), every term of E has an argument between 0 and 2 Im t, so E has no zero and the integrand
is analytic for |Im t| < π/2. That fixes the order of Gauss-Legendre quadrature in advance. The inner
loops use Arb's numbers only because they are ten times faster than mpmath's.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from flint import arb, ctx
from mpmath import mp, mpf

# Pairs (c, z) that stand for the function Σ c log(1 + z/u)^β of u.
_Mixture: TypeAlias = list[tuple[arb, arb]]

_STRIP = 1.5
_PANEL_LENGTH = 6
_SPARE_BITS = 16


def _to_arb(value: mpf) -> arb:
    return arb((int(value.man), int(value.exp)))


def _significant(terms: Iterable[tuple[mpf, mpf, mpf]], constant: mpf, n: mpf) -> list[tuple[arb, _Mixture]]:
    """The terms grouped by β = 2/(p+2), without those that are below the precision."""
    groups: dict[mpf, _Mixture] = defaultdict(list)
    for p, c, z in terms:
        if z:
            groups[p].append((_to_arb(c), _to_arb(z)))
    mixtures = [(2 / (_to_arb(p) + 2), mixture) for p, mixture in groups.items()]
    sizes = [[c * z.log1p() ** beta for c, z in mixture] for beta, mixture in mixtures]
    # Between u = 1 and the cut no term shrinks, and none grows by more than a factor of n.
    share = _to_arb(mp.eps / n) / (1 + sum(map(len, sizes)))
    negligible = share * sum(map(sum, sizes), _to_arb(constant))
    return [
        (beta, [term for term, size in zip(mixture, at_one, strict=True) if not size < negligible])
        for (beta, mixture), at_one in zip(mixtures, sizes, strict=True)
    ]


def _compressed(mixture: _Mixture) -> _Mixture:
    """The same function from fewer terms, so that depth does not multiply the cost of each node.

    log(1 + exp(x)/u)^β is analytic in x = log z, except on the lines Im x = ±π left of 0. On the intervals
    used here, its Chebyshev interpolant therefore gains more than two bits with each point.
    """
    intervals: dict[tuple[int, int], list[tuple[arb, arb, arb]]] = defaultdict(list)
    for c, z in mixture:
        x = z.log().mid()
        low = math.floor(float(x))
        half_width = 1 if low < 2 else 2 ** (low.bit_length() - 2)
        intervals[low - low % (2 * half_width) + half_width, half_width].append((c, z, x))
    # An even order has no point at the centre, where log z can lie exactly.
    order = 2 * (ctx.prec // 4)
    points = [(arb(2 * k + 1) / (2 * order)).cos_pi() for k in range(order)]
    shorter: _Mixture = []
    for (centre, half_width), members in intervals.items():
        if len(members) <= order:
            shorter += [(c, z) for c, z, _ in members]
            continue
        # Lagrange's basis at the roots of the Chebyshev polynomial T is T(y) / (T'(point) (y - point)).
        weights = [arb(0)] * order
        for c, _, x in members:
            y = (x - centre) / half_width
            factor = c * y.mid().chebyshev_t(order).mid()
            weights = [weight + factor / (y - point) for weight, point in zip(weights, points, strict=True)]
        for k, (weight, point) in enumerate(zip(weights, points, strict=True)):
            slope = (-1) ** k * order / (1 - point**2).sqrt()
            shorter.append((weight / slope, (centre + half_width * point).exp()))
    return shorter


def integrate_root_entropy(terms: Iterable[tuple[mpf, mpf, mpf]], constant: mpf, readout: mpf, n: mpf) -> mpf:
    """∫ √E du over [1/√n, 1], for E = constant + readout/u² + Σ c log(1 + z/u)^(2/(p+2)) u^(-2p/(p+2))."""
    if n == 1:
        return mpf(0)
    with ctx.workprec(mp.prec + _SPARE_BITS):
        mixtures = [(beta, _compressed(mixture)) for beta, mixture in _significant(terms, constant, n)]

        def integrand(t: arb) -> arb:
            inverse_u = t.exp()
            entropy = _to_arb(constant) + _to_arb(readout) * inverse_u**2
            for beta, mixture in mixtures:
                heads = sum(c * (z * inverse_u).log1p() ** beta for c, z in mixture)
                entropy += heads * inverse_u ** (2 - 2 * beta)
            return entropy.mid().sqrt() / inverse_u

        length = _to_arb(n).log() / 2
        panels = math.ceil(float(length) / _PANEL_LENGTH)
        half = length / (2 * panels)
        order = math.ceil(mp.prec * math.log(2) / (2 * math.asinh(_STRIP / float(half)))) + 2
        rule = [arb.legendre_p_root(order, k, weight=True) for k in range(order)]
        total = half * sum(
            weight * integrand(half * (2 * panel + 1 + node))
            for panel in range(panels)
            for node, weight in rule
        )
        return mpf(tuple(map(int, total.mid().man_exp())))
