"""A .tex file: each relation in a display is a step, under the `% assume:` comments before it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from specbound import InputError
from specbound.checks.derivation_files.report import CheckedStep, Unread
from specbound.checks.kernel import Proof
from specbound.checks.proving.decision import decide
from specbound.checks.proving.task import Task
from specbound.checks.verdict import Verdict
from specbound.theory.problem import Problem
from specbound.theory.reading import building
from specbound.theory.reading.displays import DEFINING, INEXACT, Chain, Display, Relation
from specbound.theory.reading.documents import Document, Event
from specbound.theory.reading.notation import Reading, read, read_typeset
from specbound.theory.reading.problems import assumptions_of, constants_of, harmonized, sole
from specbound.theory.reading.source import MAX_LENGTH, ReadError
from specbound.theory.reading.symbols import TERMINALS
from specbound.theory.terms import Term, substitute

_RECENT_STEPS = 4
_CONDITIONAL = "the display has a condition that was not read; state it in an `% assume:` comment"


@dataclass(frozen=True)
class _Scope:
    assume: tuple[Term, ...] = ()
    readings: tuple[Reading, ...] = ()
    constants: tuple[str, ...] = ()
    definitions: tuple[tuple[Term, Term], ...] = ()

    def expanded(self, term: Term) -> Term:
        return substitute(term, {name.symbol: value for name, value in self.definitions})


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


def _with_earlier_steps(task: Task, proofs: list[Proof], timeout: float) -> Verdict:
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
        verdict = _with_earlier_steps(Task(link.problem, f"step {len(proofs) + 1}"), proofs, timeout)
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

    def _declare(self, event: Event) -> None:
        scope, expanded = self.scope, self.document.expanded(event.text, event.start)
        try:
            reading = read(event.text) if expanded is None else read_typeset(expanded, self.source)
            if event.kind == "constants":
                self.scope = replace(scope, constants=(*scope.constants, *constants_of(reading)))
            else:
                assume = tuple(dict.fromkeys([*scope.assume, *assumptions_of(reading)]))
                self.scope = replace(scope, assume=assume, readings=(*scope.readings, reading))
        except ReadError as error:
            raise self.source.error(error.cause, error.position + event.start * (expanded is None)) from None

    def _display(self, event: Event) -> Iterator[_Link | Unread]:
        if not event.body:
            yield self._unread(event.start, event.end, event.text)
            return
        try:
            display = Display(event.body, event.text, self.source)
        except ReadError as error:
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
                has_other = any(piece.text == r"\in" for piece in chain.sides[0])
                yield self._unread(start, end, "it holds no comparison", blocking=has_other)

    def _chain(self, chain: Chain, is_conditional: bool) -> Iterator[_Link | Unread]:
        sides: list[Reading | ReadError] = []
        for side in chain.sides:
            try:
                reading = read_typeset(side, self.source)
                if not building.is_number(sole(reading)):
                    raise self.source.error("expected an expression", reading.parts[0].position)
                sides.append(reading)
            except ReadError as error:
                sides.append(error)
        for relation, left, right in zip(chain.relations, sides, sides[1:], strict=False):
            if isinstance(left, ReadError) or isinstance(right, ReadError):
                reason = next(side.cause for side in (left, right) if isinstance(side, ReadError))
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
        if relation.sign in (*DEFINING, "=:"):
            defined, value = sides[::-1] if relation.sign == "=:" else sides
            return self._define(defined, value, relation.position)
        claim = building.related(sides, [building.RELATIONS[TERMINALS[relation.sign][1]]])
        try:
            terms = [scope.expanded(term) for term in (claim, *scope.assume)]
            claim, *assume = harmonized(terms, [left, right, *scope.readings])
        except InputError as error:
            return Unread(line, line, str(error), blocking=True)
        name = relation.label or f"line-{line}"
        self.ids[name] += 1
        name += f"-{self.ids[name]}" * (self.ids[name] > 1)
        constants = scope.constants if claim.op == "lesssim" else ()
        return _Link(name, line, Problem(claim, tuple(assume), constants), is_conditional)

    def _define(self, name: Term, value: Term, position: int) -> Unread:
        value = self.scope.expanded(value)
        if name.op != "sym" or name.args or name.symbol in value.free or value.size > MAX_LENGTH:
            return self._unread(position, position, "only a variable can be defined, and not by itself")
        earlier = [(old, substitute(body, {name.symbol: value})) for old, body in self.scope.definitions]
        self.scope = replace(self.scope, definitions=(*earlier, (name, value)))
        return self._unread(position, position, "a definition, written out in later steps", blocking=False)
