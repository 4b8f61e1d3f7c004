"""One theorem as LaTeX, typeset only after the kernel has checked it."""

from specbound import InputError
from specbound.checks.claims.api import prove
from specbound.checks.verification.report import Verification
from specbound.checks.verification.run import verify
from specbound.theory.logic.objects import is_scalar
from specbound.theory.logic.statement import Step
from specbound.theory.logic.terms import as_term, eq
from specbound.theory.syntax.names import look_up
from specbound.theory.transformer.derivation import steps
from specbound.theory.transformer.regimes import theorems
from specbound.theory.transformer.regimes.summation import REGIMES, rho
from specbound.theory.views.manuscripts.frame import framed, text_width
from specbound.theory.views.manuscripts.theorems import MAIN_THEOREMS, StatedTheorem, regime_theorem
from specbound.theory.views.regime_table import RegimeTable, exact_bound, regime_table
from specbound.theory.views.values import indices_apart

_OWN_STEP = "own-regime"
# A regime's p and S may use L, N, n, T and the spectral norms, which then have the theorem's meaning.
_TAKEN = {
    **dict.fromkeys(["T_rss", "Phi", "Lambda", "g", "G_1", "rest"], "one of its abbreviations"),
    **dict.fromkeys(["f", "Networks", "phi", "W", "j", "C_w", "Pi"], "a part of the networks"),
    **dict.fromkeys(["P", "X", "y", "L_loss", "B_loss"], "a part of the task"),
    "delta": "the probability of failure",
}
_ORIGINS = {
    "reconstructed": "This follows Sakai and Imaizumi (arXiv:2605.07297), but its constants, logarithms and "
    "architectural details are not their wording: specbound reconstructed them.",
    "extension": "As far as we know this is not in Sakai and Imaizumi (arXiv:2605.07297): specbound "
    "added it.",
}


def typeset_theorem(subject: str | RegimeTable, standalone: bool = False) -> str:
    """One self-contained `theorem` environment, with a remark on where it comes from and what was checked.

    `subject` is "theorem-4.1", "theorem-3.1", "post-hoc", "uniform-cover", a regime's name, or one regime
    from `regime_table` or `custom_regime`. The kernel first checks the proof and all beneath it, which takes
    some seconds. Without a proof, this raises `InputError` with the reason.
    """
    if isinstance(subject, str):
        look_up(subject, dict.fromkeys([*MAIN_THEOREMS, *REGIMES]), "theorem or regime")
        subject = subject if subject in MAIN_THEOREMS else regime_table(subject)
    elif not isinstance(subject, RegimeTable):
        raise InputError(f"expected a theorem's name or a regime; got {type(subject).__name__}")
    theorem, derivation = (
        (MAIN_THEOREMS[subject](), steps()) if isinstance(subject, str) else _regime(subject)
    )
    result = verify(theorem.step, derivation=derivation, cross_checks=False)
    if not result.ok:
        failed = next(claim for step in result.steps for claim in step.claims if claim.detail)
        raise InputError(f"the theorem is not typeset, because it was not proved: {failed.detail[:400]}")
    body = theorem.body(text_width(standalone))
    environment = f"\\begin{{theorem}}[{{{theorem.title}}}]\n{body}\n\\end{{theorem}}"
    return framed(f"{environment}\n{_remark(theorem, result)}", standalone, ("theorem",))


def _regime(table: RegimeTable) -> tuple[StatedTheorem, tuple[Step, ...]]:
    """The regime's theorem, and a derivation that has its claim."""
    if len(table.spectra) > 1:
        raise InputError('a theorem is about one regime; name it, as in regime_table("rank")')
    ((name, spectra),) = table.spectra.items()
    for variable, _ in sorted(frozenset().union(*[as_term(p).free | S.free for p, S in spectra.values()])):
        if variable in _TAKEN:
            raise InputError(f"the theorem needs the name {variable} for {_TAKEN[variable]}; choose another")
    complexity = exact_bound("rss", spectra, "=1" if eq(rho, 1) in table.given_terms else None)
    claim = theorems.regime_claim(_OWN_STEP, spectra, indices_apart(complexity), table.given_terms)
    for shipped in theorems.CLAIMS.values():
        if shipped.problem == claim.problem:
            return regime_theorem(name, spectra, theorems.STEP.id, shipped), steps()
    # Contradictory hypotheses would make the theorem true and empty. `prove` refuses them.
    prove("0 <= 1", [fact for fact in claim.hypotheses if is_scalar(fact)])
    own = Step(_OWN_STEP, name, "reconstructed", "", (claim,))
    return regime_theorem(name, spectra, _OWN_STEP, claim), (*steps(), own)


def _remark(theorem: StatedTheorem, result: Verification) -> str:
    step = result[theorem.step]
    own = sum(result[name].provenance == "extension" for name in step.assumes)
    kinds = "definitions and textbook facts" + (f", and {own} of them its own argument" if own else "")
    cited = f"{len(step.assumes)} cited steps ({kinds})"
    checked = f"Its proof kernel checked the inequality from {cited}."
    if theorem.caveat:
        checked = f"{theorem.caveat} The kernel's parts assume {cited}."
    return rf"\noindent{{\small\emph{{Remark.}} {_ORIGINS[step.provenance]} {checked}\par}}"
