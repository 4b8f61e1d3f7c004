"""The instance tests can fail: they notice small edits to each cited formula, except those listed here."""

from dataclasses import replace

import pytest

from specbound.checks.experiments import network_instances, sharp_instances, small_classes
from specbound.checks.experiments.instances import hypotheses_and_conclusion
from specbound.theory.logic.terms import as_term, node, var
from specbound.theory.syntax.printing import show
from specbound.theory.transformer.derivation import steps_in_brackets

CITED = {claim.name: (step, claim) for step in steps_in_brackets() for claim in step.cited}

# How many mutants of a formula pass its test, and why. docs/cross-checks.md explains the reasons.
SURVIVORS = {
    "frobenius-size": (1, "not drawn"),
    "svd-factors": (3, "true, not drawn"),
    "volume-bound": (4, "dimension, slack"),
    "cover-zero-class": (1, "not drawn"),
    "cover-product": (10, "dimension, slack"),
    "packing-member": (1, "not drawn"),
    "gaussian-concentration": (2, "slack"),
    "gaussian-disjoint": (1, "true"),
    "average-distance": (1, "slack"),
    "softmax-lipschitz": (3, "true"),
    "cover-start": (3, "true"),
    "cover-layer": (7, "built in"),
    "dudley": (13, "true, slack, built in"),
    "mcdiarmid": (3, "true"),
    "union-of-sides": (2, "true"),
    "basel": (2, "true"),
    "svd-order": (2, "true"),
    "truncation-spectral": (2, "true"),
    "cover-scores": (2, "slack, built in"),
    "softmax-jacobian": (2, "true, slack"),
    "massart": (3, "true"),
    "hoeffding": (8, "true, slack"),
    "chernoff": (1, "true"),
}

# Whether a term rises (1) or falls (-1) with each argument, where all are positive. A formula "rises" when it
# becomes easier to satisfy. Any other argument may do either (0).
DIRECTIONS = {
    **dict.fromkeys(("add", "mul", "min", "max"), (1, 1)),
    **dict.fromkeys(("sub", "div", "ge", "gt"), (1, -1)),
    **dict.fromkeys(("le", "lt", "implies"), (-1, 1)),
    **dict.fromkeys(("sqrt", "log", "exp", "lambda", "forall"), (1,)),
    "neg": (-1,),
    "pow": (1, 0),
    "sum": (1, -1, 1),
    "integral": (1, -1, 1),
}


def _argument_directions(term):
    if term.op == "mul" and _is_negative(term.args[0]):
        return 1, -1
    if term.op == "div" and _is_negative(term.args[0]):
        return 1, 1
    return DIRECTIONS.get(term.op, (0,) * len(term.args))


def _is_negative(term):
    if term.op in ("mul", "div"):
        return _is_negative(term.args[0])
    return term.op == "neg" or (term.op == "num" and term.value < 0)


def _own_edits(term, direction):
    """A rising term may only fall, and a falling one only rise. A dropped factor may do either."""
    if term.op == "num" and term.value:
        shrinks = direction * term.value > 0
        yield "constant", as_term(term.value / 2 if shrinks else term.value * 2)
    if term.op == "add" and direction >= 0:
        yield from (("summand", kept) for kept in term.args)
    if term.op == "sub" and direction <= 0:
        yield "summand", term.args[0]
    if term.op == "mul":
        yield from (("factor", kept) for kept, lost in (term.args, term.args[::-1]) if lost.op != "num")
    if term.op == "div" and term.args[1].op != "num":
        yield "factor", term.args[0]


def _edits(term, direction):
    """Each edit as its kind, the old subterm, the new subterm and the whole new term."""
    if term.op == "ge" and _is_a_range(term):
        # The 1 of `member[W, A] >= 1` stands for "true", and that of `d >= 1` for a range.
        for kind, old, new, edited in _edits(term.args[0], direction):
            yield kind, old, new, term.with_args([edited, term.args[1]])
        return
    for kind, new in _own_edits(term, direction):
        yield kind, term, new, new
    for position, (argument, own) in enumerate(zip(term.args, _argument_directions(term), strict=True)):
        if term.op == "implies" and position == 0:
            continue
        for kind, old, new, edited in _edits(argument, direction * own):
            whole = term.with_args([*term.args[:position], edited, *term.args[position + 1 :]])
            # A number alone does not say where it stands.
            yield (kind, term, whole, whole) if old.op == "num" else (kind, old, new, whole)


