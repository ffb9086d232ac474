"""Chapter 12's lab, on other people's tables."""

from datetime import datetime

import numpy as np
import pytest

import bayes_lab as bl
from harness.course import CHAPTERS, ROOT, run, stops


@pytest.fixture
def explore():
    return run(CHAPTERS[12])["explore"]


@pytest.mark.parametrize(("classes", "features"), [(2, 1), (3, 1), (12, 1), (12, 5)])
def test_any_number_of_classes_and_features(explore, classes, features):
    labels = ("_other", "$5 to $10", "男", *(f"<b>{i}" for i in range(9)))[:classes]
    densities = [bl.Gaussian(np.full(features, 1e4 + i), sd=1) for i in range(classes)]
    x, y = bl.World(densities, np.ones(classes) / classes, labels).sample(20 * classes, seed=0)
    lab = explore(
        bl.Table(x.reshape(len(y), -1), y, [f"${i}$ 身高" for i in range(features)], labels)
    )
    for control in lab.controls.values():
        for value in stops(control):
            control.value = value
            assert lab.error is None, lab.values
        lab.reset()
    assert [name for name in lab.texts if "error on" in name] == [f"error on {c}" for c in labels]


def test_the_cost_slider_protects_the_class_that_it_names(explore):
    lab = explore(bl.iris())
    for index, name in [(1, "versicolor"), (2, "virginica")]:
        lab.set(watched=index, cost=1)
        before = float(lab.texts[f"error on {name}"].rstrip("%"))
        lab.set(cost=20)
        assert lab.controls["cost"].description == f"cost of missing {name}"
        assert float(lab.texts[f"error on {name}"].rstrip("%")) < before / 2


def send(upload, *names):
    files = [(name, (ROOT / "tests/inputs" / name).read_bytes()) for name in names]
    details = {"type": "", "size": 0, "last_modified": datetime.now()}
    upload.files.value = [
        {"name": name, "content": memoryview(data), **details} for name, data in files
    ]


def test_upload(explore):
    upload = bl.Upload(explore)
    send(upload, "MALE.TXT", "FEMALE.TXT")
    assert upload.table.labels == ("MALE", "FEMALE")
    first = upload.children[-1]
    assert first.error is None
    send(upload, "typo.csv")
    assert "1O5.2" in upload.message.value
    assert (upload.table, first.comm, len(upload.children)) == (None, None, 2)
    send(upload, "survey.xlsx")
    upload.label.value = "sex"
    assert upload.table.x.shape == (20, 2)
    assert upload.children[-1].error is None
    upload.close()
    assert (upload.table, upload.files.value, upload.files.comm) == (None, (), None)
