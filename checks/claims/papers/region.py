"""Where a witness against a step would mean something."""

from dataclasses import replace

from specbound.checks.claims.papers.choices import Choice, connected
from specbound.checks.claims.papers.granting import definedness, granted
from specbound.checks.claims.papers.premises import Premise, Premises
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import function, integer, node, substitute, subterms, var

_GAMMA = ("Gamma", 1)


def searchable(region: Choice, premises: Premises, constants: tuple[str, ...]) -> Problem | None:
    """None if the claim has a symbol whose values a search cannot make up.

    The gamma function is known at the integers, so with it the search stays on those.
    """
    readings = [premises.meaning, *(premises.readings[fact] for fact in region.definitions)]
    opaque = {name for reading in readings for name in reading.opaque}
    if opaque - {"the function Gamma"}:
        return None
    # The search keeps to where the claim has a value by itself.
    defined = definedness(region.claim)
    ranges = [each for each in granted(region, premises.sizes) if each.op == "integer" or each not in defined]
    claim, assume = region.claim, [*region.formulas, *ranges]
    if opaque:
        arguments = [part.args[0] for part in subterms(claim) if part.op == "sym" and part.symbol == _GAMMA]
        letters = {symbol for argument in arguments for symbol in argument.free & claim.free if not symbol[1]}
        factorial = {_GAMMA: function(var("z"), node("factorial", var("z") - 1))}
        claim, assume = substitute(claim, factorial), [substitute(each, factorial) for each in assume]
        assume += [integer(var(name)) for name, _ in sorted(letters)]
    return replace(region.problem(constants), claim=claim, assume=tuple(assume))


def without_idle(choice: Choice) -> tuple[Choice, tuple[Premise, ...]]:
    """A premise with a function or, if it is a claim, any symbol of its own can mostly be met by that symbol.

    It only slows the search for a witness, as does an earlier line of algebra.
    What the comments assume is always kept.
    """

    def has_other_function(premise: Premise) -> bool:
        is_comment = any(fact.is_comment for fact in premise.facts[:1])
        return not is_comment and any(arity for _, arity in premise.formula.free - choice.claim.free)

    def is_identity(premise: Premise) -> bool:
        formula, is_claim = premise.formula, any(fact.role == "claim" for fact in premise.facts)
        is_compound = formula.op == "eq" and all(side.op != "sym" for side in formula.args)
        return is_claim and is_compound and not any(arity for _, arity in formula.free)

    simple = [each for each in choice.premises if not has_other_function(each) and not is_identity(each)]
    held = connected(
        choice.claim, [each for each in simple if not any(fact.role == "claim" for fact in each.facts)]
    )
    symbols = choice.claim.free.union(*[premise.formula.free for premise in held])
    ties = [
        each
        for each in simple
        if each.formula.op == "eq"
        and each.formula.args[0].op == "sym"
        and not each.formula.free.isdisjoint(choice.claim.free)
    ]
    kept = connected(
        choice.claim,
        [each for each in simple if each in held or each in ties or each.formula.free <= symbols],
    )
    left_out = tuple(premise for premise in choice.premises if premise.facts and premise not in kept)
    return replace(choice, premises=kept), left_out
