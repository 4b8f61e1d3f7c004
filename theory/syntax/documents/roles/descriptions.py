"""What the words around a symbol say of it: its sort, its sign, and properties such as convexity."""

import re

from specbound.theory.syntax.documents.roles.bounds import (
    add_bounds,
    add_distribution,
    attribute_of,
    bounded_size,
    past_fellows,
)
from specbound.theory.syntax.documents.roles.subjects import (
    SYMBOL,
    VERB,
    WORD,
    Description,
    for_each,
    subject_of,
)
from specbound.theory.syntax.documents.roles.utterances import Declaration
from specbound.theory.syntax.documents.structure import Math, Phrase
from specbound.theory.syntax.documents.structure.blocks import SLOT

_BEFORE = re.compile(rf"(?:^|(?<= ))((?:(?!and ){WORD}){{0,6}})$")
# In "positive reals a and b", the words are for both.
_SHARED_SIGN = re.compile(
    r"\b(?:for|given|fix)(?: all| any)? "
    r"((?:positive|non ?-? ?negative) (?:reals |(?:real )?numbers |constants |integers )?)§\d+ and $"
)
_PREDICATE = re.compile(
    rf"(?:(?:, |and |, and )(?:{WORD}){{0,4}}§\d+ )*{VERB} "
    rf"((?:{WORD}|, (?=(?:and )?(?:§\d+ - |[a-z-]+ (?:,|and|-|function|random))))*)"
)
_APPOSITION = re.compile(rf"((?:an?|the|fixed|arbitrary) (?:{WORD})+)")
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
_SEMIDEFINITE = re.compile(
    r"((an?|the|real|symmetric|matrix|matrices|and|,) )*"
    r"(positive (- )?semi ?-? ?definite|psd) (matrix |matrices )?(and )?"
)
_CONSTANT_OF_A_PROPERTY = re.compile(r"§(\d+) (?:- )?(?:smooth|lipschitz|strongly)\b")
_NEVER_NEGATIVE = re.compile(
    r"^((an?|the|its) )?(radius|diameter|variance|standard deviation|"
    r"(smoothness|lipschitz) (constant|parameter)) $"
)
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
# Words after a function's property that say where it has it.
_IN_PLACES = re.compile(
    r"((?!and )\w+ ){0,2}(near|away|outside|inside|within|along|only|beyond|close|around|between|at|when|if|"
    r"whenever|in(?! the euclidean)|for(?! (all|any|every|each|some|the euclidean|(\w+ ){0,3}§))|"
    r"(on|over)(?! (\w+ ){0,3}§| (the|its) (whole |entire |real )?(line|space|domain|reals)))\b"
)
_WHOLE_SPACE = re.compile(r"\{?\\math(bb|bf) ?\{?R\}*(\^.*)?")
_RANGE_OF_AN_ARGUMENT = re.compile(r"[^a-zA-Z]*[uvwxyz]\b.*([<>]|\\[lg]e|\\in ?[\[(])")
_EUCLIDEAN = re.compile(r"(with respect to|wrt|in|for|under) (the )?euclidean")
_PLAIN = re.compile(
    rf"\b({'|'.join(_SORTS.values())}|{_FUNCTION}|an?|the|two|three|and|any|all|every|each|arbitrary|fixed|given|some|"
    r"random|variables?|valued|differentiable|continuously|also|both|sample|step|learning|parameters?|uniform|"
    r"rademacher|now|first|further|moreover|finally|next)\b|[,-]"
)
# In "the norm of x is at most 1", it is not x that is bounded.
_OBJECT = re.compile(r"\b((the|an?) (\w+ ){1,2}|one |either )(of|between|at|on|to|for) (§\d+ (and|or) )?$")
_HAS_A_VERB = re.compile(r"(and §\d+ )?(is|are) |be (at|no|less|greater) ")
_CHAIN_OF_LETTERS = re.compile(r"(\d+|[A-Za-z])( ?(<|>|\\[lg]eq?) ?(\d+|[A-Za-z])){2,}")
_SIZE = re.compile(rf"\|{SYMBOL}\||\\\|{SYMBOL}\\\|(?:_\w)?")
_SAYS_NO_MORE = re.compile(r"\W|§|$|(and|such that|st|with §|satisf\w+|then|we|where|for|it|as)\b")


def describe(phrase: Phrase, slot: re.Match[str]) -> Description | None:
    math = phrase.maths[int(slot[1])]
    subject, after = subject_of(math), phrase.text[slot.end() + 1 :] + " "
    if (smooth := _smoothness(math, phrase.text[: slot.start()], after, phrase)) is not None:
        return smooth
    if phrase.text.endswith("integers ", 0, slot.start()) and _CHAIN_OF_LETTERS.fullmatch(math.latex):
        subject = ", ".join(re.findall(r"(?<![\\a-z])[A-Za-z]", math.latex))
    if not math.links and _OBJECT.search(phrase.text, 0, slot.start()) and _HAS_A_VERB.match(after):
        return attribute_of(subject, phrase.text[: slot.start()], after, phrase) if subject else None
    if subject is None and _SIZE.fullmatch(math.latex) and not math.links:
        return bounded_size(math, after, phrase)
    if subject is None or math.is_displayed or after.startswith("- "):
        return None
    before = _BEFORE.search(phrase.text[max(slot.start() - 120, 0) : slot.start()])
    if not math.links and re.match(r"[,.;]| *$", after):
        before = _SHARED_SIGN.search(phrase.text, 0, slot.start()) or before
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
    is_bounded = add_bounds(description, past_fellows(math, said, phrase), phrase)
    is_bounded |= add_distribution(description, math, words)
    has_more = predicate is not None and re.match(
        r"(of|on|that|which|whose|to|from|at|by|between|with \w)", rest
    )
    has_other_verb = not (predicate or math.links or _SAYS_NO_MORE.match(rest))
    description.is_whole = not _PLAIN.sub("", unread).strip() and (
        is_bounded or not (has_more or has_other_verb)
    )
    return description


