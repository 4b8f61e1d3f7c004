"""A model's sizes, read from its configuration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from specbound import InputError
from specbound.numerics.checkpoints.families import FAMILIES, ModelFamily
from specbound.numerics.parameters import quoted

_LARGEST_SIZE = 10**6
# The size of the file does not limit the work on layers that share their weights.
_MOST_SHARED_LAYERS = 1_000


@dataclass(frozen=True)
class Architecture:
    family: ModelFamily
    hidden: int
    heads: int
    key_heads: int
    head_size: int
    activation: str
    score_divisor: float
    scaled_by_depth: bool
    stored_layers: tuple[str, ...]
    """What stands for each layer in the names of its tensors. Layers that share weights have the same."""

    @property
    def layers(self) -> int:
        return len(self.stored_layers)

    def score_scale(self, layer: int) -> float:
        """What the model multiplies its attention scores by."""
        scale = 1 / self.score_divisor
        return scale / (layer + 1) if self.scaled_by_depth else scale


def read_architecture(config: Mapping[str, Any], place: str) -> Architecture:
    def size(key: str | None, default: int | None = None) -> int:
        value = config.get(key) if key else None
        if value is None and default is not None:
            return default
        if value is None:
            raise InputError(f"{place} gives no {key}")
        if type(value) not in (int, float) or not 1 <= value <= _LARGEST_SIZE or value != int(value):
            raise InputError(
                f"{place}: {key} must be an integer from 1 to {_LARGEST_SIZE:,}; got {value!r:.40}"
            )
        return int(value)

    def flag(key: str, default: bool) -> bool:
        value = config.get(key, default)
        if value not in (True, False, None):
            raise InputError(f"{place}: {key} must be true or false; got {value!r:.40}")
        return bool(value)

    model_type = config.get("model_type")
    if not isinstance(model_type, str) or model_type not in FAMILIES:
        found = "no model_type" if model_type is None else f"model_type {quoted(model_type)}"
        raise InputError(f"unknown architecture: {place} gives {found}; supported are {', '.join(FAMILIES)}")
    if flag("add_cross_attention", False):
        raise InputError(f"{place} sets add_cross_attention, and the proxy does not cover cross-attention")
    if config.get("quantization_config"):
        raise InputError(
            f"{place} has a quantization_config, so the stored values are not the weights; restore the "
            "weights (dequantize them), and save them with a configuration that has no such key"
        )
    family = FAMILIES[model_type]
    keys = family.keys
    hidden, heads = size(keys.hidden), size(keys.heads)
    head_size, key_heads = size(keys.head_size, 0), size(keys.key_heads, heads)
    if not head_size and hidden % heads:
        raise InputError(f"{place}: {keys.hidden} = {hidden} is not a multiple of {keys.heads} = {heads}")
    if heads % key_heads:
        raise InputError(
            f"{place}: {keys.heads} = {heads} is not a multiple of {keys.key_heads} = {key_heads}"
        )
    head_size = head_size or hidden // heads
    is_scaled = family.scales_scores and flag("scale_attn_weights", True)
    activation = next((config[key] for key in keys.activation if key in config), family.default_activation)
    layers = size(keys.layers)
    if family.shares_layers:
        stored_layers = _shared_layers(
            layers, size("num_hidden_groups", 1), size("inner_group_num", 1), place
        )
    else:
        stored_layers = tuple(map(str, range(layers)))
    return Architecture(
        family,
        hidden,
        heads,
        key_heads,
        head_size,
        # T5 writes gated-gelu. Whether there is a gate is seen from the tensors.
        activation=str(activation).removeprefix("gated-"),
        score_divisor=math.sqrt(size(keys.squared_score_divisor, head_size)) if is_scaled else 1.0,
        scaled_by_depth=flag("scale_attn_by_inverse_layer_idx", False),
        stored_layers=stored_layers,
    )


def _shared_layers(passes: int, groups: int, group_size: int, place: str) -> tuple[str, ...]:
    """ALBERT divides its passes evenly among its groups, and each pass runs all the layers of a group."""
    if passes * group_size > _MOST_SHARED_LAYERS:
        raise InputError(
            f"{place} gives {passes * group_size:,} layers; the limit is {_MOST_SHARED_LAYERS:,}"
        )
    return tuple(
        f"{int(turn / (passes / groups))}.albert_layers.{member}"
        for turn in range(passes)
        for member in range(group_size)
    )
