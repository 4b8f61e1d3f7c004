from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from specbound import InputError
from specbound.numerics.bounds.leading import regime_value
from specbound.numerics.terms.floats import compile_term
from specbound.theory.syntax.reading import read_term
from specbound.theory.transformer.regimes import powers
from specbound.theory.transformer.regimes.baselines import BOUNDS
from specbound.theory.views.regime_table import custom_regime, regime_table
from specbound.theory.views.symbolic import quantity

D = "Sum(rho^(2*k/3), (k, 0, L - 1))^(3/2)"
ORDERS = {
    ("rank", "sum"): "L*sqrt(r*N)",
    ("rank", "rss"): "sqrt(L*r*N)",
    ("rank", "edelman"): f"sqrt(r*N)*{D}",
    ("rank", "trauger-tewari"): f"sqrt(r)*N*{D}",
    ("spectral", "sum"): "L*N",
    ("spectral", "rss"): "sqrt(L)*N",
    ("spectral", "edelman"): f"N*{D}",
    ("spectral", "trauger-tewari"): f"N^(3/2)*{D}",
    ("frobenius", "sum"): "sqrt(F)*N^(3/4)*sqrt(L)*Sum(rho^(k/2), (k, 0, L - 1))",
    ("frobenius", "rss"): "sqrt(F)*N^(3/4)*sqrt(L*Sum(rho^k, (k, 0, L - 1)))",
    ("frobenius", "edelman"): f"F*sqrt(N)*{D}",
    ("frobenius", "trauger-tewari"): f"F*N*{D}",
}
NORMS = {"C_QK": 0.25, "C_V": 1.5, "C_M": 0.75}
POINT = {"L": 5, "N": 12, "r": 3, "F": 2.5, "S": 7, "rho": 2.25, **NORMS}


def value(term, **changes):
    point = {**POINT, **changes}
    return compile_term(term, list(point))(*map(float, point.values()))


@pytest.mark.parametrize(("name", "bound"), ORDERS)
def test_the_table(name, bound):
    derived = regime_table()[name, bound]
    assert value(derived.order_term) == pytest.approx(value(read_term(ORDERS[name, bound])))
    expected = regime_value(name, bound, L=5, N=12, r=3, F=2.5, **NORMS)
    assert value(derived.exact_term) == pytest.approx(float(expected))


MIXED = {"p": {"QK": 0, "V": 2, "M": Fraction(1, 2)}, "S": {"QK": "r", "V": "F^2", "M": "N + S"}}


@pytest.mark.parametrize("table", [regime_table(), custom_regime(1, "S"), custom_regime(**MIXED)])
@pytest.mark.parametrize(("case", "rho"), [("<1", 0.5), ("=1", 1), (">1", 1.5)])
def test_the_ratio_to_the_order_stays_bounded(table, case, rho):
    for bound in table:
        ratios = [
            value(bound.exact_term / bound.case_terms[case], rho=rho, L=L, N=N, r=r, F=F)
            for L in (40, 1000)
            for N, r, F in ((1, 1, 1), (1e24, 1, 1), (1e24, 1e24, 1), (1, 1, 1e24))
        ]
        assert max(ratios) < 10 * min(ratios)


@pytest.mark.parametrize("rho", [Fraction(1, 2), 1, 1.5])
def test_values_substitute(rho):
    for general, special in zip(regime_table(), regime_table(rho=rho, L=7, N=768, C_V=0.3), strict=True):
        expected = value(general.exact_term, rho=rho, L=7, N=768, C_V=0.3)
        assert value(special.exact_term) == pytest.approx(expected)
        assert not {"rho", "L", "N", "C_V"} & {name for name, _ in special.exact_term.free}


def test_the_gain_in_depth():
    L, N, r = sympy.symbols("L N r")
    table = regime_table("rank", rho=1)
    assert table["rss"].order == sympy.sqrt(L * N * r)
    assert table["edelman"].order == L ** sympy.Rational(3, 2) * sympy.sqrt(N * r)
    assert regime_table("rank", rho="<1")["edelman"].cases == {"rho < 1": sympy.sqrt(N * r)}


def test_the_norms_determine_rho():
    assert regime_table(L_phi=1, **NORMS).bounds == regime_table(rho=2.25, **NORMS).bounds


def test_low_rank_attention_does_not_help_a_full_rank_feed_forward_matrix():
    L, N, r = sympy.symbols("L N r")
    total = custom_regime(0, {"QK": r, "V": r, "M": N})["sum"]
    assert sympy.expand(total.expression) == 2 * L * sympy.sqrt(N) * sympy.sqrt(r) + L * N
    assert total.order == L * N


