"""Facts that a goal's terms suggest: instances of lemmas and of quantified hypotheses, and their sums."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import combinations, islice

from specbound.checks.tactics.algebra import (
    atom_facts,
    hypotheses,
    normal_form,
    ring,
    sampling,
    scopes,
    signs,
    sum_forms,
)
from specbound.checks.tactics.analysis.patterns import Matcher
from specbound.checks.tactics.core import library, matching, subgoals
from specbound.checks.tactics.core.context import Context, remembered
from specbound.checks.tactics.core.facts import Fact, prefix
from specbound.checks.tactics.core.matching import Binding
from specbound.checks.tactics.core.operands import equates_objects
from specbound.checks.tactics.core.polynomials import Atom, Poly, raised, times
from specbound.theory.library.lemmas import all_lemmas, lemmas_on
from specbound.theory.logic.terms import (
    Symbol,
    Term,
    alike,
    apply,
    canonical,
    forall,
    function,
    node,
    substitute,
)

_RELATIONS = ("le", "lt", "ge", "gt", "eq")
# The library speaks of these, and is not loaded for a goal that has none.
_LIBRARY_SUBJECTS = frozenset(("sum", "product", "series", "factorial", "binomial"))
# The lemmas of this subject are about terms that samples can compute, and have a move of their own.
_FUNCTIONS = "functions"
_ALWAYS, _SOMETIMES, _NEVER = "always", "sometimes", "never"
_MAX_TERMS = 10
_MAX_BINDINGS = 400
_MAX_INSTANCES = 12
_MAX_SUMMED = 3
_WORK_PER_PREMISE = 5_000

Trigger = Sequence[Term]


@dataclass(frozen=True, eq=False)
class Suggestion:
    """A comparison, with its sides' difference. `prove` may fail: the premises were only sampled."""

    formula: Term
    gap: Poly
    note: str
    prove: Callable[[], Fact | None]
    # A premise that holds only in part of the region.
    condition: Term | None = None


def _outermost(term: Term) -> Iterator[Term]:
    """The subterms that are under no binder."""
    yield term
    for argument in term.args:
        if argument.op not in ("lambda", "forall"):
            yield from _outermost(argument)


def _is_unknown(atom: Atom) -> bool:
    return atom.kind in _LIBRARY_SUBJECTS or (atom.kind == "sym" and bool(atom.args))


class Surroundings:
    """The terms of a goal and of the hypotheses that share a symbol with it, written and normalized."""

    def __init__(self, ctx: Context, goal: Poly, only_written: bool = False) -> None:
        self.ctx, self._only_written = ctx, only_written
        related = [
            known.poly for known in hypotheses.bounds(ctx) if not known.poly.free.isdisjoint(goal.free)
        ]
        related.sort(key=lambda poly: -len(poly.free & goal.free) / len(poly.free))
        atoms = [atom for poly in [goal, *related] for atom in poly.deep_atoms]
        self.atoms = dict.fromkeys(atoms)
        self._written = [*ctx.effort.written, *[hypothesis.fact.formula for hypothesis in ctx.hypotheses]]
        self._by_head: dict[tuple[str, str], list[Term]] = {}

    def has(self, term: Term) -> bool:
        atoms = normal_form.normalize(self.ctx, term).deep_atoms
        return all(atom in self.atoms for atom in atoms if _is_unknown(atom))

    def headed(self, op: str, name: str = "") -> list[Term]:
        if (op, name) not in self._by_head:
            written = [part for formula in self._written for part in _outermost(formula)]
            normalized = [] if self._only_written else [atom.term for atom in self.atoms]
            terms = [term for term in [*written, *normalized] if term.op == op]
            terms = [
                term
                for term in terms
                if name in ("", term.name) and term.args and term.free <= self.ctx.symbols
            ]
            # Of the terms with one normal form, the first as written shows the most structure.
            by_value = {normal_form.normalize(self.ctx, term): term for term in reversed(terms)}
            distinct = [term for term in dict.fromkeys(terms) if term in by_value.values()]
            self._by_head[op, name] = list(islice(filter(self.has, distinct), _MAX_TERMS))
        return self._by_head[op, name]

    def _targets(self, pattern: Term, unknowns: frozenset[Symbol]) -> list[Term]:
        if pattern.op == "sym" and not pattern.args:
            return list(dict.fromkeys(index for term in self.headed("sym") for index in term.args))
        return self.headed(pattern.op, "" if pattern.symbol in unknowns else pattern.name)

    def bindings(self, trigger: Trigger, matcher: Matcher, binding: Binding) -> Iterator[Binding]:
        if not trigger:
            yield binding
        elif matcher.is_known(trigger[0], binding):
            if self.has(substitute(trigger[0], binding)):
                yield from self.bindings(trigger[1:], matcher, binding)
        else:
            for term in self._targets(trigger[0], matcher.unknowns):
                for extended in matcher.matches(trigger[0], term, binding):
                    yield from self.bindings(trigger[1:], matcher, extended)


