"""How close each Lipschitz, perturbation or norm inequality comes to failing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from specbound.checks.experiments.attacks import INEQUALITIES
from specbound.checks.experiments.attacks.ratio import largest_ratios
from specbound.checks.experiments.attacks.semantics import KINDS
from specbound.checks.experiments.cross_check import CrossCheck
from specbound.theory.library.brackets import claim_in_brackets
from specbound.theory.logic.statement import Claim, Step
from specbound.theory.logic.terms import Term, substitute, var

_VIOLATION = 1 + 1e-6
_ROUNDS = 45
# The facts about norms are single operations, whose worst cases lie near many starts.
_ROUNDS_FOR_NORMS = 10


class _Attack(NamedTuple):
    id: str
    step: str
    claims: list[Claim]
    is_control: bool = False
    """Its claims are known to be false. An ascent that cannot break them shows little by sparing others."""


def attack_inequalities(steps: Sequence[Step], seed: int) -> list[CrossCheck]:
    attacks = list(_plan(steps))
    ratios: dict[str, float] = {}
    for on_norms, rounds in ((True, _ROUNDS_FOR_NORMS), (False, _ROUNDS)):
        chosen = [attack for attack in attacks if (attack.step == "row-norms") == on_norms]
        ratios |= largest_ratios([claim for attack in chosen for claim in attack.claims], seed, rounds)
    return [_report(attack, ratios) for attack in attacks]


def _plan(steps: Sequence[Step]) -> Iterator[_Attack]:
    for step in steps:
        named = INEQUALITIES[step.id]
        claims = [claim for claim in step.claims if not named or claim.name in named]
        yield _Attack(f"attack:{step.id}", step.id, claims)
        if step.id == "layer-perturbation":
            yield _Attack(f"attack:{step.id}-misread", step.id, list(map(on_true_rows, claims)), True)


def _report(attack: _Attack, ratios: Mapping[str, float]) -> CrossCheck:
    steps, tried = (attack.step,), [claim.name for claim in attack.claims if claim.name in ratios]
    if not tried:
        return CrossCheck(attack.id, "skipped", "no claim could be evaluated on concrete networks", steps)
    worst = max(tried, key=ratios.__getitem__)
    is_false = ratios[worst] > _VIOLATION
    if is_false:
        detail = f"{worst} is false{', as expected' if attack.is_control else ''}: "
        detail += f"its left side reaches {ratios[worst]:.7g} times its right side"
    elif attack.is_control:
        detail = f"{worst} should be false, but the ratio of its sides reaches only {ratios[worst]:.4f}"
    else:
        detail = f"left side / right side reaches {ratios[worst]:.4f}"
        detail += f" over {len(tried)} inequalities" if len(tried) > 1 else ""
        if left_out := [claim.name for claim in attack.claims if claim.name not in ratios]:
            detail += f"; not attacked: {', '.join(left_out)}"
    return CrossCheck(attack.id, "passed" if is_false == attack.is_control else "failed", detail, steps)


def on_true_rows(claim: Claim) -> Claim:
    """The misreading of layer-perturbation that measures each error on the rows of the true network."""
    claim = claim_in_brackets(claim)
    originals = {(f"w_{kind}", 0): var(f"W_{kind}") for kind in KINDS}

    def misread(term: Term) -> Term:
        if term.name == "image":
            return term.with_args([substitute(term.args[0], originals), term.args[1]])
        return term.with_args(map(misread, term.args))

    name = f"{claim.name} on the true network's rows"
    return replace(claim, name=name, hypotheses=tuple(map(misread, claim.hypotheses)))
