"""Entering a sentence into the context: first what it ends, then what it lays down, then what it claims."""

from collections.abc import Collection
from dataclasses import replace

from specbound.theory.syntax.documents.context import defining
from specbound.theory.syntax.documents.context.claiming import Claims
from specbound.theory.syntax.documents.context.facts import PaperFact, Statement
from specbound.theory.syntax.documents.context.memory import Memory
from specbound.theory.syntax.documents.context.symbols import (
    is_marked,
    mentions,
    named_under_braces,
    states_a_sort,
    subject_stems,
)
from specbound.theory.syntax.documents.roles import Utterance, reading_of
from specbound.theory.syntax.documents.roles.subjects import subject_of
from specbound.theory.syntax.documents.roles.utterances import Reach
from specbound.theory.syntax.documents.source import Omission
from specbound.theory.syntax.documents.structure import Math, Sentence

_ENVIRONMENTS = ("statement", "proof", "definition", "assumption", "remark", "algorithm", None)


class Recording:
    """One sentence. The displays of `skipped` are not read. A title's hypotheses last for its scope."""

    def __init__(self, sentence: Sentence, memory: Memory, claims: Claims, is_premise: bool = False) -> None:
        self.sentence, self.memory, self.claims, self.in_force = sentence, memory, claims, memory.in_force
        self.around = self.in_force.innermost(*_ENVIRONMENTS) or memory.scope  # type: ignore[arg-type]
        self.reading = reading_of(sentence.phrase, self.around.kind or "section", is_premise)

    def enter(self, skipped: Collection[Math] = (), is_title: bool = False) -> None:
        memory, phrase, reading = self.memory, self.sentence.phrase, self.reading
        memory.sentence_start = memory.next_serial()
        self.claims.begin_sentence(reading, phrase)
        self._end_what_has_passed()
        self.around.refs += phrase.refs
        # A symbol that is only named is no evidence of its sort.
        formulas = [math.latex for math in phrase.all_maths() if math.links or subject_of(math) != math.latex]
        memory.paper.formulas += formulas
        memory.scope.passage.formulas += formulas
        self.claims.changing = self.claims.changing.union(*map(subject_stems, reading.changing_constants))
        self._declare()
        is_local = self.around.kind in ("statement", "proof", "remark")
        (self.around if is_local else self.in_force.scopes[0]).reinterpreted += reading.reinterprets
        if reading.supposes_the_contrary:
            memory.scope.unsure = "it may rest on a supposition that is made for a contradiction"
            memory.scope.withholds_claims = True
        memory.scope.withholds_claims |= reading.conditions_on_an_event
        utterances = [each for each in reading.utterances if not self._is_passed_over(each, skipped)]
        claimed = [each for each in utterances if each.role == "claim"]
        for utterance in (each for each in utterances if each.role != "claim"):
            self._lay_down(replace(utterance, reach="scope") if is_title else utterance)
        for utterance in claimed:
            self._claim(utterance)
        self.claims.finish_chain()
        self._account_for_every_sign()
        self._end_sentence(bool(claimed))

    def _account_for_every_sign(self) -> None:
        """No relation is lost: one that no frame took is listed as unread."""
        utterances = self.reading.utterances
        links = [link for each in utterances for link in each.links]
        links += [link for each in utterances for condition in each.conditions for link in condition.links]
        taken = {(link.place, link.latex) for link in links}
        for math in self.sentence.phrase.all_maths():
            for link in (link for link in math.links if (link.place, link.latex) not in taken):
                reason = "a relation whose role in its sentence was not understood"
                self.memory.paper.omissions.append(
                    Omission(link.place, link.place.line, reason, math.is_displayed)
                )

    def _is_passed_over(self, utterance: Utterance, skipped: Collection[Math]) -> bool:
        """A skipped definition still ends the old one."""
        if not any(
            utterance.latex == math.latex or set(utterance.links) & set(math.links) for math in skipped
        ):
            return False
        head = defining.head_of(utterance)
        if head is not None and utterance.role == "definition":
            self._undefine([head.stem])
        return True

    def _undefine(self, stems: Collection[str]) -> None:
        for old in [fact for stem in stems for fact in self.in_force.definitions[stem]]:
            defining.end_definition(self.memory, old)

    def _declare(self) -> None:
        memory, reading, place = self.memory, self.reading, self.sentence.place
        if stems := frozenset().union(*map(subject_stems, reading.introduced)):
            memory.reintroduce(stems)
            names = ", ".join(reading.introduced)
            self.in_force.add(
                memory.fact("condition", names, place, mentions=stems, introduces=stems), "scope"
            )
        for words in reading.declarations:
            memory.declare(words.latex, place, subject_stems(words.latex), words)
        for utterance in (each for each in reading.utterances if each.role != "doubt"):
            for latex in (utterance.latex, *(condition.latex for condition in utterance.conditions)):
                memory.declare(latex, place, states_a_sort(latex))

    def _end_what_has_passed(self) -> None:
        """A supposition ends with its case, at a rival one, and outside a proof with its paragraph."""
        if self.memory.scope.kind == "statement":
            return
        if self.reading.retracts:
            self.memory.retract()
        passing = [each for each in self.reading.utterances if each.reach in ("supposition", "sentence")]
        supposed = [each for each in passing if each.links and each.role not in ("claim", "doubt")]
        subjects = frozenset().union(
            *[subject_stems(each.links[0].left) or mentions(each.latex) for each in supposed]
        )
        ends_paragraph = self.sentence.begins_paragraph and self.around.kind != "proof"

        def is_over(fact: PaperFact, reach: Reach) -> bool:
            is_other_case = self.reading.ends_case or not subjects.isdisjoint(fact.mentions)
            is_other_case |= fact.role == "hypothesis" and fact.is_a_case and self.reading.may_close_a_case
            return ends_paragraph or reach == "supposition" and is_other_case

        for fact in self.in_force.end_passing(is_over):
            if fact.role != "doubt":
                self.memory.doubt(fact)

    def _end_sentence(self, has_claims: bool) -> None:
        """What follows "if x > 0, then ..." may still be in that case, so the "if" leaves a doubt."""
        scope = self.memory.scope
        statement = scope.statement if scope.kind == "statement" else None
        is_dismissed = self.reading.dismisses_case and statement is None
        for fact in self.in_force.end_passing(
            lambda _, reach: reach == "afterthought" or reach == "supposition" and is_dismissed
        ):
            self.memory.doubt(fact, reach="supposition", concern="mention" if is_dismissed else "hypothesis")
        if statement is not None and not has_claims:
            return
        ended = self.in_force.end_passing(lambda _, reach: reach == "sentence")
        if statement is not None:
            self._keep_for_proof(statement, ended)
        for fact in (fact for fact in ended if fact.role != "doubt"):
            self.memory.doubt(fact, reach="supposition", concern="hypothesis")

    def _keep_for_proof(self, statement: Statement, ended: list[PaperFact]) -> None:
        """The proof has the conditions of the conclusion. If conclusions differ in theirs, it has none."""
        start = self.memory.sentence_start
        is_afterthought = any(each.reach == "afterthought" for each in self.reading.utterances)
        own = [fact for claim in statement.claims if claim.serial > start for fact in claim.given]
        beside = [
            fact
            for fact in own
            if fact.serial > start and not self.in_force.holds(fact) and not is_afterthought
        ]
        conditions = list(dict.fromkeys([*ended, *beside]))
        relations = [fact for fact in conditions if fact.role != "condition" and fact.links]
        has_rivals = len({fact.mentions for fact in relations}) < len({fact.latex for fact in relations})
        is_later = any(claim.serial < start for claim in statement.claims)
        so_far = frozenset().union(*[fact.mentions for fact in statement.facts if fact.role == "hypothesis"])
        is_other_case = is_later and any(fact in ended or fact.mentions & so_far for fact in relations)
        if has_rivals or is_other_case:
            statement.facts[:] = [
                replace(fact, role="doubt", defines="") for fact in statement.facts + conditions
            ]
        else:
            statement.facts += (
                [replace(fact, role="doubt", defines="") for fact in conditions] if is_later else conditions
            )

    def _lay_down(self, utterance: Utterance) -> None:
        memory, head = self.memory, defining.head_of(utterance)
        if utterance.role == "doubt":
            self.in_force.add(memory.uttered("doubt", utterance, concern=utterance.concern), "scope")
        elif utterance.role == "condition":
            memory.paper.context.append(fact := memory.uttered("condition", utterance))
            reach: Reach = "supposition" if self.reading.supposes_the_contrary else "scope"
            memory.doubt(fact, reach=reach, concern="hypothesis")
        elif utterance.role == "definition" and head and (head.parameters or not head.is_recursive):
            utterance, remarks = defining.without_side_remarks(utterance, head)
            for remark in remarks:
                self._lay_down(remark)
            defining.define(memory, utterance, head)
        elif utterance.role == "definition" and head and head.is_explicit:
            # An assignment such as `x := x + 1`.
            self._undefine([head.stem])
            memory.reintroduce([head.stem])
            memory.paper.context.append(fact := memory.uttered("condition", utterance))
            memory.doubt(fact, concern="hypothesis")
        else:
            fact = memory.uttered("hypothesis", utterance, domain=utterance.domain)
            is_one_case = (
                utterance.reach in ("afterthought", "sentence")
                or utterance.reach != "scope"
                and self.around.kind == "proof"
            )
            fact.is_a_case = is_one_case and self.around.kind == "proof"
            is_general = not (is_one_case or utterance.is_particular)
            fact.general = memory.unfixed(fact.mentions) if is_general else frozenset()
            memory.paper.context.append(fact)
            self.in_force.add(fact, utterance.reach)

    def _claim(self, utterance: Utterance) -> None:
        if not utterance.links:
            self.memory.paper.expressions.append(self.memory.uttered("claim", utterance))
            return
        self._undefine(frozenset().union(*map(subject_stems, named_under_braces(utterance.latex))))
        head = defining.head_of(utterance)
        is_in_chain = self.claims.continues_chain(utterance)
        may_define = head is not None and (
            not is_in_chain or head.is_explicit and not is_marked(utterance.links[0])
        )
        if head and may_define and defining.introduces_a_name(self.memory, utterance, head):
            self._lay_down(replace(utterance, role="definition", reach="scope"))
        else:
            self.claims.add(utterance, self.reading.appeals)
