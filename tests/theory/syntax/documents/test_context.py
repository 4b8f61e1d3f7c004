import pytest

from specbound.theory.syntax.documents.context import paper_of
from specbound.theory.syntax.documents.structure import document_of

STEP = r"\[ x^2 \le x \]"


@pytest.fixture
def paper(project):
    return lambda latex: paper_of(document_of(project(latex)))


def lemma(text, label="a"):
    return rf"\begin{{lemma}}\label{{{label}}} {text} \end{{lemma}}"


def proof(text, title=""):
    return rf"\begin{{proof}}{title} {text} \end{{proof}}"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (lemma("Let $x<1$.") + proof(STEP), ["x<1"]),
        (lemma("Let $x<1$.") + proof("") + STEP, []),
        (lemma("Let $x<1$.") + lemma("Let $x<2$.", "b") + proof(STEP, r"[Proof of \ref{a}]"), ["x<1"]),
        (lemma("Let $x<1$.") + r"\section{Proof of Lemma \ref{a}} " + STEP, ["x<1"]),
        (lemma("Let $x<1$.") + lemma(r"Under the assumptions of Lemma \ref{a}, " + STEP, "b"), ["x<1"]),
        (lemma("If $x<1$, then $y>0$. If $x>2$, then $y<0$.") + proof(STEP), []),
        ("Let $x<1$. " + lemma("Let $x>0$. " + STEP), ["x>0"]),
        ("Let $x<1$. " + lemma("Let $x>0$.") + STEP, ["x<1"]),
        (r"\section{A} Let $x<1$. \section{B} " + STEP, []),
        (r"\section{A} Throughout, $x<1$. \section{B} " + STEP, ["x<1"]),
        ("Suppose $x<1$.\n\nNext, " + STEP, []),
        (proof("Suppose $x<1$. This is easy. Otherwise, " + STEP), []),
        (proof("Suppose $x<1$. This is easy. Suppose $x>1$. " + STEP), ["x>1"]),
        (proof("If $x<1$, this is easy. We have " + STEP), []),
        (r"Let $x<1$. \[ x^2 \le x \quad \forall x \]", []),
        (proof("Suppose $x>1$. This is impossible. Hence " + STEP), []),
        (proof("First consider the case $x<1$. We now treat the remaining case. " + STEP), []),
        (lemma("Let $x>0$. The bound is tight when $x=1$.") + proof(STEP), ["x>0"]),
        ("Let $x<1$. From here on we no longer require this bound. " + STEP, []),
        (r"\ifunknown Let $x<1$. \fi " + STEP, []),
        (r"\begin{remark} Let $x<1$. \end{remark}" + STEP, []),
    ],
)
def test_how_long_a_hypothesis_lasts(paper, latex, expected):
    given = paper(latex).steps[-1].claim.given
    assert [fact.latex for fact in given if fact.role == "hypothesis"] == expected


@pytest.mark.parametrize(
    ("latex", "steps"),
    [
        (r"\[ y = x^2 \]", 0),
        (r"\[ f(x) = x^2 \le 1 \]", 1),
        (r"\[ y = x^2 \] \[ y = 2 \]", 1),
        (r"Let $y>0$. \[ y = x^2 \]", 1),
        (r"\[ y = y^2 \]", 1),
        (r"\[ a \le b =: c \]", 1),
        (lemma(r"Then \[ y = x^2 \]"), 1),
        (r"Let $x>0$, \[ x \le 1 \]", 1),
        (r"Suppose that \[ x \le 1 \]", 0),
        (proof(r"Fix $x>0$ and convince yourself that \[ x \le 1 \]"), 1),
        (proof(r"We take logarithms and see that \[ x \le 1 \]"), 1),
        (proof(r"We end up with \[ x \le 1 \]"), 1),
    ],
)
def test_definitions_and_hypotheses_are_no_steps_and_claims_are(paper, latex, steps):
    assert len(paper(latex).steps) == steps


def test_a_statement_rests_on_its_proof_and_not_the_other_way(paper):
    statement, step = paper(lemma(STEP) + proof(r"By \ref{a}, \[ x^2 \le 2x \]")).steps
    assert [earlier.claim for earlier in statement.earlier] == [step.claim] and not step.earlier


def test_every_relation_sign_is_accounted_for(project):
    latex = r"""Let $a>0$ and $b_i<1$ for all $i<n$. Since $c=a<2$,
        \[ x = y \le z \quad \text{(as $z>0$)}, \qquad u < v \quad \text{for } v > 1 \]"""
    document = document_of(project(latex))
    paper = paper_of(document)
    facts = [*paper.context, *paper.asides, *(step.claim for step in paper.steps)]
    found = sum(len(fact.links) + len(fact.conditions) for fact in facts)
    assert found == sum(len(math.links) for math in document.maths()) == 10
