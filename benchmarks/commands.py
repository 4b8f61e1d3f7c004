"""Whole-process time and peak memory of the main commands, as Markdown tables.

    python benchmarks/commands.py [start-up] [verify] [coq] [depth]

With no argument it runs all four groups. It exits 1 if a target is missed.
"""

import argparse
import shutil
import sys

from measure import SPECBOUND, measure

COVERING = "eval covering p=1 S=4 C=1 B=1 d=64 m=64 K=1000 epsilon=0.1"
# With ρ just above 1 no layer is negligible and no two are alike, which is the slowest case.
GAP = "eval gap N=64 T=128 n=1e9 delta=0.05 p=1 S=8 C_QK=0.25 C_V=0.5001 C_M=1"
DEPTHS = (10, 100, 1_000, 10_000)
# Ten times the depth may take this many times as long, which leaves room for noise but not for L^1.2.
LINEAR_GROWTH = 15


def timed(label: str, arguments: str, seconds: float, mib: float | None = None, repeats: int = 1) -> bool:
    run = measure([*SPECBOUND, *arguments.split()], repeats=repeats)
    met = run.exit_code == 0 and run.seconds <= seconds and (mib is None or run.peak_mib <= mib)
    target = f"{seconds:g} s" + (f", {mib:g} MiB" if mib else "")
    verdict = "met" if met else f"exit {run.exit_code}" if run.exit_code else "MISSED"
    figures = f"{run.seconds:.2f} | {run.cpu_seconds:.2f} | {run.peak_mib:.0f}"
    print(f"| `{label}` | {figures} | {target} | {verdict} |")
    return met


def linear_in_depth(form: str) -> bool:
    runs = [measure([*SPECBOUND, *GAP.split(), f"L={depth}", "--form", form]) for depth in DEPTHS]
    growth = runs[-1].cpu_seconds / runs[-2].cpu_seconds
    met = growth <= LINEAR_GROWTH and not any(run.exit_code for run in runs)
    cells = " | ".join(f"{run.cpu_seconds:.2f} s, {run.peak_mib:.0f} MiB" for run in runs)
    print(f"| `{form}` | {cells} | {growth:.1f} | {'met' if met else 'MISSED'} |")
    return met


def main() -> int:
    known = ["start-up", "verify", "coq", "depth"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP")
    groups = parser.parse_args().groups or known
    if not set(groups) <= set(known):
        parser.error(f"the groups are {', '.join(known)}")

    met = []
    if set(groups) != {"depth"}:
        print(
            "| command | seconds | CPU seconds | peak MiB of one process | target | |\n" + "| --- " * 6 + "|"
        )
    if "start-up" in groups:
        met += [timed("--help", "--help", 0.5, repeats=7), timed("eval covering", COVERING, 0.5, repeats=7)]
    if "verify" in groups:
        met.append(timed("verify", "verify", 30, 1024))
    if "coq" in groups and shutil.which("coqc"):
        met.append(timed("verify --coq", "verify --coq", 300))
    elif "coq" in groups:
        print("| `verify --coq` | | | | 300 s | skipped: no coqc |")
    if "depth" in groups:
        depths = " | ".join(f"L = {depth:,}" for depth in DEPTHS)
        print(
            f"\n| `eval gap`, CPU | {depths} | last ratio | linear |\n" + "| --- " * (len(DEPTHS) + 3) + "|"
        )
        met += [linear_in_depth(form) for form in ("sum", "rss", "integral")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
