"""The files of a checkpoint: its JSON, its weights, and the index that joins shards of them."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from specbound import InputError
from specbound._files import read_bytes
from specbound.numerics.checkpoints.safetensors_file import (
    first_bytes,
    looks_like_safetensors,
    read_safetensors,
)
from specbound.numerics.checkpoints.tensors import StoredModel
from specbound.numerics.checkpoints.torch_tensors import read_torch_file

# Brings the named file into the checkpoint's folder, and says whether there is one.
Fetch: TypeAlias = Callable[[str], bool]

USUAL_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
    "model.fp16.safetensors",
    "model.safetensors.index.fp16.json",
)
TORCH_ENDINGS = (".bin", ".pt", ".pth", ".ckpt")
# A variant, such as fp16, goes before the last ending.
_INDEXES = ("*.safetensors.index*.json", "*.index*.json")
# What trainers save beside the weights.
_TRAINING_STATE = ("optim", "scheduler", "scaler", "rng_state", "training_args")
_MAX_JSON_BYTES = 100_000_000


def read_json(path: Path) -> dict[str, Any]:
    data = read_bytes(path, _MAX_JSON_BYTES)
    try:
        # The keys and values that we read are ASCII, so a label in some other encoding does no harm.
        content = json.loads(data.decode(json.detect_encoding(data), "replace"))
    except (ValueError, RecursionError) as error:
        first_bytes(path)  # It refuses a Git LFS pointer by name.
        raise InputError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold a JSON object")
    return content


def find_weights(model: str, folder: Path, fetch: Fetch) -> Path:
    """The file of weights in a folder, or the index of their shards."""
    # The hub's safetensors are better than a cached .bin, which needs torch, unless the hub is out of reach.
    present = [name for name in USUAL_WEIGHTS if os.path.lexists(folder / name)]
    try:
        for name in USUAL_WEIGHTS:
            if name in present or fetch(name):
                return folder / name
    except InputError:
        if not present:
            raise
        return folder / present[0]
    torch_files = [
        path
        for path in folder.glob("*")
        if path.suffix in TORCH_ENDINGS and not any(word in path.name for word in _TRAINING_STATE)
    ]
    for files in (*map(folder.glob, _INDEXES), folder.glob("*.safetensors"), torch_files):
        found = sorted(files)
        if any("-of-" in path.name for path in found):
            raise InputError(f"{folder} holds shards, but their index {USUAL_WEIGHTS[1]} is missing")
        if len(found) > 1:
            raise InputError(f"{folder} holds {len(found)} sets of weights; name one, such as {found[0]}")
        if found:
            return found[0]
    raise InputError(f"{model} has no weights: expected model.safetensors, pytorch_model.bin or a .pt file")


def whole_checkpoint(path: Path) -> Path:
    """The index, when the file is one of the shards that it lists."""
    if "-of-" in path.name:
        for index in sorted(path.parent.glob(_INDEXES[-1])):
            if path.name in _weight_map(index).values():
                return index
    return path


def read_weights(path: Path, fetch: Fetch) -> StoredModel:
    if path.suffix != ".json":
        return _read_one_file(path)
    homes = _weight_map(path)
    shards = {}
    for shard in dict.fromkeys(homes.values()):
        if not (os.path.exists(path.parent / shard) or fetch(shard)):
            raise InputError(f"the shard {shard}, which {path} lists, is missing")
        shards[shard] = _read_one_file(path.parent / shard).tensors
    tensors = {name: tensor for held in shards.values() for name, tensor in held.items()}
    # Where two shards hold the same name, the index decides.
    listed = {name: shards[shard][name] for name, shard in homes.items() if name in shards[shard]}
    return StoredModel(tensors | listed)


def _read_one_file(path: Path) -> StoredModel:
    """Its first bytes, not its name, tell the format."""
    start = first_bytes(path)
    if len(start) <= 8:
        raise InputError(f"{path} is empty or truncated: it has {len(start)} bytes")
    if looks_like_safetensors(start):
        return StoredModel(read_safetensors(path))
    # torch.save writes a zip archive or, before version 1.6, a pickle.
    if start.startswith((b"PK\x03\x04", b"\x80")):
        return read_torch_file(path, is_archive=start.startswith(b"PK"))
    raise InputError(f"{path} is neither a safetensors file nor a PyTorch one; it starts with {start[:16]!r}")


def _weight_map(index: Path) -> dict[str, str]:
    shards = read_json(index).get("weight_map")
    if not isinstance(shards, dict) or not shards:
        raise InputError(f"{index} has no weight_map from tensors to shards")
    for tensor, shard in shards.items():
        if not isinstance(shard, str) or not shard.isprintable() or shard != Path(shard).name or not shard:
            raise InputError(f"{index}: the shard of {tensor!r} must be a plain file name; got {shard!r:.80}")
    return shards
