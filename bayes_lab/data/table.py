"""Labelled measurements, with an account of how they were read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..display import Grid, Tabular, names_of


class Note(NamedTuple):
    """One thing in a file that was left out, was changed, or is worth a second look."""

    what: str
    why: str


@dataclass(frozen=True, repr=False, eq=False)
class Table(Tabular):
    """Measurements `x`, shape (n, d), and the label `y` of each row.

    `features` names the columns of `x`, and `labels` lists the classes in order.
    `source` is the name of the file or data set, and `notes` say what was left out or changed.
    `named` is False if the file had no header, so that its columns match others by position.
    """

    x: NDArray[np.float64]
    y: NDArray[Any]
    features: list[str]
    labels: tuple[Any, ...]
    source: str = "Table"
    notes: tuple[Note, ...] = ()
    named: bool = True

    @property
    def frame(self) -> Any:
        """The features as a pandas DataFrame, columns of categories included."""
        import pandas as pd

        return pd.DataFrame(self.x, columns=self.features)

    @property
    def names(self) -> tuple[str, ...]:
        """What figures and reports call the classes."""
        return names_of(self.labels)

    def select(self, *features: str) -> "Table":
        """The same rows with only these features, in this order."""
        known = ", ".join(map(repr, self.features))
        for name in features:
            if name not in self.features:
                raise ValueError(f"There is no feature {name!r}. The features are {known}.")
        if not features or len(set(features)) < len(features):
            raise ValueError(f"Name at least one feature, and each only once, out of {known}.")
        columns = [self.features.index(name) for name in features]
        return replace(self, x=self.x[:, columns], features=list(features))

    def grids(self) -> Iterator[Grid]:
        counts = [(label, np.count_nonzero(self.y == label)) for label in self.labels]
        yield Grid(f"{self.source}: {len(self.y)} rows", [("class", "rows"), *counts])
        yield Grid(f"Features ({len(self.features)}): {', '.join(self.features)}", [])
        if self.notes:
            yield Grid("Left out, changed or worth a look", [("what", "why"), *self.notes])
