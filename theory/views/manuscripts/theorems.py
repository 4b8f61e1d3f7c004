"""The main theorems and each regime's, as a paper states them. Every formula is taken from a claim."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from specbound.theory.library.arithmetic import worked_out
from specbound.theory.library.classes import Schatten, X, logN
from specbound.theory.library.learning import Deviates, Misleads, P, chance
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.statement import Claim, Definition
from specbound.theory.logic.terms import Family, Term, as_term, eq, substitute, variables
from specbound.theory.syntax.latex.boxes import atom, prefixed
from specbound.theory.syntax.latex.formulas import Typesetter, display, to_latex
from specbound.theory.syntax.printing import show
from specbound.theory.transformer.constants import KINDS, Kind
from specbound.theory.transformer.derivation import quantities, steps
from specbound.theory.transformer.generalization.gap import FORMS, I, Omega, R, delta
from specbound.theory.transformer.generalization.post_hoc_bounds import ANY_INDEX_GAP, Omega_max, sigma_w
from specbound.theory.transformer.regimes.gap import NETWORKS
from specbound.theory.transformer.regimes.summation import Spectrum
from specbound.theory.views.manuscripts import setting
from specbound.theory.views.manuscripts.notation import NOTATION
from specbound.theory.views.manuscripts.rewording import PRICE, for_any_kind, readable, without_sorts
from specbound.theory.views.manuscripts.sentences import hypothesis_sentence
from specbound.theory.views.manuscripts.setting import Paragraph
from specbound.theory.views.users_text import users_text

_LIKELY = r"with probability at least $1 - \delta$"
_GAP = r"\lvert \mathrm{gap}(f) \rvert \le"


@dataclass(frozen=True)
class Display:
    """`lead` is a sentence that runs into the display, in which each term follows the LaTeX `left`."""

    lead: str
    left: str
    terms: tuple[Term, ...]
    end: str = ","


@dataclass(frozen=True)
class StatedTheorem:
    """`claims` are the kernel's, from the step `step`. A `caveat` says how they fall short of the words."""

    title: str
    step: str
    claims: tuple[Claim, ...]
    passages: tuple[Paragraph, ...]
    hypotheses: tuple[Term, ...]
    displays: tuple[Display, ...]
    definitions: tuple[Definition, ...]
    caveat: str = ""

    def __post_init__(self) -> None:
        """The words must leave out no hypothesis about an object, and no variable's meaning."""
        expressed = {without_sorts(fact) for passage in self.passages for fact in passage.facts}
        for fact in (fact for claim in self.claims for fact in claim.hypotheses if not is_scalar(fact)):
            if without_sorts(fact) not in expressed:
                raise ValueError(f"no passage of {self.step} expresses {show(fact)}")
        named = {name for passage in self.passages for name in passage.introduces.split()}
        named |= {f"{name[:-1]}{kind.name}" for name in named if name.endswith("_j") for kind in KINDS}
        terms = [*self.hypotheses, *(term for each in self.displays for term in each.terms)]
        terms += [each.formula for each in self.definitions]
        named |= {each.symbol.name for each in self.definitions}
        if unexplained := sorted({name for term in terms for name, _ in term.free} - named):
            raise ValueError(f"{self.step} does not say what {', '.join(unexplained)} is")

    def printed_definitions(self) -> list[Term]:
        """Equations, each before those that it uses, with the three kinds of matrix merged."""
        stated = readable(Claim("", eq(0, 0), (), self.definitions), (), tuple(quantities().values()))
        equations = for_any_kind([eq(each.symbol, each.value) for each in stated.definitions])[::-1]
        price = eq(Family(PRICE.name)[PRICE.parameters], PRICE.meaning)
        is_priced = any(price.args[0].symbol in each.free for each in equations)
        return [*equations, price] if is_priced else equations

    def body(self, width: float, known: Iterable[Paragraph] = (), closing: str = "") -> str:
        """The statement without the passages that are `known`. `closing` replaces the definitions."""
        setter = Typesetter(NOTATION)
        opening = [passage.text for passage in self.passages if passage not in known]
        opening.append(hypothesis_sentence(setter, for_any_kind(self.hypotheses), width))
        blocks = ["\n".join(opening)]
        for each in self.displays:
            printed = (readable(Claim("", term), (), ()).conclusion for term in each.terms)
            boxes = [prefixed(atom(each.left), setter.box(term)) for term in printed]
            blocks += [each.lead, display(boxes, width, each.end)]
        equations = [setter.box(each) for each in self.printed_definitions()]
        return "\n".join([*blocks, closing or f"where\n{display(equations, width, '.')}"])


