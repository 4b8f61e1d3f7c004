"""Files from which a careless reader would prove something other than what the author wrote."""

import pytest

from specbound import InputError
from specbound.checks import check_file


@pytest.fixture
def check(tmp_path):
    def run(suffix, *lines):
        path = tmp_path / f"derivation.{suffix}"
        path.write_text("version = 1\n" * (suffix == "toml") + "\n".join(lines))
        return check_file(path, timeout=120)

    return run


def readings(report):
    return [(step.verdict.claim, step.status) for step in report.steps]


def obstacles(report):
    return " ".join(passage.reason for passage in report.unread if passage.blocking)


def step(claim):
    return f"[[step]]\nclaim = '{claim}'"


def test_an_assumption_uses_the_macros_in_force_where_it_stands(check):
    report = check("tex", r"\def\lo{0}", r"% assume: x \ge \lo", r"\[ x \ge 1 \]", r"\def\lo{1}")
    assert [(step.verdict.assume, step.status) for step in report.steps] == [(("x >= 0",), "refuted")]


@pytest.mark.parametrize(
    "change", [r"\gdef\c{1}", r"\begin{center}\[ 0 < 1 \]\def\d{2}\end{center}\def\c{1}", r"\let\c=1"]
)
def test_a_macro_has_its_latest_meaning(check, change):
    assert readings(check("tex", r"\def\c{3}", change, r"\[ \c \ge 2 \]"))[-1] == ("1 >= 2", "refuted")


@pytest.mark.parametrize(
    "preamble",
    [
        r"\def\c{3} \edef\c{1}",
        r"\def\c{3} \RenewDocumentCommand{\c}{}{1}",
        r"\def\c{1} \begin{proof} \def\c{3} \[ 0 < 1 \] \end{proof}",
        r"\def\c{1} { \def\c{3} }",
        r"\iftrue \def\c{1} \else \def\c{3} \fi",
        r"\newcommand\set[1]{\renewcommand{\c}{#1}} \def\c{3} \set{1}",
        r"\def\c{3} \newenvironment{low}{\def\c{1}}{} \begin{low}",
    ],
)
def test_a_macro_has_the_meaning_that_tex_gives_it(check, preamble):
    assert readings(check("tex", preamble, r"\[ \c \ge 2 \]"))[-1] == ("1 >= 2", "refuted")


def test_a_macro_in_doubt_is_not_expanded(check):
    report = check("tex", r"\def\c{1} \ifdraft \iffalse \else \fi \def\c{3} \fi", r"\[ \c \ge 2 \]")
    assert not report.ok and r"unknown command \c" in obstacles(report)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\[ u := x^2 \] \[ \int_0^1 u \, dx = u \]", "where x is bound"),
        (r"\[ u := x_k \] \[ \sum_{k=1}^2 u = 2u \]", "where k is bound"),
        (r"\def\new#1{{\color{blue}#1}} \[ 1 \new{+ x^2} \le x^2 \]", "a further term"),
        (r"\[ \overset{\sim}{x} = x \]", "a mark stacked"),
        (r"\[ 100 \ge 10,000 \]", "separators"),
        (r"\[ 2 \ge 1 \,\text{poly-log}(n) \]", "O-notation"),
        (r"\[ 2 \ge 1 \quad\text{(bias)}\quad + 5 \]", "not the text"),
        (r"\[ \log x \le x \qquad -\log x \ge 0 \]", "a new formula"),
        (r"\begin{align} x &\le 2 & -x &\ge 0 \end{align}", "a new formula"),
        (r"\begin{align} & x \le 2 \\ & -x \ge 0 \end{align}", "a new formula"),
        (r"\[ 3!=4 \]", "factorial"),
        (r"\[ x \le 1 \wedge y \le 1 \]", "between two conditions"),
        (r"\[ \left( 3 \le 2 \right) \]", "no comparison was found"),
        (r"\[ 2 \nleq 3 \]", "a relation without"),
    ],
)
def test_a_step_with_no_sure_reading_gets_no_verdict(check, text, cause):
    report = check("tex", r"\[ 1 < 2 \]", text)
    assert readings(report) == [("1 < 2", "proved")] and cause in obstacles(report)


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{align} 1 &\le 2 \\ \text{(by Jensen)}\quad &\le 0 \\ &\le 3 \end{align}",
        r"\[ R := 2x^2 \] \[ R \overset{\eqref{eq:def-R}}{=} x^2 \]",
        r"\[ R := 2x^2 \] \[ R \overset{\text{def}}{=} x^2 \]",
        r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{1 + 1 = 3}",
        r"\def\be{ \begin{equation}} \def\ee{\end{equation}} \def\eq#1{\be#1\ee} \eq{3 < 2}",
        r"\begin{align} 5 &\ge 2 \intertext{Similarly,} -1 &\ge 0 \end{align}",
        r"\begin{gather} 3 \ge 2 \\ +1 \ge 2 \end{gather}",
        r"\[ \text{for all } x: \quad x^2 \le -1 \]",
        r"\begin{IEEEeqnarray}{rCl} 3 & = & 2 \end{IEEEeqnarray}",
        r"\begin{empheq}{align} 3 < 2 \end{empheq}",
        r"\newenvironment{show}{\[}{\]} \begin{show} 3 < 2 \end{show}",
        r"\newcommand{\eq}[2][]{\[#2\]} \eq{3 < 2}",
        r"It costs $5. \[ 3 < 2 \]",
        r"\[ e := 1 \] \[ e > 2 \]",
        r"\href{a%20b}{link} \[ 3 < 2 \]",
        r"\url{a$b} \lstinline|$| \lstinline{$} \[ 3 < 2 \]",
        "% assume: t > 1\n" + r"\[ \begin{aligned}[t] \frac1t &\ge 1 \end{aligned} \]",
    ],
)
def test_a_false_step_is_not_lost_in_its_layout(check, text):
    assert [step.status for step in check("tex", text).steps].count("refuted") == 1


