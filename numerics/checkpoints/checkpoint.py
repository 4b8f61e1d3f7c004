"""A model's matrices by layer and head, all oriented to act on row vectors."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from specbound import InputError
from specbound.numerics.checkpoints.architecture import Architecture
from specbound.numerics.checkpoints.inventory import find_layout, refuse_unexplained
from specbound.numerics.checkpoints.layouts import weight_of
from specbound.numerics.checkpoints.parametrizations import with_computed_weights
from specbound.numerics.checkpoints.tensors import STORED_TYPES, Tensor

Array: TypeAlias = NDArray[np.float64]

# Within these, the fourth power of an entry is a float64. Only F64 tensors can leave them.
_SMALLEST, _LARGEST = 1e-60, 1e60
# The order of the blocks in a fused tensor.
_QUERY, _KEY, _VALUE = range(3)


class Checkpoint:
    """Names, types and shapes are checked at once. Values are read, and checked, when asked for."""

    def __init__(
        self, name: str, architecture: Architecture, tensors: Mapping[str, Tensor], notes: Sequence[str] = ()
    ) -> None:
        self.name, self.notes = name, tuple(notes)
        self._tensors = with_computed_weights(tensors)
        self._prefix, self._layout = find_layout(name, architecture, self._tensors)
        self.title = self._layout.title or architecture.family.title
        self.architecture = replace(
            architecture, activation=self._layout.activation or architecture.activation
        )
        self.feed_forward_kinds = tuple(self._layout.feed_forward)
        refuse_unexplained(name, architecture, self._prefix, self._layout, self._tensors)
        used = [tensor for layer in range(architecture.layers) for tensor in self._checked_layer(layer)]
        self.dtypes = tuple(sorted({tensor.dtype for tensor in used}))
        self.largest_tensor = max(math.prod(tensor.shape) for tensor in used)

    def feed_forward(self, layer: int, kind: str) -> Array:
        """The matrix as (in, out)."""
        module = self._layout.feed_forward[kind]
        blocks = [each for each, other in self._layout.feed_forward.items() if other == module]
        values = np.hsplit(self._read(layer, module), len(blocks))[blocks.index(kind)]
        return values.astype(np.float64, copy=False)

    def head_factors(self, layer: int, kind: str) -> list[tuple[Array, Array]]:
        """For each head `(left, right)`, both (hidden, head size); its matrix is `left @ right.T`."""
        model = self.architecture
        if kind == "QK":
            left, right = self._projection(layer, _QUERY), self._projection(layer, _KEY)
        else:
            left, right = self._projection(layer, _VALUE), self._read(layer, self._layout.output).T
        left, right = left.astype(np.float64, copy=False), right.astype(np.float64, copy=False)

        def of_head(matrix: Array, head: int) -> Array:
            # With grouped queries, consecutive heads share one key and one value.
            group = head * (matrix.shape[1] // model.head_size) // model.heads
            return matrix[:, group * model.head_size : (group + 1) * model.head_size]

        return [(of_head(left, head), of_head(right, head)) for head in range(model.heads)]

    def tensor_names(self, layer: int, kind: str) -> tuple[str, ...]:
        """The tensors that a matrix is made of."""
        layout = self._layout
        pairs = {"QK": (layout.query, layout.key), "V_tilde": (layout.value, layout.output)}
        modules = pairs.get(kind) or (layout.feed_forward[kind],)
        return tuple(dict.fromkeys(self._name(layer, module) for module in modules))

    def _name(self, layer: int, module: str) -> str:
        return (
            f"{self._prefix}{self._layout.stem}{self.architecture.stored_layers[layer]}.{weight_of(module)}"
        )

    def _projection(self, layer: int, block: int) -> NDArray[Any]:
        """The queries, the keys or the values of all heads, side by side."""
        layout, model = self._layout, self.architecture
        values = self._read(layer, (layout.query, layout.key, layout.value)[block])
        if layout.packed_by_head:
            return values.reshape(model.hidden, model.heads, 3, -1)[:, :, block].reshape(model.hidden, -1)
        if layout.is_fused:
            queries, keys = model.heads * model.head_size, model.key_heads * model.head_size
            return np.hsplit(values, [queries, queries + keys])[block]
        return values

    def _checked_layer(self, layer: int) -> Iterator[Tensor]:
        layout, model = self._layout, self.architecture
        hidden, queries, keys = model.hidden, model.heads * model.head_size, model.key_heads * model.head_size
        inner = layout.feed_forward["M_in"]
        # The feed-forward width is whatever the layer's own tensor says.
        blocks = layout.modules.count(inner)
        width = self._oriented(self._tensor(layer, inner).shape)[-1] // blocks
        shapes = {
            layout.query: (hidden, queries),
            layout.key: (hidden, keys),
            layout.value: (hidden, queries + 2 * keys if layout.is_fused else keys),
            layout.output: (queries, hidden),
        }
        for kind, module in layout.feed_forward.items():
            shapes[module] = (width, hidden) if kind == "M_out" else (hidden, blocks * width)
        for module, shape in shapes.items():
            tensor = self._tensor(layer, module)
            if tensor.shape != self._oriented(shape):
                raise InputError(
                    f"{tensor.place}: {self._name(layer, module)!r} has shape {tensor.shape}, "
                    f"but the configuration needs {self._oriented(shape)}"
                )
            yield tensor

    def _oriented(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return shape if self._layout.inputs_first else shape[::-1]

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

    def _read(self, layer: int, module: str) -> NDArray[Any]:
        """The whole tensor as (in, out), in single precision unless it is stored in double."""
        tensor = self._tensor(layer, module)
        values = tensor.read()
        largest = max(float(values.max()), -float(values.min()))
        place = f"{tensor.place}: {self._name(layer, module)!r}"
        if not math.isfinite(largest):
            raise InputError(f"{place} holds {'NaN' if math.isnan(largest) else 'an infinity'}")
        if largest and not _SMALLEST <= largest <= _LARGEST:
            raise InputError(f"{place} has a largest entry of {largest:g}, outside {_SMALLEST} to {_LARGEST}")
        return values if self._layout.inputs_first else values.T
