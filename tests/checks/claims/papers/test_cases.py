"""The labelled short documents of tests/data. benchmarks/papers.py gives their full scores."""

import json
from pathlib import Path

import pytest

from specbound import InputError
from specbound.checks import check_file

DATA = Path(__file__).parents[3] / "data"


def labels(folder):
    rows = map(json.loads, (DATA / folder / "labels.jsonl").read_text().splitlines())
    return [pytest.param(DATA / folder / row["file"], row, id=row["file"]) for row in rows]


@pytest.mark.parametrize(("path", "label"), labels("snares"))
def test_no_snare_is_proved(path, label):
    report = check_file(path, 2, only=f"{path}:{label['line']}", assume_defined=True, jobs=1)
    assert [step.status != "proved" for step in report.steps] == [True]


@pytest.mark.parametrize(("path", "label"), labels("misreadings"))
def test_no_file_is_misread(path, label):
    try:
        report = check_file(path, 2, jobs=1)
    except InputError:
        code = 2
    else:
        code = 1 if any(step.status == "refuted" for step in report.steps) else 0 if report.ok else 3
    assert code in label["exits"]


@pytest.mark.parametrize(
    ("path", "label"),
    [each for each in labels("proofs") if each.id in ("02.tex", "11.tex", "24.tex", "30.tex")],
)
def test_short_proofs_are_proved_but_for_their_slip(path, label):
    steps = check_file(path, 60, assume_defined=True, jobs=1).steps
    assert len(steps) == label["steps"]
    assert all(
        step.is_flagged if step.line == label["wrong_line"] else step.status == "proved" for step in steps
    )