def _claims(step_id: str, *names: str) -> tuple[Claim, ...]:
    (step,) = (each for each in steps() if each.id == step_id)
    return tuple({claim.name: claim for claim in step.claims}[name] for name in names)


def _at_no_price(term: Term) -> Term:
    return worked_out(substitute(term, {Omega.symbol: as_term(0)}))


def _thresholds(claim: Claim, event: str) -> tuple[Term, ...]:
    """The numbers in a claim that an event of the class has a probability of at most delta, at Omega = 0."""
    left, level = claim.conclusion.args
    networks, _, *numbers = left.args[1].args
    family = {each.name: each for each in (Deviates, Misleads)}[event]
    expected = chance[P, family[(networks, P, *numbers)]] <= level
    is_of_the_class = without_sorts(networks) is without_sorts(NETWORKS)
    if claim.conclusion is not expected or not is_of_the_class or _at_no_price(level) is not delta:
        raise ValueError(f"{claim.name} does not bound the probability of {event} by delta")
    return tuple(numbers)


def _scalar_hypotheses(claims: Iterable[Claim]) -> tuple[Term, ...]:
    facts = (fact for claim in claims for fact in claim.hypotheses if is_scalar(fact))
    return tuple(dict.fromkeys(fact for fact in facts if fact is not (Omega >= 0)))


def _needed(definitions: Sequence[Definition], terms: Iterable[Term]) -> tuple[Definition, ...]:
    """Those that the terms use, directly or not, each once and after the ones that it uses."""
    by_symbol = {each.symbol.symbol: each for each in definitions}
    needed = set().union(*[term.free for term in terms])
    while (
        more := {symbol for each in needed & by_symbol.keys() for symbol in by_symbol[each].value.free}
        - needed
    ):
        needed |= more
    return tuple(each for symbol, each in by_symbol.items() if symbol in needed)


def _value_of(symbol: Term, definitions: Iterable[Definition]) -> Term:
    return next(each.value for each in definitions if each.symbol is symbol)


def _with_complexity_written(bound: Term, claim: Claim) -> Term:
    return substitute(bound, {R.symbol: _value_of(R, claim.definitions)})


def _covering() -> StatedTheorem:
    (claim,) = _claims("theorem-4.1", "theorem-4.1")
    d, m, p, S, C, epsilon = variables("d m p S C epsilon")
    bound = claim.conclusion.args[1]
    if claim.conclusion is not (logN[Schatten[d, m, p, S, C], X, epsilon] <= bound):
        raise ValueError("theorem-4.1 does not bound the covering number of the Schatten class")
    return StatedTheorem(
        "Covering a class of linear maps",
        "theorem-4.1",
        (claim,),
        (setting.SPECTRA, setting.LINEAR_CLASS),
        _scalar_hypotheses([claim]),
        (Display("Then", r"\log \mathcal{N}(\varepsilon) \le", (bound,)),),
        claim.definitions,
    )


def _fixed_class() -> StatedTheorem:
    claims = _claims("theorem-3.1", *(f"theorem-3.1-{form}" for form in FORMS))
    (bound,) = {_at_no_price(*_thresholds(claim, "Deviates")) for claim in claims}
    forms = tuple(_value_of(I, claim.definitions) for claim in claims)
    bound = _with_complexity_written(bound, claims[0])
    definitions = [each for claim in claims for each in claim.definitions if each.symbol not in (I, R)]
    choices = Paragraph(r"Fix a number $p_{\mathrm{max}}$.", (), "p_max I")
    return StatedTheorem(
        "The gap of a class fixed in advance",
        "theorem-3.1",
        claims,
        (setting.TRANSFORMER, setting.task(), setting.SPECTRA, setting.SCHATTEN_CLASS, choices),
        _scalar_hypotheses(claims),
        (
            Display(rf"Then, {_LIKELY}, every $f \in \mathcal{{F}}$ has", _GAP, (bound,)),
            Display("with $I$ any one of", "I =", forms),
        ),
        _needed(definitions, [bound, *forms]),
    )


