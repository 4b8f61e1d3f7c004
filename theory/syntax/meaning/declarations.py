"""How the facts change when a hypothesis or a sentence declares a symbol, or introduces it again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from specbound.theory.logic.sorts import FORMULA, Sort
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.meaning.building import Builder
from specbound.theory.syntax.meaning.ellipses import Progression, with_runs
from specbound.theory.syntax.meaning.facts import APPLIED, VALUE, Facts, Slot
from specbound.theory.syntax.meaning.inference import Evidence, Inference
from specbound.theory.syntax.meaning.known_sorts import slot_of
from specbound.theory.syntax.meaning.scope import NameScope
from specbound.theory.syntax.parsing.tree import Node, walk

_SHAPES = ("in_space", "has_shape")


def after_hypothesis(hypothesis: Node, scope: NameScope) -> Facts:
    """In a claim the first declaration of a symbol stands, and in a paper the latest."""
    facts, parts = scope.facts, list(_asserted(hypothesis))
    declarations = [part for part in parts if part.kind in ("sorted", "declares") or part.text in _SHAPES]
    functions = {stem for part in parts if (stem := _function_in(part))}
    subjects = [
        _symbol_of(part.args[0])
        for part in parts
        if part.kind in ("sorted", "compare")
        or part.kind == "operation"
        and part.text in (*_SHAPES, "integer")
    ]
    values = {
        each.label for each in subjects if each.kind == "sym" and not each.args and each.text == each.label
    }
    random = {
        name for part in parts if part.kind == "random" for each in part.args for name in _names_of(each)
    }
    stated = _stated_sorts(declarations, subjects, functions, scope)
    vectors = [(_symbol_of(part.args[0]), part) for part in declarations]
    mappings = [
        (part.args[0], premise.args[0])
        for part in declarations
        if part.kind == "declares" and len(part.args[0].args) == 2
        for premise in walk(part)
        if premise.kind == "takes"
    ]
    return replace(
        facts,
        declared={**stated, **facts.declared} if facts.is_strict else {**facts.declared, **stated},
        dimensions={**facts.dimensions, **_sizes(vectors, scope)},
        domains={**facts.domains, **_sizes(mappings, scope)},
        functions=facts.functions | functions,
        values=facts.values | (values - functions),
        random=facts.random | random,
        constant=facts.constant - random,
        seems_random=facts.seems_random - random,
    )


def _asserted(statement: Node) -> Iterator[Node]:
    """The parts of a statement that it asserts, if only under conditions."""
    if statement.kind in ("all", "forall", "implies"):
        for part in statement.args if statement.kind == "all" else statement.args[1:]:
            yield from _asserted(part)
    else:
        yield statement


def _symbol_of(node: Node) -> Node:
    return node.args[0] if node.kind == "component" else node


def _function_in(statement: Node) -> str:
    """The stem of the `f` in `f: A \\to B`, `f: real -> real` or `convex(f)`."""
    if statement.kind == "sorted":
        return statement.args[0].label if "->" in statement.text else ""
    value = statement.args[0] if statement.kind in ("declares", "operation") and statement.args else statement
    value = value.args[1] if value.kind == "lambda" else value if statement.kind == "declares" else statement
    return value.args[0].label if value.kind == "applied" and value is not statement else ""


def _names_of(value: Node) -> list[str]:
    """What `random(...)` makes random: a whole family, or one name such as `X_1`."""
    symbol = _symbol_of(value.args[2] if value.kind == "over" else value)
    symbol = symbol.args[0] if symbol.kind == "applied" else symbol
    if (symbol.kind, symbol.text) == ("opaque", "tuple"):
        return [name for part in symbol.args for name in _names_of(part)]
    if symbol.kind != "sym":
        return []
    return [symbol.label if symbol.args or "epsilon" in symbol.label else symbol.text]


def _stated_sorts(
    declarations: Sequence[Node], subjects: Sequence[Node], functions: set[str], scope: NameScope
) -> dict[Slot, Sort]:
    """The sorts of the subjects' values, and all those of the functions."""
    inference = Inference(scope.facts, scope.usage, {})
    inference.solve(declarations, {}, Evidence.RULES)
    values = {slot_of(subject) for subject in subjects if subject.kind != "bound"}
    names = {scope.names.spelled(stem) for stem in functions}
    return {
        slot: sort
        for slot, sort in inference.sorts.items()
        if slot in values or slot[0] in names or slot[0].partition("_of")[0] in names
    }


