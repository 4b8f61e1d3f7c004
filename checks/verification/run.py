"""Checking a derivation from end to end."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path

from specbound import InputError
from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.kernel import Ledger, Proof
from specbound.checks.verification.claims import Decisions, cited_symbols
from specbound.checks.verification.own_steps import as_steps
from specbound.checks.verification.plan import select
from specbound.checks.verification.providers import PROVIDERS, run_provider, untested
from specbound.checks.verification.report import StepResult, Verification, tally
from specbound.checks.verification.store import remove_others, store_proofs
from specbound.checks.verification.workers import workers
from specbound.theory.logic.statement import Step
from specbound.theory.transformer.derivation import steps as shipped_steps


def _store(results: Sequence[StepResult], ledger: Ledger, derivation: Sequence[Step]) -> None:
    remove_others(step.id for step in derivation if step.derived)
    for step in results:
        entries = [ledger[claim.name].source for claim in step.claims if claim.name in ledger]
        if proofs := [entry for entry in entries if isinstance(entry, Proof)]:
            store_proofs(step.id, proofs)


def verify(
    *steps: str,
    derivation: Sequence[Step] | None = None,
    cross_checks: bool = True,
    search: bool = False,
    store: bool = False,
    coq: bool = False,
    coq_dir: str | Path | None = None,
    jobs: int = 1,
    progress: Callable[[str], None] | None = None,
) -> Verification:
    """Check the named steps with all that they rest on, or else every step.

    `derivation` replaces the shipped steps: build it from `shipped_derivation()` and `new_step`. The kernel
    replays a stored proof where there is one, unless `search` is set, and `store` saves the proofs into the
    package. `coq` has Coq recheck the certificates, and `coq_dir` keeps its files. With `jobs` above 1 the
    work is spread over new processes, so a script must make the call under `if __name__ == "__main__":`.
    """
    if not all(isinstance(step, str) for step in steps):
        raise InputError('give each step id as its own argument, as in verify("kappa", "split")')
    if not isinstance(jobs, int) or jobs < 1:
        raise InputError(f"jobs must be a positive integer; got {jobs!r}")
    if store and derivation is not None:
        raise InputError("only the proofs of the shipped derivation can be stored")
    derivation = shipped_steps() if derivation is None else as_steps(derivation)
    chosen = select(derivation, steps)
    if not chosen:
        raise InputError("the derivation has no steps")
    if coq:
        from specbound.checks.coq import require_coq

        require_coq()
    say = progress or (lambda message: None)
    labels = list(PROVIDERS) if cross_checks else []
    total = len(chosen) + len(labels)

    decisions = Decisions(chosen, use_stored=not search)
    verdicts: dict[str, StepResult] = {}
    pending: list[Future[list[CrossCheck]]] = []
    checks: list[CrossCheck] = []
    with workers(jobs) as pool:
        for verdict in decisions.run(pool, cited_symbols(derivation)):
            verdicts[verdict.id] = verdict
            note = " (searched)" if verdict.id in decisions.searched else ""
            say(f"[{len(verdicts)}/{total}] {verdict.id}: {verdict.status}{note}")
            if jobs > 1 and not pending:
                # The workers run these while this process replays proofs.
                pending = [pool.submit(run_provider, label, chosen) for label in labels]
        for position, label in enumerate(labels):
            found = pending[position].result() if pending else run_provider(label, chosen)
            checks += found
            outcome = tally(check.status for check in found) if found else "nothing to check"
            say(f"[{len(chosen) + position + 1}/{total}] {label}: {outcome}")
    if cross_checks:
        checks += untested(chosen, checks)
    results = tuple(verdicts[step.id] for step in chosen)
    if store:
        _store(results, decisions.ledger, derivation)
    entries = [decisions.ledger[name].source for name in decisions.ledger]
    if not coq:
        if coq_dir is not None:
            from specbound.checks.coq import export_to_coq

            export_to_coq(entries, coq_dir, steps=chosen, every_law=not steps)
        return Verification(results, tuple(checks))

    from specbound.checks.coq import check_with_coq

    report = check_with_coq(entries, keep=coq_dir, progress=progress, steps=chosen, every_law=not steps)
    doubted = tuple(step.id for step in chosen if any(claim.name in report.errors for claim in step.claims))
    checks.append(CrossCheck("coq", "passed" if report.ok else "failed", report.summary, doubted))
    return Verification(results, tuple(checks), report.as_json())
