"""Finding and reading the files that a project includes."""

import os
from pathlib import Path

from specbound import InputError
from specbound._files import read_text
from specbound.theory.syntax.documents.source.tokens import TexToken, tokenize

MAX_BYTES = 2_000_000
MAX_FILES = 1_000
MAX_INCLUDE_DEPTH = 15


class SourceFiles:
    """The files read so far, by the name under which they are reported."""

    def __init__(self, main: Path) -> None:
        self.texts: dict[str, str] = {}
        self._main_folder = main.parent
        self._open: list[Path] = []
        self._count = 0

    def find(self, name: str, suffix: str) -> Path | None:
        """TeX looks beside the main file. Beside the including file comes next, as for subfiles."""
        for folder in (self._main_folder, *(path.parent for path in reversed(self._open))):
            for candidate in (name + suffix, name) if suffix == ".tex" else (name + suffix,):
                if os.path.isfile(path := os.path.normpath(folder / candidate)):
                    return Path(path)
        return None

    def was_read(self, path: Path) -> bool:
        return str(path) in self.texts

    def enter(self, path: Path) -> list[TexToken]:
        if any(os.path.realpath(path) == os.path.realpath(outer) for outer in self._open):
            raise InputError(f"{path} includes itself")
        if len(self._open) > MAX_INCLUDE_DEPTH or self._count >= MAX_FILES:
            limits = f"{MAX_FILES:,} files, nested {MAX_INCLUDE_DEPTH} deep"
            raise InputError(f"{path} is beyond the limit of {limits}")
        self._count += 1
        text = self.texts[str(path)] = read_text(path, MAX_BYTES)
        self._open.append(path)
        return list(tokenize(text, str(path)))

    def leave(self) -> None:
        self._open.pop()