def _sizes(memberships: Iterable[tuple[Node, Node]], scope: NameScope) -> dict[str, Term]:
    """The fixed sizes that the memberships give: by a vector's name, and by a matrix's with its axis."""
    builder = Builder(scope.source, scope.facts, {})
    return {
        symbol.text if membership.text == "in_space" else f"{symbol.text} {axis}": builder.term(size)
        for symbol, membership in memberships
        if symbol.kind in ("sym", "applied") and membership.kind == "operation" and membership.text in _SHAPES
        for axis, size in enumerate(membership.args[1:])
        if all(part.kind != "bound" for part in walk(size))
    }


def after_words(
    names: Node, scope: NameScope, sort: str | None, random: bool | None, function: bool | None
) -> Facts:
    """None leaves a property as it was. What the elements of a set or a law are is left to the notation."""
    facts, symbols = scope.facts, list(_named(names, scope))
    heads = [symbol.args[0] if symbol.kind == "applied" else symbol for symbol in symbols]
    stems = frozenset(head.label for head in heads)
    if sort and sort not in ("set", "law"):
        slots = [(head.text, APPLIED, VALUE) for head in heads] if function else map(slot_of, symbols)
        facts = replace(
            facts, declared={**facts.declared, **dict.fromkeys(slots, sort.replace("event", FORMULA))}
        )
    if function:
        facts = replace(facts, functions=facts.functions | stems, values=facts.values - stems)
    elif sort or function is False:
        kept = facts.functions - stems if function is False else facts.functions
        facts = replace(facts, functions=kept, values=facts.values | stems)
    if random is None:
        return facts
    return replace(
        facts,
        random=facts.random | stems if random else facts.random - stems,
        constant=facts.constant - stems if random else facts.constant | stems,
        seems_random=facts.seems_random - stems,
    )


def _named(names: Node, scope: NameScope) -> Iterator[Node]:
    for part in with_runs(names.args, scope):
        with scope.binding([part.index] if isinstance(part, Progression) else []):
            symbol = _symbol_of(scope.expression(part.pattern if isinstance(part, Progression) else part))
        if symbol.kind == "operation" and (symbol.text == "pi" or symbol.label == "e"):
            symbol = Node("sym", symbol.position, text=symbol.label or "pi", label=symbol.label or "pi")
        if symbol.kind not in ("sym", "applied"):
            raise scope.source.error("expected the names of symbols", symbol.position)
        yield symbol


def without(stem: str, facts: Facts) -> Facts:
    """Without anything that was stated or inferred of the symbol, with or without indices."""
    names, name = facts.names, facts.names.spelled(stem)
    subscripted = (
        label for form, labels in names.usage.subscripts.items() if form.stem == stem for label in labels
    )
    related = {stem, name, f"{name}_up", f"{name}_of", *map(names.spelled, subscripted)}

    def other_sorts(sorts: Mapping[Slot, Sort]) -> dict[Slot, Sort]:
        return {slot: sort for slot, sort in sorts.items() if slot[0] not in related}

    def other_sizes(sizes: Mapping[str, Term]) -> dict[str, Term]:
        return {
            key: size
            for key, size in sizes.items()
            if key.split()[0] not in related and (name, 0) not in size.free
        }

    return replace(
        facts,
        declared=other_sorts(facts.declared),
        sorts=other_sorts(facts.sorts),
        domains=other_sizes(facts.domains),
        dimensions=other_sizes(facts.dimensions),
        functions=facts.functions - related,
        values=facts.values - related,
        random=facts.random - related,
        constant=facts.constant - related,
    )
