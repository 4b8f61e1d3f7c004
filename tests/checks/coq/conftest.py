import shutil

import pytest

from specbound.checks.coq.compiler import Compiler


@pytest.fixture(scope="session")
def compiler(require, tmp_path_factory):
    """One compiler for all tests, so that the library is compiled once."""
    require(shutil.which("coqc") or shutil.which("rocq"), "Coq")
    return Compiler(tmp_path_factory.mktemp("coq"))
