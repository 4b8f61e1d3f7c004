"""Terms, claims and problems from text."""

from collections.abc import Iterable

from lark.exceptions import UnexpectedInput, VisitError

from specbound.theory.problem import Problem
from specbound.theory.reading import building, plain
from specbound.theory.reading.source import Source
from specbound.theory.terms import Term


def _read(text: str) -> list[Term]:
    source = Source(text)
    try:
        parts = plain.Builder(source).transform(plain.parser().parse(text))
    except UnexpectedInput as error:
        raise source.error("syntax error", error.pos_in_stream) from None
    except VisitError as error:
        raise error.orig_exc from None
    if len(parts) != 1 or not isinstance(parts[0].content, Term):
        raise source.error("expected one formula, not a list", 0)
    return [parts[0].content]


def read_term(text: str) -> Term:
    (term,) = _read(text)
    if not building.is_number(term):
        raise Source(text).error("expected an expression, not a statement", 0)
    return term


def read_claim(text: str) -> Term:
    (term,) = _read(text)
    if building.is_number(term):
        raise Source(text).error("expected a claim such as a <= b", len(text))
    return term


def read_problem(claim: str, assume: Iterable[str] = (), constants: Iterable[str] = ()) -> Problem:
    formulas = [link for text in assume for link in building.conjuncts(read_claim(text))]
    return Problem(read_claim(claim), tuple(formulas), tuple(constants))
