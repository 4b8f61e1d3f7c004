"""What Coq makes of the entries of a ledger."""

import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from specbound.checks.coq.compiler import Compiler, Failure, require_coq
from specbound.checks.coq.project import CoqProject
from specbound.checks.coq.sources import with_library
from specbound.checks.kernel import Citation, Proof
from specbound.theory.logic.statement import Step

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
    fault. `assumptions` are the axioms of Coq's logic that `Print Assumptions` listed. `unconditional` has
    the ids of the steps that this run also proved about real matrices, with no cited fact.
    """

    theorems: dict[str, str]
    errors: dict[str, str]
    assumptions: tuple[str, ...] = ()
    unconditional: tuple[str, ...] = ()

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
            "unconditional": [*self.unconditional],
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


@dataclass(frozen=True)
class MainTheorems:
    """Modules that build on a project. The last proves the steps `step_ids`, and prints its assumptions."""

    step_ids: tuple[str, ...] = ()
    modules: Mapping[str, str] = field(default_factory=dict)


def main_theorems(steps: Sequence[Step], project: CoqProject) -> MainTheorems:
    if not steps:
        return MainTheorems()
    # A single certificate has no need of the paper's derivation.
    from specbound.checks.coq.unconditional.headlines import modules, proved_in_coq

    step_ids = proved_in_coq(steps, project.entries)
    return MainTheorems(tuple(step_ids), modules(step_ids, project.entries))


def _place(failure: Failure) -> str:
    return f"{failure.module}.v ({failure.statement})" if failure.statement else f"{failure.module}.v"


def judge(
    project: CoqProject,
    compiler: Compiler,
    progress: Callable[[str], None] = lambda _: None,
    main: MainTheorems | None = None,
) -> CoqReport:
    """coqc stops at its first error, so a rejected proof is left out and the others are tried again."""
    names = {proved.identifier: name for name, proved in project.entries.proved.items()}
    main = main or MainTheorems()
    rejected: dict[str, str] = {}
    general: dict[str, str] = {}
    of_main: dict[str, str] = {}
    while not general:
        certificates = project.modules(without=rejected)
        further = {} if of_main else main.modules
        # The certificates come first, so that the others are compiled while Theorems.v is.
        failures = compiler.compile(certificates | with_library({**certificates, **further}), progress)
        if not failures:
            break
        for failure in failures:
            is_a_proof = failure.module.startswith(("Proofs", "Theorems"))
            name = names.get(failure.statement or "") if is_a_proof else None
            if failure.module not in certificates:
                of_main[_place(failure)] = failure.message
            elif name is not None and name not in rejected:
                rejected[name] = failure.message
            else:
                general[_place(failure)] = failure.message
    assumptions: tuple[str, ...] = ()
    if not general:
        assumptions, complaint = _audit(compiler.outputs.get("Theorems", ""))
        general = {"Theorems.v": complaint} if complaint else {}
    if main.modules and not general and not of_main:
        *_, audited = main.modules
        listed, complaint = _audit(compiler.outputs.get(audited, ""))
        assumptions = tuple(sorted({*assumptions, *listed}))
        of_main = {f"{audited}.v": complaint} if complaint else {}
    unchecked = names.values() if general else project.entries.with_dependents(rejected)
    statuses = {
        name: "rejected" if name in rejected else "unchecked" if name in unchecked else "accepted"
        for name in names.values()
    }
    errors = rejected | general | of_main
    return CoqReport(statuses, errors, assumptions, () if errors else main.step_ids)


def export_to_coq(
    entries: Iterable[Citation | Proof],
    folder: str | Path,
    *,
    steps: Sequence[Step] = (),
    every_law: bool = False,
) -> None:
    """Write the entries, each listed after those that it uses, as a Coq project. This needs no Coq."""
    project = CoqProject(entries, every_law)
    project.write(folder, main_theorems(steps, project).modules)


def check_with_coq(
    entries: Iterable[Citation | Proof],
    keep: str | Path | None = None,
    progress: Callable[[str], None] | None = None,
    *,
    steps: Sequence[Step] = (),
    every_law: bool = False,
) -> CoqReport:
    """Have Coq check the axiom table and the entries, and export them to the folder `keep` if one is given.

    The main theorems among `steps` are also proved with no cited fact. Of the kernel's laws about objects,
    Coq checks those that the entries recall, or else `every_law`. Everything is compiled afresh in a private
    folder, so no file left by an earlier run is believed.
    """
    require_coq()
    project = CoqProject(entries, every_law)
    main = main_theorems(steps, project)
    if keep is not None:
        project.write(keep, main.modules)
    with tempfile.TemporaryDirectory(prefix="specbound-coq-") as folder:
        return judge(project, Compiler(Path(folder)), progress or (lambda _: None), main)
