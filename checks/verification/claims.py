"""Deciding the claims of a derivation. Workers search; only this process's kernel says `proved`."""

import time
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from specbound.checks.kernel import Citation, Ledger, Proof, Rejected
from specbound.checks.tactics import ProofFailed, citation, follow_outline
from specbound.checks.verification.plan import named_facts
from specbound.checks.verification.report import NOT_ESTABLISHED, ClaimResult, Status, StepResult
from specbound.checks.verification.store import stored_proof
from specbound.theory.library.brackets import in_brackets
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.signature import IllSorted
from specbound.theory.logic.sorts import Sorts
from specbound.theory.logic.statement import Claim, Step, expand
from specbound.theory.logic.terms import Symbol, Term
from specbound.theory.syntax.printing import show

# The searches stop when they run out of ideas, long before this, so load does not change a verdict.
SAFETY_SECONDS = 120


@dataclass(frozen=True)
class _Lemma:
    """As much of a ledger entry as the search reads."""

    statements: tuple[Term, ...]


def _text(formula: Term) -> str:
    """In the bracket notation, where that can say it, since a TOML file may repeat the text."""
    with suppress(IllSorted):
        if is_scalar(written := in_brackets(formula)):
            return show(written)
    return show(formula)


def _result(claim: Claim, status: Status, **findings: Any) -> ClaimResult:
    given = (*claim.hypotheses, *(definition.formula for definition in claim.definitions))
    return ClaimResult(claim.name, status, _text(claim.conclusion), tuple(map(_text, given)), **findings)


@lru_cache(maxsize=1024)
def _search(
    claim: Claim, lemmas: tuple[tuple[str, _Lemma], ...], fixed: frozenset[Symbol]
) -> Proof | ClaimResult:
    try:
        return follow_outline(claim.name, claim.problem, claim.proof, dict(lemmas), claim.constant)
    except ProofFailed as failure:
        return _attack(claim, fixed, str(failure))


def _attack(claim: Claim, fixed: Collection[Symbol], failure: str) -> ClaimResult:
    from specbound.checks.refutation import find_undefined, refute

    hypotheses = tuple(expand(hypothesis, claim.definitions) for hypothesis in claim.hypotheses)
    problem = Problem(expand(claim.conclusion, claim.definitions), hypotheses, claim.constants)
    # A symbol such as logN has a meaning, so values that a search makes up for it would refute nothing.
    if all(term.free.isdisjoint(fixed) for term in (problem.claim, *hypotheses)):
        deadline = time.monotonic() + SAFETY_SECONDS
        if found := refute(problem, deadline):
            place = ", ".join(f"{name} = {value}" for name, value in found.witness.items())
            detail = f"at {place}, {found.explanation}" if place else found.explanation
            return _result(claim, "refuted", detail=detail, witness=found.witness)
        if undefined := find_undefined(problem, deadline):
            return _result(claim, "unknown", reason="undefined", detail=undefined.explanation)
        if time.monotonic() >= deadline:
            detail = (
                f"the search failed: {failure}; the search for a counterexample gave up at its time limit"
            )
            return _result(claim, "unknown", reason="timeout", detail=detail)
    return _result(claim, "unknown", reason="unsupported", detail=f"the search failed: {failure}")


def cited_symbols(steps: Sequence[Step]) -> frozenset[Symbol]:
    claims = (claim for step in steps for claim in step.cited)
    return frozenset(
        symbol for claim in claims for symbol in citation(claim.name, claim.problem).formula.free
    )


