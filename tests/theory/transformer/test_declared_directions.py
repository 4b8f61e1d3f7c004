"""Property tests generated from the directions that the quantities declare."""

from fractions import Fraction

import pytest
from hypothesis import Phase, assume, find, given, settings
from hypothesis import strategies as st
from mpmath import mp

from specbound.numerics.terms.multiprecision import compile_precise
from specbound.numerics.terms.rigorous import Truth, truth
from specbound.theory.logic.statement import expand
from specbound.theory.logic.terms import as_term, canonical, integer, substitute, var
from specbound.theory.transformer.derivation import quantities
from specbound.theory.transformer.generalization.gap import with_identical_layers

DECLARED = [
    (quantity.name, direction, name)
    for quantity in quantities().values()
    for direction in ("increasing", "decreasing")
    for name in getattr(quantity, direction)
]


def values_of(name, hypotheses):
    """Values between the numeric bounds that the hypotheses put on a variable, the ends included."""
    variable, low, high, open_ends = var(name), Fraction(-(10**6)), None, set()
    for hypothesis in map(canonical, hypotheses):
        if hypothesis.op in ("le", "lt") and variable in hypothesis.args:
            left, right = hypothesis.args
            end = left if right is variable else right
            if end.op == "num":
                low, high = (end.value, high) if end is left else (low, end.value)
                open_ends |= {end.value} if hypothesis.op == "lt" else set()
    if integer(variable) in hypotheses:
        drawn = st.integers(int(low), int(high or low + (12 if name == "L" else 10**6)))
    elif high is None:
        drawn = st.builds(lambda k, e: low + k * Fraction(10) ** e, st.integers(0, 99), st.integers(-12, 12))
    else:
        drawn = st.integers(0, 1000).map(lambda k: low + (high - low) * k / 1000)
    return drawn.filter(lambda value: value not in open_ends)


class Direction:
    def __init__(self, quantity, direction, name):
        quantity = with_identical_layers(quantity)
        self.term, self.name, self.sign = (
            quantity.expanded,
            name,
            {"increasing": 1, "decreasing": -1}[direction],
        )
        self.hypotheses = [expand(hypothesis, quantity.definitions) for hypothesis in quantity.hypotheses]
        self.names = sorted({name for term in (self.term, *self.hypotheses) for name, _ in term.free})
        self.function = compile_precise(self.term, self.names, digits=60)

    def pairs(self):
        """Two points of the domain that differ in one variable, the smaller value first."""
        point = st.fixed_dictionaries({name: values_of(name, self.hypotheses) for name in self.names})
        moved = st.lists(values_of(self.name, self.hypotheses), min_size=2, max_size=2, unique=True)
        return st.builds(lambda at, ends: [{**at, self.name: end} for end in sorted(ends)], point, moved)

    def in_domain(self, pair):
        return all(truth(each, point) is Truth.TRUE for point in pair for each in self.hypotheses)

    def holds(self, pair):
        first, second = (self.function(*[point[name] for name in self.names]) for point in pair)
        with mp.workdps(60):
            return self.sign * (second - first) >= -abs(first) / mp.mpf(10) ** 50


def test_the_bound_of_theorem_4_1_declares_every_variable_but_p():
    assert {name for quantity, _, name in DECLARED if quantity == "H"} == {*"SCBdmK", "epsilon"}


@pytest.mark.parametrize(("quantity", "direction", "name"), DECLARED)
def test_each_declared_direction_holds(quantity, direction, name):
    declared = Direction(quantities()[quantity], direction, name)

    @settings(max_examples=20)
    @given(declared.pairs())
    def check(pair):
        assume(declared.in_domain(pair))
        assert declared.holds(pair)

    check()


@pytest.mark.parametrize("direction", ["increasing", "decreasing"])
def test_the_bound_is_not_monotone_in_p(direction):
    false = Direction(quantities()["H"], direction, "p")
    pair = find(
        false.pairs(),
        lambda pair: false.in_domain(pair) and not false.holds(pair),
        settings=settings(max_examples=200, phases=[Phase.generate]),
    )
    first, second = (substitute(false.term, {(k, 0): as_term(v) for k, v in at.items()}) for at in pair)
    assert truth(first > second if direction == "increasing" else first < second, {}) is Truth.TRUE
