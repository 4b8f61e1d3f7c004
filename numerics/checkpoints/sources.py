"""Finding a checkpoint's configuration and tensors, given a hub name, a folder, a file or a module."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from specbound import InputError
from specbound.numerics.checkpoints.architecture import Architecture, read_architecture
from specbound.numerics.checkpoints.checkpoint import Checkpoint
from specbound.numerics.checkpoints.files import (
    TORCH_ENDINGS,
    USUAL_WEIGHTS,
    find_weights,
    read_json,
    read_weights,
    whole_checkpoint,
)
from specbound.numerics.checkpoints.inventory import MERGE_ADVICE
from specbound.numerics.checkpoints.tensors import StoredModel
from specbound.numerics.checkpoints.torch_tensors import TorchModule, config_of_module, from_state_dict

ModelSource: TypeAlias = str | os.PathLike[str] | TorchModule
ConfigSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

_CONFIG, _ADAPTER_CONFIG = "config.json", "adapter_config.json"
_FILE_ENDINGS = (".safetensors", ".json", *TORCH_ENDINGS)
_ENCODER_CONFIG = (
    '{"model_type": "torch-encoder", "num_layers": 2, "d_model": 64, "nhead": 4, "activation": "relu"}'
)


def open_checkpoint(model: ModelSource, config: ConfigSource | None = None) -> Checkpoint:
    """`config` stands in for the model's own config.json."""
    given = None if config is None else _architecture(config)
    if not isinstance(model, str | os.PathLike):
        return _from_module(model, given)
    name = os.fspath(model)
    if not name:
        raise InputError("the model's name is empty")
    # Links stay unresolved: in the hub's cache, config.json lies beside the link and not its target.
    path = Path(os.path.expanduser(name))
    if os.path.isdir(path):
        return _from_disk(name, path, None, given)
    if os.path.isfile(path):
        weights = None if path.name in (_CONFIG, _ADAPTER_CONFIG) else whole_checkpoint(path)
        return _from_disk(name, path.parent, weights, given)
    if isinstance(model, os.PathLike) or _looks_like_path(name):
        raise InputError(f"{name}: no such file or folder")
    return _from_hub(name, given)


def _looks_like_path(name: str) -> bool:
    repository = name.partition("@")[0]
    return (
        name.startswith((".", "/", "~"))
        or name.endswith(("/", *_FILE_ENDINGS))
        or "\\" in name
        or repository.count("/") > 1
    )


def _architecture(config: ConfigSource) -> Architecture:
    if isinstance(config, Mapping):
        return read_architecture(config, "the configuration")
    if not isinstance(config, str | os.PathLike):
        raise InputError("config must be the path of a config.json, or a mapping such as config.to_dict()")
    return read_architecture(read_json(Path(config)), os.fspath(config))


def _from_module(module: TorchModule, given: Architecture | None) -> Checkpoint:
    name = type(module).__name__
    if not (hasattr(module, "state_dict") and hasattr(module, "modules")):
        raise InputError(f"the model must be a hub name, a path or a torch.nn.Module; got a {name}")
    architecture = given or _architecture(config_of_module(module))
    return Checkpoint(name, architecture, from_state_dict(module.state_dict(), name))


def _from_disk(name: str, folder: Path, weights: Path | None, given: Architecture | None) -> Checkpoint:
    def nothing_to_fetch(file: str) -> bool:
        return False

    if weights is None or weights.name.startswith("adapter_model"):
        _refuse_adapter(name, folder)
    weights = weights or find_weights(name, folder, nothing_to_fetch)
    stored = read_weights(weights, nothing_to_fetch)
    notes = ["The adapter beside this file is not applied."] if _holds_adapter(folder) else []
    return Checkpoint(name, given or _own_architecture(weights, stored), stored.tensors, notes)


def _own_architecture(weights: Path, stored: StoredModel) -> Architecture:
    if stored.config is not None:
        return read_architecture(stored.config, f"the model_args of {weights}")
    config = weights.with_name(_CONFIG)
    if os.path.exists(config):
        return _architecture(config)
    message = f"{config} is missing; put it beside the weights, or give --config"
    if any(name.endswith("self_attn.in_proj_weight") for name in stored.tensors):
        message += (
            f". An nn.TransformerEncoder does not store its number of heads; write as in {_ENCODER_CONFIG}"
        )
    raise InputError(message)


def _from_hub(name: str, given: Architecture | None) -> Checkpoint:
    from specbound.numerics.checkpoints.hub import Snapshot

    snapshot = Snapshot(name)
    if not any(map(snapshot.fetch, (_CONFIG, _ADAPTER_CONFIG, *(USUAL_WEIGHTS if given else ())))):
        raise InputError(
            f"{name} has no " + ("weights on the hub" if given else "config.json on the hub; give --config")
        )
    # A model in the cache must work offline.
    with suppress(InputError):
        snapshot.fetch(_ADAPTER_CONFIG)
    _refuse_adapter(name, snapshot.folder)
    # Before the weights, so that a model that cannot be analyzed is not downloaded.
    architecture = given or read_architecture(
        read_json(snapshot.folder / _CONFIG), f"the {_CONFIG} of {name}"
    )
    stored = read_weights(find_weights(name, snapshot.folder, snapshot.fetch), snapshot.fetch)
    return Checkpoint(name, architecture, stored.tensors)


def _holds_adapter(folder: Path) -> bool:
    return os.path.lexists(folder / _ADAPTER_CONFIG) or any(folder.glob("adapter_model.*"))


def _refuse_adapter(name: str, folder: Path) -> None:
    """transformers applies an adapter that lies beside a model's weights."""
    if _holds_adapter(folder):
        raise InputError(
            f"{name} holds an adapter, which is a change to a base model's weights; {MERGE_ADVICE}, "
            "or name the base model's file of weights to analyze that alone"
        )
