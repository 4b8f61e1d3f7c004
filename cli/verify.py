"""`specbound verify`: check the derivation and run the cross-checks."""

import click

from specbound._jobs import available_cores
from specbound.cli.output import Exit, exit_for, json_option, passing_progress, print_json, progress

# Each worker holds its own copy of the libraries, so more would cost memory and gain little.
_DEFAULT_JOBS = 2
_PROGRESS_WIDTH = 78


def _overwritten(message: str) -> None:
    passing_progress(f"{message:{_PROGRESS_WIDTH}.{_PROGRESS_WIDTH}}")


@click.command("verify")
@click.argument("steps", nargs=-1, metavar="[STEP]...")
@click.option("--all", "every_step", is_flag=True, help="List every step and cross-check.")
@click.option("--formulas", is_flag=True, help="Show every formula of each step, with its hypotheses.")
@click.option("--no-cross-checks", is_flag=True, help="Check the proofs only.")
@click.option("--search", is_flag=True, help="Find every proof afresh, ignoring the stored ones (slow).")
@click.option("--store", is_flag=True, help="Save the proofs into the package, after editing the derivation.")
@click.option("--coq", is_flag=True, help="Have Coq recheck every certificate (takes minutes).")
@click.option("--coq-dir", metavar="DIR", help="Write the Coq files to this folder.")
@click.option("--jobs", type=click.IntRange(1, 64), metavar="N", help="Worker processes. [default: 2]")
@json_option
def command(
    steps: tuple[str, ...],
    every_step: bool,
    formulas: bool,
    no_cross_checks: bool,
    search: bool,
    store: bool,
    coq: bool,
    coq_dir: str | None,
    jobs: int | None,
    as_json: bool,
) -> Exit:
    """Check the derivation of the bounds and run the cross-checks.

    With no STEP, checks every step and answers on one screen. Otherwise checks and lists those named and all
    that they rest on. A step is proved (the kernel checked its certificates), cited (assumed, with its
    source), refuted or unknown.

    Exits 0 if all is proved or cited, 1 on a refutation or a failed cross-check, and 3 on an unknown.

    \b
    Examples:
      specbound verify
      specbound verify theorem-4.1 --formulas
    """
    from specbound.checks.verification.run import verify

    is_brief = not (steps or every_step or formulas or as_json)
    result = verify(
        *steps,
        cross_checks=not no_cross_checks,
        search=search,
        store=store,
        coq=coq,
        coq_dir=coq_dir,
        jobs=jobs or min(_DEFAULT_JOBS, available_cores()),
        progress=_overwritten if is_brief else progress,
    )
    if as_json:
        print_json(result.as_json())
    elif is_brief:
        _overwritten("")
        click.echo(result.overview())
    else:
        click.echo(result.text(formulas=formulas))
    return exit_for(
        [*(step.status for step in result.steps), *(check.status for check in result.cross_checks)]
    )
