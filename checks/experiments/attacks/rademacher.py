"""The Rademacher complexity of a tiny class, estimated from below, against each form of R."""

import numpy as np
import torch
from torch import Tensor

from specbound.checks.experiments.attacks.ascent import Unknowns, maximize
from specbound.checks.experiments.attacks.semantics import DEPTH, KINDS, TOKENS, WIDTH
from specbound.checks.experiments.cross_check import CrossCheck
from specbound.numerics.certification.reference_transformer import layer, project
from specbound.numerics.terms.floats import compile_term
from specbound.theory.logic.statement import Quantity, Step
from specbound.theory.transformer.generalization.gap import with_identical_layers

_NORM = 2.0
_SEQUENCES, _DRAWS, _ROUNDS = 8, 32, 30
# R holds on every sample, so a few sequences, each repeated, reach an n at which R is far below 1.
_REPEATS = (1, 10**11)


def estimate_complexities(seed: int) -> dict[int, float]:
    """By sample size: the mean over random signs of the largest correlation found with a network whose
    matrices have Frobenius norm `_NORM`, and whose readout has norm 1."""
    rng = np.random.default_rng(seed)
    X = project(torch.from_numpy(rng.standard_normal((_SEQUENCES, TOKENS, WIDTH))))
    mean_signs = [2 * rng.binomial(count, 0.5, (_DRAWS, _SEQUENCES)) / count - 1 for count in _REPEATS]
    signs = torch.from_numpy(np.concatenate(mean_signs))
    unknowns = Unknowns(len(signs), seed)

    def correlation() -> Tensor:
        rows = X
        for l in range(DEPTH):
            qk, v, m = (_NORM * unknowns.direction(f"{l} {kind}", WIDTH, WIDTH)[:, None] for kind in KINDS)
            rows = layer(rows, qk, v, m, torch.tanh)
        # The best readout points along the signed mean of the first rows.
        return torch.linalg.vector_norm((signs[..., None] * rows[:, :, 0]).mean(1), dim=-1)

    means = maximize(correlation, unknowns, _ROUNDS).view(len(_REPEATS), _DRAWS).mean(1)
    return {_SEQUENCES * count: float(mean) for count, mean in zip(_REPEATS, means, strict=True)}


def _bound(R: Quantity, n: int, p: float) -> float:
    values = {"L": DEPTH, "N": WIDTH, "T": TOKENS, "n": n, "B": 1, "C_w": 1, "L_phi": 1, "p": p}
    values |= {"S": WIDTH ** (1 - p / 2) * _NORM**p, **{f"C_{kind}": _NORM for kind in KINDS}}
    return compile_term(with_identical_layers(R).expanded, list(values))(*map(float, values.values()))


def attack_rademacher(step: Step, seed: int) -> CrossCheck:
    name = f"attack:{step.id}"
    forms = [quantity for quantity in step.quantities if quantity.symbol.name == "R"]
    if not forms:
        return CrossCheck(name, "skipped", "the step defines no quantity R", (step.id,))
    reports = []
    for n, estimate in estimate_complexities(seed).items():
        bounds = [(_bound(R, n, p), R.name, p) for R in forms for p in (0, 2)]
        for bound, form, p in bounds:
            if not estimate <= bound:
                detail = f"at n = {n:g} and p = {p} the complexity is about {estimate:.3g} or more"
                return CrossCheck(name, "failed", f"{detail}, but {form} is {bound:.3g}", (step.id,))
        reports.append(f"{estimate:.2g} against R = {min(bounds)[0]:.2g} at n = {n:g}")
    return CrossCheck(name, "passed", f"estimated from below: {'; '.join(reports)}", (step.id,))
