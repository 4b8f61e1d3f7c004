"""Tensors that torch holds: those of a live module, and those of a file from `torch.save`."""

import argparse
import pickle
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from specbound import InputError
from specbound.numerics.checkpoints.tensors import StoredModel, Tensor

_TYPES = {"torch.float64": "F64", "torch.float32": "F32", "torch.float16": "F16", "torch.bfloat16": "BF16"}
# Training scripts save the weights under one of these, beside the optimizer's state.
_WRAPPERS = ("state_dict", "model_state_dict", "model", "module", "model_state", "net")
_NANOGPT_SIZES = {"n_layer", "n_head", "n_embd"}


class TorchModule(Protocol):
    """A `torch.nn.Module`."""

    def state_dict(self) -> Mapping[str, Any]: ...

    def modules(self) -> Any: ...


def config_of_module(module: TorchModule) -> Mapping[str, Any]:
    """The model may sit inside a wrapper, such as DataParallel or a class of the user's."""
    import torch

    configs = [part.config for part in module.modules() if getattr(part, "config", None) is not None]
    for config in configs:
        if hasattr(config, "to_dict"):
            return dict(config.to_dict())
    for config in configs:
        if found := _nanogpt_config(config):
            return found
    layers = [part for part in module.modules() if isinstance(part, torch.nn.TransformerEncoderLayer)]
    if not layers:
        name = type(module).__name__
        raise InputError(f"{name} has no transformers config; pass config={{'model_type': ..., ...}}")
    first, *others = map(_encoder_layer_config, layers)
    if any(other != first for other in others):
        raise InputError(f"the layers of {type(module).__name__} differ in width, heads or activation")
    return {"model_type": "torch-encoder", "num_layers": len(layers), **first}


def _encoder_layer_config(layer: Any) -> dict[str, Any]:
    # The activation is a function, such as `relu`, or a module, such as `ReLU()`.
    activation = getattr(layer.activation, "__name__", type(layer.activation).__name__).lower()
    return {
        "d_model": layer.self_attn.embed_dim,
        "nhead": layer.self_attn.num_heads,
        "activation": activation,
    }


def _nanogpt_config(arguments: Any) -> dict[str, Any] | None:
    sizes = arguments if isinstance(arguments, Mapping) else getattr(arguments, "__dict__", {})
    if not sizes.keys() >= _NANOGPT_SIZES:
        return None
    sizes = {key: value.item() if isinstance(value, np.generic) else value for key, value in sizes.items()}
    return {**sizes, "model_type": "nanogpt"}


def from_state_dict(state: Mapping[Any, Any], place: str) -> dict[str, Tensor]:
    import torch

    return {
        str(name): Tensor(
            _TYPES.get(str(tensor.dtype), str(tensor.dtype)),
            tuple(tensor.shape),
            partial(_values, tensor, f"{place}: {name!r}"),
            place,
        )
        for name, tensor in state.items()
        if isinstance(tensor, torch.Tensor)
    }


def _values(tensor: Any, place: str) -> NDArray[Any]:
    if tensor.is_meta:
        raise InputError(f"{place} is on the meta device, so it has no values; load the weights first")
    values = tensor.detach().cpu().to_dense()
    return (values.float() if values.element_size() < 4 else values).numpy()


def _harmless_types() -> list[Any]:
    """What training scripts save beside tensors: their arguments, and numpy's numbers."""
    make_scalar = np.float64(0).__reduce__()[0]
    number_types = {type(np.dtype(code)) for code in "?" + np.typecodes["AllInteger"] + np.typecodes["Float"]}
    under_numpy_1 = (make_scalar, "numpy.core.multiarray.scalar")
    return [argparse.Namespace, make_scalar, under_numpy_1, np.dtype, *number_types]


def read_torch_file(path: Path, is_archive: bool) -> StoredModel:
    advice = "install it with `pip install 'torch>=2.6'`, or convert the file to safetensors"
    try:
        import torch
    except ImportError as error:
        raise InputError(f"{path} is a PyTorch file, which needs the torch extra; {advice}") from error
    if torch.__version__ < "2.6":  # torch compares its version as a version, not as text.
        raise InputError(f"{path} needs torch 2.6, since older versions can run code from it; {advice}")
    try:
        # Leaving the block withdraws what it was given, so what the caller has allowed is not repeated.
        allowed = torch.serialization.get_safe_globals()
        with torch.serialization.safe_globals([each for each in _harmless_types() if each not in allowed]):
            state = torch.load(path, map_location="cpu", weights_only=True, mmap=is_archive)
    except pickle.UnpicklingError as error:
        raise InputError(
            f"{path} is damaged, or holds Python objects other than tensors, which are never loaded; "
            "save the model's state_dict() instead"
        ) from error
    except Exception as error:  # What a damaged file raises depends on where the damage is.
        raise InputError(f"{path} is truncated or damaged: torch says {str(error)[:100]!r}") from error
    if not isinstance(state, Mapping):
        raise InputError(f"{path} holds a {type(state).__name__}, not a state_dict()")
    inner = next((state[key] for key in _WRAPPERS if isinstance(state.get(key), Mapping)), state)
    return StoredModel(from_state_dict(inner, str(path)), _nanogpt_config(state.get("model_args")))
