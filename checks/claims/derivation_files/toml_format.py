"""The .toml format of a derivation, with its formulas as text. docs/derivation-files.md describes it."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from specbound import InputError
from specbound.checks.claims.batch import strings, undamaged
from specbound.checks.claims.derivation_files.report import located
from specbound.theory.syntax.names import look_up

VERSION = 1
_KEYS = {
    "file": ("version", "title", "assume", "constants", "definitions", "lemma", "step"),
    "lemma": ("id", "claim", "assume", "forall", "source", "note"),
    "step": ("id", "claim", "assume", "constants", "use", "note"),
    "use": ("id", "with"),
}


@dataclass(frozen=True)
class Table:
    """A step, or with a `source` a lemma. `uses` has each id under `use`, with the items of its `with`."""

    id: str
    line: int
    place: str
    claim: str
    assume: Sequence[str]
    constants: Sequence[str]
    forall: Sequence[str]
    source: str
    uses: Sequence[tuple[str, Mapping[str, str]]]


@dataclass(frozen=True)
class FileText:
    """`tables` are the lemmas, then the steps."""

    assume: Sequence[str]
    constants: Sequence[str]
    definitions: Mapping[str, str]
    tables: Sequence[Table]

    def linked_groups(self) -> list[list[Table]]:
        """The tables that `use` joins, in either direction, each group in the file's order."""
        group_of = {table.id: {table.id} for table in self.tables}
        for table in self.tables:
            joined = group_of[table.id].union(*[group_of.get(used, ()) for used, _ in table.uses])
            group_of |= dict.fromkeys(joined, joined)
        groups: dict[str, list[Table]] = {}
        for table in self.tables:
            groups.setdefault(min(group_of[table.id]), []).append(table)
        return list(groups.values())


def read_file(text: str) -> FileText:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = "; write LaTeX between single quotes" if "\\" in text and "scaped" in str(error) else ""
        raise InputError(f"not valid TOML: {error}{advice}") from None
    version = document.get("version")
    if type(version) is not int or version != VERSION:
        found = "this one has no version" if version is None else f"got {version!r}"
        raise InputError(f"this release reads files that begin with `version = {VERSION}`; {found}")
    _table(document, "file")
    with located("assume"):
        assume = strings(document, "assume")
    definitions = dict(_formulas(document.get("definitions", {}), "definitions"))
    return FileText(assume, strings(document, "constants"), definitions, _tables(document, text))


def _tables(document: dict[str, Any], text: str) -> list[Table]:
    found: dict[str, Table] = {}
    for kind in ("lemma", "step"):
        tables = document.get(kind, [])
        if not isinstance(tables, list):
            raise InputError(f"write each {kind} under its own [[{kind}]] header")
        headers = re.finditer(rf"^[ \t]*\[\[[ \t]*[\"']?{kind}[\"']?[ \t]*\]\]", text, re.MULTILINE)
        lines = [text.count("\n", 0, header.start()) + 1 for header in headers]
        for number, table in enumerate(tables):
            line = lines[number] if len(lines) == len(tables) else _line_of(table, text)
            place = f"line {line}, {kind} {number + 1}"
            with located(place):
                keys = _table(table, kind)
                read = Table(
                    _string(keys, "id", f"{kind}-{number + 1}"),
                    line,
                    place,
                    undamaged(_string(keys, "claim")),
                    assume=strings(keys, "assume"),
                    constants=strings(keys, "constants"),
                    forall=strings(keys, "forall"),
                    source=_string(keys, "source") if kind == "lemma" else "",
                    uses=_uses(keys.get("use", [])),
                )
                if found.setdefault(read.id, read) is not read:
                    raise InputError(f"the id {read.id!r} is used twice")
    if not document.get("step"):
        raise InputError("found no [[step]]")
    return list(found.values())


def _uses(value: Any) -> list[tuple[str, Mapping[str, str]]]:
    items = value if isinstance(value, list) else [value]
    tables = [{"id": item} if isinstance(item, str) else _table(item, "use") for item in items]
    return [(_string(table, "id"), dict(_formulas(table.get("with", {}), "with"))) for table in tables]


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
