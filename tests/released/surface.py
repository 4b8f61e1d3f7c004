"""What programs can rely on, as one line for each fact.

`surface.txt` is the output of this file under release 0.1.0 (commit 309b066). It is never regenerated from
later code: a line that no longer holds is a broken promise. So this file uses only what that release has.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import runpy
import tempfile
from importlib import import_module
from pathlib import Path

import click
import numpy as np
from safetensors.numpy import save_file

from specbound import theory
from specbound.cli.main import run

FILES = Path(__file__).parent / "files"
ROOT = Path(__file__).parents[2]
PACKAGES = ("specbound", "specbound.theory", "specbound.numerics", "specbound.checks")
COMMANDS = ("verify", "eval", "regimes", "latex", "prove", "check", "recheck", "cover", "analyze", "certify")
PROTOCOLS = {"__bool__", "__call__", "__float__", "__getitem__", "__iter__", "__len__", "_sympy_"}
NOTEBOOK_VIEWS = {"_repr_html_", "_repr_latex_", "_repr_markdown_"}

_COVER = "p=1 S=1.5 C=1 B=1 d=2 m=2 K=4 epsilon=0.5"
_SETTING = "N=8 T=9 n=1e9 delta=0.05 --digits 5"
_LAYERS = "L=2 p=0 S=4 C_QK=1 C_V=1 C_M=1"
RUNS = {
    "verify": "verify kappa --jobs 1",
    "eval-covering": f"eval covering {_COVER}",
    "eval-gap": f"eval gap {_SETTING} {_LAYERS}",
    "eval-spectra": f"eval gap {_SETTING} --spectra spectra.csv",
    "eval-sharp": f"eval gap {_SETTING} --spectra spectra.csv --sharp",
    "regimes": "regimes rank L=2 N=8 r=2 C_QK=1 C_V=1 C_M=1 L_phi=1",
    "latex": "latex kappa",
    "prove": "prove x>0 --assume x>1 --proof",
    "prove-undefined": "prove x/x==1",
    "prove-batch": "prove --batch claims.jsonl",
    "check-tex": "check comments.tex",
    "check-toml": "check own_lemmas.toml",
    "check-shipped": "check shipped_steps.toml",
    "recheck": "recheck certificate.json",
    "cover": f"cover {_COVER} --samples 100",
    "analyze": "analyze ./bert ./absent",
    "certify": "certify model.safetensors --data train.npz",
    "bad-input": "recheck absent.json",
}


def _parameter_facts(owner, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(parameters):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{owner} takes {'*args' if each.kind is each.VAR_POSITIONAL else '**kwargs'}"
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{owner} takes {each.name} at position {position}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{owner} takes {each.name} by name"
        if each.default is each.empty:
            yield f"{owner} requires {each.name}"
        else:
            yield f"{owner} defaults {each.name} to {each.default!r}"


def _class_facts(owner, cls):
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    yield from (f"{owner} is a {base.__name__}" for base in cls.__mro__[1:-1] if base.__name__ != "Generic")
    if fields and not any(name.startswith("_") for name in fields):
        yield from _parameter_facts(owner, cls)
    own_classes = [base for base in cls.__mro__ if base.__module__.startswith("specbound")]
    for name in {*fields, *(name for base in own_classes for name in vars(base))}:
        if name in PROTOCOLS | NOTEBOOK_VIEWS or not name.startswith("_"):
            member = getattr(cls, name, None)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            yield f"{owner} has {'method' if is_method else 'attribute'} {name}"
            if is_method and not name.startswith("_"):
                yield from _parameter_facts(f"{owner}.{name}", member)


def python_facts():
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            owner, value = f"{package.__name__}.{name}", getattr(package, name)
            yield f"{owner} exists"
            if inspect.isclass(value):
                yield from _class_facts(owner, value)
            elif callable(value):
                yield from _parameter_facts(owner, value)


def _command_facts(owner, command):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for position, each in enumerate(arguments):
        yield f"{owner} takes an argument at position {position}"
        if each.nargs == -1:
            yield f"{owner} takes many arguments from position {position}"
        if each.required:
            yield f"{owner} requires argument {position}"
    for option in (each for each in command.params if isinstance(each, click.Option)):
        for flag in option.opts:
            yield f"{owner} takes {flag} {'alone' if option.is_flag else 'with a value'}"
            yield from (f"{owner} takes {flag} {choice}" for choice in getattr(option.type, "choices", ()))
            if option.multiple:
                yield f"{owner} takes {flag} repeatedly"
            if option.required:
                yield f"{owner} requires {flag}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _command_facts(f"{owner}-{name}", subcommand)


def flag_facts():
    for name in COMMANDS:
        yield from _command_facts(name, import_module(f"specbound.cli.{name}").command)


def _key_facts(path, value):
    yield f"{path} exists"
    if path.endswith(".witness"):
        return  # Its keys are the variables of whichever counterexample was found.
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _key_facts(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _key_facts(f"{path}[]", item)
    elif value is not None:
        yield f"{path} is {({bool: 'a boolean', str: 'a string'}).get(type(value), 'a number')}"


def write_inputs(folder):
    for path in [*FILES.iterdir(), ROOT / "examples" / "spectra.csv"]:
        (folder / path.name).write_bytes(path.read_bytes())
    runpy.run_path(str(ROOT / "tests" / "tiny_bert.py"))["TinyBert"]().save(folder / "bert")
    layer = {f"layers.0.{kind}": np.eye(2) for kind in ("qk", "v", "m")}
    save_file(layer | {"readout": np.array([1.0, -1.0])}, folder / "model.safetensors")
    np.savez(folder / "train.npz", X=np.eye(2)[[0, 1] * 50, None], y=np.array([1, -1] * 50))


def run_facts(name, folder):
    """The exit code and the JSON keys of one command line, and the status of each step of a stored file."""
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()) as output:
        code = run([*RUNS[name].split(), "--json"])
    answer = json.loads(output.getvalue())
    yield f"exits {code} with schema_version {answer['schema_version']}"
    yield from _key_facts("$", answer)
    if name.startswith("check"):
        for step in answer["steps"]:
            yield f"step {step['id']} on line {step['line']} is {step['status']}"
    if name == "recheck":
        yield f"establishes {answer['claim']} given {answer['assume']}"


def derivation_facts(steps):
    """Every step's id and claim's name may stand under `use` in a TOML file, and its symbols under `with`."""
    for step in steps:
        yield f"step {step.id} exists"
        yield from (f"step {step.id} shows claim: {name}" for name in theory.step(step.id).claims)
        for claim in step.claims:
            yield f"claim {claim.name} exists"
            yield from (f"claim {claim.name} has symbol: {name}" for name, _ in claim.problem.free)
        for name in theory.step(step.id).quantities:
            yield f"step {step.id} defines quantity: {name}"
            yield from (f"quantity {name} has symbol: {symbol}" for symbol in theory.quantity(name).symbols)


def _as_lines(facts):
    """Facts that differ only after a colon share a line."""
    endings = {}
    for fact in sorted(set(facts)):
        beginning, _, ending = fact.partition(": ")
        endings.setdefault(beginning, []).append(ending)
    return [
        f"{beginning}: {' '.join(each)}" if any(each) else beginning for beginning, each in endings.items()
    ]


def read_record():
    """The recorded facts of each section."""
    sections = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            facts = sections[line.strip("[]")] = set()
        else:
            beginning, _, endings = line.partition(": ")
            facts.update([f"{beginning}: {ending}" for ending in endings.split()] or [line])
    return sections


def _record():
    from specbound.theory.derivation import steps

    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        sections = {"python": python_facts(), "flags": flag_facts(), "derivation": derivation_facts(steps())}
        sections |= {name: run_facts(name, folder) for name in RUNS}
        for section, facts in sections.items():
            print("\n".join([f"[{section}]", *_as_lines(facts)]))


if __name__ == "__main__":
    _record()
