"""The frames of a sentence: which formulas it assumes, defines, quantifies over and claims."""

import re
from dataclasses import dataclass, field, replace

from specbound.theory.syntax.documents.roles import cues
from specbound.theory.syntax.documents.roles.cues import Mood
from specbound.theory.syntax.documents.roles.descriptions import Description, describe, subject_of
from specbound.theory.syntax.documents.roles.utterances import Reach, Role, SentenceReading, Stance, Utterance
from specbound.theory.syntax.documents.structure import Math, Phrase
from specbound.theory.syntax.documents.structure.blocks import SLOT, ScopeKind
from specbound.theory.syntax.parsing import parse

_ASSUMING = ("let", "define", "suppose", "choose", "if", "where")
_QUANTIFIER = re.compile(r"\b(all|any|every|each|arbitrary|whatever)\b")
_DEFINING_SIGNS = ("defines", "defined_by")
_TYPE = re.compile(r"(:|\\colon).*\\(to|rightarrow|mapsto|longrightarrow)\b")
_TRAILING = re.compile(r"[ ,(]*((which )?(holds?|is valid|valid|is true|almost surely|as|and) )*")
_AS_A_NOUN = re.compile(r" (is|are|be|denotes?|has|satisfies|concentrates)\b")
_REACHES: dict[Mood, Reach] = {"if": "sentence", "suppose": "supposition", "choose": "supposition"}


@dataclass(eq=False)
class _Part:
    """A formula in its place. `outer` is the mood around the "for" phrase that it may be in."""

    math: Math
    slot: re.Match[str]
    mood: Mood
    outer: Mood
    # The words since the cue that set its mood, the cue included, and where that cue begins.
    lead: str
    clause: int
    description: Description | None = None
    conditions: list[Math] = field(default_factory=list)
    is_qualified: bool = False

    @property
    def states_something(self) -> bool:
        return bool(self.math.links or _TYPE.search(self.math.latex))


def _position(part: _Part) -> int:
    return part.slot.start()


def reading_of(phrase: Phrase, scope: ScopeKind) -> SentenceReading:
    """`scope` is the kind of the environment that the sentence stands in."""
    return _SentenceReader(phrase, scope).read() if phrase.maths else _frame(phrase.text)


def _frame(text: str) -> SentenceReading:
    return SentenceReading(
        ends_case=bool(cues.NEW_CASE.search(text)),
        supposes_the_contrary=bool(cues.CONTRARY.search(text) and re.search(r"suppos|assum|\bby\b", text)),
        appeals=bool(cues.APPEAL.search(text)),
    )


def _parts(phrase: Phrase, scope: ScopeKind, opening: Mood = "none") -> list[_Part]:
    text, parts = phrase.text, list[_Part]()
    mood: Mood = "let" if scope == "assumption" else opening
    outer, clause, position = mood, 0, 0
    pending = cues.cues_in(text)[::-1]
    for slot in SLOT.finditer(text):
        math = phrase.maths[int(slot[1])]
        while pending and pending[-1].start < slot.start():
            cue = pending.pop()
            following = _next_mood(mood, outer, cue, text, scope)
            if following is not None:
                outer = mood if following == "for" and mood != "for" else outer
                mood, clause, position = following, cue.start, max(cue.end, position)
        between, rest = text[position : slot.start()], text[slot.end() :]
        has_begun = bool(parts) and parts[-1].clause == clause
        if mood == "for" and (has_begun or "," in between) and _leaves_quantifier(between, math, rest):
            mood, clause = outer, position
        elif (
            mood == "if"
            and has_begun
            and re.search("[,:;]", between)
            and not re.search(r"\bthen\b|, we\b", rest)
        ):
            mood, clause = ("if", clause) if re.search(r", (and|or) $", between) else ("infer", position)
        elif mood in _ASSUMING and ";" in between and scope != "assumption":
            mood, clause = "none", position
        parts.append(
            _Part(math, slot, mood, outer, text[clause : slot.start()], clause, describe(phrase, slot))
        )
        position = slot.end()
    return parts


