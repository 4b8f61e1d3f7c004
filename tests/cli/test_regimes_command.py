import mpmath
import pytest

from specbound.theory.syntax.reading import read_term


def cells(outcome):
    assert outcome.code == 0
    return {(row["name"], row["bound"]): row for row in outcome.json["regimes"]}


def test_the_whole_table_is_in_the_claim_language(specbound):
    rows = cells(specbound("regimes", "--json"))
    assert len(rows) == 12
    for row in rows.values():
        assert {name for name, _ in read_term(row["order"]).free} <= {"L", "N", "r", "F", "rho"}
        assert read_term(row["expression"]).free >= read_term(row["order"]).free
    assert rows["rank", "sum"]["expression"] == "3*L*sqrt(r*N)"
    assert rows["rank", "sum"]["latex"] == r"3 L \sqrt{r N}"
    assert rows["rank", "trauger-tewari"]["provenance"] == "reconstructed"
    assert rows["spectral", "edelman"]["cases"] == {
        "rho < 1": "N",
        "rho == 1": "L^(3/2)*N",
        "rho > 1": "N*rho^L",
    }


@pytest.mark.parametrize(
    ("rho", "order"),
    [
        ("rho=1", "L^(3/2)*N"),
        ("rho=1.0", "L^(3/2)*N"),
        ("rho=0.9", "N"),
        ("rho=2", "N*2^L"),
        ("rho>1", "N*rho^L"),
    ],
)
def test_rho_selects_its_case(specbound, rho, order):
    assert cells(specbound("regimes", "spectral", rho, "--json"))["spectral", "edelman"]["order"] == order


def test_a_deep_network_has_a_value(specbound):
    given = ["L=2000", "N=16", "F=1", "C_QK=0.25", "C_V=2", "C_M=1", "L_phi=1"]
    row = cells(specbound("regimes", "frobenius", *given, "--json"))["frobenius", "sum"]
    assert row["value"] == mpmath.nstr(mpmath.sqrt(2000) * 8 * 4 * (2**2000 - 1), 12)


def test_text_has_the_provenance_and_the_remarks(specbound):
    out = " ".join(specbound("regimes", "rank").out.split())
    assert "rss [reconstructed] exact sqrt(3*L*r*N)" in out
    assert "from L^(3/2) to sqrt(L)" in out
    assert "\\" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("frobenious", "did you mean frobenius"),
        ("rank spectral", "expected NAME=VALUE"),
        ("rho=0", "rho > 0"),
        ("rho=nan", "rho must be a finite number"),
        ("L=2.5", "integer(L)"),
        ("N=4 r=5", "r <= N"),
        ("F=0.5", "F >= 1"),
        ("Rho=1", "did you mean rho"),
        ("N=1e5000", "100 digits"),
        ("N=__import__('os')", "N must be a finite number"),
        ("rho=1 L_phi=1 C_QK=1 C_V=1 C_M=1", "make rho 5"),
    ],
)
def test_bad_input(specbound, arguments, message):
    outcome = specbound("regimes", *arguments.split(), "--json")
    assert outcome.code == 2
    assert message in outcome.json["error"]["message"]


@pytest.mark.parametrize("depth", ["1e7", "1e30", "1e99"])
def test_any_depth_has_a_value(specbound, depth):
    given = [f"L={depth}", "N=1", "F=1", "C_QK=1", "C_V=2", "C_M=1", "rho=0.25"]
    rows = cells(specbound("regimes", "frobenius", *given, "--json"))
    assert all(row["value"] for row in rows.values())
    assert float(rows["frobenius", "sum"]["value"]) == pytest.approx(float(depth) ** 0.5 * 4 * 2)


def test_a_regime_of_ones_own(specbound):
    rows = cells(specbound("regimes", "mixed", "p=0", "S=r", "S_M=N", "--json"))
    assert rows["mixed", "sum"]["expression"] == "L*sqrt(N)*(2*sqrt(r) + sqrt(N))"
    assert rows["mixed", "sum"]["substitution"] == {"p": "0", "S": "r for QK, r for V, N for M"}
    assert "needs S=" in specbound("regimes", "mine", "p=1").err
    assert "has its own p and S" in specbound("regimes", "rank", "p=1", "S=2").err
