"""The share of false claims that the search for counterexamples refutes, and its false alarms.

Usage: python benchmarks/witnesses.py [FILE.jsonl]
"""

import json
import math
import statistics
import sys
import time
from pathlib import Path

from specbound.checks.refutation import refute
from specbound.theory.syntax.reading import read_problem

DEFAULT = Path(__file__).parents[1] / "tests" / "data" / "false_object_claims.jsonl"


def main(path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    quick = found = alarms = 0
    seconds = []
    for row in rows:
        problem = read_problem(row["claim"], row["assume"])
        start = time.process_time()
        is_quick = refute(problem, math.inf, quick=True) is not None
        is_refuted = is_quick or refute(problem, math.inf) is not None
        if row["truth"]:
            alarms += is_refuted
        else:
            quick, found = quick + is_quick, found + is_refuted
            seconds.append(time.process_time() - start)
        if is_refuted == row["truth"]:
            print("false alarm:" if is_refuted else "missed:", row["id"])
    print(f"refuted {found} of {len(seconds)} false claims, {quick} in the quick search")
    print(f"median {statistics.median(seconds or [0]):.3f} CPU seconds")
    print(f"{alarms} false alarms on {len(rows) - len(seconds)} true claims")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DEFAULT)
