"""The entries of a .toml file that speak in the shipped derivation's symbols get that derivation's sorts."""

from collections.abc import Sequence
from dataclasses import replace

from specbound.checks.claims.derivation_files.report import located
from specbound.checks.claims.derivation_files.shipped import Shipped
from specbound.checks.claims.derivation_files.toml_entries import Entry, Reference
from specbound.theory.library.bracket_reading import BracketReader
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term


def with_sorts(group: Sequence[Entry], shipped: Shipped) -> Sequence[Entry]:
    """In a group that uses no statement about objects, `norm[x]` stays the user's own unknown function."""
    own = {entry.id: entry for entry in group}
    outside = [reference.id for entry in group for reference in entry.uses if reference.id not in own]
    if not any(map(shipped.speaks_of_objects, outside)):
        return group
    reader = BracketReader(shipped.vocabulary)
    for entry in group:
        with located(f"line {entry.line}, {entry.id}"):
            _learn(reader, entry, own)
    for name in outside:
        reader.prefer(Shipped.sorts_in(name))
    return [_read(reader, entry) for entry in group]


def _formulas(problem: Problem) -> tuple[Term, ...]:
    return (*problem.assume, problem.claim)


def _learn(reader: BracketReader, entry: Entry, own: dict[str, Entry]) -> None:
    for term in (*_formulas(entry.problem), *entry.quantified):
        reader.learn(term)
    for reference in entry.uses:
        for name, value in reference.values.items():
            reader.learn(value)
            if reference.id in own:
                for symbol in (each for each in own[reference.id].problem.free if each[0] == name):
                    reader.learn_value(value, symbol)
            else:
                stated = Shipped.sorts_in(reference.id)
                for symbol in (each for each in stated if each[0] == name):
                    reader.learn_value(value, symbol, stated[symbol])


def _read(reader: BracketReader, entry: Entry) -> Entry:
    *assume, claim = map(reader.read, _formulas(entry.problem))
    uses = tuple(
        Reference(reference.id, {name: reader.read(value) for name, value in reference.values.items()})
        for reference in entry.uses
    )
    problem = replace(entry.problem, claim=claim, assume=tuple(assume))
    return replace(entry, problem=problem, uses=uses, quantified=tuple(map(reader.read, entry.quantified)))
