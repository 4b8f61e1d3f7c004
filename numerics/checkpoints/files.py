"""The files of a checkpoint: JSON, and safetensors read one tensor at a time.

The safetensors library maps the whole file, so that resident memory grows with it, and its numpy reader
has no bfloat16. Hence this reader.
"""

import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from specbound import InputError
from specbound._files import read_text

STORED_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
# The format's own limit on a header, which is also ample for a configuration or an index.
_MAX_JSON_BYTES = 100_000_000
_LFS_POINTER = "version https://git-lfs"


@dataclass(frozen=True)
class Tensor:
    """A tensor that is not loaded yet. `read` works for the types in `STORED_TYPES`, from any thread."""

    dtype: str
    shape: tuple[int, ...]
    read: Callable[[], NDArray[Any]]
    place: str


def _lfs_error(path: Path) -> InputError:
    return InputError(f"{path} is a Git LFS pointer, not the file itself; run `git lfs pull` in its folder")


def read_json(path: Path) -> dict[str, Any]:
    text = read_text(path, _MAX_JSON_BYTES)
    if text.startswith(_LFS_POINTER):
        raise _lfs_error(path)
    return _parse_object(text, str(path))


def _parse_object(text: str | bytes, place: str) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not valid JSON: {error}") from error
    if not isinstance(content, dict):
        raise InputError(f"{place} must hold a JSON object")
    return content


def read_tensors(path: Path) -> dict[str, Tensor]:
    """The tensors of one weights file. Its first bytes, not its name, tell the format."""
    try:
        with path.open("rb") as file:
            size, start = os.fstat(file.fileno()).st_size, file.read(64)
            length = int.from_bytes(start[:8], "little")
            if start[8:9] == b"{" and length <= _MAX_JSON_BYTES:
                _require_length(path, size, 8 + length)
                file.seek(8)
                header = _parse_object(file.read(length), f"the header of {path}")
                return _from_header(path, header, 8 + length, size)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if start.startswith(_LFS_POINTER.encode()):
        raise _lfs_error(path)
    if size <= 8:
        raise InputError(f"{path} is empty or truncated: it has {size} bytes")
    # torch.save writes a zip archive or, before version 1.6, a pickle.
    if start.startswith((b"PK\x03\x04", b"\x80")):
        from specbound.numerics.checkpoints.torch_tensors import read_torch_file

        return read_torch_file(path, is_archive=start.startswith(b"PK"))
    raise InputError(f"{path} is neither a safetensors file nor a PyTorch one; it starts with {start[:16]!r}")


def _require_length(path: Path, size: int, needed: int) -> None:
    if size < needed:
        raise InputError(
            f"{path} is truncated: it has {size:,} bytes and needs at least {needed:,}; download it again"
        )


def _is_sizes(values: Any) -> TypeGuard[list[int]]:
    return isinstance(values, list) and all(type(value) is int and 0 <= value < 2**63 for value in values)


def _from_header(path: Path, header: dict[str, Any], data_start: int, size: int) -> dict[str, Tensor]:
    tensors, last = {}, 0
    for name, entry in header.items():
        if name == "__metadata__":
            continue
        fields = entry if isinstance(entry, dict) else {}
        dtype, shape, offsets = fields.get("dtype"), fields.get("shape"), fields.get("data_offsets")
        if not (isinstance(dtype, str) and _is_sizes(shape) and _is_sizes(offsets) and len(offsets) == 2):
            raise InputError(f"{path} is damaged: its header has no valid entry for {name!r}")
        begin, end = offsets
        if dtype in STORED_TYPES and end - begin != math.prod(shape) * np.dtype(STORED_TYPES[dtype]).itemsize:
            raise InputError(f"{path} is damaged: the length of {name!r} does not match its shape and type")
        last = max(last, end)
        read = partial(_read_values, path, data_start + begin, dtype, tuple(shape))
        tensors[name] = Tensor(dtype, tuple(shape), read, str(path))
    _require_length(path, size, data_start + last)
    return tensors


def _read_values(path: Path, offset: int, dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
    values = np.empty(shape, STORED_TYPES[dtype])
    try:
        with path.open("rb") as file:
            file.seek(offset)
            count = file.readinto(values.data)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    _require_length(path, offset + count, offset + values.nbytes)
    if dtype == "BF16":
        # A bfloat16 is the upper half of a float32.
        return np.left_shift(values, 16, dtype=np.uint32).view(np.float32)
    return values.astype(np.float32) if dtype == "F16" else values
