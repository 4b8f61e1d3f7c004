"""Each entry of a ledger as Coq text.

A proof gives two things. Its *lemma* takes the statements that it recalls as hypotheses, so all lemmas
can be checked side by side. Its *theorem* has only cited facts as hypotheses, and follows from the lemma
and from earlier theorems.
"""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from specbound.checks.coq.axioms import recalled_axiom
from specbound.checks.coq.entries import Cited, Entries, Proved
from specbound.checks.coq.names import CoqNames
from specbound.checks.coq.proof_terms import ProofTerm
from specbound.checks.coq.syntax import Printer, abstraction
from specbound.checks.kernel import Line
from specbound.checks.kernel.proof import demand
from specbound.theory.logic.sorts import REAL, Sort, Sorts
from specbound.theory.logic.terms import Symbol, Term, alike

_PREMISE, _CONJUNCT = 98, 79
_WIDTH = 108


@dataclass(frozen=True)
class CoqLemma:
    """`steps` has the name under which the text refers to each proof of a `combine` line."""

    text: str
    steps: Mapping[str, str]


def _apply(*parts: str | Iterable[str]) -> str:
    return " ".join(word for part in parts for word in ([part] if isinstance(part, str) else part) if word)


def _numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(count)]


def _indented(rows: Iterable[str]) -> str:
    wrapper = textwrap.TextWrapper(
        _WIDTH,
        initial_indent="  ",
        subsequent_indent="      ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(map(wrapper.fill, rows))


class Writer:
    """Writes one entry. Its own symbols choose their identifiers first."""

    def __init__(self, entries: Entries, symbols: Iterable[Symbol]) -> None:
        self._entries, self._names = entries, CoqNames(avoid=entries.identifiers)
        self._printer = Printer(self._names)
        self._identifiers(symbols)

    def definition(self, cited: Cited) -> str:
        formula, premises = cited.formula, []
        bound: dict[Symbol, Sorts] = {}
        while formula.op == "forall" and formula.symbol not in bound:
            bound[formula.symbol] = formula.sorts
            formula = formula.args[0]
        while formula.op == "implies":
            premises.append(formula.args[0])
            formula = formula.args[1]
        types = self._printer.type_binders(cited.types)
        head = _apply(
            "Definition",
            cited.identifier,
            types,
            self._printer.binders(cited.symbols, cited.formula.declared),
        )
        binders = self._printer.binders(bound, bound)
        statement = self._statement(binders, self._premises(premises), [self._printer.text(formula)])
        return f"{_indented([head]).lstrip()} : Prop :=\n{statement}.\n"

    def _identifiers(self, symbols: Iterable[Symbol]) -> list[str]:
        return [self._names.symbol(symbol) for symbol in symbols]

    def _types(self, sorts: Iterable[Sort]) -> list[str]:
        return [self._names.sort(sort) for sort in sorts]

    def _binders(self, proved: Proved) -> str:
        types = self._printer.type_binders(proved.types)
        return _apply(types, self._printer.binders(proved.symbols, proved.declared))

    def _variables(self, entry: Cited | Proved) -> list[str]:
        return [*self._types(entry.types), *self._identifiers(entry.symbols)]

    def _premises(self, formulas: Iterable[Term]) -> list[str]:
        return [self._printer.text(formula, _PREMISE) for formula in formulas]

    def _statement(self, binders: str, premises: Sequence[str], rest: Sequence[str]) -> str:
        rows = [f"forall {binders},"] if binders else []
        return _indented([*rows, *[f"{premise} ->" for premise in premises], *rest])

    def _goals(self, proved: Proved) -> list[str]:
        rows = [self._printer.text(goal, _CONJUNCT) for goal in (*proved.claims, *proved.obligations)]
        rows = [f"{row} /\\" for row in rows[:-1]] + rows[-1:]
        if proved.obligations:
            also = "" if proved.proof.constant is None else ", and its constant is positive"
            rows.insert(len(proved.claims), f"(* The claim is defined{also}. *)")
        return rows

    def lemma(self, proved: Proved, all_steps: dict[str, str]) -> CoqLemma:
        assumptions, recalled = proved.proof.problem.assume, self._entries.recalled(proved)

        def recall(line: Line) -> str:
            if self._entries.means_axiom(line):
                return recalled_axiom(line, self._printer)
            numbers = [number for number, (entry, _, _) in enumerate(recalled) if entry == line.name]
            demand(bool(numbers), f"{line.name!r} is neither an axiom nor an earlier entry")
            return f"lemma{next((n for n in numbers if alike(recalled[n][2], line.formula)), numbers[0])}"

        term = ProofTerm(proved.proof, self._names, recall, all_steps)
        premises = self._premises([*[statement for _, _, statement in recalled], *assumptions])
        binders = [*self._variables(proved), *_numbered("lemma", len(recalled))]
        binders += _numbered("fact", len(assumptions))
        # The conjunction is formed ahead of the facts, where inferring its types is cheap.
        wanted = (*proved.claims, *proved.obligations)
        parts = _numbered("term", len(wanted))
        typed = [f"({part} : {self._printer.text(goal)})" for part, goal in zip(parts, wanted, strict=True)]
        joined = "".join(f"conj {part} (" for part in parts[:-1]) + parts[-1] + ")" * (len(parts) - 1)
        rows = [
            f"Lemma {proved.identifier} :",
            f"{self._statement(self._binders(proved), premises, self._goals(proved))}.",
            "Proof.",
            f"  exact ({abstraction(binders, 'let block')}",
            f"  (conclude := {abstraction(typed, joined)})",
            *term.rows,
            f"  := {_apply('conclude', term.proofs_of(wanted))} in block).",
            "Qed.\n",
        ]
        return CoqLemma("\n".join(rows), term.steps)

    def theorem(self, proved: Proved, module: str) -> str:
        """The theorem whose lemma is in `module`."""
        citations = self._entries.cited
        hypotheses = dict(zip(proved.assumes, _numbered("lemma", len(proved.assumes)), strict=True))
        cited = [
            _apply(citations[entry].identifier, self._variables(citations[entry])) for entry in proved.assumes
        ]
        premises = [*cited, *self._premises(proved.proof.problem.assume)]
        symbols = self._variables(proved)
        elements = {self._names.element(sort): self._printer.type(sort) for sort in proved.inhabited}
        supplied = [
            hypotheses[entry]
            if entry in citations
            else self._claim_of(self._entries.proved[entry], number, hypotheses)
            for entry, number, _ in self._entries.recalled(proved)
        ]
        binders = _apply(self._binders(proved), [f"({name} : {sort})" for name, sort in elements.items()])
        statement = self._statement(binders, premises, self._goals(proved))
        lemma = _apply(f"{module}.{proved.identifier}", symbols)
        head = abstraction([*symbols, *elements, *hypotheses.values()], lemma)
        proof = _indented([f"exact ({head}", *[f"  {argument}" for argument in supplied]])
        return f"Theorem {proved.identifier} :\n{statement}.\nProof.\n{proof}).\nQed.\n"

    def _claim_of(self, used: Proved, number: int, hypotheses: Mapping[str, str]) -> str:
        """A proof of one statement of an earlier theorem, in the form in which the kernel recalls it."""
        assumptions = used.proof.problem.assume
        idle = used.idle(number)
        values = [
            self._any_value(used, each) if each in idle else self._names.symbol(each) for each in used.symbols
        ]
        arguments = [*self._types(used.types), *values, *map(self._names.element, used.inhabited)]
        facts = _numbered("fact", len(assumptions))
        whole = _apply(used.identifier, arguments, [hypotheses[entry] for entry in used.assumes], facts)
        part = f"{'proj2 (' * number}{whole}{')' * number}"
        if number + 1 < len(used.claims) + len(used.obligations):
            part = f"proj1 ({part})"
        quantified = sorted(set(used.symbols) - used.fixed - set(idle))
        return f"({abstraction([*self._identifiers(quantified), *facts], part)})"

    def _any_value(self, used: Proved, symbol: Symbol) -> str:
        sort = used.value_sort(symbol)
        return f"({'fun _ => ' * symbol[1]}{'0' if sort == REAL else self._names.element(sort)})"
