"""Entering what a sentence says into the context, and giving each claim what is in force for it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count
from typing import Any

from specbound.theory.syntax.documents.context.facts import (
    Earlier,
    Fact,
    FactRole,
    Paper,
    Setting,
    Statement,
    Step,
)
from specbound.theory.syntax.documents.context.scopes import InForce
from specbound.theory.syntax.documents.context.symbols import (
    chain_sign,
    defined_head,
    mentions,
    named_under_braces,
    states_a_sort,
    subject_stems,
)
from specbound.theory.syntax.documents.roles import SentenceReading, Utterance, reading_of
from specbound.theory.syntax.documents.roles.descriptions import subject_of
from specbound.theory.syntax.documents.roles.utterances import Concern, Reach
from specbound.theory.syntax.documents.source import Omission, Place
from specbound.theory.syntax.documents.structure import Comment, Link, Math, Sentence
from specbound.theory.syntax.parsing import parse, parse_typed

_EARLIER_CLAIMS = 24
_RECENT_LEMMAS = 2
_SAME_SETTING = re.compile(
    r"\b(assumptions?|hypothes[ie]s|conditions?|setting|notations?|as) (\w+ ){0,2}(of|in) (\w+ )?REF"
)
INLINE = "inline mathematics is not checked"


class Recorder:
    def __init__(self, paper: Paper) -> None:
        self.paper, self.in_force = paper, InForce()
        self.labelled: dict[str, list[Fact]] = {}
        self.assumptions: dict[str, list[Fact]] = {}
        self.lemmas: list[Statement] = []
        self._serials, self._ids = count(), Counter[str]()
        self._changing: frozenset[str] = frozenset()
        # For the sentence at hand: its reading, its first serial, and the links of the chain being read.
        self._reading, self._start, self._chain = SentenceReading(), 0, list[Step]()

    def next_serial(self) -> int:
        return next(self._serials)

    @staticmethod
    def takes_over_setting(text: str) -> bool:
        return bool(_SAME_SETTING.search(text)) and not re.search(
            r"\b(except|without|but|apart|instead)\b", text
        )

    def _fact(self, role: FactRole, latex: str, place: Place, last_line: int = 0, **fields: Any) -> Fact:
        setting = Setting(self.in_force.scopes[-1].passage, self.in_force.declared)
        stems = fields.pop("mentions", None) or mentions(latex)
        return Fact(role, latex, place, last_line or place.line, stems, setting, self.next_serial(), **fields)

    def doubt(
        self,
        about: Fact,
        stems: frozenset[str] | None = None,
        reach: Reach = "scope",
        concern: Concern = "mention",
    ) -> None:
        doubt = self._fact(
            "doubt", about.latex, about.place, mentions=stems or about.mentions, concern=concern
        )
        self.in_force.add(doubt, reach)

    def reintroduce(self, stems: Iterable[str], keeping: Collection[Fact] = ()) -> None:
        """A symbol that is introduced again loses its past. What this sentence said of it stays."""
        for stem in stems:
            for fact in self.in_force.premises.about(stem, None) + self.in_force.doubts.about(stem, None):
                if fact.is_comment or fact in keeping or not keeping and fact.serial >= self._start:
                    continue
                head = defined_head(fact.links[0]) if fact.defines else None
                if head and head.is_next_member and "+1" in head.name:
                    # An algorithm's update outlasts the many times that its iterates are named.
                    continue
                if fact.defines not in ("", stem) and not self.in_force.definitions[stem]:
                    # As in "A := 2x, where x := 1".
                    continue
                self.in_force.end(fact)
                if fact.role != "declaration" and fact.mentions - {stem}:
                    self.doubt(fact, fact.mentions - {stem})

    def forget_everything(self) -> None:
        self.in_force.end_everything()

    def forget_prose(self) -> None:
        for scope in self.in_force.scopes:
            for fact in [
                fact for fact, reach in scope.facts.items() if not fact.is_comment and reach != "standing"
            ]:
                self.in_force.end(fact)

    def comment(self, comment: Comment) -> None:
        """A comment is the author's own reading of its symbols, so earlier doubts about them are over."""
        stems = parse_typed(comment.text).mentions
        role: FactRole = "hypothesis" if comment.kind == "assume" else "condition"
        latex = " " * comment.column + comment.text
        given = tuple(fact for stem in sorted(stems) for fact in self.in_force.definitions[stem])
        fact = self._fact(role, latex, comment.place, mentions=stems, is_comment=True, given=given)
        self.in_force.add(fact, "scope")
        self.paper.context.append(fact)
        for stem in stems if role == "hypothesis" else ():
            for doubt in self.in_force.doubts.about(stem, None):
                self.in_force.end(doubt)
                if doubt.mentions - stems:
                    self.doubt(doubt, doubt.mentions - stems)

    def sentence(self, sentence: Sentence, skipped: Collection[Link | Math], is_title: bool = False) -> None:
        in_force, phrase = self.in_force, sentence.phrase
        around = in_force.innermost(
            "statement", "proof", "definition", "assumption", "remark", "algorithm", None
        )
        assert around is not None
        self._reading = reading = reading_of(phrase, around.kind or "section")
        self._start = self.next_serial()
        self._end_what_has_passed(sentence, around.kind == "proof")
        around.refs += phrase.refs
        formulas = [math.latex for math in phrase.all_maths() if math.links or subject_of(math) != math.latex]
        self.paper.formulas += formulas
        in_force.scopes[-1].passage.formulas += formulas
        self._changing = self._changing.union(*map(subject_stems, reading.changing_constants))
        self._declare(sentence)
        if reading.supposes_the_contrary:
            in_force.scopes[-1].unsure = "it may rest on a supposition that is made for a contradiction"
        claims = [each for each in reading.utterances if each.role == "claim"]
        for utterance in reading.utterances:
            is_skipped = (
                any(link in skipped for link in utterance.links)
                or bool(skipped)
                and not utterance.links
                and utterance.is_displayed
            )
            if is_skipped:
                self._pass_over(utterance)
            elif utterance.role != "claim":
                self._lay_down(replace(utterance, reach="scope") if is_title else utterance)
        for claim in claims:
            if not (any(link in skipped for link in claim.links) or skipped and not claim.links):
                self._claim(claim)
        self._finish_chain()
        self._end_sentence(bool(claims), is_title)

    def _declare(self, sentence: Sentence) -> None:
        reading, place = self._reading, sentence.place
        stems = frozenset().union(*map(subject_stems, reading.introduced))
        statement = self.in_force.scopes[-1].statement
        own = [
            fact
            for stem in stems
            for fact in self.in_force.premises.about(stem)
            if statement and self.in_force.scopes[-1].kind == "statement" and fact.serial > statement.serial
        ]
        self.reintroduce(stems, keeping=own)
        if stems:
            introduction = self._fact(
                "condition", ", ".join(reading.introduced), place, mentions=stems, introduces=stems
            )
            self.in_force.add(introduction, "scope")
        for declaration in reading.declarations:
            about = subject_stems(declaration.latex)
            if about:
                fact = self._fact(
                    "declaration", declaration.latex, place, mentions=about, declaration=declaration
                )
                self._replace_declaration(fact)
        for utterance in reading.utterances:
            for latex in (utterance.latex, *(condition.latex for condition in utterance.conditions)):
                if utterance.role != "doubt" and (about := states_a_sort(latex)):
                    self._replace_declaration(self._fact("declaration", latex, place, mentions=about))

    def _replace_declaration(self, fact: Fact) -> None:
        for old in self.in_force.premises.about(min(fact.mentions)):
            if old.role == "declaration" and (old.latex, old.declaration) == (fact.latex, fact.declaration):
                return
        self.in_force.add(fact, "scope")

    def _end_what_has_passed(self, sentence: Sentence, is_in_proof: bool) -> None:
        """A supposition ends with its case, and outside a proof with its paragraph."""
        scope, reading = self.in_force.scopes[-1], self._reading
        if scope.kind == "statement":
            return
        supposed = [
            each
            for each in reading.utterances
            if each.role in ("hypothesis", "definition", "condition")
            and each.reach in ("supposition", "sentence")
            and each.links
        ]
        subjects = frozenset().union(
            *[subject_stems(each.links[0].left) or mentions(each.latex) for each in supposed]
        )
        ends_paragraph = sentence.begins_paragraph and not is_in_proof

        def is_over(fact: Fact, reach: Reach) -> bool:
            is_rival = reach == "supposition" and not subjects.isdisjoint(fact.mentions)
            return ends_paragraph or is_rival or reading.ends_case and reach == "supposition"

        for fact in self.in_force.end_passing(is_over):
            if fact.role != "doubt":
                self.doubt(fact)

    def _end_sentence(self, has_claims: bool, is_title: bool) -> None:
        """What follows "if x > 0, then ..." may still be in that case, so a doubt takes the place of the "if"."""
        scope = self.in_force.scopes[-1]
        statement = (
            scope.statement
            if self.in_force.innermost("proof", "statement") is scope and scope.kind == "statement"
            else None
        )
        ended = (
            []
            if statement and not has_claims
            else self.in_force.end_passing(lambda _, reach: reach == "sentence")
        )
        if statement is not None and has_claims:
            self._keep_for_proof(statement, ended)
        elif not is_title:
            for fact in (fact for fact in ended if fact.role != "doubt"):
                self.doubt(fact, reach="supposition", concern="hypothesis")

    def _keep_for_proof(self, statement: Statement, conditions: list[Fact]) -> None:
        """The proof has the conditions of the conclusion. Of several conclusions, it may be at any."""
        conditions = conditions + [
            fact
            for claim in statement.claims
            if claim.serial > self._start
            for fact in claim.given
            if fact.serial > self._start and not self.in_force.holds(fact) and fact not in conditions
        ]
        is_first = all(claim.serial > self._start for claim in statement.claims)
        has_rivals = len(
            {fact.mentions for fact in conditions if fact.role == "hypothesis" and fact.links}
        ) < len({fact.latex for fact in conditions if fact.role == "hypothesis" and fact.links})
        if is_first and not has_rivals:
            statement.facts += conditions
        else:
            statement.facts[:] = [
                replace(fact, role="doubt", defines="") for fact in statement.facts + conditions
            ]

    def _pass_over(self, utterance: Utterance) -> None:
        """A skipped definition still ends the old one."""
        head = defined_head(utterance.links[0]) if utterance.links else None
        if head is not None and utterance.role == "definition":
            self.reintroduce([head.stem])

    def _from(self, role: FactRole, utterance: Utterance, **fields: Any) -> Fact:
        conditions = tuple(condition.latex for condition in utterance.conditions)
        bound = frozenset().union(
            *[subject_stems(subject_of(condition) or "") for condition in utterance.conditions]
        )
        stems = mentions(utterance.latex).union(*map(mentions, conditions))
        if role != "claim":
            fields = {"conditions": conditions, "mentions": stems - bound or stems, **fields}
        place, links = utterance.place, utterance.links
        return self._fact(
            role,
            utterance.latex,
            place,
            utterance.last_line,
            links=links,
            is_displayed=utterance.is_displayed,
            **fields,
        )

    def _lay_down(self, utterance: Utterance) -> None:
        if utterance.role == "doubt":
            self.in_force.add(self._from("doubt", utterance, concern=utterance.concern), "scope")
            return
        if utterance.role == "definition" and self._define(utterance):
            return
        fact = self._from("condition" if utterance.role == "condition" else "hypothesis", utterance)
        self.paper.context.append(fact)
        if fact.role == "condition":
            self.doubt(
                fact,
                reach="supposition" if self._reading.supposes_the_contrary else "scope",
                concern="hypothesis",
            )
            return
        if (
            self.in_force.innermost("proof") is None
            and utterance.reach != "sentence"
            or utterance.reach == "scope"
        ):
            fact.general = self._unfixed(fact.mentions)
        self.in_force.add(fact, utterance.reach)

    def _unfixed(self, stems: frozenset[str]) -> frozenset[str]:
        """The stems that nothing in force is about, so that a formula with them is meant for all values."""

        def is_fixed(stem: str) -> bool:
            described = any(
                doubt.concern == "description" and stem in subject_stems(doubt.latex)
                for doubt in self.in_force.doubts.about(stem)
            )
            return described or any(
                stem in fact.introduces
                or fact.defines == stem
                or fact.defines
                and stem not in fact.general
                and fact.defines in stems
                for fact in self.in_force.premises.about(stem)
            )

        return frozenset(stem for stem in stems if not is_fixed(stem))

    def _define(self, utterance: Utterance) -> bool:
        link = utterance.links[0] if utterance.links else None
        head = defined_head(link) if link else None
        if link is None or head is None or len(utterance.links) > 1:
            return False
        is_explicit = parse(link.latex).signs[0].kind != "eq"
        value = link.left if parse(link.latex).signs[0].kind == "defined_by" else link.right
        is_recursive = head.stem in mentions(value)
        if is_recursive and not head.parameters:
            self.reintroduce([head.stem] if is_explicit else [])
            return False
        for old in list(self.in_force.definitions[head.stem]):
            old_head = defined_head(old.links[0])
            is_sibling = bool(utterance.conditions and old.conditions) and old.serial > self._start
            if (
                not is_sibling
                and old_head
                and (
                    old_head.name == head.name
                    or old_head.is_general
                    and head.is_general
                    or not is_recursive
                    and head.is_general
                )
            ):
                self._end_definition(old)
        if head.is_whole and not is_recursive and utterance.reach != "sentence":
            self._end_hypotheses_on(head.stem)
        for condition in utterance.conditions:
            if (
                condition.links
                and mentions(condition.latex).isdisjoint(head.parameters)
                and not any(old.conditions for old in self.in_force.definitions[head.stem])
                and not utterance.is_displayed
            ):
                self._lay_down(
                    replace(
                        utterance,
                        role="hypothesis",
                        latex=condition.latex,
                        links=condition.links,
                        conditions=(),
                    )
                )
                utterance = replace(
                    utterance,
                    conditions=tuple(other for other in utterance.conditions if other is not condition),
                )
        fact = self._from("definition", utterance, defines=head.stem, is_explicit=is_explicit)
        fact.mentions = (fact.mentions - frozenset(head.arguments)) | {head.stem}
        fact.general = self._unfixed(fact.mentions - {head.stem}) | frozenset(head.arguments)
        if not is_recursive:
            fact.general |= {
                stem
                for stem in head.parameters
                if not any(
                    other.defines in fact.mentions and stem not in other.general
                    for other in self.in_force.premises.about(stem)
                )
            }
        self.paper.context.append(fact)
        self.in_force.add(fact, "scope" if utterance.reach == "variable" else utterance.reach)
        return True

    def _end_definition(self, old: Fact) -> None:
        """What was said in terms of the old meaning goes with it."""
        self.in_force.end(old)
        for fact in self.in_force.premises.about(old.defines, None):
            if (
                fact.serial > old.serial
                and fact.defines != old.defines
                and not fact.is_comment
                and fact.role != "declaration"
                and fact.serial < self._start
            ):
                self.in_force.end(fact)
                self.doubt(fact)

    def _end_hypotheses_on(self, stem: str) -> None:
        """What was assumed of a symbol is not inherited by the value that it is given."""
        statement = self.in_force.scopes[-1].statement
        for fact in self.in_force.premises.about(stem, None):
            is_alongside = (
                fact.serial > self._start
                or self.in_force.scopes[-1].kind == "statement"
                and statement is not None
                and fact.serial > statement.serial
            )
            if fact.role != "hypothesis" or is_alongside or fact.is_comment:
                continue
            self.in_force.end(fact)
            self.doubt(fact, fact.mentions)

    def _is_new(self, utterance: Utterance) -> bool:
        """Whether an `=` has on its left a symbol of which nothing has been said but its sort and its name."""
        link, scope = utterance.links[0], self.in_force.scopes[-1]
        head = defined_head(link)
        if (
            head is None
            or len(utterance.links) > 1
            or self._chain
            and self._chain[-1].claim.links[0].right == link.left
        ):
            return False
        is_marked = "def" in link.sign
        if (
            link.sign != "="
            and not is_marked
            or utterance.stance != "asserted"
            or utterance.refs
            and utterance.is_inferred
        ):
            return False
        if utterance.is_inferred and (scope.kind == "statement" or not utterance.is_displayed):
            return False
        if utterance.is_rule and head.is_next_member and "+1" in head.name and not utterance.is_inferred:
            return True
        if head.stem in mentions(link.right):
            return head.is_next_member and not utterance.is_inferred
        known = self.in_force.premises.about(head.stem) + self.in_force.claims.about(head.stem)
        stated = [*(scope.statement.claims if scope.statement else ())]
        is_spoken_of = any(
            fact.role in ("hypothesis", "claim")
            and not states_a_sort(fact.latex)
            and fact.links
            or fact.is_comment
            or fact.defines == head.stem
            and self._defines_the_same(fact, link)
            for fact in known
        )
        is_described = utterance.is_inferred and bool(self.in_force.doubts.about(head.stem))
        return (
            head.is_pattern
            and not is_spoken_of
            and not is_described
            and not any(head.stem in fact.mentions for fact in stated)
        )

    def _defines_the_same(self, old: Fact, link: Link) -> bool:
        old_head, head = defined_head(old.links[0]), defined_head(link)
        return bool(old_head and head and (old_head.is_general or old_head.name == head.name))

    def _claim(self, utterance: Utterance) -> None:
        if not utterance.links:
            if utterance.is_displayed:
                self.paper.expressions.append(self._from("claim", utterance))
            return
        for named in named_under_braces(utterance.latex):
            self.reintroduce(subject_stems(named))
        if self._is_new(utterance) and self._define(replace(utterance, reach="scope")):
            return
        local = self._assume_conditions(utterance)
        step = self._step(utterance)
        for fact in local:
            self.in_force.end(fact)
        claim, scope = step.claim, self.in_force.scopes[-1]
        if utterance.is_displayed:
            if self._chain and self._chain[-1].claim.links[0].right != claim.links[0].left:
                self._finish_chain()
            step.previous = self._chain[-1] if self._chain else None
            self._chain.append(step)
            self.paper.steps.append(step)
        else:
            self.paper.asides[claim] = step
            self.paper.omissions.append(Omission(claim.place, claim.last_line, INLINE, False))
        if claim.statement is not None:
            claim.statement.steps.append(step)
        self._enter_claim(claim, utterance.links[0].label)
        if claim.stance != "asserted" and scope.kind != "statement":
            self.doubt(claim)

    def _assume_conditions(self, utterance: Utterance) -> list[Fact]:
        local = []
        for condition in utterance.conditions:
            stems = subject_stems(subject_of(condition) or "")
            role: FactRole = (
                "hypothesis"
                if condition.links or condition.latex.startswith(r"\operatorname")
                else "condition"
            )
            fact = self._fact(
                role,
                condition.latex,
                condition.place,
                links=condition.links,
                introduces=stems if role == "condition" else frozenset(),
            )
            if condition.links and not any(
                known.links == condition.links for known in self.paper.context[-8:]
            ):
                self.paper.context.append(replace(fact, role="condition"))
            self.in_force.add(fact, "scope")
            local.append(fact)
        return local

    def _step(self, utterance: Utterance) -> Step:
        in_force = self.in_force
        scope, around = in_force.scopes[-1], in_force.innermost("statement", "proof", None)
        assert around is not None
        claim = self._from("claim", utterance, stance=utterance.stance)
        claim.statement = around.statement if around.kind == "statement" else None
        cited = [
            fact
            for name in dict.fromkeys([*utterance.refs, *reversed(around.refs[-6:] if around.kind else [])])
            for fact in self.labelled.get(name, ())
        ]
        cited = [
            fact
            for fact in cited
            if fact.statement is None
            or fact.statement is not scope.statement
            and not any(fact.statement is outer.statement for outer in in_force.scopes)
        ]
        earlier = sorted(
            {fact for stem in claim.mentions for fact in in_force.claims.about(stem)},
            key=lambda fact: -fact.serial,
        )[:_EARLIER_CLAIMS]
        premises, is_all = in_force.premises.connected(claim.mentions)
        stems = claim.mentions.union(
            *[
                fact.mentions
                for fact in premises
                if fact.role == "hypothesis" or fact.defines in claim.mentions
            ]
        )
        doubts = {doubt: None for stem in sorted(stems) for doubt in in_force.doubts.about(stem, 8)}
        left_out = self._assumptions_not_invoked(around.refs)
        given = {*premises, *doubts, *in_force.comments} - left_out
        claim.given = tuple(sorted(given, key=lambda fact: fact.serial))
        claim.general = self._unfixed(claim.mentions)
        own_chain = (
            [step.claim for step in self._chain]
            if self._chain and self._chain[-1].claim.links[0].right == utterance.links[0].left
            else []
        )
        earlier = [fact for fact in earlier if fact not in own_chain]
        if around.kind == "proof" and around.statement is not None:
            before = [lemma for lemma in self.lemmas[-8:] if lemma.serial < around.statement.serial]
            earlier += [fact for lemma in reversed(before[-_RECENT_LEMMAS:]) for fact in lemma.claims]
        unsure = next((outer.unsure for outer in reversed(in_force.scopes) if outer.unsure), "")
        name = utterance.links[0].label or f"line-{claim.place.line}"
        self._ids[name] += utterance.is_displayed
        return Step(
            name + f"-{self._ids[name]}" * (self._ids[name] > 1), claim, [*self.as_premises(cited, is_cited=True), *self.as_premises(fact for fact in earlier if fact not in cited)],
            changing=self._changing, unsure=unsure or ("" if is_all else "too much is in force to be weighed"),
            appeals=self._reading.appeals or bool(utterance.refs) or bool(utterance.links[0].remark),
        )  # fmt: skip

    def as_premises(
        self, claims: Iterable[Fact], is_cited: bool = False, still: Collection[Fact] = ()
    ) -> list[Earlier]:
        """The facts of `still` count as in force. A claim is left out if it rested on what was not understood."""
        premises = []
        for claim in claims:
            lapsed = tuple(
                fact for fact in claim.given if not self.in_force.holds(fact) and fact not in still
            )
            if any(
                fact.role == "doubt" and fact.concern != "mention" and fact.mentions & claim.mentions
                for fact in lapsed
            ):
                continue
            later = [
                fact
                for stem in claim.mentions
                for fact in self.in_force.premises.about(stem)
                if fact.serial > claim.serial
            ]
            renewed = (
                frozenset().union(*[fact.introduces | {fact.defines} for fact in later]) & claim.mentions
            )
            premises.append(Earlier(claim, lapsed, renewed, is_cited))
        return premises

    def _assumptions_not_invoked(self, refs: list[str]) -> set[Fact]:
        """A statement that names some of the numbered assumptions does without the others."""
        statement = self.in_force.scopes[-1].statement
        named = [name for name in (statement.refs or refs if statement else ()) if name in self.assumptions]
        invoked = {fact for name in named for fact in self.assumptions[name]}
        return (
            {fact for facts in self.assumptions.values() for fact in facts if fact.role == "hypothesis"}
            - invoked
            if named
            else set()
        )

    def _enter_claim(self, claim: Fact, label: str) -> None:
        scope = self.in_force.scopes[-1]
        if claim.stance != "asserted" or "contradiction" in scope.unsure or scope.kind == "unsure":
            return
        if claim.statement is not None:
            claim.statement.claims.append(claim)
        else:
            self.in_force.add(claim, "scope")
        scope.claims.append(claim)
        if label:
            self.labelled.setdefault(label, []).append(claim)

    def _finish_chain(self) -> None:
        """The two ends of a chain are related too, and that is what a reference to it mostly means."""
        steps, self._chain = self._chain, []
        parts = tuple(step.claim for step in steps)
        sign = chain_sign([part.links[0] for part in parts]) if len(parts) > 1 else None
        if sign is None:
            return
        link = replace(parts[-1].links[0], left=parts[0].links[0].left, sign=sign)
        given = tuple(sorted({fact for part in parts for fact in part.given}, key=lambda fact: fact.serial))
        general = frozenset(
            stem
            for stem in mentions(link.latex)
            if all(stem in part.general or stem not in part.mentions for part in parts)
        )
        whole = replace(
            parts[-1],
            latex=link.latex,
            links=(link,),
            mentions=mentions(link.latex),
            parts=parts,
            given=given,
            general=general,
            serial=self.next_serial(),
        )
        self._enter_claim(
            whole, next((part.links[0].label for part in reversed(parts) if part.links[0].label), "")
        )
