"""Proofs that a series converges, and its value where it is geometric, exponential or telescopes."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from specbound.checks.tactics.algebra import integers, normal_form, sum_forms
from specbound.checks.tactics.analysis import calculus, integrals, majorants
from specbound.checks.tactics.core import matching, subgoals
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import Fact, axiom
from specbound.checks.tactics.core.library import lemma
from specbound.checks.tactics.core.polynomials import raised, single
from specbound.theory.logic.terms import Term, TermLike, alike, apply, as_term, function, node, substitute

# A series may be compared with one whose terms fall at one of these rates.
_RATES = (2, Fraction(3, 2))
_FACTORS = (1, 4, 100)


def _by_lemma(ctx: Context, name: str, **values: TermLike) -> Fact | None:
    if not ctx.effort.may_use(name):
        return None
    symbols = {
        (symbol, int(as_term(value).op == "lambda")): as_term(value) for symbol, value in values.items()
    }
    return matching.specialize(lemma(name), symbols, lambda premise: subgoals.shallow(ctx, premise))


class _Series:
    def __init__(self, ctx: Context, term: Term) -> None:
        self.ctx, (self.summand, self.start) = ctx, term.args
        self.span = sum_forms.between(ctx, "onwards", self.start, self.start)
        self.index = self.span.index
        self.body = normal_form.normalize(self.span.ctx, apply(self.summand, self.index))

    def varies(self, term: Term) -> bool:
        return self.index.symbol in term.free

    def ratios(self) -> Iterator[Term]:
        """What the ratio of neighbouring terms may be, if it is constant."""
        if len(self.body) != 1:
            return
        (monomial, coefficient), following = self.body.lead, apply(self.summand, self.index + 1)
        ratio = normal_form.normalize(self.span.ctx, following).shifted(raised(monomial, -1)) * (
            1 / coefficient
        )
        if not self.varies(ratio.tidy.term):
            yield ratio.tidy.term
        elif (
            len(powers := [atom for atom, _ in monomial if self.varies(atom.term)]) == 1
            and powers[0].kind == "pow"
        ):
            yield powers[0].term.args[0]

    def at_start(self, term: Term) -> Term:
        return substitute(term, {self.index.symbol: self.start})

    def bounds(self) -> Iterator[Term]:
        """Guesses at a bound on the partial sums, from primitives that may vanish at infinity."""
        first = apply(self.summand, self.start)
        if (exact := integrals.antiderivative(self.span, self.body)) is not None:
            yield first - apply(exact, self.start)
        if (exact := integrals.antidifference(self.span, self.body)) is not None:
            yield -apply(exact, self.start)
        for below in majorants.below(self.span, -self.body, self.start, self.start + 1):
            if (primitive := integrals.antiderivative(self.span, below)) is not None:
                yield self.at_start(-below.term) + apply(primitive, self.start)

    def rewritten(self, known: Fact | None, prove: subgoals.Attempt, law: str = "congruence") -> Fact | None:
        """Summability, from that of an equal or a larger summand with the same start."""
        whole = integers.whole(self.ctx, self.start)
        if not known or not whole:
            return None
        values = {"f": self.summand, "g": known.formula.args[0], "a": self.start}
        return calculus.by_axiom(self.ctx, f"summable_{law}", prove, whole, known, **values)


def _from_hypotheses(series: _Series, depth: float) -> Iterator[Fact | None]:
    ctx, prove = series.ctx, subgoals.at_depth(min(depth, 1))
    for known in [fact for fact in ctx.facts.values() if fact.formula.op == "summable"]:
        f, start = known.formula.args
        moved = calculus.by_axiom(ctx, "summable_start", prove, f=f, a=start, b=series.start)
        yield moved if alike(f, series.summand) else None
        yield series.rewritten(moved, prove)
        yield series.rewritten(moved, prove, "dominated")


def _from_bounds_on_terms(series: _Series) -> Iterator[Fact | None]:
    """By comparison with the bound that a hypothesis puts on each member of a family."""
    ctx, member = series.ctx, series.body.atom
    if member is None or member.kind != "sym":
        return
    for known in matching.instances(series.span.ctx, member.term):
        formula = matching.rising(known.formula)
        if formula.op not in ("le", "lt") or formula.args[0] is not member.term:
            continue
        if member.term.symbol not in (large := formula.args[1]).free:
            larger = ctx.prover(ctx, node("summable", function(series.index, large), series.start), 0)
            yield series.rewritten(larger, subgoals.shallow, "dominated")


def _by_parts(series: _Series, depth: float) -> Fact | None:
    """A combination of summable terms, with what does not depend on the index as their weights."""
    ctx, groups = series.ctx, series.body.grouped(lambda atom: series.varies(atom.term))
    whole = integers.whole(ctx, series.start)
    if (
        not whole
        or () in groups
        or (len(groups) == 1 and all(weight.value == 1 for weight in groups.values()))
    ):
        return None
    mixture = None
    for inner, weight in groups.items():
        g = function(series.index, single(inner).term)
        part = ctx.prover(ctx, node("summable", g, series.start), depth)
        if part is None:
            return None
        before, share = (mixture, 1) if mixture else (part, 0)
        values: dict[str, TermLike] = {
            "f": before.formula.args[0],
            "g": g,
            "u": share,
            "v": weight.term,
            "a": series.start,
        }
        mixture = axiom("summable_linear", whole, before, part, **values)
    return series.rewritten(mixture, subgoals.evident)


def _attempts(series: _Series, depth: float) -> Iterator[Fact | None]:
    ctx, f, start, prove = series.ctx, series.summand, series.start, subgoals.at_depth(depth)
    yield from _from_hypotheses(series, depth)
    yield from (_by_lemma(ctx, "geometric-summable", f=f, a=start, q=ratio) for ratio in series.ratios())
    yield _by_parts(series, depth)
    yield from _from_bounds_on_terms(series)
    for base in _exponential_bases(series):
        known = _by_lemma(ctx, "exponential-summable", x=base)
        moved = known and calculus.by_axiom(
            ctx, "summable_start", _given(known), f=known.formula.args[0], a=0, b=start
        )
        yield series.rewritten(moved, subgoals.shallow)
    if depth < 1:
        return
    for bound in series.bounds():
        yield calculus.by_axiom(ctx, "summable_bounded", prove, f=f, a=start, b=start, c=bound)
    if depth >= 2 and not series.body.free - {series.index.symbol}:
        for rate in _RATES:
            for factor in _FACTORS:
                g = function(series.index, factor / (series.index - start + 1) ** rate)
                if subgoals.shallow(series.span.ctx, abs(series.body.term) <= apply(g, series.index)):
                    yield series.rewritten(ctx.prover(ctx, node("summable", g, start), 1), prove, "dominated")


def _given(known: Fact) -> subgoals.Attempt:
    return lambda ctx, formula: known if alike(formula, known.formula) else subgoals.evident(ctx, formula)


def _exponential_bases(series: _Series) -> Iterator[Term]:
    """The x for which the summand may be `x^k / k!`."""
    k, ctx = series.index, series.span.ctx
    if any(atom.kind == "factorial" for atom in series.body.atoms):
        power = normal_form.normalize(ctx, series.body.term * node("factorial", k))
        yield normal_form.normalize(series.ctx, substitute(power.term, {k.symbol: as_term(1)})).term


def summable(ctx: Context, formula: Term, depth: float) -> Fact | None:
    if depth < 0:
        return None
    with ctx.effort.setting(may_induct=False):
        return next(filter(None, _attempts(_Series(ctx, formula), depth)), None)


@remembered()
def value(ctx: Context, term: Term) -> Fact | None:
    """An equation that gives the series in closed form."""
    series, (f, start) = _Series(ctx, term), term.args
    for ratio in series.ratios():
        if equation := _by_lemma(ctx, "geometric-series", f=f, a=start, q=ratio):
            return equation
    for base in _exponential_bases(series):
        if equation := _by_lemma(ctx, "exponential-series-onwards", f=f, a=start, x=base):
            return equation
    primitive = integrals.antidifference(series.span, series.body)
    if primitive is None:
        return None
    tail = function(series.index, -apply(primitive, series.index))
    roomy = 4 * (1 + start**2) * abs(apply(tail, start))
    return _by_lemma(ctx, "series-telescoped", f=f, g=tail, a=start, d=roomy)
