"""What `verify` found, as data, JSON, text and HTML."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from html import escape
from textwrap import fill
from typing import Any, Literal, TypeAlias

from specbound.checks.experiments.cross_check import CrossCheck

Status: TypeAlias = Literal["proved", "cited", "refuted", "unknown"]

_WIDTH = 110
_CAVEAT = (
    "The constants and logarithms of `reconstructed` steps are ours, not the paper's wording. A `proved` "
    "step holds if the `cited` steps that it assumes do; a cross-check can fail but never proves."
)


@dataclass(frozen=True)
class ClaimResult:
    """One formula of a step. `reason` is set when it is `unknown`, and `witness` when it is `refuted`."""

    name: str
    status: Status
    statement: str
    hypotheses: tuple[str, ...]
    detail: str = ""
    reason: Literal["timeout", "undefined", "unsupported"] | None = None
    witness: Mapping[str, str | list[str]] | None = None


@dataclass(frozen=True)
class StepResult:
    """`depends_on` are the steps that its certificates recall, and `assumes` all cited ones beneath it."""

    id: str
    title: str
    status: Status
    provenance: str
    method: str
    depends_on: tuple[str, ...]
    assumes: tuple[str, ...]
    claims: tuple[ClaimResult, ...] = field(repr=False)


@dataclass(frozen=True)
class Verification:
    """The verdict on each step, in the order of the derivation, and the cross-checks."""

    steps: tuple[StepResult, ...]
    cross_checks: tuple[CrossCheck, ...]
    coq: Mapping[str, Any] | None = None
    """Coq's verdict on each certificate, if it was asked for."""

    @property
    def ok(self) -> bool:
        """Every step is proved or cited, and no cross-check failed."""
        return not self.faults

    @property
    def faults(self) -> tuple[str, ...]:
        """The steps that are refuted or unknown, and those named by a failed cross-check."""
        found = [step.id for step in self.steps if step.status in ("refuted", "unknown")]
        failed = (check for check in self.cross_checks if check.status == "failed")
        return tuple(dict.fromkeys(found + [name for check in failed for name in check.steps or [check.id]]))

    def __getitem__(self, step_id: str) -> StepResult:
        return {step.id: step for step in self.steps}[step_id]

    def as_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}

    def summary(self) -> str:
        steps = tally(step.status for step in self.steps)
        checks = tally(check.status for check in self.cross_checks)
        verdict = "Verified" if self.ok else f"NOT verified: {', '.join(self.faults)}"
        return f"{verdict}. Steps: {steps}. Cross-checks: {checks}."

    def text(self, *, formulas: bool = False) -> str:
        """The tree of steps, then the cross-checks. `formulas` also lists the formulas that hold."""
        pad = max((len(step.id) for step in self.steps), default=0)
        lines = [line for step in self.steps for line in _step_lines(step, pad, formulas)]
        if self.cross_checks:
            pad = max(len(check.id) for check in self.cross_checks)
            lines += ["", "Cross-checks"]
            lines += [_wrap(f"{c.status:8} {c.id:{pad}}  ", c.detail) for c in self.cross_checks]
        return "\n".join(["Steps", *lines, "", _wrap("", _CAVEAT), _wrap("", self.summary())])

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        steps = [
            (s.id, s.status, s.provenance, ", ".join(s.depends_on), ", ".join(s.assumes), s.method)
            for s in self.steps
        ]
        checks = [(check.id, check.status, check.detail) for check in self.cross_checks]
        return (
            _table(("step", "status", "provenance", "depends on", "assumes", "method"), steps)
            + _table(("cross-check", "status", "detail"), checks)
            + f"<p>{escape(_CAVEAT)}</p><p><b>{escape(self.summary())}</b></p>"
        )


def tally(statuses: Iterator[str]) -> str:
    return ", ".join(f"{count} {status}" for status, count in Counter(statuses).most_common()) or "none"


def _wrap(lead: str, text: str) -> str:
    return fill(
        text,
        max(_WIDTH, len(lead) + 40),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )


def _step_lines(step: StepResult, pad: int, every_claim: bool) -> Iterator[str]:
    yield f"{step.status:8} {step.id:{pad}}  {step.title} [{step.provenance}]"
    branches = [
        ("source", step.method if step.status == "cited" else ""),
        ("uses", ", ".join(name for name in step.depends_on if name not in step.assumes)),
        ("assumes", ", ".join(step.assumes)),
    ]
    for claim in step.claims:
        if every_claim or claim.status in ("refuted", "unknown"):
            # A no-break space keeps each short hypothesis on one line.
            given = (h.replace(" ", "\xa0") if len(h) < 60 else h for h in claim.hypotheses if every_claim)
            branches.append((claim.status, f"{claim.name}: {claim.statement}"))
            branches += [("given", ", ".join(given)), ("because", claim.detail)]
    for label, text in branches:
        if text:
            bullet = " " if label in ("given", "because") else "-"
            yield _wrap(f"{'':11}{bullet} {label:8}", text).replace("\xa0", " ")


def _table(header: tuple[str, ...], rows: list[Any]) -> str:
    def row(cells: tuple[str, ...], tag: str) -> str:
        return (
            "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells) + "</tr>"
        )

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"
