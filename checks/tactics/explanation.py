"""Picks from a proof the few lines that a person would write."""

from collections.abc import Iterator, Sequence

from specbound.checks.kernel import AXIOMS, Line, Proof, conclusions
from specbound.checks.tactics.facts import prefix
from specbound.theory.printing import show
from specbound.theory.terms import Term, canonical

_NOTABLE_AXIOMS = {
    "log_tangent": "the tangent of log at 1",
    "log_tangent_strict": "the tangent of log at 1",
    "log_le": "log increases",
    "log_lt": "log increases",
    "exp_le": "exp increases",
    "exp_lt": "exp increases",
    "power_le": "a power increases with its base",
    "square_nonnegative": "a square",
    "sum_telescope": "a telescoping sum",
    "integral_antiderivative": "an antiderivative",
    "mean_value": "the derivative keeps its sign in between",
    "mean_value_strict": "the derivative keeps its sign in between",
}
_MAX_LINES = 24


def _walk(
    lines: Sequence[Line], scope: list[Line | None], setting: tuple[Term, ...]
) -> Iterator[tuple[Term, str, bool]]:
    """Each line worth showing, its reason, and whether it is a main step."""
    where = f", where {' and '.join(map(show, setting))}" if setting else ""
    for line in lines:
        premises = prefix(line.formula)[1] if line.rule == "introduce" else []
        shown = tuple(premise for premise in premises if premise.op != "integer")
        yield from _walk(line.block, [*scope, *[None] * len(premises)], setting + shown)
        source = scope[line.facts[0]] if line.rule == "instantiate" else None
        if line.name and line.rule != "recall":
            yield line.formula, line.name + where, True
        elif source and source.rule == "recall" and source.name not in AXIOMS:
            yield line.formula, f"by {source.name}{where}", True
        elif source and source.name in _NOTABLE_AXIOMS:
            yield line.formula, _NOTABLE_AXIOMS[source.name] + where, False
        elif line.rule == "enclose" and line.formula.op != "integer":
            yield line.formula, "by interval arithmetic", False
        scope.append(line)


def explain(proof: Proof) -> list[tuple[Term, str]]:
    """Formulas with their reasons, each following from those before it, and ending with the claim."""
    steps = list(_walk(proof.lines, [None] * len(proof.problem.assume), ()))
    steps = steps if len(steps) <= _MAX_LINES else [step for step in steps if step[2]]
    ends = conclusions(proof.problem, proof.constant)
    reasons = {canonical(formula): reason for formula, reason, _ in steps}
    routine = "rearranging the above" if steps else "by algebra from the hypotheses"
    finals = set(map(canonical, ends))
    middle = dict.fromkeys(
        (formula, reason) for formula, reason, _ in steps if canonical(formula) not in finals
    )
    return [*middle, *[(end, reasons.get(canonical(end), routine)) for end in ends]]