def _located(ctx: Context, premise: Term) -> tuple[Context, Term, Callable[[Fact], Fact]]:
    """A premise as a formula in a context. All premises about one range share that context."""
    if premise.op not in ("forall", "implies"):
        return ctx, premise, lambda fact: fact
    bound, guards, body = prefix(premise)
    if len(bound) == 1 and [guard.op for guard in guards] == ["integer", "le", "le"]:
        low, high = guards[1].args[0], guards[2].args[1]
        if bound[0] not in low.free | high.free:
            span = sum_forms.between(ctx, "whole", low, high)
            inside = substitute(body, {bound[0]: span.index})
            if alike(premise, forall([span.index], [guard.formula for guard in span.premises], inside)):
                return span.ctx, inside, span.everywhere
    inner = scopes.opened(ctx, premise)
    return inner.ctx, inner.conclusion, inner.close


def _sampled(ctx: Context, premise: Term) -> str:
    inner, formula, _ = _located(ctx, premise)
    if formula.op not in _RELATIONS:
        return _ALWAYS if formula.op != "integer" or subgoals.evident(inner, formula) else _NEVER
    # Samples know nothing of a hypothesis that compares two members of a family.
    if matching.backwards(inner, formula):
        return _ALWAYS
    gap, relation = normal_form.normalize(inner, ring.gap_term(formula)), canonical(formula).op
    if gap.value is not None:
        return (
            _ALWAYS if {"eq": gap.value == 0, "le": gap.value >= 0, "lt": gap.value > 0}[relation] else _NEVER
        )
    points = sampling.samples(inner, gap)
    if not points.size:
        return _ALWAYS if subgoals.evident(inner, formula) else _NEVER
    signs_at = points.signs(gap)
    if relation == "eq":
        return _NEVER if signs_at.any() else _ALWAYS
    if (signs_at >= 0).all() and not (relation == "lt" and points.touch_zero(gap)):
        return _ALWAYS
    is_about_numbers = inner is ctx and not any(map(_is_unknown, gap.deep_atoms))
    return _SOMETIMES if is_about_numbers and (signs_at > 0).any() else _NEVER


def _holds(ctx: Context, premise: Term) -> str:
    """How often the premise holds at samples."""
    key: Hashable
    if premise.op != "forall":
        key, table = (_holds, premise), ctx.passing
    else:
        # Sampling a range is costly, and a case distinction seldom changes what holds for every index.
        scalars = {symbol for symbol in prefix(premise)[2].free if not symbol[1]}
        bearing = [each.fact for each in ctx.hypotheses if each.subjects <= scalars]
        key, table = (_holds, premise, ctx.universals, ctx.unfolded & scalars, *bearing), ctx.lasting
    if key not in table:
        table[key] = _sampled(ctx, premise)
    return table[key]


