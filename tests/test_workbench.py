"""The workbench, driven through its controls and checked against SciPy and scikit-learn."""

import csv
import io
import shutil
from datetime import datetime
from html import unescape
from pathlib import Path

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix

import bayes_lab as bl
from bayes_lab.workbench.script import MODELS

INPUTS = Path(__file__).parent / "inputs"
PEOPLE, NEW = pd.read_csv(INPUTS / "clean.csv"), pd.read_csv(INPUTS / "test_swapped.csv")
NAMES = ["height", "weight"]


def send(button, *names, **texts):
    files = [(name, (INPUTS / name).read_bytes()) for name in names]
    files += [(f"{stem}.csv", text.encode()) for stem, text in texts.items()]
    details = {"type": "", "size": 0, "last_modified": datetime.now()}
    button.value = [{"name": name, "content": memoryview(data), **details} for name, data in files]


def controls(widget):
    found = {widget.tooltip: widget} if widget.tooltip else {}
    for child in getattr(widget, "children", ()):
        found |= controls(child)
    return found


def choose(bench, choices):
    for title, value in choices.items():
        controls(bench)[title].value = value


def said(bench):
    return unescape(bench.message.value)


def rerun(bench):
    exec(bench.results.code, made := {})
    return made


@pytest.fixture
def bench():
    bench = bl.Workbench()
    yield bench
    bench.close()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("test", [[], ["test_swapped.csv"]])
def test_the_code_gives_the_numbers_on_the_page(bench, monkeypatch, capsys, model, test):
    send(bench.training.upload, "clean.csv")
    send(bench.testing.upload, *test)
    choose(bench, {"model": model, "prior of male": "1/3"})
    choose(bench, {"loss of deciding male when truly female": "2,5"})
    monkeypatch.chdir(INPUTS)
    made = rerun(bench)
    assert np.array_equal(made["posteriors"], bench.results.posteriors)
    assert repr(bench.results.report) in capsys.readouterr().out
    assert made["report"].rule.belief.priors == pytest.approx([2 / 3, 1 / 3], abs=1e-14)
    assert made["report"].rule.loss.tolist() == [[0, 1], [2.5, 0]]
    assert ("test_swapped.csv" if test else "Cross-validated") in bench.shown.value
    rows = pd.read_csv(io.BytesIO(bench.results.file("decisions.csv")))
    assert (confusion_matrix(rows["decision"], rows["truth"]) == made["report"].counts).all()


def test_parzen_on_one_feature_of_a_coded_test_file(bench):
    send(bench.training.upload, "MALE.TXT", "FEMALE.TXT")
    send(bench.testing.upload, "test_coded.txt")
    assert bench.results is None
    assert "choose “class for 1”" in said(bench)
    choose(bench, {"class for 1": "MALE", "class for 2": "FEMALE", "features": ["weight"]})
    choose(bench, {"model": "Parzen, Gaussian window", "bandwidth": "4", "prior of MALE": "0.1%"})
    male, female = (
        stats.norm.pdf(NEW[["weight"]], PEOPLE["weight"][PEOPLE["sex"] == sex], 4).mean(axis=1)
        for sex in ("male", "female")
    )
    expected = 0.001 * male / (0.001 * male + 0.999 * female)
    assert bench.results.posteriors[:, 0] == pytest.approx(expected)


def test_three_classes_and_four_features(bench):
    iris = bl.iris()
    frame = iris.frame.assign(species=iris.y)
    send(bench.training.upload, train=frame[::2].to_csv(index=False))
    send(bench.testing.upload, new=frame.iloc[1::2, ::-1].to_csv(index=False))
    choose(bench, {"model": "Gaussian, shared Σ (LDA)"})
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(iris.x[::2], iris.y[::2])
    assert bench.results.posteriors == pytest.approx(peer.predict_proba(iris.x[1::2]), abs=1e-9)
    assert not bench.results.figures
    choose(bench, {"features": iris.features[2:]})
    assert list(bench.results.figures) == ["rule.png"]


