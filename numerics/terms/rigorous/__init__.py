"""Rigorous values of terms and formulas: exact fractions where possible, otherwise Arb balls."""

from specbound.numerics.terms.rigorous.balls import Undecided, Undefined, Value, sign, to_ball
from specbound.numerics.terms.rigorous.formulas import Truth, truth
from specbound.numerics.terms.rigorous.values import Point, enclose

__all__ = ["Point", "Truth", "Undecided", "Undefined", "Value", "enclose", "sign", "to_ball", "truth"]
