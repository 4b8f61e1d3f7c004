"""What `check` found in a file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from specbound import InputError
from specbound._text import printable
from specbound.checks.claims.verdict import Status, Verdict
from specbound.theory.logic.terms import Term

SUSPECT, WHERE_DEFINED = "suspect", "holds where defined"
_PLACES_SHOWN = 8
_LONGEST_FORMULA = 160


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _brief(formula: str) -> str:
    return formula if len(formula) <= _LONGEST_FORMULA else formula[:_LONGEST_FORMULA] + "..."


class UsedPremise(NamedTuple):
    """A hypothesis, definition or claim in a proof. A `proved` claim has none but proved ones beneath."""

    file: str
    line: int
    formula: str
    proved: bool
    role: str
    terms: tuple[Term, ...] = ()

    @property
    def is_on_trust(self) -> bool:
        return self.role == "claim" and not self.proved

    @property
    def standing(self) -> str:
        return self.role if self.role != "claim" else "proved" if self.proved else "not proved"

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "terms"}


class ContextEntry(NamedTuple):
    """What was read as a hypothesis, a definition or a condition."""

    file: str
    line: int
    last_line: int
    role: str
    formula: str
    terms: tuple[Term, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "terms"}


@dataclass(frozen=True)
class CheckedStep:
    """`source` is where a cited lemma comes from; `provenance` tags the shipped statements that are used.

    The rest is for LaTeX. `provided` lists what the proof takes for granted, `guesses` where the reading is
    one of two, and `suggestion` is a comment that would settle the step. `latex` has its macros written out.
    `as_written` is the claim before any definition is.
    """

    id: str
    line: int
    verdict: Verdict
    source: str = ""
    provenance: tuple[tuple[str, str], ...] = ()
    file: str = ""
    uses: tuple[UsedPremise, ...] = ()
    provided: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    suggestion: str | None = None
    latex: str = ""
    as_written: Term | None = None

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def word(self) -> str:
        """The status, except that two kinds of `unknown` have a word of their own."""
        if self.status == "unknown" and self.verdict.reason == "context":
            return SUSPECT
        return WHERE_DEFINED if self.status == "unknown" and self.provided else self.status

    @property
    def is_flagged(self) -> bool:
        return self.word in ("refuted", SUSPECT)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "line": self.line,
            **self.verdict.as_json(),
            "source": self.source,
            "provenance": dict(self.provenance),
            "file": self.file,
            "uses": [premise.as_json() for premise in self.uses],
            "provided": list(self.provided),
            "guesses": list(self.guesses),
            "suggestion": self.suggestion,
        }

    @property
    def _label(self) -> str:
        return "" if self.id.startswith(f"line-{self.line}") else f" [{printable(self.id)}]"

    @property
    def place(self) -> str:
        return f"line {self.line}{self._label}"

    def findings(self) -> Iterator[tuple[str, str]]:
        """Of a step of a paper, everything but its word, its claim and its premises."""
        yield from (
            ("why" if label in ("context", "detail", "unsupported", "timeout") else label, text)
            for label, text in self.verdict.findings()
            if label not in ("missing", "undefined")
        )
        yield from [("provided", ", ".join(self.provided))] * bool(self.provided)
        yield from (("guess", guess) for guess in self.guesses)
        yield from [("add", self.suggestion)] if self.suggestion else []

    def headline(self) -> str:
        """In the form to which editors jump."""
        return printable(f"{self.file}:{self.line}: {self.word}{self._label}: {self.verdict.claim}")

    def in_full(self) -> str:
        rows = (
            [("given", _brief(", ".join(self.verdict.assume)))]
            if self.is_flagged and self.verdict.assume
            else []
        )
        rows += [
            ("uses", f"{each.file}:{each.line} ({each.standing}) {_brief(each.formula)}")
            for each in self.uses
        ]
        return "\n".join(
            [
                self.headline(),
                *(f"  {label + ':':10} {printable(text)}" for label, text in [*rows, *self.findings()]),
            ]
        )

    def __str__(self) -> str:
        if self.latex:
            return self.in_full()
        used = ", ".join(f"{name} ({tag})" for name, tag in self.provenance)
        listed = (("source:", self.source), ("uses:", used))
        rows = [f"\n  {label:12} {printable(text)}" for label, text in listed if text]
        return f"{self.place} {self.verdict}{''.join(rows)}"


class Unread(NamedTuple):
    """Lines that were not checked. `blocking` ones may hold a step, so the file cannot pass.

    `cause` is a few words by which such lines can be grouped.
    """

    line: int
    last_line: int
    reason: str
    blocking: bool
    file: str = ""
    cause: str = ""

    @property
    def lines(self) -> str:
        return str(self.line) if self.line == self.last_line else f"{self.line}-{self.last_line}"


def _places(items: Sequence[CheckedStep | Unread]) -> str:
    """Such as `a.tex:3, 7; b.tex:2 and 5 more`."""
    places = list(dict.fromkeys((item.file, item.line) for item in items))
    by_file: dict[str, list[str]] = {}
    for file, line in places[:_PLACES_SHOWN]:
        by_file.setdefault(file, []).append(str(line))
    more = f" and {len(places) - _PLACES_SHOWN} more" * (len(places) > _PLACES_SHOWN)
    return "; ".join(f"{file}:{', '.join(lines)}" for file, lines in by_file.items()) + more


@dataclass(frozen=True)
class FileReport:
    steps: tuple[CheckedStep, ...]
    unread: tuple[Unread, ...]
    context: tuple[ContextEntry, ...] = ()
    is_paper: bool = False

    @property
    def ok(self) -> bool:
        """Every step is proved or cited, and no display was left unread against the author's will."""
        holds = all(step.status in ("proved", "cited") for step in self.steps)
        return holds and not any(passage.blocking for passage in self.unread)

    def __bool__(self) -> bool:
        return self.ok

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "steps": [step.as_json() for step in self.steps],
            "unread": [passage._asdict() for passage in self.unread],
            "context": [entry.as_json() for entry in self.context],
        }

    @property
    def flagged(self) -> list[CheckedStep]:
        """The refuted steps, and then the suspects."""
        return sorted((step for step in self.steps if step.is_flagged), key=lambda step: step.word == SUSPECT)

    def unread_by_cause(self) -> dict[str, list[Unread]]:
        """The largest group first, and those that hold no step last."""
        groups: dict[str, list[Unread]] = {}
        for passage in self.unread:
            groups.setdefault(passage.cause or passage.reason, []).append(passage)
        return dict(
            sorted(
                groups.items(),
                key=lambda group: (not any(each.blocking for each in group[1]), -len(group[1])),
            )
        )

    def totals(self) -> str:
        counts = Counter[str](step.word for step in self.steps)
        counts["not read"] = sum(passage.blocking for passage in self.unread)
        tally = ", ".join(f"{count} {word}" for word, count in counts.most_common() if count)
        return f"{'OK' if self.ok else 'NOT OK'}: {tally}"

    def notes(self) -> Iterator[str]:
        """What qualifies the totals."""
        proved = [step for step in self.steps if step.status == "proved"]
        if trusting := [step for step in proved if any(premise.is_on_trust for premise in step.uses)]:
            yield f"{len(trusting)} proved from earlier claims that are not proved: {_places(trusting)}"
        if granted := [step for step in proved if step.provided]:
            yield f"{len(granted)} proved where defined: {_places(granted)}"
        if waiting := [step for step in self.steps if step.word == WHERE_DEFINED]:
            yield f"{len(waiting)} would be proved with --assume-defined: {_places(waiting)}"
        if unknown := [step for step in self.steps if step.word == "unknown" and self.is_paper]:
            yield f"{len(unknown)} unknown: {_places(unknown)}"

    def summary(self) -> str:
        rows = [self.totals(), *(f"  {note}" for note in self.notes())]
        for cause, group in self.unread_by_cause().items():
            rows.append(f"not read ({len(group)}): {cause}: {_places(group)}")
            if group[0].blocking and group[0].reason != cause:
                rows.append(f"  {'such as ' * (len(group) > 1)}{_brief(group[0].reason)}")
        return "\n".join(map(printable, rows))

    def text(self, every_step: bool = False) -> str:
        """What needs a second look comes first."""
        if not self.is_paper:
            return "\n".join([*map(str, self.steps), "", self.summary()])
        others = [step for step in self.steps if not step.is_flagged and (every_step or step.verdict.fault)]
        blocks = [*map(str, self.flagged), "\n".join(map(str, others)), self.summary()]
        return "\n\n".join(filter(None, blocks))

    def __str__(self) -> str:
        return self.text(every_step=True)

    def _repr_html_(self) -> str:
        steps = [f"<h4>{escape(step.place)}</h4>{step.verdict._repr_html_()}" for step in self.steps]
        return f"{''.join(steps)}<pre>{escape(self.summary())}</pre>"
