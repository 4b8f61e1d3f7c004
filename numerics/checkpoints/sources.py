"""Finding a checkpoint's configuration and tensors, given a hub name, a folder, a file or a module."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from specbound import InputError
from specbound.numerics.checkpoints.architecture import Architecture, read_architecture
from specbound.numerics.checkpoints.checkpoint import Checkpoint
from specbound.numerics.checkpoints.files import Tensor, read_json, read_tensors
from specbound.numerics.checkpoints.torch_tensors import from_state_dict


class Module(Protocol):
    """A `torch.nn.Module`."""

    def state_dict(self) -> Mapping[str, Any]: ...

    def modules(self) -> Any: ...


ModelSource: TypeAlias = str | os.PathLike[str] | Module
ConfigSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
# Brings the named file into the checkpoint's folder, and says whether there is one.
_Fetch: TypeAlias = Callable[[str], bool]

_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
_FILE_ENDINGS = (".safetensors", ".bin", ".pt", ".pth", ".json")


def open_checkpoint(model: ModelSource, config: ConfigSource | None = None) -> Checkpoint:
    """`config` stands in for the model's own config.json."""
    if not isinstance(model, str | os.PathLike):
        return _from_module(model, config)
    name = os.fspath(model)
    if not name:
        raise InputError("the model's name is empty")
    # Links stay unresolved: in the hub's cache, config.json lies beside the link and not its target.
    path = Path(os.path.expanduser(name))
    weights, fetch = None, _nothing_to_fetch
    if os.path.isdir(path):
        folder = path
    elif os.path.isfile(path):
        folder, weights = path.parent, None if path.name == "config.json" else _whole_checkpoint(path)
    elif isinstance(model, os.PathLike) or _looks_like_path(name):
        raise InputError(f"{name}: no such file or folder")
    else:
        from specbound.numerics.checkpoints.hub import Snapshot

        snapshot = Snapshot(name)
        folder, fetch = snapshot.folder, snapshot.fetch
    if config is None and not os.path.exists(folder / "config.json"):
        raise InputError(f"{folder / 'config.json'} is missing; put it beside the weights, or give --config")
    # Before the weights, so that a model that cannot be analyzed is not downloaded.
    architecture = _architecture(folder / "config.json" if config is None else config)
    weights = weights or _find_weights(name, folder, fetch)
    tensors = _read_shards(weights, fetch) if weights.suffix == ".json" else read_tensors(weights)
    return Checkpoint(name, architecture, tensors)


def _nothing_to_fetch(name: str) -> bool:
    return False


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


def _from_module(module: Module, config: ConfigSource | None) -> Checkpoint:
    name = type(module).__name__
    if not (hasattr(module, "state_dict") and hasattr(module, "modules")):
        raise InputError(f"the model must be a hub name, a path or a torch.nn.Module; got a {name}")
    if config is None:
        # The model may sit inside a wrapper, such as DataParallel or a class of the user's.
        configs = (getattr(part, "config", None) for part in module.modules())
        config = next((each.to_dict() for each in configs if each and hasattr(each, "to_dict")), None)
    if config is None:
        raise InputError(f"{name} has no transformers config; pass config={{'model_type': ..., ...}}")
    return Checkpoint(name, _architecture(config), from_state_dict(module.state_dict(), name))


def _find_weights(model: str, folder: Path, fetch: _Fetch) -> Path:
    # The hub's safetensors are better than a cached .bin, which needs torch, unless the hub is out of reach.
    present = [name for name in _WEIGHTS if os.path.lexists(folder / name)]
    try:
        for name in _WEIGHTS:
            if name in present or fetch(name):
                return folder / name
    except InputError:
        if not present:
            raise
        return folder / present[0]
    others = sorted(folder.glob("*.safetensors"))
    if any("-of-" in path.name for path in others):
        raise InputError(f"{folder} holds shards, but their index {_WEIGHTS[1]} is missing")
    if len(others) > 1:
        raise InputError(f"{folder} holds {len(others)} safetensors files; name one, such as {others[0]}")
    if not others:
        raise InputError(f"{model} has no weights: expected one of {', '.join(_WEIGHTS)}")
    return others[0]


def _whole_checkpoint(path: Path) -> Path:
    """The index, when the file is one of the shards that it lists."""
    if "-of-" in path.name:
        for index in sorted(path.parent.glob("*.index.json")):
            if path.name in _weight_map(index).values():
                return index
    return path


def _weight_map(index: Path) -> dict[str, str]:
    shards = read_json(index).get("weight_map")
    if not isinstance(shards, dict) or not shards:
        raise InputError(f"{index} has no weight_map from tensors to shards")
    for tensor, shard in shards.items():
        if not isinstance(shard, str) or not shard.isprintable() or shard != Path(shard).name or not shard:
            raise InputError(f"{index}: the shard of {tensor!r} must be a plain file name; got {shard!r:.80}")
    return shards


def _read_shards(index: Path, fetch: _Fetch) -> dict[str, Tensor]:
    homes = _weight_map(index)
    shards = {}
    for shard in dict.fromkeys(homes.values()):
        if not (os.path.exists(index.parent / shard) or fetch(shard)):
            raise InputError(f"the shard {shard}, which {index} lists, is missing")
        shards[shard] = read_tensors(index.parent / shard)
    tensors = {name: tensor for held in shards.values() for name, tensor in held.items()}
    # Where two shards hold the same name, the index decides.
    return tensors | {name: shards[shard][name] for name, shard in homes.items() if name in shards[shard]}
