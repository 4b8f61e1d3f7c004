"""The entry point: finds the command, and turns every failure into its exit code."""

import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

import click

from specbound import InputError, __version__
from specbound.cli.output import Exit, print_json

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
        click.echo(f"error: {message}", err=True)
    return code


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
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
    except BrokenPipeError:
        # Python flushes stdout once more at exit, which would raise again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        traceback.print_exc()
        return _fail(f"a fault in specbound, not in your input: {error!r}", Exit.FAULT, as_json)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
