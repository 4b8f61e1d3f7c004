"""In a paper, a part whose notation has no reading is kept whole, as an unknown quantity named by its
spelling.

The rest of its formula can then still be checked. The part counts as opaque, so it supports no
counterexample.
"""

from zlib import crc32

from specbound.theory.syntax.meaning.scope import NameScope
from specbound.theory.syntax.meaning.usage import Form
from specbound.theory.syntax.parsing.mentions import mentions
from specbound.theory.syntax.parsing.tree import Node, is_variable, shape_of, walk
from specbound.theory.syntax.source import ReadError

# The label of an atom is this sign and then the stems inside it.
ATOM = "#"
# The notation that may be kept whole, by the words in its refusal, and what the quantity is then called.
# O-notation and an infinity are not here: two of them that look alike need not be equal, or be numbers.
_NAMES = {
    "an ellipsis with": "dots", "an ellipsis whose": "dots", "an ellipsis among": "dots", "a limit": "limit",
    "derivative": "derivative", "a gradient": "gradient",
    "a matrix written out": "array", "compound function": "value",
    "a dot in place": "function", "with an arrow": "function", "a function with a superscript": "value",
    "a bound variable with": "bound", "a condition in": "given",
    "a minimizer": "minimizer", "a collection": "list",
    "this number of arguments": "mean", "on the sign of": "mean",
    "an integral": "integral", "a mark on": "marked",
    "an indicator as": "indicator", "a range that is not": "extreme",
    "a power of this set": "space", "a tensor": "space", "a named quantity": "quantity",
}  # fmt: skip


def atom(tree: Node, refusal: ReadError, scope: NameScope) -> Node:
    """The tree as an unknown function of its variables. Raises the refusal if it cannot be kept whole."""
    name = next((name for words, name in _NAMES.items() if words in refusal.kind), None)
    if refusal.kind == "infinity" and tree.kind == "row" and tree.args[0].args[0].text in ("P", "E"):
        name = "mean"
    stems = mentions(tree)
    is_unbounded = any(
        node.kind == "symbol" and node.text.partition("_")[0] in ("O", "o") or node.text == "plusminus"
        for node in walk(tree)
    )
    if scope.is_strict or name is None or is_unbounded:
        raise refusal
    scope.lacks_laws(refusal.kind, tree.position)
    letters = {node.label for node in walk(tree) if is_variable(node) and node.text in stems}
    written = {node.label for node in walk(tree) if node.kind == "symbol"} | stems
    bound = {name for name in written if scope.names.spelled(name) in scope.bound}
    functions = {
        name for name in letters if Form(name) in scope.usage.bracketed or name in scope.facts.functions
    }
    variables = [
        scope.variable(name, tree.position) for name in sorted(letters - functions - {"e", "pi"} | bound)
    ]
    spelling = f"{name}_{crc32(repr(shape_of(tree)).encode()):08x}"
    return Node("sym", tree.position, tuple(variables), spelling, " ".join([ATOM, *sorted(stems)]))
