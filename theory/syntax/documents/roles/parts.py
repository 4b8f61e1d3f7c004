"""The formulas of a sentence, each with the mood of its clause and the phrases that quantify it."""

import re
from dataclasses import dataclass, field, replace

from specbound.theory.syntax.documents.roles import cues
from specbound.theory.syntax.documents.roles.cues import Mood
from specbound.theory.syntax.documents.roles.descriptions import describe
from specbound.theory.syntax.documents.roles.subjects import Description, subject_of
from specbound.theory.syntax.documents.structure import Math, Phrase
from specbound.theory.syntax.documents.structure.blocks import SLOT, ScopeKind
from specbound.theory.syntax.parsing import parse

ASSUMING = ("let", "define", "suppose", "choose", "if", "where")
_TYPE = re.compile(r"(:|\\colon).*\\(to|rightarrow|mapsto|longrightarrow)\b")
_TRAILING = re.compile(r"[ ,(]*((which )?(holds?|is valid|valid|is true|almost surely|as|and) )*")
_STILL_QUANTIFYING = re.compile(
    r"[^,]* (and )?(all|any|every|each) (\w+ ){0,2}| , (and )?(all|any|every|each) (\w+ ){0,2}"
    r"| (\w+ ){0,4}(with|such that|satisfying|where|in|st) (the (\w+ ){1,2})?| and (\w+ ){0,2}"
)
_A_CONSTANT = re.compile(r" (an? )?(\w+ )?constants? §\d+ (and §\d+ )?(such that|st|with)\b")
_APPEALS_TO_A_RULE = re.compile(r"\b(definition of|(unroll|iterat|solv|expand)ing) (the|this) $")
_A_SETTING = re.compile(r"\b(case|setting|regime|situation|scenario)s? $")
_UNIVERSAL = re.compile(r"\b(all|any|every|each|arbitrary|whatever)\b")
_INDEX_OR_ARGUMENT = re.compile(r"(?:_\{?|\^\{\(|(?<=[A-Za-z])\()([^(){}=<> ]+)")
_IS_ASSUMED = re.compile(r"(the (\w+ ){1,2})?(§\d+ (, )?(and )?)+(is|are) (assumed|taken) to be\b")
_OPTIMUM = re.compile(r"min|max|\\inf\b|\\sup(?!set)")
_CONSTRAINT = re.compile(
    r"[ ,:;]*(st|subject to|such that|over all|where the \w+ (is|ranges|runs) (taken )?over)\b"
)
_CONSTRAINED = "the constraints of this minimum or maximum stand apart from it"
_SHORT = 40


@dataclass(eq=False)
class Part:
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
    # Whether it only serves another part, as its quantifier or as the constant of a property.
    is_attached: bool = False

    @property
    def states_something(self) -> bool:
        return bool(self.math.links or _TYPE.search(self.math.latex))

    @property
    def own_words(self) -> str:
        """Those of its lead that follow the formula before it."""
        return self.lead.rpartition("§")[2].lstrip("0123456789")


def parts_of(phrase: Phrase, scope: ScopeKind, is_premise: bool = False) -> list[Part]:
    text, parts = phrase.text, list[Part]()
    is_assumed = scope == "assumption" or _IS_ASSUMED.match(text)
    mood: Mood = "let" if is_assumed else "suppose" if is_premise else "none"
    outer, clause, position = mood, 0, 0
    pending = cues.cues_in(text)[::-1]
    for slot in SLOT.finditer(text):
        math = phrase.maths[int(slot[1])]
        while pending and pending[-1].start < slot.start():
            cue = pending.pop()
            if (following := _next_mood(mood, outer, cue, text, scope)) is not None:
                outer = mood if following == "for" and mood != "for" else outer
                mood, clause, position = following, cue.start, max(cue.end, position)
        between, rest = text[position : slot.start()], text[slot.end() :]
        if math.links and _CONSTRAINT.match(rest) and _OPTIMUM.search(math.links[-1].right):
            math = replace(math, links=(*math.links[:-1], replace(math.links[-1], obstacle=_CONSTRAINED)))
        has_begun = bool(parts) and parts[-1].clause == clause
        if mood == "for" and (has_begun or "," in between) and _leaves_quantifier(between, math, rest):
            mood, clause = outer, position
        elif mood == "if" and has_begun and _leaves_condition(between, rest):
            mood, clause = "infer", position
        elif (
            mood in ASSUMING
            and scope != "assumption"
            and has_begun
            and _starts_afresh(parts[-1], between, math)
        ):
            mood, clause = "none", position
        parts.append(
            Part(math, slot, mood, outer, text[clause : slot.start()], clause, describe(phrase, slot))
        )
        if scope == "statement" and mood == "none" and _is_in_apposition(parts[-1]):
            parts[-1].mood = "where"
        position = slot.end()
    for number in [slot for part in parts if part.description for slot in part.description.used_slots]:
        for part in parts:
            part.is_attached |= int(part.slot[1]) == number
    return parts


