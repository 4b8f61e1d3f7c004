"""What Coq makes of the entries of a ledger."""

import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from specbound.checks.coq.compiler import Compiler, require_coq
from specbound.checks.coq.project import Project
from specbound.checks.kernel import Citation, Proof

# The axioms from which Coq's standard library builds the real numbers, and the excluded middle.
ALLOWED_ASSUMPTIONS = frozenset(
    [
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "Classical_Prop.classic",
        "FunctionalExtensionality.functional_extensionality_dep",
    ]
)


@dataclass(frozen=True)
class CoqReport:
    """`theorems` calls each proof `accepted`, `rejected`, or `unchecked` if Coq rejected what it rests on.

    `errors` has Coq's complaint under the name of a proof, or under that of a file if no one proof is at
    fault. `assumptions` are the axioms of Coq's logic that `Print Assumptions` listed.
    """

    theorems: dict[str, str]
    errors: dict[str, str]
    assumptions: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.errors

    @property
    def summary(self) -> str:
        total, accepted = len(self.theorems), list(self.theorems.values()).count("accepted")
        counted = f"Coq accepted {accepted} of {total} theorem{'' if total == 1 else 's'}"
        return (
            f"{counted} and the axiom table"
            if self.ok
            else f"{counted}; it rejected {', '.join(self.errors)}"
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "theorems": self.theorems,
            "errors": self.errors,
            "assumptions": [*self.assumptions],
        }

    def _repr_html_(self) -> str:
        errors = "".join(
            f"<li>{escape(name)}: <code>{escape(text)}</code></li>" for name, text in self.errors.items()
        )
        return f"<p>{escape(self.summary)}.</p>" + (f"<ul>{errors}</ul>" if errors else "")


def _audit(output: str) -> tuple[tuple[str, ...], str | None]:
    """The names that `Print Assumptions` listed, and what is wrong with them."""
    heading, *rows = output.strip().splitlines() or [""]
    if heading != "Axioms:":
        return (), f"Print Assumptions did not list the axioms; it began with {heading!r}"
    # An entry starts in the first column, and its type continues on indented rows.
    listed = tuple(sorted(row.split(" :")[0] for row in rows if row[:1].strip()))
    forbidden = [name for name in listed if name not in ALLOWED_ASSUMPTIONS]
    return (
        listed,
        f"Print Assumptions lists what is not allowed: {', '.join(forbidden)}" if forbidden else None,
    )


def judge(
    project: Project, compiler: Compiler, progress: Callable[[str], None] = lambda _: None
) -> CoqReport:
    """coqc stops at its first error, so a rejected proof is left out and the others are tried again."""
    names = {proved.identifier: name for name, proved in project.entries.proved.items()}
    rejected: dict[str, str] = {}
    general: dict[str, str] = {}
    while not general and (failures := compiler.compile(project.modules(without=rejected), progress)):
        for failure in failures:
            name = (
                names.get(failure.statement or "")
                if failure.module.startswith(("Proofs", "Theorems"))
                else None
            )
            if name is not None and name not in rejected:
                rejected[name] = failure.message
            else:
                where = f" ({failure.statement})" if failure.statement else ""
                general[f"{failure.module}.v{where}"] = failure.message
    assumptions: tuple[str, ...] = ()
    if not general:
        assumptions, complaint = _audit(compiler.outputs.get("Theorems", ""))
        general = {"Theorems.v": complaint} if complaint else {}
    unchecked = names.values() if general else project.entries.with_dependents(rejected)
    statuses = {
        name: "rejected" if name in rejected else "unchecked" if name in unchecked else "accepted"
        for name in names.values()
    }
    return CoqReport(statuses, rejected | general, assumptions)


def export_to_coq(entries: Iterable[Citation | Proof], folder: str | Path) -> None:
    """Write the entries, each listed after those that it uses, as a Coq project. This needs no Coq."""
    Project(entries).write(folder)


def check_with_coq(
    entries: Iterable[Citation | Proof],
    keep: str | Path | None = None,
    progress: Callable[[str], None] | None = None,
) -> CoqReport:
    """Have Coq check the axiom table and the entries, and export them to the folder `keep` if one is given.

    Everything is compiled afresh in a private folder, so no file left by an earlier run is believed.
    """
    require_coq()
    project = Project(entries)
    if keep is not None:
        project.write(keep)
    with tempfile.TemporaryDirectory(prefix="specbound-coq-") as folder:
        return judge(project, Compiler(Path(folder)), progress or (lambda _: None))
