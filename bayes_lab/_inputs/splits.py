"""Which rows to hold out, from scikit-learn's stratified splitters (imported late: it is slow)."""

from numbers import Integral
from typing import Any

import numpy as np

from .arrays import (
    Integers,
    Seed,
    as_count,
    as_number,
    as_rng,
    as_samples,
    flat_if_single,
    is_numeric,
)
from .labels import check_rows_agree, classes_of
from .names import framed


def as_rows(x: Any, y: Any) -> tuple[Any, np.ndarray]:
    """`x` and `y` in forms from which `x[mask]` takes rows. A DataFrame keeps its names."""
    check_rows_agree(x, y)
    if hasattr(x := framed(x), "iloc"):
        rows = x
    elif is_numeric(x, booleans=False):
        points = as_samples(x, "x")
        rows = points if np.ndim(x) == 2 else flat_if_single(points)
    else:  # categories stay as they are
        rows = x if isinstance(x, np.ndarray) else np.array(x, dtype=object)
    classes_of(rows, y)
    return rows, np.ravel(y)


def rows_to_test(y: np.ndarray, test: float, seed: Seed) -> np.ndarray:
    """A mask of the rows to set aside: the same share of each class."""
    from sklearn.model_selection import train_test_split

    share = as_number(test, "test")
    if not 0 < share < 1:
        raise ValueError(f"test is the share of rows to set aside, between 0 and 1; got {test}.")
    labels, truth = classes_of(y, np.asarray(y))
    sizes = np.bincount(truth)
    rows = np.flatnonzero(sizes[truth] > 1)  # a class's only row stays for training
    count, classes = int(np.ceil(share * len(rows))), int(np.sum(sizes > 1)) or 1
    if min(count, len(rows) - count) < classes:
        raise ValueError(
            f"test={share:g} of {len(y)} rows leaves the test set or the training set too small "
            f"for a row from each of the {len(labels)} classes. Bring test nearer to 0.5, or "
            "use more rows."
        )
    state = random_state(seed)
    _, chosen = train_test_split(rows, test_size=count, stratify=truth[rows], random_state=state)
    held = np.isin(np.arange(len(y)), chosen)
    if not (left := np.bincount(truth[~held], minlength=len(labels))).all():
        raise ValueError(f"test={share:g} leaves no row of {labels[left.argmin()]!r} to train on.")
    return held


def fold_of_each_row(y: np.ndarray, folds: int, seed: Seed) -> Integers:
    """Folds with the same share of each class. As many folds as rows leaves one out at a time."""
    from sklearn.model_selection import StratifiedKFold

    labels, truth = classes_of(y, np.asarray(y))
    sizes = np.bincount(truth)
    if sizes.min() < 2:
        name = labels[sizes.argmin()]
        raise ValueError(f"Class {name!r} has one row, so none of it can be held out.")
    if as_count(folds, "folds", least=2) >= len(y):
        return np.arange(len(y))
    # The splitter wants a row of each class for each fold, so a small class is padded with blanks.
    padded = np.append(truth, np.repeat(np.arange(len(sizes)), (folds - sizes).clip(min=0)))
    splitter = StratifiedKFold(folds, shuffle=True, random_state=random_state(seed))
    fold = np.empty(len(padded), dtype=np.intp)
    for k, (_, held) in enumerate(splitter.split(padded, padded)):
        fold[held] = k
    return fold[: len(y)]


def random_state(seed: Seed) -> int:
    """A seed for scikit-learn, which takes 32 bits and no NumPy generator."""
    if isinstance(seed, Integral) and 0 <= int(seed) < 2**32:
        return int(seed)
    return int(as_rng(seed).integers(2**32))
