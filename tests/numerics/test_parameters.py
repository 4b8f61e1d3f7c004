from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from specbound import InputError
from specbound.numerics.bounds.theorems import COVERING_PARAMETERS, GAP_PARAMETERS
from specbound.numerics.parameters import Parameter, read_number, read_parameters, suggest


@pytest.mark.parametrize(
    ("given", "value"),
    [
        ("0.1", Fraction(1, 10)),
        (0.1, Fraction(1, 10)),
        (np.float32(0.1), Fraction(1, 10)),
        (np.int64(7), 7),
        (Decimal("1E+3"), 1000),
        ("1e-500", Fraction(1, 10**500)),
        (" 2/3 ", Fraction(2, 3)),
        ("1.5/1e2", Fraction(3, 200)),
        ("200_000", 200_000),
        ("−.5", Fraction(-1, 2)),
    ],
)
def test_numbers_are_exact(given, value):
    assert read_number(given, "x") == value


@pytest.mark.parametrize(
    "given",
    ["nan", "inf", float("nan"), True, None, "", "1/0", "1/2/3", "1,5", "0x10", "2**3", "print(1)", "1e99999"]
    + ["1" * 1001, pytest.param(10**20000, id="huge")],
)
def test_anything_else_is_refused_by_name(given):
    with pytest.raises(InputError, match="^width "):
        read_number(given, "width")


def test_ranges_are_open_or_closed_as_declared():
    parameter = Parameter("x", "a share", above=0, at_most=1)
    assert parameter.read(1) == 1
    for outside in (0, "1.00000000000000000000001"):
        with pytest.raises(InputError, match="must be above 0 and at most 1"):
            parameter.read(outside)


def test_defaults_fill_in_and_every_missing_name_is_listed():
    parameters = [Parameter("a", "first"), Parameter("b", "second"), Parameter("c", "third", default="1/2")]
    assert read_parameters({"a": 3}, parameters, partial=True) == {"a": 3, "c": Fraction(1, 2)}
    with pytest.raises(InputError, match=r"missing a \(first\), b \(second\)$"):
        read_parameters({}, parameters)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("eps", ["epsilon"]), ("ε", ["epsilon"]), ("C_{qk}", ["C_QK"]), ("L_φ", ["L_phi"]), ("zzz", [])],
)
def test_suggestions(typed, meant):
    assert suggest(typed, {parameter.name for parameter in COVERING_PARAMETERS + GAP_PARAMETERS}) == meant