def _is_in_apposition(part: Part) -> bool:
    """As in "a matrix W ∈ S" or "step size η ≤ 1", where a noun brings the symbol in."""
    description = part.description
    return bool(part.math.links and description and description.declaration and not description.has_predicate)


def _next_mood(mood: Mood, outer: Mood, cue: cues.Cue, text: str, scope: ScopeKind) -> Mood | None:
    """None if the cue leaves the mood as it is."""
    word, before = text[cue.start : cue.end].strip(), text[: cue.start]
    is_assuming = mood in ASSUMING or mood == "for" and outer in ASSUMING
    is_granted = scope == "assumption" or mood == "suppose"
    if cue.mood == "some" and is_granted and _A_CONSTANT.match(text, cue.end):
        return mood
    if cue.mood == "define" and _APPEALS_TO_A_RULE.search(before) and not word.startswith(("def", "den")):
        return "since"
    if cue.mood == "where" and not is_assuming and _A_SETTING.search(before):
        return "if"
    if cue.mood == "such" or mood == "some" and cue.mood not in ("infer", "let", "where"):
        return None
    if cue.mood == "so":
        spells_out = mood == "choose" and word == "so that" or is_assuming and scope == "statement"
        spells_out |= mood == "suppose" and word != "so that"
        return None if spells_out else "infer"
    if word == "with" and (mood == "for" or is_assuming) or cue.mood == "where" and mood == "for":
        return None
    if word == "with":
        return "let" if mood == "none" and scope == "statement" else "if"
    if mood == "define" and word == "by" and re.search(r"\bdenote by\b", before):
        return None
    if is_assuming and word in ("by", "from", "as", "using", "use", "uses", "used"):
        return "since" if before.endswith((", ", "and ")) else None
    if cue.mood == "infer" and scope == "assumption" and mood != "if":
        return "let"
    is_in_supposition = (
        mood == "for" and outer in ("let", "suppose") and re.search(r"that (, )?for\b", before)
    )
    return outer if is_in_supposition and word in ("we", "it holds", "one has") else cue.mood


def _leaves_quantifier(between: str, math: Math, rest: str) -> bool:
    """Whether the formula after these words is no longer one of those that "for" ranges over."""
    if math.is_displayed or _STILL_QUANTIFYING.fullmatch(between):
        return math.is_displayed
    is_equation = re.search("(?<![<>])=(?!.*dots)", math.latex)
    is_range = subject_of(math) is not None and len(math.latex) < _SHORT and not is_equation
    return not (is_range and re.fullmatch(r" , (and )?(\w+ ){0,2}", between) and "§" in rest)


def _leaves_condition(between: str, rest: str) -> bool:
    """In "if A, B" the comma ends the condition. In "if A, B, then C" it does not."""
    goes_on = re.search(r"\bthen\b|, we\b", rest) or re.search(r", (and|or) $", between)
    return bool(re.search("[,:;]", between)) and not goes_on


def _starts_afresh(previous: Part, between: str, math: Math) -> bool:
    """After a semicolon, or in another display with no word to join it to the last."""
    are_displays = previous.math.is_displayed and math.is_displayed and previous.math.display != math.display
    return ";" in between or are_displays and not between.strip(" ,")


def stated_by(part: Part, phrase: Phrase, parts: list[Part]) -> list[Math]:
    """A quantifier's formula, with what its words add, as in "for all integers n"."""
    formulas = list(part.description.formulas) if part.description else []
    domain = re.match(r" in (?:\w+ ){0,3}§(\d+)", phrase.text[part.slot.end() :])
    if domain and not part.math.links:
        next(other for other in parts if other.slot[1] == domain[1]).is_attached = True
        formulas.insert(0, rf"{part.math.latex} \in {phrase.maths[int(domain[1])].latex}")
    if part.description and part.lead.endswith(" real "):
        formulas.insert(0, rf"{part.description.subject} \in \mathbb{{R}}")
    return [part.math, *(replace(part.math, latex=latex, links=()) for latex in formulas)]


