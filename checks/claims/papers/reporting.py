"""A LaTeX project from its main file to its report."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from specbound import InputError
from specbound._jobs import usable_jobs
from specbound.checks.claims.derivation_files.report import (
    CheckedStep,
    ContextEntry,
    FileReport,
    Unread,
    UsedPremise,
)
from specbound.checks.claims.papers.cache import Cache
from specbound.checks.claims.papers.checking import Checker, seconds_for_each
from specbound.checks.claims.papers.judging import Judgement
from specbound.checks.claims.papers.pool import Pool
from specbound.theory.logic.conventions import conclusion_of
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.documents.context import Paper, PaperFact, PaperStep, paper_of
from specbound.theory.syntax.documents.context.meanings import Meaning, Meanings, claims_under_braces
from specbound.theory.syntax.documents.source import Place, live_source
from specbound.theory.syntax.documents.structure import document_of
from specbound.theory.syntax.printing import show
from specbound.theory.syntax.source import ReadError

_RANGE = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?")


@dataclass(frozen=True)
class Selection:
    """The lines that `--only FILE[:FROM-TO]` names. With no file, all lines."""

    file: str = ""
    first: int = 0
    last: float = float("inf")

    def __contains__(self, place: Place) -> bool:
        return not self.file or place.file == self.file and self.first <= place.line <= self.last


def _selection(only: str | None, files: Sequence[str]) -> Selection:
    if only is None:
        return Selection()
    lines = _RANGE.fullmatch(only)
    name = lines[1] if lines else only
    endings = tuple(os.sep + os.path.normpath(name) + suffix for suffix in ("", ".tex"))
    found = [file for file in files if os.path.realpath(file) == os.path.realpath(name)]
    found = found or [file for file in files if os.path.abspath(file).endswith(endings)]
    if len(found) != 1:
        raise InputError(
            f"--only: {name} names {'several' if found else 'none'} of the files that were read: "
            f"{', '.join(found or files)}"
        )
    if lines and int(lines[2]) > int(lines[3] or lines[2]):
        raise InputError(f"--only: the lines {lines[2]}-{lines[3]} run backwards")
    return Selection(found[0], int(lines[2]), int(lines[3] or lines[2])) if lines else Selection(found[0])


class Project:
    """A paper that has been read. Nothing is searched until `check`. `seconds` sets the time of each step."""

    def __init__(
        self,
        path: Path,
        timeout: float,
        preambles: Sequence[Path] = (),
        only: str | None = None,
        seconds: float | None = None,
    ) -> None:
        source = live_source(path, preambles)
        self.path, self.timeout, self.selection = path, timeout, _selection(only, list(source.texts))
        document = document_of(source)
        self.paper: Paper = paper_of(document)
        self.displayed_relations = sum(len(math.links) for math in document.maths() if math.is_displayed)
        self.meanings = Meanings(self.paper)
        self._refuse_unreadable_comments()
        self.steps = [step for step in self.paper.steps if step.place in self.selection]
        self.checker = Checker(
            self.paper, self.meanings, self.steps, seconds or seconds_for_each(len(self.steps), timeout)
        )

    def _refuse_unreadable_comments(self) -> None:
        for fact in self.paper.context:
            if (
                fact.is_comment
                and fact.role == "hypothesis"
                and isinstance(error := self.meanings.of(fact), ReadError)
            ):
                where = ReadError(error.cause, fact.latex, error.position)
                raise InputError(
                    f"{fact.place.file}: "
                    + str(where).replace("(column ", f"(line {fact.place.line}, column ", 1)
                )

    def check(
        self,
        jobs: int | None,
        cache_folder: Path | None,
        assume_defined: bool,
        progress: Callable[[int, int], None],
    ) -> FileReport:
        pool, cache = Pool(usable_jobs(jobs), self.timeout), Cache(cache_folder)
        if not self.steps and not any(passage.blocking for passage in self.unread()):
            where = (
                " in those lines"
                if self.selection.file
                else r"; put relations in align, equation, gather, multline or \[ \]"
            )
            raise InputError(f"{self.path}: found no step{where}")
        for omission in () if self.paper.steps else self.paper.omissions:
            if "never closed" in omission.reason:
                raise InputError(f"{omission.place}: {omission.reason}")
        try:
            self.checker.run(pool, cache, assume_defined, progress)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None
        finally:
            pool.close()
        cache.prune()
        judged = ((step, self.checker.judgement(step.claim)) for step in self.steps)
        steps = tuple(self._checked(step, judgement) for step, judgement in judged if judgement)
        return FileReport(steps, self.unread(), self.context(), is_paper=True)

    def _formula(self, fact: PaperFact) -> str:
        meaning = self.meanings.of(fact)
        return (
            ", ".join(map(show, meaning.formulas))
            if isinstance(meaning, Meaning) and meaning.formulas
            else fact.latex.strip()
        )

    def _is_proved(self, fact: PaperFact) -> bool:
        """A claim counts only if all the claims beneath it do."""
        waiting, seen = [fact], {fact}
        for claim in waiting:
            judgement = self.checker.judgement(claim)
            if not claim.parts and (judgement is None or judgement.verdict.status != "proved"):
                return False
            beneath = [
                each
                for each in claim.parts or (judgement.used if judgement else ())
                if each.role == "claim" and each not in seen
            ]
            waiting += beneath
            seen.update(beneath)
        return True

    def _checked(self, step: PaperStep, judgement: Judgement) -> CheckedStep:
        uses = tuple(
            UsedPremise(
                *fact.place,
                self._formula(fact),
                fact.role == "claim" and self._is_proved(fact),
                fact.role,
                self._terms(fact),
            )
            for fact in (judgement.used if judgement.standing == "proved" else ())
        )
        return CheckedStep(
            step.id,
            step.place.line,
            judgement.verdict,
            file=step.place.file,
            uses=uses,
            provided=tuple(map(show, judgement.provided)),
            guesses=judgement.guesses,
            suggestion=_suggestion(judgement.suggested),
            latex=step.claim.latex,
            as_written=self._terms(step.claim)[0],
        )

    def _terms(self, fact: PaperFact) -> tuple[Term, ...]:
        meaning = self.meanings.of(fact)
        return meaning.formulas if isinstance(meaning, Meaning) else ()

    def _context_facts(self) -> list[PaperFact]:
        return [fact for fact in self.paper.context if fact.place in self.selection]

    def context_read(self) -> list[PaperFact]:
        facts = self._context_facts()
        return [fact for fact in facts if fact.is_comment or isinstance(self.meanings.of(fact), Meaning)]

    def context(self) -> tuple[ContextEntry, ...]:
        facts = self.context_read()
        return tuple(
            ContextEntry(*fact.place, fact.last_line, fact.role, self._formula(fact), self._terms(fact))
            for fact in facts
        )

    def unread(self) -> tuple[Unread, ...]:
        files = {
            file: number
            for number, file in enumerate(dict.fromkeys(step.place.file for step in self.paper.steps))
        }
        found = (each for each in self._unread() if Place(each.file, each.line) in self.selection)
        return tuple(sorted(found, key=lambda each: (files.get(each.file, -1), each.file, each.line)))

    def _unread(self) -> Iterator[Unread]:
        for place, last_line, reason, blocking in dict.fromkeys(self.paper.omissions):
            yield Unread(place.line, last_line, reason, blocking, place.file)
        for step in self.steps:
            if step in self.checker.refusals:
                yield _refused(step.claim, self.checker.refusals[step])
            for label in claims_under_braces(step.claim.links[0], is_first=step.previous is None):
                yield Unread(
                    step.place.line,
                    step.place.line,
                    f"the relation {label} under a brace is not checked",
                    True,
                    step.place.file,
                    "a relation under a brace",
                )
        for fact in self._context_facts():
            if not fact.is_comment and isinstance(error := self.meanings.of(fact), ReadError):
                yield _refused(fact, error)._replace(
                    blocking=fact.is_displayed,
                    cause=error.kind if fact.is_displayed else f"a {fact.role} in the text",
                )
        for fact in (fact for fact in self.paper.expressions if fact.place in self.selection):
            # What cannot be read as an expression may hold a relation of an unknown kind.
            error = self.meanings.of(fact)
            cause = f": {error.cause}" if isinstance(error, ReadError) else ""
            may_claim = bool(cause) or any(
                term.op in ("le", "lt", "ge", "gt", "eq") for term in self._terms(fact)
            )
            yield Unread(
                fact.place.line,
                fact.last_line,
                f"no comparison was found{cause}",
                may_claim,
                fact.place.file,
                "no comparison was found",
            )


def _suggestion(conditions: Sequence[Term]) -> str | None:
    """The comment that states them, unless one speaks of objects, whose names a comment may lack."""
    plain = [each.args[0] > 0 if each.op == "power_defined" else each for each in conditions]
    is_plain = all(is_scalar(each) and conclusion_of(each).op != "power_defined" for each in plain)
    return f"% assume: {', '.join(dict.fromkeys(map(show, plain)))}" if plain and is_plain else None


def _refused(fact: PaperFact, error: ReadError) -> Unread:
    return Unread(fact.place.line, fact.last_line, error.cause, True, fact.place.file, error.kind)
