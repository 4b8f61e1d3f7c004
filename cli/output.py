"""What every command shares: exit codes, the `--json` flag, progress and `NAME=VALUE` arguments."""

import json
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

import click

from specbound import InputError

SCHEMA_VERSION = 1


class Exit(IntEnum):
    """A command returns one of these; returning None means `OK`."""

    OK = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")


def print_json(payload: Mapping[str, Any]) -> None:
    click.echo(json.dumps({"schema_version": SCHEMA_VERSION, **payload}, allow_nan=False))


def progress(message: str) -> None:
    click.echo(message, err=True)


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
