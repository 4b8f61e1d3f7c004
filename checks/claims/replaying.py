"""`recheck`: a certificate through the kernel, with no search."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from typing import Any

from specbound.checks.claims.certificate_file import replay_file
from specbound.checks.kernel import Certificate, Citation, Rejected, replay
from specbound.theory.syntax.outcomes import unmistakable
from specbound.theory.syntax.printing import declarations, show


@dataclass(frozen=True)
class Recheck:
    """What a certificate establishes. Unless the kernel accepts it, `claim` is None and `detail` says why.

    `cited` holds the formulas that the proof takes on trust, by name. `declarations` gives the sorts of the
    symbols and names the random ones, unless all are real numbers.
    """

    ok: bool
    claim: str | None = None
    assume: tuple[str, ...] = ()
    constants: tuple[str, ...] = ()
    constant: str | None = None
    axioms: tuple[str, ...] = ()
    cited: Mapping[str, str] | None = None
    detail: str = ""
    coq: Mapping[str, Any] | None = None
    declarations: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.ok

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "assumes": list(self.cited or ())}

    def __str__(self) -> str:
        if self.claim is None:
            return f"rejected: {self.detail}"
        dependence = f", which may depend on {', '.join(self.constants)}" if self.constants else ""
        rows = [
            ("sorts", "; ".join(self.declarations)),
            ("given", ", ".join(self.assume)),
            ("constant", self.constant and self.constant + dependence),
            *[("assumes", f"{name}: {formula}") for name, formula in (self.cited or {}).items()],
            ("axioms", ", ".join(self.axioms) or "none"),
            ("coq", self.detail),
        ]
        accepted = "accepted, if what it assumes is true" if self.cited else "accepted"
        head = accepted if self.ok else "rejected by Coq"
        return "\n".join(
            [f"{head}: {self.claim}", *[f"  {label + ':':12} {text}" for label, text in rows if text]]
        )

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def recheck(
    certificate: Certificate | str | Path,
    coq: bool = False,
    coq_dir: str | Path | None = None,
    progress: Callable[[str], None] | None = None,
) -> Recheck:
    """Replay a certificate or its file. `coq` has Coq check it too, and `coq_dir` keeps the Coq files."""
    if coq or coq_dir is not None:
        from specbound.checks.coq import check_with_coq, export_to_coq, require_coq
    if coq:
        require_coq()
    try:
        if isinstance(certificate, Certificate):
            theorem = replay(certificate)
        else:
            certificate, theorem = replay_file(certificate)
    except Rejected as error:
        return Recheck(False, detail=str(error))
    entries, proof = [*certificate.support, certificate.proof], certificate.proof
    report = check_with_coq(entries, keep=coq_dir, progress=progress) if coq else None
    if not coq and coq_dir is not None:
        export_to_coq(entries, coq_dir)
    cited = {e.name: e.formula for e in entries if isinstance(e, Citation) and e.name in theorem.assumes}
    constant = [] if proof.constant is None else [proof.constant]
    stated = [proof.problem.claim, *proof.problem.assume, *constant, *cited.values()]
    shown = dict(zip(stated, unmistakable(stated), strict=True))
    return Recheck(
        report is None or report.ok,
        show(shown[proof.problem.claim]),
        tuple(show(shown[given]) for given in proof.problem.assume),
        proof.problem.constants,
        None if proof.constant is None else show(shown[proof.constant]),
        tuple(sorted(theorem.axioms)),
        {name: show(shown[formula]) for name, formula in cited.items()},
        "" if report is None else report.summary,
        None if report is None else report.as_json(),
        tuple(declarations(shown.values())),
    )
