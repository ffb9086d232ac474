"""From a learner's files to a Table. pandas loads when the first file is read."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .header import plain
from .table import Note, Table, complete_rows, listed, rows_named

if TYPE_CHECKING:
    from .columns import Column

File = str | PathLike[str]


def read_table(
    path: File,
    label: str | None = None,
    features: Sequence[str] | None = None,
    classes: Mapping[Any, Any] | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV, TSV, space-separated or Excel file that has one row for each sample.

    `label` names the column of classes, and `features` the columns to use. Without a header,
    these are "column 1", "column 2", …. `classes` renames the labels: {1: "male", 2: "female"}.
    Display the result to see what was left out, and why.
    """
    from .columns import class_column

    with opened(path, encoding) as (columns, notes):
        fewest = 1 if classes else 2  # a test file may hold a single class
        target = class_column(columns, notes, fewest) if label is None else _find(columns, label)
        y = target.labels(classes, notes)
        others = [column for column in columns if column is not target]
        if features is not None and any(
            plain(name) == plain(target.name) for name in np.ravel(features)
        ):
            raise ValueError(f"the features must be other columns, not the label {target.name!r}.")
        frame = _features(others, features, len(y.categories), notes)
    if (gaps := y.isna()).any():
        notes.append(Note(rows_named(frame.index[gaps]), f"left out: no class in {target.name!r}"))
        frame, y = frame[~gaps], y[~gaps]
    return _table(frame, y, Path(path).name, notes, features is None)


