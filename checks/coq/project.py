"""The files of a Coq project: the shipped library, the axiom table, the proofs and the theorems."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from specbound import InputError
from specbound._files import read_text, write_atomically
from specbound.checks.coq.entries import Entries
from specbound.checks.coq.names import Names
from specbound.checks.coq.sources import with_library
from specbound.checks.coq.syntax import Printer
from specbound.checks.coq.theorems import Writer
from specbound.checks.kernel import REAL_AXIOMS, Citation, Proof

OPTIONS = ("-Q", ".", "Specbound", "-w", "-notation-overridden,-ambiguous-paths")
_ANALYSIS = ("Elementary", "Sums", "Derivatives", "Integrals")
_MARK = "# Exported by specbound."
# Each file costs seconds to start, and memory in proportion to its size.
_SMALL_FILE, _LARGE_FILE = 50_000, 1_000_000
_SECONDS_PER_COMMAND = 600


def _axioms() -> str:
    header = (
        "(** The axiom table of specbound's kernel, as theorems. *)\n\n"
        f"From Specbound Require Import Syntax {' '.join(_ANALYSIS)}.\n"
    )
    theorems = [
        f"Theorem {name} :\n  {Printer(Names()).text(formula)}.\nProof. exact {name}. Qed.\n"
        for name, formula in REAL_AXIOMS.items()
    ]
    return "\n".join([header, *theorems])


def _share_out(sizes: dict[str, int]) -> dict[str, str]:
    """A module for each lemma, such that the modules are about equally long."""
    total = sum(sizes.values())
    count = 1 if total < _SMALL_FILE else 2 * (1 + total // (2 * _LARGE_FILE))
    loads = {f"Proofs{number + 1}": 0 for number in range(count)}
    homes = {}
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        homes[name] = min(loads, key=loads.__getitem__)
        loads[homes[name]] += sizes[name]
    return homes


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """Printing takes several calls for each level of a term, where the kernel takes one."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(8 * limit)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Project:
    @_deep_recursion()
    def __init__(self, entries: Iterable[Citation | Proof]) -> None:
        self.entries = Entries(entries)
        steps: dict[str, str] = {}
        self._lemmas = {
            name: Writer(self.entries, proved.symbols).lemma(proved, steps)
            for name, proved in self.entries.proved.items()
        }
        self._homes = _share_out({name: len(lemma.text) for name, lemma in self._lemmas.items()})
        self._statements = {
            name: Writer(self.entries, proved.symbols).theorem(proved, self._homes[name])
            for name, proved in self.entries.proved.items()
        }
        self._cited = [
            Writer(self.entries, cited.symbols).definition(cited) for cited in self.entries.cited.values()
        ]

    def modules(self, without: Collection[str] = ()) -> dict[str, str]:
        """The text of each module, each after those that it requires, leaving out some proofs."""
        proofs = {
            module: self._proofs(
                [name for name in self._lemmas if self._homes[name] == module and name not in without]
            )
            for module in sorted(set(self._homes.values()))
        }
        theorems = self._theorems(proofs, self.entries.with_dependents(without))
        return with_library({"Axioms": _axioms(), **proofs, "Theorems": theorems})

    def _proofs(self, names: list[str]) -> str:
        lemmas, defined = [], set[str]()
        for name in names:
            lemma = self._lemmas[name]
            steps = [
                f"Local Definition {step} := {proof}.\n"
                for proof, step in lemma.steps.items()
                if step not in defined
            ]
            defined.update(lemma.steps.values())
            lemmas.append(
                "".join(
                    [
                        f"(** * Certificate of {self.entries.proved[name].identifier} *)\n\n",
                        *steps,
                        lemma.text,
                    ]
                )
            )
        intervals = "Enclosures " if any("Enclosures.Step" in lemma for lemma in lemmas) else ""
        header = (
            "(** Certificates, line by line. Theorems.v states what they prove. *)\n\n"
            f"From Specbound Require {intervals}Axioms.\nFrom Specbound Require Import Syntax.\n"
            f"Set Default Timeout {_SECONDS_PER_COMMAND}.\n"
        )
        return "\n".join([header, *lemmas])

    def _theorems(self, modules: Iterable[str], without: Collection[str]) -> str:
        names = [name for name in self._lemmas if name not in without]
        header = (
            "(** The theorems. Language.v defines their operators. *)\n\n"
            f"From Specbound Require {' '.join(['Axioms', *modules])}.\n"
            "From Specbound Require Import Syntax.\n"
        )
        cited = [*self._cited]
        if cited:
            cited.insert(0, "(** * Cited facts. A theorem that rests on one has it as a hypothesis. *)\n")
        theorems = [self._statements[name] for name in names]
        everything = [f"Axioms.{name}" for name in REAL_AXIOMS] + [
            self.entries.proved[name].identifier for name in names
        ]
        audit = (
            "(** * What Coq assumes for all of the above, and for the axiom table *)\n\n"
            "Definition every_theorem :=\n"
            + "".join(f"  let _ := {identifier} in\n" for identifier in everything)
            + "  Logic.I.\nPrint Assumptions every_theorem.\n"
        )
        return "\n".join([header, *cited, "(** * Proved claims *)\n", *theorems, audit])

    def write(self, folder: str | Path, further: Mapping[str, str] | None = None) -> None:
        """Write the modules, and any `further` ones that build on them."""
        modules = with_library({**self.modules(), **(further or {})})
        sources = {f"{module}.v": text for module, text in modules.items()}
        listing = Path(folder, "_CoqProject")
        _refuse_to_overwrite(listing, sources)
        rows = [
            f"{_MARK} To check: coq_makefile -f _CoqProject -o Makefile && make",
            " ".join(OPTIONS[:3]),
            " ".join(f"-arg {option}" for option in OPTIONS[3:]),
            *sources,
        ]
        write_atomically(listing, "\n".join(rows) + "\n")
        for name, text in sources.items():
            write_atomically(listing.with_name(name), text)


def _refuse_to_overwrite(listing: Path, names: Iterable[str]) -> None:
    """Files may be replaced only in the folder of an earlier export."""
    if os.path.isfile(listing) and read_text(listing, 1_000_000).startswith(_MARK):
        return
    for path in map(listing.with_name, (listing.name, *names)):
        if os.path.lexists(path):
            raise InputError(f"{path} is not from an earlier export; choose another folder")
