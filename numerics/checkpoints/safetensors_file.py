"""A safetensors file, for `analyze` and `certify`: validated by the library, and read one tensor at a time.

The library's own reading maps the file, so that resident memory grows with it, and has no bfloat16 for numpy.
"""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from specbound import InputError
from specbound._files import file_error
from specbound.numerics.checkpoints.tensors import STORED_TYPES, Tensor

# The file begins with the length of its header.
_LENGTH_BYTES = 8
_LFS_POINTER = b"version https://git-lfs"
# Words of the library's complaints, and what they mean to someone who has the file.
_CAUSES = {
    "not fully covered": "is truncated, or has extra bytes as after a badly resumed download",
    "invalid offset": "is damaged: its tensors overlap or leave a gap",
    "invalid shape": "is damaged: the length of a tensor does not match its shape and type",
    "missing field": "is damaged: its header has no valid entry for a tensor",
}


def first_bytes(path: Path) -> bytes:
    """Enough of a checkpoint's file to tell its format."""
    try:
        with path.open("rb") as file:
            start = file.read(64)
    except (OSError, ValueError) as error:
        raise file_error("read", path, error) from error
    if start.startswith(_LFS_POINTER):
        raise InputError(
            f"{path} is a Git LFS pointer, not the file itself; run `git lfs pull` in its folder"
        )
    return start


def looks_like_safetensors(start: bytes) -> bool:
    """No header is 4 GB long, and JSON may begin with spaces."""
    return start[4:_LENGTH_BYTES] == bytes(4) and start[_LENGTH_BYTES:].lstrip()[:1] in (b"{", b"")


def read_safetensors(path: Path) -> dict[str, Tensor]:
    header_length = int.from_bytes(first_bytes(path)[:_LENGTH_BYTES], "little")
    try:
        with safe_open(os.fspath(path), "numpy"), path.open("rb") as file:
            file.seek(_LENGTH_BYTES)
            header = json.loads(file.read(header_length))
    except SafetensorError as error:
        causes = (cause for words, cause in _CAUSES.items() if words in str(error))
        cause = next(causes, "is truncated or is not a safetensors file")
        raise InputError(f"{path} {cause} ({str(error)[:200]})") from error
    except (OSError, ValueError) as error:
        raise file_error("read", path, error) from error
    header.pop("__metadata__", None)
    tensors = {}
    for name, entry in header.items():
        offset = _LENGTH_BYTES + header_length + entry["data_offsets"][0]
        dtype, shape = entry["dtype"], tuple(entry["shape"])
        tensors[name] = Tensor(dtype, shape, partial(_read_values, path, offset, dtype, shape), str(path))
    return tensors


def _read_values(path: Path, offset: int, dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
    values = np.empty(shape, STORED_TYPES[dtype])
    try:
        with path.open("rb") as file:
            file.seek(offset)
            count = file.readinto(values.data)
    except OSError as error:
        raise file_error("read", path, error) from error
    if count < values.nbytes:
        raise InputError(f"{path} was truncated while it was being read")
    if dtype == "BF16":
        # A bfloat16 is the upper half of a float32.
        return np.left_shift(values, 16, dtype=np.uint32).view(np.float32)
    return values.astype(np.float32) if dtype == "F16" else values
