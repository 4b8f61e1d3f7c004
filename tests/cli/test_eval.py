from fractions import Fraction
from pathlib import Path

import pytest

SPECTRA = Path(__file__).parents[2] / "examples/spectra.csv"
COVERING = dict(p="0.001", S=1, C="7.3", B="0.5", d=64, m=3, K=16, epsilon=2)
SETTING = ["N=8", "T=9", "n=1e9", "delta=0.05"]


def assignments(values):
    return [f"{name}={value}" for name, value in values.items() if value is not None]


def test_covering(specbound):
    arguments = ["eval", "covering", *assignments(COVERING), "--digits", 20]
    assert specbound(*arguments, "--json").json == {
        "schema_version": 1,
        "step": "theorem-4.1",
        "provenance": "reconstructed",
        "value": "185.38119892437756157",
    }
    text = specbound(*arguments).out
    assert "185.38119892437756157" in text and "reconstructed" in text


def test_gap_defaults_to_the_sum_form_and_says_when_it_is_vacuous(specbound):
    values = [
        "L=3",
        "N=8",
        "T=512",
        "n=2",
        "delta=1e-12",
        "p=2",
        "S=40.5",
        "C_QK=0.1",
        "C_V=2",
        "C_M=5.5",
        "L_phi=1.13",
    ]
    text = specbound("eval", "gap", *values).out
    assert "2685769.69163790" in text and "says nothing" in text


def test_gap_from_spectra(specbound):
    result = specbound("eval", "gap", "--spectra", SPECTRA, *SETTING, "--json").json
    assert [(item["layer"], item["kind"]) for item in result["matrices"]] == [
        (layer, kind) for layer in (1, 2) for kind in ("QK", "V", "M")
    ]
    assert [item["p"] for item in result["matrices"]] == [0, 0, 0, 1.4, 0.4, 0]
    assert Fraction(result["matrices"][3]["p_exact"]) == Fraction(7, 5)
    integral = specbound("eval", "gap", "--spectra", SPECTRA, *SETTING, "--form", "integral", "--json").json
    assert float(integral["value"]) < float(result["value"]) < 1
    text = specbound("eval", "gap", "--spectra", SPECTRA, *SETTING).out
    assert result["value"] in text and "7/5" in text and "says nothing" not in text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"p": 3}, "p (Schatten index) must be at least 0 and at most 2; got '3'"),
        ({"epsilon": 0}, "epsilon (covering radius) must be above 0"),
        ({"d": 2.5}, "d (input dimension) must be an integer"),
        ({"S": "NaN"}, "S must be a finite number"),
        ({"C": "print(1)"}, "C must be a finite number"),
        ({"epsilon": None, "epsilom": 1}, "did you mean epsilon?"),
        ({"K": None}, "missing K"),
    ],
)
@pytest.mark.parametrize("command", ["eval covering", "cover"])
def test_bad_values(specbound, command, change, message):
    arguments = [*command.split(), *assignments({**COVERING, **change})]
    outcome = specbound(*arguments)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
    assert message in specbound(*arguments, "--json").json["error"]["message"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "say what to evaluate"),
        (["covering", *assignments(COVERING), "--digits", 0], "digits"),
        (["gap", "--spectra", SPECTRA, *SETTING, "L=2"], "L comes from the spectra"),
        (["gap", "--spectra", "absent.csv", *SETTING], "cannot read absent.csv"),
    ],
)
def test_bad_arguments(specbound, arguments, message):
    outcome = specbound("eval", *arguments)
    assert outcome.code == 2 and message in outcome.err


SHARP = ["eval", "gap", "--sharp", *SETTING]
LAYERS = ["L=2", "p=0", "S=2", "C_QK=1", "C_V=1", "C_M=1"]


def test_sharp_gives_the_route_the_baseline_and_a_breakdown(specbound):
    found = specbound(*SHARP, *LAYERS, "--form", "rss", "--json").json
    assert (found["route"], found["provenance"], found["form"]) == ("uniform-cover", "extension", "rss")
    assert (
        found["baseline"]
        == specbound("eval", "gap", *SETTING, *LAYERS, "--form", "rss", "--json").json["value"]
    )
    assert found["value"] == found["routes"]["uniform-cover"]
    assert 10 * float(found["value"]) < float(found["routes"]["theorem-3.1"])
    assert [source["name"] for source in found["breakdown"]] == [
        "sampling",
        "parameters",
        "logarithms",
        "radius",
    ]
    text = specbound(*SHARP, *LAYERS).out
    assert text.startswith(f"|risk - training risk| <= {found['value']}  (route uniform-cover)")
    assert "[extension]" in text and "[reconstructed]" in text and "looseness" in text


def test_sharp_with_spectra_shows_what_it_chose(specbound):
    found = specbound(*SHARP, "--spectra", SPECTRA, "--json").json
    assert (
        found["baseline"] == specbound("eval", "gap", *SETTING, "--spectra", SPECTRA, "--json").json["value"]
    )
    assert [matrix["kind"] for matrix in found["matrices"]] == ["QK", "V", "M"] * 2
    assert "choices" in [source["name"] for source in found["breakdown"]]
    assert f"Omega = {found['penalty']}" in specbound(*SHARP, "--spectra", SPECTRA).out


def test_sharp_prints_a_bound_of_zero_and_refuses_bad_input(specbound):
    outcome = specbound(*SHARP, *LAYERS, "L_loss=0", "B_loss=0")
    assert outcome.code == 0 and "<= 0  (route theorem-3.1)" in outcome.out
    outcome = specbound(*SHARP, *LAYERS[1:])
    assert outcome.code == 2 and "missing L" in outcome.err
