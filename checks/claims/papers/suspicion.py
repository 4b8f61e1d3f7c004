"""What a witness is worth: a refutation, a suspicion, or only a sign that the step draws on unread text."""

from collections.abc import Collection

from specbound.checks.claims.papers.jobs import Outcome
from specbound.checks.claims.papers.planning import Plan
from specbound.checks.claims.papers.premises import Premises, stem_of, stems
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.terms import COMPARISONS, Symbol, Term, subterms
from specbound.theory.syntax.documents.context import PaperFact
from specbound.theory.syntax.documents.context.meanings import condition_on_sign
from specbound.theory.syntax.documents.roles.cues import APPEAL

_WRAPPERS = ("norm", "abs", "expectation", "lambda", "log", "spectral_norm", "cardinality", "probability")


def _doubts(premises: Premises, plan: Plan) -> list[PaperFact]:
    """What was not understood and mentions a symbol of the step or of its premises."""
    formulas = (premises.claim, plan.region.claim, *plan.region.formulas)
    mentioned = {stem_of(name) for formula in formulas for name, _ in formula.free}
    mentioned |= stems(premises.step.claim.mentions)
    return [fact for fact in premises.unread if not mentioned.isdisjoint(stems(fact.mentions))]


def way_out(outcome: Outcome, plan: Plan, premises: Premises) -> str:
    """Why a witness may not be the author's case. Empty if the text leaves no such reason."""
    step, doubts = premises.step, _doubts(premises, plan)
    # An author who writes `% assume:` comments has said what the context is.
    is_commented = any(fact.is_comment for fact in step.claim.given)
    readings = [premises.meaning, *(premises.readings[fact] for fact in plan.region.facts)]
    is_guessed = any(each.opaque or any(guess.kind != "norm" for guess in each.guesses) for each in readings)
    places = ", ".join(dict.fromkeys(str(doubt.place) for doubt in doubts[-3:]))
    is_self_contained = step.claim.is_displayed and (is_commented or step.claim.setting.passage.is_bare)
    reasons = [
        (
            not is_self_contained and _has_loose_symbols(premises, plan),
            "other parts of the text may say more",
        ),
        (not is_self_contained and _bounds_a_stranger(premises), "nothing says what its left side is"),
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
    names = {name for name, _ in _searched(plan)}
    functions = [guess for guess in premises.meaning.guesses if guess.kind == "function"]
    if guessed := [guess.text for guess in functions if stem_of(guess.stem) in names]:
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
    has_reason = step.claim.statement is not None or APPEAL.search(step.claim.links[0].remark.text)
    if has_reason and (described := [doubt for doubt in doubts if doubt.concern != "mention"]):
        return f"it draws on the whole setting, and {described[-1].place} was not fully understood"
    if loose := _loose(premises, plan):
        return f"nothing ties {', '.join(sorted({name for name, _ in loose}))} to the other side"
    return ""


def _bounds_a_stranger(premises: Premises) -> bool:
    """As in `Regret \\le 2 \\sqrt{T}`, where the text has not introduced the name."""
    if premises.claim.op not in COMPARISONS:
        return False
    left, right = premises.claim.args
    known = stems(stem for fact in premises.step.claim.given for stem in fact.mentions)
    return left.op == "sym" and left.symbol not in right.free and stem_of(left.name) not in known


def _has_loose_symbols(premises: Premises, plan: Plan) -> bool:
    return conclusion_of(plan.region.claim).op not in COMPARISONS or bool(_loose(premises, plan))


def _loose(premises: Premises, plan: Plan) -> set[Symbol]:
    """A bound may drop a variable. It cannot bring in an unknown one, or drop an unknown function."""
    region, doubts = plan.region, _doubts(premises, plan)
    relation, stated = conclusion_of(region.claim), [each for each in region.premises if each.facts]
    facts = [premise.formula for premise in stated]
    assumed = frozenset().union(*[each.formula.free for each in stated if each.facts[0].role == "hypothesis"])
    spoken_of = frozenset().union(
        *[formula.free for formula in facts if len(formula.free) > 1 or formula.op == "forall"]
    )
    introduced = frozenset().union(*[fact.introduces for fact in premises.step.claim.given])
    described = stems(stem for doubt in doubts if doubt.concern == "hypothesis" for stem in doubt.mentions)
    described |= stems(
        stem for doubt in doubts if doubt.concern == "description" for stem in doubt.mentions & introduced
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
            is_new_member = member.symbol not in spoken_of and side is right
            if not is_summed and (is_new_member if _is_indexed(member) else member.symbol not in assumed):
                loose.add(member.symbol)
    return loose & _searched(plan)


def _searched(plan: Plan) -> frozenset[Symbol]:
    """The symbols to which a witness gives values. The gamma function has its own."""
    return (plan.job.region or plan.region).claim.free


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
