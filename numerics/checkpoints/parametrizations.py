"""Weights that torch stores as the parts from which it computes them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from specbound import InputError
from specbound.numerics.checkpoints.tensors import STORED_TYPES, Tensor

_Values: TypeAlias = NDArray[Any]


def _spectral_norm(original: _Values, left: _Values, right: _Values) -> _Values:
    """As in evaluation mode: the norm is estimated by the stored vectors."""
    return original / (left @ original @ right)


def _weight_norm(direction: _Values, gain: _Values) -> _Values:
    axes = tuple(axis for axis in (0, 1) if gain.ndim == 0 or gain.shape[axis] == 1)
    return gain * direction / np.sqrt(np.square(direction).sum(axis=axes, keepdims=True))


# The parts of the weight `{}`, the one of its shape first. torch has two ways to store each norm.
_RECIPES: dict[tuple[str, ...], Callable[..., _Values]] = {
    ("parametrizations.{}.original", "parametrizations.{}.0._u", "parametrizations.{}.0._v"): _spectral_norm,
    ("{}_orig", "{}_u", "{}_v"): _spectral_norm,
    ("parametrizations.{}.original1", "parametrizations.{}.original0"): _weight_norm,
    ("{}_v", "{}_g"): _weight_norm,
    ("{}_orig", "{}_mask"): np.multiply,
}


def with_computed_weights(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Each complete set of parts is replaced by its weight. Any other part stays, to be refused."""
    result = dict(tensors)
    for patterns, compute in _RECIPES.items():
        for weight in ("weight", "in_proj_weight"):
            endings = [f".{pattern.format(weight)}" for pattern in patterns]
            for module in [name.removesuffix(endings[0]) for name in result if name.endswith(endings[0])]:
                names, target = [module + ending for ending in endings], f"{module}.{weight}"
                is_complete = all(name in result and result[name].dtype in STORED_TYPES for name in names)
                if is_complete and target not in result:
                    parts = [result.pop(name) for name in names]
                    read = partial(_computed, target, compute, parts)
                    result[target] = Tensor(parts[0].dtype, parts[0].shape, read, parts[0].place)
    return result


def _computed(name: str, compute: Callable[..., _Values], parts: Sequence[Tensor]) -> _Values:
    values = [part.read().astype(np.float64) for part in parts]
    try:
        # A division by zero is reported by whoever finds the NaN.
        with np.errstate(all="ignore"):
            return compute(*values).reshape(parts[0].shape)
    except (ValueError, IndexError) as error:
        shapes = ", ".join(str(part.shape) for part in parts)
        raise InputError(f"{parts[0].place}: the parts of {name!r} do not fit together: {shapes}") from error
