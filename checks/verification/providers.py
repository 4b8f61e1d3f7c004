"""The cross-checks that `verify` runs. Each reads the statements from the steps that it is given."""

from importlib import import_module

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.theory.library.brackets import step_in_brackets
from specbound.theory.logic.signature import IllSorted
from specbound.theory.logic.statement import Step

# A label for progress, and a function of the steps under `checks.experiments`. The slowest come first.
PROVIDERS = {
    "the Transformer by gradient ascent": "attacks:attack_cited_steps",
    "the sympy layer against mpmath": "sympy_against_mpmath:cross_checks",
    "the search for a contradiction": "consistency:cross_checks",
    "formulas on small networks": "network_instances:cross_checks",
    "formulas on small matrices": "small_classes:cross_checks",
    "formulas of the sharper bounds": "sharp_instances:cross_checks",
    "covers of random matrices": "covering_checks:cross_checks",
    "certify against its statement": "certify_formulas:cross_checks",
}


def _is_well_sorted(step: Step) -> bool:
    try:
        step_in_brackets(step)
    except IllSorted:
        return False
    return True


def run_provider(label: str, steps: tuple[Step, ...]) -> list[CrossCheck]:
    """An ill-sorted step has no meaning to test. The kernel rejects it."""
    steps = tuple(filter(_is_well_sorted, steps))
    module, _, function = PROVIDERS[label].partition(":")
    return list(getattr(import_module(f"specbound.checks.experiments.{module}"), function)(steps))


def untested(steps: tuple[Step, ...], checks: list[CrossCheck]) -> list[CrossCheck]:
    """A visible `skipped` for each cited step whose formulas no interpretation reached."""
    reached = {check.id for check in checks}
    return [
        CrossCheck(
            f"instances:{step.id}", "skipped", "its symbols have no concrete interpretation", (step.id,)
        )
        for step in steps
        if step.cited and f"instances:{step.id}" not in reached
    ]
