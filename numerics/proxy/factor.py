"""One matrix's leading factor as a function of the index p, and the choice of p."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from specbound.numerics.checkpoints.checkpoint import Array
from specbound.numerics.proxy.logarithms import evaluate_log, log_of
from specbound.theory.transformer.generalization.gap import LEADING_FACTOR
from specbound.theory.transformer.proxy import SWITCH_RATIO

# Logarithms this close differ by round-off alone, and count as a tie.
_TIE = 1e-13


@dataclass(frozen=True, eq=False)
class Factor:
    """`values` are the singular values that count, and `logs` has gamma, alpha, L and N."""

    values: Array
    logs: Mapping[str, float]

    def log_at(self, indices: Array) -> Array:
        """log T at each index."""
        if not len(self.values):
            return np.full(len(indices), -math.inf)
        relative = np.exp(np.outer(indices, np.log(self.values / self.values[0]))).sum(axis=1)
        schatten = indices * math.log(self.values[0]) + np.log(relative)
        return evaluate_log(LEADING_FACTOR.value, {**self.logs, "p": log_of(indices), "S": schatten})

    @cached_property
    def log_switch_ratio(self) -> float | None:
        """None for a zero matrix, which contributes nothing at any index."""
        if not len(self.values):
            return None
        spectrum = {"geometric_mean": np.log(self.values).mean(), "r": math.log(len(self.values))}
        return float(evaluate_log(SWITCH_RATIO, {**self.logs, **spectrum}))

    def least(self, grid_m: int, continuous: bool) -> tuple[float, float]:
        """The best index and log T there. Ties go to the smaller index."""
        # The criterion spares the search, whose grid grows with the depth.
        rank_wins = self.log_switch_ratio is None or self.log_switch_ratio >= 0
        grid = np.zeros(1) if rank_wins else np.arange(2 * grid_m + 1) / grid_m
        logs = self.log_at(grid)
        best = int(np.argmax(logs <= logs.min() + _TIE))
        if continuous and not rank_wins and logs[best] > -math.inf:
            from scipy.optimize import minimize_scalar

            # By the step index-convexity, the minimum lies between the best point's neighbours.
            found = minimize_scalar(
                lambda p: self.log_at(np.array([p]))[0],
                bounds=(grid[max(best - 1, 0)], grid[min(best + 1, 2 * grid_m)]),
                method="bounded",
                options={"xatol": 1e-9},
            )
            if found.fun < logs[best] - _TIE:
                return float(found.x), float(found.fun)
        return float(grid[best]), float(logs[best])
