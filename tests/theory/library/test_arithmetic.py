import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specbound.numerics.terms.floats import compile_term
from specbound.theory.library.arithmetic import worked_out
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_term


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("8*1*1/x", "8/x"),
        ("min(N, N)", "N"),
        ("x^(0/(0 + 2))*y", "y"),
        ("y*(x + x)", "2*y*x"),
        ("1/0", "1/0"),
    ],
)
def test_numbers_are_worked_out(written, expected):
    assert show(worked_out(read_term(written))) == expected


@given(
    st.recursive(
        st.sampled_from(["x", "y", "0", "1", "2", "4", "-1", "1/2"]),
        lambda part: (
            st.builds("({}) {} ({})".format, part, st.sampled_from("+-*/^"), part)
            | st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), part, part)
            | st.builds("{}({})".format, st.sampled_from(["sqrt", "log", "exp", "abs"]), part)
        ),
        max_leaves=6,
    )
)
def test_the_value_stays(text):
    term = read_term(text)
    before, after = (compile_term(each, ["x", "y"])(1.5, -3.0) for each in (term, worked_out(term)))
    assert not math.isfinite(before) or after == pytest.approx(before)
