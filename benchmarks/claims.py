"""How many labelled claims specbound, sympy, z3 and cvc5 decide, side by side, as a Markdown table.

    python benchmarks/claims.py
    python benchmarks/claims.py tests/data/held_out_claims.jsonl --solvers specbound --verbose

It needs the `benchmarks` extra and a Unix system. It exits 1 if specbound gives a wrong verdict, decides
less than 90% of a file, or has a median above 0.1 s. baselines.py says how the others are asked.
"""

import argparse
import json
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from baselines import ask_cvc5, ask_sympy, ask_z3

from specbound import InputError
from specbound.checks.claims.api import prove
from specbound.checks.claims.decision import decide
from specbound.checks.claims.task import ProofTask
from specbound.theory.logic.problem import Problem
from specbound.theory.syntax.reading import read_problem

CLAIMS = Path(__file__).parents[1] / "tests" / "data" / "claims.jsonl"
BASELINES = {"sympy": ask_sympy, "z3": ask_z3, "cvc5": ask_cvc5}
LEAST_SHARE, LONGEST_MEDIAN = 0.9, 0.1


class Answer(NamedTuple):
    truth: bool | None
    seconds: float


def ask_specbound(row: dict[str, Any], timeout: float, repairs: bool) -> bool | None:
    given = row["claim"], row["assume"], row.get("constants", ())
    verdict = prove(*given, timeout) if repairs else decide(ProofTask(read_problem(*given)), timeout, False)
    return {"proved": True, "refuted": False}.get(verdict.status)


def _reply(ask: Callable[[Problem], bool | None], problem: Problem, pipe: Connection) -> None:
    try:
        pipe.send(ask(problem))
    except Exception:  # Each library raises all sorts of errors on what it cannot do.
        pipe.send(None)


def ask_baseline(solver: str, row: dict[str, Any], timeout: float) -> bool | None:
    """In a forked process, since no library can be trusted to stop."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    problem = read_problem(row["claim"], row["assume"], row.get("constants", ()))
    process = context.Process(target=_reply, args=(BASELINES[solver], problem, sender))
    process.start()
    try:
        return receiver.recv() if receiver.poll(timeout) else None
    finally:
        process.kill()
        process.join()


def run(solver: str, rows: list[dict[str, Any]], options: argparse.Namespace) -> list[Answer]:
    # Starting up is not charged to the first claim, for any solver.
    if solver == "specbound":
        prove("1 <= 2 + x", "x >= 0")
    else:
        import_module(solver)
        import_module("specbound.theory.syntax.sympy_bridge")
    answers = []
    for row in rows:
        start = time.perf_counter()
        try:
            if solver == "specbound":
                truth = ask_specbound(row, options.timeout, repairs=not options.no_repairs)
            else:
                truth = ask_baseline(solver, row, options.timeout)
        except InputError:
            truth = None
        answers.append(Answer(truth, time.perf_counter() - start))
        outcome = "undecided" if truth is None else "right" if truth == row["truth"] else "WRONG"
        if options.verbose or outcome == "WRONG":
            print(f"{solver:9} {row['id']:20} {outcome:9} {answers[-1].seconds:5.2f} s", file=sys.stderr)
    return answers


def report(path: Path, solver: str, rows: list[dict[str, Any]], answers: list[Answer]) -> bool:
    """Print one row of the table, and say whether it meets the targets."""
    pairs = [(answer.truth, row["truth"]) for answer, row in zip(answers, rows, strict=True)]
    proved, refuted = pairs.count((True, True)), pairs.count((False, False))
    wrong = pairs.count((True, False)) + pairs.count((False, True))
    true, share = sum(row["truth"] for row in rows), (proved + refuted) / len(rows)
    median = statistics.median(answer.seconds for answer in answers)
    cells = [path.name, solver, f"{proved + refuted} of {len(rows)} ({share:.0%})", f"{proved} of {true}"]
    cells += [f"{refuted} of {len(rows) - true}", str(wrong), f"{median:.3f} s"]
    print(f"| {' | '.join(cells)} |", flush=True)
    return not wrong and share >= LEAST_SHARE and median <= LONGEST_MEDIAN


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    solvers = ["specbound", *BASELINES]
    parser.add_argument("files", nargs="*", type=Path, default=[CLAIMS], help="labelled claims, one a line")
    parser.add_argument("--solvers", nargs="+", choices=solvers, default=solvers)
    parser.add_argument("--timeout", type=float, default=5, help="seconds for each claim (default: 5)")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the claims whose id holds this text")
    parser.add_argument("--verbose", action="store_true", help="a line for each claim, on stderr")
    parser.add_argument(
        "--no-repairs", action="store_true", help="stop at the verdict, as the other solvers do"
    )
    options = parser.parse_args()
    print("| claims | solver | decided rightly | true, proved | false, refuted | wrong | median |")
    print("| --- " * 7 + "|")
    met = True
    for path in options.files:
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
        rows = [row for row in rows if options.only in row["id"]]
        if not rows:
            parser.error(f"no claim in {path} is selected")
        for solver in options.solvers:
            answers = run(solver, rows, options)
            label = f"{solver}, no repairs" if solver == "specbound" and options.no_repairs else solver
            met &= report(path, label, rows, answers) or solver != "specbound"
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
