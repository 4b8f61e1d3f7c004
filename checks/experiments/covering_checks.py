"""Experiments that test the formulas of Theorem 4.1 on concrete matrices.

Each takes the formula under test as a function of named values, and `cross_checks` supplies those of
the derivation. A formula that is undefined at a test point is NaN there, which fails every comparison.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import chdtrc

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.numerics.empirical_cover import Floats, estimate_cover
from specbound.numerics.terms.multiprecision import compile_precise
from specbound.theory.logic.statement import Quantity, Step

Point: TypeAlias = Mapping[str, int | Fraction]
Formula: TypeAlias = Callable[[Point], float]

_ROUND_OFF = 1e-9


class _Trial(NamedTuple):
    """`ratio` is what the experiment found over what the formula allows, so it must be at most 1."""

    ratio: float
    point: Point


def _verdict(check_id: str, step: str, ratio_name: str, trials: Iterable[_Trial]) -> CrossCheck:
    ranked = sorted(trials, key=lambda trial: math.inf if math.isnan(trial.ratio) else trial.ratio)
    worst = ranked[-1]
    if worst.ratio <= 1 + _ROUND_OFF:
        detail = f"{ratio_name} is {ranked[0].ratio:.3g} to {worst.ratio:.3g} in {len(ranked)} settings"
        return CrossCheck(check_id, "passed", detail, (step,))
    place = " ".join(f"{name}={value}" for name, value in worst.point.items())
    return CrossCheck(
        check_id, "failed", f"{ratio_name} is {worst.ratio:.3g}, not at most 1, at {place}", (step,)
    )


def _share(found: float, allowed: float) -> float:
    return found / allowed if allowed > 0 else math.inf


def greedy_packing(H: Formula, seed: int = 0) -> CrossCheck:
    """Sampled matrices that are pairwise more than 2ε apart number at most exp(H)."""
    # Each class has the index p = halves/2.
    classes = [(0, 1, 1, 1), (0, 1, 2, 3), (1, 2, 3, 2), (2, 1, 2, 2), (4, 2, 3, 3)]

    def trials() -> Iterator[_Trial]:
        for halves, S, d, m in classes:
            values: Point = dict(p=Fraction(halves, 2), S=S, C=1, B=2, d=d, m=m, K=4, epsilon=1)
            sample = estimate_cover(values, seed=seed, samples=400)
            for epsilon in (Fraction(1, 20), Fraction(1, 4), Fraction(3, 4)):
                point = {**values, "epsilon": epsilon}
                yield _Trial(_share(sample.at(epsilon).log_packing, H(point)), point)

    return _verdict("greedy-packing", "theorem-4.1", "log packing / H", trials())


def lattice_matrix(free: Floats, r: int) -> Floats:
    """The matrix [[P, Q], [R, R P⁻¹ Q]] of rank r, where P - I/2, Q and R are the blocks of `free`."""
    P, Q, R = free[:r, :r] + np.eye(r) / 2, free[:r, r:], free[r:, :r]
    return np.block([[P, Q], [R, R @ np.linalg.solve(P, Q)]])


def lattice_packing(H: Formula, seed: int = 0) -> CrossCheck:
    """A packing far too large to list, which H exceeds by only about a half.

    Each of the r (2d - r) free entries of `lattice_matrix` takes ⌊h/ε⌋ values within h = 1/(4d) of zero,
    more than 2ε apart. On the rows of the identity, two such matrices are as far apart as any entry.
    """
    generator, epsilon, zero = np.random.default_rng(seed), Fraction(1, 10**12), Fraction(0)

    def trials() -> Iterator[_Trial]:
        for d, r in [(2, 1), (4, 1), (4, 2), (8, 3), (32, 1), (32, 8)]:
            h = Fraction(1, 4 * d)
            corners = [np.ones((d, d)), *generator.choice([-1.0, 1.0], (8, d, d))]
            if any(np.linalg.norm(lattice_matrix(float(h) * signs, r), 2) > 1 for signs in corners):
                raise AssertionError("the lattice leaves the class")
            log_count = r * (2 * d - r) * math.log(h // epsilon)
            # Scaling the matrices or the rows scales the distances. With σ ≤ 1, Σ σ^p ≤ r at every p.
            for p, C, B in [(zero, 1, 1), (zero, 10**9, 1), (zero, 1, 10**9), (Fraction(1, 100), 1, 1)]:
                point: Point = dict(p=p, S=r, C=C, B=B, d=d, m=d, K=d, epsilon=C * B * epsilon)
                yield _Trial(_share(log_count, H(point)), point)

    return _verdict("lattice-packing", "theorem-4.1", "log packing / H", trials())


def _moved(factor: Floats, radius: float, generator: np.random.Generator) -> list[Floats]:
    """The factor moved by `radius` straight inwards, and as far in some random directions.

    A cover's centres lie in the ball that it covers, so no move may lengthen the factor.
    """
    norm = np.linalg.norm(factor, 2)
    others = [-factor, *generator.standard_normal((4, *factor.shape))]
    # By convexity, the way towards any other point of the ball stays inside it.
    ways = [other * norm / np.linalg.norm(other, 2) - factor for other in others]
    return [factor + way * min(1, radius / np.linalg.norm(way, 2)) for way in ways]


def construction_radius(left_radius: Formula, right_radius: Formula, seed: int = 0) -> CrossCheck:
    """Moving the factors of W = UV by the radii of their covers moves no row's image by more than ε."""
    generator = np.random.default_rng(seed)

    def trials() -> Iterator[_Trial]:
        shapes, norms = [(3, 1, 2), (5, 3, 4)], [Fraction(1, 2), Fraction(3)]
        for (d, r, m), C, B, epsilon in product(shapes, norms, norms, [Fraction(1, 20), Fraction(1, 500)]):
            point: Point = dict(C=C, B=B, epsilon=epsilon)
            radii = left_radius(point), right_radius(point)
            if not all(0 < radius < math.inf for radius in radii):
                yield _Trial(math.inf, point)
                continue
            U = np.linalg.qr(generator.standard_normal((d, r)))[0]
            V = float(C) * np.linalg.qr(generator.standard_normal((m, r)))[0].T
            pairs = product(_moved(U, radii[0], generator), _moved(V, radii[1], generator))
            # The worst row of norm B lies along the first singular vector of the difference.
            error = float(B) * max(np.linalg.norm(U @ V - left @ right, 2) for left, right in pairs)
            yield _Trial(float(error / epsilon), point)

    return _verdict("construction-radius", "low-rank-cover", "worst error / epsilon", trials())


