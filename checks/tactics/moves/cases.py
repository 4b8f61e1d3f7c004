"""Case distinctions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from specbound.checks.tactics.algebra import (
    hypotheses,
    integers,
    lemmas,
    linear,
    normal_form,
    ring,
    scopes,
    signs,
)
from specbound.checks.tactics.analysis.goal_tree import Goal, Reduction
from specbound.checks.tactics.core.context import Context, PolyBound, relation_for
from specbound.checks.tactics.core.facts import Fact, Unjustified, by_cases
from specbound.checks.tactics.core.polynomials import ONE, Atom, Poly, single
from specbound.checks.tactics.core.readable import readable, readable_term
from specbound.theory.logic.terms import Term, node
from specbound.theory.syntax.printing import show

_PIECEWISE = ("min", "max", "abs")


def statement(goal: Goal) -> Term:
    return node(relation_for(goal.strict), 0, goal.poly.term)


def on(goal: Goal, condition: Term, decisive: bool = False) -> Reduction:
    formula, arms = statement(goal), list(scopes.arms(goal.ctx, condition))

    def finish(*bounds: PolyBound) -> PolyBound:
        pairs = zip(arms, bounds, strict=True)
        return goal.from_fact(
            by_cases(*[(case, ring.restate(ctx, b.fact, formula)) for (case, ctx), b in pairs])
        )

    return Reduction(
        [Goal.stated(ctx, formula) for _, ctx in arms],
        finish,
        f"by cases on whether {show(readable(condition))}",
        decisive,
    )


def given(goal: Goal, ctx: Context, note: str) -> Reduction:
    """The same goal in a context that knows more."""
    formula = statement(goal)
    return Reduction(
        [Goal.stated(ctx, formula)], lambda b: goal.from_fact(ring.restate(ctx, b.fact, formula)), note
    )


def _absurdity(ctx: Context) -> Fact | None:
    """`0 < 0`, where linear arithmetic or the sign oracle sees it."""
    for known in ctx.short_bounds:
        if known.relation != "eq" and (opposite := signs.bound(ctx, -known.poly, not known.strict)):
            return ring.conclude(ctx, node("lt", 0, 0), [(1, [known.fact]), (1, [opposite.fact])])
    return linear.contradiction(ctx)


def impossible(goal: Goal) -> Iterator[Reduction]:
    """No sample point meets the hypotheses, so this case may never arise."""
    if not goal.samples.size and (absurdity := _absurdity(goal.ctx)):
        fact = Fact(statement(goal), "absurd", [absurdity])
        yield Reduction([], lambda: goal.from_fact(fact), "this case cannot occur")


def _undecided(ctx: Context, atoms: Iterable[Atom]) -> Term | None:
    for atom in atoms:
        if atom.kind in _PIECEWISE:
            conditions = [condition for _, condition in normal_form.branches(atom.term)]
            if not any(signs.compare(ctx, condition) for condition in conditions):
                return conditions[0]
        elif atom.kind == "binomial":
            n, k = atom.term.args
            if not signs.compare(ctx, k <= n) and not signs.compare(ctx, n < k):
                return k <= n
    return None


def _on_each_branch(goal: Goal, atom: Atom, slope: Poly, rest: Poly) -> Reduction:
    ctx, formula, arguments = goal.ctx, statement(goal), atom.args
    values = (-arguments[0], arguments[0]) if atom.kind == "abs" else arguments

    def finish(*bounds: PolyBound) -> PolyBound:
        def branch(position: int, equation: Fact) -> Fact:
            return ring.conclude(ctx, formula, [(1, [bounds[position].fact])], [(-slope.term, equation)])

        return goal.from_fact(normal_form.over_branches(atom.term, branch))

    subgoals = [goal.like((slope * value + rest).tidy) for value in values]
    return Reduction(subgoals, finish, f"for each value that {show(readable_term(atom.term))} may have", True)


def each_branch(goal: Goal) -> Iterator[Reduction]:
    """`|x| <= y` is `x <= y` and `-x <= y`. That spares the samples a condition which is hard to meet."""
    for atom in reversed(goal.poly.atoms) if goal.ctx.unfolds_at_once else ():
        parts = goal.poly.linear_in(atom) if atom.kind in _PIECEWISE else None
        if parts and signs.bound(goal.ctx, parts[0] if atom.kind == "min" else -parts[0], False):
            yield _on_each_branch(goal, atom, *parts)
            return


def piecewise(goal: Goal) -> Iterator[Reduction]:
    condition = _undecided(goal.ctx, goal.poly.deep_atoms)
    if condition is not None:
        yield on(goal, condition, decisive=True)


def _blocked(ctx: Context, atom: Atom) -> Poly | None:
    """The argument whose unknown sign keeps this atom from being opened."""
    if atom.kind in ("pow", "sqrt", "log", "div"):
        argument = atom.args[1 if atom.kind == "div" else 0]
        if argument.value is None and not signs.strict_sign(ctx, argument):
            return argument
        if atom.kind == "pow" and argument.value == 0:
            return atom.args[1]
    return None


def promise(subgoal: Goal) -> PolyBound:
    """A subgoal's bound, to build on before it is found. It must be among the reduction's subgoals."""

    def derive(formula: Term) -> Fact:
        if subgoal.result is None:
            raise Unjustified("a subgoal was used but not proved")
        return ring.restate(subgoal.ctx, subgoal.result.fact, formula)

    return PolyBound(subgoal.poly, relation_for(subgoal.strict), derive)


def _with_lemma(goal: Goal, lemma: Goal) -> Iterator[Reduction]:
    if not lemma.hopeless:
        rest = given(goal, hypotheses.extend(goal.ctx, [promise(lemma).fact]), "")
        yield Reduction([lemma, *rest.subgoals], lambda _, bound: rest.finish(bound))


def _is_settled_at_zero(ctx: Context, poly: Poly) -> bool:
    """A variable that is zero is rewritten, but a sum that is zero stays."""
    return any(known.relation == "eq" and known.poly in (poly, -poly) for known in ctx.short_bounds)


def _unblock(goal: Goal, atoms: Iterable[Atom], decisive: bool) -> Iterator[Reduction]:
    ctx = goal.ctx
    argument = next((poly for atom in atoms if (poly := _blocked(ctx, atom)) is not None), None)
    if argument is None:
        return
    if signs.bound(ctx, argument, False):
        _, content, sums = argument.factors
        inner = [atom.poly for atom in argument.atoms if not sums or all(c > 0 for _, c in argument)]
        for part in [*[atom.poly for atom, _ in content], *inner, *[part for part, _ in sums], argument]:
            if (
                (signed := signs.sign(ctx, part))
                and not signed[1].strict
                and not _is_settled_at_zero(ctx, part)
            ):
                yield on(goal, signed[1].poly.term <= 0, decisive)
                return
    yield from _with_lemma(goal, goal.like(argument, True))
    yield from _with_lemma(goal, goal.like(argument, False))
    yield on(goal, argument.term <= 0)


def zero_bases(goal: Goal) -> Iterator[Reduction]:
    """A power or a root has a normal form once its base is known to be zero, or positive."""
    atoms = goal.poly.deep_atoms
    bodies = [atom.body for atom in atoms if atom.body]
    inner = [
        a
        for index, body in bodies
        for a in body.deep_atoms
        if a.args and index.term.symbol not in a.args[0].free
    ]
    yield from _unblock(goal, atoms, True)
    yield from _unblock(goal, [atom for atom in inner if atom.kind != "div"], False)
    # A base that varies with the index may have parameters that can vanish.
    for index, body in bodies:
        roots = [a.args[0] for a in body.deep_atoms if a.kind in ("pow", "sqrt") and a not in inner]
        for atom in [a for base in roots for a in base.atoms if index.term.symbol not in a.term.free]:
            if (signed := signs.sign(goal.ctx, atom.poly)) and not signed[1].strict:
                yield on(goal, signed[1].poly.term <= 0)
                return


def in_hypotheses(goal: Goal) -> Iterator[Reduction]:
    # A goal with no variables is here because the hypotheses must contradict one another.
    free = goal.poly.free or goal.ctx.symbols
    related = [known.poly for known in hypotheses.bounds(goal.ctx) if not known.poly.free.isdisjoint(free)]
    atoms = sorted({atom for poly in related for atom in poly.deep_atoms} - {*goal.poly.deep_atoms})
    condition = _undecided(goal.ctx, atoms)
    if condition is not None:
        yield on(goal, condition)
    yield from _unblock(goal, atoms, False)


def logarithms_of_hypotheses(goal: Goal) -> Iterator[Reduction]:
    """A comparison of two powers, such as `2^p <= 2`, says more about its exponents in logarithms."""
    known = hypotheses.bounds(goal.ctx)
    powers = [k for k in known if len(k.poly) == 2 and any(atom.kind == "exp" for atom in k.poly.atoms)]
    facts = []
    for logs in filter(None, (lemmas.logarithm(goal.ctx, k) for k in powers if k.relation != "eq")):
        numerator, content = logs.poly.cleared
        factor = signs.monomial_sign(goal.ctx, content) if content else None
        plain = (
            ring.divided(goal.ctx, numerator, factor[1], logs)
            if factor and factor[0] > 0 and factor[1].strict
            else logs
        )
        facts += [] if signs.bound(goal.ctx, plain.poly, plain.strict) else [plain.fact]
    if facts:
        yield given(goal, hypotheses.extend(goal.ctx, facts), "take logarithms in a hypothesis")


def on_larger_term(goal: Goal) -> Iterator[Reduction]:
    """With room to spare, a sum under a logarithm or a root is as good as its largest term."""
    sums = [atom.args[0] for atom in goal.poly.atoms if atom.kind in ("log", "base")]
    for inner in sums if goal.samples.signs(goal.poly).sum() > 0.7 * goal.samples.size else ():
        terms = [single(monomial) for monomial, coefficient in inner if coefficient > 0]
        for first, second in combinations(terms if len(terms) == len(inner) <= 3 else (), 2):
            if not goal.samples.direction(first - second):
                yield on(goal, first.term <= second.term)
                return


def _on_least_values(goal: Goal) -> Iterator[Reduction]:
    ctx = goal.ctx
    for atom in goal.poly.deep_atoms:
        if atom.kind == "sym" and integers.whole(ctx, atom.term):
            floors = [
                -rest for k in hypotheses.bounds(ctx) if (rest := (k.poly - atom.poly).value) is not None
            ]
            if floors and max(floors) < 4:
                yield on(goal, atom.term <= (ONE * max(floors)).term)


def on_signs(goal: Goal) -> Iterator[Reduction]:
    """Split at the least value of an integer, or where a variable or a logarithm changes sign."""
    ctx = goal.ctx
    yield from _on_least_values(goal)
    for atom in goal.poly.deep_atoms:
        pivot = atom.poly if atom.kind == "sym" else atom.args[0] - 1 if atom.kind == "log" else None
        if pivot is not None and not ((signed := signs.sign(ctx, pivot)) and signed[1].strict):
            if signed is None:
                yield on(goal, pivot.term <= 0)
            elif atom in goal.poly.atoms and len(goal.poly) <= 4:
                yield on(goal, signed[1].poly.term <= 0)
    for distinct in ctx.nonzeros:
        gap = normal_form.normalize(ctx, ring.gap_term(distinct.formula))
        if not gap.free.isdisjoint(goal.poly.free) and not signs.sign(ctx, gap):
            yield on(goal, gap.term <= 0)
