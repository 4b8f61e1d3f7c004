"""`check`: a user's derivation in a .tex or .toml file, step by step."""

from collections.abc import Callable
from pathlib import Path

from specbound import InputError
from specbound._files import read_text
from specbound.checks.claims.decision import DEFAULT_TIMEOUT, checked_timeout
from specbound.checks.claims.derivation_files.report import CheckedStep, FileReport
from specbound.checks.claims.derivation_files.tex_file import check_tex
from specbound.checks.claims.derivation_files.toml_file import check_toml

MAX_BYTES = 2_000_000


def check_file(
    path: str | Path, timeout: float = DEFAULT_TIMEOUT, progress: Callable[[CheckedStep], None] | None = None
) -> FileReport:
    """Decide each step of a derivation. `timeout` is per step, and `progress` is told of each verdict."""
    checked_timeout(timeout)
    checker = {".tex": check_tex, ".toml": check_toml}.get(Path(path).suffix.lower())
    if checker is None:
        raise InputError(f"{path}: a derivation is a .tex or a .toml file")
    text, steps, unread = read_text(path, MAX_BYTES), [], []
    try:
        for found in checker(text, timeout):
            if isinstance(found, CheckedStep):
                steps.append(found)
                if progress:
                    progress(found)
            else:
                unread.append(found)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return FileReport(tuple(steps), tuple(sorted(set(unread))))
