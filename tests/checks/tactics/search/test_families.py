"""Claims about sums, recurrences, factorials, series and polynomials, each beside a false neighbour."""

from pathlib import Path

import pytest

from specbound.checks import check_file
from specbound.checks.kernel import Ledger
from specbound.checks.tactics import explain, find_proof
from specbound.checks.tactics.search import relevance
from specbound.theory.syntax.reading import read_problem

N = ["integer(n)", "n >= 1"]
WEIGHTS = [*N, "forall(i, w[i] >= 0)", "Sum(w[i], (i, 1, n)) == 1"]
LAYERS = [*N, "forall(k, s[k] > 0)", "forall(k, b[k] > 0)"]
ABC = ["a > 0", "b > 0", "c > 0"]


def over(body):
    return f"Sum({body}, (i, 1, n))"


CLAIMS = {
    "cauchy-schwarz": (
        f"{over('(x[i] - y[i])*g[i]')} <= sqrt({over('(x[i] - y[i])^2')})*sqrt({over('g[i]^2')})",
        N,
    ),
    "holder": (f"{over('x[i]*y[i]')} <= {over('abs(x[i])^3')}^(1/3)*{over('abs(y[i])^(3/2)')}^(2/3)", N),
    "minkowski": (
        f"{over('abs(x[i] + y[i])^p')}^(1/p) <= {over('abs(x[i])^p')}^(1/p) + {over('abs(y[i])^p')}^(1/p)",
        [*N, "p >= 1"],
    ),
    "jensen": (f"exp({over('w[i]*t*x[i]')}) <= {over('w[i]*exp(t*x[i])')}", WEIGHTS),
    "means": (f"Product(s[i], (i, 1, n))^(1/n) <= {over('s[i]')}/n", LAYERS),
    "one term": (f"x[1]^2 <= {over('x[i]^2')}", N),
    "shift": (f"{over('x[i-1]')} == Sum(x[i], (i, 0, n - 1))", N),
    "exchange": (f"{over('Sum(x[i, j], (j, 1, n))')} == {over('Sum(x[j, i], (j, 1, n))')}", N),
    "product split": (
        "Product(s[k], (k, 1, j - 1))*s[j]*Product(s[k], (k, j + 1, n)) == Product(s[k], (k, 1, n))",
        [*N, "integer(j)", "1 <= j <= n"],
    ),
    "telescoping": (f"{over('r[i]')} <= d[1] - d[n+1]", [*N, "forall(i, r[i] <= d[i] - d[i+1])"]),
    "recurrence": (
        "abs(u[n]) <= abs(u[0])/2^n",
        [*N, "forall(k, integer(k), k >= 0, abs(u[k+1]) <= abs(u[k])/2)"],
    ),
    "endless recurrence": ("u[n] <= c^n*u[0]", [*N, "c >= 0", "forall(k, u[k+1] <= c*u[k])"]),
    "three steps": ("u[3] <= c^3*u[0]", ["c >= 0", "forall(k, u[k+1] <= c*u[k])"]),
    "depth": ("increasing(Product(1 + s[k], (k, 1, n)), n)", LAYERS),
    "one member": (
        "increasing(Product(s[k], (k, 1, n))*Sum((b[k]/s[k])^(2/3), (k, 1, n))^(3/2), s[1])",
        LAYERS,
    ),
    "two triggers": ("f[a] <= f[a + b]", ["b > 0", "forall((x, y), x <= y, f[x] <= f[y])"]),
    "factorial": ("2^(n - 1) <= factorial(n)", N),
    "stirling": ("5/2*sqrt(n)*(n/exp(1))^n <= factorial(n)", N),
    "binomial": ("log(binomial(n, k)) <= k*log(exp(1)*n/k)", [*N, "integer(k)", "1 <= k <= n"]),
    "geometric series": ("Sum(c*r^k, (k, 1, oo)) == c*r/(1 - r)", ["abs(r) < 1"]),
    "exponential series": ("Sum(x^k/factorial(k), (k, 0, oo)) == exp(x)", []),
    "tail": ("Sum(1/k^3, (k, n + 1, oo)) <= 1/(2*n^2)", N),
    "nesbitt": ("a/(b + c) + b/(c + a) + c/(a + b) >= 3/2", ABC),
    "on a sphere": ("a + b + c <= 3", ["a^2 + b^2 + c^2 == 3"]),
    "large power": ("(1 - p/2)^90 <= 1", ["0 <= p <= 2"]),
    "large power and exp": ("(1 - q)^150 <= exp(-150*q)", ["0 <= q <= 1"]),
    "large even power": ("(x - y)^70 >= 0", []),
    "large power of a variable": ("x^101 <= 1", ["0 <= x <= 1"]),
    "Chebyshev": (
        f"{over('a[i]')}*{over('b[i]')} <= n*{over('a[i]*b[i]')}",
        [*N, "forall((i, j), i <= j, a[i] <= a[j])", "forall((i, j), i <= j, b[i] <= b[j])"],
    ),
    "distances": (f"sqrt({over('(a[i] - b[i])^2')}) <= sqrt({over('a[i]^2')}) + sqrt({over('b[i]^2')})", N),
    "sign of a uniform bound": (
        f"0 <= M*{over('a[i]^2')}",
        [*N, "forall(i, integer(i), 1 <= i <= n, abs(a[i]) <= M)"],
    ),
    "bounded members": (f"abs({over('w[i]*x[i]')}) <= M", [*WEIGHTS, "forall(i, abs(x[i]) <= M)"]),
    "members of one size": (f"{over('s[i]^2')} <= n", [*N, "forall(i, abs(s[i]) == 1)"]),
    "dominated series": ("Sum(a[k], (k, 0, oo)) <= 2", ["forall(k, abs(a[k]) <= (1/2)^k)"]),
    "range that may be empty": (
        "Sum(x^i, (i, m, n)) <= x^m/(1 - x)",
        [*N, "integer(m)", "m >= 0", "0 <= x < 1"],
    ),
    "power of a product": ("(x*y^2)^n == x^n*y^(2*n)", N),
    "dyadic sum": ("Sum(1/k, (k, 1, 2^n - 1)) <= n", N),
    "tail of the exponential series": ("Sum(x^k/(2^k*factorial(k)), (k, 1, oo)) == exp(x/2) - 1", ["x > 0"]),
    "functional equation": ("G[x + 1]/G[x] == x", ["forall(z, G[1 + z] == z*G[z])", "G[x] != 0"]),
    "three weighted numbers": ("a^u*b^v*c^w <= u*a + v*b + w*c", ["a, b, c, u, v, w >= 0", "u + v + w == 1"]),
    "nonzero natural": ("x <= x^n", ["integer(n)", "n >= 0", "n != 0", "x >= 1"]),
    "divisor of either sign": ("log(x)/(x - 1) <= 1/sqrt(x)", ["x > 0", "x != 1"]),
    "either side": ("log(x) != 0", ["x > 0", "x != 1"]),
    "absolute values assumed": ("x + 2*y < 7*exp(w)", ["abs(x) < 3", "abs(y) < 2", "w >= 0"]),
    "contraposition": ("a < b", [*N, "b >= 0", "a^n < b^n"]),
    "long powers": ("(a + b + c)^30 < (a + b + 2*c + 1)^50", ABC),
    "factor of unknown sign": ("a^3/(a^3 + (b + c)^3) < 1", ABC),
    "Hölder for roots": ("a/sqrt(a^2 + 8*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) >= 1", ABC),
}


