import pytest

from specbound import InputError
from specbound.checks import new_step, shipped_derivation, verify


def decide(*own):
    return verify(own[-1].id, derivation=[*shipped_derivation(), *own], cross_checks=False)


def test_a_step_may_use_a_shipped_claim_about_objects():
    cover = "logN[LowRank[N, N, r, C], X, epsilon] <= {}*r*N*log(1 + 4*C/epsilon)"
    given = "integer(N), N >= 1, r >= 0, C >= 0, epsilon > 0, radius[X] <= 1"
    use = {"low-rank-cover": {"d": "N", "m": "N", "B": 1}}
    result = decide(new_step("square", cover.format(2), given, use))["square"]
    assert (result.status, result.depends_on) == ("proved", ("low-rank-cover",))
    assert decide(new_step("square", cover.format(1), given, use))["square"].status == "unknown"


def test_a_cited_step_is_assumed_by_those_that_use_it():
    fact = new_step("tail", "mass[x] <= 1/x", "x > 0", source="Markov's inequality")
    result = decide(fact, new_step("at-two", "mass[2] <= 1", use={"tail": {"x": 2}}))
    assert (result["at-two"].status, result["at-two"].assumes) == ("proved", ("tail",))


def test_the_overview_names_the_cause_of_a_failure_and_no_id_forges_a_line():
    forged = "bad\nproved   bad"
    result = decide(new_step(forged, "x^2 >= x", "x > 0"), new_step("above", "x^2 >= x - 1", "x > 0", forged))
    for text in (result.overview(), result.text()):
        assert not any(line.startswith("proved") for line in text.splitlines())
    assert "because at x =" in result.overview()
    assert "unknown  above" not in result.overview()
    assert "NOT verified" in result.overview()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: verify(derivation="mine.toml"), "check_file"),
        (lambda: verify(derivation=["kappa"]), "new_step"),
        (lambda: new_step("", "x <= x"), "not empty"),
        (lambda: new_step("a", "x <= x", use=3), "`use`"),
        (lambda: new_step("a", "x <= x", use="kappa", source="a book"), "is cited"),
        (lambda: new_step("a", "x <~ 2*x", "x > 0"), "constant"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
