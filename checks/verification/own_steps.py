"""Steps of a user's own, for `verify(derivation=...)`."""

from collections.abc import Iterable, Mapping
from typing import Any

from specbound import InputError
from specbound.theory.logic.hints import Use
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term
from specbound.theory.transformer.derivation import steps


def shipped_derivation() -> tuple[Step, ...]:
    """Every step that `verify` checks, each after those that it uses."""
    return steps()


def new_step(
    id: str,
    claim: Any,
    assume: Any = (),
    use: str | Iterable[str] | Mapping[str, Mapping[str, Any]] = (),
    source: str = "",
    title: str = "",
) -> Step:
    """A step with one claim, written as for `prove`. With a `source` it is cited, and otherwise to be proved.

    `use` names earlier steps of your own, and shipped steps or claims. As a dictionary, it gives values to
    the variables of each: `{"kappa-at-most-2": {"p": "q/2"}}`.
    """
    from specbound.checks.claims.api import problem_from
    from specbound.checks.claims.derivation_files.shipped import Shipped
    from specbound.theory.library.bracket_reading import BracketReader
    from specbound.theory.views.values import read_value

    if not all(isinstance(text, str) for text in (id, source, title)) or not id.strip():
        raise InputError("a step's id, source and title are text, and the id is not empty")
    names = use if isinstance(use, Iterable) and not isinstance(use, str) else [use]
    used: Mapping[Any, Any] = use if isinstance(use, Mapping) else {name: {} for name in names}
    if source and used:
        raise InputError(f"{id} is cited, so it uses nothing; leave out `source` to have it proved")
    if not all(isinstance(name, str) and isinstance(given, Mapping) for name, given in used.items()):
        raise InputError('`use` is a list of ids, or a dictionary such as {"kappa-at-most-2": {"p": "q/2"}}')
    problem = problem_from([claim], assume)
    if problem.claim.op == "lesssim":
        raise InputError("write the constant of a step's <~ out, or decide it with `prove`")
    values = {
        name: {variable: read_value(value, variable) for variable, value in given.items()}
        for name, given in used.items()
    }
    theirs = [name for name in used if name in Shipped.claims()]
    shipped = Shipped(theirs)
    formulas: list[Term] = [problem.claim, *problem.assume]
    if any(map(Shipped.speaks_of_objects, theirs)):
        reader = BracketReader(shipped.vocabulary)
        for term in (*formulas, *(value for given in values.values() for value in given.values())):
            reader.learn(term)
        formulas = list(map(reader.read, formulas))
        values = {name: {key: reader.read(value) for key, value in values[name].items()} for name in values}
    hints = tuple(
        hint
        for name, given in values.items()
        for hint in (shipped.hints(name, given) if name in theirs else [Use(name, **given)])
    )
    stated = Claim(id, formulas[0], tuple(formulas[1:]), proof=hints)
    return Step(id, title or id, "extension", "", (stated,), source)


def as_steps(derivation: Any) -> tuple[Step, ...]:
    if isinstance(derivation, str | bytes | Step) or not isinstance(derivation, Iterable):
        raise InputError("a derivation is a list of steps; to check a file, use `check_file`")
    listed = tuple(derivation)
    for step in listed:
        if not isinstance(step, Step):
            raise InputError(
                f"a derivation's steps come from `shipped_derivation()` and `new_step`; got "
                f"{type(step).__name__}"
            )
    return listed
