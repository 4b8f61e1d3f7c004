"""Whatever worked with release 0.1.0 still works. Additions pass; a removal or a change fails."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from specbound import theory
from specbound.theory.transformer.derivation import steps_in_brackets

HERE = Path(__file__).parent
surface = SimpleNamespace(**runpy.run_path(str(HERE / "surface.py")))
RELEASED = surface.read_record()


def broken(released, current):
    """The released facts that are gone, and what a released function or command has come to require."""
    current = set(current)
    owners = {fact.split()[0] for fact in released}
    owners |= {fact.replace(" has method ", ".") for fact in released}
    gone = {fact for fact in released - current if " requires " not in fact}
    demanded = {fact for fact in current - released if " requires " in fact and fact.split()[0] in owners}
    return sorted(gone | demanded)


def test_public_names_parameters_fields_and_methods():
    assert broken(RELEASED["python"], surface.python_facts()) == []


def test_commands_and_flags():
    assert broken(RELEASED["flags"], surface.flag_facts()) == []


def test_ids_of_steps_claims_and_quantities():
    assert broken(RELEASED["derivation"], surface.derivation_facts(steps_in_brackets())) == []


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    surface.write_inputs(folder)
    return folder


@pytest.mark.parametrize("name", surface.RUNS)
def test_exit_codes_json_keys_and_stored_files(name, inputs):
    assert broken(RELEASED[name], surface.run_facts(name, inputs)) == []


@pytest.mark.parametrize(
    ("replacement", "passes"),
    [
        (lambda subject, standalone=False: "", True),
        (lambda subject="derivation", standalone=False, *, theorem=False: "", True),
        (lambda title, standalone=False: "", False),
        (lambda subject, theorem=False, standalone=False: "", False),
        (lambda subject, *, standalone=False: "", False),
        (lambda subject, standalone=True: "", False),
        (lambda subject, standalone=False, *, theorem: "", False),
        (lambda subject: "", False),
        (None, False),
    ],
)
def test_only_additions_pass(monkeypatch, replacement, passes):
    monkeypatch.setitem(vars(theory), "typeset", replacement)
    released = {fact for fact in RELEASED["python"] if fact.startswith("specbound.theory.typeset ")}
    assert (broken(released, surface.python_facts()) == []) == passes
