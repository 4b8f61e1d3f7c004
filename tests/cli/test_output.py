"""What holds for every command: failed writes exit 2, and users' text cannot steer the terminal."""

import errno
import io
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from specbound.cli.main import run

RELEASED = runpy.run_path(str(Path(__file__).parents[1] / "released" / "surface.py"))
# The first three show that the verdict's own exit code gives way.
QUICK = ["prove x>0", "check comments.tex", "recheck absent.json", "--version", "eval gap --help"]
QUICK += [RELEASED["RUNS"][name] for name in ("verify", "eval-gap", "regimes", "latex", "cover", "certify")]
FORGERY = "\r\x1b[2K\x9b\u202e\nproved: x"


class FullDisk(io.StringIO):
    def flush(self):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    RELEASED["write_inputs"](tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", [*QUICK, "analyze ./bert"])
def test_a_full_disk_exits_2(inputs, capsys, monkeypatch, line):
    monkeypatch.setattr(sys, "stdout", FullDisk())
    assert run([*line.split(), "--json"]) == 2
    assert "error: cannot write to standard output: No space" in capsys.readouterr().err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("stderr_too", [False, True])
def test_the_process_itself_exits_2(stderr_too):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "specbound", "--help"]
        done = subprocess.run(command, stdout=full, stderr=full if stderr_too else subprocess.PIPE)
    assert done.returncode == 2
    assert stderr_too or done.stderr.count(b"\n") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
def test_a_reader_that_left_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-m", "specbound", "--help"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    "line",
    [
        "prove x^2>=0 --certificate {}",
        "prove x^2>=0 --coq-dir {}",
        "recheck certificate.json --coq-dir {}",
        RELEASED["RUNS"]["cover"] + " --plot {}.svg",
        "analyze ./bert --report {}",
    ],
)
def test_an_overlong_name_exits_2(inputs, specbound, line):
    outcome = specbound(*line.format("a" * 300).split())
    assert outcome.code == 2 and "too long" in outcome.err


@pytest.mark.parametrize(
    "line",
    [
        "check {}.tex",
        "recheck {}",
        "prove --batch {}",
        "analyze ./{}",
        "analyze ./bert --report {}",
        "certify {} --data train.npz",
        "certify model.safetensors --data {}",
        "eval gap --spectra {}",
        "eval gap {}=1",
        "latex {}",
        "verify --{}",
        "{}",
    ],
)
def test_an_argument_cannot_forge_a_line(inputs, specbound, line):
    outcome = specbound(*(word.format(FORGERY) for word in line.split()))
    lines = (outcome.out + outcome.err).split("\n")
    assert any("\\x9b" in each for each in lines)
    assert all(each.isprintable() and not each.startswith("proved") for each in lines)
