import codecs
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specbound import InputError
from specbound._files import read_text, write_atomically
from specbound._jobs import available_cores, usable_jobs
from specbound._text import printable

SAVED_AS = {
    "utf-8": lambda text: text.encode(),
    "utf-8 with a BOM": lambda text: text.encode("utf-8-sig"),
    "utf-16, little": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16, big": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("text") / "file"

    def read_back(content):
        file.write_bytes(content)
        return read_text(file, 1000)

    return read_back


@pytest.mark.parametrize("saved_as", SAVED_AS)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=50))
def test_unicode_is_never_misread(read, saved_as, text):
    assert read(SAVED_AS[saved_as](text)) == text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("Hölder’s x² – 1\r\nb\rc".encode("cp1252"), "Hölder’s x² – 1\nb\nc"),
        ('<?xml version="1.0" encoding="koi8-r"?>é'.encode(), '<?xml version="1.0" encoding="koi8-r"?>é'),
        (b"", ""),
        (codecs.BOM_UTF8, ""),
    ],
)
def test_other_files(read, content, text):
    assert read(content) == text


@pytest.mark.parametrize(
    "content", [b"\x89PNG\0\0", "x > 0".encode("utf-16")[:-1], "x > 0".encode("utf-16-le")]
)
def test_what_is_not_text_is_refused(read, content):
    with pytest.raises(InputError, match="not a text file"):
        read(content)


@pytest.mark.parametrize("name", ["a" * 300, "a" * 300 + "/b", "a\0b", "file/below", "."])
def test_a_name_that_cannot_be_used_is_bad_input(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        write_atomically(tmp_path / name, "text")
    with pytest.raises(InputError, match="cannot read"):
        read_text(tmp_path / name, 1000)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_printable():
    assert printable("ε\xa0≤ \\rho") == "ε\xa0≤ \\rho"
    assert printable("a\r\n\x1b[2K\x9b\u202e\u2028\udcff") == r"a\r\n\x1b[2K\x9b\u202e\u2028\udcff"
    assert printable("a\r\n", keep="\n") == "a\\r\n"


def test_jobs_are_capped_on_windows_only(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert [usable_jobs(), usable_jobs(3), usable_jobs(64)] == [available_cores(), 3, 64]
    monkeypatch.setattr(sys, "platform", "win32")
    assert [usable_jobs(3), usable_jobs(64)] == [3, 61]
    with pytest.raises(InputError, match="at least 1"):
        usable_jobs(0)
