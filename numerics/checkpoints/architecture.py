"""A model's sizes, read from its configuration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from specbound import InputError
from specbound.numerics.checkpoints.families import FAMILIES, ModelFamily
from specbound.numerics.parameters import quoted

_LARGEST_SIZE = 10**6


@dataclass(frozen=True)
class Architecture:
    family: ModelFamily
    layers: int
    hidden: int
    heads: int
    key_heads: int
    head_size: int
    activation: str
    scaled_by_head_size: bool
    scaled_by_depth: bool

    def score_scale(self, layer: int) -> float:
        """What the model multiplies its attention scores by."""
        scale = 1 / math.sqrt(self.head_size) if self.scaled_by_head_size else 1.0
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
    return Architecture(
        family,
        size(keys.layers),
        hidden,
        heads,
        key_heads,
        head_size or hidden // heads,
        activation=str(config.get(keys.activation, family.default_activation)),
        scaled_by_head_size=flag("scale_attn_weights", True),
        scaled_by_depth=flag("scale_attn_by_inverse_layer_idx", False),
    )