def _post_hoc() -> StatedTheorem:
    (claim,) = _claims("post-hoc", "post-hoc-class-sum")
    (bound,) = _thresholds(claim, "Deviates")
    off_grid = _value_of(I, ANY_INDEX_GAP.definitions)
    if ANY_INDEX_GAP.value is not substitute(bound, {Omega.symbol: Omega_max}):
        raise ValueError("the bounds of post-hoc on and off the grid differ in more than I and Omega")
    bound = _with_complexity_written(bound, claim)
    on_grid = {each.symbol for each in claim.definitions}
    further = [each for each in ANY_INDEX_GAP.definitions if each.symbol not in on_grid]
    of_the_network = {sigma_w.symbol} | {
        kind.at(name).symbol for kind in KINDS for name in ("p", "sigma", "Sigma")
    }
    return StatedTheorem(
        "The gap of a class chosen after training",
        "post-hoc",
        (claim,),
        (setting.TRANSFORMER, setting.task(), setting.SPECTRA, setting.OWN_QUANTITIES),
        tuple(fact for fact in _scalar_hypotheses([claim]) if fact.free.isdisjoint(of_the_network)),
        (
            Display(
                rf"Then, {_LIKELY}, every such Transformer has, for all indices in "
                r"$\{0, 1/M, 2/M, \dots, 2\}$ at once,",
                _GAP,
                (bound,),
                ".",
            ),
            Display(
                r"On the same event this holds for all indices in $[0, 2]$, and so with the infimum of each "
                r"$T_{j,\ell}$ over its index, if $\Omega_{\mathrm{max}}$ replaces $\Omega$, and $I$ "
                r"is replaced by",
                "",
                (off_grid,),
            ),
        ),
        _needed([*further, *claim.definitions], [bound, off_grid, Omega_max]),
        "The kernel proves the bound for each rounded class, the price of each choice, the union over any "
        "tree of choices and the cost of leaving the grid. That these make one event is proved only in Coq, "
        r"by \texttt{specbound verify -{}-coq}, for finitely supported distributions.",
    )


def _uniform_cover() -> StatedTheorem:
    gap, error = claims = _claims("uniform-cover", "uniform-gap", "uniform-error")
    (bound,) = map(_at_no_price, _thresholds(gap, "Deviates"))
    margin, budget = map(_at_no_price, _thresholds(error, "Misleads"))
    divergence = rf"\mathrm{{kl}}_{{+}}\bigl(\hat{{q}}_{{{to_latex(margin)}}}(f), q(f)\bigr) \le"
    return StatedTheorem(
        "One cover for all inputs",
        "uniform-cover",
        claims,
        (setting.TRANSFORMER, setting.task(), setting.SPECTRA, setting.MARGINS, setting.TRUNCATED_CLASS),
        _scalar_hypotheses(claims),
        (
            Display(rf"Then, {_LIKELY}, every $f \in \mathcal{{F}}$ has", _GAP, (bound,), "."),
            Display(rf"Separately, {_LIKELY}, every $f \in \mathcal{{F}}$ has", divergence, (budget,)),
        ),
        _needed(gap.definitions, [bound, margin, budget]),
    )


def regime_theorem(name: str, spectra: Mapping[Kind, Spectrum], step_id: str, claim: Claim) -> StatedTheorem:
    (bound,) = _thresholds(claim, "Deviates")
    return StatedTheorem(
        f"The gap in the {users_text(_SPELLINGS.get(name, name))} regime",
        step_id,
        (claim,),
        (setting.TRANSFORMER, setting.task(as_term(1)), setting.regime_class(spectra)),
        _scalar_hypotheses([claim]),
        (Display(rf"Then, {_LIKELY}, every $f \in \mathcal{{F}}$ has", _GAP, (bound,)),),
        _needed(claim.definitions[::-1], [bound]),
    )


_SPELLINGS = {"frobenius": "Frobenius"}
MAIN_THEOREMS = {
    "theorem-4.1": _covering,
    "theorem-3.1": _fixed_class,
    "post-hoc": _post_hoc,
    "uniform-cover": _uniform_cover,
}
