"""Running text: escaping, and hypotheses as a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from specbound.theory.logic.terms import Term, integer
from specbound.theory.syntax.latex.boxes import Box, atom, suffixed
from specbound.theory.syntax.latex.formulas import Style, Typesetter, display, listed, quantifiers

_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "{}_#%&$"},
        **{character: f"${character}$" for character in "<>|"},
        "\\": r"\textbackslash{}",
        "^": r"\^{}",
        "~": r"\~{}",
        "–": "--",
    }
)


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def prose(text: str) -> str:
    """Text with mathematics between dollar signs, which alone is passed through as it is."""
    pieces = re.split(r"(\$[^$]*\$)", text)
    written = "".join(piece if at % 2 else escape(piece) for at, piece in enumerate(pieces))
    return re.sub(r"`([^`]+)`", r"\\texttt{\1}", written)


def enumeration(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def condensed(setter: Typesetter, hypotheses: Iterable[Term]) -> list[Box]:
    """Hypotheses in few symbols: `d, m` are counts together, and `B, C > 0` share their sign."""
    facts = list(dict.fromkeys(hypotheses))
    integers = [fact.args[0] for fact in facts if fact.op == "integer"]
    counts = [x for x in integers if (x >= 1) in facts and not _bounded_above(x, facts)]
    shared: dict[str, list[Term]] = {r"\in \{1, 2, \dots\}": counts, r"\in \mathbb{Z}": []}
    others = []
    for fact in facts:
        subject = fact.args[0]
        if subject in counts and (fact.op == "integer" or fact is (subject >= 1)):
            continue
        is_sign = fact.op in ("gt", "ge") and subject.op == "sym" and fact.args[1].op == "num"
        if fact.op == "integer":
            shared[r"\in \mathbb{Z}"].append(subject)
        elif is_sign and not _bounded_above(subject, facts) and not setter.is_phrase(fact):
            shared.setdefault(setter.box(fact).parts[-1].tex, []).append(subject)
        else:
            others.append(fact)
    together = [
        suffixed(
            listed(
                [setter.box(subject) for subject in subjects], r",\allowbreak" if len(subjects) > 5 else ","
            ),
            atom(ending),
        )
        for ending, subjects in shared.items()
        if subjects
    ]
    return together + setter.conditions(others)


def _bounded_above(subject: Term, facts: Iterable[Term]) -> bool:
    return any(fact.op in ("le", "lt") and fact.args[0] is subject for fact in facts)


def assumptions(setter: Typesetter, hypotheses: Iterable[Term], width: float, verb: str = "Assume") -> str:
    """A sentence. What holds under the same quantifier is said together, and long formulas are displayed."""
    long: list[Box] = []
    by_scope: dict[tuple[tuple[Term, ...], tuple[Term, ...]], list[Term]] = {((), ()): []}
    for hypothesis in hypotheses:
        bound, premises, body = quantifiers(hypothesis)
        too_wide = any(setter.box(part, Style.TEXT).width > 0.6 * width for part in (*premises, body))
        if too_wide or any(premise.op in ("forall", "implies") for premise in premises):
            long.append(setter.box(hypothesis))
        else:
            by_scope.setdefault((bound, premises), []).append(body)

    def inline(facts: Iterable[Term], separator: str) -> str:
        return separator.join(f"${box.tex}$" for box in condensed(setter, facts))

    clauses = []
    for (bound, premises), bodies in by_scope.items():
        counted = [variable for variable in bound if integer(variable) in premises]
        # Integers go last, or "integer" would seem to apply to the names after it.
        ordered = sorted(bound, key=lambda each: each in counted)
        names = [f"{'integer ' * (each in counted)}${setter.box(each).tex}$" for each in ordered]
        conditions = inline((each for each in premises if each not in map(integer, counted)), ", ")
        scope = f"for every {enumeration(names)}" if bound else ""
        scope += f"{' with' if bound else 'whenever'} {conditions}" if conditions else ""
        clauses += [f"{scope}{': ' * bool(scope)}{inline(bodies, '; ')}"] * bool(bodies)
    sentence = f"{verb} {'; and, '.join(clauses)}"
    if long:
        return f"{sentence}{'; and' * bool(clauses)}\n{display(long, width, '.')}"
    return f"{sentence}." if clauses else ""