def _next_mood(mood: Mood, outer: Mood, cue: cues.Cue, text: str, scope: ScopeKind) -> Mood | None:
    """None if the cue leaves the mood as it is."""
    word = text[cue.start : cue.end].strip()
    is_assuming = mood in _ASSUMING or mood == "for" and outer in _ASSUMING
    if mood == "some" and cue.mood not in ("infer", "let", "where") or cue.mood == "such":
        return None
    if cue.mood == "so":
        return (
            None
            if mood == "choose" and word == "so that" or is_assuming and scope == "statement"
            else "infer"
        )
    if word == "with":
        return (
            None
            if mood == "for" or is_assuming
            else "if"
            if mood != "none" or scope != "statement"
            else "let"
        )
    if cue.mood == "where" and mood == "for":
        return None
    if cue.mood == "since" and word in ("by", "from", "as", "using", "use", "uses", "used") and is_assuming:
        return "since" if text[: cue.start].endswith((", ", "and ")) else None
    if cue.mood == "infer" and scope == "assumption" and mood != "if":
        return "let"
    if (
        cue.mood == "infer"
        and mood == "for"
        and outer in ("let", "suppose")
        and word in ("we", "it holds", "one has")
    ):
        return outer if re.search(r"that (, )?for\b", text[: cue.start]) else "infer"
    return cue.mood


def _leaves_quantifier(between: str, math: Math, rest: str) -> bool:
    """Whether the formula after these words is no longer one of those that "for" ranges over."""
    if math.is_displayed:
        return True
    if re.fullmatch(
        r" (, )?(and )?((all|any|every|each) )(\w+ ){0,2}| (\w+ ){0,4}(with|such that|satisfying|where|in|st) | and (\w+ ){0,2}|[^,]* and (all|any|every|each) (\w+ ){0,2}",
        between,
    ):
        return False
    is_short = (
        subject_of(math) is not None
        and len(math.latex) < 40
        and not re.search("(?<![<>])=(?!.*dots)", math.latex)
    )
    return not (re.fullmatch(r" , (and )?(\w+ ){0,2}", between) and is_short and "§" in rest)


