"""Running text: escaping, and hypotheses as a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from specbound.theory.latex.boxes import Box, atom, suffixed
from specbound.theory.latex.formulas import Typesetter, display, listed
from specbound.theory.terms import Term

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
        suffixed(listed([setter.box(subject) for subject in subjects]), atom(ending))
        for ending, subjects in shared.items()
        if subjects
    ]
    return together + setter.conditions(others)


def _bounded_above(subject: Term, facts: Iterable[Term]) -> bool:
    return any(fact.op in ("le", "lt") and fact.args[0] is subject for fact in facts)


def assumptions(setter: Typesetter, hypotheses: Iterable[Term], width: float, verb: str = "Assume") -> str:
    """A sentence. What holds under the same quantifier is said together, and long formulas are displayed."""
    plain: list[Term] = []
    long: list[Box] = []
    quantified: dict[tuple[str, int, tuple[Term, ...]], list[Term]] = {}
    for hypothesis in hypotheses:
        head, body = _quantifier(hypothesis)
        if setter.box(body).width > 0.6 * width or setter.box(body).height > 24 or body.op == "forall":
            long.append(setter.box(hypothesis))
        elif head is None:
            plain.append(hypothesis)
        else:
            quantified.setdefault(head, []).append(body)

    def inline(facts: Iterable[Term]) -> str:
        return "; ".join(f"${box.tex}$" for box in condensed(setter, facts))

    clauses = [inline(plain)] if plain else []
    for (name, _, premises), bodies in quantified.items():
        index = Term("sym", name=name)
        whole = Term("integer", (index,))
        conditions = inline(premise for premise in premises if premise is not whole)
        every = f"for every{' integer' * (whole in premises)} ${setter.box(index).tex}$"
        clauses.append(f"{every}{f' with {conditions}' * bool(conditions)}: {inline(bodies)}")
    sentence = f"{verb} {'; and, '.join(clauses)}"
    if long:
        return f"{sentence}{'; and' * bool(clauses)}\n{display(long, width)}"
    return f"{sentence}." if clauses else ""


def _quantifier(formula: Term) -> tuple[tuple[str, int, tuple[Term, ...]] | None, Term]:
    if formula.op != "forall":
        return None, formula
    body, premises = formula.args[0], []
    while body.op == "implies":
        premises.append(body.args[0])
        body = body.args[1]
    return (*formula.symbol, tuple(premises)), body
