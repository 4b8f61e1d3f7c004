"""The terms that facts stand for. All the facts of one problem are read with the same sorts."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from specbound.theory.logic.terms import Term
from specbound.theory.syntax.documents.context.facts import Paper, PaperFact, Passage, Setting
from specbound.theory.syntax.documents.context.symbols import defined_head
from specbound.theory.syntax.documents.structure import Link
from specbound.theory.syntax.meaning import (
    Environment,
    Guess,
    quantified,
    read_hypothesis,
    read_relation,
    read_side,
)
from specbound.theory.syntax.parsing import Side, parse, parse_typed
from specbound.theory.syntax.source import ReadError

_ORDER = re.compile(
    r"(?:O|\\mathcal ?\{? ?O ?\}?) ?(?:\\left|\\[bB]igg?l?)? ?\((.*?)(?:\\right|\\[bB]igg?r?)? ?\)"
)
_ORDER_AT_THE_END = re.compile(rf"(?:(.+)\+ ?)?{_ORDER.pattern}")
# The condition of a definition that only says what its indices and arguments are.
_ONLY_COUNTS = re.compile(
    r"[^<>=]*\\in ?(\\mathbb ?\{? ?[RNZ]\}?(\^.*)?|\[\\?\w+\]|\\\{.*dots.*)"
    r"|[^<>=]*=.*dots.*|\\?\w+( ?, ?\\?\w+)*|[i-nst] ?\\geq? ?[01]"
)
_NEARBY_FORMULAS = 40
_CONDITION_ON_A_SIGN = re.compile(r"[<>=]|\\([lg]eq?|in|neq?)(?![A-Za-z])")


class Meaning(NamedTuple):
    """`implied` is what the notation takes for granted. `opaque` names what has no known values."""

    formulas: tuple[Term, ...]
    implied: tuple[Term, ...] = ()
    guesses: tuple[Guess, ...] = ()
    opaque: tuple[str, ...] = ()


@dataclass(eq=False)
class _Stretch:
    """The part of a passage in which no symbol is declared anew, and so one inference of sorts serves."""

    passage: Passage
    declarations: dict[PaperFact, None] = field(default_factory=dict)
    premises: dict[PaperFact, None] = field(default_factory=dict)
    environment: Environment | None = None

    def admits(self, setting: Setting) -> bool:
        ended = self.declarations.keys() - set(setting.declarations)
        stale = frozenset().union(*[fact.mentions for fact in ended])
        return all(
            stale.isdisjoint(fact.mentions) for fact in setting.declarations if fact not in self.declarations
        )


class Meanings:
    def __init__(self, paper: Paper) -> None:
        comments = [parse_typed(fact.latex) for fact in paper.context if fact.is_comment]
        self._names = Environment.for_document([*map(parse, dict.fromkeys(paper.formulas)), *comments])
        self._stretches: dict[Setting, _Stretch] = {}
        self._latest: dict[Passage, _Stretch] = {}
        self._read: dict[tuple[PaperFact, int], Meaning | ReadError] = {}
        claims = [step.claim for step in (*paper.steps, *paper.asides.values())]
        for fact in sorted([*claims, *paper.context, *paper.expressions], key=lambda fact: fact.serial):
            premises = (each for each in (*fact.given, fact) if each.role in ("hypothesis", "definition"))
            self._stretch(fact.setting).premises.update(dict.fromkeys(premises))

    def _stretch(self, setting: Setting) -> _Stretch:
        if setting not in self._stretches:
            stretch = self._latest.get(setting.passage)
            if stretch is None or stretch.environment is not None or not stretch.admits(setting):
                stretch = self._latest[setting.passage] = _Stretch(setting.passage)
            stretch.declarations.update(dict.fromkeys(setting.declarations))
            self._stretches[setting] = stretch
        return self._stretches[setting]

    def environment(self, setting: Setting) -> Environment:
        stretch = self._stretch(setting)
        if stretch.environment is None:
            stretch.environment = self._inferred(stretch)
        return stretch.environment

    def _inferred(self, stretch: _Stretch) -> Environment:
        passage, environment = stretch.passage, self._names
        comments = [parse_typed(fact.latex) for fact in stretch.premises if fact.is_comment]
        premises = [fact.latex for fact in stretch.premises if not fact.is_comment]
        formulas = [*map(parse, dict.fromkeys([*passage.formulas, *premises])), *comments]
        stems = frozenset().union(*[formula.mentions for formula in formulas])
        for fact in (fact for fact in stretch.declarations if not stems.isdisjoint(fact.mentions)):
            environment = _declared(environment, fact)
        for comment in comments:
            with suppress(ReadError):
                environment = read_hypothesis(comment, environment).environment
        return environment.inferring(formulas, [*map(parse, passage.nearby[-_NEARBY_FORMULAS:])])

    def of(self, fact: PaperFact, environment: Environment | None = None) -> Meaning | ReadError:
        environment = environment or self.environment(fact.setting)
        key = fact, id(environment)
        if key not in self._read:
            try:
                self._read[key] = _read(fact, environment)
            except ReadError as error:
                self._read[key] = error.with_traceback(None)
        return self._read[key]


def _declared(environment: Environment, fact: PaperFact) -> Environment:
    with suppress(ReadError):
        if fact.declaration is None:
            return read_hypothesis(fact.latex, environment).environment
        latex, sort, random, function = fact.declaration
        return environment.declaring(latex, sort=sort, random=random, function=function)
    return environment


def _read(fact: PaperFact, environment: Environment) -> Meaning:
    for link in fact.links:
        if link.obstacle:
            raise ReadError(link.obstacle, link.latex, 0, "layout")
    if fact.role == "claim" and not fact.links:
        reading = read_side(parse(fact.latex).sides[0], environment)
        return Meaning((reading.term,))
    if fact.role == "claim" and fact.is_displayed:
        return _relation(fact.links[0], environment)
    formula = (
        parse_typed(fact.latex)
        if fact.is_comment
        else parse(_as_equation(fact) if fact.defines else fact.latex)
    )
    conditions = [
        condition for condition in fact.conditions if not (fact.defines and _ONLY_COUNTS.fullmatch(condition))
    ]
    found = (
        quantified(", ".join(conditions), formula, environment)
        if conditions
        else read_hypothesis(formula, environment)
    )
    return Meaning(tuple(found.formulas), tuple(found.implied), tuple(found.guesses), tuple(found.opaque))


def _as_equation(fact: PaperFact) -> str:
    head = defined_head(fact.links[0])
    return f"{head.side} = {head.value}" if head else fact.latex


def _relation(link: Link, environment: Environment) -> Meaning:
    formula = parse(link.latex)
    if len(formula.signs) != 1 or any(side.is_empty for side in formula.sides):
        raise formula.error or ReadError(
            "this is not one relation between two expressions", link.latex, 0, "layout"
        )
    kind = formula.signs[0].kind
    order = _as_order(link, kind) if kind in ("eq", "le") else None
    (left, right), kind = order or formula.sides, "lesssim" if order else kind
    reading = read_relation(left, "eq" if kind.startswith("define") else kind, right, environment)
    return Meaning((reading.term,), tuple(reading.implied), tuple(reading.guesses), tuple(reading.opaque))


def _as_order(link: Link, kind: str) -> tuple[Side, Side] | None:
    """`a = b + O(c)` is `|a - b| \\lesssim c`, and `O(a) = O(c)` is `|a| \\lesssim c`."""
    found, own = _ORDER_AT_THE_END.fullmatch(link.right), _ORDER.fullmatch(link.left)
    if found is None:
        return None
    main, order = found.groups()
    left = own[1] if own and not main else link.left
    if any(parse(part).error for part in (order, left, main or "0")):
        return None
    left = rf"{left} - \left( {main} \right)" if main else left
    return parse(rf"\left| {left} \right|" if kind == "eq" else left).sides[0], parse(order).sides[0]


def condition_on_sign(link: Link) -> bool:
    """Whether a relation is stacked on the sign, which may be a reason or a condition."""
    return any(_CONDITION_ON_A_SIGN.search(sign.annotation) for sign in parse(link.latex).signs)


def claims_under_braces(link: Link, is_first: bool) -> list[str]:
    """The labels such as `\\le 1` under a part of the right side, or of the left at a chain's start."""
    return [
        label
        for side in parse(link.latex).sides[not is_first :]
        for label in side.annotations
        if re.match(r"\s*([<>=]|\\[lg]eq?)(?!:)", label)
    ]
