"""A .tex file: each relation in a display is a step, under the `% assume:` comments before it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from specbound import InputError
from specbound.checks.claims.decision import decide
from specbound.checks.claims.derivation_files.report import CheckedStep, Unread, located
from specbound.checks.claims.task import ProofTask
from specbound.checks.claims.verdict import Verdict
from specbound.checks.kernel import Proof
from specbound.theory.logic.problem import Problem
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.reading import building
from specbound.theory.syntax.reading.defining_signs import DEFINING, possibly_defined
from specbound.theory.syntax.reading.definitions import Definitions, is_definable
from specbound.theory.syntax.reading.displays import Chain, Display, Relation, may_join_conditions
from specbound.theory.syntax.reading.documents import Document, Event
from specbound.theory.syntax.reading.layout import INEXACT, MARKED_EQUALS
from specbound.theory.syntax.reading.notation import Reading, read, read_typeset
from specbound.theory.syntax.reading.problems import assumptions_of, constants_of, expression_of, sole
from specbound.theory.syntax.reading.symbols import TERMINALS
from specbound.theory.syntax.reading.tex import Piece
from specbound.theory.syntax.source import ReadError

_RECENT_STEPS = 4
_CONDITIONAL = "the display has a condition that was not read; state it in an `% assume:` comment"


@dataclass(frozen=True)
class _Scope:
    assume: tuple[Term, ...] = ()
    readings: tuple[Reading, ...] = ()
    constants: tuple[str, ...] = ()
    definitions: Definitions = Definitions()

    def undefining(self, name: Term) -> "_Scope":
        """What was assumed of a name stays with its old meaning, or is dropped where that is unclear."""
        scope = self
        for old in self.definitions.ended_by(name):
            readings = (*scope.readings, old.reading)
            frozen = Definitions((old,)).written_out(scope.assume, readings)
            assume = tuple(formula for formula in frozen if not old.may_reach(formula))
            scope = _Scope(assume, readings, scope.constants, scope.definitions.without(old.name))
        return scope


@dataclass(frozen=True)
class _Link:
    id: str
    line: int
    problem: Problem
    is_conditional: bool


def check_tex(text: str, timeout: float) -> Iterator[CheckedStep | Unread]:
    found = list(_Reader(Document(text)).read())
    if not any(isinstance(item, _Link) or item.blocking for item in found):
        raise InputError(r"found no step; put relations in align, equation, gather, multline or \[ \]")
    proofs: list[Proof] = []
    for item in found:
        yield _decided(item, proofs, timeout) if isinstance(item, _Link) else item


def _with_earlier_steps(task: ProofTask, proofs: list[Proof], timeout: float) -> Verdict:
    """Try the step alone, since more facts slow the search, and then with the last few that were proved."""
    recent = [
        proof for proof in proofs[-_RECENT_STEPS:] if set(proof.problem.assume) <= set(task.problem.assume)
    ]
    first = decide(task, timeout)
    if first.reason != "unsupported" or first.fault or not recent or first.seconds >= timeout:
        return first
    informed = replace(task, support=tuple(proofs), uses=tuple(proof.name for proof in recent))
    second = decide(informed, timeout - first.seconds)
    detail = f"not decided within {timeout:g} s" if second.reason == "timeout" else second.detail
    return replace(second, seconds=first.seconds + second.seconds, detail=detail)


def _decided(link: _Link, proofs: list[Proof], timeout: float) -> CheckedStep:
    try:
        verdict = _with_earlier_steps(ProofTask(link.problem, f"step {len(proofs) + 1}"), proofs, timeout)
    except InputError as error:
        raise InputError(f"line {link.line}: {error}; a `% forget` comment drops earlier ones") from None
    if verdict.certificate:
        proofs.append(verdict.certificate.proof)
    if link.is_conditional and not verdict:
        verdict = replace(verdict, warnings=(*verdict.warnings, _CONDITIONAL))
    if link.is_conditional and verdict.status == "refuted":
        detail = f"without its condition it fails at {dict(verdict.findings()).get('witness', 'every point')}"
        verdict = replace(verdict, status="unknown", reason="unsupported", witness=None, detail=detail)
    return CheckedStep(link.id, link.line, verdict)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document, self.source = document, document.source
        self.scope = _Scope()
        self.ids = Counter[str]()

    def read(self) -> Iterator[_Link | Unread]:
        outer: list[_Scope] = []
        is_skipped = False
        for event in self.document.events():
            if event.kind in ("display", "unread"):
                self._drop_redefined(event, is_read=event.kind == "display" and not is_skipped)
            if event.kind in ("assume", "constants"):
                self._declare(event)
            elif event.kind == "forget":
                self.scope = _Scope()
            elif event.kind == "proof":
                outer.append(self.scope)
            elif event.kind == "end proof":
                self.scope = outer.pop() if outer else self.scope
            elif event.kind == "skip":
                is_skipped = True
            elif event.kind == "unread":
                yield self._unread(event.start, event.end, event.text, blocking=False)
            elif is_skipped:
                is_skipped = False
                yield self._unread(event.start, event.end, "marked with `% skip`", blocking=False)
            else:
                yield from self._display(event)

    def _unread(self, start: int, end: int, reason: str, blocking: bool = True) -> Unread:
        return Unread(self.document.line(start), self.document.line(end), reason, blocking)

    def _expression(self, side: list[Piece]) -> Reading | ReadError:
        try:
            reading = read_typeset(side, self.source)
            expression_of(reading)
        except ReadError as error:
            return error
        return reading

    def _drop_redefined(self, event: Event, is_read: bool) -> None:
        """A new definition ends the old one, even if it is skipped, inline or unreadable."""
        for candidates in possibly_defined(event.body, not is_read) if self.scope.definitions.entries else ():
            terms = (sole(side) for side in map(self._expression, candidates) if isinstance(side, Reading))
            if (name := next(filter(is_definable, terms), None)) is not None:
                with located(f"line {self.document.line(event.start)}"):
                    self.scope = self.scope.undefining(name)

    def _declare(self, event: Event) -> None:
        scope = self.scope
        try:
            reading = read_typeset(event.body, self.source) if event.body else read(event.text)
            if event.kind == "constants":
                self.scope = replace(scope, constants=(*scope.constants, *constants_of(reading)))
            else:
                assume = tuple(dict.fromkeys([*scope.assume, *assumptions_of(reading)]))
                self.scope = replace(scope, assume=assume, readings=(*scope.readings, reading))
        except ReadError as error:
            raise self.source.error(error.cause, error.position + event.start * (not event.body)) from None

    def _display(self, event: Event) -> Iterator[_Link | Unread]:
        if not event.body:
            yield self._unread(event.start, event.end, event.text)
            return
        try:
            display = Display(event.body, event.text, self.source)
        except ReadError as error:
            self._drop_redefined(event, is_read=False)
            yield self._unread(event.start, event.end, error.cause)
            return
        for position, is_condition, is_formula in display.remarks:
            what = "a second formula" if is_formula else "a condition" if is_condition else "a remark"
            yield self._unread(position, position, f"{what} beside a row", blocking=is_formula)
        for chain in display.chains:
            if chain.relations:
                yield from self._chain(chain, display.is_conditional)
            else:
                start, end = chain.sides[0][0].position, chain.sides[0][-1].position
                # What cannot be read as an expression may hold a relation of an unknown kind.
                side = self._expression(chain.sides[0])
                cause = f": {side.cause}" if isinstance(side, ReadError) else ""
                yield self._unread(start, end, f"no comparison was found{cause}", blocking=bool(cause))

    def _chain(self, chain: Chain, is_conditional: bool) -> Iterator[_Link | Unread]:
        sides = list(map(self._expression, chain.sides))
        for index in range(1, len(sides) - 1):
            if may_join_conditions(chain.sides[index]):
                sides[index] = self.source.may_be_logical(chain.sides[index][0].position)
        for relation, left, right in zip(chain.relations, sides, sides[1:], strict=False):
            if isinstance(left, ReadError) or isinstance(right, ReadError):
                reason = next(side.cause for side in (left, right) if isinstance(side, ReadError))
                if relation.sign == MARKED_EQUALS and isinstance(left, Reading):
                    self.scope = self.scope.undefining(sole(left))
            elif relation.sign in INEXACT:
                reason = f"the relation {relation.sign} is not supported"
            else:
                yield self._link(relation, left, right, is_conditional)
                continue
            yield self._unread(relation.position, relation.position, reason)

    def _link(
        self, relation: Relation, left: Reading, right: Reading, is_conditional: bool
    ) -> _Link | Unread:
        scope, line = self.scope, self.document.line(relation.position)
        sides = [sole(left), sole(right)]
        sign = relation.sign
        if sign == MARKED_EQUALS:
            sign = ":=" if is_definable(sides[0]) and not scope.definitions.ended_by(sides[0]) else "="
        try:
            if sign in (*DEFINING, "=:"):
                defined, value = sides[::-1] if sign == "=:" else sides
                definitions = scope.definitions.including(defined, value, [left, right])
                self.scope = replace(scope, definitions=definitions)
                return Unread(line, line, "a definition, written out in later steps", blocking=False)
            claim = building.related(sides, [building.RELATIONS[TERMINALS[sign][1]]])
            readings = [left, right, *scope.readings]
            claim, *assume = scope.definitions.written_out([claim, *scope.assume], readings)
        except InputError as error:
            return Unread(line, line, str(error), blocking=True)
        name = relation.label or f"line-{line}"
        self.ids[name] += 1
        name += f"-{self.ids[name]}" * (self.ids[name] > 1)
        constants = scope.constants if claim.op == "lesssim" else ()
        return _Link(name, line, Problem(claim, tuple(assume), constants), is_conditional)
