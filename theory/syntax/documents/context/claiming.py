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
from specbound.theory.syntax.documents.source import Omission
from specbound.theory.syntax.documents.structure import Link, Math

_EARLIER_CLAIMS = 24
_RECENT_LEMMAS = 2
_RECENT_REFERENCES = 6
_DOUBTS_FOR_A_SYMBOL = 8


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
            self._chain.append(step)
            self.paper.steps.append(step)
        else:
            self.paper.asides[claim] = step
            reason = "inline mathematics is not checked"
            self.paper.omissions.append(Omission(claim.place, claim.last_line, reason, False))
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

    def _id(self, link: Link) -> str:
        name = link.label or f"line-{link.place.line}"
        self._ids[name] += 1
        return name + f"-{self._ids[name]}" * (self._ids[name] > 1)

    def _cited(self, utterance: Utterance, around: TextScope) -> list[PaperFact]:
        """A statement is never a premise of its own proof."""
        nearby = reversed(around.refs[-_RECENT_REFERENCES:]) if around.kind else ()
        facts = [
            fact for name in dict.fromkeys([*utterance.refs, *nearby]) for fact in self.labelled.get(name, ())
        ]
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
        self, claims: Iterable[PaperFact], is_cited: bool = False, still: Collection[PaperFact] = ()
    ) -> list[Earlier]:
        """The facts of `still` count as in force. A claim that rested on something unread is left out."""
        premises = []
        for claim in claims:
            lapsed = tuple(
                fact for fact in claim.given if not self.in_force.holds(fact) and fact not in still
            )
            unread = (
                fact
                for fact in lapsed
                if fact.role == "doubt" and fact.concern in ("description", "hypothesis")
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
