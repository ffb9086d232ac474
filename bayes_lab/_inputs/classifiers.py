"""Let other people's classifiers be asked in our way: scikit-learn's, and plain functions.

They are recognised by what they offer, so that scikit-learn need not be imported.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from .arrays import Floats, Immutable, as_numbers, as_points, flat_if_single, is_numeric
from .kinds import FITTER, called, kind_of
from .labels import as_labels, is_reordered, label_array
from .names import (
    CATEGORIES,
    Label,
    Names,
    columns_by_name,
    features_of,
    framed,
    listed,
    plain,
    positions,
)

NOT_A_RULE = (
    "A rule is a BayesRule(belief), a fitted classifier, or a function from x to labels. "
    "This is {}."
)
REORDERED = (
    "x and the rule's answers have the same index in different orders. Have it return "
    "answers.loc[x.index], or answers.to_numpy() if they are already in the order of x."
)


class Adapter:
    """A classifier's classes and features, and its answers as a column for each class."""

    labels: Names
    features: Names | None
    dim: int | None  # None: whatever it takes, such as a list of documents

    def probabilities(self, points: Any) -> Floats:
        raise NotImplementedError

    def points(self, x: Any) -> Any:
        """`x` in the form that the classifier was fitted on."""
        x = framed(x)
        if self.dim is None:
            return x
        rows = columns_by_name(x, self.features, "x", self.dim)
        if not is_numeric(rows):  # categories, for a classifier that encodes them itself
            rows = np.asarray(rows, dtype=object).reshape(-1, self.dim)
        else:
            rows = as_points(rows, self.dim)
        if self.features is None:
            return rows
        import pandas as pd  # already loaded, since the features have names

        if hasattr(x, "columns") and set(self.features) <= set(x.columns):
            return x[list(self.features)]  # each column keeps its type
        return pd.DataFrame(rows, columns=list(self.features)).infer_objects()


class Probabilities(Adapter):
    """A fitted classifier with `predict_proba`. It is copied, so that a refit changes nothing."""

    def __init__(self, model: Any, labels: Sequence[Label] | None = None) -> None:
        classes = fitted_classes(model)
        if not hasattr(model, "predict_proba"):
            raise ValueError(
                f"This {type(model).__name__} has no predict_proba, so it gives no posteriors to "
                "weigh losses with. Use it as it is, in count_errors or evaluate, or wrap it in "
                "scikit-learn's CalibratedClassifierCV."
            )
        self.model, (self.dim, self.features) = copy.deepcopy(model), inputs_of(model)
        self.labels = classes if labels is None else as_labels(labels, None, "labels")
        self._columns = positions(classes, self.labels, "the classifier's classes_", "classes")

    def probabilities(self, points: Any) -> Floats:
        if len(points) == 0:
            return np.empty((0, len(self.labels)))
        p = as_numbers(self.model.predict_proba(points), "The result of predict_proba")
        if p.shape != (len(points), len(self.labels)) or (p < 0).any():
            raise ValueError("predict_proba must give each point a probability for each class.")
        return p[:, self._columns]


class Decisions(Adapter):
    """A classifier's `predict`, or a function, taken to be certain of each answer."""

    def __init__(
        self, model: Any, labels: Names | None, dim: int | None, features: Names | None = None
    ) -> None:
        self.model = owner_of(model, "predict")
        if is_function(self.model):
            self.labels, self.dim, self.features = labels or (), dim, features
        elif hasattr(self.model, "predict"):
            classes = fitted_classes(self.model)
            self.labels = labels if labels and set(labels) == set(classes) else classes
            self.dim, self.features = inputs_of(self.model)
        else:
            raise ValueError(NOT_A_RULE.format(kind_of(model)))

    def answers(self, points: Any) -> np.ndarray:
        """A label for each point."""
        if not is_function(self.model):
            return one_for_each(points, self.model.predict(points))
        faults = []
        for form in self._forms(points):
            try:
                answers = one_for_each(points, given := self.model(form))
            except Exception as error:  # NumPy and pandas raise many kinds for the wrong form
                faults.append(error)
                # We and scikit-learn both refuse the wrong names, and an array would hide them.
                if hasattr(form, "columns") and "names" in str(error):
                    raise
            else:
                if is_reordered(points, given):
                    raise ValueError(REORDERED)
                return answers
        causes = " ".join(dict.fromkeys(f"{type(fault).__name__}: {fault}" for fault in faults))
        raise ValueError(
            f"The rule failed. {causes} It is given many points at once, and must give a label for "
            "each, as np.where(x > 1.6, 2, 1) does."
        ) from faults[0]

    def probabilities(self, points: Any) -> Floats:
        answers = self.answers(points)
        chosen = np.array([answers == label for label in self.labels]).T
        if not (known := chosen.any(axis=1)).all():
            strangers = list(dict.fromkeys(plain(answers[~known])))
            raise ValueError(
                f"The rule answered {listed(strangers)}, but the classes are "
                f"{listed(self.labels)}. It must give one of these labels for each point."
            )
        return chosen.astype(float)

    def _forms(self, points: Any) -> Iterator[Any]:
        """A function is written for one form of x: x > 1.6, x["age"] or x[:, 0]. Try each."""
        if self.dim == 1:
            yield flat_if_single(np.array(points))
        yield copy.copy(points)
        if hasattr(points, "columns"):
            yield np.array(points)


