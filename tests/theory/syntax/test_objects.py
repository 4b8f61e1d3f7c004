"""Claims about objects: how they are read, refused, shown and typeset."""

import re

import pytest

from specbound import InputError
from specbound.theory.logic.signature import SIGNATURE, sort_of
from specbound.theory.logic.sorts import CLAIM, FORMULA, REAL, VECTOR, filled
from specbound.theory.logic.terms import Family, alike, as_term, eq, function, node, var
from specbound.theory.syntax.latex.formulas import to_latex
from specbound.theory.syntax.printing import declarations, show
from specbound.theory.syntax.reading import read_claim, read_problem, read_term
from specbound.theory.syntax.reading.problems import reading_warnings
from specbound.theory.syntax.reading.texts import Texts
from specbound.theory.syntax.sympy_bridge import COVERED, DECLINED, from_sympy, to_sympy

GIVEN = [r"x, y \in \mathbb{R}^d", r"A, B \in \mathbb{R}^{d \times d}", "random(X, Y)", "f: R^d -> R"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\|x\| + \|A\|", "norm(x) + spectral_norm(A)"),
        (r"\|A\|_F \|A\|_{2,1} \|A\|_{2\to\infty}", "frobenius_norm(A)*norm_2_1(A)*norm_2_inf(A)"),
        (
            r"\|A\|_{S_p} + \|A\|_* + \sigma_{\max}(A)",
            "schatten(A, p)^(1/p) + schatten(A, 1) + spectral_norm(A)",
        ),
        (r"x^\top A B y + x^T y + x \cdot y", "inner(x, A*B*y) + inner(x, y) + inner(x, y)"),
        (
            r"\operatorname{tr}(A^\top + xy^\top - \lambda I)",
            "trace(transpose(A) + outer(x, y) - lambda*identity(d))",
        ),
        ("(A+B)^2 - AB", "(A + B)*(A + B) - A*B"),
        ("‖Ax‖₂ + ⟨x, y⟩ + xᵀy", "norm(A*x) + inner(x, y) + inner(x, y)"),
        (r"\sum_i x_i A_{i1}", "Sum(entry(x, i)*entry(column(A, 1), i), (i, 1, d))"),
        (r"\nabla f(x)^\top (y - x/2)", "inner(gradient(f, x), y - 1/2*x)"),
        (r"\mathbb{E}[X]^2 + \mathbb{E}(X - 1)^2", "expectation(X)^2 + expectation((X - 1)^2)"),
        (r"\mathbb{E} XY \cdot \mathbb{E} e^{X}", "expectation(X*Y)*expectation(exp(X))"),
        ("E[X] + Var(Y)", "expectation(X) + variance(Y)"),
        (r"\Pr(X \le a, Y \le b)", "probability(and(X <= a, Y <= b))"),
        (r"\Pr(|X| > 1 \mid Y > 0)", "probability(and(abs(X) > 1, Y > 0))/probability(Y > 0)"),
        (r"\Pr(\bigcup_{i=1}^n C_i \cap D^c)", "probability(and(exists(C[i], (i, 1, n)), not(D)))"),
        (r"\mathbb{E}_{z \sim D} g(z)", "expectation(g[z], (z, D))"),
        (r"\max_{i \in [n]} a_i - \inf\{g(h) : h \in H\}", "sup(a[i], (i, 1, n)) - inf(g[h], (h, H))"),
        (r"\sum_{1 \le i < j \le n} a_{ij}", "Sum(Sum(a[i, j], (j, i + 1, n)), (i, 1, n))"),
        (r"(a_n - a_{n-1}) + \dots + (a_1 - a_0)", "Sum(a[i] - a[i - 1], (i, 1, n))"),
        (r"\sum_{i=1}^n \sum_{j \ne i} a_j", "Sum(Sum(indicator(j != i)*a[j], (j, 1, n)), (i, 1, n))"),
        (r"\mathbb{E}_{s \sim D}[s_1 s_2]", "expectation(entry(s, 1)*entry(s, 2), (s, D))"),
        ("x_1 + norm(x - x_0)", "entry(x, 1) + norm(x - x_0)"),
        (
            r"\sigma_k(A) + \sigma_3(A) + \|A\|_{S_\infty}",
            "singular_value(A, k) + singular_value(A, 3) + spectral_norm(A)",
        ),
        (r"\operatorname{tr}(U V C)", "trace(U*V*C)"),
        (
            r"\inf_{\|v\| = 1} v^\top A v",
            "inf(inner(v, A*v), (v, such_that(function(v: vector, and(in_space(v, d), norm(v) == 1)))))",
        ),
        (r"1 + 2 + \dots + n", "Sum(i, (i, 1, n))"),
        (r"\sum_{k \ge 1} \binom{n}{k} / k!", "Sum(binomial(n, k)/factorial(k), (k, 1, oo))"),
        (r"\sum_{j=1}^2 a_{1j}", "Sum(a[1, j], (j, 1, 2))"),
        (
            r"\sigma^* - \sigma_* + \epsilon - \varepsilon",
            "sigma_star - sigma_substar + epsilon - varepsilon",
        ),
        (r"\hat{R} - R_{\mathrm{hat}} + \varpi", "R_hat - R_subhat + varpi"),
        (r"\sum_{i=1}^n \ell_i \ell(i)", "Sum(ell[i]*ell_of[i], (i, 1, n))"),
    ],
)
def test_readings(typed, meant):
    assert show(Texts([typed], GIVEN).term(typed)) == meant


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("x + A = 0", "cannot add a vector and a matrix"),
        (r"x \le y", "an order compares real numbers, and this is a vector"),
        (r"\|x\|_F + x y \le 1", "cannot multiply a vector by a vector"),
        (r"f(A) \le 1", "f takes a vector, and is given a matrix"),
        (r"\|x + z\| \le 1", "x has dimension d and z has dimension m"),
        (r"\|Cx\| \le 1", "C is d by m and x has dimension d"),
        (r"\|A^{-1}\| \le 1", "unsupported notation: an inverse"),
        (r"\mathbb{E}[X \mid Y] \le 1", "unsupported notation: a conditional mean"),
        (r"a = O(n)", "unsupported notation: O-notation"),
        (r"\det A \le 1", "unsupported notation: the function det"),
        (r"\mathbb{E}_W[W] \le 1", "W is not random"),
        (r"f(z) \le 1", "f takes vectors of dimension d, and z has dimension m"),
        (r"\operatorname{tr}(I) = d", "an identity matrix of unknown size"),
        (r"\|f\|_2 \le \|f\|_1", "f is a function, and is used as a vector"),
        (r"f + 1 \le 2", "f is a function, and is used as a real number"),
        (r"\|X\|_2 \le \|X\|_1", "a norm of a random variable's moments"),
        (r"\mathbb{E}_{X_1}[X_1 + X_2] = 0", "a mean over a part of a family"),
        ("A_1 A_2 = A_2 A_1", "a part of the matrix or as another symbol"),
        ("norm(Ax) <= 1", "the name Ax or as a product"),
        (r"\sigma(u+h) - \sigma(v+h) = \sigma(u-v)", "the function sigma or as sigma times"),
        ("T(u+h) - T(v+h) = T(u-v)", "the function T or as T times"),
        (r"a + \dots + a^n \le 1", "an ellipsis without a plain pattern"),
        (r"a_1 + a_3 + \dots + a_n \le 1", "an ellipsis whose step is not 1"),
        (r"a_+ \ge 0", "max(a, 0) or as a name"),
        (r"0{,}001 \ge 1", "a decimal comma"),
        (r"a \le b \hspace{1cm} (3)", "one formula seems to end"),
        ("a >= 1\nb >= 5", "one formula seems to end"),
        (r"a \le a + 1 \ \text{always}", "write * beside always"),
        (r"a \overset{a \ge 1}{\le} a^2", "a condition stands on this sign"),
    ],
)
def test_refusals_name_their_cause(claim, cause):
    with pytest.raises(InputError) as refusal:
        read_problem(claim, [*GIVEN, r"z \in \mathbb{R}^m, C \in \mathbb{R}^{d \times m}"])
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["\rho^2 \\ge 0", "\tau > 0", "\frac{1}{2} > 0", "2\nu \\ge 0", "\beta > 0"])
def test_a_string_that_is_not_raw_is_refused(text):
    with pytest.raises(InputError, match="raw string"):
        read_claim(text)