def _open_premises(ctx: Context, premises: Iterable[Term]) -> list[Term] | None:
    """None unless all the premises seem to hold, but for one at most that may hold."""
    doubtful = []
    for premise in premises:
        outcome = _holds(ctx, premise)
        doubtful += [premise] if outcome == _SOMETIMES else []
        if outcome == _NEVER or len(doubtful) > 1:
            return None
    return doubtful


@remembered(lambda fact: fact is not None)
def _proved(ctx: Context, premise: Term) -> Fact | None:
    inner, formula, close = _located(ctx, premise)
    with ctx.effort.setting(frugal=True):
        fact = subgoals.within(ctx, _WORK_PER_PREMISE, partial(subgoals.shallow, inner, formula))
    return fact and close(fact)


def _instances(
    around: Surroundings, fact: Fact, triggers: Iterable[Trigger], note: str
) -> Iterator[Suggestion]:
    ctx, (bound, premises, conclusion) = around.ctx, prefix(fact.formula)
    for trigger in triggers:
        # A lemma's trigger may have unknowns of its own, for parts that do not matter.
        spare = frozenset().union(*[pattern.free for pattern in trigger]) - fact.formula.free
        matcher = Matcher(ctx, spare | frozenset(bound))
        for binding in islice(around.bindings(trigger, matcher, {}), _MAX_BINDINGS):
            doubtful = _open_premises(ctx, (substitute(premise, binding) for premise in reversed(premises)))
            if doubtful is not None:
                formula = substitute(conclusion, binding)
                prove = partial(matching.specialize, fact, binding, partial(_proved, ctx))
                yield Suggestion(
                    formula, normal_form.normalize(ctx, ring.gap_term(formula)), note, cache(prove), *doubtful
                )


@lru_cache(maxsize=1024)
def _hypothesis_triggers(formula: Term) -> list[Trigger]:
    """The smallest sets of members of families that between them hold all the bound variables."""
    bound, _, conclusion = prefix(formula)
    if (
        conclusion.op not in _RELATIONS
        or equates_objects(conclusion)
        or not bound
        or any(arity for _, arity in bound)
    ):
        return []
    members = [
        term for term in _outermost(conclusion) if term.op == "sym" and term.free & {*bound} and term.args
    ]
    members = list(dict.fromkeys(members))[:6]
    found: list[Trigger] = []
    for size in (1, 2, 3):
        for chosen in combinations(members, size):
            covers = frozenset().union(*[member.free for member in chosen]) >= {*bound}
            if covers and not any({*smaller} <= {*chosen} for smaller in found):
                found.append(chosen)
    return found


def _summed(ctx: Context, atom: Atom) -> Iterator[Suggestion]:
    """What is known of a factor of the summand, times the other factors, and added up."""
    span, limits = sum_forms.range_of(ctx, atom.term), sum_forms.whole_limits(ctx, atom.term)
    body = normal_form.normalize(span.ctx, apply(atom.term.args[0], span.index))
    if len(body) != 1 or limits is None:
        return
    summand = body.lead[0]
    for known in dict.fromkeys(
        each for factor, _ in summand for each in atom_facts.about(span.ctx, factor) or ()
    ):
        varying = known.poly.grouped(lambda part: span.index.symbol in part.term.free)
        for inner in varying if known.relation != "eq" and len(known.poly) > 1 else ():
            cofactor = times(summand, raised(inner, -1))
            if not inner or any(
                exponent < 0 and (part, exponent) not in summand for part, exponent in cofactor
            ):
                continue
            if signed := signs.monomial_sign(span.ctx, cofactor) if cofactor else (1, ring.UNIT):
                each = ring.product_bound(span.ctx, known, signed[1])
                whole = atom.term.with_args([function(span.index, each.poly.term), *atom.term.args[1:]])
                weak = ring.restate(span.ctx, each.fact, node("le", 0, each.poly.term))
                fact = sum_forms.law("nonnegative", whole, *limits, span.everywhere(weak))
                gap = normal_form.normalize(ctx, whole)
                yield Suggestion(fact.formula, gap, "adding up a bound on each term", partial(_given, fact))


