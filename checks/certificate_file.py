"""Certificates as versioned JSON; docs/certificates.md gives the format.

Reading only builds records. What they establish is for the kernel to say.
"""

import json
import re
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from specbound import InputError
from specbound._files import read_text, write_atomically
from specbound.checks.kernel import Certificate, Citation, Line, Proof
from specbound.theory.problem import Problem
from specbound.theory.terms import Term

FORMAT = "specbound-certificate"
VERSION = 1
MAX_BYTES = 32_000_000
MAX_DEPTH = 250
MAX_TERM_SIZE = 200_000
_RATIONAL = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")
_Kind = TypeVar("_Kind")


class _Writer:
    """Stores each distinct subterm once, after its arguments."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._positions: dict[Term, int] = {}

    def term(self, term: Term) -> int:
        if term not in self._positions:
            arguments = [self.term(argument) for argument in term.args]
            self._positions[term] = len(self.rows)
            self.rows.append([term.op, arguments, term.name, str(term.value)])
        return self._positions[term]

    def line(self, line: Line) -> dict[str, Any]:
        optional = {
            "facts": line.facts,
            "terms": [self.term(term) for term in line.terms],
            "name": line.name,
            "products": [[str(weight), factors] for weight, factors in line.products],
            "block": [self.line(inner) for inner in line.block],
        }
        present = {key: value for key, value in optional.items() if value}
        return {"rule": line.rule, "formula": self.term(line.formula), **present}

    def entry(self, entry: Citation | Proof) -> dict[str, Any]:
        if isinstance(entry, Citation):
            return {"name": entry.name, "cited": self.term(entry.formula)}
        return {
            "name": entry.name,
            "claim": self.term(entry.problem.claim),
            "assume": [self.term(assumption) for assumption in entry.problem.assume],
            "constants": entry.problem.constants,
            "constant": None if entry.constant is None else self.term(entry.constant),
            "lines": [self.line(line) for line in entry.lines],
        }


def dumps(certificate: Certificate) -> str:
    writer = _Writer()
    support, proof = [writer.entry(entry) for entry in certificate.support], writer.entry(certificate.proof)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "terms": writer.rows,
        "support": support,
        "proof": proof,
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def _typed(value: Any, kind: type[_Kind], place: str) -> _Kind:
    if type(value) is not kind:
        wanted = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}[kind]
        raise InputError(f"{place} is missing or is not {wanted}")
    return value


def _list_of(value: Any, kind: type[_Kind], place: str) -> tuple[_Kind, ...]:
    return tuple(_typed(item, kind, f"an item of {place}") for item in _typed(value, list, place))


def _row(value: Any, length: int, place: str) -> list[Any]:
    if len(_typed(value, list, place)) != length:
        raise InputError(f"{place} does not have {length} items")
    return value


def _rational(value: Any, place: str) -> Fraction:
    if not _RATIONAL.fullmatch(_typed(value, str, place)):
        raise InputError(f"{place} is not a fraction of whole numbers with at most 4,000 digits")
    return Fraction(value)


class _Reader:
    def __init__(self, rows: Any) -> None:
        self._terms: list[Term] = []
        depths: dict[Term, int] = {}
        for position, row in enumerate(_typed(rows, list, '"terms"')):
            place = f"term {position}"
            op, arguments, name, value = _row(row, 4, place)
            term = Term(
                _typed(op, str, f"the operator of {place}"),
                self.terms(arguments, f"the arguments of {place}"),
                _typed(name, str, f"the name of {place}"),
                _rational(value, f"the value of {place}"),
            )
            depths[term] = 1 + max((depths[argument] for argument in term.args), default=0)
            if depths[term] > MAX_DEPTH or term.size > MAX_TERM_SIZE:
                raise InputError(f"{place} passes the limit of {MAX_DEPTH} levels or {MAX_TERM_SIZE:,} nodes")
            self._terms.append(term)

    def term(self, position: Any, place: str) -> Term:
        if not 0 <= _typed(position, int, place) < len(self._terms):
            raise InputError(f"{place} refers to term {position}, which is not defined before it")
        return self._terms[position]

    def terms(self, positions: Any, place: str) -> tuple[Term, ...]:
        return tuple(self.term(position, place) for position in _typed(positions, list, place))

    def lines(self, values: Any, place: str) -> tuple[Line, ...]:
        listed = enumerate(_list_of(values, dict, f"the lines of {place}"), 1)
        return tuple(self._line(value, f"{place}, line {number}") for number, value in listed)

    def _line(self, value: dict[str, Any], place: str) -> Line:
        product = f"a product of {place}"
        pairs = [_row(pair, 2, product) for pair in _typed(value.get("products", []), list, product)]
        return Line(
            _typed(value.get("rule"), str, f"the rule of {place}"),
            self.term(value.get("formula"), f"the formula of {place}"),
            _list_of(value.get("facts", []), int, f"the facts of {place}"),
            self.terms(value.get("terms", []), f"the terms of {place}"),
            _typed(value.get("name", ""), str, f"the name of {place}"),
            tuple((_rational(weight, product), _list_of(factors, int, product)) for weight, factors in pairs),
            self.lines(value.get("block", []), place),
        )

    def proof(self, value: Any, place: str) -> Proof:
        name = _typed(_typed(value, dict, place).get("name"), str, f"the name of {place}")
        problem = Problem(
            self.term(value.get("claim"), f"the claim of {place}"),
            self.terms(value.get("assume"), f"the assumptions of {place}"),
            _list_of(value.get("constants"), str, f"the constants of {place}"),
        )
        stored = value.get("constant")
        constant = None if stored is None else self.term(stored, f"the constant of {place}")
        return Proof(name, problem, self.lines(value.get("lines"), place), constant)

    def entry(self, value: dict[str, Any], place: str) -> Citation | Proof:
        if "cited" not in value:
            return self.proof(value, place)
        return Citation(
            _typed(value.get("name"), str, f"the name of {place}"), self.term(value["cited"], place)
        )


def loads(text: str) -> Certificate:
    """Raises `InputError` on anything that is not a certificate within the limits."""
    try:
        document = json.loads(text)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f'it is not a certificate: "format" is not "{FORMAT}"')
        if _typed(document.get("version"), int, '"version"') != VERSION:
            raise InputError(f"its format version is {document['version']}; this release reads {VERSION}")
        reader = _Reader(document.get("terms"))
        entries = enumerate(_list_of(document.get("support"), dict, '"support"'), 1)
        support = tuple(reader.entry(entry, f"support entry {number}") for number, entry in entries)
        return Certificate(support, reader.proof(document.get("proof"), "the proof"))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"it is not valid JSON, and may be truncated: {error}") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None


def read_certificate(path: str | Path) -> Certificate:
    text = read_text(path, MAX_BYTES)
    try:
        return loads(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_certificate(path: str | Path, certificate: Certificate) -> None:
    write_atomically(path, dumps(certificate))
