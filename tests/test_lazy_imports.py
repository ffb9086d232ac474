"""Imports run one way, and heavy libraries load only when they are used."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from harness.course import ROOT

LAYERS = ["launcher", "server", "exercises", "labs", "plot", "data", "core", "_inputs", "display"]
SOURCES = sorted(set((ROOT / "bayes_lab").rglob("*.py")) - {ROOT / "bayes_lab/__init__.py"})


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_imports_run_downwards(path):
    layer = path.relative_to(ROOT).parts[1].removesuffix(".py")
    used = {name.split(".")[1] for name in imports(path) if name.startswith("bayes_lab.")}
    assert used <= set(LAYERS[LAYERS.index(layer) :])
    assert layer != "labs" or "core" not in used, "the engine knows nothing about Bayes"


@pytest.mark.parametrize(
    ("use", "absent"),
    [
        (
            "bl.evaluate, bl.fit, bl.Parzen, bl.minimax",
            {"matplotlib", "ipywidgets", "pandas", "sklearn"},
        ),
        ("bl.plot, bl.lab, bl.check, bl.read_table, bl.iris, bl.Upload", {"pandas", "sklearn"}),
    ],
)
def test_libraries_load_only_when_used(use, absent):
    code = f"import sys, bayes_lab as bl; {use}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not absent & set(loaded.stdout.split())
