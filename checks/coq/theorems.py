"""Each entry of a ledger as Coq text.

A proof gives two things. Its *lemma* takes the statements that it recalls as hypotheses, so all lemmas
can be checked side by side. Its *theorem* has only cited facts as hypotheses, and follows from the lemma
and from earlier theorems. The kernel's verdict is not consulted, only its `goals`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from specbound.checks.coq.names import Names
from specbound.checks.coq.proof_terms import ProofTerm, every_line
from specbound.checks.coq.syntax import Printer, abstraction
from specbound.checks.kernel import AXIOMS, Citation, Line, Proof, closure, conclusions, goals
from specbound.checks.kernel.goals import free_symbols
from specbound.checks.kernel.proof import demand
from specbound.theory.terms import Symbol, Term, alike

_PREMISE, _CONJUNCT = 98, 79


@dataclass(frozen=True)
class Cited:
    identifier: str
    formula: Term
    definition: str


@dataclass(frozen=True)
class Proved:
    """`fixed` are the symbols of the citations in `assumes`; `symbols` are all that the theorem binds."""

    identifier: str
    proof: Proof
    symbols: tuple[Symbol, ...]
    fixed: frozenset[Symbol]
    assumes: tuple[str, ...]
    uses: tuple[str, ...]
    claims: tuple[Term, ...]
    obligations: tuple[Term, ...]


@dataclass(frozen=True)
class Lemma:
    """`steps` has the name under which the text refers to each proof of a `combine` line."""

    text: str
    steps: Mapping[str, str]


def _apply(*parts: str | Iterable[str]) -> str:
    return " ".join(word for part in parts for word in ([part] if isinstance(part, str) else part))


def _numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(count)]


class Entries:
    """The entries, in order, under identifiers that do not clash."""

    def __init__(self, entries: Iterable[Citation | Proof]) -> None:
        self.cited: dict[str, Cited] = {}
        self.proved: dict[str, Proved] = {}
        self._names = Names()
        self._steps: dict[str, str] = {}
        self._printer = Printer(self._names)
        listed = list(entries)
        # Variables choose their identifiers first, since they are what a reader compares with the paper.
        free = [
            entry.formula.free if isinstance(entry, Citation) else free_symbols(entry.problem)
            for entry in listed
        ]
        for symbol in sorted(frozenset[Symbol]().union(*free)):
            self._names.symbol(symbol)
        for entry in listed:
            taken = entry.name in self.cited or entry.name in self.proved or entry.name in AXIOMS
            demand(not taken, f"the name {entry.name!r} is taken")
            if isinstance(entry, Citation):
                self.cited[entry.name] = self._cite(entry)
            else:
                self.proved[entry.name] = self._outline(entry)

    def _cite(self, citation: Citation) -> Cited:
        identifier, formula = self._names.entry(citation.name), citation.formula
        head = _apply("Definition", identifier, filter(None, [self._printer.binders(sorted(formula.free))]))
        return Cited(identifier, formula, f"{head} : Prop :=\n{self._spread(formula)}.\n")

    def _spread(self, formula: Term) -> str:
        """The formula with a row for its variables and one for each premise."""
        symbols, premises = [], []
        while formula.op == "forall":
            symbols.append(formula.symbol)
            formula = formula.args[0]
        while formula.op == "implies":
            premises.append(formula.args[0])
            formula = formula.args[1]
        return self._statement(symbols, self._premises(premises), [self._printer.text(formula)])

    def _outline(self, proof: Proof) -> Proved:
        recalled = dict.fromkeys(line.name for line in every_line(proof.lines) if line.rule == "recall")
        uses = tuple(name for name in recalled if name in self.cited or name in self.proved)
        below = {
            cited for name in uses for cited in (self.proved[name].assumes if name in self.proved else [name])
        }
        assumes = tuple(name for name in self.cited if name in below)
        fixed = frozenset[Symbol]().union(*[self.cited[name].formula.free for name in assumes])
        symbols = (
            free_symbols(proof.problem)
            | fixed
            | (frozenset() if proof.constant is None else proof.constant.free)
        )
        claims = tuple(conclusions(proof.problem, proof.constant))
        obligations = tuple(goal for goal in goals(proof.problem, proof.constant) if goal not in claims)
        ordered = tuple(sorted(symbols, key=lambda symbol: symbol[::-1]))
        return Proved(
            self._names.entry(proof.name), proof, ordered, fixed, assumes, uses, claims, obligations
        )

    def _recalled(self, proved: Proved) -> list[tuple[str, int, Term]]:
        """Each statement of each entry that the proof uses: the entry, the statement's number, itself."""
        found = []
        for name in proved.uses:
            if name in self.cited:
                found.append((name, 0, self.cited[name].formula))
            else:
                used = self.proved[name]
                statements = [closure(used.proof.problem, claim, used.fixed) for claim in used.claims]
                found += [(name, number, statement) for number, statement in enumerate(statements)]
        return found

    def _identifiers(self, symbols: Iterable[Symbol]) -> list[str]:
        return [self._names.symbol(symbol) for symbol in symbols]

    def _premises(self, formulas: Iterable[Term]) -> list[str]:
        return [self._printer.text(formula, _PREMISE) for formula in formulas]

    def _statement(self, symbols: Sequence[Symbol], premises: Sequence[str], rest: Sequence[str]) -> str:
        rows = [f"forall {self._printer.binders(symbols)},"] if symbols else []
        return "\n".join(f"  {row}" for row in [*rows, *[f"{premise} ->" for premise in premises], *rest])

    def _goals(self, proved: Proved) -> list[str]:
        rows = [self._printer.text(goal, _CONJUNCT) for goal in (*proved.claims, *proved.obligations)]
        rows = [f"{row} /\\" for row in rows[:-1]] + rows[-1:]
        if proved.obligations:
            also = "" if proved.proof.constant is None else ", and its constant is positive"
            rows.insert(len(proved.claims), f"(* The claim is defined{also}. *)")
        return rows

    def lemma(self, name: str) -> Lemma:
        proved = self.proved[name]
        assumptions, recalled = proved.proof.problem.assume, self._recalled(proved)

        def recall(line: Line) -> str:
            if line.name in AXIOMS:
                return f"Axioms.{line.name}"
            numbers = [number for number, (entry, _, _) in enumerate(recalled) if entry == line.name]
            demand(bool(numbers), f"{line.name!r} is neither an axiom nor an earlier entry")
            return f"lemma{next((n for n in numbers if alike(recalled[n][2], line.formula)), numbers[0])}"

        term = ProofTerm(proved.proof, self._names, recall, self._steps)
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

    def theorem(self, name: str, module: str) -> str:
        """The theorem whose lemma is in `module`."""
        proved = self.proved[name]
        hypotheses = dict(zip(proved.assumes, _numbered("lemma", len(proved.assumes)), strict=True))
        cited = [
            _apply(self.cited[entry].identifier, self._identifiers(sorted(self.cited[entry].formula.free)))
            for entry in proved.assumes
        ]
        premises = [*cited, *self._premises(proved.proof.problem.assume)]
        symbols = self._identifiers(proved.symbols)
        supplied = [
            hypotheses[entry]
            if entry in self.cited
            else self._claim_of(self.proved[entry], number, hypotheses)
            for entry, number, _ in self._recalled(proved)
        ]
        body = "\n    ".join([_apply(f"{module}.{proved.identifier}", symbols), *supplied])
        statement = self._statement(proved.symbols, premises, self._goals(proved))
        proof = abstraction([*symbols, *hypotheses.values()], body)
        return f"Theorem {proved.identifier} :\n{statement}.\nProof.\n  exact ({proof}).\nQed.\n"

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
