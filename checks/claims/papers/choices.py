"""A claim with some of its premises, and with some of its definitions written out."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from specbound.checks.claims.papers.premises import Premise
from specbound.theory.logic.conventions import conclusion_of, presumptions
from specbound.theory.logic.problem import Problem, bearing_on
from specbound.theory.logic.terms import Symbol, Term, subterms
from specbound.theory.syntax.documents.context import PaperFact
from specbound.theory.syntax.documents.context.definitions import Rewriter, Rule
from specbound.theory.syntax.source import ReadError

Rules = Mapping[PaperFact, Rule]


@lru_cache(maxsize=1 << 12)
def _presumed(formula: Term) -> list[Term]:
    return presumptions([formula])


@dataclass(frozen=True)
class Choice:
    """A claim with premises. `definitions` are those that were written out in the claim."""

    claim: Term
    premises: tuple[Premise, ...]
    definitions: tuple[PaperFact, ...] = ()

    @property
    def facts(self) -> list[PaperFact]:
        return [*self.definitions, *(fact for premise in self.premises for fact in premise.facts)]

    @cached_property
    def formulas(self) -> tuple[Term, ...]:
        listed = [premise.formula for premise in self.premises]
        return tuple(
            dict.fromkeys([*listed, *(each for term in (self.claim, *listed) for each in _presumed(term))])
        )

    def problem(self, constants: Iterable[str]) -> Problem:
        symbols = self.claim.free.union(*[each.free for each in self.formulas])
        return Problem(self.claim, self.formulas, tuple(name for name in constants if (name, 0) in symbols))


def written_out(rules: Rules, claim: Term, listed: Iterable[Premise]) -> Choice:
    """Raises `ReadError` if the definitions cannot be written out in the claim."""
    rewriter = Rewriter(rules)
    claim = rewriter.written_out(claim)
    definitions = tuple(rewriter.used)
    rewritten = []
    for premise in listed:
        rewriter.used = {}
        with suppress(ReadError):
            formula = rewriter.written_out(premise.formula)
            rewritten.append(replace(premise, formula=formula, facts=(*premise.facts, *rewriter.used)))
    return Choice(claim, connected(claim, rewritten), definitions)


def needed(rules: Rules, claim: Term) -> Rules:
    """The definitions that one side uses and the other does not. The latest is written out first."""
    heads: set[Symbol] = set()
    while True:
        chosen = {fact: rule for fact, rule in rules.items() if rule.head.symbol in heads}
        sides = conclusion_of(Rewriter(chosen).written_out(claim)).args
        one_sided = [
            fact
            for fact, rule in rules.items()
            if fact not in chosen
            and rule.can_be_written_out
            and len({_uses(rule, side) for side in sides}) > 1
        ]
        if not one_sided:
            return chosen
        heads.add(rules[max(one_sided, key=lambda fact: fact.serial)].head.symbol)


def _uses(rule: Rule, side: Term) -> frozenset[Term]:
    parts = subterms(side) if rule.head.symbol in side.free else ()
    return frozenset(part for part in parts if rule.value_at(part) is not None)


def connected(claim: Term, listed: Sequence[Premise]) -> tuple[Premise, ...]:
    """Those that share a symbol with the claim, directly or through each other, and all from comments."""
    always = {each for each in listed if each.is_general or any(fact.is_comment for fact in each.facts)}
    seeds = claim.free.union(*[each.formula.free for each in always])
    linked = set(bearing_on(seeds, [each.formula for each in listed]))
    kept = [each for each in listed if each in always or each.formula in linked]
    return tuple({premise.formula: premise for premise in reversed(kept)}.values())[::-1]


def narrowed(choice: Choice) -> Choice:
    """Without the premises that bring in another function or object, each of which slows the search."""

    def is_near(premise: Premise) -> bool:
        others = premise.formula.free - choice.claim.free
        return all(not symbol[1] and symbol not in premise.formula.declared for symbol in others)

    return replace(choice, premises=connected(choice.claim, [*filter(is_near, choice.premises)]))
