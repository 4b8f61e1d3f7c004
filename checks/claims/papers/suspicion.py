"""What a witness is worth: a refutation, a suspicion, or only a sign that the step draws on unread text."""

from collections.abc import Collection

from specbound.checks.claims.papers.jobs import Outcome
from specbound.checks.claims.papers.planning import Plan
from specbound.checks.claims.papers.premises import Premises, stem_of, stems
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, subterms
from specbound.theory.syntax.documents.context import Fact
from specbound.theory.syntax.documents.context.meanings import condition_on_sign

_WRAPPERS = ("norm", "abs", "expectation", "lambda", "log", "spectral_norm", "cardinality", "probability")


def _doubts(premises: Premises, plan: Plan) -> list[Fact]:
    """What was not understood and mentions a symbol of the step or of its premises."""
    formulas = (premises.claim, plan.region.claim, *plan.region.formulas)
    mentioned = {stem_of(name) for formula in formulas for name, _ in formula.free}
    mentioned |= stems(premises.step.claim.mentions)
    return [fact for fact in premises.unread if not mentioned.isdisjoint(stems(fact.mentions))]


def way_out(premises: Premises, plan: Plan) -> str:
    """Why a witness may not be the author's case. Empty if the text leaves no such reason."""
    step, doubts = premises.step, _doubts(premises, plan)
    # An author who writes `% assume:` comments has said what the context is.
    is_commented = any(fact.is_comment for fact in step.claim.given)
    readings = [premises.meaning, *(premises.readings[fact] for fact in plan.region.facts)]
    is_guessed = any(each.opaque or any(guess.kind != "norm" for guess in each.guesses) for each in readings)
    places = ", ".join(dict.fromkeys(str(doubt.place) for doubt in doubts[-3:]))
    reasons = [
        (step.claim.stance != "asserted", "the text does not assert it as it stands"),
        (bool(doubts), f"the text at {places} was not fully understood"),
        (bool(step.unsure), step.unsure),
        (condition_on_sign(step.claim.links[0]), "its sign bears a condition"),
        (is_guessed or bool(step.reinterpreted), "its reading is a guess"),
        (step.appeals and not is_commented, "the text appeals to something else"),
        (not step.claim.mentions.isdisjoint(step.changing), "one of its constants may change"),
        (
            premises.claim.op == "lesssim" and "sim" not in step.claim.links[0].sign,
            "its constant may depend on some symbols",
        ),
        (any(each.is_cited or not is_commented for each in plan.left_out), "other premises may exclude that"),
    ]
    return next((reason for applies, reason in reasons if applies), "")


def missing_context(outcome: Outcome, plan: Plan, premises: Premises) -> str:
    """Why a witness is no cause for suspicion: the step plainly draws on more than was read."""
    step, region, doubts = premises.step, plan.region, _doubts(premises, plan)
    relation = conclusion_of(region.claim)
    if step.claim.stance in ("qualified", "supposed") or condition_on_sign(step.claim.links[0]):
        return "it has a condition that was not read"
    if relation.op not in COMPARISONS:
        return "it is no plain comparison"
    if guessed := [guess.text for guess in premises.meaning.guesses if guess.kind == "function"]:
        return f"{guessed[0]}, which is a guess"
    if not outcome.is_plausible:
        return "it fails only where some symbol is not positive"
    own = stems(step.claim.mentions)
    if unread := [
        fact for fact in doubts if fact.role != "doubt" and not own.isdisjoint(stems(fact.mentions))
    ]:
        return f"{unread[-1].place} could not be read"
    if step.cites and not any(each.is_cited for each in step.earlier):
        return "what it cites is not at hand"
    facts = [premise.formula for premise in region.premises if premise.facts]
    if loose := _loose(relation, facts, doubts):
        return f"nothing ties {', '.join(sorted({name for name, _ in loose}))} to the other side"
    return ""


def _loose(relation: Term, facts: Collection[Term], doubts: Collection[Fact]) -> set[Symbol]:
    """A bound may drop a variable. It cannot bring in an unknown one, or drop an unknown function."""
    spoken_of = frozenset().union(
        *[formula.free for formula in facts if len(formula.free) > 1 or formula.op == "forall"]
    )
    described = stems(
        stem for doubt in doubts if doubt.concern in ("description", "hypothesis") for stem in doubt.mentions
    )
    left, right = relation.args
    core = left
    while core.op in _WRAPPERS:
        core = core.args[-1]
    dropped = left.free - _tied_to(right.free, facts)
    doubted = stems(stem for doubt in doubts for stem in doubt.mentions)
    parameters = {
        symbol for formula in facts for symbol in formula.free if symbol[0] not in doubted and not symbol[1]
    }
    loose = set(right.free - _tied_to(left.free, facts) - parameters)
    loose |= {symbol for symbol in dropped if symbol[1]} if relation.op == "eq" else set()
    loose |= {
        symbol for symbol in dropped - spoken_of if symbol[0] in described or core.op == "sym" and core.args
    }
    for side, other in ((left, right), (right, left)):
        for member in _members(side) - _members(other):
            is_summed = any(
                part.op == "sym" and part.symbol == member.symbol and not part.free <= other.free
                for part in subterms(other)
            )
            if (
                member.symbol not in spoken_of
                and not is_summed
                and (side is right or not _is_indexed(member))
            ):
                loose.add(member.symbol)
    return loose


def _members(side: Term) -> set[Term]:
    """The values of unknown functions and families that no binder varies."""
    return {part for part in subterms(side) if part.op == "sym" and part.args and part.free <= side.free}


def _is_indexed(member: Term) -> bool:
    return all(index.op == "num" or index.op == "sym" and index.name in "ijklst" for index in member.args)


def _tied_to(symbols: frozenset[Symbol], formulas: Collection[Term]) -> frozenset[Symbol]:
    for _ in formulas:
        symbols = symbols.union(
            *[formula.free for formula in formulas if not symbols.isdisjoint(formula.free)]
        )
    return symbols
