"""A loss table, however it was written, with its rows and columns in the order of the classes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .arrays import Floats, as_numbers
from .labels import as_labels
from .names import Label, Names, in_order, is_unnamed, plain, positions


def as_loss(loss: Any, actions: Sequence[Label] | None, labels: Names) -> tuple[Floats, Names]:
    """The matrix [action][truth] and the name of each row. Row i decides for class i."""
    classes = len(labels)
    rows, named = (1 - np.eye(classes), None) if loss is None else rows_of(loss, labels, actions)
    matrix = as_numbers(rows, "loss")
    if matrix.ndim != 2 or matrix.shape[1] != classes or len(matrix) < classes:
        raise ValueError(
            f"loss has shape {matrix.shape}. It needs a column for each of the {classes} true "
            f"classes and a row for each action (at least {classes}): loss[action][truth]."
        )
    if actions is None and named is None:
        if len(matrix) > classes:
            raise ValueError(
                f"loss has {len(matrix)} rows for {classes} classes. "
                f"Name each: actions={[*labels, 'refer']}."
            )
        return matrix, labels
    names = as_labels(named if actions is None else actions, len(matrix), "actions (one a row)")
    if named is not None:
        matrix = matrix[positions(named, names, "the rows of loss", "actions")]
    if not set(labels) <= set(names):
        check_stand_ins(matrix, names, labels)
        return matrix, names
    ordered = (*labels, *(name for name in names if name not in labels))
    if loss is None:  # every mistake costs 1, in whatever order the classes were named
        return matrix, ordered
    return matrix[positions(names, ordered, "actions", "classes")], ordered


def rows_of(loss: Any, labels: Names, actions: Sequence[Label] | None) -> tuple[Any, Names | None]:
    """Each row with its entries in the order of the classes, and the rows' names if any."""
    named = None
    if hasattr(loss, "columns"):
        index = plain(loss.index)
        wanted = labels if actions is None else plain(actions)
        named = None if is_unnamed(loss, index, wanted) else index
        loss = [row for _, row in loss.iterrows()]
    elif isinstance(loss, Mapping):
        named, loss = plain(loss), list(loss.values())
    if isinstance(loss, list | tuple):
        loss = [in_order(row, labels, "the columns of loss", "classes") for row in loss]
    return loss, named


def check_stand_ins(matrix: Floats, actions: Names, labels: Names) -> None:
    """Actions may rename the classes, in order, if each is the cheapest action for its class."""
    misplaced = any(name in labels and labels.index(name) != i for i, name in enumerate(actions))
    if misplaced or (np.diag(matrix) > matrix.min(axis=0)).any():
        raise ValueError(
            f"The actions are {list(actions)}, but the classes are {list(labels)}, so it is not "
            "clear which row of loss decides for which class. Name those rows by the classes' "
            f"labels, in any order, as in actions={[*labels, 'refer']}."
        )
