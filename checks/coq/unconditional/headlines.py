"""The four theorems: their formulas, the certificates that their proofs use, and their modules."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from specbound.checks.coq.entries import Entries
from specbound.checks.coq.sources import needed_by, shipped
from specbound.checks.coq.unconditional.bridge import SUFFIX, group_module, setting_module
from specbound.checks.coq.unconditional.groups import Group
from specbound.checks.coq.unconditional.notation import SETTING, valid_setting
from specbound.theory.logic.statement import Step
from specbound.theory.transformer.covering.entropy import ENTROPY
from specbound.theory.transformer.derivation import steps
from specbound.theory.transformer.generalization.gap import GAP
from specbound.theory.transformer.generalization.post_hoc_bounds import ANY_INDEX_GAP, GRID_GAP, MEASURED
from specbound.theory.transformer.sharp.choices import CERTIFIED_BUDGET, CLASS_BUDGET, CLASS_GAP

AUDITED = "Unconditional"


@dataclass(frozen=True)
class Headline:
    """`theorem` names the statement in Statements.v, and its proof in `module`."""

    theorem: str
    module: str


HEADLINES = {
    "theorem-4.1": Headline("theorem_4_1", "CoveringTheorem"),
    "theorem-3.1": Headline("theorem_3_1", "GapTheorem"),
    "post-hoc": Headline("post_hoc", "PostHocTheorem"),
    "uniform-cover": Headline("uniform_cover", "UniformTheorem"),
}

_INPUT_ROWS = "first-input-bound later-input-bound alpha-last"
# The kernel's claims about reals that each group's proofs use. None may rest on a cited step.
CERTIFICATES = {
    "Entropy": "head-cost-nonnegative tail-cost-nonnegative threshold-greatest",
    "Gap": f"{_INPUT_ROWS} alpha-positive rho-positive scale-positive-QK scale-positive-V "
    "scale-positive-M error-shares width-positive kappa-positive cut-in-range entropy-continuous "
    "entropy-integral-sum entropy-integral-rss",
    "PostHoc": "post-hoc-any-index",
    "Uniform": f"{_INPUT_ROWS} any-error-shares uniform-entropy-nonnegative",
    "Chosen": "",
}
_VALID = tuple(fact for fact in GAP["integral"].hypotheses if fact.free <= SETTING)


@cache
def _groups() -> list[Group]:
    gap = Group(
        "Gap",
        {f"bound_{form}": quantity for form, quantity in GAP.items()},
        {"admissible": GAP["integral"].hypotheses, "largest_index": GAP["rss"].hypotheses},
        _VALID,
    )
    post_hoc = Group(
        "PostHoc",
        {f"bound_{form}": quantity for form, quantity in GRID_GAP.items()} | {"bound_any": ANY_INDEX_GAP},
        {
            "admissible": MEASURED,
            "on_the_grid": GRID_GAP["integral"].hypotheses,
            "largest_index": GRID_GAP["rss"].hypotheses,
            "nonzero": ANY_INDEX_GAP.hypotheses,
        },
        _VALID,
        base=gap,
    )
    uniform = Group(
        "Uniform",
        {"bound_gap": CLASS_GAP, "budget": CLASS_BUDGET},
        {"admissible": CLASS_GAP.hypotheses},
        _VALID,
    )
    chosen = Group(
        "Chosen", {"budget": CERTIFIED_BUDGET}, {"admissible": CERTIFIED_BUDGET.hypotheses}, _VALID, uniform
    )
    return [
        Group("Entropy", {"entropy": ENTROPY}, {"admissible": ENTROPY.hypotheses}),
        gap,
        post_hoc,
        uniform,
        chosen,
    ]


def statements_text() -> str:
    parts = {"valid": valid_setting(_VALID)}
    for group in _groups():
        rows = [f"Module {group.name}.", group.record(), *group.section(""), f"End {group.name}."]
        parts[group.name] = "\n".join(rows).replace("End Formulas.\n", "End Formulas. ")
    template = shipped("unconditional")["Statements.template"]
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], template)


def _audit(headlines: Collection[Headline], instances: bool) -> str:
    modules = [headline.module for headline in headlines] + ["Instances"] * instances
    names = [headline.theorem for headline in headlines] + ["Instances.every_instance"] * instances
    rows = [
        "(** Each statement of Statements.v is what its proof proves, and rests on these axioms alone. *)\n",
        f"From Specbound Require Statements Language Concentration {' '.join(modules)}.\n",
        "(** The two copies of a definition are compared by unfolding both. *)",
        "Local Strategy expand [Language.power Language.floor Language.ceil Language.sum Language.product",
        "  Language.integral Language.integer].\n",
        "(** These tell Coq that the two copies range over the same universe of types. *)",
        "Definition same_mean : @Statements.mean = @Chance.mean := eq_refl.",
        "Definition same_iid : @Statements.iid = @Chance.iid := eq_refl.",
        "Definition same_total : @Statements.total = @Concentration.total := eq_refl.\n",
        *(
            f"Theorem {each.theorem} : Statements.{each.theorem}.\n"
            f"Proof. exact_no_check {each.module}.{each.theorem}. Qed.\n"
            for each in headlines
        ),
        "Definition every_theorem :=",
        *(f"  let _ := {name} in" for name in names),
        "  Logic.I.\nPrint Assumptions every_theorem.\n",
    ]
    return "\n".join(rows)


def proved_in_coq(checked: Iterable[Step], entries: Entries) -> list[str]:
    """The ids of those steps that the kernel proved and that have a theorem here.

    The theorems are about the shipped formulas, so another step of the same id has none.
    """
    ours = {step.id: step for step in steps()}
    return [
        step.id
        for step in checked
        if step.id in HEADLINES
        and step is ours[step.id]
        and all(claim.name in entries.proved for claim in step.claims)
    ]


def modules(step_ids: Collection[str], entries: Entries) -> Mapping[str, str]:
    """The text of the modules that prove these steps. They require Theorems.v and the library."""
    if not step_ids:
        return {}
    claims = {claim.name: claim for step in steps() for claim in step.claims}
    available = shipped("unconditional")
    available |= {"Statements": statements_text(), f"Setting{SUFFIX}": setting_module(_VALID)}
    for group in _groups():
        # Coq reports a certificate that is missing, if one of the theorems asked for needs it.
        names = [name for name in CERTIFICATES[group.name].split() if name in entries.proved]
        certificates = [(claims[name], entries.proved[name]) for name in names]
        available[f"{group.name}{SUFFIX}"] = group_module(group, certificates)
    headlines = [HEADLINES[step_id] for step_id in step_ids]
    available[AUDITED] = _audit(headlines, instances=len(headlines) == len(HEADLINES))
    return needed_by([AUDITED], available)
