"""General lemmas about real numbers, which the prover applies by itself. docs/proving.md says how to add one.

A lemma's proof may use those before it. Subjects load on demand, since most claims need none.
"""

from functools import cache
from importlib import import_module

from specbound.theory.library.lemmas.entry import Lemma

_SUBJECTS = (
    "powers",
    "ranges",
    "norms",
    "means",
    "sorted_families",
    "counting",
    "taylor",
    "series",
    "functions",
)


def lemmas_on(subject: str) -> tuple[Lemma, ...]:
    return import_module(f"{__name__}.{subject}").LEMMAS


@cache
def all_lemmas() -> dict[str, Lemma]:
    return {lemma.name: lemma for subject in _SUBJECTS for lemma in lemmas_on(subject)}
