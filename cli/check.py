"""`specbound check`: a paper or a derivation, step by step."""

import os
import sys
import time

import click

from specbound import InputError
from specbound._files import write_atomically
from specbound.checks.claims.worker import shared_worker
from specbound.cli.output import Exit, json_option, print_json, progress
from specbound.cli.prove import exit_with_faults, timeout_option

# A derivation of up to this many steps is listed in full.
_SHORT = 20
_SECONDS_BETWEEN_LINES = 5


class _Counter:
    """One line that is rewritten on a terminal, and a line every few seconds elsewhere."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        message = f"searched {done} of {total}"
        if sys.stderr.isatty() and sys.__stderr__:
            sys.__stderr__.write(f"{message if done < total else ' ' * len(message)}\r")
            sys.__stderr__.flush()
        elif time.monotonic() - self._last > _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            progress(message)


@click.command("check")
@click.argument("file")
@click.option("--preamble", multiple=True, metavar="FILE", help="Take macros from this file. Repeatable.")
@click.option("--only", metavar="FILE[:FROM-TO]", help="Read everything, and decide only these steps.")
@click.option(
    "--assume-defined", is_flag=True, help="Grant that each step is defined, and list what that takes."
)
@click.option(
    "--report", "page", metavar="FILE.html", help="Write a page with each step typeset as it was read."
)
@click.option("--all", "every_step", is_flag=True, help="List every step of a long paper.")
@click.option("--jobs", type=int, metavar="N", help="Search in N processes.  [default: one for each core]")
@click.option("--no-cache", is_flag=True, help="Neither use nor keep the verdicts of earlier runs.")
@timeout_option
@json_option
def command(
    file: str,
    preamble: tuple[str, ...],
    only: str | None,
    assume_defined: bool,
    page: str | None,
    every_step: bool,
    jobs: int | None,
    no_cache: bool,
    timeout: float,
    as_json: bool,
) -> Exit:
    """Check each step of the paper or derivation in FILE, and list the lines worth a second look.

    In a .tex file every relation of a display is a step. Hypotheses and definitions come from the text, and
    from comments such as `% assume: n >= 1`. A .toml file lists definitions, hypotheses, cited lemmas and
    steps. Exits 0 if every step holds, 1 if one is refuted, and 3 if one is undecided or could not be read.

    \b
    Examples:
      specbound check examples/derivations/bernstein.tex
      specbound check examples/paper/main.tex --assume-defined --report steps.html
    """
    if page is not None and os.path.splitext(page)[1].lower() not in (".html", ".htm"):
        raise InputError(f"--report writes a page, so its name must end in .html; got {page}")
    shared_worker().start()
    from specbound.checks.claims.derivation_files import CheckedStep, check_file
    from specbound.checks.claims.papers.cache import default_folder

    def show_toml_step(step: CheckedStep) -> None:
        if as_json:
            progress(f"{step.place} {step.status}")
        else:
            click.echo(str(step))

    report = check_file(
        file,
        timeout,
        show_toml_step if file.lower().endswith(".toml") else None,
        preamble=preamble,
        only=only,
        assume_defined=assume_defined,
        jobs=jobs,
        cache=None if no_cache else default_folder(),
        searched=_Counter(),
    )
    if page is not None:
        from specbound.cli.check_page import page_of

        write_atomically(page, page_of(report, file))
    if as_json:
        print_json(report.as_json())
    elif report.is_paper:
        click.echo(report.text(every_step or len(report.steps) <= _SHORT))
    else:
        click.echo("\n" + report.summary())
    statuses = [step.status for step in report.steps] + ["unknown" for part in report.unread if part.blocking]
    return exit_with_faults(statuses, [step.verdict.fault for step in report.steps])
