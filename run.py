#!/usr/bin/env python3
"""Run specbound from a clone, with nothing installed but Python.

    python3 run.py verify        any specbound command
    python3 run.py test [ARGS]   the test suite; ARGS go to pytest

The first run makes `.venv` and installs the versions pinned in `constraints.txt`.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
FAULT = 70


def set_up(description: str, *command: object) -> None:
    # Whatever setting up prints goes to stderr, so that `--json` keeps stdout to itself.
    if subprocess.run([str(part) for part in command], stdout=sys.stderr).returncode:
        print(f"error: could not {description}; the lines above say why", file=sys.stderr)
        sys.exit(FAULT)


def install(extras: str) -> None:
    """Install the project once for each state of its requirements and each place of the clone."""
    requirements = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    fingerprint = hashlib.sha256(b"".join([*requirements, bytes(ROOT), extras.encode()])).hexdigest()
    stamp = VENV / f"installed-{fingerprint[:16]}"
    if stamp.exists() and PYTHON.exists():
        return
    print(f"Installing specbound{extras} into {VENV}. This happens once.", file=sys.stderr)
    if not PYTHON.exists() or not any(VENV.glob("installed-*")):
        set_up("make a virtual environment", sys.executable, "-m", "venv", "--clear", VENV)
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    # Compiling all of torch and transformers ahead takes longer than the tests spend on the parts they use.
    compiles_on_demand = bool(extras) and not sys.dont_write_bytecode
    options = ("--no-compile",) * compiles_on_demand + ("-c", ROOT / "constraints.txt")
    set_up("install the dependencies", *pip, *options, "-e", f"{ROOT}{extras}")
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        print("error: specbound needs Python 3.11 or later", file=sys.stderr)
        return FAULT
    testing = arguments[:1] == ["test"]
    install("[test,torch]" if testing else "")
    # -P keeps the clone's folders, such as `theory`, off the import path.
    program = ["pytest", "-n", "auto", *arguments[1:]] if testing else ["specbound", *arguments]
    try:
        return subprocess.run([str(PYTHON), "-P", "-m", *program], cwd=ROOT if testing else None).returncode
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
