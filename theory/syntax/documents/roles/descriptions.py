"""What the words around a symbol say of it: its sort, its sign, and properties such as convexity."""

import re
from dataclasses import dataclass, field

from specbound.theory.syntax.documents.roles.utterances import Declaration
from specbound.theory.syntax.documents.structure import Math, Phrase
from specbound.theory.syntax.documents.structure.blocks import SLOT

_STOPS = (
    "of on in over with for that which whose such satisfying satisfy satisfies to from at by where if then "
    "so as "
    "let suppose assume fix given consider is are be we have has denote denotes when since between under "
    "choose take define write put pick hence thus"
)
_PARAMETER = r"§\d+ (?:- )?(?=smooth|lipschitz|strongly|sub|dimensional)"
_WORD = rf"(?:{_PARAMETER}|(?!(?:{_STOPS.replace(' ', '|')})\b)[\w'-]+ )"
_BEFORE = re.compile(rf"(?:^|(?<= ))((?:(?!and ){_WORD}){{0,6}})$")
_VERB = r"(?:be|is|are|denotes?|stands? for|to be)"
_PREDICATE = re.compile(
    rf"(?:(?:, |and |, and )(?:{_WORD}){{0,4}}§\d+ )*{_VERB} "
    rf"((?:{_WORD}|, (?=(?:and )?(?:§\d+ - |[a-z-]+ (?:,|and|-|function|random))))*)"
)
_APPOSITION = re.compile(rf"((?:an?|the|fixed|arbitrary) (?:{_WORD})+)")
_SORTS = {
    "matrix": "matrix|matrices",
    "vector": "vectors?|columns",
    "event": "events?",
    "set": "sets?|class|subsets?|domain",
    "real": "reals?|numbers?|scalars?|constants?|integers?|radius|radii|size|stepsize|"
    "rate|counts?|dimension|depth|"
    "width|margin|horizon|tolerance|accuracy|confidence|signs",
}
_FUNCTION = "functions?|maps?|mappings?|activation|nonlinearity"
_RANDOM = "random|iid|independent|rademacher|gaussian|signs"
INDEPENDENT = r"\operatorname{independent}(@)"
# These have numbers as values, though they may be functions or random.
_NUMERICAL = re.compile(
    r"\b(risk|regret|variance|probability|bound|norm|distance|length|diameter|cost|time|index|level|"
    r"threshold|temperature|factor|coefficient|eigenvalue|capacity|budget|ratio|fraction)s? $"
)
# The claim language for each property, with `@` for the symbol and `#` for the parameter.
_PROPERTIES = [
    (r"non ?-? ?negative", r"@ \ge 0"),
    (r"non ?-? ?positive", r"@ \le 0"),
    (r"non ?-? ?zero", r"@ \ne 0"),
    (r"(strictly )?positive", "@ > 0"),
    (r"(strictly )?negative", "@ < 0"),
    (r"integers?|natural numbers?", r"@ \in \mathbb{Z}"),
    (r"(§\d+) (?:- )?strongly (?:- )?convex", r"\operatorname{strongly_convex}(@, #)"),
    (r"(strictly |strongly )?convex", r"\operatorname{convex}(@)"),
    (r"(strictly |strongly )?concave", r"\operatorname{concave}(@)"),
    (r"(§\d+) (?:- )?smooth", r"\operatorname{smooth}(@, #)"),
    (r"(§\d+) (?:- )?lipschitz( continuous)?", r"\operatorname{lipschitz}(@, #)"),
    (r"(mutually )?independent|iid", INDEPENDENT),
]
_PROPERTY = [(re.compile(rf"(?<![\w-])(?<!- )(?:{words})\b"), formula) for words, formula in _PROPERTIES]
_OF_FUNCTIONS = ("convex", "concave", "smooth", "lipschitz")
# With one of these, a property word means something else.
_OTHER_MEANING = re.compile(
    r"\b(part|(semi ?-? ?)?definite|orthant|cone|hull|combination|conjugate|pairwise|conditionally|locally|"
    r"logarithmically|log|quasi|weakly|almost|nearly|approximately|piecewise|coordinate\w*|wise|not|possibly|"
    r"necessarily|relatively|geodesically|linearly|gradients?|hessian|separately|scaled|derivative|entropy|"
    r"non (?=convex|concave|smooth|lipschitz)\w+|(positive|negative) (- )?(mean|class|label\w*|example))\b"
)
_RESTRICTION = re.compile(
    r"(with respect to|wrt|in (its|the|each)|in §|given|conditional\w*|of (?!each other)|outside|near|"
    r"around|(for|under) (the|an?) (\S+ ){1,2}(norm|metric|distance)|"
    r"on (the|an?) (\w+ )?(ball|sphere|simplex))\b"
)
_EUCLIDEAN = re.compile(r"(with respect to|wrt|in|for|under) (the )?euclidean")
_PLAIN = re.compile(
    rf"\b({'|'.join(_SORTS.values())}|{_FUNCTION}|an?|the|two|three|and|any|all|every|each|arbitrary|fixed|given|some|"
    r"random|variables?|valued|differentiable|continuously|also|both|sample|step|learning|parameters?|uniform|"
    r"rademacher|now|first|further|moreover|finally|next)\b|[,-]"
)
_MINIMUM = r"\forall \zeta: #(@) \le #(\zeta)"
_VALUE = r"(§\d+|\d+|one|zero)(?! (?:half|third|quarter|over|times|-))(?!\d)"
_END = r"(?= [,.;](?! (?:plus|minus|times|in absolute))| and| then| for (?:all|any|every|each)| *$)"
_AT_LEAST = rf"(?:at least|no (?:less|smaller) than|lower (?:- )?bounded by) {_VALUE}{_END}"
_AT_MOST = (
    r"(?:at most|no (?:more|larger|greater) than|(?:upper (?:- )?)?bounded (?:(?:from )?above )?by) "
    rf"{_VALUE}{_END}"
)
_IS = rf"{_VERB}(?: both| all| each)?"
_IS_A_NUMBER = rf"{_IS}(?: (?:an? )?(?:\w+ )?(?:numbers?|reals?|integers?|constants?|scalars?))?"
_LIES = rf"(?:{_VERB} (?:{_WORD})*in|lies? in|belongs? to)"
# What the same verb is said of, in "x and y lie in ...".
_FELLOWS = re.compile(r"(?:(?:, and |, |and )§\d+ )+")
# In "the norm of x is at most 1", it is not x that is bounded.
_ATTRIBUTE = re.compile(r"\bthe ((?:\w+ ){1,2})of $")
_BETWEEN_VALUES = re.compile(rf"{_IS_A_NUMBER} between {_VALUE} and {_VALUE}{_END}")
_HAVING = rf"(?:{_VERB} (?:{_WORD})*)?(?:with|of|has|have|whose|taking|takes?)"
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
            rf"{_VERB} (?:an|the) upper bound (?:on|for|of) (?:the \w+ )?(§\d+)(?= [,.;]| and| from| $)",
            r"# \le @",
        ),
        (rf"{_HAVING} rank(?: is)? {_AT_MOST}", r"\operatorname{rank}(@) \le #"),
        (rf"{_VERB} independent of (§\d+)(?= [,.;]| $)", r"\operatorname{independent}(@, #)"),
        (
            rf"(?:{_VERB} (?:an?|the) (?:global )?minimizer of|"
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
_SYMBOL = (
    r"(?:\\(?:hat|widehat|bar|overline|tilde|widetilde|vec|math[a-z]+|bm|boldsymbol|cal|bf) ?|\{)*"
    r"(?:\\(?!dots|ldots|cdots|infty|ell_\{?(?:[12p]|\\infty)\}?$)[A-Za-z]+|[A-Za-z])\}*"
    r"(?:'|[_^] ?(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|[\w*+-]))*\}*"
)
_LIST = re.compile(rf"{_SYMBOL}(?: ?, ?(?:{_SYMBOL}|\\[lc]?dots[cb]?|\.\.\.))*")
_SUBJECT = re.compile(
    rf"({_LIST.pattern})(?:\((?:\\cdot|{_LIST.pattern})\))? ?(?:$|:(?!=)|\\colon|[<>=]|\\(?:in|[lg]eq?|sim|"
    rf"subset|subseteq)\b)"
)
_BETWEEN = re.compile(rf"-?[\d.]+ ?(?:<|\\leq?) ?({_LIST.pattern}) ?(?:$|<|\\leq?\b)")
_CHAIN_OF_LETTERS = re.compile(r"(\d+|[A-Za-z])( ?(<|>|\\[lg]eq?) ?(\d+|[A-Za-z])){2,}")
_SIZE = re.compile(rf"\|{_SYMBOL}\||\\\|{_SYMBOL}\\\|(?:_\w)?")
_UNIT_BALL = re.compile(
    rf"{_LIES} the (?:closed )?(?:euclidean )?unit (?:euclidean )?ball(?: of §\d+)?{_END}"
)
_SAYS_NO_MORE = re.compile(r"\W|§|$|(and|such that|st|with §|satisf\w+|then|we|where|for|it|as)\b")
_NUMBERED = re.compile(r"(.+?)_\{?([01])\}?,.*(?:dots|\.\.\.).*, ?\1_\{?([^{}]+)\}?")


@dataclass
class Description:
    """`formulas` state its properties. It `is_whole` if no word about the symbol was passed over."""

    subject: str
    declaration: Declaration | None = None
    formulas: list[str] = field(default_factory=list)
    is_whole: bool = True
    has_predicate: bool = False
    # Symbols that share a predicate have the same.
    predicate_end: int = 0
    is_a_number: bool = False
    used_slots: set[int] = field(default_factory=set)


def subject_of(math: Math) -> str | None:
    """The symbols that a formula such as `x, y`, `n \\ge 1` or `f: A \\to B` is about."""
    match = _SUBJECT.match(math.latex) or _BETWEEN.match(math.latex)
    return match[1].strip() if match else None


def describe(phrase: Phrase, slot: re.Match[str]) -> Description | None:
    math = phrase.maths[int(slot[1])]
    subject, after = subject_of(math), phrase.text[slot.end() + 1 :] + " "
    if (smooth := _smoothness(math, phrase.text[: slot.start()], after, phrase)) is not None:
        return smooth
    if phrase.text.endswith("integers ", 0, slot.start()) and _CHAIN_OF_LETTERS.fullmatch(math.latex):
        subject = ", ".join(re.findall(r"(?<![\\a-z])[A-Za-z]", math.latex))
    if subject is None and _SIZE.fullmatch(math.latex) and not math.links:
        return _bounded_size(math, after, phrase)
    if subject is None or math.is_displayed or after.startswith("- "):
        return None
    before = _BEFORE.search(phrase.text[max(slot.start() - 120, 0) : slot.start()])
    predicate = _PREDICATE.match(after)
    if predicate is not None and _joins_clauses(math, predicate[0], phrase):
        predicate = None
    if predicate is None and re.search(r"\bbe\b.* and $", phrase.text[: slot.start()]):
        predicate = _APPOSITION.match(after)
        said = f"be {after}" if predicate else after
    else:
        said = after
    words = (before[1] if before else "") + (predicate[1] if predicate else "")
    rest = after[predicate.end() :] if predicate else after
    description = Description(subject, _declaration(subject, words), has_predicate=predicate is not None)
    description.is_a_number = bool(_NUMERICAL.search(words)) or bool(
        description.declaration and description.declaration.sort == "real"
    )
    unread = _add_properties(description, words, rest, phrase)
    description.predicate_end = len(phrase.text) - len(rest) if predicate else 0
    attribute = _ATTRIBUTE.search(phrase.text, 0, slot.start())
    if attribute and not math.links and re.match(r"(is|are|be) ", after):
        description = Description(subject, is_whole=False, has_predicate=True)
        _add_bounds(description, f"whose {attribute[1]}{said}", phrase)
        return description
    is_bounded = _add_bounds(description, _past_fellows(math, said, phrase), phrase)
    is_bounded |= _add_distribution(description, math, words)
    has_more = predicate is not None and re.match(
        r"(of|on|that|which|whose|to|from|at|by|between|with \w)", rest
    )
    has_more = has_more or not (predicate or math.links or _SAYS_NO_MORE.match(rest))
    description.is_whole = not _PLAIN.sub("", unread).strip() and (is_bounded or not has_more)
    return description


def _past_fellows(math: Math, after: str, phrase: Phrase) -> str:
    fellows = _FELLOWS.match(after)
    if fellows is None or re.match(
        r"is |has |lies |belongs |takes |with |of |whose ", after[fellows.end() :]
    ):
        return after
    others = [phrase.maths[int(slot)] for slot in SLOT.findall(fellows[0])]
    return after if any(each.links for each in (math, *others)) else after[fellows.end() :]


def _bounded_size(math: Math, after: str, phrase: Phrase) -> Description | None:
    """As in "|a| is at most M"."""
    description = Description(math.latex)
    return description if _add_bounds(description, _past_fellows(math, after, phrase), phrase) else None


def _add_distribution(description: Description, math: Math, words: str) -> bool:
    members = re.sub(r"^[^=]*= ?\((.*)\)$", r"\1", math.latex)
    numbered = _NUMBERED.fullmatch(members)
    if numbered is None or not re.match(r"(an? )?probability (vector|distribution) ", words):
        return False
    stem, first, last = numbered.groups()
    index = "j" if "i" in (stem, last) else "i"
    description.formulas += _for_each(members, r"@ \ge 0")
    description.formulas.append(rf"\sum_{{{index}={first}}}^{{{last}}} {stem}_{index} = 1")
    return True


def _joins_clauses(math: Math, words: str, phrase: Phrase) -> bool:
    """In "a ≤ b, and T is an integer", the verb is not for both."""
    others = [phrase.maths[int(slot)] for slot in SLOT.findall(re.split(rf"\b{_VERB}\b", words)[0])]
    is_one_comma = len(others) == 1 and words.startswith(", and")
    return is_one_comma or any(
        bool(other.links) != bool(math.links) or not subject_of(other) for other in others
    )


def _smoothness(math: Math, before: str, after: str, phrase: Phrase) -> Description | None:
    """The ways of saying that a gradient is Lipschitz."""
    name = math.latex.removeprefix(r"\nabla").strip()
    is_gradient = name != math.latex or before.endswith("gradient of ")
    verb = _VERB if is_gradient else r"(?:has|have|to have)(?: an?)?"
    noun = "" if is_gradient else " gradients?"
    found = re.match(rf"{verb} §(\d+) (?:- )?lipschitz(?: continuous)?{noun} (?=[,.;]|and|$)", after)
    if found is None or not re.fullmatch(_SYMBOL, name):
        return None
    constant = phrase.maths[int(found[1])].latex
    formulas = [rf"\operatorname{{smooth}}({name}, {constant})", rf"{constant} \ge 0"]
    return Description(name, Declaration(name, function=True), formulas, used_slots={int(found[1])})


def _declaration(subject: str, words: str) -> Declaration | None:
    def has(pattern: str) -> bool:
        return bool(re.search(rf"\b({pattern})\b(?! -)", words))

    last_noun = max(
        (
            (found.start(), sort)
            for sort, nouns in _SORTS.items()
            for found in re.finditer(rf"\b({nouns}) (?=$|and|,)", words)
        ),
        default=(0, None),
    )[1]
    is_function = has(_FUNCTION) and last_noun is None or has("|".join(_OF_FUNCTIONS)) and last_noun is None
    random = True if has(_RANDOM) and not is_function and last_noun != "event" else None
    if has("fixed|deterministic|constants?") and random is None:
        random = False
    if last_noun is None and random is None and not is_function:
        return None
    return Declaration(
        subject, last_noun, random, True if is_function else False if last_noun == "real" else None
    )


def _add_properties(description: Description, words: str, rest: str, phrase: Phrase) -> str:
    """Returns the words that name no property."""
    declaration = description.declaration or Declaration("")
    if _OTHER_MEANING.search(words) or declaration.sort in ("set", "event"):
        return words
    is_restricted = bool(_RESTRICTION.match(rest)) and not _EUCLIDEAN.match(rest)
    if domain := re.match(r"(?:on|over) (?:\w+ ){0,3}§(\d+)", rest):
        is_restricted = bool(
            re.match(r"[\[(]|\\left|\\\{|.*_\{?(\+|\\ge|>)", phrase.maths[int(domain[1])].latex)
        )
    for pattern, formula in _PROPERTY:
        is_of_functions = any(name in formula for name in _OF_FUNCTIONS)
        is_of_numbers = "operatorname" not in formula
        found = pattern.search(words)
        if (
            not found
            or (is_restricted and not is_of_numbers)
            or (is_of_functions and not declaration.function)
        ):
            continue
        if is_of_numbers and (declaration.function or declaration.sort in ("vector", "matrix")):
            continue
        if parameter := SLOT.match(found[0]):
            description.used_slots.add(int(parameter[1]))
            constant = phrase.maths[int(parameter[1])].latex
            formula = formula.replace("#", constant)
            description.formulas += [rf"{constant} \ge 0"] * bool(re.fullmatch(_SYMBOL, constant))
        subjects = (
            description.subject.split(",")
            if is_of_functions and "dots" not in description.subject
            else [description.subject]
        )
        description.formulas += [formula.replace("@", subject) for subject in subjects]
        words = words.replace(found[0], "")
    if re.search(r"\b(step ?-? ?sizes?|learning rates?|sample size) $", words) and not declaration.function:
        description.formulas.append(f"{description.subject} > 0")
    if re.search(r"\b(rademacher|(uniform|random) signs?)\b", words) and "complexity" not in words:
        description.formulas += _for_each(description.subject, "@^2 = 1", r"\mathbb{E}[@] = 0")
    elif re.search(r"\bunit vectors? $", words):
        description.formulas += _for_each(description.subject, r"\|@\| = 1")
    elif re.search(r"\b(zero - mean|mean - zero|centered|centred)\b", words):
        description.formulas += _for_each(description.subject, r"\mathbb{E}[@] = 0")
    return words


def _for_each(subject: str, *formulas: str) -> list[str]:
    if numbered := _NUMBERED.fullmatch(subject):
        stem, first, last = numbered.groups()
        index = "j" if "i" in (stem, last) else "i"
        each = rf"\forall {index} \in \{{{first}, \dots, {last}\}}: "
        return [each + formula.replace("@", f"{stem}_{index}") for formula in formulas]
    return (
        []
        if "dots" in subject
        else [formula.replace("@", one) for one in subject.split(",") for formula in formulas]
    )


def _is_unconstrained(phrase: Phrase) -> bool:
    has_domain = any(re.search(r"\\(Omega|mathcal|cal|subset)", math.latex) for math in phrase.maths)
    return not has_domain and not re.search(r"\b(project\w+|constrain\w+|domain|set|over)\b", phrase.text)


def _add_bounds(description: Description, after: str, phrase: Phrase) -> bool:
    count = len(description.formulas)
    after = after.replace("bounded in norm by", "of norm at most")
    if _UNIT_BALL.match(after):
        description.formulas += _for_each(description.subject, r"\|@\| \le 1")
    if between := _BETWEEN_VALUES.match(after):
        for bound in (f"is at least {between[1]} .", f"is at most {between[2]} ."):
            _add_bounds(description, bound, phrase)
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
                value and re.fullmatch(_SYMBOL, value.latex) and _is_unconstrained(phrase)
            ):
                continue
            description.used_slots.update([int(slot[1])] if slot and formula != _MINIMUM else [])
            formula = formula.replace(
                "#", value.latex if value else {"zero": "0", "one": "1"}.get(found[1], found[1])
            )
            description.formulas += _for_each(description.subject, formula)
    return len(description.formulas) > count