@pytest.mark.parametrize(
    "rest",
    [
        r", & (a+b)^2 &\le (a^2+b^2)",
        r"&& \text{(by Jensen)} \le 0",
        r"\quad\text{as well as}\quad 3 \le 2",
        r"\quad\text{for } x \ge 0, \qquad x + 1 \le x \quad\text{for } x < 0",
    ],
)
def test_a_second_formula_keeps_a_file_from_passing(check, rest):
    report = check("tex", rf"\begin{{align}} 1 &\le 2 {rest} \end{{align}}")
    assert [step.status for step in report.steps] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (r"\[ \boxed{1 \le 2} \] \[ \sum_{k=1}^n k \]", ["1 <= 2"]),
        (r"\[ 1 \le 2 \quad (x > 0) \]", ["1 <= 2"]),
        (r"\[ 1 \le 2 \quad\text{for all}\quad -1 < x \]", ["1 <= 2"]),
        (r"\[ 1 \le 2, \qquad \forall x > 0. \] \[ 1 < 2 \quad \text{by Lemma } 3 \]", ["1 <= 2", "1 < 2"]),
        (r"\begin{align} 1 &\le 2 && \text{(Jensen, $p > 1$)} \end{align}", ["1 <= 2"]),
        (r"\begin{align} 1 &\le 4 \\ &\quad - 1 \le 5 \end{align}", ["1 <= 4 - 1", "4 - 1 <= 5"]),
        (r"\begin{align} \MoveEqLeft[2] 1 \displaybreak[0] \\ &\le 2 \end{align}", ["1 <= 2"]),
        (r"\begin{subequations} \[ A \overset{\rm def}{=} 2 \] \end{subequations} \[ A > 1 \]", ["2 > 1"]),
        (r"\[ T := 2 \] \[ \sum_{t=1}^T x_t = x_1 + x_T \]", ["Sum(x[t], (t, 1, 2)) == x[1] + x[2]"]),
        (r"\begin{align} 0 &\le 1 \wedge 2 \\ &\le 1 \end{align}", ["0 <= min(1, 2)", "min(1, 2) <= 1"]),
        (r"\[ a[k] := 2k \] \[ \sum_{k=1}^2 a_k = 3 a_1 \]", ["Sum(2*k, (k, 1, 2)) == 3*(2*1)"]),
        (r"\[ a_k := 1/k \] \[ \sum_{k=1}^2 a_k = 3/2 \]", ["Sum(1/k, (k, 1, 2)) == 3/2"]),
        (r"\[ C_V := 2 \] \[ C_V + C_M > C_M \]", ["2 + C_M > C_M"]),
        (r"\[ A := 2x \] \[ x := 1 \] $B := 2A$ \[ A > 1 \]", ["2*1 > 1"]),
        (r"\begin{proof} \def\c{3} \[ \c > 2 \] \[ \c > 1 \] \end{proof}", ["3 > 2", "3 > 1"]),
    ],
)
def test_what_has_one_reading_is_read(check, text, claims):
    report = check("tex", text)
    assert report.ok and readings(report) == [(claim, "proved") for claim in claims]


