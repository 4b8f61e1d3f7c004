"""Time and memory of `specbound verify`, summed over its processes, as a Markdown table.

    python benchmarks/verify.py

It needs Linux and Coq. The targets are for two cores, and it exits 1 if one is missed.
"""

import math
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from measure import SPECBOUND, measure


def descendants_mib(pid: int) -> float:
    """The resident memory of all the processes below this one, added up."""
    total = 0.0
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # A process may end while it is being read.
            for child in listing.read_text().split():
                pages = int(Path(f"/proc/{child}/statm").read_text().split()[1])
                total += pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + descendants_mib(int(child))
    return total


def within(arguments: str, seconds: float = math.inf, gigabytes: float = math.inf) -> bool:
    samples, finished = [0.0], threading.Event()

    def watch() -> None:
        while not finished.wait(0.1):
            with suppress(OSError):
                samples.append(descendants_mib(os.getpid()))

    threading.Thread(target=watch, daemon=True).start()
    run = measure([*SPECBOUND, *arguments.split()])
    finished.set()
    peak = max(run.peak_mib, *samples)
    met = run.exit_code == 0 and run.seconds <= seconds and peak * 2**20 <= gigabytes * 10**9
    target = ", ".join(
        f"{limit} {unit}" for limit, unit in ((seconds, "s"), (gigabytes, "GB")) if limit < math.inf
    )
    outcome = f"exit {run.exit_code}" if run.exit_code else target and ("met" if met else "MISSED")
    print(
        f"| `{arguments}` | {run.seconds:.0f} | {run.cpu_seconds:.0f} | {peak:.0f} | {target} | {outcome} |"
    )
    return met


def main() -> int:
    print("| command | seconds | CPU seconds | MiB | target | |\n" + "| --- " * 6 + "|")
    met = [within("verify", 30, 1), within("verify --search"), within("verify --coq", 180)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
