"""The proofs that ship with the package, one file for each step.

They only save the search. Nothing here is trusted: the kernel checks each proof on every run.
"""

import gzip
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from specbound import InputError
from specbound._files import write_atomically
from specbound.checks.claims.certificate_file import dumps, loads
from specbound.checks.kernel import Certificate, Proof
from specbound.theory.logic.statement import Claim

FOLDER = Path(__file__).with_name("stored")
_SUFFIX = ".json.gz"


def stored_files() -> dict[str, Path]:
    """The file of each step that has one, by the step's id."""
    return {path.name.removesuffix(_SUFFIX): path for path in FOLDER.glob(f"*{_SUFFIX}")}


@cache
def _read(path: Path) -> Mapping[str, Proof]:
    try:
        certificate = loads(gzip.decompress(path.read_bytes()).decode())
    except (OSError, EOFError, zlib.error, UnicodeDecodeError, InputError):
        return {}  # A damaged file costs a search, like a stale one.
    entries = (*certificate.support, certificate.proof)
    return {entry.name: entry for entry in entries if isinstance(entry, Proof)}


def stored_proof(step_id: str, claim: Claim) -> Proof | None:
    """The stored proof, if it is one of exactly this claim."""
    path = stored_files().get(step_id)
    proof = _read(path).get(claim.name) if path else None
    return proof if proof and (proof.problem, proof.constant) == (claim.problem, claim.constant) else None


def store_proofs(step_id: str, proofs: Sequence[Proof]) -> None:
    """Replace a step's file, unless it already holds these proofs."""
    path = FOLDER / f"{step_id}{_SUFFIX}"
    if list(_read(path).values()) != list(proofs):
        text = dumps(Certificate(tuple(proofs[:-1]), proofs[-1]))
        write_atomically(path, gzip.compress(text.encode(), mtime=0))
        _read.cache_clear()


def remove_others(step_ids: Iterable[str]) -> None:
    files = stored_files()
    for step_id in files.keys() - set(step_ids):
        files[step_id].unlink()
