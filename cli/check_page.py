"""The page of `check --report`: one file, with formulas in MathML and no script."""

import re
from collections.abc import Iterable
from html import escape
from xml.etree import ElementTree

from latex2mathml.converter import convert

from specbound._text import printable
from specbound.checks.claims.derivation_files.report import SUSPECT, WHERE_DEFINED, CheckedStep, FileReport
from specbound.theory.logic.terms import Term
from specbound.theory.syntax.latex.formulas import to_latex
from specbound.theory.syntax.printing import show

_STYLE = """
:root { color-scheme: light dark; --line: #8884; --quiet: #777; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.4rem; overflow-wrap: anywhere; } h2 { font-size: 1.15rem; margin-top: 2.2rem; }
nav a { margin-right: 1.2rem; white-space: nowrap; }
article { border: 1px solid var(--line); border-left: 5px solid var(--mark); border-radius: 4px;
  margin: .8rem 0; padding: .5rem .9rem; }
.refuted { --mark: #d03030; } .suspect { --mark: #d98200; } .proved { --mark: #2a9150; }
.defined { --mark: #2f80c8; } .unknown { --mark: #888; }
header b { color: var(--mark); margin-right: .6rem; } code, .place { font: .85rem ui-monospace, monospace; }
.place, dt, summary, .note { color: var(--quiet); } code, .place, dd { overflow-wrap: anywhere; }
.claim { overflow-x: auto; padding: .6rem 0; font-size: 1.1rem; } math { padding: 2px 0; }
.claim math { math-style: normal; margin: .2rem .3rem .2rem 0; }
dl { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr); gap: .15rem .6rem; margin: 0; }
dd { margin: 0; overflow-x: auto; overflow-y: hidden; } summary { cursor: pointer; font-size: .85rem; }
td { border-top: 1px solid var(--line); padding: .25rem .8rem .25rem 0; vertical-align: baseline; }
td.place { overflow-wrap: normal; } table { border-collapse: collapse; display: block; overflow-x: auto; }
"""
_SECTIONS = [
    ("refuted", "refuted", "Refuted", "False at the witness, which meets everything that the text assumes."),
    (
        SUSPECT,
        "suspect",
        "Suspect",
        "False at a point that meets what was read. Text that was not understood may exclude it.",
    ),
    (WHERE_DEFINED, "defined", "Holds where defined", "Proved, given the listed conditions."),
    ("proved", "proved", "Proved", "The kernel accepted a proof from the listed premises."),
    ("cited", "unknown", "Cited", "Taken on trust."),
    ("unknown", "unknown", "Unknown", "Neither proved nor refuted, which says nothing against the step."),
]
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_SIGNS = {"le": "≤", "lt": "&lt;", "ge": "≥", "gt": "&gt;", "eq": "=", "ne": "≠", "lesssim": "≲"}


def _text(text: str) -> str:
    return escape(printable(text))


def _typeset(term: Term) -> str:
    """Only a term's own LaTeX is typeset, never the paper's. Failing that, it is shown as text."""
    try:
        markup = convert(to_latex(term))
        ElementTree.fromstring(markup)
    except Exception:
        return f"<code>{_text(show(term))}</code>"
    return re.sub(r"<mi>(log|exp)</mi>", r'\g<0><mspace width="0.17em"/>', markup)


def _claim(term: Term) -> str:
    """Each side by itself, so that a long relation breaks before its sign."""
    if term.op not in _SIGNS:
        return _typeset(term)
    left, right = map(_typeset, term.args)
    return f'{left} <span style="white-space: nowrap"><math><mo>{_SIGNS[term.op]}</mo></math> {right}</span>'


def _formulas(terms: Iterable[Term], otherwise: str = "") -> str:
    return ", &ensp;".join(map(_typeset, terms)) or f"<code>{_text(otherwise)}</code>"


def _place(file: str, line: int | str) -> str:
    return f'<span class="place">{_text(file)}:{line}</span>'


def _step(step: CheckedStep, kind: str) -> str:
    problem = step.verdict.problem
    rows = [("given", _formulas(problem.assume))] if step.is_flagged and problem.assume else []
    claim = problem.claim if step.as_written is None else step.as_written
    if step.is_flagged and claim is not problem.claim:
        rows.insert(0, ("that is", _claim(problem.claim)))
    for premise in step.uses:
        source = f'{_place(premise.file, premise.line)} <span class="note">{premise.standing}</span>'
        rows.append(("uses", f"{_formulas(premise.terms, premise.formula)} &ensp;{source}"))
    rows += [
        (
            label,
            f"<code>{_text(text)}</code>"
            if label in ("witness", "provided", "add", "repair")
            else _text(text),
        )
        for label, text in step.findings()
    ]
    listed = "".join(f"<dt>{label}</dt><dd>{content}</dd>" for label, content in rows)
    label = "" if step.id.startswith("line-") else f' <span class="place">[{_text(step.id)}]</span>'
    latex = (
        f"<details><summary>LaTeX</summary><code>{_text(step.latex)}</code></details>" if step.latex else ""
    )
    return (
        f'<article class="{kind}"><header><b>{step.word}</b>{_place(step.file, step.line)}{label}</header>'
        f'<div class="claim">{_claim(claim)}</div><dl>{listed}</dl>{latex}</article>'
    )


def _table(rows: Iterable[tuple[str, ...]]) -> str:
    return (
        "<table>"
        + "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
        + "</table>"
    )


def _unread(report: FileReport) -> str:
    groups = []
    for cause, group in report.unread_by_cause().items():
        table = _table((_place(each.file, each.lines), _text(each.reason)) for each in group)
        is_open = " open" * any(each.blocking for each in group)
        groups.append(f"<details{is_open}><summary>{_text(cause)} ({len(group)})</summary>{table}</details>")
    return "".join(groups)


def page_of(report: FileReport, file: str) -> str:
    sections = []
    for word, kind, title, meaning in _SECTIONS:
        if steps := [step for step in report.steps if step.word == word]:
            sections.append(
                (f"{title} ({len(steps)})", meaning, "".join(_step(step, kind) for step in steps))
            )
    if report.unread:
        sections.append(("Not read", "These lines were not checked.", _unread(report)))
    if report.context:
        rows = (
            (_place(each.file, each.line), each.role, _formulas(each.terms, each.formula))
            for each in report.context
        )
        sections.append(
            ("Context", "What was read as a hypothesis, a definition or a condition.", _table(rows))
        )
    links = "".join(f'<a href="#part{number}">{title}</a> ' for number, (title, _, _) in enumerate(sections))
    body = "".join(
        f'<h2 id="part{number}">{title}</h2><p class="note">{meaning}</p>{content}'
        for number, (title, meaning, content) in enumerate(sections)
    )
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>Steps of {_text(file)}</title>'
        f"<style>{_STYLE}</style></head><body><h1>Steps of {_text(file)}</h1><p>{_text(report.totals())}. "
        f"Each step is shown as it was read, so compare it with what you "
        f"meant.</p><nav>{links}</nav>{body}</body></html>\n"
    )
