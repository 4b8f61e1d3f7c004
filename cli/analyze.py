"""`specbound analyze`: the paper's proxy on trained checkpoints."""

import sys
import textwrap
from functools import partial
from pathlib import Path
from typing import Any

import click

from specbound import InputError
from specbound._files import file_error
from specbound._text import printable
from specbound.cli.output import Exit, json_option, passing_progress, print_json, progress
from specbound.cli.report.tables import Table, kind_table, matrix_table
from specbound.numerics.checkpoints.families import PRESETS
from specbound.numerics.proxy.analysis import L_PHI, RANK_TOLERANCE, THREADS, analyze
from specbound.numerics.proxy.results import Analysis, plain_fields, proxies, shape_in_words

_WIDTH = 100


def _aligned(table: Table) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table]


def _text(analysis: Analysis, every_matrix: bool) -> str:
    values = [[title, f"{value:.6g}", f"[{provenance}]"] for title, value, provenance in proxies(analysis)]
    lines = [f"{printable(analysis.model)}: {shape_in_words(analysis)}", "", *_aligned(values), ""]
    lines += [*_aligned(matrix_table(analysis) if every_matrix else kind_table(analysis)), ""]
    lines += [
        textwrap.fill(sentence, _WIDTH, initial_indent="  - ", subsequent_indent="    ")
        for sentence in analysis.reading
    ]
    return "\n".join(lines)


def _as_json(analysis: Analysis) -> dict[str, Any]:
    return {
        **plain_fields(analysis),
        "shape_only": analysis.shape_only,
        "reading": analysis.reading,
        "matrices": [plain_fields(matrix) for matrix in analysis.matrices],
    }


def _show_layers(model: str, done: int, layers: int) -> None:
    """A line that overwrites itself, and is blank at the end."""
    line = f"{printable(model)[-50:]}: layer {done} of {layers}"
    passing_progress(line if done < layers else " " * len(line))


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise file_error("make the report's folder", folder, error) from error


@click.command()
@click.argument("models", nargs=-1, metavar="MODEL...")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="Add the paper's 24 BERT Miniatures.")
@click.option("--report", type=Path, metavar="DIR", help="Write CSV tables and index.html there.")
@click.option("--matrices", "every_matrix", is_flag=True, help="List every matrix, not each kind.")
@click.option("--continuous", is_flag=True, help="Choose p from all of [0, 2], not the paper's grid.")
@click.option("--scale-scores", is_flag=True, help="Multiply QK by the model's 1/sqrt(d_head).")
@click.option(
    "--rank-tolerance",
    type=RANK_TOLERANCE.read,
    metavar="T",
    help="Singular values up to T times the largest count as 0. [default: 1e-10 x the smaller dimension]",
)
@click.option("--l-phi", "L_phi", type=L_PHI.read, metavar="X", help="The activation's Lipschitz constant.")
@click.option("--config", metavar="FILE", help="A config.json to use in place of the model's own.")
@click.option("--threads", type=THREADS.read, metavar="K", help="[default: all cores, or OMP_NUM_THREADS]")
@json_option
def command(
    models: tuple[str, ...],
    preset: str | None,
    report: Path | None,
    every_matrix: bool,
    as_json: bool,
    **options: Any,
) -> Exit:
    """Evaluate the paper's proxy, and two norm-based ones, on trained checkpoints.

    MODEL is a name on the Hugging Face hub (NAME or NAME@REVISION), a folder, or a weights file with its
    config.json beside it. Most common encoders and decoders are read, and an unknown one's error lists
    them. A proxy is not a guarantee. If a model fails, the others are still reported and the exit code is 2.

    \b
    Example:
      specbound analyze google-bert/bert-base-uncased --report report
    """
    names = list(dict.fromkeys([*models, *(PRESETS[preset] if preset else ())]))
    if not names:
        raise InputError("name a model, such as google-bert/bert-base-uncased, or give --preset")
    if report:
        _make_folder(report)
    analyses, failures = [], {}
    for number, name in enumerate(names, 1):
        if len(names) > 1 and (as_json or not sys.stdout.isatty()):
            progress(f"[{number}/{len(names)}] {name}")
        try:
            analyses.append(analyze(name, progress=partial(_show_layers, name), **options))
        except InputError as error:
            failures[name] = str(error)
            continue
        if not as_json:
            click.echo(("\n" if len(analyses) > 1 else "") + _text(analyses[-1], every_matrix))

    causes = {
        name: text if name.rstrip("/") in text else f"{name}: {text}" for name, text in failures.items()
    }
    problems = [printable(cause) for cause in causes.values()]
    if failures and len(names) > 1:
        problems.insert(0, f"{len(failures)} of {len(names)} models failed:")
    if report and analyses:
        from specbound.cli.report.page import write_report

        try:
            progress(f"wrote {write_report(report, analyses, causes)}")
        except InputError as error:
            problems.append(str(error))
    message = "\n  ".join(problems)
    if problems and not (as_json and analyses):
        raise InputError(message)
    if as_json:
        print_json(
            {
                "models": [_as_json(analysis) for analysis in analyses],
                "failures": [{"model": name, "message": text} for name, text in failures.items()],
                **({"error": {"message": message}} if problems else {}),
            }
        )
    return Exit.BAD_INPUT if problems else Exit.OK
