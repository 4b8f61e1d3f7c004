"""The record of what has been cited and proved, and of what each theorem rests on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from specbound.checks.kernel.axioms import REAL_AXIOMS
from specbound.checks.kernel.goals import closure, conclusions, goals
from specbound.checks.kernel.proof import Certificate, Citation, Line, Malformed, Proof, Rejected, demand
from specbound.checks.kernel.rules import Scope, recalls_axiom
from specbound.checks.kernel.sorts import check_claim, check_sort, symbols_of
from specbound.theory.logic.sorts import FORMULA, REAL
from specbound.theory.logic.terms import Symbol, Term, canonical
from specbound.theory.logic.work import spend


@dataclass(frozen=True)
class Theorem:
    """An entry of a ledger. `statements` hold if the citations named in `assumes` do.

    `uses` names the entries that the proof recalls itself; `axioms` and `assumes` reach all the way
    down. `fixed` are the free symbols of those citations: a statement is quantified over all others.
    """

    source: Citation | Proof
    statements: tuple[Term, ...]
    uses: frozenset[str]
    axioms: frozenset[str]
    assumes: frozenset[str]
    fixed: frozenset[Symbol]


def _every_line(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from _every_line(line.block)


def used_assumptions(proof: Proof) -> tuple[Term, ...]:
    """The assumptions to which a line refers, or which are themselves goals."""
    positions: set[int] = set()
    for line in _every_line(proof.lines):
        positions.update(line.facts, *[factors for _, factors in line.products])
    wanted = set(map(canonical, goals(proof.problem, proof.constant)))
    listed = enumerate(proof.problem.assume)
    return tuple(given for position, given in listed if position in positions or canonical(given) in wanted)


class Ledger:
    def __init__(self, entries: Iterable[Citation | Proof] = ()) -> None:
        self._theorems: dict[str, Theorem] = {}
        for entry in entries:
            self.admit(entry)

    def __contains__(self, name: object) -> bool:
        return name in self._theorems

    def __getitem__(self, name: str) -> Theorem:
        return self._theorems[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._theorems)

    def admit(self, entry: Citation | Proof) -> Theorem:
        """Record a citation, or check a proof and record it. Raises `Rejected`."""
        # An entry may share its name with another axiom, so that a new axiom breaks no stored certificate.
        is_free = entry.name not in self and entry.name not in REAL_AXIOMS
        demand(is_free, f"the name {entry.name!r} is taken")
        try:
            theorem = self._cite(entry) if isinstance(entry, Citation) else self._check(entry)
        except Rejected as error:
            raise type(error)(f"{entry.name}: {error}") from None
        except RecursionError:
            raise Malformed(f"{entry.name}: nested too deeply to check") from None
        self._theorems[entry.name] = theorem
        return theorem

    def certificate(self, name: str) -> Certificate:
        """The proof of `name`, with just the entries that it rests on."""
        proof, needed = self[name].source, set(self[name].uses)
        if not isinstance(proof, Proof):
            raise Rejected(f"{name} is cited, not proved")
        for earlier in reversed(self._theorems):
            if earlier in needed:
                needed |= self[earlier].uses
        return Certificate(tuple(self[earlier].source for earlier in self if earlier in needed), proof)

    def _cite(self, citation: Citation) -> Theorem:
        formula, nothing = citation.formula, frozenset[str]()
        check_sort(formula, FORMULA)
        return Theorem(citation, (formula,), nothing, nothing, frozenset([citation.name]), formula.free)

    def _check(self, proof: Proof) -> Theorem:
        problem, constant = proof.problem, proof.constant
        check_claim(problem.claim)
        for assumption in problem.assume:
            check_sort(assumption, FORMULA)
        if constant is not None:
            check_sort(constant, REAL)

        recalls = [line for line in _every_line(proof.lines) if line.rule == "recall"]
        axioms = {line.name for line in recalls if recalls_axiom(line)}
        used = {
            line.name: self[line.name] for line in recalls if line.name in self and not recalls_axiom(line)
        }
        spend(
            sum(len(theorem.fixed) + len(theorem.axioms) + len(theorem.assumes) for theorem in used.values())
        )
        fixed = frozenset[Symbol]().union(*[theorem.fixed for theorem in used.values()])
        assumes = frozenset[str]().union(*[theorem.assumes for theorem in used.values()])
        stated = [problem.claim, *problem.assume, *([] if constant is None else [constant])]
        symbols = symbols_of([*stated, *[self[name].statements[0] for name in assumes]])
        scope = Scope(symbols, problem.assume, {name: used[name].statements for name in used})
        scope.extend(proof.lines)

        wanted = goals(problem, constant)
        # Alike terms have the same size, and the canonical form of a long lemma is costly.
        sizes = {goal.size for goal in wanted}
        reached = {canonical(fact) for fact in scope.facts if fact.size in sizes}
        for goal in wanted:
            if canonical(goal) not in reached:
                raise Rejected(f"the proof does not reach its goal {repr(goal)[:200]}")
        return Theorem(
            proof,
            tuple(closure(problem, conclusion, fixed) for conclusion in conclusions(problem, constant)),
            frozenset(used),
            frozenset(axioms).union(*[theorem.axioms for theorem in used.values()]),
            assumes,
            fixed,
        )


def replay(certificate: Certificate) -> Theorem:
    """Check a certificate from nothing but the axioms. Raises `Rejected`."""
    return Ledger(certificate.support).admit(certificate.proof)
