"""A proof as a few numbered lines, in text or LaTeX."""

from specbound.checks.kernel import Proof
from specbound.checks.tactics import explain
from specbound.theory.printing import show


def outline(proof: Proof, latex: bool) -> str:
    lines = explain(proof)
    if not latex:
        return "\n".join(f"{n}. {show(formula)}    [{why}]" for n, (formula, why) in enumerate(lines, 1))
    from specbound.theory.latex.formulas import Typesetter, display
    from specbound.theory.latex.prose import escape

    items = [
        f"\\item {escape(why[:1].upper() + why[1:])}:\n{display([Typesetter().box(formula)], width=310)}"
        for formula, why in lines
    ]
    return "\n".join([r"\begin{enumerate}", *items, r"\end{enumerate}"])
