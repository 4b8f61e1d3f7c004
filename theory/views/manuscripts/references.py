"""Numbered environments, and references to them."""

from collections.abc import Iterable, Sequence

from specbound.theory.syntax.latex.prose import enumeration

_KINDS = ("Theorem", "Lemma", "Definition", "Fact")
_WITHIN = "the proof of "


def environment(kind: str, title: str, label: str, body: str) -> str:
    """`title` is LaTeX, and may be empty."""
    heading = f"[{{{title}}}]" if title else ""
    return f"\\begin{{{kind}}}{heading}\\label{{specbound:{label}}}\\normalfont\n{body}\n\\end{{{kind}}}"


def reference(kind: str, label: str) -> str:
    return rf"{kind}~\ref{{specbound:{label}}}"


def within_proof(of: str) -> str:
    return _WITHIN + of


def listed_together(reasons: Iterable[str], order: Sequence[str]) -> str:
    """As in "Lemmas 2 and 5, Fact 3 and telescoping". `order` has the references as the document does."""
    reasons = list(dict.fromkeys(reasons))
    reasons = [each for each in reasons if not (each.startswith(_WITHIN) and each[len(_WITHIN) :] in reasons)]
    groups = []
    for lead in (*_KINDS, *(_WITHIN + kind for kind in _KINDS)):
        alike = [each for each in dict.fromkeys(order) if each in reasons and each.startswith(f"{lead}~")]
        if alike:
            plural = lead.replace("proof", "proofs") + "s" if len(alike) > 1 else lead
            groups.append(f"{plural}~{enumeration([each.partition('~')[2] for each in alike])}")
            reasons = [each for each in reasons if each not in alike]
    items = [*groups, *reasons]
    has_inner_list = any(" and " in item for item in items[:-1])
    return f"{', '.join(items[:-1])}, and {items[-1]}" if has_inner_list else enumeration(items)
