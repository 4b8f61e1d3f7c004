"""The words that give a formula its role. A formula takes the mood of the last cue before it."""

import re
from typing import Literal, NamedTuple, TypeAlias

Mood: TypeAlias = Literal[
    "none", "let", "define", "suppose", "choose", "if", "for", "where", "such", "so", "since", "infer", "some"
]

# To "take" one of these is a step, and no choice.
_OPERATIONS = (
    "log|logarithm|expectation|supremum|infimum|maximum|minimum|limit|norm|root|derivative|union|trace"
)

_CUES: list[tuple[Mood, str]] = [
    (
        "some",
        r"for (?:some|at least one|a suitable|an appropriate|infinitely many|most|almost all)|"
        r"there (?:exists?|is|are|must)",
    ),
    (
        "infer",
        r"if and only if|iff|IFF|let us (?!(?:now |first )?(?:look|treat|handle|assume|suppose|define|"
        r"denote|fix|consider|"
        r"set|take|choose))|results? in|arriv\w+ at|(?:ends? up|left|conclude|finish) with|"
        r"(?:see|check|remark|verify|deduce|infer|find|know|clear|obvious|evident|reveals?|tells us|"
        r"states|says) that",
    ),
    (
        "define",
        r"(?:is|are|be|as) defined|defined (?:as|by|via|through)|define[sd]?|defining|denot(?:e|"
        r"ing)(?! §\d+ ,)|"
        r"(?:we|and|^) ?(?:put|write)(?= §)|writing(?= §\d+ for)|update(?: rule|s)?(?= (?:: )?§)|"
        r"recurrence|recursion",
    ),
    (
        "let",
        r"let|letting|fix|fixing|(?<!is )(?<!are )(?<!be )given(?! by| in| the above| this| these| REF)|"
        r"consider(?! the (?:\w+ )?case)|throughout|require",
    ),
    (
        "suppose",
        r"suppos(?:e|ing)|assum(?:e|ing)|under the (?:assumption|condition|hypothesis|"
        r"constraint)s?(?: that)?(?= §)|"
        r"(?:consider|look at|treat|handle|with|to) the (?:\w+ )?case(?: where| when| that| of| in which)?|"
        r"without loss of generality|wlog|"
        r"^case \w+|^(?:in|for) the (?:\w+ )?case(?: where| when| that| of)?",
    ),
    (
        "choose",
        r"(?:we|and|now|then|,|^|can|to|us|may) ?(?:set|take|choose|pick|select)"
        rf"(?! (?:the |an? )?(?:\w+ )?(?:{_OPERATIONS})s?\b(?! §\d+ (?:to )?(?:be|such|with)))|"
        r"(?:setting|taking|choosing|picking|plugging(?: in)?|substituting)(?= §)|choice(?: of| is)?(?= §)|"
        r"(?:minimized|maximized|optimized|attained) (?:at|by|for|when)(?= §)",
    ),
    ("if", r"if|(?:after|once|as soon as)(?= §)|when|whenever|provided|as long as|so long as|in case"),
    (
        "for",
        r"for(?= (?:all|any|every|each|arbitrary|fixed|a fixed|a given|given|an? \w+ §|(?:\w+ ){0,3}§))|"
        r"whatever|(?:at|in|on|over|(?<=REF )and) (?:any|every|each|all)(?= (?:\w+ )?§)",
    ),
    ("where", r"where|with(?= (?:(?!probability|respect)\w+ ){0,3}§)|here(?= (?:, )?§)"),
    ("such", r"such that|st|satisfying|subject to"),
    ("so", r"so that|ie|that is|in other words|namely|meaning"),
    (
        "since",
        r"since|because|using|use[sd]?|by|from|due to|thanks to|recall(?:ing)?|not(?:e|ing|ice)|observ(?:e|"
        r"ing)|as(?= §)",
    ),
    (
        "infer",
        r"then|hence|thus|therefore|so|consequently|we(?! (?:\w+ )?(?:assume|suppose|define|denote|let|set|"
        r"take|"
        r"choose|pick|put|write|fix|consider|require))|(?<!th )one (?:has|gets|obtains|can)|it (?:holds|"
        r"follows)|follows|"
        r"impl(?:y|ies|ying)|IMPLIES|giv(?:es?|ing)|yield(?:s|ing)?|leads?|shows?|get|obtain|becomes?|"
        r"conclude|guarantees?|ensures?|which|to (?:have|see|find|bound)|means|reads|equals",
    ),
]
_CUE = re.compile(
    "|".join(rf"(?<![\w-])(?P<m{index}>{words})(?!\w)" for index, (_, words) in enumerate(_CUES))
)

