"""The tables of an analysis: short ones to read, and complete ones as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from specbound._text import printable
from specbound.numerics.proxy.results import (
    Analysis,
    MatrixAnalysis,
    by_kind,
    median_stable_rank,
    plain_fields,
    random_like,
)

# A header, then the rows.
Table: TypeAlias = list[list[str]]

CURVE_INDICES = np.arange(41) / 20


def _span(values: Iterable[float | Decimal | None], form: str) -> str:
    known = [value for value in values if value is not None]
    ends = [format(min(known), form), format(max(known), form)] if known else ["-"]
    return " to ".join(dict.fromkeys(ends))


def _stable_rank(value: float) -> str:
    return f"{value:.1f}"


def stable_rank_table(analyses: Sequence[Analysis], labels: Sequence[str]) -> Table:
    """The median of each kind in each model, with that of a random matrix in brackets."""

    def cell(matrices: Sequence[MatrixAnalysis] | None) -> str:
        if not matrices:
            return "-"
        return f"{_stable_rank(median_stable_rank(matrices))} ({random_like(matrices).stable_rank:.0f})"

    kinds = all_kinds(analyses)
    rows = [
        [label, *(cell(by_kind(analysis).get(kind)) for kind in kinds)]
        for label, analysis in zip(labels, analyses, strict=True)
    ]
    return [["model", *kinds], *rows]


def all_kinds(analyses: Sequence[Analysis]) -> list[str]:
    """A gated model has every kind that a plain one has."""
    kinds = [list(by_kind(analysis)) for analysis in analyses]
    return max(kinds, key=len)


def _columns(matrices: Sequence[MatrixAnalysis]) -> list[str]:
    return [
        f"{_span((m.rank for m in matrices), 'd')} of {_span((m.full_rank for m in matrices), 'd')}",
        _stable_rank(median_stable_rank(matrices)),
        _span((m.spectral_norm for m in matrices), ".3g"),
        _span((m.p for m in matrices), ".3g"),
        f"{sum(m.contribution for m in matrices):.6g}",
        _span((m.switch_ratio for m in matrices), ".3g"),
    ]


_HEADINGS = ["rank", "stable rank", "spectral norm", "p", "contribution", "switch ratio"]


def kind_table(analysis: Analysis) -> Table:
    rows = [[kind, str(len(matrices)), *_columns(matrices)] for kind, matrices in by_kind(analysis).items()]
    return [["kind", "count", *_HEADINGS], *rows]


def matrix_table(analysis: Analysis) -> Table:
    rows = [[str(m.layer), _span([m.head], "d"), m.kind, *_columns([m])] for m in analysis.matrices]
    return [["layer", "head", "kind", *_HEADINGS], *rows]


def _as_text(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


def _csv(rows: Iterable[dict[str, Any]]) -> str:
    content = io.StringIO()
    # Quoting all text keeps a name whole in a spreadsheet that splits at semicolons.
    writer = csv.writer(content, quoting=csv.QUOTE_NONNUMERIC)
    for number, row in enumerate(rows):
        writer.writerows([row, row.values()] if number == 0 else [row.values()])
    return content.getvalue()


def _matrices(analyses: Sequence[Analysis]) -> Iterator[tuple[dict[str, Any], MatrixAnalysis]]:
    for analysis in analyses:
        model = _as_text(analysis.model)
        for m in analysis.matrices:
            yield {"model": model, "layer": m.layer, "head": m.head, "kind": m.kind}, m


def csv_files(analyses: Sequence[Analysis]) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    models = (
        plain_fields(each)
        | {"model": _as_text(each.model), "dtypes": " ".join(each.dtypes), "shape_only": each.shape_only}
        for each in analyses
    )
    matrices = (
        place | plain_fields(matrix) | {"tensors": _as_text(" ".join(matrix.tensors))}
        for place, matrix in _matrices(analyses)
    )
    spectra = (
        place | {"index": index, "sigma": sigma}
        for place, matrix in _matrices(analyses)
        for index, sigma in enumerate(matrix.singular_values.tolist(), 1)
    )
    contributions = (
        place | {"p": p, "log10_contribution": log / math.log(10) if math.isfinite(log) else None}
        for place, matrix in _matrices(analyses)
        for p, log in zip(
            CURVE_INDICES.tolist(), matrix.log_contribution(CURVE_INDICES).tolist(), strict=True
        )
    )
    tables = {"models": models, "matrices": matrices, "spectra": spectra, "contributions": contributions}
    return ((f"{name}.csv", _csv(rows)) for name, rows in tables.items())
