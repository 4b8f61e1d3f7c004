"""`check`: a user's derivation in a .tex or .toml file, step by step."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from specbound import InputError
from specbound._files import read_text
from specbound.checks.claims.decision import DEFAULT_TIMEOUT, checked_timeout
from specbound.checks.claims.derivation_files.report import CheckedStep, FileReport, located

MAX_BYTES = 2_000_000


def check_file(
    path: str | Path,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[CheckedStep], None] | None = None,
    *,
    preamble: str | Path | Iterable[str | Path] = (),
    only: str | None = None,
    assume_defined: bool = False,
    jobs: int | None = None,
    cache: str | Path | None = None,
    searched: Callable[[int, int], None] | None = None,
) -> FileReport:
    """Decide each step of a derivation. `timeout` is per step, and `progress` is told of each verdict.

    The other arguments are for LaTeX, and mean what the options of `specbound check` do. `cache` is a folder
    in which verdicts are kept. `searched` is told how many searches have ended, and how many there are.
    """
    checked_timeout(timeout)
    preambles = [Path(each) for each in ([preamble] if isinstance(preamble, str | Path) else preamble)]
    suffix, progress = Path(path).suffix.lower(), progress or (lambda step: None)
    if suffix == ".toml":
        if preambles or only is not None or assume_defined:
            raise InputError("--preamble, --only and --assume-defined are for a .tex file")
        return _check_toml(path, timeout, progress)
    if suffix != ".tex":
        raise InputError(f"{path}: a derivation is a .tex or a .toml file")
    from specbound.checks.claims.papers.reporting import Project

    project = Project(Path(path), timeout, preambles, only)
    folder = None if cache is None else Path(cache)
    report = project.check(jobs, folder, assume_defined, searched or (lambda done, total: None))
    for step in report.steps:
        progress(step)
    return report


def _check_toml(path: str | Path, timeout: float, progress: Callable[[CheckedStep], None]) -> FileReport:
    from specbound.checks.claims.derivation_files.toml_file import check_toml

    text, steps = read_text(path, MAX_BYTES), []
    with located(str(path)):
        for step in check_toml(text, timeout):
            steps.append(replace(step, file=str(path)))
            progress(steps[-1])
    return FileReport(tuple(steps), ())