DENIAL = re.compile(
    r"\b(not(?! only)|cannot|\w+n't|never|no longer|neither|nor|unless|fails?|false|violat\w+|wrong|"
    r"incorrect|"
    r"unlike|in contrast (to|with)|as opposed to|regardless|irrespective|no (need|reason|guarantee)|"
    r"(beyond|outside) (of )?the (\w+ )?(regime|case|setting|range)|"
    r"without(?! loss)|instead of|rather than|drop\w*(?= the (assum|condi|hypo|requi))|"
    r"remov\w+(?= the (assum|condi|hypo|requi))|"
    r"nowhere|(from|of|against) (assuming|supposing|requiring)|"
    r"(?!(suffices|sufficient|enough|convenient|safe|harmless|natural|reasonable|free|need|have|going|us|"
    r"continue|able|allowed|generality) )\w+ to (assume|suppose)|"
    r"(classical|standard|known|traditional|previous|prior|earlier|existing) (\w+ ){1,2}"
    r"(requires?|assumes?|needs?)|"
    r"avoid\w*(?= assum| requir| suppos)|unrealistic|unnecessary|too (strong|restrictive)|"
    r"(later|in (section|chapter|appendix) \S+) (, )?we (will|shall)|"
    r"except|either|or(?! equal| equivalently| explicitly| ,)|would|were|might|could|perhaps|tempt\w+|"
    r"naive\w*|ideally|"
    r"hop(e|es|ing)|wish\w*|conjectur\w+|whether|even (if|when|though)|(common|standard|customary|usual|"
    r"conventional) to|typically|usually|often|sometimes|heuristic\w*|"
    r"(previous|prior|earlier|other|existing) (work|paper|analys|author)\w*|CITE (assum|requir|"
    r"suppos)\w+)\b|\?"
)
QUALIFIER = re.compile(
    r"\b(in expectation|on average|in mean|in probability|in distribution|"
    r"with (\w+ ){0,2}prob(ability)?(?! (one|1)\b)|with (\w+ )?confidence(?! param)|wp|whp|"
    r"on (the|this|that|an) (\w+ )?event|conditioned|conditionally|conditional on|up to|approximately|"
    r"roughly|"
    r"asymptotically|eventually|in the limit|(large|small) enough|sufficiently|infinitely often|"
    r"(most|half|some|part|\d+( \W+)?|percent) of the time|with (\w+ ){1,2}(odds|chance)|"
    r"high (- )?(probability|confidence)|average - case|in - expectation|"
    r"averaged over|on the average|likely|for an? \S+ (- )?fraction|"
    r"^(then )?(near|locally|away from|close to|in an? (\w+ )?neighbou?rhood)|"
    r"with equality|equality holds|ignoring|informally|intuitively|on the order)\b"
)
WISH = re.compile(
    r"\b(our|the) (goal|aim|task) is\b|"
    r"\b((want|need|remains?|suffices?|enough|sufficient|goal is|goal|aim|like|have|going|left|"
    r"order) to (\w+ )?"
    r"(show|prove|verify|check|establish|ensure|have|get|find|bound)|we (will|shall|now|first|next|"
    r"must)( \w+)? "
    r"(show|prove|verify|establish)|we (show|prove|claim|want|need|require)|(?<![^,] )to (show|prove|see|"
    r"verify|ensure|establish)|"
    r"claim that|is equivalent to|equivalent statement|equivalently|would follow from|inducti(on|ve)|iff|IFF|"
    r"if and only if|"
    r"solv(e|es|ing)|holds (if|when))\b"
)
END_OF_WISH = re.compile(
    r"\b(note|notice|observe|recall|we (have|get|obtain|use|write|compute)|gives|yields)\b"
)
# What an inequality may count, as in "n ≥ 2 samples".
COUNTED = "samples|examples|points|rounds|steps|iterations|layers|arms|experts"
ALGORITHM = re.compile(r"\b(updates?|iterat\w+|repeat|recurs\w+|algorithm|method|descent)\b")
# Words before a formula that make it part of a description, and words after it that narrow its reach.
EMBEDDING = re.compile(
    r"\b((event|probability|chance) (\S+ )?(that|where|in which|on which)|(set|class|family|number) of "
    r"((?! (be|is) )[^,])*"
    r"(that|with|satisf\w+|which|where)|at least one|one of|some(?! (\w+ )?constants?)|call|say|said|"
    r"(few|(?<! at )most|many|several|certain) (\w+ ){1,3}(satisfy|have|obey)|"
    r"(?<=that )one \w+ (has|satisfies)|half of|"
    r"(has|have|contains?) (an?|one) (\w+ )?(layer|index|round|iteration|coordinate|entry|arm|block|head)|"
    r"(first|last) (\w+ )?(time|round|index|step))\b(?!.*(, and|and let|\blet)\b)"
)
NARROWING = re.compile(
    r" (holds? )?((at|in|on|during|before|after|until|near|outside|inside|within|along|under|only)\b"
    r"(?! (\w+ ){0,3}(REF|§|each|every|all|any|above|particular|addition|order|which|the sense|terms))|"
    r"(fails?|somewhere|once|initially|occasionally)\b(?! §| more| again))"
)
# A condition in words alone that follows a formula, as in "whenever the argument is large".
PROVISO = re.compile(
    r"( ,)?( holds?| is valid| is true)? (provided|whenever|when|if|(as|so) long as|"
    r"for(?! (all|any|every|each)( [a-z]+)? *([,.;)]|$))"
    r"(?! (\w+ ){0,4}((in)?equality|step|line|term|side|part|constants?|brevity|simplicity|convenience|"
    r"now|short|instance|example|REF)\b)) [^§,.;]*([,.;]|$)"
)
DISMISSAL = re.compile(
    r"\b(otherwise|trivial\w*|are done|nothing to|impossible|contradict\w+|absurd|excluded|cannot (happen|"
    r"hold|occur)|"
    r"violates|incompatible|inconsistent|conflicts?|at odds|rule[sd] (\w+ )?out|not (possible|allowed)|"
    r"(cannot be|(which|this|that) is (false|not (so|true|the case)))(?= *([,.;]|$))|"
    r"is (easy|clear|immediate|obvious|similar|analogous|symmetric|handled|treated|covered))\b"
)
RETRACTION = re.compile(
    r"\b(drop\w*|relax\w*|remov\w+|lift\w*|no longer|dispense\w*|do(es)? not (need|assume|require)|without)"
    r" (\w+ ){0,3}(assumptions?|hypothes[ie]s|conditions?|restrictions?|requirements?|(this|that) bound|"
    r"this \.)|\b(is|are) (now )?(unrestricted|unconstrained)\b|"
    r"\bno (\w+ )?(assumption|restriction|constraint|condition)s? on\b"
)
ALTERNATIVES = re.compile(
    r"\b((one|any|either|some) of (the )?(following|these)|either( :)?$|(two|three) cases)"
)
AFTERTHOUGHT = re.compile(
    r"\b(in particular|moreover|further\w*|in addition|additionally|finally|also|tight|equality)\b"
    r"|^\( ([a-h]|i|ii|iii|iv) \)"
)
QUANTIFIED_WORDS = re.compile(
    r"\b(for|at|in|on|over|and|an?|the|all|any|every|each|whatever|arbitrary|fixed|given|two|real|positive|nonnegative|"
    r"non|negative|with|such|that|satisfying|st|where|of|pairs?|(integer|number|vector|point|scalar|constant|value|"
    r"round|time|step|iteration|epoch|layer|arm|action|state|coordinate|example|sample|input|function|parameter|"
    r"expert|player|client|node|token|position|comparator|predictor|classifier)s?|index|indices|matrix|matrices|"
    r"hypothes[ie]s|choices?)\b|§\d+|\W"
)
EXAMPLE = re.compile(
    r"\b(for (example|instance)|eg|say|in practice|experiments?|special case|to illustrate|"
    r"simulations?|as an? (\w+ )?(example|illustration))\b"
)
CONTRARY = re.compile(r"\b(contradiction|contrary|contrapositive|absurd\w*|suppose not|assume not)\b")
CONDITIONING = re.compile(r"\b(condition|work|restrict (attention|ourselves)) (on|to) (\w+ ){1,3}event\b")
STANDING = re.compile(
    r"\b(throughout|from now on|henceforth|always|in (this|the rest of th\w+) (paper|work|note)|"
    r"in what follows|in the sequel)\b"
)
NEW_CASE = re.compile(
    r"^(\W*\w+ ){0,1}\W*(otherwise|else|if not|(if|when) (this|that|it) fails|for (larger|smaller|other|"
    r"the rest)|case\b|conversely|in general|on the other hand|in (the|both|either|all|"
    r"any|each)( \w+)? (cases?|event)|"
    r"for the (\w+ )(case|part|direction|claim|assertion|statement|inequality|bound)|for general|"
    r"it remains|as for|finally|(below|above|beyond|outside) (this|that)|"
    r"(we )?(now|next) (, )?(we )?(suppose|assume|consider|turn|treat|handle|prove|show|drop|remove)|"
    r"(suppose|assume|consider|if) (now|next|instead))"
    r"|\b(inducti(ve|on) step|(both|two|three|all|these) cases)\b"
    r"|\b(general case|other case|remaining case|this (settles|proves|completes|concludes))\b"
)
CHANGING = re.compile(
    r"\b(chang|var[yi]|differ(?!entia))\w* (\w+ ){0,3}(line|occurrence|place|appearance|equation|display|"
    r"step|instance)s?\b|\bconstants?\b.*\b(each|every) (time|use)\b|"
    r"\bconstants?\b.*\bnot (\w+ ){0,2}the same\b|"
    r"\b(generic|various|different|unspecified) (\w+ )?constants?\b|\btrack (of )?(\w+ ){0,2}constants\b"
)
# What follows a symbol that may vary with another, or with the outcome.
DEPENDENCE = re.compile(
    r" ((may )?depends? on §|(be|is|denotes?) (an?|the) (\w+ )?((stopping|hitting|exit) time|"
    r"(first|last) (time|round|step|iteration|index)|"
    r"number of (mistakes|times|errors|pulls|visits|successes|failures|updates))\b|"
    r"(be|is|denotes?) (an?|the) [^§,.;]*\b(learn(s|ed|t)|trained|fitted|returned|computed|estimat(e|or|ed)|"
    r"dependent|adaptive(ly)?|output (by|of the algorithm))\b)"
)
APPEAL = re.compile(
    r"\b(CITE|definitions?|assumptions?|hypothes[ie]s|construction|rule|lemma|theorem|proposition|corollary|"
    r"propert(y|ies)|conditions?|facts?|above|previous|earlier|recall|choice|optimality|induct\w+|combining|together)\b"
)
EXPLANATION = re.compile(
    r"\W*(here|where|above|indeed|this (follows|holds|uses|is (because|due|true))|we (have )?used|"
    r"((in|for|to (get|obtain)) )?the (\w+ ){0,3}((in)?equalit(y|ies)|steps?|lines?|transitions?))\b"
)
DEFINES_A_PROPERTY = re.compile(r"\b(say|said|call|called)\b|\b(is|are) (?:(?!if|then|,)\S+ ){1,8}if\b")


class Cue(NamedTuple):
    mood: Mood
    start: int
    end: int


def cues_in(text: str) -> list[Cue]:
    return [
        Cue(_CUES[int(str(match.lastgroup)[1:])][0], match.start(), match.end())
        for match in _CUE.finditer(text)
    ]