def test_an_assumption_stays_with_the_meaning_that_a_name_had(check):
    report = check("tex", r"\[ A := x \]", "% assume: A > 0", r"\[ A := y \] \[ A > 0 \] \[ x > 0 \]")
    assert readings(report) == [("y > 0", "refuted"), ("x > 0", "proved")]


@pytest.mark.parametrize(
    "again",
    [
        "% skip\n\\[ A := -1 \\]",
        r"$A \coloneqq -1$",
        r"$-1 =: A$",
        r"$A \coloneq -1$",
        r"$A \vcentcolon= -1$",
        r"$A \mathrel{\mathop:}= -1$",
        r"$-1 \eqqcolon A$",
        r"$A \doteq -1$",
        r"$A \stackrel{\Delta}{=} -1$",
        r"\[ \underbrace{x^2}_{:= A} \ge 0 \]",
        r"\[ 0 < 1, \quad \text{where } A := -1 \]",
    ],
)
def test_any_new_definition_ends_the_old_one(check, again):
    assert readings(check("tex", r"\[ A := 1 \]", again, r"\[ A > 0 \]"))[-1] in [
        ("A > 0", "refuted"),
        ("-1 > 0", "refuted"),
    ]


@pytest.mark.parametrize(
    ("definition", "claim"),
    [(r"S = '\sum_{k=1}^2 a_k'", "S = a_{1} + a_{2}"), (r""""r[l]" = '2 C_{l}'""", "r[1] == 2*C[1]")],
)
def test_subscripts_mean_the_same_in_definitions_and_steps(check, definition, claim):
    assert check("toml", "[definitions]", definition, step(claim)).ok


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["w = 'k^2'", step("Sum(w, (k, 1, 2)) == 2*w")], "where k is bound"),
        (['"r[l]" = "2*C_l"', step("r[1] == r[2]")], "C_l does not depend on the index l"),
        (["w = 'x^3'", step("increasing(-x, x)"), "assume = 'y == w'"], "keeps x from moving"),
        (["e = '1'", step(r"e \ge 2")], "e is defined in the file"),
        (
            [
                "[[lemma]]\nid = 'y'\nclaim = 'y == -x'\nsource = 'a book'",
                step("increasing(y, x)"),
                "use = 'y'",
            ],
            "keeps x from moving",
        ),
        (["w = '2*x'", step("increasing(-x, w)")], "in a variable, not in 2"),
    ],
)
def test_definitions_that_would_be_misread_are_refused(check, lines, cause):
    with pytest.raises(InputError, match=cause):
        check("toml", "[definitions]", *lines)


def test_a_lemma_whose_premise_speaks_of_the_file_is_not_refuted(check):
    lemma = "[[lemma]]\nforall = 't'\nassume = 't <= gap'\nclaim = 't <= 1'\nsource = 'a book'"
    assert [step.status for step in check("toml", lemma, step("1 < 2")).steps] == ["cited", "proved"]


@pytest.mark.parametrize(
    ("lines", "claim"),
    [
        ([r"\[ a[k] := k \] $a_k := -k$ \[ a_1 > 0 \]"], "-(1) > 0"),
        ([r"\[ a[k] := k \]", "% assume: a_n > 5", r"\[ a[k] := k/2 \] \[ a_n > 5 \]"], "n/2 > 5"),
        ([r"\[ T := 2 \]", "% assume: x_T > 5", r"\[ T := 3 \] \[ x_T > 5 \]"], "x[3] > 5"),
        ([r"\[ a_1 := 1 \] \[ a[k] := -k \] \[ a_1 > 0 \]"], "-(1) > 0"),
        ([r"\[ a[k] := k \]", "% assume: a_{n} > 5", r"\[ a[k] := k/2 \] \[ a_n > 5 \]"], "n/2 > 5"),
    ],
)
def test_a_family_and_its_members_are_redefined_together(check, lines, claim):
    assert readings(check("tex", *lines)) == [(claim, "refuted")]


def test_a_lemma_binds_its_subscripts(check):
    lemma = "[[lemma]]\nid = 'x'\nforall = 'k'\nassume = 'k >= 1'\nclaim = 'x_k \\ge k'\nsource = 'a book'"
    steps = [step(claim) + "\nuse = [{id = 'x', with = {k = '9'}}]" for claim in (r"x_k \ge 9", r"x_9 \ge 9")]
    assert [step.status == "proved" for step in check("toml", lemma, *steps).steps[1:]] == [False, True]
