"""The reader as `check` uses it: sides without context, guesses, and opaque parts."""

import pytest

from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.syntax.meaning import (
    Environment,
    quantified,
    read_definition,
    read_hypothesis,
    read_relation,
)
from specbound.theory.syntax.parsing import Head, parse
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.source import ReadError


def environment_of(*texts):
    formulas = list(map(parse, texts))
    return Environment.for_document(formulas).inferring(formulas)


def read(text, *context):
    formula = parse(text)
    return read_relation(
        formula.sides[0], formula.signs[0].kind, formula.sides[1], environment_of(*context, text)
    )


def test_a_formula_shows_its_parts_even_where_a_side_is_unreadable():
    text = r"\hat L(\theta) := \sum_{i=1}^n \ell(x^{(i)}) \overset{(a)}{\le} \foo w_{t+1}^*"
    formula = parse(text)
    assert [(sign.kind, sign.annotation) for sign in formula.signs] == [("defines", ""), ("le", "(a)")]
    assert text[formula.signs[0].start : formula.signs[0].end] == ":="
    first, second, third = formula.sides
    assert first.head == Head("L_hat", ("theta",), is_applied=True, is_pattern=True)
    assert second.mentions == {"n", "ell", "x"} and second.error is None
    assert third.mentions == {"w_star", "t"} and third.error.kind == "unknown command"


@pytest.mark.parametrize(
    ("text", "meant", "guess"),
    [
        (r"\sigma(u+h) = \sigma(u-v)", "sigma[u + h] == sigma[u - v]", ("sigma", "function")),
        (r"\sup_{h \in H} L(h) - R(h) \le 1", "sup(L[h] - R[h], (h, H)) <= 1", ("h", "reach")),
        (r"\sqrt{2 \log T / n} \le \log 1/\delta", "sqrt(2*(log(T)/n)) <= log(1/delta)", ("n", "reach")),
        (
            r"\lambda(a - b) \le \lambda^2(b - a)^2",
            "lambda*(a - b) <= lambda^2*(b - a)^2",
            ("lambda", "factor"),
        ),
        (r"e^{-t^2/2\sigma^2} \le 1", "exp(-t^2/(2*sigma^2)) <= 1", ("sigma", "reach")),
        (r"(A+B)(A-B) = A^2 - B^2", "(A + B)*(A - B) == A^2 - B^2", None),
        (r"\|W^{(l)} z\| \le 1", "norm(W_up[l]*z) <= 1", ("W", "sort")),
        (r"\Pr(S \ge u) \le \mathbb{E}[S]/u", "probability(S >= u) <= expectation(S)/u", ("S", "random")),
    ],
)
def test_guesses_are_listed(text, meant, guess):
    reading = read(text)
    assert show(reading.term) == meant
    assert guess is None or guess in [each[:2] for each in reading.guesses]
    assert not reading.opaque


def test_a_transpose_is_no_power():
    assert show(read(r"(x^T x)(y^T y) = 1").term) == "inner(x, x)*inner(y, y) == 1"
    assert show(read(r"\rho^T B \le 1", r"T \ge 1").term) == "rho^T*B <= 1"


def test_a_letter_that_is_a_number_nearby_does_not_make_a_norm_an_absolute_value():
    reading = read(r"\langle u, v \rangle^2 = \|u\|^2 \|v\|^2", r"u \le v")
    assert show(reading.term).startswith("inner(") and reading.opaque


def test_a_sign_of_order_is_no_factor_though_the_text_speaks_of_it():
    with pytest.raises(ReadError, match="O-notation"):
        read(r"a = b + \tilde O(n + 1)", r"2 \tilde O")


def test_braces_and_bold_type_around_several_things():
    reading = read(r"g\left({a, b}\right) = \boldsymbol{\nabla} h(\mathbf{Ax})^\top \mathbf{x}")
    assert show(reading.term) == "g[a, b] == inner(gradient(h, A_bf*x_bf), x_bf)"


def test_a_mean_is_not_taken_for_a_constant():
    left, right = read(r"\mathbb{E}[XY] = \mathbb{E}[X]\,\mathbb{E}[Y]").term.args
    assert {("X", 1), ("Y", 1)} <= left.free & right.free


@pytest.mark.parametrize(
    "side",
    [
        r"\operatorname{KL}(p \| q)",
        r"\Gamma(a + 1) \sin a",
        r"\|f\|_{\psi_2}",
        r"\mathbb{E}[X \lvert Y]",
        r"\lim_{t \to \infty} a_t",
        r"\frac{\partial g}{\partial a}",
        r"\rho(f_k \circ \cdots \circ f_1, g)",
        r"\int_0^\infty g(u)\,du",
        r"\sum a_i b_i",
        r"\sup_{u_i \in A, u_{i-1} \in B} (u_i - u_{i-1})",
        r"\arg\min_{w \in W} g(w)",
    ],
)
def test_notation_without_laws_is_opaque(side):
    reading = read(f"{side} = {side}")
    left, right = conclusion_of(reading.term).args
    assert reading.opaque and left is right


@pytest.mark.parametrize(
    "text",
    [
        r"\mathbb{E}[X \mid Y] = \mathbb{E}[X \mid Z]",
        r"\mathbb{E}_{(x,y) \sim P} g(x,y) = \mathbb{E}_{(x,y) \sim Q} g(x,y)",
        r"\lim_{t \to 0} a_t = \lim_{t \to \infty} a_t",
        r"\|W_L \cdots W_1\|_F = \|W_1 \cdots W_L\|_F",
        r"\|v\|_A = \|v\|_B",
        r"\epsilon = \varepsilon",
        r"\mathbf{w} = \boldsymbol{w}",
        r"g_t(a) = g(t, a)",
    ],
)
def test_what_prints_differently_is_different(text):
    left, right = conclusion_of(read(text, "t").term).args
    assert left is not right


@pytest.mark.parametrize("text", [r"a \le b + O(n)", r"a \approx b", r"a < \infty", r"a = \exp(\cdots)"])
def test_what_may_differ_from_itself_is_unread(text):
    with pytest.raises(ReadError, match="unsupported"):
        read(text)


def test_hypotheses_and_definitions():
    texts = [r"\|g_1\|, \dots, \|g_T\| \le G", r"F(w) = \|w\|^2", r"a_i \ge 0", "i"]
    environment = environment_of(*texts)
    bounded = read_hypothesis(texts[0], environment)
    assert "norm(g[i_1]) <= G" in show(bounded.formulas[0]) and "integer(T)" in map(show, bounded.implied)
    (defined,) = read_definition(*parse(texts[1]).sides, environment).formulas
    assert show(defined) == "forall(w: vector, F[w] == norm(w)^2)"
    (each,) = quantified(r"i = 1, \dots, n", texts[2], environment).formulas
    assert show(each) == "forall(i, integer(i), 1 <= i, i <= n, a[i] >= 0)"


def test_a_symbol_that_is_introduced_again_loses_its_sort():
    formula = parse("u = u")
    environment = Environment.for_document([formula]).declaring("u", sort="matrix")
    sorts = [
        read_relation(formula.sides[0], "eq", formula.sides[1], each).term.declared
        for each in (environment, environment.forgetting("u"))
    ]
    assert sorts == [{("u", 0): ("matrix",)}, {}]
