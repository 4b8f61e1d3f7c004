from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples" / "derivations"


@pytest.fixture
def check(specbound, tmp_path):
    def run(suffix, text):
        path = tmp_path / f"derivation.{suffix}"
        path.write_bytes(text.encode())
        return specbound("check", path, "--json", "--timeout", 120)

    return run


def steps(outcome, *keys):
    return [tuple(step[key] for key in keys) for step in outcome.json["steps"]]


def test_the_sound_example_holds(specbound):
    outcome = specbound("check", EXAMPLES / "bernstein.tex", "--json", "--timeout", 120)
    assert steps(outcome, "line", "status") == [(line, "proved") for line in (17, 18, 20, 29, 30)]
    assert outcome.code == 0 and outcome.json["steps"][1]["id"] == "eq:means"


def test_the_planted_slip_is_found(specbound):
    outcome = specbound("check", EXAMPLES / "slip.tex", "--json", "--timeout", 120)
    assert steps(outcome, "line", "status") == [
        (14, "proved"),
        (15, "proved"),
        (16, "refuted"),
        (17, "proved"),
    ]
    assert outcome.code == 1 and not outcome.json["ok"]


def test_the_kernel_says_which_lemmas_a_step_assumes(specbound):
    outcome = specbound("check", EXAMPLES / "finite_class.toml", "--json", "--timeout", 120)
    assert steps(outcome, "id", "status", "assumes") == [
        ("hoeffding", "cited", []),
        ("union", "cited", []),
        ("uniform", "proved", ["hoeffding", "union"]),
        ("inversion", "proved", []),
        ("sample-complexity", "proved", ["hoeffding", "union"]),
    ]
    assert outcome.code == 0