@pytest.mark.parametrize("bound", ["sum", "rss"])
def test_a_custom_regime_equals_the_unrolled_statement(bound):
    spectra = {f"{name}_{kind}": each for name, by_kind in MIXED.items() for kind, each in by_kind.items()}
    statement = quantity(f"complexity-{bound}").subs(**spectra, **NORMS, B=1, L_phi=1).unrolled(5)
    assert value(custom_regime(**MIXED)[bound].exact_term) == pytest.approx(
        float(statement.expression.subs(POINT))
    )


@pytest.mark.parametrize("size", ["Sum(1/j, (j, 1, N))", "N - r + 1", "2^r/N", "log(1 + N)", "C_V^2*N", "4"])
def test_any_positive_size(size):
    derived = custom_regime(1, size)["sum"]
    assert value(derived.exact_term) == pytest.approx(
        value(custom_regime(1, "S")["sum"].exact_term, S=value(read_term(size)))
    )
    assert 1 < value(derived.exact_term / derived.order_term) < 8


def test_the_table_follows_the_statement(monkeypatch):
    monkeypatch.setitem(BOUNDS, "sum", replace(BOUNDS["sum"], value=2 * BOUNDS["sum"].value))
    assert value(regime_table("spectral")["sum"].exact_term) == pytest.approx(6 * 5 * 12)


@given(
    st.recursive(
        st.sampled_from(["L", "N", "rho", "2", "12", "3/4", "log(N)"]),
        lambda part: (
            st.builds("({}) {} ({})".format, part, st.sampled_from("+*/"), part)
            | st.builds("({})^({})".format, part, st.sampled_from(["1/2", "2/3", "-1", "2", "0"]))
        ),
        max_leaves=8,
    )
)
def test_the_algebra_keeps_values(text):
    term = read_term(text)
    assert value(powers.tidy(term)) == pytest.approx(value(term))
    assert value(powers.write(powers.collect(term))) == pytest.approx(value(term))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: custom_regime(3, "S"), "between 0 and 2"),
        (lambda: custom_regime("1/N", "S"), "p may not use N, which is the width"),
        (lambda: custom_regime("q", "S", q=3), "between 0 and 2"),
        (lambda: custom_regime(1, "S", name=7), "name must be text"),
        (lambda: regime_table("rank", F=3), "unknown name 'F'"),
        (lambda: regime_table("spectral", r=3), "unknown name 'r'"),
        (lambda: custom_regime(1, 0), "0 > 0"),
        (lambda: custom_regime(1, -2), "-2 > 0"),
        (lambda: custom_regime(1, "l"), "may not use l, which is the layer"),
        (lambda: custom_regime({"QK": 1}, "S"), "exactly the keys"),
        (lambda: regime_table()["sum"], "name the regime"),
        (lambda: regime_table("rank")["mean"], "unknown bound"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("index", [Fraction(1, 3), 1, 2])
@pytest.mark.parametrize("rho", [0.5, 1, 3])
def test_a_variable_index_agrees_with_each_number(index, rho):
    values = {"L": 4, "N": 9, "s": 5, "C_QK": 2, "C_V": 3, "C_M": 0.5, "rho": rho}
    sizes = {"QK": "s", "V": "s*N", "M": "s"}
    general = custom_regime({"QK": "q", "V": "q", "M": 0}, sizes, **values)
    particular = custom_regime({"QK": index, "V": index, "M": 0}, sizes, **values)
    for ours, theirs in zip(general, particular, strict=True):
        at_index = ours.expression.subs("q", index).doit()
        assert float(at_index) == pytest.approx(float(theirs.expression.doit()))


@pytest.mark.parametrize("index", [Fraction(1, 2), 2])
def test_a_variable_index_has_the_orders_of_each_number(index):
    point = {"L": 4, "N": 9, "S": 5, "rho": 3, "p": index}
    for general, particular in zip(custom_regime("p", "S"), custom_regime(index, "S"), strict=True):
        for case, order in general.cases.items():
            at_point = [(sympy.Symbol(name), value) for name, value in point.items()]
            assert float(order.subs(at_point)) == pytest.approx(float(particular.cases[case].subs(at_point)))


@pytest.mark.parametrize("name", ["k", "alpha", "a", "i"])
def test_a_size_may_have_the_name_of_an_index(name):
    values = {"L": 3, "N": 2, "C_QK": 1, "C_V": 1, "C_M": 1, "rho": 2}
    expected = float(custom_regime(1, 7, **values)["sum"].expression.doit())
    own = custom_regime(1, name, **values)["sum"]
    assert float(own.expression.subs(sympy.Symbol(name), 7).doit()) == pytest.approx(expected)
    assert f"({name}, 0," not in repr(own)


def test_an_astronomical_depth_stays_a_power():
    assert regime_table("rank", L=10**30, rho=2, N=1, r=1)["edelman"].order.exp == 10**30
