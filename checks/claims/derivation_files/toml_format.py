"""The .toml format of a derivation, read into terms. docs/derivation-files.md describes it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from specbound import InputError
from specbound.checks.claims.batch import strings, undamaged
from specbound.checks.claims.derivation_files.report import located
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Symbol, Term, function
from specbound.theory.syntax.names import look_up
from specbound.theory.syntax.reading import building, read_term
from specbound.theory.syntax.reading.definitions import Definitions, is_definable
from specbound.theory.syntax.reading.notation import read
from specbound.theory.syntax.reading.problems import (
    assumptions_of,
    claim_of,
    expression_of,
    problem_of,
    varying_with,
)

VERSION = 1
_KEYS = {
    "file": ("version", "title", "assume", "constants", "definitions", "lemma", "step"),
    "lemma": ("id", "claim", "assume", "forall", "source", "note"),
    "step": ("id", "claim", "assume", "constants", "use", "note"),
    "use": ("id", "with"),
}


@dataclass(frozen=True)
class Reference:
    """A lemma, a step or a shipped statement, with values for some of its variables."""

    id: str
    values: Mapping[str, Term]


@dataclass(frozen=True)
class Entry:
    """A step, or with a `source` a cited lemma, which holds for all values of the `quantified` variables.

    The problem has its definitions written out, and the file's assumptions before its own.
    """

    id: str
    line: int
    problem: Problem
    uses: tuple[Reference, ...] = ()
    source: str = ""
    quantified: tuple[Term, ...] = ()


def read_entries(text: str) -> list[Entry]:
    """The lemmas, then the steps."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = "; write LaTeX between single quotes" if "\\" in text and "scaped" in str(error) else ""
        raise InputError(f"not valid TOML: {error}{advice}") from None
    version = document.get("version")
    if type(version) is not int or version != VERSION:
        found = "this one has no version" if version is None else f"got {version!r}"
        raise InputError(f"this release reads files that begin with `version = {VERSION}`; {found}")
    entries = _entries(_table(document, "file"), text, set())
    # A family of any entry gives its meaning to the LaTeX a_1 of all.
    formulas = [formula for entry in entries for formula in (entry.problem.claim, *entry.problem.assume)]
    families = {symbol for formula in formulas for symbol in formula.free if symbol[1]}
    return _entries(document, text, families) if families else entries


def _entries(document: dict[str, Any], text: str, families: set[Symbol]) -> list[Entry]:
    reader = _Reader(document, families)
    entries: dict[str, Entry] = {}
    for kind in ("lemma", "step"):
        tables = document.get(kind, [])
        if not isinstance(tables, list):
            raise InputError(f"write each {kind} under its own [[{kind}]] header")
        headers = re.finditer(rf"^[ \t]*\[\[[ \t]*[\"']?{kind}[\"']?[ \t]*\]\]", text, re.MULTILINE)
        lines = [text.count("\n", 0, header.start()) + 1 for header in headers]
        for number, table in enumerate(tables):
            line = lines[number] if len(lines) == len(tables) else _line_of(table, text)
            with located(f"line {line}, {kind} {number + 1}"):
                entry = reader.entry(_table(table, kind), kind, f"{kind}-{number + 1}", line)
                if entries.setdefault(entry.id, entry) is not entry:
                    raise InputError(f"the id {entry.id!r} is used twice")
    if not document.get("step"):
        raise InputError("found no [[step]]")
    return list(entries.values())


def _line_of(table: Any, text: str) -> int:
    """For an inline table, which has no header: the line of its claim."""
    claim = table.get("claim") if isinstance(table, dict) else None
    return text.count("\n", 0, max(text.find(str(claim)), 0)) + 1


def _table(value: Any, kind: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"a {kind} is a table with the keys {', '.join(_KEYS[kind])}")
    for key in value:
        look_up(key, dict.fromkeys(_KEYS[kind]), "key")
    return value


