"""Stored proofs save the search, and can never change a verdict."""

from dataclasses import replace

import pytest

from specbound import InputError
from specbound.checks.verification import run, store
from specbound.theory.logic.hints import Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.syntax.reading import read_claim
from specbound.theory.transformer.derivation import steps


def derivation(fact="mass[x] >= 1", lemma="2*mass[x] >= 2"):
    return (
        Step("fact", "", "classical", "", (Claim("fact", read_claim(fact)),), "a textbook"),
        Step("lemma", "", "extension", "", (Claim("lemma", read_claim(lemma), proof=(Use("fact"),)),)),
    )


def outcome(**options):
    """What the progress line says of the lemma."""
    lines = []
    run.verify(**options, cross_checks=False, progress=lines.append)
    return lines[-1].partition("lemma: ")[2]


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "FOLDER", tmp_path)
    monkeypatch.setattr(run, "shipped_steps", derivation)
    (tmp_path / "removed-step.json.gz").touch()
    assert outcome(store=True) == "proved (searched)"
    (path,) = tmp_path.iterdir()
    return path


def test_no_shipped_proof_is_stale():
    derived = [step for step in steps() if step.derived]
    stale = [
        claim.name for step in derived for claim in step.derived if not store.stored_proof(step.id, claim)
    ]
    assert stale == [], "run: specbound verify --store --no-cross-checks"
    assert set(store.stored_files()) == {step.id for step in derived}


def test_a_stored_proof_is_replayed_unless_a_search_is_asked_for(stored):
    assert outcome() == "proved"
    assert outcome(search=True) == "proved (searched)"


def test_storing_again_gives_the_same_bytes(stored):
    before = stored.read_bytes()
    stored.unlink()
    store._read.cache_clear()
    outcome(store=True)
    assert stored.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"lemma": "2*mass[x] >= 3"}, "unknown"),
        ({"lemma": "2*mass[x] >= 1"}, "proved"),
        ({"fact": "mass[x] >= 0"}, "unknown"),
        ({"fact": "mass[x] >= 2"}, "proved"),
    ],
)
def test_a_changed_claim_or_lemma_is_decided_afresh(stored, change, status):
    assert outcome(derivation=derivation(**change)) == f"{status} (searched)"


def test_a_forged_proof_is_not_believed(stored):
    false = derivation(lemma="2*mass[x] >= 3")
    proof = store.stored_proof("lemma", derivation()[1].claims[0])
    store.store_proofs("lemma", [replace(proof, problem=false[1].claims[0].problem)])
    assert outcome(derivation=false) == "unknown (searched)"


@pytest.mark.parametrize("length", [0, 5, 40])
def test_a_truncated_file_costs_only_a_search(stored, length):
    stored.write_bytes(stored.read_bytes()[:length])
    store._read.cache_clear()
    assert outcome() == "proved (searched)"


def test_proofs_of_another_derivation_are_not_stored():
    with pytest.raises(InputError, match="shipped derivation"):
        run.verify(derivation=derivation(), store=True)
