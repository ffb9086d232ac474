"""Class labels: of a world, and of each row of a sample."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Floats, Integers, as_probabilities, as_samples
from .names import Label, Names, in_order, listed, plain


class OrderedLabels(np.ndarray):
    """A table's `y`. It remembers the table's order of classes, and so does any part of it."""

    order: Names | None

    def __array_finalize__(self, source: Any) -> None:
        same_kind = getattr(source, "dtype", None) == self.dtype
        self.order = getattr(source, "order", None) if same_kind else None

    def __array_wrap__(self, result: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return result[()] if return_scalar else np.asarray(result)  # y == "ill" is a plain array


def as_labels(labels: Any, count: int | None, name: str) -> Names:
    """`count` different labels, or any number of them, as plain Python values."""
    try:
        different = len(set(names := plain(labels)))
    except TypeError:
        raise ValueError(f"{name} must be a list of words or numbers; got {labels!r}.") from None
    count = len(names) if count is None else count
    if len(names) != count or different != count:
        raise ValueError(f"{name} must be {count} different names; got {list(names)}.")
    return names


def as_priors(priors: Any, labels: Names) -> tuple[Floats, Floats]:
    """A probability for each class, in their order, and its log."""
    p = as_probabilities(in_order(priors, labels, "priors", "classes"), len(labels), "priors")
    return p, np.log(p, out=np.full(len(p), -np.inf), where=p > 0)


def label_array(labels: Sequence[Label]) -> np.ndarray:
    """Labels in an array that keeps their types: next to "refer", 1 does not become "1"."""
    return np.array(labels, dtype=None if len(set(map(type, labels))) == 1 else object)


def classes_of(x: Any, y: Any, labels: Sequence[Label] | None = None) -> tuple[Names, Integers]:
    """The labels, and the position among them of each entry of `y`, which labels the rows of `x`.

    The order is that of `labels`, or else a table's own, or else sorted.
    """
    array = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if array.shape not in ((n := len(x),), (n, 1)):
        raise ValueError(f"x has {n} rows, so y must hold {n} labels; it has shape {array.shape}.")
    try:
        found, index = np.unique(array.ravel(), return_inverse=True)
        if any(label is None or label != label for label in found):
            raise TypeError
    except TypeError:
        raise ValueError("y has missing labels, or mixes numbers with text.") from None
    present = plain(found)
    if labels is None and isinstance(y, OrderedLabels):
        labels = y.order
    known = present if labels is None else as_labels(labels, None, "labels")
    place = {label: i for i, label in enumerate(known)}
    if not place.keys() >= set(present):
        raise ValueError(
            f"The labels in y are {listed(present)}, but the classes are {listed(known)}."
        )
    return known, np.array([place[label] for label in present], dtype=np.intp)[index]


def shares_of(y: np.ndarray) -> dict[Label, float]:
    """Each class's share of the rows."""
    labels, index = classes_of(y, y)
    return dict(zip(labels, np.bincount(index, minlength=len(labels)) / len(y), strict=True))


def is_reordered(x: Any, y: Any) -> bool:
    """Whether these are pandas objects that hold the same rows in different orders."""
    if not (hasattr(x, "iloc") and hasattr(y, "iloc")) or x.index.equals(y.index):
        return False
    return len(x) == len(y) and set(x.index) == set(y.index)


def check_rows_agree(x: Any, y: Any) -> None:
    """Rows could then pair by index or by position, and either could be meant."""
    if is_reordered(x, y):
        raise ValueError(
            "x and y have the same index in different orders. Pass y.loc[x.index] to pair the "
            "rows by their index, or y.to_numpy() to pair them by position."
        )


def by_class(
    x: Any, y: Any, labels: Sequence[Label] | None, points: Any = None
) -> dict[Label, Any]:
    """The samples of each of two or more classes. `points` is `x`, if that is already checked."""
    check_rows_agree(x, y)
    points = as_samples(x, "x") if points is None else points
    labels, index = classes_of(points, y, labels)
    if len(labels) < 2:
        raise ValueError(f"y holds only the class {labels[0]!r}. At least two are needed.")
    groups = {label: points[np.flatnonzero(index == i)] for i, label in enumerate(labels)}
    if empty := [label for label, group in groups.items() if len(group) == 0]:
        raise ValueError(f"Class {empty[0]!r} has no samples in y.")
    return groups
