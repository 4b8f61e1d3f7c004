"""Each entry of a ledger as Coq text.

A proof gives two things. Its *lemma* takes the statements that it recalls as hypotheses, so all lemmas
can be checked side by side. Its *theorem* has only cited facts as hypotheses, and follows from the lemma
and from earlier theorems.
"""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from specbound.checks.coq.entries import Cited, Entries, Proved
from specbound.checks.coq.names import Names
from specbound.checks.coq.proof_terms import ProofTerm
from specbound.checks.coq.syntax import Printer, abstraction
from specbound.checks.kernel import AXIOMS, Line
from specbound.checks.kernel.proof import demand
from specbound.theory.logic.terms import Symbol, Term, alike

_PREMISE, _CONJUNCT = 98, 79
_WIDTH = 108


@dataclass(frozen=True)
class Lemma:
    """`steps` has the name under which the text refers to each proof of a `combine` line."""

    text: str
    steps: Mapping[str, str]


def _apply(*parts: str | Iterable[str]) -> str:
    return " ".join(word for part in parts for word in ([part] if isinstance(part, str) else part))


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
        self._entries, self._names = entries, Names(avoid=entries.identifiers)
        self._printer = Printer(self._names)
        self._identifiers(symbols)

    def definition(self, cited: Cited) -> str:
        formula, symbols, premises = cited.formula, [], []
        while formula.op == "forall":
            symbols.append(formula.symbol)
            formula = formula.args[0]
        while formula.op == "implies":
            premises.append(formula.args[0])
            formula = formula.args[1]
        head = f"Definition {cited.identifier} {self._printer.binders(cited.symbols)}".rstrip()
        statement = self._statement(symbols, self._premises(premises), [self._printer.text(formula)])
        return f"{head} : Prop :=\n{statement}.\n"

    def _identifiers(self, symbols: Iterable[Symbol]) -> list[str]:
        return [self._names.symbol(symbol) for symbol in symbols]

    def _premises(self, formulas: Iterable[Term]) -> list[str]:
        return [self._printer.text(formula, _PREMISE) for formula in formulas]

    def _statement(self, symbols: Sequence[Symbol], premises: Sequence[str], rest: Sequence[str]) -> str:
        rows = [f"forall {self._printer.binders(symbols)},"] if symbols else []
        return _indented([*rows, *[f"{premise} ->" for premise in premises], *rest])

    def _goals(self, proved: Proved) -> list[str]:
        rows = [self._printer.text(goal, _CONJUNCT) for goal in (*proved.claims, *proved.obligations)]
        rows = [f"{row} /\\" for row in rows[:-1]] + rows[-1:]
        if proved.obligations:
            also = "" if proved.proof.constant is None else ", and its constant is positive"
            rows.insert(len(proved.claims), f"(* The claim is defined{also}. *)")
        return rows

    def lemma(self, proved: Proved, all_steps: dict[str, str]) -> Lemma:
        assumptions, recalled = proved.proof.problem.assume, self._entries.recalled(proved)

        def recall(line: Line) -> str:
            if line.name in AXIOMS:
                return f"Axioms.{line.name}"
            numbers = [number for number, (entry, _, _) in enumerate(recalled) if entry == line.name]
            demand(bool(numbers), f"{line.name!r} is neither an axiom nor an earlier entry")
            return f"lemma{next((n for n in numbers if alike(recalled[n][2], line.formula)), numbers[0])}"

        term = ProofTerm(proved.proof, self._names, recall, all_steps)
        premises = self._premises([*[statement for _, _, statement in recalled], *assumptions])
        binders = [*self._identifiers(proved.symbols), *_numbered("lemma", len(recalled))]
        binders += _numbered("fact", len(assumptions))
        # The conjunction is formed ahead of the facts, where inferring its types is cheap.
        wanted = (*proved.claims, *proved.obligations)
        parts = _numbered("term", len(wanted))
        typed = [f"({part} : {self._printer.text(goal)})" for part, goal in zip(parts, wanted, strict=True)]
        joined = "".join(f"conj {part} (" for part in parts[:-1]) + parts[-1] + ")" * (len(parts) - 1)
        rows = [
            f"Lemma {proved.identifier} :",
            f"{self._statement(proved.symbols, premises, self._goals(proved))}.",
            "Proof.",
            f"  exact ({abstraction(binders, 'let block')}",
            f"  (conclude := {abstraction(typed, joined)})",
            *term.rows,
            f"  := {_apply('conclude', term.proofs_of(wanted))} in block).",
            "Qed.\n",
        ]
        return Lemma("\n".join(rows), term.steps)

    def theorem(self, proved: Proved, module: str) -> str:
        """The theorem whose lemma is in `module`."""
        citations = self._entries.cited
        hypotheses = dict(zip(proved.assumes, _numbered("lemma", len(proved.assumes)), strict=True))
        cited = [
            _apply(citations[entry].identifier, self._identifiers(citations[entry].symbols))
            for entry in proved.assumes
        ]
        premises = [*cited, *self._premises(proved.proof.problem.assume)]
        symbols = self._identifiers(proved.symbols)
        supplied = [
            hypotheses[entry]
            if entry in citations
            else self._claim_of(self._entries.proved[entry], number, hypotheses)
            for entry, number, _ in self._entries.recalled(proved)
        ]
        statement = self._statement(proved.symbols, premises, self._goals(proved))
        head = abstraction([*symbols, *hypotheses.values()], _apply(f"{module}.{proved.identifier}", symbols))
        proof = _indented([f"exact ({head}", *[f"  {argument}" for argument in supplied]])
        return f"Theorem {proved.identifier} :\n{statement}.\nProof.\n{proof}).\nQed.\n"

    def _claim_of(self, used: Proved, number: int, hypotheses: Mapping[str, str]) -> str:
        """A proof of one statement of an earlier theorem, in the form in which the kernel recalls it."""
        assumptions = used.proof.problem.assume
        mentioned = used.claims[number].free.union(*[assumption.free for assumption in assumptions])
        arguments = [
            self._names.symbol(symbol)
            if symbol in mentioned | used.fixed
            else f"({'fun _ => ' * symbol[1]}0)"
            for symbol in used.symbols
        ]
        facts = _numbered("fact", len(assumptions))
        whole = _apply(used.identifier, arguments, [hypotheses[entry] for entry in used.assumes], facts)
        part = f"{'proj2 (' * number}{whole}{')' * number}"
        if number + 1 < len(used.claims) + len(used.obligations):
            part = f"proj1 ({part})"
        return f"({abstraction([*self._identifiers(sorted(mentioned - used.fixed)), *facts], part)})"
