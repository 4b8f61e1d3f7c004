"""A search for `1 <= 0` among instances of the cited facts. Anything would follow from them if it succeeded.

All the facts together are too much for the prover. So each instance of each fact is tried in turn, with the
instances of the other facts that speak of the same terms.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.experiments.ground_instances import Implication, applications
from specbound.checks.kernel import Certificate, replay, used_assumptions
from specbound.checks.tactics import citation, search_contradiction
from specbound.theory.library.brackets import in_brackets
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term

# The first instance of a fact starts from the number 1, and the next from 2.
_SEEDS = 2
_MOST_INSTANCES = 24
# Work is counted, not timed, so a busy machine gives the same answer.
_WORK = 200_000


def _rule(claim: Claim) -> Implication:
    formula = in_brackets(citation(claim.name, claim.problem).formula)
    objects = [symbol for each in (claim.conclusion, *claim.problem.assume) for symbol in each.declared]
    return Implication.of(claim.name, formula, objects)


def _neighbourhood(seed: Term, name: str, rules: Sequence[Implication]) -> dict[Term, str]:
    """The seed and the instances that speak of its terms, each with the name of its fact."""
    found = {seed: name}
    for term in applications(seed):
        for rule in rules:
            for values in rule.matches(term):
                for complete in islice(rule.completions(values), 1):
                    found.setdefault(rule.instance(complete), rule.name)
    return dict(islice(found.items(), _MOST_INSTANCES))


def _neighbourhoods(rules: Sequence[Implication]) -> Iterator[dict[Term, str]]:
    for rule in rules:
        completions = (values for first in range(_SEEDS) for values in islice(rule.completions({}, first), 1))
        for seed in dict.fromkeys(map(rule.instance, completions)):
            yield _neighbourhood(seed, rule.name, rules)


def cross_checks(steps: tuple[Step, ...]) -> Iterator[CrossCheck]:
    # A claim of a cited step that is proved from the kernel's laws stands in for those laws.
    facts = [_rule(claim) for step in steps if step.source for claim in step.claims]
    if not facts:
        return
    rules = [rule for rule in facts if rule.is_first_order]
    searched, given_up, reached = 0, [], set[str]()
    for instances in _neighbourhoods(rules):
        search = search_contradiction(tuple(instances), math.inf, _WORK, deep=False)
        if search.proof is not None:
            replay(Certificate((), search.proof))
            names = dict.fromkeys(instances[each] for each in used_assumptions(search.proof))
            yield CrossCheck("consistency", "failed", f"the prover derives 1 <= 0 from {', '.join(names)}")
            return
        searched += 1
        reached.update(instances.values())
        if search.timed_out:
            given_up.append(next(iter(instances.values())))
    if given_up or not searched:
        names = dict.fromkeys(given_up or [rule.name for rule in facts])
        yield CrossCheck("consistency", "skipped", f"gave up on the instances of {', '.join(names)}")
        return
    detail = f"no contradiction found in {searched} sets of instances of {len(reached)} facts"
    if left_out := [rule.name for rule in facts if rule.name not in reached]:
        detail += f"; not searched: {', '.join(left_out)}"
    yield CrossCheck("consistency", "passed", detail)