@pytest.mark.parametrize(
    ("body", "claims"),
    [
        (r"\[ a \le 2a < 3a \]", ["a <= 2*a", "2*a < 3*a"]),
        (r"$$a \overset{(i)}{\le} 2a.$$", ["a <= 2*a"]),
        (r"\begin{align} a &\le a \\ &\quad + 1 \\[2pt] -a &< 0 \end{align}", ["a <= a + 1", "-a < 0"]),
        (
            r"\begin{eqnarray*} a &\le& 2a \nonumber\\ &=& a + a \\ \end{eqnarray*}",
            ["a <= 2*a", "2*a == a + a"],
        ),
        (r"\[\begin{aligned} a &\le 2\bigl(a \\ & + 1\bigr) \end{aligned}\]", ["a <= 2*(a + 1)"]),
        (r"\begin{multline} a + 1 \\ - 2 \le a \end{multline}", ["a + 1 - 2 <= a"]),
        (r"\[ a \le 2a \quad \text{(since $a > 0$)} \]", ["a <= 2*a"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a \le 2a \ee", ["a <= 2*a"]),
        (r"\newcommand\s{a+1} \[ \frac1\s \le 2\s \]", ["1/(a + 1) <= 2*a + 1"]),
        (r"\newcommand{\m}{2} \[ a < \m a \] \renewcommand{\m}{3} \[ a < \m a \]", ["a < 2*a", "a < 3*a"]),
        (r"\DeclarePairedDelimiter\up{\lceil}{\rceil} \[ a \le \up*{a} \]", ["a <= ceil(a)"]),
        (r"\iffalse \[ a < 0 \] \fi 5\% \[ a \le a \] % \[ a < 0 \]", ["a <= a"]),
    ],
)
def test_layouts(check, body, claims):
    outcome = check("tex", "\ufeff% assume: a > 0\r\n" + body + "\r\n")
    assert steps(outcome, "claim", "status", "line") == [(claim, "proved", 2) for claim in claims]
    assert outcome.code == 0


def test_lines_that_were_not_read_are_listed_and_keep_the_file_from_passing(check):
    lines = [
        r"As $a \le b$,",
        r"\begin{align}",
        r"a &\le a + 1 \\",
        r"&\le 1/2n \\",
        r"&\approx 2",
        r"\end{align}",
    ]
    outcome = check("tex", "\n".join(lines))
    assert steps(outcome, "line", "status") == [(3, "proved")]
    assert [(part["line"], part["blocking"]) for part in outcome.json["unread"]] == [
        (1, False),
        (4, True),
        (5, True),
    ]
    assert (outcome.code, outcome.json["ok"]) == (3, False)


def test_a_skipped_display_is_listed_but_passes(check):
    outcome = check("tex", "% skip\n\\[ \\|x\\| \\le 1 \\]\n\\[ 1 < 2 \\]")
    assert outcome.code == 0 and [part["line"] for part in outcome.json["unread"]] == [2]


def test_a_step_with_an_unread_condition_is_not_refuted(check):
    outcome = check("tex", r"\[ x^2 \le x \quad \text{for small } x \]")
    assert steps(outcome, "status") == [("unknown",)] and "condition" in outcome.json["steps"][0]["detail"]


def test_a_condition_beside_a_row_is_assumed(check):
    outcome = check("tex", r"\[ x^2 \le x \quad \text{for } 0 \le x \le 1 \]")
    assert steps(outcome, "status", "assume") == [("proved", ["0 <= x", "x <= 1"])]


def test_assumptions_end_with_their_proof(check):
    outcome = check("tex", "\\begin{proof}\n% assume: x > 1\n\\[ x > 0 \\]\n\\end{proof}\n\\[ x > 0 \\]")
    assert steps(outcome, "status") == [("proved",), ("refuted",)]


def test_a_step_may_rest_on_an_earlier_one(check):
    outcome = check("tex", "By the rule, \\[ x^2 \\le B \\]\nand so \\[ 2 x^2 \\le 2B \\]")
    assert steps(outcome, "status") == [("unknown",), ("proved",)]
    assert [(each["line"], each["proved"]) for each in outcome.json["steps"][1]["uses"]] == [(1, False)]


def toml(*tables):
    return "version = 1\n" + "\n".join(tables)


def test_a_lemma_speaks_only_of_the_files_own_variables(check):
    lemma = '[[lemma]]\nid = "small"\nclaim = "gap <= 1"\nsource = "a book"'
    tables = [
        f'[[step]]\nclaim = "{claim}"\nuse = "small"' for claim in ("gap <= 2", "other <= 1", "gap <= 0")
    ]
    outcome = check("toml", toml(lemma, *tables))
    assert steps(outcome, "line", "status") == [(2, "cited"), (6, "proved"), (9, "refuted"), (12, "refuted")]


def test_a_quantified_lemma_is_used_at_other_values(check):
    lemma = '[[lemma]]\nid = "N"\nforall = "u"\nassume = "u > 0"\nclaim = "N[u] <= 1/u"\nsource = "a book"'
    step = '[[step]]\nclaim = "N[1/2] <= 2"\nuse = [{id = "N", with = {u = "1/2"}}]'
    assert steps(check("toml", toml(lemma, step)), "status", "assumes") == [("cited", []), ("proved", ["N"])]


def test_a_false_lemma_or_step_proves_nothing(check):
    lemma = '[[lemma]]\nid = "wrong"\nforall = "u"\nclaim = "u^2 >= u"\nsource = "a slip"'
    first = '[[step]]\nid = "first"\nclaim = "x^2 >= x"\nuse = [{id = "wrong", with = {u = "x"}}]'
    second = '[[step]]\nclaim = "x^2 + 1 >= x + 1"\nuse = "first"'
    assert steps(check("toml", toml(lemma, first, second)), "status") == [("refuted",)] * 3


def test_a_step_may_use_a_shipped_statement(check):
    claim = "(1 + q/2)*(2/q)^(q/(q + 2)) <= 2"
    use = '[{id = "kappa-at-most-2", with = {p = "q"}}]'
    step = f'[[step]]\nassume = "0 < q <= 2"\nclaim = "{claim}"\nuse = {use}'
    outcome = check("toml", toml(step))
    assert steps(outcome, "status", "provenance") == [("proved", {"kappa-at-most-2": "reconstructed"})]


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        ("tex", "Only prose.", "found no step"),
        ("tex", "\n% assume: x >\n\\[ x > 0 \\]", "line 2, column 13"),
        ("tex", "\n\\begin{align} x > 0", "never closed"),
        ("tex", "% assume: x > 1, x < 0\n\\[ x > 5 \\]", "line 2: the assumptions contradict"),
        ("md", "", ".tex or a .toml"),
        ("toml", '[[step]]\nclaim = "1 < 2"', "`version = 1`; this one has no version"),
        ("toml", toml('[[step]]\nclaim = "1 < 2"\nasume = "x > 0"'), "did you mean assume"),
        ("toml", toml('[[step]]\nclaim = "\\frac12 < 1"'), "escape"),
        ("toml", toml('[[step]]\nid = "a"\nclaim = "1 < 2"\nuse = "a"'), "only by later steps"),
        ("toml", toml('[[step]]\nclaim = "1 < 2"\nuse = "kapa"'), "did you mean kappa"),
        ("toml", toml('[definitions]\na = "b"\nb = "a"\n[[step]]\nclaim = "a < 2"'), "before it is used"),
        ("toml", toml('[[lemma]]\nclaim = "1 < 2"'), '"source" is missing'),
    ],
)
def test_bad_files(check, suffix, text, cause):
    outcome = check(suffix, text)
    assert outcome.code == 2 and cause in outcome.json["error"]["message"]
