import pytest

from specbound.checks.kernel import Ledger
from specbound.checks.tactics import ProofFailed, citation, follow_outline
from specbound.theory.logic.hints import Cases, Generalize, Have, Induct, Only, Use
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Family, exp, forall, integer, log, variables

x, y, k = variables("x y k")
f = Family("f")
SUBADDITIVE = citation("subadditive", Problem(f[x + y] <= f[x] + f[y], (x >= 0, y >= 0)))
DOUBLING = Problem(f[2 * x] <= 2 * f[x], (x >= 0,))


def theorem(problem, *hints, cited=()):
    ledger = Ledger(cited)
    return ledger.admit(follow_outline("claim", problem, hints, ledger))


def test_a_used_citation_is_assumed_and_an_unused_one_is_not():
    unused = citation("unused", Problem(f[x] >= 0))
    assert theorem(DOUBLING, Use("subadditive", y=x), cited=[SUBADDITIVE, unused]).assumes == {"subadditive"}


def test_a_citation_that_no_hint_names_is_not_used():
    with pytest.raises(ProofFailed, match=r"could not prove f\[2\*x\] <= 2\*f\[x\]"):
        theorem(DOUBLING, cited=[SUBADDITIVE])


@pytest.mark.parametrize(
    ("hint", "complaint"),
    [
        (Use("subadditive", y=-x), "could not prove -x >= 0"),
        (Use("subadditive", z=x), "there is no z"),
        (Use("superadditive"), "superadditive is not available"),
        (Have(x >= 1), "could not prove x >= 1"),
        (Induct(), "induction needs an integer"),
    ],
)
def test_a_failure_names_what_failed(hint, complaint):
    with pytest.raises(ProofFailed, match=complaint):
        theorem(DOUBLING, hint, cited=[SUBADDITIVE])


def test_induction_carries_a_recurrence_to_every_index():
    growth = forall([k], [integer(k), k >= 0], f[k + 1] >= f[k] + 2)
    problem = Problem(forall([k], [integer(k), 0 <= k], f[k] >= 2 * k), (f[0] >= 0, growth))
    assert theorem(problem, Induct(step=[Use(growth)])).source.problem == problem
    with pytest.raises(ProofFailed):
        theorem(Problem(problem.claim, (f[0] >= -1, growth)), Induct(step=[Use(growth)]))


def test_each_case_gets_its_own_hints():
    cited = [
        citation("right", Problem(f[x] >= x, (x >= 0,))),
        citation("left", Problem(f[x] >= -x, (x < 0,))),
    ]
    both = Cases(x >= 0, [Use("right")], [Use("left")])
    assert theorem(Problem(f[x] >= 0), both, cited=cited).assumes == {"right", "left"}
    with pytest.raises(ProofFailed):
        theorem(Problem(f[x] >= 0), Cases(x >= 0, [Use("right")]), cited=cited)


def test_only_hides_the_other_hypotheses():
    problem = Problem(f[x] <= f[k], (f[x] <= f[y], f[y] <= f[k]))
    assert theorem(problem, Only(*problem.assume)).source.problem == problem
    with pytest.raises(ProofFailed):
        theorem(problem, Only(problem.assume[0]))


def test_a_generalized_subterm_keeps_its_sign():
    large = exp(x * y) + x**2
    problem = Problem(log(large) <= large - 1)
    assert theorem(problem, Generalize(large)).source.problem == problem
