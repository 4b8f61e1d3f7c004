"""Reading and writing users' files, with failures reported as bad input."""

import codecs
import logging
import os
import uuid
from pathlib import Path

from specbound._errors import InputError
from specbound._text import printable

# `read_text` reports an undecodable file itself.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def file_error(action: str, path: str | Path, error: OSError | ValueError) -> InputError:
    """A ValueError is how Python refuses a name that no file can have."""
    return InputError(f"cannot {action} {printable(str(path))}: {getattr(error, 'strerror', None) or error}")


def read_bytes(path: str | Path, max_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise file_error("read", path, error) from error
    if len(data) > max_bytes:
        raise InputError(f"{printable(str(path))} is larger than the limit of {max_bytes:,} bytes")
    return data


def read_text(path: str | Path, max_bytes: int) -> str:
    """The file's text with newlines normalized: Unicode with a BOM, UTF-8, or else Windows-1252."""
    from bs4 import UnicodeDammit

    data = read_bytes(path, max_bytes)
    if data in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # The library overlooks a mark with nothing after it.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if text and (decoded.contains_replacement_characters or "\0" in text):
        raise InputError(f"{printable(str(path))} is not a text file; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: str | Path, content: str | bytes) -> None:
    """Replace the file whole or not at all, creating its folder if need be."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise OSError("it is not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise file_error("write", path, error) from error
