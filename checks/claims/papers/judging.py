"""What an outcome allows one to tell an author: proved, refuted, suspect, or nothing."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from specbound import InputError
from specbound.checks.claims.certificate_file import loads
from specbound.checks.claims.papers.jobs import Outcome
from specbound.checks.claims.papers.planning import Plan
from specbound.checks.claims.papers.premises import Premises, stem_of, stems
from specbound.checks.claims.verdict import Verdict
from specbound.checks.kernel import Certificate, Rejected, replay, used_assumptions
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Symbol, Term
from specbound.theory.syntax.documents.context import Fact
from specbound.theory.syntax.documents.context.meanings import Meaning, condition_on_sign
from specbound.theory.syntax.meaning import Guess
from specbound.theory.syntax.printing import show

# A proof for an unknown function or a random value holds for a factor or a constant too.
_HARMLESS_GUESSES = ("function", "random", "reach", "norm")


@dataclass(frozen=True)
class Judgement:
    """`standing` says what the step is worth as a premise.

    One that is `particular` is false for some values, and true at most for those that the paper means.
    """

    verdict: Verdict
    standing: Literal["proved", "open", "particular", "flagged"] = "open"
    used: tuple[Fact, ...] = ()
    provided: tuple[Term, ...] = ()
    suggested: tuple[Term, ...] = ()
    guesses: tuple[str, ...] = ()
    doubts: tuple[Fact, ...] = field(default=(), repr=False)


def replayed(outcome: Outcome, plan: Plan) -> Certificate | None:
    """The outcome's certificate, if the kernel accepts it and it proves what the job asked."""
    if not 0 <= outcome.candidate < len(plan.job.candidates):
        return None
    candidate = plan.job.candidates[outcome.candidate]
    try:
        certificate = loads(outcome.certificate)
        theorem = replay(certificate)
    except (InputError, Rejected):
        return None
    found, asked = certificate.proof.problem, candidate.problem
    is_asked = found.claim is asked.claim and found.constants == asked.constants
    has_only_allowed = set(found.assume) <= {*asked.assume, *candidate.granted, *candidate.signs}
    return certificate if is_asked and has_only_allowed and not theorem.assumes else None


def judge(
    outcome: Outcome, plan: Plan, premises: Premises, meaning: Meaning, assume_defined: bool
) -> Judgement:
    problem = plan.job.candidates[0].problem
    guesses = tuple(dict.fromkeys(guess.text for guess in meaning.guesses))
    verdict = Verdict("unknown", problem, outcome.seconds, reason="unsupported", fault=outcome.fault)
    judgement = Judgement(
        replace(verdict, detail="no proof and no counterexample was found"), guesses=guesses
    )
    if outcome.timed_out:
        judgement = _unknown(judgement, "not decided within its share of the time", reason="timeout")
    certificate = replayed(outcome, plan) if outcome.certificate else None
    if certificate is not None:
        judgement = _with_proof(judgement, certificate, outcome, plan, premises, meaning, assume_defined)
    if outcome.kind == "witness":
        judgement = _with_witness(judgement, outcome, plan, premises, meaning)
    return judgement


def _unknown(judgement: Judgement, detail: str, **findings: object) -> Judgement:
    changes = {"reason": "unsupported", "detail": detail, **findings}
    return replace(judgement, verdict=replace(judgement.verdict, **changes))  # type: ignore[arg-type]


def _with_proof(
    judgement: Judgement,
    certificate: Certificate,
    outcome: Outcome,
    plan: Plan,
    premises: Premises,
    meaning: Meaning,
    assume_defined: bool,
) -> Judgement:
    candidate, choice, proof = (
        plan.job.candidates[outcome.candidate],
        plan.choices[outcome.candidate],
        certificate.proof,
    )
    assumed = used_assumptions(proof)
    facts = [fact for premise in choice.premises if premise.formula in assumed for fact in premise.facts]
    used = tuple(dict.fromkeys([*choice.definitions, *facts]))
    extra = tuple(each for each in assumed if each not in candidate.problem.assume)
    judgement = replace(judgement, used=used, verdict=replace(judgement.verdict, problem=candidate.problem))
    if outcome.kind == "contradiction":
        return _unknown(judgement, f"its premises contradict each other: {_listed(assumed)}")
    if not set(extra).isdisjoint(candidate.signs):
        return replace(_unknown(judgement, f"it holds if {_listed(extra)}"), suggested=extra)
    readings = [meaning, *(premises.readings[fact] for fact in used if fact in premises.readings)]
    if unsafe := _unsafe_guess([guess for reading in readings for guess in reading.guesses], premises.unread):
        guess, doubt = unsafe
        detail = f"it holds as read, but {guess.text}, and {doubt.place} says something of it that was not understood"
        return _unknown(judgement, detail)
    judgement = replace(judgement, standing="proved", provided=extra)
    if extra and not assume_defined:
        found = _unknown(
            judgement, f"it holds provided that {_listed(extra)}", reason="undefined", missing=show(extra[0])
        )
        return replace(found, suggested=extra)
    shown = replace(candidate.problem, assume=(*candidate.problem.assume, *extra))
    constant = None if proof.constant is None else show(proof.constant)
    return replace(
        judgement,
        verdict=Verdict("proved", shown, outcome.seconds, constant=constant, certificate=certificate),
    )


