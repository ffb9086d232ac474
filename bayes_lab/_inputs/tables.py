"""Let a table stand in place of `x, y`."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Protocol, TypeVar

import numpy as np

from .labels import OrderedLabels
from .names import CATEGORIES, Label, plain

Result = TypeVar("Result")


class Table(Protocol):
    """What the mathematics needs of `bayes_lab.Table`, which lives in a layer above it."""

    @property
    def x(self) -> np.ndarray:
        """The numeric features."""

    @property
    def y(self) -> np.ndarray:
        """The label of each row."""

    @property
    def features(self) -> Sequence[str]:
        """The names of the columns of x."""

    @property
    def labels(self) -> Sequence[Label]:
        """The classes, in the order that a world must keep."""

    @property
    def named(self) -> bool:
        """False if the file had no header, so that its columns go by position."""

    @property
    def frame(self) -> Any:
        """All the features, categories included."""


def is_table(value: Any) -> bool:
    # A DataFrame shows its columns as attributes, and might have these four.
    parts = ("features", "labels", "x", "y")
    return not hasattr(value, "iloc") and all(hasattr(value, part) for part in parts)


def unpack(table: Table) -> tuple[Any, OrderedLabels]:
    """The table as an `x` and a `y` that carry its names."""
    import pandas as pd  # slow to import, and needed for nothing else

    y = np.asarray(table.y).view(OrderedLabels)
    y.order = plain(table.labels)
    frame = table.frame
    if frame.shape[1] == len(table.features):
        return pd.DataFrame(table.x, columns=list(table.features)) if table.named else table.x, y
    is_category = ~frame.columns.isin(table.features)
    frame = frame.set_axis(frame.columns if table.named else range(frame.shape[1]), axis=1)
    frame.attrs[CATEGORIES] = plain(frame.columns[is_category])  # any part of it keeps this mark
    return frame, y


def accepts_table(function: Callable[..., Result]) -> Callable[..., Result]:
    """Let one table be passed where the function takes `x, y`."""

    @wraps(function)
    def unpacking(*arguments: Any, **options: Any) -> Result:
        groups = (unpack(value) if is_table(value) else [value] for value in arguments)
        return function(*(value for group in groups for value in group), **options)

    return unpacking
