import pickle
import weakref
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specbound.theory.logic.terms import (
    Family,
    Sum,
    Term,
    alike,
    apply,
    as_term,
    canonical,
    forall,
    fresh_name,
    function,
    generic,
    substitute,
    subterms,
    variables,
)
from specbound.theory.logic.work import TooMuchWork, at_most

# x_1 and f_0 are the names that renaming would like to use.
NAMES = x, y, x_1, f_0 = variables("x y x_1 f_0")
f, g = Family("f"), Family("g")
POINT = {("x", 0): 3, ("y", 0): 5, ("x_1", 0): 7, ("f_0", 0): 11, ("f", 1): lambda t: t * t + 1}

names = st.sampled_from(NAMES)
terms = st.recursive(
    names,
    lambda inner: st.one_of(
        st.builds(lambda a, b: a - 2 * b, inner, inner),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(lambda a: f[a], inner),
        st.builds(lambda body, index, other: Sum(body * other, index, 1, 2), inner, names, names),
    ),
    max_leaves=6,
)


def value(term, point):
    """Evaluation by environments, in which nothing can be captured."""
    if term.op == "lambda":
        return lambda t: value(term.args[0], {**point, term.symbol: t})
    args = [value(argument, point) for argument in term.args]
    if term.op == "sym":
        return point[term.symbol](*args) if args else point[term.symbol]
    if term.op == "sum":
        return args[0](args[1]) + args[0](args[2])
    return (
        int(term.value) if term.op == "num" else args[0] * args[1] if term.op == "mul" else args[0] - args[1]
    )


@given(terms, terms, terms, names, terms)
def test_substituting_is_evaluating_at_the_replacements(term, for_x, for_y, index, body):
    replacements = {x.symbol: for_x, y.symbol: for_y, ("f", 1): function(index, body)}
    moved = {symbol: value(new, POINT) for symbol, new in replacements.items()}
    assert value(substitute(term, replacements), POINT) == value(term, POINT | moved)


@given(terms)
def test_the_canonical_form_keeps_the_value_and_is_final(term):
    assert value(canonical(term), POINT) == value(term, POINT)
    assert canonical(canonical(term)) is canonical(term)
    assert canonical(term).free == term.free


def test_terms_are_kept_as_written_and_interned():
    assert (x / x).op == "div" and x + y is x + y and x + y is not y + x
    assert pickle.loads(pickle.dumps(f[x] / 3)) is f[x] / Fraction(6, 2)  # noqa: S301
    assert list(subterms(x * y + x)) == [x * y + x, x * y, x, y]
    with pytest.raises(AttributeError):
        x.name = "y"


def test_zero_is_one_term_however_it_is_made():
    assert as_term(0) is as_term(Fraction(0, 5)) is Term("num") is Term("num", value=Fraction(0))
    assert pickle.loads(pickle.dumps(as_term(0))) is as_term(0) is not as_term(1)  # noqa: S301


def test_a_term_that_nothing_uses_is_freed_with_its_parts():
    (lone,) = variables("used_only_here")
    whole, part = lone + 1, weakref.ref(lone)
    del lone, whole
    assert part() is None
    assert variables("used_only_here")[0] + 1 is variables("used_only_here")[0] + 1


@pytest.mark.parametrize("misuse", [lambda: 0 < x <= 2, lambda: x + 0.1, lambda: as_term(True)])
def test_python_cannot_silently_change_a_formula(misuse):
    with pytest.raises(TypeError):
        misuse()


def test_a_symbol_is_a_name_with_its_number_of_indices():
    term = Sum(Family("x")[x] * y, x, 1, y)
    assert term.free == {("x", 1), ("y", 0)}
    assert substitute(term, {x.symbol: y}) is term
    assert fresh_name("x", [("x", 1), ("x_1", 0)]) == "x_2"


def test_a_bound_family_is_renamed_to_avoid_capture():
    renamed = substitute(forall([f[x]], [], f[f_0] <= y), {y.symbol: f[0]})
    assert alike(renamed, forall([g[x]], [], g[f_0] <= f[0]))


def test_functions_take_their_arguments_in_order():
    assert apply(function(x, function(y, x - y)), y, x) is y - x
    assert apply(generic("f", 2), f_0 + 1, f_0) is f[f_0 + 1, f_0]
    with pytest.raises(TypeError):
        apply(function(x, x), x, y)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (x >= y, y <= x, True),
        (x > y, y <= x, False),
        (forall([x, y], [], x <= y), forall([y, x], [], y <= x), True),
        (forall([x, y], [], x <= y), forall([y, x], [], x <= y), False),
        (forall([x, x], [], x <= 0), forall([x, y], [], x <= 0), False),
        (forall([x], [], x <= y), forall([y], [], y <= y), False),
        (forall([f[x]], [], f[0] <= 0), forall([("f", 0)], [], f[0] <= 0), False),
    ],
)
def test_alike(first, second, expected):
    assert alike(first, second) is expected


def test_work_is_limited_only_inside_an_allowance():
    with pytest.raises(TooMuchWork), at_most(1000):
        sum(range(1000), x)
    assert sum(range(1000), y).size == 2001
