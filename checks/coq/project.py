"""The files of a Coq project: the shipped library, the axiom table, the proofs and the theorems."""

import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from specbound import InputError
from specbound._files import read_text, write_atomically
from specbound.checks.coq.axioms import module_of, table_modules
from specbound.checks.coq.entries import Entries
from specbound.checks.coq.sources import with_library
from specbound.checks.coq.theorems import Writer
from specbound.checks.kernel import AXIOMS, REAL_AXIOMS, Citation, Proof
from specbound.theory.logic.objects import is_scalar

OPTIONS = ("-Q", ".", "Specbound", "-w", "-notation-overridden,-ambiguous-paths")
_MARK = "# Exported by specbound."
# Each file costs seconds to start, and memory in proportion to its size.
_SMALL_FILE, _LARGE_FILE = 50_000, 1_000_000
_SECONDS_PER_COMMAND = 600


def _language(has_objects: bool) -> str:
    return "Syntax Objects" if has_objects else "Syntax"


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


class CoqProject:
    """The axioms about the reals are always checked, and the other laws if recalled or with `every_law`."""

    @_deep_recursion()
    def __init__(self, entries: Iterable[Citation | Proof], every_law: bool = False) -> None:
        self.entries = Entries(entries)
        wanted = set(REAL_AXIOMS).union(*[proved.axioms for proved in self.entries.proved.values()])
        self._axioms = {name: formula for name, formula in AXIOMS.items() if every_law or name in wanted}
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
        return with_library({**table_modules(self._axioms), **proofs, "Theorems": theorems})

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
        proofs = [self.entries.proved[name] for name in names]
        required = {"Axioms", *[module_of(axiom) for proved in proofs for axiom in proved.axioms]}
        if any("Enclosures.Step" in lemma for lemma in lemmas):
            required.add("Enclosures")
        header = (
            "(** Certificates, line by line. Theorems.v states what they prove. *)\n\n"
            f"From Specbound Require {' '.join(sorted(required))}.\n"
            f"From Specbound Require Import {_language(any(proved.has_objects for proved in proofs))}.\n"
            f"Set Default Timeout {_SECONDS_PER_COMMAND}.\n"
        )
        return "\n".join([header, *lemmas])

    def _theorems(self, modules: Iterable[str], without: Collection[str]) -> str:
        names = [name for name in self._lemmas if name not in without]
        has_objects = any(proved.has_objects for proved in self.entries.proved.values()) or not all(
            is_scalar(cited.formula) for cited in self.entries.cited.values()
        )
        definitions = "Language.v and Objects.v define" if has_objects else "Language.v defines"
        tables = dict.fromkeys(map(module_of, self._axioms))
        header = (
            f"(** The theorems. {definitions} their operators. *)\n\n"
            f"From Specbound Require {' '.join([*tables, *modules])}.\n"
            f"From Specbound Require Import {_language(has_objects)}.\n"
        )
        cited = [*self._cited]
        if cited:
            cited.insert(0, "(** * Cited facts. A theorem that rests on one has it as a hypothesis. *)\n")
        theorems = [self._statements[name] for name in names]
        everything = [f"{module_of(name)}.{name}" for name in self._axioms] + [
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
