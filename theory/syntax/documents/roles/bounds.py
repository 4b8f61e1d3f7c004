"""Bounds that are stated in words, such as "of norm at most R" or "lies between 0 and 1"."""

import re

from specbound.theory.syntax.documents.roles.subjects import (
    NUMBERED,
    SYMBOL,
    VERB,
    WORD,
    Description,
    for_each,
)
from specbound.theory.syntax.documents.structure import Math, Phrase
from specbound.theory.syntax.documents.structure.blocks import SLOT

_MINIMUM = r"\forall \zeta: #(@) \le #(\zeta)"
_VALUE = r"(§\d+|\d+|one|zero)(?! (?:half|third|quarter|over|times|-))(?!\d)"
_END = r"(?= [,.;](?! (?:plus|minus|times|in absolute))| and| then| for (?:all|any|every|each)| *$)"
_AT_LEAST = rf"(?:at least|no (?:less|smaller) than|lower (?:- )?bounded by) {_VALUE}{_END}"
_AT_MOST = (
    r"(?:at most|no (?:more|larger|greater) than|(?:upper (?:- )?)?bounded (?:(?:from )?above )?by) "
    rf"{_VALUE}{_END}"
)
_IS = rf"{VERB}(?: both| all| each)?"
_IS_A_NUMBER = rf"{_IS}(?: (?:an? )?(?:\w+ )?(?:numbers?|reals?|integers?|constants?|scalars?))?"
_LIES = rf"(?:{VERB} (?:{WORD})*in|lies? in|belongs? to)"
# What the same verb is said of, in "x and y lie in ...".
_FELLOWS = re.compile(r"(?:(?:, and |, |and )§\d+ )+")
_ATTRIBUTE = re.compile(r"\bthe ((?:\w+ ){1,2})of $")
_BETWEEN_VALUES = re.compile(rf"(?:{_IS_A_NUMBER}|lies?) (strictly )?between {_VALUE} and {_VALUE}{_END}")
_SECOND_PREDICATE = re.compile(rf"{_IS} (?:strictly )?(?:positive|non ?-? ?negative) and (?:is |are )?")
_HAVING = rf"(?:{VERB} (?:{WORD})*)?(?:with|of|has|have|whose|taking|takes?)"
_MEAN = rf"{_HAVING} (?:mean|expectation)(?: is)?"
_BOUNDS = [
    (re.compile(words), formula)
    for words, formula in [
        (rf"{_IS_A_NUMBER} {_AT_LEAST}", r"@ \ge #"),
        (rf"{_IS_A_NUMBER} {_AT_MOST}", r"@ \le #"),
        (rf"{_IS_A_NUMBER} (?:strictly )?(?:greater|larger|bigger) than {_VALUE}{_END}", "@ > #"),
        (rf"{_IS_A_NUMBER} (?:strictly )?(?:less|smaller) than {_VALUE}{_END}", "@ < #"),
        (
            rf"{_LIES} the (?:euclidean )?ball of radius {_VALUE} (?:around|cent\w+ at) the origin",
            r"\|@\| \le #",
        ),
        (
            rf"{VERB} (?:an|the) upper bound (?:on|for|of) (?:the \w+ )?(§\d+)(?= [,.;]| and| from| $)",
            r"# \le @",
        ),
        (rf"{_HAVING} rank(?: is)? {_AT_MOST}", r"\operatorname{rank}(@) \le #"),
        (rf"{VERB} independent of (§\d+)(?= [,.;]| $)", r"\operatorname{independent}(@, #)"),
        (
            rf"(?:{VERB} (?:an?|any|the) (?:global |unique )?minimi[sz]er of|"
            rf"minimizes?) (?:the (?:\w+ ){{1,2}})?(§\d+)(?= [,.;]| and| $)",
            _MINIMUM,
        ),
        (rf"{_HAVING} values in (§\d+)", r"@ \in #"),
        (rf"{_LIES} (?:the interval )?(§\d+)", r"@ \in #"),
        (rf"{_HAVING} (?:euclidean )?(?:norm|length)(?: is)? {_AT_MOST}", r"\|@\| \le #"),
        (rf"{_HAVING} (?:spectral|operator) norm(?: is)? {_AT_MOST}", r"\|@\|_{op} \le #"),
        (rf"{_HAVING} frobenius norm(?: is)? {_AT_MOST}", r"\|@\|_F \le #"),
        (rf"{_MEAN} {_VALUE}", r"\mathbb{E}[@] = #"),
        (rf"{_MEAN} {_AT_LEAST}", r"\mathbb{E}[@] \ge #"),
        (rf"{_MEAN} {_AT_MOST}", r"\mathbb{E}[@] \le #"),
        (rf"(?:{_MEAN} \S+ and|{_HAVING}) variance {_VALUE}(?! prox)", r"\operatorname{Var}(@) = #"),
        (rf"(?:{_MEAN} \S+ and|{_HAVING}) variance(?: is)? {_AT_MOST}", r"\operatorname{Var}(@) \le #"),
    ]
]
_UNIT_BALL = re.compile(
    rf"{_LIES} the (?:closed )?(?:euclidean )?unit (?:euclidean )?ball(?: of §(\d+))?{_END}"
)


