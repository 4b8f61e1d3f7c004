import pytest

from specbound.theory.syntax.documents.source import live_source


@pytest.fixture
def project(tmp_path):
    """The live source of a main file, beside other files given by name."""

    def read(main, preambles=(), **files):
        for name, text in {"main_tex": main, **files}.items():
            (tmp_path / ".".join(name.rsplit("_", 1))).write_text(text)
        return live_source(tmp_path / "main.tex", [tmp_path / name for name in preambles])

    return read
