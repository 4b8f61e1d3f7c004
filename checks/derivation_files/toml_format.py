"""The .toml format of a derivation, read into terms. docs/derivation-files.md describes it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from specbound import InputError
from specbound.checks.proving.batch import strings, undamaged
from specbound.theory.names import look_up
from specbound.theory.problem import Problem
from specbound.theory.reading import building, read_problem, read_term
from specbound.theory.reading.source import MAX_DEPTH, MAX_LENGTH
from specbound.theory.statement import Definition, expand
from specbound.theory.terms import Term, function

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


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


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
    reader = _Reader(_table(document, "file"))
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
    """A variable, or a family at distinct index variables."""
    symbol = read_term(text)
    is_plain = all(index.op == "sym" and not index.args for index in symbol.args)
    if symbol.op != "sym" or not is_plain or len(set(symbol.args)) < len(symbol.args):
        raise InputError(f"expected a name such as x or C[k], got {text!r}")
    return symbol


class _Reader:
    def __init__(self, document: dict[str, Any]) -> None:
        self.assume, self.constants = strings(document, "assume"), strings(document, "constants")
        with located("assume"):
            read_problem("0 == 0", self.assume)
        self.definitions: list[Definition] = []
        for name, value in _formulas(document.get("definitions", {}), "definitions"):
            with located(f"the definition of {name}"):
                self._define(_variable(name), read_term(value))

    def _define(self, symbol: Term, value: Term) -> None:
        known = [term for earlier in self.definitions for term in (earlier.symbol, earlier.formula)]
        if any(symbol.symbol in term.free for term in (value, *known)):
            raise InputError("a name is defined once, and before it is used")
        self.definitions.append(Definition(symbol, self._expanded(value)))

    def _expanded(self, term: Term) -> Term:
        term = expand(term, self.definitions)
        if term.size > 2 * MAX_LENGTH or building.depth(term) > MAX_DEPTH:
            raise InputError("with its definitions written out, this is too large or nested too deeply")
        return term

    def entry(self, table: dict[str, Any], kind: str, default_id: str, line: int) -> Entry:
        name, own = _string(table, "id", default_id), strings(table, "assume")
        quantified = tuple(map(_variable, strings(table, "forall")))
        problem = read_problem(undamaged(_string(table, "claim")), [*self.assume, *own])
        claim, *assume = map(self._expanded, (problem.claim, *problem.assume))
        if kind == "lemma":
            return Entry(
                name, line, self._lemma(claim, assume, quantified), (), _string(table, "source"), quantified
            )
        named = [*self.constants, *strings(table, "constants")] if claim.op == "lesssim" else []
        problem = Problem(claim, tuple(assume), tuple(_variable(constant).name for constant in named))
        uses = table.get("use", [])
        return Entry(
            name, line, problem, tuple(map(self._reference, uses if isinstance(uses, list) else [uses]))
        )

    def _lemma(self, claim: Term, assume: list[Term], quantified: tuple[Term, ...]) -> Problem:
        if any(link.op not in building.FORMULAS for link in building.conjuncts(claim)):
            raise InputError("a lemma is a comparison or a chain; write the constant of a <~ as a variable")
        shared = [self._expanded(formula) for formula in read_problem("0 == 0", self.assume).assume]
        taken = frozenset().union(*[term.free for term in (*shared, *[d.formula for d in self.definitions])])
        for variable in quantified:
            if variable.symbol in taken:
                raise InputError(f"{variable.name} has a meaning in the whole file; quantify another name")
        return Problem(claim, tuple(assume))

    def _reference(self, value: Any) -> Reference:
        table = {"id": value} if isinstance(value, str) else _table(value, "use")
        values = {}
        for name, text in _formulas(table.get("with", {}), "with"):
            symbol = _variable(name)
            body = self._expanded(read_term(text))
            for index in reversed(symbol.args):
                body = function(index, body)
            values[symbol.name] = body
        return Reference(_string(table, "id"), values)
