"""What is done to a notebook on its way into a learner's folder: one pipeline of steps.

The copy carries a stamp that says what it was made from. Jupyter keeps the stamp through every
edit and save, so an upgrade can be told from the learner's own work.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

STAMP = "bayes_lab"  # its key in the notebook's metadata
FOLD = re.compile(r"\s*<details>.*?</details>", re.DOTALL)


@dataclass(frozen=True)
class Edition:
    """The choices that a copy is made with."""

    solutions: bool = True

    @classmethod
    def stamped(cls, stamp: Mapping[str, Any]) -> "Edition":
        return cls(**{f.name: stamp[f.name] for f in fields(cls) if f.name in stamp})

    def steps(self) -> Iterator[Callable[[NotebookNode], None]]:
        if not self.solutions:
            yield drop_solutions

    def prepare(self, source: Path) -> NotebookNode:
        notebook = nbformat.read(source, as_version=4)
        for step in self.steps():
            step(notebook)
        stamp = {"chapter": source.name, "version": version(notebook), **asdict(self)}
        notebook.metadata[STAMP] = stamp
        return notebook


def drop_solutions(notebook: NotebookNode) -> None:
    """In any language, an exercise's folds share a cell: first the hint, then the solution."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for solution in FOLD.findall(cell.source)[1:]:
                cell.source = cell.source.replace(solution, "")


def version(notebook: NotebookNode) -> str:
    """Changes with the prose and the code, and not with the outputs."""
    sources = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]