def _listed(formulas: Iterable[Term]) -> str:
    return ", ".join(map(show, formulas))


def _unsafe_guess(guesses: Iterable[Guess], unread: Collection[Fact]) -> tuple[Guess, Fact] | None:
    for guess in guesses:
        for doubt in unread if guess.kind not in _HARMLESS_GUESSES else ():
            if guess.stem in doubt.mentions and doubt.role == "doubt" and doubt.concern in ("name", "description"):
                return guess, doubt
    return None


def _with_witness(
    judgement: Judgement, outcome: Outcome, plan: Plan, premises: Premises, meaning: Meaning
) -> Judgement:
    step, region = premises.step, plan.region
    names = {
        stem_of(name)
        for formula in (premises.claim, region.claim, *region.formulas)
        for name, _ in formula.free
    }
    mentioned = names | stems(step.claim.mentions)
    doubts = tuple(fact for fact in premises.unread if not mentioned.isdisjoint(stems(fact.mentions)))
    problem = Problem(region.claim, region.formulas, plan.job.candidates[0].problem.constants)
    found = Verdict(
        "refuted", problem, outcome.seconds, outcome.witness, detail=outcome.detail, repair=outcome.repair
    )
    way_out = _way_out(premises, plan, meaning, doubts)
    if not way_out:
        return replace(judgement, verdict=found, standing="flagged", used=())
    missing = _missing_context(outcome, plan, premises, doubts)
    if missing and judgement.suggested:
        return replace(judgement, standing="particular")
    if missing:
        return replace(
            _unknown(judgement, f"it does not follow from what was read: {missing}"), standing="particular"
        )
    suspect = replace(found, status="unknown", reason="context", detail=f"{outcome.detail}; but {way_out}")
    return replace(judgement, verdict=suspect, standing="flagged", used=(), doubts=doubts)


def _way_out(premises: Premises, plan: Plan, meaning: Meaning, doubts: tuple[Fact, ...]) -> str:
    """Why a witness may not be the author's case. Empty if the text leaves no such reason."""
    step = premises.step
    is_commented = any(fact.is_comment for fact in step.claim.given)
    readings = [meaning, *(premises.readings[fact] for fact in plan.region.facts if fact in premises.readings)]
    reasons = [
        (
            step.claim.stance != "asserted",
            "the text does not assert it as it stands, or has a condition that was not read",
        ),
        (
            bool(doubts),
            f"{', '.join(dict.fromkeys(str(doubt.place) for doubt in doubts[-3:]))} was not understood",
        ),
        (bool(step.unsure), step.unsure),
        (condition_on_sign(step.claim.links[0]), "its sign bears a condition"),
        (any(each.opaque or any(guess.kind != "norm" for guess in each.guesses) for each in readings), "its reading is a guess"),
        (step.appeals and not is_commented, "the text appeals to something else"),
        (any(premise.is_cited for premise in plan.left_out), "it cites a display that was left out"),
        (not step.claim.mentions.isdisjoint(step.changing), "one of its constants may change"),
        (
            premises.claim.op == "lesssim" and r"\lesssim" not in step.claim.latex,
            "its constant may depend on some symbols",
        ),
        (bool(plan.left_out) and not is_commented, "earlier displays may exclude that"),
    ]
    return next((reason for applies, reason in reasons if applies), "")


def _missing_context(outcome: Outcome, plan: Plan, premises: Premises, doubts: tuple[Fact, ...]) -> str:
    """Why a witness is no cause for suspicion: the step plainly draws on more than was read."""
    step, region = premises.step, plan.region
    relation = conclusion_of(region.claim)
    if step.claim.stance in ("qualified", "supposed") or condition_on_sign(step.claim.links[0]):
        return "it has a condition that was not read"
    if relation.op == "lesssim" or len(relation.args) != 2:
        return "it is no plain comparison"
    if not outcome.is_plausible:
        return "it fails only where some symbol is not positive"
    left, right = (side.free for side in relation.args)
    tied = _tied_to(left, region.formulas)
    if loose := sorted(name for name, _ in right - tied):
        return f"nothing ties {', '.join(loose)} to the left side"
    if unread := [fact for fact in doubts if fact.role != "doubt"]:
        return f"{unread[-1].place} could not be read"
    return ""


def _tied_to(symbols: frozenset[Symbol], formulas: Collection[Term]) -> frozenset[Symbol]:
    for _ in formulas:
        symbols = symbols.union(
            *[formula.free for formula in formulas if not symbols.isdisjoint(formula.free)]
        )
    return symbols
