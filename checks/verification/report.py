"""What `verify` found, as data, JSON, text and HTML."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from html import escape
from textwrap import fill
from typing import Any, Literal, TypeAlias

from specbound._text import printable
from specbound.checks.experiments.cross_check import CrossCheck

Status: TypeAlias = Literal["proved", "cited", "refuted", "unknown"]

_WIDTH = 110
NOT_ESTABLISHED = "it rests on what is not established"
_CAVEAT = (
    "The constants and logarithms of `reconstructed` steps are ours, not the paper's wording. A `proved` "
    "step holds if the `cited` steps that it assumes do; a cross-check can fail but never proves."
)
_MAIN_THEOREMS = {
    "theorem-4.1": "The log covering number of matrices with bounded Schatten quantity is at most H.",
    "theorem-3.1": "With probability 1 - delta, every Transformer of a fixed class obeys the bound "
    "on the gap.",
    "post-hoc": "The same on one event for all Transformers, with the indices chosen after training.",
    "uniform-cover": "A cover for all inputs bounds the gap and the error. `certify` uses it.",
    "regime-theorems": "The gap for identical layers, in the rank, spectral and Frobenius regimes.",
}
# What the kernel's proof leaves to Coq.
_ONLY_IN_COQ = {
    "post-hoc": "The kernel proves its parts; only Coq joins them into one event.",
    "uniform-cover": "Only Coq covers certify's choices.",
}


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

    @property
    def unconditional(self) -> tuple[str, ...]:
        """The steps that Coq proved in this run with no cited fact."""
        return tuple(self.coq.get("unconditional", ())) if self.coq else ()

    def summary(self) -> str:
        steps = tally(step.status for step in self.steps)
        checks = tally(check.status for check in self.cross_checks)
        verdict = "Verified" if self.ok else f"NOT verified: {', '.join(self.faults)}"
        return f"{verdict}. Steps: {steps}. Cross-checks: {checks}."

    def overview(self) -> str:
        """One screen: the main theorems with what each rests on, whatever failed, and the totals."""
        main = [step for name in _MAIN_THEOREMS for step in self.steps if step.id == name]
        lines = [line for step in main for line in self._theorem_lines(step)]
        lines = ["Main theorems", *lines, ""] if lines else []
        faulty = [step for step in self.steps if step.status in ("refuted", "unknown")]
        # A step that fails only because one beneath it did is named in the last line.
        causes = [step for step in faulty if not all(map(_is_knock_on, step.claims))]
        failed = [check for check in self.cross_checks if check.status == "failed"]
        if causes or failed:
            lines += ["What failed", *(line for step in causes for line in _step_lines(step, 0, False))]
            lines += [*_check_lines(failed), ""]
        return "\n".join([*lines, *(_wrap("", each) for each in (*self._notes(), self.summary()))])

    def _theorem_lines(self, step: StepResult) -> Iterator[str]:
        yield f"{step.status:8} {printable(step.id):16} {printable(step.title)} [{step.provenance}]"
        indent = " " * 9
        yield _wrap(indent, _MAIN_THEOREMS[step.id])
        if step.id in self.unconditional:
            yield _wrap(
                indent, "Unconditional: Coq proved it with no cited fact, for finitely supported laws."
            )
        elif step.status == "proved":
            own = [name for name in step.assumes if self[name].provenance == "extension"]
            of_ours = f" ({', '.join(own)}: our own argument)" if own else ""
            assumed = f"Assumes {len(step.assumes)} cited steps{of_ours}."
            yield _wrap(indent, f"{assumed} {_ONLY_IN_COQ.get(step.id, '')}")

    def _notes(self) -> Iterator[str]:
        cited = [step for step in self.steps if step.status == "cited"]
        formulas = Counter(claim.status for step in self.steps for claim in step.claims)
        yield (
            f"Formulas: {formulas['proved']} proved by the kernel, and {formulas['cited']} assumed, in "
            f"{len(cited)} cited steps. {_CAVEAT}"
        )
        coq = next((check for check in self.cross_checks if check.id == "coq"), None)
        on_coq = f"{coq.detail}." if coq else "Coq did not run: add --coq."
        yield f"{on_coq} --all lists every step, and `verify STEP` all that one rests on."

    def text(self, *, formulas: bool = False) -> str:
        """The tree of steps, then the cross-checks. `formulas` also lists the formulas that hold."""
        pad = max((len(step.id) for step in self.steps), default=0)
        lines = [line for step in self.steps for line in _step_lines(step, pad, formulas)]
        if self.cross_checks:
            lines += ["", "Cross-checks", *_check_lines(self.cross_checks)]
        if self.unconditional:
            lines += [
                "",
                _wrap("", f"Unconditional, for finitely supported laws: {', '.join(self.unconditional)}."),
            ]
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
        printable(text),
        max(_WIDTH, len(lead) + 40),
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        break_long_words=False,
    )


def _is_knock_on(claim: ClaimResult) -> bool:
    return claim.status in ("proved", "cited") or claim.detail.startswith(NOT_ESTABLISHED)


def _check_lines(checks: Sequence[CrossCheck]) -> list[str]:
    pad = max((len(check.id) for check in checks), default=0)
    return [_wrap(f"{check.status:8} {printable(check.id):{pad}}  ", check.detail) for check in checks]


def _step_lines(step: StepResult, pad: int, every_claim: bool) -> Iterator[str]:
    yield printable(f"{step.status:8} {step.id:{pad}}  {step.title} [{step.provenance}]")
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