def test_test_files_for_each_class_may_share_the_training_names(bench, tmp_path, monkeypatch):
    send(bench.training.upload, "MALE.TXT", "FEMALE.TXT")
    send(bench.testing.upload, "FEMALE.TXT", "MALE.TXT")
    for folder in (tmp_path, tmp_path / "test"):
        shutil.copytree(INPUTS, folder, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    assert "test/MALE.TXT" in bench.results.code
    assert rerun(bench)["report"].counts.sum(axis=0).tolist() == [12, 8]


def test_columns_and_codes_that_do_not_match_are_asked_for(bench):
    send(bench.training.upload, "survey.xlsx")
    assert "Choose the “class column”" in said(bench)
    choose(bench, {"class column": "sex"})
    assert bench.results.train.features == NAMES
    coded = NEW.assign(sex=1 + (NEW["sex"] == "female")).rename(columns={"height": "cm"})
    send(bench.testing.upload, new=coded.to_csv(index=False))
    assert controls(bench)["class for 1"].value is None
    choose(bench, {"test column for height": "cm", "class for 1": 1, "class for 2": 0})
    assert bench.results.report.error == 0
    choose(bench, {"features": ["height"]})
    assert bench.results.test.x[:, 0].tolist() == NEW["height"].tolist()


def test_a_new_upload_leaves_nothing_stale(bench):
    send(bench.training.upload, "clean.csv")
    send(bench.testing.upload, "test_swapped.csv")
    choose(bench, {"prior of male": "0.9", "features": ["weight"]})
    folder = Path(bench.training.files[0].path).parent
    send(bench.training.upload, "typo.csv")
    assert "line 5" in said(bench)
    assert (bench.results, bench.shown.value, folder.exists()) == (None, "", False)
    assert "clean.csv" not in str(bench.still())
    send(bench.training.upload, "old_excel.xls")
    assert (bench.results.test, bench.results.train.features) == (None, NAMES)
    assert bench.results.report.rule.belief.priors.tolist() == [0.4, 0.6]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"prior of male": "0.5", "prior of female": "0.6"}, "Those typed make 1.1"),
        ({"prior of male": "1"}, "above 0"),
        ({"prior of male": "nan"}, "“prior of male” holds 'nan'"),
        ({"prior of male": "1/0"}, "Type a number"),
        ({"loss of deciding male when truly female": ""}, "when truly female” holds ''"),
        ({"loss of deciding male when truly female": "1,000"}, "holds '1,000'"),
        ({"model": "Parzen, box window", "bandwidth": "1 2 3"}, "one for each of the 2"),
        ({"model": "Parzen, box window", "bandwidth": "-1"}, "bandwidth"),
        ({"model": "Nearest neighbours", "neighbours": "2.5"}, "whole number from 1 to 19"),
        ({"model": "Nearest neighbours", "neighbours": "19"}, "more “neighbours” than"),
        ({"features": []}, "at least one"),
        ({"class column": "height"}, "looks like a measurement"),
    ],
)
def test_mistakes_are_explained_by_the_controls(bench, choices, message):
    send(bench.training.upload, "clean.csv")
    choose(bench, choices)
    assert bench.results is None
    assert message in said(bench)


def test_advice_names_a_control_and_works(bench):
    send(bench.training.upload, twice=PEOPLE.assign(h=2 * PEOPLE["height"]).to_csv(index=False))
    assert "Try “shrinkage” at 0.1" in said(bench)
    choose(bench, {"shrinkage": "0.1"})
    assert bench.results.report.counts.sum() == 20


@pytest.mark.parametrize(("classes", "features"), [(3, 1), (12, 1), (13, 2)])
def test_many_classes(bench, classes, features):
    labels = ("_other", "$5 to $10", "男", *(f"<b>{i}" for i in range(10)))[:classes]
    densities = [bl.Gaussian(np.full(features, 1e4 + i), sd=1) for i in range(classes)]
    x, y = bl.World(densities, np.ones(classes) / classes, labels).sample(20 * classes, seed=0)
    send(bench.training.upload, many=pd.DataFrame(x).add_prefix("身高").assign(y=y).to_csv())
    assert bench.results.report.counts.sum(axis=0).tolist() == [20] * classes
    assert list(bench.results.figures) == ["rule.png"]