def _joins_clauses(math: Math, words: str, phrase: Phrase) -> bool:
    """In "a ≤ b, and T is an integer", the verb is not for both."""
    others = [phrase.maths[int(slot)] for slot in SLOT.findall(re.split(rf"\b{VERB}\b", words)[0])]
    is_one_comma = len(others) == 1 and words.startswith(", and")
    return is_one_comma or any(
        bool(other.links) != bool(math.links) or not subject_of(other) for other in others
    )


def _smoothness(math: Math, before: str, after: str, phrase: Phrase) -> Description | None:
    """That a gradient is Lipschitz is a property of its function."""
    name = math.latex.removeprefix(r"\nabla").strip()
    is_gradient = name != math.latex or before.endswith("gradient of ")
    found = re.match(rf"{VERB} §(\d+) (?:- )?lipschitz(?: continuous)? (?=[,.;]|and|$)", after)
    if found is None or not is_gradient or not re.fullmatch(SYMBOL, name):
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


def _holds_in_places(description: Description, following: str, phrase: Phrase) -> bool:
    """As in "convex near the origin", or "convex for x > 0" where x is no index or constant."""
    if not description.has_predicate:
        return False
    if bounded := re.match(r"for (?:\w+ )?§(\d+)", following):
        math = phrase.maths[int(bounded[1])]
        return bool(_RANGE_OF_AN_ARGUMENT.match(math.latex))
    return bool(_IN_PLACES.match(following))


def _add_properties(description: Description, words: str, rest: str, phrase: Phrase) -> str:
    """Returns the words that name no property."""
    declaration = description.declaration or Declaration("")
    if _SEMIDEFINITE.fullmatch(words) and not _RESTRICTION.match(rest) and not rest.startswith("on "):
        description.formulas += for_each(description.subject, r"@ \succeq 0")
    # The constant of a property is not negative, whatever the norm or the domain.
    constants = (phrase.maths[int(slot)].latex for slot in _CONSTANT_OF_A_PROPERTY.findall(words))
    description.formulas += [rf"{each} \ge 0" for each in constants if re.fullmatch(SYMBOL, each)]
    if _OTHER_MEANING.search(words) or declaration.sort in ("set", "event"):
        return words
    is_restricted = bool(_RESTRICTION.match(rest)) and not _EUCLIDEAN.match(rest)
    if domain := re.match(r"(?:on|over) (?:\w+ ){0,3}§(\d+)", rest):
        latex = phrase.maths[int(domain[1])].latex
        is_restricted = bool(re.match(r"[\[(]|\\left|\\\{|.*_\{?(\+|\\ge|>)", latex))
        named = subject_of(phrase.maths[int(domain[1])]) or latex
        description.domain = "" if _WHOLE_SPACE.fullmatch(latex) else named
    for pattern, formula in _PROPERTY:
        is_of_functions = any(name in formula for name in _OF_FUNCTIONS)
        is_of_numbers = "operatorname" not in formula
        found = pattern.search(words)
        if (
            not found
            or (is_restricted and not is_of_numbers)
            or (is_of_functions and not declaration.function)
            or (is_of_functions and _holds_in_places(description, words[found.end() + 1 :] + rest, phrase))
        ):
            continue
        if is_of_numbers and (declaration.function or declaration.sort in ("vector", "matrix")):
            continue
        if parameter := SLOT.match(found[0]):
            description.used_slots.add(int(parameter[1]))
            constant = phrase.maths[int(parameter[1])].latex
            formula = formula.replace("#", constant)
        subjects = (
            description.subject.split(",")
            if is_of_functions and "dots" not in description.subject
            else [description.subject]
        )
        description.formulas += [formula.replace("@", subject) for subject in subjects]
        words = words.replace(found[0], "")
    if re.search(r"\b(step ?-? ?sizes?|learning rates?|sample size) $", words) and not declaration.function:
        description.formulas.append(f"{description.subject} > 0")
    if _NEVER_NEGATIVE.search(words) and not declaration.function:
        description.formulas.append(f"{description.subject} \\ge 0")
    if re.search(r"\bthe (total )?number $", words) and rest.startswith("of ") and not declaration.function:
        description.formulas += for_each(description.subject, r"@ \in \mathbb{Z}", r"@ \ge 0")
    if re.search(r"\b(rademacher|(uniform|random) signs?)\b", words) and "complexity" not in words:
        description.formulas += for_each(description.subject, "@^2 = 1", r"\mathbb{E}[@] = 0")
    elif re.search(r"\bunit vectors? $", words):
        description.formulas += for_each(description.subject, r"\|@\| = 1")
    elif re.search(r"\b(zero - mean|mean - zero|centered|centred)\b", words):
        description.formulas += for_each(description.subject, r"\mathbb{E}[@] = 0")
    return words
