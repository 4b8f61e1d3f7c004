"""The work that the proof search spends on each true claim of the benchmark.

    python benchmarks/work.py            # compare with benchmarks/work.txt
    python benchmarks/work.py --write    # record, so that retuning the prover shows as a diff
    python benchmarks/work.py --open     # also try the open claims, which take as long as all the others

Work is counted, not timed, so it is the same on every machine. The kernel checks each proof. It exits 1 if a
claim that is recorded as proved is not proved.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from specbound.checks.kernel import Ledger
from specbound.checks.tactics import find_proof
from specbound.theory.syntax.reading import read_problem

RECORD = Path(__file__).with_suffix(".txt")
DATA = Path(__file__).parents[1] / "tests" / "data"
FILES = [DATA / f"{stem}claims.jsonl" for stem in ("", "fresh_", "held_out_", "library_")]
# A few seconds' worth.
LIMIT = 80_000
OPEN = "open"


def work_on(row: dict[str, Any]) -> str:
    problem = read_problem(row["claim"], row["assume"], row.get("constants", ()))
    search = find_proof(problem, float("inf"), work=LIMIT)
    if search.proof is None:
        return OPEN
    Ledger().admit(search.proof)
    return str(search.work)


def has_changed(before: str | None, now: str) -> bool:
    if before is None or OPEN in (before, now):
        return before != now
    return not int(before) / 2 - 500 <= int(now) <= 2 * int(before) + 500


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="*", type=Path, default=FILES, help="labelled claims, one a line")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the claims whose id holds this text")
    parser.add_argument("--open", action="store_true", help="also the claims that are recorded as open")
    parser.add_argument("--write", action="store_true", help="record the counts")
    options = parser.parse_args()
    recorded = dict(line.rsplit(" ", 1) for line in RECORD.read_text(encoding="utf-8").splitlines())
    counts = {}
    for path in options.files:
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            name = f"{path.stem}/{row['id']}"
            if row["truth"] and options.only in row["id"] and (options.open or recorded.get(name) != OPEN):
                start = time.process_time()
                counts[name] = work_on(row)
                if has_changed(recorded.get(name), counts[name]):
                    seconds = time.process_time() - start
                    print(
                        f"{name}: {recorded.get(name)} -> {counts[name]} ({seconds:.2f} s of CPU)", flush=True
                    )
    lost = [name for name, count in counts.items() if count == OPEN != recorded.get(name, OPEN)]
    spent = [int(count) for count in counts.values() if count != OPEN]
    print(f"{len(spent)} of {len(counts)} proved, with {sum(spent):,} units of work; {len(lost)} lost")
    if options.write:
        lines = [f"{name} {count}\n" for name, count in sorted((recorded | counts).items())]
        RECORD.write_text("".join(lines), encoding="utf-8")
    return 1 if lost else 0


if __name__ == "__main__":
    # The order of a set steers the search, so hashes are fixed, as they are in the search process.
    if os.environ.get("PYTHONHASHSEED") != "0":
        os.execve(sys.executable, sys.orig_argv, {**os.environ, "PYTHONHASHSEED": "0"})
    sys.exit(main())
