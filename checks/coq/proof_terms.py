"""The lines of a certificate as one Coq term: `let block (fact7 : formula := reason) ... := ... in block`.

`fact7` is the fact at position 7 of the kernel's scope. A term is quicker than a script, since a tactic
takes time in proportion to the facts before it. Thousands of nested `let`s would overflow the stack of Coq's
parser, while a list of binders does not.
"""

from collections.abc import Callable, Sequence

from specbound.checks.coq.entries import every_line
from specbound.checks.coq.names import CoqNames
from specbound.checks.coq.operators import ATOM
from specbound.checks.coq.reflection import combination, enclosure, repeated_subterms
from specbound.checks.coq.syntax import Printer, abstraction, oriented
from specbound.checks.kernel.proof import Line, Proof, demand
from specbound.theory.logic.terms import Symbol, Term, canonical

_SMALLEST_SHARED = 4
_FORMULAS = ("le", "lt", "ge", "gt", "eq", "ne", "integer", "power_defined", "implies", "forall")


def _worth_sharing(lines: Sequence[Line]) -> set[Term]:
    roots = [
        term for line in every_line(lines) if line.rule != "recall" for term in (line.formula, *line.terms)
    ]
    repeated = repeated_subterms(roots, lambda term: term.size >= _SMALLEST_SHARED)
    return {term for term in repeated if term.op not in _FORMULAS}


class _SharingPrinter(Printer):
    """Writes a repeated subterm once, through `define`, and then refers to it by name."""

    def __init__(self, names: CoqNames, repeated: set[Term], define: Callable[[str], None]) -> None:
        super().__init__(names)
        self.defined: dict[Term, str] = {}
        self._repeated, self._define = repeated, define
        self._bound: list[Symbol] = []

    def _render(self, term: Term) -> tuple[str, int]:
        if term not in self._repeated or not term.free.isdisjoint(self._bound):
            return super()._render(term)
        if term not in self.defined:
            text, _ = super()._render(term)
            self.defined[term] = f"term{len(self.defined)}"
            self._define(f"({self.defined[term]} := {text})")
        return self.defined[term], ATOM

    def _head(self, term: Term) -> str:
        # Among the many definitions of a proof, inferring one such argument can take a second.
        head, implicit = super()._head(term), self.implicit_arguments(term)
        return " ".join([f"@{head}", *implicit]) if implicit else head

    def _under(self, bound: list[Symbol], body: Term) -> str:
        outer = self._bound
        self._bound = [*outer, *bound]
        text = self.text(body)
        self._bound = outer
        return text


class ProofTerm:
    """`rows` define the facts. `steps` names the proofs of `combine` lines, which must be defined first.

    `recall` gives the Coq name of a recalled statement. `all_steps` is shared with other proofs, and grows.
    """

    def __init__(
        self, proof: Proof, names: CoqNames, recall: Callable[[Line], str], all_steps: dict[str, str]
    ) -> None:
        self.rows: list[str] = []
        self.steps: dict[str, str] = {}
        self._all_steps = all_steps
        self._facts = [(formula, f"fact{position}") for position, formula in enumerate(proof.problem.assume)]
        self._depth = 1
        self._recall = recall
        self._printer = _SharingPrinter(names, _worth_sharing(proof.lines), self._write)
        self._extend(proof.lines)

    def proofs_of(self, goals: Sequence[Term]) -> list[str]:
        """The fact that is each goal. A goal that was not reached gets a term that Coq will refuse."""
        reached = {canonical(formula): name for formula, name in self._facts}
        return [reached.get(canonical(goal), "Logic.I") for goal in goals]

    def _write(self, row: str) -> None:
        self.rows.append("  " * self._depth + row)

    def _fact(self, position: int) -> tuple[Term, str]:
        demand(0 <= position < len(self._facts), "a fact is not in scope")
        return self._facts[position]

    def _formula(self, position: int) -> Term:
        return self._fact(position)[0]

    def _applied(self, head: str, terms: Sequence[Term], positions: Sequence[int]) -> str:
        arguments = [self._printer.text(term, ATOM) for term in terms]
        return " ".join([head, *arguments, *[self._fact(position)[1] for position in positions]])

    def _extend(self, lines: Sequence[Line]) -> None:
        for line in lines:
            name = f"fact{len(self._facts)}"
            if line.rule == "recall":
                name = self._recall(line)
            elif line.rule == "introduce":
                self._introduce(name, line)
            else:
                demand(line.rule in _REASONS, "there is no such rule")
                formula, reason = self._printer.text(line.formula), _REASONS[line.rule](self, line)
                self._write(f"({name} : {formula} := {reason})")
            self._facts.append((line.formula, name))

    def _introduce(self, name: str, line: Line) -> None:
        demand(len(line.facts) == 1, "one fact of the block must be named as its conclusion")
        statement, formula, binders = self._printer.text(line.formula), line.formula, []
        facts, terms = len(self._facts), len(self._printer.defined)
        while formula.op in ("forall", "implies"):
            if formula.op == "forall":
                binders.append(self._printer.names.symbol(formula.symbol))
            else:
                binders.append(f"fact{len(self._facts)}")
                self._facts.append((formula.args[0], binders[-1]))
            formula = formula.args[-1]
        self._write(f"({name} : {statement} := {abstraction(binders, 'let block')}")
        self._depth += 1
        self._extend(line.block)
        self._write(f":= {self._fact(line.facts[0])[1]} in block)")
        self._depth -= 1
        del self._facts[facts:]
        while len(self._printer.defined) > terms:
            self._printer.defined.popitem()

    def _instantiate(self, line: Line) -> str:
        (formula, text), terms, premises = self._fact(line.facts[0]), list(line.terms), list(line.facts[1:])
        while terms and formula.op == "forall" or premises and formula.op == "implies":
            if formula.op == "forall":
                text = self._applied(text, [terms.pop(0)], [])
            else:
                text = self._applied(text, [], [premises.pop(0)])
            formula = formula.args[-1]
        return text

    def _cases(self, line: Line) -> str:
        condition = oriented(self._formula(line.facts[0]).args[0])
        lemma = "by_cases_strict" if condition.op == "lt" else "by_cases"
        return self._applied(lemma, [*condition.args, line.formula], line.facts)

    def _absurd(self, line: Line) -> str:
        return self._applied("by_absurdity", [line.formula], line.facts)

    def _induction(self, line: Line) -> str:
        claim = line.formula.args[0].args[1].args[1]
        start = self._formula(line.facts[0]).args[0]
        return self._applied("by_induction", [Term("lambda", (claim,), line.formula.name), start], line.facts)

    def _enclose(self, line: Line) -> str:
        if line.formula.op == "integer":
            return f"by_literal ({line.formula.args[0].value.numerator})"
        return self._applied(enclosure(line, self._formula, self._printer), [], line.facts)

    def _combine(self, line: Line) -> str:
        proof, atoms, positions = combination(line, self._formula, self._printer)
        self.steps[proof] = self._all_steps.setdefault(proof, f"step{len(self._all_steps)}")
        return self._applied(" ".join([self.steps[proof], *atoms]), [], positions)


_REASONS: dict[str, Callable[[ProofTerm, Line], str]] = {
    "instantiate": ProofTerm._instantiate,
    "cases": ProofTerm._cases,
    "absurd": ProofTerm._absurd,
    "induction": ProofTerm._induction,
    "enclose": ProofTerm._enclose,
    "combine": ProofTerm._combine,
}