def test_guesses_are_reported():
    assert (
        "nothing under this expectation is random" in reading_warnings(read_problem(r"\mathbb{E}[W] = W"))[0]
    )
    assert "is read as a product" in reading_warnings(read_problem(r"\eta(a + b) \ge 0"))[0]
    assert "spectral norm" in reading_warnings(read_problem(r"\|A\| \ge 0", GIVEN))[0]


def test_what_the_notation_takes_for_granted_is_assumed():
    problem = read_problem(r"\sum_{i=1}^k \nabla f(v_i) = 0", [GIVEN[3], r"v_1, \dots, v_n \in \mathbb{R}^d"])
    expected = {"integer(n)", "n >= 1", "integer(d)", "d >= 1", "integer(k)"}
    assert expected <= set(map(show, problem.assume))
    assert any("differentiable(f)" in show(formula) for formula in problem.assume)


def test_the_words_of_the_language_can_still_be_variables():
    assert read_claim("factorial*norm >= rank[binomial]").free == {
        ("factorial", 0),
        ("norm", 0),
        ("rank", 1),
        ("binomial", 0),
    }
    assert read_problem("Sum(k, (k, 1, oo)) >= 0", ["integer(oo)"]).claim.args[0].op == "sum"
    assert read_term("Sum(k, (k, 1, oo))").op == "series"


