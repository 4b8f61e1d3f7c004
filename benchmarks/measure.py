"""Time and peak memory of a whole process. Needs a Unix system."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

SPECBOUND = (sys.executable, "-m", "specbound")


@dataclass(frozen=True)
class Measurement:
    """`cpu_seconds` includes the children that it waited for, and `peak_mib` is the largest process."""

    seconds: float
    cpu_seconds: float
    peak_mib: float
    exit_code: int
    output: str


def _once(command: Sequence[str], environment: Mapping[str, str]) -> Measurement:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        # macOS reports bytes, and Linux kibibytes.
        peak_mib = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Measurement(
            seconds, usage.ru_utime + usage.ru_stime, peak_mib, process.returncode, output.read()
        )


def measure(command: Sequence[str], *, repeats: int = 1, env: Mapping[str, str] | None = None) -> Measurement:
    """The run with the median time. `env` adds to the environment.

    A child's peak starts at its parent's size, so call this from a process that has loaded little.
    """
    runs = [_once(command, {**os.environ, **(env or {})}) for _ in range(repeats)]
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]