def read_class_files(
    paths: Mapping[Any, File | Sequence[File]],
    features: Sequence[str] | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a file, or a list of files, for each class: `{"male": "M.TXT", "female": "F.TXT"}`.

    The classes keep that order. Columns are matched by name, or without headers by position.
    """
    import pandas as pd

    if not isinstance(paths, Mapping) or len(set(map(str, paths))) < max(2, len(paths)):
        raise ValueError('Give two or more classes a file each: {"male": "M.TXT", "female": ...}.')
    groups = [group if isinstance(group, list | tuple) else [group] for group in paths.values()]
    files = [(k, path) for k, group in enumerate(groups) for path in group or [None]]
    frames, sources, notes = _aligned([path for _, path in files], features, encoding)
    frame = pd.concat(frames, keys=sources, join="inner")
    whole = all(isinstance(label, int | np.integer) for label in paths)
    codes = np.repeat([k for k, _ in files], [len(part) for part in frames])
    y = pd.Categorical.from_codes(codes, [int(label) if whole else str(label) for label in paths])
    frame = frame.astype({name: "category" for name in frame if frame[name].dtype != float})
    if features is None and len(frame) > 4 * len(files) and frame.shape[1] > 1:
        fixed = frame.columns[frame.groupby(codes).nunique().max() == 1]
        notes += [
            Note(f"column {name!r}", "left out: the same within each class") for name in fixed
        ]
        frame = frame.drop(columns=fixed)
    return _table(frame, y, ", ".join(sources), notes, features is None)


def _aligned(paths: list[Any], features: Any, encoding: Any) -> tuple[list[Any], list[str], Any]:
    """Each file's features under the same names, the files' names, and the notes on them all."""
    parts = []
    for path in paths:
        with opened(path, encoding) as (columns, own):
            _check_single_comma(columns)
            parts.append((Path(path).name, [c for c in columns if len(c.sample)] or columns, own))
    model = max(
        parts, key=lambda part: (part[1][0].sheet.header, has_names(c.name for c in part[1]))
    )
    usual, frames, notes = {plain(c.name): c.name for c in model[1]}, list[Any](), []
    orders = {tuple(plain(c.name) for c in columns) for _, columns, _ in parts}
    for name, columns, own in parts:
        differs = len(columns) == len(usual) and {plain(c.name) for c in columns} != set(usual)
        if by_position := differs and not columns[0].sheet.header:
            if sum(set(order) == set(usual) for order in orders) > 1:
                raise ValueError(f"{name} needs a header: the others' columns differ in order.")
            own.append(Note("column names", f"taken by position from {model[0]}"))
        for i, c in enumerate(columns):
            c.name = [*usual.values()][i] if by_position else usual.get(plain(c.name), c.name)
        with _blaming(name):
            frames.append(_features(columns, features, 1, own))
            first, this = (list(frames[i].select_dtypes(float)) for i in (0, -1))
            if set(first) != set(this):
                raise ValueError(
                    f"its features are {listed(this)}, but {parts[0][0]} has {listed(first)}. "
                    "Give the files the same columns, or choose some with features=[...]."
                )
        notes += [Note(f"{name}, {note.what}", note.why) for note in own]
    return frames, [name for name, _, _ in parts], notes


def _check_single_comma(columns: "list[Column]") -> None:
    sheet = columns[0].sheet
    if sheet.separator == "," and len(columns) == 2 and not sheet.header:
        left, right = columns
        if left.whole and set(right.sample) <= set(range(10)) and left.sample.max() > 9:
            raise ValueError(
                f"the comma on line {sheet.frame.index[0]} could be a decimal comma, or separate "
                "two columns. Write decimal points, or add a first line that names both columns."
            )


@contextmanager
def opened(path: File, encoding: str | None) -> Iterator[tuple["list[Column]", list[Note]]]:
    """A file's columns and the notes so far. Any error within names the file."""
    from .columns import Column
    from .files import read_sheet

    if not isinstance(path, str | PathLike):
        raise ValueError(f'Give a path, such as "people.csv", not {type(path).__name__}.')
    with _blaming(Path(path).name):
        sheet = read_sheet(Path(path).expanduser(), encoding)
        yield [Column(name, sheet) for name in sheet.frame], sheet.notes


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise ValueError(f"{name}: there is no such file. Check its name and its folder.") from None
    except OSError as error:
        raise ValueError(f"{name}: the file cannot be opened ({error.strerror}).") from None
    except (ValueError, LookupError, csv.Error) as error:
        raise ValueError(f"{name}: {error}") from None


def _find(columns: "list[Column]", name: object) -> "Column":
    for column in columns:
        if plain(column.name) == plain(name):
            return column
    raise ValueError(f"there is no column {name!r} among {listed([c.name for c in columns])}.")


def _features(columns: "list[Column]", names: Any, classes: int, notes: list[Note]) -> Any:
    """The chosen columns, as a DataFrame of floats and categories."""
    import pandas as pd

    if names is None:
        reasons = {column: column.why_no_feature(classes) for column in columns}
        chosen = [column for column in columns if not reasons[column]]
    else:
        chosen = [_find(columns, name) for name in np.ravel(names).tolist()]
        reasons = dict.fromkeys(columns, "not among the features asked for")
    left_out = defaultdict(list)
    for column in columns:
        if column not in chosen:
            left_out[f"left out: {reasons[column]}"].append(column.name)
    own = [Note(f"column{'s' * (len(g) > 1)} {listed(g)}", why) for why, g in left_out.items()]
    if not chosen or len(set(chosen)) < len(chosen):
        raise ValueError(
            "; ".join(["it needs one feature or more, each once", *map(" ".join, own)])
        )
    notes += own
    return pd.DataFrame(
        {c.name: c.values(notes) for c in chosen}, chosen[0].cells.index, copy=False
    )


def _table(frame: Any, y: Any, source: str, notes: list[Note], by_default: bool) -> Table:
    """A column of categories that nobody asked for must not cost the measurements any row."""
    if by_default and (numeric := frame.select_dtypes(float)).size:
        for name in frame.columns.difference(numeric.columns):
            if (frame[name].isna() & numeric.notna().all(axis=1)).any():
                why = "left out: it has gaps; to keep it, choose it with features=[...]"
                notes.append(Note(f"column {name!r}", why))
                frame = frame.drop(columns=name)
    return complete_rows(frame, y, source, notes, has_names(frame))


def has_names(names: Iterable[str]) -> bool:
    return not all(re.fullmatch(r"column \d+", name) for name in names)
