"""A claim tested on concrete instances: small objects, with numbers at the extremes of its hypotheses."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from textwrap import shorten

from specbound.checks.experiments.cross_check import CrossCheck
from specbound.checks.experiments.extreme_points import ExtremePoints
from specbound.checks.experiments.interpretation import UNDEFINED, Interpretation, OutOfReach, Point
from specbound.theory.library.brackets import claim_in_brackets
from specbound.theory.logic.statement import Claim, Step, expand
from specbound.theory.logic.terms import Term


@dataclass
class Findings:
    """`fault` says where the claim is false or undefined. `given_up` counts the instances out of reach."""

    true: int = 0
    given_up: int = 0
    fault: str = ""


def hypotheses_and_conclusion(claim: Claim) -> tuple[list[Term], Term]:
    """Premises count as hypotheses, since a point that fails one is no test. A scene gives bound families."""
    claim = claim_in_brackets(claim)
    *hypotheses, conclusion = (
        expand(each, claim.definitions) for each in (*claim.hypotheses, claim.conclusion)
    )
    while conclusion.op == "implies" or (conclusion.op == "forall" and conclusion.value):
        hypotheses += conclusion.args[:-1]
        conclusion = conclusion.args[-1]
    return hypotheses, conclusion


class InstanceTest:
    """Scenes, which give a claim's objects, and the number of times that each is completed with numbers."""

    def __init__(self, interpretation: Interpretation, scenes: Iterable[Point], rounds: int = 1) -> None:
        # A copy remembers values only for as long as this test lives.
        self._interpretation = replace(interpretation)
        self._scenes = list(scenes) * rounds

    def run(self, claim: Claim) -> Findings:
        hypotheses, conclusion = hypotheses_and_conclusion(claim)
        points = ExtremePoints(hypotheses, conclusion, self._interpretation, self._scenes[0])
        findings = Findings()
        for turn, scene in enumerate(self._scenes):
            point = points.complete(scene, turn)
            if point is None:
                continue
            try:
                if not all(self._interpretation.is_true(hypothesis, point) for hypothesis in hypotheses):
                    continue
                if self._interpretation.is_true(conclusion, point):
                    findings.true += 1
                    continue
                fault = "false"
            except (OutOfReach, OverflowError):
                findings.given_up += 1
                continue
            except UNDEFINED:
                fault = "undefined"
            return replace(findings, fault=f"{fault} at {_show([conclusion, *hypotheses], point)}")
        return findings


def check_instances(step: Step, test_of: Callable[[Claim], InstanceTest]) -> CrossCheck:
    """It passes only if every claim of the step was true on some instance, and false on none."""
    name, found = f"instances:{step.id}", {claim.name: test_of(claim).run(claim) for claim in step.claims}
    for claim, findings in found.items():
        if findings.fault:
            return CrossCheck(name, "failed", f"{claim} is {findings.fault}", (step.id,))
    if untested := [claim for claim, findings in found.items() if not findings.true]:
        detail = f"gave up on {', '.join(untested)}: found no instance that could be evaluated"
        return CrossCheck(name, "skipped", detail, (step.id,))
    detail = f"true on {sum(findings.true for findings in found.values())} concrete instances"
    if given_up := sum(findings.given_up for findings in found.values()):
        detail += f"; gave up on {given_up} more"
    return CrossCheck(name, "passed", detail, (step.id,))


def _show(formulas: Iterable[Term], point: Point) -> str:
    used = {name for formula in formulas for name, arity in formula.free if not arity}
    return ", ".join(f"{name} = {shorten(str(point[name]), 120)}" for name in sorted(used))