def _string(table: dict[str, Any], key: str, default: str = "") -> str:
    value = table.get(key, default)
    if not isinstance(value, str) or not value.strip():
        raise InputError(f'"{key}" is missing or is not a string')
    return value


def _formulas(table: Any, key: str) -> Iterator[tuple[str, str]]:
    if not isinstance(table, dict):
        raise InputError(f'"{key}" is a table of names and formulas')
    for name, value in table.items():
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise InputError(f"write the value of {name} in {key} as a string, so that it stays exact")
        yield name, undamaged(str(value))


def _variable(text: str) -> Term:
    symbol = read_term(text)
    if not is_definable(symbol):
        raise InputError(f"expected a name such as x or C[k], got {text!r}")
    return symbol


class _Reader:
    def __init__(self, document: dict[str, Any], families: set[Symbol]) -> None:
        self.families, self.constants = families, strings(document, "constants")
        with located("assume"):
            self.readings = list(map(read, strings(document, "assume")))
            self.assume = [formula for reading in self.readings for formula in assumptions_of(reading)]
        self.definitions = Definitions()
        for name, value in _formulas(document.get("definitions", {}), "definitions"):
            with located(f"the definition of {name}"):
                self._define(name, value)

    def _define(self, name: str, text: str) -> None:
        symbol, reading = _variable(name), read(text)
        value = expression_of(reading)
        if symbol.symbol in value.free | self._in_definitions():
            raise InputError("a name is defined once, and before it is used")
        self.definitions = self.definitions.including(symbol, value, [read(name), reading])

    def _in_definitions(self) -> set[Symbol]:
        return {
            symbol
            for name, value, _ in self.definitions.entries
            for symbol in (name.free | value.free) - {index.symbol for index in name.args}
        }

    def entry(self, table: dict[str, Any], kind: str, default_id: str, line: int) -> Entry:
        name, own = _string(table, "id", default_id), list(map(read, strings(table, "assume")))
        quantified = tuple(map(_variable, strings(table, "forall")))
        stated = read(undamaged(_string(table, "claim")))
        readings, given = [stated, *self.readings, *own], [*self.assume]
        given += (formula for reading in own for formula in assumptions_of(reading))
        terms = [varying_with(quantified, term, readings) for term in (claim_of(stated), *given)]
        claim, *assume = self.definitions.written_out(terms, readings, self.families)
        problem = problem_of(claim, assume, ())
        if kind == "lemma":
            return Entry(
                name, line, self._lemma(claim, assume, quantified), (), _string(table, "source"), quantified
            )
        named = [*self.constants, *strings(table, "constants")] if claim.op == "lesssim" else []
        problem = replace(problem, constants=tuple(_variable(constant).name for constant in named))
        uses = table.get("use", [])
        return Entry(
            name, line, problem, tuple(map(self._reference, uses if isinstance(uses, list) else [uses]))
        )

    def _lemma(self, claim: Term, assume: list[Term], quantified: tuple[Term, ...]) -> Problem:
        if any(link.op not in building.FORMULAS for link in building.conjuncts(claim)):
            raise InputError("a lemma is a comparison or a chain; write the constant of a <~ as a variable")
        taken = self._in_definitions().union(*[formula.free for formula in assume[: len(self.assume)]])
        for variable in quantified:
            if variable.symbol in taken:
                raise InputError(f"{variable.name} has a meaning in the whole file; quantify another name")
        return Problem(claim, tuple(assume))

    def _reference(self, value: Any) -> Reference:
        table = {"id": value} if isinstance(value, str) else _table(value, "use")
        values = {}
        for name, text in _formulas(table.get("with", {}), "with"):
            symbol = _variable(name)
            reading = read(text)
            (body,) = self.definitions.written_out([expression_of(reading)], [reading], self.families)
            for index in reversed(symbol.args):
                body = function(index, body)
            values[symbol.name] = body
        return Reference(_string(table, "id"), values)