def _given(fact: Fact) -> Fact:
    return fact


def _unknown_sums(atoms: Iterable[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.kind == "sum" and atom.body is None]


def _from_library(around: Surroundings, relations: Sequence[str]) -> Iterator[Iterable[Suggestion]]:
    if any(atom.kind in _LIBRARY_SUBJECTS for atom in around.atoms):
        on_functions = {entry.name for entry in lemmas_on(_FUNCTIONS)}
        for name, entry in all_lemmas().items():
            is_suited = entry.triggers and entry.conclusion.op in relations and name not in on_functions
            if is_suited and around.ctx.effort.may_use(name):
                yield _instances(around, library.lemma(name), entry.triggers, f"by {entry.title}")


def _added_up(around: Surroundings) -> Iterator[Iterable[Suggestion]]:
    """The hypotheses added up over each range, and then what bounds or relates the sums that this brings."""
    ctx = around.ctx
    first = [each for atom in _unknown_sums(around.atoms) for each in islice(_summed(ctx, atom), _MAX_SUMMED)]
    brought = dict.fromkeys(atom for each in first for atom in each.gap.atoms if atom not in around.atoms)
    around.atoms |= brought
    yield first
    for atom in _unknown_sums(brought):
        yield (
            each
            for each in _summed(ctx, atom)
            if all(part in around.atoms for part in _unknown_sums(each.gap.atoms))
        )
    if first:
        yield from _from_library(around, ["eq"])


def _all_suggestions(around: Surroundings) -> Iterator[Iterable[Suggestion]]:
    ctx = around.ctx
    for fact in ctx.universals:
        yield _instances(around, fact, _hypothesis_triggers(fact.formula), "an instance of a hypothesis")
    for atom in _unknown_sums(around.atoms) if ctx.universals else ():
        yield _summed(ctx, atom)
    yield from _from_library(around, _RELATIONS)


def about_functions(ctx: Context, goal: Poly) -> Iterator[Suggestion]:
    """The library's bounds on the powers, exponentials and logarithms of a goal."""
    around = Surroundings(ctx, goal)
    for entry in lemmas_on(_FUNCTIONS):
        if entry.triggers and ctx.effort.may_use(entry.name):
            found = _instances(around, library.lemma(entry.name), entry.triggers, f"by {entry.title}")
            yield from islice(found, _MAX_INSTANCES)


def _is_news(suggestion: Suggestion, known: set[tuple[Poly, str]]) -> bool:
    gap, relation = suggestion.gap, canonical(suggestion.formula).op
    implying = {(gap, relation), (gap, "lt"), (gap, "eq"), (-gap, "eq")}
    return gap.value is None and known.isdisjoint(implying)


def widening(ctx: Context, goal: Poly) -> list[Surroundings]:
    """Where normal forms have multiplied the sums, and with them the matches, the written ones come first."""
    written, everything = Surroundings(ctx, goal, only_written=True), Surroundings(ctx, goal)
    is_crowded = len(_unknown_sums(everything.atoms)) > 2 and (
        2 <= len(written.headed("sum")) <= len(everything.headed("sum")) - 2
    )
    return [written, everything] if is_crowded else [everything]


def suggestions(around: Surroundings, by_adding_up: bool = False) -> list[Suggestion]:
    """Comparisons that are not among the hypotheses and do not hold trivially."""
    ctx = around.ctx
    if not any(_is_unknown(atom) and not atom.is_explicit for atom in around.atoms):
        return []
    known, found = {(each.poly, each.relation) for each in hypotheses.bounds(ctx)}, []
    for source in (_added_up if by_adding_up else _all_suggestions)(around):
        for suggestion in islice((each for each in source if _is_news(each, known)), _MAX_INSTANCES):
            found.append(suggestion)
            if suggestion.condition is None:
                known.add((suggestion.gap, canonical(suggestion.formula).op))
    return found
