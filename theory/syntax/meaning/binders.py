"""The terms of sums, suprema and means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from zlib import crc32

from specbound.theory.logic import objects
from specbound.theory.logic.sorts import MATRIX, POINT, REAL, VECTOR, Sort, law_of, set_of
from specbound.theory.logic.terms import (
    Term,
    apply,
    as_term,
    eq,
    forall,
    fresh_name,
    function,
    integer,
    node,
    substitute,
    subterms,
    var,
)
from specbound.theory.syntax.meaning.arithmetic import Misfit, a, alike, quotient, sort
from specbound.theory.syntax.meaning.domains import INDEX_LETTERS
from specbound.theory.syntax.meaning.facts import Guess
from specbound.theory.syntax.meaning.known_sorts import slot_of
from specbound.theory.syntax.meaning.symbols import LAW, PARTIAL_OUTCOME, Symbols
from specbound.theory.syntax.parsing.tree import Node, walk

_STATING = ("exists", "every")


def limits_of(written: Node, variable: Node, builder: Symbols, body: Term | None = None) -> list[Term]:
    """One limit for an endless range, and otherwise two."""
    limits = [builder.term(limit, REAL) for limit in written.args]
    if not limits:
        return [as_term(1), _unwritten_count(variable, body, builder)]
    if written.text == "run":
        # `1, \dots, n` has a member, but `2, \dots, n` and `1, \dots, n - 1` may be empty.
        low, high = limits
        is_counted = low.op == "num" and low.value <= 1 and high.op == "sym"
        builder.imply(integer(low), integer(high), *([high >= low] if is_counted else []))
    return limits


def _unwritten_count(variable: Node, body: Term | None, builder: Symbols) -> Term:
    """`\\sum_i x_i^2` runs over the entries of x."""
    entries = (
        []
        if body is None
        else [term for term in subterms(body) if term.op == "entry" and term.args[1].name == variable.text]
    )
    counts = {builder.facts.dimensions.get(term.args[0].name) for term in entries} - {None}
    if len(counts) == 1 and (count := counts.pop()) is not None:
        return count
    if builder.facts.is_strict:
        cause = "give the index and both limits, as in _{k=1}^{n}"
        raise builder.source.error(cause, variable.position, "a range that is not written")
    builder.lacks_laws("a range that is not written", variable.position)
    count = var(builder.facts.names.unused("count_" + variable.text))
    builder.imply_count(count)
    return count


def within(variable: Node, elements: Node, builder: Symbols) -> list[Term]:
    member = builder.term(variable)
    if elements.kind == "range":
        low, *high = limits_of(elements, variable, builder)
        return [integer(member), low <= member, *(member <= limit for limit in high)]
    collection = _set(variable, elements, builder)
    return (
        _conjuncts(apply(collection.args[0], member))
        if collection.op == "such_that"
        else [node("member", member, collection)]
    )


def optimality(chosen: Term, optimizer: Node, builder: Symbols) -> list[Term]:
    """`x = \\arg\\min_{z \\in S} f(z)`, or with `\\in`: x lies in S, and no member does better."""
    written, elements, inside = optimizer.args
    with builder.binding(written, inside) as variable:
        value, conditions = builder.term(inside, REAL), within(written, elements, builder)
    alike(chosen, variable, "compare")
    at_chosen = {variable.symbol: chosen}
    best = substitute(value, at_chosen)
    # What is chosen may mention a symbol that has the bound variable's name.
    rival = var(
        fresh_name(
            variable.name, best.free.union(chosen.free, *[each.free - variable.free for each in conditions])
        ),
        sort(variable),
    )
    at_rival = {variable.symbol: rival}
    is_best = node("le" if optimizer.text == "argmin" else "ge", best, substitute(value, at_rival))
    premises = [substitute(condition, at_rival) for condition in conditions]
    return [
        *(substitute(condition, at_chosen) for condition in conditions),
        forall([rival], premises, is_best),
    ]


def _conjuncts(formula: Term) -> list[Term]:
    if formula.op == "and":
        return [part for half in formula.args for part in _conjuncts(half)]
    return [] if formula.op == "eq" and formula.args[0] is formula.args[1] else [formula]


def _set(variable: Node, elements: Node, builder: Symbols) -> Term:
    wanted = set_of(builder.sorts.get(slot_of(variable), REAL))
    collection = builder.term(elements, wanted)
    if sort(collection) != wanted:
        raise Misfit(f"{variable.text} ranges over {a(wanted)}, and this is {a(sort(collection))}")
    return collection


def over(expression: Node, builder: Symbols, wanted: Sort | None) -> Term:
    written, elements, inside = expression.args
    name = expression.text
    with builder.binding(written, inside) as variable:
        if name == "independent_family":
            body = function(builder.outcome, _at_every_outcome([inside], builder)[0])
        else:
            body = (
                builder.formula(inside)
                if name in _STATING
                else builder.term(inside, wanted if name == "sum" else None)
            )
    each = function(variable, body)
    if (
        name in ("product", "supremum", "infimum", "argmin", "argmax", "integral", "improper_integral")
        and sort(body) != REAL
    ):
        if name != "product" or sort(body) != MATRIX:
            raise Misfit(f"this operator takes real numbers, and got {a(sort(body))}")
    elif name == "sum" and sort(body) not in (REAL, VECTOR, MATRIX):
        raise Misfit(f"a sum takes real numbers, vectors or matrices, and got {a(sort(body))}")
    if elements.kind == "range":
        limits = limits_of(elements, written, builder, body)
        is_reversed = bool(elements.label) and name == "sequence"
        if not is_reversed and (counted := _counted(name, each, limits, builder)) is not None:
            return counted
        if len(limits) == 2 and name in ("supremum", "infimum"):
            builder.imply(*map(integer, limits), limits[1] >= limits[0])
        endless = node("such_that", function(variable, node("and", integer(variable), limits[0] <= variable)))
        collection = node("range", *limits) if len(limits) == 2 else endless
    else:
        collection = _set(written, elements, builder)
    if name == "every":
        return node("not", objects.over("exists", collection, variable, node("not", body)))
    # In a paper, a body that does not show its variable is short for one that depends on it.
    is_abbreviated = not builder.facts.is_strict and body.free and variable.symbol not in body.free
    if (
        name in ("exists", "has_supremum", "has_infimum")
        or name in ("supremum", "infimum")
        and not is_abbreviated
        or name == "sum"
        and sort(body) == REAL
    ):
        return node("set_sum" if name == "sum" else name, collection, each)
    # An operator without laws is an unknown function of the graph of its body.
    what = {"sum": "this sum of vectors", "product": "this product", "sequence": "a list as one value"}
    builder.lacks_laws(what.get(name, name.replace("_", " ")), expression.position)
    pair = var(builder.facts.names.unused("pair"), POINT)
    is_pair = eq(pair, builder.unknown_function("tuple", [variable, body], POINT))
    graph = node("such_that", function(pair, objects.over("exists", collection, variable, is_pair)))
    result = sort(variable) if "arg" in name else POINT if name == "sequence" else sort(body)
    return builder.unknown_function(name + "_down" * (elements.label == "down"), [graph], result)


def _counted(name: str, each: Term, limits: Sequence[Term], builder: Symbols) -> Term | None:
    """The operators that take their limits as they are."""
    is_real = name != "independent_family" and sort(each.args[0]) == REAL
    if len(limits) == 1:
        return node("series", each, *limits) if name == "sum" and is_real else None
    if name == "independent_family":
        return node(name, _law(builder), each, *limits)
    if name == "sequence" and is_real and limits[0] is as_term(1):
        builder.opaque += [] if builder.facts.is_strict else ["a list as one value"]
        return node("vector_of", each, limits[1])
    if name == "sum" or name in ("product", "integral") and is_real:
        return node(name if is_real else "total", each, *limits)
    return None


def _law(builder: Symbols) -> Term:
    return var(LAW, law_of(POINT))


def _averaged(
    bodies: Sequence[Node], builder: Symbols, is_event: bool = False, wanted: Sort | None = None
) -> list[Term]:
    builder.mean_depth += 1
    try:
        return [builder.formula(body) if is_event else builder.term(body, wanted) for body in bodies]
    finally:
        builder.mean_depth -= 1


def _at_every_outcome(bodies: Sequence[Node], builder: Symbols) -> list[Term]:
    outer, builder.outcomes = builder.outcomes, {}
    try:
        return _averaged(bodies, builder)
    finally:
        builder.outcomes = outer


def mean(expression: Node, builder: Symbols, wanted: Sort | None) -> Term:
    subject, given, *bodies = expression.args
    name, outer_outcomes, outer_variables = expression.text, builder.outcomes, dict(builder.variables)
    is_event = [_is_event(part, builder) for part in given.args]
    conditions = [part for part, event in zip(given.args, is_event, strict=True) if event]
    try:
        law, outcome = _subject(expression, builder, [part for part in given.args if part not in conditions])
        terms = _averaged(bodies, builder, name == "probability", wanted if name == "expectation" else None)
        events = _averaged(conditions, builder, is_event=True)
    finally:
        builder.outcomes, builder.variables = outer_outcomes, outer_variables
    allowed = {"expectation": (REAL, VECTOR, MATRIX), "variance": (REAL,), "covariance": (REAL,)}.get(name)
    for term in terms:
        if allowed and sort(term) not in allowed:
            raise Misfit(f"the {name} takes {a(allowed[0])}, and got {a(sort(term))}")
    symbols = frozenset().union(*[term.free for term in (*terms, *events)])
    running = (each for each in outer_variables.values() if each.name not in (*INDEX_LETTERS, "t"))
    is_of_a_variable = any(each.symbol in symbols for each in running)
    if outcome.symbol not in symbols and is_of_a_variable and not builder.facts.is_strict:
        # As in the supremum of a mean over functions, whose argument is not written.
        builder.lacks_laws("a mean of a bound variable", expression.position)
        result = sort(terms[0]) if name == "expectation" else REAL
        return builder.unknown_function(f"{name}_of", [law, *terms, *events], result)
    if builder.facts.is_strict and outcome.symbol not in symbols:
        advice = "assume random(X) of each random value X"
        builder.guesses.append(Guess("", "constant", f"nothing under this {name} is random; {advice}"))
    if not events:
        return node(name, law, *(function(outcome, term) for term in terms))
    if name not in ("expectation", "probability"):
        raise builder.source.unsupported(f"a {name} given an event", expression.position)
    event = events[0] if len(events) == 1 else node("and", events[0], _all(events[1:]))
    part = (
        node("and", terms[0], event)
        if name == "probability"
        else objects.scale(node("indicator", event), terms[0])
    )
    return quotient(objects.over(name, law, outcome, part), objects.over("probability", law, outcome, event))


def _all(events: Sequence[Term]) -> Term:
    return events[0] if len(events) == 1 else node("and", events[0], _all(events[1:]))


def _is_event(condition: Node, builder: Symbols) -> bool:
    symbol = condition.args[0] if condition.kind == "component" else condition
    if symbol.kind == "sym":
        return builder.sorts.get(slot_of(symbol)) == "formula"
    return condition.kind in ("compare", "all", "combined") or condition.text in (
        "member",
        "not",
        "or",
        "exists",
        "in_space",
    )


def _subject(expression: Node, builder: Symbols, given: Sequence[Node]) -> tuple[Term, Term]:
    """The law and the variable of a mean. The builder is left ready for its body."""
    subject, position = expression.args[0], expression.position
    if subject.kind == "drawn":
        if given:
            raise builder.source.unsupported("a condition under a named law", position)
        return _drawn(subject, builder)
    law = _law(builder)
    if subject.args or given:
        builder.lacks_laws("a conditional mean" if given else "a mean under another law", position)
        is_informed = bool(given) or subject.label == "time"
        description = [*subject.args, *given]
        parameters = [builder.term(part) for part in _parameters(description, builder)]
        outcomes = list(dict.fromkeys([builder.outcome, *builder.outcomes.values()])) if is_informed else []
        law = builder.unknown_function(
            _law_name(description, builder), [*parameters, *outcomes], law_of(POINT)
        )
    named = set(subject.text.split())
    random = {
        node.label
        for part in expression.args[1:]
        for node in walk(part)
        if node.kind == "sym" and builder.is_random(node)
    }
    if builder.facts.is_strict and (missing := named - random - set(builder.facts.random)):
        cause = f"{min(missing)} is not random; assume random({min(missing)})"
        raise builder.source.error(cause, position, "sorts")
    others = random - named
    derived = set() if builder.facts.is_strict else others - builder.facts.drawn
    if not named or not others or others == derived and builder.facts.drawn <= named:
        builder.outcomes = {}
        return law, builder.outcome
    if not builder.facts.is_strict:
        builder.lacks_laws("a partial mean", position)
    outcome = var(builder.facts.names.unused(f"{PARTIAL_OUTCOME}{builder.mean_depth + 1}"), POINT)
    outcomes_after = dict(builder.outcomes) | dict.fromkeys(named, outcome)
    for stem in derived:
        # What is not drawn by itself may depend on both outcomes.
        before = builder.outcomes.get(stem, builder.outcome)
        outcomes_after[stem] = builder.unknown_function(
            "redrawn_" + _word("_".join(sorted(named))), [before, outcome], POINT
        )
    builder.outcomes = outcomes_after
    return law, outcome


def _drawn(subject: Node, builder: Symbols) -> tuple[Term, Term]:
    written, *variables = subject.args
    sorts = [builder.sorts.get(slot_of(variable), REAL) for variable in variables]
    is_tuple = len(variables) > 1
    outcome = (
        var(builder.facts.names.unused(f"draw{builder.mean_depth + 1}"), POINT)
        if is_tuple
        else var(variables[0].text, sorts[0])
    )
    law = builder.term(written, law_of(sort(outcome)))
    if sort(law) != law_of(sort(outcome)):
        raise Misfit(f"expected {a(law_of(sort(outcome)))}, and got {a(sort(law))}")
    for place, variable in enumerate(variables):
        part = builder.unknown_function(f"part{place + 1}", [outcome], sorts[place]) if is_tuple else outcome
        builder.variables = {**builder.variables, variable.label: part}
        if variable.text in builder.facts.random or variable.text in builder.facts.seems_random:
            builder.opaque += [] if builder.facts.is_strict else [f"the law of {variable.text}"]
    return law, outcome


def _parameters(description: Sequence[Node], builder: Symbols) -> list[Node]:
    """What a law depends on besides the letters that name it: their indices, and the limits of lists."""
    found: list[Node] = []
    for part in description:
        part = part.args[0] if part.kind == "component" else part
        if part.kind == "over":
            found += part.args[1].args
        elif part.kind == "sym" and (builder.is_random(part) or "_cal" in part.text or part.args):
            found += part.args
        else:
            found.append(part)
    return found


def _law_name(description: Sequence[Node], builder: Symbols) -> str:
    """Laws that are described differently get different names."""
    heads = [part.args[0] if part.kind == "component" else part for part in description]
    if all(head.kind in ("sym", "bound") for head in heads):
        return f"{LAW}_" + _word("_".join(head.text for head in heads if head.text not in "ijknt") or "at")
    outline = " ".join(
        f"{node.kind} {node.text}"
        for head in heads
        for node in walk(head.args[2] if head.kind == "over" else head)
    )
    return f"{LAW}_{crc32(outline.encode()):08x}"


def _word(name: str) -> str:
    return re.sub("'", "_prime", name)[:60]
