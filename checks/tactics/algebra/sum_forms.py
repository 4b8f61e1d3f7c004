"""Normal forms and signs of sums, products and integrals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

from specbound.checks.tactics.algebra import hypotheses, integers, normal_form, ring, signs
from specbound.checks.tactics.core import subgoals
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import Fact, assumed, axiom, chain, combine, instantiate, introduce
from specbound.checks.tactics.core.polynomials import Atom, Poly, single, total
from specbound.theory.logic.terms import (
    Term,
    alike,
    apply,
    as_term,
    eq,
    forall,
    function,
    integer,
    node,
)

_UNROLLED_TERMS = 40


@dataclass(frozen=True)
class Range:
    """A new variable between two limits, and the context in which it lies there."""

    ctx: Context
    index: Term
    premises: Sequence[Fact]

    def everywhere(self, fact: Fact) -> Fact:
        formula = forall([self.index], [premise.formula for premise in self.premises], fact.formula)
        return introduce(formula, self.premises, fact)


@remembered()
def _range(ctx: Context, kind: str, low: Term, high: Term) -> Range:
    index = ctx.fresh("k" if kind == "whole" else "t")
    conditions = {
        "whole": [integer(index), low <= index, index <= high],
        "onwards": [integer(index), low <= index],
        "closed": [low <= index, index <= high],
        "half-open": [low < index, index <= high],
        "open": [low < index, index < high],
    }
    premises = [assumed(condition) for condition in conditions[kind]]
    return Range(hypotheses.extend(ctx, premises, [index.symbol]), index, premises)


def between(ctx: Context, kind: str, low: Term, high: Term) -> Range:
    """`kind` is "whole" for the integers from `low` to `high`, "onwards", "closed", "half-open" or "open"."""
    return _range(ctx, kind, low, high) or _range.__wrapped__(ctx, kind, low, high)  # type: ignore[attr-defined]


def range_of(ctx: Context, term: Term) -> Range:
    return between(ctx, "half-open" if term.op == "integral" else "whole", *term.args[1:])


def whole_limits(ctx: Context, term: Term) -> tuple[Fact, Fact] | None:
    low, high = (integers.whole(ctx, limit) for limit in term.args[1:])
    return (low, high) if low and high else None


def law(name: str, term: Term, *premises: Fact, **values: Term) -> Fact:
    """An axiom about this sum, product or integral."""
    return axiom(f"{term.op}_{name}", *premises, f=term.args[0], a=term.args[1], b=term.args[2], **values)


def peeled(ctx: Context, term: Term, end: str) -> Fact | None:
    """The equation that takes off the "first" or the "last" term, if there is one."""
    limits, nonempty = whole_limits(ctx, term), signs.compare(ctx, term.args[1] <= term.args[2])
    return law(end, term, *limits, nonempty) if limits and nonempty else None


def _atom(ctx: Context, term: Term, span: Range) -> Poly:
    atom = ctx.effort.atom(term, args=tuple(normal_form.normalize(ctx, limit) for limit in term.args[1:]))
    if atom.body is None and not any(arity for _, arity in term.free):
        body = normal_form.normalize(span.ctx, apply(term.args[0], span.index))
        if all(inner.kind == "sym" or inner.is_explicit for inner in body.deep_atoms):
            atom.body = span.ctx.effort.atom(span.index), body
    return atom.poly


def normalize_integral(ctx: Context, original: Term) -> normal_form.Opened:
    """The integrand stays as written, since its normal form may not be continuous at the lower limit."""
    term, _, derive = normal_form.with_normal_arguments(ctx, original)
    explicit = not any(arity for _, arity in term.free) and original not in ctx.effort.opening
    if not explicit:
        return normal_form.opaque(ctx, original)
    with ctx.effort.inside(original):
        return _atom(ctx, term, range_of(ctx, term)), derive


def _split(
    ctx: Context, term: Term, span: Range, body: Poly, limits: tuple[Fact, Fact]
) -> normal_form.Opened:
    """A sum is split over the monomials of its body, and what does not depend on the index comes out."""
    low, high = term.args[1:]
    groups = body.grouped(lambda atom: span.index.symbol in atom.term.free) or {(): body}
    counted = signs.compare(ctx, low <= high + 1) if () in groups else None

    def summed(inner: Term) -> Term:
        return node("sum", function(span.index, inner), low, high)

    pieces = [(outer, single(inner).term) for inner, outer in groups.items()]
    count = normal_form.normalize(ctx, high - low + 1)
    sums = [
        count if counted and inner.op == "num" else _atom(ctx, summed(inner), span) for _, inner in pieces
    ]
    value = total(outer * part for (outer, _), part in zip(pieces, sums, strict=True))
    ctx.doubts += () in groups and bool(body) and not counted

    def derive() -> Fact:
        parts = [outer.term * inner for outer, inner in pieces]
        pointwise = normal_form.equal(span.ctx, apply(term.args[0], span.index), reduce(add, parts))
        g = function(span.index, pointwise.formula.args[1])
        equations = [(as_term(1), law("congruence", term, *limits, span.everywhere(pointwise), g=g))]
        for position, (outer, inner) in enumerate(pieces):
            if position:
                g = function(span.index, parts[position])
                equations.append(
                    (as_term(1), law("add", summed(reduce(add, parts[:position])), *limits, g=g))
                )
            equations.append((as_term(1), law("scale", summed(inner), *limits, c=outer.term)))
            if counted and inner.op == "num":
                equations.append((outer.term, law("constant", summed(inner), *limits, counted, c=inner)))
        return ring.conclude(ctx, eq(term, value.term), equations=equations)

    return value, derive


def _cut(ctx: Context, term: Term, limits: tuple[Fact, Fact], after: Term) -> Fact | None:
    whole, (low, high) = integers.whole(ctx, after), term.args[1:]
    started = whole and signs.compare(ctx, low <= after + 1)
    within = started and signs.compare(ctx, after <= high)
    return (
        law("split", term, *limits, whole, started, within, c=after) if whole and started and within else None
    )


def _requested_cut(ctx: Context, term: Term, limits: tuple[Fact, Fact], high: Poly) -> Fact | None:
    if high in ctx.cuts:
        is_the_part_cut_off = not normal_form.normalize(ctx, ctx.cuts[high] + 1 - term.args[1])
        return None if is_the_part_cut_off else _cut(ctx, term, limits, ctx.cuts[high])
    for family, index in ctx.singled_out.items():
        ctx.doubts += family in term.args[0].free
        if family in term.args[0].free and signs.compare(ctx, term.args[1] <= index):
            is_last = high == normal_form.normalize(ctx, index)
            return peeled(ctx, term, "last") if is_last else _cut(ctx, term, limits, index)
    return None


def normalize(ctx: Context, original: Term) -> normal_form.Opened:
    term, (low, high), with_limits = normal_form.with_normal_arguments(ctx, original)
    limits = whole_limits(ctx, term)
    if limits is None or original in ctx.effort.opening:
        return normal_form.doubtful(ctx, original)
    length = (high - low).value
    if length is not None and length < 0:
        empty = signs.compare(ctx, term.args[2] < term.args[1])
        value, derive = normal_form.rewritten(ctx, law("empty", term, *limits, *filter(None, [empty])))
    elif length is not None and length < _UNROLLED_TERMS and (equation := peeled(ctx, term, "last")):
        value, derive = normal_form.rewritten(ctx, equation)
    elif empty := signs.compare(ctx, term.args[2] < term.args[1]):
        value, derive = normal_form.rewritten(ctx, law("empty", term, *limits, empty))
    elif equation := _requested_cut(ctx, term, limits, high):
        value, derive = normal_form.rewritten(ctx, equation)
    else:
        # A later case may show that the range is empty.
        ctx.doubts += ctx.unfolds_at_once and not signs.compare(ctx, term.args[1] <= term.args[2] + 1)
        with ctx.effort.inside(original):
            span = range_of(ctx, term)
            doubts = span.ctx.doubts
            body = normal_form.normalize(span.ctx, apply(term.args[0], span.index))
            ctx.doubts += span.ctx.doubts != doubts
            value, derive = (_split if term.op == "sum" else _product)(ctx, term, span, body, limits)
    return value, derive if term is original else lambda: chain(with_limits(), derive())


def _product(
    ctx: Context, term: Term, span: Range, body: Poly, limits: tuple[Fact, Fact]
) -> normal_form.Opened:
    g, raw = function(span.index, body.term), apply(term.args[0], span.index)
    equation = law(
        "congruence", term, *limits, span.everywhere(normal_form.equal(span.ctx, raw, body.term)), g=g
    )
    tidied = equation.formula.args[1]
    counted = span.index.symbol not in body.free and signs.compare(ctx, term.args[1] <= term.args[2] + 1)
    if counted:
        return normal_form.rewritten(
            ctx, chain(equation, law("constant", tidied, *limits, counted, c=body.term))
        )
    return _atom(ctx, tidied, span), lambda: equation


def sign(ctx: Context, term: Term, strict: bool) -> Fact | None:
    """That the term is nonnegative, or positive, because its body is."""
    # What is known of the body may mention this very sum, and each range would open another.
    question = node("le", 0, term)
    if question in ctx.effort.opening:
        return None
    with ctx.effort.inside(question):
        return _sign(ctx, term, strict)


def _sign(ctx: Context, term: Term, strict: bool) -> Fact | None:
    span, (low, high) = range_of(ctx, term), term.args[1:]
    body = apply(term.args[0], span.index)
    weak = signs.compare(span.ctx, node("le", 0, body))
    if weak is None:
        return None
    if term.op == "integral":
        zero = term.with_args([function(span.index, 0), low, high])
        needed = [subgoals.evident(ctx, node("integrable", *t.args)) for t in (zero, term)]
        ordered = signs.compare(ctx, low <= high)
        if strict or not ordered or not all(needed):
            return None
        above = law("le", zero, *filter(None, needed), span.everywhere(weak), g=term.args[0])
        return combine(
            node("le", 0, term), above, equations=[(1, law("constant", zero, ordered, c=as_term(0)))]
        )
    limits = whole_limits(ctx, term)
    if limits is None:
        return None
    positive = signs.compare(span.ctx, node("lt", 0, body))
    if term.op == "product" and positive:
        return law("positive", term, *limits, span.everywhere(positive))
    nonempty = positive and signs.compare(ctx, low <= high)
    if positive and nonempty:
        start = combine(low <= low)
        first = instantiate(span.everywhere(positive), [low], [limits[0], start, nonempty])
        part = law("term_le", term, *limits, limits[0], start, nonempty, span.everywhere(weak), j=low)
        return combine(node("lt", 0, term), first, part)
    return None if strict else law("nonnegative", term, *limits, span.everywhere(weak))


def neighbours(ctx: Context, atom: Atom) -> Iterator[Fact]:
    """Equations with the sums or products that have the same body and one term more or less."""
    summand, low, high = atom.term.args
    for other in list(ctx.effort.atoms.values()):
        if (
            other.kind != atom.kind
            or not alike(other.term.args[0], summand)
            or not other.term.free <= ctx.symbols
        ):
            continue
        shifts = [
            normal_form.normalize(ctx, b - a).value
            for a, b in zip((low, high), other.term.args[1:], strict=True)
        ]
        longer = {
            (0, 1): (other, "last"),
            (0, -1): (atom, "last"),
            (-1, 0): (other, "first"),
            (1, 0): (atom, "first"),
        }
        for shift, (whole, end) in longer.items():
            if list(shift) == shifts and (equation := peeled(ctx, whole.term, end)):
                yield equation
