"""The entry point. It imports late, so that a search process can load while this one does."""

import gc
import io
import sys
from collections.abc import Sequence
from contextlib import suppress

from specbound._garbage import collect_rarely

# These make many small objects. The garbage of the others may be whole matrices, and must not pile up.
_SYMBOLIC_COMMANDS = frozenset(("prove", "check", "recheck", "verify", "regimes", "latex"))


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    from specbound.cli import dispatch

    return dispatch.run(arguments)


def _start_the_search_process(arguments: Sequence[str]) -> None:
    if len(arguments) > 1 and arguments[0] == "prove" and {"-h", "--help"}.isdisjoint(arguments):
        from specbound.checks.claims.worker import shared_worker

        # If it cannot start, the command tries again and reports why.
        with suppress(OSError):
            shared_worker().start()


def main() -> None:
    if not _SYMBOLIC_COMMANDS.isdisjoint(sys.argv[1:2]):
        collect_rarely()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    _start_the_search_process(sys.argv[1:])
    code = run(sys.argv[1:])
    # Python would otherwise search all objects for garbage, several times, on its way out.
    gc.freeze()
    sys.exit(code)
