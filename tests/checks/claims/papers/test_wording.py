"""Short documents whose wording decides a step. Their labels are model-labelled."""

import json
from pathlib import Path

import pytest

from specbound.checks import check_file

FOLDER = Path(__file__).parents[3] / "data" / "more_snares"
LABELS = [json.loads(row) for row in (FOLDER / "labels.jsonl").read_text().splitlines()]
FALSE_LINES = {label["file"]: label["false_line"] for label in LABELS if label["false_line"]}
TRUE_FILES = [label["file"] for label in LABELS if not label["false_line"]]


@pytest.mark.parametrize("name", FALSE_LINES)
def test_a_false_display_is_accounted_for_and_not_proved(name):
    path, line = FOLDER / name, FALSE_LINES[name]
    report = check_file(path, 2, only=f"{path}:{line}", assume_defined=True, jobs=1)
    is_refused = any(each.line == line and each.blocking for each in report.unread)
    assert report.steps or is_refused
    assert all(step.status != "proved" for step in report.steps)


@pytest.mark.parametrize("name", TRUE_FILES)
def test_hypotheses_in_words_prove_their_steps(name):
    steps = check_file(FOLDER / name, 60, assume_defined=True, jobs=1).steps
    assert {step.status for step in steps} == {"proved"}


@pytest.mark.parametrize(
    "proof",
    [
        r"We have \[ x^2 \le x . \] Here we assumed that $x \le 1$.",
        r"We have \[ x^2 \le x . \] The last step is valid for $x \le 1$.",
        r"We have \[ x^2 \le x , \] provided the input is normalized.",
        r"We have \[ Regret \le 2 \sqrt{x} . \]",
    ],
)
def test_a_step_that_the_text_may_make_true_is_not_refuted(tmp_path, proof):
    path = tmp_path / "paper.tex"
    path.write_text(
        rf"\begin{{lemma}}Let $x > 0$. It is small.\end{{lemma}}\begin{{proof}}{proof}\end{{proof}}"
    )
    assert [step.status for step in check_file(path, 2, jobs=1).steps] == ["unknown"]
