"""What an outcome allows one to tell an author: proved, refuted, suspect, or nothing."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from specbound import InputError
from specbound.checks.claims.certificate_file import loads
from specbound.checks.claims.papers.jobs import Outcome
from specbound.checks.claims.papers.overreach import overreach, widenings
from specbound.checks.claims.papers.planning import Plan
from specbound.checks.claims.papers.premises import Premises
from specbound.checks.claims.papers.suspicion import missing_context, way_out
from specbound.checks.claims.verdict import Verdict
from specbound.checks.kernel import Certificate, Rejected, replay, used_assumptions
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.documents.context import PaperFact
from specbound.theory.syntax.documents.context.meanings import Meaning
from specbound.theory.syntax.documents.context.symbols import subject_stems
from specbound.theory.syntax.meaning import Guess
from specbound.theory.syntax.printing import show

# A proof for an unknown function, a family or a random value holds for a factor, a power or a constant too.
_HARMLESS_GUESSES = ("function", "family", "random", "reach", "norm")


@dataclass(frozen=True)
class Judgement:
    """`standing` says what the step is worth as a premise.

    One that is `particular` is false for some values, and true at most for those that the paper means.
    """

    verdict: Verdict
    standing: Literal["proved", "open", "particular", "flagged"] = "open"
    used: tuple[PaperFact, ...] = ()
    provided: tuple[Term, ...] = ()
    suggested: tuple[Term, ...] = ()
    guesses: tuple[str, ...] = ()


@lru_cache(maxsize=1 << 12)
def _accepted(text: str) -> Certificate | None:
    try:
        certificate = loads(text)
        return None if replay(certificate).assumes else certificate
    except (InputError, Rejected):
        return None


def replayed(outcome: Outcome, plan: Plan) -> Certificate | None:
    """The outcome's certificate, if the kernel accepts it and it proves what the job asked."""
    if not 0 <= outcome.candidate < len(plan.job.candidates):
        return None
    candidate = plan.job.candidates[outcome.candidate]
    if (certificate := _accepted(outcome.certificate)) is None:
        return None
    found, asked = certificate.proof.problem, candidate.problem
    is_asked = found.claim is asked.claim and found.constants == asked.constants
    has_only_allowed = set(found.assume) <= {*asked.assume, *candidate.granted, *candidate.signs}
    return certificate if is_asked and has_only_allowed else None


def judge(outcome: Outcome, plan: Plan, premises: Premises, assume_defined: bool) -> Judgement:
    problem = plan.job.candidates[0].problem
    guesses = tuple(dict.fromkeys(guess.text for guess in premises.meaning.guesses))
    verdict = Verdict("unknown", problem, outcome.seconds, reason="unsupported", fault=outcome.fault)
    judgement = Judgement(
        replace(verdict, detail="no proof and no counterexample was found"), guesses=guesses
    )
    if outcome.timed_out:
        judgement = _unknown(judgement, "not decided within its share of the time", reason="timeout")
    certificate = replayed(outcome, plan) if outcome.certificate else None
    if certificate is not None:
        judgement = _with_proof(judgement, certificate, outcome, plan, premises, assume_defined)
    if outcome.kind == "witness":
        judgement = _with_witness(judgement, outcome, plan, premises)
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
    readings = [premises.meaning, *(premises.readings[fact] for fact in used if fact in premises.readings)]
    if unsafe := _unsafe_guess([guess for reading in readings for guess in reading.guesses], premises.unread):
        guess, doubt = unsafe
        detail = f"it holds as read, but {guess.text}, and what {doubt.place} says of it was not understood"
        return _unknown(judgement, detail)
    if premises.step.reinterpreted and not _has_only_named_norms(readings, premises):
        return _unknown(
            judgement, "it holds as read, but the text gives its norms, logarithms or numbers another meaning"
        )
    if reason := overreach(used, premises):
        return _unknown(judgement, f"it holds as read, but {reason}")
    guesses = (*judgement.guesses, *dict.fromkeys(widenings(used)))
    judgement = replace(judgement, standing="proved", provided=extra, guesses=guesses)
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


def _has_only_named_norms(readings: Collection[Meaning], premises: Premises) -> bool:
    """A remark on the bare norm does not reach one with a subscript."""
    is_about_norms = any("Vert" in pattern for pattern in premises.step.reinterpreted)
    return (
        is_about_norms
        and len(premises.step.reinterpreted) == 1
        and all(guess.kind != "norm" for each in readings for guess in each.guesses)
    )


def _listed(formulas: Iterable[Term]) -> str:
    return ", ".join(map(show, formulas))


def _unsafe_guess(guesses: Iterable[Guess], unread: Collection[PaperFact]) -> tuple[Guess, PaperFact] | None:
    for guess in guesses:
        for doubt in unread if guess.kind not in _HARMLESS_GUESSES else ():
            if (
                guess.stem in (subject_stems(doubt.latex) or doubt.mentions) & doubt.mentions
                and doubt.role == "doubt"
                and doubt.concern in ("name", "description")
            ):
                return guess, doubt
    return None


def _with_witness(judgement: Judgement, outcome: Outcome, plan: Plan, premises: Premises) -> Judgement:
    region = plan.region
    problem = Problem(region.claim, region.formulas, plan.job.candidates[0].problem.constants)
    found = Verdict(
        "refuted", problem, outcome.seconds, outcome.witness, detail=outcome.detail, repair=outcome.repair
    )
    if not (reason := way_out(outcome, plan, premises)):
        return replace(judgement, verdict=found, standing="flagged", used=())
    if missing := missing_context(outcome, plan, premises):
        kept = (
            judgement
            if judgement.suggested
            else _unknown(judgement, f"it does not follow from what was read: {missing}")
        )
        return replace(kept, standing="particular")
    suspect = replace(found, status="unknown", reason="context", detail=f"{outcome.detail}; but {reason}")
    return replace(judgement, verdict=suspect, standing="flagged", used=())
