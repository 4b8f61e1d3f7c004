"""The report's page. It holds its styles and figures, has no scripts, and loads nothing."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from specbound import __version__
from specbound._files import write_atomically
from specbound._text import printable
from specbound.cli.report import comparison, figures
from specbound.cli.report.drawing import render
from specbound.cli.report.privacy import shared_names, without_folders
from specbound.cli.report.tables import Table, csv_files, kind_table, matrix_table, stable_rank_table
from specbound.numerics.proxy.results import DISCLAIMER, Analysis, proxies, shape_in_words

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Spectrum-adaptive proxies</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2127; background: white; }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #c9ced4; }
h2, li, td:first-child { overflow-wrap: anywhere; }
.notice { background: #fff6dd; border-left: 4px solid #d9a400; padding: 0.6rem 1rem; }
.table { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-size: 0.85rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.5rem; text-align: right; border-bottom: 1px solid #e3e6ea; }
th:first-child, td:first-child { text-align: left; min-width: 5rem; }
td + td { white-space: nowrap; }
figure { margin: 1.5rem 0; }
img { width: 100%; }
figcaption, footer { font-size: 0.9rem; color: #4b535c; }
footer { margin-top: 3rem; }
summary { cursor: pointer; }
</style>
</head>
<body>
<h1>Spectrum-adaptive proxies</h1>
<p>The spectrum-adaptive proxy of Sakai and Imaizumi (arXiv:2605.07297) is √<i>L</i> plus, for each matrix,
the least value over <i>p</i> of <i>T</i>(<i>p</i>) = <i>S<sub>p</sub></i><sup>1/(<i>p</i>+2)</sup>
(<i>γαL</i>)<sup><i>p</i>/(<i>p</i>+2)</sup> <i>N</i><sup>(<i>p</i>+1)/(<i>p</i>+2)</sup>. Here
<i>S<sub>p</sub></i> sums the <i>p</i>-th powers of the nonzero singular values, <i>γα</i> measures the
output's sensitivity to the matrix, <i>L</i> is the depth and <i>N</i> the width.</p>"""
_FOOTER = f"""<footer>Made by specbound {__version__}. Provenance: <i>paper</i> is the formula in the authors'
code, <i>reconstructed</i> is our version of a published result, and <i>extension</i> is not in the paper.
The CSV files beside this page hold the numbers.</footer>
</body>
</html>
"""
_TRAINING = """<h2>What training changed</h2>
<p>The <i>stable rank</i> of a matrix is its squared Frobenius norm over its squared spectral norm. It falls
as training concentrates the spectrum, even where the rank, and with it the proxy, stays the same. The table
gives the median of each kind and, in brackets, the value for independent normal weights of the same
shape.</p>"""
_SPECTRA = (
    "Spectra beside those of random matrices. A solid line is a model's median over layers and heads, and "
    "a dashed one is a random matrix of the same shape: black if all the models share it."
)
_STABLE_RANKS = "Stable rank by layer, as a median over the heads. Dashed lines are again random matrices."
_GROWTH = (
    "Growth with depth and width. Lines join models of the same width (top) or depth (bottom). The axis "
    "of the spectrum-adaptive proxy is linear, and the other two are logarithmic. Points bear the models' "
    "numbers."
)
_NORMS = (
    "Norms against width, as medians over layers and heads. The spectrum-adaptive proxy uses the spectral "
    "norm, that of Edelman et al. also the (2,1) norm, and that of Trauger and Tewari the (1,1) norm."
)
_FIGURES = {
    figures.spectral_decay: (
        "Spectral decay by kind of matrix. A solid line is one layer's median over its heads."
    ),
    figures.contribution_against_p: (
        "Contribution against p, relative to p = 0, again as a median over the heads. A line that stays "
        "above the dotted one picks p = 0."
    ),
    figures.distance_from_switching: (
        "The factor by which each matrix must shrink before some p > 0 wins. Ratios of 0 are not drawn."
    ),
}


def _text(content: str) -> str:
    return escape(printable(content))


def _table(table: Table) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>"

    rows = [row(table[0], "th"), *(row(cells, "td") for cells in table[1:])]
    return '<div class="table"><table>\n' + "\n".join(rows) + "\n</table></div>"


def _list(items: Sequence[str]) -> str:
    return "<ul>" + "".join(f"<li>{_text(item)}</li>" for item in items) + "</ul>"


def _figure(figure: Figure, caption: str) -> str:
    image = f"data:image/svg+xml;base64,{b64encode(render(figure, 'svg')).decode()}"
    description = _text(caption.partition(".")[0])
    return (
        f'<figure><img alt="{description}" src="{image}"><figcaption>{_text(caption)}</figcaption></figure>'
    )


def _overview(analyses: Sequence[Analysis], labels: Sequence[str]) -> Table:
    titles = [title for title, _, _ in proxies(analyses[0])]
    return [["model", "depth", "width", *titles, "shape alone", "provenance"]] + [
        [
            label,
            str(each.layers),
            str(each.hidden),
            *(f"{value:.6g}" for _, value, _ in proxies(each)),
            "yes" if each.shape_only else "no",
            ", ".join(provenance for _, _, provenance in proxies(each)),
        ]
        for label, each in zip(labels, analyses, strict=True)
    ]


def _section(analysis: Analysis, label: str) -> Iterator[str]:
    yield f"<h2>{_text(label)}</h2>\n<p>{_text(shape_in_words(analysis))}</p>"
    yield _list([sentence for sentence in analysis.reading if sentence != DISCLAIMER])
    yield _table(kind_table(analysis))
    yield from (_figure(draw(analysis), caption) for draw, caption in _FIGURES.items())
    yield f"<details><summary>Every matrix</summary>{_table(matrix_table(analysis))}</details>"


def write_report(folder: Path, analyses: Sequence[Analysis], failures: Mapping[str, str]) -> Path:
    """Write the tables and the page, and return the page's path. `failures` has each failed model's cause."""
    for name, content in csv_files(analyses):
        write_atomically(folder / name, content)
    names = shared_names([*(analysis.model for analysis in analyses), *failures])
    labels = [f"{number}. {names[analysis.model]}" for number, analysis in enumerate(analyses, 1)]
    parts = [_HEAD, f'<p class="notice">{DISCLAIMER}</p>', _table(_overview(analyses, labels))]
    if failures:
        causes = [without_folders(cause, model, names[model]) for model, cause in failures.items()]
        parts += ["<h2>Not analyzed</h2>", _list(causes)]
    spectra = comparison.spectra(analyses, labels)
    parts += [_TRAINING, _table(stable_rank_table(analyses, labels)), _figure(spectra, _SPECTRA)]
    parts.append(_figure(comparison.stable_ranks(analyses, labels), _STABLE_RANKS))
    if len(analyses) > 1:
        growth = comparison.growth(analyses)
        parts += ["<h2>Depth and width</h2>", _figure(growth, _GROWTH)]
        parts.append(_figure(comparison.norms_against_width(analyses), _NORMS))
        write_atomically(folder / "growth.png", render(growth, "png"))
        write_atomically(folder / "spectra.png", render(spectra, "png"))
    for analysis, label in zip(analyses, labels, strict=True):
        parts += _section(analysis, label)
    write_atomically(folder / "index.html", "\n".join([*parts, _FOOTER]))
    return folder / "index.html"
