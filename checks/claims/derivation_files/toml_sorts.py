"""The entries of a .toml file that speak in the shipped derivation's symbols get that derivation's sorts."""

from collections.abc import Sequence
from dataclasses import replace

from specbound.checks.claims.derivation_files.report import located
from specbound.checks.claims.derivation_files.shipped import Shipped
from specbound.checks.claims.derivation_files.toml_format import Entry, Reference
from specbound.theory.library.bracket_reading import BracketReader
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term


def with_sorts(entries: Sequence[Entry], shipped: Shipped) -> dict[str, Entry]:
    """By id. Elsewhere in the file, a name such as `norm[x]` stays the user's own unknown function."""
    by_id = {entry.id: entry for entry in entries}
    found = dict(by_id)
    for group in _linked_groups(entries):
        outside = [reference.id for entry in group for reference in entry.uses if reference.id not in by_id]
        if any(map(shipped.speaks_of_objects, outside)):
            reader = BracketReader(shipped.vocabulary)
            for entry in group:
                with located(f"line {entry.line}, {entry.id}"):
                    _learn(reader, entry, by_id)
            found |= {entry.id: _read(reader, entry) for entry in group}
    return found


def _linked_groups(entries: Sequence[Entry]) -> list[list[Entry]]:
    """The entries that `use` joins, in either direction."""
    groups: list[list[Entry]] = []
    for entry in entries:
        used = {reference.id for reference in entry.uses}
        joined = [group for group in groups if any(member.id in used for member in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(member for group in joined for member in group), entry])
    return groups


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
                for symbol, sorts in Shipped.sorts_of(reference.id, name).items():
                    reader.learn_value(value, symbol, sorts)


def _read(reader: BracketReader, entry: Entry) -> Entry:
    *assume, claim = map(reader.read, _formulas(entry.problem))
    uses = tuple(
        Reference(reference.id, {name: reader.read(value) for name, value in reference.values.items()})
        for reference in entry.uses
    )
    problem = replace(entry.problem, claim=claim, assume=tuple(assume))
    return replace(entry, problem=problem, uses=uses, quantified=tuple(map(reader.read, entry.quantified)))
