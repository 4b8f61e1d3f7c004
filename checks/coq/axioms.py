"""The kernel's axiom table as Coq theorems. Each is printed from the table, and proved by a library lemma.

Axioms.v has those about the reals. Laws.v has the others, whose lemmas are in the library's files
`*Laws.v`, and it requires only the files that hold one.
"""

import re
from collections.abc import Mapping
from functools import cache

from specbound.checks.coq.names import CoqNames
from specbound.checks.coq.sources import shipped
from specbound.checks.coq.syntax import Printer, abstract_sorts
from specbound.checks.kernel import AXIOMS, REAL_AXIOMS, Line
from specbound.checks.kernel.sorts import sorts_chosen
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import Term

_LEMMA = re.compile(r"^(?:Lemma|Theorem|Definition) (\w+)", re.MULTILINE)


def module_of(axiom: str) -> str:
    return "Axioms" if axiom in REAL_AXIOMS else "Laws"


@cache
def law_files() -> Mapping[str, str]:
    """The library module that has the lemma of each name."""
    files = {module: text for module, text in shipped("library").items() if module.endswith("Laws")}
    return {name: module for module, text in files.items() for name in _LEMMA.findall(text)}


def recalled_axiom(line: Line, printer: Printer) -> str:
    """The theorem that a line recalls, at the sorts that the line has chosen for the law's variables."""
    law, name = AXIOMS[line.name], f"{module_of(line.name)}.{line.name}"
    chosen = sorts_chosen(law, line.formula)
    types = [printer.type(chosen[sort]) if sort in chosen else "_" for sort in sorted(abstract_sorts([law]))]
    return f"({name} {' '.join(types)})" if types else name


def _theorem(name: str, formula: Term, lemma: str) -> str:
    printer = Printer(CoqNames())
    types = printer.type_binders(sorted(abstract_sorts([formula])))
    statement = f"forall {types}, {printer.text(formula)}" if types else printer.text(formula)
    return f"Theorem {name} :\n  {statement}.\nProof. exact {lemma}. Qed.\n"


def _real_axioms(axioms: Mapping[str, Term]) -> str:
    header = (
        "(** The axioms of specbound's kernel about the reals, as theorems. *)\n\n"
        "From Specbound Require Import Syntax Elementary Sums Derivatives Integrals.\n"
    )
    return "\n".join([header, *[_theorem(name, formula, name) for name, formula in axioms.items()]])


def _laws(laws: Mapping[str, Term]) -> str:
    # A law that no file proves gets a reference that Coq will refuse, in that law's own theorem.
    homes = {name: law_files().get(name, "Missing") for name in laws}
    required = sorted({"Language", *homes.values()} - {"Missing"})
    objects = "" if all(map(is_scalar, laws.values())) else " Objects"
    header = (
        "(** The further laws of specbound's kernel, as theorems. *)\n\n"
        f"From Specbound Require {' '.join(required)}.\nFrom Specbound Require Import Syntax{objects}.\n"
    )
    return "\n".join([header, *[_theorem(name, laws[name], f"@{homes[name]}.{name}") for name in laws]])


def table_modules(axioms: Mapping[str, Term]) -> dict[str, str]:
    """The text of Axioms.v, and of Laws.v if any of the axioms belongs there."""
    real = {name: formula for name, formula in axioms.items() if name in REAL_AXIOMS}
    laws = {name: formula for name, formula in axioms.items() if name not in REAL_AXIOMS}
    return {"Axioms": _real_axioms(real)} | ({"Laws": _laws(laws)} if laws else {})
