"""The training samples, read and checked a batch at a time, so that memory does not grow with n."""

import lzma
import math
import os
import shutil
import tempfile
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from specbound import InputError
from specbound.numerics.certification.weights import Array, as_array, require_real
from specbound.numerics.parameters import quoted

DataSource: TypeAlias = str | os.PathLike[str] | tuple[Any, Any]

MAX_TOKENS = 4_096
# Rows normalized in float32 come out a few units in the last place too long.
ROW_TOLERANCE = 1e-6
# Small enough for a batch and its attention scores to stay in the processor's cache.
_BATCH_ENTRIES = 2**16
# What zipfile, its decompressors and numpy's header reader raise on a damaged or encrypted file.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    tokenize.TokenError,
    EOFError,
    OSError,
    RuntimeError,
    SyntaxError,
    ValueError,
)


@dataclass(frozen=True)
class _Stream:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    read: Callable[[int, int], NDArray[Any]]
    """The entries from a start to a stop along the first axis, which must be asked for in order."""


class TrainingSet:
    """`n` sequences of `T` rows, with their labels."""

    def __init__(self, X: _Stream, y: _Stream, width: int, place: str) -> None:
        require_real(X.dtype, f"{place}: X")
        require_real(y.dtype, f"{place}: y")
        if len(X.shape) != 3 or X.shape[2] != width:
            raise InputError(
                f"{place}: X has shape {X.shape}, but the weights need (samples, tokens, {width})"
            )
        self.n, self.T, _ = X.shape
        if self.n < 1:
            raise InputError(f"{place}: X holds no samples")
        if not 1 <= self.T <= MAX_TOKENS:
            raise InputError(f"{place}: X has {self.T:,} tokens in a sequence; it needs 1 to {MAX_TOKENS:,}")
        if y.shape not in ((self.n,), (self.n, 1)):
            raise InputError(f"{place}: y has shape {y.shape}, but X needs ({self.n},), one label a sample")
        self._X, self._y, self._place = X, y, place

    def batches(self, B: float) -> Iterator[tuple[Array, Array]]:
        """Every sample once, in float64, after checking the hypotheses on rows and labels."""
        size = max(1, _BATCH_ENTRIES // (self.T * max(self._X.shape[1:])))
        for start in range(0, self.n, size):
            stop = min(start + size, self.n)
            X = self._X.read(start, stop).astype(np.float64, order="C")
            y = self._y.read(start, stop).ravel()
            self._check_rows(X, start, B)
            if (wrong := np.flatnonzero((y != 1) & (y.astype(np.float64) != -1))).size:
                label, name = y[wrong[0]], f"{self._place}: y[{start + wrong[0]}]"
                advice = "; for labels 0 and 1, store 2*y - 1" if label == 0 else ""
                raise InputError(f"{name} is {label}, but labels must be +1 or -1{advice}")
            yield X, y.astype(np.float64)

    def _check_rows(self, X: Array, start: int, B: float) -> None:
        fits = np.einsum("stn,stn->st", X, X) <= (B * (1 + ROW_TOLERANCE)) ** 2
        if fits.all():
            return
        sample, token = np.argwhere(~fits)[0]
        row, name = X[sample, token], f"{self._place}: X[{start + sample}, {token}]"
        if not np.isfinite(row).all():
            raise InputError(f"{name} holds NaN or an infinity")
        raise InputError(
            f"{name} has norm {math.hypot(*row):.8g}, longer than B = {B:.8g}; "
            "give B=..., a bound on the rows of every possible input"
        )


@contextmanager
def open_samples(source: DataSource, width: int) -> Iterator[TrainingSet]:
    if isinstance(source, tuple | list) and len(source) == 2:
        yield TrainingSet(_in_memory(source[0], "X"), _in_memory(source[1], "y"), width, "the data")
        return
    if not isinstance(source, str | os.PathLike):
        raise InputError("the data must be a .npz file or a pair (X, y)")
    place = str(source)
    with ExitStack() as stack:
        try:
            file = stack.enter_context(open(source, "rb"))
        except OSError as error:
            raise InputError(f"cannot read {place}: {error.strerror}") from error
        with _reporting_damage(place):
            archive = stack.enter_context(zipfile.ZipFile(file))
        X, y = (_member(archive, name, place, stack) for name in ("X", "y"))
        yield TrainingSet(X, y, width, place)


def _in_memory(values: Any, name: str) -> _Stream:
    array = as_array(values, f"the data: {name}")
    return _Stream(array.shape, array.dtype, lambda start, stop: array[start:stop])


@contextmanager
def _reporting_damage(place: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            f"{place} is damaged or is not a .npz file ({error}); write it with numpy.savez(path, X=X, y=y)"
        ) from error


def _member(archive: zipfile.ZipFile, name: str, place: str, stack: ExitStack) -> _Stream:
    if f"{name}.npy" not in archive.namelist():
        held = ", ".join(quoted(each.removesuffix(".npy")) for each in archive.namelist()[:6]) or "nothing"
        raise InputError(f"{place} has no array named {name}; it holds {held}")
    with _reporting_damage(place):
        file: IO[bytes] = stack.enter_context(archive.open(f"{name}.npy"))
        is_first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, by_columns, dtype = read_header(file)
    require_real(dtype, f"{place}: {name}")
    with _reporting_damage(place):
        # With nothing left over, reading the last sample also makes zipfile compare the checksum.
        if archive.getinfo(f"{name}.npy").file_size - file.tell() != math.prod(shape) * dtype.itemsize:
            raise ValueError(f"the size of {name} does not match its shape {shape}")
        if by_columns:
            # Each sample is spread over the whole member, and a compressed one cannot seek cheaply.
            copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(file, copy)
            file = copy
    sample_size = math.prod(shape[1:])

    def read(start: int, stop: int) -> NDArray[Any]:
        length = (stop - start) * dtype.itemsize
        with _reporting_damage(place):
            if not by_columns:
                return np.frombuffer(file.read(length * sample_size), dtype).reshape(stop - start, *shape[1:])
            columns = []
            for column in range(sample_size):
                file.seek((column * shape[0] + start) * dtype.itemsize)
                columns.append(file.read(length))
            return np.frombuffer(b"".join(columns), dtype).reshape(stop - start, *shape[1:], order="F")

    return _Stream(shape, dtype, read)
