from fractions import Fraction

import pytest
import sympy

from specbound import InputError
from specbound.numerics.terms.floats import compile_term
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_claim, read_term
from specbound.theory.syntax.sympy_bridge import from_sympy, hypotheses_of, plain_sympy, symbols_for, to_sympy

x, y, n, k = sympy.symbols("x y n k")


@pytest.mark.parametrize(
    "text",
    [
        "(1 + x/2)*(2/x)^(x/(x + 2))",
        "-x^2/(3*y) - sqrt(2*log(y)/x) + exp(-x)",
        "min(x, y, 1) + max(x, y)*abs(1 - y) + ceil(x) - floor(y)/pi",
        "0*(x + y)^(1/(y + 2)) + 2*(x*y)^(2/(x + 2))*y*(x + 1)^(x/(x + 2))/4",
        "Sum(Product(x + j, (j, k + 1, 4)), (k, 1, 4))",
        "Sum(Sum(k, (k, 1, k)), (k, 1, 3))*x",
        "Integral(x*y^2, (x, 0, x))",
    ],
)
def test_both_directions_keep_the_value(text):
    term = read_term(text)
    expected = compile_term(term, ["x", "y"])(0.7, 2.5)
    expression = plain_sympy(term)
    assert float(expression.subs({x: 0.7, y: 2.5}).doit()) == pytest.approx(expected)
    assert compile_term(from_sympy(expression), ["x", "y"])(0.7, 2.5) == pytest.approx(expected)


def test_a_reversed_sum_stays_empty():
    assert to_sympy(read_term("Sum(k, (k, 5, 2))")).doit() == 0
    assert plain_sympy(read_term("Sum(k, (k, 5, n))")).subs(n, 2).doit() == 0
    assert plain_sympy(read_term("Product(k, (k, 5, n))")).subs(n, 2).doit() == 1


def test_hypotheses_remove_the_guard():
    assert plain_sympy(read_term("Sum(k, (k, 1, n))"), [read_claim("n >= 1")]).limits[0][2] == n


def test_a_sympy_sum_that_may_be_reversed_is_refused():
    total = sympy.Sum(k, (k, 1, n))
    with pytest.raises(InputError, match="assume that n >= 0"):
        from_sympy(total)
    assert show(from_sympy(total, [read_claim("n >= 1")])) == "Sum(k, (k, 1, n))"


def test_substitution_does_not_capture_an_index():
    assert plain_sympy(read_term("Sum(x*k, (k, 1, 3))")).subs(x, k).doit() == 6 * k


def test_a_dummy_is_not_confused_with_a_symbol_of_its_name():
    index = sympy.Dummy("k")
    term = from_sympy(sympy.Sum(index * k, (index, 1, 3)))
    assert compile_term(term, ["k"])(10.0) == 60


def test_families():
    C, f = sympy.IndexedBase("C"), sympy.Function("f")
    assert show(from_sympy(C[n + 1] <= f(x, y))) == "C[n + 1] <= f[x, y]"
    assert plain_sympy(read_term("C[n + 1]")) == C[n + 1]


def test_products_can_be_lambdified():
    product = plain_sympy(read_term("Product(x + k, (k, 1, n))"), [read_claim("n >= 1")])
    for module in ("math", "numpy", "mpmath", "scipy"):
        assert sympy.lambdify([x, n], product, module)(1, 3) == 24


def test_assumptions_become_hypotheses():
    count, size = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("x", nonnegative=True)
    found = hypotheses_of(count * size + y, sympy.IndexedBase("C", positive=True)[count])
    assert list(map(show, found)) == ["forall(C_0, C[C_0] > 0)", "integer(n)", "n >= 1", "x >= 0"]


def test_hypotheses_become_assumptions():
    symbols = symbols_for([("n", 0), ("x", 0)], map(read_claim, ["integer(n)", "n >= 1", "0 <= x"]))
    assert symbols["n", 0] == sympy.Symbol("n", real=True, integer=True, positive=True)
    assert (symbols["x", 0].is_nonnegative, symbols["x", 0].is_positive) == (True, None)


def test_a_float_is_the_decimal_that_it_prints_as():
    assert from_sympy(sympy.Float(0.1)).value == Fraction(1, 10)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("x + 1", "expected a sympy expression"),
        (sympy.Symbol("x", positive=True) > 0, "already evaluated"),
        (sympy.sin(x), "no sin"),
        (x + sympy.I, "no ImaginaryUnit"),
        (x + sympy.oo, "no Infinity"),
        (x + sympy.Symbol("x", positive=True), "both named x"),
        (sympy.Integral(x, x), "needs a lower and an upper limit"),
        (sympy.Symbol("a b"), "cannot use the symbol name"),
    ],
)
def test_refusals(expression, message):
    with pytest.raises(InputError, match=message):
        from_sympy(expression)
