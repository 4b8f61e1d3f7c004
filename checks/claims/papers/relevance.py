"""Which earlier claims a step is likely to use, and whether a set of premises can prove it at all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from specbound.checks.claims.papers.choices import Choice
from specbound.checks.claims.papers.premises import Premise
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.terms import COMPARISONS, Term, canonical, subterms

_MOST_EARLIER = 4
_ADDITIVE = ("add", "sub", "neg", "plus", "minus")
_ARITHMETIC = (*_ADDITIVE, *COMPARISONS, "num", "mul", "div", "pow", "scale", "lambda", "forall", "implies")
_OTHER_WEIGHT, _CITED_BONUS, _LEAST_SCORE = 0.5, 0.4, 0.3


def _summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op not in _ADDITIVE:
        yield sign, canonical(term)
        return
    for place, part in enumerate(term.args):
        is_subtracted = term.op == "neg" or place == 1 and term.op in ("sub", "minus")
        yield from _summands(part, -sign if is_subtracted else sign)


def _differences(left: Term, right: Term) -> list[Term]:
    """The smallest parts in which two terms differ."""
    ours, theirs = Counter(_summands(left)), Counter(_summands(right))
    ours, theirs = ours - theirs, theirs - ours
    parts = [part for _, part in (*ours, *theirs)]
    if len(ours) == len(theirs) == 1:
        first, second = parts
        if first.args and (first.op, len(first.args)) == (second.op, len(second.args)) and first.op != "sym":
            pairs = [pair for pair in zip(first.args, second.args, strict=True) if pair[0] is not pair[1]]
            return _differences(*pairs[0]) if len(pairs) == 1 else parts
    return parts


def _changed(claim: Term) -> list[Term]:
    """A step of a chain mostly copies the line before it. This is what it does not copy."""
    relation = conclusion_of(claim)
    return _differences(*relation.args) if relation.op in COMPARISONS else [claim]


@lru_cache(maxsize=1 << 12)
def _features(term: Term) -> set[object]:
    """Its parts that are not arithmetic, whole and by their heads."""
    parts = [part for part in subterms(term) if part.op not in _ARITHMETIC]
    return {canonical(part) for part in parts if part.args} | {
        part.symbol if part.op == "sym" else part.op for part in parts
    }


def most_relevant(claims: Sequence[Term], earlier: Sequence[Premise]) -> list[Premise]:
    """What the text points to comes first, and then what shares most with the part that changes."""
    present = set().union(*map(_features, claims))
    changing = set().union(*[_features(part) for claim in claims for part in _changed(claim)])

    def score(premise: Premise) -> float:
        features = _features(conclusion_of(premise.formula))
        if premise.formula.op == "forall":
            features = {
                feature
                for feature in features
                if feature in present or isinstance(feature, str) or feature in premise.formula.free
            }
        shared = len(features & changing) + _OTHER_WEIGHT * len(features & present - changing)
        # An old reference, which shares a letter or two and brings in functions of its own, is no hint.
        is_apt = premise.is_cited and all(symbol in present for symbol in premise.formula.free if symbol[1])
        return shared / (len(features) + 1) + _CITED_BONUS * is_apt

    ranked = [each for each in sorted(earlier, key=score, reverse=True) if score(each) > _LEAST_SCORE]
    best = list(dict.fromkeys(premise.facts[0] for premise in ranked))[:_MOST_EARLIER]
    return [premise for premise in ranked if premise.facts[0] in best]


def is_promising(choice: Choice) -> bool:
    """Not if one side alone has a symbol of which nothing is known, in a place where its value matters."""
    relation = conclusion_of(choice.claim)
    if relation.op not in COMPARISONS:
        return True
    left, right = relation.args
    stated = [conclusion_of(premise.formula) for premise in choice.premises]
    bounds = [each for each in stated if each.op in COMPARISONS]
    if relation.op == "eq":
        # A sign or a bound fixes no value.
        stated = [each for each in stated if each not in bounds or each.op == "eq" or len(each.free) > 1]
    loose = (left.free ^ right.free).difference(*[each.free for each in stated]) & choice.claim.free
    if relation.op == "eq":
        return not loose
    summands = [part for side in (left, right) for _, part in _summands(side)]
    return not any(part.op == "sym" and part.symbol in loose for part in summands)
