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
from specbound.theory.logic.terms import Term, function
from specbound.theory.syntax.meaning.readings import CLAIMS
from specbound.theory.syntax.names import look_up
from specbound.theory.syntax.reading import read_term
from specbound.theory.syntax.reading.definitions import Definitions, is_definable
from specbound.theory.syntax.reading.problems import conjuncts, refuse_unindexed
from specbound.theory.syntax.reading.texts import Texts, completed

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
    return _entries(_table(document, "file"), text)


def _entries(document: dict[str, Any], text: str) -> list[Entry]:
    reader = _Reader(document)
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


def _strings_in(value: Any) -> list[str]:
    """The strings of a value that has not been checked yet."""
    values = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str)]


def _all_texts(document: dict[str, Any]) -> Texts:
    """A symbol has one meaning in the file: a family of any entry gives its meaning to the LaTeX a_1 of all."""
    tables = [
        each
        for kind in ("lemma", "step")
        if isinstance(listed := document.get(kind), list)
        for each in listed
    ]
    texts: list[str] = []
    assumptions = _strings_in(document.get("assume"))
    indices: dict[str, list[str]] = {}
    equations: list[tuple[str, str]] = []
    definitions = document.get("definitions")
    for name, value in definitions.items() if isinstance(definitions, dict) else ():
        texts += [name, str(value)]
        equations.append((name, str(value)))
        indices[str(value)] = re.findall(r"\w+", name.partition("[")[2])
    for table in (table for table in tables if isinstance(table, dict)):
        claim, own, uses = _strings_in(table.get("claim")), _strings_in(table.get("assume")), table.get("use")
        given = [
            use.get("with") for use in (uses if isinstance(uses, list) else [uses]) if isinstance(use, dict)
        ]
        texts += [*claim, *(text for values in given for text in _strings_in(values))]
        assumptions += own
        indices |= {text: bound for text in (*claim, *own) if (bound := _strings_in(table.get("forall")))}
    return Texts(texts, assumptions, indices, equations)


class _Reader:
    def __init__(self, document: dict[str, Any]) -> None:
        self.texts, self.constants = _all_texts(document), strings(document, "constants")
        with located("assume"):
            self.shared = list(strings(document, "assume"))
            self.assume = [formula for text in self.shared for formula in self.texts.assumptions(text)]
        self.definitions = Definitions(self.texts.environment.facts.names)
        for name, value in _formulas(document.get("definitions", {}), "definitions"):
            with located(f"the definition of {name}"):
                self._define(name, value)

    def _sorted(self, name: str) -> Term:
        """A variable or a family, with the sorts that it has in the file."""
        _variable(name)
        return self.texts.term(name)

    def _define(self, name: str, text: str) -> None:
        symbol, value = self._sorted(name), self.texts.term(text)
        refuse_unindexed(symbol.args, value)
        self.definitions.define(symbol, value)
        self.shared += [name, text]
        self.assume += self.texts.implied_by(text)

    def entry(self, table: dict[str, Any], kind: str, default_id: str, line: int) -> Entry:
        name, own = _string(table, "id", default_id), strings(table, "assume")
        quantified = tuple(map(self._sorted, strings(table, "forall")))
        stated = undamaged(_string(table, "claim"))
        given = [*self.assume, *(formula for text in own for formula in self.texts.assumptions(text))]
        terms = [self.texts.claim(stated), *given, *self.texts.implied_by(stated)]
        self.texts.refuse_two_meanings_of_e([stated, *own, *self.shared])
        for term in terms:
            refuse_unindexed(quantified, term)
        claim, *assume = map(self.definitions.written_out, terms)
        problem = replace(completed(claim, assume), notes=self.texts.notes([stated, *own]))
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
        if any(link.op in CLAIMS for link in conjuncts(claim)):
            raise InputError("a lemma is a comparison or a chain; write the constant of a <~ as a variable")
        taken = self.definitions.symbols.union(*[formula.free for formula in assume[: len(self.assume)]])
        for variable in quantified:
            if variable.symbol in taken:
                raise InputError(f"{variable.name} has a meaning in the whole file; quantify another name")
        return Problem(claim, tuple(assume))

    def _reference(self, value: Any) -> Reference:
        table = {"id": value} if isinstance(value, str) else _table(value, "use")
        values = {}
        for name, text in _formulas(table.get("with", {}), "with"):
            symbol = _variable(name)
            body = self.definitions.written_out(self.texts.term(text))
            for index in reversed(symbol.args):
                body = function(index, body)
            values[symbol.name] = body
        return Reference(_string(table, "id"), values)
