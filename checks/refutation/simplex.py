"""Nelder and Mead's method. scipy's takes longer to import than most claims take, and holds only floats."""

from collections.abc import Callable
from typing import Any

from specbound.checks.refutation.screen import Budget


def maximize(
    objective: Callable[[list[float]], Any], start: list[float], spread: float, enough: Any, budget: Budget
) -> tuple[Any, list[float]]:
    """The best value and point found. It stops at the first value above `enough`."""
    corners = [[x + spread * (i == j) for j, x in enumerate(start)] for i in range(-1, len(start))]
    simplex = [(objective(corner), corner) for corner in corners]
    for _ in range(70 * len(start)):
        simplex.sort(key=lambda vertex: vertex[0], reverse=True)
        (best, top), (worst, bottom) = simplex[0], simplex[-1]
        if best > enough or budget.is_spent or _distance(top, bottom) < 1e-13 or best == worst:
            break
        centre = [sum(column) / len(start) for column in zip(*[x for _, x in simplex[:-1]], strict=True)]
        mirrored = _toward(objective, centre, bottom, -1)
        if mirrored[0] > best:
            simplex[-1] = max(mirrored, _toward(objective, centre, bottom, -2), key=lambda vertex: vertex[0])
        elif mirrored[0] > simplex[-2][0]:
            simplex[-1] = mirrored
        else:
            inner = _toward(objective, centre, bottom, -0.5 if mirrored[0] > worst else 0.5)
            if inner[0] > max(worst, mirrored[0]):
                simplex[-1] = inner
            else:
                simplex[1:] = [_toward(objective, top, corner, 0.5) for _, corner in simplex[1:]]
    return max(simplex, key=lambda vertex: vertex[0])


def _toward(
    objective: Callable[[list[float]], Any], origin: list[float], target: list[float], share: float
) -> tuple[Any, list[float]]:
    point = [a + share * (b - a) for a, b in zip(origin, target, strict=True)]
    return objective(point), point


def _distance(first: list[float], second: list[float]) -> float:
    return max(abs(a - b) for a, b in zip(first, second, strict=True))
