"""Tensors that torch holds: those of a live module, and those of a `.bin` file."""

import pickle
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from specbound import InputError
from specbound.numerics.checkpoints.files import Tensor

_TYPES = {"torch.float64": "F64", "torch.float32": "F32", "torch.float16": "F16", "torch.bfloat16": "BF16"}
# Training scripts save the weights under one of these, beside the optimizer's state.
_WRAPPERS = ("state_dict", "model_state_dict", "model")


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


def read_torch_file(path: Path, is_archive: bool) -> dict[str, Tensor]:
    advice = "install it with `pip install 'torch>=2.6'`, or convert the file to safetensors"
    try:
        import torch
    except ImportError as error:
        raise InputError(f"{path} is a PyTorch file, which needs the torch extra; {advice}") from error
    if torch.__version__ < "2.6":  # torch compares its version as a version, not as text.
        raise InputError(f"{path} needs torch 2.6, since older versions can run code from it; {advice}")
    try:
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
    return from_state_dict(inner, str(path))
