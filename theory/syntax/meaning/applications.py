"""Whether a letter before a bracket is a function or a factor, and what the well-known functions are."""

from __future__ import annotations

from specbound.theory.logic.sorts import MATRIX
from specbound.theory.syntax.meaning.facts import VALUE
from specbound.theory.syntax.meaning.scope import NameScope
from specbound.theory.syntax.meaning.usage import form_of, holds_arguments, needs_brackets
from specbound.theory.syntax.parsing.spellings import is_letter
from specbound.theory.syntax.parsing.tree import Node

# Before a bracket, these letters are far more often a function than a factor.
FUNCTION_LETTERS = (
    "f",
    "g",
    "h",
    "F",
    "o",
    "O",
    "Omega",
    "Theta",
    "Gamma",
    "Phi",
    "phi",
    "varphi",
    "psi",
    "zeta",
)
# These are as often one as the other.
_DOUBTFUL_LETTERS = ("sigma", "ell")
# And these nearly always name a number.
_PARAMETERS = ("alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "eta", "kappa", "lambda", "mu")
_ASYMPTOTIC = ("O", "o", "Omega", "Theta", "poly", "polylog")
# Everybody knows what these mean, so that an arbitrary function would be no counterexample.
_WELL_KNOWN = frozenset(
    {
        "sin",
        "cos",
        "tan",
        "cot",
        "arcsin",
        "arccos",
        "arctan",
        "asin",
        "acos",
        "atan",
        "erf",
        "erfc",
        "sign",
        "sgn",
    }
    | {
        "relu",
        "softmax",
        "sigmoid",
        "det",
        "diag",
        "kl",
        "tv",
        "mod",
        "round",
        "gcd",
        "lg",
        "log2",
        "log10",
        "vec",
    }
    | {"cbrt", "root", "pow", "conj", "inv", "dim", "entropy", "mean", "median", "std", "proj", "lim", "diff"}
)


def is_applied(item: Node, brackets: Node, scope: NameScope) -> bool:
    """Whether the symbol of `item` takes the round `brackets` as its arguments."""
    symbol = item.args[0]
    form, usage, stem = form_of(symbol), scope.usage, symbol.text
    if any(after.kind in ("transpose", "factorial") for after in item.args[1:]):
        return False
    if stem in scope.facts.functions or len(brackets.args[0].args[0].args) > 1:
        return True
    if stem.partition("_")[0] == "O" and not form.lower and stem not in scope.facts.values:
        # A sentence may speak of the sign itself, which makes it no factor.
        return True
    if scope.facts.declared.get((scope.names.spelled(stem), form.lower, VALUE)) == MATRIX:
        return False
    if stem in ("pi", "e", "e_rm") and not (form.lower or form.upper or scope.is_declared(stem)):
        return form in usage.functions and stem == "pi"
    is_factor = form in usage.factors or stem in scope.facts.values and form not in usage.functions
    if not is_letter(stem) and not (is_factor and needs_brackets(brackets)):
        return True
    is_needed = needs_brackets(brackets) or len(item.args) > 1
    if holds_arguments(brackets.args[0]) and len(item.args) == 1 or form in usage.functions:
        if is_factor:
            return _doubt(symbol, scope, is_function=not is_needed or brackets.text == "")
        return True
    if is_factor:
        return not is_needed and _doubt(symbol, scope, is_function=False)
    first = stem.partition("_")[0].rstrip("'")
    if not is_needed or first in FUNCTION_LETTERS and first != "F" or "_cal" in stem:
        if not scope.is_strict:
            scope.guess(stem, "function", f"{stem}(...) is read as a function")
        return True
    if (
        first in (*_DOUBTFUL_LETTERS, "F")
        or first not in _PARAMETERS
        and len(usage.bracketed.get(form, ())) > 1
    ):
        return _doubt(symbol, scope, is_function=True)
    scope.guess(stem, "factor", f"{stem}(...) is read as a product; declare {stem} if it is a function")
    return False


def _doubt(symbol: Node, scope: NameScope, is_function: bool) -> bool:
    stem = symbol.text
    if scope.is_strict:
        advice = f"write {stem}*(...) for a product, or declare the function, as in {stem}: real -> real"
        raise scope.source.ambiguous(
            f"the function {stem}", f"{stem} times the bracket", symbol.position, advice
        )
    kind, reading = ("function", "a function") if is_function else ("factor", "a product")
    scope.guess(stem, kind, f"{stem}(...) is read as {reading}")
    return is_function


def check_function(name: str, position: int, scope: NameScope) -> None:
    """Refuse O-notation, and note a function that has a meaning of which nothing is known here."""
    if name in scope.facts.functions or name in scope.bound:
        return
    first = name.partition("_")[0].rstrip("'")
    if first in _ASYMPTOTIC and (name == first or first != "Omega" or "tilde" in name):
        raise scope.source.unsupported("O-notation", position, r"write \lesssim, or name the constant")
    if first == "Gamma" or first.lower() in _WELL_KNOWN or not scope.is_strict and not is_letter(name):
        scope.lacks_laws(f"the function {first}", position)
    elif name.endswith("'") and (not scope.is_strict or name.rstrip("'") in scope.names.usage.names):
        scope.lacks_laws("a derivative", position)
    elif (
        name.endswith("_star")
        and name.removesuffix("_star") in scope.names.usage.names
        and not scope.is_strict
    ):
        scope.lacks_laws("a conjugate function", position)
