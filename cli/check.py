"""`specbound check`: a user's derivation, step by step."""

import click

from specbound.checks.claims.worker import shared_worker
from specbound.cli.output import Exit, json_option, print_json, progress
from specbound.cli.prove import exit_with_faults, timeout_option


@click.command("check")
@click.argument("file")
@timeout_option
@json_option
def command(file: str, timeout: float, as_json: bool) -> Exit:
    """Check each step of the derivation in FILE, and list the lines that were not read.

    In a .tex file every relation of a display is a step, and `% assume: n >= 1` comments give the
    hypotheses. A .toml file lists definitions, hypotheses, cited lemmas and steps. Exits 0 if every
    step holds, 1 if one is refuted, and 3 if one is undecided or could not be read.

    \b
    Example:
      specbound check examples/derivations/bernstein.tex
    """
    shared_worker().start()
    from specbound.checks.claims.derivation_files import check_file

    report = check_file(
        file,
        timeout,
        lambda step: progress(f"{step.place} {step.status}") if as_json else click.echo(str(step)),
    )
    if as_json:
        print_json(report.as_json())
    else:
        click.echo("\n" + report.summary())
    statuses = [step.status for step in report.steps] + ["unknown" for part in report.unread if part.blocking]
    return exit_with_faults(statuses, [step.verdict.fault for step in report.steps])