def mutants(claim):
    """By label, the claim with a hypothesis deleted, a constant doubled or halved, a summand or a factor
    dropped, its bound halved, or its inequality reversed."""
    hypotheses, conclusion = hypotheses_and_conclusion(claim)
    found = {}

    def add(label, hypotheses, conclusion):
        while label in found:
            label += "'"
        found[label] = replace(claim, hypotheses=tuple(hypotheses), conclusion=conclusion, definitions=())

    for position, hypothesis in enumerate(hypotheses):
        before, after = hypotheses[:position], hypotheses[position + 1 :]
        add(f"hypothesis: {show(hypothesis)}", [*before, *after], conclusion)
        for kind, old, new, edited in _edits(hypothesis, -1):
            add(f"{kind}: {show(old)} -> {show(new)}", [*before, edited, *after], conclusion)
    for kind, old, new, edited in _edits(conclusion, 1):
        add(f"{kind}: {show(old)} -> {show(new)}", hypotheses, edited)
    if conclusion.op in ("le", "ge") and not _is_a_range(conclusion):
        small, large = conclusion.args if conclusion.op == "le" else conclusion.args[::-1]
        add("halved", hypotheses, 2 * small <= large)
        add("reversed", hypotheses, node("ge", small, large))
    return found


def _is_a_range(formula):
    return formula.op in ("le", "ge", "lt", "gt") and any(side.op == "num" for side in formula.args)


def instance_test(step, claim):
    for module in (network_instances, sharp_instances):
        if step.id in module.STEP_IDS:
            return module.instance_test(claim)
    return small_classes.instance_test(claim)


def passes(test, claim):
    findings = test.run(claim)
    return findings.true > 0 and not findings.fault


@pytest.mark.parametrize("name", CITED)
def test_a_cited_formula_passes_and_its_mutants_do_not(name):
    step, claim = CITED[name]
    test = instance_test(step, claim)
    assert passes(test, claim)
    survivors = [label for label, mutant in mutants(claim).items() if passes(test, mutant)]
    allowed, _ = SURVIVORS.get(name, (0, ""))
    assert len(survivors) <= allowed, survivors


def test_the_docs_give_these_counts(pytestconfig):
    total = sum(len(mutants(claim)) for _, claim in CITED.values())
    noticed = total - sum(count for count, _ in SURVIVORS.values())
    page = (pytestconfig.rootpath / "docs" / "cross-checks.md").read_text(encoding="utf-8")
    assert f"{noticed} of the {total} mutants of the {len(CITED)} cited formulas" in " ".join(page.split())


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("chernoff", "hypothesis: 2*e <= margin"),
        ("chernoff", "constant: 2*e -> 1*e"),
        ("hoeffding", "summand: 2*L_loss*e + x -> x"),
        ("hoeffding", "constant: 2*n -> 4*n"),
        ("mcdiarmid", "constant: -2*n -> -4*n"),
    ],
)
def test_a_slip_in_a_tail_bound_is_false_on_an_instance(name, label):
    step, claim = CITED[name]
    assert instance_test(step, claim).run(mutants(claim)[label]).fault.startswith("false")


n, x, B_loss = map(var, ("n", "x", "B_loss"))


@pytest.mark.parametrize("exponent", [-2 * n * x**2 / B_loss**2, var("h") - 8 * n * x**2 / B_loss**2])
def test_hoeffding_needs_its_count_and_its_constant(exponent):
    step, claim = CITED["hoeffding"]
    wrong = replace(claim, conclusion=claim.conclusion.args[0] <= 2 * node("exp", exponent))
    assert instance_test(step, claim).run(wrong).fault.startswith("false")
