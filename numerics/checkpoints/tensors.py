"""A tensor of a checkpoint, whichever file or module holds it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

# By their names in safetensors. numpy has no bfloat16, so that is read as its bits.
STORED_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


@dataclass(frozen=True)
class Tensor:
    """A tensor that is not loaded yet. `read` works for the types in `STORED_TYPES`, from any thread."""

    dtype: str
    shape: tuple[int, ...]
    read: Callable[[], NDArray[Any]]
    place: str


@dataclass(frozen=True)
class StoredModel:
    """`config` is set when the sizes are stored with the tensors, and not in a config.json."""

    tensors: Mapping[str, Tensor]
    config: Mapping[str, Any] | None = None