@pytest.mark.parametrize(("claim", "assume"), CLAIMS.values(), ids=CLAIMS)
def test_a_true_claim_gets_a_proof_that_stands_alone(claim, assume):
    problem = read_problem(claim, assume)
    proof = find_proof(problem, float("inf"), work=40_000).proof
    assert proof is not None
    assert not Ledger().admit(proof).assumes and len(explain(proof)) <= 20


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (f"{over('x[i]')}^2 <= {over('x[i]^2')}", N),
        (f"exp({over('w[i]*x[i]')}) <= {over('w[i]*exp(x[i])')}", WEIGHTS[:-1]),
        ("u[n] <= c^n*u[0]", [*N, "forall(k, u[k+1] <= c*u[k])"]),
        ("Sum(1/k, (k, 1, oo)) >= 0", []),
        (
            "Sum(f[i], (i, 1, oo)) == Sum(g[i], (i, 1, oo))",
            ["summable(function(i, f[i]), 1)", "summable(function(i, g[i]), 1)"],
        ),
        ("a/(b + c) + b/(c + a) + c/(a + b) > 3/2", ABC),
        ("a + b + c >= 3", [*ABC, "a*b + b*c + c*a <= 3"]),
        ("(a + b + c)^50 < (a + b + 2*c + 1)^30", ABC),
    ],
    ids=[
        "no count",
        "no normalization",
        "no sign",
        "divergent",
        "other terms",
        "not strict",
        "scale too small",
        "larger exponent",
    ],
)
def test_a_false_neighbour_gets_none(claim, assume):
    search = find_proof(read_problem(claim, assume), float("inf"), work=6_000)
    assert search.proof is None and "too large" not in search.tried


def test_the_outline_of_a_proof_names_the_lemma_and_not_its_inner_steps():
    proof = find_proof(read_problem(f"{over('x[i]')}^2 <= n*{over('x[i]^2')}", N), float("inf")).proof
    assert [reason for _, reason in explain(proof)] == ["by the Cauchy-Schwarz inequality"]


def test_near_assumptions_are_tried_first_and_unrelated_ones_never():
    far = [f"x + y{count} <= {count}" for count in range(4)]
    problem = read_problem("x <= c", ["c == 2*d", "d >= 1", "x <= 2", *far, "z > 0"])
    near, connected = relevance.selections(problem.claim.free, problem.assume)
    assert (near, connected) == (list(problem.assume[:3]), list(problem.assume[:-1]))


def test_the_spectral_covering_bound_follows_from_its_cited_lemmas():
    report = check_file(Path(__file__).parents[4] / "examples/derivations/spectral_cover.toml", timeout=300)
    assert [step.status for step in report.steps] == ["cited"] * 4 + ["proved"] * 6
