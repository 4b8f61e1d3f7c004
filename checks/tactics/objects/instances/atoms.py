"""The numbers that the scalar prover sees only as symbols, and what it is told of each by itself."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from specbound.checks.tactics.core.facts import Fact
from specbound.checks.tactics.objects.arithmetic import is_opaque
from specbound.checks.tactics.objects.basis.equations import right
from specbound.checks.tactics.objects.basis.polynomials import outline
from specbound.checks.tactics.objects.basis.scope import ProofScope
from specbound.checks.tactics.objects.instances import (
    chances,
    extrema,
    norms,
)
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import Term, canonical


@lru_cache(maxsize=1 << 14)
def atoms_of(term: Term) -> tuple[Term, ...]:
    """The outermost numbers that the scalar prover does not know, except those that vary under a binder."""
    if is_scalar(term):
        return ()
    if is_opaque(term) and term.op not in ("lambda", "forall"):
        return (term,)
    inside = [atom for argument in term.args for atom in atoms_of(argument)]
    is_binder = term.op in ("lambda", "forall")
    return tuple(dict.fromkeys(atom for atom in inside if not is_binder or term.symbol not in atom.free))


@lru_cache(maxsize=1 << 14)
def outlines_under_binders(term: Term, is_bound: bool = False) -> frozenset[str]:
    if is_scalar(term) or (is_opaque(term) and term.op not in ("lambda", "forall")):
        return frozenset([outline(canonical(term))] if is_bound and not is_scalar(term) else [])
    is_bound = is_bound or term.op in ("lambda", "forall")
    return frozenset[str]().union(*[outlines_under_binders(each, is_bound) for each in term.args])


def about_atoms(scope: ProofScope, formulas: Iterable[Term]) -> list[Fact]:
    """The signs of the atoms, and the squares of Euclidean norms."""
    found: list[Fact | None] = []
    waiting = [atom for formula in formulas for atom in atoms_of(formula)]
    seen: set[Term] = set()
    for atom in waiting:
        if canonical(atom) not in seen:
            seen.add(canonical(atom))
            found += [*norms.signs(scope, atom), *chances.signs(atom), *extrema.signs(scope, atom)]
            if is_linked(scope, atom, waiting):
                found.append(norms.square_of(scope, atom))
                waiting += under_square(scope, atom)
    return [fact for fact in found if fact]


def under_square(scope: ProofScope, atom: Term) -> tuple[Term, ...]:
    square = norms.square_of(scope, atom) if atom.op == "norm" else None
    return atoms_of(right(square)) if square else ()


def is_linked(scope: ProofScope, atom: Term, others: Collection[Term]) -> bool:
    """Whether the atom is a norm whose square, multiplied out, has only inner products that are in play."""
    parts = under_square(scope, atom)
    return bool(parts) and all(each in others for each in parts if each.op == "inner")
