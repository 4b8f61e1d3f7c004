"""The lemmas of `theory.library.lemmas` as facts.

A lemma's stored proof is copied into the proof that uses it, so a certificate stands alone and nothing in
`stored/` is trusted.
"""

from __future__ import annotations

import gzip
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from specbound import InputError
from specbound.checks.kernel import Line, Proof
from specbound.checks.tactics.core.facts import (
    LEMMA,
    Fact,
    Unjustified,
    assumed,
    instantiate,
    introduce,
    prefix,
    recall,
)
from specbound.theory.library.lemmas import Lemma, all_lemmas
from specbound.theory.logic.terms import Term, TermLike, alike, as_term

_FOLDER = Path(__file__).with_name("stored")
# The kernel wants the symbols of a block to be new, so a lemma's are kept apart from a claim's.
_OWN_NAMES = "_lemma"


def ledger_name(name: str) -> str:
    return f"{LEMMA} {name}"


def stored_file(name: str) -> Path:
    return _FOLDER / f"{name}.json.gz"


def stored_proof(entry: Lemma) -> Proof | None:
    """The stored proof, if it is one of exactly this lemma."""
    from specbound.checks.claims.certificate_file import loads

    try:
        proof = loads(gzip.decompress(stored_file(entry.name).read_bytes()).decode()).proof
    except (FileNotFoundError, InputError):
        return None
    return proof if proof.problem == entry.problem else None


class _Lifter:
    """Turns the lines of a proof back into facts."""

    def __init__(self) -> None:
        self._renamed: dict[Term, Term] = {}

    def term(self, term: Term) -> Term:
        if term not in self._renamed:
            name = term.name and term.name + _OWN_NAMES
            self._renamed[term] = Term(term.op, tuple(map(self.term, term.args)), name, term.value)
        return self._renamed[term]

    def block(self, lines: Sequence[Line], scope: Sequence[Fact]) -> list[Fact]:
        facts = list(scope)
        for line in lines:
            facts.append(self._line(line, facts))
        return facts

    def _line(self, line: Line, scope: list[Fact]) -> Fact:
        if line.rule == "recall":
            kind, _, name = line.name.partition(" ")
            return lemma(name) if kind == LEMMA else recall(line.name, line.formula)
        formula = self.term(line.formula)
        if line.rule == "introduce":
            premises = [assumed(premise) for premise in prefix(formula)[1]]
            return introduce(formula, premises, self.block(line.block, [*scope, *premises])[line.facts[0]])
        products = [(weight, [scope[position] for position in factors]) for weight, factors in line.products]
        facts, terms = [scope[position] for position in line.facts], [*map(self.term, line.terms)]
        return Fact(formula, line.rule, facts, terms, products=products)


@cache
def _lifted(name: str) -> Fact:
    entry, lifter = all_lemmas()[name], _Lifter()
    proof = stored_proof(entry)
    if proof is None:
        raise Unjustified(f"the lemma {name} has no stored proof")
    statement = lifter.term(entry.statement)
    _, hypotheses, conclusion = prefix(statement)
    premises = [assumed(hypothesis) for hypothesis in hypotheses]
    reached = next(fact for fact in lifter.block(proof.lines, premises) if alike(fact.formula, conclusion))
    return introduce(statement, premises, reached)


@cache
def lemma(name: str) -> Fact:
    return Fact(all_lemmas()[name].statement, LEMMA, name=ledger_name(name), derive=lambda: _lifted(name))


def _terms(name: str, values: Mapping[str, TermLike]) -> list[Term]:
    return [as_term(values[symbol]) for symbol, _ in prefix(lemma(name).formula)[0]]


def by_lemma(name: str, /, *premises: Fact, **values: TermLike) -> Fact:
    """An instance of a lemma, as `facts.axiom` gives one of an axiom."""
    return instantiate(lemma(name), _terms(name, values), premises)
