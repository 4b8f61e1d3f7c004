import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specbound import InputError
from specbound.numerics.terms.floats import compile_term
from specbound.theory.logic.terms import PI, Family, Sum, as_term, forall, integer, node, var, variables
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_claim, read_problem, read_term
from specbound.theory.syntax.reading.problems import reading_warnings

DATA = Path(__file__).parents[2] / "data"
x, y, k, L = variables("x y k L")


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def test_precedence_is_pythons():
    assert read_term("-x^2") is -(x**2)
    assert read_term("2^-x**y") is 2 ** -(x**y)
    assert read_term("x - y - 1") is (x - y) - 1
    assert read_term("x/y*2") is (x / y) * 2
    assert read_term("0.1 + 1e-30") is as_term(Fraction(1, 10)) + Fraction(1, 10**30)
    assert read_term("x/x") is x / x
    assert read_term("E*I*lambda") is var("E") * var("I") * var("lambda")


def test_chains_in_assumptions_are_split():
    problem = read_problem("x != y", ["0 < x <= 2", "forall(k, integer(k), 1 <= k <= L, 0 < C[k] < 1)"])
    C, inside = Family("C")[k], [integer(k), node("le", 1, k), k <= L]
    expected = (node("lt", 0, x), x <= 2, forall([k], inside, node("lt", 0, C)), forall([k], inside, C < 1))
    assert problem.assume == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a, b <= 2*b", ["a <= 2*b", "b <= 2*b"]),
        (r"x, y \in [-y, 2y]", ["-y <= x", "x <= 2*y", "-y <= y", "y <= 2*y"]),
        (r"0 \le (a \wedge b) \le 1", ["0 <= min(a, b)", "min(a, b) <= 1"]),
        (r"forall(t, x_t \le x_{t+1})", ["forall(t, x[t] <= x[t + 1])"]),
        (r"\ell != 4", ["ell != 4"]),
    ],
)
def test_assumptions_mean_what_was_typed(typed, meant):
    assert list(map(show, read_problem("0 < 1", [typed]).assume)) == meant


@pytest.mark.parametrize(
    ("claim", "assume", "cause"),
    [
        ("x > 0", r"x, y \in [-y, y]", "cannot tell what is assumed of x"),
        ("decreasing(a_n, n)", "n > 0", r"write a\[n\] for a family"),
    ],
)
def test_problems_that_would_be_misread_are_refused(claim, assume, cause):
    with pytest.raises(InputError, match=cause):
        read_problem(claim, [assume])


LEAVES = st.sampled_from([x, y, PI, var("C_QK"), var("x'")]) | st.one_of(
    st.integers(-3, 6), st.fractions(max_denominator=40), st.sampled_from([10**40, Fraction(-7, 10**30)])
).map(as_term)


def grown(terms):
    return st.one_of(
        st.builds(node, st.sampled_from(["add", "sub", "mul", "div", "pow", "min", "max"]), terms, terms),
        st.builds(node, st.sampled_from(["neg", "sqrt", "log", "abs"]), terms),
        st.builds(lambda body, high: Sum(body, x, 1, high), terms, terms),
        terms.map(lambda index: Family("f")[index, y]),
    )


TERMS = st.recursive(LEAVES, grown, max_leaves=12)


@settings(max_examples=300)
@given(TERMS)
def test_what_is_shown_reads_back_as_the_same_term(term):
    assert read_term(show(term)) is term


@settings(max_examples=200)
@given(TERMS, TERMS)
def test_the_unicode_reader_agrees_with_the_plain_one(left, right):
    plain, unicode = (read_claim(f"{show(left)} {sign} {show(right)}") for sign in ("<=", "≤"))
    assert folded(unicode) is folded(plain)


def folded(term):
    """The two readers differ only in whether `-(1)` and `1/(3)` are one number."""
    term = term.with_args(map(folded, term.args))
    if term.op in ("neg", "div") and all(arg.op == "num" and arg.value for arg in term.args):
        return as_term(-term.args[0].value if term.op == "neg" else term.args[0].value / term.args[1].value)
    return term


