"""The formulas that may be assumed at a step, each with the facts of the paper that it comes from."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.problem import bearing_on
from specbound.theory.logic.terms import Symbol, Term, canonical, forall, implies, integer, subterms, var
from specbound.theory.syntax.documents.context import PaperFact, PaperStep
from specbound.theory.syntax.documents.context.definitions import Rewriter, Rule, rule_of
from specbound.theory.syntax.documents.context.facts import Earlier
from specbound.theory.syntax.documents.context.meanings import Meaning, Meanings
from specbound.theory.syntax.documents.context.symbols import defined_head, mentions, subject_stems
from specbound.theory.syntax.source import ReadError

_NO_PREMISE = ("lesssim", "chain", "increasing", "decreasing")
_PLACEHOLDERS = frozenset("abpqrstuvxyz")
_LETTERS_OF_A_LEMMA = re.compile("[abuvwxyz]'?")


@dataclass(frozen=True)
class Premise:
    """`facts` are empty for what the notation implies. One that `is_general` quantifies a lemma."""

    formula: Term
    facts: tuple[PaperFact, ...] = ()
    is_cited: bool = False
    is_general: bool = False


def stem_of(name: str) -> str:
    return name.replace("varepsilon", "epsilon")


def stems(names: Iterable[str]) -> set[str]:
    return set(map(stem_of, names))


def indices_in(term: Term) -> dict[Term, set[Symbol]]:
    """The free variables that number the members of a family, with those families."""
    found: dict[Term, set[Symbol]] = {}
    for part in subterms(term):
        family = part if part.op == "sym" else part.args[0] if part.op in ("entry", "column") else None
        for index in part.args[part.op != "sym" :] if family is not None else ():
            index = index.args[0] if index.op in ("add", "sub") and index.args[1].op == "num" else index
            is_letter = (
                index.op == "sym"
                and not index.args
                and not index.sorts
                and re.fullmatch("[ijklst]|ell|tau", index.name)
            )
            if is_letter and index.symbol in term.free and family is not None:
                found.setdefault(index, set()).add(family.symbol)
    return found


def _rule(equation: Term, definition: PaperFact) -> Rule | None:
    head = defined_head(definition.links[0])
    return rule_of(equation, stems(definition.general), stems(head.arguments if head else ()))


class Premises:
    """`unread` lists what is in force but has no formula here."""

    def __init__(self, step: PaperStep, meaning: Meaning, meanings: Meanings) -> None:
        self.step, self.meaning, self.meanings = step, meaning, meanings
        self.environment = meanings.environment(step.claim.setting)
        self.claim = meaning.formulas[0]
        self.sorts = {symbol: self.claim.declared.get(symbol, ()) for symbol in self.claim.free}
        self.given = [Premise(formula) for formula in meaning.implied]
        self.rules: dict[PaperFact, Rule] = {}
        self.unread: list[PaperFact] = []
        self.readings: dict[PaperFact, Meaning] = {}
        for fact in step.claim.given:
            if fact.role in ("hypothesis", "definition"):
                self._take(fact)
            elif fact.role == "doubt":
                self.unread.append(fact)

    def _meaning(self, fact: PaperFact, is_here: bool = True) -> Meaning | None:
        """None if it cannot be read, has a constant that changes, or gives a symbol another sort."""
        meaning = self.meanings.of(fact, self.environment if is_here else None)
        if isinstance(meaning, ReadError) or fact.mentions & self.step.changing and len(fact.mentions) > 1:
            return None
        self.readings[fact] = meaning
        return meaning

    def _fits(self, formula: Term) -> bool:
        sorts = {symbol: formula.declared.get(symbol, ()) for symbol in formula.free}
        if formula.op in _NO_PREMISE or any(
            self.sorts.get(symbol, sort) != sort for symbol, sort in sorts.items()
        ):
            return False
        self.sorts.update(sorts)
        return True

    def _take(self, fact: PaperFact) -> None:
        meaning = self._meaning(fact)
        if meaning is None or not all(map(self._fits, (*meaning.formulas, *meaning.implied))):
            self.unread.append(fact)
            return
        self.given += map(Premise, meaning.implied)
        for formula in self._as_meant(fact, meaning.formulas) if fact.is_comment else meaning.formulas:
            rule = _rule(formula, fact) if fact.defines else None
            if rule is not None:
                self.rules[fact] = rule
            # A single value, such as f(0) = 0, is of use even where the claim does not have it.
            if rule is None or rule.head.args and not rule.variables:
                self.given += [
                    Premise(each, (fact,)) for each in self._for_all_indices(formula, fact.general)
                ]

    @property
    def sizes(self) -> list[Term]:
        """The letters that end a sum nearby, unless the text bounds or defines them."""
        stated = [fact for fact in self.step.claim.given if fact.role in ("hypothesis", "definition")]
        bounded = {
            name
            for each in self.given
            if each.facts and len(each.formula.free) == 1
            for name, _ in each.formula.free
        }
        names = self.step.claim.setting.passage.sizes - bounded - {fact.defines for fact in stated}
        return [var(name) for name in sorted(names) if not self.sorts.get((name, 0))]

    def recurrences(self) -> Iterator[Premise]:
        """A definition that cannot be written out is given as an equation at each member in the claim."""
        for fact, rule in self.rules.items():
            if not rule.can_be_written_out:
                yield from (Premise(equation, (fact,)) for equation in rule.instances(self.claim))

    def _as_meant(self, comment: PaperFact, formulas: Iterable[Term]) -> Iterator[Term]:
        """What a comment assumed of a name stays with the meaning that the name had."""
        old = self._rules_of(fact for fact in comment.given if fact not in self.step.claim.given)
        later = stems(fact.defines for fact in self.step.claim.given if fact.serial > comment.serial)
        for formula in formulas:
            try:
                formula = Rewriter(old).written_out(formula)
            except ReadError:
                continue
            if later.isdisjoint(name for name, _ in formula.free):
                yield formula

    def _rules_of(self, facts: Iterable[PaperFact], is_here: bool = True) -> dict[PaperFact, Rule]:
        meanings = ((fact, self._meaning(fact, is_here)) for fact in facts if fact.defines)
        rules = (
            (fact, _rule(meaning.formulas[0], fact))
            for fact, meaning in meanings
            if meaning and meaning.formulas
        )
        return {fact: rule for fact, rule in rules if rule is not None}

    def _general_indices(self, formula: Term, general: Collection[str]) -> list[Term]:
        """A letter that also ends a sum is a size, and no index."""
        limits = {
            limit
            for term in (formula, self.claim)
            for part in subterms(term)
            if part.op in ("sum", "total", "product", "range")
            for limit in part.args
        }
        return [
            index for index in indices_in(formula) if index.name in stems(general) and index not in limits
        ]

    def _for_all_indices(self, formula: Term, general: Collection[str]) -> list[Term]:
        """`a_i \\le b_i`, with nothing said of `i`, is meant for each member."""
        indices = self._general_indices(formula, general)
        if not indices:
            return [formula]
        ranges = [condition for index in indices for condition in (integer(index), index >= 1)]
        return (
            [formula, forall(indices, ranges, formula)]
            if any(index.symbol in self.claim.free for index in indices)
            else [forall(indices, ranges, formula)]
        )

    def earlier(self, excluded: Collection[PaperFact], particular: Collection[PaperFact]) -> list[Premise]:
        """The claims of `particular` are false for some values, so they hold at most for the paper's own."""
        found: list[Premise] = []
        for earlier in self.step.earlier:
            claims = earlier.claim.parts or (earlier.claim,)
            if not any(claim in excluded for claim in claims):
                found += self._from_claim(
                    earlier, may_generalize=not any(claim in particular for claim in claims)
                )
        return found

    def _from_claim(self, earlier: Earlier, may_generalize: bool) -> Iterator[Premise]:
        fact = earlier.claim
        is_here = fact.setting.passage is self.step.claim.setting.passage
        meaning = self._meaning(fact, is_here)
        conditions = self._conditions(earlier, is_here)
        if (
            meaning is None
            or conditions is None
            or any(formula.op in _NO_PREMISE for formula in meaning.formulas)
        ):
            return
        rewriter = Rewriter(self._rules_of(earlier.lapsed, is_here))
        try:
            conditions = [rewriter.written_out(condition) for condition in (*conditions, *meaning.implied)]
            conclusions = [rewriter.written_out(formula) for formula in meaning.formulas]
        except ReadError:
            return
        for conclusion in conclusions:
            stated = [each for each in conditions if each not in meaning.implied]
            formula = implies(dict.fromkeys(bearing_on(conclusion.free, stated)), conclusion)
            is_restated = (
                canonical(formula) is canonical(self.claim)
                and not earlier.is_cited
                and self.step.claim.statement is None
            )
            if is_restated:
                continue
            premise = Premise(formula, (fact,), earlier.is_cited)
            variables = self._variables(earlier, formula, may_generalize)
            indices = self._general_indices(formula, fact.general - self._held_by(earlier))
            if not may_generalize and stems(earlier.renewed) - {each.name for each in (*variables, *indices)}:
                continue
            if (may_generalize or not earlier.renewed) and self._fits(formula):
                yield premise
            ranges = [
                each for index in indices if index not in variables for each in (integer(index), index >= 1)
            ]
            general = forall(dict.fromkeys([*variables, *indices]), ranges, formula)
            if general is not formula and self._fits(general):
                yield replace(premise, formula=general, is_general=bool(variables))

    def _conditions(self, earlier: Earlier, is_here: bool) -> list[Term] | None:
        conditions: list[Term] = []
        for fact in earlier.lapsed:
            if fact.role != "hypothesis" and not (fact.defines and not self._rules_of([fact], is_here)):
                continue
            meaning = self._meaning(fact, is_here)
            if meaning is None:
                return None
            conditions += [self._for_all_indices(formula, fact.general)[-1] for formula in meaning.formulas]
        return conditions

    def _placeholders(self, aside: PaperFact, formula: Term, may_generalize: bool) -> set[str]:
        """In "using (a + b)^2 ≤ 2a^2 + 2b^2", letters that the step does not have stand for anything.

        Of the paper's functions that is meant only if the letters are new, and no sizes or iterates.
        """
        sides = conclusion_of(formula).args
        shared = frozenset.intersection(formula.free, *[side.free for side in sides]) - self.claim.free
        names = {name for name, arity in shared if not arity and not any(side.name == name for side in sides)}
        if not any(arity for _, arity in formula.free):
            return names if may_generalize else set()
        passage = aside.setting.passage
        others = {*passage.formulas, *passage.nearby} - {aside.latex}
        before = (fact.mentions for fact in aside.given if fact.place != aside.place)
        return (names & _PLACEHOLDERS).difference(*map(mentions, others), *before)

    @staticmethod
    def _held_by(earlier: Earlier) -> frozenset[str]:
        """The stems about which something that the claim rested on is still in force."""
        held: set[str] = set()
        for fact in (fact for fact in earlier.claim.given if fact not in earlier.lapsed):
            if fact.role == "hypothesis":
                held |= fact.mentions - {
                    stem for stem in fact.general if re.search(rf"_\{{?\\?{re.escape(stem)}\b", fact.latex)
                }
            elif fact.role == "definition" or fact.role == "doubt" and fact.concern != "mention":
                held |= fact.mentions - fact.general
        return frozenset(held)

    def _variables(self, earlier: Earlier, formula: Term, may_generalize: bool) -> list[Term]:
        """The symbols for all of which the claim was made, or that its lapsed hypotheses had."""
        own = stems(earlier.claim.introduces.union(*[fact.introduces for fact in earlier.lapsed]))
        if earlier.claim.statement is not None:
            links = [link for fact in earlier.lapsed if fact.role == "hypothesis" for link in fact.links]
            own |= stems(stem for link in links for stem in subject_stems(link.left) if stem.islower())
        if may_generalize:
            own |= stems(
                stem for fact in earlier.lapsed if fact.role == "hypothesis" for stem in fact.mentions
            )
            objects = (name for name, _ in formula.declared if earlier.is_cited)
            own.update(filter(_LETTERS_OF_A_LEMMA.fullmatch, objects))
        if not earlier.claim.is_displayed:
            own |= self._placeholders(earlier.claim, formula, may_generalize)
        own -= stems(self._held_by(earlier))
        names = [name for name, arity in sorted(formula.free) if not arity and name in own]
        return [var(name, *formula.declared.get((name, 0), ())) for name in names]
