"""`certify` computes in Arb with its own code. Its numbers must be those that `uniform-cover` states,
at values that meet the hypotheses.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random
from typing import Any

from flint import arb, ctx

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.numerics.bounds.network import KINDS
from specbound.numerics.certification.uniform_cover import NetworkClass, divergence_budget
from specbound.numerics.terms.rigorous import Truth, Undecided, Undefined, enclose, truth
from specbound.numerics.terms.rigorous.balls import to_ball
from specbound.theory.logic.statement import Quantity, Step

_STEP = "uniform-cover"
_PRECISION = 128
_TOLERANCE = 1e-25
# Width, depth, the scale of the first matrix, and the factor from one singular value to the next.
_NETWORKS = (
    (1, 1, 1, 0.5),
    (8, 1, 1, 0.9),
    (8, 2, 1, 0.01),
    (5, 3, 1, 1e-9),
    (16, 2, 1, 0.3),
    (4, 2, 0, 0.5),
)


def _by_layer(name: str, values: Any) -> dict[str, Any]:
    return {f"{name}_{kind}": lambda l, j=j: values[3 * (int(l) - 1) + j] for j, kind in enumerate(KINDS)}


def _cases() -> Iterator[tuple[dict[str, Any], dict[str, arb]]]:
    """Points, with the value that `certify` takes there for each quantity."""
    random = Random(6)
    for N, L, scale, decay in _NETWORKS:
        sigmas = [[arb(random.uniform(0.2, 3)) * decay**i for i in range(N)] for _ in range(3 * L)]
        sigmas[0] = [scale * sigma for sigma in sigmas[0]]
        spectra = [[sorted(each, reverse=True) for each in sigmas[j : j + 3]] for j in range(0, 3 * L, 3)]
        B, L_phi, u = (arb(random.uniform(0.5, 2)) for _ in range(3))
        classes = NetworkClass(spectra, arb(2), B, L_phi)
        cover = classes.cover(u / 10)
        point: dict[str, Any] = {"N": N, "L": L, "B": B, "L_phi": L_phi, "e_w": cover.radii[-1]}
        lists = {"C": classes.norms, "r": cover.ranks, "tau": cover.tails, "e": cover.radii}
        for name, values in lists.items():
            point |= _by_layer(name, values)
        point |= {"U": cover.U, "Omega": cover.Omega, "n": 1000, "delta": Fraction(1, 20)}
        budget = divergence_budget(cover.U, cover.Omega, 1000, to_ball(point["delta"]))
        yield point, {"uniform-radius": u / 10, "uniform-entropy": cover.U, "divergence-budget": budget}


def _mismatch(quantities: Mapping[str, Quantity]) -> str | None:
    for point, computed in _cases():
        place = f"at N = {point['N']}, L = {point['L']}"
        for name, value in computed.items():
            try:
                if any(
                    truth(fact, point, _PRECISION) is not Truth.TRUE for fact in quantities[name].hypotheses
                ):
                    return f"certify does not meet the hypotheses of {name}, {place}"
                stated = to_ball(enclose(quantities[name].expanded, point, _PRECISION))
            except (LookupError, Undefined, Undecided):
                return f"{name} is not stated, or has no value {place}"
            if not abs(stated - value) < _TOLERANCE * value:
                values = (
                    f"{stated.str(12, radius=False)} as stated and {value.str(12, radius=False)} in certify"
                )
                return f"{name} is {values}, {place}"
    return None


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    for step in steps:
        if step.id == _STEP:
            with ctx.workprec(_PRECISION):
                fault = _mismatch({quantity.name: quantity for quantity in step.quantities})
            agreement = f"its radius, entropy and budget are the stated ones on {len(_NETWORKS)} networks"
            yield CrossCheck(
                f"certify:{_STEP}", "failed" if fault else "passed", fault or agreement, (_STEP,)
            )