@pytest.mark.parametrize(
    "text",
    [
        "forall((x, f[f_0]), x > 0, continuous(function(t, f[t]), x))",
        "implies(x > 0, power_defined(x, y))",
        "integrable(function(t, 1/t), 1, 2)",
        "0 < x <= y == 1",
        "decreasing(1/x, x)",
        "Integral(t, (t, 0, x)) <~ Product(C[k], (k, 1, L))",
    ],
)
def test_formulas_are_shown_as_they_were_written(text):
    assert show(read_claim(text)) == text


@pytest.mark.parametrize("row", rows("latex.jsonl"), ids=lambda row: row["id"])
def test_formulas_as_people_type_them(row):
    if row["plain"] is None:
        with pytest.raises(InputError, match="ambiguous: this can be read as .+ or as .+;"):
            read_term(row["latex"])
        return
    read = read_claim if any(sign in row["plain"] for sign in "<>") else read_term
    latex, plain = read(row["latex"]), read(row["plain"])
    if latex is not plain:
        names = sorted(name for name, _ in plain.free)
        point = [1.3 + index for index in range(len(names))]
        assert compile_term(latex, names)(*point) == pytest.approx(compile_term(plain, names)(*point))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"d \log n", "d*log(n)"),
        (r"L(p+2)", "L*(p + 2)"),
        (r"\log n^2", "log(n^2)"),
        (r"\log(1/\delta)/n", "log(1/delta)/n"),
        (r"\log n \cdot d", "log(n)*d"),
        (r"\log_2 n", "log(n)/log(2)"),
        (r"\log|\mathcal{H}|", "log(abs(H_cal))"),
        (r"2e^{-2n\epsilon^2}", "2*exp(-2*n*epsilon^2)"),
        (r"\ln\left(\frac{en}{d}\right)", "log(exp(1)*n/d)"),
        (r"\exp\{-x\}", "exp(-x)"),
        (r"\cosh x", "(exp(x) + exp(-x))/2"),
        (r"\left\lceil a^2/\varepsilon^2 \right\rceil \ln(2d)", "ceil(a^2/epsilon^2)*log(2*d)"),
        (r"C_{\mathrm{QK}}^2 L_\phi \sigma_{\max} C_V", "C_QK^2*L_phi*sigma_max*C_V"),
        (r"\hat{R}_n + \bar x + x^* + x'", "R_hat_n + x_bar + x_star + x'"),
        (r"\sqrt2 n x^\frac12 \sqrt[3]{y}", "sqrt(2)*n*x^(1/2)*y^(1/3)"),
        (r"(1-x)_+^2", "max(1 - x, 0)^2"),
        (r"\max\{1,\rho\}^{L-1}", "max(1, rho)^(L - 1)"),
        (r"|a||b| + \left|x - |y|\right|", "abs(a)*abs(b) + abs(x - abs(y))"),
        (r"n\left(\frac{d}{n}\right)^{p}", "n*(d/n)^p"),
        (r"n\left[1+\log n\right]", "n*(1 + log(n))"),
        (r"\sum_{k=1}^n a_k - a_1", "Sum(a[k], (k, 1, n)) - a[1]"),
        (r"\sum_{i\in[n]}\sum_{1\le j\le m} a_{ij}", "Sum(Sum(a[i, j], (j, 1, m)), (i, 1, n))"),
        (r"\prod_{i=1}^L \rho_i \sum_{j=1}^L b_j", "Product(rho[i], (i, 1, L))*Sum(b[j], (j, 1, L))"),
        (r"x_{t+1} - x_t", "x[t + 1] - x[t]"),
        (r"\int_0^1 \sqrt{d} d\epsilon", "Integral(sqrt(d), (epsilon, 0, 1))"),
        (r"\int_a^b \frac{dx}{x} + d n", "Integral(1/x, (x, a, b)) + d*n"),
        (r"\int_0^1\int_0^2 xy\,dx\,dy", "Integral(Integral(x*y, (x, 0, 2)), (y, 0, 1))"),
        (r"$\underbrace{a+b}_{=c} + 1{,}000 \times 10^{-3}$.", "a + b + 1000*10^(-3)"),
        ("2nε² + √(log(2/δ)/(2n))", "2*n*epsilon^2 + sqrt(log(2/delta)/(2*n))"),
        ("ε⁻² · x₁ − ⌈d/√n⌉ + ½L_φ", "epsilon^(-2)*x_1 - ceil(d/sqrt(n)) + 1/2*L_phi"),
        (r"\sum_{i=1}^2 a_{ijk} C_{\mathrm{Lip}} r_{min}", "Sum(a[i, j, k]*C_Lip*r_min, (i, 1, 2))"),
        (r"C_{loss} + \\[2pt] n{+}1", "C_loss + n + 1"),
        (r"\begin{aligned}[t] \exp{-x} \end{aligned}", "exp(-x)"),
        (r"\int_0^1 x\,dx \int_0^1 x\,dx", "Integral(x, (x, 0, 1))*Integral(x, (x, 0, 1))"),
        ("2ab + x^2y", "2*a*b + x^2*y"),
        ("\ufeffx +\r\n y  # a comment", "x + y"),
        ("\\alpha % one\r\n + \\beta % two", "alpha + beta"),
    ],
)
def test_readings(typed, meant):
    assert show(read_term(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "first", "second"),
    [
        (r"\log 2n", "log(2*n)", "log(2)*n"),
        (r"e^{-t^2/2\sigma^2}", "-t^2/(2*sigma^2)", "(-t^2/2)*sigma^2"),
        (r"\alpha^23", "{23}", "{2}3"),
        (r"\log n \sqrt{d}", "log(n*sqrt(d))", "log(n)*sqrt(d)"),
        (r"2\frac12", "2 + (1/2)", "2*(1/2)"),
        (r"\prod_{i=1}^L \rho_i B", "Product(rho[i]*B, (i, 1, L))", "Product(rho[i], (i, 1, L))*B"),
        (r"\sum_{k=1}^n a_k + b_k", "a part of the sum", "a term after it"),
        (r"\log{n+1}", "(n + 1)", "with no brackets"),
        (r"{ab}^2", "a power of (a*b)", "its last factor"),
        (r"a + b \wedge c", "a min of sums", "a sum that holds one"),
        (r"\sum_{k=1}^2 k \wedge 1", "a min inside the sum", "one outside"),
        (r"1 \underbrace{+ x^2}_{\text{bias}}", "a further term", "a factor with a sign"),
        (r"\sum_{i=1}^2 C_{Lip}", "the name C_Lip", "C[L, i, p]"),
        (r"\int_0^1 dx\, x^2", "a part of the integral", "a factor after it"),
        (r"\int_0^1 t\,dF(t)", "a part of the integral", "a factor after it"),
        (r"\frac{d}{dx} x^2", "a derivative", "a quotient"),
        (r"\sum_{j=1}^2 a_{i,j} - a_{11}", "a_11 may have one index", "or several"),
        (r"W^{(l)}", "the index (l)", "a power"),
        (r"\alpha C_QK", "_{QK}", "_{Q} K"),
        (r"\alpha nlog(n)", "the word nlog", "n*l*o*g"),
        (r"|2|x|-1|", "a closing bar", "an opening one"),
        (r"\log^{-1} x", "the inverse of log", "its reciprocal"),
        ("√2n", "sqrt(2*n)", "sqrt(2)*n"),
    ],
)
def test_what_is_ambiguous_is_refused_with_both_readings(typed, first, second):
    with pytest.raises(InputError, match="^ambiguous") as refusal:
        read_term(typed)
    assert first in str(refusal.value) and second in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("x +* y <= 1", "syntax error", 4),
        ("x <= (y", "never closed", 6),
        ("x <= y)", "closes nothing", 7),
        (r"x \le \frac{1}{2", "never closed", 15),
        (r"x \le (y]", "does not match", 9),
        ("1 <= sin(x)", "unsupported notation: the function sin", 6),
        (r"1 \le \sigma(x+1)", "the function sigma or as sigma times", 7),
        (r"N \le N(\epsilon)", "the function N or as N times", 7),
        ("sum(k, (k, 1, n)) > 0", "did you mean Sum", 1),
        ("Sum(k, 1, n) > 0", "expected Sum", 1),
        ("x <= 1,000", "separators", 8),
        ("x <= n % 2", "unexpected character %", 8),
        ("x <= y on R", "write * beside on", 8),
        ("(x < 1) + 1 > 0", "not a list or a statement", 1),
        (r"x \le y \quad n \ge 1", "one formula seems to end", 15),
        (r"x \le y, n \ge 1", "expected one formula", 10),
        (r"\|x\|_{\psi_2} \le 1", "unsupported notation: this norm", 8),
        (r"x \le \foo", r"unknown command \foo", 7),
        (r"x < \infty", "infinity", 5),
        ("x + 1", "expected a claim", 1),
        (r"x \le 1 \wedge y \le 1", "between two conditions", 7),
        ("x > 0 ∨ y > 0", "between two conditions", 5),
        (r"x > 0 \lor y > 0 \land z > 0", "or first or as and first", 1),
        (r"1 \le E[X^2]", "unknown function E", 7),
        (r"\ell!=4", "a factorial", 5),
    ],
)
def test_errors_point_at_their_place(text, cause, column):
    with pytest.raises(InputError) as refusal:
        read_claim(text)
    message, excerpt, caret = str(refusal.value).split("\n")
    assert cause in message and f"(column {column})" in message
    assert excerpt[caret.index("^") :] == text[column - 1 :]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x+" * 10_001 + "1", "20,000 characters"),
        ("(" * 51 + "x" + ")" * 51, "nested too deeply"),
        (r"\sqrt{" * 51 + "x" + "}" * 51, "nested too deeply"),
        ("x^" * 200 + "2", "nested too deeply"),
        ("-" * 5000 + "x", "nested too deeply"),
        (r"\log" * 3000 + " x", "nested too deeply"),
        (r"\tanh" * 40 + " x", "nested too deeply"),
        ("9" * 1001, "1,000 digits"),
        ("1e999999999", "exponent"),
    ],
    ids=range(9),
)
def test_limits(text, limit):
    with pytest.raises(InputError, match=limit):
        read_term(text)


