"""Giving each claim what is in force for it, and keeping it as a premise for later ones."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from specbound.theory.syntax.documents.context.facts import Earlier, FactRole, PaperFact, PaperStep, Statement
from specbound.theory.syntax.documents.context.memory import Memory
from specbound.theory.syntax.documents.context.scopes import TextScope
from specbound.theory.syntax.documents.context.symbols import chain_sign, mentions, subject_stems
from specbound.theory.syntax.documents.roles import Utterance
from specbound.theory.syntax.documents.roles.subjects import subject_of
from specbound.theory.syntax.documents.roles.utterances import SentenceReading
from specbound.theory.syntax.documents.source import Omission
from specbound.theory.syntax.documents.structure import Link, Math, Phrase

_EARLIER_CLAIMS = 24
_RECENT_LEMMAS = 2
_RECENT_REFERENCES = 6
_EXPLAINED_STEPS = 20
_DOUBTS_FOR_A_SYMBOL = 8


def _is_bound_or_applied(stem: str, latex: str) -> bool:
    """An index of a sum, or a function, does not hide what it depends on."""
    name = rf"(?<![A-Za-z]){re.escape(stem)}"
    return bool(re.search(rf"_\{{? ?\\?{name} ?(=|\\in\b)|{name}\}}?(_\w)? ?(\\left)?\(", latex))


class Claims:
    """`labelled` holds the claims of each label, and `assumptions` the facts of each numbered assumption."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.in_force, self.paper = memory, memory.in_force, memory.paper
        self.labelled: dict[str, list[PaperFact]] = {}
        self.assumptions: dict[str, list[PaperFact]] = {}
        self.lemmas: list[Statement] = []
        self.changing: frozenset[str] = frozenset()
        self._ids, self._chain = Counter[str](), list[PaperStep]()
        self._listed: set[Math] = set()
        # The steps of the last display, for as long as the text goes on to explain them.
        self._explained: list[PaperStep] = []
        # The stems for any value of which the sentence at hand makes its claims.
        self._quantified: frozenset[str] = frozenset()
        # What the sentence at hand has given as reasons so far.
        self._reasons: list[PaperFact] = []
        # The stems of the sentences before the one at hand, and those of that one.
        self._known, self._named = set[str](), frozenset[str]()

    def begin_sentence(self, reading: SentenceReading, phrase: Phrase) -> None:
        """A reference may come after its step, as in "The second inequality follows from Lemma 3"."""
        self._quantified, self._reasons = frozenset().union(*map(subject_stems, reading.quantified)), []
        self._known |= self._named
        self._named = frozenset().union(*[mentions(math.latex) for math in phrase.maths])
        self._explained = self._explained if reading.explains else []
        assumed = [each for each in reading.utterances if each.role in ("hypothesis", "condition")]
        for step in self._explained:
            start = self._explained[0].claim.serial
            cited = [fact for fact in self._labelled(phrase.refs) if fact.serial < start]
            step.earlier[:0] = self.as_premises(cited, is_cited=True, at=step.claim)
            is_qualified = any(mentions(each.latex) & step.claim.mentions for each in assumed)
            if is_qualified or re.search(r"\bassum", phrase.text):
                step.unsure = step.unsure or "the sentence after it may add a condition"

    def end_explanation(self) -> None:
        self._explained = []

    def _give_as_reason(self, reason: PaperStep) -> None:
        """The reason then rests on nothing from the display on, or each would prove the other."""
        if any(scope.withholds_claims for scope in self.in_force.scopes):
            return
        self._reasons.append(reason.claim)
        start = self._explained[0].claim.serial if self._explained else reason.claim.serial
        reason.earlier = [each for each in reason.earlier if each.claim.serial < start]
        for step in self._explained:
            step.earlier[:0] = self.as_premises([reason.claim], is_cited=True, at=step.claim)

    def continues_chain(self, utterance: Utterance) -> bool:
        return bool(self._chain) and self._chain[-1].claim.links[0].right == utterance.links[0].left

    def add(self, utterance: Utterance, appeals: bool) -> None:
        if utterance.is_displayed and not self.continues_chain(utterance):
            self.finish_chain()
        self.in_force.scopes.append(replace(self.memory.scope, kind="aside", facts={}, hidden=[], passing=[]))
        for condition in utterance.conditions:
            self._assume(condition)
        step = self._step(utterance, appeals)
        self.in_force.close()
        claim = step.claim
        if utterance.is_displayed:
            step.previous = self._chain[-1] if self._chain else None
            beside = [each for each in self._explained if each.claim.serial > self.memory.sentence_start]
            self._explained = [*beside[-_EXPLAINED_STEPS:], step]
            self._chain.append(step)
            self.paper.steps.append(step)
        else:
            self.paper.asides[claim] = step
            reason = "inline mathematics is not checked"
            self.paper.omissions.append(Omission(claim.place, claim.last_line, reason, False))
        if utterance.is_reason and claim.stance == "asserted" and not claim.statement:
            self._give_as_reason(step)
        if claim.statement is not None:
            claim.statement.steps.append(step)
        self._keep(claim, utterance.links[0].label)
        if claim.stance not in ("asserted", "supposed") and claim.statement is None:
            self.memory.doubt(claim)

    def _assume(self, condition: Math) -> None:
        """A "for all x" hides what was assumed of x. A "for x > 0" adds to it."""
        stems = subject_stems(subject_of(condition) or "")
        is_variable = not condition.links and not condition.latex.startswith(r"\operatorname")
        if is_variable or condition.latex.endswith((r"\mathbb{R}", r"\mathbb R")):
            declarations = list(self.in_force.declarations)
            self.memory.reintroduce(stems, keeping=declarations)
        role: FactRole = "condition" if is_variable else "hypothesis"
        fact = self.memory.fact(role, condition.latex, condition.place, links=condition.links)
        fact.introduces = stems if is_variable else frozenset()
        self.in_force.add(fact, "scope")
        if condition.links and condition not in self._listed:
            self._listed.add(condition)
            self.paper.context.append(replace(fact, role="condition"))

    def _step(self, utterance: Utterance, appeals: bool) -> PaperStep:
        in_force, link = self.in_force, utterance.links[0]
        around = in_force.innermost("statement", "proof", None)
        assert around is not None
        claim = self.memory.uttered("claim", utterance, stance=utterance.stance)
        claim.statement = around.statement if around.kind == "statement" else None
        claim.introduces = frozenset().union(
            *[subject_stems(subject_of(each) or "") for each in utterance.conditions]
        )
        claim.general = self.memory.unfixed(claim.mentions)
        premises, is_all = in_force.premises.connected(claim.mentions)
        bearing = [fact for fact in premises if fact.role == "hypothesis" or fact.defines in claim.mentions]
        stems = claim.mentions.union(*[fact.mentions for fact in bearing])
        doubts = [doubt for stem in stems for doubt in in_force.doubts.about(stem, _DOUBTS_FOR_A_SYMBOL)]
        given = {*premises, *doubts, *in_force.comments} - self._assumptions_not_invoked(around)
        claim.given = tuple(sorted(given, key=lambda fact: fact.serial))
        self._quantify(claim)
        cited = self._cited(utterance, around)
        others = [fact for fact in self._recent(claim, around) if fact not in cited]
        reasons = [scope.unsure for scope in reversed(in_force.scopes) if scope.unsure]
        reasons += [] if is_all else ["too much is in force to be weighed"]
        return PaperStep(
            self._id(link) if utterance.is_displayed else "",
            claim,
            [*self.as_premises(cited, is_cited=True), *self.as_premises(others)],
            self.changing,
            reinterpreted=frozenset(
                each
                for scope in in_force.scopes
                for each in scope.reinterpreted
                if re.search(each, claim.latex)
            ),
            unsure=reasons[0] if reasons else "",
            appeals=appeals or bool(utterance.refs or link.remark),
            cites=bool(link.remark.refs) or not self.continues_chain(utterance) and bool(utterance.refs),
        )

    def _quantify(self, claim: PaperFact) -> None:
        """Not if the sentence names something else, as in "for any u, the error r", which may vary with u.

        Nor if the claim brings in a symbol without a word, such as the point of a mean value.
        """
        own = [fact for fact in claim.given if fact.serial > self.memory.sentence_start]
        doubts = [fact for fact in own if fact.role == "doubt"]
        new = claim.mentions.difference(self._known, self._quantified, *[fact.mentions for fact in own])
        if not self._quantified or any(not _is_bound_or_applied(stem, claim.latex) for stem in new):
            return
        if all(each.concern == "mention" and each.mentions <= self._quantified for each in doubts):
            claim.introduces |= self._quantified & claim.mentions
            ranges = (fact for fact in own if fact.role == "hypothesis")
            claim.ranges = tuple(fact for fact in ranges if not fact.mentions.isdisjoint(self._quantified))

    def _id(self, link: Link) -> str:
        name = link.label or f"line-{link.place.line}"
        self._ids[name] += 1
        return name + f"-{self._ids[name]}" * (self._ids[name] > 1)

    def _cited(self, utterance: Utterance, around: TextScope) -> list[PaperFact]:
        nearby = reversed(around.refs[-_RECENT_REFERENCES:]) if around.kind else ()
        return [
            *(self._reasons if utterance.is_displayed else ()),
            *self._labelled([*utterance.refs, *nearby]),
        ]

    def _labelled(self, names: Iterable[str]) -> list[PaperFact]:
        """A statement is never a premise of its own proof."""
        facts = [fact for name in dict.fromkeys(names) for fact in self.labelled.get(name, ())]
        being_proved = [scope.statement for scope in self.in_force.scopes if scope.statement]
        return [fact for fact in dict.fromkeys(facts) if fact.statement not in being_proved]

    def _recent(self, claim: PaperFact, around: TextScope) -> list[PaperFact]:
        """The latest claims about the same symbols, and in a proof the lemmas just before its statement."""
        own_chain = {step.claim for step in self._chain}
        related = {fact for stem in claim.mentions for fact in self.in_force.claims.about(stem)} - own_chain
        recent = sorted(related, key=lambda fact: -fact.serial)[:_EARLIER_CLAIMS]
        if around.kind == "proof" and around.statement is not None:
            before = [lemma for lemma in self.lemmas[-8:] if lemma.serial < around.statement.serial]
            recent += [fact for lemma in reversed(before[-_RECENT_LEMMAS:]) for fact in lemma.claims]
        return recent

    def as_premises(
        self,
        claims: Iterable[PaperFact],
        is_cited: bool = False,
        still: Collection[PaperFact] = (),
        at: PaperFact | None = None,
    ) -> list[Earlier]:
        """A claim that rested on something unread is left out.

        The facts of `still` count as in force. For use `at` an earlier step, those since then do not.
        """
        premises = []
        for claim in claims:
            lapsed = tuple(
                fact
                for fact in claim.given
                if (not self.in_force.holds(fact) and fact not in still)
                or (at is not None and fact.serial > at.serial)
                or fact in claim.ranges
            )
            # A lemma stands in none of the cases that the text before it went through.
            start = claim.statement.serial if claim.statement else 0
            unread = (
                fact
                for fact in lapsed
                if fact.role == "doubt"
                and fact.concern in ("description", "hypothesis")
                and not (fact.is_a_case and fact.serial < start)
            )
            if all(fact.mentions.isdisjoint(claim.mentions) for fact in unread):
                about = (fact for stem in claim.mentions for fact in self.in_force.premises.about(stem))
                anew = [fact.introduces | {fact.defines} for fact in about if fact.serial > claim.serial]
                premises.append(Earlier(claim, lapsed, claim.mentions & frozenset().union(*anew), is_cited))
        return premises

    def _assumptions_not_invoked(self, around: TextScope) -> set[PaperFact]:
        """A statement that names some of the numbered assumptions does without the others."""
        named = [name for name in around.refs if name in self.assumptions] if around.statement else []
        if not named:
            return set()
        invoked = {fact for name in named for fact in self.assumptions[name]}
        return {
            fact for facts in self.assumptions.values() for fact in facts if fact.role == "hypothesis"
        } - invoked

    def _keep(self, claim: PaperFact, label: str) -> None:
        scope = self.memory.scope
        if claim.stance == "supposed":
            self.in_force.add(claim, "sentence")
        if claim.stance != "asserted" or any(outer.withholds_claims for outer in self.in_force.scopes):
            return
        if claim.statement is not None:
            claim.statement.claims.append(claim)
        else:
            self.in_force.add(claim, "scope")
        scope.claims.append(claim)
        if label:
            self.labelled.setdefault(label, []).append(claim)

    def finish_chain(self) -> None:
        """The two ends of a chain are related too, and that is what a reference to it mostly means."""
        parts, self._chain = tuple(step.claim for step in self._chain), []
        links = [part.links[0] for part in parts]
        sign = chain_sign(links) if len(parts) > 1 else None
        if sign is None or any(link.obstacle for link in links):
            return
        link = replace(links[-1], left=links[0].left, sign=sign)
        fixed = frozenset().union(*[part.mentions - part.general for part in parts])
        whole = replace(
            parts[-1],
            latex=link.latex,
            links=(link,),
            mentions=mentions(link.latex),
            serial=self.memory.next_serial(),
            parts=parts,
            given=tuple(
                sorted({fact for part in parts for fact in part.given}, key=lambda fact: fact.serial)
            ),
            general=mentions(link.latex) - fixed,
        )
        self._keep(whole, next((link.label for link in reversed(links) if link.label), ""))
