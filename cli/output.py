"""What every command shares: exit codes, `--json`, safe streams, progress and `NAME=VALUE` arguments."""

import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from enum import IntEnum
from typing import Any, TextIO

import click

from specbound import InputError
from specbound._text import printable

SCHEMA_VERSION = 1


class Exit(IntEnum):
    """A command returns one of these; returning None means `OK`."""

    OK = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70


class OutputFailed(Exception):
    """Standard output or standard error cannot be written. It is no OSError, which a reader might catch."""

    def __init__(self, stream_name: str, error: OSError) -> None:
        super().__init__(f"cannot write to {stream_name}: {error.strerror or error}")
        self.reader_left = isinstance(error, BrokenPipeError)


class _SafeStream(io.TextIOBase):
    """Escapes whatever could move the cursor or restyle the terminal, except newlines and tabs."""

    encoding = "utf-8"

    def __init__(self, stream: TextIO, name: str) -> None:
        self._stream, self._name = stream, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError("a text stream takes no bytes")
        if text:  # click probes a stream with an empty write, and hides its failure.
            self.write_unescaped(printable(text, keep="\n\t"))
        return len(text)

    def write_unescaped(self, text: str) -> None:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            # Python flushes the stream once more at exit, which would fail again.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
            raise OutputFailed(self._name, error) from error

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()


@contextmanager
def safe_streams() -> Iterator[None]:
    """Inside, nothing printed holds a raw control character, and a failed write raises `OutputFailed`.

    A newline passes, so text of the user's that belongs on one line must also go through `printable`.
    """
    with ExitStack() as stack:
        if sys.stdout is not None:
            stack.enter_context(redirect_stdout(_SafeStream(sys.stdout, "standard output")))
        if sys.stderr is not None:
            stack.enter_context(redirect_stderr(_SafeStream(sys.stderr, "standard error")))
        yield


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")


def print_json(payload: Mapping[str, Any]) -> None:
    click.echo(json.dumps({"schema_version": SCHEMA_VERSION, **payload}, allow_nan=False))


def progress(message: str) -> None:
    """One line on standard error."""
    click.echo(printable(message), err=True)


def passing_progress(message: str) -> None:
    """A line on a terminal that the next one overwrites. Spaces erase it."""
    if isinstance(sys.stderr, _SafeStream) and sys.stderr.isatty():
        sys.stderr.write_unescaped(f"\r{printable(message)}\r")


def exit_for(statuses: Iterable[str]) -> Exit:
    """The exit code for a collection of verdicts and cross-check results."""
    seen = set(statuses)
    if "error" in seen:
        return Exit.BAD_INPUT
    if seen & {"refuted", "failed"}:
        return Exit.REFUTED
    return Exit.UNDECIDED if "unknown" in seen else Exit.OK


def read_assignments(arguments: Iterable[str]) -> dict[str, str]:
    """`NAME=VALUE` arguments as a dictionary of unparsed values."""
    values: dict[str, str] = {}
    for argument in arguments:
        name, equals, value = (part.strip() for part in argument.partition("="))
        if not (name and equals and value):
            raise InputError(f"expected NAME=VALUE with no spaces, got {argument!r}")
        if name in values:
            raise InputError(f"{name} is given twice")
        values[name] = value
    return values
