"""What a matrix of a checkpoint would look like untrained: with independent normal weights."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from specbound.numerics.checkpoints.checkpoint import Array
from specbound.numerics.proxy.spectra import of_matrix, of_product, of_rotated_product
from specbound.theory.transformer.proxy import HEAD_KINDS


@dataclass(frozen=True)
class RandomMatrix:
    """A head's matrix is the product of two random factors, each of this shape."""

    kind: str
    shape: tuple[int, ...]
    rotary: bool

    @property
    def relative_values(self) -> Array:
        """The singular values of one seeded draw, over the largest."""
        return _draw(self)

    @property
    def stable_rank(self) -> float:
        if self.kind in HEAD_KINDS:
            return float(np.square(self.relative_values).sum())
        # The spectral norm tends to sqrt(rows) + sqrt(columns), which spares a large draw.
        return max(1.0, math.prod(self.shape) / sum(map(math.sqrt, self.shape)) ** 2)


@cache
def _draw(matrix: RandomMatrix) -> Array:
    rng = np.random.default_rng(0)
    if matrix.kind in HEAD_KINDS:
        of_head = of_rotated_product if matrix.kind == "QK" and matrix.rotary else of_product
        values = of_head(rng.standard_normal(matrix.shape), rng.standard_normal(matrix.shape)).values
    else:
        values = of_matrix(rng.standard_normal(matrix.shape)).values
    return values / values[0]