@pytest.mark.parametrize("header", ["aches,cough,fever,illness\n", ""])
def test_categories_get_naive_bayes(bench, header):
    rows = (INPUTS / "symptoms.csv").read_text(encoding="utf-8").split("\n", 1)[1]
    send(bench.training.upload, symptoms=header + rows)
    assert bench.results.report.counts.sum() == 12
    send(bench.testing.upload, new="a,c,f,i\nyes,wet,none,flu\n")
    names = bench.training.options["features"]
    choose(bench, {"test class column": "i"})
    choose(bench, {f"test column for {name}": own for name, own in zip(names, "acf", strict=True)})
    assert bench.results.posteriors[0, 1] == pytest.approx(0.166179, abs=1e-6)
    choose(bench, {"model": "Gaussian, diagonal Σ"})
    assert "choose the model “Naive Bayes”" in said(bench)


def test_neighbours_vote(bench):
    send(bench.training.upload, "clean.csv")
    send(bench.testing.upload, "test_swapped.csv")
    choose(bench, {"model": "Nearest neighbours", "neighbours": "7", "features": NAMES})
    nearest = cdist(NEW[NAMES], PEOPLE[NAMES]).argsort(axis=1)[:, :7]
    assert bench.results.posteriors[:, 1] == pytest.approx((nearest < 12).mean(axis=1))
    choose(bench, {"features": ["height"]})
    assert list(bench.results.figures) == ["rule.png", "roc.png"]


def test_names_stay_text(bench, tmp_path, monkeypatch):
    labels = ["<b>$5 to $10", "=1+'\\"]
    frame = PEOPLE.replace({"female": labels[0], "male": labels[1]})
    text = frame.rename(columns={"height": '@h")#', "weight": "<i>$\\w$"}).to_csv(index=False)
    send(bench.training.upload, **{"it's": text})
    page = bench.still()["text/html"] + bench.training.preview.value
    assert "<b>$" not in page and "<i>" not in page
    rows = list(csv.reader(bench.results.file("decisions.csv").decode("utf-8-sig").splitlines()))
    assert (rows[0][2], rows[1][:5]) == ("'@h\")#", ["it's.csv", "2", "183.7", "69.6", "'=1+'\\"])
    (tmp_path / "it's.csv").write_bytes(text.encode())
    monkeypatch.chdir(tmp_path)
    assert list(rerun(bench)["train"].labels) == labels


def test_files_on_disk_and_closing():
    bench = bl.Workbench(INPUTS / "clean.csv", INPUTS / "test_swapped.csv")
    assert rerun(bench)["report"].error == 0
    model = controls(bench)["model"]
    bench.close()
    assert (bench.results, model.comm) == (None, None)


def test_upload():
    upload = bl.Upload(lambda table: widgets.Label(table.source))
    upload.label.value = "town"  # typed before there is a file
    send(upload.files, "survey.xlsx")
    assert "north" in upload.table.labels
    send(upload.files, "MALE.TXT", "FEMALE.TXT")
    assert upload.table.labels == ("MALE", "FEMALE")
    first = upload.view
    send(upload.files, "typo.csv")
    assert "1O5.2" in upload.message.value
    assert (upload.table, first.comm, upload.view) == (None, None, None)
    send(upload.files, "survey.xlsx")
    assert "under “label column”" in upload.message.value
    upload.label.value = "sex"
    assert upload.table.x.shape == (20, 2)
    send(upload.files, "regions.csv")
    assert (upload.label.value, upload.view.value) == ("", "regions.csv")
    upload.close()
    assert (upload.table, upload.files.value, upload.files.comm) == (None, (), None)
