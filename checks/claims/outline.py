"""A proof as a few numbered lines, in text or LaTeX."""

from specbound import InputError
from specbound.checks.kernel import Proof
from specbound.checks.tactics import explain
from specbound.theory.syntax.latex.formulas import Typesetter, display, to_latex
from specbound.theory.syntax.latex.prose import escape
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.reading import read_claim

# In points: the text width of an article, less the indentation of a list.
_ITEM_WIDTH = 310


def outline(proof: Proof, latex: bool) -> str:
    lines = explain(proof)
    if not latex:
        return "\n".join(f"{n}. {show(formula)}    [{why}]" for n, (formula, why) in enumerate(lines, 1))
    items = [
        f"\\item {_sentence(why)}:\n{display([Typesetter().box(formula)], _ITEM_WIDTH)}"
        for formula, why in lines
    ]
    return "\n".join([r"\begin{enumerate}", *items, r"\end{enumerate}"])


def _sentence(reason: str) -> str:
    """A reason is prose in which the conditions, and some rules, are in the claim language."""
    rule, where, conditions = reason.partition(", where ")
    rule = _typeset(rule)
    return rule[:1].upper() + rule[1:] + where + " and ".join(map(_typeset, conditions.split(" and ")))


def _typeset(text: str) -> str:
    try:
        return f"${to_latex(read_claim(text))}$"
    except InputError:
        return escape(text)
