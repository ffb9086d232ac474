"""Heavy libraries load only when they are used."""

import subprocess
import sys

import pytest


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
        [sys.executable, "-c", code], capture_output=True, encoding="ascii", check=True
    )
    assert not absent & set(loaded.stdout.split())
