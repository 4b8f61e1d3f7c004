"""Proves the lemmas of the library whose stored proofs are missing or stale, and stores them.

    python -m specbound.checks.tactics.search.store_lemmas [NAME ...]

The lemmas that are named are proved afresh.
"""

import gzip
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress

from specbound._files import write_atomically
from specbound.checks.claims.certificate_file import dumps
from specbound.checks.kernel import Certificate, Ledger, Proof, Rejected
from specbound.checks.tactics.core import library
from specbound.checks.tactics.core.context import Effort
from specbound.checks.tactics.search.outline import ProofFailed, follow_outline
from specbound.theory.library.lemmas import Lemma, all_lemmas


def prove_lemma(entry: Lemma, earlier: Ledger) -> Proof:
    usable = {name for name in all_lemmas() if library.ledger_name(name) in earlier}
    name = library.ledger_name(entry.name)
    return follow_outline(name, entry.problem, entry.proof, earlier, effort=Effort(lemmas=usable))


def _holds(entry: Lemma, ledger: Ledger) -> bool:
    with suppress(Rejected):
        if proof := library.stored_proof(entry):
            ledger.admit(proof)
            return True
    return False


def refresh(again: Collection[str] = ()) -> Iterator[tuple[str, ProofFailed | None]]:
    """Each lemma that needed a proof, with the failure if none was found."""
    ledger = Ledger()
    for name, entry in all_lemmas().items():
        if name in again or not _holds(entry, ledger):
            try:
                proof = prove_lemma(entry, ledger)
            except ProofFailed as failure:
                yield name, failure
                continue
            ledger.admit(proof)
            text = dumps(Certificate((), proof))
            write_atomically(library.stored_file(name), gzip.compress(text.encode(), mtime=0))
            yield name, None


def main(names: Collection[str]) -> int:
    failures = 0
    for name, failure in refresh(names):
        print(f"{name}: {failure or 'stored'}", flush=True)
        failures += failure is not None
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
