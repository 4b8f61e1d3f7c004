import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = ("theory", "numerics", "checks", "cli")
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def source_files():
    files = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file()]
    return [path for path in files if "__pycache__" not in path.parts]


def package_folders():
    return {path.parent for path in source_files() if path.suffix == ".py"}


def test_every_folder_of_code_is_a_package():
    assert [folder for folder in package_folders() if not (folder / "__init__.py").exists()] == []


def test_every_data_file_is_listed_for_the_wheel():
    packages = package_folders()
    patterns = SETUPTOOLS["package-data"]["*"]
    shipped = {path for package in packages for pattern in patterns for path in package.glob(pattern)}
    assert {path for path in source_files() if path.suffix != ".py"} == shipped


@pytest.mark.parametrize("name", ["theory", "numerics", "checks"])
def test_public_names_load_and_are_documented(name):
    package = import_module(f"specbound.{name}")
    reference = (ROOT / "docs" / "python.md").read_text()
    for exported in package.__all__:
        assert getattr(package, exported).__name__ == exported
        assert f"`{exported}`" in reference
    with pytest.raises(AttributeError, match="no attribute 'missing'"):
        package.missing  # noqa: B018


def test_the_process_that_asks_for_a_proof_loads_neither_the_axioms_nor_arb():
    program = (
        "import sys; from specbound.checks import prove; assert prove('x^2 >= 0');"
        "print([name for name in ('flint', 'specbound.checks.kernel.axioms') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", program], text=True).strip() == "[]"


def test_importing_the_packages_loads_no_heavy_library():
    program = (
        "import sys, specbound.theory, specbound.numerics, specbound.checks, specbound.cli.main;"
        "print([name for name in ('sympy', 'numpy', 'scipy', 'torch', 'matplotlib') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", program], text=True).strip() == "[]"
