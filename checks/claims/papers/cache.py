"""Outcomes kept between runs, one JSON file for each job. A proof that comes from here is still replayed."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from specbound import InputError
from specbound._files import write_atomically
from specbound.checks.claims.papers.jobs import Job, Outcome
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term

VERSION = 1
_MOST_ENTRIES = 20_000


def default_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "specbound" / "verdicts"
    return Path(os.environ.get("SPECBOUND_CACHE") or usual)


@cache
def _searches() -> str:
    """Changes with the code that searches, so that a better prover gets to try again."""
    packages = ["checks.tactics", "checks.refutation", "checks.kernel", "checks.claims"]
    packages += ["numerics.terms", "theory.logic"]
    specifications = (find_spec(f"specbound.{name}") for name in packages)
    folders = [Path(found.origin).parent for found in specifications if found and found.origin]
    sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


@lru_cache(maxsize=1 << 16)
def _digest(term: Term) -> str:
    parts = [term.op, term.name, str(term.value), list(map(str, term.sorts)), *map(_digest, term.args)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _described(problem: Problem | None, *others: tuple[Term, ...]) -> object:
    groups = [(problem.claim,), problem.assume, *others] if problem else []
    return [[list(map(_digest, group)) for group in groups], problem and problem.constants]


def key_of(job: Job) -> str:
    candidates = [
        [_described(each.problem, each.granted, each.signs), each.is_promising, each.is_in_region]
        for each in job.candidates
    ]
    content = [VERSION, _searches(), candidates, _described(job.region, job.plausible), job.seconds]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


class Cache:
    """With no folder, it lasts for one run. An entry that cannot be read or written is a miss."""

    def __init__(self, folder: Path | None) -> None:
        self._folder, self._held = folder, dict[str, Outcome]()

    def get(self, key: str) -> Outcome | None:
        if key not in self._held and self._folder is not None:
            with suppress(OSError, ValueError, TypeError, KeyError):
                entry = json.loads((self._folder / f"{key}.json").read_text())
                if entry.pop("version") == VERSION and _is_well_formed(outcome := Outcome(**entry)):
                    self._held[key] = outcome
        return self._held.get(key)

    def put(self, key: str, outcome: Outcome, is_lasting: bool) -> None:
        self._held[key] = outcome
        if self._folder is not None and is_lasting:
            with suppress(InputError):
                write_atomically(
                    self._folder / f"{key}.json", json.dumps({"version": VERSION, **asdict(outcome)})
                )

    def prune(self) -> None:
        """Drop the older half once there are too many."""
        with suppress(OSError):
            entries = list(self._folder.glob("*.json")) if self._folder else []
            if len(entries) > _MOST_ENTRIES:
                for path in sorted(entries, key=os.path.getmtime)[: len(entries) // 2]:
                    path.unlink()


def _is_well_formed(outcome: Outcome) -> bool:
    blank = Outcome()
    return all(
        isinstance(value, type(getattr(blank, name))) or name in ("repair", "fault")
        for name, value in asdict(outcome).items()
    )
