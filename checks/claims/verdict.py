"""The answer to one claim, with its evidence, as data, JSON, text and LaTeX."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from specbound.checks.kernel import Certificate
from specbound.theory.logic.problem import Problem
from specbound.theory.syntax.printing import declarations, show

Status: TypeAlias = Literal["proved", "cited", "refuted", "unknown"]
Reason: TypeAlias = Literal["timeout", "undefined", "unsupported", "context"]
Witness: TypeAlias = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class Verdict:
    """What became of `problem`. It is true only if the claim is proved.

    `witness` is set when the claim is refuted, and `reason` when it is unknown; `detail` explains either.
    `constant` is the constant of a proved `<~`, and `assumes` lists the cited facts beneath a proof.
    `fault` describes a crash of the search, which is a defect of specbound and says nothing of the claim.
    `trace` holds the lines of the proof search's trace, if one was asked for and that search ran.
    """

    status: Status
    problem: Problem
    seconds: float = 0.0
    witness: Witness | None = None
    reason: Reason | None = None
    detail: str = ""
    missing: str | None = None
    repair: str | None = None
    constant: str | None = None
    assumes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()
    fault: str | None = None
    certificate: Certificate | None = field(default=None, repr=False)
    trace: tuple[str, ...] = field(default=(), repr=False)

    def __bool__(self) -> bool:
        return self.status == "proved"

    @property
    def claim(self) -> str:
        """The claim as it was understood, in the claim language."""
        return show(self.problem.claim)

    @property
    def assume(self) -> tuple[str, ...]:
        return tuple(map(show, self.problem.assume))

    @property
    def declarations(self) -> tuple[str, ...]:
        """The sorts that the symbols were read to have. There are none if all are real numbers."""
        return tuple(declarations([self.problem.claim, *self.problem.assume]))

    def proof(self, latex: bool = False) -> str:
        """The main lines of the proof, for a person to follow; empty unless the claim is proved."""
        from specbound.checks.claims.outline import outline

        return outline(self.certificate.proof, latex) if self.certificate else ""

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "claim": self.claim,
            "assume": list(self.assume),
            "declarations": list(self.declarations),
            "constants": list(self.problem.constants),
            "witness": None if self.witness is None else dict(self.witness),
            "reason": self.reason,
            "detail": self.detail,
            "missing": self.missing,
            "repair": self.repair,
            "constant": self.constant,
            "assumes": list(self.assumes),
            "warnings": list(self.warnings),
            "tried": list(self.tried),
            "fault": self.fault,
            "seconds": round(self.seconds, 3),
        }

    def findings(self) -> Iterator[tuple[str, str]]:
        """Everything but the status and the reading, each with a label."""
        place = ", ".join(
            f"{name} = {value if isinstance(value, str) else ' then '.join(value)}"
            for name, value in (self.witness or {}).items()
        )
        labelled = [
            ("constant", self.constant),
            ("assumes", ", ".join(self.assumes)),
            ("witness", place),
            (self.reason or "detail", self.detail),
            ("missing", self.missing),
            ("repair", self.repair),
            ("tried", "; ".join(self.tried)),
            ("fault", self.fault),
            *[("warning", warning) for warning in self.warnings],
        ]
        return ((label, text) for label, text in labelled if text)

    def __str__(self) -> str:
        given = [
            ("sorts", "; ".join(self.declarations)),
            ("given", ", ".join(self.assume)),
            ("c may use", ", ".join(self.problem.constants)),
        ]
        rows = [f"  {label + ':':12} {text}" for label, text in [*given, *self.findings()] if text]
        return "\n".join([f"{self.status}: {self.claim}", *rows])

    def _repr_html_(self) -> str:
        from html import escape

        from specbound.theory.syntax.latex.formulas import to_latex

        claim, *given = (f"${escape(to_latex(term))}$" for term in (self.problem.claim, *self.problem.assume))
        head = f"<p><b>{self.status}</b>: {claim}" + (f" given {', '.join(given)}" if given else "") + "</p>"
        items = "".join(f"<li>{label}: {escape(text)}</li>" for label, text in self.findings())
        return head + (f"<ul>{items}</ul>" if items else "")
