"""What `check` found in a file."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from specbound import InputError
from specbound.checks.claims.verdict import Status, Verdict


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@dataclass(frozen=True)
class CheckedStep:
    """`source` is where a cited lemma comes from; `provenance` tags the shipped statements that are used."""

    id: str
    line: int
    verdict: Verdict
    source: str = ""
    provenance: tuple[tuple[str, str], ...] = ()

    @property
    def status(self) -> Status:
        return self.verdict.status

    def as_json(self) -> dict[str, Any]:
        place = {"id": self.id, "line": self.line}
        return {**place, **self.verdict.as_json(), "source": self.source, "provenance": dict(self.provenance)}

    @property
    def place(self) -> str:
        return f"line {self.line}" + ("" if self.id.startswith(f"line-{self.line}") else f" [{self.id}]")

    def __str__(self) -> str:
        used = ", ".join(f"{name} ({tag})" for name, tag in self.provenance)
        rows = [
            f"\n  {label:12} {text}" for label, text in (("source:", self.source), ("uses:", used)) if text
        ]
        return f"{self.place} {self.verdict}{''.join(rows)}"


class Unread(NamedTuple):
    """Lines that were not checked. `blocking` ones may hold a step, so the file cannot pass."""

    line: int
    last_line: int
    reason: str
    blocking: bool

    @property
    def lines(self) -> str:
        return str(self.line) if self.line == self.last_line else f"{self.line}-{self.last_line}"


@dataclass(frozen=True)
class FileReport:
    steps: tuple[CheckedStep, ...]
    unread: tuple[Unread, ...]

    @property
    def ok(self) -> bool:
        """Every step is proved or cited, and no display was left unread against the author's will."""
        holds = all(step.status in ("proved", "cited") for step in self.steps)
        return holds and not any(passage.blocking for passage in self.unread)

    def __bool__(self) -> bool:
        return self.ok

    def as_json(self) -> dict[str, Any]:
        steps, unread = (
            [step.as_json() for step in self.steps],
            [passage._asdict() for passage in self.unread],
        )
        return {"ok": self.ok, "steps": steps, "unread": unread}

    def summary(self) -> str:
        by_reason: dict[str, list[str]] = {}
        for passage in self.unread:
            by_reason.setdefault(passage.reason, []).append(passage.lines)
        rows = [f"not read: line {', '.join(lines)}: {reason}" for reason, lines in by_reason.items()]
        counts = Counter[str](step.status for step in self.steps)
        counts["not read"] = sum(passage.blocking for passage in self.unread)
        tally = ", ".join(f"{count} {status}" for status, count in counts.most_common() if count)
        return "\n".join([*rows, f"{'OK' if self.ok else 'NOT OK'}: {tally}"])

    def __str__(self) -> str:
        return "\n".join([*map(str, self.steps), "", self.summary()])

    def _repr_html_(self) -> str:
        steps = [f"<h4>{escape(step.place)}</h4>{step.verdict._repr_html_()}" for step in self.steps]
        return f"{''.join(steps)}<pre>{escape(self.summary())}</pre>"
