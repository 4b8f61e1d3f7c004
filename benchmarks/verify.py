"""Time and memory of `specbound verify`, against 30 s and 1 GB on two cores. Needs Linux.

Run it as `python benchmarks/verify.py`.
"""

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


def main() -> int:
    samples, finished = [0.0], threading.Event()

    def watch() -> None:
        while not finished.wait(0.1):
            with suppress(OSError):
                samples.append(descendants_mib(os.getpid()))

    threading.Thread(target=watch, daemon=True).start()
    run = measure([*SPECBOUND, "verify"])
    finished.set()
    peak = max(run.peak_mib, *samples)
    print(f"verify: exit {run.exit_code}, {run.seconds:.1f} s, {run.cpu_seconds:.1f} CPU s, {peak:.0f} MiB")
    return int(run.exit_code != 0 or run.seconds > 30 or peak * 2**20 > 10**9)


if __name__ == "__main__":
    sys.exit(main())
