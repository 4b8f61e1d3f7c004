import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from specbound import InputError
from specbound.numerics.terms.floats import compile_term
from specbound.theory.logic.terms import forall, integer, var
from specbound.theory.syntax.latex.boxes import break_lines
from specbound.theory.syntax.latex.formulas import Typesetter, to_latex
from specbound.theory.syntax.latex.prose import assumptions, prose
from specbound.theory.syntax.reading import read_claim, read_term
from specbound.theory.views.manuscripts.rewording import for_any_kind


def squeezed(tex):
    return tex.replace(r"\,", "").replace(" ", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(2*log(x)/n)", r"\sqrt{\frac{2\log x}{n}}"),
        ("(gamma*alpha*L)^(1/3)", r"(\gamma\alpha L)^{1/3}"),
        ("z*b*a + 1", "zba+1"),
        ("a - (b - c)", "a-(b-c)"),
        ("a + -b*c", "a+(-bc)"),
        ("a*(-2)", r"a\cdot(-2)"),
        ("(-x)^2 - x^2", "(-x)^{2}-x^{2}"),
        ("(x^a)^b", r"\bigl(x^{a}\bigr)^{b}"),
        ("x^(a/(b*c))", "x^{a/(bc)}"),
        ("x^((a + b)/c)", "x^{(a+b)/c}"),
        ("x^((a/b)*c)", "x^{(a/b)c}"),
        ("2*3^x", r"2\cdot3^{x}"),
        ("2*(1/3)", r"2\cdot\frac{1}{3}"),
        ("log(x)*y", r"\log(x)y"),
        ("log(x)^2", r"(\log x)^{2}"),
        ("Sum(a[k], (k, 1, n))*b", r"\biggl(\sum_{k=1}^{n}a_{k}\biggr)b"),
        ("Sum(k + 1, (k, 1, n))", r"\sum_{k=1}^{n}(k+1)"),
        ("Integral(u + 1, (u, 0, 1))", r"\int_{0}^{1}(u+1)\mathrm{d}u"),
        ("C_QK[l]*L_phi*epsilon*G1", r"C_{\mathrm{QK},\ell}L_{\varphi}\varepsilon G_{1}"),
        ("H[l, u]", r"H_{\ell}(u)"),
        ("1.13 + 1e-30 + 2500000", "1.13+10^{-30}+2500000"),
        ("(2e-9)^x", r"(2\cdot10^{-9})^{x}"),
    ],
)
def test_order_and_grouping_are_kept(text, expected):
    assert squeezed(to_latex(read_term(text))) == squeezed(expected)


_SHAPES = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "({})^({})", "min({}, {})"]
_WRAPPERS = ["-({})", "sqrt({})", "log({})", "exp({})", "abs({})", "Sum({}, (k, 1, 2))"]


@settings(max_examples=200)
@given(
    st.recursive(
        st.sampled_from(["x", "alpha", "C_QK", "2", "-2", "1/2", "-2/3", "1.13", "3e-7"]),
        lambda part: (
            st.builds(str.format, st.sampled_from(_SHAPES), part, part)
            | st.builds(str.format, st.sampled_from(_WRAPPERS), part)
        ),
        max_leaves=7,
    )
)
def test_the_latex_reads_back_with_the_same_value(text):
    term = read_term(text)
    try:
        again = read_term(to_latex(term) + r"\,")
    except InputError:  # The reader refuses what could be a function call, such as x (1 + y).
        reject()
    first, second = (compile_term(each, ["x", "alpha", "C_QK"])(0.7, 2.1, 0.4) for each in (term, again))
    assert second == pytest.approx(first, nan_ok=True)


def test_claims():
    assert to_latex(read_claim("0 < p <= 2")) == r"0 < p \le 2"
    assert to_latex(read_claim("a <~ b")) == r"a \lesssim b"
    assert "for all integers" in to_latex(read_claim("forall(k, integer(k), 1 <= k <= L, C[k] > 0)"))


def test_notation():
    assert squeezed(to_latex(read_term("S[W, p]^2"), {"S": "S_{#2}(#1)"})) == "S_{p}(W)^{2}"


def test_a_long_sum_breaks_before_its_signs_and_loses_nothing():
    box = Typesetter().box(read_term(" + ".join(f"a[{index}]*x^{index}" for index in range(40))))
    first, *others = break_lines(box, 200)
    assert len(others) > 4
    assert all(line.startswith(r"\quad +") for line in others)
    assert squeezed("".join([first, *others]).replace(r"\quad", "")) == squeezed(box.tex)


def test_a_long_root_becomes_a_power():
    box = Typesetter().box(read_term(f"sqrt({' + '.join('x' * 40)})"))
    assert break_lines(box, 200)[-1].endswith(")^{1/2}")


def test_prose_is_escaped_outside_mathematics():
    assert prose("5% of C_V & $C_V$") == r"5\% of C\_V \& $C_V$"


def test_hypotheses_are_condensed():
    facts = ["integer(d)", "d >= 1", "B > 0", "C > 0", "p >= 0", "p <= 2"]
    sentence = assumptions(Typesetter(), map(read_claim, facts), 345)
    assert sentence == r"Assume $d \in \{1, 2, \dots\}$; $B, C > 0$; $0 \le p \le 2$."


def test_only_an_integer_follows_the_word_integer():
    k, x = var("k"), var("x")
    sentence = assumptions(Typesetter(), [forall([k, x], [integer(k)], k <= x)], 345)
    assert sentence == r"Assume for every $x$ and integer $k$: $k \le x$."


def test_only_what_holds_of_all_three_kinds_is_merged():
    facts = list(map(read_claim, ["C_QK > 0", "C_V > 0", "C_M > 0", "S_QK > 0", "S_V > 0", "S_M > 1"]))
    assert for_any_kind(facts) == [read_claim("C_j > 0"), *facts[3:]]
