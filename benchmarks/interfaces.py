"""What a learner or a teacher waits for, each beside the plainest other way of getting it."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import nbformat
import numpy as np
import pandas as pd
from nbconvert import HTMLExporter
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import bayes_lab as bl
from bayes_lab.export import Coursework
from harness.browser import chromium, run_all
from harness.course import CHAPTERS
from harness.server import BAYES_LAB, serving

from .numerics import RNG, timed
from .report import header, row


def compare(job: str, ours: Callable[[], Any], name: str, peer: Callable[[], Any]) -> None:
    report(job, timed(ours)[0], name, timed(peer)[0])


def report(job: str, ours: float, name: str, peer: float) -> None:
    row(job, f"{ours:.3f}", name, f"{peer:.3f}", f"{peer / ours:.2f}×")


def models(n: int) -> None:
    y = RNG.integers(2, size=n)
    x, neighbours = RNG.normal(3 * y[:, None], size=(n, 2)), KNeighborsClassifier()
    compare(
        f"`Mixture.fit`, {n:,} rows",
        lambda: bl.Mixture.fit(x, 2),
        "`GaussianMixture`, one start",
        lambda: GaussianMixture(2, random_state=0).fit(x),
    )
    compare(
        f"`CrossValidation` of neighbours, {n:,} rows",
        lambda: bl.CrossValidation(x, y, neighbours).posteriors,
        "`cross_val_predict`",
        lambda: cross_val_predict(neighbours, x, y, cv=10, method="predict_proba"),
    )


def workbench(n: int, folder: str) -> None:
    path, y = Path(folder, "people.csv"), RNG.integers(2, size=n)
    frame = pd.DataFrame(RNG.normal(y[:, None], size=(n, 2)), columns=["u", "v"])
    frame.assign(label=np.array(["a", "b"])[y]).to_csv(path, index=False)

    def by_hand() -> None:
        table, model = pd.read_csv(path), QuadraticDiscriminantAnalysis()
        cross_val_predict(model, table[["u", "v"]], table["label"], cv=10, method="predict_proba")

    peer = "`read_csv` and `cross_val_predict`, with no figures"
    compare(f"The workbench, {n:,} rows", lambda: bl.Workbench(str(path)).close(), peer, by_hand)


def copying(language: str, folder: str) -> None:
    run = partial(subprocess.run, check=True, capture_output=True)
    compare(
        f"`bayes-lab --copy-only --language {language}`",
        lambda: run([BAYES_LAB, mkdtemp(dir=folder), "--copy-only", "--language", language]),
        "`jupyter lab --version`",
        lambda: run([sys.executable, "-m", "jupyterlab", "--version"]),
    )


def exporting(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    compare(
        f"Coursework export of chapter {path.name[:2]}",
        lambda: Coursework().from_notebook_node(notebook),
        "nbconvert's HTML",
        lambda: HTMLExporter().from_notebook_node(notebook),
    )


def first_lab(folder: str, *options: str) -> float:
    """Seconds from opening the page to the first live picture."""
    with serving(BAYES_LAB, folder, *options) as server, chromium() as page:
        start = time.perf_counter()
        page.goto(server.url())
        if not options:
            run_all(page)
        page.locator(".bayes-lab img").first.wait_for()
        return time.perf_counter() - start


def main(_: str) -> None:
    header("Other interfaces", "job", "s", "peer", "its s", "ratio")
    with TemporaryDirectory() as folder:
        for n in (200, 100_000):
            models(n)
            workbench(n, folder)
        for language in ("en", "zh"):
            copying(language, folder)
        exporting(CHAPTERS[12])
        projector, notebook = first_lab(folder, "--present"), first_lab(folder)
        report("The projector's first lab", projector, "JupyterLab and Run All", notebook)
