"""Finds the command, and turns every failure into its exit code."""

import errno
import re
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import click

from specbound import InputError, __version__
from specbound.cli.output import Exit, OutputFailed, print_json, safe_streams

# Each command is the `command` of the module with its name. Summaries live here so that
# `--help` imports none of them.
_SUMMARIES = {
    "verify": "Check the derivation of the bounds and run the cross-checks.",
    "eval": "Evaluate Theorem 4.1 or Theorem 3.1 to any number of digits.",
    "regimes": "Derive the rank, spectral and Frobenius regimes.",
    "latex": "Typeset a step, a regime, the table or the whole derivation.",
    "prove": "Prove or refute a claim of your own.",
    "check": "Check a derivation in a .tex or .toml file, step by step.",
    "recheck": "Replay a certificate, with no search.",
    "cover": "Estimate covering numbers of small random matrices.",
    "analyze": "Evaluate the paper's proxy on trained checkpoints.",
    "certify": "Bound the true error of a trained reference Transformer.",
}
# What the system says of a full disk, or of a place or a name that the user has to change.
_STORAGE_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENAMETOOLONG}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"specbound.cli.{cmd_name}").command if cmd_name in _SUMMARIES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="specbound")
def _specbound() -> None:
    """Check, typeset and evaluate spectrum-adaptive generalization bounds for Transformers.

    The bounds follow Sakai and Imaizumi (arXiv:2605.07297). Their constants and logarithms are our
    reconstruction, not the paper's wording.

    \b
    Example:
      specbound verify
    """


def _fail(message: str, code: Exit, as_json: bool) -> int:
    if as_json:
        print_json({"error": {"message": message}})
    else:
        # Every later line is indented, so that a newline in a file's name cannot pass for a verdict.
        click.echo("error: " + re.sub(r"\n(?=\S)", "\n  ", message), err=True)
    return code


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    with safe_streams():
        try:
            return _run_command(arguments)
        except OutputFailed as failure:
            if failure.reader_left:
                return 141
            with suppress(OutputFailed):
                _fail(str(failure), Exit.BAD_INPUT, as_json=False)
            return Exit.BAD_INPUT


def _run_command(arguments: Sequence[str]) -> int:
    as_json = "--json" in arguments
    try:
        with _specbound.make_context("specbound", list(arguments) or ["--help"]) as context:
            return int(_specbound.invoke(context) or Exit.OK)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        return _fail(error.format_message(), Exit.BAD_INPUT, as_json)
    except InputError as error:
        return _fail(str(error), Exit.BAD_INPUT, as_json)
    except (KeyboardInterrupt, click.Abort):
        return 130
    except OutputFailed:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _STORAGE_ERRORS:
            return _fail(
                f"cannot use {error.filename or 'the disk'}: {error.strerror}", Exit.BAD_INPUT, as_json
            )
        traceback.print_exc()
        return _fail(f"a fault in specbound, not in your input: {error!r}", Exit.FAULT, as_json)
