import numpy as np
import pytest

from bayes_lab import datasets
from bayes_lab.data.table import Note, Table


@pytest.mark.parametrize(
    ("load", "shape", "counts"),
    [
        (datasets.breast_cancer, (569, 30), {"benign": 357, "malignant": 212}),
        (datasets.wine, (178, 13), {"class_0": 59, "class_1": 71, "class_2": 48}),
        (datasets.iris, (150, 4), {"setosa": 50, "versicolor": 50, "virginica": 50}),
    ],
)
def test_sizes_and_classes(load, shape, counts):
    table = load()
    assert table.x.shape == shape
    assert len(table.features) == shape[1]
    assert table.labels == tuple(counts)
    assert {label: np.sum(table.y == label) for label in table.labels} == counts
    assert {type(name) for name in [*table.labels, *table.features]} == {str}


def test_malignant_masses_are_the_larger_ones():
    table = datasets.breast_cancer().select("mean radius")
    assert table.x[table.y == "malignant"].mean() == pytest.approx(17.46, abs=0.01)
    assert table.x[table.y == "benign"].mean() == pytest.approx(12.15, abs=0.01)


def test_select_follows_the_order_asked_for():
    iris = datasets.iris()
    chosen = iris.select("petal width (cm)", "sepal length (cm)")
    assert chosen.features == ["petal width (cm)", "sepal length (cm)"]
    assert chosen.x[0].tolist() == [0.2, 5.1]
    assert iris.x.shape == (150, 4)


@pytest.mark.parametrize("names", [("colour",), (), ("ash", "ash")])
def test_a_bad_selection_lists_the_features(names):
    with pytest.raises(ValueError, match="'alcohol', 'malic_acid'"):
        datasets.wine().select(*names)


def test_names_stay_text():
    labels = ("<b>", "$5 to $10")
    table = Table(np.eye(2), np.array(labels), ["<i>", "_x"], labels, notes=(Note("<u>", "why"),))
    assert all(name in repr(table) for name in [*labels, "<i>", "_x", "<u>"])
    assert not any(name in table._repr_html_() for name in [*labels, "<i>", "<u>"])
