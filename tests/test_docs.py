import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from specbound.checks import verify
from specbound.theory.transformer.derivation import steps

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def sessions(page):
    return "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), flags=re.DOTALL))


@pytest.mark.parametrize("page", [page for page in PAGES if sessions(page)], ids=lambda page: page.name)
def test_examples_give_what_they_show(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest(sessions(page), {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.failed == 0


def test_the_commands_of_the_tutorial_print_what_it_shows(tmp_path, require):
    require(os.name == "posix", "a POSIX shell")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    text = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    transcript = "".join(re.findall(r"```console\n(.*?)```", text, flags=re.DOTALL))
    exchanges = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, flags=re.MULTILINE)
    assert len(exchanges) == transcript.count("\n$ ") + 1
    alias = f'specbound() {{ "{sys.executable}" -P -m specbound "$@"; }}'
    for command, shown in exchanges:
        printed = subprocess.run(
            f"{alias}; {command}", shell=True, cwd=tmp_path, capture_output=True, text=True
        )
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed.stdout, flags), (
            printed.stdout + printed.stderr
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_cited_steps_are_counted_and_listed():
    cited = [step.id for step in steps() if step.source]
    beneath = verify("theorem-3.1", cross_checks=False)["theorem-3.1"].assumes
    readme, *pages = (" ".join(page.read_text(encoding="utf-8").split()) for page in PAGES)
    assert re.findall(r"(\d+) cited steps", readme) == [str(len(beneath)), str(len(cited))]
    assert [name for name in cited if not any(f"| `{name}` |" in page for page in pages)] == []