def gaussian_event(G: Formula) -> CrossCheck:
    """A Gaussian matrix keeps K orthonormal rows within G with probability at least 1/2.

    Their images are independent, and each squared norm is χ² with m degrees of freedom.
    """

    def trials() -> Iterator[_Trial]:
        for m, K in product((1, 4, 64, 4096), (1, 16, 10**3, 10**9, 10**100)):
            point = dict(m=m, K=K)
            radius = G(point)
            escape = chdtrc(m, radius * radius) if radius > 0 else 1
            missed = -math.expm1(K * math.log1p(-escape)) if escape < 1 else 1
            yield _Trial(2 * missed, point)

    return _verdict("gaussian-event", "frobenius-cover", "twice the chance of leaving G", trials())


def _formula(quantity: Quantity) -> Formula:
    term = quantity.expanded
    names = sorted(name for name, _ in term.free)
    compiled = compile_precise(term, names, digits=20)
    return lambda point: float(compiled(*map(point.get, names))) if point.keys() >= {*names} else math.nan


def cross_checks(steps: Iterable[Step], seed: int = 0) -> list[CrossCheck]:
    """Every experiment whose formulas are among the quantities of these steps."""
    stated = {quantity.name: quantity for step in steps for quantity in step.quantities}
    checks = []
    if "radius-U" in stated and "radius-V" in stated:
        checks.append(construction_radius(_formula(stated["radius-U"]), _formula(stated["radius-V"]), seed))
    if "G" in stated:
        checks.append(gaussian_event(_formula(stated["G"])))
    if "H" in stated:
        H = _formula(stated["H"])
        checks += [greedy_packing(H, seed), lattice_packing(H, seed)]
    return checks