class Decisions:
    """The ledger of a derivation and the verdict on each claim, filled in by `run`."""

    def __init__(self, steps: Sequence[Step], use_stored: bool) -> None:
        self.steps, self.use_stored = steps, use_stored
        self.searched: set[str] = set()
        self.ledger = Ledger()
        self._results: dict[str, ClaimResult] = {}
        self._owner = {claim.name: step.id for step in steps for claim in step.claims}
        order = {name: position for position, name in enumerate(self._owner)}
        # A claim may use only earlier ones, so no cycle can leave claims waiting for each other.
        self._needs = {
            claim.name: [
                name for name in named_facts(claim) if order.get(name, len(order)) < order[claim.name]
            ]
            for step in steps
            for claim in step.claims
        }

    def run(self, pool: Executor, fixed: frozenset[Symbol]) -> Iterator[StepResult]:
        """Yield each step once all its claims are decided. `fixed` are the symbols that have a meaning."""
        self._cite([claim for step in self.steps for claim in step.cited])
        waiting = [claim for step in self.steps for claim in step.derived]
        running: dict[Future[Proof | ClaimResult], Claim] = {}
        open_steps = list(self.steps)
        while open_steps:
            ready = next((c for c in waiting if all(n in self._results for n in self._needs[c.name])), None)
            if ready:
                waiting = [claim for claim in waiting if claim is not ready]
                if not self._settled_without_search(ready):
                    needed = self._needs[ready.name]
                    lemmas = tuple((name, _Lemma(self.ledger[name].statements)) for name in needed)
                    running[pool.submit(_search, ready, lemmas, fixed)] = ready
                    self.searched.add(self._owner[ready.name])
            for future in wait(running, 0 if ready else None, FIRST_COMPLETED).done:
                claim, found = running.pop(future), future.result()
                if isinstance(found, Proof):
                    # The name and the problem are the derivation's, whatever the search returned.
                    self._admit(claim, replace(found, name=claim.name, problem=claim.problem), "proved")
                else:
                    self._results[claim.name] = found
            for step in [s for s in open_steps if all(claim.name in self._results for claim in s.claims)]:
                open_steps.remove(step)
                yield self._verdict(step)

    def _cite(self, claims: Sequence[Claim]) -> None:
        """The kernel compares only the citations that one proof uses, but all share one vocabulary."""
        vocabulary: dict[Symbol, Sorts] = {}
        for claim in claims:
            cited = citation(claim.name, claim.problem)
            own = {symbol: cited.formula.declared.get(symbol, ()) for symbol in sorted(cited.formula.free)}
            if clashes := [symbol[0] for symbol in own if vocabulary.get(symbol, own[symbol]) != own[symbol]]:
                detail = f"an earlier citation gives other sorts to {', '.join(clashes)}"
                self._results[claim.name] = _result(claim, "unknown", reason="unsupported", detail=detail)
            else:
                vocabulary |= own
                self._admit(claim, cited, "cited")

    def _settled_without_search(self, claim: Claim) -> bool:
        if missing := [name for name in self._needs[claim.name] if name not in self.ledger]:
            detail = f"{NOT_ESTABLISHED}: {', '.join(missing)}"
            self._results[claim.name] = _result(claim, "unknown", reason="unsupported", detail=detail)
        elif self.use_stored and (proof := stored_proof(self._owner[claim.name], claim)):
            # A lemma beneath it may have changed since it was stored.
            with suppress(Rejected):
                self.ledger.admit(proof)
                self._results[claim.name] = _result(claim, "proved")
        return claim.name in self._results

    def _admit(self, claim: Claim, entry: Citation | Proof, status: Status) -> None:
        try:
            self.ledger.admit(entry)
            self._results[claim.name] = _result(claim, status)
        except Rejected as error:
            detail = f"the kernel rejected it: {error}"
            self._results[claim.name] = _result(claim, "unknown", reason="unsupported", detail=detail)

    def _verdict(self, step: Step) -> StepResult:
        claims = tuple(self._results[claim.name] for claim in step.claims)
        theorems = [self.ledger[claim.name] for claim in step.claims if claim.name in self.ledger]
        statuses = {claim.status for claim in claims}
        status: Status
        if "refuted" in statuses:
            status, method = "refuted", "a confirmed counterexample"
        elif "unknown" in statuses or not (claims or step.source):
            status, method = "unknown", "neither proved nor refuted"
        elif step.source:
            status, method = "cited", step.source
        else:
            status, method = "proved", "certificates checked by the kernel"

        def others(names: Collection[str]) -> tuple[str, ...]:
            owners = {self._owner[name] for name in names} - {step.id}
            return tuple(other.id for other in self.steps if other.id in owners)

        uses = others([name for theorem in theorems for name in theorem.uses])
        assumes = others([name for theorem in theorems for name in theorem.assumes])
        return StepResult(step.id, step.title, status, step.provenance, method, uses, assumes, claims)
