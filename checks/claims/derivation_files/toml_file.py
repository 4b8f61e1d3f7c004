"""A .toml derivation: its lemmas and steps go into one ledger, and the kernel says what each assumes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from specbound import InputError
from specbound.checks.claims.decision import decide
from specbound.checks.claims.derivation_files.report import CheckedStep, located
from specbound.checks.claims.derivation_files.shipped import Shipped
from specbound.checks.claims.derivation_files.toml_entries import Entry, Reference, read_group
from specbound.checks.claims.derivation_files.toml_format import read_file
from specbound.checks.claims.derivation_files.toml_sorts import with_sorts
from specbound.checks.claims.task import ProofTask
from specbound.checks.claims.verdict import Verdict
from specbound.checks.kernel import Citation, Proof
from specbound.theory.logic.hints import Use
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term, forall
from specbound.theory.syntax.names import look_up
from specbound.theory.syntax.reading.problems import conjuncts, reading_warnings, refuse_unmoving


@dataclass(frozen=True)
class _Fact:
    """A lemma or an earlier step: its names in the ledger, none if it failed, and the lemmas beneath it."""

    entry: Entry
    names: tuple[str, ...]
    lemmas: tuple[Entry, ...]


@dataclass(frozen=True, kw_only=True)
class _StepTask(ProofTask):
    written: Problem

    @property
    def region(self) -> Problem:
        return replace(self.written, assume=self.written.assume + self.cited)


def check_toml(text: str, timeout: float) -> Iterator[CheckedStep]:
    file = read_file(text)
    groups = [read_group(file, tables) for tables in file.linked_groups()]
    by_id = {entry.id: entry for group in groups for entry in group}
    entries = [by_id[table.id] for table in file.tables]
    shipped = Shipped(_shipped_references(entries))
    sorted_entries = {entry.id: entry for group in groups for entry in with_sorts(group, shipped)}
    derivation = _Derivation(shipped, sorted_entries, timeout)
    for entry in entries:
        with located(f"line {entry.line}, {entry.id}"):
            checked = derivation.cite(entry) if entry.source else derivation.decide(entry)
        yield checked


def _shipped_references(entries: list[Entry]) -> list[str]:
    """Checks every reference before any search starts."""
    earlier: dict[str, Entry] = {}
    found = []
    for entry in entries:
        for reference in entry.uses:
            with located(f"line {entry.line}, {entry.id}"):
                if reference.id in earlier:
                    used = earlier[reference.id]
                    variables = [name for name, _ in sorted(used.problem.free)]
                    _check_values(reference, [v.name for v in used.quantified] if used.source else variables)
                elif any(reference.id == other.id for other in entries):
                    raise InputError(f"{reference.id!r} can be used only by later steps")
                else:
                    claims = look_up(reference.id, {**dict.fromkeys(earlier, ()), **Shipped.claims()}, "id")
                    symbols = [symbol for claim in claims for symbol in sorted(claim.problem.free)]
                    _check_values(reference, [name for name, _ in symbols])
                    found.append(reference.id)
        earlier[entry.id] = entry
    return found


def _check_values(reference: Reference, variables: list[str]) -> None:
    for name in reference.values:
        if name not in variables:
            listed = ", ".join(dict.fromkeys(variables)) or "none; list them under `forall`"
            raise InputError(f"{reference.id} has no variable {name} to replace; it has {listed}")


class _Derivation:
    """The kernel gets each entry with its sorts. Reports and searches for points get it as it was written."""

    def __init__(self, shipped: Shipped, sorted_entries: Mapping[str, Entry], timeout: float) -> None:
        self.shipped, self.sorted, self.timeout = shipped, sorted_entries, timeout
        self.support: list[Citation | Proof] = list(shipped.entries)
        self.facts: dict[str, _Fact] = {}
        # The ledger's names carry a prefix, so that an id cannot collide with an axiom or a shipped claim.
        self.ids: dict[str, str] = dict(shipped.owners)

    def cite(self, lemma: Entry) -> CheckedStep:
        """A lemma about all values is attacked first. One about the file's own quantities cannot be."""
        if lemma.quantified and not self.shipped.interprets(lemma.problem):
            bound = {variable.symbol for variable in lemma.quantified}
            premises = [premise for premise in lemma.problem.assume if premise.free & bound]
            closed = all(formula.free <= bound for formula in (lemma.problem.claim, *premises))
            verdict = decide(ProofTask(lemma.problem), self.timeout) if closed else None
            if verdict is not None and verdict.status == "refuted":
                self.facts[lemma.id] = _Fact(lemma, (), ())
                return CheckedStep(lemma.id, lemma.line, verdict, lemma.source)
        stated = self.sorted[lemma.id]
        links = conjuncts(stated.problem.claim)
        names = [f"lemma {lemma.id} ({number + 1})" for number in range(len(links))]
        for name, link in zip(names, links, strict=True):
            self.support.append(Citation(name, forall(stated.quantified, stated.problem.assume, link)))
            self.ids[name] = lemma.id
        self.facts[lemma.id] = _Fact(lemma, tuple(names), (lemma,))
        return CheckedStep(lemma.id, lemma.line, Verdict("cited", lemma.problem), lemma.source)

    def decide(self, step: Entry) -> CheckedStep:
        own = [self.facts[reference.id] for reference in step.uses if reference.id in self.facts]
        lemmas = tuple(dict.fromkeys(lemma for fact in own for lemma in fact.lemmas))
        stated = self.sorted[step.id]
        hints = [hint for reference in stated.uses for hint in self._hints(reference)]
        cited = tuple(formula for lemma in lemmas for formula in _as_assumptions(lemma, step))
        task = _StepTask(
            stated.problem, f"step {step.id}", tuple(self.support), cited=cited, written=step.problem
        )
        task = replace(task, uses=tuple(dict.fromkeys(str(hint.fact) for hint in hints)), hints=tuple(hints))
        refuse_unmoving(task.region)
        verdict = decide(replace(task, refutable=not self.shipped.interprets(task.region)), self.timeout)
        if verdict.certificate:
            self.support.append(verdict.certificate.proof)
        self.facts[step.id] = _Fact(step, (task.name,) if verdict else (), lemmas)
        failed = [fact.entry.id for fact in own if not fact.names]
        warnings = [f"{name} is not established, so it was not used" for name in failed]
        unused = [name for name, fact in self.facts.items() if fact.entry.source and fact.entry not in lemmas]
        if unused and not verdict:
            warnings.append(f"not assumed here, since `use` does not lead to them: {', '.join(unused)}")
        assumes = tuple(dict.fromkeys(self.ids[name] for name in verdict.assumes))
        found = [each for each in verdict.warnings if each not in reading_warnings(stated.problem)]
        warnings = [*reading_warnings(step.problem), *found, *warnings]
        verdict = replace(verdict, problem=step.problem, assumes=assumes, warnings=tuple(warnings))
        tags = [(r.id, self.shipped.provenance(r.id)) for r in step.uses if r.id not in self.facts]
        return CheckedStep(step.id, step.line, verdict, provenance=tuple(dict.fromkeys(tags)))

    def _hints(self, reference: Reference) -> list[Use]:
        values: Mapping[str, Term] = reference.values
        if reference.id in self.facts:
            return [Use(name, **values) for name in self.facts[reference.id].names]
        return self.shipped.hints(reference.id, values)


def _as_assumptions(lemma: Entry, step: Entry) -> Iterator[Term]:
    """The lemma for a search for points, without the premises that the step assumes anyway."""
    bound = {variable.symbol for variable in lemma.quantified}
    premises = [p for p in lemma.problem.assume if p not in step.problem.assume or p.free & bound]
    for link in conjuncts(lemma.problem.claim):
        yield forall(lemma.quantified, premises, link)
