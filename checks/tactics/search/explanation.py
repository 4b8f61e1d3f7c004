"""Picks from a proof the few lines that a person would write."""

from collections.abc import Iterator, Sequence

from specbound.checks.kernel import AXIOMS, Line, Proof, conclusions
from specbound.checks.tactics.core.facts import LEMMA, prefix
from specbound.checks.tactics.core.readable import readable
from specbound.theory.logic.terms import COMPARISONS, Term, canonical
from specbound.theory.syntax.printing import show


def _shown(formula: Term) -> Term:
    return readable(formula) if formula.op in COMPARISONS else formula


def _walk(
    lines: Sequence[Line], scope: list[Line | None], setting: tuple[Term, ...]
) -> Iterator[tuple[Term, str]]:
    """The lines that a tactic marked with a note, and the uses of lemmas."""
    where = f", where {' and '.join(show(_shown(premise)) for premise in setting)}" if setting else ""
    for line in lines:
        if line.name.startswith(f"{LEMMA} "):
            scope.append(line)
            continue
        premises = prefix(line.formula)[1] if line.rule == "introduce" else []
        conditions = tuple(premise for premise in premises if premise.op != "integer")
        yield from _walk(line.block, [*scope, *[None] * len(premises)], setting + conditions)
        source = scope[line.facts[0]] if line.rule == "instantiate" else None
        if line.name and line.rule != "recall":
            yield _shown(line.formula), line.name + where
        elif source and source.rule == "recall" and source.name not in AXIOMS:
            yield line.formula, f"by {source.name}{where}"
        scope.append(line)


def explain(proof: Proof) -> list[tuple[Term, str]]:
    """The main steps with their reasons, ending with the claim. Routine algebra and signs are left out."""
    steps = dict.fromkeys(_walk(proof.lines, [None] * len(proof.problem.assume), ()))
    ends = conclusions(proof.problem, proof.constant)
    reasons = {canonical(formula): reason for formula, reason in steps}
    forms = {end: canonical(_shown(end)) for end in ends}
    middle = [
        (formula, reason)
        for formula, reason in steps
        if canonical(formula) not in forms.values() and (formula.free or len(set(formula.args)) > 1)
    ]
    routine = "rearranging the above" if middle else "by algebra and signs, from the hypotheses"
    return [*middle, *[(end, reasons.get(forms[end], routine)) for end in ends]]