class _SentenceReader:
    def __init__(self, phrase: Phrase, scope: ScopeKind) -> None:
        self.phrase, self.text, self.scope = phrase, phrase.text, scope
        self.reading = _frame(phrase.text)
        self.parts = _parts(phrase, scope)
        self.used_slots = {
            slot for part in self.parts if part.description for slot in part.description.used_slots
        }
        self.defines_property = bool(cues.DEFINES_A_PROPERTY.search(self.text)) and scope not in (
            "statement",
            "proof",
        )

    def read(self) -> SentenceReading:
        if cues.CHANGING.search(self.text):
            self.reading.changing_constants = [
                part.math.latex for part in self.parts if not part.math.is_displayed
            ]
        self._join_subjects()
        quantifiers = self._attach_quantifiers()
        for part in self.parts:
            if part.description and part.description.declaration and not self._is_denied(part):
                self.reading.declarations.append(part.description.declaration)
            if part in quantifiers:
                self._doubt_unless_described(part)
            elif int(part.slot[1]) not in self.used_slots:
                self._add(part)
        return self.reading

    def _join_subjects(self) -> None:
        """In "X and Y are independent", the property is one of the pair."""
        alone = [
            part
            for part in self.parts
            if part.description
            and rf"\operatorname{{independent}}({part.description.subject})" in part.description.formulas
            and "," not in part.description.subject
        ]
        subjects = [part.description.subject for part in alone if part.description]
        for part in alone:
            assert part.description
            part.description.formulas.remove(rf"\operatorname{{independent}}({part.description.subject})")
            if part is alone[-1] and len(alone) > 1:
                part.description.formulas.append(rf"\operatorname{{independent}}({', '.join(subjects)})")

    def _attach_quantifiers(self) -> list[_Part]:
        """Give each formula the "for" and "if" phrases that govern it alone. Returns those phrases' parts."""
        attached: list[_Part] = []
        for index, part in enumerate(self.parts):
            if part.mood not in ("for", "if", "some") or self.defines_property:
                continue
            if int(part.slot[1]) in self.used_slots:
                continue
            before = self._trailed_by(part, attached)
            if part.mood == "some":
                self._weigh_existential(part, before)
                continue
            is_inside_hypothesis = part.mood == "for" and part.outer in ("let", "suppose", "if")
            governed = before
            if not before and (is_inside_hypothesis or self.scope == "assumption"):
                later = self.parts[index:]
                governed = [other for other in later if other.states_something and other.mood == part.outer]
            variables = parse(subject_of(part.math) or part.math.latex).mentions
            if part.mood == "for":
                governed = [other for other in governed if self._varies_with(other, variables)]
            for other in governed:
                other.conditions += self._stated_by(part)
                other.is_qualified |= part.mood == "if" and not part.states_something
            attached += [part] * bool(governed)
        return attached

    def _trailed_by(self, part: _Part, attached: list[_Part]) -> list[_Part]:
        """The formulas of the clause that the part's phrase directly follows, as in "... for all i"."""
        earlier = [other for other in self.parts if other.slot.end() <= part.clause and other not in attached]
        earlier = [other for other in earlier if other.states_something and other.mood != "for"]
        if not earlier:
            return []
        last = max([earlier[-1], *(other for other in attached if other.clause < part.clause)], key=_position)
        gap = self.text[last.slot.end() : part.clause]
        if not _TRAILING.fullmatch(gap) or gap.endswith((", ", "and ")) and self._governs_later(part):
            return []
        return [other for other in earlier if other.clause == earlier[-1].clause]

    def _weigh_existential(self, part: _Part, governed: list[_Part]) -> None:
        """A hypothesis "for some constant C" holds of that constant. Any other "for some" withdraws it."""
        is_constant = "constant" in part.lead or bool(re.fullmatch(r"[^<>=]*(>|\\geq?) ?0", part.math.latex))
        if is_constant and governed and governed[-1].mood in ("let", "suppose", "if"):
            part.mood = governed[-1].mood
            return
        for other in governed:
            other.is_qualified = True

    @staticmethod
    def _varies_with(part: _Part, variables: frozenset[str]) -> bool:
        is_about_variable = not variables.isdisjoint(parse(part.math.latex).mentions)
        is_their_range = (
            bool(re.fullmatch(r"\\?[A-Za-z]+", subject := subject_of(part.math) or ""))
            and parse(subject).mentions <= variables
        )
        return part.math.is_displayed or bool(part.conditions) or is_about_variable and not is_their_range

    def _governs_later(self, part: _Part) -> bool:
        later = self.parts[self.parts.index(part) :]
        return any(other.states_something and other.mood in ("none", "infer") for other in later)

    def _stated_by(self, part: _Part) -> list[Math]:
        """A quantifier's formula, with what its words add, as in "for all integers n"."""
        formulas = part.description.formulas if part.description else []
        domain = re.match(r" in (?:\w+ ){0,3}§(\d+)", self.text[part.slot.end() :])
        if domain and not part.math.links:
            self.used_slots.add(int(domain[1]))
            formulas = [rf"{part.math.latex} \in {self.phrase.maths[int(domain[1])].latex}", *formulas]
        if part.description and re.search(r"\breal $", part.lead):
            formulas = [rf"{part.description.subject} \in \mathbb{{R}}", *formulas]
        return [part.math, *(replace(part.math, latex=latex, links=()) for latex in formulas)]

    def _is_denied(self, part: _Part) -> bool:
        """A denial or a hedge reaches from its clause to the end of the sentence."""
        later = [other.clause for other in self.parts if other.clause > part.slot.start()]
        stop = re.compile(r" [,;] |$").search(self.text, part.slot.end())
        end = (
            min([*later, stop.start() if stop else 0])
            if part.mood in _ASSUMING or not part.math.is_displayed
            else part.slot.start()
        )
        return bool(cues.DENIAL.search(self.text, 0, end))

    def _stance(self, part: _Part) -> Stance:
        words = f"{self.text} {part.math.conditions.text}"
        if part.mood in _ASSUMING and (
            then := re.compile(r"\bthen\b" + "| , (?!with)" * (part.mood == "if")).search(
                self.text, part.slot.end()
            )
        ):
            words = self.text[: then.start()]
        is_simple = (
            part.mood in ("let", "for", "where")
            and subject_of(part.math)
            and not part.math.is_displayed
            and len(part.math.latex) < 30
            and not cues.QUALIFIER.search(part.lead + self.text[part.slot.end() :][:40])
        )
        if (
            part.is_qualified
            or part.mood == "some"
            or self._is_denied(part)
            or cues.QUALIFIER.search(words)
            and not is_simple
        ):
            return "qualified"
        if (
            re.search(r"\b(IFF|iff|if and only if)\b", self.text)
            or self.text[part.slot.end() :].lstrip(" ,").startswith("IMPLIES")
            and part.mood == "none"
        ):
            return "qualified" if "IMPLIES" not in self.text else "asserted"
        wishes = list(cues.WISH.finditer(self.text, 0, part.slot.start()))
        is_wished = wishes and not cues.END_OF_WISH.search(self.text, wishes[-1].end(), part.slot.start())
        return "wished" if is_wished else "asserted"

    def _reach(self, part: _Part) -> Reach:
        if cues.EXAMPLE.search(self.text):
            return "sentence"
        if part.mood == "for":
            return "variable" if _QUANTIFIER.search(part.lead) or "fixed" in part.lead else "sentence"
        if part.mood != "if" and (
            cues.STANDING.search(self.text) and self.scope != "proof" or self.scope == "assumption"
        ):
            return "standing"
        if part.math.is_displayed and part.lead.startswith("with"):
            return "scope"
        return _REACHES.get(part.mood, "scope")

    def _utter(self, role: Role, part: _Part, **changes: object) -> None:
        math = part.math
        plain = Utterance(
            role, math.latex, math.place, math.last_line, math.links, math.is_displayed, self._reach(part)
        )
        self.reading.utterances.append(replace(plain, **changes))  # type: ignore[arg-type]

    def _doubt_unless_described(self, part: _Part) -> None:
        description = part.description
        if description is not None and not description.is_whole:
            is_named = description.has_predicate or part.mood in (*_ASSUMING, "for")
            self._utter(
                "doubt",
                part,
                latex=description.subject,
                links=(),
                concern="mention"
                if not is_named
                else "hypothesis"
                if description.declaration
                else "description",
            )
        elif description is None and not part.states_something and not part.math.is_displayed:
            self._utter("doubt", part, concern="hypothesis" if part.mood in _ASSUMING else "mention")

    def _add(self, part: _Part) -> None:
        math, stance = part.math, self._stance(part)
        is_assumed = part.mood in (*_ASSUMING, "for") and not self._is_conclusion(part)
        self._doubt_unless_described(part)
        if is_assumed and stance != "qualified" and not self.defines_property:
            self._introduce(part)
        for latex in part.description.formulas if part.description else ():
            is_in_force = (
                is_assumed
                and stance != "qualified"
                and not self.defines_property
                and not self.reading.supposes_the_contrary
            )
            self._utter(
                "hypothesis" if is_in_force else "doubt",
                part,
                latex=latex,
                links=(),
                concern="hypothesis" if is_assumed else "mention",
            )
        if not part.states_something:
            if math.is_displayed:
                self._utter("claim", part)
            return
        conditions, is_understood = self._beside(part)
        stance = stance if is_understood else "qualified"
        signs = parse(math.latex).signs
        if signs and signs[0].kind in _DEFINING_SIGNS and not self._is_denied(part):
            self._split("definition", part, conditions, stance)
        elif (
            self.defines_property
            and part.mood in ("if", "for", "some", "none", "infer")
            and " if " in self.text[: part.slot.start()]
        ):
            self._utter("condition", part, conditions=conditions)
        elif not is_assumed:
            self._claim(part, math, conditions, stance)
        elif stance == "qualified" or self.reading.supposes_the_contrary:
            self._utter("condition", part, conditions=conditions)
        elif signs and signs[0].kind == "eq" and part.mood != "for":
            is_supposed = part.mood in ("if", "suppose") and not part.lead.startswith("with")
            self._split("hypothesis" if is_supposed else "definition", part, conditions, stance)
        else:
            self._utter("hypothesis", part, conditions=conditions)

    def _is_conclusion(self, part: _Part) -> bool:
        """Whether a formula after "let" or "where" stands outside that clause, as after a comma."""
        if part.mood == "where" and part.math.links and not part.math.is_displayed:
            is_named = subject_of(part.math) is not None
            return not is_named and self.scope == "proof" or "REF" in part.lead or "inequality" in part.lead
        if not part.math.is_displayed or self.scope == "assumption" or part.mood == "define":
            return False
        if re.search(r"§\d+ (, |and |, and )?$", part.lead) and self._previous(part).math.is_displayed:
            return self._is_conclusion(self._previous(part))
        announces = r"(\b(that|if|let|where|suppose|assume|set|choose|take|satisf\w+|obeys?|when|whenever|provided|by|be|setting|choosing|with|ie|is|in)|\bfor .*) (: |, )?$"
        return (
            part.mood == "for"
            or not re.search(announces, part.lead or self.text[: part.slot.start()])
            and bool(part.lead.strip(" ,:") or part.outer not in _ASSUMING)
        )

    def _previous(self, part: _Part) -> _Part:
        return self.parts[self.parts.index(part) - 1]

    def _introduce(self, part: _Part) -> None:
        description = part.description
        is_opening = (
            part.mood == "let"
            or part.mood == "for"
            and _QUANTIFIER.search(part.lead)
            or part.mood in ("define", "where")
            and description
            and description.has_predicate
        )
        is_further = re.search(
            r"\b(such that|satisf\w+|with|so that|of|on|in|from|to|at|by|where|that)\b",
            part.lead.rpartition(" and ")[2].rpartition(" , ")[2].removeprefix("where"),
        )
        if (
            description
            and is_opening
            and not is_further
            and not (part.lead.strip() == "fix" and not part.math.links)
            and (not part.math.links or part.math.links[0].sign != "=")
        ):
            self.reading.introduced.append(description.subject)

    def _beside(self, part: _Part) -> tuple[tuple[Math, ...], bool]:
        """The formula's conditions, with those in its display, and whether all of these were understood."""
        beside = part.math.conditions
        found = [math for other in _parts(beside, "remark") for math in self._stated_by(other)]
        words = re.sub(
            r"\b(for|all|any|every|each|and|if|when|whenever|provided|that|with|such|st|where|integers?|real|positive|almost surely|as)\b|§\d+|\W",
            "",
            beside.text,
        )
        return (*part.conditions, *found), not words

    def _split(self, role: Role, part: _Part, conditions: tuple[Math, ...], stance: Stance) -> None:
        """In `a = b \\le c`, only the first relation is laid down. The rest is claimed."""
        first, *others = part.math.links or (None,)
        if first is None or not others or not part.math.is_displayed and "," in first.right:
            self._utter(role, part, conditions=conditions)
            return
        self._utter(
            role, part, latex=first.latex, links=(first,), conditions=conditions, last_line=first.place.line
        )
        latex = others[0].left + "".join(f" {link.sign} {link.right}" for link in others)
        self._claim(part, replace(part.math, latex=latex, links=tuple(others)), conditions, stance)

    def _claim(self, part: _Part, math: Math, conditions: tuple[Math, ...], stance: Stance) -> None:
        if not math.is_displayed:
            is_noun = (
                _AS_A_NOUN.match(self.text, part.slot.end())
                or re.search(r"\b(the|an?) (\w+ ){1,3}$", part.lead)
                and not part.lead.endswith("that ")
            )
            is_inferred = part.mood in ("infer", "since") and not is_noun
            self._utter(
                "claim",
                part,
                latex=math.latex,
                links=math.links,
                conditions=conditions,
                stance=stance,
                is_inferred=is_inferred,
            )
            return
        is_rule = len(part.math.links) == 1 and bool(
            cues.ALGORITHM.search(self.text) or self.scope == "algorithm"
        )
        for link in math.links:
            for reason in link.remark.maths:
                role: Role = "claim" if reason.links else "doubt"
                self.reading.utterances.append(
                    Utterance(
                        role,
                        reason.latex,
                        reason.place,
                        reason.last_line,
                        reason.links,
                        is_inferred=True,
                        conditions=conditions,
                        concern="mention",
                    )
                )
            self._utter(
                "claim", part, latex=link.latex, links=(link,), place=link.place, last_line=link.place.line,
                conditions=conditions, stance=stance, refs=(*link.remark.refs, *self.phrase.refs),
                is_inferred=part.mood in ("infer", "since") and not is_rule or link is not part.math.links[0],
                is_rule=is_rule,
            )  # fmt: skip
