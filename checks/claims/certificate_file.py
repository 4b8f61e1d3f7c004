"""Certificates as versioned JSON; docs/certificates.md gives the format.

Reading only builds records, and sees that they can be shown without misleading anyone. What they
establish is for the kernel to say.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from specbound import InputError
from specbound._files import read_text, write_atomically
from specbound.checks.kernel import Certificate, Citation, Line, Malformed, Proof, Theorem, replay
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term
from specbound.theory.logic.work import TooMuchWork, at_most, spend

FORMAT = "specbound-certificate"
# Version 2 adds sorts. A certificate that speaks of reals alone is written in version 1.
VERSIONS = (1, 2)
MAX_BYTES = 32_000_000
MAX_DEPTH = 200
MAX_TERM_SIZE = 200_000
MAX_LABEL = 500
BASE_WORK, WORK_PER_CHARACTER, MAX_WORK = 3_000_000, 20, 60_000_000
# Greek only where it cannot be taken for a Latin letter or for pi.
_SYMBOL = re.compile(r"[A-Za-z0-9_'αβγδεζηθικλμνξρστυφχψωΓΔΘΛΞΠΣΦΨΩℓ]{0,100}")
_FUNCTION_NAMES = ("sqrt", "log", "ln", "exp", "abs", "floor", "ceil", "min", "max")
_RATIONAL = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")
_COMMON_NUMBERS = {str(number): Fraction(number) for number in range(3)}
_TOO_MANY_DIGITS = 10**4000
_Kind = TypeVar("_Kind")


def _written(number: Fraction) -> str:
    if max(abs(number.numerator), number.denominator) >= _TOO_MANY_DIGITS:
        raise InputError("it holds a number of more than 4,000 digits")
    return str(number)


class _Writer:
    """Stores each distinct subterm once, after its arguments."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._positions: dict[Term, int] = {}

    def term(self, term: Term) -> int:
        if term not in self._positions:
            arguments = [self.term(argument) for argument in term.args]
            self._positions[term] = len(self.rows)
            sorts = [term.sorts] if term.sorts else []
            self.rows.append([term.op, arguments, term.name, _written(term.value), *sorts])
        return self._positions[term]

    def line(self, line: Line) -> dict[str, Any]:
        optional = {
            "facts": line.facts,
            "terms": [self.term(term) for term in line.terms],
            "name": line.name,
            "products": [[_written(weight), factors] for weight, factors in line.products],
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
        "version": 2 if any(len(row) > 4 for row in writer.rows) else 1,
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
    for item in _typed(value, list, place):
        if type(item) is not kind:
            _typed(item, kind, f"an item of {place}")
    return tuple(value)


def _row(value: Any, length: int, place: str) -> list[Any]:
    if len(_typed(value, list, place)) != length:
        raise InputError(f"{place} does not have {length} items")
    return value


def _rational(value: Any, place: str) -> Fraction:
    if type(value) is str and value in _COMMON_NUMBERS:
        return _COMMON_NUMBERS[value]
    if not _RATIONAL.fullmatch(_typed(value, str, place)):
        raise InputError(f"{place} is not a fraction of whole numbers with at most 4,000 digits")
    return Fraction(value)


def _label(value: Any, place: str) -> str:
    """Text that is shown as it is, and so must not hold a line break or a terminal's escape code."""
    if len(_typed(value, str, place)) > MAX_LABEL or not value.isprintable():
        raise InputError(f"{place} is not printable text of at most {MAX_LABEL} characters")
    return value


def _symbol_name(value: Any, indexed: bool, place: str) -> str:
    if not _SYMBOL.fullmatch(_label(value, place)):
        raise InputError(f"{place} is {value!a}; use at most 100 Latin or Greek letters, digits, _ and '")
    if value in _FUNCTION_NAMES if indexed else value == "pi":
        raise InputError(f"{place} is {value!a}, which would be taken for the built-in {value}")
    return value


class _CertificateReader:
    def __init__(self, rows: Any, version: int) -> None:
        self._terms: list[Term] = []
        self._lengths: dict[Term, int] = {}
        depths: dict[Term, int] = {}
        for position, row in enumerate(_typed(rows, list, '"terms"')):
            place = f"term {position}"
            has_sorts = version > 1 and len(_typed(row, list, place)) > 4
            op, arguments, name, value = _row(row, 5 if has_sorts else 4, place)[:4]
            sorts = _list_of(row[4], str, f"the sorts of {place}") if has_sorts else ()
            for sort in sorts:
                _label(sort, f"a sort of {place}")
            op, args = (
                _label(op, f"the operator of {place}"),
                self.terms(arguments, f"the arguments of {place}"),
            )
            number = _rational(value, f"the value of {place}")
            indexed = bool(args) if op == "sym" else number != 0
            term = Term(op, args, _symbol_name(name, indexed, f"the name of {place}"), number, sorts)
            self._lengths[term] = len(name) + len(value) + sum(map(self._lengths.__getitem__, args))
            depths[term] = 1 + max(map(depths.__getitem__, args), default=0)
            if depths[term] > MAX_DEPTH or term.size > MAX_TERM_SIZE:
                raise InputError(f"{place} passes the limit of {MAX_DEPTH} levels or {MAX_TERM_SIZE:,} nodes")
            self._terms.append(term)

    def term(self, position: Any, place: str) -> Term:
        if not 0 <= _typed(position, int, place) < len(self._terms):
            raise InputError(f"{place} refers to term {position}, which is not defined before it")
        return self._terms[position]

    def terms(self, positions: Any, place: str) -> tuple[Term, ...]:
        return tuple([self.term(position, place) for position in _typed(positions, list, place)])

    def stated(self, position: Any, place: str) -> Term:
        """A term that may be written out in full, however often its subterms repeat."""
        term = self.term(position, place)
        spend(2 * self._lengths[term])
        return term

    def lines(self, values: Any, place: str) -> tuple[Line, ...]:
        listed = enumerate(_list_of(values, dict, f"the lines of {place}"), 1)
        return tuple(self._line(value, f"{place}, line {number}") for number, value in listed)

    def _line(self, value: dict[str, Any], place: str) -> Line:
        product = f"a product of {place}"
        pairs = [_row(pair, 2, product) for pair in _typed(value.get("products", []), list, product)]
        return Line(
            _label(value.get("rule"), f"the rule of {place}"),
            self.term(value.get("formula"), f"the formula of {place}"),
            _list_of(value.get("facts", []), int, f"the facts of {place}"),
            self.terms(value.get("terms", []), f"the terms of {place}"),
            _typed(value.get("name", ""), str, f"the name of {place}"),
            tuple((_rational(weight, product), _list_of(factors, int, product)) for weight, factors in pairs),
            self.lines(value.get("block", []), place),
        )

    def proof(self, value: Any, place: str) -> Proof:
        name = _label(_typed(value, dict, place).get("name"), f"the name of {place}")
        assume = _typed(value.get("assume"), list, f"the assumptions of {place}")
        constants = _typed(value.get("constants"), list, f"the constants of {place}")
        problem = Problem(
            self.stated(value.get("claim"), f"the claim of {place}"),
            tuple(self.stated(position, f"an assumption of {place}") for position in assume),
            tuple(_symbol_name(item, False, f"a constant of {place}") for item in constants),
        )
        stored = value.get("constant")
        constant = None if stored is None else self.stated(stored, f"the constant of {place}")
        return Proof(name, problem, self.lines(value.get("lines"), place), constant)

    def entry(self, value: dict[str, Any], place: str) -> Citation | Proof:
        if "cited" not in value:
            return self.proof(value, place)
        return Citation(_label(value.get("name"), f"the name of {place}"), self.stated(value["cited"], place))


@contextmanager
def _within_allowance(text: str) -> Iterator[None]:
    allowance = min(BASE_WORK + WORK_PER_CHARACTER * len(text), MAX_WORK)
    try:
        with at_most(allowance):
            yield
    except TooMuchWork:
        raise InputError(
            f"it is too large once written out, and passes its limit of {allowance:,} units of work"
        ) from None


def loads(text: str) -> Certificate:
    """Raises `InputError` on anything that is not a certificate within the limits."""
    try:
        document = json.loads(text)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f'it is not a certificate: "format" is not "{FORMAT}"')
        version = _typed(document.get("version"), int, '"version"')
        if version not in VERSIONS:
            raise InputError(f"its format version is {version}; this release reads 1 to {VERSIONS[-1]}")
        with _within_allowance(text):
            reader = _CertificateReader(document.get("terms"), version)
            entries = enumerate(_list_of(document.get("support"), dict, '"support"'), 1)
            support = tuple(reader.entry(entry, f"support entry {number}") for number, entry in entries)
            return Certificate(support, reader.proof(document.get("proof"), "the proof"))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"it is not valid JSON, and may be truncated: {error}") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None


@contextmanager
def _opened(path: str | Path) -> Iterator[str]:
    text = read_text(path, MAX_BYTES)
    try:
        yield text
    except (InputError, Malformed) as error:
        raise InputError(f"{path}: {error}") from None


def read_certificate(path: str | Path) -> Certificate:
    with _opened(path) as text:
        return loads(text)


def replay_file(path: str | Path) -> tuple[Certificate, Theorem]:
    """Raises `InputError` for a malformed or oversized file, and `Rejected` for a wrong proof."""
    with _opened(path) as text:
        certificate = loads(text)
        with _within_allowance(text):
            return certificate, replay(certificate)


def write_certificate(path: str | Path, certificate: Certificate) -> None:
    """Raises `InputError` rather than write a file that could not be read back."""
    try:
        text = dumps(certificate)
        if len(text) > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
        loads(text)
    except InputError as error:
        raise InputError(f"cannot store the certificate in {path}: {error}") from None
    write_atomically(path, text)