def one_for_each(points: Any, given: Any) -> np.ndarray:
    """A rule's answers as a flat array, once they are sure to be a label for each point."""
    answers = label_array(plain(given)) if isinstance(given, list) else np.asarray(given)
    if answers.shape not in ((len(points),), (len(points), 1)):
        raise ValueError(f"For {len(points)} points, its answer has shape {answers.shape}.")
    return answers.ravel()


def function_inputs(x: Any) -> tuple[int | None, Names | None]:
    """A function says nothing of its features, so they are those of the data that it is given."""
    if hasattr(x := framed(x), "columns"):
        return len(x.columns), features_of(x)
    return (as_points(x).shape[1] if is_numeric(x) else None), None


def is_function(rule: Any) -> bool:
    return callable(rule) and not hasattr(rule, "predict")


def owner_of(value: Any, method: str) -> Any:
    """The classifier or the rule, if given its method, such as `model.predict`."""
    owner = getattr(value, "__self__", None)
    is_model = hasattr(owner, "predict") or hasattr(owner, "belief")
    return owner if is_model and value.__name__ == method else value


def fitted_classes(model: Any) -> Names:
    if hasattr(model, "classes_"):
        return plain(model.classes_)
    if hasattr(model, "predict") and not isinstance(model, type):
        raise ValueError(
            f"This {type(model).__name__} has no classes_, so it is not a fitted classifier. "
            "Call its fit(x, y) first."
        )
    raise ValueError(
        "A belief is a World, or a fitted classifier with predict_proba, as in "
        f"BayesRule(World(densities, priors)). This is {kind_of(model)}."
    )


def inputs_of(model: Any) -> tuple[int | None, Names | None]:
    names = getattr(model, "feature_names_in_", None)
    return getattr(model, "n_features_in_", None), None if names is None else plain(names)


def as_fitter(fit: Any) -> Callable[..., Any]:
    """A function from x and y to a model. A classifier is fitted afresh, and is not changed."""
    model = owner_of(fit, "fit")
    owner = getattr(model, "__self__", None)
    if isinstance(owner, type) and issubclass(owner, Immutable):  # such as Gaussian.fit
        raise ValueError(f"{FITTER} {model.__qualname__} fits the density of one class.")
    unfit = isinstance(model, type | Immutable)  # a class, or a density or a world
    if unfit or not (callable(model) or hasattr(model, "fit")):
        raise ValueError(f"{FITTER} This is {kind_of(model)}.")
    if not hasattr(model, "fit"):
        return partial(called, fit, FITTER)

    def fit_afresh(x: Any, y: Any) -> Any:
        from sklearn.base import clone

        fresh = clone(model, safe=False)
        try:
            fresh.fit(as_points(x) if np.ndim(x) == 1 and is_numeric(x) else x, np.asarray(y))
        except ValueError as error:
            if not (marked := getattr(x, "attrs", {}).get(CATEGORIES)):
                raise
            raise ValueError(
                f"{error}. The table has the categories {listed(marked)}. To give the classifier "
                "only its numbers, pass table.x, table.y."
            ) from error
        return fresh

    return fit_afresh
