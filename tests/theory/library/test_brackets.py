"""The derivation is well sorted, and the bracket notation says the same."""

from dataclasses import replace

import pytest

from specbound import InputError
from specbound.checks.kernel import Citation, Ledger, Rejected
from specbound.checks.verification.claims import cited_symbols
from specbound.checks.verification.run import verify
from specbound.theory.library.bracket_reading import ABBREVIATED, BracketReader
from specbound.theory.library.brackets import in_brackets
from specbound.theory.library.classes import A, W, X, belongs, logN, rows
from specbound.theory.logic.objects import indicator, is_scalar, spectral_norm
from specbound.theory.logic.statement import Claim
from specbound.theory.logic.terms import eq
from specbound.theory.syntax.reading import read_claim
from specbound.theory.transformer.covering.classical import GAUSSIAN
from specbound.theory.transformer.derivation import steps

CLAIMS = [claim for step in steps() for claim in step.claims]
FORMULAS = [formula for claim in CLAIMS for formula in (claim.conclusion, *claim.problem.assume)]
SORTS = {symbol: sorts for formula in FORMULAS for symbol, sorts in formula.declared.items()}
VOCABULARY = {symbol: SORTS.get(symbol) for symbol in cited_symbols(steps())}
VOCABULARY |= {symbol: abbreviation.sorts for symbol, abbreviation in ABBREVIATED.items()}


def read(*formulas, declared=None):
    reader = BracketReader(VOCABULARY)
    for formula in formulas:
        reader.learn(formula)
    reader.prefer(declared or {})
    return [reader.read(formula) for formula in formulas]


def test_every_cited_symbol_speaks_of_objects():
    assert [symbol for symbol, sorts in VOCABULARY.items() if not sorts] == []


def test_every_claim_can_be_written_in_brackets_and_read_back():
    for claim in CLAIMS:
        formulas = [claim.conclusion, *claim.problem.assume]
        written = list(map(in_brackets, formulas))
        assert all(map(is_scalar, written)), claim.name
        declared = {symbol: sorts for formula in formulas for symbol, sorts in formula.declared.items()}
        assert read(*written, declared=declared) == formulas, claim.name


@pytest.mark.parametrize(
    "text", ["member[W, A] >= 1", "1 <= member[W, A]", "member[W, A] == 1", "member[W, A] > 0"]
)
def test_a_flag_that_is_set_is_its_statement(text):
    assert read(read_claim(text)) == [belongs(W, A)]


def test_any_other_flag_is_an_indicator():
    assert read(read_claim("member[W, A] == 0")) == [eq(indicator(belongs(W, A)), 0)]


@pytest.mark.parametrize(
    ("text", "sorts"),
    [
        ("norm[A*B - B*A] == norm[0]", "real.*matrix"),
        ("norm[X] <= rows[X]", "matrix.*data_set"),
        ("norm[W] <= W", "matrix.*real"),
    ],
)
def test_a_sort_error_names_both_sorts(text, sorts):
    with pytest.raises(InputError, match=sorts):
        read(read_claim(text))


@pytest.mark.parametrize("formula", [rows[W] >= 1, spectral_norm(X) >= 0, logN[X, A, 1] >= 0, W <= 1])
def test_the_kernel_rejects_an_ill_sorted_citation(formula):
    with pytest.raises(Rejected, match="needs a"):
        Ledger([Citation("slip", formula)])


@pytest.mark.parametrize("formula", [rows[W] >= 1, read_claim("rows[x] >= 1")])
def test_verify_rejects_a_citation_outside_the_vocabulary(formula):
    slip = replace(GAUSSIAN, id="slip", claims=(Claim("slip", formula),))
    assert verify(derivation=(GAUSSIAN, slip)).faults == ("slip",)
