"""Claims as a reader wants them. The kernel wants everything written out; the meaning is the same."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from specbound.theory.library.abbreviation import Abbreviation
from specbound.theory.library.arithmetic import worked_out
from specbound.theory.library.brackets import in_brackets
from specbound.theory.library.classes import X
from specbound.theory.library.learning import F
from specbound.theory.logic.hints import Hint, Use
from specbound.theory.logic.sorts import MATRIX
from specbound.theory.logic.statement import Claim, Definition, Quantity, Step
from specbound.theory.logic.terms import (
    COMPARISONS,
    Family,
    Term,
    as_term,
    eq,
    generic,
    node,
    substitute,
    var,
    variables,
)
from specbound.theory.syntax.latex.formulas import quantifiers
from specbound.theory.transformer.constants import KINDS
from specbound.theory.transformer.generalization.gap import omega
from specbound.theory.transformer.networks import attention, layer
from specbound.theory.transformer.regimes.gap import NETWORKS

DIRECTIONS = {"increasing": "nondecreasing", "decreasing": "nonincreasing"}
_SHORTEST_ABBREVIATED = 15
_MATRICES = variables("W_1 W_2 W_3", MATRIX)
PRICE = Abbreviation("omega_of", (var("k"),), omega(var("k")))
# The glossary says what each stands for.
_SHORTHANDS = (
    Abbreviation("layer_of", tuple(map(in_brackets, (X, *_MATRICES))), in_brackets(layer(X, *_MATRICES))),
    Abbreviation(
        "attention_of", tuple(map(in_brackets, (X, _MATRICES[0]))), in_brackets(attention(X, _MATRICES[0]))
    ),
    PRICE,
)


def readable(claim: Claim, own: Iterable[Quantity], known: Sequence[Quantity]) -> Claim:
    """`own` are the quantities of the claim's step, and `known` all those of the derivation."""
    claim = _named(_monotone_by_name(_opened(_rewritten(claim, without_sorts)), known), own)
    for quantity in known:
        if (
            len(quantity.value.free) == 1
            and not quantity.definitions
            and quantity.value.size >= _SHORTEST_ABBREVIATED
        ):
            claim = _with_function(claim, quantity)
    return _rewritten(claim, as_printed)


def without_sorts(term: Term) -> Term:
    """In the bracket notation. A class of networks first gets a letter that no Frobenius norm has."""
    is_class = term.declared.get(F.symbol) == F.sorts
    return in_brackets(substitute(term, {F.symbol: NETWORKS}) if is_class else term)


def as_printed(term: Term) -> Term:
    """For typesetting alone: with shorthands, and with the index j in a sum over a layer's matrices."""
    return _summed_over_kinds(_ungrouped(worked_out(_with_shorthands(without_sorts(term)))))


@cache
def _ungrouped(term: Term) -> Term:
    """A product within a product needs no brackets."""
    if term.op == "mul" and term.args[1].op == "mul":
        return _ungrouped(term.args[0] * term.args[1].args[0] * term.args[1].args[1])
    return term.with_args(map(_ungrouped, term.args))


@cache
def _with_shorthands(term: Term) -> Term:
    for shorthand in _SHORTHANDS:
        if (arguments := shorthand.arguments_in(term)) is not None:
            return Family(shorthand.name)[tuple(map(_with_shorthands, arguments))]
    return term.with_args(map(_with_shorthands, term.args))


def _summed_over_kinds(term: Term, is_closed_off: bool = True) -> Term:
    """Only where nothing that follows could seem to be under the sum."""
    if is_closed_off and term.op == "add" and term.args[0].op == "add":
        summand, *others = for_any_kind([*term.args[0].args, term.args[1]])
        if not others:
            return Family("over_kinds_of_sum" if summand.op in ("add", "sub") else "over_kinds")[summand]
    closes = term.op in ("lambda", "add", "sqrt", *COMPARISONS)
    return term.with_args(_summed_over_kinds(arg, closes) for arg in term.args)


def _rewritten(claim: Claim, rewrite: Callable[[Term], Term]) -> Claim:
    return replace(
        claim,
        conclusion=rewrite(claim.conclusion),
        hypotheses=tuple(map(rewrite, claim.hypotheses)),
        definitions=tuple(
            Definition(rewrite(each.symbol), rewrite(each.value)) for each in claim.definitions
        ),
    )


def is_sign(formula: Term) -> bool:
    """Whether it only compares something with 0, which a written proof leaves unsaid."""
    body = quantifiers(formula)[2]
    return body.op in ("gt", "ge") and body.args[1] is as_term(0)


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
    """A quantity of one variable, at a number or a family's value, is written like `kappa(p[l])`."""
    ((parameter, _),) = quantity.value.free
    function = Family(f"{quantity.symbol.name}_of")
    pattern = Abbreviation(function.name, (var(parameter),), quantity.value)

    def shortened(term: Term) -> Term:
        (argument,) = pattern.arguments_in(term) or (var(parameter),)
        if argument is var(parameter):
            return term.with_args(map(shortened, term.args))
        return function[argument]

    short = _rewritten(claim, shortened)
    if short == claim:
        return claim
    return replace(
        short, definitions=(Definition(function[var(parameter)], quantity.value), *short.definitions)
    )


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
    results = results or claims.keys() - {name for claim in step.claims for name in facts_used(claim.proof)}
    pending = list(results)
    while pending:
        used = set(facts_used(claims[pending.pop()].proof)) & claims.keys() - lemmas - results
        lemmas |= used
        pending += used
    return replace(step, claims=tuple(claim for claim in step.claims if claim.name not in lemmas))


def facts_used(proof: Iterable[Hint]) -> Iterator[str]:
    for hint in proof:
        if isinstance(hint, Use) and isinstance(hint.fact, str):
            yield hint.fact
        for branch in ("proof", "then", "otherwise", "base", "step"):
            yield from facts_used(getattr(hint, branch, ()))
