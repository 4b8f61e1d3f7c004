"""How much of real papers `check` reads and proves, and how it does on the labelled short documents.

    python benchmarks/papers.py FOLDER [--read-only] [--list WORD ...]

FOLDER holds LaTeX projects. If it has a `papers.jsonl`, each line names a `file` and may give a `preamble`
(a list), both relative to the folder. Otherwise every file with a `\\begin{document}` is checked. A
folder with a `labels.jsonl`, such as tests/data/proofs, is scored against its labels.
"""

import argparse
import json
import resource
import tempfile
import time
from collections import Counter
from pathlib import Path

from specbound import InputError
from specbound.checks.claims.decision import DEFAULT_TIMEOUT
from specbound.checks.claims.derivation_files.report import FileReport
from specbound.checks.claims.papers.cache import default_folder
from specbound.checks.claims.papers.reporting import Project
from specbound.checks.claims.worker import shared_worker


def listed(folder: Path) -> list[dict]:
    for name in ("papers.jsonl", "labels.jsonl"):
        if (folder / name).exists():
            rows = map(json.loads, (folder / name).read_text().splitlines())
            return [row for row in rows if row["file"].endswith(".tex")]
    mains = (path for path in sorted(folder.rglob("*.tex")) if rb"\begin{document}" in path.read_bytes())
    return [{"file": str(path.relative_to(folder))} for path in mains]


def reading(project: Project) -> Counter:
    """A relation is a sign in a display. It is read if it became a step, or a formula of the context."""
    context = sum(len(fact.links) for fact in project.context_read() if fact.is_displayed)
    steps = len(project.steps) - len(project.checker.refusals.keys() & set(project.steps))
    return Counter(relations=project.displayed_relations, read=context + steps, steps=steps)


def verdicts(report: FileReport) -> Counter:
    counts = Counter(step.word for step in report.steps)
    proved = [step for step in report.steps if step.status == "proved"]
    counts["of which from unproved claims"] = sum(
        any(each.is_on_trust for each in step.uses) for step in proved
    )
    counts["seconds of search"] = round(sum(step.verdict.seconds for step in report.steps))
    return counts


def scored(report: FileReport, label: dict) -> Counter:
    if "exits" in label:
        code = 1 if any(step.status == "refuted" for step in report.steps) else 0 if report.ok else 3
        return Counter({"wrong verdicts": code not in label["exits"]})
    false_line = label.get("wrong_line", label.get("line"))
    false = [step for step in report.steps if step.line == false_line]
    true = [step for step in report.steps if step.line != false_line]
    return Counter(
        {
            "true steps": label.get("steps", len(true) + 1) - (false_line is not None),
            "true steps proved": sum(step.status == "proved" for step in true),
            "true steps suspect": sum(step.word == "suspect" for step in true),
            "slips": false_line is not None,
            "slips flagged": any(step.is_flagged for step in false),
            "wrong verdicts": sum(step.status == "proved" for step in false)
            + sum(step.status == "refuted" for step in true),
        }
    )


def line(name: str, counts: Counter) -> str:
    return f"{name}: " + ", ".join(
        f"{count} {what}" for what, count in counts.items() if count or what == "wrong verdicts"
    )


def scaling() -> None:
    """Processor time to read a paper of lemmas, and a list of definitions, at two sizes."""
    lemma = (
        r"\begin{lemma} Let $x, g \in \mathbb{R}^d$ and $\eta > @$. \end{lemma} \begin{proof} We have"
        r"\[ \|x - \eta g\|^2 = \|x\|^2 - 2\eta \langle x, g \rangle + \eta^2 \|g\|^2 \le @ \|x\|^2. \] "
        r"\end{proof}"
    )
    definition = r"Define \[ a_{@} := x + @. \] Then \[ a_{@} > x. \]"
    for name, unit in [("lemmas", lemma), ("definitions", definition)]:
        for count in (50, 500):
            with tempfile.TemporaryDirectory() as folder:
                path, start = Path(folder, "main.tex"), time.process_time()
                path.write_text("\n".join(unit.replace("@", str(count + number)) for number in range(count)))
                Project(path, DEFAULT_TIMEOUT).unread()
            print(f"{count} {name}: {time.process_time() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, nargs="?", help="without one, time the reading at two sizes")
    parser.add_argument("--read-only", action="store_true", help="count what is read, and search nothing")
    parser.add_argument(
        "--list", nargs="+", default=[], metavar="WORD", help="print the steps that are refuted, suspect, ..."
    )
    parser.add_argument("--match", default="", help="only the files with this in their name")
    parser.add_argument(
        "--seconds", type=float, help="processor time for each step, whatever the file's length"
    )
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--cache", action="store_true", help="use the cache of verdicts")
    options = parser.parse_args()
    if options.folder is None:
        return scaling()
    total, start = Counter(), time.monotonic()
    for row in (row for row in listed(options.folder) if options.match in row["file"]):
        preambles = [options.folder / name for name in row.get("preamble", ())]
        try:
            project = Project(
                options.folder / row["file"], DEFAULT_TIMEOUT, preambles, seconds=options.seconds
            )
            counts = reading(project)
            if not options.read_only:
                report = project.check(
                    options.jobs, default_folder() if options.cache else None, True, lambda *_: None
                )
                counts.update(verdicts(report))
                counts.update(scored(report, row) if row.keys() & {"exits", "wrong_line", "line"} else {})
                for step in (step for step in report.steps if step.word in options.list):
                    print(step)
        except InputError as error:
            print(error)
            continue
        print(line(row["file"], counts), flush=True)
        total.update(counts)
    shared_worker().stop()
    print(line("total", total))
    megabytes = [
        resource.getrusage(who).ru_maxrss // 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    ]
    print(
        f"{total['read'] / max(total['relations'], 1):.0%} read, in {time.monotonic() - start:.0f} s; peak "
        f"{megabytes[0]} MB, and {megabytes[1]} MB in a search process"
    )


if __name__ == "__main__":
    main()
