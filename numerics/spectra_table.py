"""The table `layer,kind,sigma` of singular values, as scripts, spreadsheets and people write it."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from specbound import InputError
from specbound._files import read_text
from specbound.numerics.bounds.network import KINDS
from specbound.numerics.bounds.theorems import SINGULAR_VALUE
from specbound.numerics.parameters import Parameter, quoted

MAX_BYTES = 32_000_000
_COLUMNS = ("layer", "kind", "sigma")
_OTHER_NAMES = {"σ": "sigma", "singularvalue": "sigma"}
_DELIMITERS = ",;\t| "
_LINES_BEFORE_HEADER = 100
_LAYER = Parameter("layer", "layer number", at_least=0, at_most=1_000_000, integer=True)
# One mark before exactly three digits may as well separate thousands.
_MAYBE_THOUSANDS = re.compile(r"\+?[1-9]\d{0,2}[.,]\d{3}")
# A spreadsheet's error, such as #N/A or #REF!, marks a broken row and not a comment.
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?]|#+[,;\t|])")


class _Row(NamedTuple):
    line: int
    layer: str
    kind: str
    sigma: str


def _name(cell: str) -> str:
    plain = re.sub(r"[\W_]", "", cell).lower()
    return _OTHER_NAMES.get(plain, plain)


def _records(lines: list[str], delimiter: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
    # Padding after a closing quotation mark is harmless, but strict reading would refuse it.
    trimmed = (re.sub(r'" +(?=[,;\t|])', '"', line.strip(" ")) + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quotation mark left open?") from error


def _loose_cells(line: str, delimiter: str) -> list[str]:
    """The cells of a line that may be a title, in which a quotation mark can stand anywhere."""
    # A title longer than the csv module's limit for one cell must not make it raise.
    text = line[:100_000].lstrip("#").strip(" ")
    return [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter and its column names. Whatever is above it is a title."""
    nearest: list[str] = []
    for number, line in islice(enumerate(lines, start=1), _LINES_BEFORE_HEADER):
        for delimiter in _DELIMITERS:
            names = [_name(cell) for cell in _loose_cells(line, delimiter)]
            found = [column for column in _COLUMNS if column in names]
            # A title can name all three columns, so a header split at spaces may hold nothing else.
            if len(found) == 3 and (delimiter != " " or len(names) == 3):
                for column in found:
                    if names.count(column) > 1:
                        raise InputError(f"line {number}: two columns are named {column}; keep one")
                return number, delimiter, names
            if delimiter != " ":
                nearest = max(nearest, found, key=len)
    missing = " or ".join(column for column in _COLUMNS if column not in nearest)
    cause = f"the header has no column {missing}" if nearest else "there is no header"
    raise InputError(f"{cause}; the table must begin with layer,kind,sigma")


def _read_rows(lines: list[str]) -> tuple[list[_Row], str]:
    header_line, delimiter, names = _find_header(lines)
    positions = [names.index(column) for column in _COLUMNS]
    for line, text in enumerate(lines[: header_line - 1], start=1):
        cells = [] if _COMMENT.match(text) else _loose_cells(text, delimiter)
        if (
            len(cells) == len(names)
            and cells[positions[0]].isdigit()
            and cells[positions[1]].upper() in KINDS
        ):
            raise InputError(f"line {line} is a row of data above the header on line {header_line}")
    body = ["" if _COMMENT.match(line) else line for line in lines[header_line:]]
    rows = []
    for line, cells in _records(body, delimiter, header_line + 1):
        if not any(cells):
            continue
        cells += [""] * (len(names) - len(cells))
        row = _Row(line, *(cells[position] for position in positions))
        if tuple(map(_name, row[1:])) == _COLUMNS:
            continue
        # An unquoted decimal comma spills into the next cell, and would pass for an integer.
        beside = positions[2] + 1
        unnamed = beside < len(names) and not names[beside] and cells[beside]
        if any(cells[len(names) :]) or unnamed:
            advice = "; write decimals with a point, or separate the columns with semicolons"
            raise InputError(
                f"line {line} has more cells than the header names" + advice * (delimiter == ",")
            )
        rows.append(row)
    if not rows:
        raise InputError(f"there are no rows below the header on line {header_line}")
    return rows, delimiter


def _check_decimal_mark(rows: list[_Row], delimiter: str) -> None:
    """Refuse a column in which a point or a comma may be anything but the decimal mark."""
    points, commas = ([row for row in rows if mark in row.sigma] for mark in ".,")
    if points and commas:
        shown = sorted({points[0], commas[0]})
        places = " and ".join(f"{quoted(row.sigma)} on line {row.line}" for row in shown)
        raise InputError(f"sigma has both points and commas: {places}; use one decimal mark and no grouping")
    # Only beside semicolons, the delimiter of locales that group with points, is a point in doubt.
    doubtful = commas or (points if delimiter == ";" else [])
    if doubtful and all(_MAYBE_THOUSANDS.fullmatch(row.sigma) for row in doubtful):
        line, _, _, sigma = doubtful[0]
        raise InputError(
            f"line {line}: {quoted(sigma)} is ambiguous, since its mark may separate decimals or thousands; "
            f"write {sigma}0 or {re.sub('[.,]', '', sigma)}"
        )


def _read_row(row: _Row) -> tuple[int, str, Fraction]:
    for column, cell in zip(_COLUMNS, row[1:], strict=True):
        if not cell:
            raise InputError(f"{column} is empty")
    layer = int(_LAYER.read(re.sub(r",0$", "", row.layer)))
    kind = row.kind.upper().removeprefix("W_")
    if kind not in KINDS:
        raise InputError(f"kind must be QK, V or M; got {quoted(row.kind)}")
    return (
        layer,
        kind,
        SINGULAR_VALUE.read(row.sigma.replace(",", ".") if row.sigma.count(",") == 1 else row.sigma),
    )


def read_spectra(path: str | Path) -> dict[int, dict[str, list[Fraction]]]:
    """The exact singular values under each layer number and kind, from a table with one value a row."""
    text = read_text(path, MAX_BYTES)
    spectra: dict[int, dict[str, list[Fraction]]] = {}
    try:
        rows, delimiter = _read_rows(re.sub("[\ufeff\u200b]", "", text).split("\n"))
        _check_decimal_mark(rows, delimiter)
        for row in rows:
            try:
                layer, kind, sigma = _read_row(row)
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from error
            spectra.setdefault(layer, {}).setdefault(kind, []).append(sigma)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return spectra