FRAGMENTS = r"""x n e d f 1 23 .5 + - * / ^ _ ( ) [ ] { } | , <= = ' \frac \sqrt \log \sum \int \min
    \left \right \in \infty \mathbb{Z} \hat \text \wedge \, \quad \{ \} ² √ Sum forall integer
    _{k=1}^n _0^1 dx \over \abs"""


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(FRAGMENTS.split()), min_size=1, max_size=8), st.sampled_from(["", " "]))
def test_any_text_is_read_or_refused(fragments, space):
    text = space.join(fragments)
    try:
        problem = read_problem(text + " < 1", [text + " > 0"])
    except InputError:
        return
    assert read_claim(show(problem.claim)) is problem.claim


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"p \in (0, 2]", ["0 < p", "p <= 2"]),
        (r"a, b \in [0, \infty)", ["0 <= a", "0 <= b"]),
        ("a, b > 0, 0 < p < 1", ["a > 0", "b > 0", "0 < p", "p < 1"]),
        ("x > 0 and y in [0, 1]", ["x > 0", "0 <= y", "y <= 1"]),
        (r"k \in \{1, \dots, n\}", ["integer(k)", "1 <= k", "k <= n"]),
        (r"n \in \mathbb{N}_+", ["integer(n)", "n >= 1"]),
    ],
)
def test_assumptions(typed, meant):
    assert list(map(show, read_problem("1 > 0", [typed]).assume)) == meant


