"""Among one file's columns: which holds the classes, and which are features."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._inputs.names import folded, listed, position
from .cells import NO_VALUE, tidy
from .columns import Column
from .files import read_cells
from .layout import CLASS_NAME
from .table import Note, columns_named, rows_named


class Sheet:
    """A file's columns, each under a name of its own, and the notes on what was left out."""

    def __init__(self, path: str | PathLike[str], encoding: str | None = None) -> None:
        if not isinstance(path, str | PathLike):
            raise ValueError(f'Give a path, such as "people.csv", not {type(path).__name__}.')
        self.name, self.notes = Path(path).name, list[Note]()
        with self.blamed():
            frame, self.layout = read_cells(Path(path).expanduser(), encoding, self.notes)
        columns: dict[str, Column] = {}
        for i, (name, cells) in enumerate(frame.items(), 1):
            name = f"{name} (column {i})" if folded(name) in columns else name or f"column {i}"
            columns[folded(name)] = Column(name, cells, self.layout)
        self.columns = list(columns.values())
        self.filled = [c for c in self.columns if len(c.sample) or c.kinds] or self.columns
        self.named = bool(self.layout.header) + any(frame.columns)  # a header outranks a comment

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Any error within names the file."""
        try:
            yield
        except FileNotFoundError:
            raise ValueError(f"{self.name}: there is no such file. Check its folder.") from None
        except OSError as error:
            raise ValueError(f"{self.name}: it cannot be opened ({error.strerror}).") from None
        except (ValueError, LookupError, csv.Error) as error:
            raise ValueError(f"{self.name}: {error}") from None

    def column(self, name: object) -> Column:
        return self.columns[position(name, [c.name for c in self.columns], "column")]

    def class_column(self, fewest: int = 2) -> Column:
        """The last column, unless it looks less like classes than exactly one other does."""
        last = self.filled[-1]
        possible = [c for c in self.columns if len(c.kinds) >= fewest]
        worded = [c for c in possible if not c.numeric or CLASS_NAME.fullmatch(c.name)]
        # Codes are small numbers, unlike years and shoe sizes.
        coded = [c for c in possible if c.whole and np.median(c.sample) <= max(9, len(c.kinds))]
        evident = [c for c in possible if c in worded or c in coded]
        if last in evident or (last in possible and not worded):
            evident = [last]
        hint = f"Columns that could hold the classes: {listed([c.name for c in possible])}"
        if len(evident) != 1:
            advice = f"{hint}. Choose one with label=..."
            advice = advice if possible else "If each class has its own file, use read_class_files."
            raise ValueError(f"the last column, {last.name!r}, {last.why_no_classes()}. {advice}")
        if possible != [last]:
            choice = f". {hint}; choose another with label=..." if possible[1:] else ""
            self.notes.append(Note(f"column {evident[0].name!r}", f"taken as the classes{choice}"))
        return evident[0]

    def labels(self, column: Column, classes: Mapping[Any, Any] | None = None) -> Any:
        """Each row's class, as a pandas Categorical. `classes` renames and orders them."""
        if not isinstance(classes, Mapping | None):
            raise ValueError('classes must give each label a name: {1: "male", 2: "female"}.')
        if not column.may_be_categories:
            raise ValueError(f"the class column {column.name!r} {column.why_no_classes()}.")
        y = column.categories(self.notes, set(map(str, classes or ())))
        for lone in y.categories[(np.bincount(y.codes + 1)[1:] == 1) & (len(y) > 10)]:
            if y[0] == lone and not self.layout.header:
                advice = "If that line names the columns, start each name with a letter"
                column.refuse(y == lone, f"as no other row does. {advice}")
            why = f"the only row of class {lone!r}: is it a typing mistake?"
            self.notes.append(Note(rows_named(column.cells.index[y == lone]), why))
        if classes is None:
            return y
        names = [name for name in dict.fromkeys(classes.values()) if name is not None]
        old, new = [*classes, *names], [*classes.values(), *names]  # a name may stand for itself
        renamed = [new[position(label, old, "label")] for label in y.categories]
        order = [name for name in names if name in renamed]
        return pd.Categorical([*renamed, None], order).take(y.codes)

    def features(self, names: Any, target: Column | None = None, classes: int = 1) -> Any:
        """The columns with these names, or all that can serve: a DataFrame by line number."""
        others = [c for c in self.columns if c is not target]
        if names is None:
            reasons = {c: c.why_no_feature(classes) for c in others}
            chosen = [c for c in others if not reasons[c]]
        else:
            chosen = [self.column(name) for name in np.ravel(names).tolist()]
            reasons = {c: "not among the features asked for" for c in others if c not in chosen}
        left_out = defaultdict(list)
        for column in filter(reasons.get, others):
            left_out[f"left out: {reasons[column]}"].append(column.name)
        notes = [Note(columns_named(group), why) for why, group in left_out.items()]
        if not chosen or target in chosen or len(set(chosen)) < len(chosen):
            need = "it needs one feature or more, each once, and not the label"
            raise ValueError("; ".join([need, *map(" ".join, notes)]))
        self.notes += notes
        values = {c.name: c.values(self.notes) for c in chosen}
        has_class = target is None or tidy(target.cells.iloc[-1]) not in NO_VALUE
        if has_class and any(_ends_in_total(values[c.name]) for c in chosen if c.numeric):
            raise ValueError(f"line {chosen[0].cells.index[-1]} holds totals. Delete it.")
        return pd.DataFrame(values, chosen[0].cells.index, copy=False)


def _ends_in_total(values: Any) -> bool:
    rest, last = values[:-1], values[-1]
    stands_out = len(rest) > 3 and 0 < 2 * np.fmax.reduce(rest) < last
    return stands_out and bool(np.isclose(last, np.nansum(rest)))
