"""Each move of the search, by name: it takes the first step of a proof that the kernel accepts."""

import pytest

from specbound.checks.kernel import Ledger, Proof, obligations
from specbound.checks.tactics import moves
from specbound.checks.tactics.algebra import hypotheses, ring
from specbound.checks.tactics.analysis.goal_tree import Goal
from specbound.checks.tactics.core.context import Effort, deep_recursion
from specbound.checks.tactics.core.facts import assumed, lay_out
from specbound.checks.tactics.search import dispatch
from specbound.theory.syntax.reading import read_problem

N = ["integer(n)", "n >= 1"]
POSITIVE = ["x > 0", "y > 0"]
EXAMPLES = {
    "linear_arithmetic": ("x*z <= y*z", ["x <= y", "z >= 0"]),
    "impossible": ("y <= 0", ["x > 1", "x < 0"]),
    "eliminate_unknown": ("u[2] <= c^2*u[0] + c*u[1] - c^2*u[0]", ["c > 0", "u[2] <= c*u[1]"]),
    "add_up_hypotheses": (
        "Sum(r[t], (t, 1, n)) <= d[1] + n*G",
        [*N, "forall(t, d[t] >= 0)", "forall(t, g[t]^2 <= G)", "forall(t, r[t] <= d[t] - d[t+1] + g[t]^2)"],
    ),
    "instances": ("Sum(a[i], (i, 1, n))^2 <= n*Sum(a[i]^2, (i, 1, n))", N),
    "solve_for_a_square": ("y <= exp(x)", ["x >= 0", "y >= 0", "y^2 == 1 + x^2"]),
    "each_branch": ("abs(log(x)) <= x + 1/x", ["x > 0"]),
    "order_variables": ("x/(y + z) + y/(z + x) + z/(x + y) >= 3/2", [*POSITIVE, "z > 0"]),
    "homogenize": ("x + y + z >= 3", [*POSITIVE, "z > 0", "x*y + y*z + z*x == 3"]),
    "replace_roots_by_tangents": ("sqrt(1 + x) + sqrt(1 + y) <= 2 + (x + y)/2", POSITIVE),
    "raise_to_a_power": (
        "Sum(a[i]^2, (i, 1, n))^(1/p) <= y",
        [*N, "p > 0", "y > 0", "Sum(a[i]^2, (i, 1, n)) <= y^p"],
    ),
    "bounds_on_powers": ("1 + n*(x - 1) <= x^n", [*N, "x >= -1"]),
    "bounds_on_functions": ("exp(x) <= 1 + x + x^2/2 + x^3/4", ["0 <= x <= 1"]),
    "piecewise": ("abs(x + y) <= abs(x) + abs(y)", []),
    "between_two_points": ("x*exp(x) <= y*exp(y)", ["0 <= x <= y"]),
    "factor": ("x^2*y <= x^3", ["y <= x"]),
    "termwise": ("Sum(2*a[i]*b[i], (i, 1, n)) <= Sum(a[i]^2 + b[i]^2, (i, 1, n))", N),
    "exponentiate": ("log(x) + log(y) <= 2*log(x + y)", POSITIVE),
    "compare_monomials": ("x^p <= x^q", ["x >= 1", "p <= q"]),
    "square_both_sides": ("sqrt(x + y) <= 1 + x + y", ["x >= 0", "y >= 0"]),
    "zero_bases": ("x^p <= 1", ["0 <= x <= 1", "p > 0"]),
    "logarithms_of_hypotheses": ("p <= 1", ["2^p <= 2"]),
    "collect": ("0 <= (x - 1)*log(y) + x", ["x >= 1", "y >= 1"]),
    "complete_square": ("0 <= x^2 + x*y + y^2", []),
    "series_in_closed_form": ("Sum(r^k, (k, 0, oo)) >= 1/(1 - r)", ["0 < r < 1"]),
    "partial_sums": ("Sum(1/k^2, (k, 1, oo)) <= 2", []),
    "closed_form": ("Sum(k, (k, 1, n)) <= n^2", N),
    "free_a_logarithm": ("log(1 + x) <= x", ["x > 0"]),
    "tangents": ("log(x) <= x - 1", ["x > 0"]),
    "wide_linear_arithmetic": ("x + y <= 1 + x*y", ["x >= 1", "y >= 1"]),
    "telescope": ("Sum(1/sqrt(k), (k, 1, n)) <= 2*sqrt(n)", N),
    "isolate": ("x^p <= 1 + x", ["x >= 1", "0 < p <= 1"]),
    "dominate": ("log(x) + sqrt(x) <= 3*x", ["x >= 1"]),
    "substitute_bound": ("x^3 + x <= 10", ["0 <= x <= 2"]),
    "small_sum_of_squares": ("x*y + y*z + z*x <= x^2 + y^2 + z^2", []),
    "solve_equation": ("x + y >= 2", [*POSITIVE, "x*y == 1"]),
    "large_sum_of_squares": (
        "x^3*y^3*z^2 + y^3*z^3*x^2 + z^3*x^3*y^2 <= x^8 + y^8 + z^8",
        [*POSITIVE, "z > 0"],
    ),
    "slide": ("x - x^2/2 <= log(1 + x)", ["x >= 0"]),
    "subtract_hypothesis": ("x*y <= z^2 + 1", ["x*y + w^2 <= z^2"]),
    "in_hypotheses": ("x^2 <= 1", ["abs(x) <= 1"]),
    "peel": ("Sum(1/k, (k, 1, n)) <= 1 + log(n)", N),
    "maybe_empty": ("Sum(1, (k, 3, n)) <= n", N),
    "split": ("Integral(min(x, 1), (x, 0, 2)) <= 3/2", []),
    "on_larger_term": ("log(x + y) <= 1 + log(1 + x) + log(1 + y)", POSITIVE),
    "round_up": ("n <= n^2", ["integer(n)"]),
    "subdivide": ("exp(x) <= 3 + x^2", ["0 <= x <= 1"]),
    "drop_term": ("0 <= exp(x) - x + y^2", []),
    "on_signs": ("0 <= x*(exp(x) - 1)", []),
}


def test_every_move_has_an_example():
    assert sorted(move.name for move in moves.ALL) == sorted(EXAMPLES)


@pytest.mark.parametrize("move", moves.ALL, ids=lambda move: move.name)
def test_a_move_begins_a_proof(move):
    problem = read_problem(*EXAMPLES[move.name])
    given = [assumed(formula) for formula in problem.assume]
    ctx = dispatch.new_context(Effort(allowance=40_000), problem.free)
    ctx.unfolds_at_once = True
    with deep_recursion():
        ctx = hypotheses.extend(ctx, given)
        defined = [dispatch.deepening(ctx, condition, 2) for condition in obligations(problem.claim)]
        ctx = hypotheses.extend(ctx, [fact for fact in defined if fact.formula.op == "summable"])
        goal = Goal.stated(ctx, problem.claim)
        goal.rule_out()
        ctx.effort.written = [problem.claim]
        result = next(filter(None, (goal.by_moves([move], moves.ALL, depth) for depth in (1, 2, 3, 4))), None)
        assert result is not None
        lines = lay_out(given, [*defined, ring.restate(ctx, result.fact, problem.claim)])
    assert Ledger().admit(Proof("example", problem, lines)).source.problem == problem
