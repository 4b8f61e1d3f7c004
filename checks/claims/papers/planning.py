"""From a step's premises to a job: which sets of them to try, and where a witness would mean something."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from specbound.checks.claims.papers.choices import Choice, narrowed, needed, written_out
from specbound.checks.claims.papers.granting import granted, positive
from specbound.checks.claims.papers.jobs import Candidate, Job
from specbound.checks.claims.papers.premises import Premise, Premises
from specbound.checks.claims.papers.region import searchable, without_idle
from specbound.checks.claims.papers.relevance import is_promising, most_relevant
from specbound.theory.logic.terms import Term, canonical


@dataclass(frozen=True)
class Plan:
    """`choices` go with the job's candidates. A witness must meet `region`, but not what is `left_out`."""

    job: Job
    choices: tuple[Choice, ...]
    region: Choice
    left_out: tuple[Premise, ...]


def plan(premises: Premises, earlier: Sequence[Premise], constants: tuple[str, ...], seconds: float) -> Plan:
    """Raises `ReadError` if the definitions cannot be written out in the claim."""
    claim, given = premises.claim, [*premises.given, *premises.recurrences()]
    choices = _choices(premises, given, earlier)
    constants = constants if claim.op == "lesssim" else ()
    particular = [
        premise
        for premise in earlier
        if not premise.is_general and (premise.is_cited or not premise.facts[0].statement)
    ]
    region, left_out = without_idle(written_out(premises.rules, claim, [*given, *particular]))
    candidates = tuple(_candidate(choice, region, constants, premises.sizes) for choice in choices)
    job = Job(candidates, searchable(region, premises, constants), positive(region, families=True), seconds)
    return Plan(job, tuple(choices), region, left_out)


def _choices(premises: Premises, given: Sequence[Premise], earlier: Sequence[Premise]) -> list[Choice]:
    """The smallest first: the claim as it stands, with the definitions that it needs, and with all."""
    claim, rules = premises.claim, premises.rules
    few = needed(rules, claim)
    plain, partly, fully = (written_out(each, claim, given) for each in ({}, few, rules))
    choices = [narrowed(plain), narrowed(partly)]
    if any(fact.is_explicit and fact.is_displayed for fact in partly.definitions):
        choices.reverse()
    chosen = [*given, *most_relevant([claim, partly.claim, fully.claim], earlier)]
    choices += [written_out(each, claim, chosen) for each in ({}, few, rules)]
    distinct = {(choice.claim, frozenset(choice.formulas)): choice for choice in reversed(choices)}
    first, *others = [each for each in choices if distinct[each.claim, frozenset(each.formulas)] is each]
    return [first, *filter(is_promising, others)]


def _candidate(
    choice: Choice, region: Choice, constants: tuple[str, ...], sizes: Iterable[Term]
) -> Candidate:
    conditions, known = granted(choice, sizes), set(map(canonical, choice.formulas))
    bounded = {
        each.args[1] for each in conditions if each.op == "lt" or each.op == "le" and each.args[0].value
    }
    signs = [
        each for each in positive(choice) if canonical(each) not in known and each.args[0] not in bounded
    ]
    is_in_region = set(choice.facts) <= set(region.facts) and not any(
        each.is_general for each in choice.premises
    )
    return Candidate(choice.problem(constants), conditions, tuple(signs), is_promising(choice), is_in_region)
