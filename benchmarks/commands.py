"""Start-up time, and the growth of `eval gap` with depth, as Markdown tables.

    python benchmarks/commands.py

It exits 1 if a target is missed.
"""

import sys

from measure import SPECBOUND, measure

COVERING = "eval covering p=1 S=4 C=1 B=1 d=64 m=64 K=1000 epsilon=0.1"
# With ρ just above 1 no layer is negligible and no two are alike, which is the slowest case.
GAP = "eval gap N=64 T=128 n=1e9 delta=0.05 p=1 S=8 C_QK=0.25 C_V=0.5001 C_M=1"
START_UP_SECONDS = 0.5
TRIVIAL_PROOF_SECONDS = 0.4
DEPTHS = (10, 100, 1_000, 10_000)
# Ten times the depth may take this many times as long, which leaves room for noise but not for L^1.2.
LINEAR_GROWTH = 15


def starts_quickly(label: str, arguments: str, target: float = START_UP_SECONDS) -> bool:
    run = measure([*SPECBOUND, *arguments.split()], repeats=7)
    met = run.exit_code == 0 and run.seconds <= target
    print(f"| `{label}` | {run.seconds:.2f} | {run.peak_mib:.0f} | {target} | {'met' if met else 'MISSED'} |")
    return met


def linear_in_depth(form: str) -> bool:
    runs = [measure([*SPECBOUND, *GAP.split(), f"L={depth}", "--form", form]) for depth in DEPTHS]
    growth = runs[-1].cpu_seconds / runs[-2].cpu_seconds
    met = growth <= LINEAR_GROWTH and not any(run.exit_code for run in runs)
    cells = " | ".join(f"{run.cpu_seconds:.2f} s, {run.peak_mib:.0f} MiB" for run in runs)
    print(f"| `{form}` | {cells} | {growth:.1f} | {'met' if met else 'MISSED'} |")
    return met


def main() -> int:
    print("| command | seconds | MiB | target, seconds | |\n" + "| --- " * 5 + "|")
    met = [starts_quickly("--help", "--help"), starts_quickly("eval covering", COVERING)]
    met.append(starts_quickly('prove "x^2 >= 0"', "prove x^2>=0", TRIVIAL_PROOF_SECONDS))
    depths = " | ".join(f"L = {depth:,}" for depth in DEPTHS)
    print(f"\n| `eval gap`, CPU | {depths} | last ratio | linear |\n" + "| --- " * (len(DEPTHS) + 3) + "|")
    met += [linear_in_depth(form) for form in ("sum", "rss", "integral")]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
