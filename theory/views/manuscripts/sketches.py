"""A short proof in words, from a claim's outline.

A formula is stated only with all that it is proved under. One that would need too much context is left out,
and what its own proof uses is named in its place.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from specbound.theory.logic.hints import Cases, Have, Hint, Induct, Use
from specbound.theory.logic.statement import Claim
from specbound.theory.logic.terms import Term, eq, var
from specbound.theory.syntax.latex.formulas import Style, Typesetter, display
from specbound.theory.views.manuscripts.references import listed_together
from specbound.theory.views.manuscripts.rewording import as_printed, facts_used, for_any_kind, is_sign
from specbound.theory.views.manuscripts.sentences import inline_list, layer_body

# Rules of the kernel that a written proof would name. The others, such as x*y > 0, go without saying.
_RULES = {
    **dict.fromkeys(["sum_le", "sum_congruence", "product_congruence"], "termwise comparison"),
    **dict.fromkeys(["log_le", "log_lt"], r"monotonicity of $\log$"),
    "power_le": "monotonicity of powers",
    "exp_le": r"monotonicity of $\exp$",
    "exp_tangent": r"$1 + x \le e^x$",
    "log_tangent": r"$\log x \le x - 1$",
    "integral_le": "monotonicity of the integral",
    "integral_antiderivative": "the fundamental theorem of calculus",
    "sum_telescope": "telescoping",
    "sum_reverse": "reversing the sum",
    "previous": "induction",
}
_MOST_FORMULAS = 5
_MOST_CONDITIONS = 4
_MOST_VALUES = 3


class Sketcher:
    """Sketches the proofs of one step, and says each of its intermediate results once.

    `references` has the LaTeX that refers to each claim that is stated somewhere, or to the lemma in whose
    proof it stands. `helpers` are the step's own claims that are not stated. `is_standing` tells the
    hypotheses that hold throughout the document.
    """

    def __init__(
        self,
        setter: Typesetter,
        width: float,
        references: Mapping[str, str],
        helpers: Iterable[Claim],
        is_standing: Callable[[Term], bool],
    ) -> None:
        self._setter, self._width, self._references = setter, width, references
        self._helpers = {claim.name: claim for claim in helpers}
        self._is_standing = is_standing
        self._said: set[Term] = set()
        self._formulas_left, self._own_reference = _MOST_FORMULAS, ""
        self.printed: list[Term] = []

    def proof(self, claims: Sequence[Claim], own_reference: str = "") -> str:
        """One proof for claims that are stated together. It is empty if the prover needed no hint."""
        self._formulas_left, self._own_reference = _MOST_FORMULAS, own_reference
        if len(claims) == 1:
            return " ".join(self._sentences(claims[0]))
        steps = [text for claim in claims for text in self._helper_sentences(claim.proof, claim)]
        reasons = self._reasons([hint for claim in claims for hint in claim.proof], with_values=False)
        return " ".join([*steps, *_ending("The claims follow", reasons, bool(steps))])

    def _sentences(self, claim: Claim) -> Iterator[str]:
        pending: list[Hint] = []
        has_steps = False
        for hint in claim.proof:
            said = list(self._helper_sentences([hint], claim))
            yield from said
            if isinstance(hint, Induct | Cases):
                yield from [f"Use {reasons}."] if (reasons := self._reasons(pending)) else []
                yield self._branches(hint, claim)
                return
            own = ""
            if isinstance(hint, Have) and not is_sign(hint.formula):
                own = self._statement(hint.formula, [], [*pending, *hint.proof])
            if own:
                yield own
            pending = [] if own else [*pending, hint]
            has_steps = has_steps or bool(said or own)
        yield from _ending("The claim follows", self._reasons(pending), has_steps)

    def _branches(self, hint: Induct | Cases, claim: Claim) -> str:
        def by(hints: Sequence[Hint]) -> str:
            is_said = any(name in self._helpers for name in facts_used(hints))
            return self._reasons(hints) or ("the above" if is_said else "direct computation")

        if isinstance(hint, Induct):
            index = self._inline(var(claim.conclusion.name))
            return f"Induct on {index}. The start holds by {by(hint.base)}; the step, by {by(hint.step)}."
        condition = self._inline(hint.condition)
        if by(hint.then) == by(hint.otherwise):
            return f"Whether or not {condition}, the claim holds by {by(hint.then)}."
        return f"If {condition}, the claim holds by {by(hint.then)}; otherwise, by {by(hint.otherwise)}."

    def _helper_sentences(self, hints: Iterable[Hint], user: Claim) -> Iterator[str]:
        """The unstated claims that the hints rest on, in the order of their proofs."""
        for name in facts_used(hints):
            helper = self._helpers.get(name)
            if helper is None or helper.conclusion in self._said or is_sign(helper.conclusion):
                continue
            yield from self._helper_sentences(helper.proof, user)
            conditions = [fact for fact in helper.hypotheses if fact not in user.hypotheses]
            conditions = [fact for fact in conditions if not self._is_standing(fact)]
            conditions += [
                eq(each.symbol, each.value) for each in helper.definitions if each not in user.definitions
            ]
            is_routine = helper.conclusion.size < 6 or any(each.op == "implies" for each in conditions)
            if not is_routine and (text := self._statement(helper.conclusion, conditions, helper.proof)):
                yield text

    def _statement(self, formula: Term, conditions: Sequence[Term], proof: Sequence[Hint]) -> str:
        body = layer_body(formula)
        printed = as_printed(formula if body is None else body)
        given = for_any_kind(list(map(as_printed, conditions)))
        is_brief = len(given) <= _MOST_CONDITIONS and all(self._is_narrow(fact, 0.6) for fact in given)
        is_trivial = len(printed.args) == 2 and printed.args[0] is printed.args[1]
        if is_trivial or formula in self._said or not (self._formulas_left and is_brief):
            return ""
        if not self._is_narrow(printed, 1.6):
            return ""
        reasons = self._reasons(proof)
        self._said.add(formula)
        self._formulas_left -= 1
        self.printed += [printed, *given]
        clauses = [f"if {inline_list(self._setter, given)}, then"] if given else []
        clauses += [f"by {reasons},"] if reasons else []
        clauses += [] if body is None else [r"in every layer $\ell$,"]
        earlier = (self._helpers[name].conclusion for name in facts_used(proof) if name in self._helpers)
        opening = " ".join(clauses) or ("hence" if self._said.intersection(earlier) else "we have")
        opening = opening[0].upper() + opening[1:]
        if self._is_narrow(printed, 0.4):
            return f"{opening} {self._inline(printed)}."
        return f"{opening}\n{display([self._setter.box(printed)], self._width, '.')}\n"

    def _reasons(self, hints: Iterable[Hint], with_values: bool = True) -> str:
        """What the hints use. A lemma that is used at one set of values is named with them."""
        found: dict[str, set[str]] = {}
        for use, is_direct in self._uses(hints, set()):
            name = str(use.fact)
            reference = self._references.get(name) or _RULES.get(name)
            if reference and reference != self._own_reference:
                # A fact is stated in words, and a proof's variables are its own.
                is_shown = with_values and is_direct and reference.startswith(("Lemma", "Theorem", "("))
                found.setdefault(reference, set()).add(self._values(use) if is_shown else "")
        reasons = [each + ("".join(values) if len(values) == 1 else "") for each, values in found.items()]
        return listed_together(reasons, list(self._references.values())) if reasons else ""

    def _uses(
        self, hints: Iterable[Hint], opened: set[str], is_direct: bool = True
    ) -> Iterator[tuple[Use, bool]]:
        """A use is direct unless it stands in a helper or under a binder, with variables of its own."""
        for hint in hints:
            if isinstance(hint, Use) and isinstance(hint.fact, str):
                helper = self._helpers.get(hint.fact)
                if helper is None:
                    yield hint, is_direct
                elif not (
                    helper.conclusion in self._said or helper.name in opened or is_sign(helper.conclusion)
                ):
                    opened.add(helper.name)
                    yield from self._uses(helper.proof, opened, False)
            for branch in ("proof", "then", "otherwise", "base", "step"):
                yield from self._uses(getattr(hint, branch, ()), opened, False)

    def _values(self, use: Use) -> str:
        pairs = [(var(name), as_printed(value)) for name, value in use.values.items()]
        pairs = [(name, value) for name, value in pairs if value is not name]
        is_brief = all(value.op != "lambda" and self._is_narrow(value, 0.2) for _, value in pairs)
        if not (0 < len(pairs) <= _MOST_VALUES and is_brief):
            return ""
        self.printed += [value for _, value in pairs]
        return (
            f" (with {', '.join(f'{self._inline(value)} for {self._inline(name)}' for name, value in pairs)})"
        )

    def _is_narrow(self, term: Term, share: float) -> bool:
        return self._setter.box(term, Style.TEXT).width <= share * self._width

    def _inline(self, term: Term) -> str:
        return f"${self._setter.box(as_printed(term), Style.TEXT).tex}$"


def _ending(opening: str, reasons: str, has_steps: bool) -> list[str]:
    if reasons:
        return [f"{opening}{' from this and' if has_steps else ' from'} {reasons}."]
    return [f"{opening}."] if has_steps else []
