"""Hypotheses as a sentence, with what holds in every layer said once."""

from collections.abc import Iterable

from specbound.theory.logic.terms import Term
from specbound.theory.syntax.latex.formulas import Style, Typesetter, quantifiers
from specbound.theory.syntax.latex.prose import assumptions, condensed
from specbound.theory.transformer.constants import in_every_layer


def layer_body(fact: Term) -> Term | None:
    """What the fact says of each layer, if that needs no further quantifier."""
    body = quantifiers(fact)[2]
    return body if fact is in_every_layer(body) else None


def inline_list(setter: Typesetter, facts: Iterable[Term]) -> str:
    items = [f"${box.tex}$" for box in condensed(setter, facts)]
    separator = "; " if any("," in item for item in items) else ", "
    return items[0] if len(items) == 1 else f"{separator.join(items[:-1])} and {items[-1]}"


def hypothesis_sentence(setter: Typesetter, facts: Iterable[Term], width: float, verb: str = "Assume") -> str:
    def is_short(formula: Term) -> bool:
        return formula.op not in ("forall", "implies") and setter.box(formula, Style.TEXT).width < 0.6 * width

    plain: list[Term] = []
    per_layer: list[Term] = []
    others: list[Term] = []
    for fact in facts:
        body = layer_body(fact)
        if body is not None and is_short(body):
            per_layer.append(body)
        else:
            (plain if is_short(fact) else others).append(fact)
    clauses = [inline_list(setter, plain)] if plain else []
    if per_layer:
        clauses.append(rf"in every layer $\ell$, {inline_list(setter, per_layer)}")
    if not clauses:
        return assumptions(setter, others, width, verb)
    sentence = f"{verb}{'' if plain else ','} {'; and, '.join(clauses)}."
    return f"{sentence} {assumptions(setter, others, width, 'Assume also')}".strip()