@pytest.mark.parametrize("sign", ["=", r"\in"])
def test_a_minimizer_is_a_member_that_no_member_beats(sign):
    problem = read_problem(r"g(h) \le 1", [rf"h {sign} \arg\min_{{h \in H}} g(h)"])
    assert list(map(show, problem.assume)) == [
        "member(h, H)",
        "forall(h_1: point, member(h_1, H), g[h] <= g[h_1])",
    ]


def test_deeply_nested_families_stay_small():
    assert read_term("g[" * 40 + "a" + "]" * 40).size == 41


def test_an_event_is_random_though_nothing_says_so():
    claim = read_claim(r"\Pr(C \cap D) = \Pr(C) \Pr(D)")
    assert {("C", 1), ("D", 1)} <= claim.free


def test_a_plain_name_is_a_member_of_its_declared_family():
    problem = read_problem("W_1 W_2 = W_2 W_1", [r"W_1, \dots, W_L \in \mathbb{R}^{d \times d}"])
    assert show(problem.claim) == "W[1]*W[2] == W[2]*W[1]" and problem.claim.args[0].op == "matmul"


@pytest.mark.parametrize("indices", ["[n-1]", r"\{2, \dots, n\}"])
def test_a_range_that_may_be_empty_is_not_taken_to_have_members(indices):
    problem = read_problem("n >= 2", [rf"\forall i \in {indices}: a_i \ge 0"])
    assert {formula.op for formula in problem.assume} == {"forall", "integer"}


def test_a_vector_without_a_written_set_ranges_over_its_own_space():
    problem = read_problem("1 > 0", [r"C \in \mathbb{R}^{m \times k}", r"\forall v: \|Cv\| \ge \|v\|"])
    assert "forall(v: vector, in_space(v, k), norm(C*v) >= norm(v))" in map(show, problem.assume)


def test_a_capital_among_guessed_matrices_is_one_or_is_reported():
    assert ("C", 0) in read_claim(r"\operatorname{tr}(ABC) = 0").declared
    assert "C is read as a real number" in reading_warnings(read_problem(r"\operatorname{tr}(CAB) = 0"))


def test_a_member_of_a_family_can_move():
    assert read_claim("increasing(s[1] + s[2], s[1])").args[1] is Family("s")[1]


def example_of(name):
    """The operator at unknown arguments, as a formula."""
    chosen = dict.fromkeys(("'a", "'b", "'c", "'array", "'linear", "'euclidean", "'euclidean_too"), VECTOR)
    arguments = []
    for place, pattern in enumerate(SIGNATURE[name].arguments):
        *indices, value = filled(pattern, chosen).split(" -> ")
        bound = [var(f"z{depth}", sort) for depth, sort in enumerate(indices)]
        argument = Family(f"u{place}", *indices, value)[tuple(bound)]
        for variable in reversed(bound):
            argument = function(variable, argument)
        arguments.append(argument)
    term = as_term(2) if name == "num" else node(name, *arguments)
    return term if sort_of(term) in (FORMULA, CLAIM) else eq(term, term)


@pytest.mark.parametrize("name", sorted(SIGNATURE))
def test_each_operator_is_shown_read_back_and_typeset(name):
    formula = example_of(name)
    text = show(formula)
    assert alike(Texts([text], declarations([formula])).claim(text), formula), f"printing.py lacks {name}"
    assert "u0" not in to_latex(formula).replace("u_{0", ""), f"latex/objects.py lacks {name}"


def test_the_sympy_bridge_covers_or_declines_each_operator():
    assert set(SIGNATURE) - COVERED == DECLINED, "the tables of sympy_bridge.py differ from the signature"
    with pytest.raises(InputError, match="no counterpart of norm"):
        to_sympy(node("norm", var("x", VECTOR)))
    for text in ("factorial(n)*binomial(n, k)", "Sum(a[k], (k, 1, oo))"):
        term = read_term(text)
        assert to_sympy(from_sympy(to_sympy(term))) == to_sympy(term) and sort_of(term) == REAL


@pytest.mark.parametrize(
    ("typed", "typeset"),
    [
        (r"\|A(x - y)\|^2 + \|B\|_F", r"\lVertA(x-y)\rVert_{2}^{2}+\lVertB\rVert_{F}"),
        (r"\mathbb{E}[X]^2", r"(\mathbb{E}[X])^{2}"),
        (r"\sup_{h \in H} (g(h) + 1)", r"\sup_{h\inH}(g(h)+1)"),
        (r"\langle \nabla f(x), A^\top w^* \rangle", r"\langle\nablaf(x),A^{\top}w^{*}\rangle"),
    ],
)
def test_objects_are_typeset_as_they_are_written(typed, typeset):
    assert re.sub(r" |\\big[lr]", "", to_latex(Texts([typed], GIVEN).term(typed))) == typeset
