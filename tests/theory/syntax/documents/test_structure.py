import pytest

from specbound.theory.syntax.documents.structure import Closing, Opening, Sentence, document_of


@pytest.fixture
def blocks(project):
    return lambda latex: document_of(project(latex)).blocks


def relations(blocks):
    maths = [math for block in blocks if isinstance(block, Sentence) for math in block.phrase.maths]
    return [link.latex.replace(" ", "") for math in maths if math.is_displayed for link in math.links]


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"a &= b & c &= d", ["a=b", "c=d"]),
        (r"a = b, \quad c = d \quad\text{and}\quad e < f", ["a=b", "c=d", "e<f"]),
        (r"a &= b && \text{(by $x = 1$)} \\ &< c \tag{why}", ["a=b", "b<c"]),
        (r"&a \\ &\quad = b \\ &\qquad + c \\ &= d", ["a=b+c", "b+c=d"]),
        (r"a &= (b \\ &= c", ["a=(b", "(b=c"]),
        (r"a = \sum_{i=1}^n P(x_i < 1)", [r"a=\sum_{i=1}^nP(x_i<1)"]),
        (r"a = \left< x, y \right>", [r"a=\left\langlex,y\right\rangle"]),
        (r"a = b \implies c = d", ["a=b", "c=d"]),
        (r"a = \begin{cases} 1 & x > 0 \\ 2 & \text{otherwise} \end{cases}", ["a=1", "a=2"]),
        (r"a = \text{sgn}(x) \hspace{1cm} (3)", [r"a=\text{sgn}(x)"]),
        (r"a \le b \quad \forall i = 1, \dots, n", [r"a\leb"]),
    ],
)
def test_rows(blocks, display, expected):
    assert relations(blocks(rf"\begin{{align}} {display} \end{{align}}")) == expected


def test_sentences_run_through_displays_and_abbreviations(blocks):
    found = blocks(
        r"Let $x>0$, i.e. it is i.i.d. too. By Eq.~\eqref{e} \[ a = b, \] where $c.$ \[ d = e \] Done."
    )
    assert [block.phrase.text for block in found] == [
        "let §0 , ie it is iid too .",
        "by eq REF §0 , where §1 .",
        "§0",
        "done .",
    ]
    assert found[1].phrase.refs == ("e",)


def test_every_scope_is_closed(blocks):
    found = blocks(
        r"\newtheorem{t}{Theorem} \section{A} \begin{t} \begin{itemize} \item a \item b \end{t}"
        r"\paragraph{Proof.} c \qed \section{B} \begin{proof}"
    )
    kinds = [block.kind for block in found if isinstance(block, Opening)]
    assert kinds == ["section", "statement", "list", "item", "item", "section", "proof", "section", "proof"]
    assert found.count(Closing()) == len(kinds)
