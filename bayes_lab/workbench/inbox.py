"""Uploaded files, kept on disk where the reader can open them."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple


class File(NamedTuple):
    name: str  # as the learner knows it
    path: str


class Inbox:
    """Holds the files of the latest upload only."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None

    def receive(self, uploads: Sequence[Any]) -> list[File]:
        """`uploads` is the value of a FileUpload."""
        self.clear()
        files = []
        for i, upload in enumerate(uploads):
            self._folder = self._folder or TemporaryDirectory()
            path = Path(self._folder.name, str(i), PureWindowsPath(upload["name"]).name)
            path.parent.mkdir()
            path.write_bytes(upload["content"])
            files.append(File(path.name, str(path)))
        return files

    def clear(self) -> None:
        if self._folder:
            self._folder.cleanup()
        self._folder = None


def class_names(files: Sequence[File]) -> list[str]:
    """A class for each file: MALE for MALE.TXT, unless that would give two files one name."""
    stems = [Path(file.name).stem for file in files]
    return stems if len(set(stems)) == len(stems) else [Path(file.name).name for file in files]