@pytest.mark.parametrize(
    "typed", ["0 < a, b < 1", r"n \in \mathbb{N}", r"n \in \mathbb{Z}_+", r"n \in \mathbb{Z}^*", "e > 3"]
)
def test_ambiguous_assumptions(typed):
    with pytest.raises(InputError, match="^ambiguous"):
        read_problem(r"e^{x} > 0", [typed])


@pytest.mark.parametrize(
    ("claim", "assume", "warning"),
    [
        ("e^x >= 1 + x", [], "e is read as a variable"),
        ("ab <= a^2 + b^2", [], "write a*b"),
        ("Sum(a_k, (k, 1, n)) >= 0", [], "write a[k]"),
        ("Sum(a[k], (k, 1, n)) >= 0", ["a[k] > 0"], "forall(k, a[k] > 0)"),
    ],
)
def test_warnings(claim, assume, warning):
    (found,) = reading_warnings(read_problem(claim, assume))
    assert warning in found


def test_ordinary_claims_draw_no_warning():
    for row in rows("claims.jsonl"):
        assert reading_warnings(read_problem(row["claim"], row["assume"])) == []


def test_a_plain_name_beside_its_family_draws_a_warning():
    (warning,) = reading_warnings(read_problem("Sum(a[k], (k, 1, 2)) >= a_1"))
    assert "write a[1]" in warning
