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
