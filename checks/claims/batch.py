"""Many claims from a JSON Lines file. A bad line is reported, and the rest go on."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from specbound import InputError
from specbound._files import read_text
from specbound._text import printable
from specbound.checks.claims.decision import DEFAULT_TIMEOUT, checked_timeout, decide
from specbound.checks.claims.task import ProofTask
from specbound.checks.claims.verdict import Verdict
from specbound.theory.logic.problem import Problem
from specbound.theory.syntax.reading import read_problem

MAX_BYTES = 32_000_000
_ESCAPE_LIKE = re.compile(r"tau|theta|times|tfrac|tilde|text|tanh|n(u|e|eq)\b|rho|right|rceil|rfloor|rvert")


@dataclass(frozen=True)
class BatchResult:
    """The verdict on one line, or else the `error` that kept it from having one."""

    id: str | int
    line: int
    verdict: Verdict | None = None
    error: str = ""

    @property
    def status(self) -> str:
        return "error" if self.verdict is None else self.verdict.status

    def as_json(self) -> dict[str, Any]:
        failure = {"status": "error", "claim": None, "witness": None, "seconds": 0.0, "message": self.error}
        return {
            "id": self.id,
            "line": self.line,
            **(failure if self.verdict is None else self.verdict.as_json()),
        }

    def __str__(self) -> str:
        return f"[{printable(str(self.id))}] " + (
            f"error: {printable(self.error)}" if self.verdict is None else str(self.verdict)
        )


def prove_batch(path: str | Path, timeout: float = DEFAULT_TIMEOUT) -> Iterator[BatchResult]:
    """Decide each `{"id", "assume", "constants", "claim"}` line in turn. `timeout` is per claim."""
    checked_timeout(timeout)
    numbered = enumerate(read_text(path, MAX_BYTES).split("\n"), 1)
    lines = [(number, text) for number, line in numbered if (text := line.strip("\ufeff \t"))]
    lines = [(number, text) for number, text in lines if not text.startswith(("#", "//"))]
    if not lines:
        raise InputError(f"{path} holds no claims")
    if lines[0][1] == "{" or lines[0][1].startswith("[") and lines[-1][1].endswith("]"):
        raise InputError(f"{path} is not JSON Lines: write each claim as one object on a line of its own")
    return (_decide_line(number, text, timeout) for number, text in lines)


def _decide_line(number: int, text: str, timeout: float) -> BatchResult:
    name: str | int = f"line-{number}"
    try:
        row = _row(text)
        if isinstance(row.get("id"), str | int):
            name = row["id"]
        return BatchResult(name, number, decide(ProofTask(_problem(row)), timeout))
    except InputError as error:
        return BatchResult(name, number, error=f"line {number}: {error}")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    for key in ("claim", "assume", "constants"):
        if keys.count(key) > 1:
            raise InputError(f'"{key}" is given twice')
    return dict(pairs)


def _row(text: str) -> dict[str, Any]:
    try:
        row = json.loads(text, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        advice = "; double each backslash" if "escape" in error.msg else ""
        raise InputError(f"not valid JSON: {error.msg} at column {error.colno}{advice}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(str(error)) from None
    if not isinstance(row, dict):
        raise InputError('expected an object such as {"id": "a", "assume": ["x > 0"], "claim": "log(x) < x"}')
    return row


def _problem(row: dict[str, Any]) -> Problem:
    if not isinstance(row.get("claim"), str):
        raise InputError('"claim" is missing or is not a string')
    misspelt = [key for key in row if key != "assume" and key.strip().lower().startswith(("assum", "hypoth"))]
    if misspelt and "assume" not in row:
        raise InputError(f'the key for assumptions is "assume", not "{misspelt[0]}"')
    return read_problem(undamaged(row["claim"]), strings(row, "assume"), strings(row, "constants"))


def strings(table: dict[str, Any], key: str) -> list[str]:
    """An optional entry that is one string or a list of them."""
    value = [] if table.get(key) in (None, "") else table[key]
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(item, str) for item in listed):
        raise InputError(f'"{key}" must be a string or a list of strings')
    return list(map(undamaged, listed))


def undamaged(text: str) -> str:
    """JSON and TOML take the `\\t` of `\\tau` for a tab, which would leave the product `a*u`."""
    for control, letter in zip("\b\f\n\r\t", "bfnrt", strict=True):
        for rest in text.split(control)[1:]:
            if control in "\b\f" or _ESCAPE_LIKE.match(letter + rest):
                raise InputError(f"a backslash before {letter + rest[:8]!r} became an escape; double it")
    return text
