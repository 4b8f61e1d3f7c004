import re
from pathlib import Path

PAPER = Path(__file__).parents[2] / "examples" / "paper"


def test_the_slip_comes_first_with_its_file_and_line(specbound):
    outcome = specbound("check", PAPER / "main.tex", "--timeout", 60, "--jobs", 1)
    assert outcome.code == 1 and outcome.out.startswith(f"{PAPER / 'descent.tex'}:21: refuted: ")
    assert "NOT OK: 4 proved, 1 refuted, 1 holds where defined" in outcome.out


def test_a_chapter_is_checked_alone_with_a_preamble(specbound):
    options = ["--preamble", PAPER / "main.tex", "--only", "descent.tex:1-11", "--timeout", 60]
    answer = specbound("check", PAPER / "descent.tex", *options, "--json").json
    assert answer["ok"] and {step["file"] for step in answer["steps"]} == {str(PAPER / "descent.tex")}
    assert {"file", "line", "formula", "proved"} <= answer["steps"][1]["uses"][0].keys()
    assert [entry["role"] for entry in answer["context"]] == [*["hypothesis"] * 3, "definition"]


def test_text_from_a_paper_stays_text(specbound, tmp_path):
    path, page = tmp_path / "a<b>.tex", tmp_path / "steps.html"
    path.write_text(
        "\\[ 2 < 1 \\label{<script>x</script>\x1b[2J} \\] \\[ \\text{<img src=x> y} + 1 < \\evil \\]"
    )
    outcome = specbound("check", path, "--report", page)
    html = page.read_text()
    assert "\x1b" not in outcome.out + html and "<math" in html
    assert not re.search(r"<(script|img|b>\.tex|link)|(src|href)=\"http", html)


def test_an_id_cannot_forge_a_line(specbound, tmp_path):
    path = tmp_path / "steps.toml"
    path.write_text('version = 1\n[[lemma]]\nid = "a\\nproved: x"\nclaim = "g < 1"\nsource = "s\\nproved: y"')
    assert not re.search("^proved", specbound("check", path).out, re.M)


def test_the_report_cannot_replace_the_paper(specbound):
    outcome = specbound("check", PAPER / "main.tex", "--report", PAPER / "main.tex")
    assert outcome.code == 2 and "must end in .html" in outcome.err