def attach_quantifiers(parts: list[Part], phrase: Phrase, scope: ScopeKind) -> None:
    """Give each formula the "for" and "if" phrases that govern it alone."""
    for index, part in enumerate(parts):
        if part.mood not in ("for", "if", "some") or part.is_attached:
            continue
        governed = _trailed_by(part, parts, phrase.text)
        if part.mood == "some":
            _weigh_existential(part, governed)
            continue
        is_inside_hypothesis = part.mood == "for" and part.outer in ("let", "suppose", "if")
        if not governed and (is_inside_hypothesis or scope == "assumption"):
            governed = [
                other for other in parts[index:] if other.states_something and other.mood == part.outer
            ]
        if part.mood == "for" and governed and _only_describes(part, governed):
            part.mood = "where"
            continue
        if part.mood == "for":
            variables = parse(subject_of(part.math) or part.math.latex).mentions
            governed = [other for other in governed if _varies_with(other, variables)]
        for other in governed:
            other.conditions += stated_by(part, phrase, parts)
            other.is_qualified |= part.mood == "for" and _is_restricted(part, phrase.text)
            other.is_qualified |= part.mood == "if" and not part.states_something
        part.is_attached = bool(governed)


def _only_describes(part: Part, governed: list[Part]) -> bool:
    """In "let r ≤ Ar + B for positive A and B", the hypothesis is not made of all such A and B."""
    if _UNIVERSAL.search(part.lead) or any(other.mood not in ("let", "suppose", "if") for other in governed):
        return False
    variables = parse(subject_of(part.math) or part.math.latex).mentions
    places = [
        place
        for other in governed
        for place in (
            *(link.left for link in other.math.links[:1]),
            *_INDEX_OR_ARGUMENT.findall(other.math.latex),
        )
    ]
    return all(variables.isdisjoint(parse(place).mentions) for place in places)


def _is_restricted(part: Part, text: str) -> bool:
    """Whether words narrow a quantifier, as in "for all even i" or "for each i in the support"."""
    return bool(cues.QUANTIFIED_WORDS.sub("", part.own_words) or cues.NARROWING.match(text, part.slot.end()))


def _trailed_by(part: Part, parts: list[Part], text: str) -> list[Part]:
    """The formulas of the clause that the part's phrase directly follows, as in "... for all i"."""
    before = [other for other in parts if other.slot.end() <= part.clause]
    stated = [
        other for other in before if other.states_something and other.mood != "for" and not other.is_attached
    ]
    if not stated or before[-1] is not stated[-1] and not before[-1].is_attached:
        return []
    gap = text[before[-1].slot.end() : part.clause]
    later = parts[parts.index(part) :]
    opens_next_clause = any(other.states_something and other.mood in ("none", "infer") for other in later)
    if not _TRAILING.fullmatch(gap) or gap.endswith((", ", "and ")) and opens_next_clause:
        return []
    last = stated[-1]
    if last.math.is_displayed:
        return [
            other for other in stated if other.math.is_displayed and other.math.display == last.math.display
        ]
    return [other for other in stated if other.clause == last.clause]


def _weigh_existential(part: Part, governed: list[Part]) -> None:
    """A hypothesis "for some constant C" holds of that constant. Any other "for some" withdraws it."""
    is_constant = "constant" in part.lead or bool(re.fullmatch(r"[^<>=]*(>|\\geq?) ?0", part.math.latex))
    if is_constant and governed and governed[-1].mood in ("let", "suppose", "if"):
        part.mood = governed[-1].mood
        return
    variable = re.escape(subject_of(part.math) or part.math.latex)
    if len(governed) == 1 and _names_a_witness(governed[0].math, variable):
        part.mood, part.lead = "where", "where "
        return
    for other in governed:
        other.is_qualified = True


def _names_a_witness(math: Math, variable: str) -> bool:
    """As in "g = 1 - 2λ for some λ", after which the text goes on with that λ."""
    is_equation = [link.sign for link in math.links] == ["="] and not math.is_displayed
    return is_equation and not re.search(rf"[_^]\{{?{variable}", math.latex)


def _varies_with(part: Part, variables: frozenset[str]) -> bool:
    subject = subject_of(part.math) or ""
    is_their_range = bool(re.fullmatch(r"\\?[A-Za-z]+", subject)) and parse(subject).mentions <= variables
    has_one = not variables.isdisjoint(parse(part.math.latex).mentions)
    return part.math.is_displayed or bool(part.conditions) or has_one and not is_their_range
