"""Claims as a reader wants them. The kernel wants everything written out; the meaning is the same."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from specbound.theory.logic.hints import Hint, Use
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import Family, Term, eq, generic, node, substitute, subterms, var
from specbound.theory.syntax.latex.formulas import quantifiers
from specbound.theory.transformer.constants import KINDS

DIRECTIONS = {"increasing": "nondecreasing", "decreasing": "nonincreasing"}
_SHORTEST_ABBREVIATED = 15


def readable(claim: Claim, own: Iterable[Quantity], known: Sequence[Quantity]) -> Claim:
    """`own` are the quantities of the claim's step, and `known` all those of the derivation."""
    claim = _named(_monotone_by_name(_opened(claim), known), own)
    for quantity in known:
        if (
            len(quantity.value.free) == 1
            and not quantity.definitions
            and quantity.value.size >= _SHORTEST_ABBREVIATED
        ):
            claim = _with_function(claim, quantity)
    return claim


def formulas_of(claim: Claim) -> tuple[Term, ...]:
    return (claim.conclusion, *claim.problem.assume)


def for_any_kind(formulas: Sequence[Term]) -> list[Term]:
    """Three formulas that differ only in the subscripts QK, V and M become one with the subscript j."""
    first, *others = (f"_{kind.name}" for kind in KINDS)

    def renamed(formula: Term, suffix: str) -> Term:
        own = [(name, arity) for name, arity in formula.free if name.endswith(first)]
        return substitute(formula, {old: generic(old[0].removesuffix(first) + suffix, old[1]) for old in own})

    merged = list(formulas)
    for formula in formulas:
        variants = [renamed(formula, suffix) for suffix in others]
        if formula in merged and all(each is not formula and each in merged for each in variants):
            merged[merged.index(formula)] = renamed(formula, "_j")
            merged = [each for each in merged if each not in variants]
    return merged


def _monotone_by_name(claim: Claim, known: Iterable[Quantity]) -> Claim:
    if claim.conclusion.op in DIRECTIONS and not claim.definitions:
        subject, variable = claim.conclusion.args
        for quantity in (
            each for each in known if (each.increasing or each.decreasing) and each.expanded is subject
        ):
            conclusion = claim.conclusion.with_args([quantity.symbol, variable])
            definitions = (*quantity.definitions, Definition(quantity.symbol, quantity.value))
            return replace(claim, conclusion=conclusion, definitions=definitions)
    return claim


def _with_function(claim: Claim, quantity: Quantity) -> Claim:
    """In definitions, a quantity of one variable at a family's value is written like `kappa(p[l])`."""
    (parameter,) = quantity.value.free
    name = Family(quantity.symbol.name)
    arguments = {part for each in claim.definitions for part in subterms(each.value) if part.op == "sym"}
    instances = {substitute(quantity.value, {parameter: each}): name[each] for each in arguments if each.args}

    def shortened(term: Term) -> Term:
        return instances[term] if term in instances else term.with_args(map(shortened, term.args))

    definitions = tuple(Definition(each.symbol, shortened(each.value)) for each in claim.definitions)
    if definitions == claim.definitions:
        return claim
    return replace(claim, definitions=(Definition(name[var(parameter[0])], quantity.value), *definitions))


def _opened(claim: Claim) -> Claim:
    """Premises that are themselves quantified read better as hypotheses, whose variables are all free."""
    bound, premises, conclusion = quantifiers(claim.conclusion)
    taken = {name for formula in formulas_of(claim) for name, _ in formula.free}
    if all(premise.op != "forall" for premise in premises) or any(each.name in taken for each in bound):
        return claim
    return replace(claim, conclusion=conclusion, hypotheses=claim.hypotheses + premises)


def _named(claim: Claim, quantities: Iterable[Quantity]) -> Claim:
    """A bound that is one of the step's quantities is shown with its name, as in `log N <= H = ...`."""
    if claim.conclusion.op not in ("le", "ge"):
        return claim
    small, large = claim.conclusion.args[:: 1 if claim.conclusion.op == "le" else -1]
    for quantity in quantities:
        is_unused = all(quantity.symbol.symbol not in formula.free for formula in formulas_of(claim))
        if large is quantity.value and is_unused:
            return replace(
                claim, conclusion=node("chain", small <= quantity.symbol, eq(quantity.symbol, large))
            )
    return claim


def without_lemmas(step: Step) -> Step:
    """The step without the claims that only lead up to others. One that bears the step's name stays."""
    claims = {claim.name: claim for claim in step.claims}
    lemmas: set[str] = set()
    results = {name for name in claims if f"{name}-".startswith(f"{step.id}-")}
    results = results or claims.keys() - {name for claim in step.claims for name in _used(claim.proof)}
    pending = list(results)
    while pending:
        used = set(_used(claims[pending.pop()].proof)) & claims.keys() - lemmas - results
        lemmas |= used
        pending += used
    return replace(step, claims=tuple(claim for claim in step.claims if claim.name not in lemmas))


def _used(proof: Iterable[Hint]) -> Iterator[str]:
    for hint in proof:
        if isinstance(hint, Use) and isinstance(hint.fact, str):
            yield hint.fact
        for branch in ("proof", "then", "otherwise", "base", "step"):
            yield from _used(getattr(hint, branch, ()))
