"""Seeded properties of reading a display. Nothing is searched."""

from random import Random

import pytest

from specbound import InputError
from specbound.checks.claims.papers.reporting import Project
from specbound.theory.logic.terms import as_term, node, var

PREAMBLE = r"""
\newcommand{\paren}[1]{\left(#1\right)} \newcommand{\same}[2][]{#2} \def\be{\begin{equation}}
\def\ee{\end{equation}} \newcommand{\al}[1]{\begin{align}#1\end{align}} \DeclarePairedDelimiter\abs{|}{|}
\newenvironment{shown}{\[}{\]} \newcommand{\over}[2]{\frac{#1}{#2}}
"""
SPELLINGS = {
    "add": ["A + B", "A+B", "A\n+ B"],
    "sub": ["A - B", "A-B"],
    "mul": [r"A \cdot B", r"A \times B"],
    "div": [r"\frac{A}{B}", r"\dfrac{A}{B}", r"\over{A}{B}", "A / B"],
    "sqrt": [r"\sqrt{A}"],
    "abs": [r"\abs{A}", r"\left| A \right|", r"\lvert A \rvert"],
    "log": [r"\log(A)", r"\ln\paren{A}"],
    "max": [r"\max\{A, B\}", r"\max(A, B)"],
}
BRACKETS = ["(@)", r"\paren{@}", r"\bigl(@\bigr)", r"\left[@\right]", r"\same[z]{(@)}", r"(\,@\,)"]
DISPLAYS = [
    r"\[ L \le R \]",
    r"$$L \leq R.$$",
    r"\be L \leqslant R \label{a} \ee",
    r"\al{L &\le R && \text{(by Jensen)}}",
    r"\begin{shown} L ≤ R \end{shown}",
    r"\begin{align*} & L \\ &\quad \overset{(a)}{\le} R, \end{align*}",
    r"\begin{eqnarray} L &\le& R \nonumber \end{eqnarray}",
]
LAYOUT = [r"\,", r"\;", r"\!", "&", r"\quad", "\\\\", r"\nonumber", r"\displaystyle", "{}", "~", "$"]
COMMANDS = r"\alpha \sum \log \cdot \le \hat \sqrt \pm \circ \top \dots \infty \unknown \to \mid \| \not"
ROW = r"\frac{x}{3} - \sqrt{y} \cdot ( x + y ) \le \log ( y ) + x^{2}"
SIGNIFICANT = [*"z2+-()[]|^_!'/=<*:;?@#{}", *COMMANDS.split()]


def random_term(random, depth):
    """A term and one of its spellings."""
    if depth == 0:
        leaf = random.choice(["x", "y", "3", r"\eta"])
        return as_term(3) if leaf == "3" else var(leaf.lstrip("\\")), leaf
    op = random.choice(list(SPELLINGS))
    latex, arguments = random.choice(SPELLINGS[op]), []
    for slot in "AB"[: 1 + ("B" in latex)]:
        inner = random.randrange(depth)
        term, text = random_term(random, inner)
        latex = latex.replace(slot, f" {random.choice(BRACKETS).replace('@', text) if inner else text} ")
        arguments.append(term)
    return node(op, *arguments), latex


@pytest.fixture
def read(tmp_path):
    def run(display):
        path = tmp_path / "main.tex"
        path.write_text(PREAMBLE + display)
        project = Project(path, 1)
        is_refused = any(passage.blocking for passage in project.unread())
        entries = project.checker.entries.values()
        return (
            None
            if is_refused
            else [(entry.premises.meaning.formulas[0], entry.step.claim.stance) for entry in entries]
        )

    return run


def test_a_term_reads_back_as_itself_or_is_refused(read):
    random, count = Random(0), 0
    for _ in range(120):
        (left, left_latex), (right, right_latex) = random_term(random, 2), random_term(random, 3)
        display = random.choice(DISPLAYS).replace("L", left_latex).replace("R", right_latex)
        found = read(display)
        assert found in (None, [(left <= right, "asserted")]), display
        count += found is not None
    assert count > 100


def test_an_inserted_token_changes_the_reading_unless_it_is_layout(read):
    random = Random(1)
    row = ROW.split()
    original = read(rf"\begin{{align}} {' '.join(row)} \end{{align}}")
    for _ in range(250):
        token, place = random.choice(SIGNIFICANT + LAYOUT), random.randrange(len(row) + 1)
        changed = [*row[:place], token, *row[place:]]
        try:
            found = read(rf"\begin{{align}} {' '.join(changed)} \end{{align}}")
        except InputError:
            continue
        is_punctuation = token in ";:" and place in (0, len(row))
        is_unary_plus = token == "+" and (
            place == 0
            or row[place - 1] in ("(", "+", "-", r"\le", r"\cdot")
            or row[place : place + 1] == ["+"]
        )
        assert found != original or token in LAYOUT or is_punctuation or is_unary_plus, changed
