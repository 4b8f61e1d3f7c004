"""Each rule on a line that it accepts, and on lines that break one side condition each."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from specbound.checks.kernel import AXIOMS, Line, Malformed, Rejected
from specbound.checks.kernel.rules import Scope
from specbound.theory.logic.terms import PI, Term, forall, function, node, var, variables
from specbound.theory.syntax.reading import read_claim, read_term

SYMBOLS = frozenset({("x", 0), ("y", 0), ("a", 0), ("f", 1)})
x, y, k = variables("x y k")


def line(rule, formula, facts=(), terms=(), products=(), **others):
    return Line(
        rule,
        read_claim(formula) if isinstance(formula, str) else formula,
        tuple(facts),
        tuple(read_term(term) if isinstance(term, str) else term for term in terms),
        products=tuple((Fraction(weight), tuple(factors)) for weight, *factors in products),
        **others,
    )


def check(given, *lines):
    scope = Scope(
        dict.fromkeys(SYMBOLS, ()),
        [read_claim(fact) for fact in given],
        {"exp_positive": [AXIOMS["exp_positive"]]},
    )
    scope.extend(lines)
    return scope.facts[len(given) :]


def refuse(given, last, complaint):
    with pytest.raises(Rejected, match=complaint):
        check(given, last)


SHIFT = "forall(u, 0 < u, forall(y, u <= y, 0 < y))"
TOTAL = "forall(g[i], Sum(g[k], (k, 1, 2)) == g[1] + g[2])"
UPWARD = "forall(k, integer(k), a <= k, f[k] > 0)"
STEP = "forall(j, integer(j), a <= j, f[j] > 0, f[j + 1] > 0)"
INDUCTION = ["integer(a)", "f[a] > 0", STEP]
UNIT = ["1 <= x", "x <= 2"]


@pytest.mark.parametrize(
    ("given", "last"),
    [
        ([], line("recall", "forall(u, exp(u) > 0)", name="exp_positive")),
        ([SHIFT, "0 < 1", "1 <= x"], line("instantiate", "0 < x", [0, 1, 2], ["1", "x"])),
        ([SHIFT, "0 < y"], line("instantiate", "forall(v, y <= v, 0 < v)", [0, 1], ["y"])),
        ([TOTAL], line("instantiate", "Sum(x*j, (j, 1, 2)) == x*1 + x*2", [0], [function(y, x * y)])),
        ([], line("introduce", "forall(k, k > 0, k > 0)", [0])),
        (["implies(x < 0, y > 0)", "implies(x >= 0, y > 0)"], line("cases", "y > 0", [0, 1])),
        (["0 > 0"], line("absurd", "x == 7", [0])),
        (INDUCTION, line("induction", UPWARD, [0, 1, 2])),
        ([], line("enclose", "integer(-3)")),
        ([], line("enclose", "exp(1) + 1e-40 > exp(1)")),
        (UNIT, line("enclose", "log(x)/sqrt(x) < pi - 2", [0, 1])),
        (["x > 0", "y >= 1"], line("combine", "2*x*y > x", products=[(2, 0, 1), (1, 0)])),
        (["x == 2*y"], line("combine", "x^2/a == 2*x*y*(1/a)", [0], ["x/a"])),
        ([], line("combine", "x^0 > 1/2", products=[("1/2",)])),
    ],
)
def test_a_sound_line_is_accepted(given, last):
    assert check(given, last) == [last.formula]


@pytest.mark.parametrize(
    ("last", "complaint"),
    [
        (line("combine", "z == z"), "symbol is not in scope"),
        (line("combine", "x[1] == x[1]"), "symbol is not in scope"),
        (line("combine", "f[1, 2] == f[1, 2]"), "symbol is not in scope"),
        (line("instantiate", "0 < 0", [0], ["z"]), "symbol is not in scope"),
        (line("instantiate", "x < 0", [1]), "fact is not in scope"),
        (line("instantiate", "0 < 0", [-1]), "fact is not in scope"),
        (line("recall", "forall(u, exp(u) > 1)", name="exp_positive"), "does not say this"),
        (line("recall", "exp(x) > 0", name="exp_positive"), "does not say this"),
        (line("recall", "forall(u, exp(u) > 0)", name="elsewhere"), "does not say this"),
    ],
)
def test_a_line_keeps_to_its_scope(last, complaint):
    refuse(["0 < 0"], last, complaint)


@pytest.mark.parametrize(
    "last",
    [
        line("trust", "0 < 1"),
        line("absurd", x + 1, [0]),
        line("absurd", node("lesssim", x, y), [0]),
        line("absurd", node("le", x), [0]),
        line("absurd", node("le", x <= y, y), [0]),
        line("absurd", node("sin", x) <= 1, [0]),
        line("absurd", node("sum", x, 1, 2) <= 1, [0]),
        line("absurd", Term("pi", name="x") <= PI, [0]),
        line("absurd", Term("sym", name="x", value=Fraction(1)) <= x, [0]),
        line("absurd", forall([("#bound4", 0)], [], var("#bound4") <= x), [0]),
        line("absurd", Term("forall", (x <= x,), "g", Fraction(1, 2)), [0]),
        line("absurd", forall([("g", 17)], [], Term("sym", (x,) * 17, "g") <= x), [0]),
        line("instantiate", "0 < 0", [1], ["x"]),
        line("instantiate", "0 < 0", [1], [function(k, function(y, k))]),
        line("instantiate", "0 < 0", [1], [Term("lambda", (x,), "f", Fraction(1))]),
        line("instantiate", "0 < 0", [2], [function(k, k)]),
        line("combine", "0 == 0", [3], [x <= y]),
    ],
)
def test_an_ill_formed_line_is_malformed(last):
    with pytest.raises(Malformed):
        check(["0 < 0", TOTAL, SHIFT, "0 == 0"], last)


@pytest.mark.parametrize(
    ("last", "complaint"),
    [
        (line("instantiate", "0 < x"), "no fact"),
        (line("instantiate", "0 < x", [0], ["1", "x"]), "do not fit"),
        (line("instantiate", "0 < x", [0, 1, 2], ["1"]), "do not fit"),
        (line("instantiate", "0 < x", [0, 1, 2], ["1", "x", "x"]), "do not fit"),
        (line("instantiate", "0 < x", [0, 1], ["1", "x"]), "the conclusion"),
        (line("instantiate", "0 < x", [0, 2, 1], ["1", "x"]), "a premise"),
        (line("instantiate", "0 < a", [0, 1, 2], ["1", "x"]), "the conclusion"),
        (line("instantiate", "forall(y, y <= y, 0 < y)", [0, 3], ["y"]), "the conclusion"),
        # The inner u is another variable, so the premise about the outer one says nothing of it.
        (line("instantiate", "f[x] > 0", [4, 5], ["1", "x"]), "a premise"),
    ],
)
def test_instantiate(last, complaint):
    refuse(
        [SHIFT, "0 < 1", "1 <= x", "0 < y", "forall(u, forall(u, u > 0, f[u] > 0))", "1 > 0"], last, complaint
    )


def test_a_function_is_not_captured_by_a_sum():
    given, constant = ["forall(g[i], Sum(g[x], (x, 1, 2)) == g[1] + g[2])"], [function(k, x)]
    assert check(given, line("instantiate", "Sum(x, (j, 1, 2)) == x + x", [0], constant))
    refuse(given, line("instantiate", "Sum(x, (x, 1, 2)) == x + x", [0], constant), "the conclusion")


@pytest.mark.parametrize(
    ("last", "complaint"),
    [
        (line("introduce", "forall(x, x > 0)", [0]), "not a fresh symbol"),
        (line("introduce", "forall(f[i], f[0] > 0)", [1]), "not a fresh symbol"),
        (line("introduce", "forall(k, k > 0, forall(k, k > 0))", [2]), "not a fresh symbol"),
        (line("introduce", "forall(k, k > 0)", [0]), "block's conclusion"),
        (line("introduce", "implies(y > 0, y > 1)", [2]), "block's conclusion"),
        (line("introduce", "implies(y > 0, y > 0)"), "one fact"),
        (line("introduce", "forall(k, k > 0)", [2]), "fact is not in scope"),
        (line("introduce", "forall(k, k > 0)", [2], block=(line("enclose", "k > 0"),)), "line 1 .enclose"),
    ],
)
def test_introduce(last, complaint):
    refuse(["x > 0", "f[0] > 0"], last, complaint)


@pytest.mark.parametrize(
    ("last", "complaint"),
    [(line("absurd", "x == 7", [1]), "fact is not in scope"), (line("combine", "k == k"), "symbol is not")],
)
def test_a_block_takes_its_premises_and_variables_with_it(last, complaint):
    with pytest.raises(Rejected, match=complaint):
        check([], line("introduce", "forall(k, k > 0, 0 < 0, k > 0)", [0]), last)


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        (["implies(x < 0, y > 0)"], "two implications"),
        (["x < 0", "implies(x >= 0, y > 0)"], "two implications"),
        (["implies(x == 0, y > 0)", "implies(0 <= x, y > 0)"], "not an inequality"),
        (["implies(x < 0, y >= 0)", "implies(x >= 0, y > 0)"], "first case"),
        (["implies(x < 0, y > 0)", "implies(x >= 0, y >= 0)"], "second case"),
        (["implies(x < 0, y > 0)", "implies(x > 0, y > 0)"], "second case"),
        (["implies(x <= 0, y > 0)", "implies(x < 0, y > 0)"], "second case"),
    ],
)
def test_cases(given, complaint):
    refuse(given, line("cases", "y > 0", range(len(given))), complaint)


@pytest.mark.parametrize(
    ("given", "complaint"), [([], "one fact"), (["0 <= 0"], "contradiction"), (["0 < 1"], "contradiction")]
)
def test_absurd(given, complaint):
    refuse(given, line("absurd", "x == 7", range(len(given))), complaint)


@pytest.mark.parametrize(
    ("given", "formula", "complaint"),
    [
        (INDUCTION[:2], UPWARD, "a base and a step"),
        (["a > 0", "f[a] > 0", STEP], UPWARD, "integer start"),
        (INDUCTION, "f[x] > 0", "does not range"),
        (INDUCTION, "forall(k[i], integer(x), a <= x, f[x] > 0)", "does not range"),
        (INDUCTION, "forall(k, integer(k), f[k] > 0)", "range is missing"),
        (INDUCTION, "forall(a, integer(a), a <= a, f[a] > 0)", "start depends"),
        (INDUCTION, "forall(k, k > 0, a <= k, f[k] > 0)", "the conclusion"),
        (INDUCTION, "forall(k, integer(k), a - 1 <= k, f[k] > 0)", "the conclusion"),
        (["integer(a)", "f[a + 1] > 0", STEP], UPWARD, "base case"),
        ([*INDUCTION[:2], STEP.replace("j + 1", "j + 2")], UPWARD, "the step"),
        ([*INDUCTION[:2], STEP.replace("a <= j", "a < j")], UPWARD, "the step"),
        ([*INDUCTION[:2], "implies(integer(x), a <= x, f[x] > 0, f[x + 1] > 0)"], UPWARD, "the step"),
    ],
)
def test_induction(given, formula, complaint):
    refuse(given, line("induction", formula, range(len(given))), complaint)


@pytest.mark.parametrize(
    ("given", "formula", "complaint"),
    [
        ([], "integer(1/2)", "not an integer literal"),
        ([], "integer(x)", "not an integer literal"),
        ([], "1 == 1", "an inequality and pairs"),
        (["1 <= x"], "0 < x", "an inequality and pairs"),
        (["1 != x", "x <= 2"], "0 < x", "not of the form"),
        (["1 <= x", "y <= 2"], "x < 3", "one symbol"),
        (["1 <= x^2", "x^2 <= 2"], "x^2 < 3", "one symbol"),
        (["a <= x", "x <= 2"], "-1 < x", "ordered literals"),
        (["2 <= x", "x <= 1"], "0 < x", "ordered literals"),
        (UNIT, "1 < x", "not in order"),
        (UNIT, "y <= 5", "not in order"),
        (UNIT, "x - 2*x >= -1", "not in order"),
        (UNIT, "(x - 3/2)^2 > 1/10", "not in order"),
        (UNIT, "1/(x - 3/2) <= 5", "not in order"),
        (UNIT, "log(x - 1) <= 5", "not in order"),
        (UNIT, "sqrt(x - 3/2) <= 5", "not in order"),
        (UNIT, "x^(1/2) <= 1", "not in order"),
        ([], "exp(1) + 1e-500 <= exp(1)", "not in order"),
        ([], "exp(exp(exp(100))) <= 0", "not in order"),
        ([], "0^0 < 1", "not in order"),
    ],
)
def test_enclose(given, formula, complaint):
    refuse(given, line("enclose", formula, range(len(given))), complaint)


@pytest.mark.parametrize(
    ("last", "complaint"),
    [
        (line("combine", "x != x"), "ne cannot be combined"),
        (line("combine", "y - x >= 0", products=[(1, 3)]), "ne cannot be combined"),
        (line("combine", "x <= 0", [0], ["-1"]), "lt cannot be combined"),
        (line("combine", "a > 1", products=[(1, 2)]), "eq cannot be combined"),
        (line("combine", "0 == x", products=[(1, 0)]), "equation does not follow"),
        (line("combine", "x <= 0", products=[(-1, 0)]), "positive rational"),
        (line("combine", "0 < 0", products=[(0, 0)]), "positive rational"),
        (replace(line("combine", "x > 0"), products=((1.0, (0,)),)), "positive rational"),
        (line("combine", "a == 1", [2]), "one multiplier"),
        (line("combine", "x > 1", products=[(1, 0)]), "does not add up"),
        (line("combine", "y > 0", products=[(1, 1)]), "strictly positive"),
        (line("combine", "x*y > 0", products=[(1, 0, 1)]), "strictly positive"),
        (line("combine", "x < x"), "strictly positive"),
        (line("combine", "y/y == 1"), "does not add up"),
        (line("combine", "0/0 == 1"), "does not add up"),
        (line("combine", "y^(1/2) == 1"), "does not add up"),
        (line("combine", "y^(-1) == 1"), "does not add up"),
        (line("combine", "f[x] == f[y]"), "does not add up"),
        (line("combine", "Sum(x, (x, 1, 2)) == Sum(x, (k, 1, 2))"), "does not add up"),
        (line("combine", "((x + y + a + f[0])^21)^2 == 0"), "too large"),
    ],
)
def test_combine(last, complaint):
    refuse(["x > 0", "y >= 0", "a == 1", "x != y"], last, complaint)


def test_machine_integers_do_not_wrap_around():
    """In 64 bits the square of this number is 0."""
    large = Term("num", value=Fraction(np.int64(3 << 32)))
    refuse([], line("combine", node("eq", large * large, 0)), "does not add up")
    weighted = line("combine", "0 < 0", products=[(np.int64(1 << 32), 0)])
    refuse(["0 < 4294967296"], weighted, "does not add up")
