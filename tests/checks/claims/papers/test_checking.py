import json

import pytest

from specbound import InputError
from specbound.checks import check_file


@pytest.fixture
def check(tmp_path):
    def run(*lines, **options):
        path = tmp_path / "main.tex"
        path.write_text("\n".join(lines))
        return check_file(path, options.pop("timeout", 20), **{"jobs": 1, **options})

    return run


def words(report):
    return [step.word for step in report.steps]


def test_a_witness_refutes_only_when_all_was_understood(check):
    assert words(check(r"Let $x > 0$. \[ x^2 \le x \]")) == ["refuted"]
    (step,) = check(r"Let $x > 0$ be the gain of the filter. \[ x^2 \le x \]").steps
    assert (step.word, step.status, step.verdict.reason) == ("suspect", "unknown", "context")
    assert step.verdict.witness


def test_a_comment_overrules_the_prose(check):
    assert words(check("Let $x$ be the gain of the filter.", "% assume: x > 0", r"\[ x^2 \le x \]")) == [
        "refuted"
    ]


def test_what_is_taken_for_granted_is_listed(check):
    (step,) = check(r"\[ \frac{2x}{x} = 2 \]").steps
    assert (step.word, step.verdict.reason, step.provided) == (
        "holds where defined",
        "undefined",
        ("x != 0",),
    )
    assert words(check(step.suggestion, r"\[ \frac{2x}{x} = 2 \]")) == ["proved"]
    (step,) = check(r"\[ \frac{2x}{x} = 2 \]", assume_defined=True).steps
    assert (step.status, step.provided) == ("proved", ("x != 0",))


def test_a_sign_is_never_granted(check):
    report = check(r"Let $a \le b$. \[ \frac{a}{c} \le \frac{b}{c} \]", assume_defined=True)
    assert words(report) == ["refuted"]


@pytest.mark.parametrize("first", [r"\[ (a+b)^2 \le a^2 + b^2 \]", r"Clearly $(a+b)^2 \le a^2 + b^2$."])
def test_a_false_claim_is_no_premise(check, first):
    assert check("Let $a, b > 0$.", first, r"So \[ (a+b)^2 - 1 \le a^2 + b^2 \]").steps[-1].is_flagged


@pytest.mark.parametrize(("bound", "status"), [("1", "proved"), ("2", "unknown")])
def test_a_lemma_is_used_where_its_hypotheses_hold(check, bound, status):
    report = check(
        r"\begin{lemma}\label{a} If $0 \le u \le 1$, then $g(u) \le 2u$. \end{lemma}",
        rf"\begin{{lemma}} Let $0 \le v \le {bound}$. \end{{lemma}}",
        r"\begin{proof} By Lemma~\ref{a}, \[ g(v) \le 3v \] \end{proof}",
        timeout=60 if status == "proved" else 2,
    )
    (step,) = report.steps
    assert step.status == status
    assert [(each.line, each.proved) for each in step.uses if each.role == "claim"] == [(1, False)] * (
        status == "proved"
    )


def test_contradictory_premises_prove_nothing(check):
    (step,) = check(r"Let $x > 1$ and suppose $x < 0$. \[ x > 5 \]").steps
    assert step.status == "unknown" and "contradict" in step.verdict.detail


def test_only_decides_some_lines_and_reads_all(check):
    report = check("Let $x > 1$.", r"\[ x < 0 \]", r"\[ x^2 > 1 \]", only="main.tex:3-3")
    assert [(step.line, step.status) for step in report.steps] == [(3, "proved")]
    with pytest.raises(InputError, match="none of the files"):
        check(r"\[ 1 < 2 \]", only="other.tex")


def test_an_edit_rechecks_only_what_it_touches(check, tmp_path):
    def searches(last):
        totals = [0]
        check(
            r"\[ x < x + 1 \]", last, cache=tmp_path / "cache", searched=lambda _, total: totals.append(total)
        )
        return totals[-1]

    assert [searches(r"\[ y < y + 1 \]"), searches(r"\[ y < y + 1 \]"), searches(r"\[ y < y + 2 \]")] == [
        2,
        0,
        1,
    ]


def test_a_cached_proof_is_replayed(check, tmp_path):
    lines, folder = (r"\[ x < x + 1 \]", r"\[ y + 1 < y \]"), tmp_path / "cache"
    check(*lines, cache=folder)
    entries = [path.read_text() for path in folder.iterdir()]
    proof = next(entry for entry in entries if json.loads(entry)["kind"] == "proved")
    for damage in (proof, "{", "[]", json.dumps({"version": 1, "kind": "proved"})):
        for path in folder.iterdir():
            path.write_text(damage)
        assert words(check(*lines, cache=folder)) == ["proved", "refuted"]


def test_several_processes_give_the_same_verdicts(check):
    lines = [rf"\[ x_{number} + {number} > x_{number} \]" for number in range(6)]
    assert words(check(*lines, jobs=2)) == ["refuted", *["proved"] * 5]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\|\cdot\|$ be an arbitrary norm. \[ \|x+y\|^2 = \|x\|^2 + 2\langle x, y \rangle + \|y\|^2 \]",
        r"All logarithms are in base 2. Let $x > 0$. \[ \log(1 + x) \le x \]",
        r"Let $z$ be a complex number. \[ z^2 \ge 0 \]",
        r"Let \[ m(x) = \min_{u} u^2 \quad \text{s.t.} \quad u \ge x. \] Then \[ m(1) = m(2) \]",
        r"The case $x \le 1$ is trivial, so \[ x^3 \le 1 \]",
        r"Let $a_T = 0$. Then \[ \sum_{t=1}^T a_t = 0 \]",
    ],
)
def test_a_step_that_holds_only_as_misread_is_not_proved(check, text):
    assert check(text, timeout=3, assume_defined=True).steps[-1].status != "proved"


def test_a_letter_that_ends_a_sum_nearby_counts_something(check):
    mean = r"Let $S = \sum_{i=1}^n x_i$ and $a \le b$."
    (step,) = check(mean, r"\[ a/n \le b/n \]", assume_defined=True).steps
    assert step.status == "proved" and "1 <= n" in step.provided
