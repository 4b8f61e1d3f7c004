"""Trained weights, read from safetensors or from arrays and checked against the reference architecture."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from specbound import InputError
from specbound.numerics.checkpoints.safetensors_file import (
    first_bytes,
    looks_like_safetensors,
    read_safetensors,
)
from specbound.numerics.checkpoints.tensors import STORED_TYPES
from specbound.numerics.parameters import quoted

Array: TypeAlias = NDArray[np.float64]
WeightsSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

TENSOR_KINDS = ("qk", "v", "m")
MAX_WIDTH = 512
MAX_DEPTH = 100
MAX_BYTES = 2**27
# Below this, no intermediate value of the forward pass can overflow.
MAX_ENTRY = 1e100
_LAYER_NAME = re.compile(r"layers\.(0|[1-9][0-9]{0,8})\.(?:qk|v|m)")
_EXPECTED = "the tensors are layers.0.qk, layers.0.v, layers.0.m, layers.1.qk, ... and readout"


@dataclass(frozen=True)
class Weights:
    layers: tuple[tuple[Array, ...], ...]
    """For each layer its matrices QK, V and M, which act on row vectors."""
    readout: Array

    @property
    def width(self) -> int:
        return len(self.readout)


def read_weights(source: WeightsSource) -> Weights:
    if isinstance(source, Mapping):
        return _assemble(source, "the weights")
    if not isinstance(source, str | os.PathLike):
        raise InputError("the weights must be a safetensors file, or a mapping such as model.state_dict()")
    return _assemble(_read_file(Path(source)), str(source))


def as_array(values: Any, name: str) -> NDArray[Any]:
    """A numpy view of an array, a list or a torch tensor, with no value changed."""
    try:
        if hasattr(values, "detach"):
            values = values.detach().cpu()
            values = values.float() if str(values.dtype) == "torch.bfloat16" else values
        return np.asarray(values)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not an array of numbers: {error}") from error


def require_real(dtype: np.dtype[Any], name: str) -> None:
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise InputError(f"{name} must hold real numbers of at most 64 bits; its type is {quoted(dtype)}")


def _read_file(path: Path) -> dict[str, NDArray[Any]]:
    if os.path.isfile(path) and os.path.getsize(path) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes")
    if not looks_like_safetensors(first_bytes(path)):
        raise InputError(
            f"{path} is truncated or is not a safetensors file; "
            "write it with safetensors.torch.save_file(model.state_dict(), path)"
        )
    tensors = read_safetensors(path)
    for name, tensor in tensors.items():
        if tensor.dtype not in STORED_TYPES:
            raise InputError(f"{path}: {quoted(name)} has type {tensor.dtype}, not F64, F32, F16 or BF16")
    return {name: tensor.read() for name, tensor in tensors.items()}


def _assemble(tensors: Mapping[str, Any], place: str) -> Weights:
    depth = 1
    for name in sorted(map(str, tensors)):
        if match := _LAYER_NAME.fullmatch(name):
            depth = max(depth, int(match[1]) + 1)
        elif name != "readout":
            # Ignoring a bias or a second head would certify another model than the user's.
            raise InputError(f"{place}: {quoted(name)} is not in the reference architecture; {_EXPECTED}")
    if depth > MAX_DEPTH:
        raise InputError(f"{place}: layers.{depth - 1} is beyond the limit of {MAX_DEPTH} layers")

    def checked(name: str) -> Array:
        if name not in tensors:
            raise InputError(f"{place}: the tensor {name} is missing; {_EXPECTED}")
        stored = as_array(tensors[name], f"{place}: {name}")
        require_real(stored.dtype, f"{place}: {name}")
        values = stored.astype(np.float64)
        if not np.isfinite(values).all():
            raise InputError(f"{place}: {name} holds NaN or an infinity")
        limit = MAX_ENTRY if stored.dtype.kind == "f" else 2.0**52
        if (np.abs(values) > limit).any():
            raise InputError(f"{place}: {name} has an entry beyond the limit of {limit:.2g}")
        return values

    readout = checked("readout")
    width = readout.size
    if readout.shape not in ((width,), (width, 1), (1, width)) or not 1 <= width <= MAX_WIDTH:
        raise InputError(
            f"{place}: readout must be a vector of 1 to {MAX_WIDTH:,} entries; its shape is {readout.shape}"
        )

    def square(name: str) -> Array:
        matrix = checked(name)
        if matrix.shape != (width, width):
            raise InputError(
                f"{place}: {name} has shape {matrix.shape}, but a readout of {width} entries "
                f"needs {(width, width)}"
            )
        return matrix

    layers = tuple(tuple(square(f"layers.{l}.{kind}") for kind in TENSOR_KINDS) for l in range(depth))
    return Weights(layers, readout.ravel())
