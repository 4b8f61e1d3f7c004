"""A model's matrices by layer and head, all oriented to act on row vectors."""

import math
from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from specbound import InputError
from specbound.numerics.checkpoints.architecture import Architecture
from specbound.numerics.checkpoints.families import Names
from specbound.numerics.checkpoints.files import STORED_TYPES, Tensor

Array: TypeAlias = NDArray[np.float64]

# Within these, the fourth power of an entry is a float64. Only F64 tensors can leave them.
_SMALLEST, _LARGEST = 1e-60, 1e60


class Checkpoint:
    """Names, types and shapes are checked at once. Values are read, and checked, when asked for."""

    def __init__(self, name: str, architecture: Architecture, tensors: Mapping[str, Tensor]) -> None:
        self.name, self.architecture, self._tensors = name, architecture, tensors
        self._prefix, self._names = self._find_naming()
        self.feed_forward_kinds = tuple(self._names.feed_forward)
        self._fused = self._names.query == self._names.key
        used = [tensor for layer in range(architecture.layers) for tensor in self._checked_layer(layer)]
        if (extra := self._name(architecture.layers, self._names.query)) in tensors:
            raise InputError(
                f"{name}: the configuration gives {architecture.layers} layers, "
                f"but the weights hold {extra!r}"
            )
        self.dtypes = tuple(sorted({tensor.dtype for tensor in used}))
        self.largest_tensor = max(math.prod(tensor.shape) for tensor in used)

    def feed_forward(self, layer: int, kind: str) -> Array:
        """The matrix as (in, out)."""
        return self._read(layer, self._names.feed_forward[kind])

    def head_factors(self, layer: int, kind: str) -> list[tuple[Array, Array]]:
        """For each head `(left, right)`, both (hidden, head size); its matrix is `left @ right.T`."""
        names, model = self._names, self.architecture
        if kind == "QK":
            left, right = self._read(layer, names.query, block=0), self._read(layer, names.key, block=1)
        else:
            left, right = self._read(layer, names.value, block=2), self._read(layer, names.output).T

        def of_head(matrix: Array, head: int) -> Array:
            # With grouped queries, consecutive heads share one key and one value.
            group = head * (matrix.shape[1] // model.head_size) // model.heads
            return matrix[:, group * model.head_size : (group + 1) * model.head_size]

        return [(of_head(left, head), of_head(right, head)) for head in range(model.heads)]

    def tensor_names(self, layer: int, kind: str) -> tuple[str, ...]:
        """The tensors that a matrix is made of."""
        names = self._names
        pairs = {"QK": (names.query, names.key), "V_tilde": (names.value, names.output)}
        modules = pairs.get(kind) or (names.feed_forward[kind],)
        return tuple(dict.fromkeys(self._name(layer, module) for module in modules))

    def _name(self, layer: int, module: str) -> str:
        return f"{self._prefix}{self._names.stem}{layer}.{module}.weight"

    def _find_naming(self) -> tuple[str, Names]:
        # The prefix depends on the class that saved the file, not on the family.
        family = self.architecture.family
        endings = [f"{names.stem}0.{names.query}.weight" for names in family.namings]
        found = [
            (name.removesuffix(ending), names)
            for ending, names in zip(endings, family.namings, strict=True)
            for name in self._tensors
            if f".{name}".endswith(f".{ending}")
        ]
        if not found:
            raise InputError(
                f"{self.name}: the configuration says {family.title}, but none of the {len(self._tensors)} "
                f"tensors ends in {endings[0]!r}; an adapter has to be merged, and quantized weights restored"
            )
        if len(found) > 1:
            prefixes = " and ".join(repr(prefix) for prefix, _ in found[:2])
            raise InputError(f"{self.name} holds several models, under {prefixes}; save them separately")
        return found[0]

    def _checked_layer(self, layer: int) -> Iterator[Tensor]:
        names, model = self._names, self.architecture
        hidden, queries, keys = model.hidden, model.heads * model.head_size, model.key_heads * model.head_size
        # The feed-forward width is whatever the layer's own tensor says.
        width = self._oriented(self._tensor(layer, names.feed_forward["M_in"]).shape)[-1]
        shapes = {
            names.query: (hidden, queries),
            names.key: (hidden, keys),
            names.value: (hidden, queries + 2 * keys if self._fused else keys),
            names.output: (queries, hidden),
        }
        for kind, module in names.feed_forward.items():
            shapes[module] = (width, hidden) if kind == "M_out" else (hidden, width)
        for module, shape in shapes.items():
            tensor = self._tensor(layer, module)
            if tensor.shape != self._oriented(shape):
                raise InputError(
                    f"{tensor.place}: {self._name(layer, module)!r} has shape {tensor.shape}, "
                    f"but the configuration needs {self._oriented(shape)}"
                )
            yield tensor

    def _oriented(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return shape if self.architecture.family.inputs_first else shape[::-1]

    def _tensor(self, layer: int, module: str) -> Tensor:
        name = self._name(layer, module)
        tensor = self._tensors.get(name)
        if tensor is None:
            raise InputError(
                f"{self.name}: the tensor {name!r} is missing; "
                f"the configuration gives {self.architecture.layers} layers"
            )
        if tensor.dtype not in STORED_TYPES:
            raise InputError(
                f"{tensor.place}: {name!r} has type {tensor.dtype!r:.40}; "
                f"only {', '.join(STORED_TYPES)} are read, so restore quantized weights first"
            )
        if len(tensor.shape) != 2 or 0 in tensor.shape:
            raise InputError(f"{tensor.place}: {name!r} has shape {tensor.shape}, which is not a matrix")
        return tensor

    def _read(self, layer: int, module: str, block: int | None = None) -> Array:
        tensor = self._tensor(layer, module)
        values = tensor.read()
        largest = max(float(values.max()), -float(values.min()))
        place = f"{tensor.place}: {self._name(layer, module)!r}"
        if not math.isfinite(largest):
            raise InputError(f"{place} holds {'NaN' if math.isnan(largest) else 'an infinity'}")
        if largest and not _SMALLEST <= largest <= _LARGEST:
            raise InputError(f"{place} has a largest entry of {largest:g}, outside {_SMALLEST} to {_LARGEST}")
        values = values if self.architecture.family.inputs_first else values.T
        if self._fused and block is not None:
            values = np.hsplit(values, 3)[block]
        return values.astype(np.float64, copy=False)
