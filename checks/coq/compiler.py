"""Running coqc on the modules of a project, side by side where their imports allow."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from specbound import InputError
from specbound.checks.coq.project import OPTIONS
from specbound.checks.coq.sources import imports

_INSTALL = (
    "On Debian or Ubuntu: sudo apt-get install --no-install-recommends coq libcoq-coquelicot "
    "libcoq-interval. With opam: opam install coq-coquelicot coq-interval"
)
_MAX_PROCESSES = 4
_MAX_MESSAGE = 600


def _run(coqc: str, folder: Path, module: str) -> subprocess.CompletedProcess[str]:
    subcommand = ["compile"] if Path(coqc).stem == "rocq" else []
    command = [coqc, *subcommand, *OPTIONS, "-noglob", f"{module}.v"]
    try:
        return subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise InputError(f"cannot run {coqc}: {error.strerror}. {_INSTALL}") from error


@cache
def _probe(coqc: str) -> None:
    with tempfile.TemporaryDirectory(prefix="specbound-coq-") as folder:
        Path(folder, "Probe.v").write_text("From Coquelicot Require Markov.\nFrom Interval Require Xreal.\n")
        result = _run(coqc, Path(folder), "Probe")
    if result.returncode:
        said = " ".join(result.stderr.split())[-_MAX_MESSAGE:]
        raise InputError(f"{coqc} cannot load the libraries Coquelicot and Interval: {said} {_INSTALL}")


def require_coq() -> str:
    """The path of coqc, or of rocq. Raises `InputError`, saying what to install, if anything is missing."""
    coqc = shutil.which("coqc") or shutil.which("rocq")
    if coqc is None:
        raise InputError(f"Coq is not installed: there is no coqc or rocq on the PATH. {_INSTALL}")
    _probe(os.path.abspath(coqc))
    return os.path.abspath(coqc)


@dataclass(frozen=True)
class Failure:
    """`statement` is the lemma, theorem or definition in which coqc stopped, if it said where."""

    module: str
    statement: str | None
    message: str


def _failure(module: str, text: str, result: subprocess.CompletedProcess[str]) -> Failure:
    place = re.search(r'^File "[^"]*", line (\d+),.*\nError:', result.stderr, re.MULTILINE)
    if place is None:
        detail = " ".join(result.stderr.split())[-_MAX_MESSAGE:]
        return Failure(
            module, None, f"{module}.v: coqc stopped with status {result.returncode}. {detail}".strip()
        )
    before = "\n".join(text.split("\n")[: int(place[1])])
    statements = re.findall(
        r"^(?:Lemma|Theorem|Definition|\(\*\* \* Certificate of) (\S+)", before, re.MULTILINE
    )
    # Coq lists every fact in scope before it says what is wrong.
    detail = re.sub(
        r"(?s)^\s*In environment.*?\n(?=The |Unable|Cannot|Illegal)", "", result.stderr[place.end() :]
    )
    detail = " ".join(detail.split())
    detail = detail if len(detail) <= _MAX_MESSAGE else f"{detail[:_MAX_MESSAGE]}..."
    return Failure(module, statements[-1] if statements else None, f"{module}.v: {detail}")


class Compiler:
    """Compiles in a private folder, and again only what has changed since it compiled it there."""

    def __init__(self, folder: Path) -> None:
        self.outputs: dict[str, str] = {}
        self._coqc, self._folder = require_coq(), folder
        self._compiled: dict[str, str] = {}

    def compile(self, modules: Mapping[str, str], progress: Callable[[str], None]) -> list[Failure]:
        """Compile every module whose imports compile. `outputs` then holds what each one printed."""
        self._forget_changed(modules)
        waiting = {
            module: set(imports(text)) for module, text in modules.items() if module not in self._compiled
        }
        running: dict[Future[subprocess.CompletedProcess[str]], str] = {}
        failures: list[Failure] = []
        processes = min(os.cpu_count() or 1, _MAX_PROCESSES)
        with ThreadPoolExecutor(processes) as pool:
            while True:
                ready = [module for module in waiting if waiting[module] <= self._compiled.keys()]
                # Nothing is queued, so that an interrupt does not have to wait for more to run.
                for module in ready[: processes - len(running)]:
                    del waiting[module]
                    (self._folder / f"{module}.v").write_text(modules[module], encoding="utf-8")
                    running[pool.submit(_run, self._coqc, self._folder, module)] = module
                if not running:
                    return failures
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    module, result = running.pop(future), future.result()
                    if result.returncode:
                        failures.append(_failure(module, modules[module], result))
                    else:
                        self._compiled[module], self.outputs[module] = modules[module], result.stdout
                        done = len(modules.keys() & self._compiled)
                        progress(f"Coq accepted {module}.v ({done} of {len(modules)})")

    def _forget_changed(self, modules: Mapping[str, str]) -> None:
        # A module is compiled after its imports, so one pass in that order reaches all that are stale.
        for module, text in list(self._compiled.items()):
            if modules.get(module, text) != text or not set(imports(text)) <= self._compiled.keys():
                del self._compiled[module], self.outputs[module]
