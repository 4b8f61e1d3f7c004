"""Attacks on the steps about the Transformer, by gradient ascent on concrete networks.

Only this module may be imported without torch.
"""

from collections.abc import Iterable
from importlib.util import find_spec

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.theory.library.brackets import step_in_brackets
from specbound.theory.logic.statement import Step

# For each step, the claims to attack; none listed means every claim that is an inequality of norms.
INEQUALITIES: dict[str, tuple[str, ...]] = {
    "row-norms": (),
    "softmax-lipschitz": (),
    "layer-lipschitz": ("layer-lipschitz",),
    "layer-perturbation": (),
    "propagation": ("propagation",),
    "sharp-softmax": ("sharp-softmax", "sharp-layer-lipschitz", "sharp-layer-perturbation"),
}
ATTACKED_STEPS = frozenset({*INEQUALITIES, "rademacher"})


def attack_cited_steps(steps: Iterable[Step], seed: int = 0) -> list[CrossCheck]:
    """Attack those of the steps that are in `ATTACKED_STEPS`, as they are stated."""
    targets = [step_in_brackets(step) for step in steps if step.id in ATTACKED_STEPS]
    if not targets or find_spec("torch") is None:
        advice = "needs torch: pip install torch"
        return [CrossCheck(f"attack:{step.id}", "skipped", advice, (step.id,)) for step in targets]
    from specbound.checks.experiments.attacks.ascent import single_thread
    from specbound.checks.experiments.attacks.inequalities import attack_inequalities
    from specbound.checks.experiments.attacks.rademacher import attack_rademacher

    with single_thread():
        checks = list(attack_inequalities([step for step in targets if step.id in INEQUALITIES], seed))
        return checks + [attack_rademacher(step, seed) for step in targets if step.id == "rademacher"]