def attribute_of(subject: str, before: str, after: str, phrase: Phrase) -> Description:
    """The verb is another noun's. Of these nouns, a few such as "the norm of x" are known."""
    description = Description(subject, is_whole=False, has_predicate=True)
    if attribute := _ATTRIBUTE.search(before):
        add_bounds(description, f"whose {attribute[1]}{after}", phrase)
    return description


def past_fellows(math: Math, after: str, phrase: Phrase) -> str:
    fellows = _FELLOWS.match(after)
    if fellows is None or re.match(
        r"is |has |lies |belongs |takes |with |of |whose ", after[fellows.end() :]
    ):
        return after
    others = [phrase.maths[int(slot)] for slot in SLOT.findall(fellows[0])]
    return after if any(each.links for each in (math, *others)) else after[fellows.end() :]


def bounded_size(math: Math, after: str, phrase: Phrase) -> Description | None:
    """As in "|a| is at most M"."""
    description = Description(math.latex)
    return description if add_bounds(description, past_fellows(math, after, phrase), phrase) else None


def add_distribution(description: Description, math: Math, words: str) -> bool:
    members = re.sub(r"^[^=]*= ?\((.*)\)$", r"\1", math.latex)
    numbered = NUMBERED.fullmatch(members)
    if numbered is None or not re.match(r"(an? )?probability (vector|distribution) ", words):
        return False
    stem, first, last = numbered.groups()
    index = "j" if "i" in (stem, last) else "i"
    description.formulas += for_each(members, r"@ \ge 0")
    description.formulas.append(rf"\sum_{{{index}={first}}}^{{{last}}} {stem}_{index} = 1")
    return True


def _is_unconstrained(phrase: Phrase) -> bool:
    has_domain = any(re.search(r"\\(Omega|mathcal|cal|subset)", math.latex) for math in phrase.maths)
    return not has_domain and not re.search(
        r"\b(project\w+|constrain\w+|subject to|among|domain|set|over)\b", phrase.text
    )


def add_bounds(description: Description, after: str, phrase: Phrase) -> bool:
    count = len(description.formulas)
    after = after.replace("bounded in norm by", "of norm at most")
    ball = _UNIT_BALL.match(after)
    if ball and (not ball[1] or phrase.maths[int(ball[1])].latex.startswith(r"\mathbb")):
        description.formulas += for_each(description.subject, r"\|@\| \le 1")
    if between := _BETWEEN_VALUES.match(after):
        lower, upper = ("greater than", "less than") if between[1] else ("at least", "at most")
        for bound in (f"is {lower} {between[2]} .", f"is {upper} {between[3]} ."):
            add_bounds(description, bound, phrase)
    if second := _SECOND_PREDICATE.match(after):
        add_bounds(description, f"is {after[second.end() :]}", phrase)
    for pattern, formula in _BOUNDS:
        if found := pattern.match(after):
            slot = SLOT.match(found[1])
            value = phrase.maths[int(slot[1])] if slot else None
            if (
                value is not None
                and value.links
                or description.declaration
                and description.declaration.function
            ):
                continue
            if formula == _MINIMUM and not (
                value and re.fullmatch(SYMBOL, value.latex) and _is_unconstrained(phrase)
            ):
                continue
            description.used_slots.update([int(slot[1])] if slot and formula != _MINIMUM else [])
            formula = formula.replace(
                "#", value.latex if value else {"zero": "0", "one": "1"}.get(found[1], found[1])
            )
            description.formulas += for_each(description.subject, formula)
    return len(description.formulas) > count
